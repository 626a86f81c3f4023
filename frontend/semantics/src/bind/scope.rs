//! The names that a body declares: locals, parameters, local functions, range variables and labels (§7.3, §7.7).
//!
//! Scopes form a tree, and lookup walks from the current one towards the root. They are never removed, because a
//! lambda is bound later than it is met, and perhaps several times, in the scope where it was written.

use rclr_syntax::{Diagnostic, Name, Span, ast};
use rustc_hash::FxHashMap;

use super::Binder;
use crate::bound::{Expr, Label, LabelId, Local, LocalId, LocalKind};
use crate::{MethodId, TypeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ScopeId(usize);

impl ScopeId {
    pub const ROOT: Self = Self(0);
}

#[derive(Default)]
pub(super) struct LocalScope {
    /// The nearest scope around this one that declares anything, so that a ladder of `else if` costs lookup nothing.
    parent: Option<ScopeId>,
    /// The scope of the innermost function's parameters; none in the member's own code.
    function: Option<ScopeId>,
    /// Set on the scope that holds a function's parameters.
    boundary: Option<Boundary>,
    names: FxHashMap<Name, (LocalName, Span)>,
    labels: FxHashMap<Name, LabelId>,
    /// The `const` statements of a block, which a local function's default values may need before their turn.
    constants: Vec<&'static ast::LocalDeclaration>,
    locals: Vec<LocalId>,
}

/// The edge of a function. Names inside may shadow those outside, and using one from outside captures it.
#[derive(Clone, Copy)]
pub(super) struct Boundary {
    pub is_static: bool,
    pub is_lambda: bool,
}

#[derive(Clone)]
pub(super) enum LocalName {
    /// A local's scope is its whole block, but it cannot be used before its declaration.
    Reserved,
    Variable(LocalId),
    Function(MethodId),
    RangeVariable(Box<Expr>),
}

/// The functions that lie between a use of a name and its declaration.
#[derive(Clone, Copy, Default)]
pub(super) struct Crossing {
    pub is_captured: bool,
    /// The innermost of them that is `static`.
    pub static_function: Option<Boundary>,
}

impl Crossing {
    fn leave(&mut self, scope: &LocalScope) {
        self.is_captured |= scope.boundary.is_some();
        self.static_function = self.static_function.or(scope.boundary.filter(|boundary| boundary.is_static));
    }
}

impl Binder<'_> {
    /// Runs `bind` in a new scope, and gives the locals that were declared in it.
    pub(super) fn in_scope<R>(&mut self, bind: impl FnOnce(&mut Self) -> R) -> (R, Vec<LocalId>) {
        let (outer, inner) = (self.scope, ScopeId(self.scopes.len()));
        let around = &self.scopes[outer.0];
        let is_empty = around.names.is_empty() && around.labels.is_empty() && around.boundary.is_none();
        let (parent, function) = (around.parent.filter(|_| is_empty).or(Some(outer)), around.function);
        self.scopes.push(LocalScope { parent, function, ..LocalScope::default() });
        self.scope = inner;
        let result = bind(self);
        self.scope = outer;
        (result, std::mem::take(&mut self.scopes[inner.0].locals))
    }

    /// Makes the current scope the edge of a function.
    pub(super) fn mark_function(&mut self, boundary: Boundary) {
        let scope = &mut self.scopes[self.scope.0];
        (scope.boundary, scope.function) = (Some(boundary), Some(self.scope));
    }

    pub(super) fn is_inside_lambda(&self) -> bool {
        self.scopes_from(self.scope).any(|scope| scope.boundary.is_some_and(|boundary| boundary.is_lambda))
    }

    fn current_scope(&mut self) -> &mut LocalScope {
        &mut self.scopes[self.scope.0]
    }

    fn scopes_from(&self, start: ScopeId) -> impl Iterator<Item = &LocalScope> {
        std::iter::successors(Some(&self.scopes[start.0]), |scope| scope.parent.map(|parent| &self.scopes[parent.0]))
    }

    /// The current scope and those around it, as far as the edge of the current function.
    fn function_scopes(&self) -> impl Iterator<Item = &LocalScope> {
        let mut is_inside = true;
        self.scopes_from(self.scope)
            .take_while(move |scope| std::mem::replace(&mut is_inside, scope.boundary.is_none()))
    }

    pub(super) fn find_local(&self, name: Name) -> Option<(LocalName, Crossing)> {
        self.declaring_scopes.get(&name)?;
        let mut crossing = Crossing::default();
        for scope in self.scopes_from(self.scope) {
            if let Some((found, _)) = scope.names.get(&name) {
                return Some((found.clone(), crossing));
            }
            crossing.leave(scope);
        }
        None
    }

    /// The functions between here and the member's own body, which is where `this` is declared.
    pub(super) fn crossing_to_member(&self) -> Crossing {
        let mut crossing = Crossing::default();
        self.scopes_from(self.scope).for_each(|scope| crossing.leave(scope));
        crossing
    }

    pub(super) fn local_names(&self) -> impl Iterator<Item = Name> {
        self.scopes_from(self.scope).flat_map(|scope| scope.names.keys().copied())
    }

    /// Announces a local that a later statement of the current block declares.
    pub(super) fn reserve_local(&mut self, name: Name, span: Span) {
        if !self.current_scope().names.contains_key(&name) {
            self.add_name(name, LocalName::Reserved, span);
        }
    }

    /// Says whether the name is new to the current scope.
    fn add_name(&mut self, name: Name, meaning: LocalName, span: Span) -> bool {
        let is_new = self.current_scope().names.insert(name, (meaning, span)).is_none();
        if is_new {
            self.declaring_scopes.entry(name).or_default().push(self.scope);
        }
        is_new
    }

    pub(super) fn note_constants(&mut self, declaration: &'static ast::LocalDeclaration) {
        self.current_scope().constants.push(declaration);
    }

    /// Runs `bind` as if at `place` in the block that declares `name`, with the constants that come before that place.
    pub(super) fn ahead_in_block(&mut self, name: Name, place: Span, bind: impl FnOnce(&mut Self)) {
        let mut scopes = std::iter::successors(Some(self.scope), |scope| self.scopes[scope.0].parent);
        let block = scopes.find(|scope| self.scopes[scope.0].names.contains_key(&name)).unwrap_or(self.scope);
        let constants = self.scopes[block.0].constants.clone();
        let outer = std::mem::replace(&mut self.scope, block);
        self.in_scope(|binder| {
            for declaration in constants.into_iter().filter(|it| it.span < place) {
                binder.speculate(|binder| binder.bind_constant_declaration(declaration));
            }
            bind(binder);
        });
        self.scope = outer;
    }

    pub(super) fn declare_local(&mut self, name: Name, span: Span, ty: TypeId, kind: LocalKind) -> LocalId {
        let local = self.tables.add_local(Local::new(name, ty, kind, span));
        self.declare(name, span, LocalName::Variable(local));
        if kind != LocalKind::Parameter {
            self.current_scope().locals.push(local);
        }
        local
    }

    /// Puts a local that already exists in the current scope. False if its name was taken there.
    pub(super) fn expose_local(&mut self, local: LocalId) -> bool {
        let Local { name, span, .. } = self.tables[local];
        self.add_name(name, LocalName::Variable(local), span)
    }

    /// Puts `locals` in the current scope only while `bind` runs, as those of a `case` label are for its section.
    pub(super) fn with_locals_exposed<R>(&mut self, locals: &[LocalId], bind: impl FnOnce(&mut Self) -> R) -> R {
        locals.iter().for_each(|&local| _ = self.expose_local(local));
        let result = bind(self);
        for &local in locals {
            let name = self.tables[local].name;
            self.current_scope().names.remove(&name);
        }
        result
    }

    pub(super) fn declare_local_function(&mut self, name: Name, span: Span, function: MethodId) {
        self.declare(name, span, LocalName::Function(function));
    }

    /// Makes `name` stand for `value`: a parameter of a query's lambda, or a member of one.
    pub(super) fn declare_range_variable(&mut self, name: Name, span: Span, value: Expr) {
        self.add_name(name, LocalName::RangeVariable(Box::new(value)), span);
    }

    fn declare(&mut self, name: Name, span: Span, meaning: LocalName) {
        if name.is_empty() {
            return;
        }
        if name == "field" && self.cx.sources.text(span) == "field" && self.is_in_property() {
            self.error(9273, span, "in a property, `field` is its backing field; call this `@field` or something else");
        }
        let was_reserved = match self.current_scope().names.get(&name) {
            Some(&(LocalName::Reserved, reserved)) if reserved == span => true,
            Some((_, other)) => {
                let later = if other.start > span.start { *other } else { span };
                return self.error(128, later, format!("`{name}` is already declared in this scope"));
            }
            None => false,
        };
        let type_params = self.context.names.type_params.into_iter().filter_map(|ty| self.cx.as_type_param(ty));
        if self.function.kind == super::FunctionKind::Method
            && type_params.map(|it| self.cx.type_param(it).name).any(|it| it == name)
        {
            self.error(412, span, format!("`{name}` is already the name of a type parameter of this method"));
        } else if self.declaring_scopes.contains_key(&name)
            && self.function_scopes().skip(1).any(|scope| scope.names.contains_key(&name))
        {
            self.report_shadowing(name, span);
        } else if !was_reserved && let Some(inner) = self.declared_in_closed_scope(name) {
            self.report_shadowing(name, inner);
        }
        self.add_name(name, meaning, span);
    }

    /// Where a scope that is nested in the current one, and has already ended, declared `name`. Variables that
    /// expressions declare are not reserved, so this is how a clash with an earlier, inner one comes to light.
    fn declared_in_closed_scope(&self, name: Name) -> Option<Span> {
        let function = self.scopes[self.scope.0].function;
        let later = self.declaring_scopes.get(&name)?.iter().rev().take_while(|scope| scope.0 >= self.scope.0);
        later
            .map(|scope| &self.scopes[scope.0])
            .filter(|scope| scope.function == function)
            .find_map(|scope| Some(scope.names.get(&name)?.1))
    }

    fn report_shadowing(&mut self, name: Name, span: Span) {
        let message = format!("`{name}` cannot be declared here, because a scope around this one also declares it");
        self.report(Diagnostic::error(136, span, message).with_hint("rename one of the two"));
    }

    fn is_in_property(&self) -> bool {
        let property =
            self.member.and_then(|member| self.cx.method(member.as_method()?).associated.get()?.as_property());
        property.is_some_and(|property| !self.cx.property(property).is_indexer())
    }

    pub(super) fn local(&self, local: LocalId) -> &Local {
        &self.tables[local]
    }

    pub(super) fn local_mut(&mut self, local: LocalId) -> &mut Local {
        &mut self.tables[local]
    }

    pub(super) fn declare_label(&mut self, name: Name, span: Span) -> LabelId {
        if self.current_scope().labels.contains_key(&name) {
            self.error(140, span, format!("the label `{name}` is already declared in this block"));
        } else if self.scopes_from(self.scope).any(|scope| scope.labels.contains_key(&name)) {
            self.error(158, span, format!("the label `{name}` is also declared in a block around this one"));
        }
        let label = self.tables.add_label(Label { name, span: Some(span) });
        self.current_scope().labels.entry(name).or_insert(label);
        label
    }

    pub(super) fn find_label(&self, name: Name) -> Option<LabelId> {
        self.function_scopes().find_map(|scope| scope.labels.get(&name).copied())
    }
}
