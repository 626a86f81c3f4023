//! Expressions that have been bound as far as they can be without knowing where they go.
//!
//! `null`, `x => x + 1` and `[1, 2]` have no type until they are converted to one, and overload resolution tries them
//! against several. So binding an expression gives an [`Operand`], and only a conversion makes a bound [`Expr`] of it.

use std::rc::Rc;

use rclr_syntax::{Name, Span, ast};

use super::{
    MethodGroup, UnboundCollection, UnboundConditional, UnboundInterpolation, UnboundLambda, UnboundNew,
    UnboundStackAlloc, UnboundSwitch, UnboundTuple,
};
use crate::bound::{Dispatch, Expr, LocalId};
use crate::conversions::ConversionKind;
use crate::{Compilation, Constant, EventRef, MethodRef, NamespaceId, Param, RefKind, TypeId, WellKnownType};

#[derive(Clone)]
pub(crate) enum Operand {
    Typed(Expr),
    Null(Span),
    Default(Span),
    /// `throw exception`
    Throw(Box<Expr>, Span),
    Lambda(Rc<UnboundLambda>),
    MethodGroup(Rc<MethodGroup>),
    /// `&Method`
    AddressOfGroup(Rc<MethodGroup>),
    /// `out var name`, whose local waits for its type.
    OutVariable(LocalId, Span),
    /// `_` or `out var _`
    Discard(Span),
    /// An event, where `+=` or `-=` may follow.
    Event(Box<EventAccess>),
    New(Box<UnboundNew>),
    Conditional(Box<UnboundConditional>),
    Switch(Box<UnboundSwitch>),
    Tuple(Box<UnboundTuple>),
    Collection(Box<UnboundCollection>),
    Interpolated(Box<UnboundInterpolation>),
    StackAlloc(Box<UnboundStackAlloc>),
}

#[derive(Clone)]
pub(crate) struct EventAccess {
    pub receiver: Option<Expr>,
    pub event: EventRef,
    pub dispatch: Dispatch,
    pub span: Span,
}

impl From<Expr> for Operand {
    fn from(expr: Expr) -> Self {
        Self::Typed(expr)
    }
}

impl Operand {
    pub fn span(&self) -> Span {
        match self {
            Self::Typed(expr) => expr.span,
            Self::Null(span) | Self::Default(span) | Self::Discard(span) => *span,
            Self::Throw(_, span) | Self::OutVariable(_, span) => *span,
            Self::Lambda(lambda) => lambda.span,
            Self::MethodGroup(group) | Self::AddressOfGroup(group) => group.span,
            Self::Event(it) => it.span,
            Self::New(it) => it.span,
            Self::Conditional(it) => it.span,
            Self::Switch(it) => it.span,
            Self::Tuple(it) => it.span,
            Self::Collection(it) => it.span,
            Self::Interpolated(it) => it.span,
            Self::StackAlloc(it) => it.span,
        }
    }

    /// The type that the expression has by itself. A lambda's natural delegate type does not count.
    pub fn ty(&self, cx: &Compilation) -> Option<TypeId> {
        match self {
            Self::Typed(expr) => Some(expr.ty),
            Self::Conditional(it) => it.natural_type,
            Self::Switch(it) => it.natural_type,
            Self::Tuple(it) => it.natural_type,
            Self::Interpolated(_) => Some(cx.string()),
            Self::StackAlloc(it) => Some(cx.well_known_type(WellKnownType::Span, &[it.element_type], it.span)),
            _ => None,
        }
    }

    pub fn constant(&self) -> Option<&Constant> {
        if let Self::Typed(expr) = self { expr.constant.as_ref() } else { None }
    }

    /// Whether binding failed, which has been reported.
    pub fn is_error(&self, cx: &Compilation) -> bool {
        self.ty(cx).is_some_and(|ty| cx.has_error(ty))
    }

    /// Whether this is a lambda or a method group.
    pub fn is_function(&self) -> bool {
        matches!(self, Self::Lambda(_) | Self::MethodGroup(_))
    }
}

/// What a name, or a chain of names, turns out to be (§12.2.1).
pub(crate) enum Meaning {
    Value(Operand),
    Type(TypeId, Span),
    Namespace(NamespaceId, Span),
}

impl From<Expr> for Meaning {
    fn from(expr: Expr) -> Self {
        Self::Value(expr.into())
    }
}

/// An argument as written, before it is matched to a parameter.
#[derive(Clone)]
pub(crate) struct Argument {
    pub name: Option<ast::Ident>,
    pub ref_kind: RefKind,
    pub value: Operand,
    /// Where the value is written, which `[CallerArgumentExpression]` quotes.
    pub span: Span,
}

impl Argument {
    pub fn value(value: impl Into<Operand>) -> Self {
        Self::passed(RefKind::None, value)
    }

    pub fn passed(ref_kind: RefKind, value: impl Into<Operand>) -> Self {
        let value = value.into();
        Self { name: None, ref_kind, span: value.span(), value }
    }

    pub fn label(&self) -> Option<Name> {
        self.name.map(|ident| ident.name)
    }
}

/// What a lambda gives back, for some choice of parameter types.
#[derive(Clone, Default)]
pub(crate) struct LambdaResult {
    /// The inferred return type (§12.6.3.13), with `Task` around it for an async lambda.
    pub ty: Option<TypeId>,
    pub ref_kind: RefKind,
    /// The values of the `return` statements, or the body if that is an expression.
    pub values: Rc<[Operand]>,
}

/// The questions about operands that overload resolution and type inference cannot answer by looking at them, because
/// the answer takes more binding. Asking changes nothing and reports nothing.
pub(crate) trait Oracle<'c> {
    fn compilation(&self) -> &'c Compilation;

    fn conversion(&mut self, value: &Operand, to: TypeId) -> Option<ConversionKind>;

    fn lambda_result(&mut self, lambda: &UnboundLambda, parameters: &[Param]) -> LambdaResult;

    /// The method of `group` that arguments like `parameters` would call.
    fn method_for(&mut self, group: &MethodGroup, parameters: &[Param]) -> Option<MethodRef>;

    /// The natural delegate type of a lambda or a method group.
    fn function_type(&mut self, function: &Operand) -> Option<TypeId>;

    /// The element type, if a collection expression can make a `ty`.
    fn element_type(&mut self, ty: TypeId) -> Option<TypeId>;
}
