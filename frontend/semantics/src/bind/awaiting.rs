//! `await` (§12.9.8): anything with a `GetAwaiter` whose result has `IsCompleted`, `OnCompleted` and `GetResult`.

use rclr_syntax::{Diagnostic, Name, Span, ast};

use super::{Binder, FunctionKind, Operand};
use crate::bound::{Await, Expr, ExprKind, Template};
use crate::{TypeId, WellKnownType};

impl Binder<'_> {
    pub(super) fn bind_await(&mut self, operand: &'static ast::Expr, span: Span) -> Expr {
        let operand = match self.bind_operand(operand) {
            value @ (Operand::Null(_) | Operand::Lambda(_) | Operand::MethodGroup(_)) => {
                return self.fail(4001, span, format!("{} cannot be awaited", self.describe(&value)));
            }
            value => self.natural(value),
        };
        self.bind_await_of(operand, span)
    }

    pub(super) fn bind_await_of(&mut self, operand: Expr, span: Span) -> Expr {
        let cx = self.cx;
        if let Some(diagnostic) = self.obstacle_to_await(span) {
            return self.fail_with(diagnostic);
        }
        if cx.is_void(operand.ty) {
            let diagnostic = Diagnostic::error(4008, span, "there is nothing to await, because this gives no value");
            return self.fail_with(diagnostic.with_hint("make the method return `Task` instead of `void`"));
        }
        if cx.is_well_known(operand.ty, WellKnownType::IAsyncEnumerable)
            && self.try_call_member(operand.clone(), Name::new("GetAwaiter"), &[], Vec::new(), span).is_none()
        {
            return self.fail(
                9353,
                span,
                "an async stream is not awaited as a whole; go through it with `await foreach`",
            );
        }
        let get_awaiter = self.call_template(operand.ty, "GetAwaiter", span);
        let awaiter = get_awaiter.expr.ty;
        if awaiter.is_error() {
            return self.bad(span);
        }
        let name = || cx.display(awaiter);
        if cx.is_void(awaiter) {
            return self.fail(1986, span, format!("the `GetAwaiter` of `{}` gives no awaiter", cx.display(operand.ty)));
        }
        let is_completed = |input| self.try_property(input, Name::new("IsCompleted"), span);
        let Some(is_completed) = Template::try_new(awaiter, span, is_completed) else {
            return self.fail(117, span, format!("the awaiter `{}` has no `IsCompleted` property", name()));
        };
        if is_completed.expr.ty != cx.bool() {
            return self.fail(4011, span, format!("the `IsCompleted` of the awaiter `{}` must be a `bool`", name()));
        }
        if !cx
            .all_interfaces(awaiter)
            .iter()
            .chain([&awaiter])
            .any(|&it| cx.is_well_known(it, WellKnownType::INotifyCompletion))
        {
            return self.fail(4027, span, format!("the awaiter `{}` does not implement `INotifyCompletion`", name()));
        }
        let get_result = self.call_template(awaiter, "GetResult", span);
        let ty = get_result.expr.ty;
        Expr::new(ExprKind::Await(Box::new(Await { operand, get_awaiter, is_completed, get_result })), ty, span)
    }

    fn call_template(&mut self, receiver: TypeId, method: &str, span: Span) -> Template {
        Template::new(receiver, span, |input| self.call_member(input, Name::new(method), &[], Vec::new(), span))
    }

    /// Why nothing can be awaited here, if that is so.
    pub(super) fn obstacle_to_await(&self, span: Span) -> Option<Diagnostic> {
        let error = |code, place: &str| Some(Diagnostic::error(code, span, format!("`await` cannot be used {place}")));
        let is_void = self.function.return_type.is_some_and(|ty| self.cx.is_void(ty));
        let needs_async =
            |code, hint: &str| error(code, "in a function that is not `async`").map(|it| it.with_hint(hint));
        match self.function.kind {
            FunctionKind::Initializer => error(1992, "outside a method"),
            _ if self.initialized.is_some() && self.function.kind == FunctionKind::Method => {
                error(1992, "in an initializer")
            }
            _ if self.context.in_query => error(1995, "in this clause of a query, which becomes a lambda"),
            FunctionKind::Lambda if !self.function.is_async => needs_async(4034, "write `async` before the lambda"),
            _ if !self.function.is_async && is_void => needs_async(4033, "mark it `async`, and make it return `Task`"),
            _ if !self.function.is_async => needs_async(4032, "mark it `async`, and make it return `Task<...>`"),
            _ if self.context.in_lock => error(1996, "inside a `lock`"),
            _ if self.context.in_filter => error(7094, "in an exception filter"),
            _ if self.context.is_unsafe => error(4004, "in unsafe code"),
            _ => None,
        }
    }
}
