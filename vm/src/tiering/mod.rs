//! Tiering: which engine runs a method, and when that changes.
//!
//! A method starts in the interpreter, which counts its calls and blocks and samples its loops. Once it is hot, a background
//! thread compiles it, and later calls go to the new code. A call that is stuck in a hot loop cannot wait for that, so
//! it gets code of its own that starts at the loop and takes over the frame: *on-stack replacement*.
//!
//! ```text
//!   interpreted ──enough calls──► queued ──► compiled, for every later call
//!        └────────a hot loop────► queued ──► compiled from that loop on, for any call that comes round to it
//! ```

mod loops;
mod profile;
mod queue;

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU32, AtomicUsize};
use std::sync::{Once, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use self::loops::Loop;
pub use self::loops::{can_change_engine_at, hand_back_slot};
use self::queue::Queue;
use crate::analysis::BlockId;
use crate::interpreter::{self, Code};
use crate::runtime::ActiveFrame;
use crate::types::Method;
use crate::{Result, Slot, Thread, Vm};

/// One call to a method in this many goes the slow way, through [`Thread::engine_for_call`].
pub(crate) const CALL_PERIOD: u32 = 256;
/// Compiling a method costs about what some thousands of interpreted calls do, but another thread pays.
const HOT_CALLS: u32 = CALL_PERIOD;
/// The interpreter looks up from its loops once in this many back edges. It is prime, so that the samples do not keep
/// falling on the same one of several nested loops.
const TICK_PERIOD: u32 = 251;
const COMPILER_STACK_SIZE: usize = 64 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tier {
    /// Interpret, and compile what is hot.
    #[default]
    Auto,
    Interpreter,
    /// Compile each method at its first call.
    Jit,
}

/// How the VM enters compiled code. The slots hold the arguments or, at a loop, all the variables of the interpreter's
/// frame. The result is written over the first of them, unless code for a loop [hands back](hand_back_slot).
pub type CompiledCode = unsafe extern "C" fn(&Thread, *mut Slot);

#[derive(Clone, Copy, Debug)]
pub struct Compiled {
    pub code: CompiledCode,
    /// Bytes of machine code.
    pub size: usize,
}

/// Why a method has no native code.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Refusal {
    /// Only the interpreter can run it rightly, so it does, under every tier.
    #[error("{0}")]
    Unsuited(&'static str),
    /// A fault in the JIT, or no memory for code.
    #[error("{0}")]
    Failed(String),
}

/// A compiler to native code.
pub trait Jit: Send + Sync {
    /// Compiles a method whose body has been analysed without error. With `from_loop`, the code starts at that block,
    /// where the stack is empty and no handler is running.
    ///
    /// It may be called on several threads at once, and must not run managed code or allocate objects.
    fn compile(&self, method: Method, from_loop: Option<BlockId>) -> Result<Compiled, Refusal>;

    /// Visits one unbroken run of compiled frames, innermost first, given the exit frame that the innermost stored.
    fn walk(&self, exit_frame: usize, visit: &mut dyn FnMut(ActiveFrame) -> ControlFlow<()>) -> ControlFlow<()>;
}

/// A record of one use of the JIT.
#[derive(Clone, Debug)]
pub struct Compilation {
    pub method: Method,
    pub reason: Reason,
    /// When it began, counted from the start of the VM.
    pub at: Duration,
    pub duration: Duration,
    /// The size of the code, or what went wrong.
    pub outcome: Result<usize, String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    FirstCall,
    /// The method had been called this often.
    Calls(u32),
    /// For on-stack replacement at the loop that starts at this IL offset.
    Loop {
        offset: u32,
        iterations: u32,
    },
}

impl std::fmt::Display for Reason {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Reason::FirstCall => f.write_str("first call"),
            Reason::Calls(count) => write!(f, "{count} calls"),
            Reason::Loop { offset, iterations } => write!(f, "loop at IL_{offset:04x}, about {iterations} iterations"),
        }
    }
}

/// Where one method stands. Its counters are only hints, so threads may lose each other's updates.
#[derive(Default)]
pub struct MethodState {
    /// What an interpreted call jumps to. Null sends the call to [`Thread::engine_for_call`].
    pub(crate) quick: AtomicPtr<Code>,
    pub(crate) calls: AtomicU32,
    code: AtomicPtr<Code>,
    compiled: OnceLock<CompiledCode>,
    is_requested: AtomicBool,
    is_refused: AtomicBool,
    loops: Mutex<Vec<Loop>>,
    /// How often the interpreter has entered each block, if it counts them.
    block_counts: OnceLock<Box<[AtomicU32]>>,
}

impl MethodState {
    /// How often the method has been called other than from compiled code straight to compiled code.
    pub fn calls(&self) -> u32 {
        self.calls.load(Relaxed)
    }

    pub fn is_compiled(&self) -> bool {
        self.compiled.get().is_some()
    }

    /// Has the method translated afresh at its next call, because what the translation had to check is now settled.
    pub(crate) fn discard_code(&self) {
        self.code.store(std::ptr::null_mut(), Release);
        self.quick.store(std::ptr::null_mut(), Release);
    }
}

pub(crate) enum Engine {
    Interpreted(&'static Code),
    Compiled(CompiledCode),
}

pub(crate) struct Tiering {
    jit: Option<Box<dyn Jit>>,
    tier: Tier,
    stress: bool,
    started: Instant,
    queue: Queue,
    compiler: Once,
    history: Mutex<Vec<Compilation>>,
    translations: AtomicUsize,
}

#[derive(Clone, Copy)]
struct Request {
    method: Method,
    from_loop: Option<BlockId>,
    reason: Reason,
}

impl Tiering {
    pub fn new(jit: Option<Box<dyn Jit>>, tier: Tier, stress: bool) -> Tiering {
        let jit = jit.filter(|_| tier != Tier::Interpreter);
        Tiering {
            tier: if jit.is_some() { tier } else { Tier::Interpreter },
            jit,
            stress,
            started: Instant::now(),
            queue: Queue::default(),
            compiler: Once::new(),
            history: Mutex::default(),
            translations: AtomicUsize::new(0),
        }
    }

    pub fn jit(&self) -> Option<&dyn Jit> {
        self.jit.as_deref()
    }

    /// Whether hot code has nowhere else to go, so that it pays the interpreter to work harder on it.
    pub fn only_interprets(&self) -> bool {
        self.tier == Tier::Interpreter
    }

    /// Whether call sites should note what they call, and blocks how often they run.
    pub fn wants_profiles(&self) -> bool {
        self.tier == Tier::Auto
    }

    pub fn tick_period(&self) -> u32 {
        if self.stress { 13 } else { TICK_PERIOD }
    }

    pub fn history(&self) -> (Vec<Compilation>, usize) {
        (self.history.lock().clone(), self.translations.load(Relaxed))
    }

    /// Under stress, a threshold is low, and differs from one method to the next, but not from run to run.
    fn vary(&self, method: Method, usual: u32, at_most: u32) -> u32 {
        let row = method.source().map_or(0, |(_, token)| token.row());
        if self.stress { 1 + (row.wrapping_mul(0x9E37_79B9) >> 16) % at_most } else { usual }
    }

    fn compile(&self, Request { method, from_loop, reason }: Request) {
        let Some(jit) = self.jit() else { return };
        let start = Instant::now();
        let compiled = jit.compile(method, from_loop);
        let state = &method.data().state;
        match (&compiled, from_loop) {
            // Only the tiered default may hide a failure of the JIT by going on in the interpreter.
            (Err(Refusal::Failed(problem)), _) if self.stress || self.tier == Tier::Jit => {
                panic!("cannot compile {method}: {problem}")
            }
            (Ok(compiled), None) => {
                state.compiled.get_or_init(|| compiled.code);
                state.quick.store(std::ptr::null_mut(), Release);
            }
            (Err(_), None) => state.is_refused.store(true, Relaxed),
            (_, Some(header)) => state.finish_loop(header, compiled.as_ref().ok().map(|compiled| compiled.code)),
        }
        let outcome = compiled.map(|compiled| compiled.size).map_err(|refusal| refusal.to_string());
        let (at, duration) = (start - self.started, start.elapsed());
        self.history.lock().push(Compilation { method, reason, at, duration, outcome });
    }

    fn enqueue(&'static self, vm: &'static Vm, request: Request) {
        self.queue.push(request);
        self.compiler.call_once(|| {
            let serve = move || {
                let _panic = catch_unwind(AssertUnwindSafe(|| self.serve()));
                vm.finish(crate::program::INTERNAL_ERROR);
            };
            // If there is no thread to be had, the program just stays interpreted.
            let _ = std::thread::Builder::new().name("jit".into()).stack_size(COMPILER_STACK_SIZE).spawn(serve);
        });
    }

    fn serve(&self) {
        loop {
            self.compile(self.queue.take_most_pressing());
        }
    }
}

impl Thread {
    /// Counts a call, and says how it should run.
    #[inline]
    pub(crate) fn engine_for_call(&self, method: Method) -> Result<Engine> {
        let state = &method.data().state;
        if let Some(&code) = state.compiled.get() {
            // A thread that raced with the compiler may have put the interpreter's code back.
            if !state.quick.load(Relaxed).is_null() {
                state.quick.store(std::ptr::null_mut(), Relaxed);
            }
            return Ok(Engine::Compiled(code));
        }
        self.warm_up(method)
    }

    fn warm_up(&self, method: Method) -> Result<Engine> {
        let (tiering, state) = (&self.vm().tiering, &method.data().state);
        let calls = state.calls().wrapping_add(1);
        state.calls.store(calls, Relaxed);
        let is_hot = calls >= 2.max(tiering.vary(method, HOT_CALLS, 24));
        self.safepoint();
        match tiering.tier {
            Tier::Interpreter => {}
            Tier::Jit if state.is_refused.load(Relaxed) => {}
            Tier::Jit => {
                self.loaded(method.body())?;
                self.request(Request { method, from_loop: None, reason: Reason::FirstCall });
            }
            Tier::Auto if is_hot && method.body().is_ok() => self.request_method(method),
            Tier::Auto => {}
        }
        match state.compiled.get() {
            Some(&code) => Ok(Engine::Compiled(code)),
            None => self.interpreter_code(method, is_hot && tiering.only_interprets()).map(Engine::Interpreted),
        }
    }

    /// The method as the interpreter runs it, translated now if need be.
    pub(crate) fn interpreter_code(&self, method: Method, is_hot: bool) -> Result<&'static Code> {
        let state = &method.data().state;
        // SAFETY: translated code is never freed.
        let code = match unsafe { state.code.load(Acquire).as_ref() } {
            Some(code) if code.is_final || !is_hot => code,
            _ => {
                self.vm().tiering.translations.fetch_add((state.calls() <= 1 && !is_hot).into(), Relaxed);
                interpreter::translate(method, self.loaded(method.body())?, is_hot)
            }
        };
        let pointer = std::ptr::from_ref(code).cast_mut();
        state.code.store(pointer, Release);
        // Under stress, any call may be the one that finds the method hot.
        if !state.is_compiled() && (code.is_final || !self.vm().tiering.stress) {
            state.quick.store(pointer, Release);
        }
        Ok(code)
    }

    fn request_method(&self, method: Method) {
        if !method.state.is_requested.swap(true, Relaxed) {
            self.request(Request { method, from_loop: None, reason: Reason::Calls(method.state.calls()) });
        }
    }

    /// Compiles on the spot where runs should be repeatable, and otherwise in the background.
    fn request(&self, request: Request) {
        let vm = self.vm();
        if vm.tiering.stress || vm.tiering.tier == Tier::Jit {
            // The program's own stack may be nearly full.
            let compile = || {
                stacker::maybe_grow(COMPILER_STACK_SIZE / 16, COMPILER_STACK_SIZE / 4, || vm.tiering.compile(request))
            };
            self.blocking(compile);
        } else {
            vm.tiering.enqueue(vm, request);
        }
    }
}
