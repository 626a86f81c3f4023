//! The bodies of functions, and local functions (§13.6.4).

use rclr_syntax::{Diagnostic, Span, ast};

use crate::bind::scope::LocalName;
use crate::bind::{Binder, Context, FunctionKind, FunctionState};
use crate::bound::*;
use crate::{MethodId, Param, SymbolFlags, TypeId, WellKnownType};

impl Binder<'_> {
    /// Binds the body of the function that `self.function` describes, whose parameters are in scope.
    pub(crate) fn bind_function_body(&mut self, body: &'static ast::Body) -> Stmt {
        match body {
            ast::Body::Block(block) => {
                self.function.is_iterator =
                    self.function.kind != FunctionKind::Lambda && block.statements.iter().any(yields);
                // An iterator's body is safe code, wherever it is declared.
                let is_unsafe = self.context.is_unsafe && !self.function.is_iterator;
                self.with_context(Context { is_unsafe, ..self.context }, |binder| binder.bind_block(block))
            }
            ast::Body::Expr(value) => {
                let (kind, locals) = self.in_scope(|binder| binder.bind_expression_body(value));
                Stmt::block(locals, vec![Stmt::new(kind, value.span)], value.span)
            }
        }
    }

    /// `=> value` is `return value;`, or just `value;` in a function without a result.
    fn bind_expression_body(&mut self, value: &'static ast::Expr) -> StmtKind {
        match (&value.kind, self.returned_type()) {
            (ast::ExprKind::Throw(exception), _) => StmtKind::Throw(Some(self.bind_exception(exception))),
            (_, Some(ty)) if self.cx.is_void(ty) => StmtKind::Expr(self.bind_statement_expression(value)),
            _ => self.bind_return(Some(value), value.span),
        }
    }

    /// The element type, if the function is an iterator. `span` is its name.
    pub(crate) fn check_iterator(&mut self, parameters: &[LocalId], span: Span) -> Option<TypeId> {
        let cx = self.cx;
        let declared = self.function.return_type.filter(|_| self.function.is_iterator || self.is_async_stream())?;
        let element = self.yielded_type();
        if !self.function.is_iterator {
            let message = format!("an async function that returns `{}` needs a `yield`", cx.display(declared));
            let is_explained = self.diagnostics.iter().any(Diagnostic::is_error);
            self.diagnostics.extend((!is_explained).then(|| Diagnostic::error(8419, span, message)));
        } else if element.is_some_and(|ty| cx.may_be_ref_struct(ty)) {
            self.error(9267, span, "an iterator cannot give ref structs");
        } else if self.function.return_ref.is_by_ref() {
            self.error(8154, span, "an iterator cannot return by reference");
        } else if element.is_none() && !declared.is_error() {
            self.error(
                1624,
                span,
                format!(
                    "a function with `yield` must return an enumerable or an enumerator, not `{}`",
                    cx.display(declared)
                ),
            );
        } else if self.is_stream(declared) && !self.function.is_async {
            self.error(8403, span, format!("an iterator that returns `{}` must be `async`", cx.display(declared)));
        }
        for &parameter in parameters {
            let Local { ty, ref_kind, span, .. } = *self.local(parameter);
            if ref_kind.is_by_ref() {
                self.error(1623, span, "an iterator cannot take a parameter by reference");
            } else if cx.is_pointer(ty) {
                self.error(1637, span, "an iterator cannot take a pointer");
            }
        }
        Some(element.unwrap_or(TypeId::ERROR))
    }

    fn is_stream(&self, ty: TypeId) -> bool {
        [WellKnownType::IAsyncEnumerable, WellKnownType::IAsyncEnumerator]
            .into_iter()
            .any(|known| self.cx.is_well_known(ty, known))
    }

    pub(super) fn is_async_stream(&self) -> bool {
        self.function.is_async && self.function.return_type.is_some_and(|ty| self.is_stream(ty))
    }

    pub(super) fn declare_function(&mut self, member: &'static ast::Member) {
        let ast::MemberKind::Method(syntax) = &member.kind else { return };
        let method = self.cx.declare_local_function(self.type_scope(), member, &mut self.diagnostics);
        self.declare_local_function(syntax.name.name, syntax.name.span, method);
    }

    pub(super) fn bind_local_function(&mut self, member: &'static ast::Member) -> StmtKind {
        if let ast::MemberKind::Method(ast::Method { name, body: Some(body), .. }) = &member.kind
            && let Some((LocalName::Function(method), _)) = self.find_local(name.name)
            && self.cx.header(method).span == name.span
        {
            return StmtKind::LocalFunction(Box::new(self.bind_local_function_body(method, body, member.span)));
        }
        Stmt::empty(member.span).kind
    }

    /// Binds a local function's default values where it is declared, which may be after its first call.
    pub(crate) fn bind_function_defaults(&mut self, method: MethodId) {
        let cx = self.cx;
        let (header, params) = (cx.header(method), &cx.method_signature(method).params);
        let unbound = |param: &Param| param.is_optional() && cx.param(param.id).default_value.get().is_none();
        if params.iter().any(unbound) && !self.context.in_nameof {
            let context = Context { names: cx.member_scope(method.into()), ..self.context };
            let bind = |binder: &mut Self| binder.with_context(context, |binder| binder.bind_local_defaults(params));
            cx.report_all(self.speculate(|binder| binder.ahead_in_block(header.name, header.span, bind)).1);
        }
    }

    fn bind_local_function_body(&mut self, method: MethodId, body: &'static ast::Body, span: Span) -> Function {
        let cx = self.cx;
        let (header, signature) = (cx.header(method), cx.method_signature(method));
        self.bind_function_defaults(method);
        let (is_async, is_static) = (header.has(SymbolFlags::ASYNC), header.is_static());
        let (return_type, return_ref) = (signature.return_type, signature.return_ref);
        let state = FunctionState {
            is_async,
            is_static,
            ..FunctionState::new(FunctionKind::LocalFunction, Some(return_type), return_ref)
        };
        let names = cx.member_scope(method.into());
        let context = Context { names, is_unsafe: names.is_unsafe, ..self.context };
        let bind = |binder: &mut Self| {
            let parameters = binder.declare_parameters(&signature.params);
            let code = binder.bind_function_body(body);
            let yields = binder.check_iterator(&parameters, header.span);
            Function {
                method: Some(method),
                parameters,
                return_type,
                return_ref,
                is_async,
                is_static,
                yields,
                code,
                span,
            }
        };
        self.with_context(context, |binder| binder.in_function(state, bind)).0
    }
}

/// Whether there is a `yield` in `statement`, outside any nested function.
fn yields(statement: &ast::Stmt) -> bool {
    use ast::StmtKind::*;
    let in_block = |block: &ast::Block| block.statements.iter().any(yields);
    with_stack(|| match &statement.kind {
        YieldReturn(_) | YieldBreak => true,
        Block(block) | Checked { block, .. } | Unsafe(block) => in_block(block),
        Labeled { body, .. } | While { body, .. } | Do { body, .. } => yields(body),
        Lock { body, .. } | Using { body, .. } | Fixed { body, .. } => yields(body),
        If { then, otherwise, .. } => yields(then) || otherwise.as_deref().is_some_and(yields),
        Switch { sections, .. } => sections.iter().flat_map(|section| &section.statements).any(yields),
        For(header) => yields(&header.body),
        Foreach(header) => yields(&header.body),
        Try { block, catches, finally } => {
            [block].into_iter().chain(catches.iter().map(|catch| &catch.block)).chain(finally).any(in_block)
        }
        _ => false,
    })
}
