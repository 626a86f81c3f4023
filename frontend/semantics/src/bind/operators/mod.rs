//! Operators (§12.4).
//!
//! An operator is resolved like a call. The candidates are those that the operands' types declare; failing these, the
//! ones that the language predefines; failing those too, extension operators. Each is described by a [`Candidate`],
//! and ordinary overload resolution picks the best.

mod assignment;
mod binary;
mod coalesce;
mod conditional;
mod futile;
mod literal;
mod logical;
mod predefined;
mod range;
mod tuple_equality;
mod unary;
mod user_defined;

pub(crate) use binary::overloadable;
pub(crate) use conditional::UnboundConditional;
use rclr_syntax::Span;
use smallvec::SmallVec;
pub(crate) use tuple_equality::bind_to_placeholder;

use crate::bind::{Best, Binder, Operand};
use crate::bound::*;
use crate::constants::{FoldError, Folded};
use crate::{Compilation, Constant, SpecialType, TypeId};

/// An operator as written, before overload resolution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Op {
    Unary(UnaryOp),
    Binary(BinaryOp),
    /// `operator true` or `operator false`.
    Truth(bool),
}

/// One meaning that an operator could have.
#[derive(Clone, Debug)]
struct Candidate {
    params: SmallVec<[TypeId; 2]>,
    result: TypeId,
    operands: Operands,
    is_lifted: bool,
}

impl Candidate {
    fn new(params: &[TypeId], result: TypeId, operands: Operands) -> Self {
        Self { params: params.into(), result, operands, is_lifted: false }
    }

    /// The same operator over nullable operands (§12.4.8), if it has such a form.
    fn lifted(&self, cx: &Compilation, op: Op) -> Option<Self> {
        let can_lift = |ty: TypeId| cx.is_non_nullable_value_type(ty) && !cx.may_be_ref_struct(ty);
        let result = match op {
            Op::Truth(_) => return None,
            Op::Binary(op) if op.is_equality() && self.params[0] != self.params[1] => return None,
            Op::Binary(op) if op.is_comparison() => Some(self.result).filter(|&result| result == cx.bool())?,
            _ => can_lift(self.result).then(|| cx.nullable_of(self.result))?,
        };
        let params = self.params.iter().map(|&ty| can_lift(ty).then(|| cx.nullable_of(ty))).collect::<Option<_>>()?;
        Some(Self { params, result, operands: self.operands, is_lifted: true })
    }

    fn is_user_defined(&self) -> bool {
        matches!(self.operands, Operands::UserDefined { .. })
    }
}

impl AsRef<[TypeId]> for Candidate {
    fn as_ref(&self) -> &[TypeId] {
        &self.params
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Unresolved {
    NoneApplies,
    Ambiguous,
    AmbiguousDeclared,
    /// The choice would be made at run time.
    Dynamic,
}

type Resolution = Result<Candidate, Unresolved>;

impl Binder<'_> {
    fn resolve_operator(&mut self, op: Op, operands: &[&Operand]) -> Resolution {
        self.resolve_own_operator(op, operands).or_else(|failure| self.extension_operator(op, operands).ok_or(failure))
    }

    /// Resolves an operator without regard to extensions.
    fn resolve_own_operator(&mut self, op: Op, operands: &[&Operand]) -> Resolution {
        if let Some(obvious) = predefined::obvious(self.cx, op, operands) {
            return Ok(obvious);
        }
        if operands.iter().any(|operand| operand.ty(self.cx) == Some(TypeId::DYNAMIC)) {
            return Err(Unresolved::Dynamic);
        }
        let declared = self.declared_operators(op, operands);
        let mut candidates = if declared.is_empty() { self.predefined_operators(op, operands) } else { declared };
        match self.best_signature(operands, &candidates) {
            Best::One(index) => Ok(candidates.swap_remove(index)),
            Best::None => Err(Unresolved::NoneApplies),
            Best::Ambiguous { .. } if candidates[0].is_user_defined() => Err(Unresolved::AmbiguousDeclared),
            Best::Ambiguous { .. } => Err(Unresolved::Ambiguous),
        }
    }

    /// Gives a type to an operand that would only have used a target type to do better; an operator supplies none.
    fn settle(&mut self, operand: Operand) -> Operand {
        match operand {
            Operand::Conditional(_) | Operand::Switch(_) | Operand::StackAlloc(_) => self.natural(operand).into(),
            _ => operand,
        }
    }

    fn operator_of(&self, chosen: &Candidate) -> Operator {
        Operator { operands: chosen.operands, is_checked: self.is_checked(), is_lifted: chosen.is_lifted }
    }

    /// The value of an operation of type `ty` on constants, after reporting why there is none.
    fn folded_value(&mut self, fold: impl Fn(bool) -> Folded, ty: TypeId, span: Span) -> Result<Option<Constant>, ()> {
        let special = self.cx.special_type(ty);
        // What overflows 32 bits may fit a native integer, so it is left for run time.
        let is_native = matches!(special, Some(SpecialType::IntPtr | SpecialType::UIntPtr));
        match fold(is_native || self.constants_are_checked()) {
            Ok(value) => return Ok(Some(value)),
            Err(FoldError::NotConstant) => return Ok(None),
            Err(FoldError::Overflow) if is_native => return Ok(None),
            Err(FoldError::DivisionByZero) => self.error(20, span, "this divides by a constant zero"),
            Err(FoldError::TooLong) => {
                self.error(
                    8095,
                    span,
                    format!("this constant has more than {} characters", crate::constants::LONGEST_STRING),
                );
            }
            Err(FoldError::Overflow) if special == Some(SpecialType::Decimal) => {
                self.error(463, span, "the value of this constant expression is too large for a `decimal`");
            }
            Err(FoldError::Overflow) => {
                let message =
                    format!("the value of this constant expression does not fit in `{}`", self.cx.display(ty));
                self.error_with_hint(
                    if self.cx.is_enum(ty) { 221 } else { 220 },
                    span,
                    message,
                    "use a wider type, or write `unchecked(...)` to wrap around",
                );
            }
        }
        Err(())
    }
}
