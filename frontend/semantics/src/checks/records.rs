//! Rules for records, beyond those for the methods that a record may declare in place of the implied ones.

use super::{Checker, first_violation};
use crate::{Accessibility, Origin, SymbolFlags, TypeDefKind, WellKnownType};

impl Checker<'_> {
    pub(super) fn check_record(&self) {
        let cx = self.cx;
        // Equality compares the fields with `EqualityComparer<T>`, which no pointer can be the argument of.
        for field in cx.instance_fields(self.ty).filter(|&field| cx.is_pointer(cx.field_type(field))) {
            cx.error(8908, cx.header(field.def).span, "a record cannot hold a pointer");
        }
        let properties = self.members().iter().filter(|member| member.as_property().is_some());
        for &positional in properties.filter(|&&property| cx.header(property).origin == Origin::Synthesized) {
            self.check_placement(positional);
        }
        if self.is(TypeDefKind::Class) {
            self.check_equality_contract();
        }
    }

    fn check_equality_contract(&self) {
        let cx = self.cx;
        let Some(property) = cx.property_named(self.ty, "EqualityContract") else { return };
        let header = cx.header(property.def);
        let is_sealed = self.definition.header.is_sealed();
        let is_root = cx.base_type(self.ty) == Some(cx.object());
        let violation = first_violation! {
            !is_sealed && (!header.is_dispatched() || header.is_sealed()) =>
                8872, "`EqualityContract` must be overridable, since the record is not sealed";
            is_sealed && is_root && header.access != Accessibility::Private =>
                8879, "`EqualityContract` must be private";
            !(is_sealed && is_root) && header.access != Accessibility::Protected =>
                8875, "`EqualityContract` must be protected";
            !cx.is_well_known(cx.property_type(property), WellKnownType::Type) =>
                8874, "`EqualityContract` must be a `Type`";
            !is_root && !header.has(SymbolFlags::OVERRIDE) =>
                8876, "`EqualityContract` must override the base record's";
            cx.getter(property).is_none() => 8906, "`EqualityContract` needs a getter";
        };
        self.report(header.span, violation.filter(|_| header.origin == Origin::Source));
    }
}
