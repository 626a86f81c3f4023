//! `??` (§12.15) and `??=`.

use rclr_syntax::Span;

use super::Unresolved;
use crate::TypeId;
use crate::bind::{Binder, Operand};
use crate::bound::*;

impl Binder<'_> {
    pub(super) fn coalesce(&mut self, left: Operand, right: Operand, span: Span) -> Expr {
        if right.is_error(self.cx) {
            return self.bad_with([left, right], span);
        }
        let left = match (left, right.ty(self.cx)) {
            (left @ Operand::Null(_), Some(ty)) if self.cx.accepts_null(ty) => self.convert(left, ty),
            (left @ (Operand::Default(_) | Operand::New(_)), _) => self.natural(left),
            (left, _) if left.ty(self.cx).is_some_and(|ty| self.may_be_null(ty)) => self.natural(left),
            (left, _) => return self.binary_failure("??", Unresolved::NoneApplies, left, right, span),
        };
        if left.ty.is_error() {
            return self.bad_with([right], span);
        }
        let Some((input, ty)) = self.coalesced_type(left.ty, &right) else {
            return self.binary_failure("??", Unresolved::NoneApplies, left.into(), right, span);
        };
        let when_present = Box::new(Template::new(input, left.span, |value| self.convert(value.into(), ty)));
        let right = Box::new(self.convert(right, ty));
        Expr::new(ExprKind::Coalesce { left: Box::new(left), when_present, right }, ty, span)
    }

    /// The type in which a left value that is present gets converted, and the type of the result.
    fn coalesced_type(&mut self, left: TypeId, right: &Operand) -> Option<(TypeId, TypeId)> {
        let unwrapped = self.cx.strip_nullable(left);
        if let Some(ty) = [unwrapped, left].into_iter().find(|&ty| self.implicit_conversion(right, ty).is_some()) {
            return Some((ty, ty));
        }
        let ty = right.ty(self.cx)?;
        [unwrapped, left].into_iter().find(|&input| self.converts(input, ty)).map(|input| (input, ty))
    }

    pub(super) fn coalesce_assignment(&mut self, target: Expr, value: Operand, span: Span) -> Expr {
        let choices = [self.cx.strip_nullable(target.ty), target.ty];
        let ty = choices.into_iter().find(|&ty| self.implicit_conversion(&value, ty).is_some());
        let Some(ty) = ty.filter(|_| self.may_be_null(target.ty)) else {
            return self.binary_failure("??=", Unresolved::NoneApplies, target.into(), value, span);
        };
        let value = Box::new(self.convert(value, ty));
        Expr::new(ExprKind::CoalesceAssign { target: Box::new(target), value }, ty, span)
    }

    fn may_be_null(&self, ty: TypeId) -> bool {
        !self.cx.is_non_nullable_value_type(ty) && !self.cx.is_pointer(ty) && !self.cx.is_void(ty)
    }
}
