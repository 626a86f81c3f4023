//! Lambdas and anonymous methods (§12.19).
//!
//! A lambda's body means nothing until its parameters have types, and those come from whichever delegate type it is
//! converted to. So [`UnboundLambda`] only remembers the syntax and the scope, and [`trial`] binds the body on demand.

mod trial;

use std::rc::Rc;

use rclr_syntax::{Diagnostic, Name, Span, ast};
pub(super) use trial::Returns;
use trial::Trials;

use super::{Binder, Context, Operand, ScopeId};
use crate::bound::{Expr, ExprKind, Function};
use crate::inference::target_signature;
use crate::{
    Accessibility, Compilation, Header, MethodId, MethodKind, Param, RefKind, Signature, SymbolFlags, TypeId,
    WellKnownType,
};

pub(crate) struct UnboundLambda {
    pub span: Span,
    pub explicit_return: Option<(RefKind, TypeId)>,
    source: Source,
    /// The parameters, if all their types are written.
    explicit: Option<Vec<Param>>,
    scope: ScopeId,
    context: Context,
    trials: Trials,
}

/// Binds the body of a made-up lambda, given reads of its parameters.
pub(super) type BodyBuilder = Rc<dyn Fn(&mut Binder<'_>, &[Expr]) -> Operand>;

enum Source {
    Written(&'static ast::Lambda),
    /// A clause of a query.
    Synthetic(Vec<(Name, Span)>, BodyBuilder),
}

impl UnboundLambda {
    fn syntax(&self) -> Option<&'static ast::Lambda> {
        if let Source::Written(syntax) = self.source { Some(syntax) } else { None }
    }

    /// How many parameters it has. `delegate { }` takes any number.
    pub fn arity(&self) -> Option<usize> {
        match &self.source {
            Source::Written(syntax) if syntax.form == ast::LambdaForm::DelegateWithoutParameters => None,
            Source::Written(syntax) => Some(syntax.parameters.len()),
            Source::Synthetic(names, _) => Some(names.len()),
        }
    }

    pub fn explicit_parameters(&self) -> Option<&[Param]> {
        self.explicit.as_deref()
    }

    pub fn is_async(&self) -> bool {
        self.has(ast::Modifiers::ASYNC)
    }

    /// The inferred return type `inferred`, for a delegate that returns `wanted`. An async lambda gives whichever kind
    /// of task is wanted, so its `Task<int>` may stand for a `ValueTask<int>`.
    pub fn adapt_result(&self, cx: &Compilation, inferred: TypeId, wanted: TypeId) -> TypeId {
        let is_adaptable = self.is_async() && self.explicit_return.is_none();
        match (cx.task_result(inferred), cx.awaited_type(wanted).filter(|_| is_adaptable), cx.def_of(wanted)) {
            (None, Some(result), _) if cx.is_void(result) => wanted,
            (Some(value), Some(result), Some(def)) if !cx.is_void(result) => cx.nested_type(wanted, def, &[value]),
            _ => inferred,
        }
    }

    fn has(&self, modifier: ast::Modifiers) -> bool {
        self.syntax().is_some_and(|syntax| syntax.modifiers.contains(modifier))
    }

    /// Where errors about the lambda as a whole point.
    fn arrow(&self) -> Span {
        self.syntax().map_or(self.span, |syntax| syntax.arrow)
    }
}

impl Binder<'_> {
    pub(super) fn bind_lambda(&mut self, syntax: &'static ast::Lambda, span: Span) -> Operand {
        if let Some(diagnostic) = faulty_parameter(syntax) {
            return self.fail_with(diagnostic).into();
        }
        let explicit: Option<Vec<_>> = (syntax.parameters.iter())
            .map(|param| {
                let ty = self.bind_type(param.ty.as_ref()?);
                Some(self.cx.declare_lambda_param(self.type_scope(), param, ty))
            })
            .collect();
        self.bind_local_defaults(explicit.as_deref().unwrap_or_default());
        let explicit_return = syntax
            .return_type
            .as_ref()
            .map(|it| (it.ref_kind, self.cx.bind_type(self.type_scope(), &it.ty, &mut self.diagnostics)));
        Operand::Lambda(Rc::new(UnboundLambda {
            explicit,
            explicit_return,
            ..self.unbound(Source::Written(syntax), span)
        }))
    }

    pub(super) fn synthetic_lambda(&mut self, parameters: Vec<(Name, Span)>, span: Span, body: BodyBuilder) -> Operand {
        Operand::Lambda(Rc::new(self.unbound(Source::Synthetic(parameters, body), span)))
    }

    fn unbound(&mut self, source: Source, span: Span) -> UnboundLambda {
        if !self.is_inside_lambda() {
            self.lambda_trials = 0;
        }
        let (scope, context) = (self.scope, self.context);
        UnboundLambda { span, explicit_return: None, source, explicit: None, scope, context, trials: Trials::default() }
    }

    /// Whether the lambda has the shape of the delegate type `to`, and its body binds for it without an error (§10.7.1).
    pub(super) fn lambda_converts(&mut self, lambda: &UnboundLambda, to: TypeId) -> bool {
        target_signature(self.cx, to).is_some_and(|target| {
            self.shape_mismatch(lambda, target, &String::new).is_none() && self.body_suits(lambda, target)
        })
    }

    pub(super) fn convert_lambda(&mut self, lambda: &UnboundLambda, to: TypeId) -> Expr {
        let cx = self.cx;
        if cx.is_well_known(to, WellKnownType::ExpressionT)
            || cx.is_well_known(to, WellKnownType::Expression)
            || cx.is_well_known(to, WellKnownType::LambdaExpression)
        {
            return self.fail_with(Diagnostic::unsupported(lambda.span, "expression trees"));
        }
        let Some(target) = target_signature(cx, to) else {
            return match self.is_base_of_delegates(to) {
                true => self.fail(8917, lambda.arrow(), "no delegate type can be inferred for this lambda"),
                false => self.fail(
                    1660,
                    lambda.arrow(),
                    format!("`{}` is not a delegate type, so a lambda cannot become one", cx.display(to)),
                ),
            };
        };
        if let Some(diagnostic) = self.shape_mismatch(lambda, target, &|| cx.display(to)) {
            return self.fail_with(diagnostic);
        }
        match self.finish_lambda(lambda, target) {
            Some(function) => {
                let function = Function { method: self.declare_lambda_method(lambda, target), ..function };
                Expr::new(ExprKind::Lambda(Box::new(function)), to, lambda.span)
            }
            None => self.bad(lambda.span),
        }
    }

    /// A lambda needs a symbol only to carry what reflection can see: attributes, default values and `params`.
    fn declare_lambda_method(&self, lambda: &UnboundLambda, target: &Signature) -> Option<MethodId> {
        let (cx, scope, syntax) = (self.cx, lambda.context.names, lambda.syntax()?);
        let is_decorated = |it: &ast::Parameter| it.is_params || it.default.is_some() || !it.attributes.is_empty();
        if syntax.attributes.is_empty() && !syntax.parameters.iter().any(is_decorated) {
            return None;
        }
        let inferred =
            syntax.parameters.iter().zip(&target.params).map(|(own, it)| cx.declare_lambda_param(scope, own, it.ty));
        let params = lambda.explicit.clone().unwrap_or_else(|| inferred.collect());
        let header =
            Header::synthesized(scope.ty?, "lambda", Accessibility::Private, SymbolFlags::empty(), lambda.span);
        let method = cx.new_method(header, MethodKind::Lambda, Vec::new());
        cx.set_signature(method, Signature { params, ..target.clone() });
        cx.attach_lambda_attributes(scope, &syntax.attributes, method);
        Some(method)
    }

    /// How the parameters or the result differ from the delegate's, whatever the body is.
    fn shape_mismatch(
        &self,
        lambda: &UnboundLambda,
        target: &Signature,
        name: &dyn Fn() -> String,
    ) -> Option<Diagnostic> {
        let (cx, arrow) = (self.cx, lambda.arrow());
        let error = |code, span, problem: &str| Some(Diagnostic::error(code, span, format!("`{}` {problem}", name())));
        match lambda.arity() {
            None if target.params.iter().any(|it| it.ref_kind == RefKind::Out) => {
                return error(1688, arrow, "has an `out` parameter, so the anonymous method must list its parameters");
            }
            None if lambda.is_async() && target.params.iter().any(|it| it.ref_kind.is_by_ref()) => {
                return error(1988, arrow, "takes a parameter by reference, which an async function cannot");
            }
            Some(arity) if arity != target.params.len() => {
                return error(1593, arrow, "has another number of parameters");
            }
            _ => {}
        }
        let written = lambda.syntax().map_or(&[][..], |syntax| &syntax.parameters);
        for (at, (own, wanted)) in written.iter().zip(&target.params).enumerate() {
            let ty = lambda.explicit.as_ref().map_or(wanted.ty, |explicit| explicit[at].ty);
            if !cx.is_identical(ty, wanted.ty) && !ty.is_error() && !wanted.ty.is_error() {
                return error(
                    1661,
                    arrow,
                    &format!("takes `{}` where the lambda takes `{}`", cx.display(wanted.ty), cx.display(ty)),
                );
            }
            match (own.ref_kind, wanted.ref_kind) {
                (own, wanted) if own == wanted => {}
                (RefKind::In | RefKind::RefReadonly, RefKind::Ref | RefKind::In | RefKind::RefReadonly) => {}
                (_, RefKind::None) => return error(1677, own.span, "takes this parameter by value"),
                (_, kind) => {
                    return error(1676, own.span, &format!("takes this parameter with `{}`", kind.prefix().trim_end()));
                }
            }
        }
        if let Some(unfit) = target.params.iter().find(|it| cx.is_pointer(it.ty) || cx.may_be_ref_struct(it.ty))
            && lambda.is_async()
        {
            let code = if cx.is_pointer(unfit.ty) { 4005 } else { 4012 };
            return error(code, arrow, &format!("takes a `{}`, which an async function cannot", cx.display(unfit.ty)));
        }
        let result = target.return_type;
        if let Some((ref_kind, ty)) = lambda.explicit_return
            && (ref_kind != target.return_ref || !cx.is_identical(ty, result))
        {
            return error(8934, arrow, "does not have the lambda's return type");
        }
        let may_be_async = cx.is_void(result) || result.is_error() || cx.awaited_type(result).is_some();
        if lambda.is_async() && !may_be_async {
            return error(4010, arrow, "returns neither `void` nor a task, as an `async` lambda must");
        }
        None
    }

    /// The signature of the lambda's natural type, which needs the types of all parameters.
    pub(super) fn lambda_signature(&mut self, lambda: &UnboundLambda) -> Option<Signature> {
        let params = lambda.explicit.clone().filter(|_| lambda.arity().is_some())?;
        let result = self.infer_lambda_result(lambda, &params);
        Some(Signature { return_ref: result.ref_kind, ..Signature::new(params, result.ty?) })
    }
}

/// The first mistake in how a lambda's parameters are written.
fn faulty_parameter(lambda: &ast::Lambda) -> Option<Diagnostic> {
    let has_types = lambda.parameters.iter().any(|it| it.ty.is_some());
    let is_method = lambda.form != ast::LambdaForm::Arrow;
    lambda.parameters.iter().find_map(|it| {
        let (code, message) = match &it.ty {
            None if has_types => (748, "either every parameter of a lambda has a type, or none has"),
            None if it.default.is_some() => (9098, "a parameter with a default value needs a type"),
            None if it.is_params => (9272, "a `params` parameter needs a type"),
            Some(ty) if ty.is_void() => (1536, "a parameter cannot be `void`"),
            _ if is_method && it.is_params => (1670, "an anonymous method cannot have `params`; a lambda can"),
            _ if is_method && it.default.is_some() => {
                (1065, "an anonymous method cannot have default values; a lambda can")
            }
            _ if it.ref_kind.is_by_ref() && lambda.modifiers.contains(ast::Modifiers::ASYNC) => {
                (1988, "an async lambda cannot take a parameter by reference")
            }
            _ => return None,
        };
        Some(Diagnostic::error(code, it.span, message))
    })
}
