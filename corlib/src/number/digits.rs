//! A number as decimal digits: the form that every type is brought to before it is formatted or after it is parsed.

use std::fmt::Arguments;
use std::io::Write;

use smallvec::SmallVec;

/// Short text, kept on the stack.
pub type Ascii = SmallVec<[u8; 32]>;

/// `0.digits × 10^point`. Zero has no digits.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Digits {
    pub negative: bool,
    /// ASCII, without leading zeros.
    pub digits: Ascii,
    /// How many digits come before the decimal point. It may exceed their number, or be negative.
    pub point: i32,
}

impl Digits {
    /// `magnitude / 10^scale`
    pub fn of_integer(negative: bool, magnitude: u128, scale: u32) -> Digits {
        let digits = match u64::try_from(magnitude) {
            Ok(small) => Ascii::from_slice(in_base::<10>(small, &mut [0; _])),
            Err(_) => written(format_args!("{magnitude}")),
        };
        Digits { negative, point: digits.len() as i32 - scale as i32, digits }
    }

    /// A float's exact value, rounded to so many decimals with a tie going to the even digit, if 128 bits can do that.
    pub fn of_float(value: f64, decimals: u32) -> Option<Digits> {
        const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
        let bits = value.abs().to_bits();
        let shift = Some(1075 - (bits >> FRACTION_BITS) as i32).filter(|shift| (1..128).contains(shift))?;
        let mantissa = u128::from(bits & ((1 << FRACTION_BITS) - 1) | 1 << FRACTION_BITS);
        let scaled = mantissa.checked_mul(10u128.checked_pow(decimals)?)?;
        let (whole, rest, half) = (scaled >> shift, scaled & ((1 << shift) - 1), 1 << (shift - 1));
        let rounded = whole + u128::from(rest + (whole & 1) > half);
        let mut digits = Digits::of_integer(value.is_sign_negative(), rounded, decimals);
        digits.round(i32::MAX);
        Some(digits)
    }

    /// Reads Rust's `{:e}` form of a finite number.
    pub fn of_scientific(text: Arguments) -> Digits {
        let mut digits = written(text);
        let (negative, letter) = (digits[0] == b'-', digits.iter().rposition(|&byte| byte == b'e').unwrap_or(0));
        let exponent = str::from_utf8(&digits[letter + 1..]).ok().and_then(|it| it.parse().ok()).unwrap_or(0);
        digits.truncate(letter);
        digits.retain(|byte| byte.is_ascii_digit());
        let mut number = Digits { negative, digits, point: exponent + 1 };
        number.round(i32::MAX);
        number
    }

    pub fn is_zero(&self) -> bool {
        self.digits.is_empty()
    }

    /// The digit at a position counted from the first, with zeros on both sides for ever.
    pub fn at(&self, position: i32) -> char {
        usize::try_from(position).ok().and_then(|index| self.digits.get(index)).map_or('0', |&digit| digit.into())
    }

    /// Keeps so many significant digits, rounding a half away from zero, and drops trailing zeros.
    pub fn round(&mut self, kept: i32) {
        let rounds_up = self.at(kept) >= '5';
        self.digits.truncate(kept.max(0) as usize);
        let dropped = if rounds_up { b'9' } else { b'0' };
        self.digits.truncate(self.digits.iter().rposition(|&digit| digit != dropped).map_or(0, |last| last + 1));
        match self.digits.last_mut() {
            Some(last) => *last += u8::from(rounds_up),
            None if rounds_up => (self.digits, self.point) = (Ascii::from_slice(b"1"), self.point + 1),
            None => self.point = 0,
        }
    }

    /// The first `count` digits as an integer, if that fits.
    pub fn leading(&self, count: i32) -> Option<u128> {
        if self.is_zero() {
            return Some(0);
        }
        (0..count).try_fold(0u128, |value, position| value.checked_mul(10)?.checked_add(self.at(position) as u128 - 48))
    }

    /// Whether any digit from this position on is not zero.
    pub fn has_more_from(&self, position: i32) -> bool {
        self.digits.iter().skip(position.max(0) as usize).any(|&digit| digit != b'0')
    }
}

/// Writes at the end of the buffer, in lower case, and returns that part. Zero has no digits.
pub fn in_base<const BASE: u64>(mut value: u64, buffer: &mut [u8; 20]) -> &[u8] {
    let mut start = buffer.len();
    while value != 0 {
        start -= 1;
        buffer[start] = b"0123456789abcdef"[(value % BASE) as usize];
        value /= BASE;
    }
    &buffer[start..]
}

pub fn written(text: Arguments) -> Ascii {
    let mut bytes = Ascii::new();
    // Writing to memory cannot fail.
    let _ = bytes.write_fmt(text);
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Digits {
        Digits::of_scientific(format_args!("{text}"))
    }

    fn rounded(text: &str, kept: i32) -> Digits {
        let mut number = read(text);
        number.round(kept);
        number
    }

    #[test]
    fn a_float_is_rounded_as_rust_rounds_it() {
        for (step, decimals) in (1..4000).flat_map(|step| [0, 2, 7].map(|decimals| (step, decimals))) {
            for value in [f64::from(step) / 8.0, f64::from(step) / 1000.0, f64::from(step).sqrt() * 1e9] {
                let expected: f64 = format!("{value:.0$}", decimals as usize).parse().unwrap();
                let digits = Digits::of_float(value, decimals).unwrap();
                let text = format!("0.{}0e{}", String::from_utf8_lossy(&digits.digits), digits.point);
                assert_eq!(text.parse(), Ok(expected), "{value} to {decimals}");
            }
        }
    }

    #[test]
    fn rounding_carries_and_trims() {
        assert_eq!(rounded("9.995e2", 3), read("1e3"));
        assert_eq!(rounded("1.204e0", 3), read("1.2e0"));
        assert_eq!(rounded("5e-3", 0), read("1e-2"));
        assert!(rounded("5e-3", -1).is_zero());
    }
}
