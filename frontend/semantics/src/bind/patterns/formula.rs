//! Restates patterns as formulas over three kinds of question, which [`super::coverage`] can reason about.
//!
//! Each value that a pattern looks at (the input, a property of it, an element of that) is a [`Slot`]. Two patterns
//! that read the same property get the same slot, for the language lets us assume that it gives the same value twice.
//! Constants of every type are mapped to ordered keys, so that any comparison is made of "is it below this key?".

use rustc_hash::FxHashMap;

use crate::bound::*;
use crate::conversions::Conversions;
use crate::{Compilation, Constant, Member, SpecialType, TypeId};

pub(super) type Slot = usize;

/// A whole number, and the 28 decimal places that only a `decimal` uses.
pub(super) type Key = (i128, i128);

/// Each position that an element from the end may have makes the formula longer, so no more are told apart.
const LONGEST_RELATED_PREFIX: usize = 8;

/// The key of NaN, which is above that of every other floating-point number.
const NAN: Key = (f64::INFINITY.to_bits() as i128 + 1, 0);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Question {
    IsNull,
    Is(TypeId),
    IsBelow(Key),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Formula {
    Known(bool),
    /// The question about the slot has this answer.
    Answer(Slot, Question, bool),
    All(Vec<Formula>),
    Any(Vec<Formula>),
}

impl Formula {
    pub fn all(parts: impl IntoIterator<Item = Formula>) -> Formula {
        Self::join(parts, true)
    }

    pub fn any(parts: impl IntoIterator<Item = Formula>) -> Formula {
        Self::join(parts, false)
    }

    /// A conjunction, in which `true` is `neutral`, or a disjunction, in which `false` is.
    fn join(parts: impl IntoIterator<Item = Formula>, neutral: bool) -> Formula {
        let mut kept = Vec::new();
        for part in parts {
            match (part, neutral) {
                (Formula::Known(value), _) if value == neutral => {}
                (decisive @ Formula::Known(_), _) => return decisive,
                (Formula::All(inner), true) | (Formula::Any(inner), false) if kept.is_empty() => kept = inner,
                (part, _) => kept.push(part),
            }
        }
        match kept.len() {
            0 => Formula::Known(neutral),
            1 => kept.remove(0),
            _ if neutral => Formula::All(kept),
            _ => Formula::Any(kept),
        }
    }

    pub fn negated(self) -> Formula {
        match self {
            Formula::Known(value) => Formula::Known(!value),
            Formula::Answer(slot, question, answer) => Formula::Answer(slot, question, !answer),
            Formula::All(parts) => Formula::Any(parts.into_iter().map(Formula::negated).collect()),
            Formula::Any(parts) => Formula::All(parts.into_iter().map(Formula::negated).collect()),
        }
    }
}

/// How one slot's value is got from another's.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step {
    Member(Member),
    /// `Length` or `Count`.
    Length,
    TupleElement(usize),
    /// An output of `Deconstruct`.
    Output(usize),
    Element(usize),
    ElementFromEnd(usize),
    Slice(usize, usize),
    /// The value itself, as a number of this type.
    Key(TypeId),
}

#[derive(Default)]
pub(super) struct SlotInfo {
    /// For a slot that holds a key: the least that it can be, and the first that it cannot.
    pub range: (Key, Key),
    pub enum_type: Option<TypeId>,
    is_length: bool,
}

pub(super) struct Translator<'c> {
    cx: &'c Compilation,
    /// The input is slot 0.
    pub slots: Vec<SlotInfo>,
    children: FxHashMap<(Slot, Step), Slot>,
    strings: FxHashMap<Vec<u16>, i128>,
    /// How many elements the list patterns count from the start, at most.
    longest_prefix: usize,
    /// Some pattern failed to bind, so nothing can be concluded.
    pub has_errors: bool,
}

impl<'c> Translator<'c> {
    pub fn new<'p>(cx: &'c Compilation, patterns: impl Iterator<Item = &'p Pattern>) -> Self {
        Self {
            cx,
            longest_prefix: patterns.map(longest_prefix).max().unwrap_or(0).min(LONGEST_RELATED_PREFIX),
            slots: vec![SlotInfo::default()],
            children: FxHashMap::default(),
            strings: FxHashMap::default(),
            has_errors: false,
        }
    }

    pub fn translate(&mut self, pattern: &Pattern, slot: Slot) -> Formula {
        self.has_errors |= pattern.input.is_error() || pattern.narrowed.is_error();
        with_stack(|| {
            let details = match &pattern.kind {
                PatternKind::Any => return Formula::Known(true),
                PatternKind::Null => return self.is_null(pattern.input, slot),
                PatternKind::Not(negated) => return self.translate(negated, slot).negated(),
                PatternKind::And(left, right) => {
                    return Formula::all([self.translate(left, slot), self.translate(right, slot)]);
                }
                PatternKind::Or(left, right) => {
                    return Formula::any([self.translate(left, slot), self.translate(right, slot)]);
                }
                PatternKind::Type => Formula::Known(true),
                PatternKind::Compare(op, value) => {
                    let compare = |constant| self.comparison(slot, pattern.narrowed, *op, constant);
                    value.constant.as_ref().map_or(Formula::Known(true), compare)
                }
                PatternKind::Recursive { positional, properties } => {
                    let positional = positional.as_ref().map(|positional| self.positional(positional, slot));
                    let properties: Vec<_> = properties
                        .iter()
                        .map(|it| self.part(&it.pattern, slot, member_step(self.cx, &it.member.expr)))
                        .collect();
                    Formula::all(positional.into_iter().chain(properties))
                }
                PatternKind::List(list) => self.list(list, slot),
            };
            let is_certain = is_subtype(self.cx, self.cx.strip_nullable(pattern.input), pattern.narrowed);
            let has_type = if is_certain {
                Formula::Known(true)
            } else {
                Formula::Answer(slot, Question::Is(pattern.narrowed), true)
            };
            Formula::all([self.is_null(pattern.input, slot).negated(), has_type, details])
        })
    }

    /// The formula for "this slot, which holds an enum, has one of the values that the enum names".
    pub fn has_named_value(&mut self, slot: Slot, enum_type: TypeId) -> Formula {
        let cx = self.cx;
        let members = cx.def_of(enum_type).map_or(&[][..], |def| cx.members(def));
        let values = members.iter().filter_map(|member| cx.constant_value(member.as_field()?));
        Formula::any(values.map(|value| in_relation(slot, BinaryOp::Equal, self.key(&value))).collect::<Vec<_>>())
    }

    fn is_null(&self, ty: TypeId, slot: Slot) -> Formula {
        if self.cx.is_non_nullable_value_type(ty) {
            Formula::Known(false)
        } else {
            Formula::Answer(slot, Question::IsNull, true)
        }
    }

    fn child(&mut self, parent: Slot, step: Step) -> Slot {
        *self.children.entry((parent, step)).or_insert_with(|| {
            let mut info = SlotInfo { is_length: step == Step::Length, ..SlotInfo::default() };
            if let Step::Key(ty) = step {
                info.enum_type = self.cx.is_enum(ty).then_some(ty);
                info.range = key_range(self.cx.special_type(self.cx.strip_enum(ty)));
                if self.slots[parent].is_length {
                    info.range.0 = (0, 0);
                }
            }
            self.slots.push(info);
            self.slots.len() - 1
        })
    }

    fn part(&mut self, pattern: &Pattern, parent: Slot, step: Step) -> Formula {
        let slot = self.child(parent, step);
        self.translate(pattern, slot)
    }

    fn positional(&mut self, positional: &Positional, slot: Slot) -> Formula {
        let count = positional.patterns.len();
        let mut parts = Vec::new();
        if matches!(positional.source, PositionalSource::ITuple) {
            parts.push(self.length_test(slot, BinaryOp::Equal, count));
        }
        for (index, pattern) in positional.patterns.iter().enumerate() {
            let step = match &positional.source {
                PositionalSource::Tuple => Step::TupleElement(index),
                PositionalSource::ITuple => Step::Element(index),
                PositionalSource::Method(_) => Step::Output(index),
            };
            let owner = match &positional.source {
                PositionalSource::Method(method) => self.child(slot, member_step(self.cx, &method.call.expr)),
                _ => slot,
            };
            parts.push(self.part(pattern, owner, step));
        }
        Formula::all(parts)
    }

    fn list(&mut self, list: &ListPattern, slot: Slot) -> Formula {
        let (before, after) = (list.before.len(), list.after.len());
        let relation = if list.has_rest { BinaryOp::GreaterOrEqual } else { BinaryOp::Equal };
        let mut parts = vec![self.length_test(slot, relation, before + after)];
        parts.extend(list.before.iter().enumerate().map(|(index, it)| self.part(it, slot, Step::Element(index))));
        parts.extend(list.after.iter().rev().enumerate().map(|(index, it)| self.element_from_end(it, slot, index)));
        parts.extend(list.slice.iter().map(|(_, it)| self.part(it, slot, Step::Slice(before, after))));
        Formula::all(parts)
    }

    /// In a short list, the element `index` from the end is also one that other patterns count from the start.
    fn element_from_end(&mut self, pattern: &Pattern, list: Slot, index: usize) -> Formula {
        let element = self.child(list, Step::ElementFromEnd(index));
        let test = self.translate(pattern, element);
        // Doing the same at each level of nested lists would multiply the formula.
        if has_list(pattern) || matches!(test, Formula::Known(_)) {
            return test;
        }
        let mut choices =
            vec![Formula::all([self.length_test(list, BinaryOp::Greater, self.longest_prefix + index), test])];
        for position in 0..self.longest_prefix {
            let has_length = self.length_test(list, BinaryOp::Equal, position + index + 1);
            choices.push(Formula::all([has_length, self.part(pattern, list, Step::Element(position))]));
        }
        Formula::any(choices)
    }

    fn length_test(&mut self, list: Slot, relation: BinaryOp, count: usize) -> Formula {
        let length = self.child(list, Step::Length);
        self.comparison(length, self.cx.int(), relation, &Constant::I32(count as i32))
    }

    fn comparison(&mut self, slot: Slot, ty: TypeId, op: BinaryOp, value: &Constant) -> Formula {
        let slot = self.child(slot, Step::Key(ty));
        let relation = in_relation(slot, op, self.key(value));
        let excludes_nan = matches!(value, Constant::F32(_) | Constant::F64(_)) && op != BinaryOp::Equal;
        if excludes_nan {
            Formula::all([relation, Formula::Answer(slot, Question::IsBelow(NAN), true)])
        } else {
            relation
        }
    }

    /// The key of `value`, and the next one up.
    fn key(&mut self, value: &Constant) -> (Key, Key) {
        let key = match value {
            Constant::Bool(value) => (i128::from(*value), 0),
            Constant::F32(value) => real_key((*value).into()),
            Constant::F64(value) => real_key(*value),
            Constant::Decimal(value) => {
                let unit = 10i128.pow(value.scale.into());
                let signed = if value.negative { -1 } else { 1 } * value.mantissa as i128;
                (signed.div_euclid(unit), signed.rem_euclid(unit) * 10i128.pow(28 - u32::from(value.scale)))
            }
            Constant::String(text) => {
                let next = self.strings.len() as i128;
                (*self.strings.entry(text.to_vec()).or_insert(next), 0)
            }
            _ => (value.as_integer().unwrap_or_default(), 0),
        };
        (key, if matches!(value, Constant::Decimal(_)) { (key.0, key.1 + 1) } else { (key.0 + 1, 0) })
    }
}

/// Whether every value of type `ty` is a `wider`.
pub(super) fn is_subtype(cx: &Compilation, ty: TypeId, wider: TypeId) -> bool {
    cx.is_identical(ty, wider) || Conversions::new(cx).upcast(ty, wider).is_some()
}

fn longest_prefix(pattern: &Pattern) -> usize {
    let own = if let PatternKind::List(list) = &pattern.kind { list.before.len() } else { 0 };
    with_stack(|| pattern.parts().into_iter().map(longest_prefix).fold(own, usize::max))
}

fn has_list(pattern: &Pattern) -> bool {
    matches!(pattern.kind, PatternKind::List(_)) || with_stack(|| pattern.parts().into_iter().any(has_list))
}

fn in_relation(slot: Slot, op: BinaryOp, (key, next): (Key, Key)) -> Formula {
    let below = |key, answer| Formula::Answer(slot, Question::IsBelow(key), answer);
    match op {
        BinaryOp::Less => below(key, true),
        BinaryOp::LessOrEqual => below(next, true),
        BinaryOp::Greater => below(next, false),
        BinaryOp::GreaterOrEqual => below(key, false),
        _ => Formula::all([below(key, false), below(next, true)]),
    }
}

/// The bits of a positive `double` grow with its value.
fn real_key(value: f64) -> Key {
    let magnitude = i128::from(value.abs().to_bits());
    if value.is_nan() { NAN } else { (if value < 0.0 { -magnitude } else { magnitude }, 0) }
}

fn key_range(ty: Option<SpecialType>) -> (Key, Key) {
    let bits = ty.and_then(SpecialType::size).unwrap_or(8) * 8;
    let (least, end) = match ty {
        Some(SpecialType::Boolean) => (0, 2),
        Some(ty) if ty.is_signed_integer() => (-1 << (bits - 1), 1 << (bits - 1)),
        Some(ty) if ty.is_unsigned_integer() || ty == SpecialType::Char => (0, 1 << bits),
        Some(ty) if ty.is_floating_point() => (real_key(f64::NEG_INFINITY).0, NAN.0 + 1),
        _ => (i128::MIN, i128::MAX),
    };
    ((least, 0), (end, 0))
}

/// The step that reading a member, or calling `Deconstruct`, takes. An override counts as what it overrides.
fn member_step(cx: &Compilation, access: &Expr) -> Step {
    match &access.kind {
        ExprKind::Field { field, receiver } => {
            let position = Compilation::tuple_item_position(cx.header(field.def).name);
            let is_direct = receiver.as_ref().is_some_and(|it| matches!(it.kind, ExprKind::Placeholder(_)));
            match position.filter(|_| cx.is_tuple(field.owner)) {
                Some(index) if is_direct => Step::TupleElement(index),
                _ => Step::Member(field.def.into()),
            }
        }
        ExprKind::Property(read) if access.ty == cx.int() && is_list_length(cx, read) => Step::Length,
        ExprKind::Property(read) => Step::Member(
            read.getter.map_or(read.property.def.into(), |getter| cx.least_overridden_method(getter).def.into()),
        ),
        ExprKind::Call(call) => Step::Member(cx.least_overridden_method(call.method).def.into()),
        _ => Step::Length,
    }
}

/// Whether this is the property that a list pattern would take for the length, and so is never negative.
fn is_list_length(cx: &Compilation, read: &PropertyAccess) -> bool {
    let (name, owner) = (cx.header(read.property.def).name, read.property.owner);
    let is_length = name == "Length" || name == "Count" && cx.property_named(owner, "Length").is_none();
    is_length
        && (cx.indexers(owner).next().is_some() || cx.is_interface(owner) || cx.is_special(owner, SpecialType::Array))
}
