//! A method as the interpreter runs it.

use super::dispatch::Handler;
use super::instructions::Opcode;
use crate::analysis::{BlockId, Body, ClauseId};
use crate::types::Method;

/// A distance in bytes from the start of a frame.
pub(super) type Offset = u32;

/// Each opcode says what its fields mean. By custom `a` is where the result goes, and `b` and `c` are the operands.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(super) struct Instruction {
    pub handler: Handler,
    /// For the first of a pair, this stays the opcode that it has alone.
    pub opcode: Opcode,
    pub a: u32,
    pub b: u32,
    pub c: u32,
    /// A constant operand, or the address of some immortal thing such as a method.
    pub immediate: u64,
}

impl Instruction {
    pub const fn new(opcode: Opcode, a: u32, b: u32, c: u32, immediate: u64) -> Instruction {
        Instruction { handler: opcode.handler(), opcode, a, b, c, immediate }
    }
}

/// What is known about an instruction, for when something stops there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Site {
    /// The IL offset that it came from, in the inlined method if there is one.
    pub offset: u32,
    /// How much of the frame is in use. The collector must not see the stale values beyond.
    pub live: Offset,
    pub inlined: Option<&'static Inlined>,
}

/// A call that was translated in place. Stack traces still show it.
#[derive(Debug)]
pub(super) struct Inlined {
    pub method: Method,
    pub call_offset: u32,
    pub caller: Option<&'static Inlined>,
}

impl Site {
    /// The methods that are running here and their IL offsets, from the innermost out to `owner`.
    pub fn frames(self, owner: Method) -> impl Iterator<Item = (Method, u32)> {
        let outward = |&(inlined, _): &(Option<&'static Inlined>, u32)| inlined.map(|it| (it.caller, it.call_offset));
        let places = std::iter::successors(Some((self.inlined, self.offset)), outward);
        places.map(move |(inlined, offset)| (inlined.map_or(owner, |inlined| inlined.method), offset))
    }

    /// The IL offset in the method that owns the code.
    pub fn outermost_offset(self) -> u32 {
        std::iter::successors(self.inlined, |inlined| inlined.caller).last().map_or(self.offset, |it| it.call_offset)
    }

    pub fn is_same_place(self, other: Site) -> bool {
        self.offset == other.offset && self.inlined.map(std::ptr::from_ref) == other.inlined.map(std::ptr::from_ref)
    }
}

pub(crate) struct Code {
    pub(super) instructions: Box<[Instruction]>,
    pub(super) frame_size: Offset,
    pub(super) argument_size: Offset,
    pub(super) result_size: Offset,
    /// It was translated as hot code, and there is no better to be had.
    pub(crate) is_final: bool,
    pub(super) method: Method,
    pub(super) body: &'static Body,
    pub(super) layout: FrameLayout,
    /// Beside `instructions`.
    pub(super) sites: Box<[Site]>,
    /// The index of each block's first instruction.
    pub(super) block_starts: Box<[u32]>,
}

/// The parts of a frame that follow the variables.
#[derive(Clone, Copy)]
pub(super) struct FrameLayout {
    /// The code is that of one filter, whose frame holds only a pointer to the variables, and a stack.
    pub is_filter: bool,
    handler_states: Offset,
    /// Where the top of the scratch stack is kept, in a method that uses `localloc`.
    pub scratch_mark: Option<Offset>,
    pub stack: Offset,
}

/// What a handler keeps while it runs.
#[repr(C)]
pub(super) struct HandlerState {
    /// Where a `finally` goes on afterwards; null if it was entered by unwinding.
    pub continuation: *const Instruction,
    pub exception: Option<crate::Obj>,
    pub catcher: u64,
}

impl FrameLayout {
    pub const OF_FILTER: FrameLayout = FrameLayout { is_filter: true, handler_states: 8, scratch_mark: None, stack: 8 };

    pub fn of(body: &Body) -> FrameLayout {
        let handler_states = 8 * body.variable_slots;
        let end = handler_states + (body.clauses.len() * size_of::<HandlerState>()) as Offset;
        let scratch_mark = body.uses_localloc.then_some(end);
        FrameLayout { is_filter: false, handler_states, scratch_mark, stack: scratch_mark.map_or(end, |mark| mark + 8) }
    }

    pub fn handler_state(self, clause: ClauseId) -> Offset {
        self.handler_states + clause.0 * size_of::<HandlerState>() as Offset
    }
}

impl Code {
    fn index_of(&self, instruction: *const Instruction) -> usize {
        (instruction as usize - self.instructions.as_ptr() as usize) / size_of::<Instruction>()
    }

    /// The site of the instruction before `next`.
    pub(super) fn site_before(&self, next: *const Instruction) -> Site {
        self.sites[self.index_of(next).saturating_sub(1)]
    }

    pub(super) fn start_of(&self, block: BlockId) -> *const Instruction {
        &self.instructions[self.block_starts[block.0 as usize] as usize]
    }

    /// The block that starts at this instruction. Any others that seem to are empty, and come before it.
    pub(super) fn block_at(&self, instruction: *const Instruction) -> BlockId {
        let index = self.index_of(instruction) as u32;
        BlockId(self.block_starts.partition_point(|&start| start <= index) as u32 - 1)
    }
}
