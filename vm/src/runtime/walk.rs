//! Walking a thread's managed frames, innermost first.
//!
//! Interpreted frames lie on the interpreter's stack and compiled ones on the native stack, and the two interleave.
//! Each time control crosses into compiled code, a [`Transition`] notes how high the interpreter's stack then stood,
//! which is enough to merge them again:
//!
//! ```text
//!   interpreter's stack   Main  Run ┊              Visit ┊
//!   transitions                     T                    T
//!   native stack                      Sort  Swap           Compare     ← innermost
//! ```

use std::ops::ControlFlow;

use crate::interpreter::FrameMark;
use crate::types::Method;
use crate::{Slot, Thread};

/// A method that is running. One compiled frame gives several of these where calls were inlined.
#[derive(Clone, Copy, Debug)]
pub struct ActiveFrame {
    pub method: Method,
    /// The IL instruction that is being carried out.
    pub offset: u32,
    /// Tells this frame from every other on the thread: an aligned address within it.
    pub address: usize,
    /// What to add to a clause's index to number it among all the handlers in this frame.
    pub first_handler: u32,
    /// The variables, laid out as the interpreter has them. Only a method with a filter needs this.
    pub variables: *mut Slot,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Crossing {
    /// Into a compiled method.
    Call,
    /// Into compiled code that takes over the top interpreted frame.
    Replacement,
    /// Into anything, from Rust code that catches every exception.
    Barrier,
}

pub(crate) struct Transition {
    previous: *const Transition,
    crossing: Crossing,
    frames: FrameMark,
    /// Leads to the compiled frames beyond the previous transition.
    exit_frame: usize,
}

/// What a walk meets.
pub(crate) enum Walked {
    Frame(ActiveFrame),
    Barrier,
}

impl Thread {
    #[inline]
    pub(crate) fn crossing<R>(&self, crossing: Crossing, action: impl FnOnce() -> R) -> R {
        let (previous, exit_frame) = (self.transition.get(), self.exit_frame.get());
        let transition = Transition { previous, crossing, frames: self.frames.mark(), exit_frame };
        self.transition.set(&raw const transition);
        let result = action();
        self.transition.set(previous);
        self.exit_frame.set(exit_frame);
        result
    }

    pub(super) fn walk(&self, visit: &mut dyn FnMut(Walked) -> ControlFlow<()>) -> ControlFlow<()> {
        let (mut frames, mut exit_frame, mut next) = (self.frames.mark(), self.exit_frame.get(), self.transition.get());
        loop {
            // SAFETY: each transition lives in a Rust frame that is still on the stack.
            let transition = unsafe { next.as_ref() };
            let end = transition.map_or(self.frames.bottom(), |transition| transition.frames);
            self.frames.active(frames, end).try_for_each(|frame| visit(Walked::Frame(frame)))?;
            let Some(transition) = transition else { return ControlFlow::Continue(()) };
            match (transition.crossing, self.vm().tiering.jit()) {
                (Crossing::Barrier, _) | (_, None) => visit(Walked::Barrier)?,
                (_, Some(jit)) => jit.walk(exit_frame, &mut |frame| visit(Walked::Frame(frame)))?,
            }
            frames = if transition.crossing == Crossing::Replacement { end.caller() } else { end };
            (exit_frame, next) = (transition.exit_frame, transition.previous);
        }
    }

    /// Visits every managed frame, innermost first, until `visit` breaks.
    pub fn walk_frames(&self, mut visit: impl FnMut(ActiveFrame) -> ControlFlow<()>) {
        let _ = self.walk(&mut |walked| match walked {
            Walked::Frame(frame) => visit(frame),
            Walked::Barrier => ControlFlow::Continue(()),
        });
    }
}
