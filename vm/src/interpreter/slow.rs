//! What the loop leaves to others: rare instructions, the slow halves of common ones, and unwinding.
//!
//! Each function here works on a copy of the registers, and leaves the thread's frames as the loop should find them.
//! The note on safety in `registers` holds here too.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64};

use super::code::{Code, HandlerState, Instruction};
use super::frames::Frame;
use super::instructions::Opcode;
use super::numeric::convert_checked;
use super::registers::{CallSite, Registers, Step, Trouble};
use crate::analysis::{AtomicOp, BlockId, ClauseKind, Conversion, Op};
use crate::observer::{self, Watchpoint};
use crate::runtime::{self, Crossing};
use crate::tiering::{self, CompiledCode, Engine};
use crate::types::{Kind, LoadError, Method, MethodTable, Ty};
use crate::{Fault, Obj, Result, Thrown};

#[cold]
#[inline(never)]
pub(super) fn handle(mut m: Registers<'_>, trouble: Trouble) {
    if m.resolve(trouble).is_err() {
        m.unwind();
    }
}

impl Registers<'_> {
    fn resolve(&mut self, trouble: Trouble) -> Result<()> {
        // SAFETY: the loop has fetched the instruction that it is in trouble with.
        let i = unsafe { &*self.next.sub(1) };
        match trouble {
            Trouble::Fault(fault) => Err(self.thread.raise(fault)),
            Trouble::Thrown => Err(Thrown::ALREADY),
            Trouble::Slow => self.execute(i),
            Trouble::Call(method) => self.call_slowly(i, method),
            Trouble::Tick => self.tick(i),
            Trouble::Exit => Ok(()),
        }
    }

    /// Turns a step that can only fail with a fault into one that throws.
    fn throwing<T>(&self, step: Step<T>) -> Result<T> {
        step.map_err(|trouble| {
            self.thread.raise(if let Trouble::Fault(fault) = trouble { fault } else { Fault::InvalidProgram })
        })
    }

    fn code(&self) -> Option<&'static Code> {
        // SAFETY: `frame` is a record in use.
        unsafe { (*self.frame).code }
    }

    fn running(&self) -> &'static Code {
        self.code().expect("an entry record runs no instructions")
    }

    fn execute(&mut self, i: &Instruction) -> Result<()> {
        let thread = self.thread;
        let word = |object: Option<Obj>| object.map_or(0, Obj::address) as u64;
        let result = match i.opcode {
            Opcode::ConvertChecked => convert_checked(*i.operand::<&Conversion>(), self.get(i.b))
                .ok_or_else(|| thread.raise(Fault::Overflow))?,
            Opcode::Literal => word(Some(thread.literal(i.operand())?)),
            Opcode::Allocate | Opcode::AllocateFinalizable => {
                let object = word(Some(thread.allocate(i.operand(), 0)?));
                self.throwing(self.set(i.b, object)).map(|()| object)?
            }
            Opcode::NewArray => word(Some(thread.new_vector(i.operand(), self.get(i.b))?)),
            Opcode::NewDelegate => word(Some(thread.new_delegate(i.operand(), self.get(i.b), self.get(i.c))?)),
            Opcode::Box => word(self.boxed(i.operand::<&MethodTable>().ty, self.at(i.b))?),
            Opcode::BoxTarget => word(self.boxed(i.operand(), self.throwing(self.address(i.b, 0))?)?),
            Opcode::Unbox => thread.unbox(self.get(i.b), i.operand())? as u64,
            Opcode::Cast => word(thread.cast(self.get(i.b), i.operand())?),
            Opcode::VirtualMethod => self.implementation(i.b, i.operand())?.address() as u64,
            Opcode::ThreadStaticAddress => thread.thread_static(i.operand()) as u64,
            Opcode::LocalAlloc => thread.local_alloc(self.get(i.b)) as u64,
            Opcode::Atomic => self.atomic(i)?,
            _ => return self.execute_without_result(i),
        };
        self.throwing(self.set(i.a, result))
    }

    fn execute_without_result(&mut self, i: &Instruction) -> Result<()> {
        let thread = self.thread;
        match i.opcode {
            Opcode::Initialize => self.initialize(i.operand()),
            Opcode::CallVirtual | Opcode::CallInterface => self.call_slowly(i, self.callee(i)?),
            Opcode::TailCall => self.tail_call(),
            Opcode::Throw => Err(thread.throw_object(self.get(i.b))),
            Opcode::Rethrow => Err(thread.rethrow(self.throwing(self.object(i.b))?)),
            Opcode::Fail => thread.loaded(Err(i.operand::<&LoadError>().clone())),
            Opcode::EndFinally => {
                // SAFETY: the handler was entered by unwinding, which filled in its state.
                let HandlerState { exception, catcher, .. } = unsafe { self.handler_state(i.b).read() };
                thread.exception.set(exception);
                thread.catcher.set(catcher);
                Err(Thrown::ALREADY)
            }
            Opcode::Observe => {
                self.observe(*i.operand::<&Watchpoint>());
                Ok(())
            }
            other => unreachable!("{other:?} has no slow path"),
        }
    }

    fn boxed(&self, ty: Ty, value: *const u8) -> Result<Option<Obj>> {
        // SAFETY: see the module's note.
        unsafe { self.thread.box_value(ty, value) }
    }

    fn initialize(&self, ty: Ty) -> Result<()> {
        self.thread.initialize(ty)?;
        if ty.is_initialized() {
            self.running().method.state.discard_code();
        }
        Ok(())
    }

    /// The operands start at `b`, and the immediate is the analysis's operation.
    fn atomic(&self, i: &Instruction) -> Result<u64> {
        let &Op::Atomic(op, ty) = i.operand::<&Op>() else { unreachable!("the operation is atomic") };
        let place = self.throwing(self.address(i.b, 0))?;
        macro_rules! on {
            ($atomic:ty) => {{
                // SAFETY: the place holds a value of this size.
                let (place, value) = (unsafe { <$atomic>::from_ptr(place.cast()) }, self.get(i.b + 8));
                match op {
                    AtomicOp::Exchange => place.swap(value, SeqCst),
                    AtomicOp::Add => place.fetch_add(value, SeqCst),
                    AtomicOp::CompareExchange => {
                        place.compare_exchange(self.get(i.b + 16), value, SeqCst, SeqCst).unwrap_or_else(|found| found)
                    }
                }
            }};
        }
        let old = match ty.kind {
            Kind::I8 => on!(AtomicU8) as i8 as u64,
            Kind::U8 => on!(AtomicU8).into(),
            Kind::I16 => on!(AtomicU16) as i16 as u64,
            Kind::U16 => on!(AtomicU16).into(),
            Kind::I32 | Kind::F32 => on!(AtomicU32).into(),
            _ => on!(AtomicU64),
        };
        if ty.kind == Kind::Object {
            self.thread.vm().heap.write_barrier(place as usize);
        }
        Ok(old)
    }

    fn observe(&self, Watchpoint { event, offset, stack }: Watchpoint) {
        let (thread, code) = (self.thread, self.running());
        let variables = if code.layout.is_filter { self.get(0) } else { self.base.cast_const().cast() };
        let (method, body, stack_start) = (code.method, code.body, self.at(code.layout.stack).cast_const().cast());
        if let Some(observer) = &thread.vm().observer {
            observer.step(&observer::Step { event, method, offset, thread, body, stack, variables, stack_start });
        }
    }
}

/// Calls.
impl Registers<'_> {
    fn implementation(&self, receiver: u32, declared: Method) -> Result<Method> {
        self.thread.loaded(self.throwing(self.object(receiver))?.table().dispatch(declared))
    }

    fn callee(&self, i: &Instruction) -> Result<Method> {
        match i.opcode {
            Opcode::Call => Ok(i.operand()),
            Opcode::CallDelegate => self.throwing(self.delegate_callee(i)),
            Opcode::CallIndirect => self.throwing(self.indirect_callee(i)),
            _ => self.implementation(i.b, i.operand::<&CallSite>().method.expect("a virtual call names its method")),
        }
    }

    fn call_slowly(&mut self, i: &Instruction, method: Method) -> Result<()> {
        let (thread, arguments) = (self.thread, self.at(i.b));
        match thread.engine_for_call(method)? {
            Engine::Interpreted(code) if thread.frames.push(code, arguments) => Ok(()),
            Engine::Interpreted(_) => thread.overflow_stack(),
            Engine::Compiled(code) => {
                // SAFETY: the arguments are in place, and the frame has room for the result.
                unsafe { thread.enter_compiled(code, arguments.cast(), Crossing::Call) }?;
                // Only a result of one slot is ever sent anywhere but where the arguments were.
                self.throwing(self.set(i.a, self.get::<u64>(i.b)))
            }
        }
    }

    /// The callee is interpreted even if it has been compiled, or a chain of tail calls that kept changing tiers would
    /// nest without end.
    fn tail_call(&mut self) -> Result<()> {
        self.thread.safepoint();
        let call = self.fetch();
        let code = self.thread.interpreter_code(self.callee(call)?, false)?;
        self.throwing(self.copy(self.base, self.at(call.b), code.argument_size as usize))?;
        self.thread.frames.pop();
        if self.thread.frames.push(code, self.base) { Ok(()) } else { self.thread.overflow_stack() }
    }

    /// Once in many back edges: lets any collection happen, and moves to compiled code if the loop has some.
    fn tick(&mut self, branch: &Instruction) -> Result<()> {
        let (thread, code) = (self.thread, self.running());
        thread.budget.set(thread.vm().tiering.tick_period());
        thread.safepoint();
        let target = self.next.wrapping_byte_offset(branch.a as i32 as isize);
        let header = code.block_at(target);
        if let Some(compiled) = thread.sample_loop(code.method, code.body, header) {
            return self.replace_frame(code, header, compiled);
        }
        self.next = self.switch_to_hot_code(code, header)?.unwrap_or(target);
        self.save();
        Ok(())
    }

    /// Both translations of a method lay out its frame alike, so a loop can simply go on in the other.
    fn switch_to_hot_code(&self, code: &Code, header: BlockId) -> Result<Option<*const Instruction>> {
        if code.is_final || !self.thread.vm().tiering.only_interprets() || code.body.block(header).in_handler {
            return Ok(None);
        }
        let hot = self.thread.interpreter_code(code.method, true)?;
        if !Frame::fits(hot, self.base, self.frame) {
            self.thread.overflow_stack();
        }
        // SAFETY: `frame` is the record of the running method.
        unsafe { (*self.frame).code = Some(hot) };
        Ok(Some(hot.start_of(header)))
    }

    fn replace_frame(&mut self, code: &Code, header: BlockId, compiled: CompiledCode) -> Result<()> {
        let (thread, frame) = (self.thread, self.base);
        let scratch_mark = code.layout.scratch_mark.map(|mark| self.get(mark));
        let hand_back = 8 * tiering::hand_back_slot(code.method, code.body);
        self.throwing(self.set(hand_back, 0u64))?;
        // SAFETY: the code was compiled for this method's frame, at the loop where it stands.
        let outcome = unsafe { thread.enter_compiled(compiled, frame.cast(), Crossing::Replacement) };
        if let (Ok(()), block @ 1..) = (&outcome, self.get::<u32>(hand_back)) {
            code.method.state.note_hand_back(header);
            self.next = code.start_of(BlockId(block));
            self.save();
            return Ok(());
        }
        scratch_mark.into_iter().for_each(|mark| thread.scratch_top.set(mark));
        let place = self.leave();
        self.save();
        outcome.and_then(|()| self.throwing(self.copy(place, frame, code.result_size as usize)))
    }
}

/// The second pass of an exception.
impl Registers<'_> {
    /// Pops frames until one has a handler to run, or an entry record passes the exception on to Rust.
    fn unwind(&mut self) {
        while let Some(code) = self.code() {
            if let Some(handler) = self.enter_handler(code) {
                self.next = handler;
                break;
            }
            code.layout.scratch_mark.into_iter().for_each(|mark| self.thread.scratch_top.set(self.get(mark)));
            self.leave();
        }
        self.save();
    }

    fn enter_handler(&self, code: &Code) -> Option<*const Instruction> {
        let (thread, catcher) = (self.thread, self.thread.catcher.get());
        let mut clauses =
            code.body.clauses_at(code.site_before(self.next).outermost_offset()).filter(|_| !code.layout.is_filter);
        let (id, clause) = clauses.find(|(id, clause)| {
            matches!(clause.kind, ClauseKind::Finally | ClauseKind::Fault)
                || runtime::catcher(self.frame as usize, id.0) == catcher
        })?;
        let exception = thread.exception.take();
        let state = HandlerState { continuation: std::ptr::null(), exception, catcher };
        self.write(self.at(code.layout.handler_state(id)), state).ok()?;
        self.set_object(code.layout.stack, exception).ok()?;
        Some(code.start_of(clause.handler))
    }
}
