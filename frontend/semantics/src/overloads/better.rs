//! Which of two applicable candidates is better (§12.6.4.3 to §12.6.4.7).
//!
//! Every comparison gives an [`Ordering`]: `Greater` if the first is better, `Equal` if neither is.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use super::{Applicable, Candidate};
use crate::bind::{Argument, CollectionElement, Operand, Oracle, UnboundLambda};
use crate::conversions::{ConversionKind, Conversions};
use crate::inference::target_signature;
use crate::{Compilation, RefKind, SpecialType, TypeId, TypeKind, WellKnownType};

/// A target type, and how a value gets there.
type Side<'a> = (TypeId, &'a ConversionKind);

/// The side that wins some comparisons and loses none. `None` if each wins some.
pub(super) fn dominates(comparisons: impl Iterator<Item = Ordering>) -> Option<Ordering> {
    let mut decided = comparisons.filter(|&ordering| ordering != Equal);
    let first = decided.next().unwrap_or(Equal);
    decided.all(|ordering| ordering == first).then_some(first)
}

pub(super) fn is_better_member<'c>(
    oracle: &mut dyn Oracle<'c>,
    arguments: &[Argument],
    a: &Applicable,
    b: &Applicable,
) -> bool {
    let cx = oracle.compilation();
    if a.needs_function_type != b.needs_function_type {
        return b.needs_function_type;
    }
    let each = arguments.iter().enumerate().map(|(at, argument)| {
        compare_conversions(
            oracle,
            &argument.value,
            (a.target(at), &a.conversions[at]),
            (b.target(at), &b.conversions[at]),
        )
    });
    let ordering = match dominates(each) {
        Some(Equal) => break_tie(cx, arguments, a, b),
        decided => decided.unwrap_or(Equal),
    };
    ordering == Greater
}

/// Decides between two candidates that convert every argument equally well.
fn break_tie(cx: &Compilation, arguments: &[Argument], a: &Applicable, b: &Applicable) -> Ordering {
    let prefer = |test: &dyn Fn(&Applicable) -> bool| test(a).cmp(&test(b));
    let is_normal = || prefer(&|it| it.expanded.is_none());
    let by_value = || {
        let is_by_value = |it: &Applicable, at: usize| it.params[it.positions[at]].ref_kind == RefKind::None;
        dominates((0..arguments.len()).map(|at| is_by_value(a, at).cmp(&is_by_value(b, at)))).unwrap_or(Equal)
    };
    if defaults_used(a) != defaults_used(b) {
        return is_normal().then_with(|| prefer(&|it| defaults_used(it) == 0)).then_with(by_value);
    }
    let is_same = |a, b| a == b || cx.is_identical(cx.with_plain_tasks(a), cx.with_plain_tasks(b));
    if !(0..arguments.len()).all(|at| is_same(a.target(at), b.target(at))) {
        return by_value();
    }
    prefer(&|it| it.candidate.type_params(cx).is_empty())
        .then_with(is_normal)
        .then_with(|| if a.expanded.is_some() { a.params.len().cmp(&b.params.len()) } else { Equal })
        .then_with(|| compare_declared_types(cx, a, b))
        .then_with(by_value)
        .then_with(|| match (a.params.last(), b.params.last()) {
            (Some(left), Some(right)) if a.expanded.is_some() && a.positions == b.positions => {
                compare_collection_types(cx, left.ty, right.ty, a.expanded.zip(b.expanded))
            }
            _ => Equal,
        })
}

fn defaults_used(form: &Applicable) -> usize {
    let fixed = form.params.len() - usize::from(form.expanded.is_some());
    (0..fixed).filter(|position| !form.positions.contains(position)).count()
}

/// Compares the parameter types as declared: `M(int)` is more specific than `M(T)` even where `T` is `int`.
fn compare_declared_types(cx: &Compilation, a: &Applicable, b: &Applicable) -> Ordering {
    let declared = |form: &Applicable| {
        let member = form.candidate.original(cx).member;
        let params = Candidate::new(member, cx.self_type(cx.owner(member))).params(cx);
        form.positions.iter().map(|&position| params[position].ty).collect::<Vec<_>>()
    };
    compare_specificity(cx, &declared(a), &declared(b))
}

fn compare_specificity(cx: &Compilation, a: &[TypeId], b: &[TypeId]) -> Ordering {
    let each = a.iter().zip(b).map(|(&a, &b)| match (cx.kind(a), cx.kind(b)) {
        (TypeKind::Array { element: a, .. }, TypeKind::Array { element: b, .. })
        | (TypeKind::Pointer(a), TypeKind::Pointer(b)) => compare_specificity(cx, &[a], &[b]),
        (TypeKind::Named { args: a, .. }, TypeKind::Named { args: b, .. }) => compare_specificity(cx, &a, &b),
        _ => cx.is_type_param(b).cmp(&cx.is_type_param(a)),
    });
    dominates(each).unwrap_or(Equal)
}

/// The better conversion from an expression (§12.6.4.5).
pub(super) fn compare_conversions<'c>(oracle: &mut dyn Oracle<'c>, value: &Operand, a: Side, b: Side) -> Ordering {
    let cx = oracle.compilation();
    if cx.is_identical(a.0, b.0) || matches!(value, Operand::OutVariable(..) | Operand::Discard(_)) {
        return Equal;
    }
    let prefer = |test: fn(&ConversionKind) -> bool| test(a.1).cmp(&test(b.1));
    let by_kind = match value {
        Operand::Interpolated(text) if !text.constant => prefer(|kind| matches!(kind, ConversionKind::Handler)),
        Operand::Conditional(_) => prefer(|kind| !matches!(kind, ConversionKind::TargetTyped)),
        _ => prefer(|kind| !matches!(kind, ConversionKind::FunctionType)),
    };
    let by_match = by_kind.then_with(|| matches_exactly(oracle, value, a.0).cmp(&matches_exactly(oracle, value, b.0)));
    by_match.then_with(|| match value {
        Operand::Collection(collection) => compare_collections(oracle, &collection.elements, a.0, b.0),
        _ => prefer(is_span_conversion).then_with(|| compare_targets(cx, a.0, b.0)),
    })
}

fn is_span_conversion(kind: &ConversionKind) -> bool {
    match kind {
        ConversionKind::Natural(inner) => is_span_conversion(inner),
        _ => matches!(kind, ConversionKind::Span),
    }
}

/// §12.6.4.6
fn matches_exactly<'c>(oracle: &mut dyn Oracle<'c>, value: &Operand, target: TypeId) -> bool {
    let cx = oracle.compilation();
    match value {
        Operand::Lambda(lambda) => lambda_matches_exactly(oracle, lambda, target),
        Operand::Tuple(tuple) => cx.tuple_elements(target).is_some_and(|types| {
            types.len() == tuple.elements.len()
                && tuple.elements.iter().zip(types).all(|(element, ty)| matches_exactly(oracle, element, ty))
        }),
        _ => value.ty(cx).is_some_and(|ty| cx.is_identical(ty, target)),
    }
}

fn lambda_matches_exactly<'c>(oracle: &mut dyn Oracle<'c>, lambda: &UnboundLambda, target: TypeId) -> bool {
    let cx = oracle.compilation();
    let Some(signature) = target_signature(cx, target).filter(|it| !cx.is_void(it.return_type)) else { return false };
    let result = oracle.lambda_result(lambda, &signature.params);
    let inferred = result.ty.map(|ty| lambda.adapt_result(cx, ty, signature.return_type));
    if inferred.is_some_and(|ty| cx.is_identical(ty, signature.return_type)) {
        return true;
    }
    let wanted = if lambda.is_async() { cx.task_result(signature.return_type) } else { Some(signature.return_type) };
    wanted.is_some_and(|ty| !result.values.is_empty() && result.values.iter().all(|it| matches_exactly(oracle, it, ty)))
}

/// The better conversion target (§12.6.4.7).
fn compare_targets(cx: &Compilation, a: TypeId, b: TypeId) -> Ordering {
    if cx.is_identical(a, b) {
        return Equal;
    }
    if let Some(elements) = cx.span_element(a).zip(cx.span_element(b))
        && cx.def_of(a) != cx.def_of(b)
    {
        return compare_collection_types(cx, a, b, Some(elements));
    }
    compare_by_conversion(cx, a, b).then_with(|| {
        if let Some((a, b)) = cx.task_result(a).zip(cx.task_result(b)) {
            return compare_targets(cx, a, b);
        }
        if let Some((a, b)) = target_signature(cx, a).zip(target_signature(cx, b)) {
            return match (cx.is_void(a.return_type), cx.is_void(b.return_type)) {
                (false, false) => compare_targets(cx, a.return_type, b.return_type),
                (a, b) => b.cmp(&a),
            };
        }
        let integer = |ty| cx.special_type(cx.strip_nullable(ty)).filter(|special| special.is_integer());
        let signs = integer(a).zip(integer(b));
        signs.map_or(Equal, |(a, b)| SpecialType::is_signed_integer(a).cmp(&b.is_signed_integer()))
    })
}

/// The type that converts to the other, but not back, is the closer fit.
fn compare_by_conversion(cx: &Compilation, a: TypeId, b: TypeId) -> Ordering {
    let converts = |from, to| Conversions::new(cx).implicit(from, to).is_some();
    converts(a, b).cmp(&converts(b, a))
}

/// The better conversion from a collection expression.
fn compare_collections<'c>(
    oracle: &mut dyn Oracle<'c>,
    elements: &[CollectionElement],
    a: TypeId,
    b: TypeId,
) -> Ordering {
    let cx = oracle.compilation();
    let (a_element, b_element) = (oracle.element_type(cx.strip_nullable(a)), oracle.element_type(cx.strip_nullable(b)));
    let by_type = compare_collection_types(cx, a, b, a_element.zip(b_element));
    let Some((a, b)) = a_element.zip(b_element).filter(|_| by_type == Equal) else { return by_type };
    let each = elements.iter().map(|element| match element {
        CollectionElement::Spread { element_type, .. } => {
            let is_exact = |ty| cx.is_identical(*element_type, ty);
            is_exact(a).cmp(&is_exact(b)).then_with(|| compare_targets(cx, a, b))
        }
        CollectionElement::Value(value) => match oracle.conversion(value, a).zip(oracle.conversion(value, b)) {
            Some((to_a, to_b)) => compare_conversions(oracle, value, (a, &to_a), (b, &to_b)),
            None => Equal,
        },
    });
    dominates(each).unwrap_or(Equal)
}

/// For the same elements, a `ReadOnlySpan` is better than a `Span`, and that is better than what must be allocated.
fn compare_collection_types(cx: &Compilation, a: TypeId, b: TypeId, elements: Option<(TypeId, TypeId)>) -> Ordering {
    let rank = |ty| match cx.span_element(ty) {
        Some(_) => 1 + u8::from(cx.is_well_known(ty, WellKnownType::ReadOnlySpan)),
        None => 0,
    };
    let is_array_like = |ty| cx.is_array(ty) || Conversions::new(cx).array_interface_element(ty).is_some();
    match (rank(a), rank(b)) {
        (0, 0) => compare_by_conversion(cx, a, b),
        _ if !elements.is_some_and(|(a, b)| cx.is_identical(a, b)) => Equal,
        (0, _) => {
            if is_array_like(a) {
                Less
            } else {
                Equal
            }
        }
        (_, 0) => {
            if is_array_like(b) {
                Greater
            } else {
                Equal
            }
        }
        (a, b) => a.cmp(&b),
    }
}
