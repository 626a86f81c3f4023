//! `while`, `do` and `for` (§13.9).

use rclr_syntax::{Span, ast};

use super::Test;
use crate::bind::{Binder, Context};
use crate::bound::*;

impl Binder<'_> {
    pub(super) fn bind_for(&mut self, header: &'static ast::For, span: Span) -> Stmt {
        let (statements, locals) = self.in_scope(|binder| {
            let mut statements = binder.bind_effects(&header.initializers);
            if let Some(declaration) = &header.declaration {
                binder.reserve_declarators(declaration);
                binder.bind_local_declaration(declaration, declaration.span, &mut statements);
            }
            let repeated = binder.bind_loop(header.condition.as_ref(), &header.iterators, &header.body, Test::Before);
            statements.push(Stmt::new(repeated, span));
            statements
        });
        Stmt::block(locals, statements, span)
    }

    pub(super) fn bind_loop(
        &mut self,
        condition: Option<&'static ast::Expr>,
        steps: &'static [ast::Expr],
        body: &'static ast::Stmt,
        test: Test,
    ) -> StmtKind {
        let (mut bound, locals) = self.in_scope(|binder| {
            let condition = condition.map(|condition| binder.bind_condition(condition));
            let (steps, locals) = binder.in_scope(|binder| binder.bind_effects(steps));
            let (body, break_label, continue_label) = binder.bind_loop_body(body);
            Loop { locals, condition, tests_first: test == Test::Before, body, steps, break_label, continue_label }
        });
        bound.locals.extend(locals);
        StmtKind::Loop(Box::new(bound))
    }

    /// The body, with the labels that `break` and `continue` in it go to.
    pub(super) fn bind_loop_body(&mut self, body: &'static ast::Stmt) -> (Stmt, LabelId, LabelId) {
        let (exit, next) = (self.tables.new_label("break"), self.tables.new_label("continue"));
        let context = Context { break_label: Some(exit), continue_label: Some(next), ..self.context };
        (self.with_context(context, |binder| binder.bind_embedded(body)), exit, next)
    }

    fn bind_effects(&mut self, expressions: &'static [ast::Expr]) -> Vec<Stmt> {
        expressions.iter().map(|expr| self.bind_statement_expression(expr).into_stmt()).collect()
    }
}
