//! Assignment (§12.21), and the operators that assign: `+=` and its like, `++` and `--`.

use rclr_syntax::{Span, ast};

use super::futile::is_same_variable;
use super::{Candidate, Op, Unresolved, overloadable};
use crate::bind::{Binder, EventAccess, Operand, Use};
use crate::bound::*;
use crate::{RefKind, TypeId};

impl Binder<'_> {
    pub(crate) fn bind_assignment(
        &mut self,
        op: Option<ast::BinaryOp>,
        target: &'static ast::Expr,
        value: &'static ast::Expr,
        span: Span,
    ) -> Expr {
        if let ast::ExprKind::NullForgiving(_) = target.without_parentheses().kind {
            return self.fail(8598, target.span, "what is assigned to takes no `!`; to compare, write `!=`");
        }
        if op.is_none() && is_deconstruction(target) {
            return self.bind_deconstruction(target, value, span);
        }
        // A type where a variable should be has a code of its own.
        match (self.recoding(&[119], 118, target.span, |binder| binder.bind_unchecked(target)), op) {
            (Operand::Discard(discard), None) => {
                let value = self.bind_discarded(value);
                Expr { span, ..Expr::new(ExprKind::Discard, value.ty, discard).assign(value) }
            }
            (Operand::Event(event), Some(op @ (ast::BinaryOp::Add | ast::BinaryOp::Subtract))) => {
                self.subscribe(*event, op, value, span)
            }
            (target, _) => {
                let target = self.assignable_target(target);
                self.assign(target, op, value, span)
            }
        }
    }

    /// What is assigned to. Whether it can be is checked later, when the operator is known.
    pub(crate) fn assignable_target(&mut self, operand: Operand) -> Expr {
        match operand {
            Operand::Typed(target) => target,
            Operand::Event(event) => self.event_storage(*event),
            _ => self.place(operand, Use::Assign),
        }
    }

    /// `event += handler` and `event -= handler` call the event's accessors.
    fn subscribe(&mut self, access: EventAccess, op: ast::BinaryOp, handler: &'static ast::Expr, span: Span) -> Expr {
        let EventAccess { receiver, event, dispatch, .. } = access;
        let handler = self.bind_converted(handler, self.cx.event_type(event));
        let accessor = if op == ast::BinaryOp::Add { self.cx.adder(event) } else { self.cx.remover(event) };
        let Some(method) = accessor else { return self.bad(span) };
        let call = Call { receiver, method, arguments: Argument::positional([handler]), dispatch };
        Expr::new(ExprKind::Call(Box::new(call)), self.cx.void(), span)
    }

    fn bind_discarded(&mut self, value: &'static ast::Expr) -> Expr {
        let operand = self.bind_operand(value);
        match operand.ty(self.cx) {
            Some(ty) if self.cx.is_void(ty) => {
                self.fail(8209, value.span, "this gives no value, so there is nothing to discard")
            }
            None if !matches!(operand, Operand::Conditional(_) | Operand::Switch(_) | Operand::Collection(_)) => {
                self.fail(8183, value.span, "this has no type, so the discard has none either")
            }
            _ => self.natural(operand),
        }
    }

    pub(crate) fn assign(
        &mut self,
        target: Expr,
        op: Option<ast::BinaryOp>,
        value: &'static ast::Expr,
        span: Span,
    ) -> Expr {
        match (op, &value.kind) {
            (None, ast::ExprKind::Ref(variable)) => self.assign_reference(target, variable, span),
            (None, _) => {
                let ty = if self.check_use(&target, Use::Assign) { target.ty } else { TypeId::ERROR };
                let value = self.bind_converted(value, ty);
                if is_same_variable(&target, &value) {
                    self.warning(1717, span, "this assigns a variable to itself");
                }
                Expr { span, ..target.assign(value) }
            }
            (Some(op), _) => {
                let value = self.bind_operand(value);
                if target.ty.is_error() || value.is_error(self.cx) {
                    return self.bad_with([target.into(), value], span);
                }
                self.compound_assignment(op, target, value, span)
            }
        }
    }

    /// `target = ref variable`
    pub(crate) fn assign_reference(&mut self, target: Expr, variable: &'static ast::Expr, span: Span) -> Expr {
        let is_valid = self.check_use(&target, Use::RefAssign);
        let ref_kind = match &target.kind {
            ExprKind::Local(local) => self.local(*local).ref_kind,
            ExprKind::Field { field, .. } => self.cx.field_signature(field.def).ref_kind,
            _ => RefKind::Ref,
        };
        let variable = self.recoding(&[8329], 8331, variable.span, |binder| binder.bind_reference(variable, ref_kind));
        if !is_valid || !self.has_exact_type(&variable, target.ty, 8173) {
            return self.bad_with([variable.into()], span);
        }
        Expr { span, ..target.assign_ref(variable) }
    }

    /// The operand of `ref`, which a reference of this kind is to point at.
    pub(crate) fn bind_reference(&mut self, variable: &'static ast::Expr, ref_kind: RefKind) -> Expr {
        self.bind_place(variable, if ref_kind.is_readonly() { Use::ReadonlyRef } else { Use::Ref })
    }

    fn compound_assignment(&mut self, written: ast::BinaryOp, target: Expr, value: Operand, span: Span) -> Expr {
        let Some(op) = overloadable(written) else {
            let is_valid = self.check_use(&target, Use::ReadWrite);
            return if is_valid { self.coalesce_assignment(target, value, span) } else { self.bad_with([value], span) };
        };
        let symbol = format!("{}=", written.as_str());

        if matches!(value, Operand::Default(_) | Operand::New(_)) {
            return self.typeless_operand(&symbol, &value, span);
        }
        match self.resolve_update(Op::Binary(op), &target, Some(&value), span) {
            Ok(Update::InPlace(call)) => in_place(target, call, span),
            Ok(Update::Replace(chosen)) if self.check_use(&target, Use::ReadWrite) => {
                let ty = target.ty;
                let update = Template::new(ty, target.span, |old| self.compound_update(op, &chosen, old, value, span));
                replace(target, update, false, span)
            }
            Ok(Update::Replace(_)) => self.bad_with([value], span),
            Err(_)
                if value.is_function()
                    && self.cx.is_delegate(target.ty)
                    && self.implicit_conversion(&value, target.ty).is_none() =>
            {
                self.convert(value, target.ty)
            }
            Err(failure) => self.binary_failure(&symbol, failure, target.into(), value, span),
        }
    }

    /// `old op value`, converted back. A predefined operator's result is cast if need be: `b += 1` works on a `byte`.
    fn compound_update(&mut self, op: BinaryOp, chosen: &Candidate, old: Expr, value: Operand, span: Span) -> Expr {
        let ty = old.ty;
        let needs_cast = !chosen.is_user_defined()
            && !self.converts(chosen.result, ty)
            && self.conversions().explicit(chosen.result, ty).is_some();
        if needs_cast && !op.is_shift() && self.implicit_conversion(&value, ty).is_none() {
            return self.convert(value, ty);
        }
        let result = self.apply_binary(op, chosen, old.into(), value, span).into();
        if needs_cast { self.cast(result, ty, span) } else { self.convert(result, ty) }
    }

    /// `gives_old_value` holds for `x++`, unless it is a whole statement.
    pub(crate) fn bind_increment(
        &mut self,
        written: ast::IncrementOp,
        gives_old_value: bool,
        target: &'static ast::Expr,
        span: Span,
    ) -> Expr {
        let op = if written == ast::IncrementOp::Increment { UnaryOp::Increment } else { UnaryOp::Decrement };
        let target = self.bind_unchecked(target);
        let target = self.assignable_target(target);
        if target.ty.is_error() {
            return target;
        }
        let update = if gives_old_value {
            self.resolve_operator(Op::Unary(op), &[&stand_in(&target)]).map(Update::Replace)
        } else {
            self.resolve_update(Op::Unary(op), &target, None, span)
        };
        match update {
            Ok(Update::InPlace(call)) => in_place(target, call, span),
            _ if !self.check_use(&target, Use::Increment) => self.bad(span),
            Ok(Update::Replace(chosen)) => {
                let update = Template::new(target.ty, target.span, |old| {
                    let stepped = self.apply_unary(op, &chosen, old.into(), span);
                    self.convert(stepped.into(), target.ty)
                });
                replace(target, update, gives_old_value, span)
            }
            Err(failure) => self.unary_failure(written.as_str(), failure, target.into(), span),
        }
    }

    /// An instance operator comes before a static one, and either comes before an extension's.
    fn resolve_update(
        &mut self,
        op: Op,
        target: &Expr,
        value: Option<&Operand>,
        span: Span,
    ) -> Result<Update, Unresolved> {
        if let Some(call) = self.in_place_operator(op, target.ty, value, span)
            && self.allows(target, Use::Ref)
        {
            return Ok(Update::InPlace(call));
        }
        let old = stand_in(target);
        let operands: Vec<_> = [&old].into_iter().chain(value).collect();
        self.resolve_own_operator(op, &operands).map(Update::Replace).or_else(|failure| {
            match self.in_place_extension(op, target.ty, value, span) {
                Some(call) if self.allows(target, Use::Ref) => Ok(Update::InPlace(call)),
                _ => self.extension_operator(op, &operands).map(Update::Replace).ok_or(failure),
            }
        })
    }
}

/// How a compound assignment changes its target.
enum Update {
    InPlace(Template),
    Replace(Candidate),
}

/// An operand with the type of `target`, for overload resolution.
fn stand_in(target: &Expr) -> Operand {
    Expr::placeholder(PlaceholderId::fresh(), target.ty, target.span).into()
}

fn in_place(target: Expr, call: Template, span: Span) -> Expr {
    let ty = target.ty;
    Expr::new(ExprKind::InPlaceAssign { target: Box::new(target), call: Box::new(call) }, ty, span)
}

fn replace(target: Expr, update: Template, is_postfix: bool, span: Span) -> Expr {
    let ty = target.ty;
    Expr::new(ExprKind::CompoundAssign { target: Box::new(target), update: Box::new(update), is_postfix }, ty, span)
}

fn is_deconstruction(target: &ast::Expr) -> bool {
    matches!(target.kind, ast::ExprKind::Tuple(_) | ast::ExprKind::Declaration { .. })
}
