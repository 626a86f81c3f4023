//! The virtual machine: types, heap, interpreter, exceptions and threads.
