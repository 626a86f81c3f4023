//! Operators on `T?`.
//!
//! ```text
//! a + b     =>    a.HasValue && b.HasValue ? new int?(a.GetValueOrDefault() + b.GetValueOrDefault()) : null
//! a < b     =>    a.HasValue && b.HasValue && a.GetValueOrDefault() < b.GetValueOrDefault()
//! a == b    =>    a.HasValue == b.HasValue && (!a.HasValue || a.GetValueOrDefault() == b.GetValueOrDefault())
//! ```

use rclr_semantics::bound::*;
use rclr_semantics::{Constant, TypeId};

use super::Rewriter;
use crate::make::Steps;

/// An evaluated operand. One that cannot be null needs no test.
struct Opened {
    has_value: Option<Expr>,
    value: Expr,
}

impl Rewriter<'_> {
    /// Gives null if any operand is null, and otherwise what `operation` makes of their values.
    pub(super) fn lift<const N: usize>(
        &self,
        operands: [Expr; N],
        ty: TypeId,
        operation: impl FnOnce([Expr; N]) -> Expr,
    ) -> Expr {
        let mut steps = Steps::default();
        let mut opened = operands.map(|operand| self.open(&mut steps, operand));
        let all_present = all(opened.iter_mut().filter_map(|operand| operand.has_value.take()));
        let result = self.wrap(operation(opened.map(|operand| operand.value)), ty);
        steps.then(match all_present {
            Some(test) => test.choose(result, self.default(ty)),
            None => result,
        })
    }

    fn open(&self, steps: &mut Steps, operand: Expr) -> Opened {
        let operand = match operand.kind {
            ExprKind::Convert { operand, conversion: Conversion::Wrap, .. } => *operand,
            _ => operand,
        };
        let saved = self.save(steps, self.lower(operand));
        let has_value = self.cx.is_nullable(saved.ty).then(|| self.is_present(saved.clone()));
        Opened { has_value, value: self.present_value(saved) }
    }

    pub(super) fn lifted_binary(&self, op: BinaryOp, operator: Operator, left: Expr, right: Expr, ty: TypeId) -> Expr {
        let result = self.cx.strip_nullable(ty);
        let operation = |[left, right]: [Expr; 2]| self.binary_on_values(op, operator, left, right, result);
        let is_primitive = matches!(operator.operands, Operands::Primitive);
        if is_primitive && result == self.cx.bool() && matches!(op, BinaryOp::And | BinaryOp::Or) {
            return self.three_valued(op, left, right);
        }
        if !op.is_comparison() {
            return self.lift([left, right], ty, operation);
        }
        let mut steps = Steps::default();
        let [left, right] = [left, right].map(|operand| self.open(&mut steps, operand));
        let comparison = operation([left.value, right.value]);
        // Whether the values must be compared, and the answer if they need not be.
        let both = all(left.has_value.clone().into_iter().chain(right.has_value.clone()));
        let otherwise = match (left.has_value, right.has_value) {
            (Some(left), Some(right)) if op.is_equality() => self.binary(op, left, right),
            _ => self.bool(op == BinaryOp::NotEqual),
        };
        steps.then(match (both, &otherwise.constant) {
            (None, _) => comparison,
            (Some(both), Some(Constant::Bool(false))) => both.logical(LogicalOp::And, comparison),
            (Some(both), _) => both.choose(comparison, otherwise),
        })
    }

    /// `&` and `|` on `bool?`, where null means "unknown". The result is always one of the operands.
    fn three_valued(&self, op: BinaryOp, left: Expr, right: Expr) -> Expr {
        let mut steps = Steps::default();
        let [left, right] = [left, right].map(|operand| self.store(&mut steps, "operand", self.lower(operand)));
        let is_true = |operand: &Expr| self.present_value(operand.clone());
        let is_false =
            |operand: &Expr| self.is_present(operand.clone()).logical(LogicalOp::And, self.not(is_true(operand)));
        let right_decides = match op {
            BinaryOp::And => is_true(&left).logical(LogicalOp::Or, is_false(&right)),
            _ => is_false(&left).logical(LogicalOp::Or, is_true(&right)),
        };
        steps.then(right_decides.choose(right, left))
    }

    pub(super) fn null_comparison(&self, op: BinaryOp, left: Expr, right: Expr) -> Expr {
        let is_null = matches!(left.kind, ExprKind::Default) || matches!(left.constant, Some(Constant::Null));
        let has_value = self.is_present(self.lower(if is_null { right } else { left }));
        if op == BinaryOp::Equal { self.not(has_value) } else { has_value }
    }
}

/// `a && b && ...`, if there are any tests.
pub(super) fn all(tests: impl IntoIterator<Item = Expr>) -> Option<Expr> {
    tests.into_iter().reduce(|left, right| left.logical(LogicalOp::And, right))
}
