//! Invocation (§12.8.10): methods, delegates, function pointers and constructors.

mod arguments;
mod errors;
mod extensions;
mod group;

pub(super) use arguments::Site;
pub(super) use errors::Callee;
pub(crate) use group::{MethodGroup, Receiver};
use rclr_syntax::{Name, Span, ast};

use super::names::MemberName;
use super::{Argument, Binder, Operand, pointer_signature};
use crate::bound::{self, Call, Conversion, Dispatch, Expr, ExprKind};
use crate::overloads::{self, Applicable, Best, Candidate, Failure, Request};
use crate::{Compilation, MethodId, MethodKind, MethodRef, TypeId, TypeKind};

/// The method of a group that some arguments mean.
pub(super) struct Selection<'c> {
    pub form: Applicable<'c>,
    /// The receiver counts as the first argument.
    pub is_extension: bool,
}

impl<'c> Binder<'c> {
    pub(super) fn bind_call(
        &mut self,
        target: &'static ast::Expr,
        parenthesis: Span,
        arguments: &'static [ast::Argument],
        span: Span,
    ) -> Expr {
        let callee = match (&target.kind, arguments) {
            (ast::ExprKind::Name(name), [only]) if name.ident.name == "nameof" && !self.is_declared(name) => {
                return self.bind_nameof(&only.value, span);
            }
            (ast::ExprKind::Name(name), _) => self.bind_simple_name(name, true),
            (ast::ExprKind::Member { target: left, name }, _) => self.bind_member_access(left, name, true, target.span),
            (ast::ExprKind::PointerMember { target: left, name }, _) => {
                super::Meaning::Value(self.bind_pointer_member(left, name, true, target.span))
            }
            _ => self.bind_meaning(target),
        };
        let callee = match callee {
            super::Meaning::Type(ty, at) if !ty.is_error() => {
                let message = format!("`{}` is a type, so it cannot be called", self.cx.display(ty));
                self.fail_with(rclr_syntax::Diagnostic::error(1955, at, message).with_hint("is `new` missing?")).into()
            }
            other => self.value_of(other),
        };
        let arguments = self.bind_arguments(arguments);
        self.invoke(callee, Some(parenthesis), arguments, span)
    }

    /// `[CallerLineNumber]` is the line of the opening parenthesis, where the source has one.
    fn invoke(&mut self, callee: Operand, parenthesis: Option<Span>, arguments: Vec<Argument>, span: Span) -> Expr {
        let cx = self.cx;
        let callee = match self.readable(callee) {
            Operand::MethodGroup(group) => {
                return self.call_group(std::rc::Rc::unwrap_or_clone(group), parenthesis, arguments, span);
            }
            other if other.ty(cx).is_none() => {
                return self.fail(149, other.span(), "only a method or a delegate can be called");
            }
            other => self.natural(other),
        };
        match cx.kind(callee.ty) {
            _ if let Some(invoke) = cx.delegate_invoke(callee.ty) => {
                let at = callee.span;
                self.call_group(
                    MethodGroup::of(cx, Receiver::Value(Box::new(callee)), invoke, at),
                    parenthesis,
                    arguments,
                    span,
                )
            }
            TypeKind::FunctionPointer(pointer) => self.call_pointer(callee, pointer, arguments, span),
            TypeKind::Dynamic => self.fail_on_dynamic(span),
            TypeKind::Error => self.abandon(arguments, span),
            _ => self.fail(149, callee.span, format!("a value of type `{}` cannot be called", cx.display(callee.ty))),
        }
    }

    fn call_group(
        &mut self,
        group: MethodGroup,
        parenthesis: Option<Span>,
        mut arguments: Vec<Argument>,
        span: Span,
    ) -> Expr {
        if arguments.iter().any(|it| it.value.ty(self.cx) == Some(TypeId::DYNAMIC)) {
            return self.fail_on_dynamic(span);
        }
        let written = arguments.len();
        let selection = match self.select(&group, &mut arguments, None) {
            Ok(selection) => selection,
            Err(failure) => {
                let request = Request {
                    type_args: &group.type_args,
                    has_receiver: arguments.len() > written,
                    ..Request::new(&arguments)
                };
                self.report_failure(Callee::Group(&group), failure, request, group.name_span);
                return self.bad(span);
            }
        };
        let candidate = selection.form.candidate;
        let Some(method) = self.callee(candidate, group.span) else { return self.bad(span) };
        let (mut receiver, dispatch) = match selection.is_extension {
            true => {
                self.settle_extension_receiver(group.receiver, &mut arguments[0]);
                (None, Dispatch::Normal)
            }
            false => match self.receiver_for(group.receiver, candidate.member, method.owner, group.span) {
                Some(found) => found,
                None => return self.abandon(arguments, span),
            },
        };
        receiver.iter().for_each(|value| self.check_needs_no_box(value, method));
        let site = arguments::Site {
            receiver: &mut receiver,
            is_extension: selection.is_extension,
            span: parenthesis.unwrap_or(group.name_span),
        };
        let arguments = self.pass_arguments(&selection.form, arguments, site);
        let call = Call { receiver, method, arguments, dispatch };
        self.require_unsafe_for(Expr::new(ExprKind::Call(Box::new(call)), self.cx.signature(method).return_type, span))
    }

    /// A method that a struct only inherits runs on a box, and a ref struct cannot be put in one.
    fn check_needs_no_box(&mut self, receiver: &Expr, method: MethodRef) {
        let cx = self.cx;
        let ty = if let ExprKind::Convert { operand, conversion: Conversion::Box, .. } = &receiver.kind {
            operand.ty
        } else {
            receiver.ty
        };
        let code = match cx.is_interface(method.owner) {
            true if !cx.header(method.def).is_dispatched() => 9246,
            false if cx.is_class(method.owner) => 29,
            _ => return,
        };
        if cx.may_be_ref_struct(ty) {
            let message = format!(
                "`{}` would need a `{}` to be boxed, which a ref struct cannot be",
                cx.display_method(method),
                cx.display(ty)
            );
            self.error(code, receiver.span, message);
        }
    }

    /// Resolves among the group's own methods, and failing that among extension methods (§12.8.10.3). If the outcome
    /// concerns an extension method, the receiver has been put in front of the arguments.
    pub(super) fn select(
        &mut self,
        group: &MethodGroup,
        arguments: &mut Vec<Argument>,
        suits_delegate: Option<&dyn Fn(&Applicable) -> bool>,
    ) -> Result<Selection<'c>, Failure> {
        let (cx, within) = (self.cx, self.context.names.ty);
        let resolve = |binder: &mut Self, candidates: &[Candidate], arguments: &[Argument], has_receiver| {
            let request = Request {
                arguments,
                type_args: &group.type_args,
                has_receiver,
                is_for_delegate: suits_delegate.is_some(),
            };
            let suits = |form: &Applicable| suits_delegate.is_none_or(|suits| suits(form));
            let is_visible =
                |form: &Applicable| form.candidate.type_args.iter().all(|&ty| cx.is_type_accessible(ty, within));
            let mut form = overloads::resolve_among(binder, candidates, request, &suits)?;
            if !is_visible(&form) {
                form = overloads::resolve_among(binder, candidates, request, &|it| suits(it) && is_visible(it))
                    .unwrap_or(form);
            }
            Ok(Selection { form, is_extension: has_receiver })
        };
        let own = match resolve(self, &self.usable_methods(group), arguments, false) {
            Err(Failure::Rejected(rejected)) => rejected,
            decided => return decided,
        };
        let levels = self.extension_methods(group);
        let Some(receiver) = group.receiver.as_argument(group.span).filter(|_| !levels.is_empty()) else {
            return Err(Failure::Rejected(own));
        };
        arguments.insert(0, receiver);
        let mut all_rejected = Vec::new();
        for level in levels {
            match resolve(self, &level, arguments, true) {
                Err(Failure::Rejected(rejected)) => all_rejected.extend(rejected),
                decided => return decided,
            }
        }
        if group.methods.is_empty() {
            return Err(Failure::Rejected(all_rejected));
        }
        arguments.remove(0);
        Err(Failure::Rejected(own))
    }

    /// The method that a call of `candidate` really calls.
    pub(super) fn callee(&mut self, candidate: Candidate, span: Span) -> Option<MethodRef> {
        let (cx, method) = (self.cx, candidate.method()?);
        if cx.header(method.def).name == "Finalize"
            && cx.is_special(cx.least_overridden_method(method).owner, crate::SpecialType::Object)
        {
            self.error(245, span, "only the garbage collector calls a finalizer");
            return None;
        }
        if cx.header(method.def).has(crate::SymbolFlags::VARARG) {
            self.report(rclr_syntax::Diagnostic::unsupported(span, "methods that take `__arglist`"));
        }
        if method.type_args.iter().any(|&ty| !cx.is_type_accessible(ty, self.context.names.ty)) {
            self.report_inaccessible(candidate, span);
        }
        let takes_pointers = |ty| cx.is_pointer(cx.array_element(ty).unwrap_or(ty));
        if !self.context.is_unsafe && cx.signature(method).params.iter().any(|param| takes_pointers(param.ty)) {
            self.require_unsafe(span);
        }
        self.check_obsolete(candidate.member, span);
        Some(if candidate.is_in_extension_block(cx) { cx.extension_implementation(method) } else { method })
    }

    fn call_pointer(
        &mut self,
        pointer: Expr,
        kind: &crate::FunctionPointer,
        arguments: Vec<Argument>,
        span: Span,
    ) -> Expr {
        let cx = self.cx;
        let signature = pointer_signature(cx, kind, span);
        if signature.params.len() != arguments.len() {
            return self.fail(
                8756,
                span,
                format!("`{}` does not take {} arguments", cx.display(pointer.ty), arguments.len()),
            );
        }
        if let Some(name) = arguments.iter().find_map(|it| it.name) {
            return self.fail(8904, name.span, "the parameters of a function pointer have no names");
        }
        // Overload resolution wants a method, so the pointer's signature is given one.
        let Some(owner) = self.context.names.ty else { return self.bad(span) };
        let header =
            crate::Header::synthesized(owner, "Invoke", crate::Accessibility::Public, crate::SymbolFlags::STATIC, span);
        let method = cx.new_method(header, MethodKind::Ordinary, Vec::new());
        cx.set_signature(method, signature);
        let call =
            self.call_group(MethodGroup::of(cx, Receiver::None, cx.method_ref(method), span), None, arguments, span);
        let ExprKind::Call(parts) = call.kind else { return call };
        Expr::new(ExprKind::PointerCall { pointer: Box::new(pointer), arguments: parts.arguments }, call.ty, span)
    }

    /// The constructor that `new ty(arguments)` calls.
    pub(super) fn resolve_constructor(
        &mut self,
        ty: TypeId,
        arguments: Vec<Argument>,
        span: Span,
    ) -> Option<(MethodRef, Vec<bound::Argument>)> {
        self.resolve_constructor_through(ty, Some(ty), arguments, span)
    }

    /// A protected constructor is accessible to `base(...)`, which has no `through`, but not to `new`.
    pub(super) fn resolve_constructor_through(
        &mut self,
        ty: TypeId,
        through: Option<TypeId>,
        arguments: Vec<Argument>,
        span: Span,
    ) -> Option<(MethodRef, Vec<bound::Argument>)> {
        let (accessible, hidden): (Vec<_>, Vec<_>) =
            self.cx.constructors(ty).map(Candidate::from).partition(|&it| self.can_access(it, through));
        let request = Request::new(&arguments);
        let form = match overloads::resolve(self, &accessible, request) {
            Ok(form) => form,
            Err(failure) => {
                match overloads::resolve(self, &hidden, request) {
                    Ok(form) if matches!(failure, Failure::Rejected(_)) => {
                        self.report_inaccessible(form.candidate, span)
                    }
                    Err(other) if accessible.is_empty() => {
                        self.report_failure(Callee::Constructor(ty), other, request, span)
                    }
                    _ => self.report_failure(Callee::Constructor(ty), failure, request, span),
                }
                return None;
            }
        };
        let constructor = self.callee(form.candidate, span)?;
        Some((constructor, self.pass_plain_arguments(&form, arguments, span)))
    }

    /// Gives up on a call whose error has been reported.
    pub(super) fn abandon(&mut self, arguments: Vec<Argument>, span: Span) -> Expr {
        arguments.into_iter().for_each(|argument| self.discard(argument.value));
        self.bad(span)
    }
}

/// Calls that the language makes on the user's behalf: `GetEnumerator`, `Add`, `Select` and so on.
impl Binder<'_> {
    /// `receiver.name<type_args>(arguments)`
    pub(super) fn call_member(
        &mut self,
        receiver: Expr,
        name: Name,
        type_args: &[TypeId],
        arguments: Vec<Argument>,
        span: Span,
    ) -> Expr {
        let callee = self.invoked_member(Receiver::Value(Box::new(receiver)), name, type_args, span);
        self.invoke(callee, None, arguments, span)
    }

    pub(super) fn call_static(
        &mut self,
        ty: TypeId,
        name: Name,
        type_args: &[TypeId],
        arguments: Vec<Argument>,
        span: Span,
    ) -> Expr {
        let callee = self.invoked_member(Receiver::Type(ty), name, type_args, span);
        self.invoke(callee, None, arguments, span)
    }

    fn invoked_member(&mut self, receiver: Receiver, name: Name, type_args: &[TypeId], span: Span) -> Operand {
        self.member_named(receiver, MemberName { name, type_args, is_invoked: true, span }, span)
    }

    /// As [`Self::call_member`], if there is such a method. Otherwise reports nothing.
    pub(super) fn try_call_member(
        &mut self,
        receiver: Expr,
        name: Name,
        type_args: &[TypeId],
        arguments: Vec<Argument>,
        span: Span,
    ) -> Option<Expr> {
        let group = MethodGroup { may_extend: true, ..self.instance_group(receiver, name, type_args, span) };
        self.try_call(group, arguments)
    }

    /// As [`Self::try_call_member`], without extension methods.
    pub(super) fn try_call_instance(
        &mut self,
        receiver: Expr,
        name: Name,
        type_args: &[TypeId],
        arguments: Vec<Argument>,
        span: Span,
    ) -> Option<Expr> {
        self.try_call(self.instance_group(receiver, name, type_args, span), arguments)
    }

    fn instance_group(&self, receiver: Expr, name: Name, type_args: &[TypeId], span: Span) -> MethodGroup {
        let query = super::names::Query { name, arity: type_args.len(), is_invoked: true, through: Some(receiver.ty) };
        let methods = self.lookup(receiver.ty, query).members.into_iter().filter(|it| it.method().is_some()).collect();
        let (receiver, type_args) = (Receiver::Value(Box::new(receiver)), type_args.to_vec());
        MethodGroup { name, type_args, methods, receiver, may_extend: false, name_span: span, span }
    }

    fn try_call(&mut self, group: MethodGroup, arguments: Vec<Argument>) -> Option<Expr> {
        let span = group.span;
        let has_candidates = !group.methods.is_empty() || !self.extension_methods(&group).is_empty();
        has_candidates.then(|| self.attempt(|binder| binder.call_group(group, None, arguments, span)))?
    }

    /// A call of a method that is already chosen, with arguments that already have the right types.
    pub(super) fn call_method(&self, receiver: Option<Expr>, method: MethodRef, values: Vec<Expr>, span: Span) -> Expr {
        let signature = self.cx.signature(method);
        let mut arguments = bound::Argument::positional(values);
        arguments.iter_mut().zip(&signature.params).for_each(|(argument, param)| argument.ref_kind = param.ref_kind);
        let call = Call { receiver, method, arguments, dispatch: Dispatch::Normal };
        Expr::new(ExprKind::Call(Box::new(call)), signature.return_type, span)
    }

    pub(super) fn resolve_quietly(&mut self, methods: &[MethodRef], arguments: &[Argument]) -> Option<MethodRef> {
        let candidates: Vec<_> = methods.iter().copied().map(Candidate::from).collect();
        overloads::resolve(self, &candidates, Request::new(arguments)).ok()?.candidate.method()
    }

    /// Chooses among operators, each given as its parameter types.
    pub(super) fn best_signature(&mut self, operands: &[&Operand], signatures: &[impl AsRef<[TypeId]>]) -> Best {
        let signatures: Vec<_> = signatures.iter().map(AsRef::as_ref).collect();
        overloads::best_signature(self, operands, &signatures)
    }

    pub(super) fn is_applicable(&mut self, operands: &[&Operand], types: &[TypeId]) -> bool {
        operands.iter().zip(types).all(|(operand, &ty)| self.implicit_conversion(operand, ty).is_some())
    }
}

impl Compilation {
    /// Whether a call at `span` is left out, arguments and all: the method is `[Conditional]` on symbols that are not
    /// defined in that file, or is a partial method that no part implements.
    pub fn is_call_omitted(&self, method: MethodId, span: Span) -> bool {
        if !self.is_void(self.method_signature(method).return_type) {
            return false;
        }
        let conditions = self.conditional_symbols(method);
        let is_defined = |symbol: &String| self.is_defined(symbol, span);
        self.is_unimplemented_partial(method) || !(conditions.is_empty() || conditions.iter().any(is_defined))
    }
}
