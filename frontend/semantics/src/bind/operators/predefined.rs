//! The operators that the language itself defines, on numbers, `bool`, enums, strings, delegates, references and
//! pointers. There are infinitely many, so only those that could apply to the given operands are listed.

use super::{Candidate, Op};
use crate::SpecialType::{self, *};
use crate::bind::{Binder, Operand};
use crate::bound::{BinaryOp, Operands, UnaryOp};
use crate::{Compilation, TypeId};

const INTEGERS: &[SpecialType] = &[Int32, UInt32, Int64, UInt64, IntPtr, UIntPtr];
const NUMBERS: &[SpecialType] = &[Int32, UInt32, Int64, UInt64, IntPtr, UIntPtr, Single, Double, Decimal];
const SIGNED: &[SpecialType] = &[Int32, Int64, IntPtr, Single, Double, Decimal];
const BITS: &[SpecialType] = &[Int32, UInt32, Int64, UInt64, IntPtr, UIntPtr, Boolean];
const EQUATABLE: &[SpecialType] = &[Int32, UInt32, Int64, UInt64, IntPtr, UIntPtr, Single, Double, Decimal, Boolean];
const STEPPABLE: &[SpecialType] =
    &[SByte, Byte, Int16, UInt16, Char, Int32, UInt32, Int64, UInt64, IntPtr, UIntPtr, Single, Double, Decimal];

/// The simple types for which `op` is defined.
fn simple_types(op: Op) -> &'static [SpecialType] {
    match op {
        Op::Truth(_) => &[],
        Op::Unary(UnaryOp::Not) => &[Boolean],
        Op::Unary(UnaryOp::Negate) => SIGNED,
        Op::Unary(UnaryOp::Complement) => INTEGERS,
        Op::Unary(UnaryOp::Increment | UnaryOp::Decrement) => STEPPABLE,
        Op::Binary(BinaryOp::And | BinaryOp::Or | BinaryOp::Xor) => BITS,
        Op::Binary(op) if op.is_shift() => INTEGERS,
        Op::Binary(op) if op.is_equality() => EQUATABLE,
        Op::Unary(UnaryOp::Plus) | Op::Binary(_) => NUMBERS,
    }
}

/// The operator that takes `ty` on every side, but for a shift's count.
fn uniform(cx: &Compilation, op: Op, ty: TypeId, operands: Operands) -> Candidate {
    match op {
        Op::Binary(op) if op.is_shift() => Candidate::new(&[ty, cx.int()], ty, operands),
        Op::Binary(op) => Candidate::new(&[ty, ty], if op.is_comparison() { cx.bool() } else { ty }, operands),
        Op::Unary(_) | Op::Truth(_) => Candidate::new(&[ty], ty, operands),
    }
}

fn simple(cx: &Compilation, op: Op, ty: SpecialType) -> Candidate {
    uniform(cx, op, cx.special(ty), if ty == Decimal { Operands::Decimal } else { Operands::Primitive })
}

/// Settles most uses with no search: a string plus a simple value, or operands of exactly an operator's types.
pub(super) fn obvious(cx: &Compilation, op: Op, operands: &[&Operand]) -> Option<Candidate> {
    if let (Op::Binary(BinaryOp::Add), [left, right]) = (op, operands) {
        let side = |operand: &Operand| match cx.special_type(operand.ty(cx)?)? {
            String => Some(cx.string()),
            other => other.is_primitive().then(|| cx.object()),
        };
        if let Some(params) = side(left).zip(side(right)).map(<[_; 2]>::from).filter(|it| it.contains(&cx.string())) {
            return Some(Candidate::new(&params, cx.string(), Operands::String));
        }
    }
    let ty = cx.special_type(operands[0].ty(cx)?).filter(|ty| simple_types(op).contains(ty))?;
    let candidate = simple(cx, op, ty);
    operands.iter().zip(&candidate.params).all(|(operand, &param)| operand.ty(cx) == Some(param)).then_some(candidate)
}

impl Binder<'_> {
    pub(super) fn predefined_operators(&mut self, op: Op, operands: &[&Operand]) -> Vec<Candidate> {
        let cx = self.cx;
        let mut types: Vec<_> =
            operands.iter().filter_map(|operand| operand.ty(self.cx)).map(|ty| cx.strip_nullable(ty)).collect();
        types.dedup();
        let is_equality = matches!(op, Op::Binary(op) if op.is_equality());
        if is_equality && self.compares_only_as_references(operands) {
            return self.reference_equality(op, operands).into_iter().collect();
        }

        let is_native = |ty: SpecialType| matches!(ty, IntPtr | UIntPtr);
        let has_native = types.iter().any(|&ty| cx.special_type(ty).is_some_and(is_native));
        let wanted = simple_types(op).iter().filter(|&&ty| has_native || !is_native(ty));
        let mut candidates: Vec<_> = wanted.map(|&ty| simple(cx, op, ty)).collect();
        if op == Op::Unary(UnaryOp::Negate)
            && matches!(cx.special_type(types.first().copied().unwrap_or(TypeId::ERROR)), Some(UInt64 | UIntPtr))
        {
            return Vec::new();
        }
        for &ty in types.iter().filter(|&&ty| cx.is_enum(ty)) {
            candidates.extend(self.enum_operators(op, ty, operands));
        }
        let is_simple =
            |ty: TypeId| cx.is_enum(ty) || cx.special_type(ty).is_some_and(|ty| ty.is_numeric() || ty == Boolean);
        if operands.iter().all(|operand| operand.ty(self.cx).is_some_and(is_simple)) {
            return candidates;
        }

        let lifted: Vec<_> = candidates.iter().filter_map(|candidate| candidate.lifted(cx, op)).collect();
        candidates.extend(lifted);
        for &ty in &types {
            candidates.extend(pointer_operators(cx, op, ty));
            if cx.is_delegate(ty) && matches!(op, Op::Binary(BinaryOp::Add | BinaryOp::Subtract)) {
                candidates.push(uniform(cx, op, ty, Operands::Delegate));
            }
        }
        if matches!(op, Op::Binary(op) if op.is_comparison()) && types.iter().any(|&ty| cx.is_pointer(ty)) {
            candidates.push(uniform(cx, op, cx.pointer_to(cx.void()), Operands::Primitive));
        }
        if op == Op::Binary(BinaryOp::Add) {
            let (string, object) = (cx.string(), cx.object());
            let forms = [[string, string], [string, object], [object, string]];
            candidates.extend(forms.map(|params| Candidate::new(&params, string, Operands::String)));
        }
        if is_equality {
            candidates.push(uniform(cx, op, cx.string(), Operands::String));
            let mut delegates: Vec<_> = types.iter().map(|&ty| cx.erase(ty)).filter(|&ty| cx.is_delegate(ty)).collect();
            delegates.dedup();
            if delegates.is_empty() {
                delegates.push(cx.special(Delegate));
            } else if operands.iter().any(|operand| matches!(operand, Operand::Lambda(_))) {
                delegates.clear();
            }
            candidates.extend(delegates.into_iter().map(|ty| uniform(cx, op, ty, Operands::Delegate)));
            candidates.extend(self.reference_equality(op, operands));
        }
        candidates
    }

    fn enum_operators(&mut self, op: Op, ty: TypeId, operands: &[&Operand]) -> Vec<Candidate> {
        let cx = self.cx;
        let number = cx.strip_enum(ty);
        let form = |left, right, result| Candidate::new(&[left, right], result, Operands::Enum);
        match op {
            Op::Binary(BinaryOp::Add) => vec![form(ty, number, ty), form(number, ty, ty)],
            Op::Binary(BinaryOp::Subtract) => {
                // A zero is both an enum and a number, so these are tried in order rather than compared.
                let mut forms = [form(ty, ty, number), form(ty, number, ty), form(number, ty, ty)];
                if operands[1].ty(self.cx).map(|right| cx.strip_nullable(right)) == Some(number) {
                    forms.swap(0, 1);
                }
                let applies = |form: &Candidate| {
                    form.lifted(cx, op).is_some_and(|lifted| self.is_applicable(operands, &lifted.params))
                };
                forms.into_iter().find(applies).into_iter().collect()
            }
            Op::Binary(BinaryOp::And | BinaryOp::Or | BinaryOp::Xor)
            | Op::Unary(UnaryOp::Complement | UnaryOp::Increment | UnaryOp::Decrement) => {
                vec![uniform(cx, op, ty, Operands::Enum)]
            }
            Op::Binary(comparison) if comparison.is_comparison() => vec![uniform(cx, op, ty, Operands::Enum)],
            _ => Vec::new(),
        }
    }

    /// Whether `==` must compare identities, even if both operands could be converted to some other type.
    fn compares_only_as_references(&self, operands: &[&Operand]) -> bool {
        let cx = self.cx;
        let has_null = operands.iter().any(|operand| matches!(operand, Operand::Null(_)));
        let has_own_equality =
            |ty| cx.is_delegate(ty) || matches!(cx.special_type(ty), Some(String | Delegate | MulticastDelegate));
        operands.iter().all(|operand| match operand.ty(self.cx) {
            Some(ty) => cx.is_reference_type(ty) && (has_null || !has_own_equality(ty)),
            None => matches!(operand, Operand::Null(_)),
        })
    }

    /// `object == object`, which applies only where the operands could be the same object (§12.12.7).
    fn reference_equality(&mut self, op: Op, operands: &[&Operand]) -> Option<Candidate> {
        let cx = self.cx;
        let applies = match (operands[0], operands[1]) {
            (Operand::Null(_), other) | (other, Operand::Null(_)) => {
                other.ty(self.cx).is_some_and(|ty| !cx.is_value_type(ty) && !cx.is_pointer(ty))
            }
            (left, right) => {
                let (left, right) = (left.ty(self.cx)?, right.ty(self.cx)?);
                cx.is_reference_type(left) && cx.is_reference_type(right) && {
                    let (left, right) = (cx.effective_base_class(left), cx.effective_base_class(right));
                    self.may_hold(left, right) || self.may_hold(right, left)
                }
            }
        };
        applies.then(|| uniform(cx, op, cx.object(), Operands::Primitive))
    }
}

fn pointer_operators(cx: &Compilation, op: Op, pointer: TypeId) -> Vec<Candidate> {
    if cx.pointee(pointer).is_none() {
        return Vec::new();
    }
    let offsets = [Int32, UInt32, Int64, UInt64].map(|offset| cx.special(offset));
    let form = |left, right, result| Candidate::new(&[left, right], result, Operands::Pointer);
    let moves = offsets.iter().map(|&offset| form(pointer, offset, pointer));
    match op {
        Op::Unary(UnaryOp::Increment | UnaryOp::Decrement) => vec![uniform(cx, op, pointer, Operands::Pointer)],
        Op::Binary(BinaryOp::Add) => moves.chain(offsets.map(|offset| form(offset, pointer, pointer))).collect(),
        Op::Binary(BinaryOp::Subtract) => moves.chain([form(pointer, pointer, cx.special(Int64))]).collect(),
        _ => Vec::new(),
    }
}
