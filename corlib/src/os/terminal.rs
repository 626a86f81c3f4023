//! The terminal's size, and reading keys from it one by one.
//!
//! A terminal normally gathers a whole line and echoes it. It is taken out of that mode to read keys, and put back
//! before a line is read and when the program ends.

use std::mem::MaybeUninit;

use libc::{STDERR_FILENO, STDIN_FILENO, STDOUT_FILENO, termios};
use parking_lot::Mutex;
use rclr_vm::{Native, Thread, natives};

pub static NATIVES: &[Native] = natives! {
    "System.Terminal::Columns" => || size().map_or(0, |size| i32::from(size.ws_col)),
    "System.Terminal::Rows" => || size().map_or(0, |size| i32::from(size.ws_row)),
    "System.Terminal::TakeKeys" => take_keys,
    "System.Terminal::HasInput" => has_input,
};

/// The terminal's own settings, while they are changed.
static ORIGINAL: Mutex<Option<termios>> = Mutex::new(None);

fn size() -> Option<libc::winsize> {
    [STDOUT_FILENO, STDIN_FILENO, STDERR_FILENO].into_iter().find_map(|stream| {
        let mut size = MaybeUninit::<libc::winsize>::uninit();
        // SAFETY: this request fills a `winsize`, which is read only if it succeeded.
        unsafe { (libc::ioctl(stream, libc::TIOCGWINSZ, size.as_mut_ptr()) == 0).then(|| size.assume_init()) }
    })
}

fn settings() -> Option<termios> {
    let mut settings = MaybeUninit::<termios>::zeroed();
    // SAFETY: `tcgetattr` fills the struct, which is made only of numbers.
    unsafe { (libc::tcgetattr(STDIN_FILENO, settings.as_mut_ptr()) == 0).then(|| settings.assume_init()) }
}

fn apply(settings: &termios) {
    // SAFETY: the call only reads the struct.
    unsafe { libc::tcsetattr(STDIN_FILENO, libc::TCSANOW, settings) };
}

/// Has each key delivered at once and without an echo; Ctrl-C too, if `takes_control_c`.
fn take_keys(takes_control_c: bool) {
    let mut original = ORIGINAL.lock();
    let Some(mut raw) = original.or_else(settings) else { return };
    *original = Some(raw);
    raw.c_lflag &= !(libc::ICANON | libc::ECHO | libc::IEXTEN | if takes_control_c { libc::ISIG } else { 0 });
    raw.c_iflag &= !(libc::ICRNL | libc::IXON);
    (raw.c_cc[libc::VMIN], raw.c_cc[libc::VTIME]) = (1, 0);
    apply(&raw);
}

/// Gives the terminal back its own settings.
pub fn restore() {
    ORIGINAL.lock().take().inspect(apply);
}

fn has_input(t: &Thread, milliseconds: i32) -> bool {
    t.blocking(|| {
        crate::console::flush();
        let mut input = libc::pollfd { fd: STDIN_FILENO, events: libc::POLLIN, revents: 0 };
        // SAFETY: the array that is passed has the one entry that it is said to have.
        unsafe { libc::poll(&mut input, 1, milliseconds) > 0 }
    })
}
