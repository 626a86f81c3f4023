//! Closure conversion: lambdas and local functions become methods, and the variables that they capture become fields.
//!
//! ```text
//! int n = 0;                       var locals = new <>c__DisplayClass0_0();     class <>c__DisplayClass0_0 {
//! Action a = () => n++;     =>     locals.n = 0;                                    public int n;
//!                                  Action a = new Action(locals.<Main>b__0);        void <Main>b__0() { n++; }
//!                                                                               }
//! ```
//!
//! Each scope with captured variables gets an *environment*, made anew whenever the scope is entered. It is a class,
//! unless only local functions use it and they are only ever called: then it is a struct, passed to them by `ref`, and
//! nothing is allocated. [`analysis`] finds who needs which scope, [`layout`] declares the types and methods, and this
//! file rewrites the code.

mod analysis;
mod base_calls;
mod holders;
mod layout;

use analysis::{Analysis, ScopeId, THIS};
pub(crate) use holders::Holders;
use layout::{Host, Layout};
use rclr_semantics::bound::*;
use rclr_semantics::{MethodRef, RefKind, SymbolFlags, TypeDefId, TypeId, TypeParamId};
use rustc_hash::FxHashMap;

use crate::make::Make;
use crate::search::Code;

/// Returns the bodies of the new methods.
pub(crate) fn rewrite(make: &Make, holders: &mut Holders, function: &mut Function) -> Vec<Body> {
    let makes_delegate = |expr: &Expr| matches!(expr.kind, ExprKind::Lambda(_) | ExprKind::MethodGroup { .. });
    let has_work = function.code.has(makes_delegate, |stmt| matches!(stmt.kind, StmtKind::LocalFunction(_)));
    let will_move = has_work || function.is_async || function.yields.is_some();
    let Some(method) = function.method.filter(|_| will_move) else { return Vec::new() };
    let owner = make.cx.owner(method);
    let mut bodies = base_calls::rewrite(make, owner, function);
    let analysis = &analysis::analyse(make.cx, function);
    let layout = &layout::declare(make, holders, method, analysis, &mut bodies);
    let reach = [(THIS, make.expr(ExprKind::This, make.cx.self_type(owner)))].into_iter().collect();
    let type_params = &make.cx.method(method).type_params;
    let mut converter =
        Converter { make, holders, analysis, layout, owner, bodies, reach, type_params, next_function: 0 };
    converter.function_code(function);
    converter.bodies
}

struct Converter<'a> {
    make: &'a Make<'a>,
    holders: &'a mut Holders,
    analysis: &'a Analysis,
    layout: &'a Layout,
    owner: TypeDefId,
    bodies: Vec<Body>,
    /// How the function being rewritten gets at each environment, and at `this`.
    reach: FxHashMap<ScopeId, Expr>,
    type_params: &'a [TypeParamId],
    next_function: usize,
}

impl Converter<'_> {
    fn environment(&self, scope: ScopeId) -> Expr {
        Expr { span: self.make.span(), ..self.reach[&scope].clone() }
    }

    fn captured_scope(&self, variables: &[LocalId]) -> Option<ScopeId> {
        variables.iter().find(|local| self.layout.fields.contains_key(local)).map(|local| self.analysis.scope_of[local])
    }

    /// Replaces the captured ones among `locals` by their environment, and returns the code that makes it.
    fn enter(&mut self, scope: Option<ScopeId>, locals: &mut Vec<LocalId>) -> Vec<Stmt> {
        let make = self.make;
        let Some(scope) = scope else { return Vec::new() };
        let environment = &self.layout.environments[&scope];
        let local = make.temporary("locals", environment.home.ty);
        locals.retain(|local| !self.layout.fields.contains_key(local));
        locals.push(local);
        self.reach.insert(scope, make.local(local));
        let created =
            environment.constructor.map_or_else(|| make.default(environment.home.ty), |it| make.construct(it, []));
        let link = |(&outer, &field)| make.set(make.field(Some(make.local(local)), field), self.environment(outer));
        std::iter::once(make.set(make.local(local), created)).chain(environment.links.iter().map(link)).collect()
    }

    fn variable(&self, local: LocalId) -> Option<Expr> {
        let field = *self.layout.fields.get(&local)?;
        Some(self.make.field(Some(self.environment(self.analysis.scope_of[&local])), field))
    }

    fn function_code(&mut self, function: &mut Function) {
        let make = self.make;
        let scope = self.captured_scope(&analysis::outermost_variables(function));
        let StmtKind::Block { locals, statements } = &mut function.code.kind else { return };
        let mut prologue = self.enter(scope, locals);
        let copy = |&parameter: &LocalId| Some(make.set(self.variable(parameter)?, make.local(parameter)));
        prologue.extend(function.parameters.iter().filter_map(copy));
        self.visit_stmts(statements);
        statements.splice(0..0, prologue);
    }

    /// Moves a nested function into its method. Returns its index.
    fn extract(&mut self, mut function: Function) -> usize {
        let (make, index) = (self.make, self.next_function);
        self.next_function += 1;
        let target = &self.layout.targets[index];
        let mut reach = FxHashMap::default();
        if let Host::Scope(scope) = target.host {
            let this = make.expr(ExprKind::This, target.method.reference.owner);
            let links = self.layout.environments.get(&scope).into_iter().flat_map(|environment| &environment.links);
            reach.extend(links.map(|(&outer, &field)| (outer, make.field(Some(this.clone()), field))));
            reach.insert(scope, this);
        }
        for &scope in &target.frames {
            let frame =
                make.add_local("locals", self.layout.environments[&scope].home.ty, LocalKind::Parameter, RefKind::Ref);
            function.parameters.push(frame);
            reach.insert(scope, make.local(frame));
        }
        let type_params = &self.analysis.scopes[self.analysis.functions[index].scope].type_params;
        let outer = (std::mem::replace(&mut self.reach, reach), std::mem::replace(&mut self.type_params, type_params));
        self.function_code(&mut function);
        (self.reach, self.type_params) = outer;
        self.bodies.push(make.define(&target.method, function));
        index
    }

    fn receiver(&self, host: Host) -> Option<Expr> {
        match host {
            Host::Scope(scope) => Some(self.environment(scope)),
            Host::Singleton(instance) => Some(self.make.field(None, instance)),
            Host::Static => None,
        }
    }

    fn lambda(&mut self, function: Function, ty: TypeId) -> Expr {
        let make = self.make;
        let target = &self.layout.targets[self.extract(function)];
        let (receiver, method) = (self.receiver(target.host), target.method.reference);
        let kind =
            ExprKind::NewDelegate { receiver: receiver.clone().map(Box::new), method, dispatch: Dispatch::Normal };
        let Some((home, name)) = &target.cache else { return make.expr(kind, ty) };
        let cache = match target.host {
            Host::Singleton(_) => make.field(None, make.add_field(home, name, SymbolFlags::STATIC, ty)),
            _ => make.field(receiver, make.add_field(home, name, SymbolFlags::empty(), ty)),
        };
        self.cached(cache, make.expr(kind, ty))
    }

    /// `cache ?? (cache = delegate)`
    fn cached(&self, cache: Expr, delegate: Expr) -> Expr {
        self.make.is_present(cache.clone()).choose(cache.clone(), cache.assign(delegate))
    }

    /// If `method` is a local function, changes it to the method that it has become, and returns that one's target.
    fn redirect(&self, method: &mut MethodRef) -> Option<&layout::Target> {
        let target = &self.layout.targets[*self.analysis.local_functions.get(&method.def)?];
        let moved = target.method.reference;
        let inherited = &moved.type_args[..moved.type_args.len() - method.type_args.len()];
        *method = moved.with_type_args(self.make.cx.type_list(&[inherited, &method.type_args].concat()));
        Some(target)
    }

    fn call(&self, call: &mut Call) {
        let Some(target) = self.redirect(&mut call.method) else { return };
        call.receiver = self.receiver(target.host);
        for &scope in &target.frames {
            let parameter = call.arguments.len();
            call.arguments.push(Argument { value: self.environment(scope), ref_kind: RefKind::Ref, parameter });
        }
    }

    fn method_group(
        &mut self,
        mut receiver: Option<Box<Expr>>,
        mut method: MethodRef,
        dispatch: Dispatch,
        ty: TypeId,
    ) -> Expr {
        let make = self.make;
        let header = make.cx.header(method.def);
        let is_constant = header.is_static() && receiver.is_none() && !matches!(dispatch, Dispatch::Constrained(_));
        if let Some(target) = self.redirect(&mut method) {
            receiver = self.receiver(target.host).map(Box::new);
        }
        let is_constant = is_constant && receiver.is_none();
        let delegate = make.expr(ExprKind::NewDelegate { receiver, method, dispatch }, ty);
        if !is_constant {
            return delegate;
        }
        let cache = self.holders.method_group(make, self.owner, self.type_params, method, ty);
        self.cached(make.field(None, cache), delegate)
    }

    /// Rewrites the parts of `expr`, and gives its replacement if it needs one.
    fn convert(&mut self, expr: &mut Expr) -> Option<Expr> {
        match &mut expr.kind {
            ExprKind::This => return Some(self.environment(THIS)),
            ExprKind::Local(local) => return self.variable(*local),
            ExprKind::Lambda(function) => {
                let function =
                    Function { code: function.code.take(), parameters: function.parameters.clone(), ..**function };
                return Some(self.lambda(function, expr.ty));
            }
            ExprKind::Sequence { locals, statements, value } => {
                self.scope(locals, statements);
                self.visit_expr(value);
            }
            _ => self.walk_expr(expr),
        }
        match &mut expr.kind {
            ExprKind::Call(call) => self.call(call),
            ExprKind::FunctionAddress { method, .. } => drop(self.redirect(method)),
            ExprKind::NewDelegate { receiver, method, .. } => {
                if let Some(target) = self.redirect(method) {
                    *receiver = self.receiver(target.host).map(Box::new);
                }
            }
            ExprKind::MethodGroup { receiver, method, dispatch } => {
                return Some(self.method_group(receiver.take(), *method, *dispatch, expr.ty));
            }
            _ => {}
        }
        None
    }

    fn scope(&mut self, locals: &mut Vec<LocalId>, statements: &mut Vec<Stmt>) {
        let prologue = self.enter(self.captured_scope(locals), locals);
        self.visit_stmts(statements);
        if !prologue.is_empty() {
            statements.splice(0..0, prologue);
        }
    }
}

impl VisitorMut for Converter<'_> {
    fn visit_expr(&mut self, expr: &mut Expr) {
        self.make.at(expr.span, || {
            if let Some(replacement) = self.convert(expr) {
                *expr = replacement;
            }
        });
    }

    fn visit_stmt(&mut self, stmt: &mut Stmt) {
        self.make.at(stmt.span, || match &mut stmt.kind {
            StmtKind::Block { locals, statements } => self.scope(locals, statements),
            StmtKind::LocalFunction(_) => {
                if let StmtKind::LocalFunction(function) = stmt.take().kind {
                    self.extract(*function);
                }
            }
            _ => self.walk_stmt(stmt),
        });
    }

    fn visit_catch(&mut self, catch: &mut Catch) {
        let mut prologue = self.enter(self.captured_scope(&catch.locals), &mut catch.locals);
        if catch.variable.is_some_and(|variable| self.layout.fields.contains_key(&variable)) {
            let mut assignment = self.make.redirect_exception(catch);
            self.visit_stmts(assignment.as_mut_slice());
            prologue.extend(assignment);
        }
        self.walk_catch(catch);
        self.make.begin_catch_with(catch, prologue);
    }
}
