//! The arguments of custom attributes (II.23.3), and the values of constants (II.22.9).
//!
//! An attribute's blob does not describe itself. The constructor's signature gives the types of the positional
//! arguments, and the size of an enum is known only to the assembly that defines it.

use crate::error::{Result, malformed};
use crate::schema::{ConstantRow, CustomAttributeRow};
use crate::{Metadata, Primitive, Reader, Table, Token, TypeSig, element};

const PROLOG: u16 = 1;
const NULL_STRING: u8 = 0xFF;
const NULL_ARRAY: u32 = u32::MAX;
/// Arrays nest only through `object[]`, and rarely more than once.
const MAX_DEPTH: u32 = 32;

#[derive(Debug, Clone, PartialEq, Default)]
pub struct AttributeArguments<'a> {
    pub positional: Vec<AttributeValue<'a>>,
    pub named: Vec<NamedArgument<'a>>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct NamedArgument<'a> {
    pub is_field: bool,
    pub name: &'a str,
    pub declared_type: ArgumentType<'a>,
    pub value: AttributeValue<'a>,
}

/// The types that an argument may have.
#[derive(Debug, Clone, PartialEq)]
pub enum ArgumentType<'a> {
    /// With `Object`, each value carries its own type.
    Primitive(Primitive),
    SystemType,
    /// An enum that the constructor's signature names.
    Enum(Token),
    /// An enum that the blob names, as `Type.GetType` takes it.
    EnumByName(&'a str),
    Array(Box<ArgumentType<'a>>),
}

#[derive(Debug, Clone, PartialEq)]
pub enum AttributeValue<'a> {
    Null,
    /// A `bool`, a `char`, an integer or an enum.
    Integer(i128),
    Real(f64),
    String(&'a str),
    /// A `typeof`, by the name that `Type.GetType` takes.
    Type(&'a str),
    Array(Vec<AttributeValue<'a>>),
    /// A value given for an `object`.
    Boxed(ArgumentType<'a>, Box<AttributeValue<'a>>),
}

/// Gives the integer type behind an `ArgumentType::Enum` or `EnumByName`.
pub type EnumResolver<'r> = &'r dyn Fn(&ArgumentType<'_>) -> Option<Primitive>;

impl<'a> Metadata<'a> {
    pub fn attribute_arguments(
        &self,
        attribute: &CustomAttributeRow<'a>,
        underlying_type: EnumResolver<'_>,
    ) -> Result<AttributeArguments<'a>> {
        let mut parser = Parser { reader: Reader::new(attribute.value, "attribute"), underlying_type, depth: 0 };
        if attribute.value.is_empty() {
            return Ok(AttributeArguments::default());
        }
        if parser.reader.u16()? != PROLOG {
            return malformed("an attribute lacks its prolog");
        }
        let parameter_types = self.attribute_parameter_types(attribute)?;
        let positional = parameter_types.iter().map(|each| parser.value(each)).collect::<Result<_>>()?;
        let named = (0..parser.reader.u16()?).map(|_| parser.named()).collect::<Result<_>>()?;
        Ok(AttributeArguments { positional, named })
    }

    pub fn attribute_parameter_types(&self, attribute: &CustomAttributeRow<'a>) -> Result<Vec<ArgumentType<'a>>> {
        let (constructor, class) = (attribute.constructor, self.attribute_type(attribute));
        let blob = match constructor.table() {
            Some(Table::MethodDef) => self.method_def(constructor).signature,
            _ => self.member_ref(constructor).signature,
        };
        let class_arguments =
            match class.is(Table::TypeSpec).then(|| self.type_signature(self.type_spec(class).signature)) {
                Some(Ok(TypeSig::Named { arguments, .. })) => arguments,
                _ => Vec::new(),
            };
        self.method_signature(blob)?.params.iter().map(|param| argument_type(param, &class_arguments)).collect()
    }
}

fn argument_type<'a>(sig: &TypeSig, class_arguments: &[TypeSig]) -> Result<ArgumentType<'a>> {
    Ok(match sig.unmodified() {
        TypeSig::Primitive(primitive) => ArgumentType::Primitive(*primitive),
        TypeSig::Named { token, is_value_type: true, .. } => ArgumentType::Enum(*token),
        TypeSig::Named { .. } => ArgumentType::SystemType,
        TypeSig::Vector(item) => ArgumentType::Array(Box::new(argument_type(item, class_arguments)?)),
        TypeSig::TypeParam(n) if (*n as usize) < class_arguments.len() => {
            argument_type(&class_arguments[*n as usize], &[])?
        }
        _ => return malformed("an attribute takes an argument of a type that cannot be stored"),
    })
}

impl ConstantRow<'_> {
    /// `None` for a null reference.
    pub fn primitive(&self) -> Option<Primitive> {
        Primitive::from_code(self.kind as u8)
    }

    /// The value of a `bool`, a `char` or a number.
    pub fn number(&self) -> Option<AttributeValue<'static>> {
        read_number(&mut Reader::new(self.value, "constant"), self.primitive()?).ok()
    }

    /// The code units of a string.
    pub fn utf16(&self) -> Vec<u16> {
        self.value.as_chunks().0.iter().map(|&unit| u16::from_le_bytes(unit)).collect()
    }
}

fn read_number(reader: &mut Reader<'_>, primitive: Primitive) -> Result<AttributeValue<'static>> {
    Ok(AttributeValue::Integer(match primitive {
        Primitive::Bool | Primitive::U1 => reader.u8()?.into(),
        Primitive::Char | Primitive::U2 => reader.u16()?.into(),
        Primitive::U4 => reader.u32()?.into(),
        Primitive::U8 => reader.u64()?.into(),
        Primitive::I1 => reader.i8()?.into(),
        Primitive::I2 => reader.i16()?.into(),
        Primitive::I4 => reader.i32()?.into(),
        Primitive::I8 => reader.i64()?.into(),
        Primitive::R4 => return Ok(AttributeValue::Real(reader.f32()?.into())),
        Primitive::R8 => return Ok(AttributeValue::Real(reader.f64()?)),
        other => return malformed(format!("a value of type {} is stored as a number", other.il_name())),
    }))
}

struct Parser<'a, 'r> {
    reader: Reader<'a>,
    underlying_type: EnumResolver<'r>,
    depth: u32,
}

impl<'a> Parser<'a, '_> {
    fn named(&mut self) -> Result<NamedArgument<'a>> {
        let is_field = self.reader.u8()? == element::NAMED_FIELD;
        let declared_type = self.argument_type()?;
        let name = self.string()?.unwrap_or_default();
        Ok(NamedArgument { is_field, name, value: self.value(&declared_type)?, declared_type })
    }

    fn argument_type(&mut self) -> Result<ArgumentType<'a>> {
        Ok(match self.reader.u8()? {
            element::SYSTEM_TYPE => ArgumentType::SystemType,
            element::BOXED => ArgumentType::Primitive(Primitive::Object),
            element::ENUM => ArgumentType::EnumByName(self.string()?.unwrap_or_default()),
            element::VECTOR if self.reader.peek() != Some(element::VECTOR) => {
                ArgumentType::Array(Box::new(self.argument_type()?))
            }
            code => match Primitive::from_code(code) {
                Some(primitive) => ArgumentType::Primitive(primitive),
                None => return malformed("an attribute holds a value of an unknown type"),
            },
        })
    }

    fn value(&mut self, declared: &ArgumentType<'a>) -> Result<AttributeValue<'a>> {
        Ok(match declared {
            ArgumentType::Primitive(Primitive::String) => {
                self.string()?.map_or(AttributeValue::Null, AttributeValue::String)
            }
            ArgumentType::Primitive(Primitive::Object) => self.boxed()?,
            ArgumentType::Primitive(primitive) => read_number(&mut self.reader, *primitive)?,
            ArgumentType::SystemType => self.string()?.map_or(AttributeValue::Null, AttributeValue::Type),
            ArgumentType::Enum(_) | ArgumentType::EnumByName(_) => match (self.underlying_type)(declared) {
                Some(primitive) => read_number(&mut self.reader, primitive)?,
                None => return malformed("an attribute holds a value of an enum that cannot be found"),
            },
            ArgumentType::Array(item) => match self.reader.u32()? {
                NULL_ARRAY => AttributeValue::Null,
                count => AttributeValue::Array((0..count).map(|_| self.value(item)).collect::<Result<_>>()?),
            },
        })
    }

    fn boxed(&mut self) -> Result<AttributeValue<'a>> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return malformed("an attribute nests its arrays too deeply");
        }
        let actual = self.argument_type()?;
        let value = self.value(&actual)?;
        self.depth -= 1;
        Ok(AttributeValue::Boxed(actual, Box::new(value)))
    }

    fn string(&mut self) -> Result<Option<&'a str>> {
        if self.reader.peek() == Some(NULL_STRING) {
            return self.reader.u8().map(|_| None);
        }
        std::str::from_utf8(self.reader.blob()?)
            .map_or_else(|_| malformed("an attribute's text is not UTF-8"), |s| Ok(Some(s)))
    }
}
