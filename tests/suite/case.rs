use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Output;

use libtest_mimic::Failed;
use walkdir::WalkDir;

pub use crate::process::{command, step};

/// What a shell reports for a process that aborted.
const ABORTED: i32 = 134;

#[derive(Clone)]
pub struct Case {
    pub name: String,
    pub path: PathBuf,
}

impl Case {
    pub fn all(root: &Path) -> Vec<Self> {
        let entries = WalkDir::new(root).min_depth(2).max_depth(2).sort_by_file_name();
        let paths = entries.into_iter().map(|entry| entry.unwrap().into_path());
        let is_program =
            |path: &PathBuf| ["cs", "il", "app"].iter().any(|each| path.extension() == Some(each.as_ref()));
        let name = |path: &Path| path.strip_prefix(root).unwrap().with_extension("").to_string_lossy().into_owned();
        paths.filter(is_program).map(|path| Self { name: name(&path), path }).collect()
    }

    pub fn is_il(&self) -> bool {
        self.path.extension() == Some("il".as_ref())
    }

    pub fn sources(&self) -> impl Iterator<Item = PathBuf> {
        let paths = WalkDir::new(&self.path).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
        paths.filter(|path| path.extension() == Some("cs".as_ref()))
    }

    pub fn file(&self, extension: &str) -> Option<Vec<u8>> {
        fs::read(self.path.with_extension(extension)).ok()
    }

    pub fn lines(&self, extension: &str) -> Vec<String> {
        String::from_utf8(self.file(extension).unwrap_or_default()).unwrap().lines().map(String::from).collect()
    }

    /// Runs a command with this case's arguments, environment and input, in an empty folder, and checks what it does.
    pub fn expect_run(&self, program: impl AsRef<OsStr>, arguments: &[&OsStr]) -> Result<(), Failed> {
        let folder = tempfile::tempdir()?;
        let mut command = command(program);
        command.args(arguments).args(self.lines("args")).current_dir(&folder);
        command.envs(self.lines("env").iter().filter_map(|line| line.split_once('=')));
        self.compare(&command.write_stdin(self.file("stdin").unwrap_or_default()).output()?)
    }

    fn compare(&self, output: &Output) -> Result<(), Failed> {
        let expected = self.file("stdout").ok_or("the case has no .stdout file")?;
        let expected_status = self.lines("exit").first().map_or(Ok(0), |line| line.parse())?;
        let status = exit_status(output);
        if status != expected_status {
            let said = String::from_utf8_lossy(&output.stderr);
            return Err(format!("exit status {status}, expected {expected_status}\n{said}").into());
        }
        if output.stdout == expected {
            return Ok(());
        }
        let [expected, got] = [&expected, &output.stdout].map(|bytes| String::from_utf8_lossy(bytes));
        Err(similar::TextDiff::from_lines(&expected, &got).unified_diff().header("expected", "got").into())
    }
}

fn exit_status(output: &Output) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&output.status) {
        return 128 + signal;
    }
    output.status.code().unwrap_or(ABORTED)
}
