//! The process and its surroundings: arguments, variables, exit, stack traces and entropy.

use std::hash::{BuildHasher, RandomState};

use rclr_vm::{Array, ByRef, Method, Native, Result, Str, Thread, natives};

use crate::arrays::{new_array_of, new_string_array};
use crate::reflection::handle_bits;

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
    "System.Exception::FormatEarlierTrace" => |t: &Thread, trace: Array<i64>| t.vm().format_earlier_trace(trace.as_slice()),
    "System.AppDomain::AnnounceThrows" => |t: &Thread| t.vm().announce_throws(),
    "System.Runtime.CompilerServices.RuntimeHelpers::TryEnsureSufficientExecutionStack" => Thread::has_sufficient_stack,
    "System.Diagnostics.StackTrace::FramesOf" => frames,
    "System.Diagnostics.StackFrame::SourceOf" => source,
    "System.Diagnostics.StackFrame::IsHiddenInText" => Method::asks_to_be_hidden,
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

/// Methods and IL offsets, in turn.
fn frames(t: &Thread, trace: Array<i64>) -> Result<Array<i64>> {
    let frames = t.vm().trace_frames(trace.as_slice()).into_iter().filter(|(method, _)| method.native().is_none());
    new_array_of(
        t,
        &frames.flat_map(|(method, offset)| [handle_bits(method) as i64, offset.into()]).collect::<Vec<_>>(),
    )
}

fn source(method: Method, offset: u32, line: ByRef<u32>) -> Option<String> {
    let (file, number) = method.source_line(offset).unzip();
    line.set(number.unwrap_or(0));
    file
}

fn exit(t: &Thread, code: i32) {
    t.exit(code)
}

fn abort(t: &Thread, message: Str) {
    t.abort(&message.to_string())
}
