//! Lowers what concerns the thread and the frame: the prologue's stack check, polls, throwing, and leaving.
//!
//! An exception is a word in the thread. Whatever can throw is followed by a test of that word, which branches to a
//! landing block, or returns at once so that the caller makes the same test.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, InstBuilder, types};
use rclr_vm::Fault;

use super::Lowering;
use crate::backend::WORD;
use crate::backend::bridges::Bridge;
use crate::graph::{Flow, Op, Routine, SlotId, Value};
use crate::runtime::{Helper, thread};

/// A method that makes no call and has slots of no more than this fits in the stack's safety margin.
const SMALL_FRAME: u32 = 4096;

/// The words of the thread that describe the exception in flight.
const UNWIND_STATE: [i32; 2] = [thread::EXCEPTION, thread::CATCHER];

impl Lowering<'_, '_> {
    pub(super) fn prologue(&mut self, flow: &Flow) {
        let graph = self.graph;
        let mut ops = flow.order().iter().flat_map(|&block| &graph[block].nodes).map(|&node| graph[node].op);
        if ops.clone().any(|op| matches!(op, Op::Call(_))) || graph.slots.iter().any(|slot| slot.size > SMALL_FRAME) {
            let (stack_pointer, limit) =
                (self.ins().get_stack_pointer(WORD), self.load_from_thread(WORD, thread::STACK_LIMIT));
            let has_room = self.ins().icmp(IntCC::UnsignedGreaterThan, stack_pointer, limit);
            // The VM also raises the limit to stop a thread that recurses without ever looping.
            self.unless(has_room, |this| _ = this.call_helper(Helper::StackLimit, &[]));
        }
        if ops.any(|op| op == Op::Runtime(Routine::LocalAlloc)) {
            self.saved_scratch_top = Some(self.load_from_thread(WORD, thread::SCRATCH_TOP));
        }
    }

    pub(super) fn return_with(&mut self, results: &[ir::Value]) {
        if let Some(top) = self.saved_scratch_top {
            self.store_to_thread(thread::SCRATCH_TOP, top);
        }
        self.ins().return_(results);
    }

    pub(super) fn poll(&mut self) {
        let requested = self.load_from_thread(types::I32, thread::MUST_STOP);
        let is_quiet = self.ins().icmp_imm_u(IntCC::Equal, requested, 0);
        self.unless(is_quiet, |this| _ = this.call_helper(Helper::Poll, &[]));
    }

    pub(super) fn check(&mut self, fault: Fault, condition: Value) {
        let (next, failed) = (self.new_block(), self.cold_block());
        self.branch(condition, (next, Vec::new()), (failed, Vec::new()));
        self.builder.switch_to_block(failed);
        let thunk = self.bridge(Bridge::Thunk(Helper::Fault(fault)));
        self.ins().call(thunk, &[]);
        self.propagate();
        self.builder.switch_to_block(next);
    }

    fn unwind_block(&mut self) -> ir::Block {
        let block = self.unwind_block.unwrap_or_else(|| self.cold_block());
        *self.unwind_block.insert(block)
    }

    pub(super) fn unwind(&mut self) {
        let block = self.unwind_block();
        self.ins().jump(block, &[]);
    }

    pub(super) fn finish_unwind_block(&mut self) {
        if let Some(block) = self.unwind_block {
            self.builder.switch_to_block(block);
            let results: Vec<ir::Value> = self.shape.result_numbers().map(|number| self.constant(number, 0)).collect();
            self.return_with(&results);
        }
    }

    /// Goes to wherever the current node's exception goes.
    pub(super) fn propagate(&mut self) {
        match self.landing {
            Some(landing) => self.jump(landing),
            None => self.unwind(),
        }
    }

    pub(super) fn check_pending(&mut self) {
        let (landing, arguments) = match self.landing {
            Some(landing) => self.edge(landing),
            None => (self.unwind_block(), Vec::new()),
        };
        let (exception, next) = (self.load_from_thread(WORD, thread::EXCEPTION), self.new_block());
        self.ins().brif(exception, landing, &arguments, next, &[]);
        self.builder.switch_to_block(next);
    }

    pub(super) fn catches(&mut self, handler: u32) -> ir::Value {
        let (frame, catcher) = (self.ins().get_frame_pointer(WORD), self.load_from_thread(WORD, thread::CATCHER));
        let frame = self.ins().imul_imm_u(frame, rclr_vm::runtime::catcher(1, 0) as i64);
        let this_handler = self.ins().iadd_imm_u(frame, i64::from(handler));
        self.ins().icmp(IntCC::Equal, catcher, this_handler)
    }

    pub(super) fn take_exception(&mut self) -> ir::Value {
        let (exception, none) = (self.load_from_thread(WORD, thread::EXCEPTION), self.word(0));
        self.store_to_thread(thread::EXCEPTION, none);
        exception
    }

    pub(super) fn suspend_unwind(&mut self, slot: SlotId) {
        let slot = self.slot(slot);
        for (position, field) in (0..).step_by(8).zip(UNWIND_STATE) {
            let word = self.load_from_thread(WORD, field);
            self.ins().stack_store(WORD, word, slot, position);
        }
        self.take_exception();
    }

    pub(super) fn resume_unwind(&mut self, slot: SlotId) {
        let slot = self.slot(slot);
        for (position, field) in (0..).step_by(8).zip(UNWIND_STATE) {
            let word = self.ins().stack_load(WORD, WORD, slot, position);
            self.store_to_thread(field, word);
        }
    }
}
