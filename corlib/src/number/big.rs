//! `BigInteger`, on the `num-bigint` crate.
//!
//! C# holds a value that fits a `long` as just that, and does the commonest arithmetic on such values itself. Any other
//! is a sign and an array of 32-bit words, least significant first. Natives take and give the two fields apart.

use num_bigint::{BigInt, BigUint, Sign};
use rclr_loader::Primitive;
use rclr_vm::{Array, ByRef, Fault, Result, Span, Str, Thread};

use super::digits::{Ascii, Digits};
use super::format::{self, BadFormat, Number};
use super::parse::{self, Styles};
use super::symbols::Symbols;
use super::with_symbols;
use crate::arrays::new_array_of;

pub type Words = Option<Array<u32>>;

/// .NET's limit on the size of a number.
const MAX_BITS: u64 = i32::MAX as u64;

fn load(small: i64, words: Words) -> BigInt {
    let sign = if small < 0 { Sign::Minus } else { Sign::Plus };
    words.map_or_else(|| small.into(), |words| BigInt::from_slice(sign, words.as_slice()))
}

fn store(t: &Thread, value: &BigInt, small: ByRef<i64>) -> Result<Words> {
    let fitting = i64::try_from(value).ok();
    small.set(fitting.unwrap_or(if value.sign() == Sign::Minus { -1 } else { 1 }));
    fitting.is_none().then(|| new_words(t, value.iter_u32_digits())).transpose()
}

fn new_words(t: &Thread, digits: impl ExactSizeIterator<Item = u32>) -> Result<Array<u32>> {
    let mut words = t.new_array(t.vm().primitive(Primitive::U4), digits.len())?;
    words.as_mut_slice().iter_mut().zip(digits).for_each(|(word, digit)| *word = digit);
    Ok(words)
}

/// Arithmetic within 128 bits, as in the product of two `long`s, which needs no `BigInt`.
fn compute_narrow(operator: u8, left: (i64, Words), right: (i64, Words)) -> Option<i128> {
    let load = |(small, words): (i64, Words)| match words {
        None => Some(i128::from(small)),
        Some(words) if words.as_slice().len() <= 4 => {
            let magnitude = words.as_slice().iter().rfold(0, |high: u128, &word| high << 32 | u128::from(word));
            i128::try_from(magnitude).ok().map(|magnitude| magnitude * i128::from(small))
        }
        Some(_) => None,
    };
    let (a, b) = (load(left)?, load(right)?);
    match operator {
        b'+' => a.checked_add(b),
        b'-' => a.checked_sub(b),
        b'*' => a.checked_mul(b),
        b'/' => a.checked_div(b),
        b'%' => a.checked_rem(b),
        _ => None,
    }
}

fn store_narrow(t: &Thread, value: i128, small: ByRef<i64>) -> Result<Words> {
    let (fitting, magnitude) = (i64::try_from(value).ok(), value.unsigned_abs());
    small.set(fitting.unwrap_or(value.signum() as i64));
    let digits = (0..4 - magnitude.leading_zeros() / 32).map(|index| (magnitude >> (32 * index)) as u32);
    fitting.is_none().then(|| new_words(t, digits)).transpose()
}

fn check_size(t: &Thread, bits: u64) -> Result<()> {
    if bits < MAX_BITS {
        Ok(())
    } else {
        Err(t.throw(Fault::Overflow, "Arithmetic operation resulted in an overflow."))
    }
}

fn check_divisor(t: &Thread, divisor: &BigInt) -> Result<()> {
    if *divisor == BigInt::ZERO { Err(t.throw(Fault::DivideByZero, "Attempted to divide by zero.")) } else { Ok(()) }
}

/// `operator` is C#'s own symbol, or `p` for a power or `g` for the greatest common divisor. `<` shifts either way.
pub fn compute(
    t: &Thread,
    operator: u16,
    left: i64,
    left_words: Words,
    right: i64,
    right_words: Words,
    small: ByRef<i64>,
) -> Result<Words> {
    if let Some(result) = compute_narrow(operator as u8, (left, left_words), (right, right_words)) {
        return store_narrow(t, result, small);
    }
    let (a, b, count) = (load(left, left_words), load(right, right_words), right.unsigned_abs());
    let result = match operator as u8 {
        b'+' => a + b,
        b'-' => a - b,
        b'&' => a & b,
        b'|' => a | b,
        b'^' => a ^ b,
        b'*' => check_size(t, a.bits() + b.bits()).map(|()| a * b)?,
        b'/' => check_divisor(t, &b).map(|()| a / b)?,
        b'%' => check_divisor(t, &b).map(|()| a % b)?,
        b'<' if right < 0 || left == 0 => a >> count,
        b'<' => check_size(t, a.bits() + count).map(|()| a << count)?,
        b'p' => check_size(t, a.bits().saturating_sub(1) * count).map(|()| a.pow(count as u32))?,
        _ => greatest_common_divisor(a.magnitude().clone(), b.magnitude().clone()).into(),
    };
    store(t, &result, small)
}

/// Euclid's method. The crate's own works bit by bit, which is slow for numbers of very different sizes.
fn greatest_common_divisor(mut a: BigUint, mut b: BigUint) -> BigUint {
    while b != BigUint::ZERO {
        a %= &b;
        std::mem::swap(&mut a, &mut b);
    }
    a
}

/// Works on magnitudes, given as their bytes.
pub fn mod_pow(t: &Thread, base: Span<u8>, exponent: Span<u8>, modulus: Span<u8>, small: ByRef<i64>) -> Result<Words> {
    let [base, exponent, modulus] =
        [base, exponent, modulus].map(|bytes| BigInt::from_bytes_le(Sign::Plus, bytes.as_slice()));
    check_divisor(t, &modulus)?;
    store(t, &base.modpow(&exponent, &modulus), small)
}

pub fn from_bytes(
    t: &Thread,
    bytes: Span<u8>,
    is_unsigned: bool,
    is_big_endian: bool,
    small: ByRef<i64>,
) -> Result<Words> {
    let mut bytes = bytes.as_slice().to_vec();
    if is_big_endian {
        bytes.reverse();
    }
    bytes.extend(is_unsigned.then_some(0));
    store(t, &BigInt::from_signed_bytes_le(&bytes), small)
}

pub fn to_bytes(t: &Thread, small: i64, words: Words) -> Result<Array<u8>> {
    new_array_of(t, &load(small, words).to_signed_bytes_le())
}

pub fn format_big(t: &Thread, small: i64, words: Words, format: Span<u16>, symbols: Option<Str>) -> Result<String> {
    let text = with_symbols(format, symbols, |format, symbols| to_text(&load(small, words), format, symbols));
    text.map_err(|BadFormat| t.throw(Fault::Format, "Format specifier was invalid."))
}

fn to_text(value: &BigInt, format: &str, symbols: &Symbols) -> std::result::Result<String, BadFormat> {
    let negative = value.sign() == Sign::Minus;
    let (letter, width) =
        format::specifier(format)?.map_or(('#', 0), |(letter, width)| (letter, width.unwrap_or(0) as usize));
    Ok(match letter {
        'x' => twos_complement(value, 4, width),
        'X' => twos_complement(value, 4, width).to_ascii_uppercase(),
        'b' | 'B' => twos_complement(value, 1, width),
        'd' | 'D' | 'g' | 'G' | 'r' | 'R' => {
            let digits = value.magnitude().to_string();
            [if negative { symbols.minus } else { "" }, &"0".repeat(width.saturating_sub(digits.len())), &digits]
                .concat()
        }
        _ => {
            let digits = Ascii::from_slice(value.magnitude().to_string().trim_start_matches('0').as_bytes());
            format::format(Number::Big(&Digits { negative, point: digits.len() as i32, digits }), format, symbols)?
        }
    })
}

/// As few digits as leave the first bit showing the sign, but at least `width`.
fn twos_complement(value: &BigInt, bits_per_digit: usize, width: usize) -> String {
    let bits = if value.sign() == Sign::Minus { (!value).bits() } else { value.bits() } as usize + 1;
    let length = bits.div_ceil(bits_per_digit).max(width);
    let digits = (value & ((BigInt::from(1) << (length * bits_per_digit)) - 1u8)).to_str_radix(1 << bits_per_digit);
    "0".repeat(length - digits.len()) + &digits
}

pub fn parse_big(
    t: &Thread,
    text: Span<u16>,
    styles: i32,
    symbols: Option<Str>,
    is_valid: ByRef<bool>,
    small: ByRef<i64>,
) -> Result<Words> {
    let value = with_symbols(text, symbols, |text, symbols| from_text(text, Styles::from_bits_retain(styles), symbols));
    is_valid.set(value.is_some());
    store(t, &value.unwrap_or_default(), small)
}

fn from_text(text: &str, styles: Styles, symbols: &Symbols) -> Option<BigInt> {
    if styles.intersects(Styles::HEXADECIMAL | Styles::BINARY) {
        let bits_per_digit = if styles.contains(Styles::HEXADECIMAL) { 4 } else { 1 };
        let text = text.trim_start_matches(|c: char| c.is_ascii_whitespace() && styles.contains(Styles::LEADING_WHITE));
        let text = text.trim_end_matches(|c: char| c.is_ascii_whitespace() && styles.contains(Styles::TRAILING_WHITE));
        let digits: Vec<_> =
            text.chars().map(|c| c.to_digit(1 << bits_per_digit).map(|digit| digit as u8)).collect::<Option<_>>()?;
        let sign_bit = BigInt::from(digits.first()? >> (bits_per_digit - 1));
        return Some(
            BigInt::from_radix_be(Sign::Plus, &digits, 1 << bits_per_digit)?
                - (sign_bit << (digits.len() * bits_per_digit)),
        );
    }
    let number = parse::digits(text, styles, symbols).ok().filter(|number| !number.has_more_from(number.point))?;
    let point = u32::try_from(number.point).unwrap_or(0);
    let whole = &number.digits[..number.digits.len().min(point as usize)];
    let Some(leading) = BigInt::parse_bytes(whole, 10) else { return Some(BigInt::ZERO) };
    let magnitude =
        leading * (u64::from(point) < MAX_BITS / 4).then(|| BigInt::from(10).pow(point - whole.len() as u32))?;
    Some(if number.negative { -magnitude } else { magnitude })
}
