//! Method groups: a name that stands for methods, until arguments or a delegate type say which.

use std::borrow::Cow;

use rclr_syntax::{Diagnostic, Name, Span};

use crate::bind::{Argument, Binder, This};
use crate::bound::{Expr, ExprKind};
use crate::overloads::Candidate;
use crate::{Compilation, MethodRef, TypeId};

#[derive(Clone)]
pub(crate) struct MethodGroup {
    pub name: Name,
    pub type_args: Vec<TypeId>,
    /// What member lookup found. It may be nothing, if there are extension methods.
    pub methods: Vec<Candidate>,
    pub receiver: Receiver,
    pub may_extend: bool,
    pub name_span: Span,
    pub span: Span,
}

/// What stands before a member's name.
#[derive(Clone)]
pub(crate) enum Receiver {
    /// A local function needs nothing.
    None,
    /// A simple name: `this` if the member needs it.
    Implicit,
    Value(Box<Expr>),
    Base(Box<Expr>),
    Type(TypeId),
    /// A name that is both a value and that value's type. The diagnostics apply if the value is used.
    Either(Box<Expr>, Vec<Diagnostic>),
}

impl MethodGroup {
    /// The group of just `method`.
    pub fn of(cx: &Compilation, receiver: Receiver, method: MethodRef, span: Span) -> Self {
        let (name, methods) = (cx.header(method.def).name, vec![method.into()]);
        Self { name, type_args: Vec::new(), methods, receiver, may_extend: false, name_span: span, span }
    }
}

impl Receiver {
    pub fn value(&self) -> Option<&Expr> {
        match self {
            Self::Value(value) | Self::Base(value) | Self::Either(value, _) => Some(value),
            Self::None | Self::Implicit | Self::Type(_) => None,
        }
    }

    pub fn ty(&self) -> Option<TypeId> {
        if let Self::Type(ty) = self { Some(*ty) } else { self.value().map(|value| value.ty) }
    }

    /// Stands in for the receiver while extension members are tried. It is not the expression itself, because copying
    /// that at every link of a chain of calls would take quadratic time.
    pub fn as_argument(&self, span: Span) -> Option<Argument> {
        let span = self.value().map_or(span, |value| value.span);
        Some(Argument::value(Expr::new(ExprKind::Default, self.ty()?, span)))
    }
}

impl Binder<'_> {
    /// The methods that go with the receiver: static ones for a type, instance ones for a value.
    pub(in crate::bind) fn usable_methods<'g>(&self, group: &'g MethodGroup) -> Cow<'g, [Candidate]> {
        let wants_static = match group.receiver {
            Receiver::Value(_) | Receiver::Base(_) => false,
            Receiver::Type(_) => true,
            Receiver::Implicit if self.context.this != This::Available => true,
            _ => return group.methods[..].into(),
        };
        let is_usable = |it: &Candidate| self.cx.header(it.member).is_static() == wants_static;
        match group.methods.iter().all(is_usable) {
            true => group.methods[..].into(),
            false => group.methods.iter().copied().filter(is_usable).collect(),
        }
    }
}
