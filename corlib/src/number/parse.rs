//! Reading numbers, in the forms that a `NumberStyles` value allows.

use std::str::FromStr;

use super::digits::{Ascii, Digits};
use super::symbols::{Notation, Symbols};

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    pub struct Styles: i32 {
        const LEADING_WHITE = 1;
        const TRAILING_WHITE = 2;
        const LEADING_SIGN = 4;
        const TRAILING_SIGN = 8;
        const PARENTHESES = 0x10;
        const DECIMAL_POINT = 0x20;
        const THOUSANDS = 0x40;
        const EXPONENT = 0x80;
        const CURRENCY = 0x100;
        const HEXADECIMAL = 0x200;
        const BINARY = 0x400;
    }
}

/// Numbered as `System.ParseStatus` is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Failure {
    Malformed = 1,
    Overflow = 2,
}

/// Returns the bits of an integer that is `bits` wide, sign-extended if it is signed.
pub fn integer(text: &str, styles: Styles, symbols: &Symbols, bits: u32, signed: bool) -> Result<u128, Failure> {
    let all_bits = u128::MAX >> (128 - bits);
    if styles.intersects(Styles::HEXADECIMAL | Styles::BINARY) {
        let radix = if styles.contains(Styles::HEXADECIMAL) { 16 } else { 2 };
        let digits = Reader { rest: text, styles, symbols }.trimmed();
        if digits.is_empty() || !digits.chars().all(|c| c.is_digit(radix)) {
            return Err(Failure::Malformed);
        }
        return u128::from_str_radix(digits, radix).ok().filter(|&value| value <= all_bits).ok_or(Failure::Overflow);
    }
    let number = digits(text, styles, symbols)?;
    let limit = match (signed, number.negative) {
        (true, negative) => all_bits / 2 + u128::from(negative),
        (false, true) => 0,
        (false, false) => all_bits,
    };
    let magnitude = number.leading(number.point).filter(|&it| it <= limit && !number.has_more_from(number.point));
    magnitude.map(|it| if number.negative { it.wrapping_neg() } else { it }).ok_or(Failure::Overflow)
}

pub fn float<F: FromStr>(text: &str, styles: Styles, symbols: &Symbols) -> Result<F, Failure> {
    // Digits around a point, which is the usual case, mean the same to Rust.
    let has_plain_point = styles.contains(Styles::DECIMAL_POINT) && symbols.number.decimal == ".";
    if has_plain_point && text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') {
        return text.parse().map_err(|_| Failure::Malformed);
    }
    let plain = match digits(text, styles, symbols) {
        Ok(Digits { negative, digits, point }) => {
            format!("{}0.{}0e{point}", if negative { "-" } else { "" }, String::from_utf8_lossy(&digits))
        }
        Err(failure) => named_float(text.trim(), symbols).ok_or(failure)?.to_owned(),
    };
    plain.parse().map_err(|_| Failure::Malformed)
}

fn named_float(text: &str, symbols: &Symbols) -> Option<&'static str> {
    let unsigned = text.strip_prefix(symbols.plus).unwrap_or(text);
    let names = [
        (unsigned, symbols.infinity, "inf"),
        (text, symbols.negative_infinity, "-inf"),
        (unsigned, symbols.nan, "-nan"),
        (text.strip_prefix(symbols.minus).unwrap_or(text), symbols.nan, "-nan"),
    ];
    names.into_iter().find(|(text, name, _)| text.eq_ignore_ascii_case(name)).map(|(_, _, plain)| plain)
}

/// Trailing zeros are kept, since they give a decimal its scale.
pub fn digits(text: &str, styles: Styles, symbols: &Symbols) -> Result<Digits, Failure> {
    let mut reader = Reader { rest: text, styles, symbols };
    reader.rest = reader.trimmed();
    reader.number().filter(|_| reader.rest.is_empty()).ok_or(Failure::Malformed)
}

struct Reader<'a> {
    rest: &'a str,
    styles: Styles,
    symbols: &'a Symbols<'a>,
}

fn is_white(c: char) -> bool {
    c == ' ' || ('\t'..='\r').contains(&c)
}

impl<'a> Reader<'a> {
    fn trimmed(&self) -> &'a str {
        let text = self.rest.trim_end_matches('\0');
        let text = text.trim_start_matches(|c| is_white(c) && self.styles.contains(Styles::LEADING_WHITE));
        text.trim_end_matches(|c| is_white(c) && self.styles.contains(Styles::TRAILING_WHITE))
    }

    /// Takes `symbol` if it comes next and `style` is allowed.
    fn take(&mut self, style: Styles, symbol: &str) -> bool {
        let rest = self.rest.strip_prefix(symbol).filter(|_| self.styles.contains(style) && !symbol.is_empty());
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn skip_white(&mut self, style: Styles) {
        self.rest = self.rest.trim_start_matches(|c| is_white(c) && self.styles.contains(style));
    }

    /// Whether the sign is a minus, if there is a sign.
    fn sign(&mut self, style: Styles) -> Option<bool> {
        // A culture whose minus is some other dash takes the one on the keyboard too.
        let is_other_dash = self.symbols.minus.strip_prefix(['−', '‒', '⁻', '₋', '➖', '﹣', '－']) == Some("");
        if self.take(style, self.symbols.minus) || (is_other_dash && self.take(style, "-")) {
            Some(true)
        } else {
            self.take(style, self.symbols.plus).then_some(false)
        }
    }

    fn currency(&mut self) -> bool {
        let found = self.take(Styles::CURRENCY, self.symbols.currency.symbol);
        if found {
            self.skip_white(Styles::LEADING_WHITE);
        }
        found
    }

    fn run_of_digits(&mut self) -> &'a str {
        let (digits, rest) = self.rest.split_at(self.rest.bytes().take_while(u8::is_ascii_digit).count());
        self.rest = rest;
        digits
    }

    fn number(&mut self) -> Option<Digits> {
        let mut has_currency = self.currency();
        let in_parentheses = self.take(Styles::PARENTHESES, "(");
        let mut sign = if in_parentheses { Some(true) } else { self.sign(Styles::LEADING_SIGN) };
        has_currency = has_currency || self.currency();
        let number = self.magnitude()?;
        for _ in 0..2 {
            self.skip_white(Styles::TRAILING_WHITE);
            has_currency = has_currency || self.currency();
            sign = sign.or_else(|| self.sign(Styles::TRAILING_SIGN));
        }
        (!in_parentheses || self.take(Styles::PARENTHESES, ")"))
            .then(|| Digits { negative: sign == Some(true), ..number })
    }

    /// An amount of money may be written in either notation.
    fn notations(&self) -> impl Iterator<Item = &'a Notation<'a>> + use<'a> {
        let skipped = usize::from(!self.styles.contains(Styles::CURRENCY));
        [&self.symbols.currency, &self.symbols.number].into_iter().skip(skipped)
    }

    /// A plain space will do for one that does not break.
    fn group_separator(&mut self) -> bool {
        self.notations().any(|notation| {
            let is_space = matches!(notation.group, "\u{A0}" | "\u{202F}");
            self.take(Styles::THOUSANDS, notation.group) || (is_space && self.take(Styles::THOUSANDS, " "))
        })
    }

    fn magnitude(&mut self) -> Option<Digits> {
        let mut digits = Ascii::from_slice(self.run_of_digits().as_bytes());
        while !digits.is_empty() && self.group_separator() {
            digits.extend(self.run_of_digits().bytes());
        }
        let whole = digits.len() as i32;
        if self.notations().any(|notation| self.take(Styles::DECIMAL_POINT, notation.decimal)) {
            digits.extend(self.run_of_digits().bytes());
        }
        if digits.is_empty() {
            return None;
        }
        let zeros = digits.iter().take_while(|&&digit| digit == b'0').count();
        digits.drain(..zeros);
        Some(Digits { negative: false, digits, point: whole - zeros as i32 + self.exponent()? })
    }

    fn exponent(&mut self) -> Option<i32> {
        const BEYOND_ANY_TYPE: i32 = 100_000_000;
        if !self.take(Styles::EXPONENT, "e") && !self.take(Styles::EXPONENT, "E") {
            return Some(0);
        }
        let negative = self.sign(Styles::EXPONENT) == Some(true);
        let digits = Some(self.run_of_digits()).filter(|digits| !digits.is_empty())?;
        let magnitude = digits.parse().unwrap_or(BEYOND_ANY_TYPE).min(BEYOND_ANY_TYPE);
        Some(if negative { -magnitude } else { magnitude })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn byte(text: &str, styles: i32) -> Result<i8, Failure> {
        integer(text, Styles::from_bits_retain(styles), &Symbols::INVARIANT, 8, true).map(|bits| bits as i8)
    }

    #[test]
    fn integers_must_fit_and_keep_to_their_style() {
        assert_eq!(byte(" -128 ", 7), Ok(-128));
        assert_eq!(byte("128", 7), Err(Failure::Overflow));
        assert_eq!(byte("1.0", 7), Err(Failure::Malformed));
        assert_eq!(byte("(¤1.2e1)", 0x1FF), Ok(-12));
        assert_eq!(byte("ff", 0x203), Ok(-1));
    }

    #[test]
    fn floats_take_groups_exponents_and_names() {
        let read = |text| float::<f64>(text, Styles::from_bits_retain(0xE7), &Symbols::INVARIANT);
        assert_eq!(read("1,234.5e-1"), Ok(123.45));
        assert_eq!(read("-infinity"), Ok(f64::NEG_INFINITY));
        assert_eq!(read("1e"), Err(Failure::Malformed));
    }
}
