//! Converting operands: which conversion an expression has, and the bound nodes that carry it out.

mod apply;
mod errors;
mod method_groups;

use rclr_syntax::Span;

use super::{Binder, CollectionElement, LambdaResult, MethodGroup, Operand, Oracle, UnboundLambda};
use crate::bound::Expr;
use crate::conversions::{ConversionKind, Source};
use crate::{Compilation, Constant, MethodRef, Param, SpecialType, TypeId, WellKnownType, inference};

impl Binder<'_> {
    /// Converts implicitly, or reports why that cannot be done.
    pub(super) fn convert(&mut self, value: Operand, to: TypeId) -> Expr {
        let value = match value {
            Operand::Typed(expr) if expr.ty == to => return expr,
            other => other,
        };
        let span = value.span();
        match self.implicit_conversion(&value, to) {
            Some(kind) => self.apply_conversion(value, kind, to, span),
            None => self.fail_to_convert(value, to),
        }
    }

    pub(super) fn cast(&mut self, value: Operand, to: TypeId, span: Span) -> Expr {
        if value.ty(self.cx) == Some(TypeId::DYNAMIC) && !self.cx.is_identical(TypeId::DYNAMIC, to) {
            return self.fail_on_dynamic(span);
        }
        match self.explicit_conversion(&value, to) {
            Some(kind) => self.apply(value, &kind, to, apply::Site { span, is_explicit: true }),
            None => self.fail_to_cast(value, to, span),
        }
    }

    /// Gives an operand the type that it has when nothing asks for another.
    pub(super) fn natural(&mut self, value: Operand) -> Expr {
        let value = match value {
            Operand::Typed(expr) => return expr,
            Operand::Event(event) => return self.event_storage(*event),
            Operand::Null(span) => return Expr::literal(Constant::Null, self.cx.object(), span),
            other => other,
        };
        match value.ty(self.cx).or_else(|| self.function_type(&value)) {
            Some(ty) => self.give_type(value, ty, false),
            None => self.fail_without_type(value),
        }
    }

    pub(super) fn best_common_type(&mut self, values: &[&Operand]) -> Option<TypeId> {
        inference::best_common_type(self, values)
    }

    pub(super) fn implicit_conversion(&mut self, value: &Operand, to: TypeId) -> Option<ConversionKind> {
        let conversions = self.conversions();
        match value {
            Operand::Typed(expr) => return conversions.implicit_from_value(expr.ty, expr.constant.as_ref(), to),
            _ if to.is_error() => return Some(ConversionKind::TargetTyped),
            _ => {}
        }
        rclr_syntax::with_stack(|| {
            let built_in = self.built_in_conversion(value, to);
            let implicit = |source: Source| conversions.implicit_user_defined(source, to);
            let user_defined = || (!value.is_function()).then(|| self.with_source(value, implicit))?;
            built_in
                .or_else(user_defined)
                .or_else(|| self.converts_by_arms(value, to).then_some(ConversionKind::TargetTyped))
        })
    }

    pub(super) fn explicit_conversion(&mut self, value: &Operand, to: TypeId) -> Option<ConversionKind> {
        let (conversions, is_checked) = (self.conversions(), self.is_checked());
        if let Operand::Typed(expr) = value {
            return conversions.explicit_from_value(expr.ty, expr.constant.as_ref(), to, is_checked);
        }
        let natural = |from| conversions.explicit_from_value(from, None, to, is_checked);
        (self.built_in_conversion(value, to))
            .or_else(|| self.tuple_literal_conversion(value, to, Self::explicit_conversion))
            .or_else(|| Some(ConversionKind::Natural(natural(value.ty(self.cx)?)?.into())))
            .or_else(|| self.with_source(value, |source| conversions.explicit_user_defined(source, to, is_checked)))
            .or_else(|| self.implicit_conversion(value, to))
    }

    /// Describes `value` for the search for a conversion operator. Only some operands may go through one.
    fn with_source(
        &mut self,
        value: &Operand,
        find: impl FnOnce(Source) -> Option<ConversionKind>,
    ) -> Option<ConversionKind> {
        let ty = value.ty(self.cx);
        let may_use_operator =
            ty.is_some() || value.is_function() || matches!(value, Operand::Null(_) | Operand::Tuple(_));
        let converts = &mut |to| self.built_in_conversion(value, to).is_some();
        may_use_operator.then(|| find(Source { ty, converts }))?
    }

    /// The implicit conversions of an operand that has no type yet, other than by an operator or arm by arm.
    fn built_in_conversion(&mut self, value: &Operand, to: TypeId) -> Option<ConversionKind> {
        let cx = self.cx;
        let takes_target = match value {
            Operand::Default(_) | Operand::Throw(..) | Operand::New(_) => true,
            Operand::OutVariable(..) | Operand::Discard(_) => true,
            Operand::Null(_) => cx.accepts_null(to),
            Operand::Lambda(_) | Operand::MethodGroup(_) if self.is_base_of_delegates(to) => {
                return self.function_type(value).map(|_| ConversionKind::FunctionType);
            }
            Operand::Lambda(lambda) => self.lambda_converts(lambda, to),
            Operand::MethodGroup(group) => self.group_converts(group, to),
            Operand::AddressOfGroup(group) => self.address_converts(group, to),
            Operand::Collection(collection) => self.elements_convert(&collection.elements, to),
            Operand::Interpolated(_) if cx.is_interpolated_string_handler(to) => return Some(ConversionKind::Handler),
            Operand::Interpolated(_) => {
                cx.is_well_known(to, WellKnownType::IFormattable)
                    || cx.is_well_known(to, WellKnownType::FormattableString)
            }
            Operand::Tuple(_)
                if let Some(kind) = self.tuple_literal_conversion(value, to, Self::implicit_conversion) =>
            {
                return Some(kind);
            }
            Operand::StackAlloc(it) => {
                cx.pointee(to).is_some_and(|ty| cx.is_void(ty) || cx.is_identical(ty, it.element_type))
            }
            _ => false,
        };
        match takes_target {
            true => Some(ConversionKind::TargetTyped),
            false => Some(ConversionKind::Natural(self.conversions().standard_implicit(value.ty(cx)?, to)?.into())),
        }
    }

    /// Whether a function converts to `ty` by way of its natural delegate type.
    pub(super) fn is_base_of_delegates(&self, ty: TypeId) -> bool {
        let delegates = self.cx.special(SpecialType::MulticastDelegate);
        !self.cx.is_delegate(ty) && ty != TypeId::DYNAMIC && self.conversions().is_reference_or_identity(delegates, ty)
    }

    fn converts_by_arms(&mut self, value: &Operand, to: TypeId) -> bool {
        let arms = match value {
            Operand::Conditional(conditional) => &conditional.arms[..],
            Operand::Switch(switch) => &switch.values,
            _ => return false,
        };
        arms.iter().all(|arm| self.implicit_conversion(arm, to).is_some())
    }

    fn elements_convert(&mut self, elements: &[CollectionElement], to: TypeId) -> bool {
        let Some(target) = self.collection_element_type(self.cx.strip_nullable(to)) else { return false };
        elements.iter().all(|element| match element {
            CollectionElement::Value(value) => self.implicit_conversion(value, target).is_some(),
            CollectionElement::Spread { element_type, .. } => {
                self.conversions().implicit(*element_type, target).is_some()
            }
        })
    }

    fn tuple_literal_conversion(
        &mut self,
        value: &Operand,
        to: TypeId,
        element: fn(&mut Self, &Operand, TypeId) -> Option<ConversionKind>,
    ) -> Option<ConversionKind> {
        let Operand::Tuple(tuple) = value else { return None };
        let types = self.cx.tuple_elements(self.cx.strip_nullable(to)).filter(|it| it.len() == tuple.elements.len())?;
        let kinds =
            tuple.elements.iter().zip(types).map(|(value, ty)| element(self, value, ty)).collect::<Option<_>>()?;
        let kind = ConversionKind::Tuple(kinds);
        Some(if self.cx.is_nullable(to) { ConversionKind::Nullable(kind.into()) } else { kind })
    }
}

impl<'c> Oracle<'c> for Binder<'c> {
    fn compilation(&self) -> &'c Compilation {
        self.cx
    }

    fn conversion(&mut self, value: &Operand, to: TypeId) -> Option<ConversionKind> {
        self.implicit_conversion(value, to)
    }

    fn lambda_result(&mut self, lambda: &UnboundLambda, parameters: &[Param]) -> LambdaResult {
        self.infer_lambda_result(lambda, parameters)
    }

    fn method_for(&mut self, group: &MethodGroup, parameters: &[Param]) -> Option<MethodRef> {
        self.select_for_delegate(group, parameters, None).ok()?.form.candidate.method()
    }

    fn function_type(&mut self, function: &Operand) -> Option<TypeId> {
        let signature = match function {
            Operand::Lambda(lambda) => self.lambda_signature(lambda)?,
            Operand::MethodGroup(group) => self.group_signature(group)?,
            _ => return None,
        };
        Some(self.cx.natural_delegate_type(&signature, function.span()))
    }

    fn element_type(&mut self, ty: TypeId) -> Option<TypeId> {
        self.collection_element_type(ty)
    }
}
