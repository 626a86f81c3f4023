//! Conditions, which may assign more when true than when false: `s != null && TryParse(s, out x)`.

use super::Walker;
use super::state::{Split, State};
use crate::Constant;
use crate::bind::patterns::coverage::{Case, is_exhaustive};
use crate::bound::*;
use crate::constants::compare;

impl Walker<'_> {
    /// Walks `expr`, and gives the states after it. The walker's own state is then stale.
    pub(super) fn condition(&mut self, expr: &Expr) -> Split {
        if let Some(value) = constant_truth(expr) {
            return Split { when_false: self.state.cut_off(), when_true: self.state.clone() }.negated_if(!value);
        }
        with_stack(|| match &expr.kind {
            ExprKind::Unary { op: UnaryOp::Not, operator, operand } if is_plain(operator) => {
                self.condition(operand).negated_if(true)
            }
            ExprKind::Convert { operand, conversion: Conversion::Identity, .. } => self.condition(operand),
            ExprKind::Logical { op, left, right } => self.short_circuit(left, right, *op == LogicalOp::Or),
            ExprKind::UserLogical { left, decides, combine } => {
                self.short_circuit(left, &combine.expr, self.truth_operand(&decides.expr).is_some())
            }
            ExprKind::Conditional { condition, then, otherwise, .. } => {
                let when_false = self.assume(Some(condition));
                let first = self.condition(then);
                self.state = when_false;
                first.join(&self.condition(otherwise))
            }
            ExprKind::Coalesce { left, right, .. } => {
                let present = self.state_when_not_null(left);
                if left.constant.as_ref().is_some_and(|value| *value != Constant::Null) {
                    self.leave();
                }
                Split { when_true: present.clone(), when_false: present }.join(&self.condition(right))
            }
            ExprKind::Binary { op, operator, left, right }
                if op.is_comparison()
                    && (operator.is_lifted || !matches!(operator.operands, Operands::UserDefined { .. })) =>
            {
                self.comparison(*op, left, right)
            }
            ExprKind::IsPattern { operand, pattern } => self.is_pattern(operand, pattern),
            ExprKind::IsType { operand, .. } => {
                Split { when_true: self.state_when_not_null(operand), when_false: self.state.clone() }
            }
            _ if let Some(operand) = self.truth_operand(expr) => self.condition(operand),
            _ => {
                self.visit_expr(expr);
                self.undecided()
            }
        })
    }

    fn undecided(&self) -> Split {
        Split { when_true: self.state.clone(), when_false: self.state.clone() }
    }

    /// The argument of a call of `operator true`.
    fn truth_operand<'e>(&self, expr: &'e Expr) -> Option<&'e Expr> {
        let ExprKind::Call(call) = &expr.kind else { return None };
        call.arguments.first().filter(|_| self.cx.header(call.method.def).name == "op_True").map(|only| &only.value)
    }

    /// `a || b` is `!(!a && !b)`.
    fn short_circuit(&mut self, left: &Expr, right: &Expr, is_or: bool) -> Split {
        let first = self.condition(left).negated_if(is_or);
        self.state = first.when_true;
        let mut both = self.condition(right).negated_if(is_or);
        both.when_false.join(&first.when_false);
        both.negated_if(is_or)
    }

    /// Walks `expr`, and gives the state if its value is not null: `a?.M(out x)` has then assigned `x`.
    pub(super) fn state_when_not_null(&mut self, expr: &Expr) -> State {
        let ExprKind::ConditionalAccess { receiver, access } = &without_conversions(expr).kind else {
            self.visit_expr(expr);
            return self.state.clone();
        };
        let present = with_stack(|| self.state_when_not_null(receiver));
        let skipped = std::mem::replace(&mut self.state, present);
        let complete = with_stack(|| self.state_when_not_null(&access.expr));
        if receiver.constant.as_ref().is_none_or(|value| *value == Constant::Null) {
            self.state.join(&skipped);
        }
        complete
    }

    fn comparison(&mut self, op: BinaryOp, left: &Expr, right: &Expr) -> Split {
        let is_access = |expr| matches!(without_conversions(expr).kind, ExprKind::ConditionalAccess { .. });
        let is_negated = op == BinaryOp::NotEqual;
        for (tested, other) in [(left, right), (right, left)] {
            if let Some(value) = constant_truth(other).filter(|_| tested.ty == self.cx.bool() && op.is_equality()) {
                return self.condition(tested).negated_if(value == is_negated);
            }
        }
        let (present, other) = if is_access(left) {
            let mut present = self.state_when_not_null(left);
            self.visit_expr(right);
            present.then(&self.state);
            (present, right)
        } else {
            self.visit_expr(left);
            (self.state_when_not_null(right), left)
        };
        let split = Split { when_true: present, when_false: self.state.clone() };
        match without_conversions(other) {
            Expr { constant: Some(Constant::Null), .. } => split.negated_if(!is_negated),
            Expr { kind: ExprKind::Default, ty, .. } if self.cx.accepts_null(*ty) => split.negated_if(!is_negated),
            value if value.constant.is_some() || self.cx.is_non_nullable_value_type(value.ty) => {
                split.negated_if(is_negated)
            }
            _ => self.undecided(),
        }
    }

    /// `x is not T y` assigns `y` when it is false.
    fn is_pattern(&mut self, operand: &Expr, mut pattern: &Pattern) -> Split {
        let mut is_negated = false;
        while let PatternKind::Not(inner) = &pattern.kind {
            (pattern, is_negated) = (inner, !is_negated);
        }
        let split = match &pattern.kind {
            PatternKind::Compare(BinaryOp::Equal, value) if operand.ty == self.cx.bool() => {
                self.condition(operand).negated_if(constant_truth(value) == Some(false))
            }
            _ => Split { when_true: self.state_when_not_null(operand), when_false: self.state.clone() }
                .negated_if(matches_null(pattern)),
        };
        let always_matches = is_exhaustive(self.cx, &[Case::new(pattern, None)]);
        let when_false = if always_matches { State::nowhere() } else { split.when_false };
        self.state = split.when_true;
        self.visit_pattern(pattern);
        Split { when_true: self.state.clone(), when_false }.negated_if(is_negated)
    }

    /// Whether `pattern` matches `operand`, if that is a constant and the answer is plain.
    pub(super) fn outcome_for_constant(&self, operand: &Expr, pattern: &Pattern) -> Option<bool> {
        let value = operand.constant.as_ref()?;
        let inner = |inner| with_stack(|| self.outcome_for_constant(operand, inner));
        match &pattern.kind {
            _ if *value == Constant::Null => Some(matches_null(pattern)),
            PatternKind::Any => Some(true),
            PatternKind::Null => Some(false),
            PatternKind::Type => (pattern.narrowed == operand.ty).then_some(true),
            PatternKind::Compare(op, other) if other.ty == operand.ty => {
                let order = compare(value, other.constant.as_ref()?)?;
                Some(match op {
                    BinaryOp::Less => order.is_lt(),
                    BinaryOp::LessOrEqual => order.is_le(),
                    BinaryOp::Greater => order.is_gt(),
                    BinaryOp::GreaterOrEqual => order.is_ge(),
                    _ => order.is_eq(),
                })
            }
            PatternKind::Not(negated) => inner(negated).map(|outcome| !outcome),
            PatternKind::And(left, right) => Some(inner(left)? && inner(right)?),
            PatternKind::Or(left, right) => Some(inner(left)? || inner(right)?),
            _ => None,
        }
    }
}

fn constant_truth(expr: &Expr) -> Option<bool> {
    expr.constant.as_ref()?.as_bool()
}

fn is_plain(operator: &Operator) -> bool {
    !operator.is_lifted && matches!(operator.operands, Operands::Primitive)
}

/// Looks through the conversions that keep null and only null as null.
fn without_conversions(mut expr: &Expr) -> &Expr {
    while let ExprKind::Convert { operand, conversion, .. } = &expr.kind
        && !matches!(conversion, Conversion::UserDefined { .. })
    {
        expr = operand;
    }
    expr
}

fn matches_null(pattern: &Pattern) -> bool {
    with_stack(|| match &pattern.kind {
        PatternKind::Any | PatternKind::Null => true,
        PatternKind::Not(negated) => !matches_null(negated),
        PatternKind::And(left, right) => matches_null(left) && matches_null(right),
        PatternKind::Or(left, right) => matches_null(left) || matches_null(right),
        _ => false,
    })
}
