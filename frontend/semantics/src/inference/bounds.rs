//! Bounds: taking two types apart side by side until a type parameter turns up, and choosing its value from what was
//! found (§12.6.3.9 to §12.6.3.12).

use smallvec::SmallVec;

use super::Inference;
use crate::conversions::Conversions;
use crate::{Compilation, TypeId, TypeKind, TypeParamId, Variance, WellKnownType};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bound {
    Exact,
    /// The type must convert to the type parameter.
    Lower,
    /// The type parameter must convert to the type.
    Upper,
}

impl Bound {
    fn under(self, variance: Variance) -> Self {
        match (self, variance) {
            (Self::Exact, _) | (_, Variance::Invariant) => Self::Exact,
            (_, Variance::Covariant) => self,
            (Self::Lower, Variance::Contravariant) => Self::Upper,
            (Self::Upper, Variance::Contravariant) => Self::Lower,
        }
    }
}

/// A type that is being inferred.
pub(super) struct Unknown {
    pub param: Option<TypeParamId>,
    bounds: SmallVec<[(Bound, TypeId); 4]>,
    /// The natural types of lambdas and method groups, which count only if nothing else does.
    pub function_types: Vec<TypeId>,
    pub fixed: Option<TypeId>,
}

impl Unknown {
    pub fn new(param: Option<TypeParamId>) -> Self {
        Self { param, bounds: SmallVec::new(), function_types: Vec::new(), fixed: None }
    }

    pub fn add(&mut self, bound: Bound, ty: TypeId) {
        if !self.bounds.contains(&(bound, ty)) {
            self.bounds.push((bound, ty));
        }
    }

    pub fn is_ready(&self) -> bool {
        self.fixed.is_none() && !(self.bounds.is_empty() && self.function_types.is_empty())
    }

    pub fn fix(&mut self, cx: &Compilation) -> bool {
        self.fixed = self.candidate(cx);
        self.fixed.is_some()
    }

    /// The one bound that satisfies all the others, and that every other such bound converts to.
    pub fn candidate(&mut self, cx: &Compilation) -> Option<TypeId> {
        if self.bounds.is_empty() {
            self.bounds = self.function_types.iter().map(|&ty| (Bound::Lower, ty)).collect();
        }
        if let [(_, only)] = self.bounds[..] {
            return Some(only);
        }
        let converts = |from: TypeId, to: TypeId| match from == TypeId::DYNAMIC {
            true => cx.is_identical(from, to),
            false => Conversions::new(cx).implicit(from, to).is_some(),
        };
        let satisfies = |candidate: &TypeId| {
            self.bounds.iter().all(|&(bound, ty)| match bound {
                Bound::Exact => cx.is_identical(ty, *candidate),
                Bound::Lower => converts(ty, *candidate),
                Bound::Upper => converts(*candidate, ty),
            })
        };
        let candidates: Vec<TypeId> = self.bounds.iter().map(|&(_, ty)| ty).filter(satisfies).collect();
        let mut best = candidates.iter().copied().filter(|&ty| candidates.iter().all(|&other| converts(other, ty)));
        let first = best.next()?;
        best.try_fold(first, |merged, ty| cx.is_identical(merged, ty).then(|| merge(cx, merged, ty)))
    }
}

/// Of two types that are identical at run time, keeps the tuple names on which they agree, and any `dynamic`.
fn merge(cx: &Compilation, a: TypeId, b: TypeId) -> TypeId {
    let merge_all = |a: &[TypeId], b: &[TypeId]| a.iter().zip(b).map(|(&a, &b)| merge(cx, a, b)).collect::<Vec<_>>();
    if a == b {
        return a;
    }
    if let Some((left, right)) = cx.tuple_elements(a).zip(cx.tuple_elements(b)) {
        let pairs = cx.tuple_names(a).iter().zip(cx.tuple_names(b));
        let names: Vec<_> = pairs.map(|(left, right)| left.filter(|_| left == right)).collect();
        return cx.tuple_type(&merge_all(&left, &right), &names);
    }
    match (cx.kind(a), cx.kind(b)) {
        (TypeKind::Named { def, args, .. }, TypeKind::Named { args: other, .. }) => {
            cx.named_type(def, &merge_all(&args, &other))
        }
        (TypeKind::Array { element, rank }, TypeKind::Array { element: other, .. }) => {
            cx.array_type(merge(cx, element, other), rank)
        }
        (_, TypeKind::Dynamic) => b,
        _ => a,
    }
}

impl<'a, 'c: 'a> Inference<'a, 'c> {
    /// Makes an inference from `from`, the type of an argument, to `to`, which may mention type parameters.
    pub(super) fn infer(&mut self, bound: Bound, from: TypeId, to: TypeId) {
        let cx = self.cx;
        if let Some(index) = self.unfixed_index(to) {
            return self.unknowns[index].add(bound, from);
        }
        if !self.mentions_unfixed(to) {
            return;
        }
        if let Some((from, to)) = cx.nullable_underlying(from).zip(cx.nullable_underlying(to)) {
            return self.infer(bound, from, to);
        }
        if let Some((from, to)) = cx.tuple_elements(from).zip(cx.tuple_elements(to)).filter(|(a, b)| a.len() == b.len())
        {
            return from.into_iter().zip(to).for_each(|(from, to)| self.infer(bound, from, to));
        }
        if let Some((variance, from, to)) = self.element_types(bound, from, to) {
            return self.infer_argument(bound.under(variance), from, to);
        }
        match (cx.kind(from), cx.kind(to)) {
            (TypeKind::Pointer(from), TypeKind::Pointer(to)) => self.infer(Bound::Exact, from, to),
            (TypeKind::FunctionPointer(from), TypeKind::FunctionPointer(to))
                if from.params.len() == to.params.len() =>
            {
                let vary = |by_ref, variance| if by_ref { Bound::Exact } else { bound.under(variance) };
                for (&(ref_kind, from), &(_, to)) in from.params.iter().zip(&to.params) {
                    self.infer_argument(vary(ref_kind.is_by_ref(), Variance::Contravariant), from, to);
                }
                let result = vary(from.return_ref.is_by_ref(), Variance::Covariant);
                self.infer_argument(result, from.return_type, to.return_type);
            }
            _ => self.infer_constructed(bound, from, to),
        }
    }

    /// Only reference types vary, so any other type argument must match exactly.
    fn infer_argument(&mut self, bound: Bound, from: TypeId, to: TypeId) {
        self.infer(if self.cx.is_reference_type(from) { bound } else { Bound::Exact }, from, to);
    }

    /// The element types, if one type is an array or a span and the other is something that it converts to.
    fn element_types(&self, bound: Bound, from: TypeId, to: TypeId) -> Option<(Variance, TypeId, TypeId)> {
        let cx = self.cx;
        let interface_element = |ty| Conversions::new(cx).array_interface_element(ty);
        let (from, to) = match (cx.kind(from), cx.kind(to), bound) {
            (TypeKind::Array { element, rank }, TypeKind::Array { element: target, rank: target_rank }, _) => {
                (rank == target_rank).then_some((element, target))?
            }
            (_, TypeKind::Array { element, rank: 1 }, Bound::Upper) => (interface_element(from)?, element),
            (_, _, Bound::Lower) if let Some(target) = cx.well_known_arg(to, WellKnownType::Span) => {
                return Some((Variance::Invariant, cx.vector_element(from)?, target));
            }
            (_, _, Bound::Lower) if let Some(target) = cx.well_known_arg(to, WellKnownType::ReadOnlySpan) => {
                (cx.vector_element(from).or_else(|| cx.span_element(from))?, target)
            }
            (TypeKind::Array { element, rank: 1 }, _, Bound::Lower) => (element, interface_element(to)?),
            _ => return None,
        };
        Some((Variance::Covariant, from, to))
    }

    fn infer_constructed(&mut self, bound: Bound, from: TypeId, to: TypeId) {
        let cx = self.cx;
        let pair = match bound {
            Bound::Exact => (cx.def_of(from) == cx.def_of(to)).then_some((from, to)),
            Bound::Lower => self.unique_ancestor(from, to).map(|from| (from, to)),
            Bound::Upper => self.unique_ancestor(to, from).map(|to| (from, to)),
        };
        let Some(((from, to), def)) = pair.and_then(|pair| Some((pair, cx.def_of(pair.1)?))) else { return };
        let arguments = cx.type_args(from).into_iter().zip(cx.type_args(to));
        for (&param, (from, to)) in cx.type_def(def).all_type_params.iter().zip(arguments) {
            self.infer_argument(bound.under(cx.type_param(param).variance), from, to);
        }
    }

    /// The only construction of the definition of `like` that `ty` is, derives from or implements.
    fn unique_ancestor(&self, ty: TypeId, like: TypeId) -> Option<TypeId> {
        let cx = self.cx;
        let def = cx.def_of(like)?;
        let is_like = |ancestor: &TypeId| cx.def_of(*ancestor) == Some(def);
        if is_like(&ty) || !cx.is_interface(like) {
            return cx.self_and_bases(ty).find(is_like);
        }
        let interfaces = cx.all_interfaces(ty);
        let mut found = interfaces.iter().copied().filter(is_like);
        let first = found.next()?;
        found.all(|other| cx.is_identical(first, other)).then_some(first)
    }
}
