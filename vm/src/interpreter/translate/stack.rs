//! The translator's picture of the evaluation stack.

use super::Translator;
use crate::Fault;
use crate::analysis::Stack;
use crate::interpreter::code::{Offset, Site};
use crate::interpreter::instructions::Opcode;

/// Where a value can be had.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    /// In the frame: in its own home, in the home of a value that it duplicates, or in a variable.
    Frame(Offset),
    /// The same, in a variable that a call or a store through a byref might change.
    Exposed(Offset),
    Constant(u64),
    /// The value is the address of this part of the frame.
    AddressOf(Offset),
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub source: Source,
    pub home: Offset,
    /// In bytes, and a whole number of slots.
    pub size: u32,
}

impl Entry {
    pub fn place(self) -> Option<Offset> {
        if let Source::Frame(place) | Source::Exposed(place) = self.source { Some(place) } else { None }
    }

    pub fn constant(self) -> Option<u64> {
        if let Source::Constant(bits) = self.source { Some(bits) } else { None }
    }

    pub fn is_settled(self) -> bool {
        self.source == Source::Frame(self.home)
    }
}

impl Translator {
    /// Values cross from block to block in their homes.
    pub fn start_stack(&mut self, stack: Stack) {
        self.stack.truncate(self.scope.floor);
        self.can_redirect = false;
        for ty in self.scope.body.stacks.types(stack) {
            self.push_settled(8 * ty.slots());
        }
    }

    /// The home of the next value to be pushed.
    pub fn stack_end(&self) -> Offset {
        self.stack.last().map_or(self.layout.stack, |top| top.home + top.size)
    }

    pub fn push(&mut self, source: Source, size: u32) {
        self.stack.push(Entry { source, home: self.stack_end(), size });
        self.frame_size = self.frame_size.max(self.stack_end());
        self.can_redirect = false;
    }

    pub fn push_settled(&mut self, size: u32) {
        self.push(Source::Frame(self.stack_end()), size);
    }

    pub fn push_constant(&mut self, bits: u64) {
        self.push(Source::Constant(bits), 8);
    }

    pub fn pop(&mut self) -> Entry {
        self.can_redirect = false;
        self.stack.pop().expect("the analysis has checked the stack's depth")
    }

    pub fn duplicate(&mut self) {
        let top = self.stack[self.stack.len() - 1];
        self.push(top.source, top.size);
    }

    /// Where an instruction can read the value, which is put in its home if it is nowhere in the frame.
    pub fn operand(&mut self, entry: Entry) -> Offset {
        entry.place().unwrap_or_else(|| {
            self.copy_to(entry.home, entry);
            entry.home
        })
    }

    pub fn pop_operand(&mut self) -> Offset {
        let entry = self.pop();
        self.operand(entry)
    }

    /// The opcode of a pair that suits the last operand, with its `c` and its immediate.
    pub fn choose(&mut self, [from_frame, from_immediate]: [Opcode; 2], last: Entry) -> (Opcode, u32, u64) {
        match last.constant() {
            Some(bits) => (from_immediate, 0, bits),
            None => (from_frame, self.operand(last), 0),
        }
    }

    /// Emits an instruction that writes one slot, and pushes its result.
    pub fn produce(&mut self, opcode: Opcode, b: u32, c: u32, immediate: u64) {
        self.emit(opcode, self.stack_end(), b, c, immediate);
        self.push_settled(8);
        self.can_redirect = true;
    }

    pub fn copy_to(&mut self, destination: Offset, entry: Entry) {
        match entry.source {
            Source::Frame(place) | Source::Exposed(place) if place == destination => {}
            Source::Frame(place) | Source::Exposed(place) => {
                let opcode = if entry.size == 8 { Opcode::Move } else { Opcode::MoveStruct };
                self.emit(opcode, destination, place, 0, entry.size.into());
            }
            Source::Constant(bits) => self.emit(Opcode::MoveImm, destination, 0, 0, bits),
            Source::AddressOf(place) => self.emit(Opcode::LocalAddress, destination, place, 0, 0),
        }
    }

    /// Puts a value that has just been popped in `destination`, by way of the instruction that made it if possible.
    pub fn deliver(&mut self, destination: Offset, value: Entry, can_redirect: bool) {
        match self.instructions.last_mut().filter(|_| can_redirect) {
            Some(last) => last.a = destination,
            None => self.copy_to(destination, value),
        }
    }

    /// Takes back the null check that was just emitted, if it passes the test, and gives its site.
    pub fn take_null_check(&mut self, test: impl FnOnce(Offset, Site) -> bool) -> Option<Site> {
        let (last, &site) = self.instructions[self.last_join..].last().zip(self.sites.last())?;
        let is_null_check = last.opcode == Opcode::Require && last.immediate == Fault::NullReference as u64;
        (is_null_check && test(last.b, site)).then(|| self.instructions.pop().and(self.sites.pop()))?
    }

    pub fn settle_if(&mut self, must: impl Fn(usize, Entry) -> bool) {
        for index in 0..self.stack.len() {
            let entry = self.stack[index];
            if !entry.is_settled() && must(index, entry) {
                self.copy_to(entry.home, entry);
                self.stack[index].source = Source::Frame(entry.home);
            }
        }
    }

    pub fn settle_all(&mut self) {
        let floor = self.scope.floor;
        self.settle_if(|index, _| index >= floor);
    }

    /// Before anything that may write through a byref, or run other code.
    pub fn settle_exposed(&mut self) {
        self.settle_if(|_, entry| matches!(entry.source, Source::Exposed(_)));
    }

    /// Before these bytes of the frame are overwritten.
    pub fn settle_readers_of(&mut self, start: Offset, size: u32) {
        self.settle_if(|_, entry| reads(entry, start, size));
    }

    pub fn has_readers_of(&self, start: Offset, size: u32) -> bool {
        self.stack.iter().any(|&entry| !entry.is_settled() && reads(entry, start, size))
    }

    /// Pops the top values, having put them side by side in their homes, and gives the first home.
    pub fn pop_in_a_row(&mut self, count: usize) -> Offset {
        let first = self.stack.len() - count;
        self.settle_if(|index, _| index >= first);
        self.stack.truncate(first);
        self.can_redirect = false;
        self.stack_end()
    }
}

fn reads(entry: Entry, start: Offset, size: u32) -> bool {
    entry.place().is_some_and(|place| place < start + size && start < place + entry.size)
}
