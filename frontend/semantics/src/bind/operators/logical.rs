//! Conditions (§12.24), and the operators `&&` and `||` (§12.14).

use rclr_syntax::{Span, ast};

use super::{Candidate, Op, Unresolved};
use crate::bind::{Binder, Operand};
use crate::bound::*;
use crate::{Constant, TypeId};

impl Binder<'_> {
    pub(crate) fn bind_condition(&mut self, condition: &'static ast::Expr) -> Expr {
        let operand = self.bind_operand(condition);
        let bound = self.truth_of(operand, true);
        if let ExprKind::Assign { value, .. } = &bound.kind
            && matches!(value.constant, Some(Constant::Bool(_)))
        {
            self.warning(665, bound.span, "this condition assigns a constant; `==` would compare with it");
        }
        bound
    }

    /// Converts to `bool`, or else asks `operator true`. With `sense` false it negates `operator false` instead.
    pub(super) fn truth_of(&mut self, operand: Operand, sense: bool) -> Expr {
        let bool = self.cx.bool();
        let span = operand.span();
        if let Some(ty) = operand.ty(self.cx).filter(|&ty| ty != bool && !ty.is_error())
            && self.implicit_conversion(&operand, bool).is_none()
            && let Some(test) = self.truth_operator(sense, ty, span)
        {
            let value = self.natural(operand);
            let test =
                Expr::new(ExprKind::Let { bindings: vec![(test.input, value)], body: Box::new(test.expr) }, bool, span);
            return if sense { test } else { negation(test) };
        }
        self.convert(operand, bool)
    }

    /// A call of `operator true` or `operator false` on a value of type `ty`.
    fn truth_operator(&mut self, sense: bool, ty: TypeId, span: Span) -> Option<Template> {
        Template::try_new(ty, span, |value| {
            let value = Operand::from(value);
            let chosen = self.resolve_operator(Op::Truth(sense), &[&value]).ok()?;
            let Operands::UserDefined { method, constrained_to } = chosen.operands else { return None };
            let argument = self.convert(value, chosen.params[0]);
            let mut test = self.call_method(None, method, vec![argument], span);
            if let (ExprKind::Call(call), Some(ty)) = (&mut test.kind, constrained_to) {
                call.dispatch = Dispatch::Constrained(ty);
            }
            Some(test)
        })
    }

    /// `op` is the `&` or `|` that `written` is made from.
    pub(super) fn short_circuit(
        &mut self,
        written: ast::BinaryOp,
        op: BinaryOp,
        left: Operand,
        right: Operand,
        span: Span,
    ) -> Expr {
        let bool = self.cx.bool();
        match self.resolve_operator(Op::Binary(op), &[&left, &right]) {
            Ok(chosen) if chosen.is_user_defined() => self.user_short_circuit(op, &chosen, left, right, span),
            Ok(chosen) if chosen.result == bool => {
                let (left, right) = (self.convert(left, bool), self.convert(right, bool));
                let value = |operand: &Expr| operand.constant.as_ref()?.as_bool();
                let is_and = op == BinaryOp::And;
                let constant =
                    value(&left).zip(value(&right)).map(|(a, b)| Constant::Bool(if is_and { a && b } else { a || b }));
                let op = if is_and { LogicalOp::And } else { LogicalOp::Or };
                Expr {
                    kind: ExprKind::Logical { op, left: Box::new(left), right: Box::new(right) },
                    ty: bool,
                    span,
                    constant,
                }
            }
            other => {
                self.binary_failure(written.as_str(), other.err().unwrap_or(Unresolved::NoneApplies), left, right, span)
            }
        }
    }

    /// `x && y` is `T.false(x) ? x : T.&(x, y)`, and `x || y` is `T.true(x) ? x : T.|(x, y)`.
    fn user_short_circuit(
        &mut self,
        op: BinaryOp,
        chosen: &Candidate,
        left: Operand,
        right: Operand,
        span: Span,
    ) -> Expr {
        let ty = chosen.result;
        if !chosen.params.iter().all(|&param| self.cx.is_identical(param, ty)) {
            return self.fail(
                217,
                span,
                "to short-circuit, an operator must take two operands of the type that it returns",
            );
        }
        let Some(decides) = self.truth_operator(op == BinaryOp::Or, ty, span) else {
            let message =
                format!("to short-circuit, `{}` must declare the operators `true` and `false`", self.cx.display(ty));
            return self.fail(218, span, message);
        };
        let left = Box::new(self.convert(left, ty));
        let combine = Template::new(ty, span, |left| self.apply_binary(op, chosen, left.into(), right, span));
        Expr::new(ExprKind::UserLogical { left, decides: Box::new(decides), combine: Box::new(combine) }, ty, span)
    }
}

/// `!condition`
pub(crate) fn negation(condition: Expr) -> Expr {
    let (ty, span) = (condition.ty, condition.span);
    Expr::new(
        ExprKind::Unary { op: UnaryOp::Not, operator: Operator::PRIMITIVE, operand: Box::new(condition) },
        ty,
        span,
    )
}
