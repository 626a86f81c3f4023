//! `System.Decimal` at compile time.
//!
//! A decimal is a sign, a 96-bit integer and a scale from 0 to 28: `1.50m` is 150 with scale 2. The scale shows
//! when the value is printed, so each operation has to arrive at the same scale as .NET does, not just at the same
//! value. All of them compute the exact result, then drop as few digits as will make it fit, rounding half to even.

use std::cmp::Ordering;
use std::fmt;

use num_bigint::BigUint;

use super::FoldError;

const MAX_SCALE: u32 = 28;
const MAX_MANTISSA: u128 = (1 << 96) - 1;

/// A `decimal` value. `==` compares representations; [`Decimal::compare`] compares values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
// Every bound expression has room for a constant, so the alignment of a `u128` would pad them all.
#[repr(Rust, packed(4))]
pub struct Decimal {
    pub negative: bool,
    /// How many of the mantissa's digits lie after the point.
    pub scale: u8,
    pub mantissa: u128,
}

impl Decimal {
    /// Reads the four words of `decimal.GetBits`: low, middle, high, flags.
    pub fn from_bits([low, middle, high, flags]: [u32; 4]) -> Self {
        let mantissa = u128::from(low) | u128::from(middle) << 32 | u128::from(high) << 64;
        Self { negative: flags >> 31 != 0, scale: (flags >> 16) as u8, mantissa }
    }

    /// The four words of `decimal.GetBits`: low, middle, high, flags.
    pub fn to_bits(self) -> [u32; 4] {
        let flags = u32::from(self.negative) << 31 | u32::from(self.scale) << 16;
        [self.mantissa as u32, (self.mantissa >> 32) as u32, (self.mantissa >> 64) as u32, flags]
    }

    /// The value of any of C#'s integral types.
    pub fn from_integer(value: i128) -> Self {
        Self { negative: value < 0, scale: 0, mantissa: value.unsigned_abs() }
    }

    /// Converts a binary floating-point number, keeping `digits` significant digits: 15 of a `double`, 7 of a `float`.
    pub fn from_real(value: f64, digits: i32) -> Result<Self, FoldError> {
        if !value.is_finite() {
            return Err(FoldError::Overflow);
        }
        if value == 0.0 {
            return Ok(Self::default());
        }
        let leading_power = value.abs().log10().floor() as i32;
        let scale = (digits - 1 - leading_power).min(MAX_SCALE as i32);
        let shift = real_power_of_ten(scale.unsigned_abs());
        let kept = if scale >= 0 { value.abs() * shift } else { value.abs() / shift }.round_ties_even() as u128;
        if kept == 0 {
            return Ok(Self::default());
        }
        let whole = BigUint::from(kept) * power_of_ten(scale.min(0).unsigned_abs());
        Ok(Self::fit(value < 0.0, &whole, scale.max(0) as u32)?.without_trailing_zeros())
    }

    pub fn to_f64(self) -> f64 {
        let whole = self.mantissa as u64 as f64 + (self.mantissa >> 64) as f64 * 2f64.powi(64);
        let magnitude = whole / real_power_of_ten(self.scale.into());
        if self.negative { -magnitude } else { magnitude }
    }

    /// The whole part: the fraction is cut off, as a cast to an integral type does.
    pub fn truncate(self) -> i128 {
        let whole = (self.mantissa / 10u128.pow(self.scale.into())) as i128;
        if self.negative { -whole } else { whole }
    }

    pub fn negate(self) -> Self {
        Self { negative: !self.negative, ..self }
    }

    /// Orders by value, so that `1.0m` equals `1.00m` and the two zeros are equal.
    pub fn compare(self, other: Self) -> Ordering {
        let sign = |value: Self| if value.negative { -1 } else { 1 } * i8::from(value.mantissa != 0);
        let (left, right, _) = self.aligned_with(other);
        sign(self).cmp(&sign(other)).then(if self.negative { right.cmp(&left) } else { left.cmp(&right) })
    }

    pub fn plus(self, other: Self) -> Result<Self, FoldError> {
        let (left, right, scale) = self.aligned_with(other);
        if self.negative == other.negative {
            Self::fit(self.negative, &(left + right), scale)
        } else if left >= right {
            Self::fit(self.negative, &(left - right), scale)
        } else {
            Self::fit(other.negative, &(right - left), scale)
        }
    }

    pub fn times(self, other: Self) -> Result<Self, FoldError> {
        let product = BigUint::from(self.mantissa) * other.mantissa;
        // .NET keeps the scale of a zero product only when both factors fit in 32 bits.
        if product == BigUint::ZERO && self.mantissa.max(other.mantissa) > u32::MAX.into() {
            return Ok(Self::default());
        }
        Self::fit(self.negative != other.negative, &product, u32::from(self.scale + other.scale))
    }

    pub fn divided_by(self, divisor: Self) -> Result<Self, FoldError> {
        if divisor.mantissa == 0 {
            return Err(FoldError::DivisionByZero);
        }
        let negative = self.negative != divisor.negative;
        if self.scale >= divisor.scale && self.mantissa.is_multiple_of(divisor.mantissa) {
            let mantissa = self.mantissa / divisor.mantissa;
            return Ok(Self { negative, scale: self.scale - divisor.scale, mantissa });
        }
        let (dividend, divisor, _) = self.aligned_with(divisor);
        Ok(Self::nearest(negative, &dividend, &divisor, MAX_SCALE)?.without_trailing_zeros())
    }

    pub fn remainder(self, divisor: Self) -> Result<Self, FoldError> {
        if divisor.mantissa == 0 {
            return Err(FoldError::DivisionByZero);
        }
        let (dividend, divisor, scale) = self.aligned_with(divisor);
        if dividend < divisor { Ok(self) } else { Self::fit(self.negative, &(dividend % divisor), scale) }
    }

    /// Both magnitudes at the larger of the two scales, and that scale.
    fn aligned_with(self, other: Self) -> (BigUint, BigUint, u32) {
        let scale = self.scale.max(other.scale);
        let widen = |value: Self| power_of_ten((scale - value.scale).into()) * value.mantissa;
        (widen(self), widen(other), scale.into())
    }

    /// The decimal nearest to `digits` with `scale` of them after the point.
    fn fit(negative: bool, digits: &BigUint, scale: u32) -> Result<Self, FoldError> {
        Self::nearest(negative, digits, &power_of_ten(scale), scale.min(MAX_SCALE))
    }

    /// The decimal nearest to a fraction, at the largest scale up to `max_scale` whose mantissa fits.
    fn nearest(negative: bool, numerator: &BigUint, denominator: &BigUint, max_scale: u32) -> Result<Self, FoldError> {
        let at_scale = |scale: u32| {
            let rounded = divide_half_to_even(&(numerator * power_of_ten(scale)), denominator);
            let mantissa = u128::try_from(rounded).ok().filter(|&mantissa| mantissa <= MAX_MANTISSA)?;
            Some(Self { negative, scale: scale as u8, mantissa })
        };
        (0..=max_scale).rev().find_map(at_scale).ok_or(FoldError::Overflow)
    }

    fn without_trailing_zeros(mut self) -> Self {
        while self.scale > 0 && self.mantissa.is_multiple_of(10) {
            self.mantissa /= 10;
            self.scale -= 1;
        }
        self
    }
}

fn power_of_ten(exponent: u32) -> BigUint {
    BigUint::from(10u8).pow(exponent)
}

/// The `double` nearest to a power of ten, which repeated multiplication would miss.
fn real_power_of_ten(exponent: u32) -> f64 {
    10u128.checked_pow(exponent).map_or(1e39, |power| power as f64)
}

fn divide_half_to_even(numerator: &BigUint, denominator: &BigUint) -> BigUint {
    let quotient = numerator / denominator;
    let rounds_up = match (numerator % denominator * 2u8).cmp(denominator) {
        Ordering::Less => false,
        Ordering::Equal => quotient.bit(0),
        Ordering::Greater => true,
    };
    quotient + u8::from(rounds_up)
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scale = usize::from(self.scale);
        let digits = format!("{:0width$}", { self.mantissa }, width = scale + 1);
        let (whole, fraction) = digits.split_at(digits.len() - scale);
        let sign = if self.negative && self.mantissa != 0 { "-" } else { "" };
        write!(f, "{sign}{whole}{}{fraction}", if scale > 0 { "." } else { "" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn m(text: &str) -> Decimal {
        let scale = text.split_once('.').map_or(0, |(_, fraction)| fraction.len()) as u8;
        Decimal { negative: text.starts_with('-'), scale, mantissa: text.replace(['-', '.'], "").parse().unwrap() }
    }

    fn text(result: Result<Decimal, FoldError>) -> String {
        result.unwrap().to_string()
    }

    #[test]
    fn results_keep_the_scale_of_their_operands() {
        assert_eq!(text(m("1.10").plus(m("-2.2"))), "-1.10");
        assert_eq!(text(m("1.10").times(m("2.0"))), "2.200");
        assert_eq!(text(m("6.00").divided_by(m("2"))), "3.00");
        assert_eq!(text(m("1").divided_by(m("0.004"))), "250");
        assert_eq!(text(m("-7.50").remainder(m("2"))), "-1.50");
    }

    #[test]
    fn inexact_results_keep_every_digit_that_fits() {
        assert_eq!(text(m("2").divided_by(m("3"))), "0.6666666666666666666666666667");
        assert_eq!(text(m("100").divided_by(m("3"))), "33.333333333333333333333333333");
        assert_eq!(text(m("79228162514264337593543950334").plus(m("0.5"))), "79228162514264337593543950334");
        assert_eq!(m("79228162514264337593543950335").plus(m("0.5")), Err(FoldError::Overflow));
    }

    #[test]
    fn reals_lose_the_digits_that_they_cannot_vouch_for() {
        assert_eq!(text(Decimal::from_real(0.1 + 0.2, 15)), "0.3");
        assert_eq!(text(Decimal::from_real(f64::from(1.1f32), 7)), "1.1");
        assert_eq!(text(Decimal::from_real(1e20, 15)), "100000000000000000000");
        assert_eq!(Decimal::from_real(1e300, 15), Err(FoldError::Overflow));
    }

    #[test]
    fn order_ignores_scale_and_the_sign_of_zero() {
        assert!(m("1.0").compare(m("1.00")).is_eq());
        assert!(m("-0").compare(m("0.0")).is_eq());
        assert!(m("-2").compare(m("-1.5")).is_lt());
    }
}
