//! Lowers integer division. One by a constant becomes a multiplication by the divisor's reciprocal, scaled to an
//! integer, by Granlund and Montgomery's method: a few cycles in place of a few dozen.

use cranelift_codegen::ir::{self, InstBuilder, types};
use rclr_vm::analysis::BinaryOp;

use super::Lowering;
use crate::graph::Value;

/// `n / d` is `n * multiplier / 2^(bits + shift)`, rounded down, for every `n` below `2^precision`.
#[derive(Debug, PartialEq, Eq)]
struct Reciprocal {
    /// It may need one bit more than the word has.
    multiplier: u128,
    shift: u32,
}

impl Reciprocal {
    /// `divisor` is below `2^(bits - 1)` and is not a power of two.
    fn of(divisor: u64, bits: u32, precision: u32) -> Reciprocal {
        let divisor = u128::from(divisor);
        let with_shift = |shift: u32| Reciprocal { multiplier: (1u128 << (bits + shift)).div_ceil(divisor), shift };
        let is_exact_enough =
            |it: &Reciprocal| it.multiplier * divisor - (1 << (bits + it.shift)) <= 1 << (bits + it.shift - precision);
        (0..).map(with_shift).find(is_exact_enough).expect("a shift of the divisor's own length is always enough")
    }
}

impl Lowering<'_, '_> {
    pub(super) fn division(&mut self, op: BinaryOp, inputs: &[Value]) -> ir::Value {
        use BinaryOp::*;
        let (dividend, divisor) = (self.value(inputs[0]), self.value(inputs[1]));
        let Some(constant) = self.graph.constant_bits(inputs[1]).filter(|&constant| constant > 1) else {
            return match op {
                Divide => self.ins().sdiv(dividend, divisor),
                Remainder => self.ins().srem(dividend, divisor),
                DivideUnsigned => self.ins().udiv(dividend, divisor),
                _ => self.ins().urem(dividend, divisor),
            };
        };
        let quotient = match op {
            RemainderUnsigned if constant.count_ones() == 1 => return self.ins().band_imm_u(dividend, constant - 1),
            DivideUnsigned | RemainderUnsigned => self.unsigned_quotient(dividend, constant as u64),
            _ => self.signed_quotient(dividend, constant as u64),
        };
        if matches!(op, Divide | DivideUnsigned) {
            return quotient;
        }
        let multiple = self.multiply_by(quotient, constant);
        self.ins().isub(dividend, multiple)
    }

    fn unsigned_quotient(&mut self, n: ir::Value, divisor: u64) -> ir::Value {
        if divisor.is_power_of_two() {
            return self.ins().ushr_imm_u(n, i64::from(divisor.ilog2()));
        }
        let ty = self.builder.func.dfg.value_type(n);
        let Reciprocal { multiplier, shift } = Reciprocal::of(divisor, ty.bits(), ty.bits());
        let low_word = self.ins().iconst(ty, (multiplier % (1 << ty.bits())) as i64);
        let high = self.ins().umulhi(n, low_word);
        if multiplier >> ty.bits() == 0 {
            return self.ins().ushr_imm_u(high, i64::from(shift));
        }
        // The multiplier's extra bit adds `n`. Halving first keeps the sum within the word.
        let difference = self.ins().isub(n, high);
        let half = self.ins().ushr_imm_u(difference, 1);
        let sum = self.ins().iadd(half, high);
        self.ins().ushr_imm_u(sum, i64::from(shift - 1))
    }

    /// Shifts round down, but C# rounds toward zero, so a negative dividend needs a correction.
    fn signed_quotient(&mut self, n: ir::Value, divisor: u64) -> ir::Value {
        let ty = self.builder.func.dfg.value_type(n);
        let bits = i64::from(ty.bits());
        if divisor.is_power_of_two() {
            let power = i64::from(divisor.ilog2());
            let signs = if power == 1 { n } else { self.ins().sshr_imm_u(n, bits - 1) };
            let bias = self.ins().ushr_imm_u(signs, bits - power);
            let biased = self.ins().iadd(n, bias);
            return self.ins().sshr_imm_u(biased, power);
        }
        let Reciprocal { multiplier, shift } = Reciprocal::of(divisor, ty.bits(), ty.bits() - 1);
        let rounded_down = if ty == types::I32 {
            let wide = self.ins().sextend(types::I64, n);
            let product = self.ins().imul_imm_u(wide, multiplier as i64);
            let scaled = self.ins().sshr_imm_u(product, bits + i64::from(shift));
            self.ins().ireduce(ty, scaled)
        } else {
            let factor = self.ins().iconst(ty, multiplier as i64);
            let high = self.ins().smulhi(n, factor);
            // With its top bit set the multiplier was taken as negative, which lost `n`.
            let high = if (multiplier as i64) < 0 { self.ins().iadd(high, n) } else { high };
            self.ins().sshr_imm_u(high, i64::from(shift))
        };
        let is_negative = self.ins().ushr_imm_u(n, bits - 1);
        self.ins().iadd(rounded_down, is_negative)
    }
}

#[cfg(test)]
mod tests {
    use super::Reciprocal;

    #[test]
    fn a_reciprocal_divides_exactly_at_the_ends_of_its_range() {
        for divisor in
            (3..2000).chain([1_000_000_007, i32::MAX as u64]).filter(|divisor: &u64| !divisor.is_power_of_two())
        {
            for precision in [31, 32] {
                let Reciprocal { multiplier, shift } = Reciprocal::of(divisor, 32, precision);
                assert!(multiplier < 2 << precision);
                let top = (1u64 << precision) - 1;
                for n in [0, divisor - 1, divisor, top / divisor * divisor - 1, top / divisor * divisor, top] {
                    assert_eq!(((u128::from(n) * multiplier) >> (32 + shift)) as u64, n / divisor);
                }
            }
        }
    }
}
