//! Lowers loads, stores and atomic operations, with their write barriers and their ordering.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, AtomicRmwOp, InstBuilder, MemFlagsData, types};
use rclr_vm::analysis::AtomicOp;
use rclr_vm::heap::{CARD_SHIFT, CardTable};

use super::Lowering;
use crate::backend::slots::{self, FLAGS};
use crate::backend::{WORD, signature};
use crate::graph::{Access, Place, Storage, Value};
use crate::runtime::Helper;

unsafe extern "C" {
    fn memmove(destination: *mut u8, source: *const u8, count: usize) -> *mut u8;
    fn memset(destination: *mut u8, byte: i32, count: usize) -> *mut u8;
}

impl Lowering<'_, '_> {
    pub(super) fn load(&mut self, access: Access, address: Value) -> ir::Value {
        let (base, offset) = self.split_address(address);
        if !access.volatile {
            return slots::load(self.builder, access.storage, base, offset + access.offset);
        }
        let address = self.ins().iadd_imm_u(base, i64::from(offset + access.offset));
        let bits = self.ins().atomic_load(slots::stored_type(access.storage).as_int(), FLAGS, address);
        self.with_bits(access.storage, bits)
    }

    pub(super) fn store(&mut self, access: Access, inputs: &[Value], barrier: bool) {
        let ((base, offset), value) = (self.split_address(inputs[0]), self.value(inputs[1]));
        let offset = offset + access.offset;
        // Another thread that sees a reference must also see the object that it refers to.
        let publishes =
            access.storage == Storage::Reference && !matches!(access.place, Place::Frame | Place::Immutable);
        if (access.volatile || publishes) && !self.backend.target.is_strongly_ordered() {
            let (address, bits) = (self.ins().iadd_imm_u(base, i64::from(offset)), self.bits_of(access.storage, value));
            self.ins().atomic_store(FLAGS, bits, address);
        } else {
            slots::store(self.builder, access.storage, value, base, offset);
        }
        if barrier {
            let slot = self.ins().iadd_imm_u(base, i64::from(offset));
            if access.place == Place::Unknown { self.mark_card_if_in_heap(slot) } else { self.mark_card(slot) }
        }
    }

    /// Atomic instructions take only integers, of the size that is in memory.
    fn bits_of(&mut self, storage: Storage, value: ir::Value) -> ir::Value {
        if storage.number().is_float() {
            return self.ins().bitcast(slots::stored_type(storage).as_int(), MemFlagsData::new(), value);
        }
        slots::narrowed(self.builder, storage, value)
    }

    fn with_bits(&mut self, storage: Storage, bits: ir::Value) -> ir::Value {
        if storage.number().is_float() {
            return self.ins().bitcast(slots::stored_type(storage), MemFlagsData::new(), bits);
        }
        slots::widened(self.builder, storage, bits)
    }

    pub(super) fn atomic(&mut self, op: AtomicOp, storage: Storage, inputs: &[Value]) -> ir::Value {
        let (operands, ty) = (self.values(inputs), slots::stored_type(storage).as_int());
        let (address, value) = (operands[0], self.bits_of(storage, operands[1]));
        let old = match op {
            AtomicOp::Exchange => self.ins().atomic_rmw(ty, FLAGS, AtomicRmwOp::Xchg, address, value),
            AtomicOp::Add => self.ins().atomic_rmw(ty, FLAGS, AtomicRmwOp::Add, address, value),
            AtomicOp::CompareExchange => {
                let comparand = self.bits_of(storage, operands[2]);
                self.ins().atomic_cas(FLAGS, address, comparand, value)
            }
        };
        if storage == Storage::Reference {
            self.mark_card_if_in_heap(address);
        }
        self.with_bits(storage, old)
    }

    /// With one input, zeroes it; with two, copies the second to the first.
    pub(super) fn copy(&mut self, inputs: &[Value], size: u32, has_references: bool) {
        let addresses = self.values(inputs);
        if has_references && !self.backend.target.is_strongly_ordered() {
            self.ins().fence();
        }
        slots::copy(self.builder, addresses[0], addresses.get(1).copied(), size);
        if has_references && size <= 1 << CARD_SHIFT {
            let last_word = self.ins().iadd_imm_u(addresses[0], i64::from(size - 8));
            [addresses[0], last_word].into_iter().for_each(|slot| self.mark_card_if_in_heap(slot));
        } else if has_references {
            let size = self.word(size as usize);
            self.call_helper(Helper::MarkCards, &[addresses[0], size]);
        }
    }

    /// The count, if it is a constant, and is small enough to be moved in line as whole words and then smaller pieces.
    fn small_count(&self, count: Value) -> Option<u32> {
        const MOST_IN_LINE: i64 = 64;
        self.graph.constant_bits(count).filter(|count| (0..=MOST_IN_LINE).contains(count)).map(|count| count as u32)
    }

    pub(super) fn copy_bytes(&mut self, inputs: &[Value]) {
        let operands = self.values(inputs);
        let Some(count) = self.small_count(inputs[2]) else { return self.call_libc(memmove as *const (), &operands) };
        // All is read before any is written, since the ranges may overlap.
        let load = |(ty, offset)| (self.ins().load(ty, FLAGS, operands[1], offset as i32), offset);
        for (piece, offset) in slots::pieces(0..count).map(load).collect::<Vec<_>>() {
            self.ins().store(FLAGS, piece, operands[0], offset as i32);
        }
    }

    pub(super) fn fill_bytes(&mut self, inputs: &[Value]) {
        let operands = self.values(inputs);
        match (self.graph.constant_bits(inputs[1]), self.small_count(inputs[2])) {
            (Some(0), Some(count)) => slots::copy(self.builder, operands[0], None, count),
            _ => self.call_libc(memset as *const (), &operands),
        }
    }

    /// Neither function can throw or collect, so no thunk is needed.
    fn call_libc(&mut self, function: *const (), arguments: &[ir::Value]) {
        let types = arguments.iter().map(|&argument| self.builder.func.dfg.value_type(argument));
        let signature = signature(self.backend.c_convention(), types, []);
        let (signature, function) = (self.builder.import_signature(signature), self.word(function as usize));
        self.ins().call_indirect(signature, function, arguments);
    }

    fn card_table(&self) -> CardTable {
        self.graph.vm().heap.card_table()
    }

    fn mark_card(&mut self, slot: ir::Value) {
        let (bias, index) = (self.word(self.card_table().bias), self.ins().ushr_imm_u(slot, i64::from(CARD_SHIFT)));
        let (card, dirty) = (self.ins().iadd(bias, index), self.ins().iconst(types::I8, 1));
        self.ins().store(FLAGS, dirty, card, 0);
    }

    /// A byref may just as well point to a stack or to a static.
    fn mark_card_if_in_heap(&mut self, slot: ir::Value) {
        let CardTable { heap_start, heap_size, .. } = self.card_table();
        let distance = self.ins().iadd_imm_s(slot, -(heap_start as i64));
        let (is_in_heap, done) =
            (self.ins().icmp_imm_u(IntCC::UnsignedLessThan, distance, heap_size as i64), self.new_block());
        self.continue_if(is_in_heap, done);
        self.mark_card(slot);
        self.ins().jump(done, &[]);
        self.builder.switch_to_block(done);
    }

    /// A trip through memory is the one copy that the register allocator does not see through.
    pub(super) fn isolate(&mut self, value: Value) -> ir::Value {
        let (value, slot) = (self.value(value), slots::stack_slot(self.builder, 8));
        self.ins().stack_store(WORD, value, slot, 0);
        let ty = self.builder.func.dfg.value_type(value);
        self.ins().stack_load(WORD, ty, slot, 0)
    }
}
