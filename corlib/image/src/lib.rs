//! The C# half of the class library, compiled and embedded.

#![forbid(unsafe_code)]
