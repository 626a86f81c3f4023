//! `==` and `!=` on tuples (§12.12.11).
//!
//! ```csharp
//! (F(), 2) == pair      // becomes:  let a = F(), p = pair in a == p.Item1 && 2 == p.Item2
//! ```
//!
//! Everything on both sides is evaluated first; only the comparisons stop early.

use rclr_syntax::{Span, ast};

use super::logical::negation;
use crate::bind::{Binder, Operand};
use crate::bound::*;

impl Binder<'_> {
    pub(super) fn is_tuple_operand(&self, operand: &Operand) -> bool {
        matches!(operand, Operand::Tuple(_))
            || operand.ty(self.cx).is_some_and(|ty| self.cx.is_tuple(self.cx.strip_nullable(ty)))
    }

    pub(super) fn tuple_equality(&mut self, op: ast::BinaryOp, left: Operand, right: Operand, span: Span) -> Expr {
        let mut bindings = Vec::new();
        let [left, right] = [left, right].map(|side| self.evaluate_once(side, &mut bindings));
        let ([left_present, right_present], [left, right]) = {
            let [(a, left), (b, right)] = [left, right].map(|side| self.tuple_operand_elements(side));
            ([a, b], [left, right])
        };
        if left.len() != right.len() {
            let message = format!("a tuple of {} elements cannot be compared with one of {}", left.len(), right.len());
            return self.fail(8384, span, message);
        }

        let is_equal = op == ast::BinaryOp::Equal;
        let mut tests = Vec::new();
        for (left, right) in left.into_iter().zip(right) {
            let comparison = self.binary(op, left, right, span);
            let test = self.truth_of(comparison.into(), !is_equal);
            tests.push(if is_equal { test } else { negation(test) });
        }
        let both = |a: Expr, b: Expr| a.logical(LogicalOp::And, b);
        let Some(all_equal) = tests.into_iter().reduce(both) else { return self.bad(span) };
        let equal = match (left_present, right_present) {
            (None, None) => all_equal,
            (Some(present), None) | (None, Some(present)) => both(present, all_equal),
            (Some(left), Some(right)) => left.choose(both(right.clone(), all_equal), negation(right)),
        };
        let body = Box::new(if is_equal { equal } else { negation(equal) });
        Expr::new(ExprKind::Let { bindings, body }, self.cx.bool(), span)
    }

    /// Moves whatever in `operand` has to be evaluated into `bindings`.
    fn evaluate_once(&mut self, operand: Operand, bindings: &mut Vec<(PlaceholderId, Expr)>) -> Operand {
        match operand {
            Operand::Tuple(mut tuple) => {
                tuple.elements =
                    tuple.elements.into_iter().map(|element| self.evaluate_once(element, bindings)).collect();
                Operand::Tuple(tuple)
            }
            _ if operand.ty(self.cx).is_none() || operand.constant().is_some() => operand,
            _ => bind_to_placeholder(self.natural(operand), bindings).into(),
        }
    }

    /// The test that a nullable tuple has a value, and the elements.
    fn tuple_operand_elements(&mut self, operand: Operand) -> (Option<Expr>, Vec<Operand>) {
        let mut tuple = match operand {
            Operand::Tuple(literal) => return (None, literal.elements),
            _ => self.natural(operand),
        };
        let mut is_present = None;
        if let Some(underlying) = self.cx.nullable_underlying(tuple.ty) {
            is_present = Some(self.access_member(tuple.clone(), "HasValue".into(), tuple.span));
            tuple = tuple.convert(Conversion::Unwrap, underlying);
        }
        let count = self.cx.tuple_elements(tuple.ty).map_or(0, |elements| elements.len());
        let element = |index| {
            let path = self.cx.tuple_element_path(tuple.ty, index).unwrap_or_default();
            let read = |owner, field| Expr::field(Some(owner), field, self.cx.field_type(field), tuple.span);
            path.into_iter().fold(tuple.clone(), read).into()
        };
        (is_present, (0..count).map(element).collect())
    }
}

/// Adds `value` to the bindings of a `Let`, and gives what stands for it in the body.
pub(crate) fn bind_to_placeholder(value: Expr, bindings: &mut Vec<(PlaceholderId, Expr)>) -> Expr {
    let id = PlaceholderId::fresh();
    let placeholder = Expr::placeholder(id, value.ty, value.span);
    bindings.push((id, value));
    placeholder
}
