//! Anonymous objects (§12.8.17.7): `new { Name = "x", point.Y }`.

use rclr_syntax::{Name, Span, ast};

use crate::bind::operators::bind_to_placeholder;
use crate::bind::tuples::implied_name;
use crate::bind::{Binder, Operand};
use crate::bound::*;

impl Binder<'_> {
    pub(crate) fn bind_anonymous_object(&mut self, syntax: &'static [ast::AnonymousMember], span: Span) -> Expr {
        let mut members: Vec<(Name, Expr)> = Vec::new();
        for ast::AnonymousMember { name, value } in syntax {
            let operand = self.bind_operand(value);
            let member_span = name.map_or(value.span, |name| name.span.to(value.span));
            let name = name.map(|name| name.name).or_else(|| implied_name(value));
            let value = match name {
                None => self.fail(746, member_span, "this member needs a name: write `Name = ...`"),
                Some(name) if members.iter().any(|member| member.0 == name) => {
                    self.fail(833, member_span, format!("there is already a member called `{name}`"))
                }
                Some(_) => self.anonymous_member_value(operand, 828, member_span),
            };
            members.push((name.unwrap_or_else(|| Name::new("")), value));
        }
        self.anonymous_object(members, span)
    }

    /// Reports `code` if the value has no type that a field could have.
    pub(crate) fn anonymous_member_value(&mut self, value: Operand, code: u16, span: Span) -> Expr {
        let cx = self.cx;
        let is_unfit = value.is_function()
            || matches!(value, Operand::Null(_))
            || value.ty(self.cx).is_some_and(|ty| cx.is_void(ty) || cx.is_pointer(ty) || cx.may_be_ref_struct(ty));
        if is_unfit {
            return self.fail(
                code,
                span,
                format!("{} cannot be stored here, where the type has to be inferred", self.describe(&value)),
            );
        }
        self.natural(value)
    }

    pub(crate) fn anonymous_object(&mut self, members: Vec<(Name, Expr)>, span: Span) -> Expr {
        let shape: Vec<_> = members.iter().map(|(name, value)| (*name, value.ty)).collect();
        let values = members.into_iter().map(|(_, value)| value);
        if shape.iter().any(|&(_, ty)| self.cx.has_error(ty)) {
            return self.bad_with(values.map(Operand::from), span);
        }
        let ty = self.cx.anonymous_type(&shape, span);
        let Some(constructor) = self.cx.constructors(ty).next() else { return self.bad(span) };
        Expr::new(ExprKind::New { constructor, arguments: Argument::positional(values) }, ty, span)
    }

    /// An anonymous object cannot be changed, so `with` makes a new one from the new values and the remaining old ones.
    pub(super) fn anonymous_with(
        &mut self,
        original: Expr,
        initializer: &'static ast::Initializer,
        span: Span,
    ) -> Expr {
        let (ty, mut bindings) = (original.ty, Vec::new());
        let original = bind_to_placeholder(original, &mut bindings);
        let (ast::InitializerKind::Object(changes), Some(constructor)) =
            (&initializer.kind, self.cx.constructors(ty).next())
        else {
            return self.fail(747, initializer.span, "`with` takes a list of `Member = value`");
        };
        self.check_each_member_is_set_once(changes);
        let params = &self.cx.signature(constructor).params;
        let mut values: Vec<_> =
            params.iter().map(|param| self.access_member(original.clone(), param.name, span)).collect();
        for change in changes {
            let (ast::InitializerTarget::Member(name), ast::InitializerValue::Expr(value)) =
                (&change.target, &change.value)
            else {
                return self.fail(747, change.span, "`with` takes a list of `Member = value`");
            };
            let member_type = self.initialized_member(&original, *name).ty;
            let value = bind_to_placeholder(self.bind_converted(value, member_type), &mut bindings);
            if let Some(index) = params.iter().position(|param| param.name == name.name) {
                values[index] = value;
            }
        }
        let copy = Expr::new(ExprKind::New { constructor, arguments: Argument::positional(values) }, ty, span);
        Expr::new(ExprKind::Let { bindings, body: Box::new(copy) }, ty, span)
    }
}
