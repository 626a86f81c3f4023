//! The three contests, and how a program is timed in one: as whole processes that take turns, with rclr starting from
//! source and its peers from an assembly. Every run must print what .NET prints.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use clap::ValueEnum;
use libtest_mimic::Failed;
use wait4::Wait4;

use crate::dotnet::Sdk;
use crate::process::{ENVIRONMENT, command, step};

/// The interpreters get this fraction of the size in a program's `.args` file.
const INTERPRETER_SHARE: u64 = 20;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Contest {
    /// `rclr run` against .NET, on the programs that have a size
    Tiered,
    /// `rclr run --tier interp` against `mono --interpreter`, on the same at a twentieth of the size
    Interpreter,
    /// `rclr run` against .NET, on the programs that have no size
    StartUp,
}

#[derive(Clone, Copy)]
enum Runtime {
    Dotnet,
    Mono,
    MonoInterpreter,
    Rclr,
    RclrInterpreter,
}

#[derive(Clone, Copy)]
pub struct Figure {
    pub seconds: f64,
    pub peak_bytes: f64,
}

pub struct Row {
    pub program: String,
    pub peer: Figure,
    pub rclr: Figure,
    /// Mono's JIT, in the tiered contest.
    pub third: Option<Figure>,
}

pub struct Standings {
    pub contest: Contest,
    pub rows: Vec<Row>,
}

impl Row {
    pub fn time_ratio(&self) -> f64 {
        self.rclr.seconds / self.peer.seconds
    }

    pub fn memory_ratio(&self) -> f64 {
        self.rclr.peak_bytes / self.peer.peak_bytes
    }
}

impl Standings {
    pub fn geometric_mean(&self, ratio: impl Fn(&Row) -> f64) -> f64 {
        (self.rows.iter().map(|row| ratio(row).ln()).sum::<f64>() / self.rows.len() as f64).exp()
    }
}

pub fn name_of(program: &Path) -> String {
    program.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

impl Contest {
    pub const ALL: [Contest; 3] = [Contest::Tiered, Contest::Interpreter, Contest::StartUp];

    pub fn title(self) -> &'static str {
        match self {
            Contest::Tiered => "Tiered, against .NET 10",
            Contest::Interpreter => "The interpreter, against Mono's",
            Contest::StartUp => "Start-up, against .NET 10",
        }
    }

    pub fn peer(self) -> &'static str {
        if self == Contest::Interpreter { "Mono" } else { ".NET" }
    }

    /// The peer, then rclr, then any other.
    fn entrants(self) -> &'static [Runtime] {
        match self {
            Contest::Tiered => &[Runtime::Dotnet, Runtime::Rclr, Runtime::Mono],
            Contest::Interpreter => &[Runtime::MonoInterpreter, Runtime::RclrInterpreter],
            Contest::StartUp => &[Runtime::Dotnet, Runtime::Rclr],
        }
    }

    pub fn hold(self, programs: &[PathBuf], sdk: &Sdk, runs: Option<u16>) -> Result<Standings, Failed> {
        let runs = runs.unwrap_or(if self == Contest::StartUp { 15 } else { 3 });
        let mut rows = Vec::new();
        for source in programs {
            let size = fs::read_to_string(source.with_extension("args")).ok();
            let size = match (self, size.map(|text| text.trim().parse::<u64>()).transpose()?) {
                (Contest::StartUp, None) => None,
                (Contest::Tiered, Some(size)) => Some(size),
                (Contest::Interpreter, Some(size)) => Some((size / INTERPRETER_SHARE).max(1)),
                _ => continue,
            };
            let row = Track { source, size, sdk, folder: tempfile::tempdir()? }.race(self, runs)?;
            eprintln!("{}: {} {:.2}", self.title(), row.program, row.time_ratio());
            rows.push(row);
        }
        Ok(Standings { contest: self, rows })
    }
}

/// One program, and a folder to build and run it in.
struct Track<'a> {
    source: &'a Path,
    size: Option<u64>,
    sdk: &'a Sdk,
    folder: tempfile::TempDir,
}

impl Track<'_> {
    fn race(&self, contest: Contest, runs: u16) -> Result<Row, Failed> {
        self.build(contest)?;
        let (_, expected) = self.run(&self.words(Runtime::Dotnet))?;
        let launch = self.time_to_launch()?;
        let mut samples = vec![Vec::new(); contest.entrants().len()];
        for _ in 0..runs {
            for (&runtime, samples) in contest.entrants().iter().zip(&mut samples) {
                let words = self.words(runtime);
                let (figure, output) = self.run(&words)?;
                if output != expected {
                    return Err(format!("{words:?} does not print what .NET prints").into());
                }
                samples.push(Figure { seconds: figure.seconds - launch, ..figure });
            }
        }
        let figures: Vec<Figure> = samples.into_iter().map(summary).collect();
        Ok(Row { program: name_of(self.source), peer: figures[0], rclr: figures[1], third: figures.get(2).copied() })
    }

    fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn build(&self, contest: Contest) -> Result<(), Failed> {
        self.sdk.compile([self.source.to_owned()].into_iter(), &self.file("dotnet.dll"))?;
        self.sdk.configure(&self.file("dotnet.dll"))?;
        if contest != Contest::StartUp {
            let mut mcs = command("mcs");
            mcs.current_dir(&self.folder).args(["-optimize+", "-warn:0", "-out:mono.exe"]).arg(self.source);
            step(&mut mcs).map_err(|failure| format!("Mono's compiler, mcs: {}", failure.message().unwrap_or("")))?;
        }
        Ok(())
    }

    fn words(&self, runtime: Runtime) -> Vec<OsString> {
        let rclr = OsString::from(env!("CARGO_BIN_EXE_rclr"));
        let (host, options, program): (_, &[&str], _) = match runtime {
            Runtime::Dotnet => (self.sdk.host().into(), &[], self.file("dotnet.dll")),
            Runtime::Mono => ("mono".into(), &[], self.file("mono.exe")),
            Runtime::MonoInterpreter => ("mono".into(), &["--interpreter"], self.file("mono.exe")),
            Runtime::Rclr => (rclr, &["run"], self.source.into()),
            Runtime::RclrInterpreter => (rclr, &["run", "--tier", "interp"], self.source.into()),
        };
        let size = self.size.map(|size| size.to_string().into());
        [host].into_iter().chain(options.iter().map(OsString::from)).chain([program.into()]).chain(size).collect()
    }

    /// What any process costs, which is taken off every time.
    fn time_to_launch(&self) -> Result<f64, Failed> {
        (0..15).try_fold(f64::MAX, |least, _| Ok(least.min(self.run(&["true".into()])?.0.seconds)))
    }

    /// Also gives the output.
    fn run(&self, words: &[OsString]) -> Result<(Figure, Vec<u8>), Failed> {
        let mut process = Command::new(&words[0]);
        process.args(&words[1..]).envs(ENVIRONMENT).current_dir(&self.folder);
        process.stdin(Stdio::null()).stdout(File::create(self.file("output"))?);
        let started = Instant::now();
        let ending = process.spawn().map_err(|error| format!("cannot run {:?}: {error}", words[0]))?.wait4()?;
        let figure = Figure { seconds: started.elapsed().as_secs_f64(), peak_bytes: ending.rusage.maxrss as f64 };
        if !ending.status.success() {
            return Err(format!("{words:?} ended with {}", ending.status).into());
        }
        Ok((figure, fs::read(self.file("output"))?))
    }
}

/// The median time, and the highest peak.
fn summary(mut samples: Vec<Figure>) -> Figure {
    samples.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    let peak_bytes = samples.iter().map(|sample| sample.peak_bytes).fold(0.0, f64::max);
    Figure { seconds: samples[(samples.len() - 1) / 2].seconds, peak_bytes }
}
