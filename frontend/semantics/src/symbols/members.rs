//! The members of a type, and their signatures as seen through a constructed type.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use rclr_syntax::Name;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{
    Constant, EventId, EventRef, FieldId, FieldRef, FieldSignature, Header, Member, MemberTable, MethodDef, MethodId,
    MethodKind, MethodRef, Origin, ParamId, PropertyId, PropertyRef, Signature, SymbolFlags, TypeDefId, TypeId,
    TypeMap,
};
use crate::{Compilation, WellKnownType};

/// The signature of a member that is asked about while it is still being declared.
static UNKNOWN: Signature = Signature {
    params: Vec::new(),
    return_type: TypeId::ERROR,
    return_ref: super::RefKind::None,
    return_modifiers: Vec::new(),
};

impl MemberTable {
    /// The name under which indexers are found, whatever their name in metadata.
    pub const INDEXER: &str = "this[]";

    pub fn new(cx: &Compilation, in_order: Vec<Member>) -> Self {
        let by_name = FxHashMap::with_capacity_and_hasher(in_order.len(), FxBuildHasher);
        let mut table = Self { in_order, by_name };
        // A field-like event's storage shares the event's name, and is reached only through the event.
        let is_storage =
            |member: Member| member.as_field().is_some_and(|field| cx.field(field).associated.get().is_some());
        for &member in table.in_order.iter().filter(|&&member| !is_storage(member)) {
            table.by_name.entry(Self::key(cx.header(member))).or_default().push(member);
        }
        table
    }

    pub fn key(header: &Header) -> Name {
        let is_indexer = header.has(SymbolFlags::INDEXER) && !header.has(SymbolFlags::EXPLICIT_IMPLEMENTATION);
        if is_indexer { Name::new(Self::INDEXER) } else { header.name }
    }
}

impl Compilation {
    fn member_table(&self, def: TypeDefId) -> Option<&MemberTable> {
        let definition = self.type_def(def);
        definition.members.force(|| match definition.header.origin {
            Origin::Imported { module, row } => self.import_members(def, module, row),
            _ => self.declare_members(def),
        })
    }

    /// What `def` itself declares, in order, with nested types, accessors and the members that the language implies.
    pub fn members(&self, def: TypeDefId) -> &[Member] {
        self.member_table(def).map_or(&[], |table| &table.in_order)
    }

    /// The members called `name` that `def` itself declares. Accessors and operators are among them, under their
    /// metadata names: see [`Self::can_be_named`].
    pub fn members_named(&self, def: TypeDefId, name: Name) -> &[Member] {
        match self.type_def(def).header.origin {
            Origin::Imported { module, row } => self.import_members_named(def, module, row, name),
            _ => self.member_table(def).and_then(|table| table.by_name.get(&name)).map_or(&[], |members| members),
        }
    }

    /// Whether a program may refer to `member` by its name.
    pub fn can_be_named(&self, member: Member) -> bool {
        let is_special = |method| !matches!(self.method(method).kind, MethodKind::Ordinary | MethodKind::LocalFunction);
        !member.as_method().is_some_and(is_special)
    }

    /// The types nested directly in `def`. Unlike its members, these are known before its base class is.
    pub fn nested_types(&self, def: TypeDefId) -> &[TypeDefId] {
        let definition = self.type_def(def);
        let nested = definition.nested_types.force(|| match definition.header.origin {
            Origin::Imported { module, row } => self.import_nested_types(module, row),
            _ => Vec::new(),
        });
        nested.map_or(&[], |types| types)
    }

    fn own_members_named(&self, ty: TypeId, name: &str) -> impl Iterator<Item = Member> + use<'_> {
        self.def_of(ty).map_or(&[][..], |def| self.members_named(def, Name::new(name))).iter().copied()
    }

    /// The methods with this metadata name that `ty` itself declares.
    pub fn methods_named(&self, ty: TypeId, name: &str) -> impl Iterator<Item = MethodRef> + use<'_> {
        self.own_members_named(ty, name).filter_map(Member::as_method).map(move |def| MethodRef::new(def, ty))
    }

    pub fn field_named(&self, ty: TypeId, name: &str) -> Option<FieldRef> {
        self.own_members_named(ty, name).find_map(Member::as_field).map(|def| FieldRef { def, owner: ty })
    }

    pub fn property_named(&self, ty: TypeId, name: &str) -> Option<PropertyRef> {
        self.own_members_named(ty, name).find_map(Member::as_property).map(|def| PropertyRef { def, owner: ty })
    }

    /// The instance constructors. A struct has a parameterless one only if it declares it.
    pub fn constructors(&self, ty: TypeId) -> impl Iterator<Item = MethodRef> {
        self.methods_named(ty, ".ctor")
    }

    /// The indexers that `ty` itself declares.
    pub fn indexers(&self, ty: TypeId) -> impl Iterator<Item = PropertyRef> {
        let indexers = self.own_members_named(ty, MemberTable::INDEXER).filter_map(Member::as_property);
        indexers.map(move |def| PropertyRef { def, owner: ty })
    }

    /// The instance fields that `ty` itself declares, hidden ones included.
    pub fn instance_fields(&self, ty: TypeId) -> impl Iterator<Item = FieldRef> {
        let members = self.def_of(ty).map_or_else(Vec::new, |def| match self.header(def).origin {
            Origin::Imported { module, row } => self.import_fields(def, module, row),
            _ => self.all_members(def),
        });
        let fields = members.into_iter().filter_map(Member::as_field);
        fields.filter(|&def| !self.header(def).is_static()).map(move |def| FieldRef { def, owner: ty })
    }

    /// The `Invoke` method of a delegate type.
    pub fn delegate_invoke(&self, ty: TypeId) -> Option<MethodRef> {
        static INVOKE: LazyLock<Name> = LazyLock::new(|| Name::new("Invoke"));
        let members = self.members_named(self.def_of(ty).filter(|_| self.is_delegate(ty))?, *INVOKE);
        Some(MethodRef::new(members.iter().find_map(|member| member.as_method())?, ty))
    }

    /// The method that a `with` expression calls on a record class.
    pub fn clone_method(&self, ty: TypeId) -> Option<MethodRef> {
        self.methods_named(ty, "<Clone>$").next()
    }

    /// `method` as its own body sees it: applied to its own type parameters and those of its type.
    pub fn method_ref(&self, method: MethodId) -> MethodRef {
        let type_args = self.param_types(&self.method(method).type_params);
        MethodRef { def: method, owner: self.self_type(self.owner(method)), type_args }
    }

    /// `field` as its own type sees it.
    pub fn field_ref(&self, field: FieldId) -> FieldRef {
        FieldRef { def: field, owner: self.self_type(self.owner(field)) }
    }

    /// `property` as its own type sees it.
    pub fn property_ref(&self, property: PropertyId) -> PropertyRef {
        PropertyRef { def: property, owner: self.self_type(self.owner(property)) }
    }

    /// The signature of `method` as declared.
    pub fn method_signature(&self, method: MethodId) -> &Signature {
        let definition = self.method(method);
        let signature = match definition.header.origin {
            Origin::Imported { module, row } => {
                definition.signature.force(|| self.import_method_signature(method, module, row))
            }
            _ => definition.signature.get(),
        };
        signature.unwrap_or(&UNKNOWN)
    }

    /// Bounds on the number of arguments that a call of `method` may have.
    pub(crate) fn argument_counts(&self, method: MethodId) -> RangeInclusive<usize> {
        let definition = self.method(method);
        match (definition.signature.get(), definition.header.origin) {
            (None, Origin::Imported { module, row }) => {
                let &(fewest, most) =
                    definition.argument_counts.get_or_init(|| self.imported_argument_counts(module, row));
                fewest as usize..=most as usize
            }
            (None, _) => 0..=usize::MAX,
            (Some(signature), _) => {
                let required = signature.params.iter().filter(|param| !param.is_optional() && !param.is_params());
                required.count()..=if signature.has_params() { usize::MAX } else { signature.params.len() }
            }
        }
    }

    /// The signature of `method` with its type arguments substituted.
    pub fn signature(&self, method: MethodRef) -> &Signature {
        let declared = self.method_signature(method.def);
        self.constructed_signature(declared, (method.def.into(), method.owner, method.type_args), || {
            self.method_map(method)
        })
    }

    /// The type and the parameters of `property` as declared.
    pub fn declared_property_signature(&self, property: PropertyId) -> &Signature {
        let definition = self.property(property);
        let signature = match definition.header.origin {
            Origin::Imported { .. } => definition.signature.force(|| self.signature_from_accessors(property)),
            _ => definition.signature.get(),
        };
        signature.unwrap_or(&UNKNOWN)
    }

    /// The type and the parameters of `property` with type arguments substituted.
    pub fn property_signature(&self, property: PropertyRef) -> &Signature {
        let declared = self.declared_property_signature(property.def);
        let key = (property.def.into(), property.owner, super::TypeList::EMPTY);
        self.constructed_signature(declared, key, || self.type_map(property.owner))
    }

    fn constructed_signature<'a>(
        &'a self,
        declared: &'a Signature,
        key: (Member, TypeId, super::TypeList),
        map: impl FnOnce() -> TypeMap,
    ) -> &'a Signature {
        let (_, owner, type_args) = key;
        if (type_args.is_empty() && self.type_args(owner).is_empty()) || !self.mentions_type_params(declared) {
            return declared;
        }
        let cache = &self.caches.signatures;
        cache.get(&key).unwrap_or_else(|| cache.insert(key, Box::new(self.substitute_signature(declared, &map()))))
    }

    fn mentions_type_params(&self, signature: &Signature) -> bool {
        let mut types = signature.params.iter().map(|param| param.ty).chain([signature.return_type]);
        types.any(|ty| self.has_part(ty, super::Parts::TYPE_PARAM))
    }

    fn signature_from_accessors(&self, property: PropertyId) -> Signature {
        let definition = self.property(property);
        if let Some(getter) = definition.getter {
            return self.method_signature(getter).clone();
        }
        let mut params = definition.setter.map_or_else(Vec::new, |setter| self.method_signature(setter).params.clone());
        let ty = params.pop().map_or(TypeId::ERROR, |value| value.ty);
        Signature::new(params, ty)
    }

    pub fn property_type(&self, property: PropertyRef) -> TypeId {
        self.property_signature(property).return_type
    }

    /// The getter of `property`, which an override may inherit.
    pub fn getter(&self, property: PropertyRef) -> Option<MethodRef> {
        let own = self.property(property.def).getter.map(|def| MethodRef::new(def, property.owner));
        own.or_else(|| self.getter(self.overridden_property(property)?))
    }

    /// The `set` or `init` accessor of `property`, which an override may inherit.
    pub fn setter(&self, property: PropertyRef) -> Option<MethodRef> {
        let own = self.property(property.def).setter.map(|def| MethodRef::new(def, property.owner));
        own.or_else(|| self.setter(self.overridden_property(property)?))
    }

    pub fn adder(&self, event: EventRef) -> Option<MethodRef> {
        self.event(event.def).adder.map(|def| MethodRef::new(def, event.owner))
    }

    pub fn remover(&self, event: EventRef) -> Option<MethodRef> {
        self.event(event.def).remover.map(|def| MethodRef::new(def, event.owner))
    }

    /// The type of `field` as declared.
    pub fn field_signature(&self, field: FieldId) -> &FieldSignature {
        static UNKNOWN: FieldSignature =
            FieldSignature { ty: TypeId::ERROR, ref_kind: super::RefKind::None, modifiers: Vec::new() };
        let definition = self.field(field);
        let signature = match definition.header.origin {
            Origin::Imported { module, row } => {
                definition.signature.force(|| self.import_field_signature(field, module, row))
            }
            _ => definition.signature.get(),
        };
        signature.unwrap_or(&UNKNOWN)
    }

    pub fn field_type(&self, field: FieldRef) -> TypeId {
        self.as_seen_through(self.field_signature(field.def).ty, field.owner)
    }

    pub(crate) fn declared_event_type(&self, event: EventId) -> TypeId {
        let definition = self.event(event);
        let ty = definition.ty.force(|| match (definition.header.origin, definition.adder) {
            (Origin::Imported { .. }, Some(adder)) => {
                self.method_signature(adder).params.first().map_or(TypeId::ERROR, |handler| handler.ty)
            }
            _ => TypeId::ERROR,
        });
        ty.copied().unwrap_or(TypeId::ERROR)
    }

    pub fn event_type(&self, event: EventRef) -> TypeId {
        self.as_seen_through(self.declared_event_type(event.def), event.owner)
    }

    /// The value of a constant or an enum member. `None` for other fields, and after an error that has been reported.
    pub fn constant_value(&self, field: FieldId) -> Option<Constant> {
        let definition = self.field(field);
        if !definition.is_const() {
            return None;
        }
        let value = definition.value.force(|| match definition.header.origin {
            Origin::Imported { module, row } => self.import_constant(field.into(), module, row),
            _ => self.evaluate_constant(field),
        });
        if value.is_none() {
            self.report_circular_constant(field);
        }
        value.cloned().flatten()
    }

    /// The default value of an optional parameter. `Null` also stands for the `default` of a struct, and the value
    /// for a `T?` or `object` parameter is one of the underlying type. `None` if the declaration gives no value.
    pub fn default_value(&self, param: ParamId) -> Option<Constant> {
        let definition = self.param(param);
        let value = definition.default_value.force(|| match definition.origin {
            Origin::Imported { module, row } => self.import_constant(param.into(), module, row),
            _ => self.evaluate_default_value(param),
        });
        value.cloned().flatten()
    }

    /// How many type parameters `member` declares.
    pub fn arity(&self, member: Member) -> usize {
        match member {
            Member::Method(method) => self.method(method).type_params.len(),
            Member::Type(def) => self.type_def(def).arity,
            _ => 0,
        }
    }

    /// The type of a field, a property or an event of `owner`.
    pub fn member_type(&self, member: Member, owner: TypeId) -> Option<TypeId> {
        match member {
            Member::Field(def) => Some(self.field_type(FieldRef { def, owner })),
            Member::Property(def) => Some(self.property_type(PropertyRef { def, owner })),
            Member::Event(def) => Some(self.event_type(EventRef { def, owner })),
            Member::Method(_) | Member::Type(_) => None,
        }
    }

    /// The `get` and `set` accessors that a property itself declares, or the `add` and `remove` of an event.
    pub fn accessors(&self, member: Member) -> [Option<MethodId>; 2] {
        match member {
            Member::Property(id) => [self.property(id).getter, self.property(id).setter],
            Member::Event(id) => [self.event(id).adder, self.event(id).remover],
            _ => [None; 2],
        }
    }

    /// Points the accessors and the storage of a property or an event back at it.
    pub(crate) fn associate(
        &self,
        member: Member,
        accessors: [Option<MethodId>; 2],
        storage: Option<FieldId>,
    ) -> Member {
        accessors.into_iter().flatten().for_each(|accessor| self.method(accessor).associated.set(Some(member)));
        storage.inspect(|&field| self.field(field).associated.set(Some(member)));
        member
    }

    /// A modifier that source spells as a keyword and metadata as an attribute.
    pub(crate) fn has_modifier(&self, member: Member, flag: SymbolFlags, attribute: WellKnownType) -> bool {
        let header = self.header(member);
        header.has(flag) || (header.is_imported() && self.has_attribute(member, attribute))
    }

    /// Whether `method` is declared with a `this` parameter.
    pub fn is_extension_method(&self, method: MethodId) -> bool {
        let MethodDef { header, signature, .. } = self.method(method);
        match (signature.get(), header.origin) {
            _ if !header.is_static() => false,
            (None, Origin::Imported { module, row }) => self.imports_as_extension(method, module, row),
            (known, _) => known.is_some_and(Signature::has_receiver),
        }
    }

    /// Whether `method` leaves its struct receiver unchanged, so that a read-only receiver needs no copy.
    pub fn is_readonly_method(&self, method: MethodId) -> bool {
        self.method(method).kind != MethodKind::Constructor
            && !self.is_init_only(method)
            && (self.is_readonly_struct(self.self_type(self.owner(method)))
                || self.has_modifier(method.into(), SymbolFlags::READONLY, WellKnownType::IsReadOnlyAttribute))
    }

    /// Whether `method` is an `init` accessor.
    pub fn is_init_only(&self, method: MethodId) -> bool {
        self.method(method).kind == MethodKind::Setter
            && self.has_custom_modifier(&self.method_signature(method).return_modifiers, WellKnownType::IsExternalInit)
    }

    pub fn is_volatile(&self, field: FieldId) -> bool {
        self.has_custom_modifier(&self.field_signature(field).modifiers, WellKnownType::IsVolatile)
    }

    pub(crate) fn has_custom_modifier(&self, modifiers: &[super::CustomModifier], known: WellKnownType) -> bool {
        modifiers.iter().any(|modifier| self.is_well_known(modifier.ty, known))
    }

    /// Whether the field or property `member` is `required`.
    pub fn is_required(&self, member: Member) -> bool {
        matches!(member, Member::Field(_) | Member::Property(_))
            && self.has_modifier(member, SymbolFlags::REQUIRED, WellKnownType::RequiredMemberAttribute)
    }

    /// The members that an object initializer of `ty` must set, each name once, with the types that declare them.
    pub fn required_members(&self, ty: TypeId) -> Vec<(Member, TypeId)> {
        let mut required: Vec<(Member, TypeId)> = Vec::new();
        for (class, def) in self.self_and_bases(ty).filter_map(|class| Some((class, self.def_of(class)?))) {
            if self.header(def).is_imported() && !self.has_attribute(def, WellKnownType::RequiredMemberAttribute) {
                continue;
            }
            for &member in self.members(def).iter().filter(|&&member| self.is_required(member)) {
                if required.iter().all(|&(known, _)| self.header(known).name != self.header(member).name) {
                    required.push((member, class));
                }
            }
        }
        required
    }
}
