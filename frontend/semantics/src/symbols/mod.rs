//! Symbols: what the names of a program stand for.
//!
//! A *definition* (`List<T>`, its method `Add(T)`) is stored once in the [`Compilation`](crate::Compilation) and named
//! by a small id. A *use* adds type arguments: a [`TypeId`] such as `List<int>`, or a [`MethodRef`], which pairs a
//! definition with the type it is seen through. Definitions come from source, from metadata or from the compiler
//! itself, and all three answer the same questions. Whatever is costly to know is worked out at the first asking.

mod access;
mod attributes;
mod constant;
mod definitions;
mod display;
mod hierarchy;
mod ids;
mod lazy;
mod members;
mod namespaces;
mod overrides;
mod predicates;
mod signature;
mod special;
mod substitution;
mod synthesis;
mod tasks;
#[cfg(test)]
mod tests;
mod tuples;
mod types;

pub use attributes::{Attribute, AttributeValue, CallerInfo, NamedArgument, Obsolete};
pub use constant::Constant;
pub use definitions::*;
pub use ids::*;
pub(crate) use lazy::Lazy;
pub use namespaces::Namespace;
pub use rclr_syntax::ast::RefKind;
pub use signature::{CustomModifier, FieldSignature, Param, ParamDef, ParamFlags, Signature};
pub use special::SpecialType;
pub use substitution::TypeMap;
pub use types::{CallingConvention, FunctionPointer, TupleNames, TypeKind, TypeList};
pub(crate) use types::{Parts, TypeInterner};
