//! Rules for properties, indexers and events (§15.7 to §15.9).

use rclr_syntax::ast::{self, AccessorKind, MemberKind, Modifiers};

use super::{Checker, Violation, first_violation};
use crate::declare::ACCESS;
use crate::{Accessibility, EventId, Member, MethodCode, MethodId, PropertyId, RefKind, SymbolFlags, TypeDefKind};

impl Checker<'_> {
    pub(super) fn check_property(&self, property: PropertyId) {
        let cx = self.cx;
        let (definition, signature) = (cx.property(property), cx.declared_property_signature(property));
        let header = &definition.header;
        let storage =
            definition.backing_field.and_then(|_| self.storage_violation(signature.return_type, header.is_static()));
        let Some(MemberKind::Property(syntax)) = cx.member_syntax(property).map(|member| &member.kind) else {
            self.report(header.span, storage);
            return;
        };
        let violation = self.modifier_violation(property.into()).or_else(|| self.property_violation(property, syntax));
        let violation = violation.or(storage).or_else(|| self.required_violation(property.into()));
        if !self.report(header.span, violation) {
            self.check_accessors(property.into());
        }
        if let Some(params) = &syntax.parameters {
            self.check_parameters(&signature.params, params, None);
            for param in params {
                let violation = first_violation! {
                    matches!(param.ref_kind, RefKind::Ref | RefKind::Out) =>
                        631, "an indexer's parameters cannot be `ref` or `out`";
                    param.name.name == "value" && definition.setter.is_some() =>
                        316, "the setter already has a parameter `value`";
                };
                self.report(param.span, violation);
            }
        }
    }

    fn property_violation(&self, property: PropertyId, syntax: &ast::Property) -> Option<Violation> {
        let cx = self.cx;
        let (definition, signature) = (cx.property(property), cx.declared_property_signature(property));
        let (header, accessors) = (&definition.header, &syntax.accessors);
        let has_storage = definition.backing_field.is_some();
        let is_automatic =
            |kind| has_storage && accessors.iter().any(|accessor| accessor.kind == kind && accessor.body.is_none());
        let returns_ref = signature.return_ref.is_by_ref();
        let with = |modifiers| accessors.iter().filter(|accessor| accessor.modifiers.intersects(modifiers)).count();
        let is_frozen = !header.is_static() && self.definition.header.has(SymbolFlags::READONLY);
        let is_partial_override = header.is_override()
            && accessors.len() == 1
            && cx
                .overridden_property(cx.property_ref(property))
                .is_some_and(|base| cx.getter(base).and(cx.setter(base)).is_some());
        first_violation! {
            accessors.is_empty() => 548, "a property needs at least one accessor";
            syntax.parameters.as_ref().is_some_and(Vec::is_empty) => 1551, "an indexer needs at least one parameter";
            syntax.initializer.is_some() && self.is(TypeDefKind::Interface) && !header.is_static() =>
                8053, "an instance property of an interface has no storage to initialize";
            syntax.initializer.is_some() && !has_storage =>
                8050, "only a property with storage of its own can have an initializer";
            has_storage && self.is(TypeDefKind::Extension) =>
                9282, "an extension property has no storage, so its accessors need bodies";
            has_storage && self.is(TypeDefKind::Interface) && !header.is_static() =>
                525, "an interface has no instance fields";
            has_storage && returns_ref => 8145, "a property with storage of its own cannot return by reference";
            returns_ref && definition.getter.is_none() => 8146, "a property that returns by reference needs a getter";
            has_storage && is_partial_override =>
                8080, "a property with storage of its own must override every accessor";
            with(ACCESS) > 1 => 274, "only one accessor can have an accessibility of its own";
            with(ACCESS) == 1 && accessors.len() == 1 && !header.is_override() =>
                276, "an accessor can have its own accessibility only if there are two";
            with(Modifiers::READONLY) > 1 => 8661, "both accessors are readonly: mark the property instead";
            with(Modifiers::READONLY) == 1 && accessors.len() == 1
                && !header.is_override() && self.is(TypeDefKind::Struct) =>
                8664, "a sole accessor cannot be readonly: mark the property instead";
            is_automatic(AccessorKind::Set) && is_frozen =>
                8341, "an automatic property of a readonly struct cannot have `set`";
            is_automatic(AccessorKind::Set) && header.has(SymbolFlags::READONLY) =>
                8659, "an automatic property with `set` cannot be readonly";
            cx.is_static_class(signature.return_type) && !self.is(TypeDefKind::Interface) =>
                722, "a static class has no values to return";
        }
    }

    fn check_accessors(&self, member: Member) {
        let cx = self.cx;
        for method in cx.accessors(member).into_iter().flatten() {
            let Some(syntax) = cx.accessor_syntax(method) else { continue };
            let has_code = !matches!(cx.method_code(method), MethodCode::None);
            let is_definition = cx.header(member).has(SymbolFlags::PARTIAL) && !has_code;
            let violation = self.accessor_violation(member, method, syntax).or_else(|| match member {
                Member::Event(_) if !has_code => Some((73, "an event's accessor needs a body".to_owned())),
                _ => self.body_violation(method, has_code).filter(|_| !is_definition),
            });
            self.report(syntax.keyword, violation);
            self.check_foreign_code(method);
        }
    }

    fn accessor_violation(&self, member: Member, method: MethodId, syntax: &ast::Accessor) -> Option<Violation> {
        use Accessibility::{Internal, Private, Protected};
        let cx = self.cx;
        let (owner, header) = (cx.header(member), cx.header(method));
        let restricts = header.access < owner.access && (header.access, owner.access) != (Protected, Internal);
        let has_access = syntax.modifiers.intersects(ACCESS) && !owner.has(SymbolFlags::EXPLICIT_IMPLEMENTATION);
        let is_readonly = syntax.modifiers.contains(Modifiers::READONLY) && self.is(TypeDefKind::Struct);
        let (is_init, is_setter) =
            (syntax.kind == AccessorKind::Init, matches!(syntax.kind, AccessorKind::Set | AccessorKind::Init));
        let is_automatic = matches!(cx.method_code(method), MethodCode::Synthesized(_));
        first_violation! {
            has_access && !restricts => 273, "an accessor's own accessibility must be narrower than its property's";
            has_access && header.access == Private && owner.is_abstract() =>
                442, "an abstract property cannot have a private accessor";
            has_access && self.is(TypeDefKind::Struct)
                && !matches!(header.access, Private | Internal) && !owner.is_override() =>
                666, "nothing derives from a struct, so an accessor cannot be protected";
            has_access && self.definition.header.is_static() && !matches!(header.access, Private | Internal) => 1057,
                "nothing derives from a static class, so an accessor cannot be protected";
            is_setter && is_automatic && cx.accessors(member)[0].is_none() =>
                8051, "an automatic property needs a getter";
            is_setter && cx.result_like((member, self.ty), member).0.is_by_ref() =>
                8147, "a property that returns by reference cannot have a setter";
            is_init && self.is(TypeDefKind::Extension) => 9304, "an extension property cannot have `init`";
            is_init && owner.is_static() => 8856, "a static property cannot have `init`";
            is_readonly && is_init => 8903, "an `init` accessor cannot be readonly";
            is_readonly && owner.is_static() => 8657, "a static accessor has no `this` to keep read-only";
            is_readonly && owner.has(SymbolFlags::READONLY) => 8660, "the property is already readonly";
            is_readonly && is_setter && is_automatic => 8658, "an automatic setter cannot be readonly";
        }
    }

    pub(super) fn check_event(&self, event: EventId) {
        let cx = self.cx;
        let (definition, ty) = (cx.event(event), cx.declared_event_type(event));
        let header = &definition.header;
        let (has_accessors, has_initializer) = match cx.member_syntax(event).map(|member| &member.kind) {
            Some(MemberKind::Event(syntax)) => (!syntax.accessors.is_empty(), false),
            Some(MemberKind::EventField(syntax)) => (
                false,
                syntax.declarators.iter().any(|each| each.name.span == header.span && each.initializer.is_some()),
            ),
            _ => return,
        };
        let has_instance_storage = definition.backing_field.is_some() && !header.is_static();
        let violation = self.modifier_violation(event.into()).or_else(|| first_violation! {
            !cx.is_delegate(ty) && !ty.is_error() => 66, "an event's type must be a delegate type";
            has_initializer && self.is(TypeDefKind::Interface) && !header.is_static() =>
                68, "an instance event of an interface has no storage to initialize";
            has_initializer && header.is_abstract() => 74, "an abstract event has no storage to initialize";
            has_initializer && header.has(SymbolFlags::EXTERN) => 8760, "an extern event has no storage to initialize";
            has_accessors && header.is_abstract() => 8712, "an abstract event has no accessors";
            definition.adder.and(definition.remover).is_none()
                || (has_instance_storage && self.is(TypeDefKind::Interface)) =>
                65, "this event needs both an `add` and a `remove` accessor";
            has_instance_storage && header.has(SymbolFlags::READONLY) => 8662, "a field-like event cannot be readonly";
            has_instance_storage && self.definition.header.has(SymbolFlags::READONLY) =>
                8342, "a readonly struct cannot have a field-like event";
        });
        if !self.report(header.span, violation) {
            self.check_accessors(event.into());
        }
    }
}
