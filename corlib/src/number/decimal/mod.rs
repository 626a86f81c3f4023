//! `System.Decimal`: a 96-bit integer divided by a power of ten, from 0 to 28.
//!
//! Each operation finds the exact result, and then [`Decimal::fit`] drops as few digits as it must, rounding a tie to
//! even. The scale is part of what programs see: `1.10m + 1m` prints as `2.10`.

mod exact;

use std::cmp::Ordering;

use exact::{Exact, Tail};

use super::digits::Digits;

const MAX_SCALE: u32 = 28;
const MAX_MANTISSA: u128 = (1 << 96) - 1;

/// Laid out as the managed struct is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Decimal {
    flags: u32,
    high: u32,
    low: u64,
}

/// Numbered as `System.MidpointRounding` is.
#[derive(Clone, Copy)]
pub enum Rounding {
    ToEven,
    AwayFromZero,
    ToZero,
    Down,
    Up,
}

/// A number of 96 bits can take so many more digits, and still fit in 128.
const SPARE_DIGITS: u32 = 9;

fn power_of_ten(exponent: u32) -> u128 {
    static POWERS: [u128; 39] = {
        let (mut powers, mut i) = ([1; 39], 1);
        while i < powers.len() {
            powers[i] = powers[i - 1] * 10;
            i += 1;
        }
        powers
    };
    POWERS[exponent as usize]
}

#[inline]
fn div_rem(dividend: u128, divisor: u128) -> (u128, u128) {
    // Most amounts fit in 64 bits, where a division is one instruction.
    let is_narrow = (dividend | divisor) >> 64 == 0;
    let quotient = if is_narrow { (dividend as u64 / divisor as u64).into() } else { dividend / divisor };
    (quotient, dividend - quotient * divisor)
}

impl Decimal {
    fn new(negative: bool, mantissa: u128, scale: u32) -> Decimal {
        Decimal { flags: u32::from(negative) << 31 | scale << 16, high: (mantissa >> 64) as u32, low: mantissa as u64 }
    }

    pub fn is_negative(self) -> bool {
        self.flags >> 31 != 0
    }

    pub fn mantissa(self) -> u128 {
        u128::from(self.high) << 64 | u128::from(self.low)
    }

    pub fn scale(self) -> u32 {
        (self.flags >> 16 & 0xFF).min(MAX_SCALE)
    }

    /// The nearest decimal to `(value + tail) / 10^scale`, or `None` if that is too large.
    #[inline]
    fn fit(negative: bool, value: Exact, tail: Tail, scale: u32) -> Option<Decimal> {
        if value.excess_bits() == 0 && tail == Tail::Nothing && scale <= MAX_SCALE {
            return Some(Decimal::new(negative, value.truncated(), scale));
        }
        Decimal::shorten(negative, value, tail, scale)
    }

    fn shorten(negative: bool, mut value: Exact, mut tail: Tail, mut scale: u32) -> Option<Decimal> {
        const DIGITS_IN_U64: u32 = 19;
        loop {
            // 77/256 is just under log10(2), so this never drops a digit that could stay.
            let for_size = value.excess_bits().checked_sub(1).map_or(0, |bits| bits * 77 / 256 + 1);
            let dropped = for_size.max(scale.saturating_sub(MAX_SCALE)).min(DIGITS_IN_U64);
            if dropped > 0 {
                let (quotient, remainder) = value.div_rem(power_of_ten(dropped) as u64);
                (value, tail) = (quotient, tail.behind(remainder, power_of_ten(dropped)));
                scale = scale.checked_sub(dropped)?;
                continue;
            }
            match tail.round(value.truncated()) {
                mantissa @ ..=MAX_MANTISSA => return Some(Decimal::new(negative, mantissa, scale)),
                carried => (value, tail) = (carried.into(), Tail::Nothing),
            }
        }
    }

    /// Both magnitudes at the larger of the two scales, and that scale.
    #[inline(always)]
    fn aligned(self, other: Decimal) -> (Exact, Exact, u32) {
        let scale = self.scale().max(other.scale());
        let at_scale = |number: Decimal| match scale - number.scale() {
            0 => number.mantissa().into(),
            digits => Exact::product(number.mantissa(), power_of_ten(digits)),
        };
        (at_scale(self), at_scale(other), scale)
    }

    pub fn compare(self, other: Decimal) -> Ordering {
        let (left, right, _) = self.aligned(other);
        match (self.is_negative(), other.is_negative()) {
            (false, false) => left.cmp(&right),
            (true, true) => right.cmp(&left),
            _ if self.mantissa() | other.mantissa() == 0 => Ordering::Equal,
            (is_negative, other_is_negative) => other_is_negative.cmp(&is_negative),
        }
    }

    pub fn checked_add(self, other: Decimal) -> Option<Decimal> {
        let (left, right, scale) = self.aligned(other);
        let (negative, sum) = if self.is_negative() == other.is_negative() {
            (self.is_negative(), left.plus(right))
        } else if left >= right {
            (self.is_negative(), left.minus(right))
        } else {
            (other.is_negative(), right.minus(left))
        };
        Decimal::fit(negative, sum, Tail::Nothing, scale)
    }

    pub fn checked_mul(self, other: Decimal) -> Option<Decimal> {
        let (left, right, scale) = (self.mantissa(), other.mantissa(), self.scale() + other.scale());
        // .NET keeps the scale of a zero product only if both factors fit in 32 bits, and it is not far too large.
        let is_plain_zero = if (left | right) >> 32 == 0 { scale > MAX_SCALE + 19 } else { left == 0 || right == 0 };
        if is_plain_zero {
            return Some(Decimal::default());
        }
        Decimal::fit(self.is_negative() != other.is_negative(), Exact::product(left, right), Tail::Nothing, scale)
    }

    /// Long division, by a divisor that must not be zero. The quotient has no more trailing zeros than the difference
    /// of the scales calls for.
    pub fn checked_div(self, other: Decimal) -> Option<Decimal> {
        let (negative, divisor) = (self.is_negative() != other.is_negative(), other.mantissa());
        let (mut quotient, mut remainder) = div_rem(self.mantissa(), divisor);
        let mut scale = self.scale() as i32 - other.scale() as i32;
        if remainder == 0 && scale >= 0 {
            return Some(Decimal::new(negative, quotient, scale as u32));
        }
        while quotient <= MAX_MANTISSA && (scale < 0 || (remainder != 0 && scale < MAX_SCALE as i32)) {
            let digits = SPARE_DIGITS.min((MAX_SCALE as i32 - scale) as u32);
            let (more, rest) = div_rem(remainder * power_of_ten(digits), divisor);
            (quotient, remainder, scale) = (quotient * power_of_ten(digits) + more, rest, scale + digits as i32);
        }
        let tail = Tail::Nothing.behind(remainder, divisor);
        Some(Decimal::fit(negative, quotient.into(), tail, scale.try_into().ok()?)?.trimmed())
    }

    /// The divisor must not be zero.
    pub fn remainder(self, other: Decimal) -> Decimal {
        let (dividend, divisor, scale) = self.aligned(other);
        if dividend < divisor {
            return self;
        }
        // One of the two is unscaled, so the smaller fits in 96 bits.
        let divisor = divisor.truncated();
        let rest = (self.scale()..scale).fold(self.mantissa() % divisor, |rest, _| rest * 10 % divisor);
        Decimal::new(self.is_negative(), rest, scale)
    }

    /// Drops the zeros at the end of the fraction.
    pub fn trimmed(self) -> Decimal {
        let (mut mantissa, mut scale) = (self.mantissa(), self.scale());
        for digits in [16, 8, 4, 2, 1] {
            // A multiple of 10^n is a multiple of 2^n, which takes no division to rule out.
            if scale >= digits
                && mantissa.trailing_zeros() >= digits
                && let (quotient, 0) = div_rem(mantissa, power_of_ten(digits))
            {
                (mantissa, scale) = (quotient, scale - digits);
            }
        }
        Decimal::new(self.is_negative(), mantissa, scale)
    }

    pub fn round(self, decimals: u32, rounding: Rounding) -> Decimal {
        let Some(dropped) = self.scale().checked_sub(decimals) else { return self };
        let unit = power_of_ten(dropped);
        let (kept, rest) = div_rem(self.mantissa(), unit);
        let grows = match rounding {
            Rounding::ToEven => 2 * rest + kept % 2 > unit,
            Rounding::AwayFromZero => 2 * rest >= unit,
            Rounding::ToZero => false,
            Rounding::Down => rest > 0 && self.is_negative(),
            Rounding::Up => rest > 0 && !self.is_negative(),
        };
        Decimal::new(self.is_negative(), kept + u128::from(grows), decimals)
    }

    pub fn from_digits(number: &Digits) -> Option<Decimal> {
        // Digits far past the last place matter only in whether they are all zero.
        const USEFUL_DIGITS: i32 = 37;
        if number.point > 29 && !number.is_zero() {
            return None;
        }
        let count = (number.digits.len() as i32).clamp(number.point.min(29), USEFUL_DIGITS.max(number.point));
        let scale = (count - number.point).clamp(0, 4 * MAX_SCALE as i32) as u32;
        let tail = if number.has_more_from(count) { Tail::BelowHalf } else { Tail::Nothing };
        Decimal::fit(number.negative, number.leading(count)?.into(), tail, scale)
    }

    /// The digits come from scaling in floating point, which is how .NET's last digit comes to be what it is.
    pub fn from_float(value: f64, significant_digits: i32) -> Option<Decimal> {
        let ten_to = |exponent: i32| power_of_ten(exponent.unsigned_abs()) as f64;
        let bits = (value.to_bits() >> 52 & 0x7FF) as i32 - 1022;
        if !(-94..=96).contains(&bits) {
            return (bits < 0).then(Decimal::default);
        }
        let estimate = significant_digits - 1 - (f64::from(bits) * std::f64::consts::LOG10_2).floor() as i32;
        let is_short_enough = estimate == -1 && value.abs() < ten_to(significant_digits);
        let mut scale = if is_short_enough { 0 } else { estimate.min(MAX_SCALE as i32) };
        let mut scaled = if scale < 0 { value.abs() / ten_to(scale) } else { value.abs() * ten_to(scale) };
        if scaled < ten_to(significant_digits - 1) && scale < MAX_SCALE as i32 {
            (scaled, scale) = (scaled * 10.0, scale + 1);
        }
        let mantissa = scaled.round_ties_even() as u128 * power_of_ten(-scale.min(0) as u32);
        let result = Decimal::new(value < 0.0 && mantissa != 0, mantissa, scale.max(0) as u32);
        (mantissa <= MAX_MANTISSA).then(|| result.trimmed())
    }

    pub fn to_float(self) -> f64 {
        let magnitude = (self.low as f64 + f64::from(self.high) * 2f64.powi(64)) / power_of_ten(self.scale()) as f64;
        if self.is_negative() { -magnitude } else { magnitude }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decimal(mantissa: u128, scale: u32) -> Decimal {
        Decimal::new(false, mantissa, scale)
    }

    #[test]
    fn results_keep_their_scale() {
        assert_eq!(decimal(110, 2).checked_add(decimal(1, 0)), Some(decimal(210, 2)));
        assert_eq!(decimal(110, 2).checked_mul(decimal(20, 1)), Some(decimal(2200, 3)));
        assert_eq!(decimal(600, 2).checked_div(decimal(3, 0)), Some(decimal(200, 2)));
        assert_eq!(decimal(1, 0).checked_div(decimal(4, 0)), Some(decimal(25, 2)));
    }

    #[test]
    fn digits_that_do_not_fit_are_rounded_away() {
        assert_eq!(decimal(2, 0).checked_div(decimal(3, 0)), Some(decimal(6666666666666666666666666667, 28)));
        assert_eq!(decimal(MAX_MANTISSA, 0).checked_add(decimal(4, 1)), Some(decimal(MAX_MANTISSA, 0)));
        assert_eq!(decimal(MAX_MANTISSA, 0).checked_add(decimal(5, 1)), None);
    }
}
