//! Rules for methods, constructors and finalizers, and the modifiers that methods share with properties and events.

use rclr_syntax::Diagnostic;
use rclr_syntax::ast::{self, MemberKind, Modifiers};

use super::{Checker, Violation, first_violation};
use crate::declare::ACCESS;
use crate::{Accessibility, Member, MethodId, MethodKind, RefKind, SymbolFlags, TypeDefKind, WellKnownType};

impl Checker<'_> {
    pub(super) fn check_method(&self, method: MethodId) {
        let cx = self.cx;
        if cx.primary_constructor(self.def) == Some(method) {
            return self.check_primary_constructor(method);
        }
        let Some(syntax) = cx.member_syntax(method) else { return };
        let (params, body) = match &syntax.kind {
            MemberKind::Method(syntax) => (&syntax.parameters[..], &syntax.body),
            MemberKind::Operator(syntax) => (&syntax.parameters[..], &syntax.body),
            MemberKind::Constructor(syntax) => (&syntax.parameters[..], &syntax.body),
            MemberKind::Finalizer { body, .. } => (&[][..], body),
            _ => return,
        };
        let violation = self.modifier_violation(method.into()).or_else(|| self.body_violation(method, body.is_some()));
        let violation = violation.or_else(|| match &syntax.kind {
            MemberKind::Method(_) => self.partial_violation(method).or_else(|| self.result_violation(method)),
            MemberKind::Operator(operator) => self.operator_violation(method, operator),
            MemberKind::Constructor(constructor) => self.constructor_violation(method, constructor),
            MemberKind::Finalizer { name, .. } => first_violation! {
                name.name != self.definition.header.name => 574, "a finalizer must have the name of its class";
            },
            _ => None,
        });
        self.report(cx.header(method).span, violation);
        self.check_function(method, params);
        self.check_extension_method(method);
    }

    pub(super) fn check_local_function(&self, function: MethodId) {
        let Some(MemberKind::Method(syntax)) = self.cx.member_syntax(function).map(|member| &member.kind) else {
            return;
        };
        let violation = self
            .result_violation(function)
            .or_else(|| self.body_violation(function, true).filter(|_| syntax.body.is_some()));
        self.report(syntax.name.span, violation);
        self.check_function(function, &syntax.parameters);
        if self.cx.is_extension_method(function) || syntax.parameters.first().is_some_and(|param| param.is_this) {
            self.cx.error(1106, syntax.name.span, "a local function cannot be an extension method");
        }
    }

    fn check_function(&self, method: MethodId, params: &[ast::Parameter]) {
        let cx = self.cx;
        self.check_type_params(method.into(), &cx.method(method).type_params);
        self.check_parameters(&cx.method_signature(method).params, params, Some(method));
        self.check_foreign_code(method);
    }

    /// An `extern` method is implemented by the runtime, which has natives only for the core library.
    pub(super) fn check_foreign_code(&self, method: MethodId) {
        let (cx, header) = (self.cx, self.cx.header(method));
        if let Some(span) = cx.attribute_span(method.into(), WellKnownType::DllImportAttribute) {
            match header.is_static() && header.has(SymbolFlags::EXTERN) {
                true => cx.report(Diagnostic::unsupported(span, "calling native libraries")),
                false => cx.error(601, span, "`[DllImport]` is for a method that is static and extern"),
            }
        } else if header.has(SymbolFlags::EXTERN) && cx.attribute_uses(method.into()).is_empty() {
            let code = if cx.method(method).kind == MethodKind::Constructor { 824 } else { 626 };
            cx.warn(code, header.span, "this is `extern`, but no attribute says where its code is");
        }
    }

    /// The combinations of modifiers that a method, a property or an event cannot have (§15.6.1).
    pub(super) fn modifier_violation(&self, member: Member) -> Option<Violation> {
        let header = self.cx.header(member);
        // Modifiers that do not apply at all were reported, and are not among the flags.
        let has = |modifier, flag| self.written(member).contains(modifier) && header.has(flag);
        let is_virtual = has(Modifiers::VIRTUAL, SymbolFlags::VIRTUAL);
        let is_abstract = has(Modifiers::ABSTRACT, SymbolFlags::ABSTRACT);
        let is_override = has(Modifiers::OVERRIDE, SymbolFlags::OVERRIDE);
        let is_sealed =
            self.written(member).contains(Modifiers::SEALED) && (header.is_sealed() || self.is(TypeDefKind::Interface));
        let is_dispatched = is_virtual || is_abstract || is_override;
        let (name, owner, in_interface) = (header.name, &self.definition.header, self.is(TypeDefKind::Interface));
        let is_explicit = header.has(SymbolFlags::EXPLICIT_IMPLEMENTATION);
        first_violation! {
            is_dispatched && header.access == Accessibility::Private && !is_explicit =>
                621, "`{name}` is private, so it cannot be virtual, abstract or an override";
            is_dispatched && header.is_static() && !in_interface =>
                112, "`{name}` is static, so it cannot be virtual, abstract or an override";
            is_override && header.has(SymbolFlags::NEW | SymbolFlags::VIRTUAL) =>
                113, "`{name}` is an override, so it cannot be `new` or `virtual`";
            is_sealed && !is_override && (!in_interface || is_dispatched) =>
                238, "`{name}` is not an override, so it cannot be sealed";
            is_abstract && header.has(SymbolFlags::EXTERN) => 180, "`{name}` cannot be both abstract and extern";
            is_abstract && is_sealed => 502, "`{name}` cannot be both abstract and sealed";
            is_abstract && is_virtual => 503, "`{name}` is abstract, which already makes it virtual";
            header.is_static() && header.has(SymbolFlags::READONLY) =>
                8657, "`{name}` is static, so it has no `this` to keep read-only";
            is_abstract && !owner.is_abstract() && !owner.is_static() =>
                513, "`{name}` is abstract, so its class must be abstract too";
            is_virtual && owner.is_sealed() => 549, "`{name}` is virtual, but its class is sealed";
            header.has(SymbolFlags::PARTIAL) && is_abstract => 750, "a partial member cannot be abstract";
            header.has(SymbolFlags::PARTIAL) && is_explicit =>
                754, "a partial member cannot be an explicit implementation";
            header.has(SymbolFlags::PARTIAL) && !owner.has(SymbolFlags::PARTIAL) =>
                751, "a partial member must be in a partial type";
        }
    }

    pub(super) fn body_violation(&self, method: MethodId, has_body: bool) -> Option<Violation> {
        let header = self.cx.header(method);
        let shown = || self.cx.display_member(method);
        let (code, rule) = match has_body {
            true if header.has(SymbolFlags::EXTERN) => (179, "is extern, so it cannot have a body"),
            true if header.is_abstract() => (500, "is abstract, so it cannot have a body"),
            false if header.has(SymbolFlags::ASYNC) => (1994, "has no body, so it cannot be async"),
            false if !header.has(SymbolFlags::EXTERN | SymbolFlags::ABSTRACT | SymbolFlags::PARTIAL) => {
                (501, "needs a body, since it is not abstract, extern or partial")
            }
            _ => return None,
        };
        Some((code, format!("`{}` {rule}", shown())))
    }

    /// A partial method without an accessibility may vanish, so nothing can depend on its being called.
    fn partial_violation(&self, method: MethodId) -> Option<Violation> {
        let (header, signature) = (self.cx.header(method), self.cx.method_signature(method));
        let may_vanish = header.has(SymbolFlags::PARTIAL) && !self.written(method).intersects(ACCESS);
        let extended =
            Modifiers::VIRTUAL | Modifiers::OVERRIDE | Modifiers::SEALED | Modifiers::NEW | Modifiers::EXTERN;
        first_violation! {
            may_vanish && !self.cx.is_void(signature.return_type) =>
                8796, "a partial method that returns a value must state its accessibility";
            may_vanish && self.written(method).intersects(extended) =>
                8798, "with these modifiers, a partial method must state its accessibility";
            may_vanish && signature.params.iter().any(|param| param.ref_kind == RefKind::Out) =>
                8797, "a partial method with `out` parameters must state its accessibility";
        }
    }

    fn result_violation(&self, method: MethodId) -> Option<Violation> {
        let cx = self.cx;
        let signature = cx.method_signature(method);
        let (returns, is_async) = (signature.return_type, cx.header(method).has(SymbolFlags::ASYNC));
        if cx.header(method).name == "Finalize"
            && signature.params.is_empty()
            && cx.is_void(returns)
            && !cx.header(method).is_override()
        {
            cx.warn(465, cx.header(method).span, "a method called `Finalize` may be mistaken for a finalizer");
        }
        first_violation! {
            cx.is_static_class(returns) && !self.is(TypeDefKind::Interface) =>
                722, "a static class has no values to return";
            cx.is_restricted(returns) => 1599, "a value of this type cannot be returned";
            is_async && !self.can_be_async_result(method, returns) =>
                1983, "an async method returns `void`, a task, or an async enumerable";
            is_async && signature.params.iter().any(|param| param.ref_kind.is_by_ref()) =>
                1988, "an async method cannot take a parameter by reference";
            is_async && signature.params.iter().any(|param| cx.is_pointer(param.ty)) =>
                4005, "an async method cannot take a pointer";
            is_async && signature.params.iter().any(|param| cx.may_be_ref_struct(param.ty)) =>
                4012, "an async method cannot take a ref struct";
            is_async && signature.return_ref.is_by_ref() => 1073, "an async method cannot return by reference";
        }
    }

    fn can_be_async_result(&self, method: MethodId, ty: crate::TypeId) -> bool {
        use WellKnownType::{AsyncMethodBuilderAttribute, IAsyncEnumerable, IAsyncEnumerator, Task, TaskT, Void};
        let cx = self.cx;
        ty.is_error()
            || [Void, Task, TaskT, IAsyncEnumerable, IAsyncEnumerator]
                .into_iter()
                .any(|known| cx.is_well_known(ty, known))
            || cx.def_of(ty).is_some_and(|def| cx.has_attribute(def, AsyncMethodBuilderAttribute))
            || cx.has_attribute(method, AsyncMethodBuilderAttribute)
    }

    fn constructor_violation(&self, method: MethodId, syntax: &ast::Constructor) -> Option<Violation> {
        let cx = self.cx;
        let header = cx.header(method);
        let is_static = header.is_static();
        let calls_base = syntax.initializer.as_ref().is_some_and(|initializer| initializer.is_base);
        let calls_this = syntax.initializer.is_some() && !calls_base;
        let in_struct = self.is(TypeDefKind::Struct);
        let has_primary = cx.primary_constructor(self.def).is_some();
        first_violation! {
            is_static && self.written(method).intersects(ACCESS) => 515, "a static constructor takes no accessibility";
            is_static && !syntax.parameters.is_empty() => 132, "a static constructor takes no parameters";
            is_static && syntax.initializer.is_some() => 514, "a static constructor cannot call another constructor";
            in_struct && calls_base => 522, "a struct has no base constructor to call";
            in_struct && !is_static && syntax.parameters.is_empty() && header.access != Accessibility::Public =>
                8958, "a struct's parameterless constructor must be public";
            header.has(SymbolFlags::EXTERN) && syntax.initializer.is_some() =>
                8091, "an extern constructor cannot call another";
            has_primary && !is_static && !calls_this
                && !cx.is_copy_constructor(method) && !header.has(SymbolFlags::EXTERN) =>
                8862, "beside a primary constructor, every other must call `this(...)`";
        }
    }

    fn check_primary_constructor(&self, method: MethodId) {
        let cx = self.cx;
        let parts = cx.source_type(self.def).into_iter().flat_map(|source| &source.parts);
        let syntax = parts.filter_map(|part| part.syntax.parameters.as_deref()).next().unwrap_or(&[]);
        let signature = cx.method_signature(method);
        self.check_parameters(&signature.params, syntax, Some(method));
        self.check_exposed_signature(signature, method.into(), [50, 51]);
        if self.definition.header.is_static() {
            cx.error(710, cx.header(method).span, "a static class has no instance constructors");
        }
        for param in syntax.iter().filter(|_| self.definition.header.has(SymbolFlags::RECORD)) {
            if matches!(param.ref_kind, RefKind::Ref | RefKind::Out) {
                cx.error(631, param.span, "a record's parameters cannot be `ref` or `out`");
            }
        }
    }
}
