//! `System.Decimal`: a 96-bit integer divided by a power of ten, from 0 to 28.
//!
//! Each operation finds the exact result, and then [`Decimal::fit`] drops as few digits as it must, rounding a tie to
//! even. The scale is part of what programs see: `1.10m + 1m` prints as `2.10`.

use std::cmp::Ordering;

use num_bigint::{BigInt, BigUint, Sign};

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

fn big_power(exponent: u32) -> BigUint {
    BigUint::from(10u8).pow(exponent)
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

    /// The nearest decimal to `numerator / denominator / 10^scale`, or `None` if that is too large.
    fn fit(negative: bool, numerator: &BigUint, denominator: BigUint, scale: u32) -> Option<Decimal> {
        // Each digit dropped is worth less than four bits, which gives a lower bound on how many must go.
        let spare_bits = numerator.bits().saturating_sub(denominator.bits() + 96) as u32;
        (scale.saturating_sub(MAX_SCALE).max(spare_bits / 4)..=scale).find_map(|dropped| {
            let divisor = &denominator * big_power(dropped);
            let (quotient, remainder) = (numerator / &divisor, numerator % &divisor);
            let rounds_up = (remainder * 2u8).cmp(&divisor).then(quotient.bit(0).cmp(&false)).is_gt();
            let mantissa = u128::try_from(quotient + u8::from(rounds_up)).ok().filter(|&it| it <= MAX_MANTISSA)?;
            Some(Decimal::new(negative, mantissa, scale - dropped))
        })
    }

    /// The signed mantissa at a scale that is at least its own, if that fits in 128 bits.
    fn small_at(self, scale: u32) -> Option<i128> {
        let magnitude = (self.mantissa() as i128).checked_mul(10i128.pow(scale - self.scale()))?;
        Some(if self.is_negative() { -magnitude } else { magnitude })
    }

    fn big_at(self, scale: u32) -> BigInt {
        let sign = if self.is_negative() { Sign::Minus } else { Sign::Plus };
        BigInt::from_biguint(sign, self.mantissa() * big_power(scale - self.scale()))
    }

    pub fn compare(self, other: Decimal) -> Ordering {
        let scale = self.scale().max(other.scale());
        match (self.small_at(scale), other.small_at(scale)) {
            (Some(left), Some(right)) => left.cmp(&right),
            _ => self.big_at(scale).cmp(&other.big_at(scale)),
        }
    }

    pub fn checked_add(self, other: Decimal) -> Option<Decimal> {
        let scale = self.scale().max(other.scale());
        let small = self.small_at(scale).zip(other.small_at(scale)).and_then(|(left, right)| left.checked_add(right));
        if let Some(sum) = small.filter(|sum| sum.unsigned_abs() <= MAX_MANTISSA) {
            return Some(Decimal::new(if sum == 0 { self.is_negative() } else { sum < 0 }, sum.unsigned_abs(), scale));
        }
        let (sign, sum) = (self.big_at(scale) + other.big_at(scale)).into_parts();
        Decimal::fit(sign == Sign::Minus, &sum, 1u8.into(), scale)
    }

    pub fn checked_mul(self, other: Decimal) -> Option<Decimal> {
        let (negative, scale) = (self.is_negative() != other.is_negative(), self.scale() + other.scale());
        match self.mantissa().checked_mul(other.mantissa()) {
            // .NET keeps the scale of a zero product only when both factors fit in 32 bits, and the scale is not far too large.
            Some(0) if (self.mantissa() | other.mantissa()) >> 32 != 0 => Some(Decimal::default()),
            Some(product) if product >> 64 == 0 && scale > MAX_SCALE + 19 => Some(Decimal::default()),
            Some(product) if product <= MAX_MANTISSA && scale <= MAX_SCALE => {
                Some(Decimal::new(negative, product, scale))
            }
            _ => Decimal::fit(negative, &(BigUint::from(self.mantissa()) * other.mantissa()), 1u8.into(), scale),
        }
    }

    /// The divisor must not be zero. The quotient has no more trailing zeros than the difference of the scales calls for.
    pub fn checked_div(self, divisor: Decimal) -> Option<Decimal> {
        let negative = self.is_negative() != divisor.is_negative();
        let numerator = self.mantissa() * big_power(MAX_SCALE + divisor.scale() - self.scale());
        let quotient = Decimal::fit(negative, &numerator, divisor.mantissa().into(), MAX_SCALE)?;
        let is_whole = self.mantissa().is_multiple_of(divisor.mantissa());
        Some(quotient.trimmed_to(if is_whole { self.scale().saturating_sub(divisor.scale()) } else { 0 }))
    }

    /// The divisor must not be zero.
    pub fn remainder(self, divisor: Decimal) -> Decimal {
        let scale = self.scale().max(divisor.scale());
        let (dividend, divisor) = (self.big_at(scale).into_parts().1, divisor.big_at(scale).into_parts().1);
        if dividend < divisor {
            return self;
        }
        Decimal::fit(self.is_negative(), &(dividend % divisor), 1u8.into(), scale).unwrap_or(self)
    }

    /// Drops trailing zeros, but not below this scale.
    pub fn trimmed_to(self, least_scale: u32) -> Decimal {
        let (mut mantissa, mut scale) = (self.mantissa(), self.scale());
        while scale > least_scale && mantissa.is_multiple_of(10) {
            (mantissa, scale) = (mantissa / 10, scale - 1);
        }
        Decimal::new(self.is_negative(), mantissa, scale)
    }

    pub fn round(self, decimals: u32, rounding: Rounding) -> Decimal {
        let Some(dropped) = self.scale().checked_sub(decimals) else { return self };
        let unit = 10u128.pow(dropped);
        let (kept, rest) = (self.mantissa() / unit, self.mantissa() % unit);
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
        let numerator = 10 * number.leading(count)? + u128::from(number.has_more_from(count));
        Decimal::fit(number.negative, &numerator.into(), 10u8.into(), scale)
    }

    /// The digits come from scaling in floating point, which is how .NET's last digit comes to be what it is.
    pub fn from_float(value: f64, significant_digits: i32) -> Option<Decimal> {
        let power_of_ten = |exponent: i32| 10u128.pow(exponent.unsigned_abs()) as f64;
        let bits = (value.to_bits() >> 52 & 0x7FF) as i32 - 1022;
        if !(-94..=96).contains(&bits) {
            return (bits < 0).then(Decimal::default);
        }
        let estimate = significant_digits - 1 - (f64::from(bits) * std::f64::consts::LOG10_2).floor() as i32;
        let is_short_enough = estimate == -1 && value.abs() < power_of_ten(significant_digits);
        let mut scale = if is_short_enough { 0 } else { estimate.min(MAX_SCALE as i32) };
        let mut scaled = if scale < 0 { value.abs() / power_of_ten(scale) } else { value.abs() * power_of_ten(scale) };
        if scaled < power_of_ten(significant_digits - 1) && scale < MAX_SCALE as i32 {
            (scaled, scale) = (scaled * 10.0, scale + 1);
        }
        let mantissa = scaled.round_ties_even() as u128 * 10u128.pow(-scale.min(0) as u32);
        let result = Decimal::new(value < 0.0 && mantissa != 0, mantissa, scale.max(0) as u32);
        (mantissa <= MAX_MANTISSA).then(|| result.trimmed_to(0))
    }

    pub fn to_float(self) -> f64 {
        let magnitude = (self.low as f64 + f64::from(self.high) * 2f64.powi(64)) / 10u128.pow(self.scale()) as f64;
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
