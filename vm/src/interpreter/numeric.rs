//! The arithmetic that takes more than one Rust operator to say.

use crate::Fault;
use crate::analysis::{Conversion, Number, Scalar};

/// A value that one slot can hold.
pub(super) trait Word: Copy {
    /// The whole slot. Writing all of it, even for a narrow value, lets the CPU forward the store to any later load.
    fn to_slot(self) -> u64;

    fn from_slot(bits: u64) -> Self;
}

macro_rules! words {
    ($($name:ty: |$value:ident| $to:expr, |$bits:ident| $from:expr;)*) => {$(
        impl Word for $name {
            #[inline(always)]
            fn to_slot(self) -> u64 {
                let $value = self;
                $to
            }

            #[inline(always)]
            fn from_slot($bits: u64) -> Self {
                $from
            }
        }
    )*};
}

words! {
    i8: |value| value as u32 as u64, |bits| bits as i8;
    u8: |value| value.into(), |bits| bits as u8;
    i16: |value| value as u32 as u64, |bits| bits as i16;
    u16: |value| value.into(), |bits| bits as u16;
    i32: |value| value as u32 as u64, |bits| bits as i32;
    u32: |value| value.into(), |bits| bits as u32;
    i64: |value| value as u64, |bits| bits as i64;
    u64: |value| value, |bits| bits;
    usize: |value| value as u64, |bits| bits as usize;
    f32: |value| value.to_bits().into(), |bits| f32::from_bits(bits as u32);
    f64: |value| value.to_bits(), |bits| f64::from_bits(bits);
}

/// Rust's checked division fails both for a zero divisor and for `MIN / -1`.
#[inline(always)]
pub(super) fn quotient<T: Default + PartialEq>(result: Option<T>, divisor: T) -> Result<T, Fault> {
    result.ok_or_else(|| if divisor == T::default() { Fault::DivideByZero } else { Fault::Overflow })
}

/// Whether two floats are unordered, or else in the order that `holds` asks for.
#[inline(always)]
pub(super) fn unordered_or<T: PartialOrd>(left: T, right: T, holds: fn(std::cmp::Ordering) -> bool) -> bool {
    left.partial_cmp(&right).is_none_or(holds)
}

/// A checked conversion to an integer, from and to the bits of a slot.
pub(super) fn convert_checked(conversion: Conversion, bits: u64) -> Option<u64> {
    // A float beyond even this range saturates, and is then as far out of range as it should be.
    let whole = |value: f64| (!value.is_nan()).then_some(value as i128);
    let value: i128 = match (conversion.from, conversion.unsigned_source) {
        (Number::I32, false) => (bits as i32).into(),
        (Number::I32, true) => (bits as u32).into(),
        (Number::I64, false) => (bits as i64).into(),
        (Number::I64, true) => bits.into(),
        (Number::F32, _) => whole(f32::from_slot(bits).into())?,
        (Number::F64, _) => whole(f64::from_slot(bits))?,
    };
    fn fit<T: Word + TryFrom<i128>>(value: i128) -> Option<u64> {
        T::try_from(value).ok().map(T::to_slot)
    }
    match conversion.to {
        Scalar::I8 => fit::<i8>(value),
        Scalar::U8 => fit::<u8>(value),
        Scalar::I16 => fit::<i16>(value),
        Scalar::U16 => fit::<u16>(value),
        Scalar::I32 => fit::<i32>(value),
        Scalar::U32 => fit::<u32>(value),
        Scalar::I64 => fit::<i64>(value),
        Scalar::U64 => fit::<u64>(value),
        Scalar::F32 | Scalar::F64 => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn checked(from: Number, unsigned_source: bool, to: Scalar, bits: u64) -> Option<u64> {
        convert_checked(Conversion { from, unsigned_source, to, checked: true }, bits)
    }

    #[test]
    fn a_float_fits_if_its_whole_part_does() {
        let to_byte = |value: f64| checked(Number::F64, false, Scalar::U8, value.to_bits());
        assert_eq!([-0.99, 255.9, 256.0, -1.0, f64::NAN].map(to_byte), [Some(0), Some(255), None, None, None]);
        assert_eq!(checked(Number::F64, false, Scalar::I64, (i64::MAX as f64).to_bits()), None);
    }

    #[test]
    fn the_same_bits_fit_or_not_by_their_sign() {
        let all_ones = u32::MAX.into();
        assert_eq!(checked(Number::I32, false, Scalar::U64, all_ones), None);
        assert_eq!(checked(Number::I32, true, Scalar::U64, all_ones), Some(all_ones));
        assert_eq!(checked(Number::I32, true, Scalar::I32, all_ones), None);
    }
}
