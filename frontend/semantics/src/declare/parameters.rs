//! Parameter lists and signatures (§15.6.2), for members, local functions and lambdas alike.

use rclr_syntax::ast::{self, Modifiers};
use rclr_syntax::{Diagnostic, Span};

use super::constants::DefaultValue;
use super::modifiers::flags_of;
use super::{MethodCode, Scope};
use crate::{
    Accessibility, Compilation, CustomModifier, Header, Lazy, MethodId, MethodKind, Origin, Param, ParamDef,
    ParamFlags, RefKind, Signature, Symbol, TypeId, WellKnownType,
};

impl Compilation {
    /// A lambda's parameter, whose type is written or inferred. Its default value and attributes come from the syntax.
    pub fn declare_lambda_param(&self, scope: Scope, syntax: &'static ast::Parameter, ty: TypeId) -> Param {
        self.declare_param(scope, syntax, ty, &["param"])
    }

    fn declare_param(&self, scope: Scope, syntax: &'static ast::Parameter, ty: TypeId, targets: &[&str]) -> Param {
        let ast::Ident { name, span } = syntax.name;
        let id = self.push_param(ParamDef { span, origin: Origin::Source, default_value: Lazy::default() });
        self.attach_attributes(scope, &syntax.attributes, id.into(), targets);
        if syntax.default.is_some() {
            self.declarations.default_values.borrow_mut().insert(id, DefaultValue { scope, syntax, ty });
        }
        let is_marked_optional =
            !syntax.attributes.is_empty() && self.has_attribute(id, WellKnownType::OptionalAttribute);
        let mut flags = ParamFlags::empty();
        flags.set(ParamFlags::PARAMS, syntax.is_params);
        flags.set(ParamFlags::THIS, syntax.is_this);
        flags.set(ParamFlags::SCOPED, syntax.is_scoped);
        flags.set(ParamFlags::OPTIONAL, syntax.default.is_some() || is_marked_optional);
        Param { id, name, ty, ref_kind: syntax.ref_kind, flags, modifiers: Vec::new() }
    }

    /// `targets` are the attribute targets that the parameters allow.
    pub(super) fn bind_params(&self, scope: Scope, syntax: &'static [ast::Parameter], targets: &[&str]) -> Vec<Param> {
        let bind = |param: &'static ast::Parameter| {
            let mut ty = param.ty.as_ref().map_or(TypeId::ERROR, |ty| self.bind_declared_type(scope, ty));
            if self.is_void(ty) {
                self.error(1536, param.ty.as_ref().map_or(param.span, |ty| ty.span), "a parameter cannot be `void`");
                ty = TypeId::ERROR;
            }
            self.declare_param(scope, param, ty, targets)
        };
        syntax.iter().map(bind).collect()
    }

    /// Without a `result`, the signature returns `void`.
    pub(super) fn bind_signature(
        &self,
        scope: Scope,
        result: Option<&ast::RefType>,
        params: &'static [ast::Parameter],
    ) -> Signature {
        let return_type = result.map_or_else(|| self.void(), |result| self.bind_declared_type(scope, &result.ty));
        let mut signature = Signature::new(self.bind_params(scope, params, &["param"]), return_type);
        if let Some(result) = result.filter(|result| result.ref_kind.is_by_ref()) {
            if self.is_void(return_type) {
                self.error(1547, result.ty.span, "`void` cannot be returned by reference");
            }
            signature.return_ref = result.ref_kind;
            if result.ref_kind == RefKind::RefReadonly {
                signature.return_modifiers.push(self.required_modifier(WellKnownType::InAttribute, result.ty.span));
            }
        }
        signature
    }

    pub(super) fn required_modifier(&self, known: WellKnownType, span: Span) -> CustomModifier {
        CustomModifier { required: true, ty: self.well_known_type(known, &[], span) }
    }

    /// Marks the `in` parameters of a virtual method, so that a compiler that would write to them cannot override it.
    pub(super) fn mark_readonly_params(&self, signature: &mut Signature, span: Span) {
        for param in signature.params.iter_mut().filter(|param| param.ref_kind.is_readonly()) {
            param.modifiers = vec![self.required_modifier(WellKnownType::InAttribute, span)];
        }
    }

    /// Declares the type parameters of a method or a local function, and gives the method and the scope inside it.
    pub(super) fn new_source_method(
        &self,
        header: Header,
        kind: MethodKind,
        outer: Scope,
        member: &'static ast::Member,
    ) -> (MethodId, Scope) {
        let (type_params, clauses) = match &member.kind {
            ast::MemberKind::Method(method) => (&method.type_parameters[..], &method.constraints[..]),
            _ => (&[][..], &[][..]),
        };
        let method = self.new_method(header, kind, self.new_source_type_params(type_params, 0, true));
        let params = &self.method(method).type_params;
        let scope = self.enter_member(method.into(), self.scope_with_type_params(outer, params), member);
        self.attach_type_params(params, method.into(), scope, type_params, clauses);
        self.attach_attributes(scope, &member.attributes, method.into(), &["method", "return"]);
        self.attach_targeted(scope, &member.attributes, "return", Symbol::Return(method));
        (method, scope)
    }

    /// A local function. [`Self::member_scope`] gives the scope inside it. A mistake in its declaration does not depend
    /// on the types being tried for an enclosing lambda, so it is reported whatever becomes of `errors`.
    pub fn declare_local_function(
        &self,
        scope: Scope,
        member: &'static ast::Member,
        errors: &mut Vec<Diagnostic>,
    ) -> MethodId {
        let ast::MemberKind::Method(syntax) = &member.kind else { unreachable!("a local function parses as a method") };
        let ast::Ident { name, span } = syntax.name;
        let allowed = Modifiers::STATIC | Modifiers::ASYNC | Modifiers::UNSAFE | Modifiers::EXTERN;
        let modifiers = self.allow_modifiers(member.modifiers, allowed, "a local function", span);
        if syntax.body.is_none() && !modifiers.contains(Modifiers::STATIC | Modifiers::EXTERN) {
            errors.push(Diagnostic::error(8112, span, format!("the local function `{name}` needs a body")));
        }
        let (access, flags) = (Accessibility::Private, flags_of(modifiers));
        let header = Header { name, owner: scope.ty, access, flags, span, origin: Origin::Source };
        let (method, inner) = self.new_source_method(header, MethodKind::LocalFunction, scope, member);
        self.set_signature(method, self.bind_signature(inner, Some(&syntax.return_type), &syntax.parameters));
        self.set_code(method, MethodCode::of(&syntax.body));
        self.declarations.local_functions.borrow_mut().push(method);
        method
    }
}
