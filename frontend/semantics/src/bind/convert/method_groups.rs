//! Method groups as delegates and as function pointers (§10.8).
//!
//! The method is the one that a call with the delegate's parameters as arguments would choose. It must then accept
//! those arguments, and give its result, without any change of representation.

use rclr_syntax::Span;

use crate::bind::calls::{Receiver, Selection};
use crate::bind::{Argument, Binder, MethodGroup, Operand, pointer_signature};
use crate::bound::{Dispatch, Expr, ExprKind};
use crate::overloads::{self, Applicable, Candidate, Failure, Request};
use crate::{MethodRef, Param, RefKind, Signature, TypeId, TypeKind, WellKnownType};

impl<'c> Binder<'c> {
    /// Chooses a method for `parameters`. With a `target`, only methods whose result suits it take part.
    pub(super) fn select_for_delegate(
        &mut self,
        group: &MethodGroup,
        parameters: &[Param],
        target: Option<&Signature>,
    ) -> Result<Selection<'c>, Failure> {
        let stand_in =
            |param: &Param| Argument::passed(param.ref_kind, Expr::new(ExprKind::Default, param.ty, group.span));
        let mut arguments: Vec<_> = parameters.iter().map(stand_in).collect();
        let (cx, conversions) = (self.cx, self.conversions());
        let returns_suitably = |form: &Applicable| {
            let own = form.candidate.method().map(|method| cx.signature(method));
            own.zip(target).is_none_or(|(own, target)| match (own.return_ref, target.return_ref) {
                (RefKind::None, RefKind::None) => {
                    conversions.is_reference_or_identity(own.return_type, target.return_type)
                        || (cx.is_pointer(own.return_type)
                            && conversions.standard_implicit(own.return_type, target.return_type).is_some())
                }
                (own_ref, wanted) => own_ref == wanted && cx.is_identical(own.return_type, target.return_type),
            })
        };
        self.select(group, &mut arguments, Some(&returns_suitably))
    }

    /// Whether the chosen method takes each of the delegate's arguments just as it is.
    fn takes_unchanged(&self, selection: &Selection, target: &Signature) -> bool {
        let own = &selection.form.params[usize::from(selection.is_extension)..];
        own.iter().zip(&target.params).all(|(own, given)| match (given.ref_kind, own.ref_kind) {
            (RefKind::None, RefKind::None) => {
                self.conversions().is_reference_or_identity(given.ty, own.ty) || self.cx.is_pointer(given.ty)
            }
            (given, own) => given.is_by_ref() && own.is_by_ref(),
        })
    }

    fn select_compatible(&mut self, group: &MethodGroup, target: &Signature) -> Option<Selection<'c>> {
        let selection = self.select_for_delegate(group, &target.params, Some(target)).ok()?;
        self.takes_unchanged(&selection, target).then_some(selection)
    }

    pub(super) fn group_converts(&mut self, group: &MethodGroup, to: TypeId) -> bool {
        let cx = self.cx;
        cx.delegate_invoke(to).is_some_and(|invoke| self.select_compatible(group, cx.signature(invoke)).is_some())
    }

    pub(super) fn convert_group(&mut self, group: &MethodGroup, to: TypeId) -> Expr {
        let (cx, span) = (self.cx, group.span);
        let Some(invoke) = cx.delegate_invoke(to) else {
            let message = format!("`{}` is a method, which does not convert to `{}`", group.name, cx.display(to));
            let code = if cx.is_pointer(to) { 8787 } else { 428 };
            let diagnostic = rclr_syntax::Diagnostic::error(code, group.name_span, message);
            return self.fail_with(diagnostic.with_hint("to call it, add its arguments in parentheses"));
        };
        let Some(selection) = self.select_compatible(group, cx.signature(invoke)) else {
            return self.fail_to_select(group, cx.signature(invoke), to);
        };
        let Some((receiver, method, dispatch)) = self.delegate_target(group, &selection) else { return self.bad(span) };
        if !cx.conditional_symbols(method.def).is_empty() {
            return self.fail(
                1618,
                span,
                format!("no delegate can be made of the conditional method `{}`", group.name),
            );
        }
        if cx.has_attribute(method.def, WellKnownType::UnmanagedCallersOnlyAttribute) {
            return self.fail(8902, span, format!("`{}` is for unmanaged callers only; take its address", group.name));
        }
        if cx.is_unimplemented_partial(method.def) {
            return self.fail(762, span, format!("the partial method `{}` has no implementation", group.name));
        }
        Expr::new(ExprKind::MethodGroup { receiver: receiver.map(Box::new), method, dispatch }, to, span)
    }

    /// The object, boxed if need be, and the method that a delegate will hold.
    fn delegate_target(
        &mut self,
        group: &MethodGroup,
        selection: &Selection,
    ) -> Option<(Option<Expr>, MethodRef, Dispatch)> {
        let (cx, span) = (self.cx, group.span);
        let candidate = selection.form.candidate;
        let method = self.callee(candidate, span)?;
        if selection.is_extension {
            let Some(receiver) = group.receiver.value().filter(|_| self.takes_receiver(candidate)) else {
                return Some((None, method, Dispatch::Normal));
            };
            let parameter = selection.form.params[0].ty;
            if !cx.is_reference_type(parameter) {
                self.error(
                    1113,
                    span,
                    format!("no delegate can be made of `{}`, which extends a value type", group.name),
                );
                return None;
            }
            return Some((Some(self.convert(receiver.clone().into(), parameter)), method, Dispatch::Normal));
        }
        let (receiver, dispatch) = self.receiver_for(group.receiver.clone(), candidate.member, method.owner, span)?;
        match receiver {
            Some(value)
                if cx.may_be_ref_struct(value.ty)
                    || (cx.is_nullable(method.owner) && !cx.header(method.def).is_override()) =>
            {
                let code = if cx.is_nullable(value.ty) { 1728 } else { 123 };
                self.error(code, span, format!("a delegate cannot hold a `{}`", cx.display(value.ty)));
                None
            }
            Some(value) if !cx.is_reference_type(value.ty) || cx.is_type_param(value.ty) => {
                let holder = if cx.is_reference_type(method.owner) { method.owner } else { cx.object() };
                let method = if cx.is_nullable(method.owner) { cx.least_overridden_method(method) } else { method };
                Some((Some(value.convert(crate::bound::Conversion::Box, holder)), method, dispatch))
            }
            receiver => Some((receiver, method, dispatch)),
        }
    }

    fn fail_to_select(&mut self, group: &MethodGroup, target: &Signature, to: TypeId) -> Expr {
        let (cx, span, name) = (self.cx, group.span, group.name);
        match self.select_for_delegate(group, &target.params, None) {
            Err(Failure::Ambiguous(first, second)) => self.fail_as_ambiguous(first, second, span),
            Ok(selection) if self.takes_unchanged(&selection, target) => {
                self.fail(407, span, format!("`{name}` does not return what `{}` must", cx.display(to)))
            }
            Err(Failure::Rejected(rejected))
                if rejected.iter().any(|it| matches!(it.1, overloads::Rejection::Inference)) =>
            {
                self.fail(
                    411,
                    span,
                    format!("the type arguments of `{name}` cannot be inferred from `{}`", cx.display(to)),
                )
            }
            _ => {
                let stand_in =
                    |param: &Param| Argument::passed(param.ref_kind, Expr::new(ExprKind::Default, param.ty, span));
                let arguments: Vec<_> = target.params.iter().map(stand_in).collect();
                let request =
                    Request { type_args: &group.type_args, is_for_delegate: true, ..Request::new(&arguments) };
                if self.report_wrong_receiver(group, request) {
                    return self.bad(span);
                }
                let code = if cx.is_pointer(to) { 8757 } else { 123 };
                self.fail(
                    code,
                    group.name_span,
                    format!("no form of `{name}` has the parameters of `{}`", cx.display(to)),
                )
            }
        }
    }

    /// The signature, if all the methods of the nearest scope that has any agree on one.
    pub(super) fn group_signature(&mut self, group: &MethodGroup) -> Option<Signature> {
        let cx = self.cx;
        let construct = |candidate: Candidate| {
            let fits = candidate.type_params(cx).len() == group.type_args.len();
            Some(cx.signature(fits.then(|| candidate.construct(cx, &group.type_args))?.method()?).clone())
        };
        let mut signatures: Vec<Signature> = self.usable_methods(group).iter().copied().filter_map(construct).collect();
        for level in self.extension_methods(group) {
            if signatures.is_empty() {
                signatures.extend(level.into_iter().filter_map(|candidate| self.reduced_signature(group, candidate)));
            }
        }
        let first = signatures.pop()?;
        let same_param = |(a, b): (&Param, &Param)| a.ref_kind == b.ref_kind && cx.is_identical(a.ty, b.ty);
        let is_same = |other: &Signature| {
            (other.params.len(), other.return_ref) == (first.params.len(), first.return_ref)
                && cx.is_identical(other.return_type, first.return_type)
                && other.params.iter().zip(&first.params).all(same_param)
        };
        signatures.iter().all(is_same).then_some(first)
    }

    /// The signature of an extension method without its receiver, if the receiver alone decides its type arguments.
    fn reduced_signature(&mut self, group: &MethodGroup, candidate: Candidate) -> Option<Signature> {
        let cx = self.cx;
        let receiver = group.receiver.as_argument(group.span)?;
        let args = match group.type_args.is_empty() {
            true => self.infer_from_receiver(candidate, &receiver.value).into_iter().collect::<Option<_>>()?,
            false => Some(group.type_args.clone()).filter(|args| args.len() == candidate.type_params(cx).len())?,
        };
        let candidate = candidate.construct(cx, &args);
        let params = candidate.params(cx);
        self.implicit_conversion(&receiver.value, params[0].ty).filter(|kind| kind.suits_receiver())?;
        Some(Signature { params: params[1..].to_vec(), ..cx.signature(candidate.method()?).clone() })
    }

    /// The argument of `new D(value)`: a function, or another delegate.
    pub(in crate::bind) fn delegate_from(&mut self, value: Operand, to: TypeId, span: Span) -> Expr {
        let group = match value {
            Operand::MethodGroup(group) => (*group).clone(),
            Operand::Lambda(lambda) => return self.convert_lambda(&lambda, to),
            _ if value.is_error(self.cx) => return self.bad(span),
            Operand::Typed(delegate) if let Some(invoke) = self.cx.delegate_invoke(delegate.ty) => {
                MethodGroup::of(self.cx, Receiver::Value(Box::new(delegate)), invoke, span)
            }
            _ => return self.fail(149, value.span(), "a delegate is made from a method, a lambda or another delegate"),
        };
        let converted = self.convert_group(&group, to);
        match converted.kind {
            ExprKind::MethodGroup { receiver, method, dispatch } => {
                Expr::new(ExprKind::NewDelegate { receiver, method, dispatch }, to, span)
            }
            _ => converted,
        }
    }

    pub(super) fn address_converts(&mut self, group: &MethodGroup, to: TypeId) -> bool {
        let TypeKind::FunctionPointer(pointer) = self.cx.kind(to) else { return false };
        self.select_compatible(group, &pointer_signature(self.cx, pointer, group.span)).is_some()
    }

    pub(super) fn convert_address(&mut self, group: &MethodGroup, to: TypeId) -> Expr {
        let (cx, span, name) = (self.cx, group.span, group.name);
        let TypeKind::FunctionPointer(pointer) = cx.kind(to) else {
            let code = if cx.is_delegate(to) { 8811 } else { 8812 };
            return self.fail(
                code,
                span,
                format!("`&{name}` converts only to a function pointer, not to `{}`", cx.display(to)),
            );
        };
        let target = pointer_signature(cx, pointer, span);
        let Some(selection) = self.select_compatible(group, &target) else {
            return self.fail_to_select(group, &target, to);
        };
        let candidate = selection.form.candidate;
        if !cx.header(candidate.member).is_static() || (selection.is_extension && self.takes_receiver(candidate)) {
            return self.fail(8759, span, format!("only a static method has an address, and `{name}` is not one"));
        }
        let is_unmanaged = cx.has_attribute(candidate.member, WellKnownType::UnmanagedCallersOnlyAttribute);
        if is_unmanaged == (pointer.convention == crate::CallingConvention::Managed) {
            return self.fail(
                8786,
                span,
                format!("`{name}` does not have the calling convention of `{}`", cx.display(to)),
            );
        }
        let Some((_, method, dispatch)) = self.delegate_target(group, &selection) else { return self.bad(span) };
        let constrained_to = if let Dispatch::Constrained(ty) = dispatch { Some(ty) } else { None };
        Expr::new(ExprKind::FunctionAddress { method, constrained_to }, to, span)
    }
}
