//! The `rclr` command: arguments, files and exit statuses. The work is done by the crates that it calls.
//!
//! [`cli`] reads the arguments, and each of the [`commands`] starts from a [`program`]. Every result file goes through
//! [`output`], and every way to fail is a [`Failure`], which has one message and one exit status.

mod allocator;
mod cli;
mod commands;
mod failure;
mod machine;
mod output;
mod program;
mod watching;

use std::process;

use crate::failure::Failure;

fn main() {
    std::panic::set_hook(Box::new(|panic| {
        eprintln!("internal error: this is a fault in rclr, not in your program\n{panic}");
        let backtrace = std::backtrace::Backtrace::capture();
        if backtrace.status() == std::backtrace::BacktraceStatus::Captured {
            eprintln!("{backtrace}");
        }
        process::exit(Failure::INTERNAL);
    }));
    process::exit(cli::Cli::read().execute().unwrap_or_else(Failure::report));
}
