//! Calls. Every kind first finds a method handle, and then calls that; so any call is direct once its handle folds to a
//! constant.
//!
//! Where the interpreter has seen mostly one receiver type or delegate target, the call is *guarded*:
//!
//! ```text
//!   shape.Area()     →     if (shape.table == Circle) Circle.Area(shape); else shape.Area();
//! ```
//!
//! The first branch can be inlined, and a wrong guess costs one comparison.

use rclr_vm::analysis::{Call, Condition, Guess, Number, Target};
use rclr_vm::types::{Method, Signature};

use super::Builder;
use crate::abi::Shape;
use crate::graph::{Constant, Edge, Exit, Op, Value, Values};
use crate::layout::{self, Form};

/// A guard: if `actual` is `expected`, the method to call is `method`.
struct Guard {
    actual: Value,
    expected: Constant,
    method: Method,
    never_failed: bool,
}

/// Whether a guess is right for about two calls in three, or more.
fn is_confident<T>(guess: &Guess<T>) -> bool {
    guess.lead * 3 >= guess.samples
}

impl Builder<'_> {
    pub(super) fn call(&mut self, call: Call) {
        let (handle, mut arguments) = self.pop_operands(call);
        let result = match self.guard_for(call.target, &arguments) {
            Some(guard) => self.guarded_call(call, guard, arguments),
            None => {
                let code = self.find_code(call.target, handle, &mut arguments);
                self.invoke(code, call.signature, &arguments)
            }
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

    fn guard_for(&mut self, target: Target, arguments: &[Value]) -> Option<Guard> {
        match target {
            Target::Virtual { method, profile, .. } | Target::Lookup { method, profile } => {
                let Guess { likeliest, samples, lead } = profile.receiver().filter(is_confident)?;
                let method = likeliest.table().ok()?.dispatch(method).ok()?;
                let actual = self.table_of(arguments[0]);
                Some(Guard { actual, expected: Constant::Table(likeliest), method, never_failed: lead == samples })
            }
            Target::Delegate { profile } => {
                let Guess { likeliest: method, samples, lead } = profile.code().filter(is_confident)?;
                let actual = self.delegate_code(arguments[0]);
                Some(Guard { actual, expected: Constant::Method(method), method, never_failed: lead == samples })
            }
            Target::Direct(_) | Target::Indirect => None,
        }
    }

    fn guarded_call(&mut self, call: Call, guard: Guard, arguments: Vec<Value>) -> Values {
        let expected = self.graph.pointer(guard.expected);
        let guessed_right = self.compare(Condition::Eq, guard.actual, expected);
        let [right, wrong, join] = [false, guard.never_failed, false].map(|cold| self.graph.add_block(cold));
        self.close(Exit::branch(guessed_right, Edge::to(right), Edge::to(wrong)));
        for block in [right, wrong] {
            self.block = block;
            let mut arguments = arguments.clone();
            let code = if block == right && !matches!(call.target, Target::Delegate { .. }) {
                self.graph.pointer(Constant::Method(guard.method))
            } else {
                self.find_code(call.target, None, &mut arguments)
            };
            let results = self.invoke(code, call.signature, &arguments);
            self.close(Exit::jump(Edge { target: join, arguments: results }));
        }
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
