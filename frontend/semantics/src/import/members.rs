//! The fields, methods, properties and events of an imported type.
//!
//! A program names a dozen of the hundreds of members of `string` or `Enumerable`, so they are imported name by name.

use std::cell::RefCell;

use elsa::FrozenMap;
use rclr_loader::{FieldFlags, MethodFlags, Module, NameIndex, SemanticsFlags, Table, Token};
use rclr_syntax::Name;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{imported_header, is_exported};
use crate::{
    Compilation, EventDef, FieldDef, Header, Lazy, Member, MemberTable, MethodDef, MethodId, MethodKind, ModuleId,
    PropertyDef, SymbolFlags, TypeDefId, TypeDefKind, WellKnownType,
};

#[derive(Default)]
pub(super) struct ImportedMembers {
    rows: FrozenMap<TypeDefId, Box<MemberRows>, FxBuildHasher>,
    by_name: FrozenMap<(TypeDefId, Name), Box<[Member]>, FxBuildHasher>,
    /// A row is imported once, however it is reached. `None` if another assembly may not use it.
    by_row: RefCell<FxHashMap<(ModuleId, Token), Option<Member>>>,
}

struct MemberRows {
    fields: NameIndex,
    methods: NameIndex,
    properties: NameIndex,
    events: NameIndex,
}

impl MemberRows {
    fn all(&self) -> [&NameIndex; 4] {
        [&self.fields, &self.methods, &self.properties, &self.events]
    }
}

struct MemberImporter<'c> {
    cx: &'c Compilation,
    module: ModuleId,
    metadata: &'c Module<'static>,
    owner: TypeDefId,
    rows: &'c MemberRows,
}

impl Compilation {
    pub(crate) fn import_members(&self, owner: TypeDefId, module: ModuleId, row: u32) -> MemberTable {
        let importer = MemberImporter::new(self, owner, module, row);
        let mut members: Vec<_> =
            importer.rows.all().into_iter().flat_map(NameIndex::rows).filter_map(|it| importer.member(it)).collect();
        members.extend(self.nested_types(owner).iter().map(|&nested| Member::Type(nested)));
        MemberTable { in_order: members, ..MemberTable::default() }
    }

    pub(crate) fn import_members_named(&self, owner: TypeDefId, module: ModuleId, row: u32, name: Name) -> &[Member] {
        let known = &self.references.members.by_name;
        let import = || MemberImporter::new(self, owner, module, row).members_named(name).into();
        known.get(&(owner, name)).unwrap_or_else(|| known.insert((owner, name), import()))
    }

    /// The fields alone, in order.
    pub(crate) fn import_fields(&self, owner: TypeDefId, module: ModuleId, row: u32) -> Vec<Member> {
        let importer = MemberImporter::new(self, owner, module, row);
        importer.rows.fields.rows().filter_map(|field| importer.member(field)).collect()
    }
}

impl<'c> MemberImporter<'c> {
    fn new(cx: &'c Compilation, owner: TypeDefId, module: ModuleId, row: u32) -> Self {
        let (metadata, token, known) =
            (cx.module(module), Token::new(Table::TypeDef, row), &cx.references.members.rows);
        let rows = known.get(&owner).unwrap_or_else(|| {
            let all =
                [metadata.fields(token), metadata.methods(token), metadata.properties(token), metadata.events(token)];
            let [fields, methods, properties, events] = all.map(|rows| metadata.index_names(rows));
            known.insert(owner, Box::new(MemberRows { fields, methods, properties, events }))
        });
        Self { cx, module, metadata, owner, rows }
    }

    fn members_named(&self, name: Name) -> Vec<Member> {
        let cx = self.cx;
        let mut members = Vec::new();
        if name == MemberTable::INDEXER {
            let indexers = self.rows.properties.rows().filter(|&property| self.is_indexer(property));
            members.extend(indexers.filter_map(|indexer| self.member(indexer)));
            return members;
        }
        for rows in self.rows.all() {
            members.extend(self.metadata.rows_named(rows, &name).filter_map(|row| self.member(row)));
        }
        members.retain(|&member| !cx.header(member).has(SymbolFlags::INDEXER));
        // An accessor learns whose it is when its property or event is imported.
        if members.iter().filter_map(|member| member.as_method()).any(|method| cx.method(method).kind.is_accessor()) {
            self.rows.properties.rows().chain(self.rows.events.rows()).for_each(|row| _ = self.member(row));
        }
        let nested = cx.nested_types(self.owner).iter().copied().filter(|&nested| cx.header(nested).name == name);
        members.extend(nested.map(Member::Type));
        members
    }

    fn member(&self, token: Token) -> Option<Member> {
        let by_row = &self.cx.references.members.by_row;
        if let Some(&known) = by_row.borrow().get(&(self.module, token)) {
            return known;
        }
        let member = match token.table()? {
            Table::Field => self.field(token),
            Table::MethodDef => self.method(token),
            Table::Property => self.property(token),
            _ => self.event(token),
        };
        by_row.borrow_mut().insert((self.module, token), member);
        member
    }

    fn field(&self, token: Token) -> Option<Member> {
        let row = self.metadata.field(token);
        let is_static = row.flags.contains(FieldFlags::STATIC);
        // A struct's private fields decide whether it is unmanaged, and whether it needs assigning.
        let shapes_struct = !is_static && self.cx.type_def(self.owner).kind == TypeDefKind::Struct;
        if !is_exported(row.flags.access()) && !shapes_struct {
            return None;
        }
        let mut header = imported_header(self.module, token, row.name, Some(self.owner), row.flags.access());
        let is_readonly = row.flags.contains(FieldFlags::INIT_ONLY);
        let is_decimal_constant = is_static
            && is_readonly
            && self.cx.token_has_attribute(self.module, token, WellKnownType::DecimalConstantAttribute);
        header.flags.set(SymbolFlags::STATIC, is_static);
        header.flags.set(SymbolFlags::READONLY, is_readonly && !is_decimal_constant);
        header.flags.set(SymbolFlags::CONST, row.flags.contains(FieldFlags::LITERAL) || is_decimal_constant);
        Some(self.cx.push_field(FieldDef::new(header)).into())
    }

    fn method(&self, token: Token) -> Option<Member> {
        let row = self.metadata.method_def(token);
        if !is_exported(row.flags.access()) {
            return None;
        }
        let mut header = imported_header(self.module, token, row.name, Some(self.owner), row.flags.access());
        header.flags = self.method_modifiers(row.flags);
        let (first_byte, kind) = (row.signature.first().copied().unwrap_or(0), method_kind(row.name, row.flags));
        header.flags.set(SymbolFlags::VARARG, first_byte & 0x0F == rclr_loader::CallingConvention::VarArg as u8);
        let mut type_params = Vec::new();
        if first_byte & rclr_loader::element::IS_GENERIC != 0 {
            let rows = self.metadata.generic_params(token);
            type_params.extend(rows.map(|param| self.cx.import_type_param(self.module, param)));
        }
        let method = self.cx.push_method(MethodDef::new(header, kind, type_params));
        self.cx.note_type_param_owner(&self.cx.method(method).type_params, method.into());
        Some(method.into())
    }

    /// Recovers `virtual`, `abstract`, `override` and `sealed` from how the method uses the method table.
    fn method_modifiers(&self, flags: MethodFlags) -> SymbolFlags {
        let has = |flag| flags.contains(flag);
        let overrides =
            has(MethodFlags::VIRTUAL) && !has(MethodFlags::NEW_SLOT) && !self.cx.type_def(self.owner).is_interface();
        let introduces = has(MethodFlags::VIRTUAL) && !overrides && !has(MethodFlags::FINAL);
        let mut modifiers = SymbolFlags::empty();
        modifiers.set(SymbolFlags::STATIC, has(MethodFlags::STATIC));
        modifiers.set(SymbolFlags::ABSTRACT, has(MethodFlags::ABSTRACT));
        modifiers.set(SymbolFlags::VIRTUAL, introduces && !has(MethodFlags::ABSTRACT));
        modifiers.set(SymbolFlags::OVERRIDE, overrides);
        modifiers.set(SymbolFlags::SEALED, overrides && has(MethodFlags::FINAL));
        modifiers
    }

    fn accessors(&self, token: Token, roles: [SemanticsFlags; 2]) -> [Option<MethodId>; 2] {
        let mut found = [None; 2];
        for row in self.metadata.accessors(token).filter(|row| self.rows.methods.rows().contains(row.method)) {
            if let Some(slot) = roles.iter().position(|&role| row.role.contains(role)) {
                let method = self.member(row.method).and_then(Member::as_method);
                found[slot] = method.filter(|&method| self.cx.method(method).kind.is_accessor());
            }
        }
        found
    }

    /// A property or an event takes its modifiers from the more accessible of its accessors.
    fn header_from(&self, accessors: [Option<MethodId>; 2], token: Token, name: &str) -> Option<Header> {
        let widest = accessors.into_iter().flatten().map(|method| self.cx.header(method)).max_by_key(|h| h.access)?;
        let header = imported_header(self.module, token, name, Some(self.owner), rclr_loader::Access::Public);
        Some(Header { access: widest.access, flags: widest.flags, ..header })
    }

    fn property(&self, token: Token) -> Option<Member> {
        let row = self.metadata.property(token);
        let accessors @ [getter, setter] = self.accessors(token, [SemanticsFlags::GETTER, SemanticsFlags::SETTER]);
        let mut header = self.header_from(accessors, token, row.name)?;
        header.flags.set(SymbolFlags::INDEXER, self.is_indexer(token));
        let definition = PropertyDef { header, getter, setter, backing_field: None, signature: Lazy::default() };
        Some(self.cx.associate(self.cx.push_property(definition).into(), accessors, None))
    }

    fn is_indexer(&self, property: Token) -> bool {
        self.metadata.property(property).signature.get(1).is_some_and(|&parameter_count| parameter_count > 0)
    }

    fn event(&self, token: Token) -> Option<Member> {
        let accessors @ [adder, remover] = self.accessors(token, [SemanticsFlags::ADD, SemanticsFlags::REMOVE]);
        let header = self.header_from(accessors, token, self.metadata.event(token).name)?;
        let definition = EventDef { header, adder, remover, backing_field: None, ty: Lazy::default() };
        Some(self.cx.associate(self.cx.push_event(definition).into(), accessors, None))
    }
}

fn method_kind(name: &str, flags: MethodFlags) -> MethodKind {
    if !flags.contains(MethodFlags::SPECIAL_NAME) {
        let is_finalizer = name == "Finalize" && flags.contains(MethodFlags::VIRTUAL);
        return if is_finalizer { MethodKind::Destructor } else { MethodKind::Ordinary };
    }
    match name.get(..name.bytes().position(|byte| byte == b'_').unwrap_or(name.len())) {
        Some(".ctor") => MethodKind::Constructor,
        Some(".cctor") => MethodKind::StaticConstructor,
        Some("get") => MethodKind::Getter,
        Some("set") => MethodKind::Setter,
        Some("add") => MethodKind::Adder,
        Some("remove") => MethodKind::Remover,
        Some("op") => MethodKind::Operator,
        _ => MethodKind::Ordinary,
    }
}
