//! What running code asks of the VM: allocation, casts, static constructors, exceptions and calls.
//!
//! The interpreter, compiled code and natives all use these same routines, most of them methods of
//! [`Thread`](crate::Thread). One that returns [`Thrown`] has left an exception pending.

mod arrays;
mod calls;
mod exceptions;
mod faults;
mod objects;
mod reflection;
mod routines;
mod stack_trace;
mod statics;
mod walk;

pub use exceptions::{Result, Thrown, catcher};
pub use objects::Root;
pub use routines::Routine;
pub use statics::Initializer;
pub use walk::ActiveFrame;

pub(crate) use arrays::grid_address;
pub(crate) use objects::{copy_value, store_reference};
pub(crate) use statics::Initializations;
pub(crate) use walk::{Crossing, Transition};
