//! What .NET has and the class library lacks.
//!
//! A valid program that uses such a name must be told so, and not that it has made a mistake. `names.txt` is consulted
//! only once a lookup has failed, and never gives a name a meaning. It has a line for each public top-level type of
//! .NET 10, in order, so that it can be searched as it stands:
//!
//! ```text
//! System.Collections.Generic.Stack`1 .ctor/011 Count Peek/0 Push/1
//! System.Linq.Enumerable +Where/22 Range/2
//! ```
//!
//! A digit after a method is the number of parameters of one overload, and `+` marks extension methods.
//! `examples/framework_names.rs` writes the file.

use rclr_syntax::{Diagnostic, Name, Span};

use crate::{Compilation, Member, NamespaceId, NamespaceOrType, Scope, TypeDefId, TypeId};

const NAMES: &str = include_str!("names.txt");

/// The lines that start with `prefix`.
fn lines_with_prefix(prefix: &str) -> impl Iterator<Item = &'static str> {
    let (mut low, mut high) = (0, NAMES.len());
    while low < high {
        let start = NAMES[..low.midpoint(high)].rfind('\n').map_or(0, |newline| newline + 1);
        match &NAMES[start..] < prefix {
            true => low = NAMES[start..].find('\n').map_or(high, |length| start + length + 1),
            false => high = start,
        }
    }
    NAMES[low..].lines().take_while(move |line| line.starts_with(prefix))
}

/// The members listed for the type with this full metadata name.
fn members_of(full_name: &str) -> Option<impl Iterator<Item = &'static str> + use<>> {
    let mut words = lines_with_prefix(full_name).next()?.split(' ');
    (words.next() == Some(full_name)).then_some(words)
}

/// A member's name, and the digits of its overloads.
fn split_member(word: &str) -> (&str, &str) {
    word.trim_start_matches('+').split_once('/').unwrap_or((word, ""))
}

fn full_name(namespace: &str, name: &str, arity: usize) -> String {
    let dot = if namespace.is_empty() { "" } else { "." };
    if arity == 0 { format!("{namespace}{dot}{name}") } else { format!("{namespace}{dot}{name}`{arity}") }
}

impl Compilation {
    /// A namespace that .NET has may be named, and imported, though the class library has nothing in it.
    pub(crate) fn framework_namespace(&self, parent: NamespaceId, name: Name) -> Option<NamespaceId> {
        let prefix = full_name(&self.namespace(parent).full_name, &name, 0) + ".";
        let exists = !self.references.is_empty() && lines_with_prefix(&prefix).next().is_some();
        exists.then(|| self.add_namespace(parent, name))
    }

    /// The error for a type that was not found in `namespace`, if .NET has it there.
    pub(crate) fn lacks_type_in(&self, namespace: &str, name: Name, arity: usize, span: Span) -> Option<Diagnostic> {
        let exists = !self.references.is_empty() && members_of(&full_name(namespace, &name, arity)).is_some();
        exists.then(|| Diagnostic::unsupported(span, format!("the .NET type `{namespace}.{name}`")))
    }

    /// The error for a simple name that was not found in `scope`, if it would be on .NET.
    pub(crate) fn lacks_name(&self, scope: Scope, name: Name, arity: usize, span: Span) -> Option<Diagnostic> {
        let as_type = self
            .open_namespaces(scope)
            .into_iter()
            .find_map(|namespace| self.lacks_type_in(namespace, name, arity, span));
        as_type.or_else(|| {
            self.static_imports(scope).concat().into_iter().find_map(|ty| self.lacks_member(ty, name, span))
        })
    }

    /// The namespaces whose types and extension methods `scope` can use without qualification.
    fn open_namespaces(&self, scope: Scope) -> Vec<&str> {
        let mut namespaces: Vec<_> = self.options.implicit_usings.iter().map(String::as_str).collect();
        for open in self.open_containers(scope) {
            if let NamespaceOrType::Namespace(namespace) = open {
                namespaces.push(self.namespace(namespace).full_name.as_str());
            }
        }
        namespaces
    }

    /// The overloads that .NET has of a member of the imported type `def`: a digit for each, or none if it is no
    /// method.
    fn framework_member(&self, def: TypeDefId, name: Name) -> Option<String> {
        let definition = Some(self.type_def(def)).filter(|definition| definition.header.is_imported())?;
        let members = members_of(&full_name(
            &self.namespace(definition.namespace).full_name,
            &definition.header.name,
            definition.arity,
        ))?;
        let overloads: Vec<_> =
            members.map(split_member).filter(|&(member, _)| name == member).map(|(_, digits)| digits).collect();
        (!overloads.is_empty()).then(|| overloads.concat())
    }

    /// The error for a member that was not found in `ty`, if it would be on .NET.
    pub(crate) fn lacks_member(&self, ty: TypeId, name: Name, span: Span) -> Option<Diagnostic> {
        let interfaces =
            if self.is_interface(ty) || self.is_type_param(ty) { self.all_interfaces(ty).to_vec() } else { Vec::new() };
        let mut defs = self.self_and_bases(ty).chain(interfaces).filter_map(|owner| self.def_of(owner));
        let owner =
            defs.find(|&def| self.members_named(def, name).is_empty() && self.framework_member(def, name).is_some())?;
        Some(Diagnostic::unsupported(span, format!("the .NET member `{}.{name}`", self.display_member(owner))))
    }

    /// The error for an extension method that `scope` has on .NET, if the class library has none of that name there.
    /// The index does not say what a method extends, so this speaks only for receivers that are collections.
    pub(crate) fn lacks_extension(&self, scope: Scope, receiver: TypeId, name: Name, span: Span) -> Option<Diagnostic> {
        let is_collection = |ty| self.is_well_known(ty, crate::WellKnownType::IEnumerable);
        let is_extended =
            self.span_element(receiver).is_some() || self.all_interfaces(receiver).iter().copied().any(is_collection);
        if !is_extended || self.references.is_empty() || !self.extension_members(scope, name).is_empty() {
            return None;
        }
        let declares = |line: &&str| line.split(' ').any(|word| word.starts_with('+') && name == split_member(word).0);
        let class = self.open_namespaces(scope).into_iter().find_map(|namespace| {
            let prefix = format!("{namespace}.");
            let classes = lines_with_prefix(&prefix).filter(declares).filter_map(|line| line.split(' ').next());
            classes.into_iter().find(|class| !class[prefix.len()..].contains('.'))
        })?;
        Some(Diagnostic::unsupported(span, format!("the .NET extension method `{class}.{name}`")))
    }

    /// Whether .NET has overloads of the method `member` that take `count` arguments and that the class library lacks.
    /// If so, this says whether the library has any other that takes as many.
    pub(crate) fn lacks_overloads(&self, member: Member, count: usize) -> Option<bool> {
        let (owner, name) = (self.owner(member), self.header(member).name);
        let theirs = self
            .framework_member(owner, name)?
            .chars()
            .filter(|digit| digit.to_digit(10) == Some(count as u32))
            .count();
        let methods = self.members_named(owner, name).iter().filter_map(|member| member.as_method());
        let ours = methods.filter(|&method| self.method_signature(method).params.len() == count).count();
        (ours < theirs).then_some(ours > 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_is_found_by_its_own_name() {
        for line in NAMES.lines() {
            let name = line.split(' ').next().unwrap();
            assert_eq!(lines_with_prefix(name).next(), Some(line));
        }
    }

    #[test]
    fn a_type_is_not_confused_with_one_whose_name_is_longer() {
        assert!(members_of("System.String").unwrap().any(|word| word == "Substring/12"));
        assert!(members_of("System.Strin").is_none());
        assert!(members_of("Zebra").is_none());
    }
}
