//! How symbols are written in metadata: their names, flags and layout.
//!
//! C# and the runtime do not cut things up alike. An interface's implementation is `virtual final` though the source
//! says neither; a static class is `abstract sealed`; `[StructLayout]` and its kin look like attributes but become
//! flags.

mod attributes;
mod marshalling;

use rclr_loader::{
    Access, FieldFlags, GenericParamFlags, MethodFlags, MethodImplFlags, ParamFlags, Table, Token, TypeFlags,
};

use crate::{
    Accessibility, AttributeValue, Compilation, Constant, FieldId, Member, MethodCode, MethodId, MethodKind, MethodRef,
    Origin, Param, RefKind, SpecialType, SymbolFlags, TypeDefId, TypeDefKind, TypeId, TypeParamId, Variance,
    WellKnownType,
};

fn access(accessibility: Accessibility) -> Access {
    match accessibility {
        Accessibility::Private => Access::Private,
        Accessibility::PrivateProtected => Access::FamilyAndAssembly,
        Accessibility::Protected => Access::Family,
        Accessibility::Internal => Access::Assembly,
        Accessibility::ProtectedInternal => Access::FamilyOrAssembly,
        Accessibility::Public => Access::Public,
    }
}

impl Compilation {
    /// A type's name with its arity: ``List`1``. A file-local type's name also tells its file.
    pub fn metadata_name(&self, def: TypeDefId) -> String {
        let definition = self.type_def(def);
        let header = &definition.header;
        let file = header.has(SymbolFlags::FILE).then(|| self.sources.file_of(header.span)).flatten();
        let prefix = file.map(|file| format!("<>F{}__", file.id.0)).unwrap_or_default();
        match definition.arity {
            0 => format!("{prefix}{}", header.name),
            arity => format!("{prefix}{}`{arity}", header.name),
        }
    }

    /// The assembly in which .NET has the type. Our core library stands for many, and marks each type with its own.
    pub fn home_assembly(&self, def: TypeDefId) -> String {
        let outermost = self.enclosing_types(def).last().unwrap_or(def);
        let Origin::Imported { module, row } = self.header(outermost).origin else {
            return self.options.assembly_name.clone();
        };
        let (metadata, marker) = (self.module(module), WellKnownType::HomeAssemblyAttribute);
        let marker_origin = self.find_well_known_type(marker).map(|def| self.header(def).origin);
        if !matches!(marker_origin, Some(Origin::Imported { module: marked, .. }) if marked == module) {
            return metadata.assembly_name().to_owned();
        }
        let stored = metadata.find_attribute(Token::new(Table::TypeDef, row), marker.namespace(), marker.name());
        match stored.and_then(|stored| metadata.attribute_arguments(&stored, &|_| None).ok()?.positional.pop()) {
            Some(rclr_loader::AttributeValue::String(name)) => name.to_owned(),
            _ => "System.Runtime".to_owned(),
        }
    }

    pub fn type_flags(&self, def: TypeDefId) -> TypeFlags {
        let definition = self.type_def(def);
        let header = &definition.header;
        let visibility = if header.owner.is_some() { TypeFlags::nested } else { TypeFlags::top_level };
        let mut flags = visibility(access(header.access)) | self.layout_flags(def);
        flags.set(TypeFlags::INTERFACE, definition.is_interface());
        flags.set(TypeFlags::ABSTRACT, header.has(SymbolFlags::ABSTRACT | SymbolFlags::STATIC));
        flags.set(
            TypeFlags::SEALED,
            header.has(SymbolFlags::SEALED | SymbolFlags::STATIC) || definition.is_value_type(),
        );
        flags.set(TypeFlags::SERIALIZABLE, self.has_attribute(def, WellKnownType::SerializableAttribute));
        flags.set(TypeFlags::SPECIAL_NAME, self.has_attribute(def, WellKnownType::SpecialNameAttribute));
        // A written static constructor must run exactly at first use; mere initializers may run any time before.
        let mut static_constructors = self.methods_named(self.self_type(def), ".cctor");
        let is_precise = static_constructors.any(|method| self.header(method.def).origin == Origin::Source);
        flags.set(
            TypeFlags::BEFORE_FIELD_INIT,
            !is_precise && !matches!(definition.kind, TypeDefKind::Enum | TypeDefKind::Delegate),
        );
        flags
    }

    pub(crate) fn layout_flags(&self, def: TypeDefId) -> TypeFlags {
        let Some(layout) = self.find_attribute(def, WellKnownType::StructLayoutAttribute) else {
            let is_struct = self.type_def(def).kind == TypeDefKind::Struct;
            return if is_struct { TypeFlags::SEQUENTIAL_LAYOUT } else { TypeFlags::empty() };
        };
        // The numbers are those of `LayoutKind` and `CharSet`.
        let order = match layout.args.first().and_then(AttributeValue::as_integer) {
            Some(0) => TypeFlags::SEQUENTIAL_LAYOUT,
            Some(2) => TypeFlags::EXPLICIT_LAYOUT,
            _ => TypeFlags::empty(),
        };
        match layout.named("CharSet").and_then(AttributeValue::as_integer) {
            Some(3) => order | TypeFlags::UNICODE_CLASS,
            Some(4) => order | TypeFlags::AUTO_CLASS,
            _ => order,
        }
    }

    /// The packing and the size of a type that states them. Zero leaves either to the runtime.
    pub fn type_layout(&self, def: TypeDefId) -> Option<(u16, u32)> {
        let ty = self.self_type(def);
        if self.header(def).has(SymbolFlags::FIXED) {
            let buffer = self.instance_fields(self.containing_type(ty)?).find(|&field| self.field_type(field) == ty)?;
            let (element, length) = self.fixed_buffer(buffer.def)?;
            return Some((0, self.special_type(element)?.size()? * length));
        }
        let layout = self.find_attribute(def, WellKnownType::StructLayoutAttribute);
        let number = |name| layout.as_ref().and_then(|layout| layout.named(name)?.as_integer()).unwrap_or(0);
        let is_empty_struct = self.is_struct(ty) && self.instance_fields(ty).next().is_none();
        let stated = (number("Pack") as u16, (number("Size") as u32).max(is_empty_struct.into()));
        (stated != (0, 0)).then_some(stated)
    }

    pub fn field_offset(&self, field: FieldId) -> Option<u32> {
        u32::try_from(self.attribute_argument(field, WellKnownType::FieldOffsetAttribute)?.as_integer()?).ok()
    }

    /// The interfaces in the base list with all that they extend, less any that the runtime would see as the same.
    pub fn emitted_interfaces(&self, def: TypeDefId) -> Vec<TypeId> {
        let mut emitted = Vec::new();
        for interface in self.own_interfaces(self.self_type(def)) {
            if emitted.iter().all(|&earlier| self.erase(earlier) != self.erase(interface)) {
                emitted.push(interface);
            }
        }
        emitted
    }

    pub fn field_flags(&self, field: FieldId) -> FieldFlags {
        let definition = self.field(field);
        let header = &definition.header;
        let is_decimal = definition.is_const() && self.is_special(self.field_signature(field).ty, SpecialType::Decimal);
        let is_enum_value = !header.is_static() && self.type_def(self.owner(field)).kind == TypeDefKind::Enum;
        let mut flags = FieldFlags::with_access(access(header.access));
        flags.set(FieldFlags::STATIC, header.is_static());
        flags.set(FieldFlags::INIT_ONLY, definition.is_readonly() || is_decimal);
        flags.set(FieldFlags::LITERAL | FieldFlags::HAS_DEFAULT, definition.is_const() && !is_decimal);
        flags.set(FieldFlags::SPECIAL_NAME | FieldFlags::RT_SPECIAL_NAME, is_enum_value);
        flags.set(FieldFlags::HAS_MARSHAL, self.has_attribute(field, WellKnownType::MarshalAsAttribute));
        flags.set(FieldFlags::NOT_SERIALIZED, self.has_attribute(field, WellKnownType::NonSerializedAttribute));
        flags
    }

    pub fn method_flags(&self, method: MethodId) -> MethodFlags {
        let definition = self.method(method);
        let header = &definition.header;
        let is_constructor = matches!(definition.kind, MethodKind::Constructor | MethodKind::StaticConstructor);
        let is_special = is_constructor
            || definition.kind.is_accessor()
            || (definition.kind == MethodKind::Operator && !header.has(SymbolFlags::EXPLICIT_IMPLEMENTATION))
            || self.has_attribute(method, WellKnownType::SpecialNameAttribute);
        let mut flags =
            MethodFlags::with_access(access(header.access)) | MethodFlags::HIDE_BY_SIG | self.slot_flags(method);
        flags.set(MethodFlags::STATIC, header.is_static());
        flags.set(MethodFlags::ABSTRACT, header.is_abstract());
        flags.set(MethodFlags::SPECIAL_NAME, is_special);
        flags.set(MethodFlags::RT_SPECIAL_NAME, is_constructor);
        flags
    }

    /// Whether `method` is virtual to the runtime, whether it has a slot of its own, and whether it may be overridden.
    fn slot_flags(&self, method: MethodId) -> MethodFlags {
        let header = self.header(method);
        let in_interface = self.type_def(self.owner(method)).is_interface();
        let has_method_impl = self.declarations.method_impls.borrow().contains_key(&method);
        let implements = has_method_impl || self.declarations.implicit_implementations.borrow().contains(&method);
        let finality = if header.is_sealed() { MethodFlags::FINAL } else { MethodFlags::empty() };
        if header.is_static() && header.is_dispatched() && has_method_impl {
            MethodFlags::VIRTUAL | MethodFlags::FINAL
        } else if header.is_static() && header.is_dispatched() {
            MethodFlags::VIRTUAL
        } else if header.is_static() {
            MethodFlags::empty()
        } else if in_interface && has_method_impl {
            MethodFlags::VIRTUAL | MethodFlags::FINAL
        } else if header.is_override() && !self.has_covariant_return(method) {
            MethodFlags::VIRTUAL | finality
        } else if header.is_dispatched() {
            MethodFlags::VIRTUAL | MethodFlags::NEW_SLOT | finality
        } else if implements {
            MethodFlags::VIRTUAL | MethodFlags::NEW_SLOT | MethodFlags::FINAL
        } else {
            MethodFlags::empty()
        }
    }

    pub(crate) fn is_virtual_in_metadata(&self, method: MethodId) -> bool {
        let flags = match self.header(method).origin {
            Origin::Imported { module, row } => self.module(module).method_def(Token::new(Table::MethodDef, row)).flags,
            _ => self.slot_flags(method),
        };
        flags.contains(MethodFlags::VIRTUAL)
    }

    /// An override with a narrower return type has another signature, so it takes a new slot and names the old one.
    fn has_covariant_return(&self, method: MethodId) -> bool {
        self.header(method).is_override()
            && self.overridden_method(self.method_ref(method)).is_some_and(|overridden| {
                !self.is_identical(self.signature(overridden).return_type, self.method_signature(method).return_type)
            })
    }

    /// The slots that `method` fills other than by its name and signature.
    pub fn method_impls(&self, method: MethodId) -> Vec<MethodRef> {
        let mut slots = self.declarations.method_impls.borrow().get(&method).cloned().unwrap_or_default();
        if self.has_covariant_return(method) {
            slots.extend(self.overridden_method(MethodRef::new(method, self.self_type(self.owner(method)))));
        }
        slots
    }

    pub fn method_impl_flags(&self, method: MethodId) -> MethodImplFlags {
        let options = self.attribute_argument(method, WellKnownType::MethodImplAttribute);
        let mut flags =
            MethodImplFlags::from_bits_retain(options.and_then(|value| value.as_integer()).unwrap_or(0) as u16);
        if self.header(method).has(SymbolFlags::RUNTIME) {
            flags |= MethodImplFlags::RUNTIME;
        }
        if self.has_attribute(method, WellKnownType::PreserveSigAttribute) {
            flags |= MethodImplFlags::PRESERVE_SIG;
        }
        flags
    }

    pub fn param_flags(&self, param: &Param) -> ParamFlags {
        let has_default = self.default_value(param.id).is_some_and(|value| !matches!(value, Constant::Decimal(_)));
        let mut flags = ParamFlags::empty();
        flags.set(
            ParamFlags::IN,
            param.ref_kind.is_readonly() || self.has_attribute(param.id, WellKnownType::InAttribute),
        );
        flags.set(
            ParamFlags::OUT,
            param.ref_kind == RefKind::Out || self.has_attribute(param.id, WellKnownType::OutAttribute),
        );
        flags.set(ParamFlags::OPTIONAL, param.is_optional());
        flags.set(ParamFlags::HAS_DEFAULT, has_default);
        flags.set(ParamFlags::HAS_MARSHAL, self.has_attribute(param.id, WellKnownType::MarshalAsAttribute));
        flags
    }

    pub fn type_param_flags(&self, param: TypeParamId) -> GenericParamFlags {
        let (variance, constraints) = (self.type_param(param).variance, self.constraints(param));
        let mut flags = GenericParamFlags::empty();
        flags.set(GenericParamFlags::COVARIANT, variance == Variance::Covariant);
        flags.set(GenericParamFlags::CONTRAVARIANT, variance == Variance::Contravariant);
        flags.set(GenericParamFlags::REFERENCE_TYPE, constraints.reference_type);
        flags.set(GenericParamFlags::VALUE_TYPE, constraints.value_type);
        flags.set(GenericParamFlags::DEFAULT_CONSTRUCTOR, constraints.constructor || constraints.value_type);
        flags.set(GenericParamFlags::ALLOW_BY_REF_LIKE, constraints.allows_ref_struct);
        flags
    }

    /// Whether `member` goes into the assembly. An extension block does not, nor a partial method without code.
    pub(crate) fn is_emitted(&self, member: Member) -> bool {
        match member {
            Member::Type(def) => self.type_def(def).kind != TypeDefKind::Extension,
            Member::Method(method) => !self.is_unimplemented_partial(method),
            _ => true,
        }
    }

    /// The methods of the assembly that have code, with what that is made from.
    pub(crate) fn methods_with_code(&self, def: TypeDefId) -> impl Iterator<Item = (MethodId, MethodCode)> {
        let methods = self.all_members(def).into_iter().filter_map(Member::as_method);
        methods.map(|method| (method, self.method_code(method))).filter(|(_, code)| !matches!(code, MethodCode::None))
    }
}
