//! `^index` and `start..end`, which make a `System.Index` and a `System.Range`.

use rclr_syntax::{Span, ast};

use crate::bind::{Binder, Operand};
use crate::bound::*;
use crate::{TypeId, WellKnownType};

impl Binder<'_> {
    pub(crate) fn bind_from_end(&mut self, operand: &'static ast::Expr, span: Span) -> Expr {
        let operand = self.bind_maybe_lifted(operand, self.cx.int());
        let ty = self.lifted_if(self.cx.is_nullable(operand.ty), self.known_type(WellKnownType::Index, &[]));
        Expr::new(ExprKind::FromEnd(Box::new(operand)), ty, span)
    }

    pub(crate) fn bind_range(
        &mut self,
        start: Option<&'static ast::Expr>,
        end: Option<&'static ast::Expr>,
        span: Span,
    ) -> Expr {
        let index = self.known_type(WellKnownType::Index, &[]);
        let [start, end] = [start, end].map(|bound| bound.map(|bound| Box::new(self.bind_maybe_lifted(bound, index))));
        let is_lifted = start.iter().chain(&end).any(|bound| self.cx.is_nullable(bound.ty));
        let ty = self.lifted_if(is_lifted, self.known_type(WellKnownType::Range, &[]));
        Expr::new(ExprKind::Range { start, end }, ty, span)
    }

    /// Converts to `ty`, or to `ty?` if the operand is nullable.
    fn bind_maybe_lifted(&mut self, operand: &'static ast::Expr, ty: TypeId) -> Expr {
        let operand: Operand = self.bind_operand(operand);
        let ty = self.lifted_if(operand.ty(self.cx).is_some_and(|ty| self.cx.is_nullable(ty)), ty);
        self.convert(operand, ty)
    }

    fn lifted_if(&self, is_lifted: bool, ty: TypeId) -> TypeId {
        if is_lifted { self.cx.nullable_of(ty) } else { ty }
    }
}
