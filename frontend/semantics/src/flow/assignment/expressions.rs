//! What each expression reads and assigns (§9.4.4.21 on).

use rclr_syntax::{Diagnostic, Span};

use super::Walker;
use super::slots::{Place, Variable};
use super::state::{SlotSet, State};
use crate::bound::*;
use crate::flow::for_each_target;
use crate::{MethodKind, RefKind};

impl Walker<'_> {
    pub(super) fn expression(&mut self, expr: &Expr) {
        match &expr.kind {
            _ if expr.constant.is_some() => {}
            ExprKind::Local(_) | ExprKind::This | ExprKind::Field { .. } => match self.slots.place(expr) {
                Some(place) => self.read(place, !matches!(expr.kind, ExprKind::Field { .. }), expr.span),
                None => self.walk_expr(expr),
            },
            ExprKind::CompoundAssign { target, .. } => {
                self.walk_expr(expr);
                self.assign(target);
            }
            ExprKind::Assign { target, value } => {
                self.locate(target);
                self.visit_expr(value);
                self.assign(target);
            }
            ExprKind::RefAssign { target, value } => {
                self.visit_expr(value);
                match self.slots.place(target) {
                    Some(place) => self.state.assigned.set(place.slots, true),
                    None => self.walk_expr(target),
                }
            }
            ExprKind::Deconstruct { value, unpack } => {
                for_each_target(unpack, &mut |target| self.locate(target));
                self.visit_expr(value);
                for_each_target(unpack, &mut |target| self.assign(target));
            }
            ExprKind::AddressOf(variable) => self.take_address(variable),
            ExprKind::Call(call) if self.cx.is_call_omitted(call.method.def, expr.span) => {
                self.perhaps(|walker| walker.call(call, expr.span));
            }
            ExprKind::Call(call) => self.call(call, expr.span),
            ExprKind::New { arguments, .. } => self.arguments(arguments, |_| {}),
            ExprKind::PointerCall { pointer, arguments } => {
                self.visit_expr(pointer);
                self.arguments(arguments, |_| {});
            }
            ExprKind::NewDelegate { method, .. } | ExprKind::MethodGroup { method, .. } => {
                self.walk_expr(expr);
                self.use_local_function(method.def, expr.span);
            }
            ExprKind::Logical { .. }
            | ExprKind::UserLogical { .. }
            | ExprKind::Conditional { .. }
            | ExprKind::Coalesce { .. }
            | ExprKind::IsPattern { .. } => self.state = self.condition(expr).either(),
            ExprKind::ConditionalAccess { .. } => _ = self.state_when_not_null(expr),
            ExprKind::CoalesceAssign { target, value } => {
                self.visit_expr(target);
                self.perhaps(|walker| walker.visit_expr(value));
            }
            ExprKind::Handler(handler) => self.handler(handler),
            ExprKind::Switch { operand, arms } => self.switch_expression(operand, arms),
            ExprKind::Throw(exception) => {
                self.visit_expr(exception);
                self.leave();
            }
            ExprKind::Await(_) => {
                self.walk_expr(expr);
                self.jumps.suspend(&self.state.assigned);
            }
            // There is no knowing what this was meant to assign.
            ExprKind::Error(_) => self.state.assigned = SlotSet::everything(),
            _ => self.walk_expr(expr),
        }
    }

    /// Walks code that may not run.
    fn perhaps(&mut self, walk: impl FnOnce(&mut Self)) {
        let skipped = self.state.clone();
        walk(self);
        self.state.join(&skipped);
    }

    pub(super) fn read(&mut self, place: Place, is_whole: bool, span: Span) {
        if self.state.assigned.contains_all(place.slots.clone()) || self.defer_read(&place) {
            return;
        }
        let Variable::Local(id) = place.variable else { return self.reads_unassigned_this = true };
        if self.reported.contains_all(place.slots.clone()) {
            return;
        }
        self.reported.set(place.slots, true);
        let Local { name, ref_kind, .. } = self.tables[id];
        let (code, subject) = match ref_kind {
            _ if !is_whole => (170, format!("a field of `{name}`")),
            RefKind::Out => (269, format!("the `out` parameter `{name}`")),
            _ => (165, format!("`{name}`")),
        };
        let error = Diagnostic::error(code, span, format!("{subject} is used here, but may not have a value yet"));
        self.diagnostics.push(error.with_hint("assign it on every path that leads here, or where it is declared"));
    }

    /// The place that storing into `target` fills. A store into a `ref` field goes elsewhere, and reads the field.
    fn stored_place(&mut self, target: &Expr) -> Option<Place> {
        let mut part = target;
        while let ExprKind::Field { receiver: Some(receiver), field } = &part.kind {
            if self.cx.field_signature(field.def).ref_kind != RefKind::None {
                return None;
            }
            part = receiver;
        }
        self.slots.place(target)
    }

    /// Evaluates what is needed to find `target`, such as the `a` and `i` of `a[i]`, without reading it.
    fn locate(&mut self, target: &Expr) {
        if self.stored_place(target).is_none() {
            self.visit_expr(target);
        }
    }

    fn assign(&mut self, target: &Expr) {
        if let Some(place) = self.stored_place(target) {
            self.state.assigned.set(place.slots, true);
        }
    }

    pub(super) fn assign_local(&mut self, local: Option<LocalId>) {
        if let Some(place) = local.and_then(|local| self.slots.local(local)) {
            self.state.assigned.set(place.slots, true);
        }
    }

    /// Anything may be stored through a pointer, so `&x` counts as assigning `x` (§23.6.5).
    pub(super) fn take_address(&mut self, variable: &Expr) {
        self.locate(variable);
        self.assign(variable);
    }

    fn call(&mut self, call: &Call, span: Span) {
        let chained =
            call.receiver.as_ref().filter(|_| self.cx.method(call.method.def).kind == MethodKind::Constructor);
        if chained.is_none() {
            self.visit_exprs(&call.receiver);
        }
        self.arguments(&call.arguments, |walker| {
            let writes = walker.use_local_function(call.method.def, span);
            walker.state.assigned.unite(&writes);
        });
        chained.into_iter().for_each(|this| self.assign(this));
    }

    /// `out` arguments are assigned only once the call has been made.
    fn arguments(&mut self, arguments: &[Argument], make_call: impl FnOnce(&mut Self)) {
        for Argument { value, ref_kind, .. } in arguments {
            if *ref_kind == RefKind::Out { self.locate(value) } else { self.visit_expr(value) }
        }
        make_call(self);
        arguments.iter().filter(|argument| argument.ref_kind == RefKind::Out).for_each(|out| self.assign(&out.value));
    }

    /// A handler may decline the whole string, or the rest of it after any part.
    fn handler(&mut self, handler: &Handler) {
        self.visit_expr(&handler.create);
        let certain = match handler.appends.first() {
            _ if handler.proceed.is_some() => 0,
            Some(first) if !self.cx.is_void(first.ty) => 1,
            _ => handler.appends.len(),
        };
        self.visit_exprs(&handler.appends[..certain]);
        self.perhaps(|walker| walker.visit_exprs(&handler.appends[certain..]));
    }

    fn switch_expression(&mut self, operand: &Expr, arms: &[SwitchArm]) {
        self.visit_expr(operand);
        let (before, mut after) =
            (self.state.clone(), if arms.is_empty() { self.state.clone() } else { State::nowhere() });
        for arm in arms {
            self.state = before.clone();
            if self.outcome_for_constant(operand, &arm.pattern) == Some(false) {
                self.state.assigned = SlotSet::everything();
            }
            self.visit_pattern(&arm.pattern);
            self.assume(arm.guard.as_ref());
            self.visit_expr(&arm.value);
            after.join(&self.state);
        }
        self.state = after;
    }
}
