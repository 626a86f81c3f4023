//! Views of a program for people. Each comes from the real compiler and the real VM, never from a simulation.
//!
//! Text for a terminal always carries its colours; the stream that it is written to strips them where they are unwanted.

#![forbid(unsafe_code)]

pub mod bench;
pub mod listing;
pub mod names;
pub mod native;
pub mod page;
pub mod record;
mod sentences;
pub mod stack_types;
pub mod statistics;
pub mod stepper;
pub mod style;
mod subject;
pub mod timeline;
pub mod trace;

pub use style::printable;
pub use subject::{SourceLine, Subject};
