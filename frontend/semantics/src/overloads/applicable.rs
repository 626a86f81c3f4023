//! Whether one candidate can take the arguments (§12.6.2.2, §12.6.4.2).

use std::borrow::Cow;

use smallvec::SmallVec;

use super::{Applicable, Candidate, Rejection, Request};
use crate::bind::{Argument, Operand, Oracle};
use crate::conversions::ConversionKind;
use crate::inference::{self, Input};
use crate::{Compilation, Member, Param, RefKind, TypeId, TypeMap, TypeParamId};

/// How much is wanted of a rejection.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effort {
    /// Only the fact: it need not list the arguments that do not suit.
    Decide,
    Explain,
}

impl Candidate {
    /// `false` if the number of arguments alone rules this out. That needs no signature, which is costly to import.
    pub(super) fn may_take(self, cx: &Compilation, arguments: usize) -> bool {
        match self.member.as_method() {
            Some(method) if !self.is_in_extension_block(cx) && !cx.header(method).is_override() => {
                cx.argument_counts(method).contains(&arguments)
            }
            _ => true,
        }
    }

    /// The parameters, after the receiver if this is a member of an extension block.
    pub fn params(self, cx: &Compilation) -> Cow<'_, [Param]> {
        let own: &[Param] = match (self.method(), self.property()) {
            (Some(method), _) => &cx.signature(method).params,
            (_, Some(property)) => &cx.property_signature(property).params,
            _ => &[],
        };
        if !self.is_in_extension_block(cx) {
            return own.into();
        }
        let mut receiver = cx.extension_receiver(cx.owner(self.member));
        receiver.ty = cx.substitute(receiver.ty, &cx.type_map(self.owner));
        std::iter::once(receiver).chain(own.iter().cloned()).collect()
    }

    /// The type parameters that a use must supply or infer.
    pub fn type_params(self, cx: &Compilation) -> Cow<'_, [TypeParamId]> {
        let own = self.member.as_method().map_or(&[][..], |method| &cx.method(method).type_params);
        match self.is_in_extension_block(cx) {
            true => [&cx.type_def(cx.owner(self.member)).all_type_params[..], own].concat().into(),
            false => own.into(),
        }
    }

    /// This candidate with arguments for all of [`Self::type_params`].
    pub fn construct(self, cx: &Compilation, args: &[TypeId]) -> Self {
        let (outer, own) = args.split_at(args.len() - cx.arity(self.member));
        let owner = if outer.is_empty() { self.owner } else { cx.named_type(cx.owner(self.member), outer) };
        Self { owner, type_args: cx.type_list(own), ..self }
    }

    /// What the type parameters of a constructed candidate stand for.
    pub fn type_map(self, cx: &Compilation) -> TypeMap {
        self.method().map_or_else(|| cx.type_map(self.owner), |method| cx.method_map(method))
    }
}

/// Tries the normal form, and then the expanded form if there is a `params` parameter.
pub(super) fn try_candidate<'c>(
    oracle: &mut dyn Oracle<'c>,
    candidate: Candidate,
    request: Request,
    effort: Effort,
) -> Result<Applicable<'c>, Rejection> {
    let cx = oracle.compilation();
    let params = candidate.params(cx);
    let has_params = match cx.header(candidate.member).is_override() {
        true => candidate.original(cx).params(cx).last().is_some_and(Param::is_params),
        false => params.last().is_some_and(Param::is_params),
    };
    let may_expand = has_params && !request.is_for_delegate;
    let normal = match try_form(oracle, candidate, &params, request, false, effort) {
        // An override may make an inherited `params` parameter optional, but leaving it out still expands it.
        Ok(form) if may_expand && !form.positions.contains(&(params.len() - 1)) => Rejection::TooManyArguments,
        Err(rejection) if may_expand => rejection,
        decided => return decided,
    };
    try_form(oracle, candidate, &params, request, true, effort).map_err(|expanded| match normal {
        Rejection::Constraints(_) => normal,
        _ => expanded,
    })
}

fn try_form<'c>(
    oracle: &mut dyn Oracle<'c>,
    mut candidate: Candidate,
    declared: &Cow<'c, [Param]>,
    request: Request,
    is_expanded: bool,
    effort: Effort,
) -> Result<Applicable<'c>, Rejection> {
    let cx = oracle.compilation();
    let type_params = candidate.type_params(cx);
    if !request.type_args.is_empty() && request.type_args.len() != type_params.len() {
        return Err(Rejection::TypeArgumentCount);
    }
    let positions = match_arguments(declared, request, is_expanded)?;
    let mut form = Applicable {
        candidate,
        params: declared.clone(),
        positions,
        expanded: None,
        conversions: SmallVec::new(),
        needs_function_type: false,
    };
    let expand = |oracle: &mut dyn Oracle<'c>, form: &mut Applicable| {
        let collection = form.params.last().filter(|_| is_expanded).map(|param| param.ty);
        let element = |ty| cx.vector_element(ty).or_else(|| oracle.element_type(ty)).unwrap_or(TypeId::ERROR);
        form.expanded = collection.map(element);
    };
    expand(oracle, &mut form);
    if !type_params.is_empty() {
        if effort == Effort::Decide && has_lambda_of_wrong_arity(cx, &form, request.arguments) {
            return Err(Rejection::Inference);
        }
        let is_inferred = |at| cx.as_type_param(form.target(at)).is_some_and(|param| type_params.contains(&param));
        let mut functions = request.arguments.iter().enumerate().filter(|(_, it)| it.value.is_function());
        form.needs_function_type = request.type_args.is_empty() && functions.any(|(at, _)| is_inferred(at));
        let args = match request.type_args {
            [] => infer_type_args(oracle, &type_params, &form, request.arguments).ok_or(Rejection::Inference)?,
            written => SmallVec::from_slice(written),
        };
        candidate = candidate.construct(cx, &args);
        (form.candidate, form.params) = (candidate, candidate.params(cx));
        expand(oracle, &mut form);
    }
    convert_arguments(oracle, &mut form, request, effort)?;
    form.needs_function_type |= form.conversions.iter().any(|kind| matches!(kind, ConversionKind::FunctionType));
    let nowhere = rclr_syntax::Span::NONE;
    if !type_params.is_empty()
        && !cx.check_constraints(&type_params, &candidate.type_map(cx), &String::new, nowhere, &mut Vec::new())
    {
        return Err(Rejection::Constraints(candidate));
    }
    Ok(form)
}

/// Half of LINQ's overloads differ only in taking a `Func` with one more parameter. This spares them type inference.
fn has_lambda_of_wrong_arity(cx: &Compilation, form: &Applicable, arguments: &[Argument]) -> bool {
    arguments.iter().enumerate().any(|(index, argument)| {
        let Operand::Lambda(lambda) = &argument.value else { return false };
        let wanted = cx.delegate_invoke(form.target(index)).map(|invoke| cx.method_signature(invoke.def).params.len());
        lambda.arity().zip(wanted).is_some_and(|(own, wanted)| own != wanted)
    })
}

/// The position of the parameter for each argument.
fn match_arguments(params: &[Param], request: Request, is_expanded: bool) -> Result<SmallVec<[usize; 4]>, Rejection> {
    let rest = is_expanded.then(|| params.len() - 1);
    let mut positions = SmallVec::<[usize; 4]>::new();
    let mut misplaced = None;
    let mut has_names = false;
    for (index, argument) in request.arguments.iter().enumerate() {
        let position = match (argument.label(), misplaced) {
            (Some(name), _) => params.iter().position(|it| it.name == name).ok_or(Rejection::UnknownName(index))?,
            (None, Some(named)) => return Err(Rejection::OutOfPosition(named)),
            (None, None) => rest.map_or(index, |rest| index.min(rest)),
        };
        if position >= params.len() {
            return Err(Rejection::TooManyArguments);
        }
        has_names |= argument.name.is_some();
        if has_names && let Some(earlier) = positions.iter().position(|&taken| taken == position) {
            if argument.name.is_some() {
                return Err(Rejection::Repeated(index));
            } else if request.arguments[earlier].name.is_some() {
                return Err(Rejection::OutOfPosition(earlier));
            }
        }
        misplaced = misplaced.or((argument.name.is_some() && position != index).then_some(index));
        positions.push(position);
    }
    let may_omit = |at: usize, param: &Param| rest == Some(at) || (param.is_optional() && !request.is_for_delegate);
    match params.iter().enumerate().find(|&(at, param)| !positions.contains(&at) && !may_omit(at, param)) {
        Some((_, param)) => Err(Rejection::Missing(param.clone())),
        None => Ok(positions),
    }
}

fn infer_type_args<'c>(
    oracle: &mut dyn Oracle<'c>,
    type_params: &[TypeParamId],
    form: &Applicable,
    arguments: &[Argument],
) -> Option<SmallVec<[TypeId; 4]>> {
    let input = |(index, argument): (usize, &'_ Argument)| -> (bool, TypeId) {
        let is_by_ref = matches!(form.params[form.positions[index]].ref_kind, RefKind::Ref | RefKind::Out);
        (is_by_ref || argument.ref_kind.is_by_ref(), form.target(index))
    };
    let inputs = arguments.iter().enumerate().map(input).zip(arguments);
    let inputs: SmallVec<[_; 4]> =
        inputs.map(|((is_by_ref, parameter), it)| Input { value: &it.value, is_by_ref, parameter }).collect();
    inference::infer(oracle, type_params, &inputs).into_iter().collect()
}

fn convert_arguments<'c>(
    oracle: &mut dyn Oracle<'c>,
    form: &mut Applicable,
    request: Request,
    effort: Effort,
) -> Result<(), Rejection> {
    let mut unsuited = Vec::new();
    for (index, argument) in request.arguments.iter().enumerate() {
        let (param, target) = (&form.params[form.positions[index]], form.target(index));
        let is_receiver = request.has_receiver && index == 0;
        let conversion = match is_receiver {
            true => receiver_conversion(oracle, argument, param, form.candidate.member, request.is_for_delegate),
            false => argument_conversion(oracle, argument, param.ref_kind, target),
        };
        match conversion {
            Some(conversion) => form.conversions.push(conversion),
            None if effort == Effort::Decide => return Err(Rejection::Arguments(unsuited)),
            None => unsuited.push((index, Param { ty: target, ..param.clone() })),
        }
        // A lambda must not be tried against a method that is not meant for this receiver at all.
        if is_receiver && !unsuited.is_empty() {
            break;
        }
    }
    if unsuited.is_empty() { Ok(()) } else { Err(Rejection::Arguments(unsuited)) }
}

fn receiver_conversion<'c>(
    oracle: &mut dyn Oracle<'c>,
    receiver: &Argument,
    param: &Param,
    member: Member,
    is_for_delegate: bool,
) -> Option<ConversionKind> {
    let cx = oracle.compilation();
    let is_for_type = cx.header(member).is_static() && !member.as_method().is_some_and(|it| cx.is_extension_method(it));
    match oracle.conversion(&receiver.value, param.ty)? {
        ConversionKind::Identity => Some(ConversionKind::Identity),
        _ if param.ref_kind == RefKind::Ref => None,
        ConversionKind::Span if is_for_delegate || is_for_type => None,
        other => Some(other).filter(ConversionKind::suits_receiver),
    }
}

fn argument_conversion<'c>(
    oracle: &mut dyn Oracle<'c>,
    argument: &Argument,
    passing: RefKind,
    target: TypeId,
) -> Option<ConversionKind> {
    let cx = oracle.compilation();
    match (argument.ref_kind, passing) {
        (RefKind::None, RefKind::None | RefKind::In | RefKind::RefReadonly) => {
            oracle.conversion(&argument.value, target)
        }
        // The compiler makes a handler in a variable of its own, so it can pass that by reference.
        (RefKind::None, RefKind::Ref) if matches!(argument.value, Operand::Interpolated(_)) => {
            oracle.conversion(&argument.value, target).filter(|kind| matches!(kind, ConversionKind::Handler))
        }
        (RefKind::Ref, RefKind::Ref)
        | (RefKind::Out, RefKind::Out)
        | (RefKind::Ref | RefKind::In | RefKind::RefReadonly, RefKind::In | RefKind::RefReadonly) => {
            let is_same = |ty: TypeId| ty.is_error() || target.is_error() || cx.is_identical(ty, target);
            argument.value.ty(cx).is_none_or(is_same).then_some(ConversionKind::Identity)
        }
        _ => None,
    }
}
