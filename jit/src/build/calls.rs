//! Calls. Every kind first finds a method handle, and then calls that; so any call is direct once its handle folds to a
//! constant.
//!
//! Where the interpreter has seen mostly a few receiver types or delegate targets, the call is *guarded*:
//!
//! ```text
//!   shape.Area()     →     if (shape.table == Circle) Circle.Area(shape); else shape.Area();
//! ```
//!
//! The first branch can be inlined, and a wrong guess costs one comparison.

use rclr_vm::analysis::{Call, Condition, Guess, Number, Stub, Target};
use rclr_vm::runtime;
use rclr_vm::types::{Method, Origin, Signature, Ty};

use super::Builder;
use crate::abi::Shape;
use crate::graph::{Constant, Edge, Exit, Op, Routine, Value, Values};
use crate::layout::{self, Form};

/// At most this many targets are tested for at one site.
const MOST_GUARDS: usize = 3;

/// The test for one target: if the receiver's table, or the delegate's code, is `expected`, then `method` is called.
struct Guard {
    expected: Constant,
    method: Method,
    share: f32,
}

impl Guard {
    /// A test pays when the call is then inlined, so a small method need not be as likely.
    fn is_worthwhile(&self) -> bool {
        const SMALL: usize = 40;
        self.share >= if self.method.unwrapped().il_size() <= SMALL { 0.15 } else { 0.3 }
    }

    fn all_for(target: Target) -> Vec<Guard> {
        let guards: Vec<Guard> = match target {
            Target::Virtual { method, profile, .. } | Target::Lookup { method, profile } => {
                let guard = |Guess { target: ty, share }: Guess<Ty>| {
                    Some(Guard {
                        expected: Constant::Table(ty),
                        method: ty.table().ok()?.dispatch(method).ok()?,
                        share,
                    })
                };
                profile.receivers().into_iter().filter_map(guard).collect()
            }
            Target::Delegate { profile } => {
                let guard =
                    |Guess { target: method, share }| Guard { expected: Constant::Method(method), method, share };
                profile.code().into_iter().map(guard).collect()
            }
            Target::Direct(_) | Target::Indirect => Vec::new(),
        };
        guards.into_iter().filter(Guard::is_worthwhile).take(MOST_GUARDS).collect()
    }
}

/// The operation that takes the place of a call to a native, and the kind of its result.
fn operation_for(call: Call) -> Option<(Op, Number)> {
    let Target::Direct(method) = call.target else { return None };
    let op = match method.origin {
        Origin::Stub(Stub::Routine(runtime::Routine::TypeObject)) => Op::Runtime(Routine::TypeObject),
        _ if method.is_extern() && method.name == "FusedMultiplyAdd" => Op::MultiplyAdd,
        _ => return None,
    };
    Some((op, call.signature.returns.kind.number()?))
}

impl Builder<'_> {
    pub(super) fn call(&mut self, call: Call) {
        let (handle, mut arguments) = self.pop_operands(call);
        let guards = Guard::all_for(call.target);
        let result = if let Some((op, number)) = operation_for(call) {
            Values::from_slice(&[self.emit(op, &arguments, number)])
        } else if guards.is_empty() {
            let code = self.find_code(call.target, handle, &mut arguments);
            self.invoke(code, call.signature, &arguments)
        } else {
            self.guarded_call(call, &guards, arguments)
        };
        if call.signature.returns.kind != rclr_vm::types::Kind::Void {
            self.stack.push(result);
        }
    }

    /// The handle of an indirect call, and the arguments.
    pub(super) fn pop_operands(&mut self, call: Call) -> (Option<Value>, Vec<Value>) {
        (matches!(call.target, Target::Indirect).then(|| self.pop()), self.pop_arguments(call.signature))
    }

    pub(super) fn pop_arguments(&mut self, signature: &Signature) -> Vec<Value> {
        self.stack.drain(self.stack.len() - signature.parameters.len()..).flatten().collect()
    }

    /// The handle of the method to call. For a delegate, this also puts its target in its place.
    pub(super) fn find_code(&mut self, target: Target, handle: Option<Value>, arguments: &mut [Value]) -> Value {
        match target {
            Target::Direct(method) => self.graph.pointer(Constant::Method(method)),
            Target::Virtual { method, slot, .. } => self.dispatch(arguments[0], method, Some(slot)),
            Target::Lookup { method, .. } => self.dispatch(arguments[0], method, None),
            Target::Delegate { .. } => {
                let code = self.delegate_code(arguments[0]);
                arguments[0] = self.read(layout::DELEGATE_TARGET, arguments[0]);
                code
            }
            Target::Indirect => self.non_null(handle.expect("an indirect call has its handle")),
        }
    }

    fn delegate_code(&mut self, delegate: Value) -> Value {
        self.non_null(delegate);
        self.read(layout::DELEGATE_CODE, delegate)
    }

    fn dispatch(&mut self, receiver: Value, method: Method, slot: Option<u32>) -> Value {
        let table = self.table_of(receiver);
        self.emit(Op::Dispatch { method, slot }, &[table], Number::I64)
    }

    pub(super) fn virtual_method(&mut self, method: Method) {
        let receiver = self.pop();
        let code = self.dispatch(receiver, method, None);
        self.push(code);
    }

    /// Calls a method handle, and gives the values of the result.
    pub(super) fn invoke(&mut self, code: Value, signature: &Signature, arguments: &[Value]) -> Values {
        let (op, form) = (Op::Call(Shape::of(signature)), Form::of(signature.returns));
        let destination = if let Form::Memory { size, .. } = *form { Some(self.temporary(size).address) } else { None };
        let inputs: Vec<Value> = [code].into_iter().chain(destination).chain(arguments.iter().copied()).collect();
        let parts = if let Form::Parts(parts) = form { &parts[..] } else { &[] };
        let call = self.append(op, &inputs, if let [only] = parts { Some(only.storage.number()) } else { None });
        if self.graph.constant(code).is_some_and(|code| matches!(code, Constant::Method(method) if only_throws(method)))
        {
            self.stop();
        }
        let results = (0..).zip(parts).map(|(index, part)| {
            let value =
                if parts.len() == 1 { call } else { self.emit(Op::Result(index), &[call], part.storage.number()) };
            self.graph[value].declared = part.declared;
            value
        });
        results.chain(destination).collect()
    }

    fn guarded_call(&mut self, call: Call, guards: &[Guard], mut arguments: Vec<Value>) -> Values {
        let (receiver, join) = (arguments[0], self.graph.add_block(self.graph[self.block].frequency));
        let is_delegate = matches!(call.target, Target::Delegate { .. });
        let actual =
            if is_delegate { self.find_code(call.target, None, &mut arguments) } else { self.table_of(receiver) };
        let call_and_join = |this: &mut Self, code: Value| {
            let results = this.invoke(code, call.signature, &arguments);
            this.close(Exit::jump(Edge { target: join, arguments: results }));
        };
        let mut share_left = 1.0;
        for guard in guards {
            share_left -= guard.share;
            let (expected, code) =
                (self.graph.pointer(guard.expected), self.graph.pointer(Constant::Method(guard.method)));
            let guessed_right = self.compare(Condition::Eq, actual, expected);
            let [right, wrong] = [guard.share, share_left].map(|share| match share {
                ..0.01 => self.graph.add_cold_block(),
                _ => self.graph.add_block(share * self.graph[join].frequency),
            });
            self.close(Exit::branch(guessed_right, Edge::to(right), Edge::to(wrong)));
            self.block = right;
            call_and_join(self, code);
            self.block = wrong;
        }
        let code = if is_delegate { actual } else { self.find_code(call.target, None, &mut [receiver]) };
        call_and_join(self, code);
        self.block = join;
        let values = Form::of(call.signature.returns).values();
        values.into_iter().map(|(number, _)| self.graph.add_parameter(join, number)).collect()
    }
}

/// Whether a method is a small helper that never returns. What follows a call to one is dead, and so it is cold.
fn only_throws(method: Method) -> bool {
    use rclr_vm::analysis::Exit;
    const LARGEST_HELPER: usize = 48;
    let may_be_helper = method.signature().is_ok_and(|it| it.returns.kind == rclr_vm::types::Kind::Void)
        && (1..=LARGEST_HELPER).contains(&method.il_size());
    may_be_helper
        && method.body().is_ok_and(|body| {
            matches!(&body.blocks[..], [.., last] if matches!(last.exit, Exit::Throw))
                && !body.blocks.iter().any(|block| matches!(block.exit, Exit::Return | Exit::TailCall(_)))
        })
}
