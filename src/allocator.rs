//! The allocator for rclr's own data. The program's objects live in the VM's heap, not here.
//!
//! A short run spends more time on page faults than on anything else, and one huge page costs about what 50 of its 512
//! small ones do. mimalloc uses huge pages, but spreads even hello world over three of them. So the first allocations
//! are packed, one after another, into a single one, and are never freed. mimalloc takes over when that is full.

use std::alloc::{GlobalAlloc, Layout};
use std::cell::UnsafeCell;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use mimalloc::MiMalloc;

const HUGE_PAGE: usize = 2 << 20;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator { used: AtomicUsize::new(0) };

/// Twice the size that is needed, so that one whole huge page lies somewhere within it.
static ROOM: Room = Room(UnsafeCell::new([0; 2 * HUGE_PAGE]));

struct Room(UnsafeCell<[u8; 2 * HUGE_PAGE]>);

// SAFETY: each byte is handed out once at most, and is reached only by whoever got it.
unsafe impl Sync for Room {}

struct Allocator {
    /// How much of the first page has been handed out.
    used: AtomicUsize,
}

fn first_page() -> *mut u8 {
    ROOM.0.get().cast::<u8>().map_addr(|address| address.next_multiple_of(HUGE_PAGE))
}

fn is_in_first_page(pointer: *mut u8) -> bool {
    pointer.addr().wrapping_sub(first_page().addr()) < HUGE_PAGE
}

impl Allocator {
    /// Memory from the first page, which is all zero, if there is room.
    #[inline]
    fn pack(&self, layout: Layout) -> Option<*mut u8> {
        let start = |used: usize| used.next_multiple_of(layout.align());
        let end = |used| Some(start(used) + layout.size()).filter(|&end| end <= HUGE_PAGE && layout.align() <= 4096);
        let before = self.used.fetch_update(Relaxed, Relaxed, end).ok()?;
        #[cfg(target_os = "linux")]
        if before == 0 {
            // SAFETY: this advice changes no contents and no permissions, and may fail.
            unsafe { libc::madvise(first_page().cast(), HUGE_PAGE, libc::MADV_HUGEPAGE) };
        }
        Some(first_page().wrapping_add(start(before)))
    }
}

// SAFETY: a block lies either in the first page, where no two overlap, or with mimalloc, and its address tells which.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on.
        self.pack(layout).unwrap_or_else(|| unsafe { MiMalloc.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on.
        self.pack(layout).unwrap_or_else(|| unsafe { MiMalloc.alloc_zeroed(layout) })
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        if !is_in_first_page(pointer) {
            // SAFETY: the block is mimalloc's.
            unsafe { MiMalloc.dealloc(pointer, layout) }
        }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        if !is_in_first_page(pointer) {
            // SAFETY: the block is mimalloc's.
            return unsafe { MiMalloc.realloc(pointer, layout, size) };
        }
        if size <= layout.size() {
            return pointer;
        }
        // SAFETY: the caller vouches for the new size. The new block is larger than the old one, and apart from it.
        unsafe {
            let larger = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !larger.is_null() {
                larger.copy_from_nonoverlapping(pointer, layout.size());
            }
            larger
        }
    }
}
