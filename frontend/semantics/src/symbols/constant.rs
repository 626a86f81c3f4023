//! Values known at compile time.

use std::fmt;
use std::rc::Rc;

use super::SpecialType;
use crate::constants::Decimal;

/// A constant's value. An enum constant holds its underlying value, and `nint` and `nuint` use `I32` and `U32`,
/// since only those fit on every platform.
#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    Null,
    Bool(bool),
    Char(u16),
    I8(i8),
    U8(u8),
    I16(i16),
    U16(u16),
    I32(i32),
    U32(u32),
    I64(i64),
    U64(u64),
    F32(f32),
    F64(f64),
    Decimal(Decimal),
    /// UTF-16 code units, since a C# string may hold a lone surrogate.
    String(Rc<[u16]>),
}

impl Constant {
    pub fn string(text: &str) -> Self {
        Self::String(text.encode_utf16().collect())
    }

    /// `value`, wrapped into the integral or `char` type `ty`.
    pub fn integer(ty: SpecialType, value: i128) -> Option<Self> {
        Some(match ty {
            SpecialType::Char => Self::Char(value as u16),
            SpecialType::SByte => Self::I8(value as i8),
            SpecialType::Byte => Self::U8(value as u8),
            SpecialType::Int16 => Self::I16(value as i16),
            SpecialType::UInt16 => Self::U16(value as u16),
            SpecialType::Int32 | SpecialType::IntPtr => Self::I32(value as i32),
            SpecialType::UInt32 | SpecialType::UIntPtr => Self::U32(value as u32),
            SpecialType::Int64 => Self::I64(value as i64),
            SpecialType::UInt64 => Self::U64(value as u64),
            _ => return None,
        })
    }

    /// The value of `default` for a simple type or `string`.
    pub fn zero(ty: SpecialType) -> Option<Self> {
        match ty {
            SpecialType::Boolean => Some(Self::Bool(false)),
            SpecialType::Single => Some(Self::F32(0.0)),
            SpecialType::Double => Some(Self::F64(0.0)),
            SpecialType::Decimal => Some(Self::Decimal(Decimal::default())),
            SpecialType::String | SpecialType::Object => Some(Self::Null),
            _ => Self::integer(ty, 0),
        }
    }

    /// The value of an integral or `char` constant.
    pub fn as_integer(&self) -> Option<i128> {
        Some(match *self {
            Self::I8(value) => value.into(),
            Self::U8(value) => value.into(),
            Self::I16(value) => value.into(),
            Self::Char(value) | Self::U16(value) => value.into(),
            Self::I32(value) => value.into(),
            Self::U32(value) => value.into(),
            Self::I64(value) => value.into(),
            Self::U64(value) => value.into(),
            _ => return None,
        })
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(value) = *self { Some(value) } else { None }
    }

    /// The text of a string constant, with any lone surrogate replaced.
    pub fn as_text(&self) -> Option<String> {
        if let Self::String(units) = self { Some(String::from_utf16_lossy(units)) } else { None }
    }

    /// The type that holds this value; `null` has none.
    pub fn special_type(&self) -> Option<SpecialType> {
        Some(match self {
            Self::Null => return None,
            Self::Bool(_) => SpecialType::Boolean,
            Self::Char(_) => SpecialType::Char,
            Self::I8(_) => SpecialType::SByte,
            Self::U8(_) => SpecialType::Byte,
            Self::I16(_) => SpecialType::Int16,
            Self::U16(_) => SpecialType::UInt16,
            Self::I32(_) => SpecialType::Int32,
            Self::U32(_) => SpecialType::UInt32,
            Self::I64(_) => SpecialType::Int64,
            Self::U64(_) => SpecialType::UInt64,
            Self::F32(_) => SpecialType::Single,
            Self::F64(_) => SpecialType::Double,
            Self::Decimal(_) => SpecialType::Decimal,
            Self::String(_) => SpecialType::String,
        })
    }
}

/// Writes the value for a message.
impl fmt::Display for Constant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("null"),
            Self::Bool(value) => write!(f, "{value}"),
            Self::Char(unit) => write!(f, "'{}'", String::from_utf16_lossy(&[*unit]).escape_debug()),
            Self::F32(value) => write!(f, "{value}"),
            Self::F64(value) => write!(f, "{value}"),
            Self::Decimal(value) => write!(f, "{value}"),
            Self::String(units) => write!(f, "{:?}", String::from_utf16_lossy(units)),
            integer => write!(f, "{}", integer.as_integer().unwrap_or_default()),
        }
    }
}
