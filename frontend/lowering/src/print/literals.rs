//! Constants and attributes.

use rclr_semantics::{AttributeValue, Constant, SpecialType, Symbol, TypeId};

use super::expressions::{Precedence, Text};
use super::{Printer, commas};

impl Printer<'_> {
    /// A constant that has exactly the type `ty`.
    pub(super) fn constant(&self, value: &Constant, ty: TypeId) -> Text {
        let cx = self.cx;
        if let Some(member) = self.enum_member(value, ty) {
            return Text::primary(member);
        }
        let real = |number: f64, digits: String, keyword: &str, suffix: &str| match number {
            _ if number.is_nan() => format!("{keyword}.NaN"),
            f64::INFINITY => format!("{keyword}.PositiveInfinity"),
            f64::NEG_INFINITY => format!("{keyword}.NegativeInfinity"),
            _ => digits + suffix,
        };
        let (text, is_exact) = match value {
            Constant::Null => ("null".to_owned(), !self.runnable),
            Constant::Bool(truth) => (truth.to_string(), true),
            Constant::Char(unit) => (quote(&[*unit], '\''), true),
            Constant::String(units) => (quote(units, '"'), true),
            Constant::F32(number) => (real((*number).into(), format!("{number:?}"), "float", "f"), true),
            Constant::F64(number) => (real(*number, format!("{number:?}"), "double", ""), true),
            Constant::Decimal(number) => (format!("{number}m"), true),
            integer => {
                let suffix = match cx.special_type(ty) {
                    Some(SpecialType::Int32) => Some(""),
                    Some(SpecialType::UInt32) => Some("U"),
                    Some(SpecialType::Int64) => Some("L"),
                    Some(SpecialType::UInt64) => Some("UL"),
                    _ => None,
                };
                (
                    format!("{}{}", integer.as_integer().unwrap_or_default(), suffix.unwrap_or_default()),
                    suffix.is_some(),
                )
            }
        };
        let text =
            Text { precedence: if text.starts_with('-') { Precedence::Unary } else { Precedence::Primary }, text };
        if is_exact { text } else { self.cast(text, ty) }
    }

    pub(super) fn default_value(&self, value: &Constant, ty: TypeId) -> String {
        match value {
            Constant::Null => "default".to_owned(),
            _ => self.constant(value, self.cx.strip_nullable(ty)).text,
        }
    }

    fn enum_member(&self, value: &Constant, ty: TypeId) -> Option<String> {
        let cx = self.cx;
        let mut fields = cx.members(cx.def_of(ty).filter(|_| cx.is_enum(ty))?).iter().filter_map(|it| it.as_field());
        let field =
            fields.find(|&field| cx.constant_value(field).is_some_and(|own| own.as_integer() == value.as_integer()))?;
        Some(format!("{}.{}", self.ty(ty), self.field_name(field)))
    }

    /// The constant that an element of a `ConstantSpan` holds.
    pub(super) fn constant_from_bytes(&self, bytes: &[u8], special: SpecialType) -> Option<Constant> {
        let bits = bytes.iter().rev().fold(0u64, |bits, &byte| bits << 8 | u64::from(byte));
        let spare = 64 - 8 * bytes.len();
        match special {
            SpecialType::Boolean => Some(Constant::Bool(bits != 0)),
            SpecialType::Single => Some(Constant::F32(f32::from_bits(bits as u32))),
            SpecialType::Double => Some(Constant::F64(f64::from_bits(bits))),
            _ if special.is_signed_integer() => Constant::integer(special, ((bits << spare) as i64 >> spare).into()),
            _ => Constant::integer(special, bits.into()),
        }
    }

    /// The attributes that the user wrote, each as `[target: Name(...)]` and then `separator`.
    pub(super) fn attributes(&self, symbol: impl Into<Symbol>, target: &str, separator: &str) -> String {
        let written = self.cx.declared_attributes(symbol.into()).into_iter().map(|attribute| {
            let named = attribute
                .named
                .iter()
                .map(|it| format!("{} = {}", self.identifier(&it.name), self.attribute_value(&it.value)));
            let arguments = commas(attribute.args.iter().map(|value| self.attribute_value(value)).chain(named));
            let arguments = if arguments.is_empty() { arguments } else { format!("({arguments})") };
            format!("[{target}{}{arguments}]{separator}", self.ty(attribute.constructor.owner))
        });
        written.collect()
    }

    fn attribute_value(&self, value: &AttributeValue) -> String {
        match value {
            AttributeValue::Constant(ty, constant) => self.constant(constant, *ty).text,
            AttributeValue::Type(ty) => {
                let unbound = self.cx.def_of(*ty).filter(|&def| self.cx.self_type(def) == *ty);
                format!("typeof({})", self.ty(unbound.map_or(*ty, |def| self.cx.named_type(def, &[]))))
            }
            AttributeValue::Array(element, values) => {
                format!(
                    "new {}[] {{ {} }}",
                    self.ty(*element),
                    commas(values.iter().map(|value| self.attribute_value(value)))
                )
            }
        }
    }
}

fn quote(units: &[u16], mark: char) -> String {
    let mut text = String::from(mark);
    for decoded in char::decode_utf16(units.iter().copied()) {
        match decoded {
            Ok('\n') => text += "\\n",
            Ok('\r') => text += "\\r",
            Ok('\t') => text += "\\t",
            Ok(c) if c == mark || c == '\\' => text.extend(['\\', c]),
            Ok(c) if c.is_control() || (c.is_whitespace() && c != ' ') => text += &format!("\\u{:04x}", u32::from(c)),
            Ok(c) => text.push(c),
            Err(lone) => text += &format!("\\u{:04x}", lone.unpaired_surrogate()),
        }
    }
    text.push(mark);
    text
}

#[cfg(test)]
mod tests {
    use super::quote;

    #[test]
    fn quoting_escapes_what_a_literal_cannot_hold() {
        let units: Vec<u16> = "a\"'\\\n\u{2028}é😀".encode_utf16().chain([0xd800]).collect();
        assert_eq!(quote(&units, '"'), r#""a\"'\\\n\u2028é😀\ud800""#);
    }
}
