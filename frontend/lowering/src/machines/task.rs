//! Async methods. The machine is a struct, which its *builder* moves to the heap only if an `await` has to wait.
//!
//! ```text
//! x = await t;     =>     awaiter = t.GetAwaiter();
//!                         if (!awaiter.IsCompleted) {
//!                             state = 0; saved = awaiter;
//!                             builder.AwaitUnsafeOnCompleted(ref awaiter, ref this); return;
//!                             resume: state = -1; awaiter = saved; saved = default;
//!                         }
//!                         x = awaiter.GetResult();
//! ```
//!
//! The result, or any exception, goes to the builder, which completes the task.

use rclr_semantics::bound::*;
use rclr_semantics::{FieldRef, MethodId, Symbol, TypeDefKind, TypeId, WellKnownType};
use rustc_hash::FxHashMap;

use super::{Machine, Protocol, RUNNING, Resumptions};
use crate::make::{Make, Steps};
use crate::{Known, KnownType};

pub(super) fn rewrite(make: &Make, method: MethodId, function: &mut Function) -> Vec<Body> {
    let machine = Machine::new(make, method, function, TypeDefKind::Struct);
    let interface = make.known_type(KnownType::IAsyncStateMachine, &[]);
    make.set_interfaces(&machine.home, &[interface]);
    let builder = machine.add_field("<>t__builder", builder_type(make, method, function.return_type));
    let result = result_type(make, function.return_type).map(|ty| make.temporary("result", ty));
    let mut protocol = Returns { awaits: Awaits::new(&machine, builder), result };

    machine.implement(interface, Known::MachineMoveNext, |_| {
        let [resume, code] = machine.resumable(function.code.take(), &mut protocol);
        let awaits = &protocol.awaits;
        let attempt =
            awaits.protect(vec![resume, code], |exception| vec![awaits.tell_builder(Known::BuilderFail, [exception])]);
        let succeed = match result {
            Some(result) => set_result(make, machine.own(builder), make.local(result)),
            None => awaits.tell_builder(Known::BuilderFinish, []),
        };
        machine
            .move_next(result.into_iter().collect(), vec![attempt, make.label(machine.end), machine.finish(), succeed])
    });
    machine.implement(interface, Known::SetStateMachine, |values| {
        protocol.awaits.tell_builder(Known::BuilderSetMachine, values.to_vec())
    });
    let start = start(&machine, builder, function.return_type);
    machine.replace(function, start)
}

/// The code of the original method: runs the machine as far as it will go, and returns its task.
fn start(machine: &Machine, builder: FieldRef, return_type: TypeId) -> Stmt {
    let make = machine.make;
    let mut steps = Steps::default();
    let created = make.store(&mut steps, "machine", make.default(machine.home.ty));
    let builder = make.field(Some(created.clone()), builder);
    steps.push(make.set(builder.clone(), make.known_in(builder.ty, Known::BuilderCreate, &[], [])));
    for (input, field) in &machine.inputs {
        steps.push(machine.set_field(&created, *field, input.clone()));
    }
    steps.push(machine.set_field(&created, machine.state, make.int(RUNNING)));
    steps.push(make.run(make.known_in(builder.ty, Known::BuilderStart, &[created.ty], [builder.clone(), created])));
    if !make.cx.is_void(return_type) {
        steps.push(make.give(make.known_in(builder.ty, Known::BuilderTask, &[], [builder])));
    }
    make.finish(steps)
}

/// A builder's `SetResult` takes whatever its tasks give, so no one signature describes it.
fn set_result(make: &Make, builder: Expr, result: Expr) -> Stmt {
    let mut candidates = make.cx.self_and_bases(builder.ty).flat_map(|class| make.cx.methods_named(class, "SetResult"));
    make.run(match candidates.find(|&method| make.cx.signature(method).params.len() == 1) {
        Some(method) => make.call(Some(builder), method, [result]),
        None => make.unsupported("a task builder without `SetResult`"),
    })
}

/// The `T` of `Task<T>`, or of a type like it.
fn result_type(make: &Make, task: TypeId) -> Option<TypeId> {
    let def = make.cx.def_of(task)?;
    make.cx.type_args(task).last().copied().filter(|_| make.cx.type_def(def).arity == 1)
}

fn builder_type(make: &Make, method: MethodId, task: TypeId) -> TypeId {
    let cx = make.cx;
    let result = result_type(make, task);
    let named_by =
        |symbol: Symbol| cx.attribute_argument(symbol, WellKnownType::AsyncMethodBuilderAttribute)?.as_type();
    let is_task = make.is_known(task, KnownType::Task) || make.is_known(task, KnownType::TaskT);
    match named_by(method.into()).or_else(|| named_by(cx.def_of(task).filter(|_| !is_task)?.into())) {
        Some(builder) => match (cx.def_of(builder), result) {
            (Some(def), Some(result)) if cx.type_def(def).arity == 1 => cx.nested_type(builder, def, &[result]),
            _ => builder,
        },
        None if cx.is_void(task) => make.known_type(KnownType::AsyncVoidMethodBuilder, &[]),
        None if result.is_none() => make.known_type(KnownType::AsyncTaskMethodBuilder, &[]),
        None => make.known_type(KnownType::AsyncTaskMethodBuilderT, result.as_slice()),
    }
}

struct Returns<'a> {
    awaits: Awaits<'a>,
    result: Option<LocalId>,
}

impl Protocol for Returns<'_> {
    fn rewrite(&mut self, stmt: &mut Stmt, resumptions: &mut Resumptions) -> Option<Stmt> {
        let (machine, make) = (self.awaits.machine, self.awaits.machine.make);
        let StmtKind::Return(value) = &mut stmt.kind else { return self.awaits.rewrite(stmt, resumptions) };
        let keep = value.take().zip(self.result).map(|(value, result)| make.set(make.local(result), value));
        Some(make.block(Vec::new(), keep.into_iter().chain([make.goto(machine.end)]).collect()))
    }
}

/// Rewrites `await`, for async iterators too.
pub(super) struct Awaits<'a> {
    pub machine: &'a Machine<'a>,
    builder: FieldRef,
    /// Only one `await` waits at a time, so a field for each type of awaiter is enough.
    awaiters: FxHashMap<TypeId, FieldRef>,
    next_state: i32,
}

impl<'a> Awaits<'a> {
    pub fn new(machine: &'a Machine<'a>, builder: FieldRef) -> Self {
        Awaits { machine, builder, awaiters: FxHashMap::default(), next_state: 0 }
    }

    pub fn tell_builder(&self, member: Known, values: impl IntoIterator<Item = Expr>) -> Stmt {
        let (make, builder) = (self.machine.make, self.machine.own(self.builder));
        make.run(make.known_in(builder.ty, member, &[], std::iter::once(builder).chain(values)))
    }

    /// Calls a generic method of the builder with `ref`s to these variables and then to the machine.
    pub fn pass_machine(&self, member: Known, mut variables: Vec<Expr>) -> Stmt {
        let (machine, make) = (self.machine, self.machine.make);
        let mut steps = Steps::default();
        let is_struct = make.cx.is_value_type(machine.home.ty);
        variables.push(if is_struct { machine.this() } else { make.store(&mut steps, "machine", machine.this()) });
        let types: Vec<TypeId> = variables.iter().map(|variable| variable.ty).collect();
        let builder = machine.own(self.builder);
        steps.push(make.run(make.known_in(builder.ty, member, &types, std::iter::once(builder).chain(variables))));
        make.finish(steps)
    }

    /// Puts the code in a `try` whose `catch` finishes the machine, reports the exception by `fail`, and returns.
    pub fn protect(&self, code: Vec<Stmt>, fail: impl FnOnce(Expr) -> Vec<Stmt>) -> Stmt {
        let make = self.machine.make;
        let exception = make.temporary("exception", make.known_type(KnownType::Exception, &[]));
        let handler =
            [vec![self.machine.finish()], fail(make.local(exception)), vec![make.stmt(StmtKind::Return(None))]]
                .concat();
        make.try_catch(make.block(Vec::new(), code), exception, make.block(Vec::new(), handler))
    }

    /// Rewrites `await t;` or `x = await t;`, the only forms that spilling leaves.
    pub fn rewrite(&mut self, stmt: &mut Stmt, resumptions: &mut Resumptions) -> Option<Stmt> {
        let make = self.machine.make;
        let StmtKind::Expr(expr) = &mut stmt.kind else { return None };
        let value = if let ExprKind::Assign { value, .. } = &mut expr.kind { value } else { &mut *expr };
        let ExprKind::Await(awaited) = &mut value.kind else { return None };
        let mut steps = Steps::default();
        let awaiter = make.store(&mut steps, "awaiter", fill(&mut awaited.get_awaiter, awaited.operand.take()));
        let is_completed = fill(&mut awaited.is_completed, awaiter.clone());
        steps.push(make.when(make.not(is_completed), self.wait(&awaiter, resumptions)));
        *value = fill(&mut awaited.get_result, awaiter);
        steps.push(stmt.take());
        Some(make.finish(steps))
    }

    fn wait(&mut self, awaiter: &Expr, resumptions: &mut Resumptions) -> Vec<Stmt> {
        let (machine, make) = (self.machine, self.machine.make);
        let name = format!("<>u__{}", self.awaiters.len() + 1);
        let saved =
            machine.own(*self.awaiters.entry(awaiter.ty).or_insert_with(|| machine.add_field(&name, awaiter.ty)));
        let critical = make.known_type(KnownType::ICriticalNotifyCompletion, &[]);
        let is_critical = awaiter.ty == critical || make.cx.implements(awaiter.ty, critical);
        let schedule = self.pass_machine(
            if is_critical { Known::BuilderAwaitUnsafe } else { Known::BuilderAwait },
            vec![awaiter.clone()],
        );
        let leave = vec![make.set(saved.clone(), awaiter.clone()), schedule, make.stmt(StmtKind::Return(None))];
        let mut statements = machine.suspend(self.next_state, leave, resumptions);
        self.next_state += 1;
        statements.extend([make.set(awaiter.clone(), saved.clone()), make.set(saved, make.default(awaiter.ty))]);
        statements
    }
}

/// Takes the lowered expression out of a template, with `input` in place of its placeholder.
fn fill(template: &mut Template, input: Expr) -> Expr {
    struct Filler(PlaceholderId, Expr);

    impl VisitorMut for Filler {
        fn visit_expr(&mut self, expr: &mut Expr) {
            match expr.kind {
                ExprKind::Placeholder(id) if id == self.0 => *expr = self.1.take(),
                _ => self.walk_expr(expr),
            }
        }
    }

    Filler(template.input, input).visit_expr(&mut template.expr);
    template.expr.take()
}
