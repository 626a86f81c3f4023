//! Races rclr against .NET and Mono on the programs in `benches/programs/`, and writes the tables and the chart of
//! `docs/performance.md`.
//!
//! A time on its own says more about the machine than about the runtime, so every figure is a ratio to a peer that took
//! turns with rclr in the same run.

mod chart;
mod contest;
#[path = "../../tests/suite/dotnet.rs"]
mod dotnet;
#[path = "../../tests/suite/process.rs"]
mod process;
mod table;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use libtest_mimic::Failed;

use contest::{Contest, Standings};

/// Time rclr beside .NET 10 (`dotnet` on the PATH) and Mono (`mono` and `mcs`), on an otherwise idle machine
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench race --")]
struct Options {
    /// Only the programs whose names contain this
    filter: Option<String>,
    /// Only this contest
    #[arg(long, value_enum)]
    contest: Option<Contest>,
    /// How often each runtime runs each program [default: 3, or 15 for start-up]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..))]
    runs: Option<u16>,
    /// The folder for performance.md and performance.svg
    #[arg(long, default_value = env!("CARGO_TARGET_TMPDIR"))]
    output: PathBuf,
    /// Cargo passes this, except when it only wants to know that the benchmark starts
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> ExitCode {
    let options = Options::parse();
    match if options.bench { race(&options) } else { Ok(()) } {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            eprintln!("race: {}", failure.message().unwrap_or("failed"));
            ExitCode::FAILURE
        }
    }
}

fn race(options: &Options) -> Result<(), Failed> {
    let sdk = dotnet::installed().ok_or("no .NET 10 SDK is on the PATH")?;
    let programs = programs(options.filter.as_deref().unwrap_or(""))?;
    let mut results: Vec<Standings> = Vec::new();
    for contest in Contest::ALL.into_iter().filter(|&each| options.contest.is_none_or(|only| only == each)) {
        results.push(contest.hold(&programs, sdk, options.runs)?);
    }
    results.retain(|standings| !standings.rows.is_empty());
    if results.is_empty() {
        return Err("no program was chosen".into());
    }
    let tables = results.iter().map(table::markdown).collect::<Vec<_>>().join("\n");
    fs::create_dir_all(&options.output)?;
    fs::write(options.output.join("performance.md"), &tables)?;
    fs::write(options.output.join("performance.svg"), chart::svg(&results))?;
    println!("{tables}\nThese tables and a chart are in {}.", options.output.display());
    Ok(())
}

fn programs(filter: &str) -> Result<Vec<PathBuf>, Failed> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/programs");
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>, Failed>>()?;
    paths.retain(|path| path.extension() == Some("cs".as_ref()) && contest::name_of(path).contains(filter));
    paths.sort();
    Ok(paths)
}
