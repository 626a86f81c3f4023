//! Declares the display classes, and a method for each lambda and local function.

use std::collections::BTreeMap;

use rclr_semantics::bound::*;
use rclr_semantics::{
    Accessibility, FieldRef, MethodId, MethodRef, RefKind, Signature, Symbol, SymbolFlags, TypeDefId, TypeDefKind,
    TypeParamId,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::analysis::{Analysis, Nested, ScopeId, THIS};
use super::holders::Holders;
use crate::make::{Make, NewMethod, NewType};

/// The object that holds the captured variables of one scope.
pub(super) struct Environment {
    pub home: NewType,
    /// A struct has none.
    pub constructor: Option<MethodRef>,
    /// The outer environments, and `this`, that the methods of this one need.
    pub links: BTreeMap<ScopeId, FieldRef>,
}

/// What a nested function becomes a method of.
#[derive(Clone, Copy)]
pub(super) enum Host {
    /// The innermost class environment that it needs; for `THIS`, the original type.
    Scope(ScopeId),
    /// A lambda that captures nothing belongs to the one instance of `<>c`, which this field holds.
    Singleton(FieldRef),
    /// A local function that needs no class environment is a static method of the original type.
    Static,
}

pub(super) struct Target {
    pub method: NewMethod,
    pub host: Host,
    /// The struct environments, which are passed by `ref` after the declared parameters.
    pub frames: Vec<ScopeId>,
    /// Where a lambda's delegate is kept, if it could otherwise be made many times over.
    pub cache: Option<(NewType, String)>,
}

pub(super) struct Layout {
    pub environments: FxHashMap<ScopeId, Environment>,
    pub fields: FxHashMap<LocalId, FieldRef>,
    pub targets: Vec<Target>,
}

pub(super) fn declare(
    make: &Make,
    holders: &mut Holders,
    method: MethodId,
    analysis: &Analysis,
    bodies: &mut Vec<Body>,
) -> Layout {
    let layout = Layout { environments: FxHashMap::default(), fields: FxHashMap::default(), targets: Vec::new() };
    let (owner, ordinal) = (make.cx.owner(method), make.ordinal(method));
    let mut declarer = Declarer { make, holders, analysis, bodies, method, owner, ordinal, layout };
    let escaping = analysis.functions.iter().filter(|function| function.escapes);
    let on_heap: FxHashSet<ScopeId> = escaping.flat_map(|function| &function.needs).copied().collect();
    for scope in (0..analysis.scopes.len()).filter(|&scope| !analysis.scopes[scope].captured.is_empty()) {
        declarer.environment(scope, if on_heap.contains(&scope) { TypeDefKind::Class } else { TypeDefKind::Struct });
    }
    for function in &analysis.functions {
        let target = make.at(function.span, || declarer.target(function));
        declarer.layout.targets.push(target);
    }
    declarer.layout
}

struct Declarer<'a> {
    make: &'a Make<'a>,
    holders: &'a mut Holders,
    analysis: &'a Analysis,
    bodies: &'a mut Vec<Body>,
    method: MethodId,
    owner: TypeDefId,
    ordinal: usize,
    layout: Layout,
}

impl Declarer<'_> {
    fn environment(&mut self, id: ScopeId, kind: TypeDefKind) {
        let (make, scope) = (self.make, &self.analysis.scopes[id]);
        let name = format!("<>c__DisplayClass{}_{}", self.ordinal, self.layout.environments.len());
        let home = make.nested_type(self.owner, &name, kind, &scope.type_params);
        let mut names = FxHashSet::default();
        for &local in &scope.captured {
            let Local { name, ty, .. } = make.info(local);
            // Two sections of a switch may each declare the same name.
            let name = if names.insert(name) { name.to_string() } else { format!("<{name}>5__{}", local.0) };
            self.layout.fields.insert(local, make.add_field(&home, &name, SymbolFlags::empty(), ty));
        }
        let constructor = (kind == TypeDefKind::Class).then(|| {
            let (constructor, body) = make.add_constructor(&home, Vec::new(), |_| Vec::new());
            self.bodies.push(body);
            constructor
        });
        self.layout.environments.insert(id, Environment { home, constructor, links: BTreeMap::new() });
    }

    fn target(&mut self, function: &Nested) -> Target {
        let (make, scopes) = (self.make, &self.analysis.scopes);
        let is_frame = |scope: &ScopeId| self.layout.environments.get(scope).is_some_and(|it| it.constructor.is_none());
        let (frames, mut objects): (Vec<ScopeId>, Vec<ScopeId>) = function.needs.iter().copied().partition(is_frame);
        let type_params: &[TypeParamId] = &scopes[function.scope].type_params;
        let index = self.layout.targets.len();
        let mut number = format!("{}_{index}", self.ordinal);
        let (host, home, own_params) = match objects.pop() {
            Some(THIS) => (Host::Scope(THIS), make.existing_type(self.owner), type_params),
            Some(scope) => {
                number = index.to_string();
                (Host::Scope(scope), self.link(scope, &objects), &type_params[scopes[scope].type_params.len()..])
            }
            None if function.method.is_some() => (Host::Static, make.existing_type(self.owner), type_params),
            None => {
                let (home, instance) = self.holders.singleton(make, self.method, type_params, self.bodies);
                (Host::Singleton(instance), home, &[][..])
            }
        };
        let is_repeated = match host {
            Host::Scope(scope) => scope != THIS && scopes[function.scope].depth > scopes[scope].depth + 1,
            _ => true,
        };
        let cache = (is_repeated && function.method.is_none() && own_params.is_empty())
            .then(|| (home.clone(), format!("<>9__{number}")));

        let outer = make.cx.header(self.method).name;
        let name = match function.method {
            Some(method) => format!("<{outer}>g__{}|{number}", make.cx.header(method).name),
            None => format!("<{outer}>b__{number}"),
        };
        let mut flags = SymbolFlags::empty();
        flags.set(SymbolFlags::STATIC, matches!(host, Host::Static));
        flags.set(SymbolFlags::COMPILER_GENERATED, home.def == self.owner);
        let access = if home.def == self.owner { Accessibility::Private } else { Accessibility::Internal };
        let method = make.add_method(&home, (&name, access, flags), own_params, &self.signature(function, &frames));
        if let Some(original) = function.symbol {
            make.cx.share_attributes(original.into(), method.reference.def.into());
            make.cx.share_attributes(Symbol::Return(original), Symbol::Return(method.reference.def));
        }
        Target { method, host, frames, cache }
    }

    /// Gives an environment a field for each of the outer ones.
    fn link(&mut self, scope: ScopeId, outer_scopes: &[ScopeId]) -> NewType {
        let make = self.make;
        let home = self.layout.environments[&scope].home.clone();
        for &outer in outer_scopes {
            let ty = self.layout.environments.get(&outer).map_or(make.cx.self_type(self.owner), |outer| outer.home.ty);
            self.layout.environments.entry(scope).and_modify(|Environment { links, .. }| {
                let name =
                    if outer == THIS { "<>4__this".to_owned() } else { format!("CS$<>8__locals{}", links.len() + 1) };
                links.entry(outer).or_insert_with(|| make.add_field(&home, &name, SymbolFlags::empty(), ty));
            });
        }
        home
    }

    fn signature(&self, function: &Nested, frames: &[ScopeId]) -> Signature {
        let make = self.make;
        let mut signature = match function.symbol {
            Some(method) => make.cx.method_signature(method).clone(),
            None => {
                let locals = function.parameters.iter().map(|&local| make.info(local));
                let params = locals.map(|local| make.param(&local.name, local.ty, local.ref_kind)).collect();
                Signature { return_ref: function.returns.1, ..Signature::new(params, function.returns.0) }
            }
        };
        signature
            .params
            .extend(frames.iter().map(|scope| make.param("", self.layout.environments[scope].home.ty, RefKind::Ref)));
        signature
    }
}
