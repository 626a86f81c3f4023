//! Patterns (§11), and the expressions that test a value: `is`, `as` and `switch`.
//!
//! A pattern is bound against the type of the value that it tests, and yields a narrower type that the value is known
//! to have if it matches. That is how `o is int and > 0` knows to compare integers.

pub(crate) mod coverage;
mod formula;
mod list;
mod recursive;
mod switch_expression;
mod type_test;

use rclr_syntax::{Span, ast};
pub(crate) use switch_expression::UnboundSwitch;

use super::operators::overloadable;
use super::{Binder, Meaning, Operand};
use crate::bound::*;
use crate::constants::compare;
use crate::{Constant, SpecialType, TypeId};

impl Pattern {
    fn new(kind: PatternKind, input: TypeId, narrowed: TypeId, span: Span) -> Self {
        Self { kind, input, narrowed, variable: None, span }
    }

    /// Stands for a pattern that could not be bound.
    fn bad(input: TypeId, span: Span) -> Self {
        Self::new(PatternKind::Type, input, TypeId::ERROR, span)
    }

    /// The patterns directly inside this one.
    fn parts(&self) -> Vec<&Pattern> {
        match &self.kind {
            PatternKind::Any | PatternKind::Null | PatternKind::Type | PatternKind::Compare(..) => Vec::new(),
            PatternKind::Recursive { positional, properties } => {
                let positional = positional.iter().flat_map(|positional| &positional.patterns);
                positional.chain(properties.iter().map(|property| &property.pattern)).collect()
            }
            PatternKind::List(list) => {
                list.before.iter().chain(list.slice.iter().map(|(_, slice)| slice)).chain(&list.after).collect()
            }
            PatternKind::Not(negated) => vec![negated],
            PatternKind::And(left, right) | PatternKind::Or(left, right) => vec![left, right],
        }
    }
}

impl Binder<'_> {
    /// Binds the whole pattern of a `case` or of a switch expression's arm.
    pub(crate) fn bind_pattern(&mut self, syntax: &'static ast::Pattern, input: TypeId) -> Pattern {
        let pattern = self.bind_subpattern(syntax, input);
        self.check_variables_get_values(&pattern, true);
        pattern
    }

    /// A variable under `not` or `or` could be left without a value after a match.
    fn check_variables_get_values(&mut self, pattern: &Pattern, is_certain: bool) {
        if let Some(variable) = pattern.variable.filter(|_| !is_certain) {
            self.error(8780, self.local(variable).span, "a variable cannot be declared under `not` or `or`");
        }
        let is_certain = is_certain && !matches!(pattern.kind, PatternKind::Not(_) | PatternKind::Or(..));
        for part in pattern.parts() {
            with_stack(|| self.check_variables_get_values(part, is_certain));
        }
    }

    fn bind_subpattern(&mut self, syntax: &'static ast::Pattern, input: TypeId) -> Pattern {
        use ast::PatternKind as Written;
        let span = syntax.span;
        with_stack(|| match &syntax.kind {
            Written::Discard => Pattern::new(PatternKind::Any, input, input, span),
            Written::Constant(value) => self.bind_constant_pattern(value, input),
            Written::Type(ty) => match self.bind_type_or_constant(ty) {
                Ok(ty) => self.type_pattern(ty, input, span),
                Err(value) => self.constant_pattern(value, input),
            },
            Written::Declaration { ty, designation } => {
                let tested = self.bind_pattern_type(ty);
                let pattern = self.type_pattern(tested, input, ty.span);
                self.designate(Pattern { span, ..pattern }, Some(designation))
            }
            Written::Var(designation) => self.bind_var_pattern(designation, input),
            Written::Recursive(recursive) => self.bind_recursive_pattern(recursive, input, span),
            Written::List { elements, designation } => {
                let pattern = self.bind_list_pattern(elements, input, span);
                self.designate(pattern, designation.as_ref())
            }
            Written::Slice(_) => {
                self.bad_pattern(8980, input, span, "`..` may appear only once, and directly inside a list pattern")
            }
            Written::Relational { op, value } => self.bind_relational_pattern(*op, value, input, span),
            Written::Not(negated) => {
                Pattern::new(PatternKind::Not(Box::new(self.bind_subpattern(negated, input))), input, input, span)
            }
            Written::And(parts) => self.bind_conjunction(parts, input),
            Written::Or(parts) => self.bind_disjunction(parts, input),
            Written::Parenthesized(inner) => self.bind_subpattern(inner, input),
        })
    }

    /// The value that `is` or `switch` tests. `code` is the error for one that has no type.
    pub(crate) fn bind_tested_value(&mut self, syntax: &'static ast::Expr, code: u16) -> Expr {
        let operand = self.bind_operand(syntax);
        let has_no_value = matches!(operand, Operand::Null(_))
            || operand.is_function()
            || operand.ty(self.cx).is_some_and(|ty| self.cx.is_void(ty));
        if has_no_value {
            return self.fail(
                code,
                syntax.span,
                format!("{} is not a value that can be tested", self.describe(&operand)),
            );
        }
        self.natural(operand)
    }

    fn bad_pattern(&mut self, code: u16, input: TypeId, span: Span, message: impl Into<String>) -> Pattern {
        if !input.is_error() {
            self.error(code, span, message);
        }
        Pattern::bad(input, span)
    }

    /// Declares the variable that follows a pattern.
    fn designate(&mut self, mut pattern: Pattern, designation: Option<&ast::Designation>) -> Pattern {
        if let Some(ast::Designation::Single(name)) = designation {
            pattern.variable = Some(self.declare_variable(*name, pattern.narrowed, LocalKind::Pattern));
        }
        pattern
    }

    /// In `x is A.B`, only lookup can tell whether the name is a type or, failing that, a constant.
    fn bind_type_or_constant(&mut self, syntax: &'static ast::Type) -> Result<TypeId, Operand> {
        let Some(name) = syntax.to_expr().filter(|_| !matches!(syntax.kind, ast::TypeKind::Predefined(_))) else {
            return Ok(self.bind_pattern_type(syntax));
        };
        let name = Box::leak(Box::new(name));
        let (meaning, diagnostics) = self.speculate(|binder| binder.bind_meaning(name));
        let (ty, type_diagnostics) = match meaning {
            Meaning::Value(value) if value.constant().is_some() => {
                self.report_all(diagnostics);
                return Err(value);
            }
            _ => self.speculate(|binder| binder.bind_type(syntax)),
        };
        match meaning {
            Meaning::Value(value) if ty.is_error() => {
                self.report_all(diagnostics);
                Err(self.readable(value))
            }
            _ => {
                self.report_all(type_diagnostics);
                Ok(ty)
            }
        }
    }

    fn bind_pattern_type(&mut self, syntax: &'static ast::Type) -> TypeId {
        let ty = self.bind_type(syntax);
        if !self.cx.is_nullable(ty) && !matches!(syntax.kind, ast::TypeKind::Nullable(_)) {
            return ty;
        }
        let underlying = self.cx.display(self.cx.strip_nullable(ty));
        self.fail(8116, syntax.span, format!("null matches no type, so write `{underlying}` without the `?`")).ty
    }

    fn type_pattern(&mut self, ty: TypeId, input: TypeId, span: Span) -> Pattern {
        if self.cx.is_pointer(ty) || self.cx.is_pointer(input) {
            return self.bad_pattern(8521, input, span, "a pointer can only be matched against `null`");
        }
        if !self.could_match(input, ty) {
            let message = format!("a value of type `{}` is never a `{}`", self.cx.display(input), self.cx.display(ty));
            return self.bad_pattern(8121, input, span, message);
        }
        Pattern::new(PatternKind::Type, input, ty, span)
    }

    /// Whether a value of type `input` could be a `ty`. With a type parameter in play, only run time can tell.
    fn could_match(&self, input: TypeId, ty: TypeId) -> bool {
        let cx = self.cx;
        let is_open = |ty| cx.type_contains(ty, &mut |part| cx.is_type_param(part));
        let (input, ty) = (cx.strip_nullable(input), cx.strip_nullable(ty));
        cx.has_error(input)
            || cx.has_error(ty)
            || self.may_hold(input, ty)
            || (is_open(input) || is_open(ty)) && !cx.is_ref_struct(input) && !cx.is_ref_struct(ty)
    }

    fn bind_constant_pattern(&mut self, value: &'static ast::Expr, input: TypeId) -> Pattern {
        match self.bind_operand(value) {
            Operand::Default(span) => {
                self.bad_pattern(8505, input, span, "`default` is not a pattern; write the value, or `_` for anything")
            }
            operand => self.constant_pattern(operand, input),
        }
    }

    pub(crate) fn constant_pattern(&mut self, value: Operand, input: TypeId) -> Pattern {
        let (cx, span) = (self.cx, value.span());
        if input.is_error() || value.is_error(cx) {
            return Pattern::bad(input, span);
        }
        if value.constant() == Some(&Constant::Null) && cx.span_element(input).is_some() {
            return self.bad_pattern(9013, input, span, "a span is never null; match it against `\"\"` instead");
        } else if self.is_generic_number(input)
            && value.ty(cx).and_then(|ty| cx.special_type(ty)).is_some_and(SpecialType::is_numeric)
        {
            return self.bad_pattern(
                9060,
                input,
                span,
                "this would match only one type of number; name that type first, as in `int and 1`",
            );
        }
        if matches!(value, Operand::Null(_)) || value.constant() == Some(&Constant::Null) {
            let is_valid =
                cx.is_type_param(input) && !cx.is_value_type(input) || !self.convert(value, input).ty.is_error();
            return if is_valid {
                Pattern::new(PatternKind::Null, input, input, span)
            } else {
                Pattern::bad(input, span)
            };
        }
        let value = if matches!(value, Operand::Interpolated(_)) { self.natural(value).into() } else { value };
        let unwrapped = cx.strip_nullable(input);
        let is_text =
            cx.span_element(input) == Some(cx.special(SpecialType::Char)) && value.ty(self.cx) == Some(cx.string());
        // An `object` or a type parameter is tested for the constant's own type. Anything else converts the constant.
        let keeps_type = is_text
            || cx.is_type_param(unwrapped)
            || value.ty(self.cx).is_some_and(|ty| self.conversions().upcast(ty, input).is_some());
        let constant = if keeps_type { self.natural(value) } else { self.convert(value, unwrapped) };
        if constant.ty.is_error() {
            return Pattern::bad(input, span);
        }
        if constant.constant.is_none() {
            return self.bad_pattern(
                9135,
                input,
                span,
                format!("a pattern needs a constant of type `{}` here", cx.display(unwrapped)),
            );
        }
        let narrowed = if is_text { input } else { constant.ty };
        Pattern::new(PatternKind::Compare(BinaryOp::Equal, constant), input, narrowed, span)
    }

    /// Whether `ty` is known to be a number, but not of which type.
    fn is_generic_number(&self, ty: TypeId) -> bool {
        let cx = self.cx;
        (cx.is_type_param(ty) || cx.is_interface(ty))
            && cx
                .find_library_type("System.Numerics", "INumberBase", 1)
                .is_some_and(|def| cx.find_ancestor(ty, def).is_some())
    }

    fn bind_relational_pattern(
        &mut self,
        op: ast::BinaryOp,
        value: &'static ast::Expr,
        input: TypeId,
        span: Span,
    ) -> Pattern {
        let cx = self.cx;
        let Pattern { kind, narrowed, .. } = self.bind_constant_pattern(value, input);
        let is_ordered = cx.special_type(cx.strip_enum(narrowed)).is_some_and(SpecialType::is_numeric);
        match (kind, overloadable(op)) {
            _ if narrowed.is_error() => Pattern::bad(input, span),
            (PatternKind::Compare(_, bound), Some(op)) if is_ordered => {
                if bound.constant.as_ref().is_some_and(|value| compare(value, value).is_none()) {
                    return self.bad_pattern(8782, input, bound.span, "nothing is less or greater than NaN");
                }
                Pattern::new(PatternKind::Compare(op, bound), input, narrowed, span)
            }
            _ => self.bad_pattern(
                8781,
                input,
                span,
                format!("a pattern cannot order values of type `{}`", cx.display(narrowed)),
            ),
        }
    }

    fn bind_conjunction(&mut self, parts: &'static [ast::Pattern], input: TypeId) -> Pattern {
        let first = self.bind_subpattern(&parts[0], input);
        parts[1..].iter().fold(first, |left, part| {
            let right = self.bind_subpattern(part, left.narrowed);
            let (narrowed, span) = (right.narrowed, left.span.to(right.span));
            Pattern::new(PatternKind::And(Box::new(left), Box::new(right)), input, narrowed, span)
        })
    }

    fn bind_disjunction(&mut self, parts: &'static [ast::Pattern], input: TypeId) -> Pattern {
        let parts: Vec<_> = parts.iter().map(|part| self.bind_subpattern(part, input)).collect();
        let includes = |wide: TypeId, part: &Pattern| {
            wide == part.narrowed || self.conversions().upcast(part.narrowed, wide).is_some()
        };
        let mut candidates: Vec<_> = parts.iter().map(|part| part.narrowed).collect();
        candidates.dedup();
        let narrowed =
            candidates.into_iter().find(|&wide| parts.iter().all(|part| includes(wide, part))).unwrap_or(input);
        let either = |left: Pattern, right: Pattern| {
            let span = left.span.to(right.span);
            Pattern::new(PatternKind::Or(Box::new(left), Box::new(right)), input, narrowed, span)
        };
        parts.into_iter().reduce(either).expect("the parser gives two or more alternatives")
    }
}
