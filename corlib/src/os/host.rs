//! Facts about the machine and this process, and the signals that are sent to it.

use std::ffi::CStr;
use std::mem::MaybeUninit;

use parking_lot::Mutex;
use rclr_vm::{Native, Thread, natives};
use signal_hook::consts::{SIGCHLD, SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGTTIN, SIGTTOU, SIGWINCH};
use signal_hook::iterator::Signals;

use crate::table::Table;

pub static NATIVES: &[Native] = natives! {
    "System.Host::Family" => || std::env::consts::OS,
    "System.Host::Processor" => || std::env::consts::ARCH,
    "System.Host::Name" => || system_name(|names| &names.nodename),
    "System.Host::Kernel" => || system_name(|names| &names.sysname),
    "System.Host::Release" => || system_name(|names| &names.release),
    "System.Host::User" => user_name,
    "System.Host::Executable" => || std::env::current_exe().ok().map(|path| path.display().to_string()),
    // SAFETY: the call only returns a number.
    "System.Host::PageSize" => || unsafe { libc::sysconf(libc::_SC_PAGESIZE) as i32 },
    // SAFETY: so does this one.
    "System.Host::IsPrivileged" => || unsafe { libc::geteuid() == 0 },
    "System.Host::UserTicks" => || ticks(usage().ru_utime),
    "System.Host::KernelTicks" => || ticks(usage().ru_stime),
    "System.Host::PeakMemory" => peak_memory,
    "System.Host::Memory" => || resident_memory().unwrap_or_else(peak_memory),
    "System.Runtime.InteropServices.PosixSignalRegistration::Listen" => listen,
    "System.Runtime.InteropServices.PosixSignalRegistration::Await" => await_signal,
    "System.Runtime.InteropServices.PosixSignalRegistration::ActByDefault" => act_by_default,
};

fn system_name(part: impl FnOnce(&libc::utsname) -> &[libc::c_char]) -> String {
    let mut names = MaybeUninit::<libc::utsname>::zeroed();
    // SAFETY: `uname` fills the struct, which is made only of characters and so is valid even if the call fails.
    let names = unsafe {
        libc::uname(names.as_mut_ptr());
        names.assume_init()
    };
    let bytes: Vec<u8> = part(&names).iter().map(|unit| unit.to_ne_bytes()[0]).collect();
    CStr::from_bytes_until_nul(&bytes).unwrap_or_default().to_string_lossy().into_owned()
}

/// Empty if the user has no entry in the system's database.
fn user_name() -> String {
    let (mut entry, mut texts, mut found) = (MaybeUninit::<libc::passwd>::zeroed(), [0; 4096], std::ptr::null_mut());
    // SAFETY: the call fills `entry` with pointers to strings in `texts`, and points `found` at it if it succeeds.
    unsafe {
        libc::getpwuid_r(libc::geteuid(), entry.as_mut_ptr(), texts.as_mut_ptr(), texts.len(), &mut found);
        found.as_ref().map(|user| CStr::from_ptr(user.pw_name).to_string_lossy().into_owned()).unwrap_or_default()
    }
}

fn usage() -> libc::rusage {
    let mut usage = MaybeUninit::<libc::rusage>::zeroed();
    // SAFETY: `getrusage` fills the struct, which is made only of numbers.
    unsafe {
        libc::getrusage(libc::RUSAGE_SELF, usage.as_mut_ptr());
        usage.assume_init()
    }
}

fn ticks(time: libc::timeval) -> i64 {
    std::time::Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000).as_nanos() as i64 / 100
}

/// Linux counts it in kilobytes, and macOS in bytes.
fn peak_memory() -> i64 {
    usage().ru_maxrss * if cfg!(target_os = "macos") { 1 } else { 1024 }
}

fn resident_memory() -> Option<i64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.split_whitespace().next()?;
    Some(kilobytes.parse::<i64>().ok()? * 1024)
}

static LISTENERS: Table<Mutex<Signals>> = Table::new();

/// `PosixSignal` numbers its members from -1 down, and takes a positive value as the system's own number.
fn signal_number(signal: i32) -> i32 {
    let named = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGCHLD, SIGCONT, SIGWINCH, SIGTTIN, SIGTTOU, SIGTSTP];
    usize::try_from(-1 - signal).ok().and_then(|index| named.get(index).copied()).unwrap_or(signal)
}

/// From now on the signal is only noted. Returns 0 if it cannot be caught.
fn listen(signal: i32) -> i64 {
    let number = Some(signal_number(signal))
        .filter(|number| (1..64).contains(number) && !signal_hook::consts::FORBIDDEN.contains(number));
    let Some((number, Ok(signals))) = number.map(|number| (number, Signals::new([number]))) else { return 0 };
    super::sudden_end::leave_to_program(number);
    LISTENERS.add(Mutex::new(signals))
}

fn await_signal(t: &Thread, listener: i64) {
    t.blocking(|| LISTENERS.get(listener).and_then(|signals| signals.lock().forever().next()));
}

fn act_by_default(signal: i32) {
    crate::console::flush();
    super::terminal::restore();
    // A signal that has no default action here is left ignored.
    let _ = signal_hook::low_level::emulate_default_handler(signal_number(signal));
}
