//! Constants, arithmetic and conversions. Whatever can throw becomes an explicit check and an operation that cannot.

use rclr_vm::Fault;
use rclr_vm::analysis::{self, Adjustment, BinaryOp, Condition, Conversion, Number, Scalar, UnaryOp};
use rclr_vm::types::Kind;

use super::Builder;
use super::memory::Location;
use crate::graph::{Access, Constant, Op, Place, Storage, Value};

impl Builder<'_> {
    pub(super) fn constant(&mut self, constant: analysis::Constant) {
        let number = match constant {
            analysis::Constant::I32(_) => Number::I32,
            analysis::Constant::F32(_) => Number::F32,
            analysis::Constant::F64(_) => Number::F64,
            _ => Number::I64,
        };
        let value = match constant {
            analysis::Constant::Type(ty) => self.graph.pointer(Constant::Type(ty)),
            analysis::Constant::Method(method) => self.graph.pointer(Constant::Method(method)),
            _ => self.graph.bits(number, constant.bits() as i64),
        };
        self.push(value);
    }

    pub(super) fn comparison(&mut self, condition: Condition) {
        let [left, right] = self.pop_many();
        let result = self.compare(condition, left, right);
        self.push(result);
    }

    pub(super) fn binary(&mut self, op: BinaryOp, number: Number) {
        use BinaryOp::*;
        let operands = self.pop_many();
        let unchecked = match op {
            AddChecked | AddCheckedUnsigned => Add,
            SubtractChecked | SubtractCheckedUnsigned => Subtract,
            MultiplyChecked | MultiplyCheckedUnsigned => Multiply,
            _ => op,
        };
        if unchecked != op {
            let overflows = self.emit(Op::Overflows(op), &operands, Number::I32);
            let fits = self.compare_with(Condition::Eq, overflows, 0);
            self.check(Fault::Overflow, fits);
        } else if !number.is_float() && matches!(op, Divide | Remainder | DivideUnsigned | RemainderUnsigned) {
            self.check_division(op, operands);
        }
        let result = self.emit(Op::Binary(unchecked), &operands, number);
        self.push(result);
    }

    fn check_division(&mut self, op: BinaryOp, [dividend, divisor]: [Value; 2]) {
        if self.graph.constant_bits(divisor).is_some_and(|bits| bits > 0) {
            return;
        }
        let is_nonzero = self.compare_with(Condition::NeUn, divisor, 0);
        self.check(Fault::DivideByZero, is_nonzero);
        if matches!(op, BinaryOp::Divide | BinaryOp::Remainder) {
            let least = if self.graph.number(dividend) == Number::I32 { i32::MIN.into() } else { i64::MIN };
            let escapes =
                [self.compare_with(Condition::NeUn, divisor, -1), self.compare_with(Condition::NeUn, dividend, least)];
            let fits = self.emit(Op::Binary(BinaryOp::Or), &escapes, Number::I32);
            self.check(Fault::Overflow, fits);
        }
    }

    pub(super) fn unary(&mut self, op: UnaryOp, number: Number) {
        let value = self.pop();
        if op == UnaryOp::CheckFinite {
            let magnitude = self.emit(Op::Unary(UnaryOp::Absolute), &[value], number);
            self.check_float(Condition::Lt, magnitude, f64::INFINITY);
            return self.push(value);
        }
        let result = self.emit(Op::Unary(op), &[value], op.result(number));
        self.push(result);
    }

    pub(super) fn adjust(&mut self, depth: usize, adjustment: Adjustment) {
        let position = self.stack.len() - 1 - depth;
        let value = self.stack[position][0];
        self.stack[position][0] = match adjustment {
            Adjustment::Convert(conversion) => self.convert(value, conversion),
            Adjustment::NarrowIndex => {
                let fits = self.compare_with(Condition::LeUn, value, i32::MAX.into());
                let (narrow, invalid) = (self.unchecked(value, Scalar::I32, false), self.graph.bits(Number::I32, -1));
                self.emit(Op::Select, &[fits, narrow, invalid], Number::I32)
            }
            Adjustment::Require(fault) => self.require(fault, value),
            Adjustment::Dereference => {
                self.non_null(value);
                let object = self.read(Access::new(Storage::Reference, 0, Place::Unknown), value);
                self.graph[object].declared = self.operand_type(depth).element().filter(|ty| ty.kind == Kind::Object);
                object
            }
            Adjustment::BoxTarget(ty) => {
                self.non_null(value);
                let values = self.load(Location::new(value, Place::Unknown), ty);
                self.boxed(ty, &values)
            }
        };
    }

    fn convert(&mut self, value: Value, conversion: Conversion) -> Value {
        let Conversion { from, unsigned_source, to, checked } = conversion;
        match range_of(to).filter(|_| checked) {
            Some(range) if from.is_float() => self.check_float_range(value, range),
            Some(range) => self.check_integer_range(value, unsigned_source, range),
            None => {}
        }
        self.unchecked(value, to, unsigned_source)
    }

    pub(super) fn unchecked(&mut self, value: Value, to: Scalar, unsigned_source: bool) -> Value {
        let (from, storage) = (self.graph.number(value), Storage::Scalar(to));
        if from == storage.number() && storage.narrowing().is_none() {
            return value;
        }
        if from != Number::I32 && storage.narrowing().is_some() {
            let integer = self.unchecked(value, Scalar::I32, false);
            return self.unchecked(integer, to, false);
        }
        let widens = from == Number::I32 && storage.size() == 8 || storage.number().is_float();
        self.emit(Op::Convert { to, unsigned_source: unsigned_source && widens }, &[value], storage.number())
    }

    fn check_integer_range(&mut self, value: Value, unsigned_source: bool, (least, greatest): (i128, i128)) {
        let bits = if self.graph.number(value) == Number::I32 { 32 } else { 64 };
        let (lowest, highest) =
            if unsigned_source { (0, (1 << bits) - 1) } else { (-1 << (bits - 1), (1 << (bits - 1)) - 1) };
        let at_most = if unsigned_source { Condition::LeUn } else { Condition::Le };
        for (can_fail, condition, limit) in
            [(lowest < least, Condition::Ge, least), (highest > greatest, at_most, greatest)]
        {
            if can_fail {
                let fits = self.compare_with(condition, value, limit as i64);
                self.check(Fault::Overflow, fits);
            }
        }
    }

    /// The value fits if it does once it is rounded toward zero. The limits are powers of two, and so are exact.
    fn check_float_range(&mut self, value: Value, (least, greatest): (i128, i128)) {
        let whole = self.emit(Op::Unary(UnaryOp::Truncate), &[value], self.graph.number(value));
        self.check_float(Condition::Ge, whole, least as f64);
        self.check_float(Condition::Lt, whole, (greatest + 1) as f64);
    }

    fn check_float(&mut self, condition: Condition, value: Value, limit: f64) {
        let bits =
            if self.graph.number(value) == Number::F32 { (limit as f32).to_bits().into() } else { limit.to_bits() };
        let holds = self.compare_with(condition, value, bits as i64);
        self.check(Fault::Overflow, holds);
    }
}

/// The least and the greatest value of an integer type.
fn range_of(scalar: Scalar) -> Option<(i128, i128)> {
    let bits = 8 * Storage::Scalar(scalar).size();
    match scalar {
        Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64 => Some((-1 << (bits - 1), (1 << (bits - 1)) - 1)),
        Scalar::U8 | Scalar::U16 | Scalar::U32 | Scalar::U64 => Some((0, (1 << bits) - 1)),
        Scalar::F32 | Scalar::F64 => None,
    }
}
