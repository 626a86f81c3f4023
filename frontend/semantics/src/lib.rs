//! Gives C# syntax its meaning: symbols, binding and flow analysis.

#![forbid(unsafe_code)]
