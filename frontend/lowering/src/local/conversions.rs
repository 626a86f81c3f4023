//! Conversions that are calls.
//!
//! ```text
//! (int?)x           =>    new int?(x)
//! (long?)maybe      =>    maybe.HasValue ? new long?((long)maybe.GetValueOrDefault()) : null
//! (decimal)i        =>    decimal.op_Implicit(i)
//! (Span<T>)array    =>    Span<T>.op_Implicit(array)
//! ```

use rclr_semantics::bound::*;
use rclr_semantics::{SpecialType, TypeId};

use super::Rewriter;
use crate::{Known, KnownType};

impl Rewriter<'_> {
    pub(super) fn conversion(&self, operand: Expr, conversion: Conversion, is_checked: bool, ty: TypeId) -> Expr {
        let operand = match conversion {
            Conversion::Lifted(template) => return self.lift([operand], ty, |[value]| self.apply(*template, value)),
            _ => self.lower(operand),
        };
        match conversion {
            Conversion::Identity | Conversion::Lifted(_) => operand.convert(Conversion::Identity, ty),
            // Even a cast to the same type rounds a floating-point value, and gives a copy.
            Conversion::Numeric if operand.ty == ty => operand.convert(Conversion::Identity, ty),
            Conversion::Numeric => self.numeric_conversion(operand, is_checked, ty),
            Conversion::Upcast | Conversion::Box if operand.ty == ty => operand.convert(Conversion::Identity, ty),
            Conversion::Upcast | Conversion::Box if !self.cx.is_type_param(ty) => self.upcast(operand, ty),
            Conversion::Upcast | Conversion::Box | Conversion::Downcast | Conversion::Unbox => {
                self.downcast(operand, ty)
            }
            Conversion::Wrap => self.known_in(ty, Known::NewNullable, &[], [operand]),
            Conversion::Unwrap => self.known(Known::NullableValue, [operand]),
            Conversion::Tuple(elements) => self.tuple_conversion(operand, elements, ty),
            Conversion::UserDefined { method, constrained_to } => self.call_operator(method, constrained_to, [operand]),
            Conversion::Span => self.span_conversion(operand, ty),
            Conversion::InlineArray => self.inline_array_span(operand, ty),
        }
    }

    fn numeric_conversion(&self, operand: Expr, is_checked: bool, ty: TypeId) -> Expr {
        // `decimal` converts only to and from the fixed-size numbers.
        let partner = |ty| match self.primitive(ty) {
            Some(SpecialType::IntPtr) => self.cx.special(SpecialType::Int64),
            Some(SpecialType::UIntPtr) => self.cx.special(SpecialType::UInt64),
            _ => self.cx.strip_enum(ty),
        };
        if self.cx.is_special(operand.ty, SpecialType::Decimal) {
            return self.checked_numeric(
                self.decimal_operator("op_Explicit", vec![operand], partner(ty)),
                ty,
                is_checked,
            );
        }
        if !self.cx.is_special(ty, SpecialType::Decimal) {
            return self.checked_numeric(operand, ty, is_checked);
        }
        let source = partner(operand.ty);
        let is_real = self.primitive(source).is_some_and(SpecialType::is_floating_point);
        self.decimal_operator(
            if is_real { "op_Explicit" } else { "op_Implicit" },
            vec![self.numeric(operand, source)],
            ty,
        )
    }

    pub(super) fn span_conversion(&self, operand: Expr, ty: TypeId) -> Expr {
        let element = self.cx.span_element(ty).unwrap_or(TypeId::ERROR);
        if self.cx.is_identical(operand.ty, ty) {
            return operand;
        }
        if self.cx.is_special(operand.ty, SpecialType::String) {
            return self.known(Known::StringAsSpan, [operand]);
        }
        if let Some(source) = self.cx.array_element(operand.ty) {
            let is_upcast = self.cx.is_identical(source, element)
                || self.cx.derives_from(source, element)
                || self.cx.implements(source, element);
            let array = if is_upcast { operand } else { self.downcast(operand, self.cx.array_of(element)) };
            return self.known_in(ty, Known::SpanFromArray, &[], [array]);
        }
        if self.is_known(operand.ty, KnownType::Span) {
            return self.span_conversion(self.known(Known::SpanToReadOnly, [operand]), ty);
        }
        self.known_in(ty, Known::SpanCastUp, &self.cx.type_args(operand.ty), [operand])
    }
}
