//! Starting threads, and making them sleep and wake.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use super::{Thread, platform, stacks};
use crate::program::INTERNAL_ERROR;
use crate::{Fault, Obj, Result, Vm};

#[derive(Clone, Copy, Debug, Default)]
pub struct SpawnOptions {
    /// The stack size that the program asked for, or 0.
    pub stack_size: usize,
    /// A background thread does not keep the program from ending.
    pub is_background: bool,
}

/// The part of a thread that other threads may touch, during its life and after.
#[derive(Default)]
pub struct ThreadHandle {
    state: Mutex<HandleState>,
    changed: Condvar,
}

#[derive(Default)]
struct HandleState {
    /// Counted in [`Foreground`].
    is_foreground: bool,
    has_ended: bool,
    is_waiting: bool,
    is_woken: bool,
    is_interrupted: bool,
}

/// Counts the threads for which the program's end must wait.
#[derive(Default)]
pub(crate) struct Foreground {
    count: Mutex<usize>,
    none_left: Condvar,
}

impl Foreground {
    pub(crate) fn wait_for_all(&self) {
        self.none_left.wait_while(&mut self.count.lock(), |count| *count > 0);
    }
}

impl ThreadHandle {
    pub fn set_background(&self, vm: &Vm, is_background: bool) {
        let mut state = self.state.lock();
        let is_foreground = !is_background && !state.has_ended;
        let mut count = vm.foreground.count.lock();
        *count = *count + usize::from(is_foreground) - usize::from(state.is_foreground);
        state.is_foreground = is_foreground;
        vm.foreground.none_left.notify_all();
    }

    /// Makes the thread throw `ThreadInterruptedException` from its present or next wait.
    pub fn interrupt(&self) {
        self.state.lock().is_interrupted = true;
        self.changed.notify_all();
    }

    /// Whether the thread is sleeping, or waiting for a monitor.
    pub fn is_waiting(&self) -> bool {
        self.state.lock().is_waiting
    }

    pub(super) fn wake(&self) {
        self.state.lock().is_woken = true;
        self.changed.notify_all();
    }
}

/// Why [`Thread::park`] returned.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wakeup {
    /// Perhaps by a signal meant for an earlier wait.
    Woken,
    TimedOut,
    Interrupted,
}

impl Thread {
    /// Starts a thread that invokes a delegate with no parameters.
    pub fn spawn(&self, delegate: Obj, options: SpawnOptions) -> Result<&'static ThreadHandle> {
        let invoke = self.loaded(delegate.ty().invoke_method())?;
        let delegate = self.vm().root(delegate);
        let body = move |thread: &Thread| {
            let arguments = &mut [delegate.into_object().address() as u64];
            // SAFETY: `Invoke` takes just the delegate.
            thread.run_to_end(|| unsafe { thread.call(invoke, arguments.as_mut_ptr()) });
        };
        self.vm().start_thread(options, body).map_err(|_| self.raise(Fault::OutOfMemory))
    }

    /// `Thread.Sleep`: waits that long, or for ever, unless interrupted.
    pub fn sleep(&self, duration: Option<Duration>) -> Result<()> {
        let deadline = duration.map(|duration| Instant::now() + duration);
        loop {
            match self.park(deadline) {
                Wakeup::Woken => {}
                Wakeup::TimedOut => return Ok(()),
                Wakeup::Interrupted => return Err(self.interrupted()),
            }
        }
    }

    pub(super) fn interrupted(&self) -> crate::Thrown {
        self.throw(Fault::ThreadInterrupted, "Thread was interrupted from a waiting state.")
    }

    pub(super) fn park(&self, deadline: Option<Instant>) -> Wakeup {
        let handle = self.handle;
        self.blocking(|| {
            let mut state = handle.state.lock();
            let is_undisturbed = |state: &mut HandleState| !state.is_woken && !state.is_interrupted;
            state.is_waiting = true;
            match deadline {
                Some(deadline) => _ = handle.changed.wait_while_until(&mut state, is_undisturbed, deadline),
                None => handle.changed.wait_while(&mut state, is_undisturbed),
            }
            state.is_waiting = false;
            if std::mem::take(&mut state.is_woken) {
                Wakeup::Woken
            } else if std::mem::take(&mut state.is_interrupted) {
                Wakeup::Interrupted
            } else {
                Wakeup::TimedOut
            }
        })
    }
}

impl Vm {
    /// Runs `body` on a new managed thread.
    pub(crate) fn start_thread(
        &'static self,
        options: SpawnOptions,
        body: impl FnOnce(&Thread) + Send + 'static,
    ) -> io::Result<&'static ThreadHandle> {
        let (size, mut memory) = stacks::reserve(options.stack_size, self.world.thread_count())?;
        let handle: &'static ThreadHandle = Box::leak(Box::default());
        handle.set_background(self, options.is_background);
        let run = move || {
            let (top, start) = (platform::stack_pointer(), memory.as_mut_ptr() as usize);
            let thread = Thread::new(self, handle, top - size..top, start..start + memory.len());
            if catch_unwind(AssertUnwindSafe(|| thread.run_attached(body))).is_err() {
                self.finish(INTERNAL_ERROR);
            }
            handle.state.lock().has_ended = true;
            handle.set_background(self, true);
        };
        let spawned = std::thread::Builder::new().stack_size(size + Thread::STACK_RESERVE).spawn(run);
        spawned.map(|_| handle).inspect_err(|_| handle.set_background(self, true))
    }
}

impl Thread {
    /// Never inlined, so that all that `body` holds lies below the part of the stack that is not scanned.
    #[inline(never)]
    fn run_attached(&self, body: impl FnOnce(&Thread)) {
        self.vm().world.attach(self);
        body(self);
        self.vm().world.detach(self);
    }
}
