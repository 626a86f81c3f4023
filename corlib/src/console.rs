//! Standard input, output and error.
//!
//! .NET hands every write straight to the operating system. That is slow for a program that prints a lot, so here
//! output to a pipe or a file is gathered, in a way that nobody can tell from the outside:
//!
//! - a terminal gets every write at once, and so do the first few writes to anything else;
//! - after those, a background thread empties the buffer within a few milliseconds;
//! - the buffer is emptied before input is read, before anything goes to standard error, and at exit, even
//!   a [sudden](crate::os::sudden_end) one.

use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};
use rclr_vm::{Native, Result, Span, Str, Thread, natives};

pub static NATIVES: &[Native] = natives! {
    "System.StandardStreams::Write" => write_string,
    "System.StandardStreams::WriteChars" => |t: &Thread, text: Span<u16>| write(t, |out| out.push(text.as_slice())),
    "System.StandardStreams::WriteBytes" => write_bytes,
    "System.StandardStreams::WriteError" => write_error,
    "System.StandardStreams::Flush" => |t: &Thread| t.blocking(flush),
    "System.StandardStreams::ReadLine" => read_line,
    "System.StandardStreams::ReadChar" => read_char,
    "System.StandardStreams::ReadBytes" => read_bytes,
    "System.StandardStreams::IsTerminal" => is_terminal,
};

/// Stands in for the process's own streams, for a tool that shows a program's output in its own way.
pub trait ConsoleStreams: Send + Sync {
    fn write(&self, bytes: &[u8], to_error: bool);

    /// Returns how many bytes it read, which is 0 at the end of input.
    fn read(&self, buffer: &mut [u8]) -> usize;
}

static REDIRECTED: OnceLock<Box<dyn ConsoleStreams>> = OnceLock::new();

/// From now on, every write goes to `streams` at once. Only the first call has any effect.
pub fn redirect_console(streams: Box<dyn ConsoleStreams>) {
    let _ = REDIRECTED.set(streams);
}

/// As on .NET, a reader that has gone away is no error.
fn send(bytes: &[u8], to_error: bool) {
    let _ = match REDIRECTED.get() {
        _ if bytes.is_empty() => return,
        Some(streams) => return streams.write(bytes, to_error),
        None if to_error => io::stderr().write_all(bytes),
        None => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
    };
}

fn receive(buffer: &mut [u8]) -> usize {
    match REDIRECTED.get() {
        Some(streams) => streams.read(buffer),
        None => io::stdin().read(buffer).unwrap_or(0),
    }
}

fn receive_line() -> Vec<u8> {
    let (mut line, mut byte) = (Vec::new(), [0]);
    if REDIRECTED.get().is_none() {
        let _ = io::stdin().lock().read_until(b'\n', &mut line);
        return line;
    }
    while byte != *b"\n" && receive(&mut byte) == 1 {
        line.extend(byte);
    }
    line
}

const DIRECT_WRITES: u32 = 16;
const BUFFER_LIMIT: usize = 32 * 1024;
const LONGEST_DELAY: Duration = Duration::from_millis(5);

struct Output {
    bytes: Vec<u8>,
    /// The first half of a pair that was written on its own.
    high_surrogate: Option<u16>,
    direct_writes: u32,
    is_buffered: bool,
}

static OUTPUT: Mutex<Output> =
    Mutex::new(Output { bytes: Vec::new(), high_surrogate: None, direct_writes: 0, is_buffered: false });
static HAS_OUTPUT: Condvar = Condvar::new();

impl Output {
    fn push(&mut self, text: &[u16]) {
        if self.high_surrogate.is_none() && text.iter().all(|&unit| unit < 128) {
            return self.bytes.extend(text.iter().map(|&unit| unit as u8));
        }
        let mut units: Vec<u16> = self.high_surrogate.into_iter().chain(text.iter().copied()).collect();
        self.high_surrogate = units.pop_if(|unit| (0xD800..0xDC00).contains(unit));
        self.bytes.extend(String::from_utf16_lossy(&units).bytes());
    }

    fn flush(&mut self) {
        send(&self.bytes, false);
        self.bytes.clear();
    }

    fn write_through(&mut self) {
        self.flush();
        self.direct_writes = self.direct_writes.saturating_add(1);
        if self.direct_writes == DIRECT_WRITES && REDIRECTED.get().is_none() && !io::stdout().is_terminal() {
            let start = |()| std::thread::Builder::new().name("console".into()).spawn(flush_in_background);
            self.is_buffered = crate::os::sudden_end::guard_output().and_then(start).is_ok();
        }
    }
}

fn flush_in_background() {
    loop {
        HAS_OUTPUT.wait_while(&mut OUTPUT.lock(), |output| output.bytes.is_empty());
        std::thread::sleep(LONGEST_DELAY);
        flush();
    }
}

/// Sends on whatever standard output is still held.
pub fn flush() {
    OUTPUT.lock().flush();
}

/// Has every later write go out at once, and waits for what is held to go too, unless the reader has stalled.
pub fn stop_gathering() {
    let deadline = Instant::now() + Duration::from_secs(1);
    while let Some(mut output) = OUTPUT.try_lock_until(deadline).filter(|_| Instant::now() < deadline) {
        output.is_buffered = false;
        if output.bytes.is_empty() {
            return;
        }
        drop(output);
        std::thread::sleep(LONGEST_DELAY);
    }
}

/// Hands over what is held. It suits a signal handler, whose own thread may have the lock and never give it up.
pub fn take_gathered(write: impl FnOnce(&[u8])) {
    const ATTEMPTS: u32 = 20;
    let attempt = |_| OUTPUT.try_lock().ok_or_else(|| std::thread::sleep(LONGEST_DELAY)).ok();
    if let Some(mut output) = (0..ATTEMPTS).find_map(attempt) {
        write(&output.bytes);
        output.bytes.clear();
    }
}

/// Waiting, for the lock or for the reader, is done where a collection can go ahead without this thread.
fn write(t: &Thread, append: impl FnOnce(&mut Output)) {
    match OUTPUT.try_lock().filter(|output| output.is_buffered && output.bytes.len() < BUFFER_LIMIT) {
        Some(mut output) => {
            if output.bytes.is_empty() {
                HAS_OUTPUT.notify_one();
            }
            append(&mut output);
        }
        None => t.blocking(|| {
            let mut output = OUTPUT.lock();
            append(&mut output);
            output.write_through();
        }),
    }
}

fn write_string(t: &Thread, text: Option<Str>, end_line: bool) {
    write(t, |output| {
        output.push(text.as_ref().map_or(&[], |text| text.chars()));
        output.push(&[b'\n'.into()][..usize::from(end_line)]);
    });
}

fn write_bytes(t: &Thread, bytes: Span<u8>, to_error: bool) {
    if to_error {
        t.blocking(|| report(bytes.as_slice()));
    } else {
        write(t, |output| output.bytes.extend(bytes.as_slice()));
    }
}

fn write_error(t: &Thread, text: Span<u16>) {
    let text = String::from_utf16_lossy(text.as_slice());
    t.blocking(|| report(text.as_bytes()));
}

/// Writes to standard error, after all that went to standard output.
pub fn report(bytes: &[u8]) {
    flush();
    send(bytes, true);
}

fn is_terminal(stream: i32) -> bool {
    match stream {
        _ if REDIRECTED.get().is_some() => false,
        0 => io::stdin().is_terminal(),
        1 => io::stdout().is_terminal(),
        _ => io::stderr().is_terminal(),
    }
}

/// What is left of the line being read, last unit first.
static UNREAD: Mutex<Vec<u16>> = Mutex::new(Vec::new());

/// Gives `take` the rest of the current line, reading another if need be. It is empty at the end of input.
fn read<R>(t: &Thread, take: impl FnOnce(&mut Vec<u16>) -> R) -> R {
    t.blocking(|| {
        let mut unread = UNREAD.lock();
        if unread.is_empty() {
            flush();
            crate::os::terminal::restore();
            unread.extend(String::from_utf8_lossy(&receive_line()).encode_utf16());
            unread.reverse();
        }
        take(&mut unread)
    })
}

fn read_char(t: &Thread, consume: bool) -> i32 {
    read(t, |unread| if consume { unread.pop() } else { unread.last().copied() }).map_or(-1, i32::from)
}

fn read_line(t: &Thread) -> Result<Option<Str>> {
    let (carriage_return, line_feed) = (u16::from(b'\r'), u16::from(b'\n'));
    let line = read(t, |unread| {
        unread.last()?;
        let line = std::iter::from_fn(|| unread.pop_if(|unit| ![carriage_return, line_feed].contains(unit)));
        let line: Vec<u16> = line.collect();
        unread.pop_if(|unit| *unit == carriage_return);
        unread.pop_if(|unit| *unit == line_feed);
        Some(line)
    });
    line.map(|line| t.new_string_utf16(&line)).transpose()
}

fn read_bytes(t: &Thread, mut buffer: Span<u8>) -> i32 {
    t.blocking(|| {
        flush();
        receive(buffer.as_mut_slice()) as i32
    })
}
