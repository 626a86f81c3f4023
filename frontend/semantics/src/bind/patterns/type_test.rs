//! The operators `is` and `as` (§12.12.12, §12.12.13).

use rclr_syntax::{Span, ast};

use super::coverage::{Case, reachable_cases};
use crate::TypeId;
use crate::bind::{Binder, Operand};
use crate::bound::*;

impl Binder<'_> {
    pub(crate) fn bind_is(&mut self, operand: &'static ast::Expr, syntax: &'static ast::Pattern, span: Span) -> Expr {
        let (pattern, operand) = match &syntax.kind {
            ast::PatternKind::Type(ty) => {
                let operand = self.bind_operand(operand);
                let operand = self.convert_to_tested_object(operand, span);
                match self.bind_type_after_is(ty) {
                    Ok(tested) => return self.is_type(operand, tested, span),
                    Err(value) => (self.constant_pattern(value, operand.ty), operand),
                }
            }
            _ => {
                let operand = self.bind_tested_value(operand, 8117);
                (self.bind_subpattern(syntax, operand.ty), operand)
            }
        };
        // `x is not T t` is allowed: the variable has its value where the test fails.
        let mut positive = &pattern;
        while let PatternKind::Not(negated) = &positive.kind {
            positive = negated;
        }
        self.check_variables_get_values(positive, true);
        let is_simple =
            matches!(positive.kind, PatternKind::Null | PatternKind::Type | PatternKind::Compare(BinaryOp::Equal, _));
        if !is_simple && reachable_cases(self.cx, &[Case::new(&pattern, None)]) == [false] {
            self.error(8518, span, format!("no value of type `{}` matches this pattern", self.cx.display(operand.ty)));
        }
        Expr::new(ExprKind::IsPattern { operand: Box::new(operand), pattern: Box::new(pattern) }, self.cx.bool(), span)
    }

    /// Unlike a pattern, the plain operator prefers a type to a constant, and allows `T?`.
    fn bind_type_after_is(&mut self, syntax: &'static ast::Type) -> Result<TypeId, Operand> {
        let (ty, diagnostics) = self.speculate(|binder| binder.bind_type(syntax));
        let may_be_value = match &syntax.kind {
            ast::TypeKind::Name(name) => self.is_declared(name),
            _ => true,
        };
        if ty.is_error() && may_be_value {
            return self.bind_type_or_constant(syntax);
        }
        self.report_all(diagnostics);
        self.forbid_annotation(syntax, ty, 8650);
        Ok(ty)
    }

    fn convert_to_tested_object(&mut self, operand: Operand, span: Span) -> Expr {
        match operand {
            Operand::Null(_) => self.convert(operand, self.cx.object()),
            _ if operand.is_function() => {
                self.fail(837, span, "a function has no type to test until it is made a delegate")
            }
            _ => self.natural(operand),
        }
    }

    fn is_type(&mut self, operand: Expr, tested: TypeId, span: Span) -> Expr {
        let cx = self.cx;
        if cx.is_pointer(operand.ty) || cx.is_pointer(tested) {
            self.error(244, span, "the type of a pointer cannot be tested");
        } else if !self.could_match(operand.ty, tested) {
            self.warning(
                184,
                span,
                format!("a value of type `{}` is never a `{}`", cx.display(operand.ty), cx.display(tested)),
            );
            if cx.is_void(operand.ty) || cx.is_ref_struct(operand.ty) || cx.is_ref_struct(tested) {
                return Expr::sequence(
                    Vec::new(),
                    vec![operand.into_stmt()],
                    Expr::new(ExprKind::Default, cx.bool(), span),
                );
            }
        } else if operand.ty == tested && cx.is_value_type(tested) && !cx.is_nullable(tested) {
            self.warning(183, span, format!("this is always a `{}`", cx.display(tested)));
        }
        Expr::new(ExprKind::IsType { operand: Box::new(operand), tested }, cx.bool(), span)
    }

    pub(crate) fn bind_as(&mut self, operand: &'static ast::Expr, syntax: &'static ast::Type, span: Span) -> Expr {
        let cx = self.cx;
        let operand = self.bind_operand(operand);
        let operand = self.convert_to_tested_object(operand, span);
        let ty = self.bind_type(syntax);
        self.forbid_annotation(syntax, ty, 8651);
        let name = || cx.display(ty);
        if cx.is_pointer(operand.ty) || cx.is_pointer(ty) {
            return self.fail(244, span, "the type of a pointer cannot be tested");
        } else if cx.is_static_class(ty) {
            return self.fail(723, span, format!("`{}` is a static class, so nothing is an instance of it", name()));
        } else if cx.is_type_param(ty) && !cx.is_reference_type(ty) {
            return self.fail(413, span, format!("`as` may give null, so `{}` needs a `class` constraint", name()));
        } else if !ty.is_error() && !cx.accepts_null(ty) {
            return self.fail(77, span, format!("`as` may give null, which is not a value of type `{}`", name()));
        } else if !self.could_match(operand.ty, ty) {
            if !cx.is_nullable(ty) || self.conversions().built_in(operand.ty, ty).is_none() {
                return self.fail(
                    39,
                    span,
                    format!("a value of type `{}` is never a `{}`", cx.display(operand.ty), name()),
                );
            }
            self.warning(458, span, "the result of this `as` is always null");
        }
        Expr::new(ExprKind::As(Box::new(operand)), ty, span)
    }
}
