//! What a shell and `man` need to know about the command, made from its own description.

use std::io::{self, Write};

use clap::{Args, Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use crate::cli::Cli;
use crate::failure::Result;

const EXAMPLES: &str = "\
Examples:
  rclr completions bash > ~/.local/share/bash-completion/completions/rclr
  rclr completions fish > ~/.config/fish/completions/rclr.fish";

/// Print a script that lets a shell complete rclr's commands and options
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn execute(self) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "rclr", &mut script);
        Ok(io::stdout().write_all(&script)?)
    }
}

/// Print rclr's manual page
#[derive(Args)]
#[command(after_help = "Examples:\n  rclr man | man -l -\n  rclr man > ~/.local/share/man/man1/rclr.1")]
pub struct Manual;

impl Manual {
    /// One page for all the commands, so that there is only one file to install.
    pub fn execute(self) -> Result<()> {
        let mut rclr = Cli::command().disable_help_subcommand(true);
        rclr.build();
        let (page, out) = (Man::new(rclr.clone()), &mut io::stdout().lock());
        page.render_title(out)?;
        page.render_name_section(out)?;
        verbatim("SYNOPSIS", rclr.render_usage().to_string().replace("Usage: ", "").replace("       ", ""), out)?;
        verbatim("DESCRIPTION", rclr.get_long_about().unwrap_or_default(), out)?;
        page.render_options_section(out)?;
        rclr.get_subcommands().try_for_each(|command| describe(command.clone(), out))?;
        Ok(verbatim("EXAMPLES", rclr.get_after_help().unwrap_or_default(), out)?)
    }
}

fn describe(command: Command, out: &mut impl Write) -> io::Result<()> {
    let heading = format!("RCLR {}", command.get_name().to_uppercase());
    verbatim(&heading, command.term_width(72).render_long_help(), out)
}

fn verbatim(heading: &str, text: impl ToString, out: &mut impl Write) -> io::Result<()> {
    let mut section = Roff::new();
    section.control("SH", [heading]).control("nf", []);
    for line in text.to_string().lines() {
        section.text([roman(line)]);
    }
    section.control("fi", []).to_writer(out)
}
