//! `stackalloc T[n]` (§12.8.22), which gives a `Span<T>`, or a `T*` where one is wanted.

use rclr_syntax::{Span, ast};

use crate::TypeId;
use crate::bind::{Binder, Operand};
use crate::bound::*;

#[derive(Clone)]
pub(crate) struct UnboundStackAlloc {
    pub element_type: TypeId,
    count: Expr,
    elements: Option<Vec<Expr>>,
    pub span: Span,
}

impl Binder<'_> {
    pub(crate) fn bind_stackalloc(&mut self, syntax: &'static ast::StackAlloc, span: Span) -> Operand {
        let declared = syntax.element.as_ref().map(|element| self.bind_type(element));
        let size = syntax.size.as_ref().map(|size| self.bind_converted(size, self.cx.int()));
        let values: Option<Vec<_>> =
            syntax.initializer.as_ref().map(|values| values.iter().map(|value| self.bind_operand(value)).collect());
        let element_type =
            declared.unwrap_or_else(|| self.infer_element_type(values.as_deref().unwrap_or_default(), span));
        if element_type.is_error() {
            return self.bad(span).into();
        }
        if !self.cx.is_unmanaged(element_type) {
            let message = format!(
                "`{}` holds references, so it cannot be put on the stack like this",
                self.cx.display(element_type)
            );
            return self.fail(208, syntax.element.as_ref().map_or(span, |element| element.span), message).into();
        }
        if self.context.in_catch || self.context.in_finally || self.context.in_filter {
            self.error(255, span, "`stackalloc` cannot be in a `catch` or a `finally`");
        }
        let count = self.stackalloc_count(size, values.as_ref().map(Vec::len), span);
        let elements = values.map(|values| values.into_iter().map(|value| self.convert(value, element_type)).collect());
        Operand::StackAlloc(Box::new(UnboundStackAlloc { element_type, count, elements, span }))
    }

    fn stackalloc_count(&mut self, size: Option<Expr>, listed: Option<usize>, span: Span) -> Expr {
        let Some(size) = size else { return self.count_literal(listed.unwrap_or(0), span) };
        if size.constant.as_ref().and_then(|size| size.as_integer()).is_some_and(|size| size < 0) {
            self.error(247, size.span, "`stackalloc` cannot take a negative size");
        } else if let Some(listed) = listed
            && let Some(length) = self.constant_length(&size)
            && length != listed
        {
            self.error(847, span, format!("this list has {listed} elements, but the size says {length}"));
        }
        size
    }

    /// `ty` is `Span<T>` or `T*`.
    pub(crate) fn convert_stackalloc(&mut self, unbound: UnboundStackAlloc, ty: TypeId) -> Expr {
        let UnboundStackAlloc { element_type: element, count, elements, span } = unbound;
        if self.cx.is_pointer(ty) {
            self.require_unsafe(span);
        }
        Expr::new(ExprKind::StackAllocArray { element, count: Box::new(count), elements }, ty, span)
    }
}
