//! Binding a lambda's body for one choice of types, and remembering the outcome.
//!
//! `items.Sum(x => x.Price)` tries its lambda against ten overloads. If each try bound the body afresh, lambdas nested
//! three deep would be bound a thousand times. So a body is bound once for each list of parameter types, and left
//! *open*: each returned value stays an operand, with a placeholder in its `return` statement. That is enough to infer
//! a return type and to tell which ones would do. *Closing* the body for the chosen one converts those operands.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rclr_syntax::{Code, Diagnostic, Name, ast};

use super::{Source, UnboundLambda};
use crate::bind::{Binder, Context, FunctionKind, FunctionState, LambdaResult, Operand, ScopeId};
use crate::bound::{Expr, ExprKind, Function, Local, LocalId, LocalKind, PlaceholderId, Stmt, StmtKind, VisitorMut};
use crate::{Param, RefKind, Signature, TypeId, WellKnownType};

/// How many bodies one lambda and those inside it may have bound. Overloads that differ in the parameter types of
/// their delegates multiply at each level of nesting, and no memory can help with that.
const MOST_TRIALS: u32 = 20_000;

/// The open bodies of one lambda, by the types of their parameters.
#[derive(Default)]
pub(super) struct Trials(RefCell<Vec<(Key, Rc<Open>)>>);

type Key = Vec<(RefKind, TypeId)>;

/// What the `return` statements of an open body give.
#[derive(Default)]
pub(in crate::bind) struct Returns {
    values: Vec<Operand>,
    /// Where each value stands, since converting it may bind more code.
    sites: Vec<(PlaceholderId, ScopeId, Context)>,
    /// There is a `return` without a value.
    pub has_bare: bool,
}

struct Open {
    parameters: Vec<LocalId>,
    code: Stmt,
    result: LambdaResult,
    sites: Vec<(PlaceholderId, ScopeId, Context)>,
    has_bare_return: bool,
    reaches_end: OnceCell<bool>,
    diagnostics: Vec<Diagnostic>,
}

fn has_errors(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(Diagnostic::is_error)
}

impl UnboundLambda {
    /// The body, if it is an expression that gives a value or has an effect.
    fn value_body(&self) -> Option<&'static ast::Expr> {
        match &self.syntax()?.body {
            ast::Body::Expr(value) if !matches!(value.kind, ast::ExprKind::Ref(_)) => Some(value),
            _ => None,
        }
    }

    /// Its own parameters if they have types, else the delegate's.
    fn parameters_for<'a>(&'a self, target: &'a [Param]) -> &'a [Param] {
        self.explicit_parameters().filter(|_| self.arity().is_some()).unwrap_or(target)
    }

    fn key(&self, target: &[Param]) -> Key {
        self.parameters_for(target).iter().map(|param| (param.ref_kind, param.ty)).collect()
    }

    fn state(&self, target: Option<&Signature>) -> FunctionState {
        let (return_type, return_ref) =
            (target.map(|it| it.return_type), target.map_or(RefKind::None, |it| it.return_ref));
        let state = FunctionState::new(FunctionKind::Lambda, return_type, return_ref);
        FunctionState { is_async: self.is_async(), is_static: self.has(ast::Modifiers::STATIC), ..state }
    }

    fn function(&self, parameters: Vec<LocalId>, target: &Signature, code: Stmt) -> Function {
        let Signature { return_type, return_ref, .. } = *target;
        let (is_async, is_static) = (self.is_async(), self.has(ast::Modifiers::STATIC));
        Function {
            method: None,
            parameters,
            return_type,
            return_ref,
            is_async,
            is_static,
            yields: None,
            code,
            span: self.span,
        }
    }
}

impl Binder<'_> {
    pub(in crate::bind) fn infer_lambda_result(
        &mut self,
        lambda: &UnboundLambda,
        parameters: &[Param],
    ) -> LambdaResult {
        match lambda.explicit_return {
            Some((ref_kind, ty)) => LambdaResult { ty: Some(ty), ref_kind, ..LambdaResult::default() },
            None => self.open_body(lambda, parameters).result.clone(),
        }
    }

    pub(super) fn body_suits(&mut self, lambda: &UnboundLambda, target: &Signature) -> bool {
        if target.return_ref.is_by_ref() {
            return !has_errors(&self.bind_afresh(lambda, target).1);
        }
        let (open, wanted) = (self.open_body(lambda, &target.params), self.value_type_for(lambda, target));
        if has_errors(&open.diagnostics) || !self.returns_agree(lambda, &open, wanted) {
            return false;
        }
        match self.cx.is_void(wanted) {
            true => !has_errors(&self.speculate(|binder| binder.convert_returns(lambda, &open, target)).1),
            false => {
                open.result.values.iter().all(|value| self.implicit_conversion(value, wanted).is_some())
                    && !self.reaches_end(lambda, &open, target)
            }
        }
    }

    /// The lambda as a function with the target's signature. Reports what was found in its body.
    pub(super) fn finish_lambda(&mut self, lambda: &UnboundLambda, target: &Signature) -> Option<Function> {
        let (open, wanted) = (self.open_body(lambda, &target.params), self.value_type_for(lambda, target));
        let can_close = !target.return_ref.is_by_ref() && self.returns_agree(lambda, &open, wanted);
        let (function, diagnostics) = match can_close || has_errors(&open.diagnostics) {
            true => self.speculate(|binder| binder.close(lambda, &open, target)),
            false => self.bind_afresh(lambda, target),
        };
        let is_sound = !has_errors(&diagnostics);
        self.diagnostics.extend(diagnostics);
        is_sound.then_some(function)
    }

    /// Reports the errors in a lambda's body, if it has had some however it was tried.
    pub(in crate::bind) fn report_lambda_errors(&mut self, lambda: &UnboundLambda) -> bool {
        if let Some(parameters) = lambda.explicit_parameters() {
            self.open_body(lambda, parameters);
        }
        let trials = lambda.trials.0.borrow();
        let always_fails = !trials.is_empty() && trials.iter().all(|(_, open)| has_errors(&open.diagnostics));
        if always_fails {
            self.diagnostics.extend_from_slice(&trials[0].1.diagnostics);
        }
        always_fails
    }

    /// Keeps a value that an open body returns, and gives the placeholder that stands for it.
    pub(in crate::bind) fn hold_returned(&mut self, value: Operand) -> Expr {
        let (id, span) = (PlaceholderId::fresh(), value.span());
        self.function.returns.values.push(value);
        self.function.returns.sites.push((id, self.scope, self.context));
        Expr::placeholder(id, TypeId::ERROR, span)
    }

    /// The type that the returned values must convert to.
    fn value_type_for(&self, lambda: &UnboundLambda, target: &Signature) -> TypeId {
        let declared = target.return_type;
        self.cx.awaited_type(declared).filter(|_| lambda.is_async()).unwrap_or(declared)
    }

    /// Whether the body returns values if and only if the delegate wants them, and none by reference.
    fn returns_agree(&self, lambda: &UnboundLambda, open: &Open, wanted: TypeId) -> bool {
        !open.result.ref_kind.is_by_ref()
            && match self.cx.is_void(wanted) {
                true => open.sites.is_empty() || lambda.value_body().is_some() || lambda.syntax().is_none(),
                false => !open.has_bare_return,
            }
    }

    fn reaches_end(&mut self, lambda: &UnboundLambda, open: &Open, target: &Signature) -> bool {
        let function = || lambda.function(open.parameters.clone(), target, open.code.clone());
        *open.reaches_end.get_or_init(|| crate::flow::can_reach_end(self.cx, &self.tables, &function()))
    }

    /// Runs `bind` in a new function for the lambda, where the lambda is written, and keeps its diagnostics apart.
    fn in_lambda<R>(
        &mut self,
        lambda: &UnboundLambda,
        target: Option<&Signature>,
        bind: impl FnOnce(&mut Self) -> R,
    ) -> ((R, FunctionState), Vec<Diagnostic>) {
        let outer = std::mem::replace(&mut self.scope, lambda.scope);
        let enter = |binder: &mut Self| binder.in_function(lambda.state(target), bind);
        let outcome = self.speculate(|binder| binder.with_context(lambda.context, enter));
        self.scope = outer;
        outcome
    }

    fn open_body(&mut self, lambda: &UnboundLambda, target: &[Param]) -> Rc<Open> {
        let key = lambda.key(target);
        if let Some((_, known)) = lambda.trials.0.borrow().iter().find(|(known, _)| *known == key) {
            return known.clone();
        }
        let (((parameters, code), state), diagnostics) = self.in_lambda(lambda, None, |binder| {
            let parameters = binder.declare_lambda_parameters(lambda, target);
            let code = binder.bind_lambda_code(lambda, &parameters);
            (parameters, code)
        });
        let Returns { values, sites, has_bare: has_bare_return } = state.returns;
        let ty = self.inferred_return_type(lambda, &values);
        let result = LambdaResult { ty, ref_kind: state.return_ref, values: values.into() };
        let reaches_end = OnceCell::new();
        let open = Rc::new(Open { parameters, code, result, sites, has_bare_return, reaches_end, diagnostics });
        lambda.trials.0.borrow_mut().push((key, open.clone()));
        open
    }

    fn bind_lambda_code(&mut self, lambda: &UnboundLambda, parameters: &[LocalId]) -> Stmt {
        self.lambda_trials += 1;
        if self.lambda_trials > MOST_TRIALS {
            // A failed trial would only rule out one overload, and let another win by default.
            if self.lambda_trials == MOST_TRIALS + 1 {
                self.cx.report(too_many_trials(lambda));
            }
            return self.fail_with(too_many_trials(lambda)).into_stmt();
        }
        let is_open = self.function.return_type.is_none();
        let (value, locals) = match (&lambda.source, lambda.value_body()) {
            (_, Some(value)) if is_open => self.in_scope(|binder| {
                let value = binder.bind_operand_or_throw(value);
                binder.hold_returned(value)
            }),
            (Source::Written(syntax), _) => return self.bind_function_body(&syntax.body),
            (Source::Synthetic(_, build), _) => self.in_scope(|binder| {
                let read = |&id: &LocalId| Expr::local(id, binder.tables[id].ty, binder.tables[id].span);
                let reads: Vec<_> = parameters.iter().map(read).collect();
                let value = build(binder, &reads);
                binder.hold_returned(value)
            }),
        };
        let span = value.span;
        Stmt::block(locals, vec![Stmt::new(StmtKind::Return(Some(value)), span)], span)
    }

    /// §12.6.3.13
    fn inferred_return_type(&mut self, lambda: &UnboundLambda, values: &[Operand]) -> Option<TypeId> {
        let cx = self.cx;
        let ty = match values {
            [] => cx.void(),
            _ => self.best_common_type(&values.iter().collect::<Vec<_>>())?,
        };
        Some(match (lambda.is_async(), cx.is_void(ty)) {
            (false, _) => ty,
            (true, true) => cx.well_known_type(WellKnownType::Task, &[], lambda.span),
            (true, false) => cx.well_known_type(WellKnownType::TaskT, &[ty], lambda.span),
        })
    }

    fn close(&mut self, lambda: &UnboundLambda, open: &Open, target: &Signature) -> Function {
        let mut code = open.code.clone();
        self.diagnostics.extend_from_slice(&open.diagnostics);
        if !has_errors(&open.diagnostics) {
            FillReturns(self.convert_returns(lambda, open, target)).visit_stmt(&mut code);
        }
        // A misplaced `yield` is the one error that leaves the paths through the body as they were meant.
        let has_known_paths = open.diagnostics.iter().all(|it| !it.is_error() || it.code == Code::Cs(1621));
        let needs_value = !self.cx.is_void(self.value_type_for(lambda, target));
        if has_known_paths && needs_value && self.reaches_end(lambda, open, target) {
            self.error(1643, lambda.arrow(), "this lambda can end without returning a value");
        }
        lambda.function(open.parameters.clone(), target, code)
    }

    /// The statement that takes the place of each open `return`.
    fn convert_returns(&mut self, lambda: &UnboundLambda, open: &Open, target: &Signature) -> FilledReturns {
        let wanted = self.value_type_for(lambda, target);
        let outer = (std::mem::replace(&mut self.function, lambda.state(Some(target))), self.scope);
        let convert = |(value, &(id, scope, context)): (&Operand, _)| {
            let span = value.span();
            let finish = |binder: &mut Self| match (value.clone(), lambda.value_body()) {
                (Operand::Throw(exception, _), _) => StmtKind::Throw(Some(*exception)),
                (value, Some(syntax)) if binder.cx.is_void(wanted) => {
                    StmtKind::Expr(binder.use_as_statement(value, syntax))
                }
                (value, _) => StmtKind::Return(Some(binder.convert(value, wanted))),
            };
            self.scope = scope;
            let (kind, locals) = self.with_context(context, |binder| binder.in_scope(finish));
            (
                id,
                if locals.is_empty() {
                    kind
                } else {
                    StmtKind::Block { locals, statements: vec![Stmt::new(kind, span)] }
                },
            )
        };
        let filled = open.result.values.iter().zip(&open.sites).map(convert).collect();
        (self.function, self.scope) = outer;
        filled
    }

    /// Binds the body with its return type known, which returns by reference and some error messages need.
    fn bind_afresh(&mut self, lambda: &UnboundLambda, target: &Signature) -> (Function, Vec<Diagnostic>) {
        let ((function, _), diagnostics) = self.in_lambda(lambda, Some(target), |binder| {
            let parameters = binder.declare_lambda_parameters(lambda, &target.params);
            let code = binder.bind_lambda_code(lambda, &parameters);
            lambda.function(parameters, target, code)
        });
        (function, diagnostics)
    }

    fn declare_lambda_parameters(&mut self, lambda: &UnboundLambda, target: &[Param]) -> Vec<LocalId> {
        let written = lambda.syntax().map_or(&[][..], |syntax| &syntax.parameters);
        let has_discards = written.iter().filter(|it| it.name.name == "_").count() > 1;
        let declare = |(at, param): (usize, &Param)| {
            let (name, span) = match (&lambda.source, written.get(at)) {
                (Source::Synthetic(names, _), _) => names[at],
                (_, Some(own)) => (own.name.name, own.name.span),
                (_, None) => (Name::new(&format!("<p{at}>")), lambda.span),
            };
            let own = written.get(at);
            let is_scoped = own.is_some_and(|own| own.is_scoped) || param.flags.contains(crate::ParamFlags::SCOPED);
            let ref_kind = own.map_or(param.ref_kind, |own| own.ref_kind);
            let local = Local { ref_kind, is_scoped, ..Local::new(name, param.ty, LocalKind::Parameter, span) };
            let id = self.tables.add_local(local);
            if own.is_some() && !(has_discards && name == "_") && !self.expose_local(id) {
                self.error(100, span, format!("two parameters are called `{name}`"));
            }
            id
        };
        lambda.parameters_for(target).iter().enumerate().map(declare).collect()
    }
}

fn too_many_trials(lambda: &UnboundLambda) -> Diagnostic {
    let message = format!("these nested lambdas can be read in more than {MOST_TRIALS} ways");
    Diagnostic::error(8078, lambda.arrow(), message).with_hint("give their parameters types")
}

type FilledReturns = rustc_hash::FxHashMap<PlaceholderId, StmtKind>;

/// Replaces the open `return` statements of one function.
struct FillReturns(FilledReturns);

impl VisitorMut for FillReturns {
    fn visit_expr(&mut self, _: &mut Expr) {}

    fn visit_function(&mut self, _: &mut Function) {}

    fn visit_stmt(&mut self, statement: &mut Stmt) {
        match &statement.kind {
            StmtKind::Return(Some(Expr { kind: ExprKind::Placeholder(id), .. }))
                if let Some(filled) = self.0.remove(id) =>
            {
                statement.kind = filled;
            }
            _ => self.walk_stmt(statement),
        }
    }
}
