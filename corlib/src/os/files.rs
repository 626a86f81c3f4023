//! Files and directories.

use std::ffi::CString;
use std::fs::{self, File, FileTimes, Metadata, OpenOptions, Permissions, TryLockError};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::mem::MaybeUninit;
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use rclr_vm::{Array, ByRef, Native, Result, Span, Str, Thread, natives, plain_struct};

use super::{attempt, error_code, perform};
use crate::arrays::new_string_array;
use crate::table::Table;

pub static NATIVES: &[Native] = natives! {
    "System.IO.Os::Open" => open,
    "System.IO.Os::Close" => |file: i64| FILES.remove(file),
    "System.IO.Os::Read" => read,
    "System.IO.Os::Write" => write,
    "System.IO.Os::CanSeek" => |file: i64| find(file).is_ok_and(|file| (&*file).stream_position().is_ok()),
    "System.IO.Os::Length" => |t: &Thread, file: i64| attempt(t, || Ok(find(file)?.metadata()?.len() as i64)),
    "System.IO.Os::SetLength" => |t: &Thread, file: i64, length: u64| perform(t, || find(file)?.set_len(length)),
    "System.IO.Os::Sync" => |t: &Thread, file: i64| perform(t, || find(file)?.sync_all()),
    "System.IO.Os::Examine" => examine,
    "System.IO.Os::List" => list,
    "System.IO.Os::SetTime" => set_time,
    "System.IO.Os::SetMode" => |t: &Thread, path: Str, mode: u32| {
        perform(t, || fs::set_permissions(path.to_string(), Permissions::from_mode(mode)))
    },
    "System.IO.Os::Delete" => |t: &Thread, path: Str| perform(t, || fs::remove_file(path.to_string())),
    "System.IO.Os::Rename" => |t: &Thread, from: Str, to: Str| {
        perform(t, || fs::rename(from.to_string(), to.to_string()))
    },
    "System.IO.Os::MakeDirectory" => |t: &Thread, path: Str| perform(t, || fs::create_dir_all(path.to_string())),
    "System.IO.Os::RemoveDirectory" => |t: &Thread, path: Str| perform(t, || fs::remove_dir(path.to_string())),
    "System.IO.Os::Link" => |t: &Thread, path: Str, target: Str| {
        perform(t, || std::os::unix::fs::symlink(target.to_string(), path.to_string()))
    },
    "System.IO.Os::LinkTarget" => |path: Str| fs::read_link(path.to_string()).ok().map(|it| it.display().to_string()),
    "System.IO.Os::CurrentDirectory" => || std::env::current_dir().ok().map(|it| it.display().to_string()),
    "System.IO.Os::SetCurrentDirectory" => |t: &Thread, path: Str| {
        perform(t, || std::env::set_current_dir(path.to_string()))
    },
    "System.IO.Os::Space" => space,
    "System.IO.Os::Classify" => classify,
    "System.IO.Os::Describe" => describe,
};

pub(super) static FILES: Table<File> = Table::new();

fn find(file: i64) -> io::Result<Arc<File>> {
    FILES.get(file).ok_or(io::Error::from_raw_os_error(libc::EBADF))
}

/// The values of `FileMode`.
const CREATE_NEW: i32 = 1;
const CREATE: i32 = 2;
const OPEN: i32 = 3;
const TRUNCATE: i32 = 5;

/// As on .NET, a file that is not to be shared is locked exclusively, and any other file is locked for sharing.
fn open(t: &Thread, path: Str, mode: i32, reads: bool, writes: bool, is_shared: bool) -> i64 {
    attempt(t, || {
        let creation = match mode {
            CREATE_NEW => libc::O_CREAT | libc::O_EXCL,
            OPEN | TRUNCATE => 0,
            _ => libc::O_CREAT,
        };
        let file = OpenOptions::new().read(reads).write(writes).custom_flags(creation).open(path.to_string())?;
        let metadata = file.metadata()?;
        if metadata.is_dir() {
            return Err(io::Error::from_raw_os_error(libc::EACCES));
        }
        if let Err(TryLockError::WouldBlock) = if is_shared { file.try_lock_shared() } else { file.try_lock() } {
            return Err(io::Error::from_raw_os_error(libc::EWOULDBLOCK));
        }
        if matches!(mode, CREATE | TRUNCATE) && metadata.is_file() {
            file.set_len(0)?;
        }
        Ok(FILES.add(file))
    })
}

/// A negative offset is for pipes and devices, which have no positions.
fn read(t: &Thread, file: i64, mut buffer: Span<u8>, offset: i64) -> i64 {
    attempt(t, || {
        let (file, buffer) = (find(file)?, buffer.as_mut_slice());
        loop {
            let count = if offset < 0 { (&*file).read(buffer) } else { file.read_at(buffer, offset as u64) };
            if !count.as_ref().is_err_and(|error| error.kind() == ErrorKind::Interrupted) {
                return Ok(count? as i64);
            }
        }
    })
}

fn write(t: &Thread, file: i64, bytes: Span<u8>, offset: i64) -> i64 {
    perform(t, || match u64::try_from(offset) {
        Ok(offset) => find(file)?.write_all_at(bytes.as_slice(), offset),
        Err(_) => {
            // The other end may write to the same place as the console.
            crate::console::flush();
            (&*find(file)?).write_all(bytes.as_slice())
        }
    })
}

/// `System.IO.FileStatus`. Times are in ticks of 100 ns since 1970.
#[derive(Clone, Copy)]
#[repr(C)]
struct Status {
    length: u64,
    created: i64,
    written: i64,
    accessed: i64,
    mode: u32,
    is_directory: u16,
    is_link: u16,
}

plain_struct!(Status);

const TICKS_PER_SECOND: i64 = 10_000_000;

/// A link is described by its target, if that exists.
fn examine(t: &Thread, path: Str, status: ByRef<Status>) -> i64 {
    perform(t, || {
        let own = fs::symlink_metadata(path.to_string())?;
        let is_link = own.is_symlink();
        let found: Metadata = if is_link { fs::metadata(path.to_string()).unwrap_or(own) } else { own };
        let ticks = |seconds: i64, nanoseconds: i64| seconds * TICKS_PER_SECOND + nanoseconds / 100;
        let written = ticks(found.mtime(), found.mtime_nsec());
        status.set(Status {
            length: found.len(),
            created: written.min(ticks(found.ctime(), found.ctime_nsec())),
            written,
            accessed: ticks(found.atime(), found.atime_nsec()),
            mode: found.mode() & 0o7777,
            is_directory: found.is_dir().into(),
            is_link: is_link.into(),
        });
        Ok(())
    })
}

fn set_time(t: &Thread, path: Str, ticks: i64, is_access: bool) -> i64 {
    let (seconds, rest) = (ticks.abs() / TICKS_PER_SECOND, ticks.abs() % TICKS_PER_SECOND);
    let distance = Duration::new(seconds as u64, rest as u32 * 100);
    let time: SystemTime = if ticks < 0 { UNIX_EPOCH - distance } else { UNIX_EPOCH + distance };
    let times = if is_access { FileTimes::new().set_accessed(time) } else { FileTimes::new().set_modified(time) };
    perform(t, || File::open(path.to_string())?.set_times(times))
}

/// The names in a directory, in the system's own order.
fn list(t: &Thread, path: Str, outcome: ByRef<i64>) -> Result<Array<Option<Str>>> {
    let name = |entry: io::Result<fs::DirEntry>| Ok(entry?.file_name().to_string_lossy().into_owned());
    let names: io::Result<Vec<String>> = t.blocking(|| fs::read_dir(path.to_string())?.map(name).collect());
    outcome.set(names.as_ref().map_or_else(error_code, |_| 0));
    new_string_array(t, &names.unwrap_or_default())
}

/// Fills `sizes` with the bytes that a path's file system has in all, has free, and has free for this user.
#[allow(clippy::unnecessary_cast, reason = "the counts are narrower on some systems")]
fn space(t: &Thread, path: Str, mut sizes: Span<u64>) -> i64 {
    perform(t, || {
        let (path, mut status) = (CString::new(path.to_string())?, MaybeUninit::<libc::statvfs>::zeroed());
        // SAFETY: the path ends with a NUL, and `statvfs` fills the struct, which is made only of numbers.
        let status = unsafe { (libc::statvfs(path.as_ptr(), status.as_mut_ptr()) == 0).then(|| status.assume_init()) };
        let status = status.ok_or_else(io::Error::last_os_error)?;
        let blocks = [status.f_blocks, status.f_bfree, status.f_bavail];
        sizes.as_mut_slice().copy_from_slice(&blocks.map(|count| count as u64 * status.f_frsize as u64));
        Ok(())
    })
}

/// `System.IO.Failure`, which unlike an error number is the same on every system.
fn classify(number: i32) -> i32 {
    match number {
        libc::ENOENT => 1,
        libc::ENOTDIR => 2,
        libc::EACCES | libc::EPERM | libc::EISDIR | libc::EBADF => 3,
        libc::EEXIST => 4,
        libc::EWOULDBLOCK => 5,
        libc::ENAMETOOLONG => 6,
        libc::EXDEV => 7,
        _ => 0,
    }
}

/// The system's words for an error, without the number that Rust adds.
fn describe(number: i32) -> String {
    let text = io::Error::from_raw_os_error(number).to_string();
    text.split(" (os error").next().unwrap_or_default().to_owned()
}
