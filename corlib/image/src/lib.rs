//! The C# half of the class library, compiled by the build script and embedded.
//!
//! The source is in `cs/`, and rclr's own front end compiles it. Every public signature is .NET 10's, and a method comes
//! with all of its overloads, so that a call binds as it would there. The compiler and the VM both learn the library
//! from this one image.

#![forbid(unsafe_code)]

/// Constant arrays are read in place, so the image is aligned for any number.
#[repr(C, align(16))]
struct Aligned<Bytes: ?Sized>(Bytes);

static ALIGNED_IMAGE: &Aligned<[u8]> = &Aligned(*include_bytes!(concat!(env!("OUT_DIR"), "/corlib.dll")));

/// The PE image of `System.Private.CoreLib`.
pub static IMAGE: &[u8] = &ALIGNED_IMAGE.0;

// Cargo runs no tests in a build script.
#[cfg(test)]
#[path = "../build/templates.rs"]
mod templates;
