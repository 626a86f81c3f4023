//! Calls. The checker does not look into the callee: it assumes the worst that the signature allows.

use smallvec::SmallVec;

use super::reach::Limit;
use super::{Checker, LocalReach, Reach};
use crate::bound::*;
use crate::{Compilation, MethodId, MethodKind, MethodRef, Param, ParamFlags, RefKind, WellKnownType};

/// A call of a method, constructor, accessor or operator.
pub(super) struct Invocation<'e, 'c> {
    method: MethodId,
    receiver: Option<&'e Expr>,
    pub inputs: SmallVec<[(&'e Expr, &'c Param); 4]>,
    pub returns_by_ref: bool,
    whole: &'e Expr,
}

impl<'e, 'c> Invocation<'e, 'c> {
    pub fn of(cx: &'c Compilation, whole: &'e Expr) -> Option<Self> {
        let new = |method: MethodRef, receiver, values: &mut dyn Iterator<Item = (usize, &'e Expr)>| {
            let signature = cx.signature(method);
            let inputs = values.filter_map(|(index, value)| Some((value, signature.params.get(index)?))).collect();
            Invocation {
                method: method.def,
                receiver,
                inputs,
                returns_by_ref: signature.return_ref != RefKind::None,
                whole,
            }
        };
        let call = |method, receiver, arguments: &'e [Argument]| {
            new(method, receiver, &mut arguments.iter().map(|argument| (argument.parameter, &argument.value)))
        };
        let operator = |method, operands: &[&'e Expr]| new(method, None, &mut operands.iter().copied().enumerate());
        Some(match &whole.kind {
            ExprKind::Call(it) => call(it.method, it.receiver.as_ref(), &it.arguments),
            ExprKind::Property(it) => call(it.getter.or(it.setter)?, it.receiver.as_ref(), &it.arguments),
            ExprKind::New { constructor, arguments } => call(*constructor, None, arguments),
            ExprKind::Convert { operand, conversion: Conversion::UserDefined { method, .. }, .. }
            | ExprKind::Unary {
                operand,
                operator: Operator { operands: Operands::UserDefined { method, .. }, .. },
                ..
            } => operator(*method, &[operand]),
            ExprKind::Binary {
                left,
                right,
                operator: Operator { operands: Operands::UserDefined { method, .. }, .. },
                ..
            } => operator(*method, &[left, right]),
            _ => return None,
        })
    }
}

/// What a parameter's declaration promises about its argument.
#[derive(Clone, Copy)]
pub(super) struct Passing {
    pub ref_kind: RefKind,
    pub is_scoped: bool,
    /// Marked `[UnscopedRef]`, which widens the reference's reach by one step.
    pub is_unscoped: bool,
}

impl Passing {
    /// Of a lambda's parameter, which has no symbol.
    pub fn of_local(local: &Local) -> Passing {
        Passing { ref_kind: local.ref_kind, is_scoped: local.is_scoped, is_unscoped: false }
    }

    /// How far the callee may let the parameter travel.
    pub fn inside(self) -> LocalReach {
        let (reference, value) = match self.ref_kind {
            RefKind::None if self.is_scoped => (Reach::FUNCTION, Reach::FUNCTION),
            RefKind::None => (Reach::FUNCTION, Reach::ANYWHERE),
            RefKind::Out if self.is_unscoped => (Reach::RETURN, Reach::RETURN),
            RefKind::Out => (Reach::FUNCTION, Reach::RETURN),
            _ if self.is_scoped => (Reach::FUNCTION, Reach::ANYWHERE),
            _ if self.is_unscoped => (Reach::ANYWHERE, Reach::ANYWHERE),
            _ => (Reach::RETURN, Reach::ANYWHERE),
        };
        LocalReach { reference, value }
    }
}

impl Checker<'_> {
    pub(super) fn passing(&self, param: &Param) -> Passing {
        let may_matter = param.ref_kind != RefKind::None || param.is_params();
        let is_unscoped = may_matter && self.cx.has_attribute(param.id, WellKnownType::UnscopedRefAttribute);
        let is_scoped = param.flags.contains(ParamFlags::SCOPED) || param.is_params() && !is_unscoped;
        Passing { ref_kind: param.ref_kind, is_scoped, is_unscoped }
    }

    /// The receiver and each argument, with how it is passed. A struct's `this` is a `scoped ref` parameter.
    fn passed<'e>(&self, call: &Invocation<'e, '_>) -> impl Iterator<Item = (&'e Expr, Passing)> {
        let receiver = call.receiver.filter(|receiver| !self.cx.is_reference_type(receiver.ty)).map(|receiver| {
            let is_unscoped = self.has_unscoped_this(call.method);
            let ref_kind = match self.cx.method(call.method).kind {
                MethodKind::Constructor => RefKind::Out,
                _ if self.cx.is_readonly_struct(receiver.ty) || self.cx.is_readonly_method(call.method) => RefKind::In,
                _ => RefKind::Ref,
            };
            (receiver, Passing { ref_kind, is_scoped: !is_unscoped, is_unscoped: false })
        });
        receiver.into_iter().chain(call.inputs.iter().map(|&(value, param)| (value, self.passing(param))))
    }

    /// The limits of everything that the callee may let travel as far as `needed`.
    fn escaping<'e>(&self, call: &Invocation<'e, '_>, needed: Reach) -> Vec<Limit<'e>> {
        let mut limits = Vec::new();
        for (argument, passing) in self.passed(call) {
            let inside = passing.inside();
            if passing.ref_kind != RefKind::Out && inside.value <= needed {
                limits.push(self.value_reach(argument));
            }
            if inside.reference <= needed {
                limits.push(self.reference_reach(argument));
            }
        }
        limits
    }

    /// The limits of whatever the result, or a reference to it, could have been made from.
    pub(super) fn result_limits<'e>(&self, call: &Invocation<'e, '_>, of_reference: bool) -> Vec<Limit<'e>> {
        if !call.returns_by_ref || !self.cx.may_be_ref_struct(call.whole.ty) {
            return self.escaping(call, Reach::RETURN);
        }
        // No field can refer to a ref struct, so a reference to one is one of those passed in.
        let candidates = self.passed(call).filter(|(argument, passing)| {
            passing.inside().reference <= Reach::RETURN && self.cx.may_be_ref_struct(argument.ty)
        });
        candidates.map(|(it, _)| if of_reference { self.reference_reach(it) } else { self.value_reach(it) }).collect()
    }

    /// The callee could store any argument in a ref struct that it may write to, so each must last as long as that.
    pub(super) fn check_arguments(&mut self, call: &Invocation) {
        let mut arguments = call.receiver.into_iter().chain(call.inputs.iter().map(|&(value, _)| value));
        if !arguments.any(|argument| self.cx.may_be_ref_struct(argument.ty)) {
            return;
        }
        let is_written = |(argument, passing): &(&Expr, Passing)| {
            matches!(passing.ref_kind, RefKind::Ref | RefKind::Out)
                && self.cx.may_be_ref_struct(argument.ty)
                && !matches!(argument.kind, ExprKind::Discard | ExprKind::Handler(_))
        };
        for (target, passing) in self.passed(call).filter(is_written).collect::<Vec<_>>() {
            let free = Limit::of_value(Reach::ANYWHERE, target);
            let source = free.narrowest(self.escaping(call, passing.inside().value));
            match self.declared_by(target) {
                Some(id) => self.initialize(id, source.reach),
                // A temporary receiver is gone before anything stored in it could be missed.
                None if matches!(target.kind, ExprKind::New { .. } | ExprKind::Call(_) | ExprKind::Property(_)) => {}
                None => self.require(source, self.value_reach(target).reach),
            }
        }
    }
}
