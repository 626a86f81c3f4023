//! Reachability (§13.2) and definite assignment (§9.4), in one walk.
//!
//! The walk goes through the code in order, carrying a [`State`]. A branch copies it, and where paths meet their
//! states are joined. A loop needs no second round, since going round can only assign more. Two things do look
//! backwards: a `goto` to an earlier label, and a call of a local function declared later. If either brings news, the
//! whole walk is repeated, and only the last walk's diagnostics count.

mod conditions;
mod expressions;
mod functions;
mod slots;
mod state;
mod statements;

use rclr_syntax::{Diagnostic, Span};
use rustc_hash::FxHashMap;

use crate::bound::{Expr, Function, LabelId, Pattern, Stmt, Tables, Visitor, with_stack};
use crate::{Compilation, MethodId, MethodKind, TypeId};
use functions::Summary;
use slots::{Slots, Variable};
use state::{SlotSet, State};

pub(super) struct Findings {
    pub diagnostics: Vec<Diagnostic>,
    pub reaches_end: bool,
    /// The struct that this body constructs, if it may read or leave a field unassigned, which must then be zero.
    pub incomplete_struct: Option<TypeId>,
}

pub(super) fn check(cx: &Compilation, tables: &Tables, function: &Function) -> Findings {
    let constructor = function.method.filter(|&method| cx.method(method).kind == MethodKind::Constructor);
    let constructed = constructor.map(|method| cx.self_type(cx.owner(method))).filter(|&ty| cx.is_struct(ty));
    let mut walker = Walker {
        cx,
        tables,
        slots: Slots::new(cx, tables, constructed.is_some()),
        state: State::nowhere(),
        jumps: Jumps::default(),
        labels: FxHashMap::default(),
        summaries: FxHashMap::default(),
        local_function: None,
        must_repeat: true,
        reads_unassigned_this: false,
        reported: SlotSet::default(),
        diagnostics: Vec::new(),
    };
    let mut reaches_end = false;
    while std::mem::take(&mut walker.must_repeat) {
        walker.diagnostics.clear();
        walker.reported = SlotSet::default();
        let exit = walker.function(function, SlotSet::default());
        reaches_end = exit.reaches_end;
        if let Some(ty) = constructed {
            walker.reads_unassigned_this |=
                !exit.assigned.contains_all(walker.slots.variable(Variable::This, ty).slots);
        }
    }
    Findings {
        reaches_end,
        diagnostics: walker.diagnostics,
        incomplete_struct: constructed.filter(|_| walker.reads_unassigned_this),
    }
}

struct Walker<'a> {
    cx: &'a Compilation,
    tables: &'a Tables,
    slots: Slots<'a>,
    state: State,
    jumps: Jumps,
    /// The state at each label that the walk has passed, over all walks.
    labels: FxHashMap<LabelId, State>,
    summaries: FxHashMap<MethodId, Summary>,
    /// The innermost local function around the code, and its extent.
    local_function: Option<(MethodId, Span)>,
    must_repeat: bool,
    reads_unassigned_this: bool,
    /// The slots that an error has been reported for. One is enough.
    reported: SlotSet,
    diagnostics: Vec<Diagnostic>,
}

/// Jumps that have left and not yet arrived.
#[derive(Default)]
struct Jumps {
    to_labels: FxHashMap<LabelId, State>,
    returns: Vec<(Span, State)>,
    /// What is assigned at every `await` and `yield return`, where the caller gets control back early.
    suspensions: Option<SlotSet>,
}

impl Visitor for Walker<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        with_stack(|| self.expression(expr));
    }

    fn visit_stmt(&mut self, stmt: &Stmt) {
        with_stack(|| self.statement(stmt));
    }

    /// Assigns a pattern's variables, as a successful match does.
    fn visit_pattern(&mut self, pattern: &Pattern) {
        self.assign_local(pattern.variable);
        self.walk_pattern(pattern);
    }

    /// A lambda sees what is assigned where it is written, and what it assigns does not count outside.
    fn visit_function(&mut self, lambda: &Function) {
        self.function(lambda, self.state.assigned.clone());
    }
}
