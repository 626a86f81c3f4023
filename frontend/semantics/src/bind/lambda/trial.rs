//! Binding a lambda's body for one choice of types, and remembering the outcome.
//!
//! `items.Sum(x => x.Price)` tries its lambda against ten overloads. Without a memory, lambdas nested three deep would
//! be bound a thousand times. A body is first bound *open*, knowing only the parameter types, which is all that type
//! inference needs. An expression body is never bound again: its operand is merely converted to each return type. A
//! block is bound once more for each return type, since its `return` statements convert as they go.

use std::cell::RefCell;
use std::rc::Rc;

use rclr_syntax::{Diagnostic, Name, ast};

use super::{Source, UnboundLambda};
use crate::bind::{Binder, FunctionKind, FunctionState, LambdaResult, Operand, ScopeId};
use crate::bound::{Expr, Function, Local, LocalId, LocalKind, Stmt, StmtKind};
use crate::{Param, RefKind, Signature, TypeId, WellKnownType};

#[derive(Default)]
pub(super) struct Trials {
    open: RefCell<Vec<(Key, Rc<Open>)>>,
    closed: RefCell<Vec<(Key, Rc<Closed>)>>,
}

/// The parameter types, and for a closed body then the return type.
type Key = Vec<(RefKind, TypeId)>;

/// A body bound without a return type.
struct Open {
    parameters: Vec<LocalId>,
    result: LambdaResult,
    /// For an expression body: the variables that it declares, and their scope.
    variables: Option<(Vec<LocalId>, ScopeId)>,
    diagnostics: Vec<Diagnostic>,
}

/// A body bound in full.
struct Closed {
    function: Function,
    diagnostics: Vec<Diagnostic>,
}

fn remembered<T>(memory: &RefCell<Vec<(Key, Rc<T>)>>, key: Key, bind: impl FnOnce() -> T) -> Rc<T> {
    if let Some((_, known)) = memory.borrow().iter().find(|(known, _)| *known == key) {
        return known.clone();
    }
    let trial = Rc::new(bind());
    memory.borrow_mut().push((key, trial.clone()));
    trial
}

fn has_errors(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(Diagnostic::is_error)
}

impl UnboundLambda {
    /// Whether the body is an expression whose value does not depend on the return type.
    fn has_value_body(&self) -> bool {
        self.syntax()
            .is_none_or(|it| matches!(&it.body, ast::Body::Expr(value) if !matches!(value.kind, ast::ExprKind::Ref(_))))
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
        if !lambda.has_value_body() || target.return_ref.is_by_ref() {
            return !has_errors(&self.closed_body(lambda, target).diagnostics);
        }
        let open = self.open_body(lambda, &target.params);
        let wanted = self.value_type_for(lambda, target);
        !has_errors(&open.diagnostics)
            && match self.cx.is_void(wanted) {
                true => !has_errors(&self.closed_body(lambda, target).diagnostics),
                false => self.implicit_conversion(&open.result.values[0], wanted).is_some(),
            }
    }

    /// The lambda as a function with the target's signature. Reports what was found in its body.
    pub(super) fn finish_lambda(&mut self, lambda: &UnboundLambda, target: &Signature) -> Option<Function> {
        let closed = self.closed_body(lambda, target);
        self.diagnostics.extend_from_slice(&closed.diagnostics);
        (!has_errors(&closed.diagnostics)).then(|| closed.function.clone())
    }

    /// Reports the errors in a lambda's body, if it has had some however it was tried.
    pub(in crate::bind) fn report_lambda_errors(&mut self, lambda: &UnboundLambda) -> bool {
        if let Some(parameters) = lambda.explicit_parameters() {
            self.open_body(lambda, parameters);
        }
        let trials = lambda.trials.open.borrow();
        let always_fails = !trials.is_empty() && trials.iter().all(|(_, open)| has_errors(&open.diagnostics));
        if always_fails {
            self.diagnostics.extend_from_slice(&trials[0].1.diagnostics);
        }
        always_fails
    }

    /// The type that an expression body must convert to.
    fn value_type_for(&self, lambda: &UnboundLambda, target: &Signature) -> TypeId {
        let declared = target.return_type;
        self.awaited_result(declared).filter(|_| lambda.is_async()).unwrap_or(declared)
    }

    /// Runs `bind` in the lambda's function, as seen from `scope`, and keeps its diagnostics apart.
    fn in_lambda<R>(
        &mut self,
        lambda: &UnboundLambda,
        (scope, state): (ScopeId, FunctionState),
        bind: impl FnOnce(&mut Self) -> R,
    ) -> (R, FunctionState, Vec<Diagnostic>) {
        let outer = std::mem::replace(&mut self.scope, scope);
        let ((result, state), diagnostics) =
            self.speculate(|binder| binder.with_context(lambda.context, |binder| binder.in_function(state, bind)));
        self.scope = outer;
        (result, state, diagnostics)
    }

    fn open_body(&mut self, lambda: &UnboundLambda, target: &[Param]) -> Rc<Open> {
        remembered(&lambda.trials.open, lambda.key(target), || {
            let ((parameters, variables), state, diagnostics) =
                self.in_lambda(lambda, (lambda.scope, lambda.state(None)), |binder| {
                    let parameters = binder.declare_lambda_parameters(lambda, target);
                    let variables = binder.bind_open(lambda, &parameters);
                    (parameters, variables)
                });
            let ty = self.inferred_return_type(lambda, &state.returned);
            let result = LambdaResult { ty, ref_kind: state.return_ref, values: state.returned.into() };
            Open { parameters, result, variables, diagnostics }
        })
    }

    /// Collects what the body returns in `self.function`.
    fn bind_open(&mut self, lambda: &UnboundLambda, parameters: &[LocalId]) -> Option<(Vec<LocalId>, ScopeId)> {
        let ((value, scope), locals) = self.in_scope(|binder| {
            let value = match &lambda.source {
                Source::Written(ast::Lambda { body: ast::Body::Expr(value), .. }) if lambda.has_value_body() => {
                    Some(binder.bind_operand_or_throw(value))
                }
                Source::Written(syntax) => {
                    binder.bind_function_body(&syntax.body);
                    None
                }
                Source::Synthetic(_, build) => {
                    let read = |&id: &LocalId| Expr::local(id, binder.tables[id].ty, binder.tables[id].span);
                    let reads: Vec<_> = parameters.iter().map(read).collect();
                    Some(build(binder, &reads))
                }
            };
            (value, binder.scope)
        });
        self.function.returned.push(value?);
        Some((locals, scope))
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

    fn closed_body(&mut self, lambda: &UnboundLambda, target: &Signature) -> Rc<Closed> {
        let mut key = lambda.key(&target.params);
        key.push((target.return_ref, target.return_type));
        remembered(&lambda.trials.closed, key, || match lambda.syntax() {
            Some(syntax) if !lambda.has_value_body() || target.return_ref.is_by_ref() => {
                self.bind_closed(lambda, syntax, target)
            }
            _ => self.close_value_body(lambda, target),
        })
    }

    fn bind_closed(&mut self, lambda: &UnboundLambda, syntax: &'static ast::Lambda, target: &Signature) -> Closed {
        let (function, _, mut diagnostics) =
            self.in_lambda(lambda, (lambda.scope, lambda.state(Some(target))), |binder| {
                let parameters = binder.declare_lambda_parameters(lambda, &target.params);
                lambda.function(parameters, target, binder.bind_function_body(&syntax.body))
            });
        let needs_value = !self.cx.is_void(self.value_type_for(lambda, target));
        if needs_value && !has_errors(&diagnostics) && crate::flow::can_reach_end(self.cx, &self.tables, &function) {
            diagnostics.push(Diagnostic::error(1643, syntax.arrow, "this lambda can end without returning a value"));
        }
        Closed { function, diagnostics }
    }

    /// Converts the operand of an open expression body to the return type, or makes a statement of it.
    fn close_value_body(&mut self, lambda: &UnboundLambda, target: &Signature) -> Closed {
        let open = self.open_body(lambda, &target.params);
        let (mut locals, scope) = open.variables.clone().unwrap_or((Vec::new(), lambda.scope));
        let (value, wanted) = (open.result.values[0].clone(), self.value_type_for(lambda, target));
        let span = value.span();
        let outer_function = std::mem::replace(&mut self.function, lambda.state(Some(target)));
        let outer_scope = std::mem::replace(&mut self.scope, scope);
        let finish = |binder: &mut Self| match (value, lambda.syntax().map(|syntax| &syntax.body)) {
            (Operand::Throw(exception, _), _) => StmtKind::Throw(Some(*exception)),
            (value, Some(ast::Body::Expr(syntax))) if binder.cx.is_void(wanted) => {
                StmtKind::Expr(binder.use_as_statement(value, syntax))
            }
            (value, _) => StmtKind::Return(Some(binder.convert(value, wanted))),
        };
        let context = lambda.context.inside_function();
        let ((kind, late_locals), late) =
            self.speculate(|binder| binder.with_context(context, |binder| binder.in_scope(finish)));
        (self.function, self.scope) = (outer_function, outer_scope);
        locals.extend(late_locals);
        let code = Stmt::block(locals, vec![Stmt::new(kind, span)], span);
        Closed {
            function: lambda.function(open.parameters.clone(), target, code),
            diagnostics: [&open.diagnostics[..], &late].concat(),
        }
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
