//! Whoever can see a member must be able to see the types in its signature (§7.5.5).

use rclr_syntax::Diagnostic;

use super::Checker;
use crate::{Accessibility, Member, MethodKind, Signature, SymbolFlags, TypeDefId, TypeId};

impl Checker<'_> {
    pub(super) fn check_base_accessibility(&self) {
        let cx = self.cx;
        let own = Member::Type(self.def);
        if let Some(base) = cx.base_type(self.ty) {
            let is_hidden = cx.def_of(base).is_some_and(|def| !self.is_member_as_accessible(def.into(), own));
            self.check_exposed(base, own, if is_hidden { 60 } else { 9338 }, "base class");
        }
        for interface in cx.interfaces(self.ty).into_iter().filter(|_| self.definition.is_interface()) {
            self.check_exposed(interface, own, 61, "base interface");
        }
    }

    pub(super) fn check_exposed_types(&self, member: Member) {
        let cx = self.cx;
        if cx.header(member).has(SymbolFlags::EXPLICIT_IMPLEMENTATION) {
            return;
        }
        match member {
            Member::Method(method) => {
                let codes = if cx.method(method).kind == MethodKind::Operator { [56, 57] } else { [50, 51] };
                self.check_exposed_signature(cx.method_signature(method), member, codes);
            }
            Member::Property(property) => {
                let codes = if cx.property(property).is_indexer() { [54, 55] } else { [53, 53] };
                self.check_exposed_signature(cx.declared_property_signature(property), member, codes);
            }
            Member::Field(field) => self.check_exposed(cx.field_signature(field).ty, member, 52, "type"),
            Member::Event(event) => self.check_exposed(cx.declared_event_type(event), member, 7025, "type"),
            Member::Type(_) => {}
        }
    }

    pub(super) fn check_exposed_signature(
        &self,
        signature: &Signature,
        member: Member,
        [result_code, param_code]: [u16; 2],
    ) {
        self.check_exposed(signature.return_type, member, result_code, "type");
        for param in &signature.params {
            self.check_exposed(param.ty, member, param_code, "parameter type");
        }
    }

    pub(super) fn check_exposed(&self, ty: TypeId, member: Member, code: u16, role: &str) {
        let cx = self.cx;
        let is_file_local = |def| cx.enclosing_types(def).any(|outer| cx.header(outer).has(SymbolFlags::FILE));
        let mentions_file_local = cx.type_contains(ty, &mut |part| cx.def_of(part).is_some_and(is_file_local));
        let (code, fault) = if mentions_file_local && !is_file_local(self.def) {
            (if matches!(code, 60 | 61 | 9338) { 9053 } else { 9051 }, "is local to its file, unlike")
        } else if !self.is_as_accessible(ty, member) {
            (code, "is less accessible than")
        } else {
            return;
        };
        let message = format!("the {role} `{}` {fault} `{}`", cx.display(ty), cx.display_member(member));
        cx.report(
            Diagnostic::error(code, cx.header(member).span, message)
                .with_hint("make the type more accessible, or its user less so"),
        );
    }

    /// Whether every part of `ty` can be used wherever `user` can.
    pub(super) fn is_as_accessible(&self, ty: TypeId, user: Member) -> bool {
        let cx = self.cx;
        let is_narrower = |def| cx.enclosing_types(def).any(|level| !self.is_member_as_accessible(level.into(), user));
        !cx.type_contains(ty, &mut |part| cx.def_of(part).is_some_and(is_narrower))
    }

    /// Whether the accessibility that `used` declares admits everyone who can see `user`. It does if `user`, or some
    /// type around it, is at least as restricted.
    pub(super) fn is_member_as_accessible(&self, used: Member, user: Member) -> bool {
        use Accessibility::*;
        let cx = self.cx;
        let wanted = cx.header(used);
        let levels = || std::iter::successors(Some(cx.header(user)), |level| Some(cx.header(level.owner?)));
        let inherits =
            |heir: TypeDefId| wanted.owner.is_some_and(|base| cx.find_ancestor(cx.self_type(heir), base).is_some());
        let around = |level: &crate::Header| level.owner.into_iter().flat_map(|owner| cx.enclosing_types(owner));
        let stays_in_assembly = || levels().any(|level| matches!(level.access, Private | PrivateProtected | Internal));
        let stays_among_heirs = |allowed: &[Accessibility]| {
            levels().any(|level| match level.access {
                Private => around(level).any(inherits),
                access => allowed.contains(&access) && level.owner.is_some_and(inherits),
            })
        };
        match wanted.access {
            Public => true,
            Internal => stays_in_assembly(),
            Protected => stays_among_heirs(&[Protected, PrivateProtected]),
            PrivateProtected => stays_in_assembly() && stays_among_heirs(&[Protected, PrivateProtected]),
            ProtectedInternal => stays_in_assembly() || stays_among_heirs(&[Protected, ProtectedInternal]),
            Private => {
                levels().any(|level| level.access == Private && around(level).any(|outer| Some(outer) == wanted.owner))
            }
        }
    }
}
