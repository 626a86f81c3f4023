//! Integer arithmetic on constants, which are kept sign-extended to 64 bits. Float arithmetic is not folded: it
//! seldom decides a branch, and which NaN it gives depends on the CPU.

use rclr_vm::analysis::{BinaryOp, Condition, Number, Scalar};

fn unsigned(value: i64, number: Number) -> u64 {
    if number == Number::I32 { value as u32 as u64 } else { value as u64 }
}

/// The result, whose upper half is arbitrary for 32 bits; or `None` for a division that a check would have stopped.
pub fn binary(op: BinaryOp, number: Number, a: i64, b: i64) -> Option<i64> {
    use BinaryOp::*;
    let count = b as u32 % if number == Number::I32 { 32 } else { 64 };
    Some(match op {
        Add | AddChecked | AddCheckedUnsigned => a.wrapping_add(b),
        Subtract | SubtractChecked | SubtractCheckedUnsigned => a.wrapping_sub(b),
        Multiply | MultiplyChecked | MultiplyCheckedUnsigned => a.wrapping_mul(b),
        Divide => a.checked_div(b)?,
        Remainder => a.checked_rem(b)?,
        DivideUnsigned => unsigned(a, number).checked_div(unsigned(b, number))? as i64,
        RemainderUnsigned => unsigned(a, number).checked_rem(unsigned(b, number))? as i64,
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        ShiftLeft => a << count,
        ShiftRight => a >> count,
        ShiftRightUnsigned => (unsigned(a, number) >> count) as i64,
    })
}

pub fn overflows(op: BinaryOp, number: Number, a: i64, b: i64) -> bool {
    use BinaryOp::*;
    let is_unsigned = matches!(op, AddCheckedUnsigned | SubtractCheckedUnsigned | MultiplyCheckedUnsigned);
    let widen = |value: i64| if is_unsigned { i128::from(unsigned(value, number)) } else { i128::from(value) };
    let exact = match op {
        AddChecked | AddCheckedUnsigned => widen(a).checked_add(widen(b)),
        SubtractChecked | SubtractCheckedUnsigned => widen(a).checked_sub(widen(b)),
        _ => widen(a).checked_mul(widen(b)),
    };
    let wrap = |exact: i128| if number == Number::I32 { exact as i32 as i64 } else { exact as i64 };
    exact.is_none_or(|exact| widen(wrap(exact)) != exact)
}

pub fn compare(condition: Condition, a: i64, b: i64) -> bool {
    // Sign extension keeps the unsigned order too.
    let (x, y) = (a as u64, b as u64);
    match condition {
        Condition::Eq => a == b,
        Condition::NeUn => a != b,
        Condition::Lt => a < b,
        Condition::Le => a <= b,
        Condition::Gt => a > b,
        Condition::Ge => a >= b,
        Condition::LtUn => x < y,
        Condition::LeUn => x <= y,
        Condition::GtUn => x > y,
        Condition::GeUn => x >= y,
    }
}

/// The bits of the result, if the source is an integer.
pub fn convert(value: i64, from: Number, unsigned_source: bool, to: Scalar) -> Option<i64> {
    let value = if unsigned_source { unsigned(value, from) as i64 } else { value };
    match to {
        _ if from.is_float() => None,
        Scalar::I8 => Some((value as i8).into()),
        Scalar::U8 => Some((value as u8).into()),
        Scalar::I16 => Some((value as i16).into()),
        Scalar::U16 => Some((value as u16).into()),
        Scalar::I32 | Scalar::U32 | Scalar::I64 | Scalar::U64 => Some(value),
        Scalar::F32 => Some(if unsigned_source { value as u64 as f32 } else { value as f32 }.to_bits().into()),
        Scalar::F64 => Some(if unsigned_source { value as u64 as f64 } else { value as f64 }.to_bits() as i64),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_32_bit_operand_is_unsigned_in_32_bits() {
        assert_eq!(binary(BinaryOp::DivideUnsigned, Number::I32, -2, 2), Some(0x7FFF_FFFF));
        assert_eq!(binary(BinaryOp::ShiftRightUnsigned, Number::I32, -1, 60), Some(15));
        assert_eq!(convert(-1, Number::I32, true, Scalar::U64), Some(0xFFFF_FFFF));
    }

    #[test]
    fn overflow_depends_on_width_and_sign() {
        assert!(overflows(BinaryOp::AddChecked, Number::I32, i32::MAX.into(), 1));
        assert!(!overflows(BinaryOp::AddCheckedUnsigned, Number::I32, i32::MAX.into(), 1));
        assert!(overflows(BinaryOp::SubtractCheckedUnsigned, Number::I64, 0, 1));
        assert!(overflows(BinaryOp::MultiplyCheckedUnsigned, Number::I64, -1, -1));
        assert!(!overflows(BinaryOp::MultiplyChecked, Number::I64, -1, -1));
    }
}
