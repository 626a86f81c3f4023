//! Writes PE images and prints IL.

#![forbid(unsafe_code)]
