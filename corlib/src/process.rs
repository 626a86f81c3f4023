//! The process and its surroundings: arguments, variables, exit, stack traces and entropy.

use std::hash::{BuildHasher, RandomState};

use rclr_vm::{Array, Native, Result, Str, Thread, natives};

use crate::arrays::{new_array_of, new_string_array};

pub static NATIVES: &[Native] = natives! {
    "System.Environment::get_ExitCode" => |t: &Thread| t.vm().exit_code(),
    "System.Environment::set_ExitCode" => |t: &Thread, code: i32| t.vm().set_exit_code(code),
    "System.Environment::get_ProcessorCount" => || std::thread::available_parallelism().map_or(1, |it| it.get() as i32),
    "System.Environment::get_ProcessId" => std::process::id,
    "System.Environment::GetCommandLineArgs" => command_line,
    "System.Environment::ReadVariables" => variables,
    "System.Environment::Exit" => exit,
    "System.Environment::Abort" => abort,
    "System.Environment::CaptureTrace" => |t: &Thread| new_array_of(t, &t.capture_trace()),
    "System.Exception::FormatTrace" => |t: &Thread, trace: Array<i64>| t.vm().format_trace(trace.as_slice()),
    "System.Runtime.CompilerServices.RuntimeHelpers::TryEnsureSufficientExecutionStack" => Thread::has_sufficient_stack,
    // The standard library keys this hasher from the operating system's entropy.
    "System.Random::Entropy" => || RandomState::new().hash_one(()),
};

fn command_line(t: &Thread) -> Result<Array<Option<Str>>> {
    let program = t.vm().assemblies().first().map(|program| match &program.path {
        Some(path) => path.display().to_string(),
        None => format!("{program}.dll"),
    });
    new_string_array(t, &program.iter().chain(t.vm().arguments()).collect::<Vec<_>>())
}

/// Names and values, in turn.
fn variables(t: &Thread) -> Result<Array<Option<Str>>> {
    let texts = std::env::vars_os().flat_map(<[_; 2]>::from).map(|text| text.to_string_lossy().into_owned());
    new_string_array(t, &texts.collect::<Vec<_>>())
}

fn exit(t: &Thread, code: i32) {
    t.exit(code)
}

fn abort(t: &Thread, message: Str) {
    t.abort(&message.to_string())
}
