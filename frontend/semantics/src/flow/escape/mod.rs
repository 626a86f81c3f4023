//! Ref safety (§9.7.2, §16.4.15): no reference may outlive the variable that it refers to.
//!
//! Every expression has two [`Reach`]es: how far a *reference to it* may travel, and how far its *value* may, which
//! matters only for a ref struct, since that may hold references.
//!
//! ```csharp
//! int n = 0;                         // a reference to n: this function only
//! Span<int> s = new Span<int>(ref n); // so the value of s: this function only
//! return s;                          // error: needs to reach the caller
//! ```
//!
//! [`reach`] works those out. This module checks each place where something travels: a `return`, an assignment, and a
//! call that could store one of its arguments in another.

mod calls;
mod errors;
mod reach;
mod signatures;

use rustc_hash::FxHashMap;

use super::for_each_target;
use crate::bound::*;
use crate::{Compilation, Member, MethodId, MethodKind, RefKind, WellKnownType};
use calls::{Invocation, Passing};

pub(super) fn check(cx: &Compilation, body: &Body) {
    let mut checker = Checker {
        cx,
        tables: &body.tables,
        method: body.function.method,
        locals: vec![LocalReach { reference: Reach::FUNCTION, value: Reach::ANYWHERE }; body.tables.locals.len()],
        placeholders: FxHashMap::default(),
        block: Reach::RETURN,
        returns_by_ref: false,
        matched: Reach::ANYWHERE,
    };
    body.function.method.into_iter().for_each(|method| checker.check_override(method));
    checker.visit_function(&body.function);
}

/// How far something may travel. Greater is narrower: after the three named, each nested block is one more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Reach(u32);

impl Reach {
    const ANYWHERE: Reach = Reach(0);
    /// To the caller, but only as the result or through an `out` parameter.
    const RETURN: Reach = Reach(1);
    const FUNCTION: Reach = Reach(2);
    /// That of an object still being built, which anything may be stored in.
    const NOWHERE: Reach = Reach(u32::MAX);
}

#[derive(Clone, Copy)]
struct LocalReach {
    reference: Reach,
    value: Reach,
}

struct Checker<'a> {
    cx: &'a Compilation,
    tables: &'a Tables,
    /// The member whose `this` is in use.
    method: Option<MethodId>,
    locals: Vec<LocalReach>,
    /// The reach of the value that each placeholder stands for.
    placeholders: FxHashMap<PlaceholderId, Reach>,
    /// The innermost block that declares anything.
    block: Reach,
    returns_by_ref: bool,
    /// The reach of the value that patterns are being matched against.
    matched: Reach,
}

impl Checker<'_> {
    fn innermost(&self) -> Reach {
        self.block.max(Reach::FUNCTION)
    }

    fn in_scope(&mut self, locals: &[LocalId], walk: impl FnOnce(&mut Self)) {
        let outer = self.block;
        self.block.0 += u32::from(!locals.is_empty());
        for &id in locals {
            let local = &self.tables[id];
            let value = if local.is_scoped && !local.is_ref() { self.block } else { Reach::ANYWHERE };
            self.locals[id.0 as usize] = LocalReach { reference: self.block, value };
        }
        walk(self);
        self.block = outer;
    }

    fn enter_parameters(&mut self, function: &Function) {
        let declared = function.method.map_or(&[][..], |method| &self.cx.method_signature(method).params);
        for (index, &id) in function.parameters.iter().enumerate() {
            let local = &self.tables[id];
            let passing = match declared.get(index).filter(|param| param.name == local.name) {
                Some(param) => self.passing(param),
                None => Passing::of_local(local),
            };
            self.locals[id.0 as usize] = passing.inside();
        }
    }

    fn has_unscoped_this(&self, method: MethodId) -> bool {
        let is_marked = |member: Member| self.cx.has_attribute(member, WellKnownType::UnscopedRefAttribute);
        is_marked(method.into()) || self.cx.method(method).associated.get().is_some_and(is_marked)
    }

    fn is_constructor(&self, method: MethodId) -> bool {
        self.cx.method(method).kind == MethodKind::Constructor || self.cx.is_init_only(method)
    }

    /// The local that `target` declares, as in `var x = ...` and `out var x`.
    fn declared_by(&self, target: &Expr) -> Option<LocalId> {
        let ExprKind::Local(id) = target.kind else { return None };
        target.span.contains(self.tables[id].span).then_some(id)
    }

    /// A local that is not `scoped` takes its reach from its first value.
    fn initialize(&mut self, id: LocalId, value: Reach) {
        let local = &self.tables[id];
        if !local.is_scoped || local.is_ref() {
            self.locals[id.0 as usize].value = value;
        }
    }

    fn store(&mut self, target: &Expr, value: &Expr) {
        if !self.cx.may_be_ref_struct(target.ty) || matches!(target.kind, ExprKind::Discard) {
            return;
        }
        let source = self.value_reach(value);
        match self.declared_by(target) {
            Some(id) => self.initialize(id, source.reach),
            None => self.require(source, self.value_reach(target).reach),
        }
    }

    fn store_reference(&mut self, target: &Expr, variable: &Expr, whole: &Expr) {
        let (reference, value) = (self.reference_reach(variable), self.value_reach(variable));
        if let Some(id) = self.declared_by(target) {
            self.initialize(id, value.reach);
            if !self.tables[id].is_scoped {
                self.locals[id.0 as usize].reference = reference.reach;
            }
        } else if reference.reach > self.reference_reach(target).reach {
            self.report_narrower_reference(reference.reach, target, whole);
        } else if value.reach < self.value_reach(target).reach {
            self.report_wider_value(target, whole);
        } else {
            self.require(value, self.value_reach(target).reach);
        }
    }

    fn return_value(&mut self, value: &Expr) {
        let source = if self.returns_by_ref { self.reference_reach(value) } else { self.value_reach(value) };
        self.require(source, Reach::RETURN);
    }

    fn bind_placeholder(&mut self, placeholder: PlaceholderId, value: &Expr) {
        let reach = self.value_reach(value).reach;
        if reach != Reach::ANYWHERE {
            self.placeholders.insert(placeholder, reach);
        }
    }

    fn matching(&mut self, operand: &Expr, walk: impl FnOnce(&mut Self)) {
        let reach = self.value_reach(operand).reach;
        let outer = std::mem::replace(&mut self.matched, reach);
        walk(self);
        self.matched = outer;
    }

    fn foreach(&mut self, each: &Foreach) {
        self.visit_expr(&each.collection);
        let reach = self.value_reach(&each.collection).reach;
        self.in_scope(&each.locals, |checker| {
            for &id in &each.locals {
                checker.initialize(id, reach);
                if checker.tables[id].is_ref() && !checker.tables[id].is_scoped {
                    checker.locals[id.0 as usize].reference = reach;
                }
            }
            checker.visit_stmt(&each.body);
        });
    }
}

impl Visitor for Checker<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::IsPattern { operand, .. } | ExprKind::Switch { operand, .. } => {
                return self.matching(operand, |checker| checker.walk_expr(expr));
            }
            ExprKind::ImplicitIndexer(indexer) => self.bind_placeholder(indexer.access.input, &indexer.receiver),
            ExprKind::ConditionalAccess { receiver, access } => self.bind_placeholder(access.input, receiver),
            ExprKind::CompoundAssign { target, update, .. } => self.bind_placeholder(update.input, target),
            // What an initializer stores narrows the new object, rather than being checked against it.
            ExprKind::Initialize { placeholder, .. } => _ = self.placeholders.insert(*placeholder, Reach::NOWHERE),
            ExprKind::Handler(handler) => _ = self.placeholders.insert(handler.placeholder, Reach::NOWHERE),
            ExprKind::Collection(collection) if let CollectionTarget::Add { placeholder, .. } = collection.target => {
                self.placeholders.insert(placeholder, Reach::NOWHERE);
            }
            _ => {}
        }
        self.walk_expr(expr);
        match &expr.kind {
            ExprKind::Assign { target, value } => self.store(target, value),
            ExprKind::CompoundAssign { target, update, .. } => self.store(target, &update.expr),
            ExprKind::RefAssign { target, value } => self.store_reference(target, value, expr),
            ExprKind::Deconstruct { value, unpack } => for_each_target(unpack, &mut |target| self.store(target, value)),
            ExprKind::MethodGroup { method, .. } | ExprKind::NewDelegate { method, .. } => {
                self.check_method_group(expr, *method)
            }
            ExprKind::Conditional { then, otherwise, is_ref: true, .. }
                if self.value_reach(then).reach != self.value_reach(otherwise).reach =>
            {
                self.report_unequal_arms(expr)
            }
            ExprKind::Call(_) | ExprKind::New { .. } | ExprKind::Property(_) => {
                Invocation::of(self.cx, expr).into_iter().for_each(|call| self.check_arguments(&call));
            }
            _ => {}
        }
    }

    fn visit_stmt(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Block { locals, .. } => return self.in_scope(locals, |checker| checker.walk_stmt(stmt)),
            StmtKind::Foreach(each) => return with_stack(|| self.foreach(each)),
            StmtKind::Switch(switch) => {
                return self
                    .matching(&switch.operand, |checker| checker.in_scope(&switch.locals, |it| it.walk_stmt(stmt)));
            }
            StmtKind::Using { resources, .. } | StmtKind::UsingDeclaration(resources) => {
                for (id, value) in resources.iter().filter_map(|resource| Some((resource.local?, &resource.value))) {
                    self.initialize(id, self.value_reach(value).reach);
                }
            }
            _ => {}
        }
        self.walk_stmt(stmt);
        if let StmtKind::Return(Some(value)) = &stmt.kind {
            self.return_value(value);
        }
    }

    fn visit_pattern(&mut self, pattern: &Pattern) {
        pattern.variable.into_iter().for_each(|id| self.initialize(id, self.matched));
        self.walk_pattern(pattern);
    }

    fn visit_function(&mut self, function: &Function) {
        let outer = (self.block, self.returns_by_ref);
        (self.block, self.returns_by_ref) = (Reach::RETURN, function.return_ref != RefKind::None);
        self.enter_parameters(function);
        self.visit_stmt(&function.code);
        (self.block, self.returns_by_ref) = outer;
    }
}
