use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use rclr_emit::Configuration;
use rclr_explain::page::{self, LoweredPass, Panes};
use rclr_explain::record::Options;
use rclr_explain::timeline::Progress;
use rclr_lowering::{Pass, PrintOptions};

use crate::cli::{ConfigurationFlags, Invocation};
use crate::failure::Result;
use crate::output::write_files;
use crate::program::{Program, Settings, csharp_sources, references};
use crate::watching::Recording;

const PASSES: [(Pass, &str); 5] = [
    (Pass::Local, "local rewrites"),
    (Pass::AwaitInHandlers, "await in handlers"),
    (Pass::Closures, "closures"),
    (Pass::Iterators, "iterators"),
    (Pass::Async, "async"),
];

/// Make a web page that shows a program at every level and plays its run (Debug code unless --release)
#[derive(Args)]
#[command(
    after_help = "Examples:\n  rclr explain -o hello.html hello.cs\n  rclr explain -o solver.html solver.cs < input.txt"
)]
pub struct Explain {
    /// Where to write the page, which needs no other file and no network
    #[arg(short, long, value_name = "PAGE.html")]
    output: PathBuf,
    /// Stop the program after this many instructions
    #[arg(long, value_name = "STEPS", default_value_t = 50_000)]
    limit: u64,
    #[command(flatten)]
    configuration: ConfigurationFlags,
    #[command(flatten)]
    invocation: Invocation,
}

impl Explain {
    pub fn execute(self) -> Result<()> {
        let settings = self.configuration.settings(Configuration::Debug);
        let program = Program::load(self.invocation.program(), &settings)?;
        let options = Options { max_steps: self.limit, ..Options::default() };
        let recording = Recording::start(&program, self.invocation.arguments(), options, None)?;
        let panes = Panes {
            program: recording.assembly,
            sources: program.subject()?.sources,
            lowered: lowered(&program, &settings),
        };
        recording.wait();

        let timeline = recording.timeline.lock();
        let title = program.path.file_name().unwrap_or(program.path.as_os_str()).to_string_lossy();
        write_files(&self.output, page::render(&title, &panes, &timeline).as_bytes(), &[], &program)?;
        if timeline.progress == Progress::Cut {
            writeln!(io::stderr(), "The program was stopped after {} steps; --limit allows more.", self.limit)?;
        }
        Ok(())
    }
}

/// The program after each pass that changes it. A program that is not C# has none.
fn lowered(program: &Program, settings: &Settings) -> Vec<LoweredPass> {
    let after = |(pass, name)| {
        let outcome = rclr_emit::analyze(csharp_sources(&program.path, settings).ok()?, references(), |cx, bound| {
            rclr_lowering::print(cx, rclr_lowering::lower_until(cx, bound, pass), &PrintOptions::default())
        });
        outcome.result.map(|printed| LoweredPass { name, text: printed.text, origins: printed.origins })
    };
    let mut passes: Vec<_> = PASSES.into_iter().map_while(after).collect();
    passes.dedup_by(|later, earlier| later.text == earlier.text);
    passes
}
