//! Turns patterns into conditions. Two patterns that read the same thing from the same object share one temporary.

use rclr_semantics::bound::*;
use rclr_semantics::{Constant, Member, SpecialType, TypeId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Rewriter;
use super::condition::{Condition, Test, TestKind, ValueId};
use crate::make::Steps;
use crate::{Known, KnownType};

/// From this many alternatives on, an `is` is better written with jumps, which can use a table.
const MANY_ALTERNATIVES: usize = 6;

pub(super) struct Plan<'r, 'm> {
    pub make: &'r Rewriter<'m>,
    values: Vec<Value>,
    sources: FxHashMap<(ValueId, Source), ValueId>,
    pub tests: Vec<Test>,
    pub evaluations: Vec<Stmt>,
    pub temporaries: Vec<LocalId>,
    /// With only one pattern and no guard, a pattern's variable can itself hold the result of its cast.
    pub may_use_variables: bool,
    /// The assignments to the variables of the pattern being added.
    bindings: Vec<Stmt>,
}

struct Value {
    expr: Expr,
    /// The value that this is a cast of, or else itself.
    object: ValueId,
    /// Computed before any test is made.
    is_ready: bool,
}

/// How one value comes from another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source {
    Cast(TypeId),
    Member(Member),
    Output(Member, usize),
    Length,
    /// Counted from the end if negative.
    Element(i32),
    /// Without so many elements at the start and at the end.
    Slice(i32, i32),
}

const INPUT: ValueId = ValueId(0);

impl<'r, 'm> Plan<'r, 'm> {
    /// Evaluates the operand. A guard may assign to a local, so with guards even a local must be copied.
    pub fn new(make: &'r Rewriter<'m>, steps: &mut Steps, operand: Expr, has_guards: bool) -> Self {
        let (values, sources, tests, evaluations, temporaries, bindings) = Default::default();
        let mut plan =
            Plan { make, values, sources, tests, evaluations, temporaries, may_use_variables: false, bindings };
        let ExprKind::Tuple(elements) = operand.kind else {
            let operand = make.lower(operand);
            plan.push_value(
                if has_guards { make.save(steps, operand) } else { make.save_briefly(steps, operand) },
                None,
                true,
            );
            return plan;
        };
        // `(a, b) switch` makes no tuple, unless some pattern wants the whole of it.
        let elements: Vec<Expr> = elements.into_iter().map(|element| make.save(steps, make.lower(element))).collect();
        plan.push_value(make.new_tuple(elements.clone(), operand.ty), None, true);
        for (element, index) in elements.into_iter().zip(0..) {
            let value = plan.push_value(element, None, true);
            plan.sources.insert((INPUT, Source::Element(index)), value);
        }
        plan
    }

    pub fn input(&self) -> Expr {
        self.value(INPUT)
    }

    pub fn value(&self, id: ValueId) -> Expr {
        self.values[id.0].expr.clone()
    }

    /// Returns the pattern's condition, and the assignments to make once that holds.
    pub fn add(&mut self, pattern: Pattern) -> (Condition, Vec<Stmt>) {
        (self.matches(pattern, INPUT), std::mem::take(&mut self.bindings))
    }

    fn push_value(&mut self, expr: Expr, object: Option<ValueId>, is_ready: bool) -> ValueId {
        let id = ValueId(self.values.len());
        self.values.push(Value { expr, object: object.unwrap_or(id), is_ready });
        id
    }

    /// The value that comes from `from` in this way. `storage` may offer a local to keep it in.
    fn derive(&mut self, from: ValueId, source: Source, ty: TypeId, storage: Option<LocalId>) -> ValueId {
        let object = self.values[from.0].object;
        // A member is the same through any cast, but what counts as an element depends on the type.
        let key = (if matches!(source, Source::Cast(_) | Source::Member(_)) { object } else { from }, source);
        if let Some(&known) =
            self.sources.get(&key).filter(|known| self.make.cx.is_identical(self.values[known.0].expr.ty, ty))
        {
            return known;
        }
        let local = storage.filter(|_| self.may_use_variables).unwrap_or_else(|| {
            self.temporaries.push(self.make.temporary("value", ty));
            self.temporaries[self.temporaries.len() - 1]
        });
        let value = self.push_value(self.make.local(local), matches!(source, Source::Cast(_)).then_some(object), false);
        self.sources.insert(key, value);
        value
    }

    fn evaluate(&mut self, output: ValueId, code: Stmt) -> Condition {
        if self.values[output.0].is_ready {
            return Condition::Known(true);
        }
        self.evaluations.push(code);
        Condition::Evaluate { output, code: self.evaluations.len() - 1 }
    }

    fn read(&mut self, from: ValueId, source: Source, value: Expr, storage: Option<LocalId>) -> (Condition, ValueId) {
        let output = self.derive(from, source, value.ty, storage);
        (self.evaluate(output, self.make.set(self.value(output), value)), output)
    }

    fn test(&mut self, subject: ValueId, kind: TestKind) -> Condition {
        self.tests.push(Test { subject, object: self.values[subject.0].object, kind });
        Condition::Test(self.tests.len() - 1)
    }

    fn matches(&mut self, pattern: Pattern, input: ValueId) -> Condition {
        self.narrowing_match(pattern, input, false).0
    }

    /// Also returns the input as the pattern's narrowed type, if `wants_narrowed`.
    fn narrowing_match(&mut self, pattern: Pattern, input: ValueId, wants_narrowed: bool) -> (Condition, ValueId) {
        let Pattern { kind, narrowed, variable, span, .. } = pattern;
        let wants_narrowed = wants_narrowed || variable.is_some();
        let make = self.make;
        let (condition, output) = make.at(span, || match kind {
            PatternKind::Any => (Condition::Known(true), input),
            PatternKind::Null => (self.present(input).negate(), input),
            PatternKind::Not(negated) => (self.matches(*negated, input).negate(), input),
            PatternKind::And(left, right) => {
                let (first, middle) = self.narrowing_match(*left, input, true);
                let (second, output) = self.narrowing_match(*right, middle, wants_narrowed);
                (Condition::all([first, second]), output)
            }
            PatternKind::Or(left, right) => {
                let either = Condition::any([self.matches(*left, input), self.matches(*right, input)]);
                if !wants_narrowed || make.cx.is_identical(narrowed, self.value(input).ty) {
                    return (either, input);
                }
                let (cast, output) = self.narrow(input, narrowed, true, None);
                (Condition::all([either, cast]), output)
            }
            PatternKind::Type => self.narrow(input, narrowed, wants_narrowed, variable),
            // Comparing with a string copes with null by itself.
            PatternKind::Compare(op, constant) if self.value(input).ty == narrowed => {
                (self.test(input, TestKind::Compare(op, constant)), input)
            }
            PatternKind::Compare(op, constant) => self.narrow_then(input, narrowed, variable, |plan, value| {
                plan.test(value, TestKind::Compare(op, constant))
            }),
            PatternKind::Recursive { positional, properties } => {
                self.narrow_then(input, narrowed, variable, |plan, value| plan.recursive(value, positional, properties))
            }
            PatternKind::List(list) => {
                self.narrow_then(input, narrowed, variable, |plan, value| plan.list(value, *list))
            }
        });
        let value = self.value(output);
        if let Some(variable) =
            variable.filter(|&variable| !matches!(value.kind, ExprKind::Local(own) if own == variable))
        {
            self.bindings.push(make.set(make.local(variable), value));
        }
        (condition, output)
    }

    fn present(&mut self, value: ValueId) -> Condition {
        match self.make.cx.is_non_nullable_value_type(self.value(value).ty)
            && !self.make.cx.is_pointer(self.value(value).ty)
        {
            true => Condition::Known(true),
            false => self.test(value, TestKind::Present),
        }
    }

    /// Tests that the value is a `ty`, and casts it if that is `wanted`.
    fn narrow(&mut self, input: ValueId, ty: TypeId, wanted: bool, storage: Option<LocalId>) -> (Condition, ValueId) {
        let (make, cx, value) = (self.make, self.make.cx, self.value(input));
        let own = cx.strip_nullable(value.ty);
        let source = Source::Cast(cx.erase(ty));
        let is_certain = cx.is_identical(own, ty) || cx.derives_from(own, ty) || cx.implements(own, ty);
        let (test, cast) = match is_certain {
            true if !wanted || cx.is_identical(value.ty, ty) => return (self.present(input), input),
            true if cx.is_identical(own, ty) => (self.present(input), make.present_value(value)),
            true if !cx.is_type_param(ty) => (self.present(input), make.upcast(value, ty)),
            _ if !wanted => return (self.test(input, TestKind::Type { ty, cast: None }), input),
            _ => {
                let output = self.derive(input, source, ty, storage);
                let cast = cx.is_reference_type(ty).then_some(output);
                (self.test(input, TestKind::Type { ty, cast }), make.downcast(value, ty))
            }
        };
        let (evaluation, output) = self.read(input, source, cast, storage);
        (Condition::all([test, evaluation]), output)
    }

    fn narrow_then(
        &mut self,
        input: ValueId,
        ty: TypeId,
        storage: Option<LocalId>,
        then: impl FnOnce(&mut Self, ValueId) -> Condition,
    ) -> (Condition, ValueId) {
        let (test, output) = self.narrow(input, ty, true, storage);
        (Condition::all([test, then(self, output)]), output)
    }

    /// Matches a part of `from`. A discard does not even read it.
    fn part(&mut self, from: ValueId, source: Source, pattern: Pattern, value: impl FnOnce(Expr) -> Expr) -> Condition {
        if is_discard(&pattern) {
            return Condition::Known(true);
        }
        let (evaluation, part) = self.read(from, source, value(self.value(from)), None);
        Condition::all([evaluation, self.matches(pattern, part)])
    }

    fn recursive(
        &mut self,
        input: ValueId,
        positional: Option<Positional>,
        properties: Vec<PropertyPattern>,
    ) -> Condition {
        let make = self.make;
        let mut parts = Vec::from_iter(positional.map(|positional| self.positional(input, positional)));
        for PropertyPattern { member, pattern } in properties {
            parts.push(self.part(input, self.member_source(&member), pattern, |value| make.apply(member, value)));
        }
        Condition::all(parts)
    }

    fn member_source(&self, member: &Template) -> Source {
        match &member.expr.kind {
            ExprKind::Field { field, .. } => Source::Member(field.def.into()),
            ExprKind::Property(access) if !self.make.cx.is_array(member.input_type) => {
                let getter = access.getter.map(|getter| self.make.cx.least_overridden_method(getter).def);
                Source::Member(getter.map_or(access.property.def.into(), Member::Method))
            }
            _ => Source::Length,
        }
    }

    fn positional(&mut self, input: ValueId, Positional { source, patterns }: Positional) -> Condition {
        let make = self.make;
        let mut parts = Vec::new();
        if let PositionalSource::Method(method) = source {
            return self.deconstructed(input, &method, patterns);
        }
        let is_interface = matches!(source, PositionalSource::ITuple);
        if is_interface {
            let (evaluation, length) =
                self.read(input, Source::Length, make.known(Known::TupleLength, [self.value(input)]), None);
            parts.extend([
                evaluation,
                self.test(length, TestKind::Compare(BinaryOp::Equal, make.int(patterns.len() as i32))),
            ]);
        }
        for (pattern, index) in patterns.into_iter().zip(0..) {
            parts.push(self.part(input, Source::Element(index), pattern, |tuple| match is_interface {
                true => make.known(Known::TupleItem, [tuple, make.int(index)]),
                false => make.tuple_element(tuple, index as usize),
            }));
        }
        Condition::all(parts)
    }

    fn deconstructed(&mut self, input: ValueId, method: &DeconstructCall, patterns: Vec<Pattern>) -> Condition {
        let ExprKind::Call(call) = &method.call.expr.kind else { return Condition::Known(true) };
        if patterns.iter().all(is_discard) {
            return Condition::Known(true);
        }
        let output = |(index, &(_, ty))| self.derive(input, Source::Output(call.method.def.into(), index), ty, None);
        let outputs: Vec<ValueId> = method.outputs.iter().enumerate().map(output).collect();
        let variables: Vec<Expr> = outputs.iter().map(|&output| self.value(output)).collect();
        let call = self.make.run(self.make.call_deconstruct(method, self.value(input), &variables));
        let mut parts = vec![self.evaluate(outputs[0], call)];
        parts.extend(patterns.into_iter().zip(outputs).map(|(pattern, output)| self.matches(pattern, output)));
        Condition::all(parts)
    }

    fn list(&mut self, input: ValueId, list: ListPattern) -> Condition {
        let make = self.make;
        let (before, after) = (list.before.len() as i32, list.after.len() as i32);
        if list.has_rest && before + after == 0 && list.slice.as_ref().is_none_or(|(_, pattern)| is_discard(pattern)) {
            return Condition::Known(true);
        }
        let source = self.member_source(&list.length);
        let (evaluation, length) = self.read(input, source, make.apply(list.length, self.value(input)), None);
        let op = if list.has_rest { BinaryOp::GreaterOrEqual } else { BinaryOp::Equal };
        let mut parts = vec![evaluation, self.test(length, TestKind::Compare(op, make.int(before + after)))];
        let length = self.value(length);
        let elements = |plan: &mut Self, patterns: Vec<Pattern>, first: i32| {
            let Some(access) = &list.element else { return Condition::Known(true) };
            let element = |(pattern, index)| {
                plan.part(input, Source::Element(index), pattern, |list| {
                    make.list_element(access.clone(), list, index, &length)
                })
            };
            Condition::all(patterns.into_iter().zip(first..).map(element).collect::<Vec<_>>())
        };
        parts.push(elements(self, list.before, 0));
        if let Some((access, pattern)) = list.slice {
            let slice = |list| make.list_slice(access, list, [before, after], &length);
            parts.push(self.part(input, Source::Slice(before, after), pattern, slice));
        }
        parts.push(elements(self, list.after, -after));
        Condition::all(parts)
    }

    pub fn test_expression(&self, test: &Test) -> Expr {
        let (make, subject) = (self.make, self.value(test.subject));
        match &test.kind {
            TestKind::Present => make.is_present(subject),
            &TestKind::Type { ty, cast: None } => make.is_type(subject, ty),
            &TestKind::Type { ty, cast: Some(cast) } => {
                make.is_present(self.value(cast).assign(make.try_cast(subject, ty)))
            }
            TestKind::Compare(op, constant) => make.compare_with_constant(*op, subject, constant.clone()),
        }
    }

    /// What remains of `condition` once `step`, a test or an evaluation, has had this outcome.
    pub fn after(&self, step: &Condition, outcome: bool, condition: &Condition) -> Condition {
        condition.simplify(&|other| match (step, other) {
            (Condition::Test(known), Condition::Test(other)) if known == other => Some(outcome),
            (&Condition::Test(known), &Condition::Test(other)) => {
                self.tests[known].implies(self.make.cx, outcome, &self.tests[other])
            }
            (&Condition::Test(known), &Condition::Evaluate { output, .. }) if outcome => {
                matches!(self.tests[known].kind, TestKind::Type { cast: Some(cast), .. } if cast == output)
                    .then_some(true)
            }
            (Condition::Evaluate { output: done, .. }, Condition::Evaluate { output, .. }) => {
                (done == output).then_some(true)
            }
            _ => None,
        })
    }

    /// The condition written with `&&`, `||` and `!`, unless that would evaluate something twice.
    pub fn as_expression(&self, condition: &Condition) -> Option<Expr> {
        self.expression(condition, &mut FxHashSet::default())
    }

    fn expression(&self, condition: &Condition, evaluated: &mut FxHashSet<ValueId>) -> Option<Expr> {
        let make = self.make;
        let parts = match condition {
            Condition::Known(outcome) => return Some(make.bool(*outcome)),
            Condition::Test(test) => return Some(self.test_expression(&self.tests[*test])),
            Condition::Not(inner) => return Some(make.not(self.expression(inner, evaluated)?)),
            Condition::Any(parts) if parts.len() >= MANY_ALTERNATIVES => return None,
            Condition::Any(parts) => {
                let parts: Option<Vec<Expr>> = parts.iter().map(|part| self.expression(part, evaluated)).collect();
                return parts?.into_iter().reduce(|left, right| left.logical(LogicalOp::Or, right));
            }
            Condition::All(parts) => parts.as_slice(),
            Condition::Evaluate { .. } => std::slice::from_ref(condition),
        };
        let rest = self.after(&parts[0], true, &Condition::all(parts[1..].iter().cloned()));
        if let Condition::Evaluate { output, code } = parts[0] {
            evaluated.insert(output).then_some(())?;
            return Some(Expr::sequence(
                Vec::new(),
                vec![self.evaluations[code].clone()],
                self.expression(&rest, evaluated)?,
            ));
        }
        let first = self.expression(&parts[0], evaluated)?;
        Some(if rest == Condition::Known(true) {
            first
        } else {
            first.logical(LogicalOp::And, self.expression(&rest, evaluated)?)
        })
    }
}

fn is_discard(pattern: &Pattern) -> bool {
    matches!(pattern.kind, PatternKind::Any) && pattern.variable.is_none()
}

impl Rewriter<'_> {
    pub(super) fn compare_with_constant(&self, op: BinaryOp, subject: Expr, constant: Expr) -> Expr {
        let operands = match &constant.constant {
            Some(Constant::Bool(truth)) => return if *truth { subject } else { self.not(subject) },
            // The pattern `double.NaN` matches the one value that differs from itself.
            Some(Constant::F32(real)) if real.is_nan() => {
                return self.binary(BinaryOp::NotEqual, subject.clone(), subject);
            }
            Some(Constant::F64(real)) if real.is_nan() => {
                return self.binary(BinaryOp::NotEqual, subject.clone(), subject);
            }
            Some(Constant::String(_)) if self.cx.span_element(subject.ty).is_some() => {
                let element = [self.cx.special(SpecialType::Char)];
                let span = self.known_type(KnownType::ReadOnlySpan, &element);
                let operands = [subject, constant].map(|operand| self.span_conversion(operand, span));
                return self.known_generic(Known::SequenceEqual, &element, operands);
            }
            Some(Constant::String(_)) => Operands::String,
            Some(Constant::Decimal(_)) => Operands::Decimal,
            _ => Operands::Primitive,
        };
        self.binary_on_values(
            op,
            Operator { operands, ..Operator::PRIMITIVE },
            subject,
            self.lower(constant),
            self.cx.bool(),
        )
    }

    /// The element at `index`, which counts from the end if it is negative. The length is not read again.
    fn list_element(&self, ListAccess { argument, access }: ListAccess, list: Expr, index: i32, length: &Expr) -> Expr {
        let offset = if index < 0 { self.minus(length.clone(), self.int(-index)) } else { self.int(index) };
        match access.expr.kind {
            ExprKind::ArrayElement { .. } => self.element(list, vec![offset]),
            ExprKind::ImplicitIndexer(indexer) => {
                self.bind(indexer.start, offset);
                self.apply(indexer.access, list)
            }
            _ => {
                self.bind(argument, self.new_index(self.int(index.abs()), index < 0));
                self.apply(access, list)
            }
        }
    }

    fn list_slice(
        &self,
        ListAccess { argument, access }: ListAccess,
        list: Expr,
        [before, after]: [i32; 2],
        length: &Expr,
    ) -> Expr {
        let ExprKind::ImplicitIndexer(indexer) = access.expr.kind else {
            let bounds = [self.new_index(self.int(before), false), self.new_index(self.int(after), true)];
            self.bind(argument, self.known(Known::NewRange, bounds));
            return self.apply(access, list);
        };
        self.bind(indexer.start, self.int(before));
        if let Some(count) = indexer.count {
            self.bind(count, self.minus(length.clone(), self.int(before + after)));
        }
        self.apply(indexer.access, list)
    }
}
