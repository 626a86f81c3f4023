//! The members that a record has without declaring them. Lowering writes their bodies.
//!
//! ```text
//! record Point(int X);      X { get; init; }   EqualityContract   ToString   PrintMembers   !=   ==   GetHashCode
//!                           Equals(object)   Equals(Point)   <Clone>$   Point(Point)   Deconstruct
//! ```

use rclr_syntax::ast::{self, AccessorKind};

use super::members::MemberBuilder;
use super::properties::accessor_header;
use super::{InitialValue, Initializer, MethodCode, RecordMember, Synthesized};
use crate::{
    Accessibility, Header, Lazy, Member, MethodId, MethodKind, Param, PropertyDef, RefKind, Signature, SymbolFlags,
    TypeDefKind, TypeId, WellKnownType,
};

/// The shape of one implied method.
struct RecordMethod<'a> {
    role: RecordMember,
    name: &'static str,
    access: Accessibility,
    flags: SymbolFlags,
    params: &'a [(&'a str, TypeId)],
    returns: TypeId,
}

impl MemberBuilder<'_> {
    pub fn record_members(&mut self) {
        // Positional members come before those in the body: `ToString` prints them in this order.
        let written = self.members.split_off(usize::from(self.source.primary_constructor.get().is_some()));
        let initializers = std::mem::take(&mut self.initializers);
        if self.is_class() && !written.iter().any(|&member| self.cx.header(member).name == "EqualityContract") {
            self.equality_contract();
        }
        self.positional_properties(&written);
        self.members.extend(written);
        self.initializers.extend(initializers);
        self.printing_members();
        self.equality_members();
        if self.is_class() {
            self.copying_members();
        }
        self.deconstruct();
    }

    fn is_class(&self) -> bool {
        self.kind() == TypeDefKind::Class
    }

    fn base_record(&self) -> Option<TypeId> {
        self.cx.base_type(self.self_type()).filter(|&base| self.cx.is_record(base))
    }

    /// The accessibility and slot of a helper that derived records extend.
    fn protected_slot(&self) -> (Accessibility, SymbolFlags) {
        match self.base_record() {
            Some(_) => (Accessibility::Protected, SymbolFlags::OVERRIDE),
            None if self.owner_header().is_sealed() => (Accessibility::Private, SymbolFlags::empty()),
            None => (Accessibility::Protected, SymbolFlags::VIRTUAL),
        }
    }

    fn primary_params(&self) -> Vec<Param> {
        self.source
            .primary_constructor
            .get()
            .map_or_else(Vec::new, |method| self.cx.method_signature(method).params.clone())
    }

    fn equality_contract(&mut self) {
        let cx = self.cx;
        let (access, flags) = self.protected_slot();
        let header = self.implied_header("EqualityContract", access, flags | SymbolFlags::COMPILER_GENERATED);
        let getter_header =
            self.automatic(accessor_header(&header, AccessorKind::Get, header.span), MethodKind::Getter);
        let getter = cx.new_method(getter_header, MethodKind::Getter, Vec::new());
        let definition =
            PropertyDef { header, getter: Some(getter), setter: None, backing_field: None, signature: Lazy::default() };
        let property = cx.push_property(definition);
        cx.associate(property.into(), [Some(getter), None], None);
        let signature = Signature::new(Vec::new(), cx.well_known_type(WellKnownType::Type, &[], header.span));
        self.add_property(property, signature.clone());
        self.add_accessor(
            getter,
            &signature,
            MethodCode::Synthesized(Synthesized::Record(RecordMember::EqualityContract)),
        );
    }

    fn positional_properties(&mut self, written: &[Member]) {
        let cx = self.cx;
        let Some(syntax) = self.source.parts.iter().find_map(|part| part.syntax.parameters.as_ref()) else { return };
        for (index, (param, syntax)) in self.primary_params().iter().zip(syntax).enumerate() {
            let own = written.iter().chain(&self.members).find(|&&member| cx.header(member).name == param.name);
            match own.map(|&member| (member, self.self_type())).or_else(|| self.inherited_member(param)) {
                None => self.positional_property(index, param, syntax, SymbolFlags::empty()),
                Some((Member::Property(inherited), _)) if own.is_none() && cx.header(inherited).is_abstract() => {
                    self.positional_property(index, param, syntax, SymbolFlags::OVERRIDE);
                }
                Some((member, owner)) => self.check_positional_member(param, member, owner),
            }
        }
    }

    fn inherited_member(&self, param: &Param) -> Option<(Member, TypeId)> {
        let cx = self.cx;
        cx.self_and_bases(self.self_type()).skip(1).find_map(|base| {
            let mut named = cx.members_named(cx.def_of(base)?, param.name).iter().copied();
            let is_data = |member| matches!(member, Member::Field(_) | Member::Property(_));
            Some((named.find(|&member| is_data(member) && cx.is_accessible(member, Some(self.owner), None))?, base))
        })
    }

    fn check_positional_member(&self, param: &Param, member: Member, owner: TypeId) {
        let cx = self.cx;
        let is_readable = match member {
            Member::Property(def) => cx.property(def).getter.is_some() || cx.header(def).is_override(),
            _ => member.as_field().is_some(),
        };
        let has_type =
            cx.member_type(member, owner).is_some_and(|ty| cx.is_identical(ty, param.ty) || param.ty.is_error());
        if !is_readable || !has_type || cx.header(member).is_static() {
            let (name, ty) = (param.name, cx.display(param.ty));
            let message = format!(
                "to stand for this parameter, `{name}` must be a readable instance property or field of type `{ty}`"
            );
            cx.error(8866, cx.param(param.id).span, message);
        }
    }

    fn positional_property(
        &mut self,
        index: usize,
        param: &Param,
        syntax: &'static ast::Parameter,
        flags: SymbolFlags,
    ) {
        let cx = self.cx;
        let span = syntax.name.span;
        let header = Header::synthesized(self.owner, &param.name, Accessibility::Public, flags, span);
        let is_mutable = !self.is_class() && !self.owner_header().has(SymbolFlags::READONLY);
        let field = self.backing_field(&header, !is_mutable);
        let set = if is_mutable { AccessorKind::Set } else { AccessorKind::Init };
        let accessors = [(AccessorKind::Get, MethodKind::Getter), (set, MethodKind::Setter)].map(|(accessor, kind)| {
            cx.new_method(self.automatic(accessor_header(&header, accessor, span), kind), kind, Vec::new())
        });
        let [getter, setter] = accessors.map(Some);
        let property = cx.push_property(PropertyDef {
            header,
            getter,
            setter,
            backing_field: Some(field),
            signature: Lazy::default(),
        });
        cx.associate(property.into(), [getter, setter], Some(field));

        let signature = Signature::new(Vec::new(), param.ty);
        self.add_property(property, signature.clone());
        for method in accessors {
            self.add_accessor(method, &signature, MethodCode::Synthesized(Synthesized::AutoAccessor(field)));
        }
        let scope = cx.member_scope(self.members[0]);
        cx.attach_targeted(scope, &syntax.attributes, "property", property.into());
        cx.attach_targeted(scope, &syntax.attributes, "field", field.into());
        self.initializers.push(Initializer { field, value: InitialValue::Parameter(index), scope, span });
    }

    fn find_method(&self, name: &str, params: &[(RefKind, TypeId)]) -> Option<MethodId> {
        let cx = self.cx;
        self.methods_named(name).find(|&method| {
            let declared = &cx.method_signature(method).params;
            cx.arity(method.into()) == 0
                && declared.len() == params.len()
                && declared
                    .iter()
                    .zip(params)
                    .all(|(a, &(ref_kind, ty))| a.ref_kind == ref_kind && cx.is_identical(a.ty, ty))
        })
    }

    /// Adds `method`, unless the record declares its own, as it may for some.
    fn implied(&mut self, method: RecordMethod<'_>) {
        let cx = self.cx;
        let ref_kind = if method.role == RecordMember::Deconstruct { RefKind::Out } else { RefKind::None };
        let passing: Vec<_> = method.params.iter().map(|&(_, ty)| (ref_kind, ty)).collect();
        if let Some(declared) = self.find_method(method.name, &passing) {
            return self.check_declared(declared, &method);
        }
        let mut header = self.implied_header(method.name, method.access, method.flags);
        // Printing and deconstructing call getters, which may change a struct.
        let calls_getters =
            matches!(method.role, RecordMember::ToString | RecordMember::PrintMembers | RecordMember::Deconstruct);
        if !self.is_class() && !header.is_static() && (!calls_getters || self.all_getters_are_readonly()) {
            header.flags |= SymbolFlags::READONLY;
        }
        let params = method.params.iter().map(|&(name, ty)| cx.new_param(name, ty, ref_kind, header.span)).collect();
        let kind = match method.role {
            RecordMember::Equality | RecordMember::Inequality => MethodKind::Operator,
            RecordMember::CopyConstructor => MethodKind::Constructor,
            _ => MethodKind::Ordinary,
        };
        let added = self.add_synthesized(
            header,
            kind,
            Signature::new(params, method.returns),
            Synthesized::Record(method.role),
        );
        if header.is_abstract() {
            cx.set_code(added, MethodCode::None);
        }
    }

    fn all_getters_are_readonly(&self) -> bool {
        let cx = self.cx;
        let getters = self.members.iter().filter_map(|member| cx.property(member.as_property()?).getter);
        getters.into_iter().all(|getter| cx.header(getter).has(SymbolFlags::STATIC | SymbolFlags::READONLY))
    }

    /// Checks a member that the record declares in place of the implied one.
    fn check_declared(&self, declared: MethodId, implied: &RecordMethod<'_>) {
        use RecordMember::*;
        let cx = self.cx;
        let header = cx.header(declared);
        let returns = cx.method_signature(declared).return_type;
        let is_extensible = header.is_dispatched() && !header.is_sealed();
        let (code, rule) = match implied.role {
            Equality | Inequality | EqualsObject | EqualsBase => {
                (111, "is supplied by the record, and cannot be declared too".to_owned())
            }
            CopyConstructor if self.source.primary_constructor.get() == Some(declared) => {
                (8910, "clashes with the copy constructor".to_owned())
            }
            CopyConstructor if self.owner_header().is_sealed() => return,
            CopyConstructor if matches!(header.access, Accessibility::Public | Accessibility::Protected) => return,
            CopyConstructor => (8878, "must be public or protected, since the record is not sealed".to_owned()),
            ToString | GetHashCode if !header.is_override() => {
                (8869, "must override the method of `object`".to_owned())
            }
            GetHashCode if header.is_sealed() && !self.owner_header().is_sealed() => {
                (8870, "cannot be sealed, since the record is not".to_owned())
            }
            ToString | GetHashCode => return,
            _ if header.access != implied.access => match implied.access {
                Accessibility::Public => (8873, "must be public".to_owned()),
                Accessibility::Private => (8879, "must be private".to_owned()),
                _ => (8875, "must be protected".to_owned()),
            },
            _ if returns != implied.returns && !returns.is_error() => {
                (8874, format!("must return `{}`", cx.display(implied.returns)))
            }
            _ if header.is_static() => (8877, "cannot be static".to_owned()),
            PrintMembers if implied.flags == SymbolFlags::OVERRIDE && !header.is_override() => {
                (8871, "must override that of the base record".to_owned())
            }
            Equals | PrintMembers if !is_extensible && !self.owner_header().is_sealed() => {
                (8872, "must be overridable, since the record is not sealed".to_owned())
            }
            _ => return,
        };
        cx.error(code, header.span, format!("`{}` {rule}", cx.display_member(declared)));
    }

    fn printing_members(&mut self) {
        let cx = self.cx;
        let inherited = cx.self_and_bases(self.self_type()).skip(1).flat_map(|base| cx.methods_named(base, "ToString"));
        let nearest = inherited.into_iter().find(|&method| cx.signature(method).params.is_empty());
        if !nearest.is_some_and(|method| cx.header(method.def).is_sealed()) {
            self.implied(overriding(RecordMember::ToString, "ToString", &[], cx.string()));
        }
        let (access, flags) = self.protected_slot();
        let params = &[("builder", cx.well_known_type(WellKnownType::StringBuilder, &[], self.owner_header().span))];
        self.implied(RecordMethod {
            access,
            flags,
            ..overriding(RecordMember::PrintMembers, "PrintMembers", params, cx.bool())
        });
    }

    fn equality_members(&mut self) {
        let cx = self.cx;
        let (own, bool) = (self.self_type(), cx.bool());
        let (typed, hash) = (self.find_method("Equals", &[(RefKind::None, own)]), self.find_method("GetHashCode", &[]));
        if let (Some(equals), None) = (typed, hash) {
            cx.warn(8851, cx.header(equals).span, "this record defines `Equals` but not `GetHashCode`");
        }
        for (role, name) in [(RecordMember::Inequality, "op_Inequality"), (RecordMember::Equality, "op_Equality")] {
            self.implied(RecordMethod {
                flags: SymbolFlags::STATIC,
                ..overriding(role, name, &[("left", own), ("right", own)], bool)
            });
        }
        self.implied(overriding(RecordMember::GetHashCode, "GetHashCode", &[], cx.int()));
        self.implied(overriding(RecordMember::EqualsObject, "Equals", &[("obj", cx.object())], bool));
        if let Some(base) = self.base_record() {
            let flags = SymbolFlags::OVERRIDE | SymbolFlags::SEALED;
            self.implied(RecordMethod {
                flags,
                ..overriding(RecordMember::EqualsBase, "Equals", &[("other", base)], bool)
            });
        }
        let flags = if self.owner_header().is_sealed() { SymbolFlags::empty() } else { SymbolFlags::VIRTUAL };
        self.implied(RecordMethod { flags, ..overriding(RecordMember::Equals, "Equals", &[("other", own)], bool) });
    }

    fn copying_members(&mut self) {
        let (own, record) = (self.self_type(), *self.owner_header());
        let mut flags = record.flags & SymbolFlags::ABSTRACT;
        flags.set(SymbolFlags::OVERRIDE, self.base_record().is_some());
        flags.set(SymbolFlags::VIRTUAL, flags.is_empty() && !record.is_sealed());
        self.implied(RecordMethod { flags, ..overriding(RecordMember::Clone, "<Clone>$", &[], own) });

        let access = if record.is_sealed() { Accessibility::Private } else { Accessibility::Protected };
        let params = &[("original", own)];
        let constructor = overriding(RecordMember::CopyConstructor, ".ctor", params, self.cx.void());
        self.implied(RecordMethod { access, flags: SymbolFlags::empty(), ..constructor });
    }

    fn deconstruct(&mut self) {
        let params: Vec<_> = self.primary_params().iter().map(|param| (param.name.as_str(), param.ty)).collect();
        if !params.is_empty() {
            let method = overriding(RecordMember::Deconstruct, "Deconstruct", &params, self.cx.void());
            self.implied(RecordMethod { flags: SymbolFlags::empty(), ..method });
        }
    }
}

/// A public override, which is what most implied methods are.
fn overriding<'a>(
    role: RecordMember,
    name: &'static str,
    params: &'a [(&'a str, TypeId)],
    returns: TypeId,
) -> RecordMethod<'a> {
    RecordMethod { role, name, access: Accessibility::Public, flags: SymbolFlags::OVERRIDE, params, returns }
}
