//! Definitions of namespaces, types and members.
//!
//! The public fields are what a declaration says outright. What takes binding or decoding to know (a base type, a
//! signature, a constant's value) is private and lazy: ask the [`Compilation`] for it.

use std::cell::{Cell, OnceCell, RefCell};

use rclr_syntax::{Name, Span};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{
    Constant, EventId, FieldId, FieldSignature, Lazy, Member, MethodId, MethodRef, ModuleId, Namespace, NamespaceId,
    ParamDef, ParamId, PropertyId, Signature, SpecialType, TypeDefId, TypeId, TypeParamId,
};
use crate::Compilation;

/// Where a definition comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A row of the definition's own table in a referenced module.
    Imported {
        module: ModuleId,
        row: u32,
    },
    Source,
    Synthesized,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Accessibility {
    Private,
    PrivateProtected,
    Protected,
    Internal,
    ProtectedInternal,
    Public,
}

bitflags::bitflags! {
    /// The modifiers of a type or member, written or implied.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct SymbolFlags: u32 {
        /// Constants and enum members have it too.
        const STATIC = 1;
        const ABSTRACT = 1 << 1;
        /// Introduces a virtual slot and has a body. An override does not have it.
        const VIRTUAL = 1 << 2;
        const OVERRIDE = 1 << 3;
        const SEALED = 1 << 4;
        const EXTERN = 1 << 5;
        const ASYNC = 1 << 6;
        /// Set on every read-only field and struct; for a method ask `is_readonly_method`.
        const READONLY = 1 << 7;
        const CONST = 1 << 8;
        /// Set in source only: ask `is_volatile`.
        const VOLATILE = 1 << 9;
        const NEW = 1 << 10;
        const PARTIAL = 1 << 11;
        const UNSAFE = 1 << 12;
        /// Set in source only: ask `is_required`.
        const REQUIRED = 1 << 13;
        const REF = 1 << 14;
        const FILE = 1 << 15;
        /// A fixed-size buffer.
        const FIXED = 1 << 16;
        const RECORD = 1 << 17;
        /// Set in source only: ask `is_init_only`.
        const INIT = 1 << 18;
        const EXPLICIT_IMPLEMENTATION = 1 << 19;
        const ANONYMOUS = 1 << 20;
        /// Gets a `[CompilerGenerated]` attribute.
        const COMPILER_GENERATED = 1 << 21;
        /// A delegate's method, whose body the runtime supplies.
        const RUNTIME = 1 << 22;
        const INDEXER = 1 << 23;
        /// Takes a variable argument list, `__arglist`.
        const VARARG = 1 << 24;
    }
}

/// What all types and members have in common.
#[derive(Clone, Copy, Debug)]
pub struct Header {
    /// A type's name has no arity suffix; a member's is its name in metadata (`.ctor`, `get_Item`, `op_Addition`).
    pub name: Name,
    /// The declaring type. Only a top-level type has none.
    pub owner: Option<TypeDefId>,
    pub access: Accessibility,
    pub flags: SymbolFlags,
    /// The name in the declaration. Meaningless if imported.
    pub span: Span,
    pub origin: Origin,
}

impl Header {
    /// The header of a member that the compiler adds to `owner`.
    pub fn synthesized(owner: TypeDefId, name: &str, access: Accessibility, flags: SymbolFlags, span: Span) -> Self {
        Self { name: Name::new(name), owner: Some(owner), access, flags, span, origin: Origin::Synthesized }
    }

    pub fn has(&self, flags: SymbolFlags) -> bool {
        self.flags.intersects(flags)
    }

    pub fn is_static(&self) -> bool {
        self.has(SymbolFlags::STATIC)
    }

    pub fn is_abstract(&self) -> bool {
        self.has(SymbolFlags::ABSTRACT)
    }

    pub fn is_override(&self) -> bool {
        self.has(SymbolFlags::OVERRIDE)
    }

    pub fn is_sealed(&self) -> bool {
        self.has(SymbolFlags::SEALED)
    }

    /// Whether a call is dispatched through a slot: the member is virtual, abstract or an override.
    pub fn is_dispatched(&self) -> bool {
        self.has(SymbolFlags::VIRTUAL | SymbolFlags::ABSTRACT | SymbolFlags::OVERRIDE)
    }

    /// Whether another assembly may use it, given that it may use the declaring type.
    pub fn is_exported(&self) -> bool {
        matches!(self.access, Accessibility::Public | Accessibility::Protected | Accessibility::ProtectedInternal)
    }

    pub fn is_imported(&self) -> bool {
        matches!(self.origin, Origin::Imported { .. })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeDefKind {
    Class,
    Struct,
    Interface,
    Enum,
    Delegate,
    /// An `extension(T receiver) { ... }` block. Its members stand for static methods of the enclosing class.
    Extension,
}

#[derive(Debug)]
pub struct TypeDef {
    pub header: Header,
    pub kind: TypeDefKind,
    /// The namespace of the outermost enclosing type.
    pub namespace: NamespaceId,
    /// The type parameters of the enclosing types, then the type's own.
    pub all_type_params: Vec<TypeParamId>,
    /// How many of the type parameters are the type's own.
    pub arity: usize,
    pub special: Option<SpecialType>,
    pub(crate) self_type: OnceCell<TypeId>,
    pub(crate) bases: Lazy<Bases>,
    /// Kept apart from `bases`, since `int` alone has some thirty interfaces that few programs ask about.
    pub(crate) imported_base_class: OnceCell<Option<TypeId>>,
    pub(crate) nested_types: Lazy<Vec<TypeDefId>>,
    pub(crate) members: Lazy<MemberTable>,
    /// What lowering added. Lookup never finds these.
    pub(crate) added_members: RefCell<Vec<Member>>,
}

impl TypeDef {
    pub(crate) fn new(header: Header, kind: TypeDefKind, namespace: NamespaceId) -> Self {
        Self {
            header,
            kind,
            namespace,
            all_type_params: Vec::new(),
            arity: 0,
            special: None,
            self_type: OnceCell::new(),
            bases: Lazy::default(),
            imported_base_class: OnceCell::new(),
            nested_types: Lazy::default(),
            members: Lazy::default(),
            added_members: RefCell::default(),
        }
    }

    /// The type's own type parameters.
    pub fn type_params(&self) -> &[TypeParamId] {
        &self.all_type_params[self.all_type_params.len() - self.arity..]
    }

    pub fn is_value_type(&self) -> bool {
        matches!(self.kind, TypeDefKind::Struct | TypeDefKind::Enum)
    }

    pub fn is_interface(&self) -> bool {
        self.kind == TypeDefKind::Interface
    }
}

/// What a definition derives from, in terms of its own type parameters.
#[derive(Debug, Default)]
pub(crate) struct Bases {
    pub class: Option<TypeId>,
    pub interfaces: Vec<TypeId>,
}

/// A type's members in declaration order, and by name.
#[derive(Debug, Default)]
pub(crate) struct MemberTable {
    pub in_order: Vec<Member>,
    /// Empty for an imported type, whose members are found by name without reading them all.
    pub by_name: FxHashMap<Name, SmallVec<[Member; 2]>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MethodKind {
    Ordinary,
    Constructor,
    StaticConstructor,
    Destructor,
    /// A user-defined operator or conversion.
    Operator,
    Getter,
    Setter,
    Adder,
    Remover,
    Lambda,
    LocalFunction,
}

impl MethodKind {
    pub fn is_accessor(self) -> bool {
        matches!(self, Self::Getter | Self::Setter | Self::Adder | Self::Remover)
    }
}

#[derive(Debug)]
pub struct MethodDef {
    pub header: Header,
    pub kind: MethodKind,
    pub type_params: Vec<TypeParamId>,
    /// The property or event of an accessor.
    pub associated: Cell<Option<Member>>,
    pub(crate) signature: Lazy<Signature>,
    pub(crate) overridden: Lazy<Option<MethodRef>>,
    /// For an imported method whose signature has not been read.
    pub(crate) argument_counts: OnceCell<(u32, u32)>,
}

impl MethodDef {
    pub(crate) fn new(header: Header, kind: MethodKind, type_params: Vec<TypeParamId>) -> Self {
        let (associated, signature, overridden, argument_counts) = Default::default();
        Self { header, kind, type_params, associated, signature, overridden, argument_counts }
    }
}

#[derive(Debug)]
pub struct FieldDef {
    pub header: Header,
    /// The property or event whose storage this is.
    pub associated: Cell<Option<Member>>,
    pub(crate) signature: Lazy<FieldSignature>,
    pub(crate) value: Lazy<Option<Constant>>,
}

impl FieldDef {
    pub(crate) fn new(header: Header) -> Self {
        Self { header, associated: Cell::new(None), signature: Lazy::default(), value: Lazy::default() }
    }

    pub fn is_const(&self) -> bool {
        self.header.has(SymbolFlags::CONST)
    }

    pub fn is_readonly(&self) -> bool {
        self.header.has(SymbolFlags::READONLY)
    }
}

#[derive(Debug)]
pub struct PropertyDef {
    pub header: Header,
    pub getter: Option<MethodId>,
    /// The `set` or `init` accessor.
    pub setter: Option<MethodId>,
    /// The storage of an automatic property, or of one whose accessors use `field`.
    pub backing_field: Option<FieldId>,
    pub(crate) signature: Lazy<Signature>,
}

impl PropertyDef {
    pub fn is_indexer(&self) -> bool {
        self.header.has(SymbolFlags::INDEXER)
    }
}

#[derive(Debug)]
pub struct EventDef {
    pub header: Header,
    pub adder: Option<MethodId>,
    pub remover: Option<MethodId>,
    /// The storage of a field-like event.
    pub backing_field: Option<FieldId>,
    pub(crate) ty: Lazy<TypeId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variance {
    Invariant,
    /// `out T`
    Covariant,
    /// `in T`
    Contravariant,
}

#[derive(Debug)]
pub struct TypeParamDef {
    pub name: Name,
    pub span: Span,
    pub origin: Origin,
    /// Whether it belongs to a method (`!!index` in IL) rather than to a type (`!index`).
    pub of_method: bool,
    /// For a type's parameter, this counts those of the enclosing types too.
    pub index: usize,
    pub variance: Variance,
    pub(crate) constraints: Lazy<Constraints>,
}

/// A type parameter's `where` clause.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Constraints {
    /// `class`
    pub reference_type: bool,
    /// `struct`, or `unmanaged`. `System.ValueType` is not listed in `types`.
    pub value_type: bool,
    pub unmanaged: bool,
    /// `new()`, as written: `struct` does not set it.
    pub constructor: bool,
    pub allows_ref_struct: bool,
    /// Classes, interfaces and other type parameters.
    pub types: Vec<TypeId>,
}

macro_rules! definition_tables {
    ($($table:ident: $id:ident => $def:ident, $get:ident, $push:ident;)*) => {
        /// Every definition of a compilation. The tables only grow, so references into them stay valid.
        #[derive(Default)]
        pub(crate) struct Definitions {
            $($table: elsa::FrozenVec<Box<$def>>,)*
        }

        impl Compilation {$(
            #[inline]
            pub fn $get(&self, id: $id) -> &$def {
                &self.definitions.$table[id.index()]
            }

            pub(crate) fn $push(&self, definition: $def) -> $id {
                self.definitions.$table.push(Box::new(definition));
                $id(self.definitions.$table.len() as u32 - 1)
            }
        )*}
    };
}

definition_tables! {
    namespaces: NamespaceId => Namespace, namespace, push_namespace;
    types: TypeDefId => TypeDef, type_def, push_type_def;
    methods: MethodId => MethodDef, method, push_method;
    fields: FieldId => FieldDef, field, push_field;
    properties: PropertyId => PropertyDef, property, push_property;
    events: EventId => EventDef, event, push_event;
    params: ParamId => ParamDef, param, push_param;
    type_params: TypeParamId => TypeParamDef, type_param, push_type_param;
}

impl Compilation {
    #[inline]
    pub fn header(&self, member: impl Into<Member>) -> &Header {
        match member.into() {
            Member::Type(id) => &self.type_def(id).header,
            Member::Method(id) => &self.method(id).header,
            Member::Field(id) => &self.field(id).header,
            Member::Property(id) => &self.property(id).header,
            Member::Event(id) => &self.event(id).header,
        }
    }

    /// The type that declares a method, field, property, event or nested type.
    pub fn owner(&self, member: impl Into<Member>) -> TypeDefId {
        self.header(member).owner.expect("only a top-level type has no owner")
    }

    /// `def`, then the types that enclose it, innermost first.
    pub fn enclosing_types(&self, def: TypeDefId) -> impl Iterator<Item = TypeDefId> {
        std::iter::successors(Some(def), |&inner| self.type_def(inner).header.owner)
    }
}
