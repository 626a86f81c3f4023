use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use rclr_emit::Configuration;
use rclr_lowering::{Pass, PrintOptions};

use crate::cli::ConfigurationFlags;
use crate::failure::{Failure, Result};
use crate::program::{csharp_sources, references};

const EXAMPLES: &str = "\
Examples:
  rclr lower hello.cs
  rclr lower --after closures --method Main hello.cs
  rclr lower --runnable hello.cs > lowered.cs";

/// Show the simpler C# that the compiler rewrites a program to
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Lower {
    /// Stop after this pass; they run in the order listed
    #[arg(long, value_enum, default_value_t, value_name = "PASS")]
    after: After,
    /// Only this method, such as Main or Cart.Add
    #[arg(long, value_name = "NAME")]
    method: Option<String>,
    /// Print a form that compiles again, with legal names for what the compiler made
    #[arg(long)]
    runnable: bool,
    #[command(flatten)]
    configuration: ConfigurationFlags,
    /// A .cs file, a folder or .csproj of them, or - for standard input
    program: PathBuf,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum After {
    /// foreach, using, patterns, interpolation and the like become plain statements
    Local,
    /// An await in a catch or a finally moves out of it
    AwaitInHandlers,
    /// Lambdas and local functions become methods, and captured variables become fields
    Closures,
    /// Methods with yield become state machines
    Iterators,
    /// Methods with await become state machines
    #[default]
    Async,
}

impl Lower {
    pub fn execute(self) -> Result<()> {
        let pass = match self.after {
            After::Local => Pass::Local,
            After::AwaitInHandlers => Pass::AwaitInHandlers,
            After::Closures => Pass::Closures,
            After::Iterators => Pass::Iterators,
            After::Async => Pass::Async,
        };
        let settings = self.configuration.settings(Configuration::Release);
        let options = PrintOptions { method: self.method, runnable: self.runnable };
        let outcome = rclr_emit::analyze(csharp_sources(&self.program, &settings)?, references(), |cx, program| {
            Some(rclr_lowering::print(cx, rclr_lowering::lower_until(cx, program, pass), &options))
        });
        let no_method =
            || Failure::Call(format!("the program has no method '{}'", options.method.as_deref().unwrap_or_default()));
        let printed = settings.report(outcome)?.0.ok_or_else(no_method)?;
        Ok(io::stdout().write_all(printed.text.as_bytes())?)
    }
}
