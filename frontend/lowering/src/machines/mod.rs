//! State machines: a method that can stop part-way becomes an object whose `MoveNext` goes on from where it stopped.
//!
//! ```text
//! A;                       switch (state) { case 1: goto resume; }
//! <suspend>;        =>     A; state = 1; return;
//! B;                       resume: state = -1; B;
//! ```
//!
//! This file holds what [`iterator`], [`task`] and [`stream`] share: the type, its fields, and the rewrite of the code.
//! Two things follow from IL's rules for `try`. No jump may enter one, so each `try` that can suspend starts with a
//! `switch` of its own. And returning from one runs its `finally`, which must do nothing when we only suspend.

mod iterator;
mod liveness;
mod stream;
mod task;

use std::cell::RefCell;

pub(crate) use iterator::{leave_when_disposed, rewrite_iterator};
use rclr_semantics::bound::*;
use rclr_semantics::{FieldRef, MethodId, MethodRef, Origin, SymbolFlags, TypeDefKind, TypeId};
use rclr_syntax::{Diagnostic, Span};
use rustc_hash::FxHashMap;

use crate::make::{Make, NewType};
use crate::search::Code;
use crate::{Known, KnownType};

/// The state while `MoveNext` is running.
const RUNNING: i32 = -1;
/// The state once the code has ended, and of an enumerable that has not been asked for an enumerator.
const FINISHED: i32 = -2;

pub(crate) fn rewrite_async(make: &Make, function: &mut Function) -> Vec<Body> {
    match (function.method.filter(|_| function.is_async), function.yields) {
        (Some(method), Some(element)) => stream::rewrite(make, method, function, element),
        (Some(method), None) => task::rewrite(make, method, function),
        (None, _) => Vec::new(),
    }
}

struct Machine<'m> {
    make: &'m Make<'m>,
    home: NewType,
    state: FieldRef,
    /// A copy of the state in `MoveNext`. Once an `await` has been scheduled, another thread may change the field.
    local_state: LocalId,
    /// The parameters, and `this`, that the code uses: each as the original method sees it, and its field.
    inputs: Vec<(Expr, FieldRef)>,
    /// The fields of the locals that outlast a suspension.
    hoisted: Vec<FieldRef>,
    /// Where the code goes when it has ended.
    end: LabelId,
    bodies: RefCell<Vec<Body>>,
}

/// What differs between the kinds of machine.
trait Protocol {
    /// Replaces an `await`, a `yield` or a `return`. `resumptions` numbers the places to go on from.
    fn rewrite(&mut self, stmt: &mut Stmt, resumptions: &mut Resumptions) -> Option<Stmt>;

    /// The field that says that the machine was resumed only to run its `finally` blocks.
    fn disposing(&self) -> Option<Expr> {
        None
    }
}

/// The states that resume in the code rewritten so far, within the innermost `try`.
#[derive(Default)]
struct Resumptions {
    states: Vec<(i128, LabelId)>,
    in_try: bool,
}

impl<'m> Machine<'m> {
    /// Declares the type, and changes the function's code to use its fields.
    fn new(make: &'m Make<'m>, method: MethodId, function: &mut Function, kind: TypeDefKind) -> Self {
        let definition = make.cx.method(method);
        let name = match definition.header.origin {
            Origin::Synthesized if definition.header.name.starts_with('<') => format!("<{}>d", definition.header.name),
            _ => format!("<{}>d__{}", definition.header.name, make.ordinal(method)),
        };
        let home = make.nested_type(make.cx.owner(method), &name, kind, &definition.type_params);
        let attribute = match (function.is_async, function.yields) {
            (true, Some(_)) => KnownType::AsyncIteratorStateMachineAttribute,
            (true, None) => KnownType::AsyncStateMachineAttribute,
            (false, _) => KnownType::IteratorStateMachineAttribute,
        };
        make.cx.set_state_machine(method, attribute, home.def);
        let state = make.add_field(&home, "<>1__state", SymbolFlags::empty(), make.cx.int());
        let (local_state, end) = (make.temporary("state", make.cx.int()), make.new_label("finished"));
        let (inputs, hoisted, bodies) = Default::default();
        let mut machine = Machine { make, home, state, local_state, inputs, hoisted, end, bodies };
        machine.hoist(method, function);
        machine
    }

    fn hoist(&mut self, method: MethodId, function: &mut Function) {
        let make = self.make;
        let mut hoister = Hoister { make, this: self.this(), fields: FxHashMap::default(), original_this: None };
        if function.code.has_expr(|expr| matches!(expr.kind, ExprKind::This)) {
            let this = make.expr(ExprKind::This, make.cx.self_type(make.cx.owner(method)));
            let field = self.add_field("<>4__this", this.ty);
            hoister.original_this = Some(field);
            self.inputs.push((this, field));
        }
        let survivors = liveness::survivors(&make.tables.borrow(), function);
        for (&local, &span) in &survivors {
            let info = make.info(local);
            check_can_outlast(make, &info, span);
            let number = hoister.fields.len() + 1;
            let field = match info.kind {
                LocalKind::Parameter if info.name != "_" => self.add_field(&info.name, info.ty),
                LocalKind::Temporary => self.add_field(&format!("<>7__wrap{number}"), info.ty),
                _ => self.add_field(&format!("<{}>5__{number}", info.name), info.ty),
            };
            hoister.fields.insert(local, field);
            match info.kind {
                LocalKind::Parameter => self.inputs.push((make.local(local), field)),
                _ => self.hoisted.push(field),
            }
        }
        hoister.visit_stmt(&mut function.code);
        // A parameter whose value on entry is never read is just a local of `MoveNext`.
        let unread = function.parameters.iter().copied().filter(|local| !survivors.contains_key(local));
        function.code = make.block(unread.collect(), vec![function.code.take()]);
    }

    fn add_field(&self, name: &str, ty: TypeId) -> FieldRef {
        self.make.add_field(&self.home, name, SymbolFlags::empty(), ty)
    }

    fn this(&self) -> Expr {
        self.make.expr(ExprKind::This, self.home.ty)
    }

    fn own(&self, field: FieldRef) -> Expr {
        self.make.field(Some(self.this()), field)
    }

    /// `machine.field = value`
    fn set_field(&self, machine: &Expr, field: FieldRef, value: Expr) -> Stmt {
        self.make.set(self.make.field(Some(machine.clone()), field), value)
    }

    fn state_is(&self, op: BinaryOp, state: i32) -> Expr {
        self.make.binary(op, self.own(self.state), self.make.int(state))
    }

    /// Sets both copies of the state, in `MoveNext`.
    fn enter_state(&self, state: i32) -> Stmt {
        self.make.set(self.own(self.state), self.make.local(self.local_state).assign(self.make.int(state)))
    }

    /// Leaves `MoveNext` by `leave`, and goes on after it when called again.
    fn suspend(&self, state: i32, leave: Vec<Stmt>, resumptions: &mut Resumptions) -> Vec<Stmt> {
        let resume = self.make.new_label("resume");
        resumptions.states.push((state.into(), resume));
        let after = [self.make.label(resume), self.enter_state(RUNNING)];
        std::iter::once(self.enter_state(state)).chain(leave).chain(after).collect()
    }

    /// Rewrites the code, and returns it after the `switch` that resumes it.
    fn resumable(&self, mut code: Stmt, protocol: &mut dyn Protocol) -> [Stmt; 2] {
        let mut rewriter = Suspensions { machine: self, protocol, resumptions: Resumptions::default() };
        rewriter.visit_stmt(&mut code);
        [self.make.jump_table(self.make.local(self.local_state), rewriter.resumptions.states), code]
    }

    /// The whole of `MoveNext`, around its statements.
    fn move_next(&self, mut locals: Vec<LocalId>, mut statements: Vec<Stmt>) -> Stmt {
        locals.push(self.local_state);
        statements.insert(0, self.make.set(self.make.local(self.local_state), self.own(self.state)));
        self.make.block(locals, statements)
    }

    /// Marks the machine as finished, and lets go of the objects that its locals held.
    fn finish(&self) -> Stmt {
        let make = self.make;
        let references =
            self.hoisted.iter().map(|&field| self.own(field)).filter(|field| make.cx.is_reference_type(field.ty));
        let forget = references.map(|field| make.set(field.clone(), make.default(field.ty)));
        make.block(
            Vec::new(),
            std::iter::once(make.set(self.own(self.state), make.int(FINISHED))).chain(forget).collect(),
        )
    }

    fn implement(&self, interface: TypeId, member: Known, write: impl FnOnce(&[Expr]) -> Stmt) -> Option<MethodRef> {
        Some(self.implement_slot(self.make.known_method(interface, member)?, write))
    }

    fn implement_slot(&self, slot: MethodRef, write: impl FnOnce(&[Expr]) -> Stmt) -> MethodRef {
        self.bodies.borrow_mut().push(self.make.implement(&self.home, slot, write).1);
        slot
    }

    /// Makes `code` all that is left of the original method, and returns the machine's methods.
    fn replace(self, function: &mut Function, code: Stmt) -> Vec<Body> {
        (function.code, function.is_async, function.yields) = (code, false, None);
        self.bodies.take()
    }
}

/// A field can hold neither a reference nor a ref struct.
fn check_can_outlast(make: &Make, local: &Local, read_at: Span) {
    let (code, message) = match local.kind {
        LocalKind::Temporary if local.is_ref() => {
            (8178, "the variable that this call returns is needed after an `await`".to_owned())
        }
        _ if local.is_ref() => (9217, format!("the ref local `{}` is used after an `await` or a `yield`", local.name)),
        _ if make.cx.may_be_ref_struct(local.ty) => (
            4007,
            format!(
                "a `{}` lives on the stack, so it cannot last across an `await` or a `yield`",
                make.cx.display(local.ty)
            ),
        ),
        _ => return,
    };
    make.cx.report(Diagnostic::error(code, read_at, message));
}

/// Replaces locals, and the original `this`, by fields.
struct Hoister<'m> {
    make: &'m Make<'m>,
    this: Expr,
    fields: FxHashMap<LocalId, FieldRef>,
    original_this: Option<FieldRef>,
}

impl VisitorMut for Hoister<'_> {
    fn visit_expr(&mut self, expr: &mut Expr) {
        let field = match &expr.kind {
            ExprKind::Local(local) => self.fields.get(local).copied(),
            ExprKind::This => self.original_this,
            _ => None,
        };
        match field {
            Some(field) => {
                *expr = Expr::field(Some(Expr { span: expr.span, ..self.this.clone() }), field, expr.ty, expr.span)
            }
            None => self.walk_expr(expr),
        }
    }

    fn visit_stmt(&mut self, stmt: &mut Stmt) {
        if let StmtKind::Block { locals, .. } = &mut stmt.kind {
            locals.retain(|local| !self.fields.contains_key(local));
        }
        self.walk_stmt(stmt);
    }

    fn visit_catch(&mut self, catch: &mut Catch) {
        if catch.variable.is_some_and(|variable| self.fields.contains_key(&variable)) {
            let assignment = self.make.redirect_exception(catch);
            self.make.begin_catch_with(catch, assignment.into_iter().collect());
        }
        self.walk_catch(catch);
    }
}

struct Suspensions<'a> {
    machine: &'a Machine<'a>,
    protocol: &'a mut dyn Protocol,
    resumptions: Resumptions,
}

impl VisitorMut for Suspensions<'_> {
    fn visit_stmt(&mut self, stmt: &mut Stmt) {
        let make = self.machine.make;
        if let Some(rewritten) = make.at(stmt.span, || self.protocol.rewrite(stmt, &mut self.resumptions)) {
            return *stmt = rewritten;
        }
        if !matches!(stmt.kind, StmtKind::Try(_)) {
            return self.walk_stmt(stmt);
        }
        let outer = std::mem::replace(&mut self.resumptions, Resumptions { states: Vec::new(), in_try: true });
        self.walk_stmt(stmt);
        let inner = std::mem::replace(&mut self.resumptions, outer).states;
        if let StmtKind::Try(attempt) = &mut stmt.kind
            && !inner.is_empty()
        {
            let (entry, state) = (make.new_label("try"), make.local(self.machine.local_state));
            self.resumptions.states.extend(inner.iter().map(|&(state, _)| (state, entry)));
            attempt.body = make.block(Vec::new(), vec![make.jump_table(state.clone(), inner), attempt.body.take()]);
            if let Some(finally) = &mut attempt.finally {
                *finally = make.when(make.binary(BinaryOp::Equal, state, make.int(RUNNING)), vec![finally.take()]);
            }
            *stmt = make.block(Vec::new(), vec![make.label(entry), stmt.take()]);
        }
    }

    fn visit_expr(&mut self, expr: &mut Expr) {
        if let (ExprKind::Placeholder(PlaceholderId::IS_DISPOSING), Some(field)) =
            (&expr.kind, self.protocol.disposing())
        {
            *expr = field;
        }
    }
}
