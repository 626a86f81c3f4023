//! The syntax tree: what the user wrote, without the punctuation.
//!
//! Each of the five big families ([`Expr`], [`Stmt`], [`Pattern`], [`Type`], [`Member`]) is a span and a kind.
//! Literals are already decoded. The tree is more liberal than C#: which modifiers suit a declaration, or which
//! expressions may be statements, is for the binder to say.

mod declarations;
mod expressions;
mod operators;
mod patterns;
mod statements;
mod types;

pub use declarations::*;
pub use expressions::*;
pub use operators::*;
pub use patterns::*;
pub use statements::*;
pub use types::*;

use crate::{Name, Span};

/// A name where it was written. After a syntax error it may be empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ident {
    pub name: Name,
    pub span: Span,
}

/// The keywords before a parameter, an argument, a local or a return type that make it a reference.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum RefKind {
    #[default]
    None,
    Ref,
    Out,
    In,
    RefReadonly,
}

impl RefKind {
    pub fn is_by_ref(self) -> bool {
        self != RefKind::None
    }

    pub fn is_readonly(self) -> bool {
        matches!(self, RefKind::In | RefKind::RefReadonly)
    }

    /// The modifier as written before a type, with its trailing space.
    pub fn prefix(self) -> &'static str {
        match self {
            RefKind::None => "",
            RefKind::Ref => "ref ",
            RefKind::Out => "out ",
            RefKind::In => "in ",
            RefKind::RefReadonly => "ref readonly ",
        }
    }
}
