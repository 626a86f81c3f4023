//! Scopes, and the lookup of namespaces and types in them (§7.8).

use crate::{NamespaceId, TypeDefId, TypeId, TypeList};

/// A file, or a namespace declaration in one, with its `using` directives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImportsId(pub(crate) u32);

/// A place in the source, as far as the names of types and namespaces are concerned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scope {
    pub imports: ImportsId,
    /// The innermost enclosing type.
    pub ty: Option<TypeDefId>,
    /// Those of the enclosing method and local functions, innermost last.
    pub type_params: TypeList,
    /// Whether this is an unsafe context.
    pub is_unsafe: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NamespaceOrType {
    Namespace(NamespaceId),
    /// The error type stands for a name that failed to bind and has been reported.
    Type(TypeId),
}
