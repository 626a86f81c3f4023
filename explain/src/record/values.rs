//! Values as C# would write them. Only memory is read: no `ToString` runs, so looking changes nothing.

use std::fmt::{Display, LowerExp};

use rclr_loader::AttributeValue;
use rclr_vm::observer::{ObjectView, Remembered, Value, View};
use rclr_vm::{Field, Ty};
use rustc_hash::FxHashMap;

use super::Shown;
use crate::names;

const MAX_TEXT_CHARACTERS: usize = 40;
const MAX_FIELDS: usize = 6;
const MAX_STRUCT_DEPTH: usize = 3;

#[derive(Default)]
pub(super) struct Values {
    /// By address. An object that has died gives up its number.
    numbers: FxHashMap<usize, (u32, Remembered)>,
    objects_seen: u32,
    /// What each place whose address has been taken is called.
    place_names: FxHashMap<(usize, Ty), String>,
    type_names: FxHashMap<Ty, String>,
}

impl Values {
    pub fn show(&mut self, view: View<'_>) -> Shown {
        match view.value() {
            Value::Object(object) => self.object(object),
            _ => self.text(view, 0).into(),
        }
    }

    /// Records what a byref points to, so that it reads `ref x` wherever it is passed.
    pub fn name_target(&mut self, reference: View<'_>, name: String) {
        if let Value::ByRef(Some(target)) = reference.value() {
            self.place_names.insert((target.address(), target.ty), name);
        }
    }

    pub fn object(&mut self, object: ObjectView<'_>) -> Shown {
        if let Some(text) = object.text() {
            return string_literal(&text).into();
        }
        let number = self.number(object);
        let text = match object.boxed() {
            Some(value) if value.ty.primitive().is_some() && !value.ty.is_enum() => {
                format!("boxed {} {}", self.type_name(value.ty), self.text(value, 0))
            }
            Some(value) => format!("boxed {}", self.text(value, 0)),
            None => format!("{}#{number}", self.title(object)),
        };
        Shown { text, object: Some(number) }
    }

    /// The type of an object, and for an array its lengths: `int[3]`.
    pub fn title(&mut self, object: ObjectView<'_>) -> String {
        match object.ty().element() {
            Some(element) => {
                let lengths: Vec<_> = object.lengths().iter().map(i32::to_string).collect();
                let element = self.type_name(element);
                let (innermost, inner_ranks) = element.split_at(if element.ends_with(']') {
                    element.find('[').unwrap_or(0)
                } else {
                    element.len()
                });
                format!("{innermost}[{}]{inner_ranks}", lengths.join(","))
            }
            None => self.type_name(object.ty()),
        }
    }

    fn number(&mut self, object: ObjectView<'_>) -> u32 {
        if let Some((number, _)) = self.numbers.get(&object.address()).filter(|(_, known)| object.is(known)) {
            return *number;
        }
        self.objects_seen += 1;
        self.numbers.insert(object.address(), (self.objects_seen, object.remember()));
        self.objects_seen
    }

    fn type_name(&mut self, ty: Ty) -> String {
        self.type_names.entry(ty).or_insert_with(|| names::ty(ty)).clone()
    }

    fn text(&mut self, view: View<'_>, depth: usize) -> String {
        match view.value() {
            Value::Bool(value) => value.to_string(),
            Value::Char(unit) => format!(
                "'{}'",
                char::from_u32(unit.into()).map_or_else(|| format!("\\u{unit:04x}"), |c| escaped(c, '\''))
            ),
            Value::Integer(value) if view.ty.is_enum() => enum_text(view.ty, value),
            Value::Integer(value) => value.to_string(),
            Value::F32(value) => real(value, f64::from(value), "f"),
            Value::F64(value) => real(value, value, ""),
            Value::Pointer(address) => format!("({}){address:#x}", self.type_name(view.ty)),
            Value::Null => "null".into(),
            Value::Object(object) if depth > MAX_STRUCT_DEPTH && object.boxed().is_some() => "…".into(),
            Value::Object(object) => object
                .boxed()
                .map(|value| format!("boxed {}", self.text(value, depth + 1)))
                .unwrap_or_else(|| self.object(object).text),
            Value::ByRef(None) => "ref".into(),
            Value::ByRef(Some(target)) => match self.place_names.get(&(target.address(), target.ty)) {
                Some(name) => format!("ref {name}"),
                None => format!("ref {}", self.type_name(target.ty)),
            },
            Value::Struct(fields) => self.structure(view.ty, &fields, depth + 1),
        }
    }

    fn structure(&mut self, ty: Ty, fields: &[(Field, View<'_>)], depth: usize) -> String {
        let library_name = ty
            .definition()
            .filter(|each| each.assembly.is_corlib())
            .map(|each| each.name.split('`').next().unwrap_or_default());
        let name = self.type_name(ty);
        let mut texts = |named: bool| {
            let mut text = |(field, view): &(Field, View<'_>)| match self.text(*view, depth) {
                value if named => format!("{} = {value}", names::field(field.name)),
                value => value,
            };
            fields
                .iter()
                .take(MAX_FIELDS)
                .map(&mut text)
                .chain((fields.len() > MAX_FIELDS).then(|| "…".into()))
                .collect::<Vec<_>>()
        };
        match (library_name, fields) {
            _ if depth > MAX_STRUCT_DEPTH => name + " {…}",
            (Some("Nullable"), [(_, has_value), _]) if matches!(has_value.value(), Value::Bool(false)) => "null".into(),
            (Some("Nullable"), _) => texts(false).pop().unwrap_or_default(),
            (Some("ValueTuple" | "KeyValuePair"), _) => format!("({})", texts(false).join(", ")),
            (Some("Span" | "ReadOnlySpan"), _) => format!("{name}[{}]", texts(false).pop().unwrap_or_default()),
            (Some("Decimal"), _) => decimal(fields).unwrap_or(name),
            // The library's private fields would only distract.
            (Some(_), _) => name + " {…}",
            (None, []) => name + " { }",
            (None, _) => format!("{name} {{ {} }}", texts(true).join(", ")),
        }
    }
}

fn string_literal(text: &str) -> String {
    let shown: String = text.chars().take(MAX_TEXT_CHARACTERS).map(|character| escaped(character, '"')).collect();
    format!("\"{shown}{}\"", if text.chars().nth(MAX_TEXT_CHARACTERS).is_some() { "…" } else { "" })
}

fn escaped(character: char, quote: char) -> String {
    match character {
        '\n' | '\r' | '\t' | '\\' => character.escape_default().collect(),
        '\0' => "\\0".into(),
        _ if character == quote => format!("\\{quote}"),
        _ if character.is_control() => format!("\\u{:04x}", u32::from(character)),
        _ => character.into(),
    }
}

/// Always with a point or an exponent, so that `5.0` is not taken for the integer.
fn real(value: impl Display + LowerExp, widened: f64, suffix: &str) -> String {
    match widened.abs() {
        size if size.is_nan() => "NaN".into(),
        f64::INFINITY => if widened < 0.0 { "-∞" } else { "∞" }.into(),
        size if size >= 1e15 || (size < 1e-5 && size > 0.0) => format!("{value:e}{suffix}"),
        size if size.fract() == 0.0 => format!("{value}.0{suffix}"),
        _ => format!("{value}{suffix}"),
    }
}

/// A `decimal` is a word of sign and scale, and then 96 bits of digits, the high part first.
fn decimal(fields: &[(Field, View<'_>)]) -> Option<String> {
    let integer = |index: usize| match fields.get(index)?.1.value() {
        Value::Integer(value) => Some(value),
        _ => None,
    };
    let (flags, high, low) = (integer(0)? as u32, integer(1)? as u32, integer(2)? as u64);
    let scale = (flags >> 16 & 0xFF) as usize;
    let digits = format!("{:01$}", u128::from(high) << 64 | u128::from(low), scale + 1);
    let (whole, fraction) = digits.split_at(digits.len() - scale);
    Some(format!("{}{whole}{}{fraction}m", if flags >> 31 == 1 { "-" } else { "" }, if scale > 0 { "." } else { "" }))
}

/// `Color.Red`, `Access.Read | Access.Write`, or `(Color)7`.
fn enum_text(ty: Ty, value: i128) -> String {
    let type_name = names::ty(ty);
    let Some(definition) = ty.definition() else { return value.to_string() };
    let module = definition.module();
    let constant = |field| match module.constant_of(field)?.number()? {
        AttributeValue::Integer(number) => Some((module.member_name(field), number)),
        _ => None,
    };
    let members: Vec<_> = module.fields(definition.token).filter_map(constant).collect();
    if let Some((name, _)) = members.iter().find(|(_, number)| *number == value) {
        return format!("{type_name}.{name}");
    }
    let bits: Vec<_> = members.iter().filter(|(_, number)| number.count_ones() == 1 && value & number != 0).collect();
    let is_flags = module.find_attribute(definition.token, "System", "FlagsAttribute").is_some();
    if is_flags && value != 0 && bits.iter().fold(0, |all, (_, bit)| all | bit) == value {
        return bits.iter().map(|(name, _)| format!("{type_name}.{name}")).collect::<Vec<_>>().join(" | ");
    }
    format!("({type_name}){value}")
}
