//! Member access (§12.8.7): `left.name`, where the left is a namespace, a type or a value.

use rclr_syntax::{Name, Span, ast};

use super::{Found, Query};
use crate::bind::calls::Receiver;
use crate::bind::{Binder, Meaning, MethodGroup, Operand};
use crate::bound::{Expr, ExprKind};
use crate::{NamespaceOrType, TypeId};

/// The right side of a member access.
#[derive(Clone, Copy)]
pub(in crate::bind) struct MemberName<'a> {
    pub name: Name,
    pub type_args: &'a [TypeId],
    pub is_invoked: bool,
    pub span: Span,
}

impl MemberName<'_> {
    pub fn new(name: Name, span: Span) -> Self {
        Self { name, type_args: &[], is_invoked: false, span }
    }
}

impl Binder<'_> {
    pub(in crate::bind) fn bind_member_access(
        &mut self,
        target: &'static ast::Expr,
        name: &'static ast::SimpleName,
        is_invoked: bool,
        span: Span,
    ) -> Meaning {
        let left = match &target.kind {
            ast::ExprKind::Base => {
                let base = Receiver::Base(Box::new(self.bind_base(target.span)));
                return self.bind_member_of(base, name, is_invoked, span);
            }
            ast::ExprKind::Name(left) if left.type_args.is_empty() => match self.bind_left_name(left, name) {
                Ok(meaning) => meaning,
                Err(either) => return self.bind_member_of(either, name, is_invoked, span),
            },
            _ => self.bind_meaning(target),
        };
        let receiver = match left {
            Meaning::Namespace(namespace, _) => {
                let left = NamespaceOrType::Namespace(namespace);
                return Meaning::of(
                    self.cx.bind_qualified_name(self.type_scope(), left, name, &mut self.diagnostics),
                    span,
                );
            }
            Meaning::Type(ty, _) => Receiver::Type(ty),
            Meaning::Value(value) => Receiver::Value(Box::new(self.receiver_value(value, "."))),
        };
        self.bind_member_of(receiver, name, is_invoked, span)
    }

    /// The `List<>` of `nameof(List<>.Count)`.
    pub(in crate::bind) fn unbound_type_in_nameof(&mut self, syntax: &ast::Expr) -> Option<TypeId> {
        let (ast::ExprKind::Name(name) | ast::ExprKind::Member { name, .. }) = &syntax.kind else { return None };
        let is_unbound = self.context.in_nameof && matches!(name.type_args.first()?.kind, ast::TypeKind::Omitted);
        let ty = is_unbound.then(|| syntax.to_type())??;
        Some(self.cx.bind_maybe_unbound_type(self.type_scope(), &ty, &mut self.diagnostics).0)
    }

    /// In `Color.Red`, where `Color` is both a property and its type, the member decides which is meant (§12.8.7.2).
    /// If there are static and instance methods of that name, only the arguments can: the error is then the receiver.
    fn bind_left_name(&mut self, left: &'static ast::SimpleName, right: &ast::SimpleName) -> Result<Meaning, Receiver> {
        let cx = self.cx;
        let named = self.look_up_name(left, false);
        let Some(ty) = self.type_of_named(&named).filter(|&ty| self.names_type(left, ty)) else {
            return Ok(self.meaning_of_name(named, left));
        };
        let members = self.lookup(ty, Query { arity: right.type_args.len(), ..Query::new(right.ident.name) }).members;
        let statics =
            members.iter().filter(|it| cx.header(it.member).is_static() || it.member.as_type().is_some()).count();
        if statics == 0 {
            return Ok(self.meaning_of_name(named, left));
        }
        if statics == members.len() && members[0].method().is_none() {
            return Ok(Meaning::Type(ty, left.span));
        }
        let (value, diagnostics) = self.speculate(|binder| {
            let meaning = binder.meaning_of_name(named, left);
            let value = binder.value_of(meaning);
            binder.receiver_value(value, ".")
        });
        Err(Receiver::Either(Box::new(Expr { ty, ..value }), diagnostics))
    }

    /// Whether `name`, taken as a type, is `ty`: by its own name, or through an alias.
    fn names_type(&self, name: &ast::SimpleName, ty: TypeId) -> bool {
        let cx = self.cx;
        let is_local = || self.find_local(name.ident.name).is_some();
        // Looking for a type behind every local would be slow, so only members and namesakes are given the chance.
        (cx.def_of(ty).is_some_and(|def| cx.header(def).name == name.ident.name) || !is_local())
            && cx.lookup_namespace_or_type(self.type_scope(), name, &mut Vec::new()) == Some(NamespaceOrType::Type(ty))
    }

    /// The value before `.`, `?.` or `[`.
    pub(in crate::bind) fn receiver_value(&mut self, value: Operand, operator: &str) -> Expr {
        let span = value.span();
        let value = if self.context.in_nameof { value } else { self.readable(value) };
        let is_void = value.ty(self.cx).is_some_and(|ty| self.cx.is_void(ty));
        match value {
            Operand::Event(event) => Expr::new(ExprKind::Default, self.cx.event_type(event.event), span),
            Operand::MethodGroup(group) => {
                let diagnostic =
                    rclr_syntax::Diagnostic::error(119, span, format!("`{}` is a method, not a value", group.name));
                self.fail_with(diagnostic.with_hint("to call it, add its arguments in parentheses"))
            }
            _ if is_void || matches!(value, Operand::Null(_) | Operand::Lambda(_)) => {
                self.fail(23, span, format!("`{operator}` cannot be applied to {}", self.describe(&value)))
            }
            _ => self.natural(value),
        }
    }

    pub(in crate::bind) fn bind_member_of(
        &mut self,
        receiver: Receiver,
        syntax: &'static ast::SimpleName,
        is_invoked: bool,
        span: Span,
    ) -> Meaning {
        let ty = receiver.ty().unwrap_or(TypeId::ERROR);
        if self.cx.has_error(ty) || syntax.ident.name.is_empty() {
            return self.bad(span).into();
        }
        let name = MemberName { is_invoked, ..MemberName::new(syntax.ident.name, syntax.ident.span) };
        let found = self.look_up_through(&receiver, name, syntax.type_args.len());
        if found.members.first().is_some_and(|it| it.member.as_type().is_some()) {
            return self.meaning_of_members(found, receiver, syntax, span);
        }
        let type_args = self.bind_type_args(syntax);
        Meaning::Value(self.member_operand(receiver, found, MemberName { type_args: &type_args, ..name }, span))
    }

    fn look_up_through(&self, receiver: &Receiver, name: MemberName, arity: usize) -> Found {
        let through = if let Receiver::Value(value) = receiver { Some(value.ty) } else { None };
        let query = Query { name: name.name, arity, is_invoked: name.is_invoked, through };
        receiver.ty().map_or_else(Found::default, |ty| self.lookup(ty, query))
    }

    /// `receiver.name`, for code that the compiler makes up.
    pub(in crate::bind) fn member_named(&mut self, receiver: Receiver, name: MemberName, span: Span) -> Operand {
        if receiver.ty().is_none_or(|ty| self.cx.has_error(ty)) {
            return self.bad(span).into();
        }
        let found = self.look_up_through(&receiver, name, name.type_args.len());
        self.member_operand(receiver, found, name, span)
    }

    fn member_operand(&mut self, receiver: Receiver, found: Found, name: MemberName, span: Span) -> Operand {
        let ty = receiver.ty().unwrap_or(TypeId::ERROR);
        if ty == TypeId::DYNAMIC {
            return self.fail_on_dynamic(span).into();
        }
        if found.members.is_empty()
            && let Some(index) = self.cx.tuple_element_index(ty, name.name)
            && (!name.is_invoked || self.cx.tuple_elements(ty).is_some_and(|types| self.can_be_called(types[index])))
            && let Receiver::Value(tuple) = receiver
        {
            return self.tuple_field(*tuple, index, span).into();
        }
        if !found.members.is_empty() && !found.is_methods() {
            return self.access_found(&found, receiver, span);
        }
        let group = MethodGroup {
            name: name.name,
            type_args: name.type_args.to_vec(),
            methods: found.members.to_vec(),
            may_extend: !matches!(receiver, Receiver::Base(_)),
            receiver,
            name_span: name.span,
            span,
        };
        // Shared, because a copy of the receiver at each link would make a chain of calls quadratic.
        let group = std::rc::Rc::new(group);
        if !group.methods.is_empty() {
            return Operand::MethodGroup(group);
        }
        match self.extension_member(&group, name.is_invoked) {
            Some(operand) => operand,
            None => self.fail_on_missing_member(&group, found.near_miss).into(),
        }
    }

    /// An element by its name, or one beyond the seventh.
    fn tuple_field(&mut self, tuple: Expr, index: usize, span: Span) -> Expr {
        let cx = self.cx;
        let path = cx.tuple_element_path(tuple.ty, index).unwrap_or_default();
        path.into_iter().fold(tuple, |tuple, field| Expr::field(Some(tuple), field, cx.field_type(field), span))
    }

    /// The field, property or event `name` of `receiver`, whether or not it can be read.
    pub(in crate::bind) fn access_member(&mut self, receiver: Expr, name: Name, span: Span) -> Expr {
        let member = self.member_named(Receiver::Value(Box::new(receiver)), MemberName::new(name, span), span);
        match member {
            Operand::MethodGroup(_) => {
                self.fail(1913, span, format!("`{name}` is a method, not a field or a property"))
            }
            other => self.natural(other),
        }
    }

    /// The readable instance property `name` of `receiver`, as the patterns of `foreach` and its kin require.
    pub(in crate::bind) fn try_property(&mut self, receiver: Expr, name: Name, span: Span) -> Option<Expr> {
        let found = self.lookup(receiver.ty, Query { through: Some(receiver.ty), ..Query::new(name) });
        let [property] = found.members[..] else { return None };
        property.property()?;
        self.attempt(|binder| {
            let access = binder.access_found(&found, Receiver::Value(Box::new(receiver)), span);
            let access = binder.readable(access);
            binder.natural(access)
        })
    }
}
