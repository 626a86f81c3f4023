//! Threads and monitors. The VM does the work; tasks, the pool and the signals are C# on top of these.

use std::time::Duration;

use rclr_vm::{Native, Obj, Result, SpawnOptions, Thread, ThreadHandle, natives};

pub static NATIVES: &[Native] = natives! {
    "System.Threading.Monitor::Acquire" => acquire,
    "System.Threading.Monitor::Release" => Thread::monitor_exit,
    "System.Threading.Monitor::IsHeld" => Thread::monitor_is_entered,
    "System.Threading.Monitor::Await" => wait,
    "System.Threading.Monitor::Wake" => pulse,
    "System.Threading.Thread::Launch" => launch,
    "System.Threading.Thread::CurrentHandle" => current_handle,
    "System.Threading.Thread::SetBackground" => set_background,
    "System.Threading.Thread::Interrupt" => interrupt,
    "System.Threading.Thread::IsWaiting" => is_waiting,
    "System.Threading.Thread::Pause" => sleep,
    "System.Threading.Thread::Yield" => yield_now,
};

/// A negative timeout is no timeout.
fn timeout(milliseconds: i32) -> Option<Duration> {
    milliseconds.try_into().ok().map(Duration::from_millis)
}

fn acquire(thread: &Thread, object: Obj, milliseconds: i32) -> Result<bool> {
    thread.monitor_enter(object, timeout(milliseconds))
}

fn wait(thread: &Thread, object: Obj, milliseconds: i32) -> Result<bool> {
    thread.monitor_wait(object, timeout(milliseconds))
}

fn pulse(thread: &Thread, object: Obj, all: bool) -> Result<()> {
    if all { thread.monitor_pulse_all(object) } else { thread.monitor_pulse(object) }
}

fn launch(thread: &Thread, entry: Obj, stack_size: i32, is_background: bool) -> Result<usize> {
    let options = SpawnOptions { stack_size: stack_size.try_into().unwrap_or(0), is_background };
    thread.spawn(entry, options).map(address)
}

fn current_handle(thread: &Thread) -> usize {
    address(thread.handle())
}

fn address(handle: &'static ThreadHandle) -> usize {
    std::ptr::from_ref(handle).expose_provenance()
}

fn handle_at(address: usize) -> &'static ThreadHandle {
    // SAFETY: the C# `Thread` passes only what `launch` or `current_handle` gave it, and a handle is never freed.
    unsafe { &*std::ptr::with_exposed_provenance(address) }
}

fn set_background(thread: &Thread, handle: usize, is_background: bool) {
    handle_at(handle).set_background(thread.vm(), is_background);
}

fn interrupt(handle: usize) {
    handle_at(handle).interrupt();
}

fn is_waiting(handle: usize) -> bool {
    handle_at(handle).is_waiting()
}

fn sleep(thread: &Thread, milliseconds: i32) -> Result<()> {
    thread.sleep(timeout(milliseconds))
}

fn yield_now(thread: &Thread) -> bool {
    thread.blocking(std::thread::yield_now);
    true
}
