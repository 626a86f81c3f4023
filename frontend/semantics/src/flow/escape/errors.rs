//! Says why something cannot travel as far as it is asked to.

use rclr_syntax::{Diagnostic, Span};

use super::reach::Limit;
use super::{Checker, Reach};
use crate::bound::*;

/// Roslyn's code for a mistake, and for the warning that it becomes in unsafe code.
type Codes = (u16, Option<u16>);

impl Checker<'_> {
    pub(super) fn require(&self, limit: Limit, needed: Reach) {
        if limit.reach <= needed || limit.reach == Reach::NOWHERE {
            return;
        }
        let (codes, message) =
            if limit.is_reference { self.blame_reference(limit) } else { self.blame_value(limit.culprit) };
        self.report(codes, limit.culprit.span, message);
    }

    fn blame_value(&self, culprit: &Expr) -> (Codes, String) {
        match culprit.kind {
            ExprKind::StackAllocArray { .. } => (
                (8353, Some(9081)),
                "this stack memory is gone when the function returns, so it cannot be used here".into(),
            ),
            ExprKind::Collection(_) => ((9203, None), "these elements last only to the end of their block".into()),
            _ => {
                let name = self.cx.sources.text(culprit.span);
                (
                    (8352, Some(9080)),
                    format!("`{name}` may refer to memory that would be gone before this use of it ends"),
                )
            }
        }
    }

    fn blame_reference(&self, Limit { culprit, reach, is_of_field, .. }: Limit) -> (Codes, String) {
        let ExprKind::Local(id) = culprit.kind else {
            return match culprit.kind {
                ExprKind::This => {
                    ((8170, Some(9084)), "a struct cannot hand out a reference to itself or its fields".into())
                }
                _ => ((8156, None), "this is a temporary value, so a reference to it cannot be kept".into()),
            };
        };
        let local = &self.tables[id];
        let ([whole, field], reason) = match (local.kind, local.is_ref()) {
            (LocalKind::Parameter, false) => ([(8166, 9087), (8167, 9089)], "it is a copy that ends with the call"),
            (LocalKind::Parameter, true) if reach == Reach::RETURN => {
                ([(9077, 9094), (9078, 9095)], "it may only be returned")
            }
            (LocalKind::Parameter, true) => ([(9075, 9088), (9076, 9090)], "it is scoped to this function"),
            (_, false) => ([(8168, 9091), (8169, 9092)], "it is a local variable"),
            (_, true) => ([(8157, 9082), (8158, 9083)], "it refers to something that does not last"),
        };
        let (error, warning) = if is_of_field { field } else { whole };
        let part = if is_of_field { "a field of " } else { "" };
        ((error, Some(warning)), format!("a reference to {part}`{}` cannot escape from here: {reason}", local.name))
    }

    pub(super) fn report_narrower_reference(&self, reach: Reach, target: &Expr, assignment: &Expr) {
        let codes = if reach == Reach::RETURN { (9079, Some(9093)) } else { (8374, Some(9085)) };
        let message =
            format!("`{}` would outlive the variable that it is made to refer to", self.cx.sources.text(target.span));
        self.report(codes, assignment.span, message);
    }

    pub(super) fn report_wider_value(&self, target: &Expr, assignment: &Expr) {
        let message = format!(
            "through `{}`, a short-lived value could then be stored in a variable that outlives it",
            self.cx.sources.text(target.span)
        );
        self.report((9096, Some(9097)), assignment.span, message);
    }

    pub(super) fn report_unequal_arms(&self, conditional: &Expr) {
        self.report(
            (8351, Some(9086)),
            conditional.span,
            "the values in these two variables do not last equally long".into(),
        );
    }

    fn report(&self, (error, warning): Codes, span: Span, message: String) {
        let is_unsafe = self.cx.units.iter().flat_map(|unit| &unit.unsafe_regions).any(|region| region.contains(span));
        self.cx.report(match warning.filter(|_| is_unsafe) {
            Some(code) => Diagnostic::warning(code, span, message),
            None => Diagnostic::error(error, span, message),
        });
    }
}
