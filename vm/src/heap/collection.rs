//! One collection, from the roots to the sweep.
//!
//! Stacks are scanned *conservatively*: any word that points into an object keeps it alive, so no frame needs a map
//! and a byref needs no special care. That is sound because nothing moves. Inside the heap, tracing is precise.

use std::time::{Duration, Instant};

use super::marker::Marker;
use super::object::ObjectRef;
use super::{Heap, State, verify};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CollectionKind {
    /// Frees only objects allocated since the last collection.
    Young,
    /// Frees whatever is unreachable.
    Full,
}

#[derive(Clone, Copy, Debug)]
pub struct CollectionReport {
    pub kind: CollectionKind,
    pub pause: Duration,
    /// The size of the old generation, which now holds every survivor.
    pub live_bytes: usize,
    /// Whether [`Heap::next_finalizable`] has work.
    pub finalizers_ready: bool,
}

/// A collection that is being told its roots.
///
/// Roots are only gathered here. Telling an object from a dead cell takes the marks of the last collection, which a
/// full collection is about to clear.
pub struct Collection<'heap> {
    heap: &'heap Heap,
    kind: CollectionKind,
    started: Instant,
    roots: Vec<ObjectRef>,
}

impl Heap {
    /// Starts a collection.
    ///
    /// # Safety
    /// Until it finishes no other thread may touch the heap. Every allocator must have been retired, and every object
    /// that will be used again must be reachable from a handle or from a root given to the collection.
    pub unsafe fn begin_collection(&self, kind: CollectionKind) -> Collection<'_> {
        Collection { heap: self, kind, started: Instant::now(), roots: Vec::new() }
    }
}

impl Collection<'_> {
    pub fn mark(&mut self, object: ObjectRef) {
        self.roots.push(object);
    }

    /// Keeps the object that `word` points into, if it does.
    #[inline]
    pub fn mark_conservatively(&mut self, word: usize) {
        self.roots.extend(self.heap.space.find_object(word));
    }

    /// Treats each aligned word from address `start` up to `end` as a possible pointer.
    ///
    /// # Safety
    /// The memory must be readable.
    pub unsafe fn scan_range(&mut self, start: usize, end: usize) {
        const WORD: usize = size_of::<usize>();
        for address in (start.next_multiple_of(WORD)..end / WORD * WORD).step_by(WORD) {
            // SAFETY: the caller vouches for the range. The read is volatile because a stack has uninitialised gaps.
            self.mark_conservatively(unsafe { (address as *const usize).read_volatile() });
        }
    }

    /// Marks from the roots and frees the rest.
    pub fn finish(self) -> CollectionReport {
        let Heap { space, stress, .. } = self.heap;
        let mut state = self.heap.state.lock();
        let blocks = state.blocks.used_extent();
        if *stress {
            verify::check(space, blocks).unwrap_or_else(|fault| panic!("the heap is damaged: {fault}"));
        }
        let mut marker = Marker::new(space);
        self.prepare_blocks(&mut marker, blocks);
        let finalizers_ready = self.mark_reachable(&mut marker);
        if *stress {
            verify::poison_dead_cells(space, blocks);
        }
        self.sweep(&mut state);

        let pause = self.started.elapsed();
        state.statistics.total_pause += pause;
        state.statistics.longest_pause = state.statistics.longest_pause.max(pause);
        CollectionReport { kind: self.kind, pause, live_bytes: state.policy.old_bytes(), finalizers_ready }
    }

    /// Cleans the cards: after a collection everything is old, so no old object points to a young one.
    fn prepare_blocks(&self, marker: &mut Marker, blocks: usize) {
        let space = &self.heap.space;
        for index in 0..blocks {
            // SAFETY: the other threads are stopped for as long as a `Collection` exists.
            match (self.kind, unsafe { space.take_cards(index) }) {
                (CollectionKind::Young, Some(cards)) => marker.mark_from_cards(index, &cards),
                (CollectionKind::Young, None) => {}
                (CollectionKind::Full, _) => space.block(index).clear_marks(),
            }
        }
    }

    /// Marks in the order that gives weak references and finalizers their meaning.
    fn mark_reachable(&self, marker: &mut Marker) -> bool {
        let mut handles = self.heap.handles.lock();
        let mut finalization = self.heap.finalization.lock();
        self.roots.iter().for_each(|&root| marker.mark(root));
        handles.mark_strong(marker);
        finalization.mark_ready(marker);
        handles.trace_with_dependents(marker);

        handles.clear_weak(marker);
        finalization.queue_unreachable(marker, self.kind);
        finalization.mark_ready(marker);
        handles.trace_with_dependents(marker);
        handles.clear_dead(marker);
        finalization.has_ready()
    }

    fn sweep(&self, state: &mut State) {
        let space = &self.heap.space;
        state.statistics.allocated_bytes += state.policy.young_bytes() as u64;
        match self.kind {
            CollectionKind::Young => {
                state.statistics.young_collections += 1;
                state.policy.note_collection(self.kind, state.blocks.sweep_young(space));
            }
            CollectionKind::Full => {
                state.statistics.full_collections += 1;
                state.policy.note_collection(self.kind, state.blocks.sweep_all(space));
                state.blocks.release_spare(space, state.policy.headroom());
            }
        }
    }
}
