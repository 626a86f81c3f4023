//! Type inference (§12.6.3): finding the type arguments of `M(x, y => y.Length)`.
//!
//! Each type parameter collects *bounds* from the arguments, and is then *fixed* to the one candidate that satisfies
//! them all. The first phase takes what the arguments say outright. The second goes round in a loop: a lambda whose
//! parameter types are fixed can be bound, its result gives more bounds, and these let more parameters be fixed.

mod bounds;

use std::borrow::Cow;

use bounds::{Bound, Unknown};
use smallvec::SmallVec;

use crate::bind::{CollectionElement, Operand, Oracle};
use crate::{Compilation, Param, Parts, RefKind, Signature, TypeId, TypeKind, TypeMap, TypeParamId, WellKnownType};

/// An argument, and the declared type of the parameter that takes it.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub value: &'a Operand,
    pub is_by_ref: bool,
    pub parameter: TypeId,
}

/// The argument for each of `params`, or `None` for one that cannot be inferred.
pub(crate) fn infer<'c>(oracle: &mut dyn Oracle<'c>, params: &[TypeParamId], inputs: &[Input]) -> Vec<Option<TypeId>> {
    let unknowns = params.iter().map(|&param| Unknown::new(Some(param))).collect();
    let mut inference = Inference { cx: oracle.compilation(), oracle, unknowns, functions: Vec::new() };
    for input in inputs {
        inference.first_phase(input.value, input.parameter, if input.is_by_ref { Bound::Exact } else { Bound::Lower });
    }
    inference.second_phase();
    inference.unknowns.iter().map(|unknown| unknown.fixed).collect()
}

/// The best common type of some expressions (§12.6.3.15): what `T` would be in `M<T>(T a, T b, ...)`.
pub(crate) fn best_common_type<'c>(oracle: &mut dyn Oracle<'c>, values: &[&Operand]) -> Option<TypeId> {
    let cx = oracle.compilation();
    let mut unknown = Unknown::new(None);
    for value in values {
        match value.ty(cx) {
            Some(ty) if ty.is_error() => return Some(ty),
            Some(ty) => unknown.add(Bound::Lower, ty),
            None => unknown.function_types.extend(oracle.function_type(value)),
        }
    }
    unknown.candidate(cx)
}

/// The signature that a lambda or a method group must have to become a `ty`.
pub(crate) fn target_signature(cx: &Compilation, ty: TypeId) -> Option<&Signature> {
    let delegate = cx.well_known_arg(ty, WellKnownType::ExpressionT).unwrap_or(ty);
    Some(cx.signature(cx.delegate_invoke(delegate)?))
}

struct Inference<'a, 'c> {
    cx: &'c Compilation,
    oracle: &'a mut dyn Oracle<'c>,
    unknowns: Vec<Unknown>,
    /// The lambdas and method groups whose results are still to be looked at.
    functions: Vec<PendingFunction<'a>>,
}

struct PendingFunction<'a> {
    value: &'a Operand,
    target: Cow<'a, Signature>,
}

impl PendingFunction<'_> {
    /// The types that must be known before the function can be bound (§12.6.3.4).
    fn input_types(&self) -> impl Iterator<Item = TypeId> {
        let is_explicit = matches!(self.value, Operand::Lambda(lambda) if lambda.explicit_parameters().is_some());
        self.target.params.iter().filter(move |_| !is_explicit).map(|param| param.ty)
    }
}

impl<'a, 'c: 'a> Inference<'a, 'c> {
    fn first_phase(&mut self, value: &'a Operand, parameter: TypeId, bound: Bound) {
        let cx = self.cx;
        if !self.mentions_unfixed(parameter) {
            return;
        }
        match value {
            Operand::Lambda(_) | Operand::MethodGroup(_) | Operand::AddressOfGroup(_) => {
                self.function(value, parameter)
            }
            Operand::Collection(collection) => {
                let Some(element_type) = self.oracle.element_type(cx.strip_nullable(parameter)) else { return };
                for element in &collection.elements {
                    match element {
                        CollectionElement::Value(value) => self.first_phase(value, element_type, bound),
                        CollectionElement::Spread { element_type: ty, .. } => {
                            self.infer(Bound::Lower, *ty, element_type)
                        }
                    }
                }
            }
            Operand::Tuple(tuple)
                if let Some(types) =
                    cx.tuple_elements(parameter).filter(|types| types.len() == tuple.elements.len()) =>
            {
                tuple.elements.iter().zip(types).for_each(|(element, ty)| self.first_phase(element, ty, bound));
            }
            _ => {
                if let Some(ty) = value.ty(cx).filter(|&ty| !cx.is_void(ty)) {
                    self.infer(bound, ty, parameter);
                }
            }
        }
    }

    fn function(&mut self, value: &'a Operand, parameter: TypeId) {
        if let Some(index) = self.unfixed_index(parameter) {
            let natural = self.oracle.function_type(value);
            return self.unknowns[index].function_types.extend(natural);
        }
        let target = match (value, self.cx.kind(parameter)) {
            (Operand::AddressOfGroup(group), TypeKind::FunctionPointer(pointer)) => {
                Some(Cow::Owned(crate::bind::pointer_signature(self.cx, pointer, group.span)))
            }
            (Operand::AddressOfGroup(_), _) => None,
            _ => target_signature(self.cx, parameter).map(Cow::Borrowed),
        };
        let Some(target) = target else { return };
        if let Operand::Lambda(lambda) = value {
            if lambda.arity().is_some_and(|arity| arity != target.params.len()) {
                return;
            }
            for (own, param) in lambda.explicit_parameters().unwrap_or_default().iter().zip(&target.params) {
                self.infer(Bound::Exact, own.ty, param.ty);
            }
            if let Some((_, ty)) = lambda.explicit_return {
                self.infer(Bound::Exact, ty, target.return_type);
            }
        }
        self.functions.push(PendingFunction { value, target });
    }

    fn second_phase(&mut self) {
        loop {
            self.infer_from_results();
            if !self.unknowns.iter().any(Unknown::is_ready) {
                return;
            }
            let dependencies = self.dependencies();
            let indices = 0..self.unknowns.len();
            let ready = |index: &usize| self.unknowns[*index].is_ready();
            let is_free = |index: &usize| !dependencies.iter().any(|(dependent, _)| dependent == index);
            let is_awaited = |index: &usize| dependencies.iter().any(|(_, needed)| needed == index);
            let mut chosen: SmallVec<[usize; 4]> = indices.clone().filter(ready).filter(is_free).collect();
            if chosen.is_empty() {
                chosen = indices.filter(ready).filter(is_awaited).collect();
            }
            if chosen.is_empty() || !chosen.into_iter().all(|index| self.unknowns[index].fix(self.cx)) {
                return;
            }
        }
    }

    /// Takes bounds from the result of each function whose parameter types are known by now (§12.6.3.7).
    fn infer_from_results(&mut self) {
        for function in std::mem::take(&mut self.functions) {
            if !self.mentions_unfixed(function.target.return_type) {
                continue;
            }
            if function.input_types().any(|ty| self.mentions_unfixed(ty)) {
                self.functions.push(function);
            } else if let Some(result) = self.result_type(&function).filter(|&ty| !self.cx.is_void(ty)) {
                let bound = if function.target.return_ref == RefKind::None { Bound::Lower } else { Bound::Exact };
                self.infer(bound, result, function.target.return_type);
            }
        }
    }

    fn result_type(&mut self, function: &PendingFunction) -> Option<TypeId> {
        let known = self.unknowns.iter().filter_map(|unknown| unknown.param.zip(unknown.fixed));
        let map = known.fold(TypeMap::default(), |map, (param, arg)| map.with(&[param], &[arg]));
        let parameters: Vec<Param> = self.cx.substitute_signature(&function.target, &map).params;
        match function.value {
            Operand::Lambda(lambda) => {
                // The natural type of a function that the lambda returns does not count here.
                let result = self.oracle.lambda_result(lambda, &parameters);
                let ty = result
                    .ty
                    .filter(|_| result.values.is_empty() || !result.values.iter().all(Operand::is_function))?;
                Some(lambda.adapt_result(self.cx, ty, function.target.return_type))
            }
            Operand::MethodGroup(group) | Operand::AddressOfGroup(group) => {
                Some(self.cx.signature(self.oracle.method_for(group, &parameters)?).return_type)
            }
            _ => None,
        }
    }

    /// The pairs `(a, b)` of unfixed parameters such that a function gives an `a` and takes a `b` (§12.6.3.6).
    fn dependencies(&self) -> Vec<(usize, usize)> {
        let mut pairs = Vec::new();
        for function in &self.functions {
            for dependent in self.unfixed_in(function.target.return_type) {
                pairs.extend(
                    function.input_types().flat_map(|ty| self.unfixed_in(ty)).map(|needed| (dependent, needed)),
                );
            }
        }
        pairs
    }

    fn unfixed_index(&self, ty: TypeId) -> Option<usize> {
        let param = self.cx.as_type_param(ty)?;
        self.unknowns.iter().position(|unknown| unknown.param == Some(param) && unknown.fixed.is_none())
    }

    fn mentions_unfixed(&self, ty: TypeId) -> bool {
        self.cx.has_part(ty, Parts::TYPE_PARAM)
            && self.cx.type_contains(ty, &mut |part| self.unfixed_index(part).is_some())
    }

    fn unfixed_in(&self, ty: TypeId) -> SmallVec<[usize; 4]> {
        let mut found = SmallVec::new();
        self.cx.type_contains(ty, &mut |part| {
            found.extend(self.unfixed_index(part));
            false
        });
        found
    }
}
