//! The ways to run a case. Swapping one half of rclr for Microsoft's shows which half is wrong.

use std::ffi::OsString;
use std::path::Path;
use std::{env, fs};

use libtest_mimic::Failed;

use crate::case::{Case, command, step};
use crate::{dotnet, views};

pub const RCLR: &str = env!("CARGO_BIN_EXE_rclr");

/// What runs the cases: the command just built, unless `RCLR_UNDER_TEST` names another, such as one for another CPU.
pub fn runtime() -> OsString {
    env::var_os("RCLR_UNDER_TEST").unwrap_or(RCLR.into())
}

#[derive(Clone, Copy)]
pub enum Mode {
    /// `rclr run` with an option.
    Run { name: &'static str, option: &'static str },
    /// What `rclr il` prints, assembled again.
    IlText,
    /// Our compiler, and Microsoft's runtime.
    CoreClr { name: &'static str, option: &'static str },
    /// Microsoft's compiler, and our runtime.
    Roslyn,
    /// What `rclr lower --runnable` prints, compiled by Microsoft's compiler.
    Lowered,
    /// Every view of the program.
    Views,
    /// The program must be rejected.
    Errors,
    /// The program must get exactly the recorded warnings.
    Warnings,
}

impl Mode {
    pub fn all_for(case: &Case) -> Vec<Self> {
        if case.file("errors").is_some() {
            return vec![Self::Errors];
        }
        let mut modes = vec![
            Self::Run { name: "auto", option: "--tier=auto" },
            Self::Run { name: "interp", option: "--tier=interp" },
            Self::Run { name: "jit", option: "--tier=jit" },
            Self::Run { name: "stress", option: "--stress" },
            Self::IlText,
            Self::CoreClr { name: "coreclr", option: "--release" },
        ];
        if !case.is_il() {
            modes.push(Self::Roslyn);
        }
        if case.name.starts_with("core/") || case.name.starts_with("lowering/") {
            modes.extend([Self::CoreClr { name: "coreclr-debug", option: "--debug" }, Self::Lowered, Self::Views]);
        } else if case.is_il() {
            modes.push(Self::Views);
        }
        modes.extend(case.file("warnings").map(|_| Self::Warnings));
        let skipped = case.lines("skip");
        modes.retain(|mode| !skipped.iter().any(|line| line.split(':').next() == Some(mode.name())));
        modes
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Run { name, .. } | Self::CoreClr { name, .. } => name,
            Self::IlText => "il-text",
            Self::Roslyn => "roslyn",
            Self::Lowered => "lowered",
            Self::Views => "views",
            Self::Errors => "errors",
            Self::Warnings => "warnings",
        }
    }

    pub fn needs_dotnet(self) -> bool {
        matches!(self, Self::CoreClr { .. } | Self::Roslyn | Self::Lowered)
    }

    pub fn check(self, case: &Case) -> Result<(), Failed> {
        let folder = tempfile::tempdir()?;
        let assembly = folder.path().join("program.dll");
        let sdk = || dotnet::installed().ok_or("no .NET 10 SDK is on the PATH");
        let run = |program: &Path| case.expect_run(runtime(), &["run".as_ref(), program.as_ref()]);
        let save = |file: &str, arguments: &[&str]| -> Result<_, Failed> {
            let path = folder.path().join(file);
            fs::write(&path, step(command(RCLR).args(arguments).arg(&case.path))?)?;
            Ok(path)
        };
        match self {
            // Cases are recorded from Release builds.
            Self::Run { option, .. } => {
                case.expect_run(runtime(), &["run".as_ref(), "--release".as_ref(), option.as_ref(), case.path.as_ref()])
            }
            Self::IlText => run(&save("program.il", &["il", "--release"])?),
            Self::CoreClr { option, .. } => {
                step(command(RCLR).args(["build", option, "-o"]).args([&assembly, &case.path]))?;
                case.expect_run(sdk()?.host(), &[assembly.as_ref()])
            }
            Self::Roslyn => sdk()?.compile(case.sources(), &assembly).and_then(|()| run(&assembly)),
            Self::Lowered => {
                let lowered = save("lowered.cs", &["lower", "--runnable"])?;
                sdk()?.compile([lowered].into_iter(), &assembly).and_then(|()| run(&assembly))
            }
            Self::Views => views::check_every_view(case),
            Self::Errors => check_errors(case),
            Self::Warnings => check_warnings(case),
        }
    }
}

/// The first error is Roslyn's. Each line that Roslyn rejects is rejected too, and only for what Roslyn finds there.
fn check_errors(case: &Case) -> Result<(), Failed> {
    let ((status, got), expected) = (reported(case, "error")?, recorded(case, "errors"));
    let is_complete = expected.iter().all(|(line, _)| got.iter().any(|(reported, _)| reported == line));
    let is_sound = got.len() <= expected.len() && got.iter().all(|error| expected.contains(error));
    if status == Some(1) && got.first() == expected.first() && is_complete && is_sound {
        return Ok(());
    }
    Err(format!("expected {expected:?}, got {got:?}").into())
}

fn check_warnings(case: &Case) -> Result<(), Failed> {
    let ((_, got), expected) = (reported(case, "warning")?, recorded(case, "warnings"));
    if got == expected { Ok(()) } else { Err(format!("expected {expected:?}, got {got:?}").into()) }
}

/// The line and the code of each diagnostic.
type Findings = Vec<(String, String)>;

/// The exit status of `rclr check`, and what it reports with this severity.
fn reported(case: &Case, severity: &str) -> Result<(Option<i32>, Findings), Failed> {
    let output = command(RCLR).args(["check", "--message-format", "short"]).arg(&case.path).output()?;
    let finding = |message: &str| {
        let (place, rest) = message.split_once(&format!("): {severity} "))?;
        Some((place.rsplit_once('(')?.1.split_once(',')?.0.to_owned(), rest.split_once(':')?.0.to_owned()))
    };
    Ok((output.status.code(), String::from_utf8(output.stderr)?.lines().filter_map(finding).collect()))
}

fn recorded(case: &Case, extension: &str) -> Findings {
    let finding = |record: &String| Some((record.split_once(':')?.0.to_owned(), record.split_once(' ')?.1.to_owned()));
    case.lines(extension).iter().filter_map(finding).collect()
}
