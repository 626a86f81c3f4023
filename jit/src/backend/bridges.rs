//! The small functions that join compiled code to Rust. Each is made once, when some method first needs it.
//!
//! ```text
//!   interpreter ── entrance ──► compiled method ── adapter ──► interpreter
//!                                               └─ thunk ────► a helper or a native
//! ```
//!
//! Every way out records its own frame in the thread, and a stack walk starts from there.

use cranelift_codegen::ir::{InstBuilder, Signature, Value};
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::FunctionBuilder;
use cranelift_module::{FuncId, Module};

use super::slots::{self, FLAGS};
use super::{Backend, Result, WORD, managed_signature, signature};
use crate::abi::Shape;
use crate::runtime::{Helper, thread};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Bridge {
    /// A C function of a thread and slots, which calls compiled code.
    Entrance { code: FuncId, shape: &'static Shape },
    /// Looks like a compiled method of this shape, but has the VM run the method that is in the thread's passing word.
    Adapter(&'static Shape),
    /// Calls a helper. For one that is rarely needed it saves every register, and leaves the result in the passing
    /// word: the hot code around such a call then keeps its values in registers as if the call were not there.
    Thunk(Helper),
    /// Takes the shim of a native that may throw or collect, and its slots, and calls it.
    Native,
}

impl Backend {
    /// The function for a bridge, which is compiled along with the method that asks for it.
    pub(super) fn bridge(&mut self, bridge: Bridge) -> FuncId {
        if let Some(&id) = self.bridges.get(&bridge) {
            return id;
        }
        let id = self.module.declare_anonymous_function(&self.signature_of(bridge)).expect("it has no name to clash");
        self.bridges.insert(bridge, id);
        self.undefined.push((bridge, id));
        id
    }

    pub(super) fn define_bridges(&mut self) -> Result<()> {
        while let Some((bridge, id)) = self.undefined.pop() {
            self.define(id, self.signature_of(bridge), |backend, builder| {
                let entry = builder.create_block();
                builder.append_block_params_for_function_params(entry);
                builder.switch_to_block(entry);
                let parameters = builder.block_params(entry).to_vec();
                let results = match bridge {
                    Bridge::Entrance { code, shape } => backend.build_entrance(builder, code, shape, &parameters),
                    Bridge::Adapter(shape) => backend.build_adapter(builder, shape, &parameters),
                    Bridge::Thunk(helper) => backend.build_thunk(builder, helper, &parameters),
                    Bridge::Native => backend.build_native_call(builder, parameters[0], parameters[1]),
                };
                builder.ins().return_(&results);
            })?;
        }
        Ok(())
    }

    pub(super) fn c_convention(&self) -> CallConv {
        self.module.isa().default_call_conv()
    }

    fn signature_of(&self, bridge: Bridge) -> Signature {
        match bridge {
            Bridge::Entrance { .. } => signature(self.c_convention(), [WORD, WORD], []),
            Bridge::Adapter(shape) => managed_signature(shape),
            Bridge::Thunk(helper) if helper.is_rare() => {
                signature(CallConv::PreserveAll, vec![WORD; helper.function().1], [])
            }
            Bridge::Thunk(helper) => signature(CallConv::Tail, vec![WORD; helper.function().1], [WORD]),
            Bridge::Native => signature(CallConv::Tail, [WORD, WORD], []),
        }
    }

    fn build_entrance(
        &mut self,
        builder: &mut FunctionBuilder,
        code: FuncId,
        shape: &Shape,
        parameters: &[Value],
    ) -> Vec<Value> {
        // To Rust the pinned register is an ordinary one, which its callee must preserve.
        let saved = builder.ins().get_pinned_reg(WORD);
        builder.ins().set_pinned_reg(parameters[0]);
        let arguments = slots::read_slots(builder, parameters[1], &shape.parameters);
        let callee = self.module.declare_func_in_func(code, builder.func);
        let call = builder.ins().call(callee, &arguments);
        let results = builder.inst_results(call).to_vec();
        slots::write_slots(builder, parameters[1], &shape.results, &results);
        builder.ins().set_pinned_reg(saved);
        Vec::new()
    }

    fn build_adapter(&self, builder: &mut FunctionBuilder, shape: &Shape, parameters: &[Value]) -> Vec<Value> {
        let buffer = slots::stack_slot(builder, shape.slot_bytes.max(8));
        slots::call_with_slots(builder, shape, buffer, parameters, |builder, base| {
            let thread = builder.ins().get_pinned_reg(WORD);
            let method = builder.ins().load(WORD, FLAGS, thread, thread::PASSING);
            self.call_out(builder, Helper::Call, &[method, base]);
        })
    }

    fn build_thunk(&self, builder: &mut FunctionBuilder, helper: Helper, parameters: &[Value]) -> Vec<Value> {
        let result = self.call_out(builder, helper, parameters);
        if !helper.is_rare() {
            return vec![result];
        }
        let thread = builder.ins().get_pinned_reg(WORD);
        builder.ins().store(FLAGS, result, thread, thread::PASSING);
        Vec::new()
    }

    fn build_native_call(&self, builder: &mut FunctionBuilder, shim: Value, slots: Value) -> Vec<Value> {
        let thread = record_exit_frame(builder);
        let signature = builder.import_signature(signature(self.c_convention(), [WORD, WORD], []));
        builder.ins().call_indirect(signature, shim, &[thread, slots]);
        Vec::new()
    }

    fn call_out(&self, builder: &mut FunctionBuilder, helper: Helper, arguments: &[Value]) -> Value {
        let thread = record_exit_frame(builder);
        let fixed = helper.fixed_argument().map(|word| builder.ins().iconst(WORD, word as i64));
        let arguments = [&[thread], arguments, fixed.as_slice()].concat();
        let signature = builder.import_signature(signature(self.c_convention(), vec![WORD; arguments.len()], [WORD]));
        let function = builder.ins().iconst(WORD, helper.function().0 as i64);
        let call = builder.ins().call_indirect(signature, function, &arguments);
        builder.inst_results(call)[0]
    }
}

/// Returns the thread.
fn record_exit_frame(builder: &mut FunctionBuilder) -> Value {
    let (thread, frame) = (builder.ins().get_pinned_reg(WORD), builder.ins().get_frame_pointer(WORD));
    builder.ins().store(FLAGS, frame, thread, thread::EXIT_FRAME);
    thread
}
