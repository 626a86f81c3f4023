//! One module for each command.

pub mod asm;
pub mod bench;
pub mod build;
pub mod check;
pub mod explain;
pub mod il;
pub mod lower;
pub mod run;
pub mod shell;
pub mod step;
pub mod trace;
