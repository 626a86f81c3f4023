//! How each statement passes the state on (§9.4.4.2 to §9.4.4.20).

use rclr_syntax::{Diagnostic, Span};

use super::state::{SlotSet, Split, State};
use super::{Jumps, Walker};
use crate::bind::patterns::coverage::{Case, is_exhaustive};
use crate::bound::*;

impl Walker<'_> {
    pub(super) fn statement(&mut self, stmt: &Stmt) {
        self.warn_if_unreachable(stmt);
        match &stmt.kind {
            StmtKind::Block { statements, .. } => {
                self.visit_stmts(statements);
                self.close_labels(statements);
            }
            StmtKind::Label(label) => self.pass_label(*label),
            StmtKind::Goto(label) => self.jump(*label),
            StmtKind::GotoIf { condition, when, target } => {
                let Split { when_true, when_false } = self.condition(condition).negated_if(!when);
                self.jumps.add(*target, &when_true);
                self.state = when_false;
            }
            StmtKind::Return(_) | StmtKind::YieldBreak => {
                self.walk_stmt(stmt);
                let state = self.leave();
                self.jumps.returns.push((stmt.span, state));
            }
            StmtKind::Throw(exception) => {
                self.visit_exprs(exception);
                self.leave();
            }
            StmtKind::YieldReturn(value) => {
                self.visit_expr(value);
                self.jumps.suspend(&self.state.assigned);
            }
            StmtKind::If { condition, then, otherwise } => self.if_statement(condition, then, otherwise.as_deref()),
            StmtKind::Loop(repeat) => self.loop_statement(repeat),
            StmtKind::Foreach(each) => self.foreach_statement(each),
            StmtKind::Switch(switch) => self.switch_statement(switch),
            StmtKind::Try(attempt) => self.try_statement(attempt),
            StmtKind::LocalFunction(function) => self.summarize(function),
            StmtKind::Fixed { pins, body } => {
                for pin in pins {
                    match &pin.source {
                        PinSource::Variable(variable) => self.take_address(variable),
                        PinSource::Array(value) | PinSource::Pinnable { value, .. } => self.visit_expr(value),
                    }
                }
                self.visit_stmt(body);
            }
            // This may have been meant as a jump, so nothing after it can be judged.
            StmtKind::Expr(Expr { kind: ExprKind::Error(_), .. }) => {
                self.walk_stmt(stmt);
                self.state = State::nowhere();
            }
            StmtKind::Expr(_)
            | StmtKind::Dispatch { .. }
            | StmtKind::Using { .. }
            | StmtKind::UsingDeclaration(_)
            | StmtKind::Lock { .. } => self.walk_stmt(stmt),
        }
    }

    fn warn_if_unreachable(&mut self, stmt: &Stmt) {
        use StmtKind::{Block, Label, LocalFunction, Throw};
        let is_exempt = matches!(stmt.kind, Block { .. } | Label(_) | LocalFunction(_) | Throw(_));
        if !self.state.is_reachable && !self.state.is_warned && !is_exempt {
            self.state.is_warned = true;
            self.diagnostics.push(Diagnostic::warning(162, stmt.span, "this code can never run"));
        }
    }

    /// Takes the state away with a jump, so that what follows is unreachable.
    pub(super) fn leave(&mut self) -> State {
        let after = self.state.cut_off();
        std::mem::replace(&mut self.state, after)
    }

    fn jump(&mut self, label: LabelId) {
        let state = self.leave();
        self.jumps.add(label, &state);
    }

    /// Joins the forward jumps to `label`.
    fn arrive(&mut self, label: LabelId) {
        if let Some(jumped) = self.jumps.to_labels.remove(&label) {
            self.state.join(&jumped);
        }
    }

    /// Arrives at a label that later code may jump back to.
    fn pass_label(&mut self, label: LabelId) {
        self.arrive(label);
        let known = self.labels.entry(label).or_insert_with(State::nowhere);
        if known.is_reachable {
            self.state.join(known);
        }
        *known = self.state.clone();
    }

    /// Deals with the jumps back to `label`, at the end of its scope.
    fn close_label(&mut self, label: LabelId) {
        if let (Some(jumped), Some(known)) = (self.jumps.to_labels.remove(&label), self.labels.get_mut(&label))
            && jumped.is_reachable
            && !known.covers(&jumped)
        {
            known.join(&jumped);
            self.must_repeat = true;
        }
    }

    fn close_labels(&mut self, statements: &[Stmt]) {
        for statement in statements {
            if let StmtKind::Label(label) = statement.kind {
                self.close_label(label);
            }
        }
    }

    /// Goes on where `condition` is true, and gives the state where it is false. No condition is always true.
    pub(super) fn assume(&mut self, condition: Option<&Expr>) -> State {
        let Some(condition) = condition else { return self.state.cut_off() };
        let State { is_reachable, is_warned, .. } = self.state;
        let Split { mut when_true, mut when_false } = self.condition(condition);
        // `false && x` assigns everything when true, but only a constant makes code unreachable.
        for state in [&mut when_true, &mut when_false].into_iter().filter(|_| condition.constant.is_none()) {
            (state.is_reachable, state.is_warned) = (is_reachable, is_warned);
        }
        self.state = when_true;
        when_false
    }

    fn if_statement(&mut self, condition: &Expr, then: &Stmt, otherwise: Option<&Stmt>) {
        let when_false = self.assume(Some(condition));
        self.visit_stmt(then);
        let after_then = std::mem::replace(&mut self.state, when_false);
        if let Some(otherwise) = otherwise {
            self.visit_stmt(otherwise);
        }
        self.state.join(&after_then);
    }

    fn loop_statement(&mut self, repeat: &Loop) {
        let early_exit = repeat.tests_first.then(|| self.assume(repeat.condition.as_ref()));
        self.visit_stmt(&repeat.body);
        self.arrive(repeat.continue_label);
        self.visit_stmts(&repeat.steps);
        self.state = early_exit.unwrap_or_else(|| self.assume(repeat.condition.as_ref()));
        self.arrive(repeat.break_label);
    }

    fn foreach_statement(&mut self, each: &Foreach) {
        self.visit_expr(&each.collection);
        self.walk_enumeration(&each.enumeration);
        let when_empty = self.state.clone();
        self.visit_template(&each.assign);
        self.visit_stmt(&each.body);
        self.arrive(each.continue_label);
        self.state = when_empty;
        self.arrive(each.break_label);
    }

    fn switch_statement(&mut self, switch: &Switch) {
        self.visit_expr(&switch.operand);
        let mut unmatched = self.state.clone();
        let cases = || switch.sections.iter().flat_map(|section| &section.cases);
        for case in cases() {
            let Some(pattern) = &case.pattern else { continue };
            self.state = unmatched.clone();
            let matches = self.outcome_for_constant(&switch.operand, pattern);
            if matches == Some(false) {
                self.leave();
            }
            self.visit_pattern(pattern);
            let guard_fails = self.assume(case.guard.as_ref()).is_reachable;
            self.jump(case.label);
            if matches == Some(true) && !guard_fails {
                unmatched = unmatched.cut_off();
            }
        }
        let tests: Vec<_> =
            cases().filter_map(|case| Some(Case::new(case.pattern.as_ref()?, case.guard.as_ref()))).collect();
        let default = cases().find(|case| case.pattern.is_none());
        if default.is_some() || !is_exhaustive(self.cx, &tests) {
            self.jumps.add(default.map_or(switch.break_label, |case| case.label), &unmatched);
        }
        for (index, section) in switch.sections.iter().enumerate() {
            self.switch_section(section, index + 1 == switch.sections.len(), switch.break_label);
        }
        cases().for_each(|case| self.close_label(case.label));
        switch.sections.iter().for_each(|section| self.close_labels(&section.statements));
        self.state = unmatched.cut_off();
        self.arrive(switch.break_label);
    }

    fn switch_section(&mut self, section: &SwitchSection, is_last: bool, exit: LabelId) {
        self.state = State::nowhere();
        section.cases.iter().for_each(|case| self.pass_label(case.label));
        self.visit_stmts(&section.statements);
        if self.state.is_reachable {
            let span = section.cases.last().map_or(Span::NONE, |case| case.span);
            let (code, target) = if is_last { (8070, "out of the switch") } else { (163, "into the next case") };
            let error = Diagnostic::error(code, span, format!("this case would fall {target}"));
            self.diagnostics.push(error.with_hint("end it with `break`, `return` or `goto case`"));
            self.jump(exit);
        }
    }

    /// An exception may come at once, so each handler starts from the state before the `try`.
    fn try_statement(&mut self, attempt: &Try) {
        let before = self.state.clone();
        let earlier_jumps = std::mem::take(&mut self.jumps);
        self.visit_stmt(&attempt.body);
        let mut after = self.leave();
        for catch in &attempt.catches {
            self.state = State { is_warned: true, ..before.clone() };
            self.assume(catch.filter.as_ref());
            self.visit_stmt(&catch.body);
            after.join(&self.state);
        }
        let mut leaving = std::mem::replace(&mut self.jumps, earlier_jumps);
        if let Some(finally) = &attempt.finally {
            self.state = before;
            self.visit_stmt(finally);
            let states = leaving.to_labels.values_mut().chain(leaving.returns.iter_mut().map(|(_, state)| state));
            states.chain([&mut after]).for_each(|state| state.then(&self.state));
        }
        self.jumps.append(leaving);
        self.state = after;
    }
}

impl Jumps {
    fn add(&mut self, label: LabelId, state: &State) {
        self.to_labels.entry(label).or_insert_with(State::nowhere).join(state);
    }

    pub(super) fn suspend(&mut self, assigned: &SlotSet) {
        self.suspensions.get_or_insert_with(SlotSet::everything).intersect(assigned);
    }

    fn append(&mut self, mut other: Jumps) {
        other.to_labels.iter().for_each(|(&label, state)| self.add(label, state));
        self.returns.append(&mut other.returns);
        other.suspensions.iter().for_each(|assigned| self.suspend(assigned));
    }
}
