//! Finds the locals whose values must outlast a suspension. Only those need to become fields.
//!
//! A suspension makes every local that has been used so far *stale*, and an assignment makes one fresh again. A local
//! that may be read while stale is live across a suspension.

use std::collections::BTreeMap;

use rclr_semantics::RefKind;
use rclr_semantics::bound::*;
use rclr_syntax::Span;
use rustc_hash::FxHashMap;

/// Returns each such local, with a place where it is read.
pub(super) fn survivors(tables: &Tables, function: &Function) -> BTreeMap<LocalId, Span> {
    let empty = LocalSet(vec![0; tables.locals.len().div_ceil(64)]);
    let (labels, loops, attempts, survivors) = Default::default();
    let mut flow =
        Flow { tables, stale: empty.clone(), used: empty, labels, loops, attempts, survivors, changed: true };
    while std::mem::take(&mut flow.changed) {
        flow.used.clear();
        flow.stale.clear();
        // The method suspends once before it even starts.
        function.parameters.iter().for_each(|&parameter| flow.used.set(parameter, true));
        flow.suspend();
        flow.visit_stmt(&function.code);
    }
    flow.survivors
}

#[derive(Clone)]
struct LocalSet(Vec<u64>);

impl LocalSet {
    fn contains(&self, local: LocalId) -> bool {
        self.0[local.0 as usize / 64] >> (local.0 % 64) & 1 != 0
    }

    fn set(&mut self, local: LocalId, member: bool) {
        let word = &mut self.0[local.0 as usize / 64];
        *word = *word & !(1 << (local.0 % 64)) | u64::from(member) << (local.0 % 64);
    }

    fn clear(&mut self) {
        self.0.fill(0);
    }

    /// Returns whether this set grew.
    fn add_all(&mut self, other: &LocalSet) -> bool {
        self.0
            .iter_mut()
            .zip(&other.0)
            .fold(false, |grew, (word, more)| std::mem::replace(word, *word | more) != *word || grew)
    }
}

/// The stale locals and the used ones, over all the jumps to one place.
type Arrivals = FxHashMap<LabelId, [LocalSet; 2]>;

struct Flow<'t> {
    tables: &'t Tables,
    stale: LocalSet,
    used: LocalSet,
    labels: Arrivals,
    /// For the top of each loop, under its `break` label.
    loops: Arrivals,
    /// For each enclosing `try`, what has been stale anywhere in it, and so may be when a handler starts.
    attempts: Vec<LocalSet>,
    survivors: BTreeMap<LocalId, Span>,
    changed: bool,
}

impl Flow<'_> {
    fn suspend(&mut self) {
        self.stale.add_all(&self.used);
        for attempt in &mut self.attempts {
            attempt.add_all(&self.stale);
        }
    }

    fn assign(&mut self, local: LocalId) {
        self.used.set(local, true);
        self.stale.set(local, false);
    }

    fn declare(&mut self, locals: &[LocalId]) {
        for &local in locals {
            self.used.set(local, false);
            self.stale.set(local, false);
        }
    }

    fn jump(&mut self, target: LabelId, to_loop: bool) {
        let arrivals = if to_loop { &mut self.loops } else { &mut self.labels };
        let [stale, used] = arrivals.entry(target).or_insert_with(|| {
            self.changed = true;
            [self.stale.clone(), self.used.clone()]
        });
        self.changed |= stale.add_all(&self.stale) | used.add_all(&self.used);
    }

    fn arrive(&mut self, label: LabelId, at_loop: bool) {
        if let Some([stale, used]) = if at_loop { &self.loops } else { &self.labels }.get(&label) {
            self.stale.add_all(stale);
            self.used.add_all(used);
        }
    }

    /// Follows two paths from here, and joins them.
    fn fork(&mut self, first: impl FnOnce(&mut Self), second: impl FnOnce(&mut Self)) {
        let before = self.stale.clone();
        first(self);
        let after_first = std::mem::replace(&mut self.stale, before);
        second(self);
        self.stale.add_all(&after_first);
    }

    fn repeat(&mut self, repeat: &Loop) {
        let test = |flow: &mut Self, now: bool| {
            if let Some(condition) = repeat.condition.as_ref().filter(|_| now) {
                flow.visit_expr(condition);
                flow.jump(repeat.break_label, false);
            }
        };
        self.arrive(repeat.break_label, true);
        test(self, repeat.tests_first);
        self.visit_stmt(&repeat.body);
        self.arrive(repeat.continue_label, false);
        self.visit_stmts(&repeat.steps);
        test(self, !repeat.tests_first);
        self.jump(repeat.break_label, true);
        self.stale.clear();
        self.arrive(repeat.break_label, false);
    }

    fn attempt(&mut self, attempt: &Try) {
        self.attempts.push(self.stale.clone());
        self.visit_stmt(&attempt.body);
        let Some(anywhere) = self.attempts.pop() else { return };
        let mut after = self.stale.clone();
        for catch in &attempt.catches {
            self.stale.clone_from(&anywhere);
            self.declare(&catch.locals);
            catch.variable.into_iter().for_each(|variable| self.assign(variable));
            self.walk_catch(catch);
            after.add_all(&self.stale);
        }
        self.stale = anywhere;
        self.visit_stmts(attempt.finally.as_slice());
        self.stale = after;
    }

    /// The local that is overwritten as a whole by assigning to `target`.
    fn whole_local(&self, target: &Expr, is_ref_assignment: bool) -> Option<LocalId> {
        let ExprKind::Local(local) = target.kind else { return None };
        (self.tables[local].is_ref() == is_ref_assignment).then_some(local)
    }
}

impl Visitor for Flow<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        with_stack(|| match &expr.kind {
            ExprKind::Local(local) => {
                if self.stale.contains(*local) {
                    self.survivors.entry(*local).or_insert(expr.span);
                }
                self.used.set(*local, true);
            }
            ExprKind::Assign { target, value } | ExprKind::RefAssign { target, value } => {
                match self.whole_local(target, matches!(expr.kind, ExprKind::RefAssign { .. })) {
                    Some(local) => {
                        self.visit_expr(value);
                        self.assign(local);
                    }
                    None if matches!(value.kind, ExprKind::Await(_)) => self.visit_exprs([&**value, target]),
                    None => self.walk_expr(expr),
                }
            }
            ExprKind::Call(call) => {
                let output = |argument: &Argument| {
                    self.whole_local(&argument.value, false).filter(|_| argument.ref_kind == RefKind::Out)
                };
                let outputs: Vec<_> = call.arguments.iter().map(output).collect();
                let inputs = call.arguments.iter().zip(&outputs).filter(|(_, output)| output.is_none());
                self.visit_exprs(call.receiver.iter().chain(inputs.map(|(argument, _)| &argument.value)));
                outputs.into_iter().flatten().for_each(|local| self.assign(local));
            }
            ExprKind::Await(_) => {
                self.walk_expr(expr);
                self.suspend();
            }
            ExprKind::Logical { left, right, .. } => {
                self.visit_expr(left);
                self.fork(|flow| flow.visit_expr(right), |_| {});
            }
            ExprKind::Conditional { condition, then, otherwise, .. } => {
                self.visit_expr(condition);
                self.fork(|flow| flow.visit_expr(then), |flow| flow.visit_expr(otherwise));
            }
            ExprKind::Sequence { locals, .. } => {
                self.declare(locals);
                self.walk_expr(expr);
            }
            _ => self.walk_expr(expr),
        })
    }

    fn visit_stmt(&mut self, stmt: &Stmt) {
        with_stack(|| match &stmt.kind {
            StmtKind::Block { locals, statements } => {
                self.declare(locals);
                self.visit_stmts(statements);
            }
            StmtKind::If { condition, then, otherwise } => {
                self.visit_expr(condition);
                self.fork(|flow| flow.visit_stmt(then), |flow| otherwise.iter().for_each(|it| flow.visit_stmt(it)));
            }
            StmtKind::Loop(repeat) => self.repeat(repeat),
            StmtKind::Try(attempt) => self.attempt(attempt),
            StmtKind::Label(label) => self.arrive(*label, false),
            _ => {
                self.walk_stmt(stmt);
                match &stmt.kind {
                    StmtKind::YieldReturn(_) => self.suspend(),
                    StmtKind::Goto(target) | StmtKind::GotoIf { target, .. } => self.jump(*target, false),
                    StmtKind::Dispatch { cases, default, .. } => {
                        cases.iter().map(|(_, to)| to).chain([default]).for_each(|&target| self.jump(target, false))
                    }
                    _ => {}
                }
                if !matches!(stmt.kind, StmtKind::Expr(_) | StmtKind::GotoIf { .. } | StmtKind::YieldReturn(_)) {
                    self.stale.clear();
                }
            }
        })
    }
}
