//! The unary operators `+`, `-`, `!` and `~` (§12.9).

use rclr_syntax::{Span, ast};

use super::{Candidate, Op, Unresolved};
use crate::SpecialType;
use crate::bind::{Binder, Operand};
use crate::bound::*;
use crate::constants::fold_unary;

impl Binder<'_> {
    pub(crate) fn bind_unary(&mut self, written: ast::UnaryOp, operand: &'static ast::Expr, span: Span) -> Expr {
        let op = match written {
            ast::UnaryOp::Plus => UnaryOp::Plus,
            ast::UnaryOp::Minus => UnaryOp::Negate,
            ast::UnaryOp::Not => UnaryOp::Not,
            ast::UnaryOp::Complement => UnaryOp::Complement,
        };
        let operand = self.bind_operand(operand);
        let operand = self.settle(operand);
        if operand.is_error(self.cx) {
            return self.bad_with([operand], span);
        }
        if matches!(operand, Operand::Null(_) | Operand::Default(_) | Operand::New(_)) {
            return self.typeless_operand(written.as_str(), &operand, span);
        }
        match self.resolve_operator(Op::Unary(op), &[&operand]) {
            Ok(chosen) => self.apply_unary(op, &chosen, operand, span),
            Err(failure) => self.unary_failure(written.as_str(), failure, operand, span),
        }
    }

    pub(super) fn apply_unary(&mut self, op: UnaryOp, chosen: &Candidate, operand: Operand, span: Span) -> Expr {
        let operand = self.convert(operand, chosen.params[0]);
        self.check_operator_use(chosen, span);
        // The complement of a native integer depends on its width.
        let is_native = matches!(self.cx.special_type(chosen.result), Some(SpecialType::IntPtr | SpecialType::UIntPtr));
        let can_fold = !(chosen.is_user_defined() || chosen.is_lifted || is_native && op == UnaryOp::Complement);
        let constant = match operand.constant.as_ref().filter(|_| can_fold) {
            Some(value) => self.folded_value(|is_checked| fold_unary(op, value, is_checked), chosen.result, span),
            None => Ok(None),
        };
        let Ok(constant) = constant else { return self.bad(span) };
        let kind = ExprKind::Unary { op, operator: self.operator_of(chosen), operand: Box::new(operand) };
        Expr { kind, ty: chosen.result, span, constant }
    }

    pub(super) fn unary_failure(&mut self, symbol: &str, failure: Unresolved, operand: Operand, span: Span) -> Expr {
        let what = self.describe(&operand);
        match failure {
            Unresolved::NoneApplies => self.error(23, span, format!("there is no operator `{symbol}` for {what}")),
            Unresolved::Dynamic => return self.fail_on_dynamic(span),
            Unresolved::Ambiguous | Unresolved::AmbiguousDeclared => {
                self.error(35, span, format!("more than one operator `{symbol}` fits {what}"))
            }
        }
        self.bad_with([operand], span)
    }

    pub(super) fn typeless_operand(&mut self, symbol: &str, operand: &Operand, span: Span) -> Expr {
        let message = format!("{} has no type here, so `{symbol}` cannot be applied to it", self.describe(operand));
        self.fail(8310, span, message)
    }

    /// Reports what is wrong with using the operator that was chosen.
    pub(super) fn check_operator_use(&mut self, chosen: &Candidate, span: Span) {
        let is_void_pointer = |&ty| self.cx.pointee(ty).is_some_and(|pointee| self.cx.is_void(pointee));
        match chosen.operands {
            Operands::Pointer if chosen.params.iter().any(is_void_pointer) => {
                self.error(242, span, "a `void*` has no element size, so it allows no arithmetic");
            }
            Operands::UserDefined { method, .. } => self.check_obsolete(method.def.into(), span),
            _ => {}
        }
    }
}
