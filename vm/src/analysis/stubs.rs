//! Small methods that the VM writes for itself, in IL, so that both engines run them like any other.
//!
//! They keep calls uniform. A virtual call always passes an object, and a delegate call always passes the delegate's
//! target first; where the real method wants something else, a stub stands in between.

use rclr_loader::{self as il, Opcode, Operand, Primitive, Token};

use super::source::{Local, Source, Tokens};
use crate::runtime::Routine;
use crate::types::{Fault, Kind, KnownMethod, KnownType, LoadError, LoadResult, Member, Method, Origin, Signature, Ty};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stub {
    /// Takes a box as `this`, and calls a value type's method on the value inside.
    Unboxing(Method),
    /// Ignores a delegate's target, and passes the other arguments to a static method or as an open instance call.
    IgnoringTarget(Method),
    /// Takes an array of delegates as its target, and invokes each in turn.
    Multicast,
    /// What `newobj` calls for an array that has bounds, with this many integers.
    NewArray(u32),
    /// The code of a `[MethodImpl(Synchronized)]` method, without the lock around it.
    Unsynchronized(Method),
    Routine(Routine),
}

/// How a delegate calls a method.
#[derive(Clone, Copy)]
pub struct Binding {
    pub code: Method,
    /// The target is the method's `this`, and must not be null.
    pub needs_target: bool,
}

impl Ty {
    /// How a delegate of this type calls `method`, which has either one parameter more than `Invoke` or the same number.
    pub fn bind(self, method: Method) -> LoadResult<Binding> {
        let (wanted, found) = (self.invoke_method()?.signature()?, method.signature()?);
        match wanted.parameters.len().checked_sub(found.parameters.len()) {
            Some(0) => Ok(Binding { code: method.for_delegate_target(), needs_target: found.has_this }),
            Some(1) => Ok(Binding {
                code: method.owner.member(Origin::Stub(Stub::IgnoringTarget(method))),
                needs_target: false,
            }),
            _ => Err(LoadError::new(Fault::Argument, format!("A '{self}' cannot be bound to '{method}'."))),
        }
    }
}

impl Method {
    fn for_delegate_target(self) -> Method {
        if matches!(self.origin, Origin::Stub(_)) { self } else { self.for_boxed_this() }
    }
}

impl Stub {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Stub::Unboxing(_) => "<unboxing stub>",
            Stub::IgnoringTarget(_) => "<delegate stub>",
            Stub::Multicast => "<multicast stub>",
            Stub::NewArray(_) => "<array constructor>",
            Stub::Unsynchronized(_) => "<synchronized body>",
            Stub::Routine(routine) => routine.native().name,
        }
    }

    pub(crate) fn wrapped(self) -> Option<Method> {
        match self {
            Stub::Unboxing(method) | Stub::IgnoringTarget(method) | Stub::Unsynchronized(method) => Some(method),
            Stub::Multicast | Stub::NewArray(_) | Stub::Routine(_) => None,
        }
    }

    pub(crate) fn signature(self, owner: Ty) -> LoadResult<Signature> {
        let after = |first: Ty, rest: &[Ty], returns| {
            Ok(Signature { has_this: true, parameters: [first].iter().chain(rest).copied().collect(), returns })
        };
        let object = owner.vm.primitive(Primitive::Object);
        match self {
            Stub::Unboxing(method) => after(object, method.signature()?.declared(), method.signature()?.returns),
            Stub::IgnoringTarget(method) => after(object, &method.signature()?.parameters, method.signature()?.returns),
            Stub::Multicast => {
                let invoke = owner.invoke_method()?.signature()?;
                after(owner.vm.known(KnownType::Delegate).vector(), invoke.declared(), invoke.returns)
            }
            Stub::NewArray(count) => {
                let parameters = vec![owner.vm.primitive(Primitive::I4); count as usize].into();
                Ok(Signature { has_this: false, parameters, returns: owner })
            }
            Stub::Unsynchronized(method) => method.signature().cloned(),
            Stub::Routine(routine) => Ok(routine.signature(owner.vm)),
        }
    }

    pub(super) fn source(self, stub: Method) -> LoadResult<Source> {
        let mut code = Writer::new(stub)?;
        match self {
            Stub::Unboxing(method) => {
                code.argument(0).with(Opcode::Unbox, Member::Type(method.owner)).arguments_from(1).call(method);
            }
            Stub::IgnoringTarget(method) => {
                let is_virtual = !method.is_static() && !method.owner.is_value_type();
                code.arguments_from(1);
                if makes_tail_calls(method) {
                    code.op(Opcode::Tail);
                }
                code.with(if is_virtual { Opcode::Callvirt } else { Opcode::Call }, Member::Method(method));
            }
            Stub::Multicast => code.multicast(stub.owner)?,
            Stub::NewArray(count) => code.new_array(stub.owner, count),
            Stub::Unsynchronized(_) | Stub::Routine(_) => return forwarder(stub),
        }
        Ok(code.finish())
    }
}

/// A chain of tail calls through delegates must not leave a stub's frame behind at each step.
fn makes_tail_calls(method: Method) -> bool {
    let body = method.source().and_then(|(assembly, token)| assembly.module().method_body(token).ok()?);
    body.is_some_and(|body| body.instructions().flatten().any(|instruction| instruction.opcode == Opcode::Tail))
}

/// The body of a method that has no IL is a call to itself. The analysis expands that call or sends it to a native, so
/// even such a method can be reached through a delegate or a vtable.
pub(super) fn forwarder(method: Method) -> LoadResult<Source> {
    let mut code = Writer::new(method)?;
    code.arguments_from(0).call(method);
    Ok(code.finish())
}

/// `lock (this or the type) { return body(arguments); }`
pub(super) fn synchronized(method: Method) -> LoadResult<Source> {
    let vm = method.owner.vm;
    let mut code = Writer::new(method)?;
    let (lock, result) = (code.local(vm.primitive(Primitive::Object)), code.result_local());
    if method.is_static() {
        code.with(Opcode::Ldtoken, Member::Type(method.owner)).routine(Routine::TypeObjectOfHandle);
    } else {
        code.argument(0);
    }
    code.op(Opcode::Dup).variable(Opcode::Stloc, Some(lock)).call(vm.known_method(KnownMethod::MonitorEnter));
    let start = code.here();
    code.arguments_from(0).call(method.owner.member(Origin::Stub(Stub::Unsynchronized(method))));
    code.variable(Opcode::Stloc, result);
    let handler = code.here() + 1..code.here() + 4;
    code.push(Opcode::Leave, Operand::Target(handler.end));
    code.variable(Opcode::Ldloc, Some(lock)).call(vm.known_method(KnownMethod::MonitorExit)).op(Opcode::Endfinally);
    code.variable(Opcode::Ldloc, result);
    let clauses = vec![il::Clause { kind: il::ClauseKind::Finally, protected: start..handler.start, handler }];
    Ok(Source { clauses, ..code.finish() })
}

/// Writes a stub's IL. An instruction's offset is simply its index.
pub(super) struct Writer {
    signature: &'static Signature,
    code: Vec<il::Instruction>,
    locals: Vec<Local>,
    members: Vec<Member>,
}

impl Writer {
    pub fn new(method: Method) -> LoadResult<Writer> {
        Ok(Writer { signature: method.signature()?, code: Vec::new(), locals: Vec::new(), members: Vec::new() })
    }

    pub fn finish(mut self) -> Source {
        self.op(Opcode::Ret);
        Source { code: self.code, locals: self.locals, clauses: Vec::new(), tokens: Tokens::Listed(self.members) }
    }

    /// `for (i = 0; i < list.Length; i++) result = ((D)list[i])(arguments); return result;`
    fn multicast(&mut self, delegate: Ty) -> LoadResult<()> {
        let (index, result) = (Some(self.local(delegate.vm.primitive(Primitive::I4))), self.result_local());
        let top = self.here();
        self.argument(0).variable(Opcode::Ldloc, index).with(Opcode::Ldelem, Member::Type(delegate));
        self.arguments_from(1).call(delegate.invoke_method()?).variable(Opcode::Stloc, result);
        self.variable(Opcode::Ldloc, index).integer(1).op(Opcode::Add).op(Opcode::Dup).variable(Opcode::Stloc, index);
        self.argument(0).op(Opcode::Ldlen).push(Opcode::Blt, Operand::Target(top)).variable(Opcode::Ldloc, result);
        Ok(())
    }

    /// `return (A)NewGrid(typeof(A), new[] { arguments });`
    fn new_array(&mut self, array: Ty, count: u32) {
        self.with(Opcode::Ldtoken, Member::Type(array));
        self.integer(count as i32).with(Opcode::Newarr, Member::Type(array.vm.primitive(Primitive::I4)));
        for index in 0..count {
            self.op(Opcode::Dup).integer(index as i32).argument(index as u16).op(Opcode::StelemI4);
        }
        self.routine(Routine::NewGrid);
    }

    fn here(&self) -> u32 {
        self.code.len() as u32
    }

    fn local(&mut self, ty: Ty) -> u16 {
        self.locals.push(Local { ty, pinned: false });
        self.locals.len() as u16 - 1
    }

    fn result_local(&mut self) -> Option<u16> {
        (self.signature.returns.kind != Kind::Void).then(|| self.local(self.signature.returns))
    }

    fn push(&mut self, opcode: Opcode, operand: Operand) -> &mut Self {
        self.code.push(il::Instruction { offset: self.here(), end: self.here() + 1, opcode, operand });
        self
    }

    fn op(&mut self, opcode: Opcode) -> &mut Self {
        self.push(opcode, Operand::None)
    }

    fn integer(&mut self, value: i32) -> &mut Self {
        self.push(Opcode::LdcI4, Operand::I32(value))
    }

    /// Writes nothing if there is no such variable.
    fn variable(&mut self, opcode: Opcode, number: Option<u16>) -> &mut Self {
        match number {
            Some(number) => self.push(opcode, Operand::Variable(number)),
            None => self,
        }
    }

    fn argument(&mut self, number: u16) -> &mut Self {
        self.variable(Opcode::Ldarg, Some(number))
    }

    pub fn arguments_from(&mut self, first: u16) -> &mut Self {
        (first..self.signature.parameters.len() as u16).fold(self, Writer::argument)
    }

    pub fn with(&mut self, opcode: Opcode, member: Member) -> &mut Self {
        self.members.push(member);
        self.push(opcode, Operand::Token(Token(self.members.len() as u32 - 1)))
    }

    fn call(&mut self, method: Method) -> &mut Self {
        self.with(Opcode::Call, Member::Method(method))
    }

    fn routine(&mut self, routine: Routine) -> &mut Self {
        self.call(routine.method(self.signature.returns.vm))
    }
}
