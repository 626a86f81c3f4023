//! Arithmetic. The stack does not know which integers are signed, so the instruction says.

use rclr_loader::Opcode;
use rclr_semantics::bound::{BinaryOp, Expr, UnaryOp};

use super::MethodEmitter;
use super::scalar::Scalar;

impl MethodEmitter<'_, '_> {
    pub(super) fn unary(&mut self, op: UnaryOp, operand: &Expr, is_checked: bool) {
        let scalar = self.scalar(operand.ty);
        match op {
            UnaryOp::Not => self.truth(operand, false),
            // There is no `neg.ovf`.
            UnaryOp::Negate if is_checked && !scalar.is_float() => {
                self.integer(0, scalar);
                self.value(operand);
                self.op(Opcode::SubOvf);
            }
            UnaryOp::Negate | UnaryOp::Complement => {
                self.value(operand);
                self.op(if op == UnaryOp::Negate { Opcode::Neg } else { Opcode::Not });
                self.narrow_result(scalar, false);
            }
            UnaryOp::Increment | UnaryOp::Decrement => {
                self.value(operand);
                self.integer(1, scalar);
                self.arithmetic(
                    if op == UnaryOp::Increment { BinaryOp::Add } else { BinaryOp::Subtract },
                    scalar,
                    is_checked,
                );
            }
            UnaryOp::Plus => self.value(operand),
        }
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: &Expr, right: &Expr, is_checked: bool) {
        self.value(left);
        self.value(right);
        self.arithmetic(op, self.scalar(left.ty), is_checked);
    }

    fn arithmetic(&mut self, op: BinaryOp, scalar: Scalar, is_checked: bool) {
        use Opcode::*;
        let is_small = matches!(scalar, Scalar::I1 | Scalar::U1 | Scalar::I2 | Scalar::U2);
        let by_sign = |signed, unsigned| if scalar.is_unsigned() && !is_small { unsigned } else { signed };
        let by_check =
            |plain, signed, unsigned| if is_checked && !scalar.is_float() { by_sign(signed, unsigned) } else { plain };
        self.op(match op {
            BinaryOp::Add => by_check(Add, AddOvf, AddOvfUn),
            BinaryOp::Subtract => by_check(Sub, SubOvf, SubOvfUn),
            BinaryOp::Multiply => by_check(Mul, MulOvf, MulOvfUn),
            BinaryOp::Divide => by_sign(Div, DivUn),
            BinaryOp::Remainder => by_sign(Rem, RemUn),
            BinaryOp::ShiftLeft => Shl,
            BinaryOp::ShiftRight => by_sign(Shr, ShrUn),
            BinaryOp::UnsignedShiftRight => ShrUn,
            // These cannot carry a small integer out of its range.
            BinaryOp::And => return self.op(And),
            BinaryOp::Or => return self.op(Or),
            BinaryOp::Xor => return self.op(Xor),
            _ => unreachable!("a comparison is emitted as a condition"),
        });
        self.narrow_result(scalar, is_checked);
    }

    /// The stack computes in 32 bits at least, so a smaller result is brought back into its range.
    fn narrow_result(&mut self, scalar: Scalar, is_checked: bool) {
        if matches!(scalar, Scalar::I1 | Scalar::U1 | Scalar::I2 | Scalar::U2) {
            self.convert_number(Scalar::I4, scalar, is_checked);
        }
    }
}
