//! What a simple name means as a namespace or a type (§7.8), and what to say when it means nothing.

use rclr_syntax::{Diagnostic, Name, Span, ast};

use super::hints::{MissingName, Place};
use super::scope::Imports;
use super::{NamespaceOrType, Scope};
use crate::{Accessibility, Compilation, NamespaceId, SymbolFlags, TypeDefId, TypeId};

/// What a name refers to, before its type arguments are applied.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Found {
    /// A namespace, a type parameter or the target of an alias.
    Complete(NamespaceOrType),
    /// A definition; if it is nested, with the constructed type that it was found in.
    Definition(TypeDefId, Option<TypeId>),
}

/// One search for a name. It remembers what came close, for the error message.
pub(super) struct Lookup<'c> {
    cx: &'c Compilation,
    scope: Scope,
    name: Name,
    arity: usize,
    span: Span,
    /// A type of the right name that is inaccessible, or has another number of type parameters.
    near_miss: Option<TypeDefId>,
    /// Set when the name was found, but in two places.
    pub conflict: Option<Diagnostic>,
}

impl<'c> Lookup<'c> {
    pub fn new(cx: &'c Compilation, scope: Scope, name: &ast::SimpleName) -> Self {
        let (arity, span) = (name.type_args.len(), name.span);
        Self { cx, scope, name: name.ident.name, arity, span, near_miss: None, conflict: None }
    }

    /// Searches outward from the scope: type parameters, enclosing types, then namespaces with their usings.
    pub fn in_scope(&mut self) -> Option<Found> {
        let (cx, scope) = (self.cx, self.scope);
        if let Some(found) = self.among_type_params(&scope.type_params) {
            return Some(found);
        }
        for def in scope.ty.into_iter().flat_map(|ty| cx.enclosing_types(ty)) {
            let own_type = cx.self_type(def);
            let args = cx.type_args(own_type);
            let found = self.among_type_params(&args[args.len() - cx.type_def(def).arity..]);
            let hides_members = scope.in_base_list && scope.ty == Some(def);
            if let Some(found) = found.or_else(|| if hides_members { None } else { self.in_type(own_type) }) {
                return Some(found);
            }
        }
        let found = cx.levels(scope).find_map(|level| self.at_level(level));
        // The other root of .NET's namespaces, `System`, always exists.
        found.or_else(|| (self.name == "Microsoft").then(|| self.framework_namespace(NamespaceId::GLOBAL))?)
    }

    /// A namespace of .NET in which the class library has no types.
    pub fn framework_namespace(&self, parent: NamespaceId) -> Option<Found> {
        let namespace = self.cx.framework_namespace(parent, self.name).filter(|_| self.arity == 0)?;
        Some(Found::Complete(NamespaceOrType::Namespace(namespace)))
    }

    fn among_type_params(&self, params: &[TypeId]) -> Option<Found> {
        let cx = self.cx;
        let is_named =
            |ty: &&TypeId| cx.as_type_param(**ty).is_some_and(|param| cx.type_param(param).name == self.name);
        let param = params.iter().rfind(is_named).filter(|_| self.arity == 0)?;
        Some(Found::Complete(NamespaceOrType::Type(*param)))
    }

    fn at_level(&mut self, level: &Imports) -> Option<Found> {
        let cx = self.cx;
        let alias = if self.arity == 0 { cx.find_alias(level, self.name) } else { None };
        if let Some(member) = self.in_namespace(level.namespace) {
            if alias.is_some() {
                let message = format!("`{}` is both an alias and a member of the enclosing namespace", self.name);
                self.conflict = Some(Diagnostic::error(576, self.span, message));
            }
            return Some(member);
        }
        if alias.is_some() {
            return alias.map(Found::Complete);
        }
        let mut first = None;
        for imported in cx.imported(level) {
            let found = match imported {
                NamespaceOrType::Namespace(namespace) => self.type_in_namespace(namespace),
                NamespaceOrType::Type(ty) => self.declared_in(ty),
            };
            match (first, found) {
                (Some(first), Some(second)) if first != second => self.note_ambiguity(first, second),
                _ => first = first.or(found),
            }
        }
        first
    }

    fn note_ambiguity(&mut self, first: Found, second: Found) {
        let [first, second] = [first, second].map(|found| match found {
            Found::Definition(def, _) => self.cx.display_qualified(self.cx.self_type(def)),
            Found::Complete(_) => self.name.to_string(),
        });
        let error = Diagnostic::error(104, self.span, format!("`{}` could mean `{first}` or `{second}`", self.name));
        self.conflict = Some(error.with_hint("write the full name, or choose one with a `using` alias"));
    }

    /// A type or a namespace directly in `namespace`. A type in source hides a namespace from the library.
    pub fn in_namespace(&mut self, namespace: NamespaceId) -> Option<Found> {
        let ty = self.type_in_namespace(namespace);
        let child = self.cx.namespace(namespace).child(self.name).filter(|_| self.arity == 0);
        match (ty, child) {
            (Some(Found::Definition(def, _)), _) if !self.cx.header(def).is_imported() => ty,
            (_, Some(child)) => Some(Found::Complete(NamespaceOrType::Namespace(child))),
            _ => ty,
        }
    }

    fn type_in_namespace(&mut self, namespace: NamespaceId) -> Option<Found> {
        let cx = self.cx;
        let candidates = cx.types_named(namespace, self.name);
        let span = self.span;
        let visible = candidates.iter().copied().filter(|&def| cx.is_visible_in_file(def, span));
        // A file-local type hides the others of its name.
        let found =
            visible.filter(|&def| self.accepts(def)).min_by_key(|&def| !cx.header(def).has(SymbolFlags::FILE))?;
        Some(Found::Definition(found, None))
    }

    /// A type nested in `ty`, or in one that it inherits from.
    pub fn in_type(&mut self, ty: TypeId) -> Option<Found> {
        self.declared_in(ty)
            .or_else(|| self.cx.lookup_ancestors(ty).into_iter().find_map(|base| self.declared_in(base)))
    }

    fn declared_in(&mut self, ty: TypeId) -> Option<Found> {
        let (cx, name) = (self.cx, self.name);
        let named = cx.nested_types(cx.def_of(ty)?).iter().copied().filter(|&nested| cx.header(nested).name == name);
        named.into_iter().find(|&nested| self.accepts(nested)).map(|nested| Found::Definition(nested, Some(ty)))
    }

    fn accepts(&mut self, def: TypeDefId) -> bool {
        let has_arity = self.cx.type_def(def).arity == self.arity;
        let accepted = has_arity && self.may_use(def);
        if !accepted && (has_arity || self.near_miss.is_none()) {
            self.near_miss = Some(def);
        }
        accepted
    }

    /// Accessibility, judged from base lists as written, since they may still be in the middle of being bound.
    fn may_use(&self, def: TypeDefId) -> bool {
        let cx = self.cx;
        let header = cx.header(def);
        let Some(owner) = header.owner else { return true };
        let enclosing = || self.scope.ty.into_iter().flat_map(|ty| cx.enclosing_types(ty));
        let inherits =
            |heir| cx.lookup_ancestors(cx.self_type(heir)).iter().any(|&base| cx.def_of(base) == Some(owner));
        match header.access {
            Accessibility::Public | Accessibility::Internal | Accessibility::ProtectedInternal => true,
            _ if enclosing().any(|outer| outer == owner) => true,
            Accessibility::Protected | Accessibility::PrivateProtected => enclosing().any(inherits),
            Accessibility::Private => false,
        }
    }

    /// Why the type that came closest will not do.
    pub fn explain_near_miss(&self) -> Option<Diagnostic> {
        let def = self.near_miss?;
        let shown = self.cx.display_member(def);
        let (code, message) = match self.cx.type_def(def).arity {
            arity if arity == self.arity => (122, format!("`{shown}` is not accessible from here")),
            0 => (308, format!("`{shown}` is not generic, so it takes no type arguments")),
            1 => (305, format!("`{shown}` takes one type argument")),
            arity => (305, format!("`{shown}` takes {arity} type arguments")),
        };
        Some(Diagnostic::error(code, self.span, message))
    }

    /// The error for a name that [`Self::in_scope`] did not find.
    pub fn not_in_scope(&self) -> Diagnostic {
        self.not_found(Place::Scope(self.scope), 246, format!("there is no type or namespace `{}` here", self.name))
    }

    /// The error for a name that [`Self::in_namespace`] did not find.
    pub fn not_in_namespace(&self, namespace: NamespaceId) -> Diagnostic {
        let (code, place) = match namespace {
            NamespaceId::GLOBAL => (400, "the global namespace".to_owned()),
            _ => (234, format!("the namespace `{}`", self.cx.namespace(namespace).full_name)),
        };
        self.not_found(Place::Namespace(namespace), code, format!("{place} has no type or namespace `{}`", self.name))
    }

    fn not_found(&self, place: Place, code: u16, message: String) -> Diagnostic {
        let Self { name, arity, span, .. } = *self;
        self.cx.declarations.missing_names.borrow_mut().push(MissingName { name, arity, span, place });
        let unsupported = match place {
            Place::Scope(scope) => self.cx.lacks_name(scope, name, arity, span),
            Place::Namespace(namespace) => {
                self.cx.lacks_type_in(&self.cx.namespace(namespace).full_name, name, arity, span)
            }
        };
        unsupported.or_else(|| self.explain_near_miss()).unwrap_or_else(|| Diagnostic::error(code, span, message))
    }
}

impl Compilation {
    /// Whether code at `span` can see `def`, which it cannot if that is local to another file.
    pub(super) fn is_visible_in_file(&self, def: TypeDefId, span: Span) -> bool {
        let header = self.header(def);
        !header.has(SymbolFlags::FILE)
            || self.sources.file_of(header.span).is_some_and(|file| file.span().contains(span))
    }

    /// How many namespaces out from `scope` a type or namespace `name` is found, and whether only through a using.
    pub(crate) fn level_of_type(&self, scope: Scope, name: &ast::SimpleName) -> Option<(usize, bool)> {
        let mut lookup = Lookup::new(self, scope, name);
        if lookup.among_type_params(&scope.type_params).is_some() {
            return Some((0, false));
        }
        let (index, level) = self.levels(scope).enumerate().find(|(_, level)| lookup.at_level(level).is_some())?;
        Some((index, lookup.in_namespace(level.namespace).is_none() && self.find_alias(level, lookup.name).is_none()))
    }

    /// If `name` is not in scope only because of its arity, its accessibility or a gap in the class library,
    /// the error that says so.
    pub fn explain_unusable_type(&self, scope: Scope, name: &ast::SimpleName) -> Option<Diagnostic> {
        let mut lookup = Lookup::new(self, scope, name);
        let unsupported = || self.lacks_name(scope, name.ident.name, name.type_args.len(), name.span);
        lookup.in_scope().map_or_else(|| unsupported().or_else(|| lookup.explain_near_miss()), |_| None)
    }

    /// Whether the contextual keyword `word` keeps its meaning here, which it does unless it names a type.
    pub(super) fn is_contextual_keyword(&self, scope: Scope, syntax: &ast::Type, word: &str) -> bool {
        syntax.as_ident().is_some_and(|ident| {
            ident.name == word
                && matches!(
                    Lookup::new(self, scope, &ident.into()).in_scope(),
                    None | Some(Found::Complete(NamespaceOrType::Namespace(_)))
                )
        })
    }

    /// Whether `syntax` is `var` and no type of that name is in scope.
    pub fn is_var(&self, scope: Scope, syntax: &ast::Type) -> bool {
        syntax.is_var() && self.is_contextual_keyword(scope, syntax, "var")
    }
}
