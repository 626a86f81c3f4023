//! Using the field, property, event or nested type that lookup found, and matching it with its receiver.

use rclr_syntax::{Diagnostic, Span, ast};

use super::Found;
use crate::bind::calls::Receiver;
use crate::bind::{Binder, EventAccess, Meaning, MethodGroup, Operand, This};
use crate::bound::{self, Dispatch, Expr, ExprKind, PropertyAccess};
use crate::overloads::Candidate;
use crate::{EventRef, FieldRef, Member, NamespaceOrType, PropertyRef, SpecialType, TypeId};

impl Binder<'_> {
    pub(super) fn meaning_of_members(
        &mut self,
        found: Found,
        receiver: Receiver,
        syntax: &'static ast::SimpleName,
        span: Span,
    ) -> Meaning {
        let (first, name) = (found.members[0], syntax.ident.name);
        match first.member {
            Member::Type(_) if matches!(receiver, Receiver::Value(_) | Receiver::Base(_)) => self
                .fail(572, syntax.span, format!("`{name}` is a type, so reach it through a type, not a value"))
                .into(),
            Member::Type(_) if found.members.len() == 1 => {
                let outer = NamespaceOrType::Type(first.owner);
                Meaning::of(self.cx.bind_qualified_name(self.type_scope(), outer, syntax, &mut self.diagnostics), span)
            }
            Member::Method(_) => {
                let (type_args, methods) = (self.bind_type_args(syntax), found.members.to_vec());
                let name_span = syntax.ident.span;
                let group = MethodGroup { name, type_args, methods, receiver, may_extend: false, name_span, span };
                Meaning::Value(Operand::MethodGroup(group.into()))
            }
            _ => Meaning::Value(self.access_found(&found, receiver, span)),
        }
    }

    /// The field, property or event that was found.
    pub(super) fn access_found(&mut self, found: &Found, receiver: Receiver, span: Span) -> Operand {
        let cx = self.cx;
        let Candidate { member, owner, .. } = found.members[0];
        if let Some(other) = found.members.get(1) {
            let [first, second] =
                [(member, owner), (other.member, other.owner)].map(|it| cx.display_member_of(it.0, it.1));
            return self.fail(229, span, format!("this could mean `{first}` or `{second}`")).into();
        }
        self.check_obsolete(member, span);
        let Some((receiver, dispatch)) = self.receiver_for(receiver, member, owner, span) else {
            return self.bad(span).into();
        };
        match member {
            Member::Field(def) => self.access_field(receiver, FieldRef { def, owner }, span).into(),
            Member::Property(def) => {
                self.access_property(receiver, PropertyRef { def, owner }, Vec::new(), dispatch, span).into()
            }
            Member::Event(def) => {
                Operand::Event(Box::new(EventAccess { receiver, event: EventRef { def, owner }, dispatch, span }))
            }
            _ => self.fail(119, span, format!("`{}` is not a value", cx.display_member_of(member, owner))).into(),
        }
    }

    pub(in crate::bind) fn check_obsolete(&mut self, member: Member, span: Span) {
        self.cx.check_obsolete(member, self.member, span, &mut self.diagnostics);
    }

    /// The instance, if `member` needs one, and how to dispatch on it. `None` after an error.
    pub(in crate::bind) fn receiver_for(
        &mut self,
        receiver: Receiver,
        member: Member,
        owner: TypeId,
        span: Span,
    ) -> Option<(Option<Expr>, Dispatch)> {
        let cx = self.cx;
        let name = || cx.display_member_of(member, owner);
        if matches!(receiver, Receiver::None) {
            return Some((None, Dispatch::Normal));
        }
        if cx.header(member).is_static() {
            return self.static_dispatch(&receiver, member, owner, span).map(|dispatch| (None, dispatch));
        }
        let (code, message) = match (receiver, self.context.this) {
            (Receiver::Type(ty), _) if cx.is_type_param(ty) && !self.context.in_nameof => {
                (704, format!("`{}` is a type parameter, so `{}` cannot be reached through it", cx.display(ty), name()))
            }
            (Receiver::Value(value), _) => return Some((Some(*value), Dispatch::Normal)),
            (Receiver::Either(value, diagnostics), _) => {
                self.diagnostics.extend(diagnostics);
                return Some((Some(*value), Dispatch::Normal));
            }
            (Receiver::Base(_), _) if cx.header(member).is_abstract() && !self.context.in_nameof => {
                (205, format!("`{}` is abstract, so the base class has no code for it", name()))
            }
            (Receiver::Base(base), _) => return Some((Some(*base), Dispatch::Direct)),
            _ if self.context.in_nameof => {
                return Some((Some(Expr::new(ExprKind::Default, owner, span)), Dispatch::Normal));
            }
            (Receiver::Implicit, This::Available) => return Some((Some(self.bind_this(span)), Dispatch::Normal)),
            (Receiver::Implicit, This::InFieldInitializer) => {
                (236, format!("an initializer cannot use `{}`, because the object is not ready yet", name()))
            }
            _ => (120, format!("`{}` is not static, so it needs an object", name())),
        };
        self.error(code, span, message);
        None
    }

    fn static_dispatch(&mut self, receiver: &Receiver, member: Member, owner: TypeId, span: Span) -> Option<Dispatch> {
        let cx = self.cx;
        let name = || cx.display_member_of(member, owner);
        let is_virtual = cx.header(member).is_dispatched() && cx.is_interface(owner);
        let type_param = receiver.ty().filter(|&ty| cx.is_type_param(ty));
        let diagnostic = match (receiver, type_param) {
            _ if self.context.in_nameof => return Some(Dispatch::Normal),
            (Receiver::Value(_) | Receiver::Base(_), _) => Diagnostic::error(
                176,
                span,
                format!("`{}` is static, so it cannot be reached through an object", name()),
            )
            .with_hint(format!("write `{}.{}`", cx.display(owner), cx.header(member).name)),
            (_, Some(ty)) if is_virtual => return Some(Dispatch::Constrained(ty)),
            (_, Some(ty)) => {
                let message = format!("only static virtual members can be reached through `{}`", cx.display(ty));
                Diagnostic::error(704, span, message)
            }
            _ if is_virtual => {
                Diagnostic::error(8926, span, format!("`{}` can only be reached through a type parameter", name()))
            }
            _ => return Some(Dispatch::Normal),
        };
        self.report(diagnostic);
        None
    }

    fn access_field(&mut self, receiver: Option<Expr>, field: FieldRef, span: Span) -> Expr {
        let cx = self.cx;
        let ty = cx.field_type(field);
        if cx.field(field.def).is_const() && !self.context.in_nameof {
            let Some(value) = cx.constant_value(field.def) else { return self.bad(span) };
            // In the value of an enum's member, the members of all enums are plain numbers.
            let in_enum = self.context.names.ty.is_some_and(|def| cx.is_enum(cx.self_type(def)))
                && self.attribute_target.is_none();
            let ty = if in_enum && cx.is_enum(field.owner) { cx.strip_enum(ty) } else { ty };
            return Expr { constant: Some(value), ..Expr::field(None, field, ty, span) };
        }
        let receiver = receiver
            .map(|value| if cx.is_type_param(value.ty) { self.convert(value.into(), field.owner) } else { value });
        let access = Expr::field(receiver, field, ty, span);
        match cx.fixed_buffer(field.def) {
            Some((element, _)) => self.fixed_buffer_pointer(access, element),
            None => self.require_unsafe_for(access),
        }
    }

    pub(in crate::bind) fn access_property(
        &mut self,
        receiver: Option<Expr>,
        property: PropertyRef,
        arguments: Vec<bound::Argument>,
        dispatch: Dispatch,
        span: Span,
    ) -> Expr {
        let cx = self.cx;
        let ty = cx.property_type(property);
        let is_length = cx.is_special(property.owner, SpecialType::Array) && cx.header(property.def).name == "Length";
        let kind = match receiver {
            Some(array) if is_length && cx.vector_element(array.ty).is_some() => ExprKind::ArrayLength(Box::new(array)),
            receiver => {
                let (getter, setter) = (cx.getter(property), cx.setter(property));
                ExprKind::Property(Box::new(PropertyAccess { receiver, property, getter, setter, arguments, dispatch }))
            }
        };
        self.require_unsafe_for(Expr::new(kind, ty, span))
    }

    /// Inside its own type, a field-like event stands for the field that holds its delegate.
    pub(in crate::bind) fn event_storage(&mut self, access: EventAccess) -> Expr {
        let (cx, EventAccess { receiver, event, span, .. }) = (self.cx, access);
        let name = cx.display_member_of(event.def.into(), event.owner);
        let is_inside =
            self.context.names.ty.is_some_and(|def| cx.enclosing_types(def).any(|it| it == cx.owner(event.def)));
        match cx.event(event.def).backing_field {
            Some(def) if is_inside => {
                Expr::field(receiver, FieldRef { def, owner: event.owner }, cx.event_type(event), span)
            }
            Some(_) => {
                self.fail(70, span, format!("outside its own type, the event `{name}` allows only `+=` and `-=`"))
            }
            None => self.fail(79, span, format!("the event `{name}` allows only `+=` and `-=`")),
        }
    }
}
