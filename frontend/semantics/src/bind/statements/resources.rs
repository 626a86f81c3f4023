//! `using` (§13.14) and `lock` (§13.13): the statements that give something back when they end.

use rclr_syntax::{Name, Span, ast};

use crate::bind::{Binder, Context, Operand};
use crate::bound::*;
use crate::{TypeId, WellKnownType};

impl Binder<'_> {
    pub(super) fn bind_using(
        &mut self,
        is_await: bool,
        resource: &'static ast::Resource,
        body: &'static ast::Stmt,
        span: Span,
    ) -> Stmt {
        let (statement, locals) = self.in_scope(|binder| {
            let resources = match resource {
                ast::Resource::Declaration(declaration) => {
                    binder.reserve_declarators(declaration);
                    binder.bind_resources(declaration, is_await)
                }
                ast::Resource::Expr(value) => {
                    let value = match binder.bind_operand(value) {
                        null @ Operand::Null(_) => binder.convert(null, binder.disposable_interface(is_await)),
                        operand => binder.natural(operand),
                    };
                    vec![Resource {
                        local: None,
                        dispose: binder.required_disposal(value.ty, is_await, value.span),
                        value,
                    }]
                }
            };
            Stmt::new(StmtKind::Using { resources, body: Box::new(binder.bind_embedded(body)) }, span)
        });
        Stmt::block(locals, vec![statement], span)
    }

    pub(super) fn bind_resources(
        &mut self,
        declaration: &'static ast::LocalDeclaration,
        is_await: bool,
    ) -> Vec<Resource> {
        let declared = self.bind_declarators(declaration, LocalKind::Using);
        let resource = |(local, value): (LocalId, Option<Expr>)| {
            let Local { ty, span, .. } = *self.local(local);
            let value = value.unwrap_or_else(|| self.fail(210, span, "a `using` variable needs an initial value"));
            Resource { local: Some(local), value, dispose: self.required_disposal(ty, is_await, declaration.span) }
        };
        declared.into_iter().map(resource).collect()
    }

    fn disposable_interface(&self, is_await: bool) -> TypeId {
        self.known_type(if is_await { WellKnownType::IAsyncDisposable } else { WellKnownType::IDisposable }, &[])
    }

    fn required_disposal(&mut self, resource: TypeId, is_await: bool, span: Span) -> Template {
        let ty = self.cx.strip_nullable(resource);
        let find = |binder: &mut Self, is_await| {
            if is_await { binder.async_disposal(ty, span) } else { binder.disposal(ty, span) }
        };
        find(self, is_await).unwrap_or_else(|| {
            let name = self.cx.display(resource);
            match (is_await, self.speculate(|binder| find(binder, !is_await).is_some()).0) {
                _ if ty.is_error() => {}
                _ if ty == TypeId::DYNAMIC => _ = self.fail_on_dynamic(span),
                (false, false) => {
                    self.error(1674, span, format!("`{name}` is not disposable: it does not implement `IDisposable`"))
                }
                (true, false) => self.error(8410, span, format!("`{name}` has no `DisposeAsync` method to await")),
                (false, true) => {
                    self.error(8418, span, format!("`{name}` is disposed asynchronously; write `await using`"))
                }
                (true, true) => {
                    self.error(8417, span, format!("`{name}` is not disposed asynchronously; leave out `await`"))
                }
            }
            Template::new(ty, span, |_| self.bad(span))
        })
    }

    /// A call of `Dispose`. A ref struct only needs to have the method; other types need the interface.
    pub(super) fn disposal(&mut self, ty: TypeId, span: Span) -> Option<Template> {
        if self.cx.may_be_ref_struct(ty)
            && let Some(own) = self.own_call(ty, "Dispose", span).filter(|call| self.cx.is_void(call.expr.ty))
        {
            return Some(own);
        }
        self.interface_call(ty, self.disposable_interface(false), "Dispose", span)
    }

    /// An awaited call of `DisposeAsync`.
    pub(super) fn async_disposal(&mut self, ty: TypeId, span: Span) -> Option<Template> {
        let own = self.own_call(ty, "DisposeAsync", span);
        let call = own.or_else(|| self.interface_call(ty, self.disposable_interface(true), "DisposeAsync", span))?;
        Some(Template { expr: self.bind_await_of(call.expr, span), ..call })
    }

    fn own_call(&mut self, ty: TypeId, name: &str, span: Span) -> Option<Template> {
        Template::try_new(ty, span, |value| self.try_call_instance(value, Name::new(name), &[], Vec::new(), span))
    }

    /// A call of a method of `interface` on a `ty` that implements it. A struct is not boxed for the call.
    pub(super) fn interface_call(&mut self, ty: TypeId, interface: TypeId, name: &str, span: Span) -> Option<Template> {
        if ty != interface && !self.cx.implements(ty, interface) {
            return None;
        }
        let mut template = self.own_call(interface, name, span)?;
        if let ExprKind::Call(call) = &mut template.expr.kind {
            call.receiver = Some(Expr::placeholder(template.input, ty, span));
        }
        Some(Template { input_type: ty, ..template })
    }

    pub(super) fn bind_lock(&mut self, value: &'static ast::Expr, body: &'static ast::Stmt) -> StmtKind {
        let cx = self.cx;
        let operand = self.bind_operand(value);
        let object = match operand.ty(self.cx) {
            Some(ty) if cx.is_well_known(ty, WellKnownType::Lock) => self.natural(operand),
            Some(ty) if cx.is_value_type(ty) || cx.is_pointer(ty) => self.fail(
                185,
                value.span,
                format!("only an object can be locked, and `{}` is not a reference type", cx.display(ty)),
            ),
            _ if operand.is_function() => {
                self.fail(185, value.span, "only an object can be locked, and a function is not one")
            }
            _ => self.convert(operand, cx.object()),
        };
        let body = self.with_context(Context { in_lock: true, ..self.context }, |binder| binder.bind_embedded(body));
        StmtKind::Lock { object, body: Box::new(body) }
    }
}
