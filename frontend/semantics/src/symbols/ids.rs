//! The small, copyable handles by which symbols are known.

use super::TypeList;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub(crate) u32);

        impl $name {
            /// The position of this symbol among all of its kind, for use as a table index.
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// A type. Types are interned, so equal ids mean the same type, tuple names and `dynamic` included.
    TypeId,
    /// A namespace, merged over the source and every referenced module.
    NamespaceId,
    /// The definition of a class, struct, interface, enum, delegate or extension block.
    TypeDefId,
    /// The definition of a method, constructor, accessor, operator, lambda or local function.
    MethodId,
    /// The definition of a field, a constant or an enum member.
    FieldId,
    /// The definition of a property or an indexer.
    PropertyId,
    /// The definition of an event.
    EventId,
    /// A parameter, as declared.
    ParamId,
    /// A type parameter of a type or a method.
    TypeParamId,
    /// A referenced module.
    ModuleId,
}

impl TypeId {
    /// The type of something that failed to bind. It absorbs follow-on errors.
    pub const ERROR: Self = Self(0);
    /// `dynamic`, which is `object` at run time.
    pub const DYNAMIC: Self = Self(1);

    pub fn is_error(self) -> bool {
        self == Self::ERROR
    }
}

impl NamespaceId {
    pub const GLOBAL: Self = Self(0);
}

/// A method seen through a constructed type, with its own type arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MethodRef {
    pub def: MethodId,
    /// The type that declares the method, with its type arguments.
    pub owner: TypeId,
    /// Empty for a method that is not generic, and for a generic one whose arguments are still to be chosen.
    pub type_args: TypeList,
}

impl MethodRef {
    pub fn new(def: MethodId, owner: TypeId) -> Self {
        Self { def, owner, type_args: TypeList::EMPTY }
    }

    pub fn with_type_args(self, type_args: TypeList) -> Self {
        Self { type_args, ..self }
    }
}

/// A field seen through a constructed type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FieldRef {
    pub def: FieldId,
    pub owner: TypeId,
}

/// A property or an indexer seen through a constructed type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PropertyRef {
    pub def: PropertyId,
    pub owner: TypeId,
}

/// An event seen through a constructed type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EventRef {
    pub def: EventId,
    pub owner: TypeId,
}

/// Anything that a type can declare.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Member {
    Type(TypeDefId),
    Method(MethodId),
    Field(FieldId),
    Property(PropertyId),
    Event(EventId),
}

impl Member {
    pub fn as_type(self) -> Option<TypeDefId> {
        if let Self::Type(id) = self { Some(id) } else { None }
    }

    pub fn as_method(self) -> Option<MethodId> {
        if let Self::Method(id) = self { Some(id) } else { None }
    }

    pub fn as_field(self) -> Option<FieldId> {
        if let Self::Field(id) = self { Some(id) } else { None }
    }

    pub fn as_property(self) -> Option<PropertyId> {
        if let Self::Property(id) = self { Some(id) } else { None }
    }

    pub fn as_event(self) -> Option<EventId> {
        if let Self::Event(id) = self { Some(id) } else { None }
    }
}

/// Anything that can carry attributes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    Assembly,
    Module,
    Member(Member),
    /// The return value of a method.
    Return(MethodId),
    Param(ParamId),
    TypeParam(TypeParamId),
}

macro_rules! member_conversions {
    ($($variant:ident($id:ty),)*) => {$(
        impl From<$id> for Member {
            fn from(id: $id) -> Self {
                Self::$variant(id)
            }
        }

        impl From<$id> for Symbol {
            fn from(id: $id) -> Self {
                Self::Member(id.into())
            }
        }
    )*};
}

member_conversions! { Type(TypeDefId), Method(MethodId), Field(FieldId), Property(PropertyId), Event(EventId), }

impl From<Member> for Symbol {
    fn from(member: Member) -> Self {
        Self::Member(member)
    }
}

impl From<ParamId> for Symbol {
    fn from(id: ParamId) -> Self {
        Self::Param(id)
    }
}

impl From<TypeParamId> for Symbol {
    fn from(id: TypeParamId) -> Self {
        Self::TypeParam(id)
    }
}
