//! `fixed` (§23.7), which keeps the collector from moving what a pointer points into.

use rclr_syntax::{Name, Span, ast};

use crate::TypeId;
use crate::bind::{Binder, Operand};
use crate::bound::*;

impl Binder<'_> {
    pub(super) fn bind_fixed(
        &mut self,
        declaration: &'static ast::LocalDeclaration,
        body: &'static ast::Stmt,
        span: Span,
    ) -> Stmt {
        let ty = self.bind_variable_type(&declaration.ty);
        let ty = match ty {
            Some(ty) if ty.is_error() || self.cx.pointee(ty).is_some() => ty,
            Some(_) => self.fail(209, declaration.span, "a `fixed` variable must be a pointer").ty,
            None => self.fail(821, declaration.span, "a `fixed` variable needs its type spelled out, not `var`").ty,
        };
        let (statement, locals) = self.in_scope(|binder| {
            let pin = |declarator: &'static ast::Declarator| {
                let pointer = binder.declare_variable(declarator.name, ty, LocalKind::Fixed);
                let source = match &declarator.initializer {
                    Some(initializer) => binder.bind_pin_source(initializer, ty),
                    None => PinSource::Variable(binder.fail(
                        210,
                        declarator.span,
                        "a `fixed` variable needs an initial value",
                    )),
                };
                Pin { pointer, source }
            };
            let pins = declaration.declarators.iter().map(pin).collect();
            Stmt::new(StmtKind::Fixed { pins, body: Box::new(binder.bind_embedded(body)) }, span)
        });
        Stmt::block(locals, vec![statement], span)
    }

    fn bind_pin_source(&mut self, initializer: &'static ast::Expr, pointer: TypeId) -> PinSource {
        let (source, element) = self.classify_pin_source(initializer);
        if !element.is_error() {
            let address = Expr::placeholder(PlaceholderId::fresh(), self.cx.pointer_to(element), initializer.span);
            self.convert(address.into(), pointer);
        }
        source
    }

    /// What is pinned, and the type of the variable that the pointer gets the address of.
    fn classify_pin_source(&mut self, initializer: &'static ast::Expr) -> (PinSource, TypeId) {
        let span = initializer.span;
        if let Some(variable) = self.bind_movable_variable(initializer.without_parentheses()) {
            let element = match &variable.kind {
                ExprKind::Field { field, .. } => {
                    self.cx.fixed_buffer(field.def).map_or(variable.ty, |(element, _)| element)
                }
                _ => variable.ty,
            };
            return (PinSource::Variable(variable), element);
        }
        let value = match self.bind_operand(initializer) {
            Operand::Null(_) => self.fail(8385, span, "`null` cannot be pinned"),
            operand => self.natural(operand),
        };
        if let Some(element) = self.cx.array_element(value.ty) {
            return (PinSource::Array(value), element);
        }
        let name = Name::new("GetPinnableReference");
        let reference =
            Template::try_new(value.ty, span, |value| self.try_call_member(value, name, &[], Vec::new(), span));
        let returns_ref = |call: &Call| self.cx.signature(call.method).return_ref.is_by_ref();
        match reference {
            Some(reference) if matches!(&reference.expr.kind, ExprKind::Call(call) if returns_ref(call)) => {
                let element = reference.expr.ty;
                (PinSource::Pinnable { value, reference: Box::new(reference) }, element)
            }
            _ => {
                if !value.ty.is_error() {
                    self.error(8385, span, format!("a value of type `{}` cannot be pinned", self.cx.display(value.ty)));
                }
                (PinSource::Variable(value), TypeId::ERROR)
            }
        }
    }
}
