//! How values are stored, which is all that the engines need to know of most types.

use rclr_loader::Primitive;

use crate::analysis::Number;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Void,
    I8,
    /// Also `bool`.
    U8,
    I16,
    /// Also `char`.
    U16,
    /// Signed or not.
    I32,
    /// Signed or not; also native integers and pointers.
    I64,
    F32,
    F64,
    Object,
    ByRef,
    Struct,
}

impl Kind {
    /// What the value is to arithmetic, once on the stack. An object or a byref counts as a 64-bit integer.
    pub fn number(self) -> Option<Number> {
        match self {
            Kind::I8 | Kind::U8 | Kind::I16 | Kind::U16 | Kind::I32 => Some(Number::I32),
            Kind::I64 | Kind::Object | Kind::ByRef => Some(Number::I64),
            Kind::F32 => Some(Number::F32),
            Kind::F64 => Some(Number::F64),
            Kind::Void | Kind::Struct => None,
        }
    }

    /// Whether it is an integer narrower than the stack's.
    pub fn is_small(self) -> bool {
        matches!(self, Kind::I8 | Kind::U8 | Kind::I16 | Kind::U16)
    }

    pub(super) fn of(primitive: Primitive) -> Kind {
        match primitive {
            Primitive::Void => Kind::Void,
            Primitive::I1 => Kind::I8,
            Primitive::Bool | Primitive::U1 => Kind::U8,
            Primitive::I2 => Kind::I16,
            Primitive::Char | Primitive::U2 => Kind::U16,
            Primitive::I4 | Primitive::U4 => Kind::I32,
            Primitive::I8 | Primitive::U8 | Primitive::I | Primitive::U => Kind::I64,
            Primitive::R4 => Kind::F32,
            Primitive::R8 => Kind::F64,
            Primitive::String | Primitive::Object => Kind::Object,
            Primitive::TypedByRef => Kind::Struct,
        }
    }
}
