//! The statements that lowering leaves: blocks, labels, jumps and the like.

use rclr_loader::Opcode;
use rclr_semantics::RefKind;
use rclr_semantics::bound::{Expr, LabelId, Stmt, StmtKind, with_stack};

use super::MethodEmitter;
use super::addresses::Intent;

impl MethodEmitter<'_, '_> {
    pub(super) fn statement(&mut self, stmt: &Stmt) {
        with_stack(|| match &stmt.kind {
            StmtKind::Block { locals, statements } => self.scoped(locals, |this| this.statements(statements)),
            StmtKind::Label(label) => self.label(*label),
            StmtKind::Try(statement) => self.try_statement(statement),
            _ => {
                self.sequence_point(stmt.span);
                self.simple_statement(|this| this.action(stmt));
            }
        });
    }

    pub(super) fn statements(&mut self, statements: &[Stmt]) {
        statements.iter().for_each(|stmt| self.statement(stmt));
    }

    fn action(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Expr(expr) => self.discard(expr),
            StmtKind::Goto(target) => self.goto(*target),
            StmtKind::GotoIf { condition, when, target } => self.goto_if(condition, *when, *target),
            StmtKind::Dispatch { value, cases, default } => self.dispatch(value, cases, *default),
            StmtKind::Return(value) => self.return_statement(value.as_ref()),
            StmtKind::Throw(None) => self.op(Opcode::Rethrow),
            StmtKind::Throw(Some(exception)) => self.throw(exception),
            _ => unreachable!("lowering left a statement that IL does not have"),
        }
    }

    fn goto_if(&mut self, condition: &Expr, when: bool, target: LabelId) {
        if !self.regions.is_outside(target) {
            return self.branch(condition, when, self.labels[target.0 as usize]);
        }
        // Only `leave` may end a protected block, and it has no conditional form.
        let stay = self.code.new_label();
        self.branch(condition, !when, stay);
        self.goto(target);
        self.mark(stay);
    }

    fn return_statement(&mut self, value: Option<&Expr>) {
        match value {
            Some(variable) if self.body.function.return_ref != RefKind::None => self.reference(variable),
            Some(value) => self.value(value),
            None => {}
        }
        self.leave_method();
    }

    /// The address for a `ref` local, field or result.
    pub(super) fn reference(&mut self, variable: &Expr) {
        self.address(variable, Intent::Write);
    }

    pub(super) fn throw(&mut self, exception: &Expr) {
        self.object_reference(exception);
        self.op(Opcode::Throw);
    }
}
