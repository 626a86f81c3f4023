//! Rewrites bound C# into the few constructs that IL has.

#![forbid(unsafe_code)]
