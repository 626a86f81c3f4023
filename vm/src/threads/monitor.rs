//! Monitors: the locks behind C#'s `lock`, with `Wait` and `Pulse`.
//!
//! An object has no room for a lock. Each thread keeps its own list of the objects that it holds, and how often, so
//! all that threads must share is whether an object is held. For that, its address picks one of a few *buckets*.
//!
//! A bucket is *thin* while at most one of its objects is held and nobody waits: its word is that object, or 0, and
//! locking is a single compare-and-swap. Anything more makes it *fat*, with a table of monitors behind a mutex, until
//! that table is empty again.

use std::collections::VecDeque;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::spawn::Wakeup;
use super::{Thread, ThreadHandle};
use crate::heap::Heap;
use crate::{Fault, Obj, Result};

/// The word of a fat bucket. No object has this address.
const FAT: usize = 1;

#[derive(Default)]
pub(crate) struct Monitors {
    buckets: [Bucket; 32],
}

/// Aligned so that no two share a cache line.
#[derive(Default)]
#[repr(align(64))]
struct Bucket {
    word: AtomicUsize,
    monitors: Mutex<FxHashMap<Obj, Monitor>>,
}

#[derive(Default)]
struct Monitor {
    is_held: bool,
    entering: Queue,
    waiting: Queue,
}

/// An entry in a thread's list of what it holds.
pub(super) struct Held {
    pub object: Obj,
    count: usize,
}

#[derive(Default)]
struct Queue(VecDeque<&'static ThreadHandle>);

impl Queue {
    fn position(&self, thread: &Thread) -> Option<usize> {
        self.0.iter().position(|&each| std::ptr::eq(each, thread.handle))
    }

    /// Says whether the thread was still in the queue.
    fn remove(&mut self, thread: &Thread) -> bool {
        self.position(thread).and_then(|position| self.0.remove(position)).is_some()
    }

    fn wake(&mut self, at_most: usize) {
        self.0.drain(..at_most.min(self.0.len())).for_each(ThreadHandle::wake);
    }
}

impl Monitor {
    fn release(&mut self) {
        self.is_held = false;
        self.entering.wake(1);
    }
}

impl Bucket {
    /// Makes the bucket fat for as long as that is needed, and acts on the object's monitor.
    fn with<R>(&self, object: Obj, action: impl FnOnce(&mut Monitor) -> R) -> R {
        let mut monitors = self.monitors.lock();
        if let Some(held) = thin_object(self.word.swap(FAT, AcqRel)) {
            monitors.entry(held).or_default().is_held = true;
        }
        let monitor = monitors.entry(object).or_default();
        let result = action(monitor);
        if !monitor.is_held && monitor.entering.0.is_empty() && monitor.waiting.0.is_empty() {
            monitors.remove(&object);
        }
        if monitors.is_empty() {
            self.word.store(0, Release);
        }
        result
    }
}

fn thin_object(word: usize) -> Option<Obj> {
    // SAFETY: any other word is 0 or an object, and is cleared when that object dies.
    (word != FAT).then(|| unsafe { Obj::from_address(word) })?
}

impl Monitors {
    /// Drops the locks that ended threads never released on objects now dead, whose addresses will be used again.
    pub(super) fn forget_dead(&self, heap: &Heap) {
        for bucket in &self.buckets {
            bucket.monitors.lock().retain(|&object, _| heap.is_old(object));
            if thin_object(bucket.word.load(Relaxed)).is_some_and(|object| !heap.is_old(object)) {
                bucket.word.store(0, Relaxed);
            }
        }
    }
}

impl Thread {
    #[inline]
    fn bucket(&self, object: Obj) -> &'static Bucket {
        let buckets = &self.vm().monitors.buckets;
        &buckets[object.identity_hash() as usize % buckets.len()]
    }

    /// Takes the lock, waiting at most `timeout` if one is given. Says whether it did.
    #[inline]
    pub fn monitor_enter(&self, object: Obj, timeout: Option<Duration>) -> Result<bool> {
        if let Some(held) = self.held.borrow_mut().iter_mut().rfind(|held| held.object == object) {
            held.count += 1;
            return Ok(true);
        }
        if self.bucket(object).word.compare_exchange(0, object.address(), Acquire, Relaxed).is_err() {
            match self.contend(object, timeout.map(|timeout| Instant::now() + timeout)) {
                Wakeup::Woken => {}
                Wakeup::TimedOut => return Ok(false),
                Wakeup::Interrupted => return Err(self.interrupted()),
            }
        }
        self.held.borrow_mut().push(Held { object, count: 1 });
        Ok(true)
    }

    /// Takes a lock the slow way. `Woken` means that it did.
    fn contend(&self, object: Obj, deadline: Option<Instant>) -> Wakeup {
        let mut wakeup = Wakeup::Woken;
        loop {
            let outcome = self.bucket(object).with(object, |monitor| {
                monitor.entering.remove(self);
                if wakeup != Wakeup::Interrupted && !monitor.is_held {
                    monitor.is_held = true;
                    Some(Wakeup::Woken)
                } else if wakeup == Wakeup::Woken {
                    monitor.entering.0.push_back(self.handle);
                    None
                } else {
                    // This thread may have been the one chosen to go next.
                    monitor.entering.wake((!monitor.is_held).into());
                    Some(wakeup)
                }
            });
            match outcome {
                Some(outcome) => return outcome,
                None => wakeup = self.park(deadline),
            }
        }
    }

    /// Where the object is in this thread's list.
    #[inline]
    fn require_held(&self, object: Obj) -> Result<usize> {
        let position = self.held.borrow().iter().rposition(|held| held.object == object);
        let message = "Object synchronization method was called from an unsynchronized block of code.";
        position.ok_or_else(|| self.throw(Fault::SynchronizationLock, message))
    }

    #[inline]
    pub fn monitor_exit(&self, object: Obj) -> Result<()> {
        let (position, bucket) = (self.require_held(object)?, self.bucket(object));
        let mut held = self.held.borrow_mut();
        held[position].count -= 1;
        if held[position].count == 0 {
            held.swap_remove(position);
            if bucket.word.compare_exchange(object.address(), 0, Release, Relaxed).is_err() {
                bucket.with(object, Monitor::release);
            }
        }
        Ok(())
    }

    pub fn monitor_is_entered(&self, object: Obj) -> bool {
        self.held.borrow().iter().any(|held| held.object == object)
    }

    pub fn monitor_pulse(&self, object: Obj) -> Result<()> {
        self.pulse(object, 1)
    }

    pub fn monitor_pulse_all(&self, object: Obj) -> Result<()> {
        self.pulse(object, usize::MAX)
    }

    fn pulse(&self, object: Obj, at_most: usize) -> Result<()> {
        self.require_held(object)?;
        let bucket = self.bucket(object);
        if bucket.word.load(Relaxed) == FAT {
            bucket.with(object, |monitor| monitor.waiting.wake(at_most));
        }
        Ok(())
    }

    /// Gives up the lock until pulsed, and then takes it back. Says whether the pulse came in time.
    pub fn monitor_wait(&self, object: Obj, timeout: Option<Duration>) -> Result<bool> {
        self.require_held(object)?;
        let (bucket, deadline) = (self.bucket(object), timeout.map(|timeout| Instant::now() + timeout));
        bucket.with(object, |monitor| {
            monitor.waiting.0.push_back(self.handle);
            monitor.release();
        });
        let (was_pulsed, mut was_interrupted) = loop {
            let wakeup = self.park(deadline);
            let was_pulsed = bucket.with(object, |monitor| match wakeup {
                Wakeup::Woken => monitor.waiting.position(self).is_none(),
                Wakeup::TimedOut | Wakeup::Interrupted => !monitor.waiting.remove(self),
            });
            if was_pulsed || wakeup != Wakeup::Woken {
                break (was_pulsed, wakeup == Wakeup::Interrupted);
            }
        };
        while self.contend(object, None) == Wakeup::Interrupted {
            was_interrupted = true;
        }
        if was_interrupted { Err(self.interrupted()) } else { Ok(was_pulsed) }
    }
}
