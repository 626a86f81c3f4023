//! Expressions that make something new (§12.8.17): objects and delegates here, and the other kinds in submodules.

mod anonymous;
mod arrays;
mod collections;
mod initializers;
mod stackalloc;

pub(crate) use collections::{CollectionElement, OpenCollections, UnboundCollection};
use rclr_syntax::{Diagnostic, Span, ast};
pub(crate) use stackalloc::UnboundStackAlloc;

use super::{Argument, Binder, Operand};
use crate::bound::*;
use crate::{Constant, MethodRef, RefKind, TypeId, TypeKind, WellKnownType};

/// `new(arguments) { initializer }`, waiting for its type.
#[derive(Clone)]
pub(crate) struct UnboundNew {
    arguments: Vec<Argument>,
    initializer: Option<&'static ast::Initializer>,
    /// Where the initializer is to be bound.
    scope: super::scope::ScopeId,
    pub span: Span,
}

impl Binder<'_> {
    pub(crate) fn bind_object_creation(&mut self, syntax: &'static ast::ObjectCreation, span: Span) -> Operand {
        let ty = syntax.ty.as_ref().map(|ty| (self.bind_type(ty), ty));
        ty.iter().for_each(|&(ty, syntax)| self.forbid_annotation(syntax, ty, 8628));
        let arguments = self.bind_arguments(&syntax.arguments);
        let initializer = syntax.initializer.as_ref();
        match ty {
            None => Operand::New(Box::new(UnboundNew { arguments, initializer, scope: self.scope, span })),
            Some((_, syntax)) if matches!(syntax.kind, ast::TypeKind::Tuple(_)) => self
                .fail(8181, syntax.span, "a tuple is made by writing its elements in parentheses, without `new`")
                .into(),
            Some((ty, syntax)) => self.create_object(ty, arguments, initializer, syntax.span, span).into(),
        }
    }

    pub(crate) fn convert_new(&mut self, unbound: UnboundNew, target: TypeId) -> Expr {
        let UnboundNew { arguments, initializer, scope, span } = unbound;
        let ty = self.cx.strip_nullable(target);
        if self.cx.is_array(ty) || self.cx.is_pointer(ty) || ty == TypeId::DYNAMIC {
            return self.fail(8752, span, format!("`new()` cannot make a `{}`", self.cx.display(ty)));
        }
        let outer = std::mem::replace(&mut self.scope, scope);
        let object = self.create_object(ty, arguments, initializer, span, span);
        self.scope = outer;
        self.convert(object.into(), target)
    }

    fn create_object(
        &mut self,
        ty: TypeId,
        arguments: Vec<Argument>,
        initializer: Option<&'static ast::Initializer>,
        type_span: Span,
        span: Span,
    ) -> Expr {
        let object = Expr { span, ..self.construct(ty, arguments, type_span, span) };
        if let ExprKind::New { constructor, .. } = &object.kind {
            self.check_required_members(ty, Some(*constructor), initializer, type_span);
        } else if matches!(object.kind, ExprKind::Default) {
            self.check_required_members(ty, None, initializer, type_span);
        }
        match initializer {
            Some(initializer) if self.cx.is_delegate(ty) => {
                self.fail(1958, initializer.span, "a delegate takes no initializer")
            }
            Some(initializer) => self.initialize(object, initializer, span),
            None => object,
        }
    }

    /// `new T(arguments)`
    fn construct(&mut self, ty: TypeId, arguments: Vec<Argument>, type_span: Span, span: Span) -> Expr {
        let cx = self.cx;
        let name = || cx.display(ty);
        let (code, message) = match cx.kind(ty) {
            _ if cx.has_error(ty) => return self.bad_with(arguments.into_iter().map(|argument| argument.value), span),
            TypeKind::Param(_) if !arguments.is_empty() => {
                (417, format!("the type parameter `{}` can only be created without arguments", name()))
            }
            TypeKind::Param(param) if cx.constraints(param).constructor || cx.is_value_type(ty) => {
                return Expr::new(ExprKind::NewTypeParameter, ty, span);
            }
            TypeKind::Param(_) => (304, format!("`{}` needs the constraint `new()` before it can be created", name())),
            TypeKind::Named { .. } if cx.is_delegate(ty) => return self.construct_delegate(ty, arguments, span),
            TypeKind::Named { .. } if cx.is_static_class(ty) => {
                (712, format!("`{}` is a static class, so it has no instances", name()))
            }
            TypeKind::Named { def, .. }
                if cx.is_interface(ty) && cx.has_attribute(def, WellKnownType::CoClassAttribute) =>
            {
                return self.fail_with(Diagnostic::unsupported(span, "COM classes"));
            }
            TypeKind::Named { .. } if cx.is_abstract(ty) => {
                let what = if cx.is_interface(ty) { "an interface" } else { "abstract" };
                (144, format!("`{}` is {what}, so only a type derived from it can be created", name()))
            }
            TypeKind::Named { .. } if arguments.is_empty() && self.has_implicit_constructor(ty) => {
                let constant = cx.special_type(cx.strip_enum(ty)).and_then(Constant::zero);
                return Expr { kind: ExprKind::Default, ty, span, constant };
            }
            TypeKind::Named { .. } => {
                let Some((constructor, arguments)) = self.resolve_constructor(ty, arguments, type_span) else {
                    return self.bad(span);
                };
                return Expr::new(ExprKind::New { constructor, arguments }, ty, span);
            }
            TypeKind::Pointer(_) | TypeKind::FunctionPointer(_) => {
                (1919, format!("the pointer type `{}` has no constructor", name()))
            }
            _ => (8386, format!("`new` cannot make a `{}` like this", name())),
        };
        self.fail(code, span, message)
    }

    /// A struct that declares no parameterless constructor has one that gives its default value.
    fn has_implicit_constructor(&self, ty: TypeId) -> bool {
        self.cx.is_value_type(ty)
            && self.cx.constructors(ty).all(|constructor| !self.cx.signature(constructor).params.is_empty())
    }

    fn construct_delegate(&mut self, ty: TypeId, mut arguments: Vec<Argument>, span: Span) -> Expr {
        match arguments.pop() {
            Some(Argument { value, ref_kind: RefKind::None, .. }) if arguments.is_empty() => {
                self.delegate_from(value, ty, span)
            }
            Some(last) => self.fail(
                149,
                arguments.first().unwrap_or(&last).span,
                "a delegate is made from one method, lambda or other delegate",
            ),
            None => self.fail(1729, span, format!("`{}` needs a method to call", self.cx.display(ty))),
        }
    }

    fn check_required_members(
        &mut self,
        ty: TypeId,
        constructor: Option<MethodRef>,
        initializer: Option<&ast::Initializer>,
        span: Span,
    ) {
        let required = self.cx.required_members(ty);
        if required.is_empty() || constructor.is_some_and(|constructor| self.cx.sets_required_members(constructor.def))
        {
            return;
        }
        let written = match initializer.map(|initializer| &initializer.kind) {
            Some(ast::InitializerKind::Object(members)) => members.as_slice(),
            _ => &[],
        };
        for (member, owner) in required {
            let name = self.cx.header(member).name;
            let sets_it = |it: &&ast::MemberInitializer| match it.target {
                ast::InitializerTarget::Member(target) => target.name == name,
                _ => false,
            };
            let member = self.cx.display_member_of(member, owner);
            match written.iter().find(sets_it).map(|it| &it.value) {
                Some(ast::InitializerValue::Expr(_)) => {}
                Some(ast::InitializerValue::Nested(nested)) => {
                    self.error(9036, nested.span, format!("`{member}` is required, so it needs a value of its own"))
                }
                None => self.error_with_hint(
                    9035,
                    span,
                    format!("`{member}` is required, and nothing sets it"),
                    &format!("add `{{ {name} = ... }}`"),
                ),
            }
        }
    }
}
