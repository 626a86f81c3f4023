//! The fields, methods, properties and events of an imported type.

use rclr_loader::{FieldFlags, MethodFlags, Module, SemanticsFlags, Table, Token};
use rustc_hash::FxHashMap;

use super::{imported_header, is_exported};
use crate::{
    Compilation, EventDef, FieldDef, Header, Lazy, Member, MemberTable, MethodDef, MethodId, MethodKind, ModuleId,
    PropertyDef, SymbolFlags, TypeDefId, TypeDefKind, WellKnownType,
};

struct MemberImporter<'c> {
    cx: &'c Compilation,
    module: ModuleId,
    metadata: &'c Module<'static>,
    owner: TypeDefId,
    /// The methods that have been imported, so that properties and events can find their accessors.
    methods: FxHashMap<Token, MethodId>,
}

impl Compilation {
    pub(crate) fn import_members(&self, owner: TypeDefId, module: ModuleId, row: u32) -> MemberTable {
        let (metadata, token) = (self.module(module), Token::new(Table::TypeDef, row));
        let mut importer = MemberImporter { cx: self, module, metadata, owner, methods: FxHashMap::default() };
        let mut members: Vec<_> = metadata.fields(token).filter_map(|field| importer.field(field)).collect();
        members.extend(metadata.methods(token).filter_map(|method| importer.method(method)));
        members.extend(metadata.properties(token).filter_map(|property| importer.property(property)));
        members.extend(metadata.events(token).filter_map(|event| importer.event(event)));
        members.extend(self.nested_types(owner).iter().map(|&nested| Member::Type(nested)));
        MemberTable::new(self, members)
    }
}

impl MemberImporter<'_> {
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

    fn method(&mut self, token: Token) -> Option<Member> {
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
        if kind.is_accessor() {
            self.methods.insert(token, method);
        }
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
        for row in self.metadata.accessors(token) {
            if let Some(slot) = roles.iter().position(|&role| row.role.contains(role)) {
                found[slot] = self.methods.get(&row.method).copied();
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
        let parameter_count = row.signature.get(1).copied().unwrap_or(0);
        header.flags.set(SymbolFlags::INDEXER, parameter_count > 0);
        let definition = PropertyDef { header, getter, setter, backing_field: None, signature: Lazy::default() };
        Some(self.cx.associate(self.cx.push_property(definition).into(), accessors, None))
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
    match name.split('_').next() {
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
