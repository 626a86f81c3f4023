//! Memory for code.
//!
//! A page is never writable and executable at once, so each compilation starts on a fresh page. If each also started at
//! the top of its page, all hot methods would compete for the same few sets of the CPU's caches and branch predictor.
//! So each starts at the offset where the last one ended.

use std::io;

use cranelift_jit::{ArenaMemoryProvider, BranchProtection, JITMemoryKind, JITMemoryProvider};
use cranelift_module::ModuleResult;

const PAGE_SIZE: usize = 4096;

/// A fetch of instructions is aligned to this, so a function had best be.
const FUNCTION_ALIGNMENT: u64 = 32;

pub struct CodeMemory {
    arena: ArenaMemoryProvider,
    /// Where in its page the last function ended.
    end_offset: usize,
    is_on_fresh_page: bool,
}

impl CodeMemory {
    pub fn new(arena: ArenaMemoryProvider) -> CodeMemory {
        CodeMemory { arena, end_offset: 0, is_on_fresh_page: true }
    }
}

impl JITMemoryProvider for CodeMemory {
    fn allocate(&mut self, size: usize, align: u64, kind: JITMemoryKind) -> io::Result<*mut u8> {
        let align = align.max(FUNCTION_ALIGNMENT);
        let gap = if std::mem::take(&mut self.is_on_fresh_page) {
            self.end_offset.next_multiple_of(align as usize) % PAGE_SIZE
        } else {
            0
        };
        let start = self.arena.allocate(gap + size, align, kind)?.wrapping_add(gap);
        self.end_offset = (start as usize + size) % PAGE_SIZE;
        Ok(start)
    }

    unsafe fn free_memory(&mut self) {
        // SAFETY: passed on from the caller.
        unsafe { self.arena.free_memory() }
    }

    fn finalize(&mut self, branch_protection: BranchProtection) -> ModuleResult<()> {
        self.is_on_fresh_page = true;
        JITMemoryProvider::finalize(&mut self.arena, branch_protection)
    }
}
