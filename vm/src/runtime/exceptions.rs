//! Throwing. An exception takes two passes, as in .NET.
//!
//! ```text
//!   first pass (here)                         second pass (in each engine)
//!   walks the frames, leaving them alive      returns from one frame after another
//!   runs filters, records the trace           runs `finally` and `fault` handlers
//!   picks the handler                         stops at that handler
//! ```
//!
//! So a filter sees the stack as it was at the throw, and an exception that nothing catches runs no `finally`.
//!
//! Between the passes the exception is *pending*: it and its chosen handler lie in the thread's context. Every call
//! that can throw is followed by a test for that, so no unwinder is needed, and to Rust it is an ordinary `Err`.
//! A `finally` keeps both words in its frame while it runs, and puts them back at its end. If it throws instead, they
//! are forgotten with the frame, and so the new exception replaces the old.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering::{Acquire, Release};

use rclr_loader::{Primitive, Table, Token};

use super::walk::Walked;
use super::{ActiveFrame, Crossing};
use crate::analysis::ClauseKind;
use crate::types::{Assembly, COMPILER_SERVICES, KnownField, KnownMethod, KnownType};
use crate::{Array, ByRef, Fault, Obj, Thread, Vm, interpreter};

/// Proof that an exception is pending. It must be passed up with `?`, or stopped by [`Thread::catching`].
#[derive(Debug)]
#[must_use]
pub struct Thrown(());

pub type Result<T, E = Thrown> = std::result::Result<T, E>;

impl Thrown {
    pub(crate) const ALREADY: Thrown = Thrown(());
}

/// Names a handler among all on the thread, given its frame's address and its number in that frame. No handler is 0.
pub fn catcher(frame_address: usize, handler: u32) -> u64 {
    ((frame_address as u64) << 16) + u64::from(handler)
}

impl Vm {
    /// From now on, each throw raises `AppDomain.FirstChanceException` before any handler is looked for.
    pub fn announce_throws(&self) {
        self.announces_throws.store(true, Release);
    }
}

/// The first pass.
impl Thread {
    /// What a listener lets escape is dropped.
    fn announce_throw(&self, thrown: Obj) {
        if self.vm().announces_throws.load(Acquire) {
            let listener = self.vm().known_method(KnownMethod::OnThrow);
            let _ = self.catching(|| self.invoke(listener, None, &[Some(self.as_exception(thrown))]));
        }
    }

    /// `throw`
    #[cold]
    pub fn throw_object(&self, exception: Option<Obj>) -> Thrown {
        match exception {
            Some(exception) => Search::new(self, exception).run(),
            None => self.raise(Fault::NullReference),
        }
    }

    /// `rethrow`, which goes on with the trace that the exception has.
    #[cold]
    pub fn rethrow(&self, exception: Obj) -> Thrown {
        let mut search = Search::new(self, exception);
        if let Some(earlier) = search.trace_field().and_then(|field| field.get()) {
            (search.trace, search.skips_a_frame) = (earlier.as_slice().to_vec(), true);
        }
        search.run()
    }

    /// Runs `action`, and catches whatever it throws.
    pub fn catching<T>(&self, action: impl FnOnce() -> Result<T>) -> Result<T, Obj> {
        self.crossing(Crossing::Barrier, action).map_err(|_| self.exception.take().expect("an exception is pending"))
    }
}

struct Search<'a> {
    thread: &'a Thread,
    exception: Obj,
    /// A method and an IL offset for each frame passed.
    trace: Vec<i64>,
    /// The first frame is in the trace already.
    skips_a_frame: bool,
    has_saved_trace: bool,
}

impl<'a> Search<'a> {
    fn new(thread: &'a Thread, exception: Obj) -> Self {
        Search { thread, exception, trace: Vec::new(), skips_a_frame: false, has_saved_trace: false }
    }

    fn run(mut self) -> Thrown {
        let thread = self.thread;
        thread.check_native_stack();
        thread.observe_throw(self.exception);
        thread.announce_throw(self.exception);
        let mut found = None;
        let _ = thread.walk(&mut |walked| {
            found = match walked {
                Walked::Frame(frame) => self.search(frame),
                Walked::Barrier => Some((self.exception, 0)),
            };
            if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        self.save_trace();
        let Some((exception, catcher)) = found else { thread.report_unhandled(self.exception) };
        thread.exception.set(Some(exception));
        thread.catcher.set(catcher);
        Thrown(())
    }

    /// The exception as the frame's handler is to see it, and that handler, if the frame has one.
    fn search(&mut self, frame: ActiveFrame) -> Option<(Obj, u64)> {
        if !std::mem::take(&mut self.skips_a_frame) {
            self.trace.extend([frame.method.address() as i64, frame.offset.into()]);
        }
        for (id, clause) in frame.method.body().ok()?.clauses_at(frame.offset) {
            let seen = self.as_seen_by(frame);
            let catches = match clause.kind {
                ClauseKind::Catch(ty) => seen.is_instance_of(ty),
                ClauseKind::Filter(_) => {
                    if !self.has_saved_trace {
                        self.save_trace();
                    }
                    // A filter that throws has declined.
                    self.thread.catching(|| interpreter::run_filter(self.thread, frame, id, seen)).unwrap_or(false)
                }
                ClauseKind::Finally | ClauseKind::Fault => false,
            };
            if catches {
                return Some((seen, catcher(frame.address, frame.first_handler + id.0)));
            }
        }
        None
    }

    /// C# compilers ask, by an attribute on the assembly, never to be shown anything but an `Exception`.
    fn as_seen_by(&self, frame: ActiveFrame) -> Obj {
        let wraps = |(assembly, _): (Assembly, _)| {
            let row = Token::new(Table::Assembly, 1);
            let attribute = assembly.module.find_attribute(row, COMPILER_SERVICES, "RuntimeCompatibilityAttribute");
            assembly.is_trusted || attribute.is_some_and(|attribute| attribute.value.ends_with(&[1]))
        };
        let is_exception = self.exception.is_instance_of(self.thread.vm().known(KnownType::Exception));
        if !is_exception && frame.method.source().is_some_and(wraps) {
            self.thread.as_exception(self.exception)
        } else {
            self.exception
        }
    }

    fn trace_field(&self) -> Option<ByRef<Option<Array<i64>>>> {
        self.exception.field(self.thread.vm().known_field(KnownField::ExceptionTrace))
    }

    /// If memory has run out, the exception goes without a trace.
    fn save_trace(&mut self) {
        self.has_saved_trace = true;
        let Some(field) = self.trace_field() else { return };
        let table = self.thread.vm().primitive(Primitive::I8).vector().table().ok();
        let array =
            table.and_then(|table| self.thread.allocate_if_possible(table, self.trace.len() as u32)?.as_array());
        field.set(array.map(|mut array: Array<i64>| {
            array.as_mut_slice().copy_from_slice(&self.trace);
            array
        }));
    }
}
