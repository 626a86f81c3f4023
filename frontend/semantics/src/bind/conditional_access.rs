//! `a?.b`, `a?[i]` and `a?.b = c` (§12.8.8, §12.8.13).

use rclr_syntax::{Span, ast};

use super::{Binder, Operand};
use crate::bound::{Expr, ExprKind, Template};

impl Binder<'_> {
    pub(super) fn bind_conditional_access(
        &mut self,
        receiver: &'static ast::Expr,
        access: &'static ast::Expr,
        span: Span,
    ) -> Expr {
        let cx = self.cx;
        let receiver = self.bind_unchecked(receiver);
        let receiver = self.receiver_value(receiver, "?");
        if cx.is_non_nullable_value_type(receiver.ty) || cx.is_pointer(receiver.ty) {
            return self.fail(
                23,
                span,
                format!("`?` cannot be applied to `{}`, which is never null", cx.display(receiver.ty)),
            );
        }
        let access = Template::new(cx.strip_nullable(receiver.ty), receiver.span, |present| {
            self.present_receivers.extend(if let ExprKind::Placeholder(id) = present.kind { Some(id) } else { None });
            self.conditional_receiver = Some(present);
            let value = self.bind_operand(access);
            self.present_receivers.pop();
            match value {
                Operand::Typed(value)
                    if matches!(access.kind, ast::ExprKind::Increment { .. }) && !value.ty.is_error() =>
                {
                    self.fail(1059, span, "`++` and `--` cannot follow `?.`; `+= 1` and `-= 1` can")
                }
                Operand::MethodGroup(group) => {
                    self.fail(8978, group.span, "a method cannot be null, so `?.` must call it")
                }
                value => self.natural(value),
            }
        });
        let result = access.expr.ty;
        let ty = if result.is_error() {
            return self.bad(span);
        } else if cx.accepts_null(result) || cx.is_void(result) {
            result
        } else if cx.is_value_type(result) && !cx.may_be_ref_struct(result) {
            cx.nullable_of(result)
        } else {
            // The result has no null, so the whole can only be a statement.
            cx.void()
        };
        Expr::new(ExprKind::ConditionalAccess { receiver: Box::new(receiver), access: Box::new(access) }, ty, span)
    }

    /// Reports `value` if it is an `a?.b` that is used as a value, though the type of `b` has no nullable form.
    pub(super) fn report_unliftable(&mut self, value: &Operand) -> bool {
        let Operand::Typed(Expr { kind: ExprKind::ConditionalAccess { access, .. }, ty, span, .. }) = value else {
            return false;
        };
        let is_unliftable = self.cx.is_void(*ty) && !self.cx.is_void(access.expr.ty);
        if is_unliftable {
            self.error(
                8978,
                *span,
                format!("`?.` may give null, which a `{}` may not be able to hold", self.cx.display(access.expr.ty)),
            );
        }
        is_unliftable
    }
}
