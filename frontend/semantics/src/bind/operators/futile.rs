//! Warnings about comparisons and assignments that are valid, but whose outcome is known before they run.

use rclr_syntax::Span;

use super::Candidate;
use crate::bind::{Binder, Operand};
use crate::bound::*;
use crate::{Constant, SpecialType};

impl Binder<'_> {
    pub(super) fn warn_of_futile_comparison(
        &mut self,
        op: BinaryOp,
        chosen: &Candidate,
        sides: [&Operand; 2],
        span: Span,
    ) {
        let types = sides.map(|side| side.ty(self.cx));
        let (string, object) = (Some(self.cx.string()), Some(self.cx.object()));
        match sides {
            [Operand::Null(_), other] | [other, Operand::Null(_)] if chosen.is_lifted && op.is_equality() => {
                let code = if chosen.is_user_defined() { 8073 } else { 472 };
                self.warning(code, span, format!("a value of type {} is never null", self.describe(other)));
            }
            [Operand::Null(_), _] | [_, Operand::Null(_)] if chosen.is_lifted => {
                self.warning(464, span, "nothing is less or greater than null, so this is always false");
            }
            [Operand::Typed(a), Operand::Typed(b)] if is_same_variable(a, b) => {
                self.warning(1718, span, "this compares a variable with itself");
            }
            [Operand::Typed(a), Operand::Typed(b)] if self.cannot_hold(a, b) || self.cannot_hold(b, a) => {
                self.warning(652, span, "the constant is out of the other side's range, so the result never varies");
            }
            _ if [[object, string], [string, object]].contains(&types)
                && !chosen.is_user_defined()
                && !sides.into_iter().any(is_cast) =>
            {
                let code = if types[0] == object { 252 } else { 253 };
                self.warning(code, span, "this compares references, not text, because one side has the type `object`");
            }
            _ => {}
        }
    }

    /// Whether `limit` is an integer constant that the integer type of `value` has no room for.
    fn cannot_hold(&self, value: &Expr, limit: &Expr) -> bool {
        let is_sized = |ty: &SpecialType| ty.is_integer() && ty.size().is_some();
        let ty = self.cx.special_type(value.ty).filter(|ty| is_sized(ty) && value.constant.is_none());
        let limit = limit.constant.as_ref().and_then(Constant::as_integer);
        ty.zip(limit)
            .is_some_and(|(ty, limit)| Constant::integer(ty, limit).and_then(|it| it.as_integer()) != Some(limit))
    }
}

fn is_cast(side: &Operand) -> bool {
    matches!(side, Operand::Typed(Expr { kind: ExprKind::Convert { is_explicit: true, .. }, .. }))
}

pub(super) fn is_same_variable(a: &Expr, b: &Expr) -> bool {
    match (&a.kind, &b.kind) {
        _ if a.constant.is_some() => false,
        (ExprKind::Local(a), ExprKind::Local(b)) => a == b,
        (ExprKind::This, ExprKind::This) => true,
        (ExprKind::Field { receiver: left, field: a }, ExprKind::Field { receiver: right, field: b }) => {
            a == b && left.as_ref().zip(right.as_ref()).is_none_or(|(left, right)| is_same_variable(left, right))
        }
        _ => false,
    }
}
