//! Calls, and the making of objects and delegates.

use rclr_loader::{MethodFlags, MethodImplFlags, Opcode, Primitive, Token};

use super::accessors::Accessor;
use super::importer::{Importer, Transfer};
use super::{Adjustment, Call, Constant, Exit, Op, SiteProfile, Stub, Target, VariableId};
use crate::runtime::Routine;
use crate::types::{ArrayMethod, Fault, Kind, KnownType, LoadError, LoadResult, Method, Origin, Signature, Ty};

impl Importer<'_> {
    pub fn call(&mut self, opcode: Opcode, token: Token) -> LoadResult<Option<Transfer>> {
        let tokens = &self.source.tokens;
        let call = match opcode {
            Opcode::Calli => Some(self.indirect(tokens.signature(token, self.primitive(Primitive::I))?)?),
            Opcode::Jmp => return self.jump(tokens.method(token)?).map(Some),
            Opcode::Callvirt => self.dynamic(tokens.method(token)?)?,
            _ => self.direct(self.constrain_static(tokens.method(token)?)?, false)?,
        };
        match call {
            Some(call) if self.prefixes.tail && self.may_replace_frame(&call) => {
                Ok(Some(Transfer::new(Exit::TailCall(call), call.operand_count())))
            }
            Some(call) => self.emit_call(call).map(|()| None),
            None => Ok(None),
        }
    }

    fn emit_call(&mut self, call: Call) -> LoadResult<()> {
        self.emit(Op::Call(call), call.operand_count(), Some(call.signature.returns))
    }

    pub fn call_direct(&mut self, method: Method) -> LoadResult<()> {
        self.direct(method, false)?.map_or(Ok(()), |call| self.emit_call(call))
    }

    /// Calls one of the VM's own helpers.
    pub fn routine(&mut self, routine: Routine) -> LoadResult<()> {
        self.call_direct(routine.method(self.vm))
    }

    fn may_replace_frame(&self, call: &Call) -> bool {
        let (ours, theirs) = (self.signature.returns, call.signature.returns);
        let is_native = matches!(call.target, Target::Direct(method) if method.native().is_some());
        let is_last = self.next_is(Opcode::Ret) && self.depth() == call.operand_count();
        is_last
            && (ours.kind, ours.size()) == (theirs.kind, theirs.size())
            && !(is_native || self.is_in_region() || self.uses_localloc)
    }

    /// `jmp` is a tail call that passes on this method's own arguments.
    fn jump(&mut self, target: Method) -> LoadResult<Transfer> {
        let signature = target.signature()?;
        if self.is_in_region() {
            return Err(self.invalid("jmp is not allowed in this region"));
        }
        if self.depth() > 0 || signature.parameters.len() != self.signature.parameters.len() {
            return Err(self.invalid("jmp needs an empty stack, and a method with the same parameters"));
        }
        (0..signature.parameters.len() as u32).try_for_each(|index| self.load(VariableId(index)))?;
        Ok(match self.direct(target, false)? {
            Some(call) if target.native().is_none() => Transfer::new(Exit::TailCall(call), call.operand_count()),
            call => {
                call.map_or(Ok(()), |call| self.emit_call(call))?;
                Transfer::new(Exit::Return, self.depth())
            }
        })
    }

    /// Converts the arguments, which lie beneath `above` other values, to their parameters' types.
    fn pass_arguments(&mut self, parameters: &[Ty], above: usize) -> LoadResult<()> {
        parameters.iter().rev().enumerate().try_for_each(|(depth, &ty)| self.coerce_exactly(above + depth, ty.sized()?))
    }

    fn prepare(&mut self, target: Target, signature: &'static Signature) -> LoadResult<Call> {
        signature.returns.sized()?;
        self.pass_arguments(&signature.parameters, usize::from(matches!(target, Target::Indirect)))?;
        Ok(Call { target, signature })
    }

    fn indirect(&mut self, signature: &'static Signature) -> LoadResult<Call> {
        self.pointer(0)?;
        self.prepare(Target::Indirect, signature)
    }

    /// Readies a call to exactly this method; or does the method's work on the spot, and gives `None`.
    fn direct(&mut self, method: Method, check_this: bool) -> LoadResult<Option<Call>> {
        let signature = method.signature()?;
        if method.owner.is_delegate() && method.name == "Invoke" {
            return self.prepare(Target::Delegate { profile: SiteProfile::of_code() }, signature).map(Some);
        }
        let call = self.prepare(Target::Direct(method), signature)?;
        if let Origin::Array(which) = method.origin {
            return self.array_method(method, which).map(|()| None);
        }
        if self.intrinsic(method, signature)? {
            return Ok(None);
        }
        require_code(method)?;
        if check_this {
            self.require(signature.declared().len(), Fault::NullReference)?;
        }
        Ok(Some(call))
    }

    fn require(&mut self, depth: usize, fault: Fault) -> LoadResult<()> {
        self.adjust(depth, Adjustment::Require(fault), self.peek(depth)?)
    }

    /// `callvirt`, which is a direct call after all wherever only one method could answer.
    fn dynamic(&mut self, method: Method) -> LoadResult<Option<Call>> {
        let signature = method.signature()?;
        if !signature.has_this {
            return Err(self.invalid(format!("callvirt names '{method}', which is static")));
        }
        let this = signature.declared().len();
        match self.prefixes.constrained {
            Some(ty) if ty.kind != Kind::Object => return self.on_value(ty, method, this),
            Some(ty) => self.pointer(this).and_then(|_| self.adjust(this, Adjustment::Dereference, ty))?,
            None => {}
        }
        let receiver = self.peek(this)?;
        if !method.can_be_overridden() {
            return self.direct(if receiver.kind == Kind::Object { method.for_boxed_this() } else { method }, true);
        }
        if receiver.kind == Kind::Object && receiver.is_exact() && receiver.is_assignable_to(method.owner) {
            return self.direct(receiver.resolve_virtual(method)?, true);
        }
        let profile = SiteProfile::of_receivers();
        let target = if method.owner.is_interface() || method.is_generic() {
            Target::Lookup { method, profile }
        } else {
            Target::Virtual { method, slot: method.slot()?, profile }
        };
        self.prepare(target, signature).map(Some)
    }

    /// `constrained. callvirt` on a value type calls the type's own method if it has one, and otherwise boxes.
    fn on_value(&mut self, ty: Ty, method: Method, this: usize) -> LoadResult<Option<Call>> {
        // An enum hashes as its underlying type does, which needs no box.
        let underlying = ty.primitive().filter(|_| method.name == "GetHashCode").map(|it| self.primitive(it));
        let ty = underlying.unwrap_or(ty);
        let target = ty.resolve_virtual(method)?;
        let is_boxed = target.owner != ty;
        if is_boxed {
            if ty.is_by_ref_like() {
                return Err(LoadError::new(Fault::InvalidProgram, "Cannot create boxed ByRef-like values."));
            }
            ty.table()?;
            self.pointer(this)?;
            self.adjust(this, Adjustment::BoxTarget(ty), self.primitive(Primitive::Object))?;
        }
        self.direct(target, is_boxed)
    }

    /// `constrained. call` and `constrained. ldftn` pick a type's implementation of a static interface method.
    fn constrain_static(&self, method: Method) -> LoadResult<Method> {
        self.prefixes.constrained.map_or(Ok(method), |ty| ty.resolve_virtual(method))
    }

    pub fn method_pointer(&mut self, opcode: Opcode, method: Method) -> LoadResult<()> {
        if opcode == Opcode::Ldvirtftn {
            self.object(0)?;
            return self.emit(Op::VirtualMethod(method), 1, Some(self.primitive(Primitive::I)));
        }
        self.constant(Constant::Method(self.constrain_static(method)?), Primitive::I)
    }

    pub fn new_object(&mut self, constructor: Method) -> LoadResult<()> {
        let (ty, signature) = (constructor.owner, constructor.signature()?);
        if !signature.has_this || signature.returns.kind != Kind::Void {
            return Err(self.invalid(format!("newobj names '{constructor}', which is no constructor")));
        }
        if let Origin::Array(ArrayMethod::Constructor(count)) = constructor.origin {
            return self.call_direct(ty.member(Origin::Stub(Stub::NewArray(count))));
        }
        if ty.is(KnownType::String) {
            let missing = || LoadError::unsupported("this constructor of System.String");
            return self.call_direct(ty.find_method("Ctor", signature.declared()).ok_or_else(missing)?);
        }
        if ty.is_abstract() {
            return Err(LoadError::new(Fault::InvalidOperation, "Instances of abstract classes cannot be created."));
        }
        if ty.kind == Kind::Object {
            ty.table()?;
        }
        self.pass_arguments(signature.declared(), 0)?;
        if ty.is_delegate() {
            return self.new_delegate(ty);
        }
        self.emit(Op::New(constructor), signature.declared().len(), Some(ty))
    }

    /// The method is nearly always an `ldftn` just before, and then the delegate's code is known here and now.
    fn new_delegate(&mut self, ty: Ty) -> LoadResult<()> {
        if let Some([Op::Constant(Constant::Method(method))]) = self.recent() {
            let binding = ty.bind(method)?;
            self.retract(None);
            if binding.needs_target {
                self.require(0, Fault::NullDelegateTarget)?;
            }
            self.constant(Constant::Method(binding.code), Primitive::I)?;
        } else {
            let (method, target) = (self.spill()?, self.spill()?);
            [target, target, method].into_iter().try_for_each(|variable| self.load(variable))?;
            self.type_handle(ty)?;
            self.routine(Routine::BindDelegate)?;
        }
        self.emit(Op::NewDelegate(ty), 2, Some(ty))
    }
}

/// A method without IL can be called only if the VM or the class library supplies its code.
fn require_code(method: Method) -> LoadResult<()> {
    if method.is_abstract() {
        Err(LoadError::bad_image("Bad IL format."))
    } else if method.flags.contains(MethodFlags::PINVOKE) {
        Err(LoadError::unsupported(format!("calls to native libraries, as '{method}' makes")))
    } else if method.impl_flags.intersects(MethodImplFlags::RUNTIME) {
        Err(LoadError::new(Fault::NotSupported, "Operation is not supported on this platform."))
    } else if !method.has_il
        && matches!(method.origin, Origin::Defined(_))
        && method.native().is_none()
        && Accessor::of(method).is_none()
    {
        Err(LoadError::new(Fault::MissingMethod, format!("The method '{method}' has no implementation.")))
    } else {
        Ok(())
    }
}

impl Call {
    /// How many values the call takes from the stack.
    pub fn operand_count(&self) -> usize {
        self.signature.parameters.len() + usize::from(matches!(self.target, Target::Indirect))
    }
}
