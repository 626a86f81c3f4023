//! `condition ? a : b` (§12.18).
//!
//! If one arm converts to the other's type, the expression has that type. If neither does, both arms wait to be
//! converted to the target type.

use rclr_syntax::{Span, ast};

use crate::TypeId;
use crate::bind::{Binder, Operand, Use};
use crate::bound::*;

#[derive(Clone)]
pub(crate) struct UnboundConditional {
    condition: Expr,
    pub arms: [Operand; 2],
    pub natural_type: Option<TypeId>,
    pub span: Span,
}

impl Binder<'_> {
    pub(crate) fn bind_conditional(
        &mut self,
        condition: &'static ast::Expr,
        arms: [&'static ast::Expr; 2],
        span: Span,
    ) -> Operand {
        let condition = self.bind_condition(condition);
        match arms.map(|arm| &arm.kind) {
            [ast::ExprKind::Ref(a), ast::ExprKind::Ref(b)] => {
                return self.ref_conditional(condition, [a, b], span).into();
            }
            [ast::ExprKind::Ref(_), _] | [_, ast::ExprKind::Ref(_)] => {
                return self.fail(8326, span, "either both arms of `?:` are `ref`, or neither is").into();
            }
            _ => {}
        }
        let arms = arms.map(|arm| self.bind_operand_or_throw(arm));
        if arms.iter().any(|arm| arm.is_error(self.cx)) {
            return self.bad_with([condition.into()].into_iter().chain(arms), span).into();
        }
        let natural_type = self.common_arm_type(&arms);

        let unbound = UnboundConditional { condition, arms, natural_type, span };
        match natural_type {
            Some(ty) => self.convert_conditional(unbound, ty).into(),
            None => Operand::Conditional(Box::new(unbound)),
        }
    }

    fn common_arm_type(&mut self, [a, b]: &[Operand; 2]) -> Option<TypeId> {
        let mut accepts = |arm: &Operand, other: &Operand| {
            arm.ty(self.cx).filter(|&ty| {
                !self.cx.is_void(ty) && (other.ty(self.cx) == Some(ty) || self.implicit_conversion(other, ty).is_some())
            })
        };
        match (accepts(a, b), accepts(b, a)) {
            (Some(first), Some(second)) if first != second => self.best_common_type(&[a, b]),
            (first, second) => first.or(second),
        }
    }

    pub(crate) fn convert_conditional(&mut self, unbound: UnboundConditional, ty: TypeId) -> Expr {
        let UnboundConditional { condition, arms, span, .. } = unbound;
        let [then, otherwise] = arms.map(|arm| Box::new(self.convert(arm, ty)));
        let constant = match (
            condition.constant.as_ref().and_then(|value| value.as_bool()),
            &then.constant,
            &otherwise.constant,
        ) {
            (Some(holds), Some(a), Some(b)) => Some(if holds { a } else { b }.clone()),
            _ => None,
        };
        Expr {
            kind: ExprKind::Conditional { condition: Box::new(condition), then, otherwise, is_ref: false },
            ty,
            span,
            constant,
        }
    }

    fn ref_conditional(&mut self, condition: Expr, arms: [&'static ast::Expr; 2], span: Span) -> Expr {
        let [then, otherwise] = arms.map(|arm| Box::new(self.bind_place(arm, Use::ReadonlyRef)));
        let ty = then.ty;
        if !self.has_exact_type(&otherwise, ty, 8327) {
            return self.bad(span);
        }
        Expr::new(ExprKind::Conditional { condition: Box::new(condition), then, otherwise, is_ref: true }, ty, span)
    }
}
