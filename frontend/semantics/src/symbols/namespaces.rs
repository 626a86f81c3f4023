//! Namespaces, and the types directly in them.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use elsa::FrozenMap;
use rclr_loader::NamespaceTypes;
use rclr_syntax::Name;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{ModuleId, NamespaceId, TypeDefId};
use crate::Compilation;

pub struct Namespace {
    pub name: Name,
    /// The dotted name; empty for the global namespace.
    pub full_name: Name,
    pub parent: Option<NamespaceId>,
    pub(crate) is_in_source: Cell<bool>,
    /// The referenced modules that have types here, and those types.
    pub(crate) modules: RefCell<Vec<(ModuleId, NamespaceTypes)>>,
    pub(crate) source_types: RefCell<Vec<TypeDefId>>,
    children: RefCell<FxHashMap<Name, NamespaceId>>,
    source_by_name: RefCell<FxHashMap<Name, Vec<TypeDefId>>>,
    /// Source and imported types together, for each name that has been looked up.
    by_name: RefCell<FxHashMap<Name, Rc<[TypeDefId]>>>,
    extension_classes: OnceCell<Vec<TypeDefId>>,
    /// Those among them that may have a member of each name.
    extension_classes_by_name: FrozenMap<Name, Vec<TypeDefId>, FxBuildHasher>,
}

impl Namespace {
    pub(crate) fn new(name: Name, full_name: Name, parent: Option<NamespaceId>) -> Self {
        Self {
            name,
            full_name,
            parent,
            is_in_source: Cell::new(false),
            modules: RefCell::default(),
            source_types: RefCell::default(),
            children: RefCell::default(),
            source_by_name: RefCell::default(),
            by_name: RefCell::default(),
            extension_classes: OnceCell::new(),
            extension_classes_by_name: FrozenMap::default(),
        }
    }

    pub fn child(&self, name: Name) -> Option<NamespaceId> {
        self.children.borrow().get(&name).copied()
    }

    pub(crate) fn source_types_named(&self, name: Name) -> Vec<TypeDefId> {
        self.source_by_name.borrow().get(&name).cloned().unwrap_or_default()
    }
}

impl Compilation {
    /// The namespace `name` in `parent`, which this creates if need be.
    pub(crate) fn add_namespace(&self, parent: NamespaceId, name: Name) -> NamespaceId {
        let outer = self.namespace(parent);
        *outer.children.borrow_mut().entry(name).or_insert_with(|| {
            let full_name =
                if outer.parent.is_some() { Name::new(&format!("{}.{name}", outer.full_name)) } else { name };
            self.push_namespace(Namespace::new(name, full_name, Some(parent)))
        })
    }

    pub(crate) fn add_source_type(&self, def: TypeDefId) {
        let namespace = self.namespace(self.type_def(def).namespace);
        namespace.source_types.borrow_mut().push(def);
        namespace.source_by_name.borrow_mut().entry(self.header(def).name).or_default().push(def);
        self.declarations.top_level_types.borrow_mut().push(def);
    }

    /// The namespace with this dotted name.
    pub fn find_namespace(&self, full_name: &str) -> Option<NamespaceId> {
        let mut parts = full_name.split('.').filter(|part| !part.is_empty());
        parts.try_fold(NamespaceId::GLOBAL, |outer, part| self.namespace(outer).child(Name::new(part)))
    }

    /// Every namespace, each before those inside it.
    pub fn all_namespaces(&self) -> Vec<NamespaceId> {
        let mut all = vec![NamespaceId::GLOBAL];
        let mut next = 0;
        while let Some(&outer) = all.get(next) {
            let first_child = all.len();
            all.extend(self.namespace(outer).children.borrow().values());
            all[first_child..].sort_by_key(|&child| self.namespace(child).name);
            next += 1;
        }
        all
    }

    /// The types of any arity called `name` in `namespace`, those in source first.
    pub fn types_named(&self, namespace: NamespaceId, name: Name) -> Rc<[TypeDefId]> {
        let definition = self.namespace(namespace);
        let mut by_name = definition.by_name.borrow_mut();
        let find = || {
            let mut types = definition.source_types_named(name);
            types.extend(self.imported_types_named(namespace, &name));
            if types.is_empty() { self.caches.no_types.clone() } else { types.into() }
        };
        by_name.entry(name).or_insert_with(find).clone()
    }

    /// The names of all types in `namespace`, for suggesting one.
    pub fn type_names(&self, namespace: NamespaceId) -> Vec<&'static str> {
        let mut names = self.imported_type_names(namespace);
        names.extend(self.namespace(namespace).source_types.borrow().iter().map(|&def| self.header(def).name.as_str()));
        names
    }

    /// The classes of `namespace` that may declare extension members called `name`.
    pub(crate) fn extension_classes(&self, namespace: NamespaceId, name: Name) -> &[TypeDefId] {
        let definition = self.namespace(namespace);
        let all = definition.extension_classes.get_or_init(|| {
            let mut classes = definition.source_types.borrow().clone();
            classes.retain(|&def| self.header(def).is_static() && self.type_def(def).arity == 0);
            classes.extend(self.imported_extension_classes(namespace));
            classes
        });
        if all.is_empty() {
            return all;
        }
        // A class in source may still be having its members declared.
        let may_have = |&def: &TypeDefId| !self.header(def).is_imported() || !self.members_named(def, name).is_empty();
        let by_name = &definition.extension_classes_by_name;
        by_name.get(&name).unwrap_or_else(|| by_name.insert(name, all.iter().copied().filter(may_have).collect()))
    }

    /// A top-level type by namespace, name and arity: the library's if it has one, and else the program's own.
    pub fn find_library_type(&self, namespace: &str, name: &str, arity: usize) -> Option<TypeDefId> {
        let imported = match arity {
            0 => self.find_imported_type(namespace, name),
            _ => self.find_imported_type(namespace, &format!("{name}`{arity}")),
        };
        imported.or_else(|| {
            let declared = self.namespace(self.find_namespace(namespace)?).source_types_named(Name::new(name));
            declared.into_iter().find(|&def| self.type_def(def).arity == arity)
        })
    }
}
