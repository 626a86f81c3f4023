//! Which method a virtual or interface call reaches (ECMA-335 II.10.3 and II.12.2).
//!
//! No vtable is built ahead of time. Each question is answered here when a call first asks it, and the answer is kept
//! in the receiver's [`MethodTable`](super::MethodTable).
//!
//! Signatures are compared as the generic definitions spell them. In `class A<T> { virtual F(T); virtual F(int) }` the
//! two methods are different even in `A<int>`.

use rclr_loader::{Access, MethodFlags, Table, Token};

use super::{Fault, Generics, KnownType, LoadError, LoadResult, Method, Origin, Ty, cached};
use crate::analysis::Stub;

impl Method {
    /// The method that introduced the slot which this one fills: itself, unless it is an override.
    pub fn root(self) -> Method {
        let method = self.generic_definition();
        let find = || Ok(method.overridden().map_or(method, Method::root));
        cached(&method.root, find).copied().unwrap_or(method)
    }

    /// The inherited method that this one overrides by name and signature.
    pub(super) fn overridden(self) -> Option<Method> {
        if !self.is_virtual() || self.flags.contains(MethodFlags::NEW_SLOT) {
            return None;
        }
        let open = self.owner.generic_definition().member(self.origin);
        let mut inherited = open.owner.lineage().skip(1).flat_map(|base| base.methods_named(self.name));
        let found = inherited.find(|candidate| candidate.is_virtual() && open.has_signature_of(*candidate))?;
        Some(found.owner.substitute(self.owner).member(found.origin))
    }

    fn has_signature_of(self, other: Method) -> bool {
        let compare = || Ok::<_, LoadError>(self.signature()?.matches(other.instantiate(self.arguments)?.signature()?));
        self.arguments.len() == other.arguments.len() && compare().unwrap_or(false) && self.has_same_modifiers(other)
    }

    /// Its index in the vtable of every class that has it, if it is a virtual method of a class and is not generic.
    ///
    /// Each class that can be extended reserves a slot for each of its methods. That wastes a few words, and in return
    /// a slot's number is known without looking at any other method.
    pub fn slot(self) -> LoadResult<u32> {
        let root = self.root();
        let first_row = root.owner.method_tokens().next().map_or(0, Token::row);
        let row = root.source().map_or(first_row, |(_, token)| token.row());
        let inherited = root.owner.vtable_length()? - root.owner.own_slots();
        Ok(inherited + row - first_row)
    }

    /// This method in the form that takes an object as `this`: a value type's method needs the box taken off first.
    pub fn for_boxed_this(self) -> Method {
        if self.owner.is_value_type() && !self.is_static() {
            self.owner.member(Origin::Stub(Stub::Unboxing(self)))
        } else {
            self
        }
    }
}

impl Ty {
    fn own_slots(self) -> u32 {
        if self.flags().contains(rclr_loader::TypeFlags::SEALED) { 0 } else { self.method_tokens().len() as u32 }
    }

    pub(super) fn vtable_length(self) -> LoadResult<u32> {
        Ok(self.ancestors()?.iter().map(|class| class.own_slots()).sum())
    }

    /// The method that runs when `declared` is called virtually on this type. For a static virtual method, this type
    /// is the one that the call is constrained to.
    pub fn resolve_virtual(self, declared: Method) -> LoadResult<Method> {
        if !declared.is_virtual() {
            return Ok(declared);
        }
        match self.find_implementation(declared.generic_definition())? {
            Some(found) if !found.is_abstract() => found.instantiate(declared.arguments),
            _ => Err(LoadError::new(
                Fault::EntryPointNotFound,
                format!("'{self}' has no implementation of '{declared}'."),
            )),
        }
    }

    /// `None` if this type does not have the method at all. What is found may be abstract.
    pub(super) fn find_implementation(self, declared: Method) -> LoadResult<Option<Method>> {
        if declared.owner.is_interface() {
            return self.find_interface_implementation(declared);
        }
        let is_heir = self.lineage().any(|class| class.definition() == declared.owner.definition());
        (is_heir || declared.owner.is(KnownType::Object)).then(|| self.find_override(declared)).transpose()
    }

    fn find_override(self, declared: Method) -> LoadResult<Method> {
        let root = declared.root();
        for class in self.lineage() {
            if let Some(body) = class.explicit_override(root.name, |target| target.root() == root)? {
                // The body has a slot of its own, which a derived class may have overridden in turn.
                let has_own_slot = body.is_virtual() && body.root() != root && class != self;
                return if has_own_slot { self.bounded(|| self.find_override(body)) } else { Ok(body) };
            }
            if let Some(found) = class.methods_named(root.name).find(|each| each.is_virtual() && each.root() == root) {
                return Ok(found);
            }
        }
        Ok(declared)
    }

    /// The body of the first of this type's `MethodImpl` rows whose declaration has this name and passes the test.
    fn explicit_override(self, name: &str, is_wanted: impl Fn(Method) -> bool) -> LoadResult<Option<Method>> {
        let Some(definition) = self.definition() else { return Ok(None) };
        let (module, generics) = (definition.module(), Generics::of_type(self));
        let resolve = |token| {
            let method = definition.assembly.resolve_method(token, generics)?;
            // A `MethodDef` token names the method of the generic definition.
            Ok(if token.is(Table::MethodDef) { method.owner.substitute(self).member(method.origin) } else { method })
        };
        let name_of = |token: Token| {
            if token.is(Table::MethodDef) { module.member_name(token) } else { module.member_ref(token).name }
        };
        let mut rows = module.method_impls(definition.token).filter(|row| name_of(row.declaration) == name);
        let found = rows.find(|row| resolve(row.declaration).is_ok_and(&is_wanted));
        found.map(|row| resolve(row.body)).transpose()
    }

    fn find_interface_implementation(self, declared: Method) -> LoadResult<Option<Method>> {
        let wanted = declared.owner;
        if self.is_vector_of(wanted) {
            let helper = self.vm.known(KnownType::ArrayInterfaces).instantiate(wanted.arguments())?;
            return helper.find_interface_implementation(declared);
        }
        if self.listed_like(wanted).any(|listed| listed == wanted)
            && let Some(found) = self.find_in_classes(declared)?
        {
            return Ok(Some(found));
        }
        let candidates = self.interfaces_standing_for(wanted);
        let methods = || candidates.iter().map(|interface| interface.member(declared.origin));
        let in_class = methods().find_map(|method| self.find_in_classes(method).transpose());
        in_class.or_else(|| methods().find_map(|method| self.find_default(method).transpose())).transpose()
    }

    /// The implemented interfaces that can serve as `wanted`, best first: a nearer class wins, and then an exact match.
    fn interfaces_standing_for(self, wanted: Ty) -> Vec<Ty> {
        if !wanted.has_variance() {
            return vec![wanted];
        }
        let mut candidates = Vec::new();
        for declared in self.lineage().map(Ty::declared_interfaces) {
            candidates.extend(declared.iter().filter(|&&each| each == wanted));
            candidates.extend(declared.iter().filter(|&&each| each != wanted && each.is_variant_of(wanted)));
        }
        candidates.extend(self.is_interface().then_some(wanted));
        candidates
    }

    /// An explicit implementation counts in any class. A public method counts from the first class that lists the
    /// interface, upward.
    fn find_in_classes(self, declared: Method) -> LoadResult<Option<Method>> {
        let mut lister: Option<(Ty, Method)> = None;
        for class in self.lineage().filter(|class| !class.is_interface()) {
            let mut found = class.explicit_override(declared.name, |target| target == declared)?;
            if found.is_none() {
                lister = class.as_listed(declared).map(|open| (class, open)).or(lister);
                found = lister.and_then(|(lister, open)| class.public_implementation(lister, open));
            }
            if let Some(found) = found {
                return if found.is_virtual() && class != self {
                    self.find_override(found).map(Some)
                } else {
                    Ok(Some(found))
                };
            }
        }
        Ok(None)
    }

    /// The interface method as this class's generic definition sees it, if the class lists its interface.
    fn as_listed(self, declared: Method) -> Option<Method> {
        let (open, interface) = (self.generic_definition(), declared.owner);
        let inherited = std::iter::once(open).flat_map(Ty::declared_interfaces).copied();
        let mut same =
            open.listed_like(interface).chain(inherited.filter(|each| each.definition() == interface.definition()));
        same.find(|each| each.substitute(self) == declared.owner).map(|open| open.member(declared.origin))
    }

    /// This class's own public method that matches an interface method listed by `lister`, which is or extends it.
    fn public_implementation(self, lister: Ty, listed: Method) -> Option<Method> {
        let open = lister.generic_definition().lineage().find(|class| class.definition() == self.definition())?;
        let is_eligible = |method: &Method| {
            let is_right_kind = if listed.is_static() { method.is_static() } else { method.is_virtual() };
            is_right_kind && method.flags.access() == Access::Public && listed.has_signature_of(*method)
        };
        open.methods_named(listed.name).find(is_eligible).map(|method| self.member(method.origin))
    }

    /// The implementation in the most specific interface that has one.
    fn find_default(self, declared: Method) -> LoadResult<Option<Method>> {
        let mut candidates = Vec::new();
        for &interface in self.interfaces().iter().chain(self.is_interface().then_some(&self)) {
            if interface == declared.owner {
                candidates.push(declared);
            } else if interface.interfaces().contains(&declared.owner) {
                candidates.extend(interface.explicit_override(declared.name, |target| target == declared)?);
            }
        }
        let is_refined =
            |method: &Method| candidates.iter().any(|other| other.owner.interfaces().contains(&method.owner));
        let mut most_specific = candidates.iter().filter(|method| !is_refined(method));
        match (most_specific.next(), most_specific.next()) {
            (found, None) => Ok(found.copied()),
            (_, Some(_)) => {
                let message = format!("'{self}' inherits more than one implementation of '{declared}'.");
                Err(LoadError::new(Fault::AmbiguousImplementation, message))
            }
        }
    }
}
