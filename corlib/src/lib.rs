//! The native half of the class library: what is quicker in Rust, or cannot be said in C# at all.
//!
//! The other half, in `image/cs`, declares every type. Each of its `extern` methods that is not one of the VM's
//! intrinsics is matched by name with an entry in one of the tables below. `docs/library.md` tells how to add one.
//!
//! A native that waits does so inside `Thread::blocking`, or it would hold up every collection. It keeps an object only on
//! its stack or in a `Root`. The C# half has checked the ranges that it passes; any other bad argument is an exception,
//! never a panic.

mod arrays;
mod bulk;
mod compression;
mod console;
mod hashing;
mod math;
mod memory;
mod number;
mod os;
mod process;
mod reflection;
mod regex;
mod table;
mod text;
mod threading;
mod time;

use rclr_vm::Library;

pub use console::{ConsoleStreams, redirect_console};

/// Everything that the VM needs of this crate.
pub static LIBRARY: Library = Library {
    natives: &[
        console::NATIVES,
        text::NATIVES,
        number::NATIVES,
        arrays::NATIVES,
        bulk::NATIVES,
        math::DOUBLE,
        math::SINGLE,
        math::INTEGER,
        memory::NATIVES,
        process::NATIVES,
        os::files::NATIVES,
        os::children::NATIVES,
        os::host::NATIVES,
        os::terminal::NATIVES,
        hashing::NATIVES,
        compression::NATIVES,
        threading::NATIVES,
        time::NATIVES,
        regex::NATIVES,
        reflection::values::NATIVES,
        reflection::types::NATIVES,
        reflection::members::NATIVES,
        reflection::metadata::NATIVES,
    ],
    at_exit: || {
        console::flush();
        os::terminal::restore();
    },
};
