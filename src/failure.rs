//! The ways in which a command ends early, and the exit status of each.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

pub type Result<T> = std::result::Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// The program does not compile, and its diagnostics have been shown.
    Diagnosed,
    /// The program cannot be used, for this reason.
    Program(String),
    /// The command line is wrong, or names a file that cannot be read or written.
    Call(String),
    /// Whoever was reading our output has stopped, as `head` does.
    ClosedPipe,
}

impl Failure {
    /// The status for a fault in rclr itself.
    pub const INTERNAL: i32 = 70;

    pub fn file(action: &str, path: &Path, error: impl Display) -> Self {
        Self::Call(format!("cannot {action} '{}': {error}", path.display()))
    }

    /// A closed pipe is no failure.
    pub fn writing(path: &Path, error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe { Self::ClosedPipe } else { Self::file("write", path, error) }
    }

    /// Says what went wrong, and gives the exit status.
    pub fn report(self) -> i32 {
        let (status, message) = match self {
            Self::ClosedPipe => return 0,
            Self::Diagnosed => return 1,
            Self::Program(message) => (1, message),
            Self::Call(message) => (2, message),
        };
        let (style, message) = (rclr_explain::style::ERROR, rclr_explain::printable(&message));
        // If even this cannot be written, the status must speak for itself.
        let _ = writeln!(anstream::stderr(), "{style}error{style:#}: {message}");
        status
    }
}

/// An error in writing to standard output.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Call(format!("cannot write the output: {error}")),
        }
    }
}
