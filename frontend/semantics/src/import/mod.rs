//! Symbols from referenced assemblies.
//!
//! Nothing is read until it is asked for: a type or a member when its name is looked up, a signature when overload
//! resolution reaches it. Only what another assembly may use is imported at all.

mod attributes;
mod members;
mod signatures;

use std::cell::RefCell;

use rclr_loader::{Access, GenericParamFlags, Module, Table, Token, TypeFlags};
use rclr_syntax::{Name, Span};
use rustc_hash::FxHashMap;
use signatures::Generics;
use smallvec::SmallVec;

use crate::well_known::split_arity;
use crate::{
    Accessibility, Bases, Compilation, Constraints, Header, Lazy, Member, ModuleId, NamespaceId, Origin, SpecialType,
    SymbolFlags, TypeDef, TypeDefId, TypeDefKind, TypeParamDef, TypeParamId, Variance, WellKnownType,
};

type Tokens = SmallVec<[Token; 4]>;

/// The referenced modules, and what has been imported from them so far.
#[derive(Default)]
pub(crate) struct References {
    modules: Vec<Module<'static>>,
    /// By `TypeDef` or `TypeRef` token.
    types: RefCell<FxHashMap<(ModuleId, Token), Option<TypeDefId>>>,
    members: members::ImportedMembers,
    /// The classes of the attributes on each row that has been asked about.
    attribute_classes: RefCell<FxHashMap<(ModuleId, Token), Tokens>>,
    /// The type or method whose signature gives meaning to `!0` and `!!0` in a type parameter's constraints.
    type_param_owners: RefCell<FxHashMap<TypeParamId, Member>>,
}

impl References {
    pub fn new(modules: Vec<Module<'static>>) -> Self {
        Self { modules, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.modules.is_empty()
    }
}

fn accessibility(access: Access) -> Accessibility {
    match access {
        Access::Public => Accessibility::Public,
        // From another assembly, `protected internal` is `protected`.
        Access::Family | Access::FamilyOrAssembly => Accessibility::Protected,
        Access::Assembly | Access::FamilyAndAssembly => Accessibility::Internal,
        Access::Private | Access::CompilerControlled => Accessibility::Private,
    }
}

fn is_exported(access: Access) -> bool {
    matches!(accessibility(access), Accessibility::Public | Accessibility::Protected)
}

fn imported_header(module: ModuleId, token: Token, name: &str, owner: Option<TypeDefId>, access: Access) -> Header {
    let origin = Origin::Imported { module, row: token.row() };
    let flags = SymbolFlags::empty();
    Header { name: Name::new(name), owner, access: accessibility(access), flags, span: Span::NONE, origin }
}

impl Compilation {
    pub fn module(&self, id: ModuleId) -> &Module<'static> {
        &self.references.modules[id.index()]
    }

    /// Notes which modules contribute to which namespaces.
    pub(crate) fn import_namespaces(&self) {
        for (index, module) in self.references.modules.iter().enumerate() {
            for (full_name, types) in module.namespaces() {
                let parts = full_name.split('.').filter(|part| !part.is_empty());
                let namespace =
                    parts.fold(NamespaceId::GLOBAL, |outer, part| self.add_namespace(outer, Name::new(part)));
                self.namespace(namespace).modules.borrow_mut().push((ModuleId(index as u32), types));
            }
        }
    }

    /// The public types of `namespace` whose names start with `prefix`, and that pass `test`.
    fn exported_types(
        &self,
        namespace: NamespaceId,
        prefix: &str,
        test: impl Fn(ModuleId, Token) -> bool,
    ) -> Vec<(ModuleId, Token)> {
        let mut found = Vec::new();
        for (id, types) in self.namespace(namespace).modules.borrow().iter() {
            let module = self.module(*id);
            let is_wanted = |&token: &Token| module.type_flags(token).access() == Access::Public && test(*id, token);
            found.extend(module.types_with_prefix(types, prefix).filter(is_wanted).map(|token| (*id, token)));
        }
        found
    }

    /// A type's name without its arity.
    fn plain_name(&self, module: ModuleId, token: Token) -> &'static str {
        split_arity(self.module(module).type_name(token).unwrap_or_default().1).0
    }

    /// The public types of any arity called `name` in `namespace`.
    pub(crate) fn imported_types_named(&self, namespace: NamespaceId, name: &str) -> Vec<TypeDefId> {
        let matching = self.exported_types(namespace, name, |module, token| self.plain_name(module, token) == name);
        matching.into_iter().filter_map(|(module, token)| self.import_type(module, token)).collect()
    }

    pub(crate) fn imported_type_names(&self, namespace: NamespaceId) -> Vec<&'static str> {
        let all = self.exported_types(namespace, "", |_, _| true);
        all.into_iter().map(|(module, token)| self.plain_name(module, token)).collect()
    }

    /// The public classes of `namespace` that declare extension methods.
    pub(crate) fn imported_extension_classes(&self, namespace: NamespaceId) -> Vec<TypeDefId> {
        let classes = self.exported_types(namespace, "", |module, token| {
            self.module(module).type_flags(token).contains(TypeFlags::ABSTRACT | TypeFlags::SEALED)
                && self.token_has_attribute(module, token, WellKnownType::ExtensionAttribute)
        });
        classes.into_iter().filter_map(|(module, token)| self.import_type(module, token)).collect()
    }

    /// A top-level type by its metadata name, in whichever module defines it. So forwarders need no following.
    pub(crate) fn find_imported_type(&self, namespace: &str, name: &str) -> Option<TypeDefId> {
        let modules = (0..self.references.modules.len() as u32).map(ModuleId);
        let found = modules.filter_map(|id| self.import_type(id, self.module(id).find_type(namespace, name)?));
        found.min_by_key(|&def| self.header(def).access != Accessibility::Public)
    }

    /// The type that a `TypeDef` or a `TypeRef` names.
    fn import_type(&self, module: ModuleId, token: Token) -> Option<TypeDefId> {
        if let Some(&known) = self.references.types.borrow().get(&(module, token)) {
            return known;
        }
        let def = match token.table() {
            Some(Table::TypeDef) => Some(self.import_type_def(module, token)),
            Some(Table::TypeRef) => self.resolve_type_ref(module, token),
            _ => None,
        };
        self.references.types.borrow_mut().insert((module, token), def);
        def
    }

    fn resolve_type_ref(&self, module: ModuleId, token: Token) -> Option<TypeDefId> {
        let row = self.module(module).type_ref(token);
        if !row.scope.is(Table::TypeRef) {
            return self.find_imported_type(row.namespace, row.name);
        }
        let Origin::Imported { module, row: outer } = self.header(self.import_type(module, row.scope)?).origin else {
            return None;
        };
        self.import_type(module, self.module(module).find_nested_type(Token::new(Table::TypeDef, outer), row.name)?)
    }

    fn import_type_def(&self, module: ModuleId, token: Token) -> TypeDefId {
        let metadata = self.module(module);
        let row = metadata.type_def(token);
        let owner = row.flags.is_nested().then(|| self.import_type(module, metadata.enclosing_type(token)?)).flatten();
        let outer = owner.map(|owner| self.type_def(owner));
        let namespace = outer.map(|outer| outer.namespace).or_else(|| self.find_namespace(row.namespace));

        // A nested type repeats the type parameters of those around it; here it shares them.
        let declared = metadata.generic_params(token);
        let inherited = outer.map_or(&[][..], |outer| &outer.all_type_params);
        let inherited = if inherited.len() <= declared.len() { inherited } else { &[] };
        let own: Vec<_> = declared.skip(inherited.len()).map(|param| self.import_type_param(module, param)).collect();

        let mut header = imported_header(module, token, split_arity(row.name).0, owner, row.flags.access());
        header.flags = match (row.flags.contains(TypeFlags::ABSTRACT), row.flags.contains(TypeFlags::SEALED)) {
            (true, true) => SymbolFlags::STATIC,
            (true, false) => SymbolFlags::ABSTRACT,
            (false, true) => SymbolFlags::SEALED,
            (false, false) => SymbolFlags::empty(),
        };
        let special = (row.namespace == "System").then(|| SpecialType::named(header.name, own.len())).flatten();
        let extends = |base| self.token_is(module, row.extends, base);
        let kind = match () {
            _ if row.flags.contains(TypeFlags::INTERFACE) => TypeDefKind::Interface,
            _ if extends(WellKnownType::Enum) => TypeDefKind::Enum,
            _ if extends(WellKnownType::ValueType) && special != Some(SpecialType::Enum) => TypeDefKind::Struct,
            _ if extends(WellKnownType::MulticastDelegate) => TypeDefKind::Delegate,
            _ => TypeDefKind::Class,
        };
        if kind == TypeDefKind::Struct {
            let has = |attribute| self.token_has_attribute(module, token, attribute);
            header.flags.set(SymbolFlags::REF, has(WellKnownType::IsByRefLikeAttribute));
            header.flags.set(SymbolFlags::READONLY, has(WellKnownType::IsReadOnlyAttribute));
        }
        let def = self.push_type_def(TypeDef {
            all_type_params: [inherited, &own].concat(),
            arity: own.len(),
            special,
            ..TypeDef::new(header, kind, namespace.unwrap_or(NamespaceId::GLOBAL))
        });
        self.note_type_param_owner(&own, def.into());
        def
    }

    fn import_type_param(&self, module: ModuleId, token: Token) -> TypeParamId {
        let row = self.module(module).generic_param(token);
        let variance = match row.flags {
            flags if flags.contains(GenericParamFlags::COVARIANT) => Variance::Covariant,
            flags if flags.contains(GenericParamFlags::CONTRAVARIANT) => Variance::Contravariant,
            _ => Variance::Invariant,
        };
        self.push_type_param(TypeParamDef {
            name: Name::new(row.name),
            span: Span::NONE,
            origin: Origin::Imported { module, row: token.row() },
            of_method: row.owner.is(Table::MethodDef),
            index: row.number.into(),
            variance,
            constraints: Lazy::default(),
        })
    }

    fn note_type_param_owner(&self, params: &[TypeParamId], owner: Member) {
        self.references.type_param_owners.borrow_mut().extend(params.iter().map(|&param| (param, owner)));
    }

    pub(crate) fn import_base_class(&self, def: TypeDefId, module: ModuleId, row: u32) -> Option<crate::TypeId> {
        let (generics, token) = (Generics::of(self, module, def.into()), Token::new(Table::TypeDef, row));
        let base = self.module(module).type_def(token).extends.non_nil()?;
        Some(generics.with_tuple_names(generics.type_of_token(base), token))
    }

    pub(crate) fn import_bases(&self, def: TypeDefId, module: ModuleId, row: u32) -> Bases {
        let (metadata, token) = (self.module(module), Token::new(Table::TypeDef, row));
        let generics = Generics::of(self, module, def.into());
        let interfaces = metadata
            .rows_for(Table::InterfaceImpl, token)
            .map(|row| generics.with_tuple_names(generics.type_of_token(metadata.interface_impl(row).interface), row));
        let is_exported = |&interface: &_| self.def_of(interface).is_some_and(|def| self.header(def).is_exported());
        Bases { class: self.import_base_class(def, module, row), interfaces: interfaces.filter(is_exported).collect() }
    }

    pub(crate) fn import_constraints(&self, param: TypeParamId, module: ModuleId, row: u32) -> Constraints {
        let (metadata, token) = (self.module(module), Token::new(Table::GenericParam, row));
        let owner = self.references.type_param_owners.borrow()[&param];
        let generics = Generics::of(self, module, owner);
        let flags = metadata.generic_param(token).flags;
        let value_type = flags.contains(GenericParamFlags::VALUE_TYPE);
        let types = metadata.constraints(token).map(|bound| generics.type_of_token(bound));
        Constraints {
            reference_type: flags.contains(GenericParamFlags::REFERENCE_TYPE),
            value_type,
            unmanaged: value_type && self.token_has_attribute(module, token, WellKnownType::IsUnmanagedAttribute),
            constructor: !value_type && flags.contains(GenericParamFlags::DEFAULT_CONSTRUCTOR),
            allows_ref_struct: flags.contains(GenericParamFlags::ALLOW_BY_REF_LIKE),
            types: types.filter(|&bound| !(value_type && self.is_special(bound, SpecialType::ValueType))).collect(),
        }
    }

    /// The interfaces whose method called `name` the imported type `def` implements explicitly.
    pub(crate) fn imported_overrides(&self, def: TypeDefId, name: &str) -> Vec<crate::TypeId> {
        let Origin::Imported { module, row } = self.header(def).origin else { return Vec::new() };
        let (metadata, generics) = (self.module(module), Generics::of(self, module, def.into()));
        let slots = metadata.method_impls(Token::new(Table::TypeDef, row)).map(|row| match row.declaration {
            slot if slot.is(Table::MethodDef) => (metadata.member_name(slot), metadata.owner(slot)),
            slot => (metadata.member_ref(slot).name, metadata.member_ref(slot).parent),
        });
        slots.filter(|&(slot, _)| slot == name).map(|(_, interface)| generics.type_of_token(interface)).collect()
    }

    pub(crate) fn import_nested_types(&self, module: ModuleId, row: u32) -> Vec<TypeDefId> {
        let metadata = self.module(module);
        let nested = metadata.nested_types(Token::new(Table::TypeDef, row)).iter().copied();
        let exported = nested.filter(|&token| is_exported(metadata.type_flags(token).access()));
        exported.filter_map(|token| self.import_type(module, token)).collect()
    }
}
