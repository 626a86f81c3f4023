//! Reads PE images, ECMA-335 metadata and IL in place.
//!
//! An assembly is a few layers of containers, and each has a module here:
//!
//! ```text
//! PE file (pe)  ─┬─ metadata (metadata) ─┬─ tables (schema, queries, names), with rows named by tokens (token)
//!                │                       └─ heaps of names, strings and blobs (signature, attribute)
//!                └─ method bodies (body) ── instructions (opcode, instruction)
//! ```
//!
//! Nothing is copied or indexed up front, so opening a large library costs microseconds.
//! The bytes are not trusted: [`Module::parse`] checks once that every cell points at something, so reading a row cannot
//! fail, and all else that is malformed gives an [`Error`], never a panic.
//! Section numbers in comments are those of ECMA-335.

#![forbid(unsafe_code)]

mod attribute;
mod body;
mod error;
mod flags;
mod instruction;
mod metadata;
mod module;
mod names;
mod opcode;
pub mod pdb;
mod pe;
mod queries;
mod reader;
pub mod schema;
mod signature;
mod token;
mod validate;

pub use attribute::{ArgumentType, AttributeArguments, AttributeValue, EnumResolver, NamedArgument};
pub use body::{Clause, ClauseKind, MethodBody};
pub use error::{Error, Result};
pub use flags::*;
pub use instruction::{Instruction, Instructions, Operand};
pub use metadata::{Metadata, TYPE_INDEX_STREAM, TableLayout};
pub use module::Module;
pub use names::{NameIndex, NamespaceTypes};
pub use opcode::{Flow, Opcode, OperandKind, StackCount};
pub use reader::Reader;
pub use schema::{Row, Table};
pub use signature::{ArrayShape, CallingConvention, MethodSig, Primitive, TypeSig, element};
pub use token::{CodedIndex, Token, TokenRange};
