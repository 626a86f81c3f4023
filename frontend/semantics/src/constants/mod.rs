//! Constant folding: what an operator gives when its operands are known at compile time (§12.23).
//!
//! The operands have already been converted to the types that the operator takes. Integers of every width are
//! computed exactly, in 128 bits, and then either wrapped or found to have overflowed.

mod decimal;

use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Rem, Sub};

pub use decimal::Decimal;

use crate::bound::{BinaryOp, UnaryOp};
use crate::{Constant, SpecialType};

/// Why a constant expression has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoldError {
    Overflow,
    DivisionByZero,
    /// A string would be longer than [`LONGEST_STRING`].
    TooLong,
    /// The operator is not evaluated at compile time for such operands. This alone is no mistake.
    NotConstant,
}

/// More than an assembly has room for. A few lines that each double a constant would otherwise fill the memory.
pub const LONGEST_STRING: usize = 1 << 24;

pub type Folded = Result<Constant, FoldError>;

pub fn fold_unary(op: UnaryOp, operand: &Constant, is_checked: bool) -> Folded {
    match (op, operand, operand.as_integer()) {
        (UnaryOp::Plus, ..) => Ok(operand.clone()),
        (UnaryOp::Not, Constant::Bool(value), _) => Ok(Constant::Bool(!value)),
        (UnaryOp::Negate, Constant::F32(value), _) => Ok(Constant::F32(-value)),
        (UnaryOp::Negate, Constant::F64(value), _) => Ok(Constant::F64(-value)),
        (UnaryOp::Negate, Constant::Decimal(value), _) => Ok(Constant::Decimal(value.negate())),
        (UnaryOp::Negate, _, Some(value)) => narrow(-value, operand, is_checked),
        (UnaryOp::Complement, _, Some(value)) => narrow(!value, operand, false),
        _ => Err(FoldError::NotConstant),
    }
}

/// Both operands have one type, except that a shift count is an `int` and a string may be null.
pub fn fold_binary(op: BinaryOp, left: &Constant, right: &Constant, is_checked: bool) -> Folded {
    use Constant::*;
    if op.is_comparison() {
        return Ok(Bool(holds(op, compare(left, right))));
    }
    match (left, right) {
        (&Bool(a), &Bool(b)) => fold_integers(op, &U8(a.into()), &U8(b.into()), false).map(|bit| Bool(bit == U8(1))),
        (&F32(a), &F32(b)) => fold_reals(op, a, b).map(F32),
        (&F64(a), &F64(b)) => fold_reals(op, a, b).map(F64),
        (&Decimal(a), &Decimal(b)) => fold_decimals(op, a, b).map(Decimal),
        (String(a), String(b)) if a.len() + b.len() > LONGEST_STRING => Err(FoldError::TooLong),
        (String(a), String(b)) => Ok(String([&a[..], &b[..]].concat().into())),
        (text @ String(_), Null) | (Null, text @ String(_)) => Ok(text.clone()),
        (Null, Null) => Ok(Constant::string("")),
        _ => fold_integers(op, left, right, is_checked),
    }
}

/// A numeric conversion. Those to and from `decimal` are always checked.
pub fn convert(value: &Constant, to: SpecialType, is_checked: bool) -> Folded {
    let whole = |exact: i128, is_checked: bool| {
        narrow(exact, &Constant::integer(to, 0).ok_or(FoldError::NotConstant)?, is_checked)
    };
    let from_real = |real: f64, digits: i32| match to {
        SpecialType::Single => Ok(Constant::F32(real as f32)),
        SpecialType::Double => Ok(Constant::F64(real)),
        SpecialType::Decimal => Decimal::from_real(real, digits).map(Constant::Decimal),
        _ => match if real.is_nan() { Err(FoldError::Overflow) } else { whole(real as i128, true) } {
            // The standard leaves this value open, and Roslyn makes it zero.
            Err(FoldError::Overflow) if !is_checked => whole(0, false),
            result => result,
        },
    };
    match (value, to) {
        _ if value.special_type() == Some(to) => Ok(value.clone()),
        (&Constant::F32(real), _) => from_real(real.into(), 7),
        (&Constant::F64(real), _) => from_real(real, 15),
        (Constant::Decimal(number), SpecialType::Single | SpecialType::Double) => from_real(number.to_f64(), 15),
        (Constant::Decimal(number), _) => whole(number.truncate(), true),
        _ => {
            let exact = value.as_integer().ok_or(FoldError::NotConstant)?;
            match to {
                SpecialType::Single => Ok(Constant::F32(exact as f32)),
                SpecialType::Double => Ok(Constant::F64(exact as f64)),
                SpecialType::Decimal => Ok(Constant::Decimal(Decimal::from_integer(exact))),
                _ => whole(exact, is_checked),
            }
        }
    }
}

/// Orders two constants of one type. A NaN is unordered, and so are null and a string.
pub fn compare(left: &Constant, right: &Constant) -> Option<Ordering> {
    use Constant::*;
    match (left, right) {
        (Null, Null) => Some(Ordering::Equal),
        (Bool(a), Bool(b)) => Some(a.cmp(b)),
        (F32(a), F32(b)) => a.partial_cmp(b),
        (F64(a), F64(b)) => a.partial_cmp(b),
        (Decimal(a), Decimal(b)) => Some(a.compare(*b)),
        (String(a), String(b)) => Some(a.cmp(b)),
        _ => Some(left.as_integer()?.cmp(&right.as_integer()?)),
    }
}

fn holds(comparison: BinaryOp, order: Option<Ordering>) -> bool {
    let Some(order) = order else { return comparison == BinaryOp::NotEqual };
    match comparison {
        BinaryOp::Less => order.is_lt(),
        BinaryOp::LessOrEqual => order.is_le(),
        BinaryOp::Greater => order.is_gt(),
        BinaryOp::GreaterOrEqual => order.is_ge(),
        _ => order.is_eq() == (comparison == BinaryOp::Equal),
    }
}

fn fold_integers(op: BinaryOp, left: &Constant, right: &Constant, is_checked: bool) -> Folded {
    let (a, b) = left.as_integer().zip(right.as_integer()).ok_or(FoldError::NotConstant)?;
    let bits: i128 = if matches!(left, Constant::I64(_) | Constant::U64(_)) { 64 } else { 32 };
    let count = b & (bits - 1);
    let exact = match op {
        BinaryOp::Divide | BinaryOp::Remainder if b == 0 => return Err(FoldError::DivisionByZero),
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        // A product of two `ulong`s may wrap even here, but then it turns negative and is still seen not to fit.
        BinaryOp::Multiply => a.wrapping_mul(b),
        BinaryOp::Divide => a / b,
        BinaryOp::Remainder => a % b,
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
        BinaryOp::ShiftLeft => a << count,
        BinaryOp::ShiftRight => a >> count,
        BinaryOp::UnsignedShiftRight => (a & ((1 << bits) - 1)) >> count,
        _ => return Err(FoldError::NotConstant),
    };
    narrow(exact, left, is_checked && !op.is_shift())
}

/// `exact` in the type of `like`.
fn narrow(exact: i128, like: &Constant, is_checked: bool) -> Folded {
    let wrapped = like.special_type().and_then(|ty| Constant::integer(ty, exact)).ok_or(FoldError::NotConstant)?;
    if is_checked && wrapped.as_integer() != Some(exact) { Err(FoldError::Overflow) } else { Ok(wrapped) }
}

fn fold_reals<T>(op: BinaryOp, a: T, b: T) -> Result<T, FoldError>
where
    T: Add<Output = T> + Sub<Output = T> + Mul<Output = T> + Div<Output = T> + Rem<Output = T>,
{
    match op {
        BinaryOp::Add => Ok(a + b),
        BinaryOp::Subtract => Ok(a - b),
        BinaryOp::Multiply => Ok(a * b),
        BinaryOp::Divide => Ok(a / b),
        BinaryOp::Remainder => Ok(a % b),
        _ => Err(FoldError::NotConstant),
    }
}

fn fold_decimals(op: BinaryOp, a: Decimal, b: Decimal) -> Result<Decimal, FoldError> {
    match op {
        BinaryOp::Add => a.plus(b),
        BinaryOp::Subtract => a.plus(b.negate()),
        BinaryOp::Multiply => a.times(b),
        BinaryOp::Divide => a.divided_by(b),
        BinaryOp::Remainder => a.remainder(b),
        _ => Err(FoldError::NotConstant),
    }
}

#[cfg(test)]
mod tests {
    use super::BinaryOp::*;
    use super::Constant::*;
    use super::*;

    #[test]
    fn overflow_is_an_error_only_when_checked() {
        assert_eq!(fold_binary(Add, &I32(i32::MAX), &I32(1), true), Err(FoldError::Overflow));
        assert_eq!(fold_binary(Add, &I32(i32::MAX), &I32(1), false), Ok(I32(i32::MIN)));
        assert_eq!(fold_binary(Multiply, &U64(u64::MAX), &U64(u64::MAX), true), Err(FoldError::Overflow));
        assert_eq!(fold_binary(Multiply, &U64(u64::MAX), &U64(u64::MAX), false), Ok(U64(1)));
        assert_eq!(fold_binary(Divide, &I64(i64::MIN), &I64(-1), false), Ok(I64(i64::MIN)));
        assert_eq!(fold_unary(UnaryOp::Negate, &I32(i32::MIN), true), Err(FoldError::Overflow));
    }

    #[test]
    fn shifts_mask_their_count_and_never_overflow() {
        assert_eq!(fold_binary(ShiftLeft, &I32(1), &I32(63), true), Ok(I32(i32::MIN)));
        assert_eq!(fold_binary(ShiftRight, &I64(-8), &I32(65), true), Ok(I64(-4)));
        assert_eq!(fold_binary(UnsignedShiftRight, &I32(-1), &I32(28), true), Ok(I32(15)));
    }

    #[test]
    fn nan_is_unequal_to_everything() {
        assert_eq!(fold_binary(NotEqual, &F64(f64::NAN), &F64(f64::NAN), true), Ok(Bool(true)));
        assert_eq!(fold_binary(LessOrEqual, &F64(f64::NAN), &F64(1.0), true), Ok(Bool(false)));
    }
}
