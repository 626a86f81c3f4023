//! Entering and leaving functions, and calling local ones (§9.4.4.33).

use rclr_syntax::{Diagnostic, Span};

use super::Walker;
use super::slots::{Place, Variable};
use super::state::{SlotSet, State};
use crate::bound::Function;
use crate::{MethodId, MethodKind};

/// What a local function does to the variables around it.
#[derive(Clone)]
pub(super) struct Summary {
    /// What it may read before it has assigned it.
    reads: SlotSet,
    /// What it has certainly assigned when it returns.
    writes: SlotSet,
    /// Whether a call has relied on this, and so must be looked at again if it changes.
    is_used: bool,
}

/// The best that could be true, which each walk can only make worse.
impl Default for Summary {
    fn default() -> Summary {
        Summary { reads: SlotSet::default(), writes: SlotSet::everything(), is_used: false }
    }
}

/// How a function hands back control.
pub(super) struct Exit {
    /// What is assigned whenever it does.
    pub assigned: SlotSet,
    /// Whether it may do so by running off its end.
    pub reaches_end: bool,
}

impl Walker<'_> {
    /// Walks a function that starts with `assigned`.
    pub(super) fn function(&mut self, function: &Function, assigned: SlotSet) -> Exit {
        let outer_state = std::mem::replace(&mut self.state, State::entry(assigned));
        let outer_jumps = std::mem::take(&mut self.jumps);
        self.statement(&function.code);
        let end = std::mem::replace(&mut self.state, outer_state);
        let mut jumps = std::mem::replace(&mut self.jumps, outer_jumps);

        let name = function.method.map_or(function.span, |method| self.cx.header(method).span);
        let reaches_end = end.is_reachable;
        if reaches_end && self.needs_result(function) {
            self.report_missing_return(function, name);
        }
        jumps.returns.push((name, end));
        let mut at_exit = jumps.suspensions.unwrap_or_else(SlotSet::everything);
        for (span, state) in &jumps.returns {
            self.check_out_parameters(function, state, *span);
            at_exit.intersect(&state.assigned);
        }
        Exit { assigned: at_exit, reaches_end }
    }

    fn needs_result(&self, function: &Function) -> bool {
        let (cx, ty) = (self.cx, function.return_type);
        let is_plain_task = function.is_async && cx.def_of(ty).is_none_or(|def| cx.type_def(def).arity != 1);
        !(cx.is_void(ty) || ty.is_error() || is_plain_task || function.yields.is_some())
    }

    fn report_missing_return(&mut self, function: &Function, name: Span) {
        let cx = self.cx;
        let (code, subject) = match function.method.filter(|&method| cx.method(method).kind != MethodKind::Lambda) {
            Some(method) if cx.header(method).name.starts_with('<') => (161, "the program".to_owned()),
            Some(method) => (161, format!("`{}`", cx.display_member(method))),
            None => (1643, "this lambda".to_owned()),
        };
        let error = Diagnostic::error(code, name, format!("{subject} can reach its end without returning a value"));
        self.diagnostics.push(error.with_hint("every path must end in `return` or `throw`"));
    }

    fn check_out_parameters(&mut self, function: &Function, state: &State, exit: Span) {
        for &parameter in &function.parameters {
            if self.slots.local(parameter).is_some_and(|place| !state.assigned.contains_all(place.slots)) {
                let name = self.tables[parameter].name;
                let message = format!("the `out` parameter `{name}` must be given a value before the function returns");
                self.diagnostics.push(Diagnostic::error(177, exit, message));
            }
        }
    }

    /// A local function can be called from anywhere, so it is walked as if nothing around it were assigned.
    pub(super) fn summarize(&mut self, function: &Function) {
        let Some(method) = function.method else { return };
        let extent = self.cx.header(method).span.to(function.code.span);
        let outer = self.local_function.replace((method, extent));
        let mut writes = self.function(function, SlotSet::default()).assigned;
        for own in self.slots.variables().filter(|place| self.capturer(place.variable).is_none()) {
            writes.set(own.slots, false);
        }
        self.local_function = outer;
        let summary = self.summaries.entry(method).or_default();
        self.must_repeat |= summary.is_used && !summary.writes.is_subset(&writes);
        summary.writes.intersect(&writes);
    }

    /// The local function being walked, if `variable` is declared outside it.
    fn capturer(&self, variable: Variable) -> Option<MethodId> {
        let ((method, extent), Variable::Local(id)) = (self.local_function?, variable) else { return None };
        (!extent.contains(self.tables[id].span)).then_some(method)
    }

    /// If the place belongs outside the current local function, makes its callers answer for it.
    pub(super) fn defer_read(&mut self, place: &Place) -> bool {
        let Some(method) = self.capturer(place.variable) else { return false };
        let summary = self.summaries.entry(method).or_default();
        for slot in place.slots.clone().filter(|&slot| !self.state.assigned.contains(slot)) {
            self.must_repeat |= summary.is_used && !summary.reads.contains(slot);
            summary.reads.set(slot..slot + 1, true);
        }
        true
    }

    /// Checks what `method` reads, if it is a local function, and gives what a call of it assigns.
    pub(super) fn use_local_function(&mut self, method: MethodId, span: Span) -> SlotSet {
        if self.cx.method(method).kind != MethodKind::LocalFunction {
            return SlotSet::default();
        }
        let summary = self.summaries.entry(method).or_default();
        summary.is_used = true;
        let Summary { reads, writes, .. } = summary.clone();
        if !reads.is_subset(&self.state.assigned) {
            for Place { variable, slots } in self.slots.variables().collect::<Vec<_>>() {
                let is_whole = reads.contains_all(slots.clone());
                let parts = slots.clone().filter(|&slot| !is_whole && reads.contains(slot)).map(|slot| slot..slot + 1);
                for slots in parts.chain(is_whole.then_some(slots)) {
                    self.read(Place { variable, slots }, is_whole, span);
                }
            }
        }
        writes
    }
}
