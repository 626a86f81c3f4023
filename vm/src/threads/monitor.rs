//! Monitors: the locks behind C#'s `lock`, with `Wait` and `Pulse`.
//!
//! An object has no room for a lock. Its monitor lives in a side table, keyed by its address, and only while some
//! thread holds it or waits for it.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::spawn::Wakeup;
use super::{Thread, ThreadHandle};
use crate::heap::Heap;
use crate::{Fault, Obj, Result};

#[derive(Default)]
pub(crate) struct Monitors {
    /// Several tables, so that threads which use different objects seldom meet.
    shards: [Mutex<FxHashMap<Obj, Monitor>>; 16],
}

#[derive(Default)]
struct Monitor {
    owner: Option<&'static ThreadHandle>,
    /// How many times the owner has entered.
    count: usize,
    entering: Queue,
    waiting: Queue,
}

#[derive(Default)]
struct Queue(VecDeque<&'static ThreadHandle>);

impl Queue {
    /// Says whether the thread was still in the queue.
    fn remove(&mut self, thread: &Thread) -> bool {
        let position = self.0.iter().position(|&each| std::ptr::eq(each, thread.handle));
        position.and_then(|position| self.0.remove(position)).is_some()
    }

    fn wake(&mut self, at_most: usize) {
        self.0.drain(..at_most.min(self.0.len())).for_each(ThreadHandle::wake);
    }
}

impl Monitor {
    fn is_held_by(&self, thread: &Thread) -> bool {
        self.owner.is_some_and(|owner| std::ptr::eq(owner, thread.handle))
    }

    fn release(&mut self) -> usize {
        self.owner = None;
        self.entering.wake(1);
        std::mem::take(&mut self.count)
    }
}

impl Monitors {
    fn with<R>(&self, object: Obj, action: impl FnOnce(&mut Monitor) -> R) -> R {
        let mut shard = self.shards[object.identity_hash() as usize % self.shards.len()].lock();
        let monitor = shard.entry(object).or_default();
        let result = action(monitor);
        if monitor.owner.is_none() && monitor.entering.0.is_empty() && monitor.waiting.0.is_empty() {
            shard.remove(&object);
        }
        result
    }

    /// Drops the locks that were never released on objects now dead, whose addresses will be used again.
    pub(super) fn forget_dead(&self, heap: &Heap) {
        self.shards.iter().for_each(|shard| shard.lock().retain(|&object, _| heap.is_old(object)));
    }
}

impl Thread {
    /// Takes the lock, waiting at most `timeout` if one is given. Says whether it did.
    pub fn monitor_enter(&self, object: Obj, timeout: Option<Duration>) -> Result<bool> {
        match self.acquire(object, 1, timeout.map(|timeout| Instant::now() + timeout)) {
            Wakeup::Interrupted => Err(self.interrupted()),
            outcome => Ok(outcome == Wakeup::Woken),
        }
    }

    /// `Woken` means that the lock is taken.
    fn acquire(&self, object: Obj, count: usize, deadline: Option<Instant>) -> Wakeup {
        let mut wakeup = Wakeup::Woken;
        loop {
            let outcome = self.vm().monitors.with(object, |monitor| {
                monitor.entering.remove(self);
                if wakeup != Wakeup::Interrupted && (monitor.owner.is_none() || monitor.is_held_by(self)) {
                    (monitor.owner, monitor.count) = (Some(self.handle), monitor.count + count);
                    Some(Wakeup::Woken)
                } else if wakeup == Wakeup::Woken {
                    monitor.entering.0.push_back(self.handle);
                    None
                } else {
                    // This thread may have been the one chosen to go next.
                    monitor.entering.wake(monitor.owner.is_none().into());
                    Some(wakeup)
                }
            });
            match outcome {
                Some(outcome) => return outcome,
                None => wakeup = self.park(deadline),
            }
        }
    }

    fn with_own_monitor<R>(&self, object: Obj, action: impl FnOnce(&mut Monitor) -> R) -> Result<R> {
        let result = self.vm().monitors.with(object, |monitor| monitor.is_held_by(self).then(|| action(monitor)));
        let message = "Object synchronization method was called from an unsynchronized block of code.";
        result.ok_or_else(|| self.throw(Fault::SynchronizationLock, message))
    }

    pub fn monitor_exit(&self, object: Obj) -> Result<()> {
        self.with_own_monitor(
            object,
            |monitor| if monitor.count == 1 { _ = monitor.release() } else { monitor.count -= 1 },
        )
    }

    pub fn monitor_is_entered(&self, object: Obj) -> bool {
        self.vm().monitors.with(object, |monitor| monitor.is_held_by(self))
    }

    pub fn monitor_pulse(&self, object: Obj) -> Result<()> {
        self.with_own_monitor(object, |monitor| monitor.waiting.wake(1))
    }

    pub fn monitor_pulse_all(&self, object: Obj) -> Result<()> {
        self.with_own_monitor(object, |monitor| monitor.waiting.wake(usize::MAX))
    }

    /// Gives up the lock until pulsed, and then takes it back. Says whether the pulse came in time.
    pub fn monitor_wait(&self, object: Obj, timeout: Option<Duration>) -> Result<bool> {
        let deadline = timeout.map(|timeout| Instant::now() + timeout);
        let count = self.with_own_monitor(object, |monitor| {
            monitor.waiting.0.push_back(self.handle);
            monitor.release()
        })?;
        let (was_pulsed, mut was_interrupted) = loop {
            let wakeup = self.park(deadline);
            let was_pulsed = self.vm().monitors.with(object, |monitor| match wakeup {
                Wakeup::Woken => !monitor.waiting.0.iter().any(|&each| std::ptr::eq(each, self.handle)),
                Wakeup::TimedOut | Wakeup::Interrupted => !monitor.waiting.remove(self),
            });
            if was_pulsed || wakeup != Wakeup::Woken {
                break (was_pulsed, wakeup == Wakeup::Interrupted);
            }
        };
        while self.acquire(object, count, None) == Wakeup::Interrupted {
            was_interrupted = true;
        }
        if was_interrupted { Err(self.interrupted()) } else { Ok(was_pulsed) }
    }
}
