//! The ways into the binder: a method's body, a constant's value, a parameter's default value.

use rclr_syntax::{Span, ast};

use super::{Binder, Context, FunctionKind, FunctionState, Operand, This};
use crate::bound::{Body, Expr, ExprKind, Function, Local, LocalId, LocalKind, Stmt, StmtKind, Try};
use crate::{
    Compilation, Constant, Member, MethodCode, MethodId, MethodKind, Param, ParamFlags, Scope, SymbolFlags, TypeId,
};

pub(crate) fn bind_body(cx: &Compilation, method: MethodId) -> Body {
    let (header, signature) = (cx.header(method), cx.method_signature(method));
    let (return_type, return_ref) = (signature.return_type, signature.return_ref);
    let (is_static, is_async) = (header.is_static(), header.has(SymbolFlags::ASYNC));
    let this = if is_static { This::Static } else { This::Available };
    let mut binder = Binder::new(cx, Some(method.into()), Context::new(cx.member_scope(method.into()), this));
    binder.function =
        FunctionState { is_async, ..FunctionState::new(FunctionKind::Method, Some(return_type), return_ref) };
    let ((parameters, code), _) = binder.in_scope(|binder| {
        let parameters = binder.declare_parameters(&signature.params);
        (parameters, binder.bind_code(method))
    });
    let yields = binder.check_iterator(&parameters, header.span);
    let span = header.span;
    let function =
        Function { method: Some(method), parameters, return_type, return_ref, is_async, is_static, yields, code, span };
    binder.check_pointers_to_captured_locals();
    cx.report_all(binder.diagnostics);
    Body { tables: binder.tables, function }
}

/// The value of a constant or an enum member, converted to `target`. `None` after an error.
pub(crate) fn bind_constant(
    cx: &Compilation,
    scope: Scope,
    user: Option<Member>,
    syntax: &'static ast::Expr,
    target: TypeId,
) -> Option<(TypeId, Constant)> {
    with_binder(cx, scope, user, |binder| {
        let operand = match syntax.kind {
            ast::ExprKind::ArrayInitializer(_) => binder.bind_array_initializer(syntax, target).into(),
            _ => binder.bind_operand(syntax),
        };
        let was_constant = operand.constant().is_some();
        let value = binder.convert(operand, target);
        match value.constant {
            None if value.ty.is_error() => {}
            None if was_constant && cx.is_reference_type(target) => {
                binder.error(134, syntax.span, format!("a constant of type `{}` can only be null", cx.display(target)));
            }
            None => binder.error(133, syntax.span, "this must be a constant, known when the program is compiled"),
            Some(_) => {}
        }
        Some((value.ty, value.constant?))
    })
}

/// The default value of a parameter of type `ty`, in the form that [`Compilation::default_value`] gives.
pub(crate) fn bind_default_value(
    cx: &Compilation,
    scope: Scope,
    syntax: &'static ast::Parameter,
    ty: TypeId,
) -> Option<Constant> {
    with_binder(cx, scope, None, |binder| binder.default_value(syntax, ty))
}

impl Binder<'_> {
    /// Binds the default values of a local function or a lambda here, where the local constants are in scope.
    pub(super) fn bind_local_defaults(&mut self, params: &[crate::Param]) {
        for param in params {
            if let Some(syntax) = self.cx.take_unbound_default(param.id) {
                self.cx.set_default_value(param.id, self.default_value(syntax, param.ty));
            }
        }
    }

    fn default_value(&mut self, syntax: &'static ast::Parameter, ty: TypeId) -> Option<Constant> {
        let (cx, default) = (self.cx, syntax.default.as_ref()?);
        let operand = self.bind_operand(default);
        if self.implicit_conversion(&operand, ty).is_none_or(|kind| kind.is_user_defined()) {
            let message =
                format!("{} is no default value for a parameter of type `{}`", self.describe(&operand), cx.display(ty));
            self.error(1750, syntax.name.span, message);
            return None;
        }
        let is_constant =
            operand.constant().is_some() || matches!(&operand, Operand::Interpolated(text) if text.constant);
        let converted = self.convert(operand, ty);
        let value = match &converted.kind {
            ExprKind::Convert { operand, conversion: crate::bound::Conversion::Wrap, .. } => operand,
            _ => &converted,
        };
        match (&value.kind, &value.constant) {
            (_, Some(constant)) => return Some(constant.clone()),
            (ExprKind::Default, _) if value.ty == ty || !cx.is_nullable(ty) => return Some(Constant::Null),
            _ if value.ty.is_error() => {}
            _ if is_constant => {
                self.error(1763, syntax.name.span, format!("the default of a `{}` can only be null", cx.display(ty)))
            }
            _ => self.error(1736, default.span, "a default value must be a constant, `default` or a struct's `new()`"),
        }
        None
    }
}

/// Runs `bind` for an expression that is outside any method, and reports what it finds.
pub(super) fn with_binder<R>(
    cx: &Compilation,
    scope: Scope,
    user: Option<Member>,
    bind: impl FnOnce(&mut Binder) -> R,
) -> R {
    let mut binder = Binder::new(cx, user, Context::new(scope, This::Static));
    let result = bind(&mut binder);
    cx.report_all(binder.diagnostics);
    result
}

impl Binder<'_> {
    pub(super) fn declare_parameters(&mut self, params: &[Param]) -> Vec<LocalId> {
        let declare = |param: &Param| {
            let span = self.cx.param(param.id).span;
            let name = self.implemented_name(param, span);
            let local = Local::new(name, param.ty, LocalKind::Parameter, span);
            let is_scoped = param.flags.contains(ParamFlags::SCOPED);
            let id = self.tables.add_local(Local { ref_kind: param.ref_kind, is_scoped, ..local });
            self.expose_local(id);
            id
        };
        params.iter().map(declare).collect()
    }

    /// Callers of a partial member use the names in its definition, which its implementation need not repeat.
    fn implemented_name(&self, param: &Param, span: Span) -> rclr_syntax::Name {
        let cx = self.cx;
        let member = self.member.map(|it| it.as_method().and_then(|it| cx.method(it).associated.get()).unwrap_or(it));
        let syntax = member.filter(|&it| cx.header(it).has(SymbolFlags::PARTIAL)).and_then(|it| cx.member_syntax(it));
        let written = match syntax.map(|it| &it.kind) {
            Some(ast::MemberKind::Method(ast::Method { parameters, .. }))
            | Some(ast::MemberKind::Constructor(ast::Constructor { parameters, .. }))
            | Some(ast::MemberKind::Property(ast::Property { parameters: Some(parameters), .. })) => &parameters[..],
            _ => &[],
        };
        written.iter().find(|it| it.span.contains(span)).map_or(param.name, |it| it.name.name)
    }

    fn bind_code(&mut self, method: MethodId) -> Stmt {
        let span = self.cx.header(method).span;
        match self.cx.method_code(method) {
            MethodCode::Body(body) if self.member_kind() == Some(MethodKind::Destructor) => {
                self.bind_finalizer(method, body)
            }
            MethodCode::Body(body) => self.bind_function_body(body),
            MethodCode::Constructor { initializer, body } => self.bind_constructor(method, initializer, body),
            MethodCode::PrimaryConstructor { base_arguments, base_span } => {
                self.bind_primary_constructor(method, base_arguments.unwrap_or_default(), base_span)
            }
            MethodCode::TopLevel(statements) => self.bind_top_level(statements, span),
            MethodCode::None | MethodCode::Synthesized(_) => Stmt::empty(span),
        }
    }

    fn bind_top_level(&mut self, statements: &'static [ast::Stmt], span: Span) -> Stmt {
        let span = statements.first().zip(statements.last()).map_or(span, |(first, last)| first.span.to(last.span));
        self.bind_statements(statements, span)
    }

    /// A finalizer always goes on to that of its base class.
    fn bind_finalizer(&mut self, method: MethodId, syntax: &'static ast::Body) -> Stmt {
        let (cx, span) = (self.cx, syntax.span());
        let body = self.bind_function_body(syntax);
        let mut bases = cx.self_and_bases(cx.self_type(cx.owner(method))).skip(1);
        let is_finalizer =
            |it: &crate::MethodRef| cx.header(it.def).is_dispatched() && cx.signature(*it).params.is_empty();
        let Some(inherited) = bases.find_map(|base| cx.methods_named(base, "Finalize").find(is_finalizer)) else {
            return body;
        };
        let finally = Some(self.call_on_this(inherited, Vec::new(), span.last_byte()));
        Stmt::new(StmtKind::Try(Box::new(Try { body, catches: Vec::new(), finally })), span)
    }

    /// A call of exactly `method` on the current object.
    pub(super) fn call_on_this(
        &self,
        method: crate::MethodRef,
        arguments: Vec<crate::bound::Argument>,
        span: Span,
    ) -> Stmt {
        let receiver = Some(Expr::new(ExprKind::This, method.owner, span));
        let call = crate::bound::Call { receiver, method, arguments, dispatch: crate::bound::Dispatch::Direct };
        Expr::new(ExprKind::Call(Box::new(call)), self.cx.void(), span).into_stmt()
    }
}
