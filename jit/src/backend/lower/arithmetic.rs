//! Lowers arithmetic, comparisons and conversions.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData, types};
use rclr_vm::analysis::{BinaryOp, Condition, Number, Scalar, UnaryOp};

use super::Lowering;
use crate::backend::{WORD, machine_type, signature, slots};
use crate::graph::{Node, Op, Storage, Value};

extern "C" fn remainder_f32(a: f32, b: f32) -> f32 {
    a % b
}

extern "C" fn remainder_f64(a: f64, b: f64) -> f64 {
    a % b
}

impl Lowering<'_, '_> {
    pub(super) fn binary(&mut self, op: BinaryOp, inputs: &[Value]) -> ir::Value {
        use BinaryOp::*;
        let (a, b, number) = (self.value(inputs[0]), self.value(inputs[1]), self.graph.number(inputs[0]));
        match (op, number.is_float()) {
            (Add, true) => self.ins().fadd(a, b),
            (Subtract, true) => self.ins().fsub(a, b),
            (Multiply, true) => self.ins().fmul(a, b),
            (Divide, true) => self.ins().fdiv(a, b),
            (Remainder, true) => self.float_remainder(number, a, b),
            (Add | AddChecked | AddCheckedUnsigned, _) => self.ins().iadd(a, b),
            (Subtract | SubtractChecked | SubtractCheckedUnsigned, _) => self.ins().isub(a, b),
            (Multiply, _) if let Some(factor) = self.graph.constant_bits(inputs[1]) => self.multiply_by(a, factor),
            (Multiply | MultiplyChecked | MultiplyCheckedUnsigned, _) => self.ins().imul(a, b),
            (Divide | Remainder | DivideUnsigned | RemainderUnsigned, _) => self.division(op, inputs),
            (And, _) => self.ins().band(a, b),
            (Or, _) if let Some((value, count)) = self.as_rotation(inputs) => {
                let (value, count) = (self.value(value), self.value(count));
                self.ins().rotl(value, count)
            }
            (Or, _) => self.ins().bor(a, b),
            (Xor, _) => self.ins().bxor(a, b),
            (ShiftLeft, _) => self.ins().ishl(a, b),
            (ShiftRight, _) => self.ins().sshr(a, b),
            (ShiftRightUnsigned, _) => self.ins().ushr(a, b),
        }
    }

    /// `x` and `n`, if these are `x << n` and `x >>> (width - n)` in either order.
    fn as_rotation(&self, halves: &[Value]) -> Option<(Value, Value)> {
        let graph = self.graph;
        let shift = |op| halves.iter().map(|&half| &graph[half]).find(|half| half.op == Op::Binary(op));
        let (left, right) = (&shift(BinaryOp::ShiftLeft)?.inputs, &shift(BinaryOp::ShiftRightUnsigned)?.inputs);
        let width = 8 * i64::from(Storage::of(graph.number(left[0])).size());
        let is_rest_of = |rest: Value, count: Value| {
            let Node { op, inputs, .. } = &graph[rest];
            *op == Op::Binary(BinaryOp::Subtract) && graph.constant_bits(inputs[0]) == Some(width) && inputs[1] == count
        };
        let counts_add_up = match (graph.constant_bits(left[1]), graph.constant_bits(right[1])) {
            (Some(a), Some(b)) => a + b == width,
            _ => is_rest_of(left[1], right[1]) || is_rest_of(right[1], left[1]),
        };
        (left[0] == right[0] && counts_add_up).then_some((left[0], left[1]))
    }

    pub(super) fn multiply_by(&mut self, value: ir::Value, factor: i64) -> ir::Value {
        match factor {
            1 => value,
            2.. if factor.count_ones() == 1 => self.ins().ishl_imm_u(value, i64::from(factor.ilog2())),
            _ => self.ins().imul_imm_s(value, factor),
        }
    }

    /// Neither CPU has an instruction for it.
    fn float_remainder(&mut self, number: Number, a: ir::Value, b: ir::Value) -> ir::Value {
        let ty = machine_type(number);
        let signature = self.builder.import_signature(signature(self.backend.c_convention(), [ty, ty], [ty]));
        let function =
            self.word(
                if number == Number::F32 { remainder_f32 as *const () } else { remainder_f64 as *const () } as usize
            );
        let call = self.ins().call_indirect(signature, function, &[a, b]);
        self.builder.inst_results(call)[0]
    }

    pub(super) fn overflows(&mut self, op: BinaryOp, inputs: &[Value]) -> ir::Value {
        let (a, b) = (self.value(inputs[0]), self.value(inputs[1]));
        let (_, overflowed) = match op {
            BinaryOp::AddChecked => self.ins().sadd_overflow(a, b),
            BinaryOp::SubtractChecked => self.ins().ssub_overflow(a, b),
            BinaryOp::MultiplyChecked => self.ins().smul_overflow(a, b),
            BinaryOp::AddCheckedUnsigned => self.ins().uadd_overflow(a, b),
            BinaryOp::SubtractCheckedUnsigned => self.ins().usub_overflow(a, b),
            BinaryOp::MultiplyCheckedUnsigned => self.ins().umul_overflow(a, b),
            _ => unreachable!("{op:?} is not a checked operation"),
        };
        overflowed
    }

    pub(super) fn unary(&mut self, op: UnaryOp, input: Value, result: Number) -> ir::Value {
        let (value, number) = (self.value(input), self.graph.number(input));
        let computed = match op {
            UnaryOp::Negate if number.is_float() => self.ins().fneg(value),
            UnaryOp::Negate => self.ins().ineg(value),
            UnaryOp::Not => self.ins().bnot(value),
            UnaryOp::SquareRoot => self.ins().sqrt(value),
            UnaryOp::Absolute => self.ins().fabs(value),
            UnaryOp::Floor => self.ins().floor(value),
            UnaryOp::Ceiling => self.ins().ceil(value),
            UnaryOp::Truncate => self.ins().trunc(value),
            UnaryOp::Round => self.ins().nearest(value),
            UnaryOp::PopCount => self.ins().popcnt(value),
            UnaryOp::LeadingZeros => self.ins().clz(value),
            UnaryOp::TrailingZeros => self.ins().ctz(value),
            UnaryOp::Reinterpret => self.ins().bitcast(machine_type(result), MemFlagsData::new(), value),
            UnaryOp::CheckFinite => unreachable!("the builder makes a check of it"),
        };
        if (number, result) == (Number::I64, Number::I32) { self.ins().ireduce(types::I32, computed) } else { computed }
    }

    pub(super) fn compare(&mut self, condition: Condition, inputs: &[Value]) -> ir::Value {
        let (integer, float) = match condition {
            Condition::Eq => (IntCC::Equal, FloatCC::Equal),
            Condition::NeUn => (IntCC::NotEqual, FloatCC::NotEqual),
            Condition::Lt => (IntCC::SignedLessThan, FloatCC::LessThan),
            Condition::Le => (IntCC::SignedLessThanOrEqual, FloatCC::LessThanOrEqual),
            Condition::Gt => (IntCC::SignedGreaterThan, FloatCC::GreaterThan),
            Condition::Ge => (IntCC::SignedGreaterThanOrEqual, FloatCC::GreaterThanOrEqual),
            Condition::LtUn => (IntCC::UnsignedLessThan, FloatCC::UnorderedOrLessThan),
            Condition::LeUn => (IntCC::UnsignedLessThanOrEqual, FloatCC::UnorderedOrLessThanOrEqual),
            Condition::GtUn => (IntCC::UnsignedGreaterThan, FloatCC::UnorderedOrGreaterThan),
            Condition::GeUn => (IntCC::UnsignedGreaterThanOrEqual, FloatCC::UnorderedOrGreaterThanOrEqual),
        };
        let (a, b) = (self.value(inputs[0]), self.value(inputs[1]));
        if !self.graph.number(inputs[0]).is_float() {
            return self.ins().icmp(integer, a, b);
        }
        if !matches!(condition, Condition::LtUn | Condition::LeUn | Condition::GtUn | Condition::GeUn) {
            return self.ins().fcmp(float, a, b);
        }
        // Cranelift has no unordered comparisons on aarch64, but each is the negation of an ordered one.
        let opposite = self.ins().fcmp(ir::condcodes::CondCode::complement(float), a, b);
        self.ins().icmp_imm_u(IntCC::Equal, opposite, 0)
    }

    pub(super) fn select(&mut self, inputs: &[Value]) -> ir::Value {
        let (condition, then, otherwise) = (self.flag(inputs[0]), self.value(inputs[1]), self.value(inputs[2]));
        self.ins().select(condition, then, otherwise)
    }

    pub(super) fn convert(&mut self, input: Value, to: Scalar, unsigned_source: bool) -> ir::Value {
        let (value, storage) = (self.value(input), Storage::Scalar(to));
        let ty = machine_type(storage.number());
        match (self.graph.number(input), storage.number()) {
            (Number::F32, Number::F64) => self.ins().fpromote(ty, value),
            (Number::F64, Number::F32) => self.ins().fdemote(ty, value),
            (Number::F32 | Number::F64, _) if matches!(to, Scalar::U32 | Scalar::U64) => {
                self.ins().fcvt_to_uint_sat(ty, value)
            }
            (Number::F32 | Number::F64, _) => self.ins().fcvt_to_sint_sat(ty, value),
            (_, Number::F32 | Number::F64) if unsigned_source => self.ins().fcvt_from_uint(ty, value),
            (_, Number::F32 | Number::F64) => self.ins().fcvt_from_sint(ty, value),
            (Number::I32, Number::I64) if unsigned_source => self.ins().uextend(ty, value),
            (Number::I32, Number::I64) => self.ins().sextend(ty, value),
            (Number::I64, _) => self.ins().ireduce(ty, value),
            (Number::I32, _) => {
                let narrow = slots::narrowed(self.builder, storage, value);
                slots::widened(self.builder, storage, narrow)
            }
        }
    }

    /// An address as a base and a constant offset, which a load or a store can take apart from each other.
    pub(super) fn split_address(&mut self, address: Value) -> (ir::Value, u32) {
        let inputs = &self.graph[address].inputs;
        match self.graph[address].op {
            Op::Interior { offset, .. } => (self.value(inputs[0]), offset),
            Op::Element { first, size, .. } => {
                let (base, index) = (self.value(inputs[0]), self.value(inputs[1]));
                let index = self.ins().uextend(WORD, index);
                let distance = self.multiply_by(index, size.into());
                (self.ins().iadd(base, distance), first)
            }
            _ => (self.value(address), 0),
        }
    }

    pub(super) fn address(&mut self, address: Value) -> ir::Value {
        let (base, offset) = self.split_address(address);
        if offset == 0 { base } else { self.ins().iadd_imm_u(base, i64::from(offset)) }
    }
}
