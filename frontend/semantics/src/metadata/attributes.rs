//! The attributes that go into metadata: those in source, less the ones that become flags, plus the ones by which
//! metadata records what C# says with keywords. `import` reads these back.

use rclr_syntax::{Name, Span};

use crate::{
    Attribute, AttributeValue, Compilation, Constant, Decimal, FieldId, Member, MethodId, MethodKind, MethodRef,
    NamedArgument, Param, ParamFlags, RefKind, SpecialType, Symbol, SymbolFlags, TypeDefId, TypeDefKind, TypeId,
    TypeKind, WellKnownType as Known,
};

/// The attributes that metadata holds as flags, or in tables of their own (ECMA-335 II.21.2.1).
const PSEUDO_ATTRIBUTES: [Known; 13] = [
    Known::DefaultParameterValueAttribute,
    Known::FieldOffsetAttribute,
    Known::InAttribute,
    Known::IndexerNameAttribute,
    Known::MarshalAsAttribute,
    Known::MethodImplAttribute,
    Known::NonSerializedAttribute,
    Known::OptionalAttribute,
    Known::OutAttribute,
    Known::PreserveSigAttribute,
    Known::SerializableAttribute,
    Known::SpecialNameAttribute,
    Known::StructLayoutAttribute,
];

impl Compilation {
    /// The attributes to write for `symbol`. For a parameter, ask [`Self::emitted_param_attributes`].
    pub fn emitted_attributes(&self, symbol: Symbol) -> Vec<Attribute> {
        let mut list = AttributeList::written_on(self, symbol);
        match symbol {
            Symbol::Member(member) => list.for_member(member),
            Symbol::Return(method) => {
                let signature = self.method_signature(method);
                list.for_slot(signature.return_type, signature.return_ref);
            }
            Symbol::TypeParam(param) => list.mark(Known::IsUnmanagedAttribute, self.constraints(param).unmanaged),
            Symbol::Assembly => list.for_assembly(),
            Symbol::Module | Symbol::Param(_) => {}
        }
        list.attributes
    }

    pub fn emitted_param_attributes(&self, param: &Param) -> Vec<Attribute> {
        let mut list = AttributeList::written_on(self, param.id.into());
        list.for_param(param);
        list.attributes
    }

    /// The attributes to write where a type says that it implements `interface`.
    pub fn emitted_interface_attributes(&self, interface: TypeId) -> Vec<Attribute> {
        let mut list = AttributeList { cx: self, attributes: Vec::new() };
        list.tuple_names(interface);
        list.attributes
    }

    /// Whether uses of this attribute class are written. A `[Conditional]` one needs one of its symbols defined.
    fn is_recorded(&self, attribute: &Attribute) -> bool {
        let class = attribute.constructor.owner;
        let classes = self.self_and_bases(class).filter_map(|ty| self.def_of(ty));
        let conditions: Vec<_> =
            classes.flat_map(|def| self.find_attributes(def, Known::ConditionalAttribute)).collect();
        let is_met = |condition: &Attribute| {
            condition
                .args
                .first()
                .and_then(AttributeValue::as_text)
                .is_some_and(|symbol| self.is_defined(&symbol, attribute.span))
        };
        !PSEUDO_ATTRIBUTES.iter().any(|&pseudo| self.is_well_known(class, pseudo))
            && (conditions.is_empty() || conditions.iter().any(is_met))
    }
}

struct AttributeList<'c> {
    cx: &'c Compilation,
    attributes: Vec<Attribute>,
}

impl<'c> AttributeList<'c> {
    fn written_on(cx: &'c Compilation, symbol: Symbol) -> Self {
        let mut attributes = cx.declared_attributes(symbol);
        attributes.retain(|attribute| cx.is_recorded(attribute));
        Self { cx, attributes }
    }

    /// Adds `known(args)`, unless the source has it already or the library lacks it.
    fn add(&mut self, known: Known, args: Vec<AttributeValue>) {
        let cx = self.cx;
        let Some(class) = cx.find_well_known_type(known).map(|def| cx.self_type(def)) else { return };
        let fits = |(param, arg): (&Param, &AttributeValue)| {
            arg.as_constant().is_none() || matches!(arg, AttributeValue::Constant(ty, _) if *ty == param.ty)
        };
        let takes_args = |&constructor: &_| {
            let params = &cx.signature(constructor).params;
            params.len() == args.len() && params.iter().zip(&args).all(fits)
        };
        if let Some(constructor) = cx.constructors(class).find(takes_args) {
            self.push(constructor, args);
        }
    }

    fn push(&mut self, constructor: MethodRef, args: Vec<AttributeValue>) {
        if self.attributes.iter().all(|attribute| attribute.constructor.owner != constructor.owner) {
            self.attributes.push(Attribute { constructor, args, named: Vec::new(), span: Span::NONE });
        }
    }

    fn mark(&mut self, known: Known, applies: bool) {
        if applies && let Some(constructor) = self.cx.marker_constructor(known) {
            self.push(constructor, Vec::new());
        }
    }

    fn constant(&self, value: Constant) -> AttributeValue {
        AttributeValue::Constant(self.cx.special(value.special_type().unwrap_or(SpecialType::String)), value)
    }

    fn for_assembly(&mut self) {
        let cx = self.cx;
        self.mark(Known::ExtensionAttribute, cx.source_types().into_iter().any(|def| self.declares_extensions(def)));
        // Whatever another language throws then arrives as an exception, which `catch (Exception)` relies on.
        let written = self.attributes.len();
        self.mark(Known::RuntimeCompatibilityAttribute, true);
        let (name, value) = (Name::new("WrapNonExceptionThrows"), self.constant(Constant::Bool(true)));
        if let Some(added) = self.attributes.get_mut(written) {
            added.named.push(NamedArgument { name, is_field: false, ty: cx.bool(), value });
        }
    }

    fn declares_extensions(&self, def: TypeDefId) -> bool {
        let cx = self.cx;
        let extends = |&member: &Member| match member {
            Member::Method(method) => cx.is_extension_method(method),
            Member::Type(nested) => cx.type_def(nested).kind == TypeDefKind::Extension,
            _ => false,
        };
        cx.header(def).is_static() && cx.members(def).iter().any(extends)
    }

    fn for_member(&mut self, member: Member) {
        let cx = self.cx;
        let header = cx.header(member);
        self.mark(Known::CompilerGeneratedAttribute, header.has(SymbolFlags::COMPILER_GENERATED));
        self.mark(Known::RequiredMemberAttribute, header.has(SymbolFlags::REQUIRED));
        match member {
            Member::Type(def) => self.for_type(def),
            Member::Method(method) => self.for_method(method),
            Member::Field(field) => self.for_field(field),
            Member::Property(property) => {
                let signature = cx.declared_property_signature(property);
                self.for_slot(signature.return_type, signature.return_ref);
            }
            Member::Event(event) => self.tuple_names(cx.declared_event_type(event)),
        }
    }

    fn for_type(&mut self, def: TypeDefId) {
        let cx = self.cx;
        let (header, members) = (cx.header(def), cx.members(def));
        self.mark(Known::ExtensionAttribute, self.declares_extensions(def));
        cx.base_type(cx.self_type(def)).into_iter().for_each(|base| self.tuple_names(base));
        self.mark(Known::IsByRefLikeAttribute, header.has(SymbolFlags::REF));
        self.mark(Known::IsReadOnlyAttribute, header.has(SymbolFlags::READONLY));
        self.mark(Known::UnsafeValueTypeAttribute, header.has(SymbolFlags::FIXED));
        self.mark(Known::RequiredMemberAttribute, members.iter().any(|&member| cx.is_required(member)));
        if let Some(indexer) = cx.indexers(cx.self_type(def)).next() {
            self.add(
                Known::DefaultMemberAttribute,
                vec![self.constant(Constant::string(&cx.header(indexer.def).name))],
            );
        }
    }

    fn for_method(&mut self, method: MethodId) {
        let cx = self.cx;
        if let Some(&(attribute, machine)) = cx.declarations.state_machines.borrow().get(&method) {
            self.add(attribute, vec![AttributeValue::Type(cx.self_type(machine))]);
        }
        let (header, owner) = (cx.header(method), cx.owner(method));
        let is_readonly = header.has(SymbolFlags::READONLY) && !cx.header(owner).has(SymbolFlags::READONLY);
        self.mark(Known::ExtensionAttribute, cx.is_extension_method(method));
        self.mark(Known::IsReadOnlyAttribute, is_readonly);
        self.mark(Known::PreserveBaseOverridesAttribute, cx.has_covariant_return(method));
        let copies_required = cx.method(method).kind == MethodKind::Constructor
            && header.has(SymbolFlags::COMPILER_GENERATED)
            && cx.is_copy_constructor(method)
            && !cx.required_members(cx.self_type(owner)).is_empty();
        self.mark(Known::SetsRequiredMembersAttribute, copies_required);
    }

    fn for_field(&mut self, field: FieldId) {
        let cx = self.cx;
        let signature = cx.field_signature(field);
        self.for_slot(signature.ty, signature.ref_kind);
        if let Some(Constant::Decimal(value)) = cx.constant_value(field) {
            self.decimal(value);
        }
        if let Some((element, length)) = cx.fixed_buffer(field) {
            self.add(
                Known::FixedBufferAttribute,
                vec![AttributeValue::Type(element), self.constant(Constant::I32(length as i32))],
            );
        }
    }

    /// For a result, a property or a field.
    fn for_slot(&mut self, ty: TypeId, ref_kind: RefKind) {
        self.mark(Known::IsReadOnlyAttribute, ref_kind == RefKind::RefReadonly);
        self.tuple_names(ty);
    }

    fn for_param(&mut self, param: &Param) {
        let collects =
            if self.cx.is_array(param.ty) { Known::ParamArrayAttribute } else { Known::ParamCollectionAttribute };
        self.mark(collects, param.is_params());
        self.mark(Known::IsReadOnlyAttribute, param.ref_kind == RefKind::In);
        self.mark(Known::RequiresLocationAttribute, param.ref_kind == RefKind::RefReadonly);
        self.mark(Known::ScopedRefAttribute, param.flags.contains(ParamFlags::SCOPED));
        self.tuple_names(param.ty);
        if let Some(Constant::Decimal(value)) = self.cx.default_value(param.id) {
            self.decimal(value);
        }
    }

    fn decimal(&mut self, value: Decimal) {
        let [low, middle, high, _] = value.to_bits();
        let parts = [Constant::U8(value.scale), Constant::U8(u8::from(value.negative) << 7)];
        let parts = parts.into_iter().chain([high, middle, low].map(Constant::U32));
        self.add(Known::DecimalConstantAttribute, parts.map(|part| self.constant(part)).collect());
    }

    /// Lists the element names of every tuple in `ty`, outer ones first.
    fn tuple_names(&mut self, ty: TypeId) {
        let cx = self.cx;
        let is_named = &mut |part| matches!(cx.kind(part), TypeKind::Named { names: [_, ..], .. });
        if !cx.has_tuple(ty) || !cx.type_contains(ty, is_named) {
            return;
        }
        let mut names: Vec<Option<Name>> = Vec::new();
        cx.type_contains(ty, &mut |part| {
            let count = cx.tuple_elements(part).map_or(0, |elements| elements.len());
            names.extend((0..count).map(|index| cx.tuple_names(part).get(index).copied().flatten()));
            false
        });
        let names =
            names.into_iter().map(|name| self.constant(name.map_or(Constant::Null, |name| Constant::string(&name))));
        self.add(Known::TupleElementNamesAttribute, vec![AttributeValue::Array(cx.string(), names.collect())]);
    }
}
