//! Which cases of a switch can be chosen, and whether together they take every value (§11.3, §11.4).
//!
//! The search plays twenty questions with the value. It takes a question from the first case that is still possible,
//! supposes each answer in turn, and strikes out the cases that the answer rules out. A case that comes first and has
//! no questions left can be chosen; if no case is left at all, there is a value that none takes.

use std::borrow::Cow;

use super::formula::{Formula, Key, Question, Slot, Translator, is_subtype};
use crate::bound::{Expr, Pattern, with_stack};
use crate::conversions::Conversions;
use crate::{Compilation, Constant, TypeId};

/// The search can take exponential time, so once it has looked at this many arms it concludes nothing.
const STEP_LIMIT: usize = 2_000_000;

#[derive(Clone, Copy)]
pub(crate) struct Case<'a> {
    pattern: &'a Pattern,
    /// A value that matches may still go on to later cases.
    is_guarded: bool,
}

impl<'a> Case<'a> {
    pub fn new(pattern: &'a Pattern, guard: Option<&Expr>) -> Self {
        Self { pattern, is_guarded: guard.is_some_and(|guard| guard.constant != Some(Constant::Bool(true))) }
    }
}

/// What a switch has no case for.
pub(super) enum Gap {
    Values,
    FailedGuard,
    UnnamedEnumValues,
}

/// For each case, whether some value gets as far as it and matches.
pub(crate) fn reachable_cases(cx: &Compilation, cases: &[Case<'_>]) -> Vec<bool> {
    let (translator, arms) = translate(cx, cases);
    Search::run(cx, &translator, arms).map_or_else(|| vec![true; cases.len()], |search| search.reached)
}

/// Whether every value, null included, is sure to be taken by some case.
pub(crate) fn is_exhaustive(cx: &Compilation, cases: &[Case<'_>]) -> bool {
    let (translator, arms) = translate(cx, cases);
    Search::run(cx, &translator, arms).is_some_and(|search| !search.has_gap)
}

/// The most serious gap. Null does not count, as warning of it is the business of nullable analysis.
pub(super) fn find_gap(cx: &Compilation, cases: &[Case<'_>]) -> Option<Gap> {
    let (mut translator, arms) = translate(cx, cases);
    let not_null = |_, question| (question == Question::IsNull).then_some(false);
    let mut arms: Vec<_> =
        arms.into_iter().map(|arm| Arm { formula: simplify(&arm.formula, &not_null), ..arm }).collect();
    let has_gap = |translator: &Translator<'_>, arms: &[Arm]| {
        Search::run(cx, translator, arms.to_vec()).is_some_and(|it| it.has_gap)
    };
    if !has_gap(&translator, &arms) {
        return None;
    }
    let enums: Vec<_> =
        translator.slots.iter().enumerate().filter_map(|(slot, info)| Some((slot, info.enum_type?))).collect();
    for (slot, ty) in enums {
        arms.push(Arm {
            index: arms.len(),
            formula: translator.has_named_value(slot, ty).negated(),
            is_guarded: false,
        });
    }
    if !has_gap(&translator, &arms) {
        return Some(Gap::UnnamedEnumValues);
    }
    arms.iter_mut().for_each(|arm| arm.is_guarded = false);
    Some(if has_gap(&translator, &arms) { Gap::Values } else { Gap::FailedGuard })
}

fn translate<'c>(cx: &'c Compilation, cases: &[Case<'_>]) -> (Translator<'c>, Vec<Arm>) {
    let mut translator = Translator::new(cx, cases.iter().map(|case| case.pattern));
    let arm = |(index, case): (usize, &Case<'_>)| Arm {
        index,
        formula: translator.translate(case.pattern, 0),
        is_guarded: case.is_guarded,
    };
    let arms = cases.iter().enumerate().map(arm).collect();
    (translator, arms)
}

/// A case, with the questions that are still open for it.
#[derive(Clone)]
struct Arm {
    index: usize,
    formula: Formula,
    is_guarded: bool,
}

/// What has been supposed of one slot.
#[derive(Clone, Copy)]
struct Facts {
    is_null: Option<bool>,
    /// Only the latest type test: what follows from earlier ones has already been struck out of the arms.
    type_test: Option<(TypeId, bool)>,
    range: (Key, Key),
}

struct Search<'c> {
    cx: &'c Compilation,
    facts: Vec<Facts>,
    reached: Vec<bool>,
    has_gap: bool,
    steps: usize,
}

impl<'c> Search<'c> {
    fn run(cx: &'c Compilation, translator: &Translator<'_>, arms: Vec<Arm>) -> Option<Self> {
        if translator.has_errors {
            return None;
        }
        let facts =
            translator.slots.iter().map(|slot| Facts { is_null: None, type_test: None, range: slot.range }).collect();
        let mut search = Search { cx, facts, reached: vec![false; arms.len()], has_gap: false, steps: 0 };
        search.explore(arms.into());
        (search.steps < STEP_LIMIT).then_some(search)
    }

    fn explore(&mut self, arms: Cow<'_, [Arm]>) {
        self.steps += arms.len();
        let (open, is_covered) = self.open_arms(&arms);
        drop(arms);
        if open.is_empty() {
            self.has_gap |= !is_covered;
            return;
        }
        let has_nothing_to_learn = (is_covered || self.has_gap) && open.iter().all(|arm| self.reached[arm.index]);
        if has_nothing_to_learn || self.steps >= STEP_LIMIT {
            return;
        }
        let Some((slot, question)) = next_question(&open) else { return };
        self.explore_supposing(slot, question, true, Cow::Borrowed(&open));
        // A long list of type tests goes ever deeper on this side, so the list is given away, to be freed.
        self.explore_supposing(slot, question, false, Cow::Owned(open));
    }

    fn explore_supposing(&mut self, slot: Slot, question: Question, answer: bool, arms: Cow<'_, [Arm]>) {
        let before = self.facts[slot];
        self.facts[slot].suppose(question, answer);
        with_stack(|| self.explore(arms));
        self.facts[slot] = before;
    }

    /// The arms that still depend on some answer or come after one that does, and whether one is sure to match.
    fn open_arms(&mut self, arms: &[Arm]) -> (Vec<Arm>, bool) {
        let mut open = Vec::new();
        for arm in arms {
            let formula = simplify(&arm.formula, &|slot, question| self.facts[slot].answer(self.cx, question));
            let matches = formula == Formula::Known(true);
            if matches && open.is_empty() {
                self.reached[arm.index] = true;
            } else if formula != Formula::Known(false) {
                open.push(Arm { formula, ..*arm });
            }
            if matches && !arm.is_guarded {
                return (open, true);
            }
        }
        (open, false)
    }
}

impl Facts {
    fn suppose(&mut self, question: Question, answer: bool) {
        match question {
            Question::IsNull => self.is_null = Some(answer),
            Question::Is(ty) => self.type_test = Some((ty, answer)),
            Question::IsBelow(key) if answer => self.range.1 = key,
            Question::IsBelow(key) => self.range.0 = key,
        }
    }

    /// The answer, if it follows from the facts.
    fn answer(&self, cx: &Compilation, question: Question) -> Option<bool> {
        match question {
            Question::IsNull => self.is_null,
            Question::IsBelow(key) if key <= self.range.0 => Some(false),
            Question::IsBelow(key) => (self.range.1 <= key).then_some(true),
            Question::Is(ty) => self.type_test.and_then(|(known, holds)| match holds {
                true if is_subtype(cx, known, ty) => Some(true),
                true => are_disjoint(cx, known, ty).then_some(false),
                false => is_subtype(cx, ty, known).then_some(false),
            }),
        }
    }
}

/// Whether no object has both types. Arrays may surprise: to the runtime an `int[]` is also a `uint[]`.
fn are_disjoint(cx: &Compilation, a: TypeId, b: TypeId) -> bool {
    let is_uncertain = |ty| cx.is_array(ty) || cx.type_contains(ty, &mut |part| cx.is_type_param(part));
    let are_distinct_values = cx.is_value_type(a) && cx.is_value_type(b);
    !is_uncertain(a) && !is_uncertain(b) && (are_distinct_values || Conversions::new(cx).built_in(a, b).is_none())
}

fn simplify(formula: &Formula, known: &impl Fn(Slot, Question) -> Option<bool>) -> Formula {
    with_stack(|| match formula {
        &Formula::Answer(slot, question, wanted) if let Some(answer) = known(slot, question) => {
            Formula::Known(answer == wanted)
        }
        Formula::Known(_) | Formula::Answer(..) => formula.clone(),
        Formula::All(parts) => Formula::all(parts.iter().map(|part| simplify(part, known))),
        Formula::Any(parts) => Formula::any(parts.iter().map(|part| simplify(part, known))),
    })
}

/// The first arm's first question; but among many constants the middle one, so that each answer halves the list.
fn next_question(arms: &[Arm]) -> Option<(Slot, Question)> {
    let first = first_question(&arms[0].formula)?;
    let middle = first_question(&arms[arms.len() / 2].formula);
    middle.filter(|middle| middle.0 == first.0 && matches!(middle.1, Question::IsBelow(_))).or(Some(first))
}

fn first_question(formula: &Formula) -> Option<(Slot, Question)> {
    match formula {
        Formula::Known(_) => None,
        Formula::Answer(slot, question, _) => Some((*slot, *question)),
        Formula::All(parts) => first_question(&parts[0]),
        Formula::Any(parts) => first_question(&parts[parts.len() / 2]),
    }
}
