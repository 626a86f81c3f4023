//! The allocator for rclr's own data. The program's objects live in the VM's heap, not here.
//!
//! A short run spends more time on page faults than on anything else, and one huge page costs about what 50 of its 512
//! small ones do. mimalloc uses huge pages, but gives each thread and each size a stretch of its own, and so spreads
//! 6 MB of data over 26. The first blocks are therefore packed, one after another, into a small arena. A block that is
//! freed waits in a list for its thread's next request of that size. mimalloc takes over when the arena is full.

use std::alloc::{GlobalAlloc, Layout};
use std::cell::{Cell, UnsafeCell};
use std::ptr::null_mut;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use mimalloc::MiMalloc;

const HUGE_PAGE: usize = 2 << 20;
const ARENA: usize = 8 * HUGE_PAGE;
/// Every block of the arena is aligned to this, and is a multiple of it in size.
const GRAIN: usize = 16;
/// A larger block is never taken from the arena.
const LARGEST: usize = 1 << 20;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator { used: AtomicUsize::new(0) };

/// With a huge page to spare, so that the arena can start on the boundary of one.
static ROOM: Room = Room(UnsafeCell::new([0; ARENA + HUGE_PAGE]));

struct Room(UnsafeCell<[u8; ARENA + HUGE_PAGE]>);

// SAFETY: each byte belongs to one block, which is reached only by its owner or by the thread that freed it.
unsafe impl Sync for Room {}

thread_local! {
    /// For each size class, a free block. Its first word points to the next.
    static FREE: [Cell<*mut u8>; 65] = const { [const { Cell::new(null_mut()) }; 65] };
}

/// The sizes that blocks come in: each multiple of the grain up to 256 bytes, and then four to every doubling.
#[derive(Clone, Copy)]
struct Class {
    index: usize,
    size: usize,
}

impl Class {
    #[inline]
    fn of(size: usize) -> Class {
        if size <= 256 {
            return Class { index: size.div_ceil(GRAIN), size: size.next_multiple_of(GRAIN) };
        }
        let shift = (size - 1).ilog2() - 2;
        let steps = ((size - 1) >> shift) + 1;
        Class { index: 4 * shift as usize + steps - 12, size: steps << shift }
    }
}

struct Allocator {
    /// How much of the arena has been cut into blocks.
    used: AtomicUsize,
}

fn arena() -> *mut u8 {
    ROOM.0.get().cast::<u8>().map_addr(|address| address.next_multiple_of(HUGE_PAGE))
}

fn is_in_arena(block: *mut u8) -> bool {
    block.addr().wrapping_sub(arena().addr()) < ARENA
}

impl Allocator {
    /// A block of the arena, if there is room.
    #[inline]
    fn take(&self, layout: Layout) -> Option<*mut u8> {
        let class = (layout.size() <= LARGEST && layout.align() <= LARGEST).then(|| Class::of(layout.size()))?;
        FREE.with(|lists| {
            let block = lists[class.index].get();
            if block.is_null() || layout.align() > GRAIN {
                return self.cut(class.size, layout.align());
            }
            // SAFETY: `dealloc` wrote this word, and nobody has had the block since.
            lists[class.index].set(unsafe { block.cast::<*mut u8>().read() });
            Some(block)
        })
    }

    fn cut(&self, size: usize, align: usize) -> Option<*mut u8> {
        let start = |used: usize| (used + align - 1) & !(align - 1);
        let end = |used| Some(start(used) + size).filter(|&end| end <= ARENA);
        let used = self.used.fetch_update(Relaxed, Relaxed, end).ok()?;
        #[cfg(target_os = "linux")]
        if used == 0 {
            // SAFETY: this advice changes no contents and no permissions, and may fail.
            unsafe { libc::madvise(arena().cast(), ARENA, libc::MADV_HUGEPAGE) };
        }
        Some(arena().wrapping_add(start(used)))
    }
}

// SAFETY: a block lies either in the arena, where no two overlap, or with mimalloc, and its address tells which. One in
// the arena is always at least as large as the class of its layout.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on.
        self.take(layout).unwrap_or_else(|| unsafe { MiMalloc.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        match self.take(layout) {
            // SAFETY: the block is new to the caller, and has room for the layout.
            Some(block) => unsafe {
                block.write_bytes(0, layout.size());
                block
            },
            // SAFETY: the caller's promises are passed on.
            None => unsafe { MiMalloc.alloc_zeroed(layout) },
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if !is_in_arena(block) {
            // SAFETY: the block is mimalloc's.
            return unsafe { MiMalloc.dealloc(block, layout) };
        }
        let next = FREE.with(|lists| lists[Class::of(layout.size()).index].replace(block));
        // SAFETY: the caller has given the block up, and every block is large and aligned enough for a pointer.
        unsafe { block.cast::<*mut u8>().write(next) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        if !is_in_arena(block) {
            // SAFETY: the block is mimalloc's.
            return unsafe { MiMalloc.realloc(block, layout, size) };
        }
        if Class::of(size).index == Class::of(layout.size()).index {
            return block;
        }
        // SAFETY: the caller vouches for the new size, and the new block is apart from the old one.
        unsafe {
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_size_has_a_class_that_holds_it() {
        let mut previous = Class::of(1);
        for size in 1..=LARGEST {
            let class = Class::of(size);
            assert!(class.size >= size && class.size.is_multiple_of(GRAIN));
            assert_eq!(class.index, previous.index + usize::from(size > previous.size));
            previous = class;
        }
        assert_eq!(previous.index + 1, FREE.with(|lists| lists.len()));
    }
}
