//! The command line. Each command's own options are beside its code.

use std::ffi::OsString;
use std::path::Path;

use clap::{Args, Parser, Subcommand, ValueHint};
use rclr_emit::Configuration;

use crate::commands::{asm, bench, build, check, explain, il, lower, run, shell, step, trace};
use crate::failure::Result;
use crate::program::Settings;

const EXAMPLES: &str = "\
Examples:
  rclr run hello.cs                  compile and run a program
  rclr hello.cs one two              the same, with arguments
  rclr run --tier interp hello.cs    never leave the interpreter
  rclr check src/                    only look for mistakes
  rclr build -o hello.dll hello.cs   make an assembly that .NET also runs
  rclr lower hello.cs                see what the compiler rewrites it to
  rclr il hello.cs                   see its IL
  rclr trace hello.cs                watch the evaluation stack
  rclr step hello.cs                 step through it, forwards and backwards
  rclr explain -o page.html hello.cs make a page to teach from
  rclr asm hello.cs                  see its machine code
  rclr bench hello.cs                time the interpreter against the JIT";

pub const PROGRAM_HELP: &str =
    "A .cs file, a folder or .csproj of them, - for standard input, a .dll or .exe, or a .il file";

/// Runs C# with no .NET installed.
///
/// rclr compiles C# to IL, interprets it, and moves hot methods to native code.
/// It is no sandbox: a program has all the rights of the user who runs it.
///
/// The exit status is the program's own, or:
///     1  it does not compile or load
///     2  the command line is wrong, or a file cannot be read or written
///    70  a fault in rclr itself
///   134  an unhandled exception or a stack overflow
#[derive(Parser)]
#[command(version, verbatim_doc_comment, after_help = EXAMPLES, arg_required_else_help = true)]
#[command(override_usage = "rclr <COMMAND> [OPTIONS] <PROGRAM> [ARG]...\n       rclr <PROGRAM> [ARG]...")]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Check(check::Check),
    Build(build::Build),
    Lower(lower::Lower),
    Il(il::Il),
    Asm(asm::Asm),
    Trace(trace::TraceCommand),
    Step(step::Step),
    Explain(explain::Explain),
    Bench(bench::Bench),
    Completions(shell::Completions),
    Man(shell::Manual),
    /// A program in place of a command runs it, so that a `#!` line works.
    #[command(external_subcommand)]
    Program(Vec<OsString>),
}

impl Cli {
    /// Reads this process's command line.
    pub fn read() -> Self {
        // The usual `rclr run program.cs` needs no parser, and building one takes a tenth as long as hello world does.
        let words: Vec<_> = std::env::args_os().skip(1).collect();
        match &words[..] {
            [run, program, ..] if run == "run" && !program.as_encoded_bytes().starts_with(b"-") => {
                Self { command: Command::Run(run::Run::with_defaults(Invocation { words: words[1..].into() })) }
            }
            _ => Self::parse(),
        }
    }

    /// Gives the exit status.
    pub fn execute(self) -> Result<i32> {
        match self.command {
            Command::Run(command) => command.execute(),
            Command::Program(words) => run::Run::without_command(Invocation { words })?.execute(),
            Command::Check(command) => command.execute().map(|()| 0),
            Command::Build(command) => command.execute().map(|()| 0),
            Command::Lower(command) => command.execute().map(|()| 0),
            Command::Il(command) => command.execute().map(|()| 0),
            Command::Asm(command) => command.execute().map(|()| 0),
            Command::Trace(command) => command.execute(),
            Command::Step(command) => command.execute().map(|()| 0),
            Command::Explain(command) => command.execute().map(|()| 0),
            Command::Bench(command) => command.execute().map(|()| 0),
            Command::Completions(command) => command.execute().map(|()| 0),
            Command::Man(command) => command.execute().map(|()| 0),
        }
    }
}

/// A program, and the words after it, which go to it untouched.
#[derive(Args)]
pub struct Invocation {
    #[arg(value_name = "PROGRAM", required = true, trailing_var_arg = true, value_hint = ValueHint::AnyPath)]
    #[arg(help = format!("{PROGRAM_HELP}; every word after it goes to the program"))]
    pub words: Vec<OsString>,
}

impl Invocation {
    pub fn program(&self) -> &Path {
        Path::new(&self.words[0])
    }

    pub fn arguments(&self) -> Vec<String> {
        self.words[1..].iter().map(|word| word.to_string_lossy().into_owned()).collect()
    }
}

#[derive(Args, Default)]
pub struct ConfigurationFlags {
    /// Keep every local in the IL, and define DEBUG
    #[arg(long, conflicts_with = "release")]
    debug: bool,
    /// Leave single-use locals on the evaluation stack, and do not define DEBUG
    #[arg(long)]
    release: bool,
}

impl ConfigurationFlags {
    pub fn chosen(&self) -> Option<Configuration> {
        self.debug.then_some(Configuration::Debug).or(self.release.then_some(Configuration::Release))
    }

    pub fn settings(&self, default: Configuration) -> Settings {
        Settings::new(self.chosen().unwrap_or(default))
    }
}
