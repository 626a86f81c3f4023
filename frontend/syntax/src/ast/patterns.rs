//! Patterns, and the variables that they declare.

use super::{BinaryOp, Expr, Ident, Type};
use crate::Span;

#[derive(Clone, Debug)]
pub struct Pattern {
    pub kind: PatternKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum PatternKind {
    /// `_`. Alone after `is` or `case` it is an ordinary name instead.
    Discard,
    /// An expression that cannot be a type.
    Constant(Expr),
    /// `int`, `T[]`, `Color.Red`. A name may turn out to be a constant: see [`Type::to_expr`].
    Type(Type),
    /// `T x`
    Declaration {
        ty: Type,
        designation: Designation,
    },
    /// `var x`, `var (x, y)`
    Var(Designation),
    Recursive(Box<RecursivePattern>),
    /// `[first, .., last] x`
    List {
        elements: Vec<Pattern>,
        designation: Option<Designation>,
    },
    /// `..` or `.. pattern`
    Slice(Option<Box<Pattern>>),
    /// `< 5`
    Relational {
        op: BinaryOp,
        value: Expr,
    },
    Not(Box<Pattern>),
    /// Two or more.
    And(Vec<Pattern>),
    /// Two or more.
    Or(Vec<Pattern>),
    Parenthesized(Box<Pattern>),
}

/// `T(positional) { properties } x`, with at least one of the two lists.
#[derive(Clone, Debug)]
pub struct RecursivePattern {
    pub ty: Option<Type>,
    pub positional: Option<Vec<Subpattern>>,
    pub properties: Option<Vec<Subpattern>>,
    pub designation: Option<Designation>,
}

/// `A.B: pattern`
#[derive(Clone, Debug)]
pub struct Subpattern {
    /// The names before the colon. Only a positional subpattern may have none.
    pub path: Vec<Ident>,
    pub pattern: Pattern,
}

#[derive(Clone, Debug)]
pub enum Designation {
    Single(Ident),
    Discard(Span),
    Tuple(Vec<Designation>, Span),
}

impl Designation {
    pub fn span(&self) -> Span {
        match self {
            Designation::Single(ident) => ident.span,
            Designation::Discard(span) | Designation::Tuple(_, span) => *span,
        }
    }
}
