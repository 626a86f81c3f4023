//! Runs the command in a folder of its own.

use std::path::Path;
use std::{env, fs};

use assert_cmd::Command;
use tempfile::TempDir;

use crate::case::command;
use crate::modes::RCLR;

pub const HELLO: &str = "Console.WriteLine(\"hello\");";

/// Makes a trial of each function, which fails by panicking.
#[macro_export]
macro_rules! trials_of {
    ($group:literal: $($test:ident),* $(,)?) => {
        vec![$(Trial::test(concat!($group, "::", stringify!($test)), || {
            $test();
            Ok(())
        })),*]
    };
}

/// An empty folder to work in.
pub struct Folder(TempDir);

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub errors: String,
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        folder
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn rclr(&self, arguments: &str) -> Ran {
        self.rclr_reading(arguments, "")
    }

    pub fn rclr_reading(&self, arguments: &str, input: &str) -> Ran {
        self.run(command(RCLR).args(arguments.split(' ')).write_stdin(input))
    }

    /// Runs a script, in which `rclr` is the command under test.
    pub fn shell(&self, script: &str) -> Ran {
        let path = format!("{}:{}", Path::new(RCLR).parent().unwrap().display(), env::var("PATH").unwrap());
        self.run(command("bash").args(["-c", script]).env("PATH", path))
    }

    fn run(&self, command: &mut Command) -> Ran {
        let output = command.current_dir(self.path()).output().unwrap();
        let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { status: output.status.code().unwrap(), out, errors }
    }
}

impl Ran {
    #[track_caller]
    pub fn succeeded(self) -> String {
        assert_eq!(self.status, 0, "{}", self.errors);
        self.out
    }

    #[track_caller]
    pub fn failed(self, status: i32, saying: &str) {
        assert!(self.status == status && self.errors.contains(saying), "status {}: {}", self.status, self.errors);
    }
}
