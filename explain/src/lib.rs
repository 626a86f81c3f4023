//! Views of a program for people. Each comes from the real compiler and the real VM, never from a simulation.
//!
//! [`listing`] and [`native`] show code. [`record`] turns a run into events, which the [`trace`] prints, and a
//! [`timeline`] replays for the [`stepper`] and the [`page`]. Watching only reads memory, so it never runs the program's
//! code or changes its output. The program's own text is escaped wherever it is shown.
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
