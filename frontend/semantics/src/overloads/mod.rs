//! Overload resolution (§12.6.4): which of several methods, indexers or operators some arguments mean.
//!
//! 1. [`applicable`] tries each candidate: it matches arguments to parameters, infers type arguments, and asks for a
//!    conversion of every argument.
//! 2. Applicable members of a base class give way to those of a derived class, and a low priority to a higher one.
//! 3. [`better`] compares the rest two by two. The winner must beat every other.
//!
//! Nothing here reports an error or builds code. Most candidates lose, and as long as one wins nobody asks why, so
//! each is dropped at the first sign of trouble. Only a failure tries them again, to say why each was rejected.

mod applicable;
mod better;

use applicable::Effort;
use smallvec::SmallVec;

use crate::bind::{Argument, Operand, Oracle};
use crate::conversions::ConversionKind;
use crate::{Compilation, Member, MethodRef, Param, PropertyRef, TypeDefKind, TypeId, TypeList};

/// A method, a constructor or a property, seen through a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Candidate {
    pub member: Member,
    /// For a member of an extension block, the block. Its type arguments are inferred along with a method's own.
    pub owner: TypeId,
    pub type_args: TypeList,
}

impl From<MethodRef> for Candidate {
    fn from(method: MethodRef) -> Self {
        Self { member: method.def.into(), owner: method.owner, type_args: method.type_args }
    }
}

impl Candidate {
    pub fn new(member: Member, owner: TypeId) -> Self {
        Self { member, owner, type_args: TypeList::EMPTY }
    }

    pub fn method(self) -> Option<MethodRef> {
        Some(MethodRef { def: self.member.as_method()?, owner: self.owner, type_args: self.type_args })
    }

    pub fn property(self) -> Option<PropertyRef> {
        Some(PropertyRef { def: self.member.as_property()?, owner: self.owner })
    }

    pub fn is_in_extension_block(self, cx: &Compilation) -> bool {
        cx.def_kind(self.owner) == Some(TypeDefKind::Extension)
    }

    /// The declaration that this one overrides, directly or not; or else itself.
    pub fn original(self, cx: &Compilation) -> Self {
        if !cx.header(self.member).is_override() {
            return self;
        }
        let overridden = |it: &Self| match it.method() {
            Some(method) => cx.overridden_method(method).map(Self::from),
            None => cx.overridden_member(it.member, it.owner).map(|(member, owner)| Self::new(member, owner)),
        };
        std::iter::successors(Some(self), overridden).last().unwrap_or(self)
    }
}

/// What the candidates are tried against.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub arguments: &'a [Argument],
    /// The type arguments, if they are written out.
    pub type_args: &'a [TypeId],
    /// The first argument is the receiver of an extension member.
    pub has_receiver: bool,
    /// The arguments stand for a delegate's parameters, so each needs a parameter to itself and none may be left out.
    pub is_for_delegate: bool,
}

impl<'a> Request<'a> {
    pub fn new(arguments: &'a [Argument]) -> Self {
        Self { arguments, type_args: &[], has_receiver: false, is_for_delegate: false }
    }
}

/// A candidate that can take the arguments, and how.
#[derive(Clone)]
pub(crate) struct Applicable<'c> {
    /// With its type arguments filled in.
    pub candidate: Candidate,
    /// An extension block's receiver comes first.
    pub params: std::borrow::Cow<'c, [Param]>,
    /// For each argument, the position of its parameter.
    pub positions: SmallVec<[usize; 4]>,
    /// In the expanded form, the element type of the `params` parameter.
    pub expanded: Option<TypeId>,
    pub conversions: SmallVec<[ConversionKind; 2]>,
    /// Whether it takes some lambda or method group only by way of its natural delegate type.
    pub needs_function_type: bool,
}

impl Applicable<'_> {
    /// Whether the argument is one element of an expanded `params` parameter.
    pub fn is_element(&self, argument: usize) -> bool {
        self.expanded.is_some() && self.positions[argument] + 1 == self.params.len()
    }

    /// The type that the argument is converted to.
    pub fn target(&self, argument: usize) -> TypeId {
        self.expanded.filter(|_| self.is_element(argument)).unwrap_or(self.params[self.positions[argument]].ty)
    }
}

/// Why a candidate cannot take the arguments. The later the variant, the closer the candidate came.
#[derive(Clone)]
pub(crate) enum Rejection {
    /// It has not as many type parameters as there are type arguments.
    TypeArgumentCount,
    TooManyArguments,
    /// No argument is given for this required parameter.
    Missing(Param),
    /// No parameter has the name of this argument.
    UnknownName(usize),
    /// This named argument is for a parameter that already has one.
    Repeated(usize),
    /// This named argument is out of place, and an unnamed one follows it.
    OutOfPosition(usize),
    Inference,
    /// The type arguments of this construction break its constraints.
    Constraints(Candidate),
    /// These arguments do not suit these parameters.
    Arguments(Vec<(usize, Param)>),
}

pub(crate) enum Failure {
    Ambiguous(Candidate, Candidate),
    Rejected(Vec<(Candidate, Rejection)>),
}

pub(crate) fn resolve<'c>(
    oracle: &mut dyn Oracle<'c>,
    candidates: &[Candidate],
    request: Request,
) -> Result<Applicable<'c>, Failure> {
    resolve_among(oracle, candidates, request, &|_| true)
}

/// As [`resolve`], where an applicable candidate must also be `acceptable`.
pub(crate) fn resolve_among<'c>(
    oracle: &mut dyn Oracle<'c>,
    candidates: &[Candidate],
    request: Request,
    acceptable: &dyn Fn(&Applicable) -> bool,
) -> Result<Applicable<'c>, Failure> {
    let cx = oracle.compilation();
    let mut applicable = SmallVec::<[Applicable; 2]>::new();
    for &candidate in candidates.iter().filter(|it| it.may_take(cx, request.arguments.len())) {
        match applicable::try_candidate(oracle, candidate, request, Effort::Decide) {
            Ok(found) if acceptable(&found) => applicable.push(found),
            _ => {}
        }
    }
    if applicable.len() > 1 {
        remove_outranked(cx, &mut applicable);
    }
    let beats =
        |a: usize, b: usize| better::is_better_member(oracle, request.arguments, &applicable[a], &applicable[b]);
    match best_of(applicable.len(), beats) {
        Best::One(index) => Ok(applicable.swap_remove(index)),
        Best::Ambiguous(a, b) => Err(Failure::Ambiguous(applicable[a].candidate, applicable[b].candidate)),
        Best::None => {
            let explain = |&it| Some((it, applicable::try_candidate(oracle, it, request, Effort::Explain).err()?));
            Err(Failure::Rejected(candidates.iter().filter_map(explain).collect()))
        }
    }
}

/// Removes the members of base types, and then those with a lower priority than another of the same type.
fn remove_outranked(cx: &Compilation, applicable: &mut SmallVec<[Applicable; 2]>) {
    let originals: SmallVec<[Candidate; 8]> = applicable.iter().map(|it| it.candidate.original(cx)).collect();
    let class_of = |it: &Candidate| match it.is_in_extension_block(cx) {
        true => cx.containing_type(it.owner).unwrap_or(it.owner),
        false => it.owner,
    };
    let is_hidden =
        |it: &Candidate| originals.iter().any(|other| it.owner != other.owner && cx.hides(other.owner, it.owner));
    let ranks: SmallVec<[_; 8]> = originals.iter().map(|it| (class_of(it), cx.overload_priority(it.member))).collect();
    let is_outranked = |rank: &(TypeId, i32)| ranks.iter().any(|other| other.0 == rank.0 && other.1 > rank.1);
    let mut is_kept = originals.iter().zip(&ranks).map(|(it, rank)| !is_hidden(it) && !is_outranked(rank));
    applicable.retain(|_| is_kept.next().unwrap_or(true));
}

impl Compilation {
    /// Whether the members of `derived` hide those of `base` in a lookup that sees both (§12.5.1).
    pub(crate) fn hides(&self, derived: TypeId, base: TypeId) -> bool {
        let is_object = |ty| ty == self.object();
        match (self.is_interface(derived), self.is_interface(base)) {
            (true, true) => self.implements(derived, base),
            (true, false) => is_object(base),
            // Only a type parameter has both, and its class wins.
            (false, true) => !is_object(derived),
            (false, false) => self.derives_from(derived, base),
        }
    }
}

/// The outcome of comparing candidates, by their positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Best {
    One(usize),
    Ambiguous(usize, usize),
    None,
}

/// Finds the one that beats all others. If there is one, it survives a knockout round.
fn best_of(count: usize, mut beats: impl FnMut(usize, usize) -> bool) -> Best {
    let Some(champion) = (0..count).reduce(|champion, next| if beats(next, champion) { next } else { champion }) else {
        return Best::None;
    };
    match (0..count).find(|&other| other != champion && !beats(champion, other)) {
        Some(rival) => Best::Ambiguous(champion.min(rival), champion.max(rival)),
        None => Best::One(champion),
    }
}

/// Chooses among operators, each given as its parameter types (§12.4.4, §12.4.5).
pub(crate) fn best_signature<'c>(oracle: &mut dyn Oracle<'c>, operands: &[&Operand], signatures: &[&[TypeId]]) -> Best {
    let mut convert = |types: &[TypeId]| -> Option<SmallVec<[ConversionKind; 2]>> {
        operands.iter().zip(types).map(|(operand, &ty)| oracle.conversion(operand, ty)).collect()
    };
    let applicable: Vec<_> =
        signatures.iter().enumerate().filter_map(|(at, types)| Some((at, convert(types)?))).collect();
    let beats = |a: usize, b: usize| {
        let side = |which: usize, at: usize| (signatures[applicable[which].0][at], &applicable[which].1[at]);
        let each = operands
            .iter()
            .enumerate()
            .map(|(at, it)| better::compare_conversions(oracle, it, side(a, at), side(b, at)));
        better::dominates(each) == Some(std::cmp::Ordering::Greater)
    };
    match best_of(applicable.len(), beats) {
        Best::One(a) => Best::One(applicable[a].0),
        Best::Ambiguous(a, b) => Best::Ambiguous(applicable[a].0, applicable[b].0),
        Best::None => Best::None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_beats_every_other_wherever_it_stands() {
        for winner in 0..5 {
            assert_eq!(best_of(5, |a, _| a == winner), Best::One(winner));
        }
    }

    #[test]
    fn beating_only_some_is_ambiguous() {
        assert_eq!(best_of(3, |a, b| (a, b) == (1, 0)), Best::Ambiguous(1, 2));
        assert_eq!(best_of(0, |_, _| true), Best::None);
    }
}
