//! `value switch { pattern => result, ... }`. Like `?:`, it has the best type among its results, or else its target's.

use rclr_syntax::{Span, ast};

use super::coverage::{Case, Gap, find_gap, reachable_cases};
use crate::TypeId;
use crate::bind::{Binder, Operand};
use crate::bound::*;

#[derive(Clone)]
pub(crate) struct UnboundSwitch {
    operand: Expr,
    tests: Vec<ArmTest>,
    /// One for each arm.
    pub values: Vec<Operand>,
    pub natural_type: Option<TypeId>,
    pub span: Span,
}

#[derive(Clone)]
struct ArmTest {
    locals: Vec<LocalId>,
    pattern: Pattern,
    guard: Option<Expr>,
}

impl Binder<'_> {
    pub(crate) fn bind_switch_expression(
        &mut self,
        operand: &'static ast::Expr,
        keyword: Span,
        arms: &'static [ast::SwitchArm],
        span: Span,
    ) -> Operand {
        let operand = self.bind_tested_value(operand, 8119);
        let (tests, values): (Vec<_>, Vec<_>) = arms.iter().map(|arm| self.bind_arm(arm, operand.ty)).unzip();
        self.check_arms(&tests, keyword);
        let natural_type = if values.iter().any(|value| value.is_error(self.cx)) {
            Some(TypeId::ERROR)
        } else {
            let best = self.best_common_type(&values.iter().collect::<Vec<_>>()).filter(|&ty| !self.cx.is_void(ty));
            best.filter(|&ty| values.iter().all(|value| self.implicit_conversion(value, ty).is_some()))
        };
        Operand::Switch(Box::new(UnboundSwitch { operand, tests, values, natural_type, span }))
    }

    fn bind_arm(&mut self, arm: &'static ast::SwitchArm, input: TypeId) -> (ArmTest, Operand) {
        let ((pattern, guard, value), locals) = self.in_scope(|binder| {
            let pattern = binder.bind_pattern(&arm.pattern, input);
            let guard = arm.guard.as_ref().map(|guard| binder.bind_condition(guard));
            (pattern, guard, binder.bind_operand_or_throw(&arm.value))
        });
        (ArmTest { locals, pattern, guard }, value)
    }

    fn check_arms(&mut self, tests: &[ArmTest], keyword: Span) {
        let cases: Vec<_> = tests.iter().map(|test| Case::new(&test.pattern, test.guard.as_ref())).collect();
        for (test, _) in tests.iter().zip(reachable_cases(self.cx, &cases)).filter(|&(_, is_reachable)| !is_reachable) {
            self.error(
                8510,
                test.pattern.span,
                "this arm is never chosen: earlier ones take every value that it matches",
            );
        }
        let (code, values) = match find_gap(self.cx, &cases) {
            None => return,
            Some(Gap::Values) => (8509, "some values"),
            Some(Gap::FailedGuard) => (8846, "values that a `when` rejects"),
            Some(Gap::UnnamedEnumValues) => (8524, "numbers for which the enum has no name"),
        };
        self.warning(code, keyword, format!("no arm takes {values}, and the switch throws if it meets one"));
    }

    pub(crate) fn convert_switch(&mut self, unbound: UnboundSwitch, ty: TypeId) -> Expr {
        let arm = |(ArmTest { locals, pattern, guard }, value)| SwitchArm {
            locals,
            pattern,
            guard,
            value: self.convert(value, ty),
        };
        let arms = unbound.tests.into_iter().zip(unbound.values).map(arm).collect();
        Expr::new(ExprKind::Switch { operand: Box::new(unbound.operand), arms }, ty, unbound.span)
    }
}
