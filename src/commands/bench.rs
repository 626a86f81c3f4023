//! Each run is a process of its own, so that none inherits another's compiled code or its heap.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Read, Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};

use clap::{Args, ValueEnum};
use indicatif::{ProgressBar, ProgressStyle};
use rclr_emit::Configuration;
use rclr_explain::bench::{Comparison, Engine, Sample};
use rclr_explain::statistics::milliseconds;
use wait4::Wait4;

use super::build::write_assembly;
use crate::cli::{ConfigurationFlags, Invocation};
use crate::failure::{Failure, Result};
use crate::program::Program;

const EXAMPLES: &str = "\
Examples:
  rclr bench fib.cs 32
  rclr bench --runs 10 --against dotnet fib.cs 32
  rclr bench --json solver.cs < input.txt";

/// Time a program in the interpreter, under the JIT, and tiered (Release code unless --debug)
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Bench {
    /// How many times each engine runs the program
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// Also time an installed runtime
    #[arg(long, value_enum, value_name = "RUNTIME")]
    against: Option<Peer>,
    /// Print the measurements as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    configuration: ConfigurationFlags,
    #[command(flatten)]
    invocation: Invocation,
}

#[derive(Clone, Copy, ValueEnum)]
enum Peer {
    /// The `dotnet` on the PATH, which must have .NET 10
    Dotnet,
}

/// What every run of the program must agree on.
#[derive(PartialEq)]
struct Behaviour {
    status: Option<i32>,
    output: Vec<u8>,
}

impl Bench {
    pub fn execute(self) -> Result<()> {
        let started = Instant::now();
        let program = Program::load(self.invocation.program(), &self.configuration.settings(Configuration::Release))?;
        let compile_ms = milliseconds(started.elapsed());
        let folder = tempfile::tempdir().map_err(|error| Failure::file("write in", &env::temp_dir(), error))?;
        // An assembly stays where it is, beside the libraries that it uses.
        let assembly = if program.is_prebuilt() { program.path.clone() } else { folder.path().join("program.dll") };
        if !program.is_prebuilt() {
            write_assembly(&program, &assembly)?;
        }
        let engines = self.measure(&assembly, folder.path())?;
        let comparison = Comparison { compile_ms, engines };
        if self.json {
            return Ok(writeln!(io::stdout(), "{}", comparison.to_json())?);
        }
        Ok(write!(anstream::stdout(), "{comparison}")?)
    }

    fn measure(&self, assembly: &Path, scratch: &Path) -> Result<Vec<Engine>> {
        let scratch_failure = |error| Failure::file("write in", scratch, error);
        save_input(&scratch.join("input")).map_err(scratch_failure)?;
        let commands = self.commands(assembly, &scratch.join("statistics")).map_err(scratch_failure)?;
        let mut engines: Vec<_> = commands.iter().map(|(name, _)| Engine::new(name)).collect();
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {msg}").expect("the template is valid");
        let progress = ProgressBar::new(u64::from(self.runs) * commands.len() as u64).with_style(style);
        let mut first = None;
        // The engines take turns, so that a busy moment on the machine does not count against only one.
        for _ in 0..self.runs {
            for ((name, command), engine) in commands.iter().zip(&mut engines) {
                progress.set_message(*name);
                let (sample, behaviour) =
                    run_once(command, scratch).map_err(|error| Failure::file("run", command[0].as_ref(), error))?;
                check_agreement(
                    name,
                    first.get_or_insert_with(|| Behaviour { output: behaviour.output.clone(), ..behaviour }),
                    &behaviour,
                    scratch,
                )
                .inspect_err(|_| progress.finish_and_clear())
                .map(|agrees| engine.outputs_agree &= agrees)?;
                engine.samples.push(sample);
                progress.inc(1);
            }
        }
        progress.finish_and_clear();
        Ok(engines)
    }

    fn commands(&self, assembly: &Path, statistics: &Path) -> io::Result<Vec<(&'static str, Vec<OsString>)>> {
        let rclr = env::current_exe()?;
        let program = || [assembly.into()].into_iter().chain(self.invocation.words[1..].iter().cloned());
        let tier = |tier: &str| {
            let words: [OsString; 6] =
                [(&rclr).into(), "run".into(), "--tier".into(), tier.into(), "--stats-file".into(), statistics.into()];
            words.into_iter().chain(program()).collect()
        };
        let mut commands = vec![("interpreter", tier("interp")), ("JIT", tier("jit")), ("tiered", tier("auto"))];
        commands.extend(
            self.against.map(|Peer::Dotnet| (".NET", ["dotnet".into()].into_iter().chain(program()).collect())),
        );
        Ok(commands)
    }
}

/// Standard input is read once, and played to every run. Nobody is asked to type it.
fn save_input(path: &Path) -> io::Result<()> {
    let mut file = fs::File::create(path)?;
    if io::stdin().is_terminal() { Ok(()) } else { io::copy(&mut io::stdin(), &mut file).map(drop) }
}

fn run_once(command: &[OsString], scratch: &Path) -> io::Result<(Sample, Behaviour)> {
    let mut output = tempfile::tempfile_in(scratch)?;
    let mut process = Command::new(&command[0]);
    process.args(&command[1..]).stdin(fs::File::open(scratch.join("input"))?).stdout(output.try_clone()?);
    process.stderr(Stdio::from(fs::File::create(scratch.join("errors"))?));
    let started = Instant::now();
    let ending = process.spawn()?.wait4()?;
    let wall_ms = milliseconds(started.elapsed());

    let statistics = scratch.join("statistics");
    let report = fs::read(&statistics).ok().and_then(|json| serde_json::from_slice(&json).ok());
    if report.is_some() {
        fs::remove_file(statistics)?;
    }
    let mut behaviour = Behaviour { status: ending.status.code(), output: Vec::new() };
    output.rewind()?;
    output.read_to_end(&mut behaviour.output)?;
    Ok((Sample { wall_ms, peak_bytes: ending.rusage.maxrss, report }, behaviour))
}

/// A program that prints the time differs from run to run, which is worth a remark. One that crashes is not worth timing.
fn check_agreement(engine: &str, first: &Behaviour, this: &Behaviour, scratch: &Path) -> Result<bool> {
    const CRASHES: [Option<i32>; 3] = [None, Some(Failure::INTERNAL), Some(134)];
    if this.status == first.status && !CRASHES.contains(&this.status) {
        return Ok(this == first);
    }
    io::stderr().write_all(&fs::read(scratch.join("errors")).unwrap_or_default())?;
    let status = this.status.map_or("a signal".into(), |code| format!("status {code}"));
    Err(Failure::Program(format!(
        "the program ended with {status} when run by the {engine} engine, so it was not timed"
    )))
}
