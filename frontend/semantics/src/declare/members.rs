//! The third layer: the members of a source type, with their signatures.

use rclr_syntax::ast::{self, MemberKind, Modifiers};
use rclr_syntax::{Name, Span};

use super::interfaces::ExplicitInterface;
use super::modifiers::{ACCESS, flags_of};
use super::partial::PartialDefinition;
use super::{Initializer, MethodCode, Scope, SourceType, Synthesized, operator_name};
use crate::{
    Accessibility, Compilation, Header, Member, MemberTable, MethodId, MethodKind, Origin, Signature, SymbolFlags,
    TypeDefId, TypeDefKind, TypeId,
};

#[derive(Clone, Copy)]
pub(super) struct SourceMember {
    pub scope: Scope,
    pub syntax: Option<&'static ast::Member>,
}

/// Gathers the members of one type. The modules beside this one each add the methods for their kinds of member.
pub(super) struct MemberBuilder<'c> {
    pub cx: &'c Compilation,
    pub owner: TypeDefId,
    pub source: &'c SourceType,
    pub members: Vec<Member>,
    pub initializers: Vec<Initializer>,
    /// The defining halves of partial members whose implementations have not been met yet.
    pub partial_definitions: Vec<PartialDefinition>,
}

/// The name of a method, property or event as written, with the interface before it if there is one.
pub(super) struct MemberName<'s> {
    pub interface: &'s Option<ast::Type>,
    pub name: Name,
    pub span: Span,
}

impl Compilation {
    pub(crate) fn declare_members(&self, owner: TypeDefId) -> MemberTable {
        let Some(source) = self.source_type(owner) else { return MemberTable::default() };
        let mut builder = MemberBuilder::new(self, owner, source);
        match self.type_def(owner).kind {
            TypeDefKind::Enum => builder.enum_members(source.parts[0]),
            TypeDefKind::Delegate => builder.delegate_members(source.parts[0]),
            TypeDefKind::Extension => builder.extension_block_members(),
            TypeDefKind::Class | TypeDefKind::Struct | TypeDefKind::Interface => builder.class_members(),
        }
        source.initializers.get_or_init(|| builder.initializers);
        MemberTable::new(self, builder.members)
    }

    /// Records that `syntax`, in the scope `outer`, declares `member`, and gives the scope inside it.
    pub(super) fn enter_member(&self, member: Member, outer: Scope, syntax: &'static ast::Member) -> Scope {
        let is_local = member.as_method().is_some_and(|method| self.method(method).kind == MethodKind::LocalFunction);
        let scope = Scope {
            member: if is_local { outer.member } else { Some(member) },
            ..outer.with_modifiers(syntax.modifiers)
        };
        self.declarations.members.borrow_mut().insert(member, SourceMember { scope, syntax: Some(syntax) });
        scope
    }

    /// Gives a scope to a member that has code but no declaration of its own.
    pub(super) fn set_scope(&self, member: impl Into<Member>, outer: Scope) -> Scope {
        let member = member.into();
        let scope = Scope { member: Some(member), ..outer };
        self.declarations.members.borrow_mut().insert(member, SourceMember { scope, syntax: None });
        scope
    }

    /// The scope of a source member's body or initializer, with a method's own type parameters in it.
    pub fn member_scope(&self, member: Member) -> Scope {
        let own = self.declarations.members.borrow().get(&member).map(|source| source.scope);
        own.unwrap_or_else(|| Scope {
            member: Some(member),
            ..self.type_scope(member.as_type().unwrap_or_else(|| self.owner(member)))
        })
    }

    /// The scope inside the first declaration of a source type.
    pub(super) fn type_scope(&self, def: TypeDefId) -> Scope {
        let source = self.source_type(def);
        let declared = source.and_then(|source| Some(source.parts.first()?.scope));
        let extension = || Some(source?.extension?.1);
        let program = || Some(Scope::new(source?.top_level.get()?.1));
        let scope = declared.or_else(extension).or_else(program).expect("only source types have scopes");
        Scope { ty: Some(def), ..scope }
    }

    pub(super) fn set_code(&self, method: MethodId, code: MethodCode) {
        self.declarations.code.borrow_mut().insert(method, code);
    }

    pub fn method_code(&self, method: MethodId) -> MethodCode {
        self.declarations.code.borrow().get(&method).copied().unwrap_or(MethodCode::None)
    }

    /// A method that the language implies, and that belongs to no list yet.
    pub(super) fn new_implied_method(
        &self,
        header: Header,
        kind: MethodKind,
        signature: Signature,
        code: MethodCode,
    ) -> MethodId {
        let method = self.new_method(header, kind, Vec::new());
        self.set_signature(method, signature);
        self.set_code(method, code);
        method
    }
}

impl<'c> MemberBuilder<'c> {
    pub fn new(cx: &'c Compilation, owner: TypeDefId, source: &'c SourceType) -> Self {
        Self { cx, owner, source, members: Vec::new(), initializers: Vec::new(), partial_definitions: Vec::new() }
    }

    pub fn kind(&self) -> TypeDefKind {
        self.cx.type_def(self.owner).kind
    }

    pub fn owner_header(&self) -> &Header {
        self.cx.header(self.owner)
    }

    pub fn self_type(&self) -> TypeId {
        self.cx.self_type(self.owner)
    }

    fn class_members(&mut self) {
        let parts = self.source.parts.iter();
        let written: Vec<_> =
            parts.flat_map(|part| part.syntax.members.iter().map(|member| (part.scope, member))).collect();
        self.top_level_method();
        self.primary_constructor();
        self.written_members(&written);
        if self.owner_header().has(SymbolFlags::RECORD) {
            self.record_members();
        }
        self.default_constructors();
        for &nested in self.cx.nested_types(self.owner) {
            self.members.push(nested.into());
            if self.cx.type_def(nested).kind == TypeDefKind::Extension {
                self.extension_implementations(nested);
            }
        }
    }

    pub fn written_members(&mut self, written: &[(Scope, &'static ast::Member)]) {
        let (definitions, others): (Vec<_>, Vec<_>) =
            written.iter().partition(|(_, member)| super::partial::is_definition(member));
        for (scope, member) in definitions {
            self.partial_definition(scope, member);
        }
        for (scope, member) in others {
            self.member(scope, member);
        }
        self.keep_unimplemented_partials();
    }

    pub fn member(&mut self, scope: Scope, member: &'static ast::Member) {
        match &member.kind {
            MemberKind::Field(field) => self.fields(scope, member, field),
            MemberKind::Method(method) => self.method(scope, member, method),
            MemberKind::Constructor(constructor) => self.constructor(scope, member, constructor),
            MemberKind::Finalizer { name, body } => self.finalizer(scope, member, *name, body),
            MemberKind::Operator(operator) => self.operator(scope, member, operator),
            MemberKind::Property(property) => self.property(scope, member, property),
            MemberKind::EventField(events) => self.field_like_events(scope, member, events),
            MemberKind::Event(event) => self.event(scope, member, event),
            // Types and extension blocks were declared in the first layer, and only an enum has enum members.
            MemberKind::Type(_) | MemberKind::Extension(_) | MemberKind::EnumMember { .. } => {}
        }
    }

    /// The header of a member whose modifiers have been checked.
    pub fn header(&self, name: Name, span: Span, modifiers: Modifiers) -> Header {
        let default_access =
            if self.kind() == TypeDefKind::Interface { Accessibility::Public } else { Accessibility::Private };
        let access = self.cx.written_access(modifiers, span).unwrap_or(default_access);
        Header { name, owner: Some(self.owner), access, flags: flags_of(modifiers), span, origin: Origin::Source }
    }

    /// The header of a method, operator, property or event, which may have the `extra` modifiers beside the usual ones.
    pub fn function_header(
        &self,
        scope: Scope,
        member: &ast::Member,
        name: &MemberName<'_>,
        extra: Modifiers,
        has_body: bool,
    ) -> (Header, Option<ExplicitInterface>) {
        let (allowed, what) = self.function_modifier_rules(name.interface.is_some(), extra);
        let mut header =
            self.header(name.name, name.span, self.cx.allow_modifiers(member.modifiers, allowed, what, name.span));
        let explicit = name.interface.as_ref().map(|syntax| {
            let interface = self.cx.bind_declared_type(scope, syntax);
            header.name = Name::new(&format!("{}.{}", self.cx.interface_prefix(interface), name.name));
            header.access = Accessibility::Private;
            header.flags |= SymbolFlags::EXPLICIT_IMPLEMENTATION;
            ExplicitInterface { interface, name: name.name, span: syntax.span }
        });
        if self.kind() == TypeDefKind::Interface && explicit.is_none() {
            header.flags = interface_member_flags(&header, has_body);
        }
        (header, explicit)
    }

    fn function_modifier_rules(&self, is_explicit: bool, extra: Modifiers) -> (Modifiers, &'static str) {
        use Modifiers as M;
        let always = M::UNSAFE | M::EXTERN | M::PARTIAL | extra;
        let named = always | ACCESS | M::NEW;
        match (self.kind(), is_explicit) {
            (TypeDefKind::Interface, true) => ((always | M::ABSTRACT) - M::REQUIRED, "an explicit implementation"),
            (TypeDefKind::Struct, true) => ((always | M::READONLY) - M::REQUIRED, "an explicit implementation"),
            (_, true) => (always - M::REQUIRED, "an explicit implementation"),
            (TypeDefKind::Interface, _) => {
                ((named | M::ABSTRACT | M::VIRTUAL | M::SEALED) - M::REQUIRED, "this member of an interface")
            }
            (TypeDefKind::Struct, _) => (named | M::OVERRIDE | M::READONLY, "this member of a struct"),
            (TypeDefKind::Extension, _) => ((always | ACCESS) - M::PARTIAL - M::REQUIRED, "an extension member"),
            _ => (named | M::ABSTRACT | M::VIRTUAL | M::SEALED | M::OVERRIDE, "this member"),
        }
    }

    fn method(&mut self, scope: Scope, member: &'static ast::Member, syntax: &'static ast::Method) {
        let name = MemberName { interface: &syntax.explicit_interface, name: syntax.name.name, span: syntax.name.span };
        let extra = Modifiers::STATIC | Modifiers::ASYNC;
        let (header, explicit) = self.function_header(scope, member, &name, extra, syntax.body.is_some());
        let (method, scope) = self.cx.new_source_method(header, MethodKind::Ordinary, scope, member);
        self.cx.note_explicit_interface(method.into(), explicit);
        let signature = self.cx.bind_signature(scope, Some(&syntax.return_type), &syntax.parameters);
        self.finish_method(method, signature, MethodCode::of(&syntax.body));
    }

    fn operator(&mut self, scope: Scope, member: &'static ast::Member, syntax: &'static ast::Operator) {
        let name = Name::new(&operator_name(syntax.op, syntax.parameters.len(), syntax.is_checked));
        let name = MemberName { interface: &syntax.explicit_interface, name, span: syntax.op_span };
        let (header, explicit) = self.function_header(scope, member, &name, Modifiers::STATIC, syntax.body.is_some());
        let (method, scope) = self.cx.new_source_method(header, MethodKind::Operator, scope, member);
        self.cx.note_explicit_interface(method.into(), explicit);
        let signature = self.cx.bind_signature(scope, Some(&syntax.return_type), &syntax.parameters);
        self.finish_method(method, signature, MethodCode::of(&syntax.body));
    }

    pub fn finish_method(&mut self, method: MethodId, mut signature: Signature, code: MethodCode) {
        self.join_partial_definition(method.into(), &mut signature);
        self.add_method(method, signature, code);
    }

    pub fn add_method(&mut self, method: MethodId, mut signature: Signature, code: MethodCode) {
        let header = self.cx.header(method);
        if header.is_dispatched() || header.has(SymbolFlags::EXPLICIT_IMPLEMENTATION) {
            self.cx.mark_readonly_params(&mut signature, header.span);
        }
        self.cx.set_signature(method, signature);
        self.cx.set_code(method, code);
        self.members.push(method.into());
    }

    /// Adds a method whose body lowering writes.
    pub fn add_synthesized(
        &mut self,
        header: Header,
        kind: MethodKind,
        signature: Signature,
        body: Synthesized,
    ) -> MethodId {
        let header = Header { flags: header.flags | SymbolFlags::COMPILER_GENERATED, ..header };
        let method = self.cx.new_method(header, kind, Vec::new());
        self.add_method(method, signature, MethodCode::Synthesized(body));
        method
    }

    /// The header of a member that the language implies, which is reported at its type's name.
    pub fn implied_header(&self, name: &str, access: Accessibility, flags: SymbolFlags) -> Header {
        Header::synthesized(self.owner, name, access, flags, self.owner_header().span)
    }

    /// The methods gathered so far that have this name.
    pub fn methods_named(&self, name: &str) -> impl Iterator<Item = MethodId> {
        let methods = self.members.iter().filter_map(|member| member.as_method());
        methods.filter(move |&method| self.cx.header(method).name == name)
    }
}

/// An interface's instance members are virtual unless they say otherwise, and abstract if they have no body.
fn interface_member_flags(header: &Header, has_body: bool) -> SymbolFlags {
    let decided = SymbolFlags::STATIC | SymbolFlags::SEALED | SymbolFlags::ABSTRACT | SymbolFlags::VIRTUAL;
    let implied = if header.has(decided) || header.access == Accessibility::Private {
        SymbolFlags::empty()
    } else if has_body || header.has(SymbolFlags::EXTERN) {
        SymbolFlags::VIRTUAL
    } else if header.has(SymbolFlags::PARTIAL) {
        SymbolFlags::empty()
    } else {
        SymbolFlags::ABSTRACT
    };
    (header.flags | implied) - SymbolFlags::SEALED
}
