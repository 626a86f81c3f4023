//! Marking: finds everything that can be reached, stopping at what is marked already.

use super::object::ObjectRef;
use super::space::{CARD_SIZE, Space};

pub struct Marker<'heap> {
    space: &'heap Space,
    /// Objects that are marked, but whose references have not been followed yet.
    pending: Vec<ObjectRef>,
}

impl<'heap> Marker<'heap> {
    pub fn new(space: &'heap Space) -> Marker<'heap> {
        Marker { space, pending: Vec::with_capacity(256) }
    }

    pub fn is_marked(&self, object: ObjectRef) -> bool {
        self.space.is_marked(object)
    }

    #[inline]
    pub fn mark(&mut self, object: ObjectRef) {
        let block = self.space.block(self.space.block_index(object.address()));
        if block.mark(block.cell_at(object.address())) {
            self.pending.push(object);
        }
    }

    /// Marks all that the marked objects lead to.
    pub fn trace(&mut self) {
        // In a large heap, the first look at each object misses the cache. Those of one batch can all wait at once.
        const BATCH: usize = 32;
        let mut batch = [None; BATCH];
        while !self.pending.is_empty() {
            let count = self.pending.len().min(BATCH);
            for place in &mut batch[..count] {
                *place = self.pending.pop().filter(|object| object.descriptor().has_references());
            }
            for object in batch[..count].iter().flatten() {
                object.for_each_reference(|_, target| self.mark(target));
            }
        }
    }

    /// Marks what the old objects under the dirty `cards` of a block refer to.
    pub fn mark_from_cards(&mut self, index: usize, cards: &[u8]) {
        let first = self.space.first_block(index);
        let block = self.space.block(first);
        if !block.has_marks() {
            return;
        }
        for card in (0..cards.len()).filter(|&card| cards[card] != 0) {
            let start = self.space.block_address(index) + card * CARD_SIZE;
            let cells = block.cell_at(start)..=block.cell_at(start + CARD_SIZE - 1);
            for cell in cells.filter(|&cell| block.is_marked(cell)) {
                if let Some(object) = self.space.object_in(first, cell) {
                    object.for_each_reference_near(start..start + CARD_SIZE, |_, target| self.mark(target));
                }
            }
        }
    }
}
