//! The interpreter.
//!
//! IL describes a stack machine, but the depth of its stack is known at every instruction. So each stack position can
//! be given a fixed place in the frame, and the stack pointer disappears. [`translate`] does that, and then goes
//! further: an instruction that only moves a value is folded into the one that uses it.
//!
//! ```text
//!   C#          IL          translated
//!   c = a + b   ldloc.0
//!               ldloc.1
//!               add         AddI32  [c] ← [a], [b]
//!               stloc.2
//! ```
//!
//! | Module | Job |
//! | --- | --- |
//! | `frames` | The interpreter's stack |
//! | `translate` | From the analysis's operations to instructions |
//! | `instructions` | The instruction set, with what each instruction does |
//! | `dispatch` | Getting from one instruction to the next |
//! | `registers` | The state that is kept in CPU registers, and the steps that instructions are made of |
//! | `slow` | Everything rare or long, kept off the quick path: first calls, allocation, unwinding |

mod code;
mod dispatch;
mod frames;
mod instructions;
mod numeric;
mod registers;
mod slow;
mod translate;

pub(crate) use code::Code;
pub(crate) use frames::{FrameMark, FrameStack};
pub(crate) use translate::translate;

use crate::analysis::ClauseId;
use crate::runtime::ActiveFrame;
use crate::{Obj, Result, Slot, Thread};

/// Interprets one call, and all the interpreted calls that it makes.
///
/// # Safety
/// `slots` must hold the code's arguments, and have room for its result.
pub(crate) unsafe fn call(thread: &Thread, code: &'static Code, slots: *mut Slot) -> Result<()> {
    let base = thread.frames.push_entry();
    if !thread.frames.push(code, base) {
        thread.frames.pop();
        thread.overflow_stack();
    }
    // SAFETY: the new frame has room for the arguments, and the result is left at its start.
    unsafe {
        base.copy_from_nonoverlapping(slots.cast(), code.argument_size as usize);
        dispatch::run(thread);
        thread.frames.pop();
        thread.check()?;
        base.copy_to_nonoverlapping(slots.cast(), code.result_size as usize);
    }
    Ok(())
}

/// Runs a filter for a frame of either tier, and gives its verdict.
///
/// The frames above that one are still alive, so the filter gets a frame of its own, and reaches its method's
/// variables through a pointer.
pub(crate) fn run_filter(thread: &Thread, frame: ActiveFrame, clause: ClauseId, exception: Obj) -> Result<bool> {
    let code = translate::filter(frame.method, thread.loaded(frame.method.body())?, clause);
    let mut slots = [frame.variables as Slot, exception.address() as Slot];
    // SAFETY: a filter takes these two words, and returns an integer.
    unsafe { call(thread, code, slots.as_mut_ptr()) }?;
    Ok(slots[0] as i32 == 1)
}
