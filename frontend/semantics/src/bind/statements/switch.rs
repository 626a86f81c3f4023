//! The `switch` statement (§13.8.3), and `goto case`.

use rclr_syntax::{Span, ast};

use crate::bind::patterns::coverage::{Case, reachable_cases};
use crate::bind::{Binder, Context};
use crate::bound::*;
use crate::constants::compare;
use crate::{Compilation, Constant, SpecialType, TypeId};

/// Where `goto case` and `goto default` can go in one `switch`.
#[derive(Clone)]
pub(crate) struct SwitchTargets {
    input: TypeId,
    cases: Vec<(CaseValue, LabelId)>,
    default: Option<LabelId>,
}

/// The constant of a `case`. Its type counts, since `1` and `1L` are different cases of an `object`.
#[derive(Clone)]
struct CaseValue(TypeId, Constant);

impl CaseValue {
    fn of(pattern: &Pattern) -> Option<Self> {
        match &pattern.kind {
            PatternKind::Null => Some(Self(pattern.input, Constant::Null)),
            PatternKind::Compare(BinaryOp::Equal, value) => Some(Self(value.ty, value.constant.clone()?)),
            _ => None,
        }
    }

    fn is_same(&self, other: &Self) -> bool {
        let is_nan = |value: &Constant| compare(value, value).is_none();
        self.0 == other.0 && compare(&self.1, &other.1).map_or(is_nan(&self.1) && is_nan(&other.1), |order| order.is_eq())
    }
}

impl Binder<'_> {
    pub(super) fn bind_switch(&mut self, value: &'static ast::Expr, syntax: &'static [ast::SwitchSection]) -> StmtKind {
        let operand = self.bind_tested_value(value, 8119);
        let operand = self.to_governing_type(operand);
        let break_label = self.tables.new_label("break");
        let context = Context { break_label: Some(break_label), ..self.context };
        let (sections, locals) = self.with_context(context, |binder| binder.in_scope(|binder| binder.bind_sections(syntax, operand.ty)));
        StmtKind::Switch(Box::new(Switch { operand, locals, sections, break_label }))
    }

    /// A value that converts implicitly to exactly one integer, `char` or string type is switched on as that.
    fn to_governing_type(&mut self, value: Expr) -> Expr {
        let cx = self.cx;
        if is_governing_type(cx, value.ty) || cx.special_type(cx.strip_nullable(value.ty)).is_some() {
            return value;
        }
        let owners = cx.self_and_bases(cx.strip_nullable(value.ty)).filter(|&owner| cx.def_of(owner).is_some());
        let results = owners.flat_map(|owner| cx.methods_named(owner, "op_Implicit")).map(|method| cx.signature(method).return_type);
        let lifted = |ty: TypeId| if cx.is_nullable(value.ty) && !self.converts(value.ty, ty) && !cx.accepts_null(ty) { cx.nullable_of(ty) } else { ty };
        let mut targets: Vec<_> = results.filter(|&ty| is_governing_type(cx, ty) && !cx.is_enum(ty)).map(lifted).collect();
        targets.retain(|&ty| self.converts(value.ty, ty));
        targets.dedup();
        if let [only] = targets[..] { self.convert(value.into(), only) } else { value }
    }

    /// What a section's labels declare belongs to that section, but what its statements declare belongs to them all.
    /// The labels of every section are needed before any `goto case`, so they are bound first.
    fn bind_sections(&mut self, syntax: &'static [ast::SwitchSection], input: TypeId) -> Vec<SwitchSection> {
        syntax.iter().for_each(|section| self.declare_ahead(&section.statements));
        let mut sections = Vec::new();
        for section in syntax {
            let (cases, locals) = self.in_scope(|binder| section.labels.iter().map(|label| binder.bind_case(label, input)).collect());
            sections.push(SwitchSection { locals, cases, statements: Vec::new() });
        }
        let cases: Vec<_> = sections.iter().flat_map(|section| &section.cases).collect();
        let targets = self.check_cases(&cases, input);
        self.function.switches.push(targets);
        for (section, syntax) in sections.iter_mut().zip(syntax) {
            section.statements = self.with_locals_exposed(&section.locals, |binder| binder.bind_sequence(&syntax.statements));
        }
        self.function.switches.pop();
        sections
    }

    fn bind_case(&mut self, syntax: &'static ast::SwitchLabel, input: TypeId) -> SwitchCase {
        let pattern = syntax.pattern.as_ref().map(|pattern| self.bind_pattern(pattern, input));
        let guard = syntax.guard.as_ref().map(|guard| self.bind_condition(guard));
        SwitchCase { pattern, guard, label: self.tables.new_label("case"), span: syntax.span }
    }

    /// Reports the cases that are repeated or that earlier ones leave nothing for.
    fn check_cases(&mut self, cases: &[&SwitchCase], input: TypeId) -> SwitchTargets {
        let mut targets = SwitchTargets { input, cases: Vec::new(), default: None };
        let tested: Vec<_> = cases.iter().filter_map(|case| Some(Case::new(case.pattern.as_ref()?, case.guard.as_ref()))).collect();
        let mut reachable = reachable_cases(self.cx, &tested).into_iter();
        for case in cases {
            let Some(pattern) = &case.pattern else {
                if targets.default.replace(case.label).is_some() {
                    self.error(152, case.span, "this switch already has a `default` label");
                }
                continue;
            };
            let value = CaseValue::of(pattern).filter(|_| case.guard.is_none());
            if reachable.next() == Some(false) {
                match &value {
                    Some(value) if targets.find(value).is_some() => self.error(152, case.span, format!("this switch already has a case for {}", value.1)),
                    _ => self.error(8120, pattern.span, "this case is never chosen: earlier ones take every value that it matches"),
                }
            }
            targets.cases.extend(value.map(|value| (value, case.label)));
        }
        targets
    }

    /// `goto case value`, or without a value `goto default`.
    pub(super) fn bind_goto_case(&mut self, value: Option<&'static ast::Expr>, span: Span) -> StmtKind {
        let Some(&SwitchTargets { input, default, .. }) = self.function.switches.last() else {
            return StmtKind::Expr(self.fail(153, span, "`goto case` and `goto default` must be in a switch statement"));
        };
        let target = match value {
            None => default,
            Some(value) => {
                let mut operand = self.bind_operand(value);
                if self.cx.is_enum(input) && operand.constant().is_some() && self.implicit_conversion(&operand, input).is_none() {
                    self.warning(469, span, format!("this value has to be cast to `{}`", self.cx.display(input)));
                    operand = self.cast(operand, input, value.span).into();
                }
                let Some(value) = CaseValue::of(&self.constant_pattern(operand, input)) else { return StmtKind::Expr(self.bad(span)) };
                self.function.switches.last().and_then(|targets| targets.find(&value))
            }
        };
        target.map_or_else(|| StmtKind::Expr(self.fail(159, span, "this switch has no such label")), StmtKind::Goto)
    }
}

impl SwitchTargets {
    fn find(&self, value: &CaseValue) -> Option<LabelId> {
        self.cases.iter().find(|(case, _)| case.is_same(value)).map(|&(_, label)| label)
    }
}

fn is_governing_type(cx: &Compilation, ty: TypeId) -> bool {
    let special = cx.special_type(cx.strip_enum(cx.strip_nullable(ty)));
    special.is_some_and(|ty| ty.is_integer() || matches!(ty, SpecialType::Char | SpecialType::String))
}
