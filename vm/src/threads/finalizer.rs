//! The finalizer thread, which starts when a collection first finds work for it.

use std::sync::OnceLock;

use parking_lot::{Condvar, Mutex};

use super::{SpawnOptions, Thread, ThreadHandle, platform};
use crate::types::{KnownMethod, KnownType};
use crate::{Result, Vm};

#[derive(Default)]
pub(crate) struct Finalizer {
    thread: OnceLock<Option<&'static ThreadHandle>>,
    rounds: Mutex<Rounds>,
    changed: Condvar,
}

/// Each round empties the queue.
#[derive(Default)]
struct Rounds {
    requested: u64,
    completed: u64,
}

impl Finalizer {
    pub(super) fn wake(&'static self, vm: &'static Vm) {
        self.rounds.lock().requested += 1;
        self.changed.notify_all();
        let options = SpawnOptions { is_background: true, ..SpawnOptions::default() };
        self.thread.get_or_init(|| vm.start_thread(options, |thread| self.serve(thread)).ok());
    }

    fn serve(&self, thread: &Thread) {
        loop {
            platform::wipe_dead_stack();
            let round = thread.blocking(|| {
                let mut rounds = self.rounds.lock();
                self.changed.wait_while(&mut rounds, |rounds| rounds.completed == rounds.requested);
                rounds.requested
            });
            thread.run_to_end(|| finalize_all(thread));
            self.rounds.lock().completed = round;
            self.changed.notify_all();
        }
    }
}

/// Never inlined, so that no finalized object lingers in the frame of the loop that waits.
#[inline(never)]
fn finalize_all(thread: &Thread) -> Result<()> {
    let vm = thread.vm();
    let finalize = |object| thread.invoke(vm.known_method(KnownMethod::Finalize), Some(object), &[]).map(drop);
    // A critical finalizer releases what the ordinary ones may still need.
    let mut critical = Vec::new();
    while let Some(object) = vm.heap.next_finalizable() {
        if object.is_instance_of(vm.known(KnownType::CriticalFinalizerObject)) {
            critical.push(vm.root(object));
        } else {
            finalize(object)?;
        }
    }
    critical.into_iter().try_for_each(|root| finalize(root.into_object()))
}

impl Thread {
    /// `GC.WaitForPendingFinalizers`
    pub fn wait_for_finalizers(&self) {
        let finalizer = &self.vm().finalizer;
        if finalizer.thread.get().copied().flatten().is_some_and(|thread| !std::ptr::eq(thread, self.handle)) {
            self.blocking(|| {
                let mut rounds = finalizer.rounds.lock();
                let wanted = rounds.requested;
                finalizer.changed.wait_while(&mut rounds, |rounds| rounds.completed < wanted);
            });
        }
    }
}
