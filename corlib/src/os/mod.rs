//! What the class library asks of the operating system: files, child processes, the terminal and signals.
//!
//! These natives throw nothing. One that can fail returns the system's error number, negated, and the C# layer, which
//! knows what was being tried, chooses the exception.

pub mod children;
pub mod files;
pub mod host;
pub mod sudden_end;
pub mod terminal;

use std::io;

use rclr_vm::Thread;

/// Runs a system call where a collection need not wait for it.
fn attempt(t: &Thread, call: impl FnOnce() -> io::Result<i64>) -> i64 {
    t.blocking(call).unwrap_or_else(|error| error_code(&error))
}

/// As [`attempt`], for a call without a result.
fn perform(t: &Thread, call: impl FnOnce() -> io::Result<()>) -> i64 {
    attempt(t, || call().map(|()| 0))
}

fn error_code(error: &io::Error) -> i64 {
    -i64::from(error.raw_os_error().unwrap_or(libc::EINVAL))
}
