//! Handles: references to objects from outside the heap and the stacks.

use std::num::NonZeroUsize;

use super::Heap;
use super::marker::Marker;
use super::object::ObjectRef;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HandleKind {
    /// Keeps its target alive.
    Strong,
    /// Is cleared as soon as its target is unreachable, before any finalizer runs.
    Weak,
    /// Is cleared only when no finalizer can bring its target back.
    WeakTrackingResurrection,
}

#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Handle(NonZeroUsize);

impl Handle {
    /// A number, never 0, that managed code can keep in an `IntPtr`.
    pub fn to_bits(self) -> usize {
        self.0.get()
    }

    pub fn from_bits(bits: usize) -> Option<Handle> {
        NonZeroUsize::new(bits).map(Handle)
    }
}

#[derive(Clone, Copy)]
struct Entry {
    kind: HandleKind,
    target: Option<ObjectRef>,
    /// Kept alive for as long as the target is, even if it refers back to the target.
    dependent: Option<ObjectRef>,
}

#[derive(Default)]
pub(super) struct HandleTable {
    entries: Vec<Option<Entry>>,
    vacant: Vec<usize>,
}

impl Heap {
    pub fn new_handle(&self, kind: HandleKind, target: Option<ObjectRef>) -> Handle {
        self.handles.lock().insert(Entry { kind, target, dependent: None })
    }

    /// A weak handle to `key` that keeps `value` alive for as long as `key` is: an entry of a `ConditionalWeakTable`.
    pub fn new_dependent_handle(&self, key: Option<ObjectRef>, value: Option<ObjectRef>) -> Handle {
        self.handles.lock().insert(Entry { kind: HandleKind::WeakTrackingResurrection, target: key, dependent: value })
    }

    pub fn handle_target(&self, handle: Handle) -> Option<ObjectRef> {
        self.handles.lock().entry(handle)?.target
    }

    pub fn set_handle_target(&self, handle: Handle, target: Option<ObjectRef>) {
        if let Some(entry) = self.handles.lock().entry(handle) {
            entry.target = target;
        }
    }

    pub fn dependent_value(&self, handle: Handle) -> Option<ObjectRef> {
        self.handles.lock().entry(handle)?.dependent
    }

    /// Frees a handle. Freeing one that is not in use does nothing.
    pub fn free_handle(&self, handle: Handle) {
        let mut table = self.handles.lock();
        let index = handle.to_bits() - 1;
        if table.entries.get_mut(index).and_then(Option::take).is_some() {
            table.vacant.push(index);
        }
    }
}

impl HandleTable {
    fn insert(&mut self, entry: Entry) -> Handle {
        let index = self.vacant.pop().unwrap_or_else(|| {
            self.entries.push(None);
            self.entries.len() - 1
        });
        self.entries[index] = Some(entry);
        Handle(NonZeroUsize::MIN.saturating_add(index))
    }

    fn entry(&mut self, handle: Handle) -> Option<&mut Entry> {
        self.entries.get_mut(handle.to_bits() - 1)?.as_mut()
    }

    pub fn mark_strong(&self, marker: &mut Marker) {
        let strong = self.entries.iter().flatten().filter(|entry| entry.kind == HandleKind::Strong);
        strong.filter_map(|entry| entry.target).for_each(|target| marker.mark(target));
    }

    /// Finishes marking. A dependent value may lead to another handle's key, so this repeats until nothing changes.
    pub fn trace_with_dependents(&self, marker: &mut Marker) {
        marker.trace();
        let mut waiting: Vec<_> =
            self.entries.iter().flatten().filter_map(|entry| entry.target.zip(entry.dependent)).collect();
        loop {
            let before = waiting.len();
            waiting.retain(|&(key, value)| {
                let alive = marker.is_marked(key);
                if alive {
                    marker.mark(value);
                    marker.trace();
                }
                !alive
            });
            if waiting.len() == before {
                return;
            }
        }
    }

    /// Clears the `Weak` handles whose targets are unmarked.
    pub fn clear_weak(&mut self, marker: &Marker) {
        for entry in self.entries.iter_mut().flatten().filter(|entry| entry.kind == HandleKind::Weak) {
            entry.target = entry.target.filter(|&target| marker.is_marked(target));
        }
    }

    /// Clears every handle whose target is about to be freed.
    pub fn clear_dead(&mut self, marker: &Marker) {
        for entry in self.entries.iter_mut().flatten() {
            if !entry.target.is_some_and(|target| marker.is_marked(target)) {
                (entry.target, entry.dependent) = (None, None);
            }
        }
    }
}
