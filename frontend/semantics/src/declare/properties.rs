//! Properties, indexers and events, with their accessors and the fields behind the automatic ones.

use rclr_syntax::ast::{self, AccessorKind, Modifiers};
use rclr_syntax::{Name, Span};

use super::members::{MemberBuilder, MemberName};
use super::modifiers::ACCESS;
use super::{MethodCode, Scope, Synthesized};
use crate::{
    Accessibility, EventDef, FieldDef, FieldId, FieldSignature, Header, Lazy, Member, MethodId, MethodKind, Origin,
    PropertyDef, PropertyId, RefKind, Signature, Symbol, SymbolFlags, TypeDefKind, TypeId, WellKnownType,
};

/// What an accessor takes over from its property or event.
const INHERITED: SymbolFlags = SymbolFlags::STATIC
    .union(DISPATCH)
    .union(SymbolFlags::EXTERN)
    .union(SymbolFlags::READONLY)
    .union(SymbolFlags::UNSAFE)
    .union(SymbolFlags::EXPLICIT_IMPLEMENTATION);

const DISPATCH: SymbolFlags =
    SymbolFlags::ABSTRACT.union(SymbolFlags::VIRTUAL).union(SymbolFlags::OVERRIDE).union(SymbolFlags::SEALED);

fn method_kind(kind: AccessorKind) -> MethodKind {
    match kind {
        AccessorKind::Get => MethodKind::Getter,
        AccessorKind::Set | AccessorKind::Init => MethodKind::Setter,
        AccessorKind::Add => MethodKind::Adder,
        AccessorKind::Remove => MethodKind::Remover,
    }
}

/// The header of an accessor of `member` before its own modifiers: `I.get_P` for `I.P`.
pub(super) fn accessor_header(member: &Header, kind: AccessorKind, span: Span) -> Header {
    let prefix = match kind {
        AccessorKind::Get => "get",
        AccessorKind::Set | AccessorKind::Init => "set",
        AccessorKind::Add => "add",
        AccessorKind::Remove => "remove",
    };
    let (interface, name) = member.name.split_at(member.name.rfind('.').map_or(0, |dot| dot + 1));
    let mut flags = member.flags & INHERITED;
    flags.set(SymbolFlags::INIT, kind == AccessorKind::Init);
    Header { name: Name::new(&format!("{interface}{prefix}_{name}")), flags, span, ..*member }
}

impl MemberBuilder<'_> {
    /// An override has the name that the indexers of its base class have.
    fn inherited_indexer_name(&self, member: &ast::Member) -> Option<Name> {
        let cx = self.cx;
        let mut bases = cx.self_and_bases(cx.self_type(self.owner)).skip(1);
        let inherited =
            member.modifiers.contains(Modifiers::OVERRIDE).then(|| bases.find_map(|it| cx.indexers(it).next()));
        Some(cx.header(inherited??.def).name)
    }

    pub fn property(&mut self, outer: Scope, member: &'static ast::Member, syntax: &'static ast::Property) {
        let cx = self.cx;
        let (name, extra) = match syntax.parameters {
            Some(_) if let Some(name) = self.inherited_indexer_name(member) => (name, Modifiers::empty()),
            Some(_) => (indexer_name(member, |value| self.constant_text(outer, value)), Modifiers::empty()),
            None => (syntax.name.name, Modifiers::STATIC | Modifiers::REQUIRED),
        };
        let name = MemberName { interface: &syntax.explicit_interface, name, span: syntax.name.span };
        let has_body = syntax.accessors.iter().any(|accessor| accessor.body.is_some());
        let (mut header, explicit) = self.function_header(outer, member, &name, extra, has_body);
        header.flags.set(SymbolFlags::INDEXER, syntax.parameters.is_some());

        let backing_field =
            self.needs_backing_field(&header, member, syntax).then(|| self.property_storage(&header, syntax));
        let accessors = self.declare_accessors(&header, &syntax.accessors, backing_field);
        let [getter, setter] =
            [MethodKind::Getter, MethodKind::Setter].map(|kind| self.accessor_of_kind(&accessors, kind));
        let property =
            cx.push_property(PropertyDef { header, getter, setter, backing_field, signature: Lazy::default() });
        cx.associate(property.into(), [getter, setter], backing_field);
        cx.note_explicit_interface(property.into(), explicit);
        let scope = cx.enter_member(property.into(), outer, member);
        self.attach_storage_attributes(scope, member, property.into(), backing_field, "property");

        let mut signature = self.property_signature(scope, syntax);
        let definition = self.join_partial_definition(property.into(), &mut signature);
        self.add_property(property, signature.clone());
        for (method, accessor) in accessors {
            let code = self.accessor_code(scope, method, accessor, backing_field.map(Synthesized::AutoAccessor));
            self.add_accessor(method, &signature, code);
        }
        let initializer = syntax.initializer.as_ref().or_else(|| match &definition?.kind {
            ast::MemberKind::Property(definition) => definition.initializer.as_ref(),
            _ => None,
        });
        if let Some((field, value)) = backing_field.zip(initializer) {
            self.initialize(field, scope, value);
        }
    }

    fn constant_text(&self, scope: Scope, value: &'static ast::Expr) -> Option<String> {
        crate::bind::bind_constant(self.cx, scope, None, value, self.cx.string())?.1.as_text()
    }

    fn property_signature(&self, scope: Scope, syntax: &'static ast::Property) -> Signature {
        let mut signature =
            self.cx.bind_signature(scope, Some(&syntax.ty), syntax.parameters.as_deref().unwrap_or(&[]));
        if self.cx.is_void(signature.return_type) {
            self.cx.error(
                if syntax.parameters.is_some() { 620 } else { 547 },
                syntax.name.span,
                "a property cannot be `void`",
            );
            signature.return_type = TypeId::ERROR;
        }
        signature
    }

    fn needs_backing_field(&self, header: &Header, member: &ast::Member, syntax: &ast::Property) -> bool {
        let may_be_automatic = !header.has(SymbolFlags::ABSTRACT | SymbolFlags::EXTERN | SymbolFlags::INDEXER)
            && (self.kind() != TypeDefKind::Interface || header.is_static())
            && !super::partial::is_definition(member);
        syntax.uses_backing_field
            || (may_be_automatic && syntax.accessors.iter().any(|accessor| accessor.body.is_none()))
    }

    fn property_storage(&self, property: &Header, syntax: &ast::Property) -> FieldId {
        let is_settable =
            syntax.uses_backing_field || syntax.accessors.iter().any(|accessor| accessor.kind == AccessorKind::Set);
        let is_frozen =
            !property.is_static() && (property.flags | self.owner_header().flags).contains(SymbolFlags::READONLY);
        self.backing_field(property, is_frozen || !is_settable)
    }

    /// The field behind a property, still without a type.
    pub fn backing_field(&self, property: &Header, is_readonly: bool) -> FieldId {
        let mut flags = (property.flags & SymbolFlags::STATIC) | SymbolFlags::COMPILER_GENERATED;
        flags.set(SymbolFlags::READONLY, is_readonly);
        let name = format!("<{}>k__BackingField", property.name);
        self.cx.push_field(FieldDef::new(Header::synthesized(
            self.owner,
            &name,
            Accessibility::Private,
            flags,
            property.span,
        )))
    }

    /// Gives `property` and its storage their types, and adds both.
    pub fn add_property(&mut self, property: PropertyId, signature: Signature) {
        let definition = self.cx.property(property);
        if let Some(field) = definition.backing_field {
            self.cx.field(field).signature.set(FieldSignature::new(signature.return_type));
            self.members.push(field.into());
        }
        definition.signature.set(signature);
        self.members.push(property.into());
    }

    fn attach_storage_attributes(
        &self,
        scope: Scope,
        syntax: &'static ast::Member,
        member: Member,
        storage: Option<FieldId>,
        target: &str,
    ) {
        let mut targets = vec![target];
        targets.extend(matches!(syntax.kind, ast::MemberKind::EventField(_)).then_some("method"));
        if let Some(field) = storage {
            targets.push("field");
            self.cx.attach_targeted(scope, &syntax.attributes, "field", field.into());
        }
        self.cx.attach_attributes(scope, &syntax.attributes, member.into(), &targets);
    }

    fn declare_accessors(
        &self,
        member: &Header,
        accessors: &'static [ast::Accessor],
        storage: Option<FieldId>,
    ) -> Vec<(MethodId, &'static ast::Accessor)> {
        let mut declared = Vec::new();
        for accessor in accessors {
            let kind = method_kind(accessor.kind);
            if self.accessor_of_kind(&declared, kind).is_some() {
                self.cx.error(1007, accessor.keyword, "this accessor is already defined");
                continue;
            }
            let is_automatic = accessor.body.is_none() && storage.is_some();
            let header = self.written_accessor_header(member, accessor);
            let header = if is_automatic { self.automatic(header, kind) } else { header };
            declared.push((self.cx.new_method(header, kind, Vec::new()), accessor));
        }
        declared
    }

    fn accessor_of_kind(&self, accessors: &[(MethodId, &ast::Accessor)], kind: MethodKind) -> Option<MethodId> {
        accessors.iter().map(|&(method, _)| method).find(|&method| self.cx.method(method).kind == kind)
    }

    fn written_accessor_header(&self, member: &Header, accessor: &ast::Accessor) -> Header {
        let mut header = accessor_header(member, accessor.kind, accessor.keyword);
        if matches!(accessor.kind, AccessorKind::Add | AccessorKind::Remove) {
            if !accessor.modifiers.is_empty() {
                self.cx.error(1609, accessor.span, "an event's accessors take no modifiers");
            }
            return header;
        }
        let mut allowed = if member.has(SymbolFlags::EXPLICIT_IMPLEMENTATION) { Modifiers::empty() } else { ACCESS };
        allowed.set(Modifiers::READONLY, self.kind() == TypeDefKind::Struct);
        let modifiers = self.cx.allow_modifiers(accessor.modifiers, allowed, "this accessor", accessor.keyword);
        header.flags |= super::modifiers::flags_of(modifiers);
        if let Some(access) = self.cx.written_access(modifiers, accessor.keyword) {
            header.access = access;
            if access == Accessibility::Private && !member.is_abstract() {
                header.flags -= DISPATCH;
            }
        }
        header
    }

    /// The header of an accessor that only reads or writes a field.
    pub fn automatic(&self, mut header: Header, kind: MethodKind) -> Header {
        header.flags |= SymbolFlags::COMPILER_GENERATED;
        if kind == MethodKind::Getter && self.kind() == TypeDefKind::Struct && !header.is_static() {
            header.flags |= SymbolFlags::READONLY;
        }
        header
    }

    /// Gives a written accessor its scope and attributes, and says what its code is.
    fn accessor_code(
        &self,
        outer: Scope,
        method: MethodId,
        syntax: &'static ast::Accessor,
        automatic: Option<Synthesized>,
    ) -> MethodCode {
        let scope = self.cx.set_scope(method, outer);
        let targets: &[_] =
            if syntax.kind == AccessorKind::Get { &["method", "return"] } else { &["method", "return", "param"] };
        self.cx.attach_attributes(scope, &syntax.attributes, method.into(), targets);
        self.cx.attach_targeted(scope, &syntax.attributes, "return", Symbol::Return(method));
        self.cx.declarations.accessors.borrow_mut().insert(method, syntax);
        syntax
            .body
            .as_ref()
            .map(MethodCode::Body)
            .or(automatic.map(MethodCode::Synthesized))
            .unwrap_or(MethodCode::None)
    }

    /// Adds an accessor of the property or event whose signature is `member`.
    pub fn add_accessor(&mut self, method: MethodId, member: &Signature, code: MethodCode) {
        let cx = self.cx;
        let header = cx.header(method);
        if cx.method(method).kind == MethodKind::Getter {
            return self.add_method(method, member.clone(), code);
        }
        let value = cx.new_param("value", member.return_type, RefKind::None, header.span);
        if let Some(syntax) = cx.accessor_syntax(method) {
            cx.attach_targeted(cx.member_scope(method.into()), &syntax.attributes, "param", value.id.into());
        }
        let mut signature = Signature::new(member.params.iter().cloned().chain([value]).collect(), cx.void());
        if header.has(SymbolFlags::INIT) {
            signature.return_modifiers.push(cx.required_modifier(WellKnownType::IsExternalInit, header.span));
        }
        self.add_method(method, signature, code);
    }

    /// `event D E { add { } remove { } }`
    pub fn event(&mut self, outer: Scope, member: &'static ast::Member, syntax: &'static ast::Event) {
        let name = MemberName { interface: &syntax.explicit_interface, name: syntax.name.name, span: syntax.name.span };
        let (header, explicit) =
            self.function_header(outer, member, &name, Modifiers::STATIC, !syntax.accessors.is_empty());
        let accessors = self.declare_accessors(&header, &syntax.accessors, None);
        let mut methods = [MethodKind::Adder, MethodKind::Remover].map(|kind| self.accessor_of_kind(&accessors, kind));
        let is_reabstraction = accessors.is_empty() && header.is_abstract();
        if is_reabstraction {
            methods = self.implied_event_accessors(&header).map(Some);
        }
        let (event, scope, signature) = self.add_event(outer, member, header, &syntax.ty, methods, None);
        self.cx.note_explicit_interface(event, explicit);
        for (method, accessor) in accessors {
            self.add_accessor(method, &signature, self.accessor_code(scope, method, accessor, None));
        }
        for method in methods.into_iter().flatten().filter(|_| is_reabstraction) {
            self.add_accessor(method, &signature, MethodCode::None);
        }
    }

    /// `event D A, B;`
    pub fn field_like_events(&mut self, outer: Scope, member: &'static ast::Member, syntax: &'static ast::Field) {
        for declarator in &syntax.declarators {
            let name = MemberName { interface: &None, name: declarator.name.name, span: declarator.name.span };
            let (header, _) = self.function_header(outer, member, &name, Modifiers::STATIC, false);
            let has_storage = !header.has(SymbolFlags::ABSTRACT | SymbolFlags::EXTERN | SymbolFlags::PARTIAL);
            let storage = has_storage.then(|| {
                let flags = (header.flags & SymbolFlags::STATIC) | SymbolFlags::COMPILER_GENERATED;
                self.cx.push_field(FieldDef::new(Header {
                    access: Accessibility::Private,
                    flags,
                    origin: Origin::Synthesized,
                    ..header
                }))
            });
            let methods = self.implied_event_accessors(&header);
            let (_, scope, signature) =
                self.add_event(outer, member, header, &syntax.ty.ty, methods.map(Some), storage);
            for method in methods {
                self.cx.attach_targeted(scope, &member.attributes, "method", method.into());
                let code = storage
                    .map_or(MethodCode::None, |field| MethodCode::Synthesized(Synthesized::EventAccessor(field)));
                self.add_accessor(method, &signature, code);
            }
            if let Some((field, value)) = storage.zip(declarator.initializer.as_ref()) {
                self.initialize(field, scope, value);
            }
        }
    }

    fn implied_event_accessors(&self, event: &Header) -> [MethodId; 2] {
        [AccessorKind::Add, AccessorKind::Remove].map(|kind| {
            let header = self.automatic(accessor_header(event, kind, event.span), method_kind(kind));
            self.cx.new_method(header, method_kind(kind), Vec::new())
        })
    }

    fn add_event(
        &mut self,
        outer: Scope,
        member: &'static ast::Member,
        header: Header,
        ty: &ast::Type,
        accessors @ [adder, remover]: [Option<MethodId>; 2],
        backing_field: Option<FieldId>,
    ) -> (Member, Scope, Signature) {
        let cx = self.cx;
        let id = cx.push_event(EventDef { header, adder, remover, backing_field, ty: Lazy::default() });
        let event = cx.associate(id.into(), accessors, backing_field);
        let scope = cx.enter_member(event, outer, member);
        self.attach_storage_attributes(scope, member, event, backing_field, "event");
        let mut signature = Signature::new(Vec::new(), cx.bind_declared_type(scope, ty));
        cx.event(id).ty.set(signature.return_type);
        self.join_partial_definition(event, &mut signature);
        if let Some(field) = backing_field {
            cx.field(field).signature.set(FieldSignature::new(signature.return_type));
            self.members.push(field.into());
        }
        self.members.push(event);
        (event, scope, signature)
    }
}

/// An indexer is called `Item` unless `[IndexerName]` says otherwise. The name is needed before attributes can be bound
/// in the usual way, so this goes by the attribute's spelling.
fn indexer_name(member: &'static ast::Member, evaluate: impl Fn(&'static ast::Expr) -> Option<String>) -> Name {
    let is_indexer_name = |attribute: &&ast::Attribute| match &attribute.name.kind {
        ast::TypeKind::Name(name) | ast::TypeKind::Qualified { right: name, .. } => {
            matches!(name.ident.name.as_str(), "IndexerName" | "IndexerNameAttribute")
        }
        _ => false,
    };
    let given = member
        .attributes
        .iter()
        .find(is_indexer_name)
        .and_then(|attribute| evaluate(&attribute.arguments.first()?.value));
    Name::new(given.as_deref().unwrap_or("Item"))
}
