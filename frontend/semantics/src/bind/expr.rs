//! The dispatch on the kind of an expression, and the kinds that are too small for a module of their own.

use rclr_syntax::ast::{self, ExprKind as Syntax};
use rclr_syntax::{Span, with_stack};

use super::{Binder, Context, Meaning, Operand, Overflow, Use};
use crate::bound::{Expr, ExprKind};
use crate::{Constant, NamespaceOrType, TypeId, WellKnownType};

impl Binder<'_> {
    /// A value with a type of its own.
    pub(super) fn bind_value(&mut self, syntax: &'static ast::Expr) -> Expr {
        let operand = self.bind_operand(syntax);
        self.natural(operand)
    }

    /// A value, converted implicitly.
    pub(super) fn bind_converted(&mut self, syntax: &'static ast::Expr, ty: TypeId) -> Expr {
        let operand = self.bind_operand(syntax);
        self.convert(operand, ty)
    }

    /// A value that can be read, and that may still be waiting for a type.
    pub(super) fn bind_operand(&mut self, syntax: &'static ast::Expr) -> Operand {
        let operand = self.bind_unchecked(syntax);
        self.readable(operand)
    }

    /// An expression that is about to be assigned, passed by reference or the like.
    pub(super) fn bind_place(&mut self, syntax: &'static ast::Expr, purpose: Use) -> Expr {
        let operand = self.bind_unchecked(syntax);
        self.place(operand, purpose)
    }

    /// Anything but a type or a namespace, whether or not it can be read.
    pub(super) fn bind_unchecked(&mut self, syntax: &'static ast::Expr) -> Operand {
        let meaning = self.bind_meaning(syntax);
        self.value_of(meaning)
    }

    pub(super) fn value_of(&mut self, meaning: Meaning) -> Operand {
        match meaning {
            Meaning::Value(operand) => operand,
            Meaning::Type(ty, span) if self.cx.has_error(ty) => self.bad(span).into(),
            Meaning::Type(ty, span) => {
                self.fail(119, span, format!("`{}` is a type, but a value is needed here", self.cx.display(ty))).into()
            }
            Meaning::Namespace(namespace, span) => {
                let name = self.cx.namespace(namespace).full_name;
                self.fail(118, span, format!("`{name}` is a namespace, but a value is needed here")).into()
            }
        }
    }

    pub(super) fn bind_meaning(&mut self, syntax: &'static ast::Expr) -> Meaning {
        match self.dispatch(syntax) {
            Meaning::Value(value)
                if let Some(error) = value.ty(self.cx).and_then(|ty| self.cx.check_size(ty, syntax.span)) =>
            {
                self.fail_with(error).into()
            }
            meaning => meaning,
        }
    }

    fn dispatch(&mut self, syntax: &'static ast::Expr) -> Meaning {
        with_stack(|| match &syntax.kind {
            _ if let Some(ty) = self.unbound_type_in_nameof(syntax) => Meaning::Type(ty, syntax.span),
            Syntax::Name(name) => self.bind_simple_name(name, false),
            Syntax::Member { target, name } => self.bind_member_access(target, name, false, syntax.span),
            Syntax::AliasQualified { alias, name } => {
                let found = self.cx.bind_alias_qualified(self.type_scope(), *alias, name, &mut self.diagnostics);
                Meaning::of(found, syntax.span)
            }
            Syntax::PredefinedType(keyword) => Meaning::Type(self.cx.predefined_type(*keyword), syntax.span),
            _ => Meaning::Value(self.bind_untyped(syntax)),
        })
    }

    /// The expressions that may have to wait for a type.
    fn bind_untyped(&mut self, syntax: &'static ast::Expr) -> Operand {
        let span = syntax.span;
        match &syntax.kind {
            Syntax::NullForgiving(inner) if matches!(inner.without_parentheses().kind, Syntax::NullForgiving(_)) => {
                self.fail(8715, span, "one `!` is enough").into()
            }
            Syntax::Parenthesized(inner) | Syntax::NullForgiving(inner) => self.bind_unchecked(inner),
            Syntax::Checked { is_checked, operand } => self.bind_checked(*is_checked, operand),
            Syntax::Default(None) => Operand::Default(span),
            Syntax::PointerMember { target, name } => self.bind_pointer_member(target, name, false, span),
            Syntax::AddressOf(operand) => self.bind_address_of(operand, span),
            Syntax::Lambda(lambda) => self.bind_lambda(lambda, span),
            Syntax::Literal(literal) => self.bind_literal(literal, span),
            Syntax::Interpolated(parts) => self.bind_interpolation(parts, span),
            Syntax::Tuple(elements) => self.bind_tuple(elements, span),
            Syntax::Binary { .. } => self.bind_binary(syntax),
            Syntax::Conditional { condition, when_true, when_false } => {
                self.bind_conditional(condition, [when_true, when_false], span)
            }
            Syntax::Switch { operand, keyword, arms } => self.bind_switch_expression(operand, *keyword, arms, span),
            Syntax::New(creation) => self.bind_object_creation(creation, span),
            Syntax::StackAlloc(allocation) => self.bind_stackalloc(allocation, span),
            Syntax::Collection(elements) => self.bind_collection(elements, span),
            _ => self.bind_typed(syntax).into(),
        }
    }

    fn bind_typed(&mut self, syntax: &'static ast::Expr) -> Expr {
        let span = syntax.span;
        match &syntax.kind {
            Syntax::This => self.bind_this(span),
            Syntax::Base => self.fail(175, span, "`base` can only be followed by a member or an index"),
            Syntax::BackingField => self.bind_backing_field(span),
            Syntax::Call { target, parenthesis, arguments } => self.bind_call(target, *parenthesis, arguments, span),
            Syntax::Index { target, arguments } => self.bind_element_access(target, arguments, span),
            Syntax::ConditionalAccess { receiver, access } => self.bind_conditional_access(receiver, access, span),
            Syntax::ConditionalReceiver => self.conditional_receiver.take().unwrap_or_else(|| self.bad(span)),
            Syntax::Dereference(pointer) => self.bind_dereference(pointer, span),
            Syntax::Await(operand) => self.bind_await(operand, span),
            Syntax::Cast { ty, operand } => self.bind_cast(ty, operand, span),
            Syntax::TypeOf(ty) => self.bind_typeof(ty, span),
            Syntax::SizeOf(ty) => self.bind_sizeof(ty, span),
            Syntax::MakeReference(variable) => self.bind_make_reference(variable, span),
            Syntax::Referenced(reference, ty) => self.bind_referenced(reference, ty, span),
            Syntax::ReferencedType(reference) => self.bind_referenced_type(reference, span),
            Syntax::Default(Some(ty)) => self.bind_default(ty, span),
            Syntax::Declaration { .. } => self.fail(8185, span, "a variable cannot be declared here"),
            Syntax::Ref(_) => self.fail(1525, span, "`ref` cannot start an expression here"),
            Syntax::ArrayInitializer(_) => self.fail(623, span, "`{ ... }` can only initialize an array variable"),
            Syntax::Throw(_) => self.fail(8115, span, "a `throw` cannot be used as a value here"),
            Syntax::Unary { op, operand } => self.bind_unary(*op, operand, span),
            Syntax::Increment { op, is_postfix, operand } => self.bind_increment(*op, *is_postfix, operand, span),
            Syntax::Assign { op, target, value } => self.bind_assignment(*op, target, value, span),
            Syntax::FromEnd(operand) => self.bind_from_end(operand, span),
            Syntax::Range { start, end } => self.bind_range(start.as_deref(), end.as_deref(), span),
            Syntax::Is { operand, pattern } => self.bind_is(operand, pattern, span),
            Syntax::As { operand, ty } => self.bind_as(operand, ty, span),
            Syntax::With { operand, initializer } => self.bind_with(operand, initializer, span),
            Syntax::NewArray(creation) => self.bind_array_creation(creation, span),
            Syntax::NewAnonymous(members) => self.bind_anonymous_object(members, span),
            Syntax::Query(query) => self.bind_query(query, span),
            // A syntax error, which has been reported.
            _ => self.bad(span),
        }
    }

    fn bind_checked(&mut self, is_checked: bool, operand: &'static ast::Expr) -> Operand {
        let overflow = if is_checked { Overflow::Checked } else { Overflow::Unchecked };
        self.with_context(Context { overflow, ..self.context }, |binder| binder.bind_unchecked(operand))
    }

    fn bind_cast(&mut self, ty: &ast::Type, operand: &'static ast::Expr, span: Span) -> Expr {
        let (ty, operand) = (self.bind_type(ty), self.bind_operand(operand));
        if self.cx.is_static_class(ty) {
            return self.fail(716, span, format!("nothing converts to the static class `{}`", self.cx.display(ty)));
        }
        self.cast(operand, ty, span)
    }

    fn bind_typeof(&mut self, syntax: &ast::Type, span: Span) -> Expr {
        let cx = self.cx;
        let scope = crate::Scope { is_unsafe: true, ..self.type_scope() };
        let (ty, is_unbound) = cx.bind_maybe_unbound_type(scope, syntax, &mut self.diagnostics);
        if ty == TypeId::DYNAMIC {
            return self.fail(1962, span, "`typeof` cannot be applied to `dynamic`");
        }
        self.forbid_annotation(syntax, ty, 8639);
        let ty = cx.def_of(ty).filter(|_| is_unbound).map_or(ty, |def| cx.named_type(def, &[]));
        Expr::new(ExprKind::TypeOf(ty), cx.well_known_type(WellKnownType::Type, &[], span), span)
    }

    fn bind_default(&mut self, ty: &ast::Type, span: Span) -> Expr {
        let ty = self.bind_type(ty);
        self.default_of(ty, span)
    }

    /// `default(ty)`, which is a constant for a simple type, an enum or a reference type.
    pub(super) fn default_of(&self, ty: TypeId, span: Span) -> Expr {
        let cx = self.cx;
        let constant = match cx.is_reference_type(ty) && !cx.is_type_param(ty) {
            true => Some(Constant::Null),
            false => cx.special_type(cx.strip_enum(ty)).and_then(Constant::zero),
        };
        constant.map_or_else(|| Expr::new(ExprKind::Default, ty, span), |value| Expr::literal(value, ty, span))
    }
}

impl crate::Compilation {
    /// The definition, if `ty` is the operand of a `typeof(List<>)`: a generic type without any arguments.
    pub fn unbound_definition(&self, ty: TypeId) -> Option<crate::TypeDefId> {
        self.def_of(ty).filter(|&def| self.type_args(ty).is_empty() && !self.type_def(def).all_type_params.is_empty())
    }
}

impl Meaning {
    pub(super) fn of(found: NamespaceOrType, span: Span) -> Self {
        match found {
            NamespaceOrType::Namespace(namespace) => Self::Namespace(namespace, span),
            NamespaceOrType::Type(ty) => Self::Type(ty, span),
        }
    }
}
