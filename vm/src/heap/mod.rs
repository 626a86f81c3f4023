//! The garbage-collected heap: generational, and never moving an object.
//!
//! Memory is cut into blocks of 32 KB. A block holds cells of one size, or part of one large object. Beside each
//! block lies a mark bit for each cell, and the marks *stick*: they stay set after a collection.
//!
//! ```text
//!   cells   │ old │ old │     │     │ old │ new │ new │     │
//!   marks      1     1     0     0     1     0     0     0
//! ```
//!
//! So the marks are at once the old generation and the free list. Allocation bumps a pointer through runs of
//! unmarked cells. A *young* collection marks from the roots and stops at whatever is marked already; the card table
//! tells it which old objects were written to, and so may point at new ones. A *full* collection clears the marks
//! first.
//!
//! The heap knows nothing of the rest of the VM. A type is only a [`GcDescriptor`] to it, and its caller stops the
//! threads and names the roots.

mod allocator;
mod block_pool;
mod collection;
mod finalization;
mod handles;
mod marker;
mod object;
mod policy;
mod size_class;
mod space;
#[cfg(test)]
mod tests;
mod verify;

use std::io;
use std::time::Duration;

use parking_lot::Mutex;

pub use allocator::{AllocationError, Allocator, InlineAllocation};
pub use collection::{Collection, CollectionKind, CollectionReport};
pub use handles::{Handle, HandleKind};
pub use object::{GcDescriptor, HEADER_SIZE, LENGTH_OFFSET, ObjectRef};
pub use space::{CARD_SHIFT, CardTable};

use block_pool::BlockPool;
use finalization::Finalization;
use handles::HandleTable;
use policy::Policy;
use space::Space;

/// How a heap is set up.
#[derive(Clone, Copy, Debug, Default)]
pub struct HeapOptions {
    /// Collect very often, verify the heap each time, and overwrite dead objects.
    pub stress: bool,
    /// The most bytes that objects may take. By default, what the machine and `ulimit -v` allow.
    pub limit: Option<usize>,
}

/// What the heap has done so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct HeapStatistics {
    pub young_collections: u64,
    pub full_collections: u64,
    pub total_pause: Duration,
    pub longest_pause: Duration,
    /// Bytes handed to threads since the start. They get them a block at a time, so this runs a little ahead.
    pub allocated_bytes: u64,
    /// Bytes that survived the last collection, and those handed out since.
    pub used_bytes: usize,
    /// The most bytes that objects may take.
    pub capacity: usize,
}

/// The heap that all managed threads share.
pub struct Heap {
    space: Space,
    stress: bool,
    state: Mutex<State>,
    handles: Mutex<HandleTable>,
    finalization: Mutex<Finalization>,
}

/// What threads change when they take a block, and the collector when it gives blocks back.
struct State {
    blocks: BlockPool,
    policy: Policy,
    statistics: HeapStatistics,
}

impl Heap {
    /// Reserves address space, and touches none of it.
    pub fn new(options: HeapOptions) -> io::Result<Heap> {
        let space = Space::reserve(options.limit)?;
        let state = State {
            blocks: BlockPool::new(space.block_count()),
            policy: Policy::new(options.stress),
            statistics: HeapStatistics { capacity: space.card_table().heap_size, ..HeapStatistics::default() },
        };
        Ok(Heap {
            space,
            stress: options.stress,
            state: Mutex::new(state),
            handles: Mutex::default(),
            finalization: Mutex::default(),
        })
    }

    /// Notes that a reference was stored at `slot`, which may be anywhere: in an object, on a stack, in native memory.
    #[inline]
    pub fn write_barrier(&self, slot: usize) {
        self.space.dirty_card(slot);
    }

    /// Notes that references may have been stored anywhere in the `length` bytes from `start`.
    #[inline]
    pub fn write_barrier_range(&self, start: usize, length: usize) {
        if length > 0 && self.contains(start) {
            for card in start >> CARD_SHIFT..=(start + length - 1) >> CARD_SHIFT {
                self.space.dirty_card(card << CARD_SHIFT);
            }
        }
    }

    /// What compiled code needs to run the write barrier inline.
    pub fn card_table(&self) -> CardTable {
        self.space.card_table()
    }

    /// Whether `address` lies in the heap's address range.
    #[inline]
    pub fn contains(&self, address: usize) -> bool {
        self.space.contains(address)
    }

    /// Whether `object` has survived a collection. Straight after one, this tells the living from the dead.
    pub fn is_old(&self, object: ObjectRef) -> bool {
        self.space.is_marked(object)
    }

    pub fn statistics(&self) -> HeapStatistics {
        let state = self.state.lock();
        HeapStatistics {
            allocated_bytes: state.statistics.allocated_bytes + state.policy.young_bytes() as u64,
            used_bytes: state.policy.old_bytes() + state.policy.young_bytes(),
            ..state.statistics
        }
    }
}
