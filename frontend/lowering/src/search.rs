//! Questions about a piece of code. None of them looks into the lambdas and local functions in it.

use rclr_semantics::bound::*;
use rustc_hash::FxHashSet;

/// An expression or a statement.
pub(crate) trait Code {
    fn accept(&self, visitor: &mut impl Visitor);

    fn has_expr(&self, test: impl Fn(&Expr) -> bool) -> bool {
        self.has(test, |_| false)
    }

    fn has(&self, expr_test: impl Fn(&Expr) -> bool, stmt_test: impl Fn(&Stmt) -> bool) -> bool {
        let mut search = Search { expr_test, stmt_test, found: false };
        self.accept(&mut search);
        search.found
    }

    fn has_await(&self) -> bool {
        self.has_expr(|expr| matches!(expr.kind, ExprKind::Await(_)))
    }

    /// The labels that the code defines.
    fn labels(&self) -> FxHashSet<LabelId> {
        let mut labels = Labels::default();
        self.accept(&mut labels);
        labels.0
    }
}

impl Code for Expr {
    fn accept(&self, visitor: &mut impl Visitor) {
        visitor.visit_expr(self);
    }
}

impl Code for Stmt {
    fn accept(&self, visitor: &mut impl Visitor) {
        visitor.visit_stmt(self);
    }
}

struct Search<E, S> {
    expr_test: E,
    stmt_test: S,
    found: bool,
}

impl<E: Fn(&Expr) -> bool, S: Fn(&Stmt) -> bool> Visitor for Search<E, S> {
    fn visit_expr(&mut self, expr: &Expr) {
        self.found = self.found || (self.expr_test)(expr);
        if !self.found {
            self.walk_expr(expr);
        }
    }

    fn visit_stmt(&mut self, stmt: &Stmt) {
        self.found = self.found || (self.stmt_test)(stmt);
        if !self.found {
            self.walk_stmt(stmt);
        }
    }

    fn visit_function(&mut self, _: &Function) {}
}

#[derive(Default)]
struct Labels(FxHashSet<LabelId>);

impl Visitor for Labels {
    fn visit_stmt(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Label(label) => self.0.extend([*label]),
            StmtKind::Loop(repeat) => self.0.extend([repeat.break_label, repeat.continue_label]),
            _ => {}
        }
        self.walk_stmt(stmt);
    }

    fn visit_function(&mut self, _: &Function) {}
}

/// The labels that a statement itself may jump to.
pub(crate) fn jump_targets(stmt: &mut Stmt) -> Vec<&mut LabelId> {
    match &mut stmt.kind {
        StmtKind::Goto(target) | StmtKind::GotoIf { target, .. } => vec![target],
        StmtKind::Dispatch { cases, default, .. } => cases.iter_mut().map(|(_, to)| to).chain([default]).collect(),
        _ => Vec::new(),
    }
}
