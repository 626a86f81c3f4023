//! Members that cannot stand together in one type (§15.3.1), and the names that accessors reserve (§15.3.10).

use rustc_hash::FxHashSet;

use super::{Checker, Violation};
use crate::{Member, MethodKind, Origin, SymbolFlags, TypeDefKind};

impl Checker<'_> {
    pub(super) fn check_duplicates(&self) {
        let cx = self.cx;
        let mut reported = FxHashSet::default();
        for &member in self.members().iter().filter(|&&member| cx.header(member).name != "value__") {
            let header = cx.header(member);
            let namesakes = cx.namesakes(self.def, member);
            for &other in namesakes.iter().take_while(|&&other| other != member).filter(|_| namesakes.contains(&member))
            {
                // The one that comes later in the source is at fault; one that the compiler implied never is.
                let rank = |member| {
                    (
                        cx.header(member).origin == Origin::Source && !self.is_accessor(member),
                        cx.header(member).span.start,
                    )
                };
                let at_fault = if rank(other) > rank(member) { other } else { member };
                if let Some((code, message)) = self.clash(member, other).filter(|_| reported.insert(at_fault)) {
                    let reserves = [member, other].into_iter().find(|&each| self.is_accessor(each));
                    cx.error(code, cx.header(reserves.unwrap_or(at_fault)).span, message);
                }
            }
            let is_type_param =
                self.definition.type_params().iter().any(|&param| cx.type_param(param).name == header.name);
            if is_type_param && header.origin == Origin::Source && !self.is(TypeDefKind::Extension) {
                cx.error(102, header.span, format!("`{}` is already the name of a type parameter", header.name));
            }
        }
        self.members().iter().for_each(|&member| self.check_reserved_names(member));
        self.check_conversions();
        self.check_indexer_names();
    }

    /// A property reserves the names of both accessors, even if it has only one.
    fn check_reserved_names(&self, property: Member) {
        let cx = self.cx;
        let (Member::Property(id), [getter, setter]) = (property, cx.accessors(property)) else { return };
        let (header, signature) = (cx.header(id), cx.declared_property_signature(id));
        let (prefix, value) = match (getter, setter) {
            (None, Some(_)) => ("get", None),
            (Some(_), None) => ("set", Some(signature.return_type)),
            _ => return,
        };
        let reserved = || signature.params.iter().map(|param| param.ty).chain(value);
        let name = format!("{prefix}_{}", header.name);
        if cx.methods_named(self.ty, &name).any(|method| {
            !self.is_accessor(method.def.into())
                && cx.signature(method).params.iter().map(|param| param.ty).eq(reserved())
        }) {
            cx.error(82, header.span, format!("this property reserves the method `{name}`"));
        }
    }

    fn is_accessor(&self, member: Member) -> bool {
        member.as_method().is_some_and(|method| self.cx.method(method).associated.get().is_some())
    }

    /// Why two members of one name cannot both be declared.
    fn clash(&self, a: Member, b: Member) -> Option<Violation> {
        let cx = self.cx;
        let (owner, name) = (self.definition.header.name, cx.header(a).name);
        let is_overloadable =
            |member: Member| member.as_method().is_some() || cx.header(member).has(SymbolFlags::INDEXER);
        match (a, b) {
            // Types were compared when they were declared, and accessors clash only if their properties do.
            (Member::Type(_), Member::Type(_)) => return None,
            _ if name.is_empty() || (self.is_accessor(a) && self.is_accessor(b)) => return None,
            _ if !is_overloadable(a) || !is_overloadable(b) => {
                return Some((102, format!("`{owner}` already has a member `{name}`")));
            }
            _ => {}
        }
        let (own, other) = ((a, self.ty), (b, self.ty));
        if self.is_conversion(a) && self.is_conversion(b)
            || !cx.parameters_match(own, other, |x, y| x.is_by_ref() == y.is_by_ref())
        {
            return None;
        }
        let is_unresolved =
            |member| cx.signature_like(member, self.ty, member).is_some_and(|signature| signature.has_unknown_params());
        Some(if is_unresolved(a) {
            return None;
        } else if self.is_accessor(a) || self.is_accessor(b) {
            (82, format!("a property or an event of `{owner}` reserves the method `{name}`"))
        } else if !cx.parameters_match(own, other, |x, y| x == y) {
            (663, "two overloads cannot differ only in `ref`, `out` and `in`".to_owned())
        } else {
            (111, format!("`{}` is already defined with these parameter types", cx.display_member(a)))
        })
    }

    fn is_conversion(&self, member: Member) -> bool {
        let name = self.cx.header(member).name;
        member.as_method().is_some_and(|method| self.cx.method(method).kind == MethodKind::Operator)
            && (name.ends_with("op_Implicit") || name.ends_with("Explicit"))
    }

    /// One pair of types has at most one conversion, be it implicit or explicit, besides a checked one.
    fn check_conversions(&self) {
        let cx = self.cx;
        let conversions: Vec<_> = self.members().iter().copied().filter(|&member| self.is_conversion(member)).collect();
        let group = |member| {
            let name = cx.header(member).name.as_str();
            (name.rsplit_once('.').map(|(interface, _)| interface), name.contains("Checked"))
        };
        for (index, &conversion) in conversions.iter().enumerate() {
            let repeats = |&earlier: &Member| {
                let (own, other) = ((conversion, self.ty), (earlier, self.ty));
                cx.same_result(own, other)
                    && cx.parameters_match(own, other, |_, _| true)
                    && group(conversion) == group(earlier)
            };
            if conversions[..index].iter().any(repeats) {
                cx.error(557, cx.header(conversion).span, "there is already a conversion between these types");
            }
        }
    }

    fn check_indexer_names(&self) {
        let cx = self.cx;
        let mut indexers = cx.indexers(self.ty).map(|indexer| cx.header(indexer.def));
        let Some(first) = indexers.next() else { return };
        for other in indexers.filter(|other| other.name != first.name) {
            cx.error(668, other.span, "all the indexers of a type must have the same `[IndexerName]`");
        }
        if !cx.members_named(self.def, first.name).is_empty() {
            cx.error(102, first.span, format!("an indexer is called `{}`, and so is another member", first.name));
        }
    }
}
