use std::collections::HashMap;
use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use rclr_emit::Configuration;
use rclr_explain::listing::{self, Annotations};
use rclr_explain::stack_types;

use crate::cli::{ConfigurationFlags, PROGRAM_HELP};
use crate::failure::Result;
use crate::machine;
use crate::program::{Program, find_methods};

const EXAMPLES: &str = "\
Examples:
  rclr il hello.cs
  rclr il --method Main --source --stack hello.cs
  rclr il --compare hello.cs
  rclr il hello.cs > hello.il && rclr run hello.il";

/// List a program's IL, in the syntax of ilasm (Debug code unless --release)
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Il {
    /// Only this method, such as Main or Cart.Add, with its lambdas and state machines
    #[arg(long, value_name = "NAME")]
    method: Option<String>,
    /// Show each source line above its instructions
    #[arg(long)]
    source: bool,
    /// Show the types on the stack after each instruction
    #[arg(long, conflicts_with = "compare")]
    stack: bool,
    /// Show the bytes of each instruction
    #[arg(long)]
    bytes: bool,
    /// Set Debug code beside Release code
    #[arg(long, conflicts_with_all = ["debug", "release"])]
    compare: bool,
    #[command(flatten)]
    configuration: ConfigurationFlags,
    #[arg(help = PROGRAM_HELP)]
    program: PathBuf,
}

impl Il {
    pub fn execute(self) -> Result<()> {
        let program = Program::load(&self.program, &self.configuration.settings(Configuration::Debug))?;
        let subject = program.subject()?;
        let loaded = self.stack.then(|| machine::load(machine::config(), &program)).transpose()?;
        let analysed: HashMap<_, _> = loaded
            .iter()
            .flat_map(|&(_, assembly)| assembly.methods_with_il())
            .filter_map(|each| Some((each.source()?.1, each)))
            .collect();
        let stacks = |method| {
            analysed.get(&method).map(|&method| stack_types::after_each_instruction(method)).unwrap_or_default()
        };
        let annotations = Annotations { source: self.source, bytes: self.bytes, stack: Some(&stacks) };
        let methods = self.method.as_deref().map(|name| find_methods(&subject, name)).transpose()?;
        let lines = if self.compare {
            let release = program.recompiled(Configuration::Release)?;
            listing::compare([&subject, &release.subject()?], self.method.as_deref(), annotations)
        } else if let Some(methods) = methods {
            let each = methods.iter().map(|&method| listing::method(&subject, method, annotations));
            each.collect::<rclr_loader::Result<Vec<_>>>().map(|all| all.join(&String::new()))
        } else {
            listing::assembly(&subject, annotations)
        };
        let text = lines.map_err(|error| program.unloadable(error))?.join("\n") + "\n";
        Ok(anstream::stdout().write_all(text.as_bytes())?)
    }
}
