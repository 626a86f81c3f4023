//! Member lookup (§12.5): what a name means in a type, given everything that the type inherits.

use rclr_syntax::Name;
use smallvec::SmallVec;

use crate::bind::Binder;
use crate::overloads::Candidate;
use crate::{Member, TypeId};

#[derive(Clone, Copy)]
pub(crate) struct Query {
    pub name: Name,
    /// How many type arguments are written.
    pub arity: usize,
    /// Arguments follow, so only what can be called counts.
    pub is_invoked: bool,
    /// The type of the instance, on which access to a protected member depends.
    pub through: Option<TypeId>,
}

impl Query {
    pub fn new(name: Name) -> Self {
        Self { name, arity: 0, is_invoked: false, through: None }
    }
}

#[derive(Default)]
pub(crate) struct Found {
    /// Any number of methods or indexers; or one other member; or several, which is an ambiguity.
    pub members: SmallVec<[Candidate; 2]>,
    /// A member of that name which does not count, to explain an empty result.
    pub near_miss: Option<(Miss, Candidate)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Miss {
    Inaccessible,
    WrongArity,
    NotInvocable,
    /// An accessor or an operator, named as in metadata.
    Special,
}

impl Found {
    pub fn is_methods(&self) -> bool {
        self.members.first().is_some_and(|first| first.method().is_some())
    }
}

impl Binder<'_> {
    pub(in crate::bind) fn lookup(&self, ty: TypeId, query: Query) -> Found {
        let cx = self.cx;
        let mut found = Found::default();
        let has_interfaces = cx.is_interface(ty) || cx.is_type_param(ty);
        for owner in cx.self_and_bases(ty) {
            self.look_in(owner, query, &mut found);
            // In a class, anything but a method or an indexer hides all that is further up.
            if !has_interfaces && found.members.first().is_some_and(|it| !self.is_overloadable(it.member)) {
                found.members.retain(|it| !self.is_overloadable(it.member));
                return found;
            }
        }
        if has_interfaces {
            let object = cx.is_interface(ty).then(|| cx.object());
            self.interfaces_with_members(ty)
                .into_iter()
                .chain(object)
                .for_each(|owner| self.look_in(owner, query, &mut found));
        }
        self.remove_hidden(&mut found.members);
        found
    }

    /// The base interfaces of an interface; or those that a type parameter has other than through its class.
    fn interfaces_with_members(&self, ty: TypeId) -> Vec<TypeId> {
        let cx = self.cx;
        let mut interfaces = cx.all_interfaces(ty).to_vec();
        if cx.is_type_param(ty) {
            interfaces.retain(|&interface| self.is_bound_by_interface(ty, interface));
        }
        interfaces
    }

    fn is_bound_by_interface(&self, ty: TypeId, interface: TypeId) -> bool {
        let cx = self.cx;
        match cx.as_type_param(ty) {
            Some(param) => {
                cx.constraints(param).types.iter().any(|&bound| self.is_bound_by_interface(bound, interface))
            }
            None => cx.is_interface(ty) && (ty == interface || cx.implements(ty, interface)),
        }
    }

    fn is_overloadable(&self, member: Member) -> bool {
        member.as_method().is_some() || member.as_property().is_some_and(|it| self.cx.property(it).is_indexer())
    }

    /// Adds what `owner` itself declares. A member that has been found as an override is not added again.
    pub(super) fn look_in(&self, owner: TypeId, query: Query, found: &mut Found) {
        let cx = self.cx;
        let Some(def) = cx.def_of(owner) else { return };
        let from_derived = found.members.len();
        for &member in cx.members_named(def, query.name) {
            let candidate = Candidate::new(member, owner);
            let overrides = |it: &Candidate| {
                cx.header(it.member).is_override() && it.original(cx).member == candidate.original(cx).member
            };
            if let Some(miss) = self.miss(candidate, query) {
                found.near_miss = found.near_miss.or(Some((miss, candidate)));
            } else if !(cx.header(member).is_dispatched() && found.members[..from_derived].iter().any(overrides)) {
                found.members.push(candidate);
            }
        }
    }

    fn miss(&self, candidate: Candidate, query: Query) -> Option<Miss> {
        let (cx, member) = (self.cx, candidate.member);
        let through = query.through.filter(|_| !cx.header(member).is_static() && member.as_type().is_none());
        let is_inferred = query.arity == 0 && member.as_method().is_some();
        if !cx.can_be_named(member) {
            Some(Miss::Special)
        } else if !is_inferred && cx.arity(member) != query.arity {
            Some(Miss::WrongArity)
        } else if !self.can_access(candidate, through) {
            Some(Miss::Inaccessible)
        } else if query.is_invoked && !self.is_invocable(candidate) {
            Some(Miss::NotInvocable)
        } else {
            None
        }
    }

    pub(in crate::bind) fn can_access(&self, candidate: Candidate, through: Option<TypeId>) -> bool {
        let (cx, within) = (self.cx, self.context.names.ty);
        // Whoever may use a virtual member may use it through any override.
        cx.is_accessible(candidate.member, within, through)
            || (cx.header(candidate.member).is_override()
                && cx.is_accessible(candidate.original(cx).member, within, through))
    }

    fn is_invocable(&self, candidate: Candidate) -> bool {
        let ty = || self.cx.member_type(candidate.member, candidate.owner);
        candidate.method().is_some() || ty().is_some_and(|ty| self.can_be_called(ty))
    }

    pub(super) fn can_be_called(&self, ty: TypeId) -> bool {
        self.cx.is_delegate(ty) || self.cx.is_pointer(ty) || ty == TypeId::DYNAMIC || ty.is_error()
    }

    /// Methods hide only what is not a method; which of them hide each other depends on the arguments.
    fn remove_hidden(&self, members: &mut SmallVec<[Candidate; 2]>) {
        if members.iter().all(|it| self.is_overloadable(it.member)) {
            return;
        }
        let all = members.clone();
        let hides = |derived: &Candidate, base: &Candidate| {
            let both_overloadable = self.is_overloadable(derived.member) && self.is_overloadable(base.member);
            derived.owner != base.owner && !both_overloadable && self.cx.hides(derived.owner, base.owner)
        };
        members.retain(|it| !all.iter().any(|other| hides(other, it)));
        if members.iter().any(|it| it.method().is_some()) {
            members.retain(|it| it.method().is_some());
        }
    }
}
