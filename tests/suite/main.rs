//! Tests of the `rclr` command as a user runs it: every case in `tests/cases` in every mode, and the commands themselves.
//!
//! A case is a program with what .NET 10 does with it; `docs/testing.md` describes the files.

mod case;
mod commands;
mod differential;
mod dotnet;
mod exhaustion;
mod files;
mod folder;
mod library;
mod limits;
mod mangled;
mod modes;
mod page;
mod process;
mod stepper;
mod views;

use std::path::Path;
use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};

use crate::case::Case;
use crate::modes::Mode;

fn main() -> ExitCode {
    let groups = [
        commands::trials,
        files::trials,
        views::trials,
        stepper::trials,
        page::trials,
        differential::trials,
        library::trials,
        limits::trials,
        exhaustion::trials,
        mangled::trials,
    ];
    let mut trials: Vec<_> = groups.iter().flat_map(|group| group()).collect();
    for case in Case::all(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")) {
        for mode in Mode::all_for(&case) {
            let case = case.clone();
            let is_ignored = mode.needs_dotnet() && dotnet::installed().is_none();
            let name = format!("{}::{}", case.name, mode.name());
            trials.push(Trial::test(name, move || mode.check(&case)).with_ignored_flag(is_ignored));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
