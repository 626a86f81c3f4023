//! Conversions between numbers, enums and pointers (§10.2.3, §10.2.4, §10.2.11, §10.3.2, §10.3.3, §23.5).

use super::{ConversionKind, Conversions};
use crate::{Constant, SpecialType, TypeId};

/// Whether there is an implicit numeric conversion. It never loses magnitude, though it may lose precision.
pub(super) fn widens(from: SpecialType, to: SpecialType) -> bool {
    use SpecialType::*;
    match to {
        Int16 => matches!(from, SByte | Byte),
        UInt16 => matches!(from, Byte | Char),
        Int32 => matches!(from, SByte | Byte | Int16 | UInt16 | Char),
        UInt32 => matches!(from, Byte | UInt16 | Char),
        IntPtr => from == Int32 || widens(from, Int32),
        UIntPtr => from == UInt32 || widens(from, UInt32),
        Int64 => matches!(from, UInt32 | IntPtr) || widens(from, IntPtr),
        UInt64 => from == UIntPtr || widens(from, UIntPtr),
        Single | Decimal => from.is_integer() || from == Char,
        Double => from == Single || widens(from, Single),
        _ => false,
    }
}

impl Conversions<'_> {
    /// An `int` constant converts to any integer type that holds it, and a `long` constant to `ulong`.
    pub(super) fn narrowed_constant(self, from: TypeId, value: &Constant, to: TypeId) -> Option<ConversionKind> {
        let target = self.cx.special_type(self.cx.strip_nullable(to)).filter(|target| target.is_integer())?;
        let narrows = match self.cx.special_type(from)? {
            SpecialType::Int32 => true,
            SpecialType::Int64 => target == SpecialType::UInt64,
            _ => false,
        };
        let value = value.as_integer()?;
        (narrows && Constant::integer(target, value)?.as_integer() == Some(value)).then(|| self.numeric_to(to))
    }

    /// A zero of any numeric type converts to any enum.
    pub(super) fn zero_to_enum(self, from: TypeId, value: &Constant, to: TypeId) -> Option<ConversionKind> {
        let is_zero = match value {
            Constant::F32(value) => *value == 0.0,
            Constant::F64(value) => *value == 0.0,
            Constant::Decimal(value) => value.mantissa == 0,
            Constant::Char(_) => false,
            other => other.as_integer() == Some(0),
        };
        let is_number = self.cx.special_type(from).is_some_and(SpecialType::is_numeric);
        (is_zero && is_number && self.cx.is_enum(self.cx.strip_nullable(to))).then(|| self.numeric_to(to))
    }

    fn numeric_to(self, to: TypeId) -> ConversionKind {
        match self.cx.is_nullable(to) {
            true => ConversionKind::Nullable(ConversionKind::Numeric.into()),
            false => ConversionKind::Numeric,
        }
    }

    pub(super) fn explicit_numeric(self, from: TypeId, to: TypeId) -> bool {
        let cx = self.cx;
        let is_number = |ty| cx.is_enum(ty) || cx.special_type(ty).is_some_and(SpecialType::is_numeric);
        let is_address = |ty| cx.is_pointer(ty) || cx.special_type(ty).is_some_and(SpecialType::is_integer);
        (is_number(from) && is_number(to)) || (is_address(from) && is_address(to))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbers() -> impl Iterator<Item = SpecialType> {
        SpecialType::ALL.iter().copied().filter(|ty| ty.is_numeric())
    }

    #[test]
    fn widening_is_a_strict_partial_order() {
        for (a, b) in numbers().flat_map(|a| numbers().map(move |b| (a, b))).filter(|&(a, b)| widens(a, b)) {
            assert!(!widens(b, a), "{a:?} and {b:?} widen to each other");
            assert!(numbers().all(|c| !widens(b, c) || widens(a, c)), "{a:?} does not widen as far as {b:?}");
        }
    }

    #[test]
    fn nothing_widens_to_char_and_no_signed_type_to_an_unsigned_one() {
        assert!(numbers().all(|from| !widens(from, SpecialType::Char)));
        for from in numbers().filter(|ty| ty.is_signed_integer()) {
            assert!(numbers().filter(|ty| ty.is_unsigned_integer()).all(|to| !widens(from, to)));
        }
    }
}
