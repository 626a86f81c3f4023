//! The observer that the VM calls, which keeps track of each thread's frames and finds what has changed in them.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::{self, ThreadId};

use parking_lot::Mutex;
use rclr_loader::{Flow, Opcode, Token};
use rclr_vm::observer::{self, ObjectView, Step, View};
use rclr_vm::{Method, Observer};
use rustc_hash::FxHashMap;

use super::objects::Objects;
use super::values::Values;
use super::{Audience, Code, Event, Instruction, Moment, ObjectState, Shown};

#[derive(Default)]
pub struct Options {
    /// Only these methods of the program, and not all.
    pub methods: Option<Vec<Token>>,
    /// Step into the class library too.
    pub library: bool,
    /// Report the contents of objects.
    pub heap: bool,
    pub max_steps: u64,
    /// At the limit, halt the program and do not let it run on.
    pub stops_at_limit: bool,
}

pub struct Recorder {
    options: Options,
    is_cut: AtomicBool,
    audience: Arc<Mutex<dyn Audience>>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    codes: FxHashMap<Method, Option<Arc<Code>>>,
    /// In order of appearance; each has its frames, outermost first.
    threads: Vec<(ThreadId, Vec<Frame>)>,
    values: Values,
    objects: Objects,
    frames_seen: usize,
    steps: u64,
}

/// A call in progress, as it was at its last moment.
struct Frame {
    code: Arc<Code>,
    number: usize,
    caller: Option<usize>,
    depth: usize,
    address: usize,
    offset: u32,
    /// Whether the instruction at `offset` has begun but not finished.
    is_calling: bool,
    stack: Vec<Shown>,
    variables: Vec<Shown>,
}

#[derive(Default)]
struct Changes {
    variables: Vec<usize>,
    stored: Option<(String, Shown)>,
    objects: Vec<(u32, ObjectState)>,
}

impl Recorder {
    pub fn new(options: Options, audience: Arc<Mutex<dyn Audience>>) -> Self {
        Self { options, is_cut: AtomicBool::new(false), audience, state: Mutex::default() }
    }

    fn record(&self, step: &Step<'_>) {
        let state = &mut *self.state.lock();
        if state.steps == self.options.max_steps {
            if !self.is_cut.swap(true, Relaxed) {
                self.audience.lock().cut(state.steps);
            }
            return;
        }
        let thread = state.thread_number();
        let Some(index) = self.find_frame(state, thread, step) else { return };
        let event = match step.event {
            observer::Event::Entered => Event::Enter,
            observer::Event::Executed => Event::Step,
            observer::Event::Returning => Event::Return,
            observer::Event::Handling => Event::Handle,
        };
        state.steps += u64::from(matches!(event, Event::Step | Event::Return));
        let frames = &mut state.threads[thread].1;
        let frame = &mut frames[index];
        let changes = frame.update(step, &mut state.values, self.options.heap.then_some(&mut state.objects));
        self.tell(event, thread, frame, &changes);
        frames.pop_if(|_| event == Event::Return);
    }

    fn tell(&self, event: Event, thread: usize, frame: &Frame, changes: &Changes) {
        self.audience.lock().moment(&Moment {
            event,
            code: &frame.code,
            offset: frame.offset,
            thread,
            frame: frame.number,
            caller: frame.caller,
            depth: frame.depth,
            stack: &frame.stack,
            variables: &frame.variables,
            changed: &changes.variables,
            stored: changes.stored.as_ref(),
            objects: &changes.objects,
        });
    }

    /// Brings a thread's list of frames up to date, and gives the position of the step's own.
    fn find_frame(&self, state: &mut State, thread: usize, step: &Step<'_>) -> Option<usize> {
        let frames = &mut state.threads[thread].1;
        let is_running = |frame: &Frame| frame.address == step.frame_address() && frame.code.method == step.method;
        if step.event != observer::Event::Entered
            && let Some(index) = frames.iter().rposition(is_running)
        {
            // A filter runs while the frames above its own still wait to be unwound, so those must stay.
            if !frames[index].is_in_filter(step.offset) {
                frames.truncate(index + 1);
            }
            return Some(index);
        }
        let code = state.codes.entry(step.method).or_insert_with(|| Code::of(step.method).map(Arc::new)).clone()?;
        let waiting = step
            .caller()
            .and_then(|(method, offset)| Some((frames.iter_mut().rfind(|each| each.code.method == method)?, offset)));
        let (caller, depth) = waiting.as_ref().map_or((None, 0), |(caller, _)| (Some(caller.number), caller.depth + 1));
        if let Some((caller, offset)) = waiting.filter(|(caller, _)| !caller.is_calling) {
            (caller.offset, caller.is_calling) = (offset, true);
            self.tell(Event::Call, thread, caller, &Changes::default());
        }
        let (number, address) = (state.frames_seen, step.frame_address());
        state.frames_seen += 1;
        frames.push(Frame {
            code,
            number,
            caller,
            depth,
            address,
            offset: 0,
            is_calling: false,
            stack: Vec::new(),
            variables: Vec::new(),
        });
        Some(frames.len() - 1)
    }
}

impl Observer for Recorder {
    fn watches(&self, method: Method) -> bool {
        match (method.source(), &self.options.methods) {
            _ if self.is_cut.load(Relaxed) && !self.options.stops_at_limit => false,
            _ if method.is_in_corlib() => self.options.library,
            (Some((_, token)), Some(methods)) => methods.contains(&token),
            _ => true,
        }
    }

    fn step(&self, step: &Step<'_>) {
        if !self.is_cut.load(Relaxed) {
            self.record(step);
        }
        while self.options.stops_at_limit && self.is_cut.load(Relaxed) {
            thread::park();
        }
    }

    fn thrown(&self, exception: ObjectView<'_>, site: Option<(Method, u32)>) {
        let state = &mut *self.state.lock();
        let thread = state.thread_number();
        let Some((method, offset)) = site.filter(|_| !self.is_cut.load(Relaxed)) else { return };
        let Some(frame) = state.threads[thread].1.iter_mut().rfind(|frame| frame.code.method == method) else { return };
        // The library may yet catch it, and then the frame goes on as it was.
        let stack = std::mem::replace(&mut frame.stack, vec![state.values.object(exception)]);
        frame.offset = offset;
        self.tell(Event::Throw, thread, frame, &Changes::default());
        frame.stack = stack;
    }
}

impl State {
    fn thread_number(&mut self) -> usize {
        let id = thread::current().id();
        self.threads.iter().position(|(each, _)| *each == id).unwrap_or_else(|| {
            self.threads.push((id, Vec::new()));
            self.threads.len() - 1
        })
    }
}

impl Frame {
    fn is_in_filter(&self, offset: u32) -> bool {
        let handlers = self.code.handlers.windows(2);
        handlers.into_iter().any(|pair| pair[0].1 == "filter" && (pair[0].0..pair[1].0).contains(&offset))
    }

    fn update(&mut self, step: &Step<'_>, values: &mut Values, objects: Option<&mut Objects>) -> Changes {
        let code = self.code.clone();
        let instruction = code.instruction(step.offset);
        let (stack, variables) = (step.stack(), [step.arguments(), step.locals()].concat());
        let is_executed = step.event == observer::Event::Executed;
        let mut changes = Changes::default();
        if is_executed {
            changes.stored = self.note_place(instruction, stack.last().copied(), values);
        }
        let may_write = !is_executed || changes.stored.is_some() || may_write(instruction.opcode);
        if may_write {
            changes.variables = self.read_variables(&variables, values);
        }
        changes.variables.extend(instruction.assigns.filter(|index| is_executed && !changes.variables.contains(index)));
        self.stack = stack.iter().map(|&view| values.show(view)).collect();
        let has_new_reference = instruction.pushes > 0 && self.stack.last().is_some_and(|top| top.object.is_some());
        if let Some(objects) = objects.filter(|_| may_write || has_new_reference) {
            changes.objects = objects.changes(values, stack.into_iter().rev().chain(variables));
        }
        (self.offset, self.is_calling) = (step.offset, false);
        changes
    }

    fn read_variables(&mut self, views: &[View<'_>], values: &mut Values) -> Vec<usize> {
        self.variables.resize(views.len(), Shown::default());
        let has_changed = |&index: &usize| {
            let now = values.show(views[index]);
            std::mem::replace(&mut self.variables[index], now) != self.variables[index]
        };
        (0..views.len()).filter(has_changed).collect()
    }

    /// If the instruction took the address of a place, remembers its name. If it stored to one, gives that and the value.
    fn note_place(
        &self,
        instruction: &Instruction,
        top: Option<View<'_>>,
        values: &mut Values,
    ) -> Option<(String, Shown)> {
        use Opcode::*;
        let operand =
            |depth: usize| self.stack.iter().rev().nth(depth).map_or("", |shown| shown.text.trim_start_matches("ref "));
        let field =
            |owner| format!("{}.{}", operand(owner), instruction.subject.rsplit('.').next().unwrap_or_default());
        let element = |array| format!("{}[{}]", operand(array), operand(array - 1));
        let place = match instruction.opcode {
            Ldloca | LdlocaS | Ldarga | LdargaS | Ldsflda | Stsfld => instruction.subject.clone(),
            Ldflda => field(0),
            Stfld => field(1),
            Ldelema => element(1),
            opcode if opcode.name().starts_with("stelem") => element(2),
            opcode if opcode == Stobj || opcode.name().starts_with("stind") => operand(1).into(),
            _ => return None,
        };
        if instruction.pushes == 0 {
            return Some((place, self.stack.last()?.clone()));
        }
        values.name_target(top?, place);
        None
    }
}

/// Whether an instruction can change a variable or an object. After any other, there is no need to look.
fn may_write(opcode: Opcode) -> bool {
    use Opcode::*;
    opcode.flow() == Flow::Call
        || opcode.name().starts_with("st")
        || matches!(opcode, Initobj | Cpobj | Cpblk | Initblk | Leave | LeaveS)
}
