//! `try` (§13.11), and `throw` as a statement and as an expression.

use rclr_syntax::{Code, Span, ast};

use crate::WellKnownType;
use crate::bind::{Binder, Context, Operand};
use crate::bound::*;

impl Binder<'_> {
    pub(super) fn bind_try(
        &mut self,
        block: &'static ast::Block,
        clauses: &'static [ast::Catch],
        finally: Option<&'static ast::Block>,
    ) -> StmtKind {
        let in_try_with_catch = self.context.in_try_with_catch || !clauses.is_empty();
        let body = self.with_context(Context { in_try_with_catch, ..self.context }, |binder| binder.bind_block(block));
        let mut catches = Vec::new();
        for clause in clauses {
            let catch = self.bind_catch(clause);
            self.check_catch_is_reachable(&catch, clause, &catches);
            catches.push(catch);
        }
        let finally = finally.map(|block| {
            let context = Context { in_finally: true, in_catch: false, ..self.context };
            let (finally, mut diagnostics) =
                self.speculate(|binder| binder.with_context(context, |binder| binder.bind_block(block)));
            if self.context.in_catch {
                // A `throw;` here is in a `catch`, only not directly.
                diagnostics.iter_mut().filter(|it| it.code == Code::Cs(156)).for_each(|it| it.code = Code::Cs(724));
            }
            self.report_all(diagnostics);
            for exit in exits(&finally) {
                self.error(157, exit, "control cannot jump out of a `finally` block");
            }
            finally
        });
        StmtKind::Try(Box::new(Try { body, catches, finally }))
    }

    fn bind_catch(&mut self, clause: &'static ast::Catch) -> Catch {
        let exception_type = clause.ty.as_ref().map(|syntax| {
            let ty = self.bind_type(syntax);
            if !ty.is_error() && !self.cx.derives_from(ty, self.known_type(WellKnownType::Exception, &[])) {
                self.error(
                    155,
                    syntax.span,
                    format!("`{}` cannot be caught, as it is not an exception", self.cx.display(ty)),
                );
            }
            ty
        });
        let (catch, locals) = self.in_scope(|binder| {
            let variable =
                clause.name.zip(exception_type).map(|(name, ty)| binder.declare_variable(name, ty, LocalKind::Catch));
            let context = Context { in_filter: true, ..binder.context };
            let filter = clause
                .filter
                .as_ref()
                .map(|filter| binder.with_context(context, |binder| binder.bind_condition(filter)));
            let body = binder
                .with_context(Context { in_catch: true, ..binder.context }, |binder| binder.bind_block(&clause.block));
            Catch { exception_type, variable, locals: Vec::new(), filter, body, span: clause.span }
        });
        Catch { locals, ..catch }
    }

    fn check_catch_is_reachable(&mut self, catch: &Catch, clause: &ast::Catch, earlier: &[Catch]) {
        let cx = self.cx;
        let mut unfiltered =
            earlier.iter().filter(|earlier| earlier.filter.is_none()).map(|earlier| earlier.exception_type);
        if unfiltered.clone().any(|ty| ty.is_none()) {
            self.error(1017, clause.span, "no clause may follow a `catch` that takes everything");
        } else if let (Some(ty), Some(syntax)) = (catch.exception_type.filter(|ty| !ty.is_error()), &clause.ty)
            && let Some(wider) = unfiltered.find_map(|wider| wider.filter(|&wider| cx.derives_from(ty, wider)))
        {
            let message =
                format!("this clause never runs: the earlier one for `{}` catches these too", cx.display(wider));
            self.error_with_hint(160, syntax.span, message, "put the more specific exception first");
        }
    }

    pub(super) fn bind_throw(&mut self, exception: Option<&'static ast::Expr>, span: Span) -> StmtKind {
        if exception.is_none() && !self.context.in_catch {
            self.error(156, span, "`throw;` rethrows what was caught, so it must be directly in a `catch` clause");
        }
        StmtKind::Throw(exception.map(|exception| self.bind_exception(exception)))
    }

    /// Binds an expression in one of the few places where it may be a `throw`.
    pub(crate) fn bind_operand_or_throw(&mut self, expr: &'static ast::Expr) -> Operand {
        match &expr.kind {
            ast::ExprKind::Throw(exception) => Operand::Throw(Box::new(self.bind_exception(exception)), expr.span),
            _ => self.bind_operand(expr),
        }
    }

    pub(super) fn bind_exception(&mut self, exception: &'static ast::Expr) -> Expr {
        self.bind_converted(exception, self.known_type(WellKnownType::Exception, &[]))
    }
}

/// The statements that leave `block` other than by its end or by an exception.
fn exits(block: &Stmt) -> Vec<Span> {
    #[derive(Default)]
    struct Jumps {
        inner_labels: Vec<LabelId>,
        jumps: Vec<(Option<LabelId>, Span)>,
    }
    impl Visitor for Jumps {
        fn visit_expr(&mut self, _: &Expr) {}

        fn visit_function(&mut self, _: &Function) {}

        fn visit_stmt(&mut self, statement: &Stmt) {
            match &statement.kind {
                StmtKind::Goto(label) => self.jumps.push((Some(*label), statement.span)),
                StmtKind::Return(_) => self.jumps.push((None, statement.span)),
                StmtKind::Label(label) => self.inner_labels.push(*label),
                StmtKind::Loop(inner) => self.inner_labels.extend([inner.break_label, inner.continue_label]),
                StmtKind::Foreach(inner) => self.inner_labels.extend([inner.break_label, inner.continue_label]),
                StmtKind::Switch(inner) => {
                    let cases = inner.sections.iter().flat_map(|section| &section.cases);
                    self.inner_labels.extend(cases.map(|case| case.label).chain([inner.break_label]));
                }
                _ => {}
            }
            self.walk_stmt(statement);
        }
    }
    let mut found = Jumps::default();
    found.visit_stmt(block);
    let leaves = |target: Option<LabelId>| target.is_none_or(|label| !found.inner_labels.contains(&label));
    found.jumps.iter().filter(|(target, _)| leaves(*target)).map(|&(_, span)| span).collect()
}
