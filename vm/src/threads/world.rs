//! Stopping the world for a collection.
//!
//! A thread is either *running* managed code, or *stopped*: waiting, or doing I/O, with its references all on its stack
//! where the collector can see them. To collect, a thread raises every other's flag and waits until none is running.
//! Running threads look at their flag in loops and at calls. A stopped thread that wants to run waits for the collection.

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::{Thread, platform};
use crate::heap::{CollectionKind, CollectionReport};

#[derive(Default)]
pub(crate) struct World {
    state: Mutex<State>,
    all_stopped: Condvar,
    resumed: Condvar,
}

#[derive(Default)]
struct State {
    /// The address of each thread's context.
    threads: Vec<usize>,
    running: usize,
    is_collecting: bool,
}

impl World {
    pub(super) fn attach(&self, thread: &Thread) {
        let mut state = self.state.lock();
        self.start_running(&mut state);
        state.threads.push(std::ptr::from_ref(thread) as usize);
    }

    pub(super) fn thread_count(&self) -> usize {
        self.state.lock().threads.len()
    }

    pub(super) fn detach(&self, thread: &Thread) {
        thread.with_allocator(|allocator| thread.vm().heap.retire(allocator));
        let mut state = self.state.lock();
        state.threads.retain(|&each| each != std::ptr::from_ref(thread) as usize);
        self.stop_running(&mut state);
    }

    fn stop_running(&self, state: &mut State) {
        state.running -= 1;
        if state.running == 0 {
            self.all_stopped.notify_one();
        }
    }

    fn start_running(&self, state: &mut MutexGuard<'_, State>) {
        self.resumed.wait_while(state, |state| state.is_collecting);
        state.running += 1;
    }
}

impl State {
    fn threads(&self) -> impl Iterator<Item = &Thread> {
        // SAFETY: a thread takes its context off the list before dropping it.
        self.threads.iter().map(|&address| unsafe { &*(address as *const Thread) })
    }
}

impl Thread {
    /// Runs `action`, which may take long, while letting other threads collect.
    ///
    /// It may read and write the numbers in objects that the caller holds, but must not allocate, throw, call managed
    /// code or move a reference.
    pub fn blocking<R>(&self, action: impl FnOnce() -> R) -> R {
        let world = &self.vm().world;
        let (mut action, mut result) = (Some(action), None);
        platform::with_registers_spilled(&mut |stack_pointer| {
            self.stopped_at.set(stack_pointer);
            world.stop_running(&mut world.state.lock());
            result = action.take().map(|action| action());
            world.start_running(&mut world.state.lock());
        });
        result.expect("the action has run")
    }

    /// Collects now, after any collection that another thread has begun.
    pub fn collect(&self, kind: CollectionKind) {
        platform::wipe_dead_stack();
        while !self.try_collect(kind) {}
    }

    /// Collects, unless another thread is about to: then this only waits for it, and gives `false`.
    #[inline(never)]
    pub(crate) fn try_collect(&self, kind: CollectionKind) -> bool {
        let vm = self.vm();
        let report = self.blocking_to_collect(|state| {
            state.threads().for_each(|thread| thread.with_allocator(|allocator| vm.heap.retire(allocator)));
            // SAFETY: every thread is stopped and has given up its buffers. Static roots are words that hold references.
            let report = unsafe {
                let mut collection = vm.heap.begin_collection(kind);
                state.threads().for_each(|thread| thread.report_roots(&mut collection));
                let statics = vm.static_roots.lock();
                statics
                    .iter()
                    .filter_map(|&slot| *(slot as *const Option<crate::Obj>))
                    .for_each(|it| collection.mark(it));
                collection.finish()
            };
            vm.monitors.forget_dead(&vm.heap);
            report
        });
        if report.is_some_and(|report| report.finalizers_ready) {
            vm.finalizer.wake(vm);
        }
        report.is_some()
    }

    fn blocking_to_collect(&self, collect: impl FnOnce(&State) -> CollectionReport) -> Option<CollectionReport> {
        let world = &self.vm().world;
        let is_first = !std::mem::replace(&mut world.state.lock().is_collecting, true);
        self.blocking(|| {
            let mut state = is_first.then(|| world.state.lock())?;
            state.threads().for_each(|thread| thread.set_must_stop(true));
            world.all_stopped.wait_while(&mut state, |state| state.running > 0);
            let report = collect(&state);
            state.threads().for_each(|thread| thread.set_must_stop(false));
            state.is_collecting = false;
            world.resumed.notify_all();
            Some(report)
        })
    }
}
