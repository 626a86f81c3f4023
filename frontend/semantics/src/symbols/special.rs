//! The types that the language itself knows, and that only the core library may define.

use rclr_syntax::Name;

use super::{TypeDefId, TypeId};
use crate::{Compilation, WellKnownType};

macro_rules! special_types {
    ($($name:ident $($keyword:literal)?,)*) => {
        /// A type with rules of its own in the C# standard. `nint` is `IntPtr`, and `nuint` is `UIntPtr`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum SpecialType { $($name,)* }

        impl SpecialType {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            /// The C# keyword for the type, if it has one.
            pub fn keyword(self) -> Option<&'static str> {
                match self { $(Self::$name => None$(.or(Some($keyword)))?,)* }
            }
        }

        impl From<SpecialType> for WellKnownType {
            fn from(special: SpecialType) -> Self {
                match special { $(SpecialType::$name => Self::$name,)* }
            }
        }
    };
}

special_types! {
    Object "object", Void "void", Boolean "bool", Char "char", SByte "sbyte", Byte "byte", Int16 "short",
    UInt16 "ushort", Int32 "int", UInt32 "uint", Int64 "long", UInt64 "ulong", IntPtr "nint", UIntPtr "nuint",
    Single "float", Double "double", Decimal "decimal", String "string",
    ValueType, Enum, Array, Delegate, MulticastDelegate, Nullable, TypedReference,
}

impl SpecialType {
    /// The special type whose name in the namespace `System` this is.
    pub(crate) fn named(name: Name, arity: usize) -> Option<Self> {
        let matches = |special: &Self| {
            let known = WellKnownType::from(*special);
            known.name() == name.as_str() && known.arity() == arity
        };
        Self::ALL.iter().copied().find(matches)
    }

    /// `sbyte`, `short`, `int`, `long` or `nint`.
    pub fn is_signed_integer(self) -> bool {
        matches!(self, Self::SByte | Self::Int16 | Self::Int32 | Self::Int64 | Self::IntPtr)
    }

    /// `byte`, `ushort`, `uint`, `ulong` or `nuint`.
    pub fn is_unsigned_integer(self) -> bool {
        matches!(self, Self::Byte | Self::UInt16 | Self::UInt32 | Self::UInt64 | Self::UIntPtr)
    }

    /// A signed or unsigned integer; not `char`.
    pub fn is_integer(self) -> bool {
        self.is_signed_integer() || self.is_unsigned_integer()
    }

    pub fn is_floating_point(self) -> bool {
        matches!(self, Self::Single | Self::Double)
    }

    /// An integer, `char`, `float`, `double` or `decimal`.
    pub fn is_numeric(self) -> bool {
        self.is_integer() || self.is_floating_point() || matches!(self, Self::Char | Self::Decimal)
    }

    /// A value type that IL has instructions for: `bool` and every numeric type but `decimal`.
    pub fn is_primitive(self) -> bool {
        self == Self::Boolean || (self.is_numeric() && self != Self::Decimal)
    }

    /// The size in bytes, where it is the same on every platform.
    pub fn size(self) -> Option<u32> {
        match self {
            Self::Boolean | Self::SByte | Self::Byte => Some(1),
            Self::Char | Self::Int16 | Self::UInt16 => Some(2),
            Self::Int32 | Self::UInt32 | Self::Single => Some(4),
            Self::Int64 | Self::UInt64 | Self::Double => Some(8),
            Self::Decimal => Some(16),
            _ => None,
        }
    }
}

impl Compilation {
    /// The special type itself; for `Nullable`, that is `Nullable<T>`.
    pub fn special(&self, special: SpecialType) -> TypeId {
        self.find_well_known_type(special.into()).map_or(TypeId::ERROR, |def| self.self_type(def))
    }

    /// Which special type `ty` is. Every `T?` over a value type is `Nullable`.
    #[inline]
    pub fn special_type(&self, ty: TypeId) -> Option<SpecialType> {
        self.summary(ty).special
    }

    #[inline]
    pub fn is_special(&self, ty: TypeId, special: SpecialType) -> bool {
        self.special_type(ty) == Some(special)
    }

    pub(crate) fn def_is_special(&self, def: TypeDefId, special: SpecialType) -> bool {
        self.type_def(def).special == Some(special)
    }

    pub fn object(&self) -> TypeId {
        self.special(SpecialType::Object)
    }

    pub fn void(&self) -> TypeId {
        self.special(SpecialType::Void)
    }

    pub fn bool(&self) -> TypeId {
        self.special(SpecialType::Boolean)
    }

    pub fn int(&self) -> TypeId {
        self.special(SpecialType::Int32)
    }

    pub fn string(&self) -> TypeId {
        self.special(SpecialType::String)
    }
}
