//! Carrying out a conversion that has been chosen: one [`ConversionKind`] becomes a chain of simple steps.

use rclr_syntax::Span;

use crate::bind::{Binder, Operand, Use};
use crate::bound::{Conversion, Expr, ExprKind, Template};
use crate::conversions::{ConversionKind, UserDefined};
use crate::{Constant, SpecialType, TypeId, WellKnownType, constants};

/// Where a conversion happens, and whether the user wrote it.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub span: Span,
    pub is_explicit: bool,
}

impl Binder<'_> {
    pub(in crate::bind) fn apply_conversion(
        &mut self,
        value: Operand,
        kind: ConversionKind,
        to: TypeId,
        span: Span,
    ) -> Expr {
        self.apply(value, &kind, to, Site { span, is_explicit: false })
    }

    pub(super) fn apply(&mut self, value: Operand, kind: &ConversionKind, to: TypeId, site: Site) -> Expr {
        if to.is_error() || value.ty(self.cx).is_some_and(TypeId::is_error) {
            self.discard(value);
            return self.bad(site.span);
        }
        match (value, kind) {
            (value, ConversionKind::UserDefined(operator)) => self.apply_operator(value, operator, to, site),
            (value, ConversionKind::Ambiguous(first, second)) => {
                let (first, second) = (self.cx.display_method(*first), self.cx.display_method(*second));
                let (from, to) = (self.describe(&value), self.cx.display(to));
                self.fail(457, site.span, format!("both `{first}` and `{second}` could convert {from} to `{to}`"))
            }
            (Operand::Typed(expr), _) => self.apply_built_in(expr, kind, to, site),
            (value, ConversionKind::Natural(inner)) => {
                let expr = self.natural(value);
                self.apply(expr.into(), inner, to, site)
            }
            (value, ConversionKind::FunctionType) => {
                if matches!(value, Operand::MethodGroup(_)) && !site.is_explicit && to == self.cx.object() {
                    self.warning(
                        8974,
                        site.span,
                        "this converts the method itself to `object`; is a call missing its `()`?",
                    );
                }
                let delegate = self.natural(value);
                self.step(delegate, Conversion::Upcast, to, site)
            }
            (value, _) => rclr_syntax::with_stack(|| self.give_type(value, to, site.is_explicit)),
        }
    }

    /// Finishes an operand that has been waiting for a type. If it cannot take this one, says why.
    pub(super) fn give_type(&mut self, value: Operand, to: TypeId, is_explicit: bool) -> Expr {
        let cx = self.cx;
        let underlying = cx.strip_nullable(to);
        let built = match value {
            Operand::Typed(expr) => expr,
            Operand::Event(event) => self.event_storage(*event),
            Operand::Null(span) if cx.is_pointer(to) => Expr::new(ExprKind::Default, to, span),
            Operand::Null(span) | Operand::Default(span) => self.default_of(to, span),
            Operand::Throw(exception, span) => Expr::new(ExprKind::Throw(exception), to, span),
            Operand::Discard(span) => Expr::new(ExprKind::Discard, to, span),
            Operand::OutVariable(local, span) => {
                self.tables[local].ty = to;
                Expr::local(local, to, span)
            }
            Operand::Lambda(lambda) => self.convert_lambda(&lambda, to),
            Operand::MethodGroup(group) => self.convert_group(&group, to),
            Operand::AddressOfGroup(group) => self.convert_address(&group, to),
            Operand::Conditional(conditional) => self.convert_conditional(*conditional, to),
            Operand::Switch(switch) => self.convert_switch(*switch, to),
            Operand::StackAlloc(allocation) => self.convert_stackalloc(*allocation, to),
            Operand::Interpolated(text) if cx.is_interpolated_string_handler(to) => {
                self.convert_to_handler(*text, to, Vec::new())
            }
            Operand::Interpolated(text) => self.convert_interpolation(*text, to),
            Operand::New(creation) => self.convert_new(*creation, underlying),
            Operand::Tuple(tuple) => self.convert_tuple(*tuple, underlying, is_explicit),
            Operand::Collection(collection) => self.convert_collection(*collection, underlying),
        };
        self.convert(built.into(), to)
    }

    fn apply_built_in(&mut self, expr: Expr, kind: &ConversionKind, to: TypeId, site: Site) -> Expr {
        let cx = self.cx;
        match kind {
            ConversionKind::Numeric => self.apply_numeric(expr, to, site),
            ConversionKind::Nullable(inner) => self.apply_nullable(expr, inner, to, site),
            ConversionKind::Tuple(kinds) => self.apply_tuple(&kinds[..], expr, to, site),
            ConversionKind::Span => self.step(expr, Conversion::Span, to, site),
            ConversionKind::InlineArray => self.apply_inline_array(expr, to, site),
            ConversionKind::Reference
            | ConversionKind::Boxing
            | ConversionKind::ExplicitReference
            | ConversionKind::Unboxing
                if cx.is_type_param(to) =>
            {
                self.step(expr, Conversion::Unbox, to, site)
            }
            ConversionKind::Reference if !cx.is_type_param(expr.ty) => self.step(expr, Conversion::Upcast, to, site),
            ConversionKind::Reference | ConversionKind::Boxing => self.step(expr, Conversion::Box, to, site),
            ConversionKind::ExplicitReference | ConversionKind::Unboxing => {
                let boxed = if cx.is_type_param(expr.ty) { expr.convert(Conversion::Box, cx.object()) } else { expr };
                let step = if cx.is_reference_type(to) { Conversion::Downcast } else { Conversion::Unbox };
                self.step(boxed, step, to, site)
            }
            _ if expr.ty == to && !site.is_explicit => expr,
            _ => self.step(expr, Conversion::Identity, to, site),
        }
    }

    fn step(&self, operand: Expr, conversion: Conversion, to: TypeId, site: Site) -> Expr {
        let constant = match (&conversion, &operand.constant) {
            (Conversion::Identity, constant) => constant.clone(),
            (Conversion::Upcast | Conversion::Downcast, Some(Constant::Null)) => Some(Constant::Null),
            _ => None,
        };
        let is_checked = site.is_explicit && self.is_checked();
        let kind =
            ExprKind::Convert { operand: Box::new(operand), conversion, is_checked, is_explicit: site.is_explicit };
        Expr { kind, ty: to, span: site.span, constant }
    }

    fn apply_numeric(&mut self, expr: Expr, to: TypeId, site: Site) -> Expr {
        let target = self.cx.special_type(self.cx.strip_enum(to));
        let Some((value, target)) = expr.constant.clone().zip(target) else {
            return self.step(expr, Conversion::Numeric, to, site);
        };
        // A native integer is a constant only if it is the same on every platform.
        let is_native = matches!(target, SpecialType::IntPtr | SpecialType::UIntPtr);
        let constant = match constants::convert(&value, target, self.constants_are_checked() || is_native) {
            Ok(converted) => Some(converted),
            Err(_) if is_native && (!self.constants_are_checked() || fits_64_bits(&value, target)) => None,
            Err(_) => {
                let involves_decimal = target == SpecialType::Decimal || matches!(value, Constant::Decimal(_));
                let (code, advice) = if involves_decimal { (31, "") } else { (221, "; use `unchecked` to wrap it") };
                return self.fail(
                    code,
                    site.span,
                    format!("{value} does not fit in `{}`{advice}", self.cx.display(to)),
                );
            }
        };
        Expr { constant, ..self.step(expr, Conversion::Numeric, to, site) }
    }

    fn apply_nullable(&mut self, expr: Expr, inner: &ConversionKind, to: TypeId, site: Site) -> Expr {
        let (source, target) = (self.cx.strip_nullable(expr.ty), self.cx.strip_nullable(to));
        let finish = |binder: &mut Self, value: Expr| {
            let converted = binder.apply(value.into(), inner, target, site);
            if target == to { converted } else { binder.step(converted, Conversion::Wrap, to, site) }
        };
        if source == expr.ty {
            finish(self, expr)
        } else if target == to {
            let unwrapped = self.step(expr, Conversion::Unwrap, source, site);
            finish(self, unwrapped)
        } else {
            let lifted = Template::new(source, site.span, |value| finish(self, value));
            self.step(expr, Conversion::Lifted(Box::new(lifted)), to, site)
        }
    }

    fn apply_tuple(&mut self, kinds: &[ConversionKind], expr: Expr, to: TypeId, site: Site) -> Expr {
        let elements = |ty| self.cx.tuple_elements(ty).unwrap_or_default();
        let templates = (elements(expr.ty).into_iter().zip(elements(to)).zip(kinds))
            .map(|((from, to), kind)| Template::new(from, site.span, |value| self.apply(value.into(), kind, to, site)))
            .collect();
        self.step(expr, Conversion::Tuple(templates), to, site)
    }

    fn apply_inline_array(&mut self, array: Expr, to: TypeId, site: Site) -> Expr {
        let is_writable = self.cx.is_well_known(to, WellKnownType::Span);
        let (purpose, code, what) = match is_writable {
            true => (Use::Ref, 9164, "a variable that can be assigned"),
            false => (Use::ReadonlyRef, 9165, "a variable"),
        };
        if !self.allows(&array, purpose) {
            return self.fail(code, site.span, format!("only {what} can be seen as a `{}`", self.cx.display(to)));
        }
        self.step(array, Conversion::InlineArray, to, site)
    }

    fn apply_operator(&mut self, value: Operand, operator: &UserDefined, to: TypeId, site: Site) -> Expr {
        let UserDefined { method, constrained_to, .. } = *operator;
        self.check_obsolete(method.def.into(), site.span);
        let signature = self.cx.signature(method);
        let (parameter, result) = (signature.params[0].ty, signature.return_type);
        let call = |binder: &mut Self, argument: Expr| {
            let returned = binder.step(argument, Conversion::UserDefined { method, constrained_to }, result, site);
            binder.apply_standard(returned.into(), operator.to, site)
        };
        let source = self.apply_standard(value, operator.from, site);
        let converted = if operator.is_lifted {
            let lifted = Template::new(parameter, site.span, |argument| call(self, argument));
            self.step(source, Conversion::Lifted(Box::new(lifted)), operator.to, site)
        } else {
            let argument = self.apply_standard(source.into(), parameter, site);
            call(self, argument)
        };
        self.apply_standard(converted.into(), to, site)
    }

    /// The step before or after a conversion operator.
    fn apply_standard(&mut self, value: Operand, to: TypeId, site: Site) -> Expr {
        let kind = match &value {
            Operand::Typed(expr) if expr.ty == to => Some(ConversionKind::Identity),
            Operand::Typed(expr) => self.conversions().built_in(expr.ty, to),
            _ => self.explicit_conversion(&value, to),
        };
        match (value, kind) {
            (Operand::Typed(expr), _) if expr.ty == to => expr,
            (value, Some(kind)) => self.apply(value, &kind, to, site),
            (value, None) => self.convert(value, to),
        }
    }
}

/// Whether a constant would fit the native integer `target` on a 64-bit platform.
fn fits_64_bits(value: &Constant, target: SpecialType) -> bool {
    let wide = if target == SpecialType::IntPtr { SpecialType::Int64 } else { SpecialType::UInt64 };
    constants::convert(value, wide, true).is_ok()
}
