//! Scopes, and the `using` directives that fill them (§14.5).

use rclr_syntax::{Name, ast};

use crate::{Compilation, Lazy, Member, NamespaceId, TypeDefId, TypeId, TypeList, TypeParamId};

/// A file, or a namespace declaration in one, with its `using` directives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImportsId(u32);

/// A place in the source, as far as the names of types and namespaces are concerned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scope {
    pub imports: ImportsId,
    /// The innermost enclosing type.
    pub ty: Option<TypeDefId>,
    /// The innermost enclosing member.
    pub member: Option<Member>,
    /// Those of the enclosing method and local functions, innermost last.
    pub type_params: TypeList,
    /// Whether this is an unsafe context.
    pub is_unsafe: bool,
    /// In the base list or the constraints of `ty`, its type parameters are in scope but its members are not.
    pub in_base_list: bool,
}

impl Scope {
    pub(super) fn new(imports: ImportsId) -> Self {
        Self { imports, ty: None, member: None, type_params: TypeList::EMPTY, is_unsafe: false, in_base_list: false }
    }

    /// The scope inside a declaration with these modifiers.
    pub(super) fn with_modifiers(self, modifiers: ast::Modifiers) -> Self {
        Self { is_unsafe: self.is_unsafe || modifiers.contains(ast::Modifiers::UNSAFE), ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NamespaceOrType {
    Namespace(NamespaceId),
    /// The error type stands for a name that failed to bind and has been reported.
    Type(TypeId),
}

impl NamespaceOrType {
    pub const ERROR: Self = Self::Type(TypeId::ERROR);
}

pub(super) struct Imports {
    pub parent: Option<ImportsId>,
    pub namespace: NamespaceId,
    /// For a file: the global and implicit usings, which count as its own.
    shared: Option<ImportsId>,
    usings: Vec<Using>,
    implicit: Vec<NamespaceId>,
}

pub(super) struct Using {
    syntax: &'static ast::Using,
    /// The same place without any of its usings, which do not affect each other.
    scope: Scope,
    target: Lazy<NamespaceOrType>,
}

/// A directive that brings the contents of its target into scope, as an alias does not.
fn is_import(using: &&Using) -> bool {
    using.syntax.alias.is_none()
}

impl Compilation {
    fn push_imports(&self, imports: Imports) -> ImportsId {
        self.declarations.imports.push(Box::new(imports));
        ImportsId(self.declarations.imports.len() as u32 - 1)
    }

    pub(super) fn imports(&self, id: ImportsId) -> &Imports {
        &self.declarations.imports[id.0 as usize]
    }

    /// A level for `namespace` inside `parent`, with `usings`, and for a file the `shared` ones too.
    pub(super) fn add_imports(
        &self,
        parent: Option<ImportsId>,
        namespace: NamespaceId,
        usings: impl Iterator<Item = &'static ast::Using>,
        shared: Option<ImportsId>,
    ) -> ImportsId {
        let bare = || Imports { parent, namespace, shared: None, usings: Vec::new(), implicit: Vec::new() };
        let scope = Scope::new(self.push_imports(bare()));
        let using = |syntax: &'static ast::Using| Using {
            syntax,
            scope: Scope { is_unsafe: syntax.is_unsafe, ..scope },
            target: Lazy::default(),
        };
        let is_global = parent.is_none() && shared.is_none();
        let implicit = self.options.implicit_usings.iter().filter(|_| is_global);
        let implicit = implicit.filter_map(|name| self.find_namespace(name)).collect();
        self.push_imports(Imports { shared, usings: usings.map(using).collect(), implicit, ..bare() })
    }

    /// The levels around `scope`, innermost first.
    pub(super) fn levels(&self, scope: Scope) -> impl Iterator<Item = &Imports> {
        std::iter::successors(Some(self.imports(scope.imports)), |level| Some(self.imports(level.parent?)))
    }

    fn usings<'c>(&'c self, level: &'c Imports) -> impl Iterator<Item = &'c Using> {
        level.shared.iter().flat_map(|&shared| &self.imports(shared).usings).chain(&level.usings)
    }

    /// The namespaces and the `using static` types whose contents `level` imports.
    pub(super) fn imported<'c>(&'c self, level: &'c Imports) -> impl Iterator<Item = NamespaceOrType> {
        let implicit = level.shared.iter().flat_map(|&shared| &self.imports(shared).implicit);
        let written = self.usings(level).filter(is_import).filter_map(|using| self.using_target(using));
        implicit.map(|&namespace| NamespaceOrType::Namespace(namespace)).chain(written)
    }

    /// Every namespace and `using static` type whose contents are in scope.
    pub(crate) fn open_containers(&self, scope: Scope) -> impl Iterator<Item = NamespaceOrType> {
        self.levels(scope).flat_map(|level| self.imported(level).chain([NamespaceOrType::Namespace(level.namespace)]))
    }

    pub(super) fn find_alias(&self, level: &Imports, name: Name) -> Option<NamespaceOrType> {
        let using = self.usings(level).find(|using| using.syntax.alias.is_some_and(|alias| alias.name == name))?;
        Some(self.using_target(using).unwrap_or(NamespaceOrType::ERROR))
    }

    fn using_target(&self, using: &Using) -> Option<NamespaceOrType> {
        using.target.force(|| self.bind_using(using)).copied()
    }

    fn bind_using(&self, using: &Using) -> NamespaceOrType {
        let syntax = using.syntax;
        let span = syntax.target.span;
        if syntax.is_static && syntax.alias.is_some() {
            self.error(8085, span, "`using static` takes no alias");
            return NamespaceOrType::ERROR;
        }
        match self.bind_declared_namespace_or_type(using.scope, &syntax.target) {
            NamespaceOrType::Type(ty) if !ty.is_error() && !syntax.is_static && syntax.alias.is_none() => {
                let error = rclr_syntax::Diagnostic::error(
                    138,
                    span,
                    format!("`{}` is a type, not a namespace", self.display(ty)),
                );
                self.report(error.with_hint("to use its static members without naming it, write `using static`"));
            }
            NamespaceOrType::Namespace(namespace) if syntax.is_static => {
                let name = self.namespace(namespace).full_name;
                self.error(7007, span, format!("`using static` takes a type, but `{name}` is a namespace"));
            }
            NamespaceOrType::Type(ty) if self.is_void(ty) => self.error(1547, span, "`void` cannot be given an alias"),
            target => return target,
        }
        NamespaceOrType::ERROR
    }

    /// Binds every directive, used or not, and reports those that repeat another.
    pub(super) fn resolve_all_usings(&self) {
        for level in self.declarations.imports.iter() {
            for (index, using) in level.usings.iter().enumerate() {
                let target = self.using_target(using).filter(|&target| target != NamespaceOrType::ERROR);
                let mut earlier = level.usings[..index].iter();
                if let Some(alias) = using.syntax.alias {
                    let shared = level.shared.iter().flat_map(|&shared| &self.imports(shared).usings);
                    if earlier.chain(shared).any(|other| other.syntax.alias.is_some_and(|a| a.name == alias.name)) {
                        self.error(1537, alias.span, format!("the alias `{}` is already defined here", alias.name));
                    }
                } else if target.is_some()
                    && earlier.any(|other| is_import(&other) && self.using_target(other) == target)
                {
                    self.warn(105, using.syntax.target.span, "an earlier `using` already imports this");
                }
            }
        }
    }

    pub fn scope_with_type_params(&self, scope: Scope, params: &[TypeParamId]) -> Scope {
        if params.is_empty() {
            return scope;
        }
        Scope { type_params: self.type_list(&[&*scope.type_params, &*self.param_types(params)].concat()), ..scope }
    }

    /// The `using static` types of each enclosing level, innermost first.
    pub fn static_imports(&self, scope: Scope) -> Vec<Vec<TypeId>> {
        let types_of = |level| {
            let mut types = Vec::new();
            for target in self.imported(level) {
                match target {
                    NamespaceOrType::Type(ty) if !ty.is_error() && !types.contains(&ty) => types.push(ty),
                    _ => {}
                }
            }
            types
        };
        self.levels(scope).map(types_of).collect()
    }
}
