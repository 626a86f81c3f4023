//! Writes PE images and portable PDBs, and prints and parses IL text.
//!
//! A writer adds rows to an [`AssemblyBuilder`], and gives it each method's [`Code`]. Rows are the loader's own
//! structs, so what is written here is by construction what is read there. The same input always gives the same
//! bytes. It knows nothing of C#, and does not judge whether code makes sense: the VM's analysis does that.

#![forbid(unsafe_code)]

mod assembly;
pub mod blob;
mod code;
mod heaps;
mod metadata;
mod pdb;
mod pe;
pub mod text;

pub use assembly::AssemblyBuilder;
pub use code::{AssembledCode, Code, Handler, HandlerKind, Item, Label, StackEffect};
pub use metadata::MetadataBuilder;
pub use pdb::PdbBuilder;

/// A limit of the file format that a program has passed.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("the string literals of the program take more than 16 MB together")]
    TooManyStrings,
    #[error("an expression needs more than 65,535 values on the evaluation stack")]
    StackTooDeep,
}
