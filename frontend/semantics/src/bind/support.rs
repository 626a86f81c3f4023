//! Small services that the binding of many constructs shares.

use rclr_syntax::{Code, Diagnostic, Span, ast};

use super::{Binder, Operand};
use crate::bound::*;
use crate::conversions::ConversionKind;
use crate::{TypeId, WellKnownType};

impl Binder<'_> {
    pub(crate) fn known_type(&self, known: WellKnownType, args: &[TypeId]) -> TypeId {
        self.cx.well_known_type(known, args, Span::NONE)
    }

    pub(crate) fn is_task(&self, ty: TypeId) -> bool {
        use WellKnownType::*;
        [Task, TaskT, ValueTask, ValueTaskT].into_iter().any(|known| self.cx.is_well_known(ty, known))
    }

    /// Whether there is an implicit conversion between the types.
    pub(crate) fn converts(&self, from: TypeId, to: TypeId) -> bool {
        self.conversions().implicit(from, to).is_some()
    }

    /// Whether a variable of type `holder` could, as far as conversions tell, hold an object of type `ty`.
    pub(crate) fn may_hold(&self, holder: TypeId, ty: TypeId) -> bool {
        use ConversionKind::*;
        matches!(
            self.conversions().built_in(holder, ty),
            Some(Identity | Reference | ExplicitReference | Boxing | Unboxing)
        )
    }

    pub(crate) fn declare_variable(&mut self, name: ast::Ident, ty: TypeId, kind: LocalKind) -> LocalId {
        self.declare_local(name.name, name.span, ty, kind)
    }

    /// A reference allows no conversion. Reports `code` unless `variable` has the type `ty`.
    pub(crate) fn has_exact_type(&mut self, variable: &Expr, ty: TypeId, code: u16) -> bool {
        let is_known = !variable.ty.is_error() && !ty.is_error();
        let is_exact = self.cx.is_identical(variable.ty, ty);
        if is_known && !is_exact {
            let (found, wanted) = (self.cx.display(variable.ty), self.cx.display(ty));
            self.error(
                code,
                variable.span,
                format!("a reference to `{wanted}` cannot refer to a variable of type `{found}`"),
            );
        }
        is_known && is_exact
    }

    pub(crate) fn error_with_hint(&mut self, code: u16, span: Span, message: impl Into<String>, hint: &str) {
        self.report(Diagnostic::error(code, span, message).with_hint(hint));
    }

    pub(crate) fn report_all(&mut self, diagnostics: Vec<Diagnostic>) {
        diagnostics.into_iter().for_each(|diagnostic| self.report(diagnostic));
    }

    /// Runs `bind`, and gives any of the `general` errors that it reports at `span` the more `specific` code.
    pub(crate) fn recoding<R>(
        &mut self,
        general: &[u16],
        specific: u16,
        span: Span,
        bind: impl FnOnce(&mut Self) -> R,
    ) -> R {
        self.recode(|code| general.contains(&code).then_some(specific), span, bind)
    }

    /// As [`Self::recoding`], with a specific code for each general one.
    pub(super) fn recoding_each<R>(
        &mut self,
        codes: &[(u16, u16)],
        span: Span,
        bind: impl FnOnce(&mut Self) -> R,
    ) -> R {
        self.recode(|code| Some(codes.iter().find(|pair| pair.0 == code)?.1), span, bind)
    }

    fn recode<R>(&mut self, specific: impl Fn(u16) -> Option<u16>, span: Span, bind: impl FnOnce(&mut Self) -> R) -> R {
        let earlier = self.diagnostics.len();
        let result = bind(self);
        for diagnostic in self.diagnostics[earlier..].iter_mut().filter(|it| it.span == span) {
            if let Code::Cs(code) = &mut diagnostic.code {
                *code = specific(*code).unwrap_or(*code);
            }
        }
        result
    }

    /// Reports `code` if `syntax` is `T?` over a reference type, which is only a note for the reader and no type.
    pub(super) fn forbid_annotation(&mut self, syntax: &ast::Type, ty: TypeId, code: u16) {
        if matches!(syntax.kind, ast::TypeKind::Nullable(_)) && self.cx.is_reference_type(ty) {
            self.error(
                code,
                syntax.span,
                format!("write `{}` without the `?`, which means nothing at run time", self.cx.display(ty)),
            );
        }
    }

    /// An error node that keeps the parts which could be bound, so that flow analysis sees what they use and assign.
    pub(crate) fn bad_with(&self, parts: impl IntoIterator<Item = Operand>, span: Span) -> Expr {
        let typed = |part| if let Operand::Typed(expr) = part { Some(expr) } else { None };
        Expr::new(ExprKind::Error(parts.into_iter().filter_map(typed).collect()), TypeId::ERROR, span)
    }
}
