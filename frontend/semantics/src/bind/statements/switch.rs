//! The `switch` statement (§13.8.3), and `goto case`.

use rclr_syntax::{Span, ast};

use crate::bind::patterns::coverage::{Case, reachable_cases};
use crate::bind::{Binder, Context};
use crate::bound::*;
use crate::constants::compare;
use crate::{Compilation, Constant, SpecialType, TypeId};

/// Where `goto case` and `goto default` can go in one `switch`.
pub(crate) struct SwitchTargets {
    input: TypeId,
    /// The labels bound so far.
    cases: Vec<(CaseName, LabelId)>,
    /// The jumps to labels that are still to come.
    forward: Vec<(CaseName, LabelId, Span)>,
}

/// What a `goto` calls a label of a switch.
enum CaseName {
    Default,
    /// The type counts, since `1` and `1L` are different cases of an `object`.
    Value(TypeId, Constant),
}

impl CaseName {
    fn of(case: &SwitchCase) -> Option<Self> {
        case.pattern.as_ref().map_or(Some(Self::Default), Self::of_pattern).filter(|_| case.guard.is_none())
    }

    fn of_pattern(pattern: &Pattern) -> Option<Self> {
        match &pattern.kind {
            PatternKind::Null => Some(Self::Value(pattern.input, Constant::Null)),
            PatternKind::Compare(BinaryOp::Equal, value) => Some(Self::Value(value.ty, value.constant.clone()?)),
            _ => None,
        }
    }
}

impl PartialEq for CaseName {
    fn eq(&self, other: &Self) -> bool {
        let is_nan = |value| compare(value, value).is_none();
        match (self, other) {
            (Self::Value(a_type, a), Self::Value(b_type, b)) => {
                a_type == b_type && compare(a, b).map_or(is_nan(a) && is_nan(b), |order| order.is_eq())
            }
            _ => matches!((self, other), (Self::Default, Self::Default)),
        }
    }
}

impl Binder<'_> {
    pub(super) fn bind_switch(&mut self, value: &'static ast::Expr, syntax: &'static [ast::SwitchSection]) -> StmtKind {
        let operand = self.bind_tested_value(value, 8119);
        let operand = self.convert_to_governing_type(operand);
        let break_label = self.tables.new_label("break");
        let context = Context { break_label: Some(break_label), ..self.context };
        let (sections, locals) =
            self.with_context(context, |binder| binder.in_scope(|binder| binder.bind_sections(syntax, operand.ty)));
        StmtKind::Switch(Box::new(Switch { operand, locals, sections, break_label }))
    }

    /// A value that converts implicitly to exactly one integer, `char` or string type is switched on as that.
    fn convert_to_governing_type(&mut self, value: Expr) -> Expr {
        let cx = self.cx;
        if is_governing_type(cx, value.ty) || cx.special_type(cx.strip_nullable(value.ty)).is_some() {
            return value;
        }
        let owners = cx.self_and_bases(cx.strip_nullable(value.ty)).filter(|&owner| cx.def_of(owner).is_some());
        let results = owners
            .flat_map(|owner| cx.methods_named(owner, "op_Implicit"))
            .map(|method| cx.signature(method).return_type);
        let lifted = |ty: TypeId| {
            if cx.is_nullable(value.ty) && !self.converts(value.ty, ty) && !cx.accepts_null(ty) {
                cx.nullable_of(ty)
            } else {
                ty
            }
        };
        let mut targets: Vec<_> =
            results.filter(|&ty| is_governing_type(cx, ty) && !cx.is_enum(ty)).map(lifted).collect();
        targets.retain(|&ty| self.converts(value.ty, ty));
        targets.dedup();
        if let [only] = targets[..] { self.convert(value.into(), only) } else { value }
    }

    /// What a section's labels declare belongs to that section, but what its statements declare belongs to them all.
    fn bind_sections(&mut self, syntax: &'static [ast::SwitchSection], input: TypeId) -> Vec<SwitchSection> {
        syntax.iter().for_each(|section| self.declare_ahead(&section.statements));
        let statements = syntax.iter().flat_map(|section| &section.statements);
        for using in statements.filter(|it| matches!(it.kind, ast::StmtKind::UsingLocal { .. })) {
            self.error_with_hint(
                8647,
                using.span,
                "a `using` declaration cannot stand directly in a case",
                "put the case's statements in braces",
            );
        }
        self.function.switches.push(SwitchTargets { input, cases: Vec::new(), forward: Vec::new() });
        let bind = |section: &'static ast::SwitchSection| {
            let (cases, locals) =
                self.in_scope(|binder| section.labels.iter().map(|label| binder.bind_case(label, input)).collect());
            let statements = self.with_locals_exposed(&locals, |binder| binder.bind_sequence(&section.statements));
            SwitchSection { locals, cases, statements }
        };
        let sections: Vec<_> = syntax.iter().map(bind).collect();
        for (_, _, goto) in self.function.switches.pop().into_iter().flat_map(|targets| targets.forward) {
            self.error(159, goto, "this switch has no such label");
        }
        self.check_cases(&sections.iter().flat_map(|section| &section.cases).collect::<Vec<_>>());
        sections
    }

    fn bind_case(&mut self, syntax: &'static ast::SwitchLabel, input: TypeId) -> SwitchCase {
        let pattern = syntax.pattern.as_ref().map(|pattern| self.bind_pattern(pattern, input));
        let guard = syntax.guard.as_ref().map(|guard| self.bind_condition(guard));
        let mut case = SwitchCase { pattern, guard, label: self.tables.new_label("case"), span: syntax.span };
        if let (Some(name), Some(targets)) = (CaseName::of(&case), self.function.switches.last_mut()) {
            if let Some((_, awaited, _)) = targets.forward.extract_if(.., |goto| goto.0 == name).last() {
                case.label = awaited;
            }
            targets.cases.push((name, case.label));
        }
        case
    }

    /// Reports the cases that are repeated or that earlier ones leave nothing for.
    fn check_cases(&mut self, cases: &[&SwitchCase]) {
        let tested: Vec<_> =
            cases.iter().filter_map(|case| Some(Case::new(case.pattern.as_ref()?, case.guard.as_ref()))).collect();
        let mut reachable = reachable_cases(self.cx, &tested).into_iter();
        for (index, case) in cases.iter().enumerate() {
            if case.pattern.is_some() && reachable.next() == Some(true) {
                continue;
            }
            let repeated = CaseName::of(case)
                .filter(|name| cases[..index].iter().any(|it| CaseName::of(it).as_ref() == Some(name)));
            match (repeated, &case.pattern) {
                (Some(CaseName::Default), _) => self.error(152, case.span, "this switch already has a `default` label"),
                (Some(CaseName::Value(_, value)), _) => {
                    self.error(152, case.span, format!("this switch already has a case for {value}"))
                }
                (None, Some(pattern)) => self.error(
                    8120,
                    pattern.span,
                    "this case is never chosen: earlier ones take every value that it matches",
                ),
                (None, None) => {}
            }
        }
    }

    /// `goto case value`, or without a value `goto default`.
    pub(super) fn bind_goto_case(&mut self, value: Option<&'static ast::Expr>, span: Span) -> StmtKind {
        let Some(input) = self.function.switches.last().map(|targets| targets.input) else {
            return StmtKind::Expr(self.fail(
                153,
                span,
                "`goto case` and `goto default` must be in a switch statement",
            ));
        };
        let name = value.map_or(Some(CaseName::Default), |value| self.bind_case_name(value, input));
        let (Some(name), Some(targets)) = (name, self.function.switches.last_mut()) else {
            return StmtKind::Expr(self.bad(span));
        };
        if let Some(&(_, label)) = targets.cases.iter().find(|case| case.0 == name) {
            return StmtKind::Goto(label);
        }
        let label = targets
            .forward
            .iter()
            .find(|goto| goto.0 == name)
            .map_or_else(|| self.tables.new_label("case"), |goto| goto.1);
        targets.forward.push((name, label, span));
        StmtKind::Goto(label)
    }

    fn bind_case_name(&mut self, value: &'static ast::Expr, input: TypeId) -> Option<CaseName> {
        let mut operand = self.bind_operand(value);
        if self.implicit_conversion(&operand, input).is_none() && self.explicit_conversion(&operand, input).is_some() {
            self.warning(469, value.span, format!("this value has to be cast to `{}`", self.cx.display(input)));
            operand = self.cast(operand, self.cx.strip_nullable(input), value.span).into();
        }
        let pattern = self.recoding(&[9135], 150, value.span, |binder| binder.constant_pattern(operand, input));
        CaseName::of_pattern(&pattern)
    }
}

fn is_governing_type(cx: &Compilation, ty: TypeId) -> bool {
    let special = cx.special_type(cx.strip_enum(cx.strip_nullable(ty)));
    special.is_some_and(|ty| ty.is_integer() || matches!(ty, SpecialType::Char | SpecialType::String))
}
