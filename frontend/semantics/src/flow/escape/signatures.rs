//! A caller trusts the `scoped` of the signature that it sees, so whatever stands in for that signature must keep the
//! promise: an override, or the target of a delegate.

use rclr_syntax::{Diagnostic, Name, Span};

use super::Checker;
use super::calls::Passing;
use crate::bound::Expr;
use crate::{MethodId, MethodRef, RefKind, Signature};

impl Checker<'_> {
    pub(super) fn check_override(&self, method: MethodId) {
        let cx = self.cx;
        if let Some(overridden) = cx.overridden_method(cx.method_ref(method)) {
            let actual = self.parameters_of(cx.method_signature(method));
            self.check_promises(8987, cx.signature(overridden), actual, cx.header(method).span);
        }
    }

    pub(super) fn check_method_group(&self, delegate: &Expr, method: MethodRef) {
        let Some(promised) = self.cx.delegate_invoke(delegate.ty).map(|invoke| self.cx.signature(invoke)) else {
            return;
        };
        let actual = self.cx.signature(method);
        // An extension method has its receiver first.
        let receivers = actual.params.len().saturating_sub(promised.params.len());
        self.check_promises(8986, promised, self.parameters_of(actual).skip(receivers), delegate.span);
    }

    fn parameters_of(&self, signature: &Signature) -> impl Iterator<Item = (Name, Passing)> {
        signature.params.iter().map(|param| (param.name, self.passing(param)))
    }

    fn check_promises(
        &self,
        code: u16,
        promised: &Signature,
        actual: impl Iterator<Item = (Name, Passing)>,
        span: Span,
    ) {
        let is_stack_only = |ty| self.cx.may_be_ref_struct(ty);
        let has_way_out = promised.return_ref != RefKind::None
            || is_stack_only(promised.return_type)
            || promised
                .params
                .iter()
                .any(|it| matches!(it.ref_kind, RefKind::Ref | RefKind::Out) && is_stack_only(it.ty));
        for (param, (name, kept)) in promised.params.iter().zip(actual).filter(|_| has_way_out) {
            let (promise, kept) = (self.passing(param).inside(), kept.inside());
            if kept.reference < promise.reference || kept.value < promise.value && is_stack_only(param.ty) {
                let message = format!("`{name}` must be `scoped`, as callers have been told that it is");
                self.cx.report(Diagnostic::error(code, span, message));
            }
        }
    }
}
