//! Cryptographic hashes, and randomness that is fit for keys.

use parking_lot::Mutex;
use rclr_vm::{Native, Span, natives};
use sha2::digest::{Digest, DynDigest};

use crate::table::Table;

pub static NATIVES: &[Native] = natives! {
    "System.Security.Cryptography.Digest::Compute" => compute,
    "System.Security.Cryptography.Digest::Begin" => |size: i32| RUNNING.add(Mutex::new(algorithm(size))),
    "System.Security.Cryptography.Digest::Add" => |hash: i64, bytes: Span<u8>| with(hash, |it| it.update(bytes.as_slice())),
    "System.Security.Cryptography.Digest::Peek" => |hash: i64, out: Span<u8>| with(hash, |it| finish(it.box_clone(), out)),
    "System.Security.Cryptography.Digest::Reset" => |hash: i64| with(hash, |it| it.reset()),
    "System.Security.Cryptography.Digest::End" => |hash: i64| RUNNING.remove(hash),
    "System.Security.Cryptography.RandomNumberGenerator::TryFill" => |mut out: Span<u8>| getrandom::fill(out.as_mut_slice()).is_ok(),
};

static RUNNING: Table<Mutex<Box<dyn DynDigest + Send>>> = Table::new();

/// No two of the algorithms give a hash of the same size, so the size in bytes names one.
fn algorithm(size: i32) -> Box<dyn DynDigest + Send> {
    match size {
        16 => Box::new(md5::Md5::new()),
        20 => Box::new(sha1::Sha1::new()),
        32 => Box::new(sha2::Sha256::new()),
        48 => Box::new(sha2::Sha384::new()),
        _ => Box::new(sha2::Sha512::new()),
    }
}

fn with(hash: i64, action: impl FnOnce(&mut dyn DynDigest)) {
    if let Some(hash) = RUNNING.get(hash) {
        action(&mut **hash.lock());
    }
}

fn compute(bytes: Span<u8>, out: Span<u8>) {
    let mut hash = algorithm(out.len() as i32);
    hash.update(bytes.as_slice());
    finish(hash, out);
}

fn finish(mut hash: Box<dyn DynDigest>, mut out: Span<u8>) {
    hash.finalize_into_reset(out.as_mut_slice()).expect("the algorithm was chosen by this size");
}
