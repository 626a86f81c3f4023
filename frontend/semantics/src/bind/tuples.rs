//! Tuple literals (§12.8.6). Each element is converted by itself, so `(null, 1)` can become a `(string, long)`.

use rclr_syntax::{Name, Span, ast};

use super::{Binder, Operand};
use crate::bound::*;
use crate::{Compilation, TypeId};

#[derive(Clone)]
pub(crate) struct UnboundTuple {
    pub elements: Vec<Operand>,
    pub natural_type: Option<TypeId>,
    pub span: Span,
}

impl Binder<'_> {
    pub(crate) fn bind_tuple(&mut self, arguments: &'static [ast::Argument], span: Span) -> Operand {
        let elements: Vec<_> = arguments.iter().map(|argument| self.bind_tuple_element(&argument.value)).collect();
        if elements.iter().any(|element| element.is_error(self.cx)) {
            return self.bad_with(elements, span).into();
        }
        let written: Vec<_> = arguments.iter().map(|argument| argument.name).collect();
        self.cx.check_tuple_names(&written, &mut self.diagnostics);
        let types: Option<Vec<_>> = elements.iter().map(|element| element.ty(self.cx)).collect();
        let natural_type = types.map(|types| self.cx.tuple_type(&types, &element_names(arguments)));
        Operand::Tuple(Box::new(UnboundTuple { elements, natural_type, span }))
    }

    fn bind_tuple_element(&mut self, value: &'static ast::Expr) -> Operand {
        let element = self.bind_operand(value);
        match element.ty(self.cx) {
            Some(ty) if self.cx.is_void(ty) => {
                self.fail(8210, value.span, "this gives no value, so a tuple cannot hold it").into()
            }
            _ => element,
        }
    }

    /// Converts to a tuple type with as many elements; by casts if `is_explicit`.
    pub(crate) fn convert_tuple(&mut self, unbound: UnboundTuple, ty: TypeId, is_explicit: bool) -> Expr {
        let types = self.cx.tuple_elements(ty).unwrap_or_default();
        if let Some(&unfit) = types.iter().find(|&&ty| self.cx.is_pointer(ty) || self.cx.may_be_ref_struct(ty)) {
            let code = if self.cx.is_pointer(unfit) { 306 } else { 9244 };
            return self.fail(code, unbound.span, format!("a tuple cannot hold a `{}`", self.cx.display(unfit)));
        }
        let convert = |(element, ty): (Operand, TypeId)| {
            let span = element.span();
            if is_explicit { self.cast(element, ty, span) } else { self.convert(element, ty) }
        };
        Expr::new(ExprKind::Tuple(unbound.elements.into_iter().zip(types).map(convert).collect()), ty, unbound.span)
    }
}

/// The names that are written, and those that are inferred where they clash with no other.
pub(super) fn element_names(arguments: &[ast::Argument]) -> Vec<Option<Name>> {
    let candidates: Vec<_> =
        arguments.iter().map(|it| it.name.map(|name| name.name).or_else(|| implied_name(&it.value))).collect();
    let is_usable = |name: Name, index| {
        Compilation::tuple_name_conflict(name, index).is_none()
            && candidates.iter().filter(|&&other| other == Some(name)).count() == 1
    };
    let kept = |(index, argument): (usize, &ast::Argument)| {
        candidates[index].filter(|&name| argument.name.is_some() || is_usable(name, index))
    };
    arguments.iter().enumerate().map(kept).collect()
}

/// The name that an element of a tuple, or a member of an anonymous type, takes from its value: `b` for `a.b`.
pub(super) fn implied_name(value: &ast::Expr) -> Option<Name> {
    match &value.kind {
        ast::ExprKind::Name(name) | ast::ExprKind::Member { name, .. } => Some(name.ident.name),
        ast::ExprKind::ConditionalAccess { access, .. } | ast::ExprKind::NullForgiving(access) => implied_name(access),
        ast::ExprKind::Declaration { designation: ast::Designation::Single(name), .. } => Some(name.name),
        _ => None,
    }
}
