//! The virtual machine: types, heap, interpreter, exceptions and threads.

pub mod heap;
