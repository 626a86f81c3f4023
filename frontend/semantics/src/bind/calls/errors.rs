//! Explaining a failed overload resolution, by the candidate that came closest.

use rclr_syntax::{Diagnostic, Span};

use super::MethodGroup;
use crate::bind::{Argument, Binder, Operand};
use crate::bound::Expr;
use crate::inference::target_signature;
use crate::overloads::{self, Candidate, Failure, Rejection, Request};
use crate::{Param, RefKind, TypeId};

/// What was being called.
#[derive(Clone, Copy)]
pub(in crate::bind) enum Callee<'a> {
    Group(&'a MethodGroup),
    Constructor(TypeId),
    Indexer,
}

impl Rejection {
    fn closeness(&self) -> (u8, isize) {
        match self {
            Self::Constraints(_) => (8, 0),
            Self::Arguments(unsuited) => (7, -(unsuited.len() as isize)),
            Self::Inference => (6, 0),
            Self::Repeated(_) => (5, 0),
            Self::UnknownName(_) => (4, 0),
            Self::OutOfPosition(_) => (3, 0),
            Self::Missing(_) => (2, 0),
            Self::TooManyArguments => (1, 0),
            Self::TypeArgumentCount => (0, 0),
        }
    }
}

impl Binder<'_> {
    pub(in crate::bind) fn report_failure(&mut self, callee: Callee, failure: Failure, request: Request, span: Span) {
        let cx = self.cx;
        if request.arguments.iter().any(|it| it.value.is_error(cx))
            || request.type_args.iter().any(|&ty| cx.has_error(ty))
        {
            return;
        }
        let mut rejected = match failure {
            Failure::Ambiguous(first, second) => return drop(self.fail_as_ambiguous(first, second, span)),
            Failure::Rejected(rejected) => rejected,
        };
        if let Callee::Group(group) = callee {
            if self.report_wrong_receiver(group, request) {
                return;
            }
            if request.has_receiver && !self.keep_relevant_extensions(&mut rejected, &request.arguments[0].value) {
                return drop(self.fail_on_missing_member(group, None));
            }
        }
        let has_errors =
            |it: &Argument| matches!(&it.value, Operand::Lambda(lambda) if self.report_lambda_errors(lambda));
        if request.arguments.iter().any(has_errors) {
            return;
        }
        let gap =
            rejected.iter().find_map(|it| Some((it.0, cx.lacks_overloads(it.0.member, request.arguments.len())?)));
        if let Some((candidate, false)) = gap {
            let what = format!("this overload of the .NET method `{}`", cx.header(candidate.member).name);
            return self.report(Diagnostic::unsupported(span, what));
        }
        let reported = self.diagnostics.len();
        self.report_closest(callee, rejected, request, span);
        if let Some(error) = self.diagnostics.get_mut(reported).filter(|_| gap.is_some()) {
            error.hint = Some(".NET has more overloads of this than rclr has yet, and one of those may fit".to_owned());
        }
    }

    fn report_closest(&mut self, callee: Callee, rejected: Vec<(Candidate, Rejection)>, request: Request, span: Span) {
        let lacking = rejected.iter().filter(|it| matches!(it.1, Rejection::Missing(_))).count();
        match rejected.into_iter().rev().max_by_key(|it| it.1.closeness()) {
            Some((candidate, rejection)) if lacking < 2 || !matches!(rejection, Rejection::Missing(_)) => {
                self.report_rejection(callee, candidate, rejection, request, span);
            }
            _ => self.report_argument_count(callee, request, span),
        }
    }

    /// Keeps the extension methods that suit the receiver; or failing those, the ones that plainly want another type.
    fn keep_relevant_extensions(&mut self, rejected: &mut Vec<(Candidate, Rejection)>, receiver: &Operand) -> bool {
        let suitable: Vec<_> = rejected.iter().filter(|it| self.may_extend(it.0, receiver)).cloned().collect();
        let wants_other_type = |it: &(Candidate, Rejection)| matches!(it.1, Rejection::Arguments(_));
        let has_other_shape =
            |it: &(Candidate, Rejection)| matches!(it.1, Rejection::Missing(_) | Rejection::TooManyArguments);
        match suitable.is_empty() || suitable.iter().all(has_other_shape) && rejected.iter().any(wants_other_type) {
            true => rejected.retain(wants_other_type),
            false => *rejected = suitable,
        }
        !rejected.is_empty()
    }

    /// Reports a method that would do, were it not static where an object is given, or the other way round.
    pub(in crate::bind) fn report_wrong_receiver(&mut self, group: &MethodGroup, request: Request) -> bool {
        let usable = self.usable_methods(group);
        let others: Vec<_> = group.methods.iter().copied().filter(|it| !usable.contains(it)).collect();
        let candidate = match overloads::resolve(self, &others, request) {
            Ok(form) => form.candidate,
            Err(Failure::Ambiguous(first, _)) => first,
            Err(Failure::Rejected(rejected)) if usable.is_empty() && !request.is_for_delegate && !others.is_empty() => {
                let everything = MethodGroup { receiver: super::Receiver::None, ..group.clone() };
                self.report_failure(Callee::Group(&everything), Failure::Rejected(rejected), request, group.name_span);
                return true;
            }
            Err(_) => return false,
        };
        self.receiver_for(group.receiver.clone(), candidate.member, candidate.owner, group.span).is_none()
    }

    fn display_candidate(&self, candidate: Candidate) -> String {
        match candidate.method().filter(|method| !method.type_args.is_empty()) {
            Some(method) => self.cx.display_method(method),
            None => self.cx.display_member_of(candidate.member, candidate.owner),
        }
    }

    pub(in crate::bind) fn fail_as_ambiguous(&mut self, first: Candidate, second: Candidate, span: Span) -> Expr {
        let (first, second) = (self.display_candidate(first), self.display_candidate(second));
        let diagnostic =
            Diagnostic::error(121, span, format!("`{first}` and `{second}` fit these arguments equally well"));
        self.fail_with(diagnostic.with_hint("cast an argument to the type that one of them takes"))
    }

    pub(in crate::bind) fn report_inaccessible(&mut self, candidate: Candidate, span: Span) {
        self.error(122, span, format!("`{}` is not accessible from here", self.display_candidate(candidate)));
    }

    fn report_rejection(
        &mut self,
        callee: Callee,
        candidate: Candidate,
        rejection: Rejection,
        request: Request,
        span: Span,
    ) {
        let (cx, name) = (self.cx, self.display_candidate(candidate));
        let label =
            |at: usize| request.arguments[at].name.map_or((String::new(), span), |it| (it.name.to_string(), it.span));
        match rejection {
            Rejection::Arguments(unsuited) => {
                for (at, param) in unsuited {
                    match request.has_receiver && at == 0 {
                        true => self.report_unsuited_receiver(&request.arguments[0], &param, &name),
                        false => self.report_unsuited(
                            &request.arguments[at],
                            at + usize::from(!request.has_receiver),
                            &param,
                        ),
                    }
                }
            }
            Rejection::Constraints(constructed) => {
                let (params, map) = (candidate.type_params(cx), constructed.type_map(cx));
                cx.check_constraints(&params, &map, &|| name.clone(), span, &mut self.diagnostics);
            }
            Rejection::Inference => {
                let message = format!("the type arguments of `{name}` cannot be inferred from these arguments");
                self.report(Diagnostic::error(411, span, message).with_hint("write them out, between `<` and `>`"));
            }
            Rejection::Repeated(at) => {
                let (label, span) = label(at);
                let is_named_twice =
                    request.arguments[..at].iter().any(|it| it.label() == request.arguments[at].label());
                self.error(
                    if is_named_twice { 1740 } else { 1744 },
                    span,
                    format!("`{label}` already has an argument"),
                );
            }
            Rejection::UnknownName(at) => {
                let (label, span) = label(at);
                let code = if cx.is_delegate(candidate.owner) { 1746 } else { 1739 };
                self.error(code, span, format!("`{name}` has no parameter called `{label}`"));
            }
            Rejection::OutOfPosition(at) => {
                let (label, span) = label(at);
                self.error(
                    8323,
                    span,
                    format!("`{label}` is out of its place, so the arguments after it need names too"),
                );
            }
            Rejection::Missing(param) => {
                self.error(7036, span, format!("`{name}` needs an argument for its parameter `{}`", param.name));
            }
            Rejection::TypeArgumentCount => match candidate.type_params(cx).len() {
                0 => self.error(308, span, format!("`{name}` takes no type arguments")),
                count => self.error(305, span, format!("`{name}` takes {}", counted(count, "type argument"))),
            },
            Rejection::TooManyArguments => self.report_argument_count(callee, request, span),
        }
    }

    fn report_argument_count(&mut self, callee: Callee, request: Request, span: Span) {
        let cx = self.cx;
        let count = counted(request.arguments.len() - usize::from(request.has_receiver), "argument");
        let (code, message) = match callee {
            Callee::Constructor(ty) => (1729, format!("no constructor of `{}` takes {count}", cx.display(ty))),
            Callee::Indexer => (1501, format!("no indexer of this type takes {count}")),
            Callee::Group(group) => match group.methods.first().filter(|it| cx.is_delegate(it.owner)) {
                Some(invoke) => (1593, format!("the delegate `{}` does not take {count}", cx.display(invoke.owner))),
                None => (1501, format!("no form of `{}` takes {count}", group.name)),
            },
        };
        self.error(code, span, message);
    }

    fn report_unsuited_receiver(&mut self, receiver: &Argument, param: &Param, method: &str) {
        let (given, wanted) = (self.describe(&receiver.value), self.cx.display(param.ty));
        self.error(1929, receiver.span, format!("`{method}` extends `{wanted}`, not {given}"));
    }

    fn report_unsuited(&mut self, argument: &Argument, number: usize, param: &Param) {
        let (cx, span) = (self.cx, argument.span);
        let explains_itself = match &argument.value {
            Operand::Lambda(_) => true,
            Operand::MethodGroup(_) => target_signature(cx, param.ty).is_some(),
            Operand::Collection(_) => true,
            _ => false,
        };
        match (argument.ref_kind, param.ref_kind) {
            _ if cx.has_error(param.ty) => self.discard(argument.value.clone()),
            (given, wanted @ (RefKind::Ref | RefKind::Out)) if given != wanted => {
                self.error(
                    1620,
                    span,
                    format!("argument {number} must be passed with `{}`", wanted.prefix().trim_end()),
                );
            }
            (given @ (RefKind::Ref | RefKind::In), RefKind::None)
            | (given @ RefKind::Out, RefKind::None | RefKind::In | RefKind::RefReadonly) => {
                self.error(
                    1615,
                    span,
                    format!("argument {number} cannot be passed with `{}`", given.prefix().trim_end()),
                );
            }
            _ if explains_itself => drop(self.convert(argument.value.clone(), param.ty)),
            _ => {
                let (given, wanted) = (self.describe(&argument.value), cx.display(param.ty));
                let message =
                    format!("argument {number} is {given}, but the parameter `{}` takes `{wanted}`", param.name);
                let is_castable =
                    !argument.ref_kind.is_by_ref() && self.explicit_conversion(&argument.value, param.ty).is_some();
                let hint =
                    is_castable.then(|| format!("write `({wanted})` before the argument, if that is what you mean"));
                self.report(Diagnostic { hint, ..Diagnostic::error(1503, span, message) });
            }
        }
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
