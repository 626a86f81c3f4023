//! The native half of the class library.
