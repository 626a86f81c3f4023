//! Which blocks are free, partly full, or in use by the young generation; and sweeping, which sorts them.
//!
//! Sweeping looks only at mark bits, never at a dead object. Free blocks are handed out lowest first, so the young
//! generation keeps reusing the same memory, which is still in the cache, and the top of the heap can be given back.

use super::size_class::SizeClass;
use super::space::{BLOCK_SIZE, BlockKind, Space};

/// A block is allocated from again only if at least this fraction of its cells is free.
const WORTH_REUSING: usize = 4;

pub struct BlockPool {
    capacity: usize,
    /// Whether each block is free, up to the highest that was ever used.
    free: Vec<bool>,
    /// No block below this one is free.
    lowest_free: usize,
    /// The last search for several blocks: how many, and where it ended. No such run starts below that.
    last_search: (usize, usize),
    /// Blocks with both survivors and room, by size class.
    partly_full: [Vec<usize>; SizeClass::COUNT],
    /// Blocks allocated from since the last collection, each with the bytes that were marked in it before.
    young: Vec<(usize, usize)>,
}

impl BlockPool {
    pub fn new(capacity: usize) -> BlockPool {
        BlockPool {
            capacity,
            free: Vec::new(),
            lowest_free: 0,
            last_search: (0, 0),
            partly_full: std::array::from_fn(|_| Vec::new()),
            young: Vec::new(),
        }
    }

    /// How many blocks were ever used. All others are free and untouched.
    pub fn used_extent(&self) -> usize {
        self.free.len()
    }

    /// A block to allocate cells of `class` from, and the bytes that are free in it.
    pub fn claim_small(&mut self, space: &Space, class: SizeClass) -> Option<(usize, usize)> {
        let (index, old_bytes) = match self.partly_full[class.index()].pop() {
            Some(index) => (index, space.block(index).marked_count() * class.cell_size()),
            None => {
                let index = self.take_free_run(1)?;
                space.block(index).format_small(class);
                (index, 0)
            }
        };
        self.young.push((index, old_bytes));
        Some((index, BLOCK_SIZE - old_bytes))
    }

    /// The first of `count` adjacent blocks for one large object.
    pub fn claim_large(&mut self, space: &Space, count: usize) -> Option<usize> {
        let first = self.take_free_run(count)?;
        space.block(first).format_large(BlockKind::Large, count);
        space.block(first).frontier.set(1);
        for distance in 1..count {
            space.block(first + distance).format_large(BlockKind::Continuation, distance);
        }
        self.young.push((first, 0));
        Some(first)
    }

    fn take_free_run(&mut self, count: usize) -> Option<usize> {
        self.lowest_free += self.free[self.lowest_free..].iter().take_while(|&&free| !free).count();
        let (last_count, last_end) = self.last_search;
        let mut start = if count >= last_count { self.lowest_free.max(last_end) } else { self.lowest_free };
        while let Some(taken) = self.free[start..(start + count).min(self.free.len())].iter().rposition(|&free| !free) {
            start += taken + 1;
        }
        if start + count > self.capacity {
            return None;
        }
        self.free.resize(self.free.len().max(start + count), true);
        self.free[start..start + count].fill(false);
        if count > 1 {
            self.last_search = (count, start + count);
        }
        Some(start)
    }

    /// Sweeps the blocks allocated from since the last collection. Returns the bytes that newly survived.
    pub fn sweep_young(&mut self, space: &Space) -> usize {
        let young = std::mem::take(&mut self.young);
        young.into_iter().rev().map(|(index, old_bytes)| self.sweep(space, index) - old_bytes).sum()
    }

    /// Sweeps every block. Returns the bytes that survived.
    pub fn sweep_all(&mut self, space: &Space) -> usize {
        self.young.clear();
        self.partly_full.iter_mut().for_each(Vec::clear);
        (0..self.used_extent()).rev().map(|index| self.sweep(space, index)).sum()
    }

    fn sweep(&mut self, space: &Space, index: usize) -> usize {
        let block = space.block(index);
        let cells = block.cell_count();
        if cells == 0 {
            return 0;
        }
        block.frontier.set(0);
        block.touched.set(true);
        let (marked, cell_size) = (block.marked_count(), block.cell_size());
        if marked == 0 {
            for freed in index..index + cell_size.div_ceil(BLOCK_SIZE) {
                space.block(freed).kind.set(BlockKind::Free);
                space.block(freed).touched.set(true);
                self.free[freed] = true;
            }
            self.lowest_free = self.lowest_free.min(index);
            self.last_search = (0, 0);
        } else if (cells - marked) * WORTH_REUSING >= cells
            && let Some(class) = SizeClass::of(cell_size)
        {
            self.partly_full[class.index()].push(index);
        }
        marked * cell_size
    }

    /// Gives free blocks back to the operating system, except for the lowest `keep_bytes` of them.
    pub fn release_spare(&self, space: &Space, keep_bytes: usize) {
        let free = (0..self.used_extent()).filter(|&index| self.free[index]);
        let spare: Vec<usize> =
            free.skip(keep_bytes / BLOCK_SIZE).filter(|&index| space.block(index).touched.get()).collect();
        for run in spare.chunk_by(|&index, &next| next == index + 1) {
            space.release(run[0]..run[0] + run.len());
        }
    }
}
