use std::path::{Path, PathBuf};

use clap::Args;
use rclr_emit::Configuration;

use crate::cli::{ConfigurationFlags, PROGRAM_HELP};
use crate::failure::Result;
use crate::output::write_files;
use crate::program::Program;

/// Tells the `dotnet` command which runtime to start.
const RUNTIME_CONFIG: &str = r#"{
  "runtimeOptions": {
    "tfm": "net10.0",
    "framework": { "name": "Microsoft.NETCore.App", "version": "10.0.0" }
  }
}
"#;

/// Compile a program to an assembly that rclr and .NET 10 both run
#[derive(Args)]
#[command(after_help = "Examples:\n  rclr build -o hello.dll hello.cs\n  rclr run hello.dll\n  dotnet hello.dll")]
pub struct Build {
    /// Where to write the assembly; its .pdb and .runtimeconfig.json go beside it
    #[arg(short, long, value_name = "OUT.dll")]
    output: PathBuf,
    #[command(flatten)]
    configuration: ConfigurationFlags,
    #[arg(help = PROGRAM_HELP)]
    program: PathBuf,
}

impl Build {
    pub fn execute(self) -> Result<()> {
        let mut settings = self.configuration.settings(Configuration::Release);
        settings.assembly_name = self.output.file_stem().map(|stem| stem.to_string_lossy().into_owned());
        write_assembly(&Program::load(&self.program, &settings)?, &self.output)
    }
}

pub fn write_assembly(program: &Program, path: &Path) -> Result<()> {
    let mut companions = vec![("runtimeconfig.json", RUNTIME_CONFIG.as_bytes())];
    companions.extend(program.pdb.map(|pdb| ("pdb", pdb)));
    write_files(path, program.image, &companions, program)
}
