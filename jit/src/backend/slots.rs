//! Typed loads and stores in Cranelift's terms, and moving arguments between registers and the interpreter's slots.

use std::ops::Range;

use cranelift_codegen::ir::{InstBuilder, MemFlagsData, StackSlot, StackSlotData, StackSlotKind, Type, Value, types};
use cranelift_frontend::FunctionBuilder;
use rclr_vm::analysis::{Number, Scalar};

use super::{WORD, machine_type};
use crate::abi::Passed;
use crate::graph::Storage;

/// Null was checked for explicitly, so nothing traps; but unsafe code may use any alignment.
pub const FLAGS: MemFlagsData = MemFlagsData::new().with_notrap();

/// A copy up to this size is a run of loads and stores, and a larger one is a loop.
const LONGEST_UNROLLED: u32 = 128;

pub fn stack_slot(builder: &mut FunctionBuilder, size: u32) -> StackSlot {
    let alignment_bits = if size >= 16 { 4 } else { 3 };
    builder.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, size, alignment_bits))
}

/// The type of the bytes in memory.
pub fn stored_type(storage: Storage) -> Type {
    match storage.size() {
        1 => types::I8,
        2 => types::I16,
        _ => machine_type(storage.number()),
    }
}

/// Widens a small integer, as it was in memory, to 32 bits.
pub fn widened(builder: &mut FunctionBuilder, storage: Storage, value: Value) -> Value {
    match storage {
        Storage::Scalar(Scalar::I8 | Scalar::I16) => builder.ins().sextend(types::I32, value),
        Storage::Scalar(Scalar::U8 | Scalar::U16) => builder.ins().uextend(types::I32, value),
        _ => value,
    }
}

pub fn narrowed(builder: &mut FunctionBuilder, storage: Storage, value: Value) -> Value {
    if storage.size() < 4 { builder.ins().ireduce(stored_type(storage), value) } else { value }
}

pub fn load(builder: &mut FunctionBuilder, storage: Storage, address: Value, offset: u32) -> Value {
    let value = builder.ins().load(stored_type(storage), FLAGS, address, offset as i32);
    widened(builder, storage, value)
}

pub fn store(builder: &mut FunctionBuilder, storage: Storage, value: Value, address: Value, offset: u32) {
    let value = narrowed(builder, storage, value);
    builder.ins().store(FLAGS, value, address, offset as i32);
}

/// Copies `size` bytes, or with no source zeroes them. References move as whole words, so that no thread sees half.
pub fn copy(builder: &mut FunctionBuilder, destination: Value, source: Option<Value>, size: u32) {
    let move_piece = |builder: &mut FunctionBuilder, ty: Type, offset: Value| {
        let value = match source {
            Some(source) => {
                let from = builder.ins().iadd(source, offset);
                builder.ins().load(ty, FLAGS, from, 0)
            }
            None => builder.ins().iconst(ty, 0),
        };
        let to = builder.ins().iadd(destination, offset);
        builder.ins().store(FLAGS, value, to, 0);
    };
    let done = if size > LONGEST_UNROLLED { size / 8 * 8 } else { 0 };
    if done > 0 {
        let (body, after, start) = (builder.create_block(), builder.create_block(), builder.ins().iconst(WORD, 0));
        builder.ins().jump(body, &[start.into()]);
        let offset = builder.append_block_param(body, WORD);
        builder.switch_to_block(body);
        move_piece(builder, WORD, offset);
        let next = builder.ins().iadd_imm_u(offset, 8);
        let remaining = builder.ins().iadd_imm_s(next, -i64::from(done));
        builder.ins().brif(remaining, body, &[next.into()], after, &[]);
        builder.switch_to_block(after);
    }
    for (ty, offset) in pieces(done..size) {
        let offset = builder.ins().iconst(WORD, i64::from(offset));
        move_piece(builder, ty, offset);
    }
}

/// Covers a range with whole words, and then with ever smaller integers. Each comes with its offset.
pub fn pieces(mut range: Range<u32>) -> impl Iterator<Item = (Type, u32)> {
    std::iter::from_fn(move || {
        let ty = [types::I64, types::I32, types::I16, types::I8]
            .into_iter()
            .find(|ty| ty.bytes() as usize <= range.len())?;
        range.start += ty.bytes();
        Some((ty, range.start - ty.bytes()))
    })
}

/// Puts arguments or results, as compiled code passes them, into the slots at `base`.
pub fn write_slots(builder: &mut FunctionBuilder, base: Value, layout: &[Passed], values: &[Value]) {
    for (&passed, &value) in layout.iter().zip(values) {
        match passed {
            Passed::Whole { offset, number: Number::I32 } => {
                let whole = builder.ins().uextend(WORD, value);
                store(builder, Storage::WORD, whole, base, offset);
            }
            Passed::Whole { offset, number } => store(builder, Storage::of(number), value, base, offset),
            Passed::Part { offset, storage } => store(builder, storage, value, base, offset),
            Passed::Copy { offset, size } => {
                let destination = builder.ins().iadd_imm_u(base, i64::from(offset));
                copy(builder, destination, Some(value), size);
            }
            Passed::Result { .. } | Passed::Slots => {}
        }
    }
}

/// The reverse. A large result goes straight to the slots, which is safe because writing it is a method's last act.
pub fn read_slots(builder: &mut FunctionBuilder, base: Value, layout: &[Passed]) -> Vec<Value> {
    let read = |&passed: &Passed| match passed {
        Passed::Whole { offset, number } => load(builder, Storage::of(number), base, offset),
        Passed::Part { offset, storage } => load(builder, storage, base, offset),
        Passed::Copy { offset, .. } => builder.ins().iadd_imm_u(base, i64::from(offset)),
        Passed::Result { .. } | Passed::Slots => base,
    };
    layout.iter().map(read).collect()
}

/// Calls something that works on slots, with arguments as compiled code passes them. Gives the results likewise.
pub fn call_with_slots(
    builder: &mut FunctionBuilder,
    shape: &crate::abi::Shape,
    buffer: StackSlot,
    arguments: &[Value],
    call: impl FnOnce(&mut FunctionBuilder, Value),
) -> Vec<Value> {
    let base = builder.ins().stack_addr(WORD, buffer, 0);
    write_slots(builder, base, &shape.parameters, arguments);
    call(builder, base);
    if let Some(&Passed::Result { size }) = shape.parameters.first() {
        copy(builder, arguments[0], Some(base), size);
    }
    read_slots(builder, base, &shape.results)
}
