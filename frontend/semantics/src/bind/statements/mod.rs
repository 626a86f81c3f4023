//! Statements (§13).
//!
//! One statement of the source may give several bound ones, or none: `int a = 1, b = 2;` is two assignments, and
//! `int c;` only adds a local to its block.

mod declarations;
mod fixed;
mod foreach;
mod functions;
mod jumps;
mod loops;
mod resources;
mod switch;
mod try_catch;

pub(crate) use foreach::Iteration;
use rclr_syntax::{Span, ast};
pub(crate) use switch::SwitchTargets;

use crate::bind::{Binder, Context, Operand, Overflow};
use crate::bound::*;

impl Binder<'_> {
    pub(crate) fn bind_block(&mut self, block: &'static ast::Block) -> Stmt {
        self.bind_statements(&block.statements, block.span)
    }

    /// Binds statements in a scope of their own.
    pub(crate) fn bind_statements(&mut self, statements: &'static [ast::Stmt], span: Span) -> Stmt {
        let (bound, locals) = self.in_scope(|binder| {
            binder.declare_ahead(statements);
            binder.bind_sequence(statements)
        });
        Stmt::block(locals, bound, span)
    }

    /// Enters the names that a block declares, which are in scope from its beginning.
    fn declare_ahead(&mut self, statements: &'static [ast::Stmt]) {
        for mut statement in statements {
            while let ast::StmtKind::Labeled { label, body } = &statement.kind {
                self.declare_label(label.name, label.span);
                statement = body;
            }
            match &statement.kind {
                ast::StmtKind::Local(declaration) | ast::StmtKind::UsingLocal { declaration, .. } => {
                    self.reserve_declarators(declaration)
                }
                ast::StmtKind::Const(declaration) => {
                    self.reserve_declarators(declaration);
                    self.note_constants(declaration);
                }
                ast::StmtKind::LocalFunction(member) => self.declare_function(member),
                _ => {}
            }
        }
    }

    fn bind_sequence(&mut self, statements: &'static [ast::Stmt]) -> Vec<Stmt> {
        let mut bound = Vec::with_capacity(statements.len());
        for statement in statements {
            with_stack(|| self.bind_statement(statement, &mut bound));
        }
        bound
    }

    /// Binds the body of an `if` or a loop, which is a scope even without braces.
    fn bind_embedded(&mut self, statement: &'static ast::Stmt) -> Stmt {
        let mut block = self.bind_statements(std::slice::from_ref(statement), statement.span);
        match &mut block.kind {
            StmtKind::Block { locals, statements } if locals.is_empty() && statements.len() == 1 => {
                statements.remove(0)
            }
            _ => block,
        }
    }

    fn bind_statement(&mut self, statement: &'static ast::Stmt, out: &mut Vec<Stmt>) {
        use ast::StmtKind as Written;
        let span = statement.span;
        let kind = match &statement.kind {
            Written::Empty => return,
            Written::Local(declaration) => return self.bind_local_declaration(declaration, span, out),
            Written::Const(declaration) => return self.bind_constant_declaration(declaration),
            Written::Labeled { label, body } => {
                out.extend(self.find_label(label.name).map(|id| Stmt::new(StmtKind::Label(id), label.span)));
                return with_stack(|| self.bind_statement(body, out));
            }
            Written::Block(block) => return out.push(self.bind_block(block)),
            Written::Checked { is_checked, block } => {
                let overflow = if *is_checked { Overflow::Checked } else { Overflow::Unchecked };
                return out
                    .push(self.with_context(Context { overflow, ..self.context }, |binder| binder.bind_block(block)));
            }
            Written::Unsafe(block) => {
                return out.push(
                    self.with_context(Context { is_unsafe: true, ..self.context }, |binder| binder.bind_block(block)),
                );
            }
            Written::For(header) => return out.push(self.bind_for(header, span)),
            Written::Foreach(foreach) => return out.push(self.bind_foreach(foreach, span)),
            Written::Using { is_await, resource, body } => {
                return out.push(self.bind_using(*is_await, resource, body, span));
            }
            Written::Fixed { declaration, body } => return out.push(self.bind_fixed(declaration, body, span)),
            Written::UsingLocal { is_await, declaration } => {
                StmtKind::UsingDeclaration(self.bind_resources(declaration, *is_await))
            }
            Written::Expr(expr) => StmtKind::Expr(self.bind_statement_expression(expr)),
            Written::LocalFunction(member) => self.bind_local_function(member),
            Written::If { condition, then, otherwise } => self.bind_if(condition, then, otherwise.as_deref()),
            Written::Switch { value, sections } => self.bind_switch(value, sections),
            Written::While { condition, body } => self.bind_loop(Some(condition), &[], body, Test::Before),
            Written::Do { body, condition } => self.bind_loop(Some(condition), &[], body, Test::After),
            Written::Break => {
                self.bind_loop_exit(self.context.break_label, "`break` must be in a loop or a switch", span)
            }
            Written::Continue => self.bind_loop_exit(self.context.continue_label, "`continue` must be in a loop", span),
            Written::Goto(label) => self.bind_goto(*label),
            Written::GotoCase(value) => self.bind_goto_case(Some(value), span),
            Written::GotoDefault => self.bind_goto_case(None, span),
            Written::Return(value) => self.bind_return(value.as_ref(), span),
            Written::Throw(exception) => self.bind_throw(exception.as_ref(), span),
            Written::YieldReturn(value) => self.bind_yield_return(value, span),
            Written::YieldBreak => self.bind_yield_break(span),
            Written::Try { block, catches, finally } => self.bind_try(block, catches, finally.as_ref()),
            Written::Lock { value, body } => self.bind_lock(value, body),
        };
        out.push(Stmt::new(kind, span));
    }

    fn bind_if(
        &mut self,
        condition: &'static ast::Expr,
        then: &'static ast::Stmt,
        otherwise: Option<&'static ast::Stmt>,
    ) -> StmtKind {
        let condition = self.bind_condition(condition);
        let mut branch = |statement| Box::new(self.bind_embedded(statement));
        StmtKind::If { condition, then: branch(then), otherwise: otherwise.map(branch) }
    }

    /// Binds an expression that is evaluated only for its effect (§13.7).
    pub(crate) fn bind_statement_expression(&mut self, expr: &'static ast::Expr) -> Expr {
        if let ast::ExprKind::Increment { op, operand, .. } = &expr.kind {
            return self.bind_increment(*op, false, operand, expr.span);
        }
        let operand = self.bind_operand(expr);
        self.use_as_statement(operand, expr)
    }

    pub(crate) fn use_as_statement(&mut self, operand: Operand, expr: &ast::Expr) -> Expr {
        let is_nameof = operand.constant().is_some() && matches!(expr.kind, ast::ExprKind::Call { .. });
        let is_new_delegate =
            matches!(expr.kind, ast::ExprKind::New(_)) && operand.ty(self.cx).is_some_and(|ty| self.cx.is_delegate(ty));
        if (is_nameof || is_new_delegate || !has_effect(expr)) && !operand.is_error(self.cx) {
            let message =
                "this computes a value and drops it; a statement must assign, call, increment, await or create";
            match &expr.kind {
                ast::ExprKind::Binary { op: ast::BinaryOp::Equal, .. } => {
                    self.error_with_hint(201, expr.span, message, "`=` assigns; `==` compares")
                }
                _ => self.error(201, expr.span, message),
            }
            return self.bad_with([operand], expr.span);
        }
        let bound = self.natural(operand);
        if self.function.is_async && matches!(bound.kind, ExprKind::Call(_)) && self.is_task(bound.ty) {
            self.warning(4014, expr.span, "this task is not awaited, so the method goes on before it has finished");
        }
        bound
    }
}

/// Whether a loop tests its condition before or after its body.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Test {
    Before,
    After,
}

/// Whether an expression is of a kind that may stand as a statement.
fn has_effect(expr: &ast::Expr) -> bool {
    use ast::ExprKind::*;
    match &expr.kind {
        Assign { .. } | Call { .. } | Increment { .. } | Await(_) | New(_) | Error => true,
        ConditionalAccess { access, .. } => has_effect(access),
        _ => false,
    }
}
