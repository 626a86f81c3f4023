//! Gives C# syntax its meaning: symbols, binding and flow analysis.
//!
//! ```text
//! referenced modules ─ import ──┐
//!                               ├─ symbols ─ bind ─ bound tree ─ flow
//! syntax trees ─────── declare ─┘
//! ```
//!
//! Everything hangs off one [`Compilation`], which answers questions about symbols and works each answer out when it
//! is first asked for. Types are interned, so they compare by id. What has been reported gets the error type, which
//! converts to anything, so one mistake gives one message. A program without errors leaves here with every name,
//! overload and conversion decided. Section numbers in comments are those of the C# standard.

#![forbid(unsafe_code)]

mod bind;
pub mod bound;
mod checks;
mod compilation;
pub mod constants;
mod conversions;
mod declare;
mod flow;
mod framework;
mod import;
mod inference;
mod metadata;
mod overloads;
mod symbols;
mod well_known;

pub use compilation::{BoundProgram, Compilation, Options};
pub use constants::Decimal;
pub use declare::*;
pub use symbols::*;
pub use well_known::{WellKnownMember, WellKnownType};
