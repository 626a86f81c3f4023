//! Deflate, with or without the zlib and gzip wrappers.

use flate2::{Compress, Compression, Decompress, FlushCompress, FlushDecompress, Status};
use parking_lot::Mutex;
use rclr_vm::{ByRef, Native, Span, natives};

use crate::table::Table;

pub static NATIVES: &[Native] = natives! {
    "System.IO.Compression.Codec::Begin" => begin,
    "System.IO.Compression.Codec::Step" => step,
    "System.IO.Compression.Codec::End" => |codec: i64| CODECS.remove(codec),
    "System.IO.Compression.Codec::Checksum" => checksum,
};

enum Codec {
    Compress(Compress),
    Decompress(Decompress),
}

static CODECS: Table<Mutex<Codec>> = Table::new();

/// The values of `System.IO.Compression.Wrapper`; 0 is none.
const ZLIB: i32 = 1;
const GZIP: i32 = 2;
const WINDOW_BITS: u8 = 15;

/// A negative level asks for decompression.
fn begin(wrapper: i32, level: i32) -> i64 {
    CODECS.add(Mutex::new(match (u32::try_from(level).map(Compression::new), wrapper) {
        (Ok(level), GZIP) => Codec::Compress(Compress::new_gzip(level, WINDOW_BITS)),
        (Ok(level), _) => Codec::Compress(Compress::new(level, wrapper == ZLIB)),
        (Err(_), GZIP) => Codec::Decompress(Decompress::new_gzip(WINDOW_BITS)),
        (Err(_), _) => Codec::Decompress(Decompress::new(wrapper == ZLIB)),
    }))
}

/// Turns some input into some output. `push` is 0 to go on, 1 to flush and 2 to finish.
///
/// Returns 1 at the end of the stream, -1 for data that is not valid, and otherwise 0.
fn step(codec: i64, input: Span<u8>, mut output: Span<u8>, push: i32, read: ByRef<i32>, written: ByRef<i32>) -> i32 {
    let Some(codec) = CODECS.get(codec) else { return -1 };
    let (codec, input, output) = (&mut *codec.lock(), input.as_slice(), output.as_mut_slice());
    let before = codec.totals();
    let status = match codec {
        Codec::Compress(it) => it
            .compress(input, output, [FlushCompress::None, FlushCompress::Sync, FlushCompress::Finish][push as usize])
            .ok(),
        Codec::Decompress(it) => it.decompress(input, output, FlushDecompress::None).ok(),
    };
    let after = codec.totals();
    read.set((after.0 - before.0) as i32);
    written.set((after.1 - before.1) as i32);
    status.map_or(-1, |status| i32::from(status == Status::StreamEnd))
}

/// The CRC-32 that a zip file keeps for each entry.
fn checksum(bytes: Span<u8>) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(bytes.as_slice());
    crc.sum()
}

impl Codec {
    fn totals(&self) -> (u64, u64) {
        match self {
            Codec::Compress(it) => (it.total_in(), it.total_out()),
            Codec::Decompress(it) => (it.total_in(), it.total_out()),
        }
    }
}
