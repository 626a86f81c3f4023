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
//!
//! # Invariants
//!
//! Each `unsafe` block here, in the JIT and in the class library's natives rests on one of these.
//!
//! | Name | What holds | Who keeps it |
//! | --- | --- | --- |
//! | Immortal | Types, methods, tables, code and static storage are published whole, and never freed | `types`, `tiering` |
//! | Typed | A slot, a field or an element holds a value of the type that was worked out for it | `analysis`, `native` |
//! | Rooted | An object never moves, and lives while a stack word, a root or a live object points into it | `heap` |
//! | Carded | A reference is stored as one aligned word and, unless its holder is new, with the barrier | `runtime` |
//! | Stopped | The collector runs only while all threads are stopped, with their references on their stacks | `threads` |
//! | Owned | A thread's stacks and buffers are its own, and a frame is made only where there is room | `threads` |
//! | Vouched | Pointers are as unchecked as in .NET: the program or the C# library answers for them | the caller |
//! | System | A call into the C library keeps the contract in its manual | the block itself |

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
