//! The allocator for rclr's own data. The program's objects live in the VM's heap, not here.
//!
//! Compiling and loading make many small allocations, and on a short run the system's allocator and its page faults took
//! a third of the time.

use mimalloc::MiMalloc;

#[global_allocator]
static ALLOCATOR: MiMalloc = MiMalloc;

/// Asks for huge pages in the stretch that the allocator will use next, each of which spares 511 faults. The first few
/// megabytes keep small pages, so that a small program stays small.
pub fn prefer_huge_pages_when_growing() {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        const SMALL_STRETCH: usize = 2 * HUGE_PAGE;
        const HUGE_STRETCH: usize = 32 * HUGE_PAGE;
        // Told not to use them itself, mimalloc bars huge pages for the whole process, and the VM's heap needs them.
        // SAFETY: this only clears a flag of the process.
        unsafe { libc::prctl(libc::PR_SET_THP_DISABLE, 0u64, 0u64, 0u64, 0u64) };
        // mimalloc fills one large reservation from its start, so any early allocation tells where that is.
        let probe = Box::new(0u8);
        let start = (std::ptr::from_ref(&*probe).addr() + SMALL_STRETCH).next_multiple_of(HUGE_PAGE);
        // SAFETY: this advice changes no contents and no permissions, whatever lies at the address, and may fail.
        unsafe { libc::madvise(std::ptr::without_provenance_mut(start), HUGE_STRETCH, libc::MADV_HUGEPAGE) };
    }
}
