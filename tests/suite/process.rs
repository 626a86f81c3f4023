//! Running other programs, for the tests and for the race in `benches/`.

use std::ffi::OsStr;
use std::time::Duration;

use assert_cmd::Command;
use libtest_mimic::Failed;

/// Only a hang takes this long.
const TIMEOUT: Duration = Duration::from_secs(600);

/// The surroundings in which the cases were recorded.
pub const ENVIRONMENT: [(&str, &str); 3] = [("TZ", "UTC"), ("LC_ALL", "C.UTF-8"), ("NO_COLOR", "1")];

pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.timeout(TIMEOUT).envs(ENVIRONMENT);
    command
}

/// Runs a step that must succeed, and gives its standard output.
pub fn step(command: &mut Command) -> Result<Vec<u8>, Failed> {
    let output = command.output()?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    Err(String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into())
}
