use std::fs;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use rclr_emit::Configuration;
use rclr_explain::statistics::Report;
use rclr_vm::Tier;

use crate::cli::{ConfigurationFlags, Invocation};
use crate::failure::{Failure, Result};
use crate::machine;
use crate::program::{Program, Settings};

const EXAMPLES: &str = "\
Examples:
  rclr run hello.cs
  rclr run --tier interp --stats fib.cs 30
  rclr run app/ --name Ada
  echo 'Console.WriteLine(6 * 7);' | rclr run -";

/// Compile a program and run it (optimised, but with DEBUG defined so that assertions fire)
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Run {
    /// Which engine runs the code
    #[arg(long, value_enum, default_value_t)]
    tier: TierName,
    /// Collect very often, verify the heap, and compile at low, varying thresholds
    #[arg(long)]
    stress: bool,
    /// Afterwards, tell what was compiled, when and why, and what the collector did
    #[arg(long)]
    stats: bool,
    /// Write the statistics to this file as JSON; `rclr bench` reads them
    #[arg(long, hide = true)]
    stats_file: Option<PathBuf>,
    #[command(flatten)]
    configuration: ConfigurationFlags,
    #[command(flatten)]
    invocation: Invocation,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum TierName {
    /// Interpret, and compile to native code what turns out to be hot
    #[default]
    Auto,
    /// Only interpret
    Interp,
    /// Compile each method at its first call
    Jit,
}

impl Run {
    /// `rclr PROGRAM`, where a word that names no file is more likely a mistyped command.
    pub fn without_command(invocation: Invocation) -> Result<Self> {
        let program = invocation.program();
        if !program.exists() && program != "-" && program.extension().is_none() {
            let message =
                format!("'{}' is neither a command nor a file; 'rclr --help' lists the commands", program.display());
            return Err(Failure::Call(message));
        }
        Ok(Self::with_defaults(invocation))
    }

    pub fn with_defaults(invocation: Invocation) -> Self {
        let (tier, stress, stats, stats_file, configuration) = Default::default();
        Self { tier, stress, stats, stats_file, configuration, invocation }
    }

    pub fn execute(self) -> Result<i32> {
        let default = || Settings { defines_debug: true, ..Settings::new(Configuration::Release) };
        let settings = self.configuration.chosen().map_or_else(default, Settings::new);
        let program = Program::load(self.invocation.program(), &settings)?;

        let mut config = machine::config();
        config.jit = Some(rclr_jit::new());
        config.stress = self.stress;
        config.tier = match self.tier {
            TierName::Auto => Tier::Auto,
            TierName::Interp => Tier::Interpreter,
            TierName::Jit => Tier::Jit,
        };
        let (vm, assembly) = machine::load(config, &program)?;
        let status = vm.run(assembly, &self.invocation.arguments()).map_err(|error| program.unloadable(error))?;

        if self.stats {
            anstream::eprint!("{}", Report::of(vm));
        }
        if let Some(path) = self.stats_file {
            let json = serde_json::to_vec(&Report::of(vm)).expect("a report is plain data");
            fs::write(&path, json).map_err(|error| Failure::file("write", &path, error))?;
        }
        Ok(status)
    }
}
