//! Conditions, as jumps and as `bool` values.
//!
//! The opposite of `a < b` is not `a >= b` when either may be NaN. It is "greater, equal or unordered", which IL spells
//! `bge.un`; for integers the same suffix means unsigned.

use rclr_assembler::Label;
use rclr_loader::Opcode;
use rclr_semantics::Constant;
use rclr_semantics::bound::{BinaryOp, Expr, ExprKind, LogicalOp, UnaryOp, with_stack};

use super::MethodEmitter;
use super::scalar::Scalar;

impl MethodEmitter<'_, '_> {
    /// Jumps if the condition equals `when`, and otherwise falls through.
    pub(super) fn branch(&mut self, condition: &Expr, when: bool, target: Label) {
        with_stack(|| match &condition.kind {
            ExprKind::Literal if condition.constant == Some(Constant::Bool(when)) => self.jump(Opcode::Br, target),
            ExprKind::Literal => {}
            ExprKind::Unary { op: UnaryOp::Not, operand, .. } => self.branch(operand, !when, target),
            // Either operand alone can decide the jump: `a || b` is true, or `a && b` false.
            ExprKind::Logical { op, left, right } if (*op == LogicalOp::Or) == when => {
                self.branch(left, when, target);
                self.branch(right, when, target);
            }
            ExprKind::Logical { left, right, .. } => {
                let decided = self.code.new_label();
                self.branch(left, !when, decided);
                self.branch(right, when, target);
                self.mark(decided);
            }
            ExprKind::Sequence { locals, statements, value } => {
                self.sequence(locals, statements, |this| this.branch(value, when, target));
            }
            ExprKind::Binary { op, left, right, .. } if op.is_comparison() => {
                self.compare_and_branch(*op, [left, right], when, target);
            }
            ExprKind::IsType { operand, tested } => {
                self.object_reference(operand);
                self.op_type(Opcode::Isinst, *tested);
                self.branch_on_top(when, target);
            }
            _ => {
                self.value(condition);
                self.branch_on_top(when, target);
            }
        });
    }

    fn branch_on_top(&mut self, when: bool, target: Label) {
        self.jump(if when { Opcode::Brtrue } else { Opcode::Brfalse }, target);
    }

    fn compare_and_branch(&mut self, op: BinaryOp, [left, right]: [&Expr; 2], when: bool, target: Label) {
        use Opcode::*;
        let scalar = self.scalar(left.ty);
        self.comparand(left);
        if op.is_equality() && is_zero(right) && !scalar.is_float() {
            return self.branch_on_top((op == BinaryOp::NotEqual) == when, target);
        }
        self.comparand(right);
        let is_un = if scalar.is_float() { !when } else { scalar.is_unsigned() };
        let [plain, un] = match if when { op } else { opposite(op) } {
            BinaryOp::Equal => [Beq, Beq],
            BinaryOp::NotEqual => [BneUn, BneUn],
            BinaryOp::Less => [Blt, BltUn],
            BinaryOp::LessOrEqual => [Ble, BleUn],
            BinaryOp::Greater => [Bgt, BgtUn],
            _ => [Bge, BgeUn],
        };
        self.jump(if is_un { un } else { plain }, target);
    }

    /// Pushes 1 if the condition equals `when`, and otherwise 0.
    pub(super) fn truth(&mut self, condition: &Expr, when: bool) {
        with_stack(|| match &condition.kind {
            ExprKind::Unary { op: UnaryOp::Not, operand, .. } => self.truth(operand, !when),
            ExprKind::Binary { op, left, right, .. } if op.is_comparison() => self.compare(*op, [left, right], when),
            ExprKind::Logical { op, left, right } => {
                let (short_circuit, done) = (self.code.new_label(), self.code.new_label());
                let deciding_value = *op == LogicalOp::Or;
                self.branch(left, deciding_value, short_circuit);
                self.truth(right, when);
                self.jump(Opcode::Br, done);
                self.mark(short_circuit);
                self.int((deciding_value == when).into());
                self.mark(done);
            }
            ExprKind::IsType { operand, tested } => {
                self.object_reference(operand);
                self.op_type(Opcode::Isinst, *tested);
                self.op(Opcode::Ldnull);
                self.op(if when { Opcode::CgtUn } else { Opcode::Ceq });
            }
            _ => {
                self.value(condition);
                self.invert_unless(when);
            }
        });
    }

    /// IL compares only by `==`, `<` and `>`; each of the other three is one of those, inverted.
    fn compare(&mut self, op: BinaryOp, [left, right]: [&Expr; 2], when: bool) {
        let scalar = self.scalar(left.ty);
        self.comparand(left);
        self.comparand(right);
        if op.is_equality() && (op == BinaryOp::NotEqual) == when && is_zero(right) && !scalar.is_float() {
            return self.op(Opcode::CgtUn);
        }
        let is_basic = matches!(op, BinaryOp::Equal | BinaryOp::Less | BinaryOp::Greater);
        let is_un = if scalar.is_float() { !is_basic } else { scalar.is_unsigned() };
        self.op(match (if is_basic { op } else { opposite(op) }, is_un) {
            (BinaryOp::Less, false) => Opcode::Clt,
            (BinaryOp::Less, true) => Opcode::CltUn,
            (BinaryOp::Greater, false) => Opcode::Cgt,
            (BinaryOp::Greater, true) => Opcode::CgtUn,
            _ => Opcode::Ceq,
        });
        self.invert_unless(is_basic == when);
    }

    fn comparand(&mut self, operand: &Expr) {
        match self.scalar(operand.ty) {
            Scalar::Other if operand.constant == Some(Constant::Null) => self.op(Opcode::Ldnull),
            Scalar::Other => self.object_reference(operand),
            _ => self.value(operand),
        }
    }

    fn invert_unless(&mut self, keep: bool) {
        if !keep {
            self.int(0);
            self.op(Opcode::Ceq);
        }
    }
}

fn opposite(op: BinaryOp) -> BinaryOp {
    match op {
        BinaryOp::Equal => BinaryOp::NotEqual,
        BinaryOp::NotEqual => BinaryOp::Equal,
        BinaryOp::Less => BinaryOp::GreaterOrEqual,
        BinaryOp::LessOrEqual => BinaryOp::Greater,
        BinaryOp::Greater => BinaryOp::LessOrEqual,
        _ => BinaryOp::Less,
    }
}

/// Whether this is the literal `0`, `false` or `null`.
fn is_zero(expr: &Expr) -> bool {
    let is_zero = |constant: &Constant| {
        matches!(constant, Constant::Null | Constant::Bool(false)) || constant.as_integer() == Some(0)
    };
    matches!(expr.kind, ExprKind::Literal) && expr.constant.as_ref().is_some_and(is_zero)
}
