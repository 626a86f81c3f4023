//! Child processes.

use std::fs::File;
use std::os::fd::OwnedFd;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};

use parking_lot::Mutex;
use rclr_vm::{Array, Native, Span, Str, Thread, natives};

use super::attempt;
use super::files::FILES;
use crate::table::Table;

pub static NATIVES: &[Native] = natives! {
    "System.Diagnostics.Process::Spawn" => spawn,
    "System.Diagnostics.Process::Reap" => reap,
    "System.Diagnostics.Process::Signal" => signal,
};

static CHILDREN: Table<Mutex<Child>> = Table::new();

/// `words` are the program and its arguments, and `variables` are names and values in turn.
///
/// The first three `slots` say which of the standard streams to redirect, and receive the files for those. The fourth
/// receives the process id.
fn spawn(
    t: &Thread,
    words: Array<Option<Str>>,
    variables: Array<Option<Str>>,
    directory: Str,
    slots: Span<i64>,
) -> i64 {
    let texts = |array: Array<Option<Str>>| array.as_slice().iter().flatten().map(Str::to_string).collect::<Vec<_>>();
    let (words, variables) = (texts(words), texts(variables));
    let stream = |index: usize| if slots.as_slice()[index] == 0 { Stdio::inherit() } else { Stdio::piped() };
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).env_clear().envs(variables.chunks_exact(2).map(|pair| (&pair[0], &pair[1])));
    command.stdin(stream(0)).stdout(stream(1)).stderr(stream(2));
    if !directory.is_empty() {
        command.current_dir(directory.to_string());
    }
    attempt(t, || {
        crate::console::flush();
        let mut child = command.spawn()?;
        let pipes = [
            child.stdin.take().map(OwnedFd::from),
            child.stdout.take().map(OwnedFd::from),
            child.stderr.take().map(OwnedFd::from),
        ];
        for (index, pipe) in pipes.into_iter().enumerate() {
            slots.set(index, pipe.map_or(0, |pipe| FILES.add(File::from(pipe))));
        }
        slots.set(3, child.id().into());
        Ok(CHILDREN.add(Mutex::new(child)))
    })
}

/// Waits for the exit status. As in a shell, death by a signal is 128 more than the signal's number.
fn reap(t: &Thread, child: i64) -> i32 {
    let status = t.blocking(|| CHILDREN.get(child)?.lock().wait().ok());
    CHILDREN.remove(child);
    status.and_then(|status| status.code().or(status.signal().map(|signal| 128 + signal))).unwrap_or(-1)
}

/// Kills a process, or only tests that it exists.
fn signal(id: i32, kills: bool) -> bool {
    // SAFETY: `kill` touches no memory. A positive id names one process, and never a group.
    id > 0 && unsafe { libc::kill(id, if kills { libc::SIGKILL } else { 0 }) } == 0
}
