//! How much stack a new thread gets, and when there is no room for another.
//!
//! A call that crosses between the tiers takes several times the stack that it would in .NET, so a thread reserves
//! far more than it asks for. That costs nothing until it is used, unless `ulimit -v` makes addresses scarce.

use std::io;
use std::sync::LazyLock;

use memmap2::{MmapMut, MmapOptions};

const MEGABYTE: usize = 1 << 20;
const DEFAULT_REQUEST: usize = 2 * MEGABYTE;
const LARGEST_REQUEST: usize = 64 * MEGABYTE;
const GROWTH: usize = 16;
/// What is left for rclr's own data, which cannot fail to be allocated as gently as a thread can fail to start.
const HEADROOM: usize = 64 * MEGABYTE;
/// Each thread takes five of the 65,530 mappings that Linux allows a process by default.
const MAX_THREADS: usize = 10_000;

/// `ulimit -v`, if there is one.
static ADDRESS_LIMIT: LazyLock<Option<usize>> = LazyLock::new(|| {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: the call only fills the struct.
    unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut limit) };
    (limit.rlim_cur != libc::RLIM_INFINITY).then(|| {
        // glibc would reserve 64 MB of addresses for each thread that calls `malloc`, as starting one does.
        #[cfg(target_env = "gnu")]
        // SAFETY: this only changes a setting of the allocator.
        unsafe {
            libc::mallopt(libc::M_ARENA_MAX, 1)
        };
        limit.rlim_cur as usize
    })
});

/// Gives the size for a thread's native stack, and the memory for its other two. `request` is 0 for the default.
pub(super) fn reserve(request: usize, threads_alive: usize) -> io::Result<(usize, MmapMut)> {
    if threads_alive >= MAX_THREADS {
        return Err(io::ErrorKind::OutOfMemory.into());
    }
    let smallest = request.clamp(DEFAULT_REQUEST, LARGEST_REQUEST).next_multiple_of(MEGABYTE);
    let size = ADDRESS_LIMIT.map_or(Ok(smallest * GROWTH), |limit| size_within(limit, smallest))?;
    Ok((size, map(size / 2)?))
}

/// A default stack takes about a thousandth of the limit, and any other at most a thirtieth. Either shrinks, down to
/// what was asked for, until it fits.
fn size_within(limit: usize, smallest: usize) -> io::Result<usize> {
    let share = (limit / if smallest == DEFAULT_REQUEST { 1024 } else { 32 }).next_power_of_two();
    let mut sizes =
        std::iter::successors(Some(smallest * GROWTH), |size| Some(size / 2).filter(|&half| half >= smallest));
    let fits = |&size: &usize| size <= share.max(smallest) && map(2 * size + HEADROOM).is_ok();
    sizes.find(fits).ok_or(io::ErrorKind::OutOfMemory.into())
}

fn map(bytes: usize) -> io::Result<MmapMut> {
    MmapOptions::new().len(bytes).no_reserve_swap().map_anon()
}
