//! Operators that IL has no instruction for.
//!
//! ```text
//! decimal:   a + b     =>    decimal.op_Addition(a, b)
//! enum:      e + 1     =>    (E)((int)e + 1)
//! delegate:  d + e     =>    (D)Delegate.Combine(d, e)
//! shift:     x << n    =>    x << (n & 31)
//! user:      a && b    =>    t = a; op_False(t) ? t : op_BitwiseAnd(t, b)
//! ```

use rclr_semantics::bound::*;
use rclr_semantics::{Constant, Decimal, MethodRef, SpecialType, TypeId};

use super::Rewriter;
use crate::Known;
use crate::make::Steps;

impl Rewriter<'_> {
    pub(super) fn unary_operator(&self, op: UnaryOp, operator: Operator, operand: Expr, ty: TypeId) -> Expr {
        if !operator.is_lifted {
            return self.unary_on_value(op, operator, self.lower(operand), ty);
        }
        let result = self.cx.strip_nullable(ty);
        self.lift([operand], ty, |[value]| self.unary_on_value(op, operator, value, result))
    }

    fn unary_on_value(&self, op: UnaryOp, operator: Operator, operand: Expr, ty: TypeId) -> Expr {
        let step = if op == UnaryOp::Increment { BinaryOp::Add } else { BinaryOp::Subtract };
        match (operator.operands, op) {
            (Operands::UserDefined { method, constrained_to }, _) => {
                self.call_operator(method, constrained_to, [operand])
            }
            (_, UnaryOp::Plus) => operand.convert(Conversion::Identity, ty),
            (Operands::Decimal, UnaryOp::Negate) => self.decimal_operator("op_UnaryNegation", vec![operand], ty),
            (Operands::Decimal, UnaryOp::Increment) => self.decimal_operator("op_Increment", vec![operand], ty),
            (Operands::Decimal, _) => self.decimal_operator("op_Decrement", vec![operand], ty),
            (Operands::Pointer, _) => self.pointer_arithmetic(step, operand, self.int(1), operator.is_checked, ty),
            (_, UnaryOp::Not) => self.not(operand),
            (_, UnaryOp::Increment | UnaryOp::Decrement) => {
                let operand = self.promote(operand);
                let one = self.one(operand.ty);
                self.checked_numeric(self.arithmetic(step, operand, one, operator.is_checked), ty, operator.is_checked)
            }
            (_, UnaryOp::Negate | UnaryOp::Complement) => {
                let operand = Box::new(self.promote(operand));
                let promoted = operand.ty;
                let operator = Operator { is_checked: operator.is_checked, ..Operator::PRIMITIVE };
                self.numeric(self.expr(ExprKind::Unary { op, operator, operand }, promoted), ty)
            }
        }
    }

    fn one(&self, ty: TypeId) -> Expr {
        match self.cx.special_type(ty) {
            Some(SpecialType::Single) => Expr::literal(Constant::F32(1.0), ty, self.span()),
            Some(SpecialType::Double) => Expr::literal(Constant::F64(1.0), ty, self.span()),
            _ => self.integer(1, ty),
        }
    }

    /// Converts an enum or a small integer to the type in which IL computes with it.
    fn promote(&self, value: Expr) -> Expr {
        let is_small = self.primitive(value.ty).and_then(SpecialType::size).is_some_and(|size| size < 4);
        let ty = if is_small { self.cx.int() } else { self.cx.strip_enum(value.ty) };
        self.numeric(value, ty)
    }

    pub(super) fn binary_operator(
        &self,
        op: BinaryOp,
        operator: Operator,
        left: Expr,
        right: Expr,
        ty: TypeId,
    ) -> Expr {
        match operator.operands {
            Operands::String if op == BinaryOp::Add => self.concatenation(vec![left, right]),
            Operands::NullableAndNull => self.null_comparison(op, left, right),
            _ if operator.is_lifted => self.lifted_binary(op, operator, left, right, ty),
            _ => self.binary_on_values(op, operator, self.lower(left), self.lower(right), ty),
        }
    }

    /// Applies an operator, as if it were not lifted, to lowered operands.
    pub(super) fn binary_on_values(
        &self,
        op: BinaryOp,
        operator: Operator,
        left: Expr,
        right: Expr,
        ty: TypeId,
    ) -> Expr {
        let is_checked = operator.is_checked;
        let has_null = [&left, &right].iter().any(|operand| matches!(operand.constant, Some(Constant::Null)));
        match (operator.operands, op) {
            (Operands::UserDefined { method, constrained_to }, _) => {
                self.call_operator(method, constrained_to, [left, right])
            }
            (Operands::Decimal, _) => self.decimal_operator(operator_name(op), vec![left, right], ty),
            (Operands::Pointer, BinaryOp::Add | BinaryOp::Subtract) => {
                self.pointer_arithmetic(op, left, right, is_checked, ty)
            }
            (Operands::Delegate, BinaryOp::Add) => self.downcast(self.known(Known::DelegateCombine, [left, right]), ty),
            (Operands::Delegate, BinaryOp::Subtract) => {
                self.downcast(self.known(Known::DelegateRemove, [left, right]), ty)
            }
            (Operands::String | Operands::Delegate, _) if has_null => self.binary(op, left, right),
            (Operands::Delegate, BinaryOp::Equal) => self.known(Known::DelegateEquality, [left, right]),
            (Operands::Delegate, _) => self.known(Known::DelegateInequality, [left, right]),
            (Operands::String, BinaryOp::Equal) => self.known(Known::StringEquality, [left, right]),
            (Operands::String, _) => self.known(Known::StringInequality, [left, right]),
            (Operands::Enum, _) if matches!(op, BinaryOp::Add | BinaryOp::Subtract) || left.ty != right.ty => {
                let result = self.arithmetic(op, self.promote(left), self.promote(right), is_checked);
                self.checked_numeric(result, ty, is_checked)
            }
            _ if op.is_shift() => {
                let count = self.shift_count(right, left.ty);
                self.binary(op, left, count)
            }
            _ if self.cx.is_type_param(left.ty) || self.cx.is_type_param(right.ty) => {
                self.binary(op, self.boxed(left), self.boxed(right))
            }
            _ => self.arithmetic(op, left, right, is_checked),
        }
    }

    /// C# uses only the low bits of a shift count, where IL leaves a large count undefined.
    fn shift_count(&self, count: Expr, shifted: TypeId) -> Expr {
        let mask = match self.primitive(shifted).and_then(SpecialType::size) {
            Some(size) => self.int(if size == 8 { 63 } else { 31 }),
            None => {
                let bits = self.binary(BinaryOp::Multiply, self.size_of(shifted), self.int(8));
                self.binary(BinaryOp::Subtract, bits, self.int(1))
            }
        };
        match (&count.constant, &mask.constant) {
            (Some(Constant::I32(count)), Some(Constant::I32(mask))) => self.int(count & mask),
            _ => self.binary(BinaryOp::And, count, mask),
        }
    }

    pub(super) fn user_logical(&self, left: Expr, decides: Template, combine: Template) -> Expr {
        let mut steps = Steps::default();
        let left = self.save(&mut steps, self.lower(left));
        let is_decided = self.apply(decides, left.clone());
        steps.then(is_decided.choose(left.clone(), self.apply(combine, left)))
    }

    pub(super) fn call_operator(
        &self,
        method: MethodRef,
        constrained_to: Option<TypeId>,
        operands: impl IntoIterator<Item = Expr>,
    ) -> Expr {
        let dispatch = constrained_to.map_or(Dispatch::Normal, Dispatch::Constrained);
        self.dispatch(None, method, self.arguments(method, operands), dispatch)
    }

    /// Calls the operator or conversion of `decimal` that takes exactly these operands and gives `ty`.
    pub(super) fn decimal_operator(&self, name: &str, operands: Vec<Expr>, ty: TypeId) -> Expr {
        let matches = |method: &MethodRef| {
            let signature = self.cx.signature(*method);
            signature.return_type == ty && signature.params.iter().map(|p| p.ty).eq(operands.iter().map(|o| o.ty))
        };
        match self.cx.methods_named(self.cx.special(SpecialType::Decimal), name).find(matches) {
            Some(method) => self.call(None, method, operands),
            None => self.unsupported(&format!("code that needs decimal.{name}")),
        }
    }

    pub(super) fn decimal_literal(&self, number: Decimal) -> Expr {
        let [low, middle, high] = [0, 32, 64].map(|shift| (number.mantissa >> shift) as i32);
        if number.scale == 0 && !number.negative && number.mantissa <= i32::MAX as u128 {
            return self.known(Known::DecimalFromInt, [self.int(low)]);
        }
        let scale = self.integer(number.scale.into(), self.cx.special(SpecialType::Byte));
        let parts = [self.int(low), self.int(middle), self.int(high), self.bool(number.negative), scale];
        self.known(Known::DecimalFromParts, parts)
    }
}

pub(crate) fn operator_name(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Add => "op_Addition",
        BinaryOp::Subtract => "op_Subtraction",
        BinaryOp::Multiply => "op_Multiply",
        BinaryOp::Divide => "op_Division",
        BinaryOp::Remainder => "op_Modulus",
        BinaryOp::And => "op_BitwiseAnd",
        BinaryOp::Or => "op_BitwiseOr",
        BinaryOp::Xor => "op_ExclusiveOr",
        BinaryOp::ShiftLeft => "op_LeftShift",
        BinaryOp::ShiftRight => "op_RightShift",
        BinaryOp::UnsignedShiftRight => "op_UnsignedRightShift",
        BinaryOp::Equal => "op_Equality",
        BinaryOp::NotEqual => "op_Inequality",
        BinaryOp::Less => "op_LessThan",
        BinaryOp::LessOrEqual => "op_LessThanOrEqual",
        BinaryOp::Greater => "op_GreaterThan",
        BinaryOp::GreaterOrEqual => "op_GreaterThanOrEqual",
    }
}
