//! The one analysis of a method's IL, from which both the interpreter and the JIT start.
//!
//! It runs the method once, on types in place of values. That checks the IL, tells what lies in every stack slot, and
//! turns each instruction into the plain operations of [`ir`]. Only reachable code is visited, so a test such as
//! `typeof(T) == typeof(int)` costs nothing, and nor does the branch that it rules out.
//!
//! | Module | Job |
//! | --- | --- |
//! | `source`, `stubs`, `accessors` | The IL to analyse: from an assembly, or made up by the VM |
//! | `flow` | Cuts it into blocks, and carries stack types along the edges |
//! | `regions` | The rules for exception clauses, and for entering and leaving them |
//! | `importer` | The stack of types, and which module handles which opcode |
//! | `arithmetic`, `memory`, `objects`, `calls`, `intrinsics` | The rules for each family of instructions |

mod accessors;
mod arithmetic;
mod calls;
mod flow;
mod importer;
mod intrinsics;
pub mod ir;
mod memory;
mod objects;
mod profile;
mod regions;
mod source;
mod stack;
mod stubs;

pub use ir::*;
pub use profile::{Guess, SiteProfile};
pub use stack::{Stack, Stacks};
pub use stubs::{Binding, Stub};

use crate::types::{LoadResult, Method};

pub(crate) fn analyse(method: Method) -> LoadResult<Body> {
    flow::analyse(method, &source::Source::of(method)?)
}
