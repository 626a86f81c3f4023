//! Short ways to make the common nodes.

use rclr_syntax::Span;

use super::*;
use crate::{Constant, FieldRef, MethodRef, RefKind, TypeId};

impl Expr {
    #[inline]
    pub fn new(kind: ExprKind, ty: TypeId, span: Span) -> Expr {
        Expr { kind, ty, span, constant: None }
    }

    pub fn literal(value: Constant, ty: TypeId, span: Span) -> Expr {
        Expr { kind: ExprKind::Literal, ty, span, constant: Some(value) }
    }

    pub fn local(local: LocalId, ty: TypeId, span: Span) -> Expr {
        Expr::new(ExprKind::Local(local), ty, span)
    }

    pub fn placeholder(id: PlaceholderId, ty: TypeId, span: Span) -> Expr {
        Expr::new(ExprKind::Placeholder(id), ty, span)
    }

    pub fn field(receiver: Option<Expr>, field: FieldRef, ty: TypeId, span: Span) -> Expr {
        Expr::new(ExprKind::Field { receiver: receiver.map(Box::new), field }, ty, span)
    }

    pub fn call(receiver: Option<Expr>, method: MethodRef, arguments: Vec<Argument>, ty: TypeId, span: Span) -> Expr {
        let call = Call { receiver, method, arguments, dispatch: Dispatch::Normal };
        Expr::new(ExprKind::Call(Box::new(call)), ty, span)
    }

    /// An implicit, unchecked conversion of `self`.
    pub fn convert(self, conversion: Conversion, ty: TypeId) -> Expr {
        let span = self.span;
        let kind = ExprKind::Convert { operand: Box::new(self), conversion, is_checked: false, is_explicit: false };
        Expr::new(kind, ty, span)
    }

    /// `self = value`
    pub fn assign(self, value: Expr) -> Expr {
        let (ty, span) = (self.ty, value.span);
        Expr::new(ExprKind::Assign { target: Box::new(self), value: Box::new(value) }, ty, span)
    }

    /// `self = ref value`
    pub fn assign_ref(self, value: Expr) -> Expr {
        let (ty, span) = (self.ty, value.span);
        Expr::new(ExprKind::RefAssign { target: Box::new(self), value: Box::new(value) }, ty, span)
    }

    /// `self && right` or `self || right`
    pub fn logical(self, op: LogicalOp, right: Expr) -> Expr {
        let (ty, span) = (self.ty, self.span);
        Expr::new(ExprKind::Logical { op, left: Box::new(self), right: Box::new(right) }, ty, span)
    }

    /// `self ? then : otherwise`
    pub fn choose(self, then: Expr, otherwise: Expr) -> Expr {
        let (ty, span) = (then.ty, self.span);
        let (condition, then, otherwise) = (Box::new(self), Box::new(then), Box::new(otherwise));
        Expr::new(ExprKind::Conditional { condition, then, otherwise, is_ref: false }, ty, span)
    }

    /// Runs the statements before `value`.
    pub fn sequence(locals: Vec<LocalId>, statements: Vec<Stmt>, value: Expr) -> Expr {
        if locals.is_empty() && statements.is_empty() {
            return value;
        }
        let (ty, span) = (value.ty, value.span);
        Expr::new(ExprKind::Sequence { locals, statements, value: Box::new(value) }, ty, span)
    }

    pub fn into_stmt(self) -> Stmt {
        Stmt { span: self.span, kind: StmtKind::Expr(self) }
    }

    /// Moves the expression out, so that a rewrite can put something built from it in its place.
    #[inline]
    pub fn take(&mut self) -> Expr {
        std::mem::replace(self, Expr::new(ExprKind::Default, self.ty, self.span))
    }
}

impl Stmt {
    #[inline]
    pub fn new(kind: StmtKind, span: Span) -> Stmt {
        Stmt { kind, span }
    }

    pub fn block(locals: Vec<LocalId>, statements: Vec<Stmt>, span: Span) -> Stmt {
        Stmt { kind: StmtKind::Block { locals, statements }, span }
    }

    pub fn empty(span: Span) -> Stmt {
        Stmt::block(Vec::new(), Vec::new(), span)
    }

    /// See [`Expr::take`].
    #[inline]
    pub fn take(&mut self) -> Stmt {
        std::mem::replace(self, Stmt::empty(self.span))
    }
}

impl Function {
    /// A function with no symbol, that neither awaits nor yields.
    pub fn without_parameters(return_type: TypeId, code: Stmt) -> Function {
        let (method, parameters, return_ref, span) = (None, Vec::new(), RefKind::None, code.span);
        Function {
            method,
            parameters,
            return_type,
            return_ref,
            is_async: false,
            is_static: false,
            yields: None,
            code,
            span,
        }
    }
}

impl Argument {
    /// Passes each value, by value, to the parameter at its own position.
    pub fn positional(values: impl IntoIterator<Item = Expr>) -> Vec<Argument> {
        let argument = |(parameter, value)| Argument { value, ref_kind: RefKind::None, parameter };
        values.into_iter().enumerate().map(argument).collect()
    }
}

impl Template {
    /// Lets `build` make an expression around a new placeholder.
    #[inline]
    pub fn new(input_type: TypeId, span: Span, build: impl FnOnce(Expr) -> Expr) -> Template {
        let input = PlaceholderId::fresh();
        Template { input, input_type, expr: build(Expr::placeholder(input, input_type, span)) }
    }

    /// As [`Template::new`], for a lookup that may find nothing.
    pub fn try_new(input_type: TypeId, span: Span, build: impl FnOnce(Expr) -> Option<Expr>) -> Option<Template> {
        let input = PlaceholderId::fresh();
        Some(Template { input, input_type, expr: build(Expr::placeholder(input, input_type, span))? })
    }
}
