//! The last pass: `if` and loops become labels and jumps.
//!
//! ```text
//! if (c) a else b              =>    if (!c) goto else; a; goto end; else: b; end:
//! for (; c; step) body         =>    goto test; top: body; continue: step; test: if (c) goto top; break:
//! ```
//!
//! A loop's test goes at the bottom, so that each round takes one jump and not two.

use rclr_semantics::bound::*;

use crate::make::{Make, Steps};

pub(crate) fn rewrite(make: &Make, function: &mut Function) {
    Branches(make).visit_stmt(&mut function.code);
}

struct Branches<'m>(&'m Make<'m>);

impl VisitorMut for Branches<'_> {
    fn visit_stmt(&mut self, stmt: &mut Stmt) {
        self.walk_stmt(stmt);
        if matches!(stmt.kind, StmtKind::If { .. } | StmtKind::Loop(_) | StmtKind::Dispatch { .. }) {
            *stmt = self.0.at(stmt.span, || flatten(self.0, stmt.take()));
        }
    }
}

/// Rewrites one statement, and leaves those inside it as they are.
pub(crate) fn flatten(make: &Make, stmt: Stmt) -> Stmt {
    let mut steps = Steps::default();
    let test = |condition: Expr, when, target| make.at(condition.span, || make.goto_if(condition, when, target));
    match stmt.kind {
        StmtKind::If { condition, then, otherwise: None } => {
            if let Some(target) = lone_goto(&then) {
                return test(condition, true, target);
            }
            let end = make.new_label("end");
            steps.statements = vec![test(condition, false, end), *then, make.label(end)];
        }
        StmtKind::If { condition, then, otherwise: Some(otherwise) } => {
            let [other, end] = ["else", "end"].map(|purpose| make.new_label(purpose));
            let skip = make.at(then.span.last_byte(), || make.goto(end));
            steps.statements =
                vec![test(condition, false, other), *then, skip, make.label(other), *otherwise, make.label(end)];
        }
        StmtKind::Loop(repeat) => {
            let Loop { condition, tests_first, body, steps: advance, break_label, continue_label, .. } = *repeat;
            let [top, bottom] = ["top", "test"].map(|purpose| make.new_label(purpose));
            let entry = condition.as_ref().filter(|_| tests_first).map(|test| make.at(test.span, || make.goto(bottom)));
            steps.statements.extend(entry.into_iter().chain([make.label(top), body, make.label(continue_label)]));
            let again = condition.map_or_else(|| make.goto(top), |condition| test(condition, true, top));
            steps.statements.extend(advance.into_iter().chain([make.label(bottom), again, make.label(break_label)]));
        }
        // The local may since have been moved into a field.
        StmtKind::Dispatch { value, cases, default } => {
            let value = make.save_briefly(&mut steps, value);
            steps.push(make.stmt(StmtKind::Dispatch { value, cases, default }));
        }
        _ => return stmt,
    }
    make.finish(steps)
}

fn lone_goto(stmt: &Stmt) -> Option<LabelId> {
    match &stmt.kind {
        StmtKind::Goto(target) => Some(*target),
        StmtKind::Block { statements, .. } if statements.len() == 1 => lone_goto(&statements[0]),
        _ => None,
    }
}
