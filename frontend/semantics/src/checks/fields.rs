//! Rules for fields and constants (§15.4, §15.5), and for required members.

use rclr_syntax::ast::{MemberKind, Modifiers};

use super::{Checker, Violation, first_violation};
use crate::{FieldId, Member, SpecialType, SymbolFlags, TypeDefKind, TypeId};

impl Checker<'_> {
    pub(super) fn check_field(&self, field: FieldId) {
        let cx = self.cx;
        let (definition, signature) = (cx.field(field), cx.field_signature(field));
        let header = &definition.header;
        cx.constant_value(field);
        let Some(MemberKind::Field(syntax)) = cx.member_syntax(field).map(|member| &member.kind) else { return };
        let Some(declarator) = syntax.declarators.iter().find(|declarator| declarator.name.span == header.span) else {
            return;
        };
        let (name, ty, is_const) = (header.name, signature.ty, definition.is_const());
        let (is_ref, is_volatile) = (signature.ref_kind.is_by_ref(), header.has(SymbolFlags::VOLATILE));
        let violation = first_violation! {
            is_const && self.written(field).contains(Modifiers::STATIC) => 504, "a constant is already static";
            is_const && declarator.initializer.is_none() => 145, "the constant `{name}` needs a value";
            is_const && cx.is_type_param(ty) => 1959, "a constant cannot have a type parameter for its type";
            is_const && !cx.can_be_constant(ty) && !ty.is_error() =>
                283, "a constant must be a number, a string, an enum value or null";
            is_volatile && definition.is_readonly() => 678, "a field cannot be both volatile and readonly";
            is_volatile && !self.is_atomic(ty) =>
                677, "a value of this type cannot be read and written in one step, so it cannot be volatile";
            is_ref && !self.definition.header.has(SymbolFlags::REF) => 9059, "only a ref struct can have a `ref` field";
            is_ref && header.has(SymbolFlags::STATIC | SymbolFlags::VOLATILE) =>
                106, "a `ref` field cannot be static or volatile";
            is_ref && cx.may_be_ref_struct(ty) => 9050, "a `ref` field cannot refer to a ref struct";
            !header.is_static() && !definition.is_readonly() && self.definition.header.has(SymbolFlags::READONLY) =>
                8340, "every instance field of a readonly struct must be readonly";
            cx.is_static_class(ty) => 723, "a static class has no values to store";
            declarator.buffer_size.is_some() && !self.written(field).contains(Modifiers::FIXED) =>
                650, "an array's brackets go after its type, without a size";
            declarator.buffer_size.is_none() && self.written(field).contains(Modifiers::FIXED) =>
                1641, "a fixed-size buffer needs its length after its name";
        };
        let violation =
            violation.or_else(|| self.buffer_violation(field)).or_else(|| self.required_violation(field.into()));
        if !self.report(header.span, violation) {
            self.report(syntax.ty.ty.span, self.storage_violation(ty, header.is_static()));
        }
    }

    /// Whether a field, or the storage of a property, may have the type `ty`.
    pub(super) fn storage_violation(&self, ty: TypeId, is_static: bool) -> Option<Violation> {
        let cx = self.cx;
        let stays_on_stack = !is_static && self.definition.header.has(SymbolFlags::REF);
        let (code, rule) = match cx.may_be_ref_struct(ty) {
            _ if cx.is_restricted(ty) => (610, "cannot be stored in a field"),
            true if !stays_on_stack => {
                (8345, "lives only on the stack, so only an instance field of a ref struct can hold it")
            }
            _ => return None,
        };
        Some((code, format!("`{}` {rule}", cx.display(ty))))
    }

    /// The types that a volatile field may have (§15.5.4).
    fn is_atomic(&self, ty: TypeId) -> bool {
        let cx = self.cx;
        let is_narrow = |special: SpecialType| special.is_primitive() && special.size().is_none_or(|size| size <= 4);
        ty.is_error()
            || cx.is_reference_type(ty)
            || cx.is_pointer(ty)
            || cx.special_type(cx.strip_enum(ty)).is_some_and(is_narrow)
    }

    fn buffer_violation(&self, field: FieldId) -> Option<Violation> {
        let cx = self.cx;
        let (element, _) = cx.fixed_buffer(field)?;
        let is_simple =
            cx.special_type(element).is_some_and(|special| special.is_primitive() && special.size().is_some());
        first_violation! {
            !self.is(TypeDefKind::Struct) => 1642, "only a struct can have a fixed-size buffer";
            !is_simple => 1663, "a fixed-size buffer holds `bool`, `char` or one of the primitive numbers";
            !cx.member_scope(field.into()).is_unsafe => 214, "a fixed-size buffer needs an unsafe context";
        }
    }

    /// Whoever can create the type must be able to set its required members.
    pub(super) fn required_violation(&self, member: Member) -> Option<Violation> {
        let cx = self.cx;
        let header = Some(cx.header(member)).filter(|header| header.has(SymbolFlags::REQUIRED))?;
        let setter = match member {
            Member::Property(property) => cx.setter(cx.property_ref(property)).map(|setter| Member::Method(setter.def)),
            _ => Some(member).filter(|_| !header.has(SymbolFlags::READONLY)),
        };
        let name = header.name;
        first_violation! {
            header.is_static() => 106, "a static member cannot be required";
            setter.is_none() => 9034, "`{name}` is required, so it must be settable";
            setter.is_some_and(|setter| !self.is_member_as_accessible(setter, self.def.into())) =>
                9032, "`{name}` is required, so it and its setter must be as accessible as their type";
        }
    }
}
