//! Hints for a type name that was not found: the `using` that is missing, or a name that is spelled nearly alike.
//!
//! Many failed lookups are only trials (is `[Flags]` the class `Flags`? is the `Red` in a pattern a type?), and a hint
//! means reading every name in scope. So a failure is just noted, and hints are found for the errors that stand.

use rclr_syntax::{Code, Diagnostic, Name, Span};

use super::{NamespaceOrType, Scope};
use crate::{Compilation, NamespaceId, SymbolFlags, TypeDefId};

/// Nobody reads this many hints, and a hint for every error would take quadratic time.
const MAX_HINTS: u32 = 200;

#[derive(Clone, Copy)]
pub(super) struct MissingName {
    pub name: Name,
    pub arity: usize,
    pub span: Span,
    pub place: Place,
}

/// Where a name was looked for.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Scope(Scope),
    Namespace(NamespaceId),
}

impl Compilation {
    pub(crate) fn add_missing_name_hint(&self, diagnostic: &mut Diagnostic) {
        if diagnostic.hint.is_none() && matches!(diagnostic.code, Code::Cs(234 | 246 | 400)) && self.may_seek_hint() {
            let missing = self.declarations.missing_names.borrow().clone();
            let mut here = missing.into_iter().filter(|missing| missing.span == diagnostic.span);
            diagnostic.hint = here.find_map(|missing| self.hint_for(missing));
        }
    }

    /// Counts one more search through the names in scope.
    pub(crate) fn may_seek_hint(&self) -> bool {
        let sought = &self.declarations.hints_sought;
        sought.replace(sought.get() + 1) < MAX_HINTS
    }

    fn hint_for(&self, MissingName { name, arity, place, .. }: MissingName) -> Option<String> {
        match place {
            Place::Scope(scope) => {
                self.missing_using_hint(name, arity).or_else(|| suggest_name(name, self.type_names_in(scope)))
            }
            Place::Namespace(namespace) => {
                let children = self.all_namespaces().into_iter().map(|child| self.namespace(child));
                let children =
                    children.filter(|child| child.parent == Some(namespace)).map(|child| child.name.as_str());
                suggest_name(name, children.chain(self.type_names(namespace)))
            }
        }
    }

    /// The names of the top-level types that are in scope.
    pub fn type_names_in(&self, scope: Scope) -> Vec<&'static str> {
        let names = |open| match open {
            NamespaceOrType::Namespace(namespace) => self.type_names(namespace),
            NamespaceOrType::Type(_) => Vec::new(),
        };
        self.open_containers(scope).flat_map(names).collect()
    }

    /// Suggests a `using`, if some namespace has a type of this name.
    pub fn missing_using_hint(&self, name: Name, arity: usize) -> Option<String> {
        let fits = |&def: &TypeDefId| self.type_def(def).arity == arity && !self.header(def).has(SymbolFlags::FILE);
        let home =
            self.all_namespaces().into_iter().find(|&namespace| self.types_named(namespace, name).iter().any(fits))?;
        Some(format!("add `using {};`", self.namespace(home).full_name))
    }
}

/// Suggests the known name that is closest to `name`, if a slip of the fingers could explain the difference.
pub(crate) fn suggest_name<'a>(name: Name, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let wanted = name.to_lowercase();
    let others = known.into_iter().filter(|&it| name != it);
    let (distance, best) = others.map(|it| (strsim::osa_distance(&wanted, &it.to_lowercase()), it)).min()?;
    (distance <= wanted.len() / 3).then(|| format!("did you mean `{best}`?"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_a_name_with_swapped_letters_or_another_case() {
        assert_eq!(suggest_name(Name::new("Lenght"), ["Rank", "Length"]).as_deref(), Some("did you mean `Length`?"));
        assert_eq!(suggest_name(Name::new("x"), ["X", "y"]).as_deref(), Some("did you mean `X`?"));
    }

    #[test]
    fn keeps_quiet_when_nothing_is_close() {
        assert_eq!(suggest_name(Name::new("x"), ["y", "total"]), None);
    }
}
