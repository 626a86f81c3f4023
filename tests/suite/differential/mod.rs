//! Random programs, whose output must be the same in every tier and, where it is installed, on .NET.
//!
//! `RCLR_DIFFERENTIAL=100..300` chooses the batches to run, in place of the quick default.

mod expressions;
mod program;
mod statements;

use std::ffi::OsStr;
use std::ops::Range;
use std::{env, fs};

use libtest_mimic::{Failed, Trial};

use crate::case::{command, step};
use crate::dotnet;
use crate::modes::runtime;

/// Many programs share a file, so that starting a process is not most of the work.
const PROGRAMS_PER_BATCH: u64 = 50;
const DEFAULT_BATCHES: Range<u64> = 0..4;

pub fn trials() -> Vec<Trial> {
    let parse = |text: String| {
        let (start, end) = text.split_once("..").expect("a range such as 0..400");
        start.parse().unwrap()..end.parse().unwrap()
    };
    let batches = env::var("RCLR_DIFFERENTIAL").map_or(DEFAULT_BATCHES, parse);
    batches.map(|batch| Trial::test(format!("differential::batch_{batch}"), move || check(batch))).collect()
}

fn check(batch: u64) -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    let (source, assembly) = (folder.path().join("batch.cs"), folder.path().join("batch.dll"));
    fs::write(&source, program::batch(batch * PROGRAMS_PER_BATCH..(batch + 1) * PROGRAMS_PER_BATCH))?;
    let outcome = compare_runs(&source, &assembly);
    outcome.map_err(|problem| {
        format!("{}\nThe program is in {}", problem.message().unwrap_or_default(), folder.keep().display()).into()
    })
}

fn compare_runs(source: &std::path::Path, assembly: &std::path::Path) -> Result<(), Failed> {
    let run = |option: &str| step(command(runtime()).args([OsStr::new("run"), option.as_ref(), source.as_ref()]));
    let expected = String::from_utf8(run("--tier=interp")?)?;
    if expected.lines().count() as u64 != PROGRAMS_PER_BATCH {
        return Err(format!("the interpreter printed:\n{expected}").into());
    }
    let mut others = vec![("the JIT", run("--tier=jit")?), ("stress", run("--stress")?)];
    if let Some(sdk) = dotnet::installed() {
        sdk.compile([source.to_owned()].into_iter(), assembly)?;
        sdk.configure(assembly)?;
        others.push((".NET", step(command(sdk.host()).arg(assembly))?));
    }
    for (name, output) in others {
        let output = String::from_utf8(output)?;
        if output != expected {
            return Err(similar::TextDiff::from_lines(&expected, &output)
                .unified_diff()
                .header("the interpreter", name)
                .into());
        }
    }
    Ok(())
}
