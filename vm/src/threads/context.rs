//! What a thread needs at hand while it runs managed code. Compiled code keeps its address in a register.
//!
//! A thread has three stacks. Rust and compiled code share the native one. The interpreter has its own. The third,
//! the *scratch* stack, serves `localloc` in both engines.

use std::cell::{Cell, RefCell, UnsafeCell};
use std::mem::offset_of;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering};

use rustc_hash::FxHashMap;

use super::monitor::Held;
use super::{ThreadHandle, platform};
use crate::heap::{Allocator, Collection};
use crate::interpreter::FrameStack;
use crate::runtime::Transition;
use crate::types::Field;
use crate::{Obj, Result, Slot, Vm};

#[repr(C)]
pub struct Thread {
    vm: &'static Vm,
    /// The exception that is unwinding the stack, if one is.
    pub(crate) exception: Cell<Option<Obj>>,
    /// Which handler will catch it; see [`crate::runtime::catcher`].
    pub(crate) catcher: Cell<u64>,
    /// The frame pointer with which compiled code last called into Rust.
    pub(crate) exit_frame: Cell<usize>,
    /// Not 0 when another thread wants this one to call [`Thread::safepoint`].
    must_stop: AtomicU32,
    /// How many more back edges the interpreter takes before it looks up from its work.
    pub(crate) budget: Cell<u32>,
    /// The same as `stack_floor`, except while the thread is wanted to stop: then every stack check fails.
    stack_limit: AtomicUsize,
    pub(crate) scratch_top: Cell<usize>,
    scratch_end: usize,
    /// For the JIT to use as it likes.
    jit_words: [Cell<usize>; Thread::JIT_WORD_COUNT],
    allocator: UnsafeCell<Allocator>,

    pub(crate) frames: FrameStack,
    pub(crate) transition: Cell<*const Transition>,
    scratch_start: usize,
    stack_floor: usize,
    native_stack_end: usize,
    /// The stack pointer, while the thread is stopped.
    pub(super) stopped_at: Cell<usize>,
    statics: RefCell<FxHashMap<Field, Box<[Cell<Slot>]>>>,
    /// The monitors that the thread holds.
    pub(super) held: RefCell<Vec<Held>>,
    pub(super) handle: &'static ThreadHandle,
}

/// Where compiled code finds things.
impl Thread {
    /// A word: the pending exception, or 0.
    pub const EXCEPTION: usize = offset_of!(Thread, exception);
    /// A word.
    pub const CATCHER: usize = offset_of!(Thread, catcher);
    /// A word.
    pub const EXIT_FRAME: usize = offset_of!(Thread, exit_frame);
    /// Words that start as 0, and that the collector does not see.
    pub const JIT_WORDS: usize = offset_of!(Thread, jit_words);
    pub const JIT_WORD_COUNT: usize = 32;
    /// 32 bits.
    pub const MUST_STOP: usize = offset_of!(Thread, must_stop);
    /// A word: a stack pointer below this calls for [`Thread::reach_stack_limit`]. A megabyte is left beyond it.
    pub const STACK_LIMIT: usize = offset_of!(Thread, stack_limit);
    /// A word, which [`Thread::local_alloc`] raises. A method that uses it restores it however it exits.
    pub const SCRATCH_TOP: usize = offset_of!(Thread, scratch_top);
    pub const ALLOCATOR: usize = offset_of!(Thread, allocator);
}

impl Thread {
    /// Room for what Rust may do after the last check: loading types, reporting the overflow.
    pub(super) const STACK_RESERVE: usize = 1 << 20;
    /// Compiled code checks the stack after it has made its frame, so a frame must leave most of the reserve.
    pub const LARGEST_FRAME: usize = Self::STACK_RESERVE / 2;

    /// `memory` is for the interpreter and for scratch. It must outlive the context.
    pub(super) fn new(
        vm: &'static Vm,
        handle: &'static ThreadHandle,
        native: Range<usize>,
        memory: Range<usize>,
    ) -> Thread {
        let scratch_start = memory.end - memory.len() / 4;
        let stack_floor = native.start + Self::STACK_RESERVE;
        Thread {
            vm,
            exception: Cell::new(None),
            catcher: Cell::new(0),
            exit_frame: Cell::new(0),
            jit_words: [const { Cell::new(0) }; Thread::JIT_WORD_COUNT],
            must_stop: AtomicU32::new(0),
            budget: Cell::new(vm.tiering.tick_period()),
            stack_limit: AtomicUsize::new(stack_floor),
            scratch_top: Cell::new(scratch_start),
            scratch_end: memory.end,
            allocator: UnsafeCell::new(Allocator::new()),
            frames: FrameStack::new(memory.start..scratch_start),
            transition: Cell::new(std::ptr::null()),
            scratch_start,
            stack_floor,
            native_stack_end: native.end,
            stopped_at: Cell::new(0),
            statics: RefCell::default(),
            held: RefCell::default(),
            handle,
        }
    }

    #[inline(always)]
    pub fn vm(&self) -> &'static Vm {
        self.vm
    }

    pub fn handle(&self) -> &'static ThreadHandle {
        self.handle
    }

    /// `action` must not allocate through the thread again.
    #[inline(always)]
    pub(crate) fn with_allocator<R>(&self, action: impl FnOnce(&mut Allocator) -> R) -> R {
        // SAFETY: only this thread, or the collector while this thread is stopped, comes here, and never twice over.
        action(unsafe { &mut *self.allocator.get() })
    }

    /// The bytes that this thread has allocated so far.
    pub fn allocated_bytes(&self) -> u64 {
        self.with_allocator(|allocator| allocator.allocated_bytes())
    }

    /// Lets a collection happen, if one is waiting for this thread.
    #[inline]
    pub fn safepoint(&self) {
        if self.must_stop.load(Ordering::Relaxed) != 0 {
            self.blocking(|| ());
        }
    }

    /// Asks the thread to come to a safepoint, or withdraws the request.
    pub(super) fn set_must_stop(&self, must_stop: bool) {
        self.must_stop.store(must_stop.into(), Ordering::Relaxed);
        self.stack_limit.store(if must_stop { usize::MAX } else { self.stack_floor }, Ordering::Relaxed);
    }

    /// A failed stack check means either an overflow or a request to stop. So code that recurses without ever looping
    /// comes to a safepoint, at no cost of its own.
    pub fn reach_stack_limit(&self) {
        self.check_native_stack();
        self.safepoint();
    }

    /// Whether there is still plenty of room on the native stack and on the interpreter's.
    pub fn has_sufficient_stack(&self) -> bool {
        const PLENTY: usize = 128 * 1024;
        platform::stack_pointer() > self.stack_floor + PLENTY && self.frames.room() > PLENTY
    }

    #[inline]
    pub(crate) fn check_native_stack(&self) {
        if platform::stack_pointer() < self.stack_floor {
            self.overflow_stack();
        }
    }

    /// Takes zeroed memory from the scratch stack. The collector scans it conservatively.
    pub fn local_alloc(&self, bytes: usize) -> *mut u8 {
        let start = self.scratch_top.get();
        if bytes > self.scratch_end - start {
            self.overflow_stack();
        }
        self.scratch_top.set(start + bytes.next_multiple_of(16));
        // SAFETY: the range lies in the scratch stack, above everything in use.
        unsafe { (start as *mut u8).write_bytes(0, bytes) };
        if bytes == 0 { std::ptr::null_mut() } else { start as *mut u8 }
    }

    /// This thread's own copy of a `[ThreadStatic]` field. The address never changes.
    pub fn thread_static(&self, field: Field) -> *mut u8 {
        let allocate = || vec![Cell::new(0); field.storage_type().map_or(1, |ty| ty.slots()) as usize].into();
        self.statics.borrow_mut().entry(field).or_insert_with(allocate).as_ptr().cast_mut().cast()
    }

    /// `Err` if an exception is pending.
    #[inline(always)]
    pub(crate) fn check(&self) -> Result<()> {
        if self.exception.get().is_some() { Err(crate::Thrown::ALREADY) } else { Ok(()) }
    }

    /// Gives the collector everything that this thread holds.
    ///
    /// # Safety
    /// The thread must be stopped.
    pub(super) unsafe fn report_roots(&self, collection: &mut Collection<'_>) {
        let statics = self.statics.borrow();
        statics.values().flatten().for_each(|word| collection.mark_conservatively(word.get() as usize));
        self.exception.get().into_iter().for_each(|exception| collection.mark(exception));
        self.held.borrow().iter().for_each(|held| collection.mark(held.object));
        let stacks = [self.stopped_at.get()..self.native_stack_end, self.scratch_start..self.scratch_top.get()];
        for range in stacks.into_iter().chain(self.frames.live_ranges()) {
            // SAFETY: each range is the used part of one of the thread's stacks.
            unsafe { collection.scan_range(range.start, range.end) };
        }
    }
}
