//! Lowers allocation, type tests and dispatch: the fast path of each, in line.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, InstBuilder, types};
use rclr_vm::heap::{Allocator, GcDescriptor, InlineAllocation, LENGTH_OFFSET};
use rclr_vm::types::{CacheEntry, Method, MethodTable, Ty};

use super::Lowering;
use crate::backend::WORD;
use crate::backend::slots::FLAGS;
use crate::graph::Value;
use crate::layout;
use crate::runtime::{Helper, thread};

/// An allocation buffer, which lies at `base + offset`.
struct Buffer {
    base: ir::Value,
    offset: i32,
    cell_size: ir::Value,
}

impl Lowering<'_, '_> {
    pub(super) fn allocate(&mut self, ty: Ty) -> ir::Value {
        let table = layout::method_table(ty);
        let in_vm = |this: &mut Self| {
            let table = this.word(table.address());
            [this.call_throwing(Helper::Allocate, &[table])]
        };
        let Some(inline) = Allocator::inline_allocation(table.gc.size(0)) else { return in_vm(self)[0] };
        let in_line = |this: &mut Self, slow| {
            let buffer = this.fixed_buffer(inline);
            [this.bump(buffer, table, slow)]
        };
        self.fast_or_slow(in_line, in_vm)[0]
    }

    pub(super) fn allocate_array(&mut self, ty: Ty, length: Value) -> ir::Value {
        let table = layout::method_table(ty);
        let count = self.graph.constant_bits(length).and_then(|count| u32::try_from(count).ok());
        let (fixed, length) =
            (count.and_then(|count| Allocator::inline_allocation(table.gc.size(count))), self.value(length));
        let in_vm = |this: &mut Self| {
            let table = this.word(table.address());
            [this.call_throwing(Helper::AllocateArray, &[table, length])]
        };
        let in_line = |this: &mut Self, slow| {
            let buffer = match fixed {
                Some(inline) => this.fixed_buffer(inline),
                None => this.buffer_for(&table.gc, length, slow),
            };
            let array = this.bump(buffer, table, slow);
            this.ins().istore32(FLAGS, length, array, LENGTH_OFFSET as i32);
            [array]
        };
        self.fast_or_slow(in_line, in_vm)[0]
    }

    fn fixed_buffer(&mut self, inline: InlineAllocation) -> Buffer {
        let (base, cell_size) = (self.ins().get_pinned_reg(WORD), self.word(inline.cell_size.into()));
        Buffer { base, offset: thread::ALLOCATOR + i32::from(inline.buffer_offset), cell_size }
    }

    /// Looks up the buffer for an array of this length. If there is none, goes to `slow`.
    fn buffer_for(&mut self, array: &GcDescriptor, length: ir::Value, slow: ir::Block) -> Buffer {
        let (by_words, element_size) = (Allocator::inline_allocations(), array.element_size as usize);
        let too_long = (8 * (by_words.len() - 1)).saturating_sub(array.size(0)) / element_size;
        let is_small = self.ins().icmp_imm_u(IntCC::UnsignedLessThan, length, too_long as i64);
        self.continue_if(is_small, slow);
        let elements = self.multiply_by(length, element_size as i64);
        let bytes = self.ins().iadd_imm_u(elements, array.size(0) as i64 + 7);
        let (words, first) = (self.ins().ushr_imm_u(bytes, 3), self.word(by_words.as_ptr() as usize));
        let distance = self.multiply_by(words, size_of::<InlineAllocation>() as i64);
        let (entry, thread) = (self.ins().iadd(first, distance), self.ins().get_pinned_reg(WORD));
        let [buffer_offset, cell_size] =
            [offset_of!(InlineAllocation, buffer_offset), offset_of!(InlineAllocation, cell_size)]
                .map(|field| self.ins().uload16(WORD, FLAGS, entry, field as i32));
        Buffer { base: self.ins().iadd(thread, buffer_offset), offset: thread::ALLOCATOR, cell_size }
    }

    /// Takes a cell from one of the thread's buffers, which is already zeroed.
    fn bump(&mut self, Buffer { base, offset, cell_size }: Buffer, table: &MethodTable, slow: ir::Block) -> ir::Value {
        let (cursor, limit) = (offset + InlineAllocation::CURSOR as i32, offset + InlineAllocation::LIMIT as i32);
        let (object, end) = (self.ins().load(WORD, FLAGS, base, cursor), self.ins().load(WORD, FLAGS, base, limit));
        let has_room = self.ins().icmp(IntCC::NotEqual, object, end);
        self.continue_if(has_room, slow);
        let (next, table) = (self.ins().iadd(object, cell_size), self.word(table.address()));
        self.ins().store(FLAGS, next, base, cursor);
        self.ins().store(FLAGS, table, object, 0);
        object
    }

    pub(super) fn literal(&mut self, literal: usize) -> ir::Value {
        let literal = self.word(literal);
        let made_already = |this: &mut Self, slow| {
            let object = this.load_word(literal, 0);
            this.continue_if(object, slow);
            [object]
        };
        self.fast_or_slow(made_already, |this| [this.call_throwing(Helper::Literal, &[literal])])[0]
    }

    pub(super) fn initialize(&mut self, ty: Ty) {
        let flag = self.word(ty.initializer.is_done.as_ptr() as usize);
        let is_done = self.ins().atomic_load(types::I8, FLAGS, flag);
        self.unless(is_done, |this| {
            let ty = this.word(ty.address());
            this.call_throwing(Helper::Initialize, &[ty]);
        });
    }

    /// Follows a chain of a method table's cache, and gives the value for `key`.
    fn recall(&mut self, table: ir::Value, key: usize, missing: ir::Block) -> ir::Value {
        let first = self.load_word(table, offset_of!(MethodTable, cache) + 8 * MethodTable::bucket(key));
        let (search, skip) = (self.new_block(), self.cold_block());
        self.ins().jump(search, &[first.into()]);
        let entry = self.builder.append_block_param(search, WORD);
        self.builder.switch_to_block(search);
        self.continue_if(entry, missing);
        let entry_key = self.load_word(entry, offset_of!(CacheEntry, key));
        let (matches, found) = (self.ins().icmp_imm_u(IntCC::Equal, entry_key, key as i64), self.new_block());
        self.ins().brif(matches, found, &[], skip, &[]);
        self.builder.switch_to_block(skip);
        let next = self.load_word(entry, offset_of!(CacheEntry, next));
        self.ins().jump(search, &[next.into()]);
        self.builder.switch_to_block(found);
        self.load_word(entry, offset_of!(CacheEntry, value))
    }

    pub(super) fn dispatch(&mut self, table: Value, method: Method, slot: Option<u32>) -> ir::Value {
        let table = self.value(table);
        let known = |this: &mut Self, slow| {
            let Some(slot) = slot else { return [this.recall(table, method.address(), slow)] };
            let vtable = this.load_word(table, offset_of!(MethodTable, vtable_start));
            let target = this.load_word(vtable, 8 * slot as usize);
            this.continue_if(target, slow);
            [target]
        };
        let resolve = |this: &mut Self| {
            let method = this.word(method.address());
            [this.call_throwing(Helper::Dispatch, &[table, method])]
        };
        self.fast_or_slow(known, resolve)[0]
    }

    /// Whether an object that is not null is an instance of `ty`, as a flag.
    fn has_type(&mut self, object: ir::Value, ty: Ty) -> ir::Value {
        let (table, ty) = (self.load_word(object, 0), ty.nullable_value().unwrap_or(ty));
        if let Some(exact) = ty.table().ok().filter(|_| ty.is_exact()) {
            return self.ins().icmp_imm_u(IntCC::Equal, table, exact.address() as i64);
        }
        if let Some(depth) = ty.ancestor_index() {
            let ancestor = self.load_word(table, offset_of!(MethodTable, ancestors) + 8 * depth);
            return self.ins().icmp_imm_u(IntCC::Equal, ancestor, ty.address() as i64);
        }
        let ask = |this: &mut Self| {
            let ty = this.word(ty.address());
            [this.call_helper(Helper::IsInstance, &[table, ty])]
        };
        let [answer] = self.fast_or_slow(|this, slow| [this.recall(table, ty.address(), slow)], ask);
        self.ins().ireduce(types::I8, answer)
    }

    /// Runs `test` on an object, or gives `if_null`.
    fn test_unless_null(
        &mut self,
        object: ir::Value,
        if_null: bool,
        test: impl FnOnce(&mut Self) -> ir::Value,
    ) -> ir::Value {
        let (present, done, if_null) =
            (self.new_block(), self.new_block(), self.ins().iconst(types::I8, i64::from(if_null)));
        self.ins().brif(object, present, &[], done, &[if_null.into()]);
        self.builder.switch_to_block(present);
        let outcome = test(self);
        self.ins().jump(done, &[outcome.into()]);
        self.builder.switch_to_block(done);
        self.builder.append_block_param(done, types::I8)
    }

    pub(super) fn instance_of(&mut self, object: Value, ty: Ty) -> ir::Value {
        let object = self.value(object);
        self.test_unless_null(object, false, |this| this.has_type(object, ty))
    }

    /// Runs `check` unless the object is null.
    fn unless_null(&mut self, object: ir::Value, check: impl FnOnce(&mut Self)) {
        let done = self.new_block();
        self.continue_if(object, done);
        check(self);
        self.ins().jump(done, &[]);
        self.builder.switch_to_block(done);
    }

    fn ask_unless(&mut self, is_fine: ir::Value, helper: Helper, object: ir::Value, ty: Ty) {
        self.unless(is_fine, |this| {
            let ty = this.word(ty.address());
            this.call_throwing(helper, &[object, ty]);
        });
    }

    pub(super) fn check_cast(&mut self, object: Value, ty: Ty) {
        let object = self.value(object);
        self.unless_null(object, |this| {
            let passes = this.has_type(object, ty);
            this.ask_unless(passes, Helper::Cast, object, ty);
        });
    }

    pub(super) fn check_unbox(&mut self, object: Value, ty: Ty) {
        let object = self.value(object);
        let is_exact = self.has_type(object, ty);
        self.ask_unless(is_exact, Helper::Unbox, object, ty);
    }

    /// An array is nearly always of the very type that the code takes it for. If not, it often holds the object's own.
    pub(super) fn check_store(&mut self, inputs: &[Value], likely: Option<Ty>) {
        let (array, object) = (self.value(inputs[0]), self.value(inputs[1]));
        let array_table = self.load_word(array, 0);
        let check_object = |this: &mut Self| {
            this.unless_null(object, |this| {
                let (table, element) =
                    (this.load_word(object, 0), this.load_word(array_table, offset_of!(MethodTable, element)));
                let own_type = this.load_word(table, offset_of!(MethodTable, ty));
                let is_own_type = this.ins().icmp(IntCC::Equal, element, own_type);
                this.unless(is_own_type, |this| _ = this.call_throwing(Helper::CheckStore, &[array, object]));
            });
        };
        let Some(likely) = likely else { return check_object(self) };
        let is_likely = self.ins().icmp_imm_u(IntCC::Equal, array_table, layout::method_table(likely).address() as i64);
        self.unless(is_likely, check_object);
    }
}
