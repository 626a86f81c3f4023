//! Folding rules for numbers. They aim at what the other passes need: constants, and one spelling for each
//! comparison. Strength reduction is left to lowering.

use rclr_vm::analysis::{BinaryOp, Condition, Number, Scalar, UnaryOp};

use super::{Folded, Simplifier, evaluate};
use crate::graph::{Op, Routine, Storage, Value, Values};

impl Simplifier<'_> {
    fn constant(&mut self, node: Value, bits: Option<i64>) -> Folded {
        bits.map_or(Folded::Kept, |bits| Folded::Replaced(self.graph.bits(self.graph.number(node), bits)))
    }

    fn operands(&self, node: Value) -> (Value, Value) {
        (self.graph[node].inputs[0], self.graph[node].inputs[1])
    }

    /// Puts a lone constant on the right, if `mirrored` is the operation for operands the other way round.
    fn put_constant_last(&mut self, node: Value, mirrored: Op) {
        let (left, right) = self.operands(node);
        if self.graph.constant(left).is_some() && self.graph.constant(right).is_none() {
            self.graph[node].inputs.swap(0, 1);
            self.graph[node].op = mirrored;
        }
    }

    pub(super) fn fold_binary(&mut self, node: Value, op: BinaryOp) -> Folded {
        use BinaryOp::*;
        let number = self.graph.number(node);
        if number.is_float() {
            return Folded::Kept;
        }
        if matches!(op, Add | Multiply | And | Or | Xor) {
            self.put_constant_last(node, Op::Binary(op));
        }
        if matches!(op, ShiftLeft | ShiftRight | ShiftRightUnsigned) {
            self.graph[node].inputs[1] = self.unmasked_count(self.operands(node).1, number);
        }
        let (left, right) = self.operands(node);
        let Some(b) = self.graph.constant_bits(right) else { return Folded::Kept };
        if let Some(a) = self.graph.constant_bits(left) {
            return self.constant(node, evaluate::binary(op, number, a, b));
        }
        match (op, b, self.graph[left].op) {
            (Add | Subtract | Or | Xor | ShiftLeft | ShiftRight | ShiftRightUnsigned, 0, _) => Folded::Replaced(left),
            (Multiply | Divide | DivideUnsigned, 1, _) | (And, -1, _) => Folded::Replaced(left),
            (Multiply | And, 0, _) => Folded::Replaced(right),
            (Or, 1, inner) if inner.is_condition() => Folded::Replaced(right),
            (Subtract, ..) => self.add_constant(left, b.wrapping_neg()),
            (Add, _, Op::Binary(Add)) if let Some(c) = self.graph.constant_bits(self.operands(left).1) => {
                self.add_constant(self.operands(left).0, b.wrapping_add(c))
            }
            (Add, 0.., Op::SlotAddress { slot, offset })
                if b < i64::from(self.graph[slot].size) - i64::from(offset) =>
            {
                Folded::Replaced(self.graph.slot_address(slot, offset + b as u32))
            }
            _ => Folded::Kept,
        }
    }

    /// C# masks the count of every shift, which the shift does anyway.
    fn unmasked_count(&self, count: Value, shifted: Number) -> Value {
        let mask = 8 * i64::from(Storage::of(shifted).size()) - 1;
        let is_masked = matches!(self.graph[count].op, Op::Binary(BinaryOp::And))
            && self.graph.constant_bits(self.operands(count).1) == Some(mask);
        if is_masked { self.operands(count).0 } else { count }
    }

    fn add_constant(&mut self, value: Value, addend: i64) -> Folded {
        let number = self.graph.number(value);
        let addend = self.graph.bits(number, addend);
        Folded::Replaced(self.emit(Op::Binary(BinaryOp::Add), &[value, addend], number))
    }

    pub(super) fn fold_comparison(&mut self, node: Value, condition: Condition) -> Folded {
        self.put_constant_last(node, Op::Compare(condition.mirrored()));
        let ((left, right), Op::Compare(condition)) = (self.operands(node), self.graph[node].op) else {
            return Folded::Kept;
        };
        if self.graph.number(left).is_float() {
            return Folded::Kept;
        }
        if matches!(condition, Condition::Eq | Condition::NeUn)
            && let [Some(a), Some(b)] = [left, right].map(|object| self.handle_behind(object))
        {
            return Folded::Replaced(self.emit(Op::Compare(condition), &[a, b], Number::I32));
        }
        let outcome = match (self.graph.constant_bits(left), self.graph.constant_bits(right)) {
            (Some(a), Some(b)) => evaluate::compare(condition, a, b),
            _ if left == right => evaluate::compare(condition, 0, 0),
            (_, Some(0)) => return self.fold_comparison_with_zero(node, condition),
            _ if matches!(condition, Condition::Eq | Condition::NeUn) && self.are_distinct_objects(left, right) => {
                condition == Condition::NeUn
            }
            _ => return Folded::Kept,
        };
        Folded::Replaced(self.graph.boolean(outcome))
    }

    /// Two `System.Type`s are the same just when their handles are.
    fn handle_behind(&self, object: Value) -> Option<Value> {
        (self.graph[object].op == Op::Runtime(Routine::TypeObject)).then(|| self.graph[object].inputs[0])
    }

    fn are_distinct_objects(&self, a: Value, b: Value) -> bool {
        matches!(self.graph[a].op, Op::Allocate(_)) && matches!(self.graph[b].op, Op::Allocate(_) | Op::Constant(_))
    }

    fn fold_comparison_with_zero(&mut self, node: Value, condition: Condition) -> Folded {
        let is_nonzero = match condition {
            Condition::NeUn | Condition::GtUn => true,
            Condition::Eq | Condition::LeUn => false,
            _ => return Folded::Kept,
        };
        let condition = if is_nonzero { Condition::NeUn } else { Condition::Eq };
        self.graph[node].op = Op::Compare(condition);
        let value = self.operands(node).0;
        let inputs = Values::from_slice(&self.graph[value].inputs);
        Folded::Replaced(match self.graph[value].op {
            _ if self.graph.is_non_null(value) => self.graph.boolean(is_nonzero),
            op if op.is_condition() && is_nonzero => value,
            Op::Compare(inner) => {
                self.emit(Op::Compare(inner.negated(self.graph.number(inputs[0]))), &inputs, Number::I32)
            }
            Op::Convert { to: Scalar::I64 | Scalar::U64, .. } if self.graph.number(inputs[0]) == Number::I32 => {
                let zero = self.graph.bits(Number::I32, 0);
                self.emit(Op::Compare(condition), &[inputs[0], zero], Number::I32)
            }
            // What `isinst` gives is null just when its test fails.
            Op::Select if self.is_tested_object(value) => {
                let zero = self.graph.boolean(false);
                self.emit(Op::Compare(condition), &[inputs[0], zero], Number::I32)
            }
            _ => return Folded::Kept,
        })
    }

    fn is_tested_object(&self, select: Value) -> bool {
        let &[test, then, otherwise] = &self.graph[select].inputs[..] else { return false };
        matches!(self.graph[test].op, Op::InstanceOf(_))
            && self.graph[test].inputs[0] == then
            && self.graph.constant_bits(otherwise) == Some(0)
    }

    pub(super) fn fold_other_arithmetic(&mut self, node: Value) -> Folded {
        let inputs = Values::from_slice(&self.graph[node].inputs);
        let from = self.graph.number(inputs[0]);
        match (self.graph[node].op, self.graph.constant_bits(inputs[0])) {
            (Op::Check(_), Some(1)) => Folded::Removed,
            (Op::Select, Some(bits)) => Folded::Replaced(inputs[if bits != 0 { 1 } else { 2 }]),
            (Op::Select, _) if inputs[1] == inputs[2] => Folded::Replaced(inputs[1]),
            (Op::Unary(UnaryOp::Negate), Some(bits)) if !from.is_float() => {
                self.constant(node, Some(bits.wrapping_neg()))
            }
            (Op::Unary(UnaryOp::Not), Some(bits)) => self.constant(node, Some(!bits)),
            (Op::Unary(UnaryOp::Reinterpret), bits @ Some(_)) => self.constant(node, bits),
            (Op::Overflows(op), Some(a)) => {
                let outcome = self.graph.constant_bits(inputs[1]).map(|b| evaluate::overflows(op, from, a, b).into());
                self.constant(node, outcome)
            }
            (Op::Convert { to, unsigned_source }, Some(bits)) => {
                self.constant(node, evaluate::convert(bits, from, unsigned_source, to))
            }
            (Op::Convert { to, .. }, None) => self.unconverted(inputs[0], to).map_or(Folded::Kept, Folded::Replaced),
            _ => Folded::Kept,
        }
    }

    /// A value that already is what converting `value` would give.
    fn unconverted(&self, value: Value, to: Scalar) -> Option<Value> {
        let node = &self.graph[value];
        let fits = |scalar: Scalar| scalar == to || (scalar == Scalar::U8 && matches!(to, Scalar::I16 | Scalar::U16));
        match node.op {
            Op::Convert { to: Scalar::I64 | Scalar::U64, .. } if matches!(to, Scalar::I32 | Scalar::U32) => {
                Some(node.inputs[0]).filter(|&narrow| self.graph.number(narrow) == Number::I32)
            }
            Op::Convert { to: scalar, .. } if fits(scalar) => Some(value),
            Op::Load(access) if matches!(access.storage, Storage::Scalar(scalar) if fits(scalar)) => Some(value),
            op => (op.is_condition() && Storage::Scalar(to).size() < 4).then_some(value),
        }
    }
}
