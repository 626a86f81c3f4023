//! The bit sets in metadata rows (II.23.1). Accessibility and layout are small numbers within them, not bits.

use bitflags::bitflags;

/// Who may use a field or a method.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    CompilerControlled,
    Private,
    FamilyAndAssembly,
    Assembly,
    Family,
    FamilyOrAssembly,
    Public,
}

impl Access {
    fn from_bits(bits: u16) -> Self {
        match bits & 7 {
            0 => Self::CompilerControlled,
            1 => Self::Private,
            2 => Self::FamilyAndAssembly,
            3 => Self::Assembly,
            4 => Self::Family,
            5 => Self::FamilyOrAssembly,
            _ => Self::Public,
        }
    }
}

bitflags! {
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
    pub struct TypeFlags: u32 {
        const SEQUENTIAL_LAYOUT = 0x8;
        const EXPLICIT_LAYOUT = 0x10;
        const INTERFACE = 0x20;
        const ABSTRACT = 0x80;
        const SEALED = 0x100;
        const SPECIAL_NAME = 0x400;
        const RT_SPECIAL_NAME = 0x800;
        const IMPORT = 0x1000;
        const SERIALIZABLE = 0x2000;
        const UNICODE_CLASS = 0x1_0000;
        const AUTO_CLASS = 0x2_0000;
        const BEFORE_FIELD_INIT = 0x10_0000;
        const FORWARDER = 0x20_0000;
    }

    #[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
    pub struct FieldFlags: u16 {
        const STATIC = 0x10;
        const INIT_ONLY = 0x20;
        const LITERAL = 0x40;
        const NOT_SERIALIZED = 0x80;
        const HAS_RVA = 0x100;
        const SPECIAL_NAME = 0x200;
        const RT_SPECIAL_NAME = 0x400;
        const HAS_MARSHAL = 0x1000;
        const HAS_DEFAULT = 0x8000;
    }

    #[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
    pub struct MethodFlags: u16 {
        const STATIC = 0x10;
        const FINAL = 0x20;
        const VIRTUAL = 0x40;
        const HIDE_BY_SIG = 0x80;
        const NEW_SLOT = 0x100;
        const STRICT = 0x200;
        const ABSTRACT = 0x400;
        const SPECIAL_NAME = 0x800;
        const RT_SPECIAL_NAME = 0x1000;
        const PINVOKE = 0x2000;
    }

    #[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
    pub struct MethodImplFlags: u16 {
        /// The runtime supplies the body, as for a delegate's `Invoke`.
        const RUNTIME = 0x3;
        const UNMANAGED = 0x4;
        const NO_INLINING = 0x8;
        const FORWARD_REF = 0x10;
        const SYNCHRONIZED = 0x20;
        const NO_OPTIMIZATION = 0x40;
        const PRESERVE_SIG = 0x80;
        const AGGRESSIVE_INLINING = 0x100;
        const AGGRESSIVE_OPTIMIZATION = 0x200;
        const INTERNAL_CALL = 0x1000;
    }

    #[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
    pub struct ParamFlags: u16 {
        const IN = 0x1;
        const OUT = 0x2;
        const OPTIONAL = 0x10;
        const HAS_DEFAULT = 0x1000;
        const HAS_MARSHAL = 0x2000;
    }

    #[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
    pub struct GenericParamFlags: u16 {
        const COVARIANT = 0x1;
        const CONTRAVARIANT = 0x2;
        const REFERENCE_TYPE = 0x4;
        const VALUE_TYPE = 0x8;
        const DEFAULT_CONSTRUCTOR = 0x10;
        const ALLOW_BY_REF_LIKE = 0x20;
    }

    /// The part that a method plays in a property or an event.
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
    pub struct SemanticsFlags: u16 {
        const SETTER = 0x1;
        const GETTER = 0x2;
        const OTHER = 0x4;
        const ADD = 0x8;
        const REMOVE = 0x10;
        const FIRE = 0x20;
    }
}

impl TypeFlags {
    const NESTED_ACCESS: [Access; 6] = [
        Access::Public,
        Access::Private,
        Access::Family,
        Access::Assembly,
        Access::FamilyAndAssembly,
        Access::FamilyOrAssembly,
    ];

    /// A type outside any other is either `Public` or `Assembly`.
    pub fn top_level(access: Access) -> Self {
        Self::from_bits_retain((access == Access::Public).into())
    }

    pub fn nested(access: Access) -> Self {
        let position = Self::NESTED_ACCESS.iter().position(|&each| each == access).unwrap_or(1);
        Self::from_bits_retain(2 + position as u32)
    }

    pub fn is_nested(self) -> bool {
        self.bits() & 7 >= 2
    }

    pub fn access(self) -> Access {
        match self.bits() & 7 {
            0 => Access::Assembly,
            1 => Access::Public,
            nested => Self::NESTED_ACCESS[nested as usize - 2],
        }
    }
}

impl FieldFlags {
    pub fn with_access(access: Access) -> Self {
        Self::from_bits_retain(access as u16)
    }

    pub fn access(self) -> Access {
        Access::from_bits(self.bits())
    }
}

impl MethodFlags {
    pub fn with_access(access: Access) -> Self {
        Self::from_bits_retain(access as u16)
    }

    pub fn access(self) -> Access {
        Access::from_bits(self.bits())
    }
}
