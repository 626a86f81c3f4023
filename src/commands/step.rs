use std::io::{self, IsTerminal};
use std::sync::mpsc;

use clap::Args;
use rclr_emit::Configuration;
use rclr_explain::record::Options;
use rclr_explain::stepper;
use rclr_explain::trace::source_lines;

use crate::cli::{ConfigurationFlags, Invocation};
use crate::failure::{Failure, Result};
use crate::program::Program;
use crate::watching::Recording;

/// Step through a program in the terminal, forwards and backwards (Debug code unless --release)
#[derive(Args)]
#[command(after_help = "Examples:\n  rclr step hello.cs\n  rclr step solver.cs < input.txt")]
pub struct Step {
    /// Record at most this many instructions
    #[arg(long, value_name = "STEPS", default_value_t = 1_000_000)]
    limit: u64,
    /// Step into the class library too
    #[arg(long)]
    library: bool,
    #[command(flatten)]
    configuration: ConfigurationFlags,
    #[command(flatten)]
    invocation: Invocation,
}

impl Step {
    pub fn execute(self) -> Result<()> {
        let program = Program::load(self.invocation.program(), &self.configuration.settings(Configuration::Debug))?;
        if !io::stdout().is_terminal() {
            return Err(Failure::Call(
                "the stepper needs a terminal; 'rclr trace' writes the same steps as text".into(),
            ));
        }
        let sources = source_lines(program.subject()?.sources.files());
        let (typed, lines) = mpsc::channel();
        let options = Options { library: self.library, max_steps: self.limit, ..Options::default() };
        let recording = Recording::start(&program, self.invocation.arguments(), options, Some(lines))?;
        Ok(stepper::run(&recording.timeline, sources, typed)?)
    }
}
