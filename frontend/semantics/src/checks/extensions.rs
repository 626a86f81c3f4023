//! Rules for extension methods (§15.6.10) and extension blocks.

use rclr_syntax::Name;

use super::{Checker, first_violation};
use crate::{Member, MethodId, MethodKind, Param, RefKind, TypeDefKind, TypeId};

impl Checker<'_> {
    pub(super) fn check_extension_method(&self, method: MethodId) {
        let cx = self.cx;
        let Some(receiver) =
            cx.method_signature(method).params.first().filter(|param| param.flags.contains(crate::ParamFlags::THIS))
        else {
            return;
        };
        let (header, owner) = (cx.header(method), &self.definition.header);
        if cx.method(method).kind != MethodKind::Ordinary || self.is(TypeDefKind::Extension) {
            return cx.error(27, cx.param(receiver.id).span, "only an extension method has a `this` parameter");
        }
        let ty = receiver.ty;
        let violation = first_violation! {
            cx.is_pointer(ty) || ty == TypeId::DYNAMIC => 1103, "a pointer or `dynamic` cannot be extended";
            receiver.ref_kind == RefKind::Ref && !cx.is_value_type(ty) => 8337, "a `ref` receiver must be a value type";
            receiver.ref_kind.is_readonly() && !cx.is_struct(ty) && !cx.is_enum(ty) =>
                8338, "an `in` receiver must be a struct";
            owner.owner.is_some() => 1109, "an extension method cannot be in a nested class";
        };
        if self.report(header.span, violation) {
            return;
        }
        if !owner.is_static() || self.definition.arity > 0 {
            cx.error(1106, owner.span, "a class with extension methods must be static, and not generic");
        } else if !header.is_static() {
            cx.error(1105, header.span, "an extension method must be static");
        }
    }

    pub(super) fn check_extension_block(&self) {
        let cx = self.cx;
        let class = cx.type_def(cx.owner(self.def));
        if !class.header.is_static() || class.arity > 0 || class.header.owner.is_some() {
            cx.error(
                9283,
                self.definition.header.span,
                "an extension block belongs in a static class that is neither nested nor generic",
            );
        }
        let receiver = cx.extension_receiver(self.def);
        let violation = first_violation! {
            receiver.is_optional() => 9284, "the receiver of an extension block cannot have a default value";
            receiver.name.is_empty() && receiver.ref_kind.is_by_ref() => 9305,
                "a receiver without a name takes no modifiers";
            self.has_type_param(receiver.name) => 9287, "the receiver cannot have the name of a type parameter";
            !receiver.name.is_empty() && cx.is_static_class(receiver.ty) => 721,
                "a static class has no values, so the receiver can have no name";
            receiver.is_params() => 1670, "the receiver of an extension block cannot be `params`";
            receiver.ref_kind == RefKind::Out => 8328, "the receiver of an extension block cannot be `out`";
            receiver.ref_kind.is_readonly() && !cx.is_struct(receiver.ty) && !cx.is_enum(receiver.ty) =>
                9301, "an `in` receiver must be a struct";
            receiver.ref_kind.is_by_ref() && !cx.is_value_type(receiver.ty) =>
                9300, "a `ref` receiver must be a value type";
        };
        self.report(cx.param(receiver.id).span, violation);
        let written = self.members().iter().filter(|&&member| cx.member_syntax(member).is_some());
        written.for_each(|&member| self.check_extension_member(member, &receiver));
    }

    /// Only a method can be given type arguments, so any other member must find the block's in its operands.
    fn check_extension_member(&self, member: Member, receiver: &Param) {
        let cx = self.cx;
        let header = cx.header(member);
        let params = cx.signature_like(member, self.ty, member).into_iter().flat_map(|signature| &signature.params);
        let operands: Vec<_> = params.map(|param| param.ty).chain([receiver.ty]).collect();
        let is_used = |param| operands.iter().any(|&operand| cx.type_contains(operand, &mut |part| part == param));
        let method = member.as_method().map(|method| cx.method(method));
        let is = |kind| method.is_some_and(|method| method.kind == kind);
        let mut type_params =
            method.into_iter().flat_map(|method| &method.type_params).map(|&it| cx.type_param(it).name);
        let changes_receiver = is(MethodKind::Operator) && !header.is_static();
        let violation = first_violation! {
                    !is(MethodKind::Ordinary) && !cx.type_args(self.ty).into_iter().all(is_used) => 9295,
                        "this member gives no way to infer every type parameter of its block";
                    cx.def_of(receiver.ty).is_some_and(|def| cx.header(def).name == header.name) => 9326,
                        "an extension member cannot have the name of the type that it extends";
                    type_params.clone().any(|name| self.has_type_param(name)) => 9289,
                        "a type parameter cannot have the name of one of its extension block";
                    type_params.any(|name| name == receiver.name) => 9292,
                        "a type parameter cannot have the name of the receiver";
                    receiver.name == "value" && cx.accessors(member)[1].is_some() => 9291,
                        "the setter's `value` clashes with the receiver of that name";
                    changes_receiver && cx.is_value_type(receiver.ty) && receiver.ref_kind != RefKind::Ref => 9322,
                        "this operator changes a struct, so the receiver must be `ref`";
                    changes_receiver && !cx.is_value_type(receiver.ty) && !cx.is_reference_type(receiver.ty) => 9323,
                        "this operator needs a receiver that is known to be a class or a struct";
        };
        self.report(header.span, violation);
        self.check_exposed(receiver.ty, member, if member.as_method().is_some() { 51 } else { 55 }, "receiver type");
    }

    fn has_type_param(&self, name: Name) -> bool {
        self.definition.type_params().iter().any(|&param| self.cx.type_param(param).name == name)
    }
}
