//! Finalization: an unreachable object that has a finalizer is revived and queued, once, instead of being freed.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::Heap;
use super::collection::CollectionKind;
use super::marker::Marker;
use super::object::ObjectRef;

#[derive(Default)]
pub(super) struct Finalization {
    /// The objects whose finalizer has neither run nor been suppressed.
    wanted: FxHashSet<ObjectRef>,
    /// The registered objects, oldest first. Suppressed ones drop out at a collection.
    watched: Vec<ObjectRef>,
    /// How many of `watched` have survived a collection; a young collection skips those.
    old_count: usize,
    ready: VecDeque<ObjectRef>,
}

impl Heap {
    /// Asks that `object` be queued when it becomes unreachable.
    pub fn register_finalizer(&self, object: ObjectRef) {
        let mut finalization = self.finalization.lock();
        if finalization.wanted.insert(object) {
            finalization.watched.push(object);
        }
    }

    pub fn suppress_finalizer(&self, object: ObjectRef) {
        self.finalization.lock().wanted.remove(&object);
    }

    /// The next object whose finalizer should run. From here on the caller keeps it alive.
    pub fn next_finalizable(&self) -> Option<ObjectRef> {
        let Finalization { wanted, ready, .. } = &mut *self.finalization.lock();
        std::iter::from_fn(|| ready.pop_front()).find(|object| wanted.remove(object))
    }
}

impl Finalization {
    pub fn has_ready(&self) -> bool {
        !self.ready.is_empty()
    }

    pub fn mark_ready(&self, marker: &mut Marker) {
        self.ready.iter().for_each(|&object| marker.mark(object));
    }

    pub fn queue_unreachable(&mut self, marker: &Marker, kind: CollectionKind) {
        let first = if kind == CollectionKind::Young { self.old_count } else { 0 };
        for object in self.watched.split_off(first).into_iter().filter(|object| self.wanted.contains(object)) {
            if marker.is_marked(object) {
                self.watched.push(object);
            } else {
                self.ready.push_back(object);
            }
        }
        self.old_count = self.watched.len();
    }
}
