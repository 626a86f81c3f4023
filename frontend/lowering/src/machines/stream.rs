//! Async iterators, which both `await` and `yield`.
//!
//! `MoveNextAsync` starts the machine and returns a *promise*, a `ValueTask<bool>` backed by the machine itself. A
//! `yield return` completes the promise with true; the end of the code completes it with false. States from 0 up
//! wait for an `await`, and states from -4 down for the next `MoveNextAsync`.

use rclr_semantics::bound::*;
use rclr_semantics::{FieldRef, MethodId, TypeDefKind, TypeId, WellKnownType};

use super::iterator::Sequence;
use super::task::Awaits;
use super::{FINISHED, Machine, Protocol, RUNNING, Resumptions};
use crate::make::{Make, Steps};
use crate::{Known, KnownType};

const NOT_STARTED: i32 = -3;
/// `ValueTaskSourceStatus.Succeeded`
const SUCCEEDED: i128 = 1;

pub(super) fn rewrite(make: &Make, method: MethodId, function: &mut Function, element: TypeId) -> Vec<Body> {
    let machine = Machine::new(make, method, function, TypeDefKind::Class);
    let is_enumerable = make.is_known(function.return_type, KnownType::IAsyncEnumerable);
    let boolean = [make.cx.bool()];
    let [enumerable, enumerator] =
        [KnownType::IAsyncEnumerable, KnownType::IAsyncEnumerator].map(|it| make.known_type(it, &[element]));
    let [disposable, runnable, source] =
        [KnownType::IAsyncDisposable, KnownType::IAsyncStateMachine, KnownType::IValueTaskSource]
            .map(|it| make.known_type(it, &[]));
    let result_source = make.known_type(KnownType::IValueTaskSourceT, &boolean);
    make.set_interfaces(
        &machine.home,
        &[enumerable, enumerator, disposable, runnable, source, result_source][usize::from(!is_enumerable)..],
    );

    let builder = machine.add_field("<>t__builder", make.known_type(KnownType::AsyncIteratorMethodBuilder, &[]));
    let token = cancellation_parameter(make, method, function).filter(|_| is_enumerable);
    let mut stream = Stream {
        awaits: Awaits::new(&machine, builder),
        promise: machine.add_field(
            "<>v__promiseOfValueOrEnd",
            make.known_type(KnownType::ManualResetValueTaskSourceCore, &boolean),
        ),
        current: machine.add_field("<>2__current", element),
        disposing: machine.add_field("<>w__disposeMode", boolean[0]),
        linked: token.map(|_| {
            machine.add_field("<>x__combinedTokens", make.known_type(KnownType::CancellationTokenSource, &[]))
        }),
        yielded: make.new_label("yielded"),
        last_state: NOT_STARTED,
    };
    machine.implement(runnable, Known::MachineMoveNext, |_| stream.move_next(function.code.take()));
    machine.implement(runnable, Known::SetStateMachine, |_| Stmt::empty(make.span()));
    machine.implement(enumerator, Known::AsyncCurrent, |_| make.give(machine.own(stream.current)));
    machine.implement(enumerator, Known::MoveNextAsync, |_| stream.move_next_async(result_source));
    machine.implement(disposable, Known::DisposeAsync, |_| stream.dispose_async(source));
    [source, result_source].into_iter().for_each(|interface| stream.forward_to_promise(interface));

    let builder = machine.own(builder);
    let create_builder = make.set(builder.clone(), make.known_in(builder.ty, Known::BuilderCreate, &[], []));
    let sequence = Sequence::new(&machine, is_enumerable, NOT_STARTED, vec![create_builder.clone()]);
    if is_enumerable {
        machine.implement(enumerable, Known::GetAsyncEnumerator, |values| {
            let reset = vec![create_builder, make.set(machine.own(stream.disposing), make.bool(false))];
            sequence.get_enumerator(enumerator, reset, |input, (result, field, original)| {
                let is_token = matches!(input.kind, ExprKind::Local(local) if Some(local) == token);
                stream
                    .linked
                    .filter(|_| is_token)
                    .map(|linked| stream.combine_tokens(result, [field, linked], original, &values[0]))
            })
        });
    }
    let start = sequence.start(function.return_type);
    machine.replace(function, start)
}

/// The parameter marked `[EnumeratorCancellation]`.
fn cancellation_parameter(make: &Make, method: MethodId, function: &Function) -> Option<LocalId> {
    let params = &make.cx.method_signature(method).params;
    let is_marked = |param: &rclr_semantics::Param| {
        make.is_known(param.ty, KnownType::CancellationToken)
            && make.cx.has_attribute(param.id, WellKnownType::EnumeratorCancellationAttribute)
    };
    function.parameters.get(params.iter().position(is_marked)?).copied()
}

struct Stream<'a> {
    awaits: Awaits<'a>,
    promise: FieldRef,
    current: FieldRef,
    disposing: FieldRef,
    /// The source of a token that stands for two others.
    linked: Option<FieldRef>,
    yielded: LabelId,
    last_state: i32,
}

impl Protocol for Stream<'_> {
    fn rewrite(&mut self, stmt: &mut Stmt, resumptions: &mut Resumptions) -> Option<Stmt> {
        let (machine, make) = (self.awaits.machine, self.awaits.machine.make);
        match &mut stmt.kind {
            StmtKind::YieldBreak | StmtKind::Return(_) => Some(make.goto(machine.end)),
            StmtKind::YieldReturn(value) => {
                self.last_state -= 1;
                let publish = make.set(machine.own(self.current), value.take());
                let suspend = machine.suspend(self.last_state, vec![make.goto(self.yielded)], resumptions);
                // Inside a `try`, the test that `leave_when_disposed` added follows, and knows the way out.
                let leave = (!resumptions.in_try).then(|| make.goto_if(machine.own(self.disposing), true, machine.end));
                Some(make.block(Vec::new(), std::iter::once(publish).chain(suspend).chain(leave).collect()))
            }
            _ => self.awaits.rewrite(stmt, resumptions),
        }
    }

    fn disposing(&self) -> Option<Expr> {
        Some(self.awaits.machine.own(self.disposing))
    }
}

impl Stream<'_> {
    fn ask_promise(&self, member: Known, values: impl IntoIterator<Item = Expr>) -> Expr {
        let machine = self.awaits.machine;
        machine.make.known(member, std::iter::once(machine.own(self.promise)).chain(values))
    }

    fn move_next(&mut self, code: Stmt) -> Stmt {
        let (machine, make) = (self.awaits.machine, self.awaits.machine.make);
        let [resume, code] = machine.resumable(code, self);
        let start = [make.goto_if(machine.own(self.disposing), true, machine.end), machine.enter_state(RUNNING)];
        let complete = |member, value| [self.release(), vec![make.run(self.ask_promise(member, [value]))]].concat();
        let attempt = self.awaits.protect([vec![resume], start.into(), vec![code]].concat(), |exception| {
            complete(Known::PromiseSetException, exception)
        });
        let mut statements = vec![attempt, make.label(machine.end), machine.finish()];
        statements.extend(complete(Known::PromiseSetResult, make.bool(false)));
        let has_value = make.run(self.ask_promise(Known::PromiseSetResult, [make.bool(true)]));
        statements.extend([make.stmt(StmtKind::Return(None)), make.label(self.yielded), has_value]);
        machine.move_next(Vec::new(), statements)
    }

    /// What to do when the code has ended, in whichever way.
    fn release(&self) -> Vec<Stmt> {
        let (machine, make) = (self.awaits.machine, self.awaits.machine.make);
        let current = machine.own(self.current);
        let unlink = self.linked.map(|linked| machine.own(linked)).map(|linked| {
            let dispose = make.run(make.known(Known::Dispose, [linked.clone()]));
            make.when(make.is_present(linked.clone()), vec![dispose, make.set(linked.clone(), make.null(linked.ty))])
        });
        let rest =
            [make.set(current.clone(), make.default(current.ty)), self.awaits.tell_builder(Known::BuilderComplete, [])];
        unlink.into_iter().chain(rest).collect()
    }

    /// Returns a completed `task` if the machine has finished; otherwise runs it, and gives the promise's version.
    fn run(&self, steps: &mut Steps, task: TypeId) -> Expr {
        let (machine, make) = (self.awaits.machine, self.awaits.machine.make);
        steps.push(make.when(machine.state_is(BinaryOp::Equal, FINISHED), vec![make.give(make.default(task))]));
        steps.push(make.run(self.ask_promise(Known::PromiseReset, [])));
        steps.push(self.awaits.pass_machine(Known::BuilderMoveNext, Vec::new()));
        make.store(steps, "version", self.ask_promise(Known::PromiseVersion, []))
    }

    fn move_next_async(&self, source: TypeId) -> Stmt {
        let (machine, make) = (self.awaits.machine, self.awaits.machine.make);
        let (mut steps, task) = (Steps::default(), make.known_type(KnownType::ValueTaskT, &[make.cx.bool()]));
        let version = self.run(&mut steps, task);
        let status = self.ask_promise(Known::PromiseStatus, [version.clone()]);
        let has_succeeded = make.binary(BinaryOp::Equal, status.clone(), make.integer(SUCCEEDED, status.ty));
        let ready = make.known_in(
            task,
            Known::ValueTaskFromResult,
            &[],
            [self.ask_promise(Known::PromiseResult, [version.clone()])],
        );
        steps.push(make.when(has_succeeded, vec![make.give(ready)]));
        steps.push(make.give(make.known_in(
            task,
            Known::ResultTaskFromSource,
            &[],
            [make.upcast(machine.this(), source), version],
        )));
        make.finish(steps)
    }

    /// Resumes the machine with a flag that makes it leave at once, through any `finally` blocks.
    fn dispose_async(&self, source: TypeId) -> Stmt {
        let (machine, make) = (self.awaits.machine, self.awaits.machine.make);
        let (mut steps, task) = (Steps::default(), make.known_type(KnownType::ValueTask, &[]));
        let refuse = make.throw(make.known(Known::NewNotSupported, []));
        steps.push(make.when(machine.state_is(BinaryOp::GreaterOrEqual, RUNNING), vec![refuse]));
        steps.push(make.set(machine.own(self.disposing), make.bool(true)));
        let version = self.run(&mut steps, task);
        steps.push(make.give(make.known(Known::ValueTaskFromSource, [make.upcast(machine.this(), source), version])));
        make.finish(steps)
    }

    fn forward_to_promise(&self, interface: TypeId) {
        let (machine, make) = (self.awaits.machine, self.awaits.machine.make);
        for member in [Known::PromiseResult, Known::PromiseStatus, Known::PromiseOnCompleted] {
            let Some(slot) = make.known_method(interface, member) else { continue };
            let returns_nothing = make.cx.is_void(make.cx.signature(slot).return_type);
            machine.implement_slot(slot, |values| {
                let call = self.ask_promise(member, values.to_vec());
                if returns_nothing { make.run(call) } else { make.give(call) }
            });
        }
    }

    /// The code sees one token, which is cancelled if either the method's argument or the enumerator's is.
    fn combine_tokens(&self, result: &Expr, [field, linked]: [FieldRef; 2], original: &Expr, extra: &Expr) -> Stmt {
        let (machine, make) = (self.awaits.machine, self.awaits.machine.make);
        let same = |left: &Expr, right: &Expr| make.known(Known::TokenEquals, [left.clone(), right.clone()]);
        let none = make.default(original.ty);
        let choose = |token: Expr| machine.set_field(result, field, token);
        let link = vec![
            machine.set_field(result, linked, make.known(Known::LinkTokens, [original.clone(), extra.clone()])),
            choose(make.known(Known::SourceToken, [make.field(Some(result.clone()), linked)])),
        ];
        let adds_nothing = same(extra, original).logical(LogicalOp::Or, same(extra, &none));
        make.either(
            same(original, &none),
            vec![choose(extra.clone())],
            vec![make.either(adds_nothing, vec![choose(original.clone())], link)],
        )
    }
}
