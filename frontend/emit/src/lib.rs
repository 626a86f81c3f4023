//! Turns lowered C# into an assembly.

#![forbid(unsafe_code)]
