//! How far a reference to an expression, or its value, may travel.

use super::calls::Invocation;
use super::{Checker, Reach};
use crate::RefKind;
use crate::bound::*;

/// A reach, and the part of an expression that is to blame for it.
#[derive(Clone, Copy)]
pub(super) struct Limit<'e> {
    pub reach: Reach,
    pub culprit: &'e Expr,
    /// Whether it is a reference to the culprit that cannot travel, and not its value.
    pub is_reference: bool,
    /// Whether the reference is to a field of the culprit.
    pub is_of_field: bool,
}

impl<'e> Limit<'e> {
    pub fn of_value(reach: Reach, culprit: &'e Expr) -> Self {
        Limit { reach, culprit, is_reference: false, is_of_field: false }
    }

    /// The narrowest of these, or the first if several are.
    pub fn narrowest(self, others: impl IntoIterator<Item = Limit<'e>>) -> Self {
        others.into_iter().fold(self, |found, other| if other.reach > found.reach { other } else { found })
    }
}

impl Checker<'_> {
    pub(super) fn reference_reach<'e>(&self, expr: &'e Expr) -> Limit<'e> {
        let limit = |reach| Limit { is_reference: true, ..Limit::of_value(reach, expr) };
        with_stack(|| match &expr.kind {
            _ if expr.ty.is_error() => limit(Reach::ANYWHERE),
            ExprKind::Local(id) if expr.constant.is_none() => limit(self.locals[id.0 as usize].reference),
            ExprKind::This if self.method.is_some_and(|method| self.has_unscoped_this(method)) => limit(Reach::RETURN),
            ExprKind::This | ExprKind::Referenced(_) => limit(Reach::FUNCTION),
            ExprKind::Field { receiver: Some(receiver), field } if !self.cx.is_reference_type(receiver.ty) => {
                match self.cx.field_signature(field.def).ref_kind {
                    RefKind::None => Limit { is_of_field: true, ..self.reference_reach(receiver) },
                    _ => self.value_reach(receiver),
                }
            }
            ExprKind::Field { .. }
            | ExprKind::ArrayElement { .. }
            | ExprKind::Indirection(_)
            | ExprKind::PointerCall { .. }
            | ExprKind::Placeholder(_)
            | ExprKind::Throw(_)
            | ExprKind::Error(_) => limit(Reach::ANYWHERE),
            ExprKind::InlineArrayElement { array: inner, .. }
            | ExprKind::RefAssign { target: inner, .. }
            | ExprKind::Aliased { value: inner, .. }
            | ExprKind::Let { body: inner, .. } => self.reference_reach(inner),
            ExprKind::ImplicitIndexer(indexer) => {
                self.through(&indexer.receiver, self.reference_reach(&indexer.access.expr))
            }
            ExprKind::Conditional { then, otherwise, is_ref: true, .. } => {
                self.reference_reach(then).narrowest([self.reference_reach(otherwise)])
            }
            _ => match Invocation::of(self.cx, expr).filter(|call| call.returns_by_ref) {
                Some(call) => limit(Reach::ANYWHERE).narrowest(self.result_limits(&call, true)),
                // A value is copied to a temporary.
                None => limit(self.innermost()),
            },
        })
    }

    pub(super) fn value_reach<'e>(&self, expr: &'e Expr) -> Limit<'e> {
        let limit = |reach| Limit::of_value(reach, expr);
        if !self.cx.may_be_ref_struct(expr.ty) {
            return limit(Reach::ANYWHERE);
        }
        let narrowest = |parts: &mut dyn Iterator<Item = &'e Expr>| {
            limit(Reach::ANYWHERE).narrowest(parts.map(|part| self.value_reach(part)))
        };
        with_stack(|| match &expr.kind {
            _ if let Some(call) = Invocation::of(self.cx, expr) => {
                limit(Reach::ANYWHERE).narrowest(self.result_limits(&call, false))
            }
            ExprKind::Local(id) => limit(self.locals[id.0 as usize].value),
            ExprKind::This if self.method.is_some_and(|method| self.is_constructor(method)) => limit(Reach::RETURN),
            ExprKind::Placeholder(id) => limit(self.placeholders.get(id).copied().unwrap_or(Reach::ANYWHERE)),
            ExprKind::StackAllocArray { .. } => limit(Reach::FUNCTION),
            ExprKind::Collection(collection) if self.lives_on_stack(collection) => limit(self.innermost()),
            ExprKind::Convert { operand: array, conversion: Conversion::InlineArray, .. }
            | ExprKind::InlineArrayElement { array, .. } => self.reference_reach(array),
            ExprKind::Field { receiver: Some(inner), .. }
            | ExprKind::Convert { operand: inner, .. }
            | ExprKind::Assign { value: inner, .. }
            | ExprKind::RefAssign { value: inner, .. }
            | ExprKind::CompoundAssign { target: inner, .. }
            | ExprKind::InPlaceAssign { target: inner, .. }
            | ExprKind::Aliased { value: inner, .. }
            | ExprKind::Let { body: inner, .. } => self.value_reach(inner),
            ExprKind::ImplicitIndexer(indexer) => {
                self.through(&indexer.receiver, self.value_reach(&indexer.access.expr))
            }
            ExprKind::Conditional { then, otherwise, .. } => narrowest(&mut [&**then, otherwise].into_iter()),
            ExprKind::Coalesce { right, .. } => self.value_reach(right),
            ExprKind::Switch { arms, .. } => narrowest(&mut arms.iter().map(|arm| &arm.value)),
            ExprKind::Handler(handler) => self.value_reach(&handler.create),
            ExprKind::Initialize { object, steps, .. } => {
                self.value_reach(object).narrowest(steps.iter().filter_map(|step| match &step.kind {
                    ExprKind::Assign { value, .. } => Some(self.value_reach(value)),
                    ExprKind::RefAssign { value, .. } => Some(self.reference_reach(value)),
                    _ => None,
                }))
            }
            _ => limit(Reach::ANYWHERE),
        })
    }

    /// Blames the real receiver for what a template's placeholder is blamed for.
    fn through<'e>(&self, receiver: &'e Expr, limit: Limit<'e>) -> Limit<'e> {
        if matches!(limit.culprit.kind, ExprKind::Placeholder(_)) { self.value_reach(receiver) } else { limit }
    }

    /// A span of constant numbers points into the program's image, and an empty one nowhere.
    fn lives_on_stack(&self, collection: &Collection) -> bool {
        let cx = self.cx;
        let is_constant =
            |element: &CollectionElement| matches!(element, CollectionElement::Value(it) if it.constant.is_some());
        let is_primitive =
            cx.special_type(cx.strip_enum(collection.element_type)).is_some_and(|ty| ty.size().is_some());
        let is_static = is_primitive && collection.elements.iter().all(is_constant);
        !collection.elements.is_empty()
            && match &collection.target {
                CollectionTarget::Span => true,
                CollectionTarget::ReadOnlySpan => !is_static,
                CollectionTarget::Builder(build) => {
                    let call = Invocation::of(cx, &build.expr);
                    !is_static
                        && call.is_some_and(|call| call.inputs.iter().any(|(_, param)| !self.passing(param).is_scoped))
                }
                _ => false,
            }
    }
}
