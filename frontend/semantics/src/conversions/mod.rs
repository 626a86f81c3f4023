//! Which types convert to which (§10).
//!
//! This module only classifies: it answers with a [`ConversionKind`] and builds no code. It knows types and constants.
//! Conversions that depend on the shape of an expression, such as a lambda's, are classified by the binder, which also
//! turns a kind into bound nodes.

mod numeric;
mod reference;
mod user_defined;

use std::rc::Rc;

pub(crate) use user_defined::Source;
pub use user_defined::UserDefined;

use crate::{Compilation, Constant, MethodRef, SpecialType, TypeId, TypeKind, WellKnownType};

/// How a value gets from one type to another.
#[derive(Clone, Debug)]
pub enum ConversionKind {
    Identity,
    /// Between numbers, `char`, enums and pointers; also from a constant that fits, and from `0` to an enum.
    Numeric,
    /// A reference conversion that cannot fail.
    Reference,
    /// A reference conversion that is tested at run time.
    ExplicitReference,
    Boxing,
    Unboxing,
    /// To or from `T?`, around this conversion between the underlying types.
    Nullable(Rc<ConversionKind>),
    /// Element by element.
    Tuple(Rc<[ConversionKind]>),
    Span,
    InlineArray,
    UserDefined(UserDefined),
    /// Several operators fit equally well. Such a conversion exists, but it is an error to use it.
    Ambiguous(MethodRef, MethodRef),

    /// An expression without a type takes the target's: `null`, a lambda, `new()`, `[1, 2]` and so on.
    TargetTyped,
    /// An interpolated string becomes a handler.
    Handler,
    /// A lambda or a method group takes its natural delegate type, which the target is a base of.
    FunctionType,
    /// An expression that could have taken the target's type takes its natural one, which is then converted.
    Natural(Rc<ConversionKind>),
}

impl ConversionKind {
    pub fn is_user_defined(&self) -> bool {
        match self {
            Self::UserDefined(_) | Self::Ambiguous(..) => true,
            Self::Natural(inner) => inner.is_user_defined(),
            _ => false,
        }
    }

    /// Whether the receiver of an extension member may be converted in this way (§12.8.10.3).
    pub fn suits_receiver(&self) -> bool {
        match self {
            Self::Identity | Self::Reference | Self::Boxing | Self::Span => true,
            Self::Tuple(elements) => elements.iter().all(Self::suits_receiver),
            Self::Natural(inner) => inner.suits_receiver(),
            _ => false,
        }
    }
}

/// The conversions between the types of one compilation.
#[derive(Clone, Copy)]
pub struct Conversions<'c> {
    cx: &'c Compilation,
}

impl<'c> Conversions<'c> {
    pub fn new(cx: &'c Compilation) -> Self {
        Self { cx }
    }

    pub fn is_identity(self, a: TypeId, b: TypeId) -> bool {
        self.cx.is_identical(a, b)
    }

    /// The implicit conversion from any value of the type `from` (§10.2).
    pub fn implicit(self, from: TypeId, to: TypeId) -> Option<ConversionKind> {
        self.implicit_from_value(from, None, to)
    }

    /// As [`Self::implicit`], for a value that may be a constant.
    pub fn implicit_from_value(self, from: TypeId, value: Option<&Constant>, to: TypeId) -> Option<ConversionKind> {
        if let Some(standard) = self.standard_from_value(from, value, to) {
            return Some(standard);
        }
        let built_in = value.and_then(|value| self.zero_to_enum(from, value, to));
        built_in.or_else(|| self.through_tuples(from, to, Self::implicit)).or_else(|| {
            let converts = &mut |ty| self.standard_from_value(from, value, ty).is_some();
            self.implicit_user_defined(Source { ty: Some(from), converts }, to)
        })
    }

    /// The implicit conversions that may come before or after a user-defined one (§10.4.2).
    pub fn standard_implicit(self, from: TypeId, to: TypeId) -> Option<ConversionKind> {
        if from == to || from.is_error() || to.is_error() {
            return Some(ConversionKind::Identity);
        }
        let (source, target) = (self.cx.special_type(from), self.cx.special_type(to));
        if let (Some(source), Some(target)) = (source, target)
            && source.is_numeric()
            && target.is_numeric()
        {
            return numeric::widens(source, target).then_some(ConversionKind::Numeric);
        }
        if source == Some(SpecialType::Void) {
            return None;
        }
        if self.cx.is_identical(from, to) {
            return Some(ConversionKind::Identity);
        }
        if target == Some(SpecialType::Nullable) {
            let underlying = self.between_values(self.cx.strip_nullable(from), self.cx.strip_nullable(to))?;
            return Some(ConversionKind::Nullable(underlying.into()));
        }
        self.upcast(from, to)
            .or_else(|| self.implicit_pointer(from, to).then_some(ConversionKind::Numeric))
            .or_else(|| self.implicit_span(from, to).then_some(ConversionKind::Span))
            .or_else(|| self.tuple(from, to, Self::standard_implicit))
    }

    /// As [`Self::standard_implicit`], for a value that may be a constant.
    pub fn standard_from_value(self, from: TypeId, value: Option<&Constant>, to: TypeId) -> Option<ConversionKind> {
        self.standard_implicit(from, to)
            .or_else(|| self.narrowed_constant(from, value?, to))
            .or_else(|| self.inline_array(from, to))
    }

    /// What a cast does (§10.3). `is_checked` lets `checked` operators take part.
    pub fn explicit_from_value(
        self,
        from: TypeId,
        value: Option<&Constant>,
        to: TypeId,
        is_checked: bool,
    ) -> Option<ConversionKind> {
        let converts = &mut |ty| self.standard_from_value(from, value, ty).is_some();
        self.built_in(from, to)
            .or_else(|| self.inline_array(from, to))
            .or_else(|| self.explicit_user_defined(Source { ty: Some(from), converts }, to, is_checked))
            .filter(|kind| !matches!(kind, ConversionKind::Ambiguous(..)) || self.implicit(from, to).is_none())
            .or_else(|| self.implicit_from_value(from, value, to))
    }

    pub fn explicit(self, from: TypeId, to: TypeId) -> Option<ConversionKind> {
        self.explicit_from_value(from, None, to, false)
    }

    /// Any conversion, implicit or explicit, that the language itself defines.
    pub fn built_in(self, from: TypeId, to: TypeId) -> Option<ConversionKind> {
        if let Some(standard) = self.standard_implicit(from, to) {
            return Some(standard);
        }
        let cx = self.cx;
        if cx.is_void(from) {
            return None;
        }
        let (source, target) = (cx.strip_nullable(from), cx.strip_nullable(to));
        let between_values = match self.is_identity(source, target) {
            true => Some(ConversionKind::Identity),
            false if self.explicit_numeric(source, target) => Some(ConversionKind::Numeric),
            false => self.tuple(source, target, Self::explicit),
        };
        match between_values {
            Some(kind) if (source, target) != (from, to) => Some(ConversionKind::Nullable(kind.into())),
            Some(kind) => Some(kind),
            None => self.downcast(from, to).or_else(|| self.explicit_span(from, to).then_some(ConversionKind::Span)),
        }
    }

    /// The implicit conversions that have a nullable form (§10.6.1).
    fn between_values(self, from: TypeId, to: TypeId) -> Option<ConversionKind> {
        let kind = self.standard_implicit(from, to)?;
        matches!(kind, ConversionKind::Identity | ConversionKind::Numeric | ConversionKind::Tuple(_)).then_some(kind)
    }

    /// A tuple conversion, or its nullable form.
    fn through_tuples(self, from: TypeId, to: TypeId, element: ElementRule<'c>) -> Option<ConversionKind> {
        match self.cx.nullable_underlying(to) {
            Some(to) => Some(ConversionKind::Nullable(self.tuple(self.cx.strip_nullable(from), to, element)?.into())),
            None => self.tuple(from, to, element),
        }
    }

    fn tuple(self, from: TypeId, to: TypeId, element: ElementRule<'c>) -> Option<ConversionKind> {
        let (from, to) = (self.cx.tuple_elements(from)?, self.cx.tuple_elements(to)?);
        if from.len() != to.len() {
            return None;
        }
        from.into_iter()
            .zip(to)
            .map(|(from, to)| element(self, from, to))
            .collect::<Option<_>>()
            .map(ConversionKind::Tuple)
    }

    fn implicit_pointer(self, from: TypeId, to: TypeId) -> bool {
        match (self.cx.kind(from), self.cx.kind(to)) {
            (TypeKind::Pointer(_) | TypeKind::FunctionPointer(_), TypeKind::Pointer(to)) => self.cx.is_void(to),
            (TypeKind::FunctionPointer(from), TypeKind::FunctionPointer(to)) => {
                let varies = |by_ref: bool, from, to| match by_ref {
                    true => self.is_identity(from, to),
                    false => self.is_reference_or_identity(from, to) || self.implicit_pointer(from, to),
                };
                (from.convention, from.return_ref, from.params.len()) == (to.convention, to.return_ref, to.params.len())
                    && varies(from.return_ref.is_by_ref(), from.return_type, to.return_type)
                    && from.params.iter().zip(&to.params).all(|(a, b)| a.0 == b.0 && varies(a.0.is_by_ref(), b.1, a.1))
            }
            _ => false,
        }
    }

    /// C# 14 counts arrays and strings as spans, and makes `ReadOnlySpan<T>` covariant.
    fn implicit_span(self, from: TypeId, to: TypeId) -> bool {
        let cx = self.cx;
        if let Some(target) = cx.well_known_arg(to, WellKnownType::Span) {
            return cx.vector_element(from).is_some_and(|source| self.is_identity(source, target));
        }
        let Some(target) = cx.well_known_arg(to, WellKnownType::ReadOnlySpan) else { return false };
        match cx.vector_element(from).or_else(|| cx.span_element(from)) {
            Some(source) => self.is_reference_or_identity(source, target),
            None => cx.is_special(from, SpecialType::String) && cx.is_special(target, SpecialType::Char),
        }
    }

    fn explicit_span(self, from: TypeId, to: TypeId) -> bool {
        let elements = self.cx.vector_element(from).zip(self.cx.span_element(to));
        elements.is_some_and(|(from, to)| self.is_castable_reference(from, to))
    }

    /// Whether the language's span conversions take the place of the operators that the span types declare.
    fn is_span_pair(self, from: TypeId, to: TypeId) -> bool {
        let cx = self.cx;
        cx.span_element(to).is_some()
            && (cx.vector_element(from).is_some()
                || cx.span_element(from).is_some()
                || cx.is_special(from, SpecialType::String))
    }

    fn inline_array(self, from: TypeId, to: TypeId) -> Option<ConversionKind> {
        let target = self.cx.span_element(to)?;
        let (element, _) = self.cx.inline_array(from)?;
        self.is_identity(element, target).then_some(ConversionKind::InlineArray)
    }
}

/// Whether a type argument `from` meets the constraint `to`, by an identity, reference or boxing conversion (§8.4.5).
pub(crate) fn satisfies_constraint(cx: &Compilation, from: TypeId, to: TypeId) -> bool {
    let conversions = Conversions::new(cx);
    // An override can inherit a constraint that could not be written, such as `int?`.
    let is_inherited = |param| cx.constraints(param).types.contains(&to);
    conversions.is_identity(from, to)
        || conversions.is_subtype(from, to, 0)
        || cx.as_type_param(from).is_some_and(is_inherited)
}

/// How the elements of a tuple may convert.
type ElementRule<'c> = fn(Conversions<'c>, TypeId, TypeId) -> Option<ConversionKind>;
