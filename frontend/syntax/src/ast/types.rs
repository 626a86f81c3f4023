//! Types, and the names of namespaces.

use super::{Expr, Ident, RefKind};
use crate::Span;

#[derive(Clone, Debug)]
pub struct Type {
    pub kind: TypeKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum TypeKind {
    Predefined(PredefinedType),
    /// `T`, `List<T>`. Also `var`, `dynamic`, `nint` and `nuint`, which only lookup can tell from other names.
    Name(SimpleName),
    /// `A.B`
    Qualified {
        left: Box<Type>,
        right: SimpleName,
    },
    /// `global::A`, `alias::A`
    AliasQualified {
        alias: Ident,
        name: SimpleName,
    },
    /// Nested as the meaning is: `int[][,]` is an array of rank 1 whose element is `int[,]`.
    Array {
        element: Box<Type>,
        rank: u32,
    },
    Nullable(Box<Type>),
    Pointer(Box<Type>),
    Tuple(Vec<TupleTypeElement>),
    FunctionPointer(Box<FunctionPointerType>),
    /// Each missing argument of `Dictionary<,>`.
    Omitted,
    /// A syntax error, already reported.
    Error,
}

impl Type {
    /// The identifier, if that is all there is to this type.
    pub fn as_ident(&self) -> Option<Ident> {
        match &self.kind {
            TypeKind::Name(name) if name.type_args.is_empty() => Some(name.ident),
            _ => None,
        }
    }

    /// Whether this is spelled `var`. A type of that name, if one is in scope, still wins.
    pub fn is_var(&self) -> bool {
        self.as_ident().is_some_and(|ident| ident.name == "var" && ident.span.end - ident.span.start == 3)
    }

    pub fn is_void(&self) -> bool {
        matches!(self.kind, TypeKind::Predefined(PredefinedType::Void))
    }

    /// The same name as an expression, for the places where only lookup can tell a type from a value.
    pub fn to_expr(&self) -> Option<Expr> {
        use super::ExprKind;
        let kind = match &self.kind {
            TypeKind::Predefined(predefined) => ExprKind::PredefinedType(*predefined),
            TypeKind::Name(name) => ExprKind::Name(name.clone()),
            TypeKind::Qualified { left, right } => {
                ExprKind::Member { target: Box::new(left.to_expr()?), name: right.clone() }
            }
            TypeKind::AliasQualified { alias, name } => ExprKind::AliasQualified { alias: *alias, name: name.clone() },
            _ => return None,
        };
        Some(Expr { kind, span: self.span })
    }
}

/// An identifier and its type arguments, if any: `x`, `Empty<int>`.
#[derive(Clone, Debug)]
pub struct SimpleName {
    pub ident: Ident,
    pub type_args: Vec<Type>,
    pub span: Span,
}

impl From<Ident> for SimpleName {
    fn from(ident: Ident) -> SimpleName {
        SimpleName { ident, type_args: Vec::new(), span: ident.span }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PredefinedType {
    Bool,
    Byte,
    SByte,
    Short,
    UShort,
    Int,
    UInt,
    Long,
    ULong,
    Char,
    Float,
    Double,
    Decimal,
    String,
    Object,
    Void,
}

#[derive(Clone, Debug)]
pub struct TupleTypeElement {
    pub ty: Type,
    pub name: Option<Ident>,
}

/// `delegate* unmanaged[Cdecl]<int, void>`
#[derive(Clone, Debug)]
pub struct FunctionPointerType {
    pub is_unmanaged: bool,
    pub conventions: Vec<Ident>,
    pub parameters: Vec<RefType>,
    pub returns: RefType,
}

/// A type where `ref` or `ref readonly` may come first: that of a result, a local, a field or a property.
#[derive(Clone, Debug)]
pub struct RefType {
    pub ref_kind: RefKind,
    pub ty: Type,
}
