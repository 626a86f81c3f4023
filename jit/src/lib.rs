//! The optimising compiler above Cranelift.
