//! Lowers calls: to compiled methods, through entry cells, to natives, and to the VM's helpers.
//!
//! A method's *entry cell* holds its compiled code, or an adapter that runs it in the VM, or 0 until some compiled code
//! needs either. So a caller picks up its callee's code whenever that appears, and nothing is ever patched.

use std::mem::offset_of;

use cranelift_codegen::ir::{self, InstBuilder};
use cranelift_module::{FuncId, Module};
use rclr_vm::Native;
use rclr_vm::types::{Method, MethodData};

use super::Lowering;
use crate::abi::Shape;
use crate::backend::bridges::Bridge;
use crate::backend::{WORD, managed_signature, signature, slots};
use crate::graph::{Constant, Routine, Value};
use crate::runtime::{Helper, thread};

enum Callee {
    Compiled(ir::FuncRef),
    Indirect(ir::SigRef, ir::Value),
}

impl Lowering<'_, '_> {
    fn function(&mut self, id: FuncId) -> ir::FuncRef {
        *self.functions.entry(id).or_insert_with(|| self.backend.module.declare_func_in_func(id, self.builder.func))
    }

    pub(super) fn bridge(&mut self, bridge: Bridge) -> ir::FuncRef {
        let id = self.backend.bridge(bridge);
        self.function(id)
    }

    /// Gives the helper's result, or 0 for one that has none.
    pub(super) fn call_helper(&mut self, helper: Helper, arguments: &[ir::Value]) -> ir::Value {
        let thunk = self.bridge(Bridge::Thunk(helper));
        let call = self.ins().call(thunk, arguments);
        match self.builder.inst_results(call) {
            &[result] => result,
            _ if helper.has_result() => self.load_from_thread(WORD, thread::PASSING),
            _ => self.word(0),
        }
    }

    pub(super) fn call_throwing(&mut self, helper: Helper, arguments: &[ir::Value]) -> ir::Value {
        let result = self.call_helper(helper, arguments);
        self.check_pending();
        result
    }

    pub(super) fn thread_static_address(&mut self, field: Value) -> ir::Value {
        let (numbers, key) = (&mut self.backend.thread_statics, self.graph.constant_bits(field));
        let next_number = numbers.len();
        let word = key.and_then(|key| thread::static_address(*numbers.entry(key).or_insert(next_number)));
        let Some(word) = word else { return self.routine(Routine::ThreadStaticAddress, &[field]) };
        let known = |this: &mut Self, slow| {
            let address = this.load_from_thread(WORD, word);
            this.continue_if(address, slow);
            [address]
        };
        let ask = |this: &mut Self| {
            let address = this.routine(Routine::ThreadStaticAddress, &[field]);
            this.store_to_thread(word, address);
            [address]
        };
        self.fast_or_slow(known, ask)[0]
    }

    pub(super) fn routine(&mut self, routine: Routine, inputs: &[Value]) -> ir::Value {
        let arguments = self.values(inputs);
        let result = self.call_helper(Helper::Routine(routine), &arguments);
        if routine.never_returns() {
            self.propagate();
            let unreachable = self.cold_block();
            self.builder.switch_to_block(unreachable);
        } else if crate::graph::Op::Runtime(routine).can_throw() {
            self.check_pending();
        }
        result
    }

    pub(super) fn call(&mut self, node: Value, shape: &'static Shape) -> Option<ir::Value> {
        let inputs = &self.graph[node].inputs;
        let arguments = self.values(&inputs[1..]);
        let native = self.known_method(inputs[0], shape).and_then(Method::native);
        let results = match native {
            Some(native) => self.call_native(native, shape, &arguments),
            None => {
                let call = match self.callee(inputs[0], shape) {
                    Callee::Compiled(function) => self.ins().call(function, &arguments),
                    Callee::Indirect(signature, code) => self.ins().call_indirect(signature, code, &arguments),
                };
                self.builder.inst_results(call).to_vec()
            }
        };
        if native.is_none_or(|native| native.can_throw) {
            self.check_pending();
        }
        let first = results.first().copied();
        self.call_results.insert(node, results);
        first
    }

    pub(super) fn tail_call(&mut self, shape: &'static Shape, inputs: &[Value]) {
        let arguments = self.values(&inputs[1..]);
        match self.callee(inputs[0], shape) {
            Callee::Compiled(function) => self.ins().return_call(function, &arguments),
            Callee::Indirect(signature, code) => self.ins().return_call_indirect(signature, code, &arguments),
        };
    }

    /// The method that a handle is known to be, if the call's signature is really that method's.
    fn known_method(&self, handle: Value, shape: &Shape) -> Option<Method> {
        let Constant::Method(method) = self.graph.constant(handle)? else { return None };
        method.signature().is_ok_and(|signature| Shape::of(signature) == shape).then_some(method)
    }

    fn callee(&mut self, handle: Value, shape: &'static Shape) -> Callee {
        let known = self.known_method(handle, shape);
        if let Some(&id) = known.and_then(|method| self.backend.methods.get(&method)) {
            return Callee::Compiled(self.function(id));
        }
        let (handle, adapter) = (self.value(handle), self.bridge(Bridge::Adapter(shape)));
        self.store_to_thread(thread::PASSING, handle);
        let mut code = self.load_word(handle, offset_of!(MethodData, entry));
        match known {
            Some(method) => self.lowered.called_through_cells.push((method, shape)),
            None => {
                let adapter = self.ins().func_addr(WORD, adapter);
                code = self.ins().select(code, code, adapter);
            }
        }
        Callee::Indirect(self.builder.import_signature(managed_signature(shape)), code)
    }

    fn call_native(&mut self, native: &Native, shape: &Shape, arguments: &[ir::Value]) -> Vec<ir::Value> {
        let buffer = *self.native_slots.get_or_insert_with(|| slots::stack_slot(self.builder, 8));
        let size = &mut self.builder.func.sized_stack_slots[buffer].size;
        *size = shape.slot_bytes.max(*size);
        let shim = self.word(native.shim as usize);
        if native.can_throw {
            let thunk = self.bridge(Bridge::Native);
            return slots::call_with_slots(self.builder, shape, buffer, arguments, |builder, base| {
                _ = builder.ins().call(thunk, &[shim, base])
            });
        }
        // Nothing will walk the stack from inside this one, so it needs no thunk.
        let signature = self.builder.import_signature(signature(self.backend.c_convention(), [WORD, WORD], []));
        slots::call_with_slots(self.builder, shape, buffer, arguments, |builder, base| {
            let thread = builder.ins().get_pinned_reg(WORD);
            builder.ins().call_indirect(signature, shim, &[thread, base]);
        })
    }
}
