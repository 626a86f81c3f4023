//! Calls, and the ways in which a block can end.

use std::mem::offset_of;

use super::stack::{Entry, Source};
use super::{Translator, address_of, table_of};
use crate::analysis::{BlockId, Call, Condition, Exit, Number, Op, Target};
use crate::interpreter::code::{HandlerState, Offset};
use crate::interpreter::instructions::Opcode;
use crate::interpreter::registers::CallSite;
use crate::types::{Kind, Method};

impl Translator {
    pub fn call(&mut self, call: Call) {
        if let Target::Direct(callee) = call.target
            && self.inline(callee)
        {
            return;
        }
        let here = self.site;
        let is_managed = matches!(call.target, Target::Direct(callee) if callee.native().is_none());
        let checks_this = is_managed && self.take_null_check(|_, site| site.is_same_place(here)).is_some();
        self.settle_exposed();
        let arguments = self.pop_in_a_row(call.operand_count());
        match call.target {
            Target::Direct(callee) if checks_this => {
                self.emit(Opcode::CallInstance, arguments, arguments, 0, callee.address() as u64);
            }
            _ => self.emit_call(call, arguments),
        }
        let size = 8 * call.signature.returns.slots();
        if size > 0 {
            self.push_settled(size);
            self.can_redirect = size == 8;
        }
    }

    fn emit_call(&mut self, call: Call, arguments: Offset) {
        let wants_profiles = self.method.owner.vm.tiering.wants_profiles();
        let site = |method, profile| {
            address_of(Box::leak(Box::new(CallSite { method, profile: wants_profiles.then_some(profile) })))
        };
        let (opcode, c, immediate) = match call.target {
            Target::Direct(method) => match method.native() {
                Some(native) => (Opcode::CallNative, 0, native.shim as usize as u64),
                None => (Opcode::Call, 0, method.address() as u64),
            },
            Target::Virtual { method, slot, profile } => (Opcode::CallVirtual, slot, site(Some(method), profile)),
            Target::Lookup { method, profile } => (Opcode::CallInterface, 0, site(Some(method), profile)),
            Target::Delegate { profile } => (Opcode::CallDelegate, 0, site(None, profile)),
            Target::Indirect => (Opcode::CallIndirect, arguments + 8 * call.signature.argument_slots(), 0),
        };
        self.emit(opcode, arguments, arguments, c, immediate);
    }

    /// The new instance and the constructor's `this` must lie beneath the arguments, which move up to make room.
    pub fn construct(&mut self, constructor: Method) {
        let (ty, signature) = (constructor.owner, constructor.signature().expect("the analysis has loaded it"));
        let mut arguments = self.stack.split_off(self.stack.len() - signature.declared().len());
        let (instance, size) = (self.stack_end(), 8 * ty.slots());
        let (this, shift) = (instance + size, size + 8);
        self.reserve(arguments.last().map_or(instance, |last| last.home + last.size) + shift);
        for argument in arguments.iter_mut().rev() {
            argument.home += shift;
            if argument.place().is_some_and(|place| place >= instance) {
                self.copy_to(argument.home, *argument);
                argument.source = Source::Frame(argument.home);
            }
        }
        self.push_settled(size);
        if ty.kind == Kind::Object {
            let has_finalizer = ty.table().is_ok_and(|table| table.has_finalizer);
            let opcode = if has_finalizer { Opcode::AllocateFinalizable } else { Opcode::Allocate };
            self.emit(opcode, instance, this, 0, table_of(ty));
            self.push_settled(8);
        } else {
            self.emit(Opcode::ZeroLocal, instance, 0, 0, size.into());
            self.push(Source::AddressOf(instance), 8);
        }
        self.stack.append(&mut arguments);
        self.call(Call { target: Target::Direct(constructor), signature });
    }

    pub fn exit(&mut self, from: BlockId, exit: &'static Exit) {
        match *exit {
            Exit::Jump(target) => {
                self.settle_all();
                self.go_on(from, target);
            }
            Exit::If { number, then, otherwise } => {
                self.push_constant(0);
                self.branch(from, Condition::NeUn, number, then, otherwise);
            }
            Exit::Branch { condition, number, then, otherwise } => {
                self.branch(from, condition, number, then, otherwise)
            }
            Exit::Switch { ref targets, otherwise } => {
                let value = self.pop_operand();
                self.settle_all();
                self.emit(Opcode::Switch, 0, value, targets.len() as u32, 0);
                targets.iter().for_each(|&target| self.emit_jump(Opcode::Jump, target, 0, 0, 0));
                self.go_on(from, otherwise);
            }
            Exit::Return if let Some(nesting) = self.scope.nesting => self.return_from_inlined(from, nesting),
            Exit::Return | Exit::EndFilter => self.emit_return(),
            Exit::TailCall(call) => {
                let arguments = self.pop_in_a_row(call.operand_count());
                self.emit(Opcode::TailCall, 0, 0, 0, 0);
                self.emit_call(call, arguments);
            }
            Exit::Throw => {
                let exception = self.pop_operand();
                self.emit(Opcode::Throw, 0, exception, 0, 0);
            }
            Exit::Rethrow(clause) => {
                let exception = self.layout.handler_state(clause) + offset_of!(HandlerState, exception) as Offset;
                self.emit(Opcode::Rethrow, 0, exception, 0, 0);
            }
            Exit::Leave { ref finallys, target } => {
                for &clause in finallys {
                    self.emit_jump(
                        Opcode::CallFinally,
                        self.scope.body.clause(clause).handler,
                        self.layout.handler_state(clause),
                        0,
                        0,
                    );
                }
                self.go_on(from, target);
            }
            Exit::EndFinally(clause) => self.emit(Opcode::EndFinally, 0, self.layout.handler_state(clause), 0, 0),
            Exit::Fail(ref error) => self.emit(Opcode::Fail, 0, 0, 0, address_of(error)),
            Exit::Unreachable => {}
        }
    }

    fn emit_return(&mut self) {
        if let Some(mark) = self.layout.scratch_mark {
            self.emit(Opcode::RestoreScratch, 0, mark, 0, 0);
        }
        match self.stack.pop() {
            None => self.emit(Opcode::ReturnVoid, 0, 0, 0, 0),
            Some(Entry { source: Source::Constant(bits), .. }) => self.emit(Opcode::ReturnImm, 0, 0, 0, bits),
            Some(result) => {
                let place = self.operand(result);
                self.emit(
                    if result.size == 8 { Opcode::Return } else { Opcode::ReturnStruct },
                    0,
                    place,
                    0,
                    result.size.into(),
                );
            }
        }
    }

    /// Ends the block if `op` is a comparison that is made only to be branched on, and says whether it did.
    pub fn fuse_comparison(&mut self, op: Op, from: BlockId, exit: &Exit) -> bool {
        match (op, exit) {
            (Op::Compare(condition, number), &Exit::If { then, otherwise, .. }) if !self.is_observed => {
                self.branch(from, condition, number, then, otherwise);
                true
            }
            _ => false,
        }
    }

    fn branch(
        &mut self,
        from: BlockId,
        mut condition: Condition,
        number: Number,
        mut then: BlockId,
        mut otherwise: BlockId,
    ) {
        let (mut right, mut left) = (self.pop(), self.pop());
        self.settle_all();
        if left.constant().is_some() {
            (left, right, condition) = (right, left, condition.mirrored());
        }
        if self.comes_next(from, then) {
            (then, otherwise, condition) = (otherwise, then, condition.negated(number));
        }
        let left = self.operand(left);
        let (opcode, right, immediate) = self.choose(Opcode::compare(condition, number).1, right);
        self.emit_jump(opcode, then, left, right, immediate);
        self.go_on(from, otherwise);
    }

    fn comes_next(&self, from: BlockId, target: BlockId) -> bool {
        let between = self.scope.body.blocks.get(from.0 as usize + 1..target.0 as usize);
        between.is_some_and(|between| !between.iter().any(|block| self.includes(block)))
    }

    pub fn go_on(&mut self, from: BlockId, target: BlockId) {
        if !self.comes_next(from, target) {
            self.emit_jump(Opcode::Jump, target, 0, 0, 0);
        }
    }

    fn emit_jump(&mut self, opcode: Opcode, target: BlockId, b: u32, c: u32, immediate: u64) {
        self.jumps.push((self.instructions.len(), self.scope.first_label + target.0 as usize));
        self.emit(opcode, 0, b, c, immediate);
    }
}
