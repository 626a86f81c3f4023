//! The interpreter's stack. Values grow from one end of it, and a small record for each call from the other.
//!
//! ```text
//!   │ arguments │ locals │ stack … │ arguments │ locals │ stack … │ →   ← │ callee's │ caller's │
//!   └─ caller's frame ─────────────┼───────────┘                  │         record     record
//!                                  └─ callee's frame ─────────────┘
//! ```
//!
//! Frames overlap: the arguments that the caller pushed last are where the callee's frame begins, so a call copies
//! nothing. Nor does it recurse in Rust. Only when Rust itself calls managed code is there an *entry* record, whose one
//! instruction makes the loop return.

use std::cell::Cell;
use std::ops::Range;

use super::code::{Code, Instruction};
use super::instructions::Opcode;
use super::registers::Trouble;
use crate::analysis::PROLOGUE_OFFSET;
use crate::runtime::ActiveFrame;

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Frame {
    /// The instruction after the one being carried out. The loop keeps its own copy, and stores it when it leaves.
    pub next: *const Instruction,
    pub base: *mut u8,
    /// `None` in an entry record.
    pub code: Option<&'static Code>,
}

/// A returning method looks at the call that it came from to see where its result goes.
static ENTRY: [Instruction; 2] =
    [Instruction::new(Opcode::Call, 0, 0, 0, 0), Instruction::new(Opcode::Exit, 0, 0, 0, 0)];

pub(crate) struct FrameStack {
    pub(super) top: Cell<*mut Frame>,
    /// Why the last handler returned.
    pub(super) trouble: Cell<Option<Trouble>>,
    memory: Range<usize>,
}

/// How high the stack stood at some moment.
#[derive(Clone, Copy)]
pub(crate) struct FrameMark(*const Frame);

impl FrameMark {
    pub fn caller(self) -> FrameMark {
        FrameMark(self.0.wrapping_add(1))
    }
}

impl Frame {
    /// Whether a frame for `code` at `base` stays clear of the records, with room to spare for an entry record.
    #[inline(always)]
    pub fn fits(code: &Code, base: *mut u8, top: *mut Frame) -> bool {
        base as usize + code.frame_size as usize + 2 * size_of::<Frame>() <= top as usize
    }
}

impl FrameStack {
    /// The memory must be writable for as long as this is used.
    pub(crate) fn new(memory: Range<usize>) -> FrameStack {
        FrameStack { top: Cell::new(memory.end as *mut Frame), trouble: Cell::new(None), memory }
    }

    pub(crate) fn mark(&self) -> FrameMark {
        FrameMark(self.top.get())
    }

    pub(crate) fn bottom(&self) -> FrameMark {
        FrameMark(self.memory.end as *const Frame)
    }

    /// The records from one mark down to an earlier one, with their addresses.
    fn between(&self, from: FrameMark, to: FrameMark) -> impl Iterator<Item = (usize, Frame)> {
        // SAFETY: marks are of this stack, and every record between two of them is in use.
        (from.0 as usize..to.0 as usize).step_by(size_of::<Frame>()).map(|at| (at, unsafe { *(at as *const Frame) }))
    }

    /// The first byte that no frame uses.
    fn free(&self) -> usize {
        let top = self.between(self.mark(), self.bottom()).next();
        top.map_or(self.memory.start, |(_, frame)| {
            frame.base as usize + frame.code.map_or(0, |code| code.frame_size as usize)
        })
    }

    pub(crate) fn room(&self) -> usize {
        self.top.get() as usize - self.free()
    }

    fn push_record(&self, frame: Frame) {
        self.top.set(self.top.get().wrapping_sub(1));
        // SAFETY: `Frame::fits` has left room for this record.
        unsafe { self.top.get().write(frame) };
    }

    /// Pushes an entry record, and gives the base for the frame that is to follow it.
    pub(super) fn push_entry(&self) -> *mut u8 {
        let base = self.free() as *mut u8;
        self.push_record(Frame { next: ENTRY.as_ptr().wrapping_add(1), base, code: None });
        base
    }

    /// Starts a call, if there is room.
    pub(super) fn push(&self, code: &'static Code, base: *mut u8) -> bool {
        let fits = Frame::fits(code, base, self.top.get());
        if fits {
            self.push_record(Frame { next: code.instructions.as_ptr(), base, code: Some(code) });
        }
        fits
    }

    pub(super) fn pop(&self) {
        self.top.set(self.top.get().wrapping_add(1));
    }

    /// The methods that are running between two marks, innermost first.
    pub(crate) fn active(&self, from: FrameMark, to: FrameMark) -> impl Iterator<Item = ActiveFrame> {
        let running = self.between(from, to).filter_map(|(address, frame)| Some((address, frame, frame.code?)));
        running.flat_map(|(address, frame, code)| {
            code.site_before(frame.next).frames(code.method).map(move |(method, offset)| {
                // No clause of the method may catch what its filter throws.
                let offset = if code.layout.is_filter { PROLOGUE_OFFSET } else { offset };
                ActiveFrame { method, offset, address, first_handler: 0, variables: frame.base.cast() }
            })
        })
    }

    /// The memory that may hold references.
    pub(crate) fn live_ranges(&self) -> impl Iterator<Item = Range<usize>> {
        self.between(self.mark(), self.bottom()).filter_map(|(_, frame)| {
            Some(frame.base as usize..frame.base as usize + frame.code?.site_before(frame.next).live as usize)
        })
    }
}
