//! A member against those that its type inherits: overriding (§15.6.5), hiding (§15.3.5) and abstract members
//! (§15.2.2.2).

use rclr_syntax::Diagnostic;
use rustc_hash::FxHashSet;

use super::{Checker, Violation, first_violation};
use crate::conversions::Conversions;
use crate::{Member, MethodId, MethodKind, MethodRef, SymbolFlags, TypeDefKind, TypeId, WellKnownType};

impl Checker<'_> {
    pub(super) fn check_against_inherited(&self, member: Member) {
        let cx = self.cx;
        let header = cx.header(member);
        let is_special = |method| !matches!(cx.method(method).kind, MethodKind::Ordinary | MethodKind::Operator);
        let is_operator = member.as_method().is_some_and(|method| cx.method(method).kind == MethodKind::Operator);
        if member.as_method().is_some_and(is_special)
            || header.has(SymbolFlags::EXPLICIT_IMPLEMENTATION)
            || (is_operator && header.is_static())
            || self.is(TypeDefKind::Enum)
            || self.is(TypeDefKind::Extension)
            || cx.has_unknown_base(self.ty)
        {
            return;
        }
        if header.is_override() {
            self.check_override(member);
        } else {
            self.check_hiding(member);
        }
    }

    /// The nearest inherited member that `member` hides or overrides.
    fn hidden_member(&self, member: Member) -> Option<(Member, TypeId)> {
        let cx = self.cx;
        let has_parameters =
            |member: Member| member.as_method().is_some() || cx.header(member).has(SymbolFlags::INDEXER);
        let is_hidden = |candidate: Member, base| match has_parameters(member) && has_parameters(candidate) {
            true => cx.same_parameters((member, self.ty), (candidate, base)),
            // Members that differ in arity can be told apart, except that a method's arguments may be inferred.
            false => {
                cx.arity(member) == cx.arity(candidate)
                    || (member.as_method().is_some() && cx.arity(candidate) == 0)
                    || (candidate.as_method().is_some() && cx.arity(member) == 0)
            }
        };
        let bases = match self.is(TypeDefKind::Interface) {
            true => cx.all_interfaces(self.ty).to_vec(),
            false => cx.self_and_bases(self.ty).skip(1).collect(),
        };
        bases.into_iter().find_map(|base| {
            let candidates = cx.namesakes(cx.def_of(base)?, member).iter().copied();
            let is_nameless = |candidate: Member| {
                candidate.as_method().is_some_and(|method| match cx.method(method).kind {
                    MethodKind::Destructor => !cx.header(member).is_override(),
                    kind => kind.is_accessor(),
                })
            };
            let mut visible = candidates
                .filter(|&candidate| !is_nameless(candidate) && cx.is_accessible(candidate, Some(self.def), None));
            Some((visible.find(|&candidate| is_hidden(candidate, base))?, base))
        })
    }

    fn check_hiding(&self, member: Member) {
        let cx = self.cx;
        let header = cx.header(member);
        let (name, span, says_new) = (header.name, header.span, header.has(SymbolFlags::NEW));
        let Some((hidden, base)) = self.hidden_member(member) else {
            if says_new {
                cx.warn(109, span, format!("`{name}` hides nothing, so it does not need `new`"));
            }
            return;
        };
        let (inherited, shown) = (cx.header(hidden), cx.display_member_of(hidden, base));
        let could_override = inherited.is_dispatched()
            && !self.is(TypeDefKind::Interface)
            && std::mem::discriminant(&hidden) == std::mem::discriminant(&member);
        let is_left_abstract = inherited.is_abstract()
            && hidden.as_type().is_none()
            && self.is(TypeDefKind::Class)
            && self.definition.header.is_abstract();
        if is_left_abstract && header.access != crate::Accessibility::Private {
            cx.error(
                533,
                span,
                format!("`{name}` hides the abstract `{shown}`, which could then never be implemented"),
            );
        } else if cx.is_required(hidden) {
            cx.error(9031, span, format!("`{name}` hides the required `{shown}`"));
        } else if !says_new {
            let (code, hint) = match could_override {
                true => (114, "write `override` to replace it, or `new` if hiding it is meant"),
                false => (108, "write `new` if that is meant"),
            };
            cx.report(
                Diagnostic::warning(code, span, format!("`{name}` hides the inherited `{shown}`")).with_hint(hint),
            );
        }
    }

    fn check_override(&self, member: Member) {
        let cx = self.cx;
        let header = cx.header(member);
        let signature = cx.signature_like(member, self.ty, member);
        if header.is_static() || signature.is_some_and(|signature| signature.has_unknown_params()) {
            return;
        }
        let Some((overridden, base)) = self.hidden_member(member) else {
            let error =
                Diagnostic::error(115, header.span, format!("`{}` has nothing to override", cx.display_member(member)));
            return cx.report(Diagnostic { hint: self.suggest_overridable(member), ..error });
        };
        if !self.report(header.span, self.override_violation(member, overridden, base)) {
            for accessor in cx.accessors(member).into_iter().flatten() {
                self.report(cx.header(accessor).span, self.accessor_override_violation(accessor));
            }
            let original =
                std::iter::successors(Some((overridden, base)), |&(member, owner)| cx.overridden_member(member, owner))
                    .last();
            let is_obsolete = |member| cx.has_attribute(member, WellKnownType::ObsoleteAttribute);
            match (is_obsolete(member), original.is_some_and(|(original, _)| is_obsolete(original))) {
                (false, true) => {
                    cx.warn(672, header.span, "this overrides an obsolete member, but is not marked obsolete")
                }
                (true, false) => cx.warn(809, header.span, "this is marked obsolete, but what it overrides is not"),
                _ => {}
            }
        }
    }

    fn suggest_overridable(&self, member: Member) -> Option<String> {
        let cx = self.cx;
        let name = cx.header(member).name.to_lowercase();
        let inherited = cx.self_and_bases(self.ty).skip(1).flat_map(|base| {
            cx.def_of(base).into_iter().flat_map(|def| cx.members(def)).map(move |&each| (each, base))
        });
        let distance = |&(candidate, _): &(Member, TypeId)| {
            strsim::damerau_levenshtein(&name, &cx.header(candidate).name.to_lowercase())
        };
        let nearest = inherited.filter(|&(candidate, _)| cx.header(candidate).is_dispatched()).min_by_key(distance)?;
        (distance(&nearest) <= name.len() / 3)
            .then(|| format!("did you mean `{}`?", cx.display_member_of(nearest.0, nearest.1)))
    }

    fn override_violation(&self, member: Member, overridden: Member, base: TypeId) -> Option<Violation> {
        let cx = self.cx;
        let (header, inherited) = (cx.header(member), cx.header(overridden));
        let ((own_ref, own), (wanted_ref, wanted)) =
            (cx.result_like((member, self.ty), member), cx.result_like((overridden, base), member));
        let may_narrow = !own_ref.is_by_ref() && member.as_event().is_none() && cx.accessors(member)[1].is_none();
        let fits = cx.is_identical(own, wanted)
            || own.is_error()
            || wanted.is_error()
            || (may_narrow && Conversions::new(cx).is_reference_or_identity(own, wanted));
        let (wrong_kind, wrong_type) = match member {
            Member::Method(_) => (505, 508),
            Member::Property(_) => (544, 1715),
            _ => (72, 1715),
        };
        let is_same_kind = std::mem::discriminant(&member) == std::mem::discriminant(&overridden);
        let is_valid = is_same_kind
            && !self.is_ambiguous_in(member, base)
            && inherited.is_dispatched()
            && !inherited.is_sealed()
            && header.access == inherited.access
            && fits;
        let (shown, wanted) =
            if is_valid { Default::default() } else { (cx.display_member_of(overridden, base), cx.display(wanted)) };
        first_violation! {
            self.is_ambiguous_in(member, base) =>
                462, "with these type arguments, `{shown}` is not the only member that this could override";
            !is_same_kind => wrong_kind, "`{shown}` is another kind of member, so this cannot override it";
            overridden.as_method().is_some_and(|method| cx.method(method).kind == MethodKind::Destructor) =>
                249, "write a finalizer instead of overriding `Finalize`";
            !inherited.is_dispatched() =>
                506, "`{shown}` cannot be overridden, since it is not virtual, abstract or an override";
            inherited.is_sealed() => 239, "`{shown}` is sealed, so it cannot be overridden";
            header.access != inherited.access => 507, "an override must have the same accessibility as `{shown}`";
            own_ref != wanted_ref => 8148, "an override must return by reference exactly as what it overrides does";
            !fits => wrong_type, "the type must be `{wanted}`, as it is in `{shown}`";
            !cx.same_tuple_names((member, self.ty), (overridden, base)) =>
                8139, "an override cannot rename the elements of a tuple";
            cx.is_required(overridden) && !cx.is_required(member) =>
                9030, "this overrides a required member, so it must be required too";
        }
    }

    fn is_ambiguous_in(&self, member: Member, base: TypeId) -> bool {
        let cx = self.cx;
        let namesakes = cx.def_of(base).into_iter().flat_map(|def| cx.namesakes(def, member));
        namesakes.filter(|&&other| cx.same_parameters((member, self.ty), (other, base))).count() > 1
    }

    fn accessor_override_violation(&self, accessor: MethodId) -> Option<Violation> {
        let cx = self.cx;
        let is_visible = |base: &MethodRef| cx.is_accessible(base.def, Some(self.def), None);
        let base = cx.overridden_method(cx.method_ref(accessor)).filter(is_visible).map(|base| base.def);
        let is_getter = cx.method(accessor).kind == MethodKind::Getter;
        first_violation! {
            base.is_none() && !cx.header(accessor).is_override() =>
                507, "an overriding accessor must keep the accessibility that it inherits";
            base.is_none() && is_getter => 545, "the inherited property has no getter to override";
            base.is_none() => 546, "the inherited property has no setter to override";
            base.is_some_and(|base| cx.header(base).access != cx.header(accessor).access) =>
                507, "an overriding accessor must keep the accessibility that it inherits";
            base.is_some_and(|base| cx.is_init_only(base) != cx.is_init_only(accessor)) =>
                8853, "`init` overrides only `init`, and `set` only `set`";
        }
    }

    pub(super) fn check_abstract_members_are_implemented(&self) {
        let (cx, header) = (self.cx, &self.definition.header);
        let abstract_bases = || cx.self_and_bases(self.ty).skip(1).take_while(|&base| cx.is_abstract(base));
        if header.is_abstract() || cx.has_unknown_base(self.ty) || abstract_bases().next().is_none() {
            return;
        }
        // Going up from this class, an abstract method is implemented if something met earlier overrides it.
        let mut overridden = FxHashSet::default();
        for class in std::iter::once(self.ty).chain(abstract_bases()) {
            let members = cx.def_of(class).into_iter().flat_map(|def| cx.members(def));
            for method in members.filter_map(|member| member.as_method()).map(|def| MethodRef::new(def, class)) {
                if class != self.ty && cx.header(method.def).is_abstract() && !overridden.contains(&method.def) {
                    let message =
                        format!("`{}` does not implement the abstract `{}`", header.name, cx.display_method(method));
                    cx.report(
                        Diagnostic::error(534, header.span, message)
                            .with_hint("override it, or make the class abstract"),
                    );
                }
                overridden.extend(cx.overridden_method(method).map(|base| base.def));
            }
        }
    }
}
