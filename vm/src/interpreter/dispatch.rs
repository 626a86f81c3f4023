//! Getting from one instruction to the next.
//!
//! Each instruction holds the address of its handler, and each handler ends by calling the next one's. Optimised, that
//! call is a jump, and the interpreter's registers stay in those that pass arguments: this is *threaded code*. It
//! takes two machine instructions to move on, where a `loop { match }` took eight, three of them jumps.
//!
//! Rust does not promise to turn the call into a jump, so nothing depends on it. The chain of handlers returns to
//! [`run`] whenever there is [`Trouble`], and loops and calls each make some every few hundred times. An unoptimised
//! build does not chain at all.

use super::code::Instruction;
use super::frames::Frame;
use super::registers::{Registers, Step, Trouble};
use super::slow;
use crate::Thread;

/// Takes the [`Registers`] one by one, with `next` at the handler's own instruction.
pub(super) type Handler = for<'a> fn(&'a Thread, *const Instruction, *mut u8, *mut Frame);

const CHAINS: bool = !cfg!(debug_assertions);

/// Makes a [`Handler`] out of what an instruction does.
macro_rules! handler {
    ($action:expr) => {
        |thread, next, base, frame| super::dispatch::carry_out(Registers { thread, next, base, frame }, $action)
    };
}

pub(super) use handler;

#[inline(always)]
pub(super) fn carry_out(mut m: Registers<'_>, action: impl FnOnce(&mut Registers<'_>, &Instruction) -> Step) {
    let instruction = m.fetch();
    match action(&mut m, instruction) {
        Ok(()) if CHAINS => go_on(m),
        Ok(()) => m.save(),
        Err(trouble) => {
            std::hint::cold_path();
            m.save();
            m.thread.frames.trouble.set(Some(trouble));
        }
    }
}

#[inline(always)]
fn go_on(m: Registers<'_>) {
    (m.peek().handler)(m.thread, m.next, m.base, m.frame);
}

/// Runs the top frame until it returns to an entry record, or an exception unwinds to one.
///
/// # Safety
/// The top frame must hold its code's arguments.
pub(super) unsafe fn run(thread: &Thread) {
    // SAFETY: the top record is that of running code, at first and whenever a handler returns.
    let registers = || unsafe { Registers::load(thread) };
    loop {
        go_on(registers());
        match thread.frames.trouble.take() {
            Some(Trouble::Exit) => return,
            Some(trouble) => slow::handle(registers(), trouble),
            None => {}
        }
    }
}
