//! Last rewrites before printing, for what the tree can hold and C# cannot write.

use rclr_semantics::bound::*;
use rustc_hash::FxHashMap;

use super::calls::is_step_call;
use crate::make::{Make, Steps};
use crate::search::{Code, jump_targets};
use crate::{branches, spill};

pub(super) fn rewrite(make: &Make, function: &mut Function, runnable: bool) {
    Unspeakable(make).visit_function(function);
    spill::rewrite(make, function, spill::Extent::AllSequences);
    if runnable {
        Openings { make, jumps: &Jumps::of(&mut function.code) }.visit_function(function);
    }
}

/// Every mention of a local, in order.
#[derive(Default)]
pub(super) struct Mentions(Vec<LocalId>);

impl Mentions {
    pub fn of(code: &impl Code) -> Vec<LocalId> {
        let mut mentions = Mentions::default();
        code.accept(&mut mentions);
        mentions.0
    }
}

impl Visitor for Mentions {
    fn visit_expr(&mut self, expr: &Expr) {
        match expr.kind {
            ExprKind::Local(local) => self.0.push(local),
            _ => self.walk_expr(expr),
        }
    }
}

#[derive(Default)]
pub(super) struct Jumps(FxHashMap<LabelId, usize>);

impl Jumps {
    pub fn of(stmt: &mut Stmt) -> FxHashMap<LabelId, usize> {
        let mut jumps = Jumps::default();
        jumps.visit_stmt(stmt);
        jumps.0
    }
}

impl VisitorMut for Jumps {
    fn visit_stmt(&mut self, stmt: &mut Stmt) {
        jump_targets(stmt).into_iter().for_each(|target| *self.0.entry(*target).or_default() += 1);
        self.walk_stmt(stmt);
    }
}

/// Turns into jumps each `if` or loop that some jump enters from outside, which C# forbids.
struct Openings<'a> {
    make: &'a Make<'a>,
    jumps: &'a FxHashMap<LabelId, usize>,
}

impl VisitorMut for Openings<'_> {
    fn visit_stmt(&mut self, stmt: &mut Stmt) {
        let is_entered = matches!(stmt.kind, StmtKind::If { .. } | StmtKind::Loop(_)) && {
            let from_inside = Jumps::of(stmt);
            stmt.labels().iter().any(|label| from_inside.get(label) != self.jumps.get(label))
        };
        self.walk_stmt(stmt);
        if is_entered {
            *stmt = branches::flatten(self.make, stmt.take());
        }
    }
}

/// Gives `operator ++` a copy to work on, moves a filter's locals out of its `catch`, and opens loops whose steps
/// may become more than expressions.
struct Unspeakable<'a>(&'a Make<'a>);

impl VisitorMut for Unspeakable<'_> {
    fn visit_expr(&mut self, expr: &mut Expr) {
        self.walk_expr(expr);
        if let ExprKind::Call(call) = &mut expr.kind
            && is_step_call(self.0.cx, call)
        {
            let mut steps = Steps::default();
            call.arguments[0].value = self.0.store(&mut steps, "operand", call.arguments[0].value.take());
            *expr = steps.then(expr.take());
        }
    }

    fn visit_stmt(&mut self, stmt: &mut Stmt) {
        self.walk_stmt(stmt);
        let is_simple = |step: &Stmt| {
            matches!(step.kind, StmtKind::Expr(_))
                && !step.has_expr(|it| matches!(it.kind, ExprKind::Sequence { .. } | ExprKind::Await(_)))
        };
        match &mut stmt.kind {
            StmtKind::Loop(repeat) if !repeat.steps.iter().all(is_simple) => self.0.open_loop(repeat),
            StmtKind::Try(attempt) => {
                let others = |catch: &mut Catch| {
                    catch.locals.extract_if(.., |local| Some(*local) != catch.variable).collect::<Vec<_>>()
                };
                let locals = attempt.catches.iter_mut().flat_map(others).collect();
                *stmt = Stmt::block(locals, vec![stmt.take()], stmt.span);
            }
            _ => {}
        }
    }
}
