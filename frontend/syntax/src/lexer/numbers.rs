//! Integer and real literals.

use super::{Lexer, Tok};
use crate::Diagnostic;
use crate::ast::Literal;

/// What is wrong with a number: Roslyn's code and our words.
type Problem = (u16, &'static str);

const MALFORMED: Problem = (1013, "this is not a well-formed number");

impl Lexer<'_> {
    pub(super) fn number(&mut self) {
        let start = self.position;
        let literal = match (self.byte(0), self.byte(1).to_ascii_lowercase()) {
            (b'0', b'x') => self.prefixed_integer(16),
            (b'0', b'b') => self.prefixed_integer(2),
            _ => self.base_ten_number(),
        };
        let literal = literal.unwrap_or_else(|(code, message)| {
            self.error(code, start, message);
            Literal::Int(0)
        });
        self.push_literal(Tok::Literal, literal, start);
    }

    /// A run of digits, without its `_` separators.
    fn digits(&mut self, radix: u32) -> Result<String, Problem> {
        let run = self.take_while(|c| c == '_' || c.is_digit(radix));
        if run.ends_with('_') { Err(MALFORMED) } else { Ok(run.replace('_', "")) }
    }

    fn eat_letter(&mut self, lowercase: u8) -> bool {
        let found = self.byte(0).to_ascii_lowercase() == lowercase;
        // Rust 1.95 miscompiles `+= usize::from(found)` here: see "Release builds" in docs/testing.md.
        if found {
            self.position += 1;
        }
        found
    }

    fn prefixed_integer(&mut self, radix: u32) -> Result<Literal, Problem> {
        self.position += 2;
        let digits = self.digits(radix)?;
        if digits.is_empty() { Err(MALFORMED) } else { self.integer(&digits, radix) }
    }

    /// Reads the suffix, and picks the first of `int`, `uint`, `long` and `ulong` that it allows and the value fits.
    fn integer(&mut self, digits: &str, radix: u32) -> Result<Literal, Problem> {
        let mut unsigned = self.eat_letter(b'u');
        if self.byte(0) == b'l' && !unsigned {
            let span = self.span(self.position, self.position + 1);
            self.report(Diagnostic::warning(78, span, "the suffix `l` looks like the digit 1").with_hint("write `L`"));
        }
        let long = self.eat_letter(b'l');
        unsigned = unsigned || self.eat_letter(b'u');
        let value = u64::from_str_radix(digits, radix).or(Err((1021, "this number is too large even for `ulong`")))?;
        Ok(match (i32::try_from(value), u32::try_from(value), i64::try_from(value)) {
            (Ok(value), ..) if !unsigned && !long => Literal::Int(value),
            (_, Ok(value), _) if !long => Literal::UInt(value),
            (.., Ok(value)) if !unsigned => Literal::Long(value),
            _ => Literal::ULong(value),
        })
    }

    fn base_ten_number(&mut self) -> Result<Literal, Problem> {
        let whole = self.digits(10)?;
        let has_fraction = self.byte(1).is_ascii_digit() && self.eat(".");
        let fraction = if has_fraction { self.digits(10)? } else { String::new() };
        let exponent = if self.eat_letter(b'e') { Some(self.exponent()?) } else { None };
        let text = || format!("0{whole}.{fraction}e{}", exponent.unwrap_or(0));
        if self.eat_letter(b'm') {
            decimal(&whole, &fraction, exponent.unwrap_or(0)).ok_or((594, "this number is too large for `decimal`"))
        } else if self.eat_letter(b'f') {
            let value = text().parse().ok().filter(|value: &f32| value.is_finite());
            value.map(Literal::Float).ok_or((594, "this number is too large for `float`"))
        } else if self.eat_letter(b'd') || has_fraction || exponent.is_some() {
            let value = text().parse().ok().filter(|value: &f64| value.is_finite());
            value.map(Literal::Double).ok_or((594, "this number is too large for `double`"))
        } else {
            self.integer(&whole, 10)
        }
    }

    fn exponent(&mut self) -> Result<i64, Problem> {
        let is_negative = !self.eat("+") && self.eat("-");
        if !self.byte(0).is_ascii_digit() {
            return Err((595, "this exponent has no digits"));
        }
        let magnitude = i64::from(self.digits(10)?.parse().unwrap_or(i32::MAX));
        Ok(if is_negative { -magnitude } else { magnitude })
    }
}

/// The `decimal` nearest to `whole.fraction × 10^exponent`, ties going to even. It keeps the scale as written, so far
/// as that fits: `1.50m` prints as 1.50.
fn decimal(whole: &str, fraction: &str, exponent: i64) -> Option<Literal> {
    const MAX_SCALE: i64 = 28;
    const MAX_DIGITS: i64 = 29;
    let digits: Vec<u8> = whole.bytes().chain(fraction.bytes()).map(|c| c - b'0').skip_while(|&d| d == 0).collect();
    let written_scale = fraction.len() as i64 - exponent;
    let digit = |index: i64| usize::try_from(index).ok().and_then(|index| digits.get(index)).copied().unwrap_or(0);
    (0..=written_scale.clamp(0, MAX_SCALE)).rev().find_map(|scale| {
        let kept = if digits.is_empty() { 0 } else { digits.len() as i64 - written_scale + scale };
        if kept > MAX_DIGITS {
            return None;
        }
        let truncated = (0..kept).fold(0, |value, index| value * 10 + u128::from(digit(index)));
        let beyond_half = digits.iter().skip(kept.max(0) as usize + 1).any(|&d| d != 0);
        let rounds_up = digit(kept) > 5 || digit(kept) == 5 && (beyond_half || truncated % 2 == 1);
        let mantissa = truncated + u128::from(rounds_up);
        (mantissa < 1 << 96).then_some(Literal::Decimal { mantissa, scale: scale as u8 })
    })
}
