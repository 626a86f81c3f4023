//! Literals (§12.8.2).

use rclr_syntax::Span;
use rclr_syntax::ast::Literal;

use crate::bind::{Binder, Operand};
use crate::bound::{Expr, ExprKind};
use crate::constants::Decimal;
use crate::{Constant, SpecialType, WellKnownType};

impl Binder<'_> {
    pub(crate) fn bind_literal(&mut self, literal: &Literal, span: Span) -> Operand {
        let value = match *literal {
            Literal::Null => return Operand::Null(span),
            Literal::Utf8(ref bytes) => {
                let ty = self.known_type(WellKnownType::ReadOnlySpan, &[self.cx.special(SpecialType::Byte)]);
                return Expr::new(ExprKind::ConstantSpan(bytes.clone()), ty, span).into();
            }
            Literal::Bool(value) => Constant::Bool(value),
            Literal::Char(value) => Constant::Char(value),
            Literal::Int(value) => Constant::I32(value),
            Literal::UInt(value) => Constant::U32(value),
            Literal::Long(value) => Constant::I64(value),
            Literal::ULong(value) => Constant::U64(value),
            Literal::Float(value) => Constant::F32(value),
            Literal::Double(value) => Constant::F64(value),
            Literal::Decimal { mantissa, scale } => Constant::Decimal(Decimal { negative: false, scale, mantissa }),
            Literal::String(ref text) => Constant::String(text.as_slice().into()),
        };
        self.literal(value, span).into()
    }

    /// A constant, of the type that holds its value.
    pub(crate) fn literal(&self, value: Constant, span: Span) -> Expr {
        let ty = self.cx.special(value.special_type().unwrap_or(SpecialType::Object));
        Expr::literal(value, ty, span)
    }

    /// A count of things in the source, as an `int` constant.
    pub(crate) fn count_literal(&self, count: usize, span: Span) -> Expr {
        self.literal(Constant::I32(count as i32), span)
    }
}
