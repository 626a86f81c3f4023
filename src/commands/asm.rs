use std::io::Write;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use rclr_emit::Configuration;
use rclr_explain::native::{self, Form};
use rclr_explain::trace::source_lines;
use rclr_jit::Target;
use rclr_vm::Method;

use crate::cli::{ConfigurationFlags, PROGRAM_HELP};
use crate::failure::Result;
use crate::machine;
use crate::program::{Program, find_methods};

const EXAMPLES: &str = "\
Examples:
  rclr asm --method Fib fib.cs
  rclr asm --method Fib --target aarch64 fib.cs
  rclr asm --method Fib --show graph fib.cs";

/// Show what the JIT makes of a program's methods (Release code unless --debug)
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Asm {
    /// Only this method, such as Main or Cart.Add, with its lambdas and state machines
    #[arg(long, value_name = "NAME")]
    method: Option<String>,
    #[arg(long, value_enum, default_value_t, value_name = "FORM")]
    show: Show,
    /// The CPU to compile for [default: this one]
    #[arg(long, value_enum)]
    target: Option<Cpu>,
    #[command(flatten)]
    configuration: ConfigurationFlags,
    #[arg(help = PROGRAM_HELP)]
    program: PathBuf,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Show {
    /// The optimiser's graph, when it has finished
    Graph,
    /// The graph after each pass that changed it
    Passes,
    /// Cranelift IR
    Clif,
    /// Machine code
    #[default]
    Machine,
}

#[derive(Clone, Copy, ValueEnum)]
enum Cpu {
    #[value(name = "x86-64", alias = "x86_64")]
    X86_64,
    #[value(alias = "arm64")]
    Aarch64,
}

impl Asm {
    pub fn execute(self) -> Result<()> {
        let program = Program::load(&self.program, &self.configuration.settings(Configuration::Release))?;
        let subject = program.subject()?;
        let wanted = self.method.map(|name| find_methods(&subject, &name)).transpose()?;
        let form = [Form::Graph, Form::Passes, Form::Cranelift, Form::Machine][self.show as usize];
        let target = self.target.map_or_else(Target::host, |cpu| [Target::X86_64, Target::Aarch64][cpu as usize]);
        let sources = source_lines(subject.sources.files());

        let (_, assembly) = machine::load(machine::config(), &program)?;
        let is_wanted = |method: &Method| {
            wanted.as_ref().is_none_or(|wanted| method.source().is_some_and(|(_, token)| wanted.contains(&token)))
        };
        let mut out = anstream::stdout();
        for method in assembly.methods_with_il().filter(is_wanted) {
            let name = rclr_explain::printable(&rclr_explain::names::method(method)).into_owned();
            if method.is_generic() || method.owner.is_open {
                writeln!(
                    out,
                    "; {name} is generic: it is compiled anew for each set of type arguments, so look at a method that calls it\n"
                )?;
                continue;
            }
            let listing = rclr_jit::listing(method, None, target)
                .map_err(|error| program.unloadable(format!("{name}: {error}")))?;
            writeln!(out, "{}\n", native::render(method, &listing, form, target, &sources).join("\n"))?;
        }
        Ok(())
    }
}
