//! Iterators.
//!
//! ```text
//! IEnumerable<int> Three() {           IEnumerable<int> Three() => new <Three>d__0(-2);
//!     yield return 3;           =>
//! }                                    bool MoveNext() {
//!                                          switch (state) { case 1: goto resume; }
//!                                          if (state != 0) return false;
//!                                          state = -1; current = 3; state = 1; return true;
//!                                          resume: state = -1; return false;
//!                                      }
//! ```
//!
//! One object is both the enumerable and its first enumerator. `Dispose` resumes an iterator that stopped inside a
//! `try`, with a flag that makes it leave at once, so that its `finally` blocks run.

use rclr_semantics::bound::*;
use rclr_semantics::{FieldRef, MethodRef, RefKind, SymbolFlags, TypeDefKind, TypeId};

use super::{FINISHED, Machine, Protocol, RUNNING, Resumptions};
use crate::make::{Make, Steps};
use crate::{Known, KnownType};

const NOT_STARTED: i32 = 0;

pub(crate) fn rewrite_iterator(make: &Make, function: &mut Function) -> Vec<Body> {
    let (Some(method), Some(element), false) = (function.method, function.yields, function.is_async) else {
        return Vec::new();
    };
    let has_cleanup = leave_when_disposed(make, &mut function.code);
    let machine = Machine::new(make, method, function, TypeDefKind::Class);
    let is_enumerable =
        [KnownType::IEnumerableT, KnownType::IEnumerable].iter().any(|&it| make.is_known(function.return_type, it));
    let [enumerator, enumerable] =
        [KnownType::IEnumeratorT, KnownType::IEnumerableT].map(|it| make.known_type(it, &[element]));
    let [untyped, untyped_enumerable, disposable] =
        [KnownType::IEnumerator, KnownType::IEnumerable, KnownType::IDisposable].map(|it| make.known_type(it, &[]));
    let interfaces = [enumerable, untyped_enumerable, enumerator, untyped, disposable];
    make.set_interfaces(&machine.home, &interfaces[if is_enumerable { 0 } else { 2 }..]);

    let current = machine.add_field("<>2__current", element);
    let disposing = has_cleanup.then(|| machine.add_field("<>w__disposeMode", make.cx.bool()));
    let mut protocol = Yields { machine: &machine, current, disposing, last_state: NOT_STARTED, guarded: Vec::new() };
    let move_next = machine.implement(untyped, Known::MoveNext, |_| protocol.move_next(function.code.take()));
    machine.implement(disposable, Known::Dispose, |_| protocol.dispose(move_next));
    machine.implement(enumerator, Known::Current, |_| make.give(machine.own(current)));
    machine
        .implement(untyped, Known::UntypedCurrent, |_| make.give(make.upcast(machine.own(current), make.cx.object())));
    machine.implement(untyped, Known::Reset, |_| make.throw(make.known(Known::NewNotSupported, [])));

    let sequence = Sequence::new(&machine, is_enumerable, NOT_STARTED, Vec::new());
    if is_enumerable {
        let typed = machine.implement(enumerable, Known::GetEnumerator, |_| {
            sequence.get_enumerator(enumerator, Vec::new(), |_, _| None)
        });
        machine.implement(untyped_enumerable, Known::UntypedGetEnumerator, |_| {
            make.give(typed.map_or_else(
                || make.nothing(),
                |typed| make.call(Some(make.upcast(machine.this(), enumerable)), typed, []),
            ))
        });
    }
    let start = sequence.start(function.return_type);
    machine.replace(function, start)
}

/// Follows each `yield return` inside a `try` with `if (disposing) yield break;`. Returns whether there are any.
pub(crate) fn leave_when_disposed(make: &Make, code: &mut Stmt) -> bool {
    let mut guards = Guards { make, in_try: false, found: false };
    guards.visit_stmt(code);
    guards.found
}

struct Guards<'m> {
    make: &'m Make<'m>,
    in_try: bool,
    found: bool,
}

impl VisitorMut for Guards<'_> {
    fn visit_stmt(&mut self, stmt: &mut Stmt) {
        let (make, outer) = (self.make, self.in_try);
        self.in_try |= matches!(stmt.kind, StmtKind::Try(_));
        self.walk_stmt(stmt);
        self.in_try = outer;
        if self.in_try && matches!(stmt.kind, StmtKind::YieldReturn(_)) {
            self.found = true;
            *stmt = make.at(stmt.span, || {
                let disposing = Expr::placeholder(PlaceholderId::IS_DISPOSING, make.cx.bool(), make.span());
                make.block(Vec::new(), vec![stmt.take(), make.when(disposing, vec![make.stmt(StmtKind::YieldBreak)])])
            });
        }
    }

    fn visit_expr(&mut self, _: &mut Expr) {}

    fn visit_function(&mut self, _: &mut Function) {}
}

struct Yields<'a> {
    machine: &'a Machine<'a>,
    current: FieldRef,
    disposing: Option<FieldRef>,
    last_state: i32,
    /// The states inside a `try`.
    guarded: Vec<i32>,
}

impl Protocol for Yields<'_> {
    fn rewrite(&mut self, stmt: &mut Stmt, resumptions: &mut Resumptions) -> Option<Stmt> {
        let (machine, make) = (self.machine, self.machine.make);
        match &mut stmt.kind {
            StmtKind::YieldBreak | StmtKind::Return(_) => Some(make.goto(machine.end)),
            StmtKind::YieldReturn(value) => {
                self.last_state += 1;
                self.guarded.extend(resumptions.in_try.then_some(self.last_state));
                let mut statements = vec![make.set(machine.own(self.current), value.take())];
                statements.extend(machine.suspend(self.last_state, vec![make.give(make.bool(true))], resumptions));
                Some(make.block(Vec::new(), statements))
            }
            _ => None,
        }
    }

    fn disposing(&self) -> Option<Expr> {
        self.disposing.map(|field| self.machine.own(field))
    }
}

impl Yields<'_> {
    fn move_next(&mut self, code: Stmt) -> Stmt {
        let (machine, make) = (self.machine, self.machine.make);
        let [resume, code] = machine.resumable(code, self);
        let has_ended = make.binary(BinaryOp::NotEqual, make.local(machine.local_state), make.int(NOT_STARTED));
        let start = [resume, make.goto_if(has_ended, true, machine.end), machine.enter_state(RUNNING)];
        machine.move_next(
            Vec::new(),
            start.into_iter().chain([code, make.label(machine.end), make.give(make.bool(false))]).collect(),
        )
    }

    fn dispose(&self, move_next: Option<MethodRef>) -> Stmt {
        let (machine, make) = (self.machine, self.machine.make);
        let is_guarded = self.guarded.iter().map(|&state| machine.state_is(BinaryOp::Equal, state));
        let mut statements = Vec::new();
        if let (Some(is_guarded), Some(disposing), Some(move_next)) =
            (is_guarded.reduce(|left, right| left.logical(LogicalOp::Or, right)), self.disposing(), move_next)
        {
            let resume = make.run(make.call(Some(make.upcast(machine.this(), move_next.owner)), move_next, []));
            let [set, clear] = [true, false].map(|flag| make.set(disposing.clone(), make.bool(flag)));
            statements.push(make.when(is_guarded, vec![set, resume, clear]));
        }
        statements.push(machine.finish());
        make.block(Vec::new(), statements)
    }
}

/// How an iterator, asynchronous or not, is created and started afresh.
pub(super) struct Sequence<'a> {
    machine: &'a Machine<'a>,
    constructor: MethodRef,
    not_started: i32,
    /// For an enumerable: the thread that made it, and for each input a field that keeps its original value.
    originals: Option<(FieldRef, Vec<FieldRef>)>,
}

impl<'a> Sequence<'a> {
    /// Adds the constructor, which ends with `initialize`.
    pub fn new(machine: &'a Machine<'a>, is_enumerable: bool, not_started: i32, initialize: Vec<Stmt>) -> Self {
        let make = machine.make;
        let originals = is_enumerable.then(|| {
            let keep = |(input, field): &(Expr, FieldRef)| match input.kind {
                ExprKind::This if make.cx.is_reference_type(input.ty) => *field,
                _ => make.add_field(
                    &machine.home,
                    &format!("<>3__{}", make.cx.header(field.def).name),
                    SymbolFlags::empty(),
                    input.ty,
                ),
            };
            (machine.add_field("<>l__initialThreadId", make.cx.int()), machine.inputs.iter().map(keep).collect())
        });
        let params = vec![make.param("state", make.cx.int(), RefKind::None)];
        let (constructor, body) = make.add_constructor(&machine.home, params, |values| {
            let thread = originals
                .as_ref()
                .map(|(thread, _)| make.set(machine.own(*thread), make.known(Known::CurrentThreadId, [])));
            std::iter::once(make.set(machine.own(machine.state), values[0].clone()))
                .chain(thread)
                .chain(initialize)
                .collect()
        });
        machine.bodies.borrow_mut().push(body);
        Sequence { machine, constructor, not_started, originals }
    }

    /// The code of the original method.
    pub fn start(&self, return_type: TypeId) -> Stmt {
        let (machine, make) = (self.machine, self.machine.make);
        let mut steps = Steps::default();
        let state = if self.originals.is_some() { FINISHED } else { self.not_started };
        let created = make.store(&mut steps, "iterator", make.construct(self.constructor, [make.int(state)]));
        for (index, (input, field)) in machine.inputs.iter().enumerate() {
            let field = self.originals.as_ref().map_or(*field, |(_, originals)| originals[index]);
            steps.push(machine.set_field(&created, field, input.clone()));
        }
        steps.push(make.give(make.upcast(created, return_type)));
        make.finish(steps)
    }

    /// Reuses this object, after `reset`, if it is idle and on its own thread. `special` may take over the copying of
    /// an input: it is given the input, and the new enumerator with the working field and the original value.
    pub fn get_enumerator(
        &self,
        enumerator: TypeId,
        mut reset: Vec<Stmt>,
        special: impl Fn(&Expr, (&Expr, FieldRef, &Expr)) -> Option<Stmt>,
    ) -> Stmt {
        let (machine, make) = (self.machine, self.machine.make);
        let mut steps = Steps::default();
        let Some((thread, originals)) = &self.originals else { return make.finish(steps) };
        let result = make.declare(&mut steps, "enumerator", machine.home.ty);
        let same_thread = make.binary(BinaryOp::Equal, machine.own(*thread), make.known(Known::CurrentThreadId, []));
        reset.extend([
            make.set(machine.own(machine.state), make.int(self.not_started)),
            make.set(result.clone(), machine.this()),
        ]);
        let create = make.set(result.clone(), make.construct(self.constructor, [make.int(self.not_started)]));
        steps.push(make.either(
            machine.state_is(BinaryOp::Equal, FINISHED).logical(LogicalOp::And, same_thread),
            reset,
            vec![create],
        ));
        for ((input, field), &original) in machine.inputs.iter().zip(originals) {
            let original = machine.own(original);
            steps.push(
                special(input, (&result, *field, &original))
                    .unwrap_or_else(|| machine.set_field(&result, *field, original)),
            );
        }
        steps.push(make.give(make.upcast(result, enumerator)));
        make.finish(steps)
    }
}
