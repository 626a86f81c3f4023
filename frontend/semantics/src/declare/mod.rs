//! Source declarations: from syntax trees to symbols.
//!
//! Declarations may refer to each other in any order, so they are worked out in layers, each needing only those above:
//!
//! 1. namespaces, and the names and type parameters of types (`types`), which need no lookup at all;
//! 2. `using` directives, base types and constraints (`scope`, `bases`, `constraints`), which look up only types;
//! 3. members and their signatures (`members`), with those that the language implies (`records`, `constructors`);
//! 4. constants, default values and attributes, which bind expressions.
//!
//! Whether a type's arguments satisfy its constraints may depend on any of the first three, so those checks wait.

mod anonymous;
mod attributes;
mod bases;
mod code;
mod constants;
mod constraints;
mod constructors;
mod delegates;
mod entry_point;
mod extensions;
mod fields;
mod hints;
mod interfaces;
mod lookup;
mod members;
mod modifiers;
mod operators;
mod parameters;
mod partial;
mod properties;
mod records;
mod scope;
mod type_binding;
mod types;

use std::cell::{Cell, RefCell};

pub use code::*;
use elsa::{FrozenMap, FrozenVec};
pub(crate) use hints::suggest_name;
pub(crate) use interfaces::Implementation;
pub(crate) use modifiers::ACCESS;
pub use operators::operator_name;
use rclr_syntax::{Name, ast};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
pub use scope::{ImportsId, NamespaceOrType, Scope};
pub(crate) use types::SourceType;

use crate::{
    Compilation, FieldId, Member, MethodId, MethodRef, ParamId, Symbol, TypeDefId, TypeId, TypeList, TypeParamId,
};

type Table<K, V> = RefCell<FxHashMap<K, V>>;

/// What ties symbols to their syntax, and what has been decided about them that their definitions do not hold.
#[derive(Default)]
pub(crate) struct Declarations {
    /// Source and synthesized types that no other type encloses.
    pub top_level_types: RefCell<Vec<TypeDefId>>,
    /// Every type and extension block in source, outer ones first.
    pub source_types: RefCell<Vec<TypeDefId>>,
    /// For each method, the slots that it fills under another name.
    pub method_impls: Table<MethodId, Vec<MethodRef>>,
    /// For each async method or iterator that has been lowered, its attribute and its state machine.
    pub state_machines: Table<MethodId, (crate::WellKnownType, TypeDefId)>,
    /// The methods that implement an interface's by having its name and signature.
    pub implicit_implementations: RefCell<FxHashSet<MethodId>>,
    /// The constructor that each one bound so far calls first.
    pub chained_constructors: Table<MethodId, MethodId>,
    imports: FrozenVec<Box<scope::Imports>>,
    types: FrozenMap<TypeDefId, Box<SourceType>, FxBuildHasher>,
    members: Table<Member, members::SourceMember>,
    code: Table<MethodId, MethodCode>,
    type_params: Table<TypeParamId, constraints::SourceTypeParam>,
    default_values: Table<ParamId, constants::DefaultValue>,
    constants: Table<FieldId, constants::ConstantSource>,
    fixed_buffers: FrozenMap<FieldId, Box<fields::FixedBuffer>, FxBuildHasher>,
    attributes: Table<Symbol, Vec<std::rc::Rc<attributes::AttributeUse>>>,
    explicit_interfaces: Table<Member, interfaces::ExplicitInterface>,
    /// By the type that declares them and the interface method that they implement.
    explicit_implementations: Table<(TypeDefId, MethodId), Vec<(TypeId, MethodId)>>,
    extension_implementations: Table<MethodId, MethodId>,
    anonymous_types: Table<Vec<Name>, TypeDefId>,
    anonymous_delegates: Table<(TypeList, String), TypeDefId>,
    /// Uses of types whose checks wait until every declaration is known.
    unchecked_types: RefCell<Vec<type_binding::TypeUse>>,
    pub unchecked_type_params: RefCell<Vec<(TypeParamId, Member)>>,
    pub unchecked_attributes: RefCell<FxHashSet<Symbol>>,
    /// The types with a base that failed to bind.
    incomplete_types: RefCell<FxHashSet<TypeDefId>>,
    accessors: Table<MethodId, &'static ast::Accessor>,
    pub local_functions: RefCell<Vec<MethodId>>,
    missing_names: RefCell<Vec<hints::MissingName>>,
    hints_sought: Cell<u32>,
    hierarchy_is_bound: Cell<bool>,
}

impl Compilation {
    /// Works out the first three layers for all of the source.
    pub(crate) fn declare_all(&self) {
        self.resolve_all_usings();
        let source_types = self.source_types();
        for &def in &source_types {
            self.bases(def);
        }
        self.declarations.hierarchy_is_bound.set(true);
        for &def in &source_types {
            self.members(def);
        }
        for &def in &source_types {
            self.resolve_explicit_implementations(def);
        }
    }

    pub(crate) fn hierarchy_is_bound(&self) -> bool {
        self.declarations.hierarchy_is_bound.get()
    }

    /// Every type and extension block in source, outer ones first.
    pub fn source_types(&self) -> Vec<TypeDefId> {
        self.declarations.source_types.borrow().clone()
    }

    pub(crate) fn accessor_syntax(&self, method: MethodId) -> Option<&'static ast::Accessor> {
        self.declarations.accessors.borrow().get(&method).copied()
    }

    /// The member of an extension block that the static method `implementation` stands behind.
    pub(crate) fn extension_face(&self, implementation: MethodId) -> Option<MethodId> {
        let implementations = self.declarations.extension_implementations.borrow();
        implementations.iter().find(|&(_, &method)| method == implementation).map(|(&face, _)| face)
    }

    /// The declaration of a source member. Accessors and implied members have none of their own.
    pub fn member_syntax(&self, member: impl Into<Member>) -> Option<&'static ast::Member> {
        self.declarations.members.borrow().get(&member.into())?.syntax
    }
}
