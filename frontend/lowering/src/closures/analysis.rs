//! Finds what each lambda and local function needs from the scopes around it.

use std::collections::BTreeSet;

use rclr_semantics::bound::*;
use rclr_semantics::{Compilation, MethodId, MethodKind, MethodRef, TypeId, TypeParamId};
use rclr_syntax::Span;
use rustc_hash::FxHashMap;

/// Scopes are numbered as they open, so of two scopes around the same code the inner has the greater number.
pub(super) type ScopeId = usize;

/// A scope outside all others, whose one variable is `this`.
pub(super) const THIS: ScopeId = 0;

#[derive(Default)]
pub(super) struct Scope {
    pub captured: BTreeSet<LocalId>,
    /// The method type parameters that code in the scope can name, outermost first.
    pub type_params: Vec<TypeParamId>,
    /// How many loops and functions are around it.
    pub depth: usize,
}

/// A lambda or a local function.
pub(super) struct Nested {
    /// The symbol of a local function.
    pub method: Option<MethodId>,
    /// That symbol, or that of a lambda with attributes or default values.
    pub symbol: Option<MethodId>,
    pub parameters: Vec<LocalId>,
    pub returns: (TypeId, rclr_semantics::RefKind),
    pub span: Span,
    /// The scope of its parameters.
    pub scope: ScopeId,
    /// The outer scopes whose variables it uses, itself or through the functions that it makes or calls.
    pub needs: BTreeSet<ScopeId>,
    /// Whether it may run after its caller has returned, and so cannot take a `ref` to the caller's frame.
    pub escapes: bool,
    children: Vec<usize>,
    callees: Vec<MethodId>,
}

pub(super) struct Analysis {
    pub scopes: Vec<Scope>,
    /// In the order in which a visitor meets them.
    pub functions: Vec<Nested>,
    pub scope_of: FxHashMap<LocalId, ScopeId>,
    pub local_functions: FxHashMap<MethodId, usize>,
}

pub(super) fn analyse(cx: &Compilation, function: &Function) -> Analysis {
    let (functions, scope_of, local_functions) = Default::default();
    let found = Analysis { scopes: vec![Scope::default()], functions, scope_of, local_functions };
    let mut walker = Walker { cx, found, current: None, type_params: Vec::new(), depth: 0, delegated: Vec::new() };
    walker.function_scope(function, function.method);
    let Walker { mut found, delegated, .. } = walker;
    for index in delegated.iter().filter_map(|method| found.local_functions.get(method)) {
        found.functions[*index].escapes = true;
    }
    while found.inherit_needs() {}
    found
}

impl Analysis {
    /// Gives each function the needs of those that it makes or calls. Returns whether any gained one.
    fn inherit_needs(&mut self) -> bool {
        let mut changed = false;
        for index in (0..self.functions.len()).rev() {
            let function = &self.functions[index];
            let callees = function.callees.iter().filter_map(|callee| self.local_functions.get(callee));
            let needs = callees
                .chain(&function.children)
                .flat_map(|&other| self.functions[other].needs.range(..function.scope));
            for scope in needs.copied().collect::<Vec<_>>() {
                changed |= self.functions[index].needs.insert(scope);
            }
        }
        changed
    }
}

/// The parameters and the outermost locals of a function, which make one scope.
pub(super) fn outermost_variables(function: &Function) -> Vec<LocalId> {
    let locals = if let StmtKind::Block { locals, .. } = &function.code.kind { locals.as_slice() } else { &[] };
    [&function.parameters, locals].concat()
}

struct Walker<'c> {
    cx: &'c Compilation,
    found: Analysis,
    current: Option<usize>,
    type_params: Vec<TypeParamId>,
    depth: usize,
    /// Local functions that are converted to delegates.
    delegated: Vec<MethodId>,
}

impl Walker<'_> {
    fn open_scope(&mut self, locals: &[LocalId]) {
        self.found.scope_of.extend(locals.iter().map(|&local| (local, self.found.scopes.len())));
        self.found.scopes.push(Scope {
            captured: BTreeSet::new(),
            type_params: self.type_params.clone(),
            depth: self.depth,
        });
    }

    fn function_scope(&mut self, function: &Function, method: Option<MethodId>) {
        let outer = self.type_params.len();
        self.type_params.extend(method.iter().flat_map(|&method| &self.cx.method(method).type_params));
        self.depth += 1;
        self.open_scope(&outermost_variables(function));
        self.walk_stmt(&function.code);
        self.depth -= 1;
        self.type_params.truncate(outer);
    }

    /// Notes that the current function uses a variable of `scope`. Returns whether that is a capture.
    fn uses(&mut self, scope: ScopeId) -> bool {
        let function = self.current.map(|index| &mut self.found.functions[index]);
        function.filter(|function| scope < function.scope).map(|function| function.needs.insert(scope)).is_some()
    }

    fn mentions(&mut self, method: MethodRef) {
        if let Some(index) = self.current.filter(|_| self.cx.method(method.def).kind == MethodKind::LocalFunction) {
            self.found.functions[index].callees.push(method.def);
        }
    }
}

impl Visitor for Walker<'_> {
    fn visit_function(&mut self, function: &Function) {
        let index = self.found.functions.len();
        let method = function.method.filter(|&method| self.cx.method(method).kind == MethodKind::LocalFunction);
        self.found.local_functions.extend(method.map(|method| (method, index)));
        self.found.functions.push(Nested {
            method,
            symbol: function.method,
            parameters: function.parameters.clone(),
            returns: (function.return_type, function.return_ref),
            span: function.span,
            scope: self.found.scopes.len(),
            needs: BTreeSet::new(),
            escapes: method.is_none() || function.is_async || function.yields.is_some(),
            children: Vec::new(),
            callees: Vec::new(),
        });
        let parent = self.current.replace(index);
        if let Some(parent) = parent {
            self.found.functions[parent].children.push(index);
        }
        self.function_scope(function, method);
        self.current = parent;
    }

    fn visit_expr(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::This => drop(self.uses(THIS)),
            ExprKind::Local(local) => {
                if let Some(&scope) = self.found.scope_of.get(local)
                    && self.uses(scope)
                {
                    self.found.scopes[scope].captured.insert(*local);
                }
            }
            ExprKind::Sequence { locals, .. } => self.open_scope(locals),
            ExprKind::Call(call) => self.mentions(call.method),
            ExprKind::MethodGroup { method, .. } | ExprKind::NewDelegate { method, .. } => {
                self.mentions(*method);
                self.delegated.push(method.def);
            }
            _ => {}
        }
        self.walk_expr(expr);
    }

    fn visit_stmt(&mut self, stmt: &Stmt) {
        if let StmtKind::Block { locals, .. } = &stmt.kind {
            self.open_scope(locals);
        }
        let is_loop = usize::from(matches!(stmt.kind, StmtKind::Loop(_)));
        self.depth += is_loop;
        self.walk_stmt(stmt);
        self.depth -= is_loop;
    }

    fn visit_catch(&mut self, catch: &Catch) {
        self.open_scope(&catch.locals);
        self.walk_catch(catch);
    }
}
