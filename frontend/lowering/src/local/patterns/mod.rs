//! `is` and `switch`. However many patterns mention a property, it is read at most once, unless the switch
//! is so large that it must be taken in parts.
//!
//! ```text
//! switch (shape) {                         c = shape as Circle; if (c == null) goto default;
//!   case Circle { R: 0 }: A          =>    r = c.R;
//!   case Circle { R: > 9 }: B              if (r == 0) goto A;
//!   default: C                             if (r > 9) goto B;
//! }                                        goto default;
//! ```
//!
//! There are three stages. [`plan`] turns each pattern into a [`condition`] over simple tests; [`graph`] merges the
//! conditions of all cases into one decision graph; and [`jumps`] writes that graph as code.

mod condition;
mod graph;
mod jumps;
mod plan;

use condition::Condition;
use jumps::Case;
use plan::Plan;
use rclr_semantics::TypeId;
use rclr_semantics::bound::*;

use super::Rewriter;
use crate::Known;
use crate::make::Steps;

impl Rewriter<'_> {
    pub(super) fn is_pattern(&self, operand: Expr, pattern: Pattern) -> Expr {
        // `x is not T t` assigns `t` when it is false.
        if let PatternKind::Not(negated) = pattern.kind {
            return self.not(self.is_pattern(operand, *negated));
        }
        let mut steps = Steps::default();
        let mut plan = Plan::new(self, &mut steps, operand, false);
        plan.may_use_variables = true;
        let (condition, bindings) = plan.add(pattern);
        steps.locals.append(&mut plan.temporaries);
        if let Some(test) = plan.as_expression(&condition) {
            let bind = |test: Expr| {
                test.logical(LogicalOp::And, Expr::sequence(Vec::new(), bindings.clone(), self.bool(true)))
            };
            return steps.then(if bindings.is_empty() { test } else { bind(test) });
        }
        let [matched, end] = ["matched", "end"].map(|purpose| self.new_label(purpose));
        let result = self.store(&mut steps, "matches", self.bool(false));
        plan.write_jumps(&mut steps, vec![Case { condition, bindings, guard: None, target: matched }], end);
        steps.statements.extend([self.label(matched), self.set(result.clone(), self.bool(true)), self.label(end)]);
        steps.then(result)
    }

    pub(super) fn switch_expression(&self, operand: Expr, arms: Vec<SwitchArm>, ty: TypeId) -> Expr {
        let mut steps = Steps::default();
        let mut plan = Plan::new(self, &mut steps, operand, arms.iter().any(|arm| arm.guard.is_some()));
        let result = self.declare(&mut steps, "result", ty);
        let [unmatched, end] = ["unmatched", "end"].map(|purpose| self.new_label(purpose));
        let (mut cases, mut code) = (Vec::new(), Vec::new());
        for arm in arms {
            let target = self.new_label("arm");
            steps.locals.extend(arm.locals);
            cases.push(self.case(&mut plan, arm.pattern, arm.guard, target));
            code.push(self.label(target));
            self.at(arm.value.span, || match arm.value.kind {
                ExprKind::Throw(exception) => code.push(self.throw(self.lower(*exception))),
                _ => code.extend([self.set(result.clone(), self.lower(arm.value)), self.goto(end)]),
            });
        }
        if plan.write_jumps(&mut steps, cases, unmatched) {
            code.extend([self.label(unmatched), self.throw(self.unmatched_exception(plan.input()))]);
        }
        steps.statements.extend(code.into_iter().chain([self.label(end)]));
        steps.then(result)
    }

    fn unmatched_exception(&self, value: Expr) -> Expr {
        match self.cx.may_be_ref_struct(value.ty) || self.cx.is_pointer(value.ty) {
            true => self.known(Known::NewUnmatched, []),
            false => self.known(Known::NewUnmatchedValue, [self.boxed(value)]),
        }
    }

    pub(super) fn switch_statement(&self, switch: Switch) -> Stmt {
        let mut steps = Steps { locals: switch.locals, statements: Vec::new() };
        let has_guard = switch.sections.iter().flat_map(|section| &section.cases).any(|case| case.guard.is_some());
        let span = switch.operand.span;
        let mut plan = self.at(span, || Plan::new(self, &mut steps, switch.operand, has_guard));
        let (mut cases, mut code, mut default) = (Vec::new(), Vec::new(), switch.break_label);
        for section in switch.sections {
            steps.locals.extend(section.locals);
            for case in section.cases {
                code.push(self.label(case.label));
                match case.pattern {
                    Some(pattern) => cases.push(self.case(&mut plan, pattern, case.guard, case.label)),
                    None => default = case.label,
                }
            }
            code.extend(self.statements(section.statements));
        }
        self.at(span, || plan.write_jumps(&mut steps, cases, default));
        steps.statements.extend(code.into_iter().chain([self.label(switch.break_label)]));
        self.finish(steps)
    }

    fn case(&self, plan: &mut Plan, pattern: Pattern, guard: Option<Expr>, target: LabelId) -> Case {
        let (condition, bindings): (Condition, _) = plan.add(pattern);
        Case { condition, bindings, guard: guard.map(|guard| self.lower(guard)), target }
    }
}
