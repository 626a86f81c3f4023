//! Comparing members by signature, and finding what an override overrides (§15.6.5).

use super::{
    EventRef, Member, MemberTable, MethodId, MethodKind, MethodRef, PropertyRef, RefKind, Signature, TypeDefId, TypeId,
};
use crate::Compilation;

impl Compilation {
    /// The method that the override `method` overrides directly, with the same type arguments.
    pub fn overridden_method(&self, method: MethodRef) -> Option<MethodRef> {
        let definition = self.method(method.def);
        if !definition.header.is_override() {
            return None;
        }
        let overridden = (*definition.overridden.force(|| self.find_overridden_method(method.def))?)?;
        let owner = self.as_seen_through(overridden.owner, method.owner);
        Some(MethodRef { def: overridden.def, owner, type_args: method.type_args })
    }

    /// The declaration that introduced the slot which `method` fills.
    pub fn least_overridden_method(&self, method: MethodRef) -> MethodRef {
        std::iter::successors(Some(method), |&method| self.overridden_method(method)).last().unwrap_or(method)
    }

    pub fn overridden_property(&self, property: PropertyRef) -> Option<PropertyRef> {
        let (member, owner) = self.overridden_member(property.def.into(), property.owner)?;
        Some(PropertyRef { def: member.as_property()?, owner })
    }

    /// What `member` of `owner` overrides directly, and the base class that declares it.
    pub fn overridden_member(&self, member: Member, owner: TypeId) -> Option<(Member, TypeId)> {
        if !self.header(member).is_override() {
            return None;
        }
        let (overridden, base) = self.find_overridden(member)?;
        Some((overridden, self.as_seen_through(base, owner)))
    }

    fn find_overridden_method(&self, method: MethodId) -> Option<MethodRef> {
        let definition = self.method(method);
        let Some(associated) = definition.associated.get() else {
            let (overridden, owner) = self.find_overridden(method.into())?;
            return Some(MethodRef::new(overridden.as_method()?, owner));
        };
        match (self.find_overridden(associated)?, definition.kind) {
            ((Member::Property(def), owner), MethodKind::Getter) => self.getter(PropertyRef { def, owner }),
            ((Member::Property(def), owner), _) => self.setter(PropertyRef { def, owner }),
            ((Member::Event(def), owner), MethodKind::Adder) => self.adder(EventRef { def, owner }),
            ((Member::Event(def), owner), _) => self.remover(EventRef { def, owner }),
            _ => None,
        }
    }

    /// The nearest member of a base class that has the name and the parameters of `member` and is visible to it.
    pub(crate) fn find_overridden(&self, member: Member) -> Option<(Member, TypeId)> {
        let within = self.owner(member);
        let own_type = self.self_type(within);
        self.self_and_bases(own_type).skip(1).find_map(|base| {
            let matches = |&candidate: &Member| {
                std::mem::discriminant(&candidate) == std::mem::discriminant(&member)
                    && (self.header(member).is_imported() || self.is_accessible(candidate, Some(within), None))
                    && self.same_parameters((member, own_type), (candidate, base))
            };
            self.namesakes(self.def_of(base)?, member).iter().copied().find(matches).map(|found| (found, base))
        })
    }

    /// The members of `def` that have the name of `member`; for an indexer, the indexers.
    pub(crate) fn namesakes(&self, def: TypeDefId, member: Member) -> &[Member] {
        self.members_named(def, MemberTable::key(self.header(member)))
    }

    /// The signature of a method or a property of `owner`, in terms of the method type parameters of `like`.
    pub(crate) fn signature_like(&self, member: Member, owner: TypeId, like: Member) -> Option<&Signature> {
        match member {
            Member::Method(def) => {
                let type_args = like.as_method().map(|like| self.param_types(&self.method(like).type_params));
                Some(self.signature(MethodRef { def, owner, type_args: type_args.unwrap_or_default() }))
            }
            Member::Property(def) => Some(self.property_signature(PropertyRef { def, owner })),
            _ => None,
        }
    }

    /// Whether two members, each seen through a type, agree in arity and in the types and passing of parameters.
    pub fn same_parameters(&self, a: (Member, TypeId), b: (Member, TypeId)) -> bool {
        self.parameters_match(a, b, |left, right| left == right || (left.is_readonly() && right.is_readonly()))
    }

    pub(crate) fn parameters_match(
        &self,
        (a, a_owner): (Member, TypeId),
        (b, b_owner): (Member, TypeId),
        same_passing: impl Fn(RefKind, RefKind) -> bool,
    ) -> bool {
        if self.arity(a) != self.arity(b) {
            return false;
        }
        let left = self.signature_like(a, a_owner, a).map_or(&[][..], |signature| &signature.params);
        let right = self.signature_like(b, b_owner, a).map_or(&[][..], |signature| &signature.params);
        left.len() == right.len()
            && left
                .iter()
                .zip(right)
                .all(|(x, y)| same_passing(x.ref_kind, y.ref_kind) && self.is_identical(x.ty, y.ty))
    }

    /// The type that a method returns or a property or an event has, and how it is returned.
    pub(crate) fn result_like(&self, (member, owner): (Member, TypeId), like: Member) -> (RefKind, TypeId) {
        match self.signature_like(member, owner, like) {
            Some(signature) => (signature.return_ref, signature.return_type),
            None => (RefKind::None, self.member_type(member, owner).unwrap_or(TypeId::ERROR)),
        }
    }

    /// Whether `member` names the elements of its tuples as `original` does, or not at all.
    pub(crate) fn same_tuple_names(&self, member: (Member, TypeId), original: (Member, TypeId)) -> bool {
        let names = |of: (Member, TypeId)| {
            let params = self.signature_like(of.0, of.1, member.0).into_iter().flat_map(|signature| &signature.params);
            let mut names = Vec::new();
            for ty in params.map(|param| param.ty).chain([self.result_like(of, member.0).1]) {
                self.type_contains(ty, &mut |part| {
                    names.extend(self.is_tuple(part).then(|| self.tuple_names(part)));
                    false
                });
            }
            names
        };
        let own = names(member);
        own.iter().all(|names| names.is_empty()) || own == names(original)
    }

    /// Whether two members, each seen through a type, have the same type or return type.
    pub(crate) fn same_result(&self, a: (Member, TypeId), b: (Member, TypeId)) -> bool {
        let ((left_ref, left), (right_ref, right)) = (self.result_like(a, a.0), self.result_like(b, a.0));
        left_ref == right_ref && (self.is_identical(left, right) || left.is_error() || right.is_error())
    }
}
