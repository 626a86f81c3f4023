//! The standard numeric formats: a letter and an optional precision, such as `N2`, `X8` or `E`.

use std::fmt::LowerExp;
use std::str::FromStr;

use super::digits::{Digits, written};
use super::picture;
use super::symbols::{Notation, Symbols};

const MAX_PRECISION: i64 = 999_999_999;

/// The format is not one that the type has.
#[derive(Debug, PartialEq)]
pub struct BadFormat;

#[derive(Clone, Copy)]
pub enum Number<'a> {
    /// A `BigInteger`.
    Big(&'a Digits),
    /// `bits` is the type's width, which only the hexadecimal and binary forms of a negative value show.
    Integer {
        negative: bool,
        magnitude: u128,
        bits: u32,
    },
    Decimal {
        negative: bool,
        mantissa: u128,
        scale: u32,
    },
    Single(f32),
    Double(f64),
}

impl Number<'_> {
    fn as_float(self) -> Option<f64> {
        match self {
            Number::Single(value) => Some(value.into()),
            Number::Double(value) => Some(value),
            Number::Big(_) | Number::Integer { .. } | Number::Decimal { .. } => None,
        }
    }

    /// For a float, the fewest digits that identify it.
    fn shortest(self) -> Digits {
        match self {
            Number::Big(digits) => digits.clone(),
            Number::Integer { negative, magnitude, .. } => Digits::of_integer(negative, magnitude, 0),
            Number::Decimal { negative, mantissa, scale } => Digits::of_integer(negative, mantissa, scale),
            Number::Single(value) => shortest_of(value),
            Number::Double(value) => shortest_of(value),
        }
    }

    /// Whether rounding a float's shortest digits gives what rounding its exact value would. It does unless they end
    /// just on a tie, or more digits are wanted than the type can vouch for.
    fn rounds_like(self, shortest: &Digits, count: i32) -> bool {
        let reliable = match self {
            Number::Single(value) if !value.is_subnormal() => f32::DIGITS,
            Number::Double(value) if !value.is_subnormal() => f64::DIGITS,
            _ => 0,
        };
        match shortest.digits.len() as i32 - count {
            ..=0 => count <= reliable as i32,
            1 => shortest.at(count) != '5',
            _ => true,
        }
    }

    /// Rounds to the number of significant digits that `kept` gives for the position of the point.
    fn rounded(self, kept: impl Fn(i32) -> i32) -> Digits {
        let mut digits = self.shortest();
        let count = kept(digits.point);
        match self.as_float() {
            Some(_) if self.rounds_like(&digits, count) => digits.round(count),
            // Otherwise a float is rounded from its exact value, a tie going to the even digit. That value may lie just
            // below a power of ten that stands for it. No double has more than 767 digits.
            Some(value) if count > 0 => {
                let exact_point = Digits::of_scientific(format_args!("{value:.17e}")).point;
                let decimals = kept(exact_point).clamp(1, 768) as usize - 1;
                digits = Digits::of_scientific(format_args!("{value:.decimals$e}"));
            }
            Some(value) => {
                digits = Digits::of_scientific(format_args!("{value:.60e}"));
                let is_tie = count == 0 && *digits.digits == *b"5";
                digits.round(if is_tie { -1 } else { kept(digits.point) });
            }
            None => {
                digits.round(count);
                digits.negative &= !digits.is_zero();
            }
        }
        digits
    }
}

/// Where two sets of digits are as short and as near, Rust takes the greater, and .NET the even one.
fn shortest_of<F: Copy + PartialEq + LowerExp + FromStr + Into<f64>>(value: F) -> Digits {
    let digits = Digits::of_scientific(format_args!("{value:e}"));
    // A tie needs an exact value of at most 18 digits, and so of at most 25 binary places.
    let may_tie = digits.digits.len() >= 7 && (value.into() * f64::from(1 << 25)).fract() == 0.0;
    let nearest = may_tie.then(|| format!("{value:.*e}", digits.digits.len() - 1));
    let nearest = nearest.filter(|text| text.parse().ok() == Some(value));
    nearest.map_or(digits, |text| Digits::of_scientific(format_args!("{text}")))
}

pub fn format(number: Number, format: &str, symbols: &Symbols) -> Result<String, BadFormat> {
    match number.as_float() {
        Some(value) if value.is_nan() => return Ok(symbols.nan.to_owned()),
        Some(f64::INFINITY) => return Ok(symbols.infinity.to_owned()),
        Some(f64::NEG_INFINITY) => return Ok(symbols.negative_infinity.to_owned()),
        _ => {}
    }
    match specifier(format)? {
        Some((letter, precision)) => standard(number, letter, precision, symbols),
        None => {
            let digits = match number {
                Number::Single(_) => number.rounded(|_| 7),
                Number::Double(_) => number.rounded(|_| 15),
                Number::Big(_) | Number::Integer { .. } | Number::Decimal { .. } => number.shortest(),
            };
            Ok(picture::format(digits, number.as_float().is_some(), format, symbols))
        }
    }
}

/// The letter and the precision, or `None` if the format is a picture.
pub fn specifier(format: &str) -> Result<Option<(char, Option<i32>)>, BadFormat> {
    match format.as_bytes() {
        [] => Ok(Some(('G', None))),
        [letter] if letter.is_ascii_alphabetic() => Ok(Some((char::from(*letter), None))),
        [letter, digits @ ..] if letter.is_ascii_alphabetic() && digits.iter().all(u8::is_ascii_digit) => {
            let precision = format[1..].parse::<i64>().ok().filter(|&it| it <= MAX_PRECISION).ok_or(BadFormat)?;
            Ok(Some((char::from(*letter), Some(precision as i32))))
        }
        _ => Ok(None),
    }
}

fn standard(number: Number, letter: char, precision: Option<i32>, symbols: &Symbols) -> Result<String, BadFormat> {
    let exponent_letter = if letter.is_ascii_uppercase() { 'E' } else { 'e' };
    let in_notation = |notation: &Notation, shift: i32| {
        let decimals = precision.unwrap_or(notation.decimals);
        let quick = number.as_float().and_then(|value| Digits::of_float(value, (shift + decimals) as u32));
        let mut digits = quick.unwrap_or_else(|| number.rounded(|point| point + shift + decimals));
        digits.point += if digits.is_zero() { 0 } else { shift };
        let text = fixed(&digits, decimals, notation);
        match if digits.negative { notation.negative } else { notation.positive } {
            "n" => text,
            picture => fill(picture, &text, notation.symbol, symbols),
        }
    };
    let ungrouped = Notation { group: "", negative: "-n", ..symbols.number };
    Ok(match (letter.to_ascii_uppercase(), number) {
        ('C', _) => in_notation(&symbols.currency, 0),
        ('F', _) => in_notation(&ungrouped, 0),
        ('N', _) => in_notation(&symbols.number, 0),
        ('P', _) => in_notation(&symbols.percent, 2),
        ('E', _) => {
            let decimals = precision.unwrap_or(6);
            let digits = number.rounded(|_| decimals + 1);
            signed(&digits, scientific(&digits, decimals, exponent_letter, 3, symbols), symbols)
        }
        ('G', _) => general(number, precision.filter(|&it| it > 0), exponent_letter, &ungrouped, symbols),
        ('R', _) => general(number, None, exponent_letter, &ungrouped, symbols),
        ('D' | 'X' | 'B', Number::Integer { negative, magnitude, bits }) => {
            let pattern = if negative { magnitude.wrapping_neg() & (u128::MAX >> (128 - bits)) } else { magnitude };
            let (sign, digits) = match letter {
                'x' => ("", written(format_args!("{pattern:x}"))),
                'X' => ("", written(format_args!("{pattern:X}"))),
                'b' | 'B' => ("", written(format_args!("{pattern:b}"))),
                _ => (if negative { symbols.minus } else { "" }, written(format_args!("{magnitude}"))),
            };
            let zeros = std::iter::repeat_n('0', (precision.unwrap_or(0) as usize).saturating_sub(digits.len()));
            sign.chars().chain(zeros).chain(digits.iter().map(|&digit| digit.into())).collect()
        }
        _ => return Err(BadFormat),
    })
}

/// Fixed-point, unless that would need zeros past the precision or more than four after the point.
fn general(number: Number, precision: Option<i32>, letter: char, notation: &Notation, symbols: &Symbols) -> String {
    let mut digits = precision.map_or_else(|| number.shortest(), |precision| number.rounded(|_| precision));
    let count = digits.digits.len() as i32;
    let room = match (precision, number) {
        (Some(precision), _) => precision,
        (None, Number::Single(_)) => count.max(9),
        (None, Number::Double(_)) => count.max(17),
        (None, Number::Big(_) | Number::Integer { .. } | Number::Decimal { .. }) => {
            digits.negative &= !digits.is_zero();
            return signed(&digits, fixed(&digits, count - digits.point, notation), symbols);
        }
    };
    let text = if digits.point > room || digits.point < -3 {
        scientific(&digits, count - 1, letter, 2, symbols)
    } else {
        fixed(&digits, count - digits.point, notation)
    };
    signed(&digits, text, symbols)
}

fn signed(digits: &Digits, text: String, symbols: &Symbols) -> String {
    if digits.negative { symbols.minus.to_owned() + &text } else { text }
}

fn fixed(digits: &Digits, decimals: i32, notation: &Notation) -> String {
    let mut text = String::with_capacity(32);
    for position in (digits.point - 1).min(0)..digits.point {
        text.push(digits.at(position));
        if !notation.group.is_empty() && notation.ends_group(digits.point - 1 - position) {
            text.push_str(notation.group);
        }
    }
    if decimals > 0 {
        text.push_str(notation.decimal);
        text.extend((0..decimals).map(|place| digits.at(digits.point + place)));
    }
    text
}

fn scientific(digits: &Digits, decimals: i32, letter: char, width: usize, symbols: &Symbols) -> String {
    let exponent = if digits.is_zero() { 0 } else { digits.point - 1 };
    let mantissa = fixed(&Digits { point: 1, ..digits.clone() }, decimals, &symbols.number);
    let sign = if exponent < 0 { symbols.minus } else { symbols.plus };
    format!("{mantissa}{letter}{sign}{:0width$}", exponent.abs())
}

fn fill(picture: &str, number: &str, symbol: &str, symbols: &Symbols) -> String {
    let part = |(index, c)| match c {
        'n' => number,
        '$' => symbol,
        '-' => symbols.minus,
        _ => &picture[index..=index],
    };
    picture.char_indices().map(part).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn double(value: f64, text: &str) -> String {
        format(Number::Double(value), text, &Symbols::INVARIANT).unwrap()
    }

    #[test]
    fn doubles_round_from_their_exact_value() {
        assert_eq!(double(1.005, "F2"), "1.00");
        assert_eq!(double(0.1, "F20"), "0.10000000000000000555");
        assert_eq!(double(-1234567.891, "N1"), "-1,234,567.9");
        assert_eq!(double(854620549294455.0 + 0.25, ""), "854620549294455.2");
        assert_eq!(double(0.00001, ""), "1E-05");
        assert_eq!(double(0.256, "P1"), "25.6 %");
    }

    #[test]
    fn a_negative_integer_shows_its_width_in_hexadecimal() {
        let number = Number::Integer { negative: true, magnitude: 2, bits: 16 };
        assert_eq!(format(number, "X", &Symbols::INVARIANT).unwrap(), "FFFE");
        assert_eq!(format(number, "D3", &Symbols::INVARIANT).unwrap(), "-002");
        assert_eq!(format(number, "Q", &Symbols::INVARIANT), Err(BadFormat));
    }
}
