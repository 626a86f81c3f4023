//! String concatenation. A whole chain becomes one call, so that no string is made only to be copied.
//!
//! ```text
//! "n = " + n + "!"    =>    string.Concat("n = ", n.ToString(), "!")
//! s + o               =>    string.Concat(s, o?.ToString())
//! ```

use rclr_semantics::bound::*;
use rclr_semantics::{Constant, SpecialType};

use super::Rewriter;
use crate::Known;
use crate::make::Steps;

impl Rewriter<'_> {
    pub(super) fn concatenation(&self, operands: Vec<Expr>) -> Expr {
        let mut pending: Vec<Expr> = operands.into_iter().rev().collect();
        let mut pieces = Vec::new();
        // The constant text since the last piece that was not constant.
        let mut text = Vec::new();
        while let Some(operand) = pending.pop() {
            match (operand.constant.as_ref(), operand.kind) {
                (Some(Constant::Null), _) => {}
                (Some(Constant::String(units)), _) => text.extend_from_slice(units),
                (Some(Constant::Char(unit)), _) if !self.cx.is_enum(operand.ty) => text.push(*unit),
                (None, ExprKind::Binary { op: BinaryOp::Add, operator, left, right })
                    if matches!(operator.operands, Operands::String) =>
                {
                    pending.extend([*right, *left])
                }
                (None, ExprKind::Convert { operand: value, conversion: Conversion::Box | Conversion::Upcast, .. }) => {
                    pending.push(*value)
                }
                (_, kind) => {
                    pieces.extend(self.take_text(&mut text));
                    pieces.push(self.as_string(self.lower(Expr { kind, ..operand })));
                }
            }
        }
        pieces.extend(self.take_text(&mut text));
        self.concat(pieces)
    }

    fn take_text(&self, text: &mut Vec<u16>) -> Option<Expr> {
        let constant = (!text.is_empty()).then(|| Constant::String(std::mem::take(text).into()))?;
        Some(Expr::literal(constant, self.cx.string(), self.span()))
    }

    fn as_string(&self, value: Expr) -> Expr {
        if self.cx.is_special(value.ty, SpecialType::String) {
            return value;
        }
        if self.cx.special_type(value.ty).is_some_and(SpecialType::is_numeric) {
            return self.text_of(value);
        }
        let mut steps = Steps::default();
        if self.cx.is_reference_type(value.ty) {
            let value = self.save_briefly(&mut steps, value);
            return steps.then(self.is_present(value.clone()).choose(self.text_of(value), self.null(self.cx.string())));
        }
        // `ToString` may change a struct, and must only change a copy, as it would after boxing.
        let copy = self.store(&mut steps, "copy", value);
        if self.cx.is_value_type(copy.ty) {
            return steps.then(self.text_of(copy));
        }
        steps.then(self.is_present(copy.clone()).choose(self.text_of(copy), self.null(self.cx.string())))
    }

    fn concat(&self, mut pieces: Vec<Expr>) -> Expr {
        match pieces.len() {
            0 => self.string(""),
            1 if pieces[0].constant.is_some() => pieces.remove(0),
            1 => {
                let mut steps = Steps::default();
                let piece = self.save_briefly(&mut steps, pieces.remove(0));
                steps.then(self.is_present(piece.clone()).choose(piece, self.string("")))
            }
            2 => self.known(Known::Concat2, pieces),
            3 => self.known(Known::Concat3, pieces),
            4 => self.known(Known::Concat4, pieces),
            _ => self.known(Known::ConcatArray, [self.array(self.cx.string(), pieces)]),
        }
    }
}
