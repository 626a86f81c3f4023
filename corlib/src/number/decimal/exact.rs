//! The exact result of an operation on decimals, before it is rounded to fit.
//!
//! A mantissa has 96 bits and `10^28` has 94, so every product and every aligned sum fits in 192.

use std::cmp::Ordering;

/// An unsigned integer of 192 bits. The order of the fields makes the derived comparison the numeric one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Exact {
    high: u128,
    low: u64,
}

impl From<u128> for Exact {
    fn from(value: u128) -> Exact {
        Exact { high: value >> 64, low: value as u64 }
    }
}

impl Exact {
    /// Each factor must fit in 96 bits.
    pub fn product(a: u128, b: u128) -> Exact {
        let halves = |n: u128| (n >> 64, u128::from(n as u64));
        let ((a_high, a_low), (b_high, b_low)) = (halves(a), halves(b));
        let low = a_low * b_low;
        Exact { high: ((a_high * b_high) << 64) + a_high * b_low + a_low * b_high + (low >> 64), low: low as u64 }
    }

    pub fn plus(self, other: Exact) -> Exact {
        let (low, carry) = self.low.overflowing_add(other.low);
        Exact { high: self.high + other.high + u128::from(carry), low }
    }

    /// `other` must not be the greater.
    pub fn minus(self, other: Exact) -> Exact {
        let (low, borrow) = self.low.overflowing_sub(other.low);
        Exact { high: self.high - other.high - u128::from(borrow), low }
    }

    pub fn div_rem(self, divisor: u64) -> (Exact, u128) {
        let divisor = u128::from(divisor);
        let high = self.high / divisor;
        let rest = (self.high - high * divisor) << 64 | u128::from(self.low);
        let low = rest / divisor;
        (Exact { high, low: low as u64 }, rest - low * divisor)
    }

    /// How many bits it has beyond 96.
    pub fn excess_bits(self) -> u32 {
        128 - (self.high >> 32).leading_zeros()
    }

    /// The low 128 bits.
    pub fn truncated(self) -> u128 {
        self.high << 64 | u128::from(self.low)
    }
}

/// All that rounding needs to know of the fraction that has been dropped.
#[derive(Clone, Copy, PartialEq)]
pub enum Tail {
    Nothing,
    BelowHalf,
    Half,
    AboveHalf,
}

impl Tail {
    /// The tail once `remainder / divisor` has been dropped in front of this one.
    pub fn behind(self, remainder: u128, divisor: u128) -> Tail {
        match (2 * remainder).cmp(&divisor) {
            Ordering::Less if remainder == 0 && self == Tail::Nothing => Tail::Nothing,
            Ordering::Less => Tail::BelowHalf,
            Ordering::Equal if self == Tail::Nothing => Tail::Half,
            Ordering::Equal | Ordering::Greater => Tail::AboveHalf,
        }
    }

    /// A tie goes to the even number.
    pub fn round(self, kept: u128) -> u128 {
        match self {
            Tail::AboveHalf => kept + 1,
            Tail::Half => kept + (kept & 1),
            Tail::Nothing | Tail::BelowHalf => kept,
        }
    }
}
