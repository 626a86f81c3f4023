//! A recorded run that can be played in both directions.
//!
//! No step holds a snapshot. Every variable of every call, and every object, is a *cell*, and a step lists the cells
//! that it changed, with their old and new contents: going forwards applies the new, and going backwards the old.
//! Stacks are linked lists that share their lower parts, and each distinct text is stored once.

use std::ops::Range;
use std::sync::Arc;
use std::sync::mpsc::Sender;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::record::{Audience, Code, Event, Moment, Shown};
use crate::sentences;

/// An index into [`Timeline::values`]. The first is blank, and every cell starts with it.
pub type ValueId = u32;
/// An index into [`Timeline::stacks`]. The first is the empty stack.
pub type StackId = u32;

#[derive(Debug, Clone, Copy)]
pub struct Step {
    pub event: Event,
    pub frame: u32,
    pub offset: u32,
    pub before: StackId,
    pub after: StackId,
    /// Where its changes end; they start where those of the step before do.
    pub changes_end: u32,
    /// How much the program had printed by the end of the step.
    pub output_end: u32,
}

#[derive(Debug, Clone, Copy)]
pub struct Change {
    pub cell: u32,
    pub old: u32,
    pub new: u32,
}

pub struct Frame {
    pub code: u32,
    /// The frame that called it, and the offset at which that one waits.
    pub caller: Option<(u32, u32)>,
    pub depth: u32,
    pub thread: u32,
    /// Its variables take the cells from here on.
    pub first_cell: u32,
    offset: u32,
    stack: StackId,
}

/// An object at one time. An object's cell holds an index into [`Timeline::objects`].
#[derive(Default)]
pub struct Object {
    pub title: ValueId,
    /// Names and values.
    pub parts: Vec<[ValueId; 2]>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Progress {
    #[default]
    Running,
    WaitingForInput,
    /// The limit on steps was reached.
    Cut,
    Exited(i32),
}

pub struct Timeline {
    pub steps: Vec<Step>,
    pub changes: Vec<Change>,
    pub frames: Vec<Frame>,
    pub codes: Vec<Arc<Code>>,
    pub values: IndexSet<Shown, FxBuildHasher>,
    /// The value on top, and the stack beneath it.
    pub stacks: Vec<(ValueId, StackId)>,
    pub objects: Vec<Object>,
    /// By object number.
    pub object_cells: FxHashMap<u32, u32>,
    pub output: String,
    pub progress: Progress,
    /// The cells as of the last step.
    cells: Vec<u32>,
    code_numbers: FxHashMap<rclr_vm::Method, u32>,
    /// Dropped when the recording ends, which wakes whoever waits on the other side.
    finished: Option<Sender<()>>,
}

impl Default for Timeline {
    fn default() -> Self {
        let (steps, changes, frames, codes, object_cells, output, progress, cells, code_numbers) = Default::default();
        let (values, stacks, objects) =
            (IndexSet::from_iter([Shown::default()]), vec![(0, 0)], vec![Object::default()]);
        Self {
            steps,
            changes,
            frames,
            codes,
            values,
            stacks,
            objects,
            object_cells,
            output,
            progress,
            cells,
            code_numbers,
            finished: None,
        }
    }
}

impl Timeline {
    pub fn finish(&mut self, ending: Progress) {
        if !self.is_finished() {
            (self.progress, self.finished) = (ending, None);
        }
    }

    pub fn on_finish(&mut self, sender: Sender<()>) {
        self.finished = (!self.is_finished()).then_some(sender);
    }

    fn is_finished(&self) -> bool {
        matches!(self.progress, Progress::Cut | Progress::Exited(_))
    }

    pub fn value(&self, id: ValueId) -> &Shown {
        &self.values[id as usize]
    }

    pub fn frame(&self, step: usize) -> &Frame {
        &self.frames[self.steps[step].frame as usize]
    }

    pub fn code(&self, frame: &Frame) -> &Code {
        &self.codes[frame.code as usize]
    }

    pub fn line(&self, step: usize) -> Option<u32> {
        self.code(self.frame(step)).instruction(self.steps[step].offset).line
    }

    pub fn changes_of(&self, step: usize) -> &[Change] {
        let start = step.checked_sub(1).map_or(0, |before| self.steps[before].changes_end);
        &self.changes[Range { start: start as usize, end: self.steps[step].changes_end as usize }]
    }

    pub fn cell_count(&self) -> usize {
        self.cells.len()
    }

    /// From the top down.
    pub fn stack(&self, top: StackId) -> impl Iterator<Item = &Shown> {
        let nodes = std::iter::successors(Some(top), |&node| Some(self.stacks[node as usize].1));
        nodes.take_while(|&node| node != 0).map(|node| self.value(self.stacks[node as usize].0))
    }

    /// The values that a step popped, the deepest first, and how many it pushed.
    pub fn traffic(&self, index: usize) -> (Vec<&str>, usize) {
        let step = self.steps[index];
        let (kept, pushed) = match step.event {
            Event::Step => {
                let pushes = self.code(self.frame(index)).instruction(step.offset).pushes;
                (self.stack(step.after).count().saturating_sub(pushes), pushes)
            }
            Event::Return => (0, 0),
            Event::Enter | Event::Call => return (Vec::new(), 0),
            Event::Throw | Event::Handle => return (Vec::new(), self.stack(step.after).count()),
        };
        let mut popped: Vec<_> = self.stack(step.before).map(|value| &*value.text).collect();
        popped.reverse();
        (popped.split_off(kept.min(popped.len())), pushed)
    }

    /// What a step did, as a template and then in words.
    pub fn template(&self, index: usize) -> String {
        let (step, code) = (self.steps[index], self.code(self.frame(index)));
        let instruction = code.instruction(step.offset);
        let literal = |text: &str| text.replace('{', "{{");
        match step.event {
            Event::Enter => format!("enters {}, with a stack of its own that starts empty", literal(&code.name)),
            Event::Call => format!("starts {}, and waits for the code that this runs", literal(&instruction.text)),
            Event::Throw => {
                format!("{} throws {{r}}, and the search for a handler begins", literal(instruction.opcode.name()))
            }
            Event::Handle => match code.handler_at(step.offset) {
                "catch" => "the catch block takes the exception, and finds {r} on its stack".into(),
                "filter" => "the filter is asked about {r}, before anything is unwound".into(),
                other => format!("the {other} block runs, since control is leaving its try block"),
            },
            Event::Step | Event::Return => {
                let next = self.steps[index + 1..].iter().take(64).find(|next| next.frame == step.frame);
                let jumps = next.is_some_and(|next| code.index_of(next.offset) != code.index_of(step.offset) + 1);
                instruction.sentences[usize::from(jumps)].clone()
            }
        }
    }

    pub fn sentence(&self, index: usize) -> String {
        let top = self.stack(self.steps[index].after).next().map(|value| &*value.text);
        sentences::fill(&self.template(index), &self.traffic(index).0, top)
    }

    fn intern(&mut self, value: &Shown) -> ValueId {
        self.values.get_index_of(value).unwrap_or_else(|| self.values.insert_full(value.clone()).0) as ValueId
    }

    fn set(&mut self, cell: u32, new: u32) {
        let old = std::mem::replace(&mut self.cells[cell as usize], new);
        self.changes.push(Change { cell, old, new });
    }

    fn add_frame(&mut self, moment: &Moment<'_>) {
        let code = *self.code_numbers.entry(moment.code.method).or_insert_with(|| {
            self.codes.push(moment.code.clone());
            self.codes.len() as u32 - 1
        });
        let caller = moment.caller.map(|caller| (caller as u32, self.frames[caller].offset));
        let (depth, thread, first_cell) = (moment.depth as u32, moment.thread as u32, self.cells.len() as u32);
        self.frames.push(Frame { code, caller, depth, thread, first_cell, offset: 0, stack: 0 });
        self.cells.resize(self.cells.len() + moment.code.variables.len(), 0);
    }

    /// Shares as much of the bottom of the frame's last stack as is unchanged.
    fn link(&mut self, values: &[Shown], before: StackId) -> StackId {
        let nodes = std::iter::successors(Some(before), |&node| Some(self.stacks[node as usize].1));
        let mut old: Vec<_> = nodes.take_while(|&node| node != 0).collect();
        values.iter().fold(0, |below, value| {
            let node = (self.intern(value), below);
            old.pop().filter(|&same| self.stacks[same as usize] == node).unwrap_or_else(|| {
                self.stacks.push(node);
                self.stacks.len() as StackId - 1
            })
        })
    }
}

impl Audience for Timeline {
    fn moment(&mut self, moment: &Moment<'_>) {
        if moment.frame == self.frames.len() {
            self.add_frame(moment);
        }
        for &index in moment.changed {
            let value = self.intern(&moment.variables[index]);
            self.set(self.frames[moment.frame].first_cell + index as u32, value);
        }
        for (number, state) in moment.objects {
            let parts = state
                .parts
                .iter()
                .map(|(name, value)| [self.intern(&name.clone().into()), self.intern(value)])
                .collect();
            let title = self.intern(&state.title.clone().into());
            self.objects.push(Object { title, parts });
            let cell = *self.object_cells.entry(*number).or_insert_with(|| {
                self.cells.push(0);
                self.cells.len() as u32 - 1
            });
            self.set(cell, self.objects.len() as u32 - 1);
        }
        let before = self.frames[moment.frame].stack;
        let after = self.link(moment.stack, before);
        let frame = &mut self.frames[moment.frame];
        (frame.offset, frame.stack) = (moment.offset, if moment.event == Event::Throw { before } else { after });
        let (changes_end, output_end) = (self.changes.len() as u32, self.output.len() as u32);
        self.steps.push(Step {
            event: moment.event,
            frame: moment.frame as u32,
            offset: moment.offset,
            before,
            after,
            changes_end,
            output_end,
        });
    }

    fn output(&mut self, text: &str, _: bool) {
        if self.progress != Progress::Cut {
            self.output += text;
        }
    }

    fn cut(&mut self, _: u64) {
        self.finish(Progress::Cut);
    }
}

/// A place in a timeline, and what every cell holds there.
#[derive(Default)]
pub struct Playhead {
    /// How many steps have been applied.
    applied: usize,
    cells: Vec<u32>,
}

impl Playhead {
    /// The last step applied; `None` before the first has been recorded.
    pub fn step(&self) -> Option<usize> {
        self.applied.checked_sub(1)
    }

    pub fn seek(&mut self, timeline: &Timeline, step: usize) {
        self.cells.resize(timeline.cell_count(), 0);
        let wanted = step.saturating_add(1).min(timeline.steps.len());
        for index in self.applied..wanted {
            timeline.changes_of(index).iter().for_each(|change| self.cells[change.cell as usize] = change.new);
        }
        for index in (wanted..self.applied).rev() {
            timeline.changes_of(index).iter().rev().for_each(|change| self.cells[change.cell as usize] = change.old);
        }
        self.applied = wanted;
    }

    pub fn variable<'t>(&self, timeline: &'t Timeline, frame: &Frame, index: usize) -> &'t Shown {
        timeline.value(self.cells[frame.first_cell as usize + index])
    }

    /// The objects that the current frame can reach, nearest first.
    pub fn objects<'t>(&self, timeline: &'t Timeline, most: usize) -> Vec<&'t Object> {
        let Some(step) = self.step() else { return Vec::new() };
        let frame = timeline.frame(step);
        let variables = (0..timeline.code(frame).variables.len()).map(|index| self.variable(timeline, frame, index));
        let mut numbers: IndexSet<u32> =
            variables.chain(timeline.stack(timeline.steps[step].after)).filter_map(|value| value.object).collect();
        let mut found = Vec::new();
        for position in 0.. {
            let Some(number) = numbers.get_index(position).filter(|_| found.len() < most) else { break };
            let state = timeline
                .object_cells
                .get(number)
                .and_then(|&cell| self.cells.get(cell as usize))
                .filter(|&&state| state != 0);
            if let Some(object) = state.map(|&state| &timeline.objects[state as usize]) {
                numbers.extend(object.parts.iter().filter_map(|&[_, value]| timeline.value(value).object));
                found.push(object);
            }
        }
        found
    }
}
