//! The conversions that IL has an instruction for.

use std::ops::RangeInclusive;

use rclr_loader::Opcode;
use rclr_semantics::TypeId;
use rclr_semantics::bound::{Conversion, Expr};

use super::MethodEmitter;
use super::scalar::Scalar;

impl MethodEmitter<'_, '_> {
    pub(super) fn convert(&mut self, operand: &Expr, conversion: &Conversion, to: TypeId, is_checked: bool) {
        match conversion {
            Conversion::Identity => self.value(operand),
            Conversion::Numeric => {
                self.value(operand);
                self.convert_number(self.scalar(operand.ty), self.scalar(to), is_checked);
            }
            Conversion::Upcast | Conversion::Box if !self.cx.is_type_param(to) => self.object_reference(operand),
            Conversion::Upcast | Conversion::Box | Conversion::Downcast | Conversion::Unbox => {
                self.object_reference(operand);
                self.op_type(
                    if self.scalar(to) == Scalar::Reference { Opcode::Castclass } else { Opcode::UnboxAny },
                    to,
                );
            }
            _ => unreachable!("lowering left a conversion that IL does not have"),
        }
    }

    pub(super) fn convert_number(&mut self, from: Scalar, to: Scalar, is_checked: bool) {
        use Opcode::*;
        use Scalar::*;
        if from == to {
            return;
        }
        if to.is_float() {
            if matches!(from, U4 | U8 | U) {
                self.op(ConvRUn);
            }
            return self.op(if to == R4 { ConvR4 } else { ConvR8 });
        }
        let [plain, signed_check, unsigned_check] = match to {
            I1 => [ConvI1, ConvOvfI1, ConvOvfI1Un],
            U1 => [ConvU1, ConvOvfU1, ConvOvfU1Un],
            I2 => [ConvI2, ConvOvfI2, ConvOvfI2Un],
            U2 => [ConvU2, ConvOvfU2, ConvOvfU2Un],
            I4 => [ConvI4, ConvOvfI4, ConvOvfI4Un],
            U4 => [ConvU4, ConvOvfU4, ConvOvfU4Un],
            I8 => [ConvI8, ConvOvfI8, ConvOvfI8Un],
            U8 => [ConvU8, ConvOvfU8, ConvOvfU8Un],
            I => [ConvI, ConvOvfI, ConvOvfIUn],
            _ => [ConvU, ConvOvfU, ConvOvfUUn],
        };
        // A native integer may hold a 64-bit value, but can be relied on for only 32 bits.
        let always_fits = !from.is_float() && contains(range(to, 32), range(from, 64));
        if is_checked && !always_fits {
            return self.op(if from.is_unsigned() { unsigned_check } else { signed_check });
        }
        // A widening extends by the sign of its source, whatever that of its target.
        let is_widening = !from.is_float() && !from.is_wide();
        match to {
            I1 | U1 | I2 | U2 if always_fits => {}
            I4 | U4 if is_widening => {}
            I8 | U8 if matches!(from, I8 | U8) => {}
            I | U if matches!(from, I | U) => {}
            I8 | U8 if !from.is_float() => self.op(if from.is_unsigned() { ConvU8 } else { ConvI8 }),
            I | U if is_widening => self.op(if from.is_unsigned() { ConvU } else { ConvI }),
            _ => self.op(plain),
        }
    }
}

fn range(integer: Scalar, native_bits: u32) -> RangeInclusive<i128> {
    let bits = match integer {
        Scalar::I1 | Scalar::U1 => 8,
        Scalar::I2 | Scalar::U2 => 16,
        Scalar::I4 | Scalar::U4 => 32,
        Scalar::I | Scalar::U => native_bits,
        _ => 64,
    };
    if integer.is_unsigned() { 0..=(1 << bits) - 1 } else { -(1 << (bits - 1))..=(1 << (bits - 1)) - 1 }
}

fn contains(outer: RangeInclusive<i128>, inner: RangeInclusive<i128>) -> bool {
    outer.contains(inner.start()) && outer.contains(inner.end())
}
