//! Saying why an operand does not convert.

use rclr_syntax::{Diagnostic, Span};

use crate::bind::{Binder, Operand};
use crate::bound::{Expr, ExprKind};
use crate::{Constant, SpecialType, TypeId};

impl Binder<'_> {
    /// What `value` is, for a message: its type in backticks, or a few words.
    pub(in crate::bind) fn describe(&self, value: &Operand) -> String {
        if let Some(ty) = value.ty(self.cx) {
            return format!("`{}`", self.cx.display(ty));
        }
        let words = match value {
            Operand::Null(_) => "`null`",
            Operand::Default(_) => "`default`",
            Operand::Throw(..) => "a `throw`",
            Operand::Lambda(_) => "a lambda",
            Operand::MethodGroup(group) => return format!("the method `{}`", group.name),
            Operand::AddressOfGroup(group) => return format!("the address of `{}`", group.name),
            Operand::OutVariable(..) | Operand::Discard(_) => "an `out` variable",
            Operand::New(_) => "`new()`",
            Operand::Conditional(_) => "a conditional expression",
            Operand::Switch(_) => "a switch expression",
            Operand::Tuple(_) => "a tuple",
            Operand::Collection(_) => "a collection expression",
            _ => "an expression",
        };
        words.to_owned()
    }

    /// Drops an operand after an error elsewhere. Mistakes inside a lambda are still worth reporting.
    pub(in crate::bind) fn discard(&mut self, value: Operand) {
        if let Operand::Lambda(lambda) = value {
            self.report_lambda_errors(&lambda);
        }
    }

    pub(super) fn fail_to_convert(&mut self, value: Operand, to: TypeId) -> Expr {
        let (cx, span) = (self.cx, value.span());
        let Some(value) = self.unless_explained(value, to, false) else { return self.bad(span) };
        let (from, target) = (self.describe(&value), cx.display(to));
        if value.ty(cx) == Some(TypeId::DYNAMIC) {
            return self.fail_on_dynamic(span);
        }
        if self.explicit_conversion(&value, to).is_none() {
            return self.fail(29, span, format!("{from} does not convert to `{target}`"));
        }
        let special = cx.special_type(to).filter(|special| special.is_numeric());
        let is_literal = matches!(&value, Operand::Typed(Expr { kind: ExprKind::Literal, .. }));
        let diagnostic = match (value.constant(), special) {
            (Some(Constant::F64(_)), Some(real @ (SpecialType::Single | SpecialType::Decimal))) if is_literal => {
                let suffix = if real == SpecialType::Single { 'f' } else { 'm' };
                Diagnostic::error(
                    664,
                    span,
                    format!("this literal is a `double`, which does not convert to `{target}`"),
                )
                .with_hint(format!("end it with `{suffix}`"))
            }
            (Some(constant), Some(special))
                if value
                    .ty(cx)
                    .and_then(|ty| cx.special_type(ty))
                    .is_some_and(|from| constant_may_narrow(from, special)) =>
            {
                Diagnostic::error(31, span, format!("{constant} does not fit in `{target}`"))
            }
            _ => Diagnostic::error(266, span, format!("{from} does not convert to `{target}` without a cast"))
                .with_hint(format!("write `({target})` before the value, if that is what you mean")),
        };
        self.fail_with(diagnostic)
    }

    pub(super) fn fail_to_cast(&mut self, value: Operand, to: TypeId, span: Span) -> Expr {
        let Some(value) = self.unless_explained(value, to, true) else { return self.bad(span) };
        self.fail(30, span, format!("{} cannot be cast to `{}`", self.describe(&value), self.cx.display(to)))
    }

    /// Reports the failures that have more to say than that two types do not match. Gives back any other operand.
    fn unless_explained(&mut self, value: Operand, to: TypeId, is_explicit: bool) -> Option<Operand> {
        let (cx, span) = (self.cx, value.span());
        if value.is_error(cx) || cx.has_error(to) || self.report_unliftable(&value) {
            return None;
        }
        let target = cx.display(to);
        let arity = cx.tuple_elements(cx.strip_nullable(to)).map(|elements| elements.len());
        match &value {
            Operand::Null(_) if cx.is_type_param(to) => {
                let message = format!("`{target}` may be a value type, which cannot be null");
                self.report(Diagnostic::error(403, span, message).with_hint("use `default`"));
            }
            Operand::Null(_) => self.error(37, span, format!("`{target}` is a value type, which cannot be null")),
            Operand::StackAlloc(_) => {
                self.error(8346, span, format!("this `stackalloc` does not convert to `{target}`"))
            }
            Operand::Tuple(tuple) if arity == Some(tuple.elements.len()) => {
                drop(self.give_type(value, to, is_explicit))
            }
            _ if value.ty(cx).is_some() => return Some(value),
            Operand::Tuple(tuple) => {
                self.error(
                    8135,
                    span,
                    format!("a tuple of {} elements does not convert to `{target}`", tuple.elements.len()),
                );
            }
            _ => drop(self.give_type(value, to, is_explicit)),
        }
        None
    }

    pub(super) fn fail_without_type(&mut self, value: Operand) -> Expr {
        let span = value.span();
        let (code, message) = match &value {
            Operand::Default(_) => (8716, "nothing here says what type `default` has".to_owned()),
            Operand::Throw(..) => (8115, "a `throw` cannot be used as a value here".to_owned()),
            Operand::Discard(_) => (8183, "nothing here says what type `_` has".to_owned()),
            Operand::Lambda(lambda) if self.report_lambda_errors(lambda) => return self.bad(span),
            Operand::Lambda(_) | Operand::MethodGroup(_) => {
                (8917, format!("no delegate type can be inferred for {}", self.describe(&value)))
            }
            Operand::Conditional(it) => {
                let [first, second] = it.arms.each_ref().map(|arm| self.describe(arm));
                (173, format!("this conditional has no type: neither of {first} and {second} converts to the other"))
            }
            Operand::Switch(_) => (8506, "the arms of this switch have no type in common".to_owned()),
            Operand::New(_) => (8754, "nothing here says what type `new()` makes".to_owned()),
            Operand::Collection(_) => (9176, "nothing here says what type of collection to make".to_owned()),
            _ => (815, format!("{} has no type of its own", self.describe(&value))),
        };
        self.fail(code, span, message)
    }
}

/// Whether a constant converts with no cast, provided that it fits (§10.2.11).
fn constant_may_narrow(from: SpecialType, to: SpecialType) -> bool {
    use SpecialType::*;
    matches!((from, to), (Int32, SByte | Byte | Int16 | UInt16 | UInt32 | UInt64 | UIntPtr) | (Int64, UInt64))
}
