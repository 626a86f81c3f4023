//! Names, numbers, strings, lists of bytes, and the constants made of them.

use rclr_loader::{AttributeValue, Primitive, element};

use super::lexer::Kind;
use super::{Parser, Result};
use crate::blob;

/// A few characters can ask for half a megabyte of data.
const MAX_DATA_SIZE: usize = 256 << 20;

/// An element type, and the bytes of a value of it.
pub(super) type Constant = (u8, Vec<u8>);

impl Parser<'_> {
    pub(super) fn at_name(&self) -> bool {
        let is_directive = self.peek(0).starts_with('.') && !matches!(self.peek(0), ".ctor" | ".cctor");
        self.kind() == Kind::QuotedName || (self.kind() == Kind::Word && !is_directive)
    }

    /// A dotted name, any part of which may be quoted: `System.'value'.Thing`.
    pub(super) fn name(&mut self) -> Result<String> {
        if !self.at_name() {
            return self.expected("a name");
        }
        let mut name = String::new();
        loop {
            let (end, is_quoted) = (self.lexeme(0).place.end, self.kind() == Kind::QuotedName);
            let part = self.advance();
            name += &if is_quoted { unescape(part) } else { part.into() };
            let is_joined = self.lexeme(0).place.start == end && (part.ends_with('.') || self.peek(0).starts_with('.'));
            if !is_joined || !matches!(self.kind(), Kind::Word | Kind::QuotedName) {
                return Ok(name);
            }
        }
    }

    pub(super) fn integer(&mut self) -> Result<i128> {
        let text = self.peek(0);
        let digits = text.trim_start_matches('-');
        let magnitude = match digits.as_bytes() {
            // As in ilasm, only the last 16 digits count.
            [b'0', b'x' | b'X', hex @ ..] if hex.iter().all(u8::is_ascii_hexdigit) => {
                u64::from_str_radix(&digits[2 + hex.len().saturating_sub(16)..], 16)
            }
            [b'0', _, ..] => u64::from_str_radix(digits, 8).or_else(|_| digits.parse()),
            _ => digits.parse(),
        };
        let Ok(magnitude) = magnitude.map(i128::from) else { return self.expected("an integer") };
        self.advance();
        Ok(if text.starts_with('-') { -magnitude } else { magnitude })
    }

    /// An integer that must fit a type.
    pub(super) fn bounded<T: TryFrom<i128>>(&mut self) -> Result<T> {
        let value = self.integer()?;
        T::try_from(value).or_else(|_| self.error_at(self.position - 1, format!("{value} is out of range here")))
    }

    /// A real, an integer, or the bits of a real: `float32(0x7FC00000)`, or `(00 00 C0 7F)`.
    pub(super) fn real(&mut self) -> Result<f64> {
        if self.peek(0) == "(" {
            let start = self.position;
            return match self.bytes()?[..] {
                [a, b, c, d] => Ok(f32::from_le_bytes([a, b, c, d]).into()),
                ref bytes => bytes
                    .try_into()
                    .map(f64::from_le_bytes)
                    .or_else(|_| self.error_at(start, "a real takes 4 or 8 bytes".into())),
            };
        }
        for (phrase, primitive) in [("float32 (", Primitive::R4), ("float64 (", Primitive::R8)] {
            if self.eat(phrase) {
                let value = self.real_or_bits(primitive)?;
                return self.expect(")").map(|()| value);
            }
        }
        match self.peek(0).parse() {
            Ok(value) if self.kind() == Kind::Number => {
                self.advance();
                Ok(value)
            }
            _ => Ok(self.integer()? as f64),
        }
    }

    fn real_or_bits(&mut self, primitive: Primitive) -> Result<f64> {
        match self.integer() {
            Ok(bits) if primitive == Primitive::R4 => Ok(f32::from_bits(bits as u32).into()),
            Ok(bits) => Ok(f64::from_bits(bits as u64)),
            Err(_) => self.nested(Self::real),
        }
    }

    /// Pairs of hexadecimal digits in parentheses.
    pub(super) fn bytes(&mut self) -> Result<Vec<u8>> {
        self.expect("(")?;
        self.bytes_until(")")
    }

    pub(super) fn bytes_until(&mut self, close: &str) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        while !self.eat(close) {
            let Ok(byte) = u8::from_str_radix(self.peek(0), 16) else { return self.expected("a byte in hexadecimal") };
            self.advance();
            bytes.push(byte);
        }
        Ok(bytes)
    }

    /// `"one" + "two"`, or `bytearray (…)` of UTF-16.
    pub(super) fn string(&mut self) -> Result<Vec<u16>> {
        if self.eat("bytearray") {
            let unit = |pair: &[u8]| u16::from_le_bytes([pair[0], pair.get(1).copied().unwrap_or(0)]);
            return Ok(self.bytes()?.chunks(2).map(unit).collect());
        }
        let mut units = Vec::new();
        loop {
            if self.kind() != Kind::String {
                return self.expected("a string");
            }
            units.extend(unescape(self.advance()).encode_utf16());
            if !self.eat("+") {
                return Ok(units);
            }
        }
    }

    /// `= int32(5)`, `= "text"` or `= nullref`, if there is an `=`.
    pub(super) fn initial_value(&mut self) -> Result<Option<Constant>> {
        if !self.eat("=") {
            return Ok(None);
        }
        if self.eat("nullref") {
            return Ok(Some((element::CLASS, vec![0; 4])));
        }
        Ok(Some(match self.primitive() {
            Some(primitive) => (primitive as u8, self.number(primitive)?),
            None => (Primitive::String as u8, self.string()?.iter().flat_map(|unit| unit.to_le_bytes()).collect()),
        }))
    }

    /// The bytes of a value in parentheses.
    fn number(&mut self, primitive: Primitive) -> Result<Vec<u8>> {
        self.expect("(")?;
        let bytes = self.bare_number(primitive)?;
        self.expect(")").map(|()| bytes)
    }

    pub(super) fn bare_number(&mut self, primitive: Primitive) -> Result<Vec<u8>> {
        let value = match primitive {
            Primitive::R4 | Primitive::R8 => AttributeValue::Real(self.real_or_bits(primitive)?),
            _ if matches!(self.peek(0), "true" | "false") => AttributeValue::Integer((self.advance() == "true").into()),
            _ => AttributeValue::Integer(self.integer()?),
        };
        Ok(blob::number(primitive, &value))
    }

    /// The rest of a `.data` directive.
    pub(super) fn data_directive(&mut self) -> Result<()> {
        if self.peek(0) == "tls" {
            return self.unsupported("thread-local .data");
        }
        self.eat("cil");
        if self.peek(1) == "=" {
            let label = self.name()?;
            self.advance();
            self.data.resize(self.data.len().next_multiple_of(8), 0);
            self.data_labels.insert(label, self.data.len() as u32);
        }
        if self.eat("{") { self.separated("}", Self::data_item).map(drop) } else { self.data_item() }
    }

    fn data_item(&mut self) -> Result<()> {
        let bytes = if self.eat("bytearray") {
            self.bytes()?
        } else if self.eat("char * (") {
            let units = self.string()?;
            self.expect(")")?;
            units.iter().chain(&[0]).flat_map(|unit| unit.to_le_bytes()).collect()
        } else if let Some(primitive) = self.primitive() {
            let zero = if matches!(primitive, Primitive::R4 | Primitive::R8) {
                AttributeValue::Real(0.0)
            } else {
                AttributeValue::Integer(0)
            };
            let one = if self.peek(0) == "(" { self.number(primitive)? } else { blob::number(primitive, &zero) };
            one.repeat(self.bracketed::<u16>()?.unwrap_or(1).into())
        } else if self.peek(0) == "&" {
            return self.unsupported("addresses in .data");
        } else {
            return self.expected("data, such as 'bytearray' or 'int32'");
        };
        if self.data.len() + bytes.len() > MAX_DATA_SIZE {
            return self.error_at(self.position - 1, format!("the data is larger than {} MB", MAX_DATA_SIZE >> 20));
        }
        self.data.extend(bytes);
        Ok(())
    }

    /// `[5]`, if it comes next.
    pub(super) fn bracketed<T: TryFrom<i128>>(&mut self) -> Result<Option<T>> {
        if self.peek(0) != "[" || self.lexeme(1).kind != Kind::Number {
            return Ok(None);
        }
        self.advance();
        let value = self.bounded()?;
        self.expect("]").map(|()| Some(value))
    }
}

/// The text between a lexeme's quotes.
fn unescape(quoted: &str) -> String {
    let mut text = String::new();
    let mut rest = quoted[1..quoted.len() - 1].chars().peekable();
    while let Some(character) = rest.next() {
        if character != '\\' {
            text.push(character);
            continue;
        }
        match rest.next().unwrap_or('\\') {
            // A backslash at the end of a line joins the next one on.
            '\r' | '\n' => while rest.next_if(|next| next.is_whitespace()).is_some() {},
            first @ '0'..='7' => {
                let digits =
                    std::iter::once(first).chain(std::iter::from_fn(|| rest.next_if(|next| next.is_digit(8))).take(2));
                text.extend(char::from_u32(digits.fold(0, |code, digit| code * 8 + digit as u32 - '0' as u32)));
            }
            other => text.push("abfnrtv".find(other).map_or(other, |index| b"\x07\x08\x0C\n\r\t\x0B"[index].into())),
        }
    }
    text
}
