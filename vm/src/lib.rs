//! The virtual machine: it loads assemblies, and runs their IL.
//!
//! ```text
//!   metadata ──► types ──► analysis ──┬─► interpreter ─┐
//!                                     │        │ hot   ├─► runtime ──► heap
//!                                     └─► a `Jit`  ────┘      ▲
//!                                                  natives ───┘
//! ```
//!
//! Its caller supplies the class library and, if it likes, a JIT:
//!
//! ```ignore
//! let vm = Vm::new(Config::new(corlib_bytes, library))?;
//! let program = vm.load(Image { bytes, ..Image::default() })?;
//! let status = vm.run(program, &arguments)?;
//! ```

pub mod analysis;
pub mod heap;
mod interpreter;
mod machine;
pub mod native;
pub mod observer;
mod program;
pub mod runtime;
mod threads;
pub mod tiering;
pub mod types;

pub use machine::{Config, StartError, Statistics, Vm};
pub use native::{Array, ByRef, Library, Native, Obj, Plain, Span, Stored, Str};
pub use observer::Observer;
pub use runtime::{Result, Root, Thrown};
pub use threads::{SpawnOptions, Thread, ThreadHandle};
pub use tiering::{Jit, Tier};
pub use types::{Assembly, Fault, Field, Image, Method, Ty};

/// The unit in which arguments, variables and stack values are laid out. A struct takes as many as it needs; anything
/// else takes one, and lies in its low bytes.
pub type Slot = u64;
