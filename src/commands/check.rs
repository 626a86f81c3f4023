use std::path::PathBuf;

use clap::{Args, ValueEnum};
use rclr_emit::Configuration;
use rclr_syntax::Format;

use crate::cli::{ConfigurationFlags, PROGRAM_HELP};
use crate::failure::Result;
use crate::program::Program;

/// Report a program's errors and warnings without running it
#[derive(Args)]
#[command(after_help = "Examples:\n  rclr check hello.cs\n  rclr check --message-format json src/")]
pub struct Check {
    #[arg(long, value_enum, default_value_t, value_name = "FORMAT")]
    message_format: MessageFormat,
    #[command(flatten)]
    configuration: ConfigurationFlags,
    #[arg(help = PROGRAM_HELP)]
    program: PathBuf,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum MessageFormat {
    /// With the source line underlined, and a hint
    #[default]
    Human,
    /// One line each: file(line,column): error CS0103: ...
    Short,
    /// One JSON object a line, on standard output
    Json,
}

impl Check {
    pub fn execute(self) -> Result<()> {
        let mut settings = self.configuration.settings(Configuration::Debug);
        settings.messages = match self.message_format {
            MessageFormat::Human => settings.messages,
            MessageFormat::Short => Format::Short,
            MessageFormat::Json => Format::Json,
        };
        Program::load(&self.program, &settings).map(drop)
    }
}
