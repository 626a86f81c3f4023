use std::io::{self, BufWriter};
use std::process;
use std::sync::Arc;

use clap::{Args, ValueEnum};
use parking_lot::Mutex;
use rclr_emit::Configuration;
use rclr_explain::record::Options;
use rclr_explain::trace::{Sink, Trace, source_lines};

use crate::cli::{ConfigurationFlags, Invocation};
use crate::failure::{Failure, Result};
use crate::program::{Program, find_methods};
use crate::watching;

const EXAMPLES: &str = "\
Examples:
  rclr trace hello.cs
  rclr trace --method Fib --limit 200 fib.cs 5
  rclr trace --format json hello.cs > run.jsonl";

/// Run a program, showing each instruction and the stack after it (Debug code unless --release)
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct TraceCommand {
    /// Only this method, such as Main or Cart.Add, with its lambdas and state machines
    #[arg(long, value_name = "NAME")]
    method: Option<String>,
    /// Stop tracing after this many instructions, and let the program run on
    #[arg(long, value_name = "STEPS", default_value_t = 100_000)]
    limit: u64,
    /// Step into the class library too
    #[arg(long)]
    library: bool,
    #[arg(long, value_enum, default_value_t)]
    format: TraceFormat,
    #[command(flatten)]
    configuration: ConfigurationFlags,
    #[command(flatten)]
    invocation: Invocation,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum TraceFormat {
    /// For reading, with the program's output in between
    #[default]
    Text,
    /// One JSON object a line
    Json,
}

impl TraceCommand {
    pub fn execute(self) -> Result<i32> {
        let program = Program::load(self.invocation.program(), &self.configuration.settings(Configuration::Debug))?;
        let subject = program.subject()?;
        let methods = self.method.map(|name| find_methods(&subject, &name)).transpose()?;
        let on_failure = |error: io::Error| process::exit(Failure::from(error).report());
        let sink = Sink { out: Box::new(BufWriter::new(io::stdout())), on_failure };
        let trace = Arc::new(Mutex::new(match self.format {
            TraceFormat::Text => {
                let has_colour = anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
                Trace::text(sink, source_lines(subject.sources.files()), has_colour)
            }
            TraceFormat::Json => Trace::json(sink),
        }));

        let options = Options { methods, library: self.library, max_steps: self.limit, ..Options::default() };
        let (waiting, mut read) = (trace.clone(), watching::standard_input());
        let input = Box::new(move |buffer: &mut [u8]| {
            waiting.lock().sink.flush();
            read(buffer)
        });
        let (vm, assembly) = watching::load(&program, options, trace.clone(), input)?;
        let status = vm.run(assembly, &self.invocation.arguments()).map_err(|error| program.unloadable(error))?;
        trace.lock().sink.flush();
        Ok(status)
    }
}
