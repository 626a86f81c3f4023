//! `break`, `continue`, `goto`, `return` (§13.10) and `yield` (§13.15).

use rclr_syntax::{Span, ast};

use crate::bind::{Binder, FunctionKind};
use crate::bound::*;
use crate::{TypeId, WellKnownType};

impl Binder<'_> {
    pub(super) fn bind_loop_exit(&mut self, target: Option<LabelId>, complaint: &str, span: Span) -> StmtKind {
        match target {
            Some(label) => StmtKind::Goto(label),
            None if self.context.in_lambda_in_loop => {
                StmtKind::Expr(self.fail(1632, span, "control cannot jump out of a lambda; `return` ends it"))
            }
            None => StmtKind::Expr(self.fail(139, span, complaint)),
        }
    }

    pub(super) fn bind_goto(&mut self, label: ast::Ident) -> StmtKind {
        match self.find_label(label.name) {
            Some(target) => StmtKind::Goto(target),
            None => StmtKind::Expr(self.fail(
                159,
                label.span,
                format!("there is no label `{}` in this block or around it", label.name),
            )),
        }
    }

    /// The type of the values that `return` takes: for an async function, what its task holds.
    pub(super) fn returned_type(&self) -> Option<TypeId> {
        let declared = self.function.return_type?;
        if !self.function.is_async || declared.is_error() {
            return Some(declared);
        }
        let is_generic = self.cx.def_of(declared).is_some_and(|def| self.cx.type_def(def).arity == 1);
        Some(self.cx.type_args(declared).last().copied().filter(|_| is_generic).unwrap_or(self.cx.void()))
    }

    pub(super) fn bind_return(&mut self, value: Option<&'static ast::Expr>, span: Span) -> StmtKind {
        if self.function.is_iterator || self.is_async_stream() {
            return StmtKind::Return(Some(self.fail(
                1622,
                span,
                "an iterator gives values by `yield return` and ends by `yield break`",
            )));
        }
        StmtKind::Return(match (value, self.returned_type()) {
            (Some(value), None) => Some(self.note_returned_value(value)),
            (Some(value), Some(ty)) if self.cx.is_void(ty) => Some(self.reject_returned_value(value, span)),
            (Some(value), Some(ty)) => Some(self.bind_returned_value(value, ty, span)),
            (None, Some(ty)) if !self.cx.is_void(ty) && !ty.is_error() => {
                Some(self.fail(126, span, format!("this `return` needs a value of type `{}`", self.cx.display(ty))))
            }
            (None, _) => {
                self.function.returns.has_bare = true;
                None
            }
        })
    }

    /// Keeps the value for the lambda whose return type is being inferred.
    fn note_returned_value(&mut self, value: &'static ast::Expr) -> Expr {
        let operand = match &value.kind {
            ast::ExprKind::Ref(variable) => {
                self.function.return_ref = crate::RefKind::Ref;
                self.bind_operand(variable)
            }
            _ => self.bind_operand(value),
        };
        self.hold_returned(operand)
    }

    fn reject_returned_value(&mut self, value: &'static ast::Expr, span: Span) -> Expr {
        let operand = self.bind_operand(value);
        let returns_task = self.function.return_type.is_some_and(|ty| !self.cx.is_void(ty));
        let code = match (self.function.kind == FunctionKind::Lambda, returns_task) {
            _ if operand.is_error(self.cx) => return self.bad(span),
            (false, false) => 127,
            (false, true) => 1997,
            (true, false) => 8030,
            (true, true) => 8031,
        };
        self.error(code, span, "this function has no result, so `return` takes no value");
        self.bad_with([operand], span)
    }

    fn bind_returned_value(&mut self, value: &'static ast::Expr, ty: TypeId, span: Span) -> Expr {
        let ref_kind = self.function.return_ref;
        match (&value.kind, ref_kind.is_by_ref()) {
            (ast::ExprKind::Ref(variable), true) => {
                let codes =
                    [(192, 8160), (199, 8161), (1649, 8162), (1651, 8163), (8329, 8333), (8330, 8334), (1605, 8354)];
                let variable =
                    self.recoding_each(&codes, variable.span, |binder| binder.bind_reference(variable, ref_kind));
                self.has_exact_type(&variable, ty, 8151);
                variable
            }
            (ast::ExprKind::Ref(_), false) => {
                self.fail(8149, span, "this function returns by value, so its result takes no `ref`")
            }
            (_, true) => self.fail(8150, span, "this function returns by reference, so its result needs `ref`"),
            (_, false) => {
                let operand = self.bind_operand(value);
                if self.function.is_async
                    && operand.ty(self.cx) == self.function.return_type
                    && !ty.is_error()
                    && !self.converts(operand.ty(self.cx).unwrap_or(ty), ty)
                {
                    return self.fail(
                        4016,
                        value.span,
                        format!(
                            "an async function returns the `{}` itself, not a task; await this one",
                            self.cx.display(ty)
                        ),
                    );
                }
                self.convert(operand, ty)
            }
        }
    }

    pub(super) fn bind_yield_return(&mut self, value: &'static ast::Expr, span: Span) -> StmtKind {
        let context = self.context;
        if self.check_yield_is_allowed(span) {
            if context.in_try_with_catch {
                self.error(1626, span, "`yield return` cannot be in a `try` that has a `catch`");
            } else if context.is_unsafe {
                self.error(9238, span, "`yield return` cannot be in an `unsafe` block");
            } else if context.in_catch {
                self.error(1631, span, "`yield return` cannot be in a `catch` clause");
            }
        }
        StmtKind::YieldReturn(self.bind_converted(value, self.yielded_type().unwrap_or(TypeId::ERROR)))
    }

    pub(super) fn bind_yield_break(&mut self, span: Span) -> StmtKind {
        self.check_yield_is_allowed(span);
        StmtKind::YieldBreak
    }

    fn check_yield_is_allowed(&mut self, span: Span) -> bool {
        if self.function.kind == FunctionKind::Lambda {
            self.error(1621, span, "a lambda cannot be an iterator; a local function can");
        } else if self.context.in_finally {
            self.error(1625, span, "`yield` cannot be in a `finally` block");
        } else {
            return true;
        }
        false
    }

    /// The type of the elements, if the function's return type is one that an iterator may have.
    pub(crate) fn yielded_type(&self) -> Option<TypeId> {
        use WellKnownType::*;
        let (cx, ty) = (self.cx, self.function.return_type?);
        let generic = [IEnumerableT, IEnumeratorT, IAsyncEnumerable, IAsyncEnumerator]
            .into_iter()
            .find_map(|known| cx.well_known_arg(ty, known));
        generic
            .or_else(|| (cx.is_well_known(ty, IEnumerable) || cx.is_well_known(ty, IEnumerator)).then(|| cx.object()))
    }
}
