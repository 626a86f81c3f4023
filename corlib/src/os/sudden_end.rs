//! Saves the standard output that is still gathered when the process is interrupted or crashes.
//!
//! Nothing here starts until [`crate::console`] begins to gather, and the process still ends by the same signal.

use std::io;
use std::mem::MaybeUninit;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use libc::{SIGABRT, SIGBUS, SIGFPE, SIGHUP, SIGILL, SIGINT, SIGQUIT, SIGSEGV, SIGTERM, c_int};
use signal_hook::iterator::Signals;

use crate::console;

/// These may arrive in the middle of a write, so a thread deals with them while the writer goes on.
const INTERRUPTIONS: [c_int; 4] = [SIGINT, SIGTERM, SIGHUP, SIGQUIT];
/// The thread that gets one of these cannot go on.
const CRASHES: [c_int; 5] = [SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT];

/// A bit for each signal that the program handles itself.
static HANDLED: AtomicU64 = AtomicU64::new(0);

/// From now on the program decides whether this signal ends it.
pub fn leave_to_program(signal: c_int) {
    HANDLED.fetch_or(1 << signal, Relaxed);
}

pub fn guard_output() -> io::Result<()> {
    let mut signals = Signals::new(INTERRUPTIONS.into_iter().filter(|&signal| !is_ignored(signal)))?;
    let serve = move || {
        for signal in signals.forever().filter(|signal| HANDLED.load(Relaxed) & 1 << signal == 0) {
            console::stop_gathering();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    };
    if let Err(error) = std::thread::Builder::new().name("signals".into()).spawn(serve) {
        INTERRUPTIONS.into_iter().filter(|&signal| !is_ignored(signal)).for_each(act_once_on);
        return Err(error);
    }
    CRASHES.into_iter().for_each(act_once_on);
    // SAFETY: the function may run at any time. It serves a fault in rclr, which exits without unwinding.
    unsafe { libc::atexit(rescue) };
    Ok(())
}

/// As under `nohup`.
fn is_ignored(signal: c_int) -> bool {
    let mut action = MaybeUninit::<libc::sigaction>::zeroed();
    // SAFETY: the call only fills the struct, for which zeros are valid too.
    unsafe {
        libc::sigaction(signal, std::ptr::null(), action.as_mut_ptr());
        action.assume_init().sa_sigaction == libc::SIG_IGN
    }
}

fn act_once_on(signal: c_int) {
    // SAFETY: zeros are a valid `sigaction`, and the handler neither allocates nor waits for ever.
    unsafe {
        let mut action = MaybeUninit::<libc::sigaction>::zeroed().assume_init();
        action.sa_sigaction = rescue_and_end as *const () as usize;
        action.sa_flags = libc::SA_RESETHAND | libc::SA_ONSTACK;
        libc::sigaction(signal, &action, std::ptr::null_mut());
    }
}

extern "C" fn rescue_and_end(signal: c_int) {
    rescue();
    let _ = signal_hook::low_level::raise(signal);
}

extern "C" fn rescue() {
    console::take_gathered(|mut bytes| {
        while !bytes.is_empty() {
            // SAFETY: the call only reads the bytes.
            match unsafe { libc::write(libc::STDOUT_FILENO, bytes.as_ptr().cast(), bytes.len()) } {
                ..=0 => return,
                count => bytes = &bytes[count as usize..],
            }
        }
    });
}
