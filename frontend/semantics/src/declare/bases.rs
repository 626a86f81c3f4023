//! Base lists (§15.2.4).
//!
//! A base list is bound in two steps. The first takes it as written, and is all that name lookup needs. The second
//! cuts any cycle, so that everything else can walk up a hierarchy and be sure to reach the top.

use rclr_syntax::Span;

use super::Scope;
use super::types::TypePart;
use crate::{Bases, Compilation, SpecialType, SymbolFlags, TypeDefId, TypeDefKind, TypeId, WellKnownType};

impl Compilation {
    /// `None` while it is being bound.
    pub(super) fn written_bases(&self, def: TypeDefId) -> Option<&Bases> {
        match self.source_type(def) {
            Some(source) => source.written_bases.force(|| self.bind_base_lists(def, &source.parts)),
            None => self.bases(def),
        }
    }

    /// The types from which `ty` inherits nested types, nearest first: base classes, or an interface's interfaces.
    pub(super) fn lookup_ancestors(&self, ty: TypeId) -> Vec<TypeId> {
        if self.hierarchy_is_bound() && !self.is_interface(ty) {
            return self.def_of(ty).map_or_else(Vec::new, |_| self.self_and_bases(ty).skip(1).collect());
        }
        let mut found = vec![ty];
        let mut next = 0;
        while let Some(&heir) = found.get(next) {
            next += 1;
            let Some(bases) = self.def_of(heir).and_then(|def| self.written_bases(def)) else { continue };
            let inherited = if self.is_interface(heir) { &bases.interfaces } else { bases.class.as_slice() };
            for &base in inherited {
                if found.iter().all(|&known| self.def_of(known) != self.def_of(base)) {
                    found.push(self.substitute(base, &self.type_map(heir)));
                }
            }
        }
        found.split_off(1)
    }

    fn bind_base_lists(&self, def: TypeDefId, parts: &[TypePart]) -> Bases {
        let definition = self.type_def(def);
        let mut bases = Bases::default();
        for part in parts.iter().filter(|_| definition.kind != TypeDefKind::Enum) {
            let own = self.bind_base_list(def, part);
            match (bases.class, own.class) {
                (Some(earlier), Some(class)) if !self.is_identical(earlier, class) => {
                    let header = definition.header;
                    self.error(263, header.span, format!("the parts of `{}` name different base classes", header.name));
                }
                _ => bases.class = bases.class.or(own.class),
            }
            let new: Vec<_> = own.interfaces.into_iter().filter(|new| !bases.interfaces.contains(new)).collect();
            bases.interfaces.extend(new);
        }
        bases
    }

    fn bind_base_list(&self, def: TypeDefId, part: &TypePart) -> Bases {
        let mut bases = Bases::default();
        for (index, syntax) in part.syntax.bases.iter().enumerate() {
            let base = self.bind_declared_type(Scope { in_base_list: true, ..part.scope }, syntax);
            let (span, shown) = (syntax.span, || self.display(base));
            self.source_type(def).inspect(|source| source.listed_bases.borrow_mut().push((base, span)));
            if base.is_error() {
                self.header_is_incomplete(def);
            } else if self.is_interface(base) {
                if bases.interfaces.iter().any(|&earlier| self.is_identical(earlier, base)) {
                    self.error(528, span, format!("`{}` is already in this list", shown()));
                }
                self.check_base_interface(def, base, span);
                bases.interfaces.push(base);
            } else if self.is_type_param(base) {
                self.error(689, span, format!("a type cannot derive from the type parameter `{}`", shown()));
            } else if base == TypeId::DYNAMIC {
                self.error(1965, span, "a type cannot derive from `dynamic`");
            } else if self.def_of(base).is_none() {
                self.error(1521, span, format!("a type cannot derive from `{}`", shown()));
            } else if self.type_def(def).kind != TypeDefKind::Class || (index > 0 && !self.is_class(base)) {
                self.error(527, span, format!("`{}` is not an interface", shown()));
            } else if bases.class.is_some() {
                self.error(
                    1721,
                    span,
                    format!("a class has only one base class, so it cannot also derive from `{}`", shown()),
                );
            } else {
                if index > 0 {
                    self.error(1722, span, format!("the base class `{}` must come before the interfaces", shown()));
                }
                bases.class = self.check_base_class(def, base, span).then_some(base);
            }
        }
        bases
    }

    /// Notes that part of a base list failed to bind, so that what would be inherited is not missed aloud as well.
    fn header_is_incomplete(&self, def: TypeDefId) {
        self.declarations.incomplete_types.borrow_mut().insert(def);
    }

    /// Whether a base type of `ty` failed to bind, so that it may lack members that the program expects.
    pub fn has_unknown_base(&self, ty: TypeId) -> bool {
        let is_incomplete = |def| self.declarations.incomplete_types.borrow().contains(&def);
        self.self_and_bases(ty).any(|class| self.def_of(class).is_some_and(is_incomplete))
    }

    fn check_base_interface(&self, def: TypeDefId, interface: TypeId, span: Span) {
        if self.header(def).is_static() {
            self.error(714, span, "a static class cannot implement interfaces");
        }
        if self.type_contains(interface, &mut |part| part == TypeId::DYNAMIC) {
            self.error(1966, span, "a type cannot implement an interface that mentions `dynamic`");
        }
    }

    /// Whether `def` may derive from the class `base`. If not, this says why.
    fn check_base_class(&self, def: TypeDefId, base: TypeId, span: Span) -> bool {
        use SpecialType::{Array, Delegate, Enum, MulticastDelegate, Object, ValueType};
        let definition = self.type_def(def);
        let special = self.special_type(base);
        let is_reserved = matches!(special, Some(ValueType | Enum | Array | Delegate | MulticastDelegate));
        let shown = self.display(base);
        let (code, message) = if self.is_static_class(base) {
            (709, format!("`{shown}` is static, so nothing can derive from it"))
        } else if self.is_sealed(base) {
            (509, format!("`{shown}` is sealed, so nothing can derive from it"))
        } else if is_reserved && definition.special.is_none() {
            (644, format!("only the runtime's own types derive from `{shown}`"))
        } else if definition.header.is_static() && special != Some(Object) {
            (713, "a static class can derive only from `object`".to_owned())
        } else if definition.special == Some(Object) {
            (537, "`object` can have no base class".to_owned())
        } else {
            return true;
        };
        self.error(code, span, message);
        self.header_is_incomplete(def);
        false
    }

    pub(crate) fn declare_bases(&self, def: TypeDefId) -> Bases {
        let written = self.source_type(def).and_then(|_| self.written_bases(def));
        let header = self.header(def);
        let is_acyclic = |&base: &TypeId| {
            let is_circular = self.depends_on_type(base, def);
            if is_circular {
                let code = if self.is_interface(base) { 529 } else { 146 };
                let message = format!("`{}` and its base `{}` depend on each other", header.name, self.display(base));
                self.error(code, header.span, message);
                self.header_is_incomplete(def);
            }
            !is_circular
        };
        let mut interfaces = written.map_or_else(Vec::new, |written| written.interfaces.clone());
        if self.type_def(def).is_interface() {
            interfaces.retain(is_acyclic);
        }
        if header.has(SymbolFlags::RECORD) {
            let equatable = self.well_known_type(WellKnownType::IEquatable, &[self.self_type(def)], header.span);
            interfaces.extend((!interfaces.contains(&equatable)).then_some(equatable));
        }
        let class = written.and_then(|written| written.class).filter(is_acyclic);
        Bases { class: class.or_else(|| self.default_base(def)).filter(|class| !class.is_error()), interfaces }
    }

    /// Whether `base` needs `target` in order to exist: through its own bases, or by being nested in it.
    fn depends_on_type(&self, base: TypeId, target: TypeDefId) -> bool {
        let (mut pending, mut seen) = (Vec::from_iter(self.def_of(base)), rustc_hash::FxHashSet::default());
        while let Some(def) = pending.pop() {
            if def == target {
                return true;
            }
            let Some(bases) = self.source_type(def).and_then(|_| self.written_bases(def)) else { continue };
            let inherited = if self.type_def(def).is_interface() { &bases.interfaces } else { bases.class.as_slice() };
            let needed = inherited.iter().filter_map(|&ty| self.def_of(ty)).chain(self.header(def).owner);
            pending.extend(needed.filter(|&needed| seen.insert(needed)));
        }
        false
    }
}
