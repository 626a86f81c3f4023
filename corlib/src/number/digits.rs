//! A number as decimal digits: the form that every type is brought to before it is formatted or after it is parsed.

/// `0.digits × 10^point`. Zero has no digits.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Digits {
    pub negative: bool,
    /// ASCII, without leading zeros.
    pub digits: Vec<u8>,
    /// How many digits come before the decimal point. It may exceed their number, or be negative.
    pub point: i32,
}

impl Digits {
    /// `magnitude / 10^scale`
    pub fn of_integer(negative: bool, magnitude: u128, scale: u32) -> Digits {
        let digits = if magnitude == 0 { Vec::new() } else { magnitude.to_string().into_bytes() };
        Digits { negative, point: digits.len() as i32 - scale as i32, digits }
    }

    /// Reads Rust's `{:e}` form of a finite number.
    pub fn of_scientific(text: &str) -> Digits {
        let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
        let digits = mantissa.bytes().filter(u8::is_ascii_digit).collect();
        let mut number = Digits { negative: text.starts_with('-'), digits, point: exponent.parse().unwrap_or(0) + 1 };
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
        while self.digits.pop_if(|digit| *digit == dropped).is_some() {}
        match self.digits.last_mut() {
            Some(last) => *last += u8::from(rounds_up),
            None if rounds_up => (self.digits, self.point) = (vec![b'1'], self.point + 1),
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

#[cfg(test)]
mod tests {
    use super::*;

    fn rounded(text: &str, kept: i32) -> Digits {
        let mut number = Digits::of_scientific(text);
        number.round(kept);
        number
    }

    #[test]
    fn rounding_carries_and_trims() {
        assert_eq!(rounded("9.995e2", 3), Digits::of_scientific("1e3"));
        assert_eq!(rounded("1.204e0", 3), Digits::of_scientific("1.2e0"));
        assert_eq!(rounded("5e-3", 0), Digits::of_scientific("1e-2"));
        assert!(rounded("5e-3", -1).is_zero());
    }
}
