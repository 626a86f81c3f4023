//! Constructors (written, primary and implied), finalizers, and the initializers that constructors run.

use rclr_syntax::Name;
use rclr_syntax::ast::{self, Modifiers};

use super::members::MemberBuilder;
use super::modifiers::ACCESS;
use super::{InitialValue, Initializer, MethodCode, Scope};
use crate::{
    Accessibility, Compilation, FieldId, Header, MethodId, MethodKind, Origin, Signature, SpecialType, SymbolFlags,
    TypeDefId, TypeDefKind,
};

impl MemberBuilder<'_> {
    pub fn constructor(&mut self, outer: Scope, member: &'static ast::Member, syntax: &'static ast::Constructor) {
        let (name, kind, extra) = match member.modifiers.contains(Modifiers::STATIC) {
            true => (".cctor", MethodKind::StaticConstructor, Modifiers::STATIC),
            false => (".ctor", MethodKind::Constructor, Modifiers::PARTIAL),
        };
        let allowed = ACCESS | Modifiers::EXTERN | Modifiers::UNSAFE | extra;
        let modifiers = self.cx.allow_modifiers(member.modifiers, allowed, "a constructor", syntax.name.span);
        let mut header = self.header(Name::new(name), syntax.name.span, modifiers);
        if kind == MethodKind::StaticConstructor {
            header.access = Accessibility::Private;
        }
        let (method, scope) = self.cx.new_source_method(header, kind, outer, member);
        let code = match &syntax.body {
            Some(body) => MethodCode::Constructor { initializer: syntax.initializer.as_ref(), body: Some(body) },
            None => MethodCode::None,
        };
        self.finish_method(method, self.cx.bind_signature(scope, None, &syntax.parameters), code);
    }

    /// `~C()` is an override of `object.Finalize`.
    pub fn finalizer(
        &mut self,
        outer: Scope,
        member: &'static ast::Member,
        name: ast::Ident,
        body: &'static Option<ast::Body>,
    ) {
        let modifiers =
            self.cx.allow_modifiers(member.modifiers, Modifiers::EXTERN | Modifiers::UNSAFE, "a finalizer", name.span);
        let is_root = self.cx.def_is_special(self.owner, SpecialType::Object);
        let slot = if is_root { Modifiers::VIRTUAL } else { Modifiers::OVERRIDE };
        let header = self.header(Name::new("Finalize"), name.span, modifiers | Modifiers::PROTECTED | slot);
        let (method, _) = self.cx.new_source_method(header, MethodKind::Destructor, outer, member);
        self.add_method(method, Signature::new(Vec::new(), self.cx.void()), MethodCode::of(body));
    }

    /// A constructor that nobody wrote is as accessible as it can usefully be.
    pub fn implied_constructor_header(&self) -> Header {
        let access = if self.owner_header().is_abstract() { Accessibility::Protected } else { Accessibility::Public };
        self.implied_header(".ctor", access, SymbolFlags::empty())
    }

    pub fn primary_constructor(&mut self) {
        let cx = self.cx;
        let mut parts = self.source.parts.iter().filter_map(|part| Some((part, part.syntax.parameters.as_ref()?)));
        let Some((part, params)) = parts.next().filter(|_| self.kind() != TypeDefKind::Interface) else { return };
        for (other, _) in parts {
            cx.error(8863, other.syntax.name.span, "only one part of a type may have a parameter list");
        }
        let span = part.syntax.name.span;
        let header = Header { span, origin: Origin::Source, ..self.implied_constructor_header() };
        let method = cx.new_method(header, MethodKind::Constructor, Vec::new());
        let scope = cx.set_scope(method, part.scope);
        cx.attach_targeted(scope, &part.member.attributes, "method", method.into());
        let targets: &[_] = if part.syntax.is_record { &["param", "property", "field"] } else { &["param"] };
        let signature = Signature::new(cx.bind_params(scope, params, targets), cx.void());
        let base_span = part.syntax.bases.first().map_or(span, |base| base.span);
        let base_arguments = part.syntax.base_arguments.as_deref();
        self.add_method(method, signature, MethodCode::PrimaryConstructor { base_arguments, base_span });
        self.source.primary_constructor.set(Some(method));
    }

    /// Adds the instance constructor of a class that declares none, and a static one to run static initializers.
    pub fn default_constructors(&mut self) {
        let cx = self.cx;
        let is_instantiable = self.kind() == TypeDefKind::Class && !self.owner_header().is_static();
        let needs_instance =
            is_instantiable && self.methods_named(".ctor").all(|method| cx.is_copy_constructor(method));
        let has_static_values = self.initializers.iter().any(|initializer| cx.header(initializer.field).is_static());
        let needs_static = has_static_values && self.methods_named(".cctor").next().is_none();
        let instance = (self.implied_constructor_header(), MethodKind::Constructor);
        let of_type =
            (self.implied_header(".cctor", Accessibility::Private, SymbolFlags::STATIC), MethodKind::StaticConstructor);
        for (header, kind) in needs_instance.then_some(instance).into_iter().chain(needs_static.then_some(of_type)) {
            let code = MethodCode::Constructor { initializer: None, body: None };
            self.members.push(cx.new_implied_method(header, kind, Signature::new(Vec::new(), cx.void()), code).into());
        }
    }
}

impl Compilation {
    /// The static or instance initializers of `def` in order, captured primary constructor parameters first.
    pub fn initializers(&self, def: TypeDefId, is_static: bool) -> Vec<Initializer> {
        self.members(def);
        let Some(source) = self.source_type(def) else { return Vec::new() };
        let captures = source.captures.borrow().clone().into_iter().map(|(index, field)| Initializer {
            field,
            value: InitialValue::Parameter(index),
            scope: self.type_scope(def),
            span: self.header(field).span,
        });
        let all = captures.chain(source.initializers.get().into_iter().flatten().copied());
        all.filter(|initializer| self.header(initializer.field).is_static() == is_static).collect()
    }

    pub fn primary_constructor(&self, def: TypeDefId) -> Option<MethodId> {
        self.members(def);
        self.source_type(def)?.primary_constructor.get()
    }

    /// Whether `method` is the constructor with which a record class copies itself.
    pub fn is_copy_constructor(&self, method: MethodId) -> bool {
        let owner = self.type_def(self.owner(method));
        let copies = |param: &crate::Param| {
            !param.ref_kind.is_by_ref() && self.is_identical(param.ty, self.self_type(self.owner(method)))
        };
        self.method(method).kind == MethodKind::Constructor
            && owner.kind == TypeDefKind::Class
            && owner.header.has(SymbolFlags::RECORD)
            && matches!(&self.method_signature(method).params[..], [only] if copies(only))
    }

    /// The field for a primary constructor parameter that a member's body uses. Since any body may ask for one, the
    /// primary constructor is bound last.
    pub fn capture_parameter(&self, def: TypeDefId, index: usize) -> FieldId {
        self.captured_parameter(def, index).unwrap_or_else(|| {
            let (source, constructor) =
                self.source_type(def).zip(self.primary_constructor(def)).expect("it has the parameter");
            let param = &self.method_signature(constructor).params[index];
            let flags = SymbolFlags::COMPILER_GENERATED | (self.header(def).flags & SymbolFlags::READONLY);
            let (name, span) = (format!("<{}>P", param.name), self.param(param.id).span);
            let field = self.new_field(Header::synthesized(def, &name, Accessibility::Private, flags, span), param.ty);
            source.captures.borrow_mut().insert(index, field);
            field
        })
    }

    /// The field of a primary constructor parameter that has been captured.
    pub fn captured_parameter(&self, def: TypeDefId, index: usize) -> Option<FieldId> {
        self.source_type(def)?.captures.borrow().get(&index).copied()
    }
}
