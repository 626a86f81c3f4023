//! Writes the program's types and members as rows of metadata.
//!
//! A type owns a run of consecutive fields and methods, so all rows are numbered first, in the order in which they
//! will be written. A body can then name a method whose row does not exist yet.

use rclr_assembler::{AssemblyBuilder, Code, Item, PdbBuilder, StackEffect, blob};
use rclr_loader::schema::*;
use rclr_loader::{Access, CallingConvention, FieldFlags, MethodFlags, MethodSig, Opcode, Operand, ParamFlags};
use rclr_loader::{GenericParamFlags, Primitive, SemanticsFlags, Token, TypeSig};
use rclr_semantics::bound::Body;
use rclr_semantics::*;
use rustc_hash::FxHashMap;

use crate::method::emit_body;
use crate::static_data::StaticData;
use crate::tokens::{Tokens, static_sig};
use crate::{Assembly, Configuration};

pub(crate) struct AssemblyWriter<'c> {
    pub cx: &'c Compilation,
    pub tokens: Tokens<'c>,
    pub data: StaticData,
    pub symbols: PdbBuilder,
    pub configuration: Configuration,
    /// Empty. Each method borrows it to hold its code, and so need not grow a vector of its own.
    pub spare_items: Vec<Item>,
    /// Each is dropped once it is written, so that what comes next can use its memory.
    bodies: Vec<Option<Body>>,
    body_positions: FxHashMap<MethodId, usize>,
}

/// Problems are reported to the compilation; if there are any, the result is of no use.
pub(crate) fn write_assembly(
    cx: &Compilation,
    bodies: Vec<Body>,
    entry_point: Option<MethodId>,
    configuration: Configuration,
) -> Assembly {
    let types: Vec<_> = cx.assembly_types().into_iter().map(|def| (def, cx.all_members(def))).collect();
    let members = || types.iter().flat_map(|(_, members)| members).copied();
    let is_initializer = |&method: &MethodId| cx.has_attribute(method, WellKnownType::ModuleInitializerAttribute);
    let initializers: Vec<_> = members().filter_map(Member::as_method).filter(is_initializer).collect();

    let mut tokens = Tokens::new(cx, AssemblyBuilder::new(&cx.options.assembly_name, [0; 4]));
    tokens.definitions.reserve(types.iter().map(|(_, members)| 1 + members.len()).sum());
    let mut number = |table, first_row, members: &mut dyn Iterator<Item = Member>| {
        tokens.definitions.extend(members.zip(first_row..).map(|(member, row)| (member, Token::new(table, row))));
    };
    // `<Module>` is the first type, and its static constructor, if it needs one, the first method.
    number(Table::TypeDef, 2, &mut types.iter().map(|&(def, _)| def.into()));
    number(
        Table::MethodDef,
        1 + u32::from(!initializers.is_empty()),
        &mut members().filter(|m| m.as_method().is_some()),
    );
    number(Table::Field, 1, &mut members().filter(|member| member.as_field().is_some()));

    let mut writer = AssemblyWriter {
        cx,
        tokens,
        data: StaticData::new(1 + members().filter_map(Member::as_field).count() as u32),
        symbols: PdbBuilder::default(),
        configuration,
        spare_items: Vec::new(),
        body_positions: bodies.iter().zip(0..).filter_map(|(body, at)| Some((body.function.method?, at))).collect(),
        bodies: bodies.into_iter().map(Some).collect(),
    };
    writer.module_type(&initializers);
    types.iter().for_each(|(def, members)| writer.type_def(*def, members));
    writer.finish(entry_point)
}

impl AssemblyWriter<'_> {
    fn add(&mut self, row: impl Row) -> Token {
        self.tokens.assembly.metadata.add(row)
    }

    fn next(&self, table: Table) -> Token {
        self.tokens.assembly.metadata.next_token(table)
    }

    fn token(&self, member: impl Into<Member>) -> Token {
        self.tokens.definitions[&member.into()]
    }

    fn finish(mut self, entry_point: Option<MethodId>) -> Assembly {
        self.tokens.add_attributes(Symbol::Assembly, AssemblyBuilder::ASSEMBLY);
        self.tokens.add_attributes(Symbol::Module, AssemblyBuilder::MODULE);
        self.tokens.assembly.entry_point = entry_point.map_or(Token::NIL, |method| self.token(method));
        self.data.write(&mut self.tokens);
        let (image, pdb) = self.tokens.assembly.finish(self.symbols);
        Assembly { image, pdb }
    }

    /// The runtime runs the static constructor of `<Module>` before anything else in the assembly.
    fn module_type(&mut self, initializers: &[MethodId]) {
        let (first_field, first_method) = (self.next(Table::Field), self.next(Table::MethodDef));
        self.add(TypeDefRow { name: "<Module>", first_field, first_method, ..Default::default() });
        if initializers.is_empty() {
            return;
        }
        let mut code = Code::default();
        let call =
            |&method: &MethodId| Item::Call(Opcode::Call, self.token(method), StackEffect { pops: 0, pushes: 0 });
        code.items = initializers.iter().map(call).chain([Item::Plain(Opcode::Ret, Operand::None)]).collect();
        let rva = self.tokens.assembly.add_body(&code.assemble().expect("these calls need no stack"));
        let special = MethodFlags::SPECIAL_NAME | MethodFlags::RT_SPECIAL_NAME | MethodFlags::HIDE_BY_SIG;
        self.add(MethodDefRow {
            rva,
            flags: MethodFlags::with_access(Access::Private) | MethodFlags::STATIC | special,
            name: ".cctor",
            signature: &blob::method(&static_sig(TypeSig::Primitive(Primitive::Void), Vec::new())),
            first_param: self.next(Table::Param),
            ..Default::default()
        });
        self.symbols.add_method(Token::NIL, &[], &[]);
    }

    fn type_def(&mut self, def: TypeDefId, members: &[Member]) {
        let cx = self.cx;
        let base = cx.base_type(cx.self_type(def)).filter(|_| !cx.type_def(def).is_interface());
        let extends = base.map_or(Token::NIL, |base| self.tokens.type_token(base));
        let token = self.add(TypeDefRow {
            flags: cx.type_flags(def),
            name: &cx.metadata_name(def),
            namespace: self.tokens.namespace_of(def),
            extends,
            first_field: self.next(Table::Field),
            first_method: self.next(Table::MethodDef),
        });
        if let Some(outer) = cx.header(def).owner {
            self.add(NestedClassRow { nested: token, enclosing: self.token(outer) });
        }
        if let Some((packing, size)) = cx.type_layout(def) {
            self.add(ClassLayoutRow { packing, size, parent: token });
        }
        for interface in cx.emitted_interfaces(def) {
            let attributes = cx.emitted_interface_attributes(interface);
            let interface = self.tokens.type_token(cx.erase(interface));
            let row = self.add(InterfaceImplRow { class: token, interface });
            self.tokens.write_attributes(&attributes, row);
        }
        let may_vary = matches!(cx.type_def(def).kind, TypeDefKind::Interface | TypeDefKind::Delegate);
        self.type_params(&cx.type_def(def).all_type_params, token, may_vary);
        self.tokens.add_attributes(def, token);
        self.members(members, token);
    }

    fn members(&mut self, members: &[Member], parent: Token) {
        if members.iter().any(|member| member.as_property().is_some()) {
            self.add(PropertyMapRow { parent, first: self.next(Table::Property) });
        }
        if members.iter().any(|member| member.as_event().is_some()) {
            self.add(EventMapRow { parent, first: self.next(Table::Event) });
        }
        for &member in members {
            let token = match member {
                Member::Field(field) => self.field(field),
                Member::Method(method) => self.method(method, parent),
                Member::Property(property) => self.property(property),
                Member::Event(event) => self.event(event),
                Member::Type(_) => continue,
            };
            self.tokens.add_attributes(member, token);
        }
    }

    /// A class nested in a variant interface has its parameters, but may not have their variance.
    fn type_params(&mut self, params: &[TypeParamId], owner: Token, may_vary: bool) {
        let cx = self.cx;
        for (&param, number) in params.iter().zip(0..) {
            let (mut flags, name) = (cx.type_param_flags(param), cx.type_param(param).name.as_str());
            if !may_vary {
                flags.remove(GenericParamFlags::COVARIANT | GenericParamFlags::CONTRAVARIANT);
            }
            let token = self.add(GenericParamRow { number, flags, owner, name });
            let constraints = cx.constraints(param);
            let value_type = constraints.value_type.then(|| cx.special(SpecialType::ValueType));
            for constraint in constraints.types.iter().copied().chain(value_type) {
                let constraint = self.tokens.type_token(constraint);
                self.add(GenericParamConstraintRow { owner: token, constraint });
            }
            self.tokens.add_attributes(param, token);
        }
    }

    fn field(&mut self, field: FieldId) -> Token {
        let cx = self.cx;
        let (flags, signature) = (cx.field_flags(field), blob::field(&self.tokens.field_sig(field)));
        let token = self.add(FieldRow { flags, name: &cx.header(field).name, signature: &signature });
        if let Some(value) = flags.contains(FieldFlags::HAS_DEFAULT).then(|| cx.constant_value(field)).flatten() {
            self.tokens.add_constant(&value, token);
        }
        self.marshalling(field.into(), token);
        if let Some(offset) = cx.field_offset(field) {
            self.add(FieldLayoutRow { offset, field: token });
        }
        token
    }

    fn method(&mut self, method: MethodId, class: Token) -> Token {
        let cx = self.cx;
        let rva = match self.body_positions.get(&method).and_then(|&at| self.bodies[at].take()) {
            Some(body) => emit_body(self, method, &body),
            None => {
                self.symbols.add_method(Token::NIL, &[], &[]);
                0
            }
        };
        let signature = blob::method(&self.tokens.method_sig(method));
        let token = self.add(MethodDefRow {
            rva,
            impl_flags: cx.method_impl_flags(method),
            flags: cx.method_flags(method),
            name: &cx.header(method).name,
            signature: &signature,
            first_param: self.next(Table::Param),
        });
        self.params(method);
        self.type_params(&cx.method(method).type_params, token, false);
        for declaration in cx.method_impls(method) {
            let declaration = self.tokens.method_token(MethodRef::new(declaration.def, declaration.owner));
            self.add(MethodImplRow { class, body: token, declaration });
        }
        token
    }

    fn params(&mut self, method: MethodId) {
        let cx = self.cx;
        let result = Symbol::Return(method);
        let flags = if cx.native_type(result).is_some() { ParamFlags::HAS_MARSHAL } else { ParamFlags::empty() };
        if !flags.is_empty() || !cx.emitted_attributes(result).is_empty() {
            let token = self.add(ParamRow { flags, ..ParamRow::default() });
            self.tokens.add_attributes(result, token);
            self.marshalling(result, token);
        }
        for (param, sequence) in cx.method_signature(method).params.iter().zip(1..) {
            let flags = cx.param_flags(param);
            let token = self.add(ParamRow { flags, sequence, name: &param.name });
            if flags.contains(ParamFlags::HAS_DEFAULT) {
                self.tokens.add_constant(&cx.default_value(param.id).unwrap_or(Constant::Null), token);
            }
            self.tokens.write_attributes(&cx.emitted_param_attributes(param), token);
            self.marshalling(param.id.into(), token);
        }
    }

    fn marshalling(&mut self, symbol: Symbol, parent: Token) {
        if let Some(native) = self.cx.native_type(symbol) {
            self.add(FieldMarshalRow { parent, native_type: &blob::native_type(&native.numbers, &native.texts) });
        }
    }

    fn property(&mut self, property: PropertyId) -> Token {
        let def = self.cx.property(property);
        let shape = self.tokens.signature(self.cx.declared_property_signature(property));
        let signature =
            MethodSig { convention: CallingConvention::Property, has_this: !def.header.is_static(), ..shape };
        let token = self.add(PropertyRow { flags: 0, name: &def.header.name, signature: &blob::method(&signature) });
        self.accessors(token, [(SemanticsFlags::GETTER, def.getter), (SemanticsFlags::SETTER, def.setter)])
    }

    fn event(&mut self, event: EventId) -> Token {
        let (cx, def) = (self.cx, self.cx.event(event));
        let handler =
            self.tokens.type_token(cx.event_type(EventRef { def: event, owner: cx.self_type(cx.owner(event)) }));
        let token = self.add(EventRow { flags: 0, name: &def.header.name, handler });
        self.accessors(token, [(SemanticsFlags::ADD, def.adder), (SemanticsFlags::REMOVE, def.remover)])
    }

    fn accessors(&mut self, owner: Token, accessors: [(SemanticsFlags, Option<MethodId>); 2]) -> Token {
        for (role, method) in accessors {
            if let Some(method) = method {
                self.add(MethodSemanticsRow { role, method: self.token(method), owner });
            }
        }
        owner
    }
}
