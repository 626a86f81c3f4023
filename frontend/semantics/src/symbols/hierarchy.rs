//! Base classes, interfaces and the bounds of type parameters.

use std::rc::Rc;

use super::{Bases, Constraints, Origin, SpecialType, TypeDefId, TypeId, TypeKind, TypeParamId};
use crate::{Compilation, WellKnownType};

/// The generic interfaces that the runtime gives to every `T[]`.
const VECTOR_INTERFACES: [WellKnownType; 2] = [WellKnownType::IListT, WellKnownType::IReadOnlyListT];

impl Compilation {
    /// `None` while the base list of `def` is itself being bound.
    pub(crate) fn bases(&self, def: TypeDefId) -> Option<&Bases> {
        let definition = self.type_def(def);
        definition.bases.force(|| match definition.header.origin {
            Origin::Imported { module, row } => self.import_bases(def, module, row),
            _ => self.declare_bases(def),
        })
    }

    fn base_class(&self, def: TypeDefId) -> Option<TypeId> {
        let definition = self.type_def(def);
        match definition.header.origin {
            Origin::Imported { module, row } => {
                *definition.imported_base_class.get_or_init(|| self.import_base_class(def, module, row))
            }
            _ => self.bases(def)?.class,
        }
    }

    /// The direct base class. `object`, interfaces and pointers have none; a type parameter's is its effective one.
    pub fn base_type(&self, ty: TypeId) -> Option<TypeId> {
        match self.kind(ty) {
            TypeKind::Named { def, .. } => Some(self.as_seen_through(self.base_class(def)?, ty)),
            TypeKind::Array { .. } => Some(self.special(SpecialType::Array)),
            TypeKind::Param(_) => Some(self.effective_base_class(ty)),
            _ => None,
        }
    }

    /// `ty`, then its base classes up to `object`.
    pub fn self_and_bases(&self, ty: TypeId) -> impl Iterator<Item = TypeId> {
        // Unlike `successors`, this looks for a base only when it is asked for, and most searches end at once.
        let mut last = None;
        std::iter::from_fn(move || {
            last = Some(last.map_or(Some(ty), |derived| self.base_type(derived))?);
            last
        })
    }

    /// Whether `base` is `ty` or one of its base classes.
    pub fn derives_from(&self, ty: TypeId, base: TypeId) -> bool {
        self.self_and_bases(ty).any(|candidate| self.is_identical(candidate, base))
    }

    /// The construction of `def` that `ty` is, derives from or implements.
    pub fn find_ancestor(&self, ty: TypeId, def: TypeDefId) -> Option<TypeId> {
        let is_wanted = |candidate: &TypeId| self.def_of(*candidate) == Some(def);
        if self.type_def(def).is_interface() && !is_wanted(&ty) {
            return self.all_interfaces(ty).iter().copied().find(is_wanted);
        }
        self.self_and_bases(ty).find(is_wanted)
    }

    /// The interfaces named in the base list or the constraints of `ty`.
    pub fn interfaces(&self, ty: TypeId) -> Vec<TypeId> {
        match self.kind(ty) {
            TypeKind::Named { def, .. } => {
                let map = self.type_map(ty);
                let declared = self.bases(def).map_or(&[][..], |bases| &bases.interfaces);
                declared.iter().map(|&interface| self.substitute(interface, &map)).collect()
            }
            TypeKind::Array { element, rank: 1 } if !self.is_pointer(element) => VECTOR_INTERFACES
                .iter()
                .filter_map(|&interface| Some(self.named_type(self.find_well_known_type(interface)?, &[element])))
                .collect(),
            TypeKind::Param(param) => {
                let bounds = self.constraints(param).types.iter();
                bounds
                    .flat_map(|&bound| if self.is_interface(bound) { vec![bound] } else { self.interfaces(bound) })
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    /// Every interface that `ty` implements or extends, its base classes' included, each once.
    pub fn all_interfaces(&self, ty: TypeId) -> Rc<[TypeId]> {
        if let Some(known) = self.caches.interfaces.borrow().get(&ty) {
            return known.clone();
        }
        let mut all = Vec::new();
        for class in self.self_and_bases(ty) {
            self.add_interfaces_of(class, &mut all);
        }
        let all: Rc<[TypeId]> = all.into();
        // Until every base list and constraint is bound, the answer may lack a type that is still in progress.
        if self.hierarchy_is_bound() && !self.is_type_param(ty) {
            self.caches.interfaces.borrow_mut().insert(ty, all.clone());
        }
        all
    }

    /// Adds the interfaces that `ty` names, and those that they extend.
    pub(crate) fn add_interfaces_of(&self, ty: TypeId, all: &mut Vec<TypeId>) {
        for interface in self.interfaces(ty) {
            if !all.contains(&interface) {
                all.push(interface);
                self.add_interfaces_of(interface, all);
            }
        }
    }

    /// Whether `ty` implements or extends exactly `interface`, variance aside.
    pub fn implements(&self, ty: TypeId, interface: TypeId) -> bool {
        self.all_interfaces(ty).iter().any(|&candidate| self.is_identical(candidate, interface))
    }

    pub fn constraints(&self, param: TypeParamId) -> &Constraints {
        static NONE: Constraints = Constraints {
            reference_type: false,
            value_type: false,
            unmanaged: false,
            constructor: false,
            allows_ref_struct: false,
            types: Vec::new(),
        };
        self.try_constraints(param).unwrap_or(&NONE)
    }

    /// `None` while the constraints of `param` are themselves being bound.
    pub(crate) fn try_constraints(&self, param: TypeParamId) -> Option<&Constraints> {
        let definition = self.type_param(param);
        definition.constraints.force(|| match definition.origin {
            Origin::Imported { module, row } => self.import_constraints(param, module, row),
            _ => self.declare_constraints(param),
        })
    }

    /// For a type parameter, the most derived class that every argument derives from (§15.2.5). Else `ty` itself.
    pub fn effective_base_class(&self, ty: TypeId) -> TypeId {
        let Some(param) = self.as_type_param(ty) else { return ty };
        let constraints = self.constraints(param);
        let mut best = if constraints.value_type { self.special(SpecialType::ValueType) } else { self.object() };
        for &bound in constraints.types.iter().filter(|&&bound| !self.is_interface(bound)) {
            let class = match self.kind(bound) {
                TypeKind::Named { .. } if !self.is_value_type(bound) => Some(bound),
                _ => self.base_type(bound),
            };
            best = class.filter(|&class| self.derives_from(class, best)).unwrap_or(best);
        }
        best
    }

    /// Whether the type parameter `ty` is constrained to the type parameter `other`, directly or not.
    pub fn depends_on(&self, ty: TypeId, other: TypeId) -> bool {
        let Some(param) = self.as_type_param(ty) else { return false };
        self.constraints(param).types.iter().any(|&bound| bound == other || self.depends_on(bound, other))
    }
}
