//! Rules for parameter lists (§15.6.2).

use rclr_syntax::ast;

use super::{Checker, first_violation};
use crate::{AttributeValue, Constant, MethodId, Param, RefKind, SymbolFlags, TypeDefKind, TypeId, WellKnownType};

impl Checker<'_> {
    /// `method` is the one that declares the parameters; a delegate or an indexer has none.
    pub(super) fn check_parameters(&self, params: &[Param], syntax: &[ast::Parameter], method: Option<MethodId>) {
        let cx = self.cx;
        let type_params = method.map_or(&[][..], |method| &cx.method(method).type_params);
        let receiver = self.is(TypeDefKind::Extension).then(|| cx.extension_receiver(self.def).name);
        let block_type_params = if receiver.is_some() { self.definition.type_params() } else { &[] };
        let is_cancellation =
            |param: &Param| cx.has_attribute(param.id, WellKnownType::EnumeratorCancellationAttribute);
        for (index, (param, written)) in params.iter().zip(syntax).enumerate() {
            let (name, ty, has_default) = (param.name, param.ty, written.default.is_some());
            let is_by_ref = param.ref_kind.is_by_ref();
            let follows_default = syntax[..index].iter().any(|earlier| earlier.default.is_some());
            let violation = first_violation! {
                params[..index].iter().any(|earlier| earlier.name == name) =>
                    100, "there is already a parameter `{name}`";
                receiver == Some(name) => 9290, "`{name}` is already the name of the receiver";
                block_type_params.iter().any(|&param| cx.type_param(param).name == name) => 9288,
                    "`{name}` is already the name of a type parameter of the extension block";
                is_cancellation(param) && params[..index].iter().any(is_cancellation) => 8426,
                    "only one parameter can be marked `[EnumeratorCancellation]`";
                type_params.iter().any(|&param| cx.type_param(param).name == name) =>
                    412, "`{name}` is already the name of a type parameter";
                written.is_this && index > 0 => 1100, "only the first parameter can be `this`";
                written.is_this && method.is_none() => 27, "only an extension method has a `this` parameter";
                written.is_this && written.is_params => 1104, "a `this` parameter cannot be `params`";
                written.is_this && param.ref_kind == RefKind::Out => 8328, "a `this` parameter cannot be `out`";
                written.is_this && has_default => 1743, "a `this` parameter cannot have a default value";
                written.is_params && is_by_ref => 1611, "a `params` parameter cannot be passed by reference";
                written.is_params && index + 1 < syntax.len() => 231, "a `params` parameter must come last";
                written.is_params && !self.can_collect_arguments(ty) =>
                    225, "a `params` parameter must be an array or a collection";
                written.is_params && has_default => 1751, "a `params` parameter cannot have a default value";
                has_default && matches!(param.ref_kind, RefKind::Ref | RefKind::Out) =>
                    1741, "a `ref` or `out` parameter cannot have a default value";
                follows_default && !has_default && !written.is_params =>
                    1737, "`{name}` is required, so it must come before the optional parameters";
                cx.is_static_class(ty) && !self.is(TypeDefKind::Interface) =>
                    721, "a static class has no values to pass";
                written.is_scoped && !is_by_ref && !cx.may_be_ref_struct(ty) && !ty.is_error() =>
                    9048, "only a reference or a ref struct can be `scoped`";
                is_by_ref && cx.is_restricted(ty) => 1601, "a value of this type cannot be passed by reference";
            };
            if !self.report(written.name.span, violation) {
                self.check_default_value(param, written, method);
            }
        }
    }

    /// A first sifting: whether the elements can really be added is checked where arguments are collected.
    fn can_collect_arguments(&self, ty: TypeId) -> bool {
        let cx = self.cx;
        let is_enumerable = |&candidate: &TypeId| cx.is_well_known(candidate, WellKnownType::IEnumerable);
        if cx.is_interface(ty) && cx.collection_builder(ty).is_none() {
            use WellKnownType::*;
            return [IEnumerableT, IReadOnlyCollectionT, IReadOnlyListT, ICollectionT, IListT]
                .into_iter()
                .any(|known| cx.is_well_known(ty, known));
        }
        ty.is_error()
            || cx.vector_element(ty).or_else(|| cx.span_element(ty)).is_some()
            || cx.collection_builder(ty).is_some()
            || (!cx.is_array(ty) && cx.all_interfaces(ty).iter().any(is_enumerable))
    }

    fn check_default_value(&self, param: &Param, written: &ast::Parameter, method: Option<MethodId>) {
        let cx = self.cx;
        cx.default_value(param.id);
        let is_unreachable = |method| {
            cx.header(method).has(SymbolFlags::EXPLICIT_IMPLEMENTATION)
                || cx.method(method).kind == crate::MethodKind::Operator
        };
        if written.default.is_some() && method.is_some_and(is_unreachable) {
            cx.warn(1066, written.name.span, "no call can leave this argument out, so its default value is never used");
        }
        if !written.attributes.is_empty() {
            self.check_caller_info(param);
            self.check_parameter_attributes(param, written);
        }
    }

    fn check_caller_info(&self, param: &Param) {
        let cx = self.cx;
        let conversions = crate::conversions::Conversions::new(cx);
        let callers = [
            (WellKnownType::CallerLineNumberAttribute, cx.int(), [4017, 4020]),
            (WellKnownType::CallerFilePathAttribute, cx.string(), [4018, 4021]),
            (WellKnownType::CallerMemberNameAttribute, cx.string(), [4019, 4022]),
            (WellKnownType::CallerArgumentExpressionAttribute, cx.string(), [8959, 8964]),
        ];
        for (known, supplied, [wrong_type, no_default]) in callers {
            let Some(span) = cx.attribute_span(param.id.into(), known) else { continue };
            let shown = cx.display(supplied);
            let violation = first_violation! {
                conversions.standard_from_value(supplied, Some(&crate::Constant::I32(i32::MAX)), param.ty).is_none() =>
                    wrong_type, "this attribute supplies a `{shown}`, which the parameter cannot take";
                !param.is_optional() => no_default, "this attribute needs the parameter to have a default value";
            };
            self.report(span, violation);
        }
    }

    fn check_parameter_attributes(&self, param: &Param, written: &ast::Parameter) {
        let (cx, conversions) = (self.cx, crate::conversions::Conversions::new(self.cx));
        let given = cx.attribute_argument(param.id, WellKnownType::DefaultParameterValueAttribute);
        let span_of = |known| cx.attribute_span(param.id.into(), known);
        let violation = given.and_then(|given| match given {
            AttributeValue::Constant(_, Constant::Null) if cx.is_reference_type(param.ty) => None,
            AttributeValue::Constant(ty, value)
                if value != Constant::Null && conversions.implicit(ty, param.ty).is_some() =>
            {
                None
            }
            AttributeValue::Constant(..) => Some((1908, "this value does not suit the parameter's type".to_owned())),
            _ => Some((1910, "a default value cannot be a type or an array".to_owned())),
        });
        self.report(span_of(WellKnownType::DefaultParameterValueAttribute).unwrap_or_default(), violation);
        let (marked_in, marked_out) = (span_of(WellKnownType::InAttribute), span_of(WellKnownType::OutAttribute));
        let violation = match (param.ref_kind, marked_in, marked_out) {
            (RefKind::Out, Some(_), _) => Some((36, "an `out` parameter cannot be marked `[In]`")),
            (RefKind::Ref, None, Some(_)) => {
                Some((662, "a `ref` parameter that is marked `[Out]` must be marked `[In]` too"))
            }
            (RefKind::In, _, Some(_)) => Some((8355, "an `in` parameter cannot be marked `[Out]`")),
            (RefKind::RefReadonly, _, Some(_)) => Some((9199, "a `ref readonly` parameter cannot be marked `[Out]`")),
            _ => None,
        };
        violation.into_iter().for_each(|(code, message)| cx.error(code, written.name.span, message));
        let handler = span_of(WellKnownType::InterpolatedStringHandlerArgumentAttribute);
        if let Some(span) = handler.filter(|_| !cx.is_interpolated_string_handler(param.ty)) {
            cx.error(8946, span, "this attribute is for a parameter that is an interpolated string handler");
        }
        let restated = [WellKnownType::OptionalAttribute, WellKnownType::DefaultParameterValueAttribute];
        let restated = restated.into_iter().find_map(span_of);
        if let Some(span) = restated.filter(|_| written.default.is_some()) {
            cx.error(1745, span, "the parameter already has a default value");
        }
    }
}
