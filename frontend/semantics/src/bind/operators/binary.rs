//! The arithmetic, shift, relational and bitwise operators (§12.10 to §12.13).

use rclr_syntax::{Span, ast};

use super::{Candidate, Op, Unresolved};
use crate::bind::{Binder, Operand};
use crate::bound::*;
use crate::constants::fold_binary;
use crate::{Constant, SpecialType, TypeId};

/// The operator that is looked up for what was written: `&&` is made from `&`, and `||` from `|`. `??` has none.
pub(crate) fn overloadable(written: ast::BinaryOp) -> Option<BinaryOp> {
    use ast::BinaryOp as Written;
    Some(match written {
        Written::Add => BinaryOp::Add,
        Written::Subtract => BinaryOp::Subtract,
        Written::Multiply => BinaryOp::Multiply,
        Written::Divide => BinaryOp::Divide,
        Written::Remainder => BinaryOp::Remainder,
        Written::ShiftLeft => BinaryOp::ShiftLeft,
        Written::ShiftRight => BinaryOp::ShiftRight,
        Written::UnsignedShiftRight => BinaryOp::UnsignedShiftRight,
        Written::And | Written::LogicalAnd => BinaryOp::And,
        Written::Or | Written::LogicalOr => BinaryOp::Or,
        Written::Xor => BinaryOp::Xor,
        Written::Equal => BinaryOp::Equal,
        Written::NotEqual => BinaryOp::NotEqual,
        Written::Less => BinaryOp::Less,
        Written::LessOrEqual => BinaryOp::LessOrEqual,
        Written::Greater => BinaryOp::Greater,
        Written::GreaterOrEqual => BinaryOp::GreaterOrEqual,
        Written::Coalesce => return None,
    })
}

impl Binder<'_> {
    /// Binds `a + b + c + ...` in a loop, since such a chain may be far deeper than the stack.
    pub(crate) fn bind_binary(&mut self, whole: &'static ast::Expr) -> Operand {
        let mut pending = Vec::new();
        let mut leftmost = whole;
        while let ast::ExprKind::Binary { op, left, right } = &leftmost.kind {
            pending.push((*op, &**right, leftmost.span));
            leftmost = left;
        }
        let first = match (&leftmost.kind, pending.last()) {
            // `(T)-x` subtracts, so a cast of a negative value needs more parentheses.
            (ast::ExprKind::Parenthesized(inner), Some((ast::BinaryOp::Subtract, ..))) => {
                self.recoding(&[119], 75, inner.span, |binder| binder.bind_operand(leftmost))
            }
            _ => self.bind_operand(leftmost),
        };
        pending.into_iter().rev().fold(first, |left, (op, right, span)| {
            let right = if op == ast::BinaryOp::Coalesce {
                self.bind_operand_or_throw(right)
            } else {
                self.bind_operand(right)
            };
            match (op, left, right) {
                // A sum of interpolated strings is one interpolated string, and may still go to a handler.
                (ast::BinaryOp::Add, Operand::Interpolated(mut left), Operand::Interpolated(right)) => {
                    left.append(*right);
                    Operand::Interpolated(left)
                }
                (op, left, right) => self.binary(op, left, right, span).into(),
            }
        })
    }

    pub(crate) fn binary(&mut self, written: ast::BinaryOp, left: Operand, right: Operand, span: Span) -> Expr {
        // Only a conditional or a switch without a type of its own takes that of the operator's parameter.
        let has_type = |binder: &Self, operand: &Operand| operand.ty(binder.cx).is_some();
        let left = if has_type(self, &left) || written == ast::BinaryOp::Coalesce { self.settle(left) } else { left };
        if left.is_error(self.cx) {
            return self.bad_with([left, right], span);
        }
        let Some(op) = overloadable(written) else { return self.coalesce(left, right, span) };

        let right = if has_type(self, &right) { self.settle(right) } else { right };
        if right.is_error(self.cx) {
            return self.bad_with([left, right], span);
        }
        let is_typeless = |operand: &&Operand| {
            matches!(operand, Operand::New(_)) || (matches!(operand, Operand::Default(_)) && !op.is_equality())
        };
        if let Some(operand) = [&left, &right].into_iter().find(is_typeless) {
            return self.typeless_operand(written.as_str(), operand, span);
        }
        if matches!(written, ast::BinaryOp::LogicalAnd | ast::BinaryOp::LogicalOr) {
            return self.short_circuit(written, op, left, right, span);
        }
        if op.is_equality() {
            return self.equality(written, op, left, right, span);
        }
        if let (BinaryOp::Add, Operand::Typed(a), Operand::Typed(b)) = (op, &left, &right)
            && let (ExprKind::ConstantSpan(first), ExprKind::ConstantSpan(second)) = (&a.kind, &b.kind)
        {
            return Expr::new(ExprKind::ConstantSpan([&first[..], second].concat()), a.ty, span);
        }
        match self.resolve_operator(Op::Binary(op), &[&left, &right]) {
            Ok(chosen) => {
                if op.is_comparison() {
                    self.warn_of_futile_comparison(op, &chosen, [&left, &right], span);
                }
                self.apply_binary(op, &chosen, left, right, span)
            }
            Err(failure) => self.binary_failure(written.as_str(), failure, left, right, span),
        }
    }

    fn equality(&mut self, written: ast::BinaryOp, op: BinaryOp, left: Operand, right: Operand, span: Span) -> Expr {
        let cx = self.cx;
        let (left, right) = match (&left, &right, left.ty(self.cx).or(right.ty(self.cx))) {
            (Operand::Null(_), Operand::Null(_), _) => {
                return self.literal(Constant::Bool(op == BinaryOp::Equal), span);
            }
            (Operand::Default(_), Operand::Default(_), _) => {
                return self.fail(8315, span, "neither side of this comparison gives `default` a type");
            }
            (Operand::Default(_), _, Some(ty)) => (self.convert(left, ty).into(), right),
            (_, Operand::Default(_), Some(ty)) => (left, self.convert(right, ty).into()),
            _ => (left, right),
        };
        let resolution = self.resolve_operator(Op::Binary(op), &[&left, &right]);
        if !resolution.as_ref().is_ok_and(|chosen| chosen.is_user_defined() && !chosen.is_lifted)
            && let (Operand::Null(_), other) | (other, Operand::Null(_)) = (&left, &right)
            && let Some(ty) = other.ty(self.cx).filter(|&ty| cx.is_nullable(ty))
        {
            return self.apply_binary(
                op,
                &Candidate::new(&[ty, ty], cx.bool(), Operands::NullableAndNull),
                left,
                right,
                span,
            );
        }
        if resolution.is_err() && self.is_tuple_operand(&left) && self.is_tuple_operand(&right) {
            return self.tuple_equality(written, left, right, span);
        }
        match resolution {
            Ok(chosen) => {
                self.warn_of_futile_comparison(op, &chosen, [&left, &right], span);
                self.apply_binary(op, &chosen, left, right, span)
            }
            Err(failure) => self.binary_failure(written.as_str(), failure, left, right, span),
        }
    }

    pub(super) fn apply_binary(
        &mut self,
        op: BinaryOp,
        chosen: &Candidate,
        left: Operand,
        right: Operand,
        span: Span,
    ) -> Expr {
        let mut left = self.convert_operand(left, chosen.params[0]);
        let right = self.convert_operand(right, chosen.params[1]);
        self.check_operator_use(chosen, span);
        let Ok(constant) = self.fold(op, chosen, &left, &right, span) else { return self.bad(span) };
        if matches!((&constant, &left.kind), (Some(Constant::String(_)), ExprKind::Binary { .. })) {
            // Keeping every prefix of a long concatenation would take quadratic space.
            left.constant = None;
        }
        let kind =
            ExprKind::Binary { op, operator: self.operator_of(chosen), left: Box::new(left), right: Box::new(right) };
        Expr { kind, ty: chosen.result, span, constant }
    }

    fn convert_operand(&mut self, operand: Operand, ty: TypeId) -> Expr {
        match operand {
            Operand::Typed(value) if value.ty == ty => value,
            _ => self.convert(operand, ty),
        }
    }

    fn fold(
        &mut self,
        op: BinaryOp,
        chosen: &Candidate,
        left: &Expr,
        right: &Expr,
        span: Span,
    ) -> Result<Option<Constant>, ()> {
        let special = self.cx.special_type(chosen.params[0]);
        let depends_on_width = op.is_shift() && matches!(special, Some(SpecialType::IntPtr | SpecialType::UIntPtr));
        if chosen.is_lifted || chosen.is_user_defined() || depends_on_width || self.cx.is_pointer(left.ty) {
            return Ok(None);
        }
        match (&left.constant, &right.constant) {
            (Some(_), Some(_)) if matches!(chosen.operands, Operands::Delegate) => Ok(None),
            (Some(a), Some(b)) => {
                self.folded_value(|is_checked| fold_binary(op, a, b, is_checked), chosen.result, span)
            }
            _ => Ok(None),
        }
    }

    pub(super) fn binary_failure(
        &mut self,
        symbol: &str,
        failure: Unresolved,
        left: Operand,
        right: Operand,
        span: Span,
    ) -> Expr {
        let operands = format!("{} and {}", self.describe(&left), self.describe(&right));
        let special = |operand: &Operand| self.cx.special_type(operand.ty(self.cx)?);
        let message = format!("there is no operator `{symbol}` for {operands}");
        match (failure, special(&left), special(&right)) {
            (Unresolved::Dynamic, ..) => return self.fail_on_dynamic(span),
            (Unresolved::AmbiguousDeclared, ..) => {
                self.error(9342, span, format!("several declared operators `{symbol}` fit {operands} equally well"))
            }
            (Unresolved::Ambiguous, ..) => {
                self.error(34, span, format!("more than one operator `{symbol}` fits {operands}"))
            }
            (_, Some(SpecialType::Decimal), Some(real)) | (_, Some(real), Some(SpecialType::Decimal))
                if real.is_floating_point() =>
            {
                self.error_with_hint(19, span, message, "cast one side, or write a decimal literal such as 1.5m");
            }
            _ => self.error(19, span, message),
        }
        self.bad_with([left, right], span)
    }
}
