//! Allocation. Each thread has a buffer of zeroed cells for each size class, so the usual case takes no lock:
//!
//! ```text
//!   object = buffer.cursor;  next = object + cell size
//!   if next > buffer.limit  →  refill
//!   buffer.cursor = next;  object.type = type
//! ```
//!
//! Compiled code does exactly this inline. A refill takes the next run of free cells in the thread's current block,
//! and only when that is used up does it lock the heap for another.

use std::mem::offset_of;
use std::sync::LazyLock;

use super::Heap;
use super::collection::CollectionKind;
use super::object::{GcDescriptor, ObjectRef};
use super::size_class::SizeClass;
use super::space::BLOCK_SIZE;

/// A buffer is at most this long, so that it is still in the first-level cache when its cells are used.
const BUFFER_SIZE: usize = 8 * 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AllocationError {
    /// Run this collection, and then try again.
    CollectionNeeded(CollectionKind),
    /// Even a full collection did not make room.
    OutOfMemory,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
struct Buffer {
    cursor: usize,
    limit: usize,
}

/// One thread's allocation buffers.
#[repr(C)]
pub struct Allocator {
    buffers: [Buffer; SizeClass::COUNT],
    /// The block that each buffer lies in.
    blocks: [Option<u32>; SizeClass::COUNT],
    /// The number of full collections when this thread found the heap exhausted.
    exhausted_at: Option<u64>,
    bytes_taken: u64,
}

/// How compiled code allocates an object of some size.
#[derive(Clone, Copy, Debug)]
pub struct InlineAllocation {
    /// From the start of the [`Allocator`].
    pub buffer_offset: u16,
    pub cell_size: u16,
}

impl InlineAllocation {
    /// Where a buffer has its two words.
    pub const CURSOR: usize = offset_of!(Buffer, cursor);
    pub const LIMIT: usize = offset_of!(Buffer, limit);
}

impl Default for Allocator {
    fn default() -> Allocator {
        Allocator::new()
    }
}

impl Allocator {
    pub fn new() -> Allocator {
        let buffers = [Buffer::default(); SizeClass::COUNT];
        Allocator { buffers, blocks: [None; SizeClass::COUNT], exhausted_at: None, bytes_taken: 0 }
    }

    /// Where to bump for an object of `size` bytes, unless it is a large object.
    pub fn inline_allocation(size: usize) -> Option<InlineAllocation> {
        let class = SizeClass::of(size)?;
        let buffer_offset = offset_of!(Allocator, buffers) + class.index() * size_of::<Buffer>();
        Some(InlineAllocation { buffer_offset: buffer_offset as u16, cell_size: class.cell_size() as u16 })
    }

    /// The same for every size in words, up to that of a large object.
    pub fn inline_allocations() -> &'static [InlineAllocation] {
        static BY_WORDS: LazyLock<Vec<InlineAllocation>> =
            LazyLock::new(|| (0..).map_while(|words| Allocator::inline_allocation(8 * words)).collect());
        &BY_WORDS
    }

    /// The bytes in all the objects that this thread has allocated.
    pub fn allocated_bytes(&self) -> u64 {
        self.bytes_taken - self.buffers.iter().map(|buffer| (buffer.limit - buffer.cursor) as u64).sum::<u64>()
    }
}

impl Heap {
    /// A new object, zeroed but for its type and, if it is an array or a string, its length.
    #[inline]
    pub fn allocate(
        &self,
        allocator: &mut Allocator,
        descriptor: &'static GcDescriptor,
        length: u32,
    ) -> Result<ObjectRef, AllocationError> {
        let size = descriptor.size(length);
        let cell = match SizeClass::of(size) {
            Some(class) => self.allocate_cell(allocator, class)?,
            None => self.allocate_large(allocator, size)?,
        };
        // SAFETY: the cell is zeroed, large enough, and was handed to this thread alone.
        Ok(unsafe { ObjectRef::initialize(cell, descriptor, length) })
    }

    /// Empties a thread's buffers. Every allocator must be retired before a collection.
    pub fn retire(&self, allocator: &mut Allocator) {
        let bytes_taken = allocator.allocated_bytes();
        *allocator = Allocator { exhausted_at: allocator.exhausted_at, bytes_taken, ..Allocator::new() };
    }

    #[inline]
    fn allocate_cell(&self, allocator: &mut Allocator, class: SizeClass) -> Result<usize, AllocationError> {
        if allocator.buffers[class.index()].cursor == allocator.buffers[class.index()].limit {
            self.refill(allocator, class)?;
        }
        let buffer = &mut allocator.buffers[class.index()];
        let cell = buffer.cursor;
        buffer.cursor += class.cell_size();
        Ok(cell)
    }

    #[cold]
    fn refill(&self, allocator: &mut Allocator, class: SizeClass) -> Result<(), AllocationError> {
        self.apply_stress()?;
        loop {
            let block = allocator.blocks[class.index()];
            if let Some(buffer) = block.and_then(|index| self.next_buffer(index as usize, class)) {
                allocator.bytes_taken += (buffer.limit - buffer.cursor) as u64;
                allocator.buffers[class.index()] = buffer;
                return Ok(());
            }
            let index = self.claim(allocator, |blocks| blocks.claim_small(&self.space, class))?;
            allocator.blocks[class.index()] = Some(index as u32);
        }
    }

    /// Zeroes the next free cells of a block that this thread has claimed.
    fn next_buffer(&self, index: usize, class: SizeClass) -> Option<Buffer> {
        let block = self.space.block(index);
        let run = block.next_free_run()?;
        // Under stress a buffer holds one cell, so that compiled code comes here for every object too.
        let cells = if self.stress { 1 } else { run.len().min(BUFFER_SIZE.div_ceil(class.cell_size())) };
        block.frontier.set((run.start + cells) as u16);
        let (cursor, length) = (self.space.cell_address(index, run.start), cells * class.cell_size());
        if block.touched.get() {
            // SAFETY: these cells are unmarked, so dead, and their block belongs to this thread.
            unsafe { (cursor as *mut u8).write_bytes(0, length) };
        }
        Some(Buffer { cursor, limit: cursor + length })
    }

    #[cold]
    fn allocate_large(&self, allocator: &mut Allocator, size: usize) -> Result<usize, AllocationError> {
        let count = size.div_ceil(BLOCK_SIZE);
        if count > self.space.block_count() {
            return Err(AllocationError::OutOfMemory);
        }
        self.apply_stress()?;
        let first =
            self.claim(allocator, |blocks| Some((blocks.claim_large(&self.space, count)?, count * BLOCK_SIZE)))?;
        for offset in (0..count).filter(|offset| self.space.block(first + offset).touched.get()) {
            let length = BLOCK_SIZE.min(size - offset * BLOCK_SIZE);
            // SAFETY: the block was free, and now belongs to this thread.
            unsafe { (self.space.block_address(first + offset) as *mut u8).write_bytes(0, length) };
        }
        allocator.bytes_taken += size as u64;
        Ok(self.space.block_address(first))
    }

    /// Takes blocks from the pool, if no collection is due. `take` gives the first block and the bytes gained.
    fn claim(
        &self,
        allocator: &mut Allocator,
        take: impl FnOnce(&mut super::BlockPool) -> Option<(usize, usize)>,
    ) -> Result<usize, AllocationError> {
        let mut state = self.state.lock();
        if let Some(kind) = state.policy.collection_due() {
            return Err(AllocationError::CollectionNeeded(kind));
        }
        if let Some((index, bytes)) = take(&mut state.blocks) {
            state.policy.note_allocation(bytes);
            allocator.exhausted_at = None;
            return Ok(index);
        }
        let full_collections = state.statistics.full_collections;
        if allocator.exhausted_at.take().is_some_and(|earlier| earlier < full_collections) {
            return Err(AllocationError::OutOfMemory);
        }
        allocator.exhausted_at = Some(full_collections);
        Err(AllocationError::CollectionNeeded(CollectionKind::Full))
    }

    fn apply_stress(&self) -> Result<(), AllocationError> {
        match self.stress.then(|| self.state.lock().policy.stress_collection_due()).flatten() {
            Some(kind) => Err(AllocationError::CollectionNeeded(kind)),
            None => Ok(()),
        }
    }
}
