//! The types on the evaluation stack, at every point of a method.
//!
//! Neighbouring instructions share most of their stack, so a stack is a linked list that grows from a shared tail, and
//! a [`Stack`] is just the index of its top entry.

use crate::types::Ty;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stack(u32);

impl Stack {
    pub const EMPTY: Stack = Stack(0);
}

/// All the stacks of one method.
#[derive(Debug)]
pub struct Stacks {
    entries: Vec<Entry>,
}

#[derive(Debug)]
struct Entry {
    ty: Ty,
    below: Stack,
    depth: u32,
    slots: u32,
}

impl Stacks {
    pub(super) fn with_capacity(capacity: usize) -> Stacks {
        Stacks { entries: Vec::with_capacity(capacity) }
    }

    pub(super) fn push(&mut self, below: Stack, ty: Ty) -> Stack {
        let entry = Entry { ty, below, depth: self.depth(below) + 1, slots: self.slots(below) + ty.slots() };
        self.entries.push(entry);
        Stack(self.entries.len() as u32)
    }

    fn entry(&self, stack: Stack) -> Option<&Entry> {
        self.entries.get((stack.0 as usize).wrapping_sub(1))
    }

    /// The top value's type, and the stack below it.
    pub fn pop(&self, stack: Stack) -> Option<(Ty, Stack)> {
        self.entry(stack).map(|entry| (entry.ty, entry.below))
    }

    pub fn top(&self, stack: Stack) -> Option<Ty> {
        self.entry(stack).map(|entry| entry.ty)
    }

    /// How many values the stack holds.
    pub fn depth(&self, stack: Stack) -> u32 {
        self.entry(stack).map_or(0, |entry| entry.depth)
    }

    /// How many 8-byte slots its values fill.
    pub fn slots(&self, stack: Stack) -> u32 {
        self.entry(stack).map_or(0, |entry| entry.slots)
    }

    /// The types from the top down.
    pub fn top_down(&self, stack: Stack) -> impl Iterator<Item = Ty> {
        std::iter::successors(self.entry(stack), |entry| self.entry(entry.below)).map(|entry| entry.ty)
    }

    /// The types from the bottom up.
    pub fn types(&self, stack: Stack) -> Vec<Ty> {
        let mut types: Vec<Ty> = self.top_down(stack).collect();
        types.reverse();
        types
    }
}
