//! `__makeref`, `__refvalue` and `__reftype`, which are in no standard. A `TypedReference` is the address of a variable,
//! with its type, and they stand for the instructions that make one and take it apart.

use rclr_syntax::{Name, Span, ast};

use super::{Argument, Binder, Use};
use crate::SpecialType;
use crate::bound::{Expr, ExprKind};

impl Binder<'_> {
    pub(super) fn bind_make_reference(&mut self, variable: &'static ast::Expr, span: Span) -> Expr {
        let variable = self.bind_place(variable, Use::Ref);
        if self.cx.is_restricted(variable.ty) {
            return self.fail(1601, span, "a typed reference cannot refer to a variable of this type");
        }
        Expr::new(ExprKind::MakeReference(Box::new(variable)), self.cx.special(SpecialType::TypedReference), span)
    }

    pub(super) fn bind_referenced(&mut self, reference: &'static ast::Expr, ty: &ast::Type, span: Span) -> Expr {
        let reference = self.bind_converted(reference, self.cx.special(SpecialType::TypedReference));
        Expr::new(ExprKind::Referenced(Box::new(reference)), self.bind_type(ty), span)
    }

    pub(super) fn bind_referenced_type(&mut self, reference: &'static ast::Expr, span: Span) -> Expr {
        let ty = self.cx.special(SpecialType::TypedReference);
        let reference = Argument::value(self.bind_converted(reference, ty));
        self.call_static(ty, Name::new("GetTargetType"), &[], vec![reference], span)
    }
}
