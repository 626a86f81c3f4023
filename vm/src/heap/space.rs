//! The heap's address range and the two tables that describe it.
//!
//! ```text
//!   one mapping   │ blocks of 32 KB …               │ a Block for each │ a card byte for each 512 bytes │
//! ```
//!
//! All of it starts as untouched zero pages, and zero means "free" and "clean", so a new heap costs one system call.

use std::cell::Cell;
use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicU8, Ordering};

use memmap2::{MmapOptions, MmapRaw, UncheckedAdvice};

use super::object::ObjectRef;
use super::size_class::{SMALLEST_CELL, SizeClass};

pub const BLOCK_SIZE: usize = 32 * 1024;
pub const CARD_SHIFT: u32 = 9;
pub const CARD_SIZE: usize = 1 << CARD_SHIFT;
pub const CARDS_PER_BLOCK: usize = BLOCK_SIZE / CARD_SIZE;
const MARK_WORDS: usize = BLOCK_SIZE / SMALLEST_CELL / 64;

/// Below this a heap is not worth having.
const SMALLEST_RESERVATION: usize = 16 << 20;

/// The write barrier's constants. For a slot in the heap it is `*(bias + (slot >> CARD_SHIFT)) = 1`.
#[derive(Clone, Copy, Debug)]
pub struct CardTable {
    pub heap_start: usize,
    pub heap_size: usize,
    pub bias: usize,
}

#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockKind {
    Free = 0,
    /// Cells of one size class.
    Small,
    /// The start of a large object, which counts as this block's only cell.
    Large,
    /// A later block of a large object.
    Continuation,
}

/// What is known about one block. All zeroes describe a free block that was never touched.
#[repr(C)]
pub struct Block {
    pub kind: Cell<BlockKind>,
    /// Whether the memory may hold anything but zeroes.
    pub touched: Cell<bool>,
    /// The unmarked cells before this one were zeroed and handed out since the last collection.
    pub frontier: Cell<u16>,
    cell_size: Cell<u16>,
    /// 2³² / `cell_size`, rounded up: an offset times this is a cell's index in the upper half. 0 in a large object.
    reciprocal: Cell<u32>,
    /// For `Large`, the number of blocks in the object; for `Continuation`, the distance back to its first.
    pub extent: Cell<u32>,
    marks: [Cell<u64>; MARK_WORDS],
}

impl Block {
    pub fn format_small(&self, class: SizeClass) {
        self.kind.set(BlockKind::Small);
        self.cell_size.set(class.cell_size() as u16);
        self.reciprocal.set((1u64 << 32).div_ceil(class.cell_size() as u64) as u32);
    }

    pub fn format_large(&self, kind: BlockKind, extent: usize) {
        self.kind.set(kind);
        self.cell_size.set(0);
        self.reciprocal.set(0);
        self.extent.set(extent as u32);
    }

    /// The size of each cell of a small block, or of all the blocks of a large object.
    pub fn cell_size(&self) -> usize {
        match self.kind.get() {
            BlockKind::Large => self.extent.get() as usize * BLOCK_SIZE,
            _ => self.cell_size.get().into(),
        }
    }

    pub fn cell_count(&self) -> usize {
        match self.kind.get() {
            BlockKind::Small => (BLOCK_SIZE * self.reciprocal.get() as usize) >> 32,
            BlockKind::Large => 1,
            BlockKind::Free | BlockKind::Continuation => 0,
        }
    }

    /// The index of the cell that contains `address`.
    #[inline]
    pub fn cell_at(&self, address: usize) -> usize {
        ((address % BLOCK_SIZE) * self.reciprocal.get() as usize) >> 32
    }

    #[inline]
    pub fn is_marked(&self, cell: usize) -> bool {
        self.marks[cell / 64 % MARK_WORDS].get() & (1 << (cell % 64)) != 0
    }

    /// Marks a cell, and tells whether it was unmarked before.
    #[inline]
    pub fn mark(&self, cell: usize) -> bool {
        let (word, bit) = (&self.marks[cell / 64 % MARK_WORDS], 1 << (cell % 64));
        word.replace(word.get() | bit) & bit == 0
    }

    pub fn clear_marks(&self) {
        self.marks.iter().for_each(|word| word.set(0));
    }

    pub fn has_marks(&self) -> bool {
        self.marks.iter().fold(0, |all, word| all | word.get()) != 0
    }

    pub fn marked_count(&self) -> usize {
        self.marks.iter().filter(|word| word.get() != 0).map(|word| word.get().count_ones() as usize).sum()
    }

    /// The next run of unmarked cells at or after the frontier.
    pub fn next_free_run(&self) -> Option<Range<usize>> {
        let count = self.cell_count();
        let start = self.next_set_bit(self.frontier.get().into(), |marks| !marks);
        (start < count).then(|| start..self.next_set_bit(start, |marks| marks).min(count))
    }

    fn next_set_bit(&self, from: usize, bits_of: impl Fn(u64) -> u64) -> usize {
        let mut wanted = u64::MAX << (from % 64);
        for (index, word) in self.marks.iter().enumerate().skip(from / 64) {
            let bits = bits_of(word.get()) & wanted;
            if bits != 0 {
                return index * 64 + bits.trailing_zeros() as usize;
            }
            wanted = u64::MAX;
        }
        MARK_WORDS * 64
    }
}

pub struct Space {
    mapping: MmapRaw,
    start: usize,
    size: usize,
    blocks: *const Block,
    cards: *const AtomicU8,
}

// SAFETY: the pointers lead into the mapping, which the space owns.
unsafe impl Send for Space {}
// SAFETY: a `Block` is written by one party at a time: whoever holds the heap's lock while it is in the pool, then the
// thread that claimed it (never its marks), then the collector while all threads are stopped. Cards are atomic.
unsafe impl Sync for Space {}

impl Space {
    /// Reserves as much as is allowed, settling for less if the system refuses.
    pub fn reserve(limit: Option<usize>) -> io::Result<Space> {
        let mut size = limit.unwrap_or_else(default_capacity);
        loop {
            match Space::map(size.div_ceil(BLOCK_SIZE)) {
                Err(_) if size > SMALLEST_RESERVATION => size /= 2,
                result => return result,
            }
        }
    }

    fn map(block_count: usize) -> io::Result<Space> {
        let size = block_count * BLOCK_SIZE;
        let length = BLOCK_SIZE + size + block_count * (size_of::<Block>() + CARDS_PER_BLOCK);
        let mapping = MmapRaw::from(MmapOptions::new().len(length).no_reserve_swap().map_anon()?);
        let start = (mapping.as_ptr() as usize).next_multiple_of(BLOCK_SIZE);
        let blocks = start + size;
        let cards = blocks + block_count * size_of::<Block>();
        let space = Space { mapping, start, size, blocks: blocks as _, cards: cards as _ };
        space.prefer_huge_pages();
        Ok(space)
    }

    /// Huge pages save a growing heap most of its page faults. A small program stays below where they start.
    fn prefer_huge_pages(&self) {
        #[cfg(target_os = "linux")]
        {
            const SMALL_HEAP: usize = 2 << 20;
            if self.size > SMALL_HEAP {
                // This is only a hint, and some kernels do not take it.
                let _ = self.mapping.advise_range(memmap2::Advice::HugePage, SMALL_HEAP, self.size - SMALL_HEAP);
            }
        }
    }

    pub fn block_count(&self) -> usize {
        self.size / BLOCK_SIZE
    }

    #[inline]
    pub fn contains(&self, address: usize) -> bool {
        address.wrapping_sub(self.start) < self.size
    }

    #[inline]
    pub fn block(&self, index: usize) -> &Block {
        assert!(index < self.block_count(), "a reference leads outside the heap");
        // SAFETY: the table has an entry for each block, and all zeroes are a valid entry.
        unsafe { &*self.blocks.add(index) }
    }

    #[inline]
    pub fn block_index(&self, address: usize) -> usize {
        address.wrapping_sub(self.start) / BLOCK_SIZE
    }

    #[inline]
    pub fn block_address(&self, index: usize) -> usize {
        self.start + index * BLOCK_SIZE
    }

    /// The block that holds the marks for `index`: itself, or the first block of its large object.
    pub fn first_block(&self, index: usize) -> usize {
        let block = self.block(index);
        if block.kind.get() == BlockKind::Continuation { index - block.extent.get() as usize } else { index }
    }

    pub fn cell_address(&self, index: usize, cell: usize) -> usize {
        self.block_address(index) + cell * self.block(index).cell_size()
    }

    #[inline]
    pub fn is_marked(&self, object: ObjectRef) -> bool {
        let block = self.block(self.block_index(object.address()));
        block.is_marked(block.cell_at(object.address()))
    }

    /// The object in a cell, if the cell survived the last collection or was allocated since.
    pub fn object_in(&self, index: usize, cell: usize) -> Option<ObjectRef> {
        let block = self.block(index);
        if cell >= block.cell_count() || !(block.is_marked(cell) || cell < block.frontier.get().into()) {
            return None;
        }
        let address = self.cell_address(index, cell);
        // SAFETY: such a cell either holds an object, or is the unused and zeroed end of an allocation buffer.
        unsafe { if (address as *const usize).read() == 0 { None } else { ObjectRef::from_address(address) } }
    }

    /// The object that `address` points into, if there is one. `address` may be any number at all.
    #[inline]
    pub fn find_object(&self, address: usize) -> Option<ObjectRef> {
        if !self.contains(address) {
            return None;
        }
        let index = self.first_block(self.block_index(address));
        self.object_in(index, self.block(index).cell_at(address))
    }

    pub fn card_table(&self) -> CardTable {
        let bias = (self.cards as usize).wrapping_sub(self.start >> CARD_SHIFT);
        CardTable { heap_start: self.start, heap_size: self.size, bias }
    }

    #[inline]
    fn card(&self, address: usize) -> Option<&AtomicU8> {
        // SAFETY: the table has a card for every address in the heap.
        self.contains(address).then(|| unsafe { &*self.cards.add((address - self.start) >> CARD_SHIFT) })
    }

    #[inline]
    pub fn dirty_card(&self, address: usize) {
        if let Some(card) = self.card(address) {
            card.store(1, Ordering::Relaxed);
        }
    }

    pub fn is_card_dirty(&self, address: usize) -> bool {
        self.card(address).is_some_and(|card| card.load(Ordering::Relaxed) != 0)
    }

    /// Cleans the cards of a block, and returns what they were unless all were clean.
    ///
    /// # Safety
    /// No other thread may be running managed code.
    #[inline]
    pub unsafe fn take_cards(&self, index: usize) -> Option<[u8; CARDS_PER_BLOCK]> {
        assert!(index < self.block_count());
        // SAFETY: the cards are in the table, and with the threads stopped nobody else uses them.
        let cards = unsafe { &mut *self.cards.add(index * CARDS_PER_BLOCK).cast::<[u8; CARDS_PER_BLOCK]>().cast_mut() };
        (*cards != [0; CARDS_PER_BLOCK]).then(|| std::mem::replace(cards, [0; CARDS_PER_BLOCK]))
    }

    /// Gives the pages of free blocks back to the operating system.
    pub fn release(&self, blocks: Range<usize>) {
        assert!(blocks.clone().all(|index| self.block(index).kind.get() == BlockKind::Free));
        // Where a page is larger than a block, it goes only if all its blocks do.
        let (page, wanted) =
            (page_size().max(BLOCK_SIZE), self.block_address(blocks.start)..self.block_address(blocks.end));
        let (start, end) = (wanted.start.next_multiple_of(page), wanted.end / page * page);
        if start >= end {
            return;
        }
        let (offset, blocks) = (start - self.mapping.as_ptr() as usize, self.block_index(start)..self.block_index(end));
        // SAFETY: free blocks hold no objects, so nothing will miss their contents.
        let result = unsafe {
            self.mapping.unchecked_advise_range(UncheckedAdvice::DontNeed, offset, blocks.len() * BLOCK_SIZE)
        };
        // Only Linux promises that the pages come back as zeroes.
        if result.is_ok() && cfg!(target_os = "linux") {
            blocks.for_each(|index| self.block(index).touched.set(false));
        }
    }
}

fn page_size() -> usize {
    // SAFETY: this only reads a system setting.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) }.max(1) as usize
}

/// The memory that a container is limited to. A process that takes more is killed, with no exception to catch.
fn container_limit() -> Option<usize> {
    let files = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"];
    files.into_iter().find_map(|file| std::fs::read_to_string(file).ok())?.trim().parse().ok()
}

/// The least of the machine's memory, three quarters of a container's, and half of the address space that `ulimit -v`
/// allows: stacks and code need the rest.
fn default_capacity() -> usize {
    let mut address_space = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: these calls only read system settings, and the one pointer is to a local.
    let pages = unsafe {
        libc::getrlimit(libc::RLIMIT_AS, &mut address_space);
        libc::sysconf(libc::_SC_PHYS_PAGES)
    };
    let memory = pages.max(0) as usize * page_size();
    let memory = container_limit().map_or(memory, |limit| memory.min(limit / 4 * 3));
    memory.max(SMALLEST_RESERVATION).min((address_space.rlim_cur / 2) as usize)
}
