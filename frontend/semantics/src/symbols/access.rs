//! Accessibility (§7.5): who may use a type or a member.

use super::{Accessibility, Member, TypeDefId, TypeId};
use crate::Compilation;

impl Compilation {
    /// Whether code in the type `within` may use `member`. `through` is the type of the receiver of an instance
    /// member, which a protected member needs to be `within` or derived from it.
    pub fn is_accessible(&self, member: impl Into<Member>, within: Option<TypeDefId>, through: Option<TypeId>) -> bool {
        let member = member.into();
        let header = self.header(member);
        let same_assembly = !header.is_imported();
        let Some(owner) = header.owner else { return header.access == Accessibility::Public || same_assembly };
        let through = through.filter(|_| !header.is_static() && member.as_type().is_none());
        let mut enclosing = within.into_iter().flat_map(|def| self.enclosing_types(def));
        let is_inside = || within.is_some_and(|def| self.enclosing_types(def).any(|outer| outer == owner));
        let mut is_heir = || is_inside() || enclosing.any(|heir| self.may_use_protected(heir, owner, through));
        match header.access {
            Accessibility::Public => true,
            Accessibility::Internal => same_assembly,
            Accessibility::Private => is_inside(),
            Accessibility::Protected => is_heir(),
            Accessibility::ProtectedInternal => same_assembly || is_heir(),
            Accessibility::PrivateProtected => same_assembly && is_heir(),
        }
    }

    fn may_use_protected(&self, heir: TypeDefId, owner: TypeDefId, through: Option<TypeId>) -> bool {
        self.find_ancestor(self.self_type(heir), owner).is_some()
            && through.is_none_or(|receiver| self.find_ancestor(receiver, heir).is_some())
    }

    /// Whether code in `within` may use `ty` and every type that it is built from.
    pub fn is_type_accessible(&self, ty: TypeId, within: Option<TypeDefId>) -> bool {
        let is_hidden = |def| self.enclosing_types(def).any(|part| !self.is_accessible(part, within, None));
        !self.type_contains(ty, &mut |part| self.def_of(part).is_some_and(is_hidden))
    }
}
