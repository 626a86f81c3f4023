//! Formatting and parsing of every built-in number, and decimal arithmetic.

mod big;
mod decimal;
mod digits;
mod format;
mod parse;
mod picture;
mod symbols;

use std::borrow::Cow;
use std::str::FromStr;

use rclr_vm::{ByRef, Fault, Native, Result, Span, Stored, Str, Thread, natives, plain_struct};

use decimal::{Decimal, Rounding};
use digits::Ascii;
use format::Number;
pub use parse::Failure;
use parse::Styles;
use symbols::Symbols;

plain_struct!(Decimal);

pub static NATIVES: &[Native] = natives! {
    "System.Number::FormatDigits" => format_digits,
    "System.Number::WriteDigits" => write_digits,
    "System.Number::FormatInteger" => format_integer,
    "System.Number::FormatWideInteger" => format_wide_integer,
    "System.Number::FormatSingle" => format_single,
    "System.Number::FormatDouble" => format_double,
    "System.Number::FormatDecimal" => format_decimal,
    "System.Number::ParseInteger" => parse_integer,
    "System.Number::ParseWideInteger" => parse_wide_integer,
    "System.Number::ParseSingle" => parse_float::<f32>,
    "System.Number::ParseDouble" => parse_float::<f64>,
    "System.Number::ParseDecimal" => parse_decimal,
    "System.Numerics.BigInteger::Compute" => big::compute,
    "System.Numerics.BigInteger::ModPow" => big::mod_pow,
    "System.Numerics.BigInteger::FromBytes" => big::from_bytes,
    "System.Numerics.BigInteger::ToBytes" => big::to_bytes,
    "System.Numerics.BigInteger::Format" => big::format_big,
    "System.Numerics.BigInteger::Parse" => big::parse_big,
    "System.Decimal::Add" => add,
    "System.Decimal::Multiply" => multiply,
    "System.Decimal::Divide" => divide,
    "System.Decimal::Remainder" => remainder,
    "System.Decimal::Compare" => |left: Decimal, right: Decimal| left.compare(right) as i32,
    "System.Decimal::ToDouble" => Decimal::to_float,
    "System.Decimal::FromFloat" => from_float,
    "System.Decimal::RoundTo" => round,
    "System.Decimal::WithoutTrailingZeros" => Decimal::trimmed,
};

/// Writes an integer at the end of the buffer, and returns that part.
fn plain_digits(mut magnitude: u64, negative: bool, buffer: &mut [u16; 21]) -> &[u16] {
    let mut start = buffer.len();
    while magnitude != 0 || start == buffer.len() {
        start -= 1;
        buffer[start] = u16::from(b'0') + (magnitude % 10) as u16;
        magnitude /= 10;
    }
    buffer[start - 1] = b'-'.into();
    &buffer[start - usize::from(negative)..]
}

fn format_digits(t: &Thread, magnitude: u64, negative: bool) -> Result<Str> {
    t.new_string_utf16(plain_digits(magnitude, negative, &mut [0; _]))
}

fn write_digits(magnitude: u64, negative: bool, mut destination: Span<u16>) -> i32 {
    let mut buffer = [0; _];
    let digits = plain_digits(magnitude, negative, &mut buffer);
    let Some(destination) = destination.as_mut_slice().get_mut(..digits.len()) else { return 0 };
    destination.copy_from_slice(digits);
    digits.len() as i32
}

/// Calls `action` with the text as UTF-8, and with the symbols decoded.
fn with_symbols<R>(text: Span<u16>, encoded: Option<Str>, action: impl FnOnce(&str, &Symbols) -> R) -> R {
    let units = text.as_slice();
    let narrowed: Ascii = units.iter().map(|&unit| if unit < 0x80 { unit as u8 } else { 0xFF }).collect();
    let text = str::from_utf8(&narrowed).map_or_else(|_| String::from_utf16_lossy(units).into(), Cow::Borrowed);
    match encoded {
        Some(encoded) => Symbols::with(encoded.chars(), |symbols| action(&text, symbols)),
        None => action(&text, &Symbols::INVARIANT),
    }
}

fn format(t: &Thread, number: Number, format: Span<u16>, symbols: Option<Str>) -> Result<String> {
    with_symbols(format, symbols, |format, symbols| format::format(number, format, symbols))
        .map_err(|_| t.throw(Fault::Format, "Format specifier was invalid."))
}

/// `kind` is an `IntegerKind`: the width, negated if the type is signed.
fn integer(bits: i128, kind: i32) -> Number<'static> {
    let negative = kind < 0 && bits < 0;
    let magnitude = if negative { bits.unsigned_abs() } else { bits as u128 & u128::MAX >> (128 - kind.abs()) };
    Number::Integer { negative, magnitude, bits: kind.unsigned_abs() }
}

fn format_integer(t: &Thread, value: i64, kind: i32, text: Span<u16>, symbols: Option<Str>) -> Result<Str> {
    let padded = |letter: u16, width: u16| {
        let mut buffer = [0; _];
        let digits = match u8::try_from(letter).ok().filter(|_| value >= 0)? {
            b'd' | b'D' => digits::in_base::<10>(value as u64, &mut buffer),
            b'x' | b'X' => digits::in_base::<16>(value as u64, &mut buffer),
            _ => return None,
        };
        let cased = |digit: u8| if letter == b'X'.into() { digit.to_ascii_uppercase() } else { digit };
        Some(t.new_string_with(digits.len().max(width.max(1).into()), |units| {
            let padded = digits.iter().rev().copied().chain(std::iter::repeat(b'0'));
            units.iter_mut().rev().zip(padded).for_each(|(unit, digit)| *unit = cased(digit).into());
        }))
    };
    // Formats such as `D2` and `x8` are the commonest, and need no symbols unless there is a sign.
    let quick = match *text.as_slice() {
        [letter] => padded(letter, 1),
        [letter, width @ 0x30..=0x39] => padded(letter, width - 0x30),
        _ => None,
    };
    quick.unwrap_or_else(|| t.new_string(&format(t, integer(value.into(), kind), text, symbols)?))
}

/// `Int128` and `UInt128`, which need no more than 8-byte alignment on a managed stack.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Wide {
    low: u64,
    high: u64,
}

plain_struct!(Wide);

impl From<u128> for Wide {
    fn from(bits: u128) -> Wide {
        Wide { low: bits as u64, high: (bits >> 64) as u64 }
    }
}

impl Wide {
    pub fn bits(self) -> u128 {
        u128::from(self.high) << 64 | u128::from(self.low)
    }
}

fn format_wide_integer(t: &Thread, value: Wide, kind: i32, text: Span<u16>, symbols: Option<Str>) -> Result<String> {
    format(t, integer(value.bits() as i128, kind), text, symbols)
}

fn format_single(t: &Thread, value: f32, text: Span<u16>, symbols: Option<Str>) -> Result<String> {
    format(t, Number::Single(value), text, symbols)
}

fn format_double(t: &Thread, value: f64, text: Span<u16>, symbols: Option<Str>) -> Result<String> {
    format(t, Number::Double(value), text, symbols)
}

fn format_decimal(t: &Thread, value: Decimal, text: Span<u16>, symbols: Option<Str>) -> Result<String> {
    let number = Number::Decimal { negative: value.is_negative(), mantissa: value.mantissa(), scale: value.scale() };
    format(t, number, text, symbols)
}

/// Stores the value, or zero, and returns the `ParseStatus`.
pub fn deliver<T: Stored + Default>(parsed: std::result::Result<T, Failure>, result: ByRef<T>) -> i32 {
    result.set(parsed.unwrap_or_default());
    parsed.map_or_else(|failure| failure as i32, |_| 0)
}

fn read_integer(text: Span<u16>, styles: i32, symbols: Option<Str>, kind: i32) -> std::result::Result<u128, Failure> {
    let styles = Styles::from_bits_retain(styles);
    with_symbols(text, symbols, |text, symbols| parse::integer(text, styles, symbols, kind.unsigned_abs(), kind < 0))
}

fn parse_integer(text: Span<u16>, styles: i32, symbols: Option<Str>, kind: i32, result: ByRef<i64>) -> i32 {
    // Most text is a few bare digits, which every style but the hexadecimal and the binary reads alike.
    let digits = text.as_slice();
    let surely_fits = (1..=kind.unsigned_abs() as usize * 9 / 32).contains(&digits.len());
    if surely_fits && styles < Styles::HEXADECIMAL.bits() && digits.iter().all(|unit| (48..58).contains(unit)) {
        return deliver(Ok(digits.iter().fold(0, |value, &digit| value * 10 + i64::from(digit - 48))), result);
    }
    deliver(read_integer(text, styles, symbols, kind).map(|bits| bits as i64), result)
}

fn parse_wide_integer(text: Span<u16>, styles: i32, symbols: Option<Str>, kind: i32, result: ByRef<Wide>) -> i32 {
    deliver(read_integer(text, styles, symbols, kind).map(Wide::from), result)
}

fn parse_float<F: FromStr + Stored + Default>(
    text: Span<u16>,
    styles: i32,
    symbols: Option<Str>,
    result: ByRef<F>,
) -> i32 {
    let styles = Styles::from_bits_retain(styles);
    deliver(with_symbols(text, symbols, |text, symbols| parse::float(text, styles, symbols)), result)
}

fn parse_decimal(text: Span<u16>, styles: i32, symbols: Option<Str>, result: ByRef<Decimal>) -> i32 {
    let styles = Styles::from_bits_retain(styles);
    let digits = with_symbols(text, symbols, |text, symbols| parse::digits(text, styles, symbols));
    deliver(digits.and_then(|digits| Decimal::from_digits(&digits).ok_or(Failure::Overflow)), result)
}

fn or_overflow(t: &Thread, result: Option<Decimal>) -> Result<Decimal> {
    result.ok_or_else(|| t.throw(Fault::Overflow, "Value was either too large or too small for a Decimal."))
}

fn nonzero(t: &Thread, divisor: Decimal) -> Result<Decimal> {
    if divisor.mantissa() == 0 {
        Err(t.throw(Fault::DivideByZero, "Attempted to divide by zero."))
    } else {
        Ok(divisor)
    }
}

fn add(t: &Thread, left: Decimal, right: Decimal) -> Result<Decimal> {
    or_overflow(t, left.checked_add(right))
}

fn multiply(t: &Thread, left: Decimal, right: Decimal) -> Result<Decimal> {
    or_overflow(t, left.checked_mul(right))
}

fn divide(t: &Thread, dividend: Decimal, divisor: Decimal) -> Result<Decimal> {
    or_overflow(t, dividend.checked_div(nonzero(t, divisor)?))
}

fn remainder(t: &Thread, dividend: Decimal, divisor: Decimal) -> Result<Decimal> {
    Ok(dividend.remainder(nonzero(t, divisor)?))
}

fn from_float(t: &Thread, value: f64, significant_digits: i32) -> Result<Decimal> {
    or_overflow(t, Decimal::from_float(value, significant_digits))
}

fn round(value: Decimal, decimals: i32, mode: i32) -> Decimal {
    let modes = [Rounding::ToEven, Rounding::AwayFromZero, Rounding::ToZero, Rounding::Down, Rounding::Up];
    value.round(decimals as u32, modes[mode as usize])
}
