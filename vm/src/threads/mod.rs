//! Managed threads. Each is an OS thread with a [`Thread`] context of its own.

mod context;
mod finalizer;
mod monitor;
mod platform;
mod spawn;
mod stacks;
mod world;

pub use context::Thread;
pub use spawn::{SpawnOptions, ThreadHandle};

pub(crate) use finalizer::Finalizer;
pub(crate) use monitor::Monitors;
pub(crate) use spawn::Foreground;
pub(crate) use world::World;
