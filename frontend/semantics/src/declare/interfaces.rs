//! Interface mapping (§19.6.5): which method runs when an interface's method is called on a class or a struct.

use rclr_syntax::{Name, Span};

use super::{MethodCode, Synthesized};
use crate::{
    Accessibility, Compilation, Header, Member, MemberTable, MethodId, MethodKind, MethodRef, Signature, SymbolFlags,
    TypeDefId, TypeId, TypeKind,
};

/// The `I` and the `M` of an explicit implementation `I.M`.
#[derive(Clone, Copy)]
pub(crate) struct ExplicitInterface {
    pub interface: TypeId,
    pub name: Name,
    pub span: Span,
}

/// What stands behind one method of an interface.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Implementation {
    /// A public method of the same name and signature.
    Implicit(MethodRef),
    /// An explicit implementation, in the class or in an interface; or the interface's own body.
    Explicit(MethodRef),
    /// A private method of a library type, which is not imported.
    Imported,
    /// Two interfaces have a body for it, and neither extends the other.
    Ambiguous(TypeId, TypeId),
    Missing,
}

impl Compilation {
    pub(super) fn note_explicit_interface(&self, member: Member, explicit: Option<ExplicitInterface>) {
        self.declarations.explicit_interfaces.borrow_mut().extend(explicit.map(|explicit| (member, explicit)));
    }

    pub(crate) fn explicit_interface(&self, member: Member) -> Option<ExplicitInterface> {
        self.declarations.explicit_interfaces.borrow().get(&member).copied()
    }

    /// How the name of an explicit implementation spells its interface: `System.IComparable<System.Int32>`.
    pub(super) fn interface_prefix(&self, ty: TypeId) -> String {
        match self.kind(ty) {
            TypeKind::Named { def, args, .. } => {
                let definition = self.type_def(def);
                let namespace =
                    Some(self.namespace(definition.namespace).full_name.to_string()).filter(|name| !name.is_empty());
                let outer = self.containing_type(ty).map(|outer| self.interface_prefix(outer)).or(namespace);
                let own: Vec<_> =
                    args[args.len() - definition.arity..].iter().map(|&arg| self.interface_prefix(arg)).collect();
                let own = if own.is_empty() { String::new() } else { format!("<{}>", own.join(",")) };
                format!("{}{}{own}", outer.map(|outer| outer + ".").unwrap_or_default(), definition.header.name)
            }
            TypeKind::Array { element, rank } => {
                format!("{}[{}]", self.interface_prefix(element), ",".repeat(rank as usize - 1))
            }
            _ => self.display(ty),
        }
    }

    /// The members of its interface that the explicit implementation `member` matches in all but perhaps their type.
    pub(crate) fn explicit_candidates(&self, member: Member) -> Vec<Member> {
        let Some(explicit) = self.explicit_interface(member) else { return Vec::new() };
        let Some(def) = self.def_of(explicit.interface).filter(|&def| self.type_def(def).is_interface()) else {
            return Vec::new();
        };
        let header = self.header(member);
        let name = if header.has(SymbolFlags::INDEXER) { Name::new(MemberTable::INDEXER) } else { explicit.name };
        let own = (member, self.self_type(self.owner(member)));
        let matches = |&candidate: &Member| {
            std::mem::discriminant(&candidate) == std::mem::discriminant(&member)
                && candidate.as_method().is_none_or(|method| !self.method(method).kind.is_accessor())
                && self.header(candidate).is_dispatched()
                && self.header(candidate).is_static() == header.is_static()
                && self.same_parameters(own, (candidate, explicit.interface))
        };
        self.members_named(def, name).iter().copied().filter(matches).collect()
    }

    /// The interface member that the explicit implementation `member` implements.
    pub(crate) fn explicitly_implemented(&self, member: Member) -> Option<(Member, TypeId)> {
        let interface = self.explicit_interface(member)?.interface;
        let own = (member, self.self_type(self.owner(member)));
        let mut candidates = self.explicit_candidates(member).into_iter();
        Some((candidates.find(|&candidate| self.same_result(own, (candidate, interface)))?, interface))
    }

    /// Ties each explicitly implementing method and accessor of `def` to the slot that it fills.
    pub(super) fn resolve_explicit_implementations(&self, def: TypeDefId) {
        for &member in
            self.members(def).iter().filter(|&&member| self.header(member).has(SymbolFlags::EXPLICIT_IMPLEMENTATION))
        {
            let Some((implemented, interface)) = self.explicitly_implemented(member) else { continue };
            let accessors = self.accessors(member).into_iter().zip(self.accessors(implemented));
            for (body, slot) in accessors.chain([(member.as_method(), implemented.as_method())]) {
                let Some((body, slot)) = body.zip(slot) else { continue };
                self.add_method_impl(body, MethodRef::new(slot, interface));
                self.declarations
                    .explicit_implementations
                    .borrow_mut()
                    .entry((def, slot))
                    .or_default()
                    .push((interface, body));
            }
        }
    }

    /// The method of `ty`, of a base class or of an interface that implements an interface's `method`. Where that is a
    /// private method of a library type, this gives `method` itself.
    pub fn find_implementation(&self, ty: TypeId, method: MethodRef) -> Option<MethodRef> {
        match self.implementation(ty, method) {
            Implementation::Implicit(found) | Implementation::Explicit(found) => {
                Some(found.with_type_args(method.type_args))
            }
            Implementation::Imported => Some(method),
            Implementation::Ambiguous(..) | Implementation::Missing => None,
        }
    }

    pub(crate) fn implementation(&self, ty: TypeId, method: MethodRef) -> Implementation {
        // A class that only inherits the interface keeps the mapping of its base class.
        let lists_interface =
            |&class: &TypeId| self.own_interfaces(class).iter().any(|&own| self.is_identical(own, method.owner));
        let start = self.self_and_bases(ty).find(lists_interface).unwrap_or(ty);
        self.implementation_from(start, method)
    }

    /// The interfaces in the base list of `ty`, with those that they extend.
    pub(crate) fn own_interfaces(&self, ty: TypeId) -> Vec<TypeId> {
        let mut all = Vec::new();
        self.add_interfaces_of(ty, &mut all);
        all
    }

    /// Searches `start` and its base classes, and then the bodies that its interfaces have.
    pub(crate) fn implementation_from(&self, start: TypeId, method: MethodRef) -> Implementation {
        let in_class = |class| {
            self.explicit_in(class, method).or_else(|| self.implicit_in(class, method).map(Implementation::Implicit))
        };
        self.self_and_bases(start).find_map(in_class).unwrap_or_else(|| self.default_implementation(start, method))
    }

    fn explicit_in(&self, ty: TypeId, method: MethodRef) -> Option<Implementation> {
        let def = self.def_of(ty)?;
        let is_wanted = |interface| self.is_identical(self.substitute(interface, &self.type_map(ty)), method.owner);
        if self.header(def).is_imported() {
            let name = self.header(method.def).name;
            return self.imported_overrides(def, &name).into_iter().any(is_wanted).then_some(Implementation::Imported);
        }
        let candidates = self.declarations.explicit_implementations.borrow().get(&(def, method.def))?.clone();
        let (_, body) = candidates.into_iter().find(|&(interface, _)| is_wanted(interface))?;
        Some(Implementation::Explicit(MethodRef::new(body, ty)))
    }

    fn implicit_in(&self, class: TypeId, method: MethodRef) -> Option<MethodRef> {
        let slot = self.method(method.def);
        let member = slot.associated.get().unwrap_or(method.def.into());
        let wanted = (member, method.owner);
        let fits = |&candidate: &Member| {
            let header = self.header(candidate);
            std::mem::discriminant(&candidate) == std::mem::discriminant(&member)
                && header.is_static() == slot.header.is_static()
                && candidate.as_method().is_none_or(|candidate| self.method(candidate).kind == slot.kind)
                && self.same_parameters(wanted, (candidate, class))
                && self.same_result(wanted, (candidate, class))
        };
        let mut candidates = self.namesakes(self.def_of(class)?, member).iter().copied().filter(fits);
        let counterpart = |candidate: Member| {
            let mut accessors = self.accessors(candidate).into_iter().flatten();
            candidate.as_method().or_else(|| accessors.find(|&accessor| self.method(accessor).kind == slot.kind))
        };
        let is_public = |&found: &MethodId| self.header(found).access == Accessibility::Public;
        Some(MethodRef::new(candidates.find_map(|candidate| counterpart(candidate).filter(is_public))?, class))
    }

    /// The most specific body that an interface of `ty` has for `method`.
    fn default_implementation(&self, ty: TypeId, method: MethodRef) -> Implementation {
        let all = self.all_interfaces(ty);
        let overrides: Vec<_> =
            all.iter().filter_map(|&interface| Some((interface, self.explicit_in(interface, method)?))).collect();
        let is_refined = |interface| overrides.iter().any(|&(other, _)| self.implements(other, interface));
        let mut most_specific = overrides.iter().filter(|&&(interface, _)| !is_refined(interface));
        let found = match (most_specific.next(), most_specific.next()) {
            (Some(&(first, _)), Some(&(second, _))) => return Implementation::Ambiguous(first, second),
            (Some(&(_, only)), None) => only,
            _ => Implementation::Explicit(method),
        };
        match found {
            Implementation::Explicit(body) if self.header(body.def).is_abstract() => Implementation::Missing,
            _ => found,
        }
    }

    /// Makes the runtime agree that `body`, a public method, implements `slot` for `def`. The runtime maps by name and
    /// exact signature, and only to virtual methods; anything else needs a `MethodImpl` row, or a private method
    /// between.
    pub(crate) fn connect_implementation(&self, def: TypeDefId, slot: MethodRef, body: MethodRef) {
        let (wanted, header) = (self.method_signature(slot.def), self.header(body.def));
        let same_modifiers = {
            let actual = self.method_signature(body.def);
            wanted.return_modifiers == actual.return_modifiers
                && wanted.params.iter().zip(&actual.params).all(|(a, b)| a.modifiers == b.modifiers)
        };
        // Where a base class has the interface already, the runtime looks for a new match in `def` alone.
        let is_hidden_by_base = self.owner(body.def) != def
            && self.base_type(self.self_type(def)).is_some_and(|base| {
                self.implements(base, slot.owner) && self.find_implementation(base, slot) != Some(body)
            });
        let matches_by_name = !header.is_static() && header.name == self.header(slot.def).name && !is_hidden_by_base;
        if same_modifiers && matches_by_name && !header.is_imported() {
            self.declarations.implicit_implementations.borrow_mut().insert(body.def);
        } else if same_modifiers && self.owner(body.def) == def {
            self.add_method_impl(body.def, slot);
        } else if !(same_modifiers && matches_by_name && self.is_virtual_in_metadata(body.def)) {
            self.add_bridge(def, slot, body);
        }
    }

    fn add_bridge(&self, def: TypeDefId, slot: MethodRef, body: MethodRef) {
        let declared = self.method(slot.def);
        let name = format!("{}.{}", self.interface_prefix(slot.owner), declared.header.name);
        let flags = (declared.header.flags & SymbolFlags::STATIC) | SymbolFlags::EXPLICIT_IMPLEMENTATION;
        let header = Header::synthesized(def, &name, Accessibility::Private, flags, self.header(def).span);
        let (type_params, map) = self.copy_method_type_params(&declared.type_params, self.type_map(slot.owner));
        let target = body.with_type_args(self.param_types(&type_params));
        let mut signature: Signature = self.substitute_signature(self.method_signature(slot.def), &map);
        for param in &mut signature.params {
            *param = crate::Param {
                modifiers: param.modifiers.clone(),
                ..self.new_param(&param.name, param.ty, param.ref_kind, header.span)
            };
        }
        let bridge = self.add_method(header, MethodKind::Ordinary, type_params, signature);
        self.set_code(bridge, MethodCode::Synthesized(Synthesized::Bridge(target)));
        self.add_method_impl(bridge, slot);
    }
}
