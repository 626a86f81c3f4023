//! The code of a constructor (§15.11): field initializers, then the call of another constructor, then the body.

use rclr_syntax::{Span, ast};

use super::{Argument, Binder, Context, ScopeId, This};
use crate::bound::{Expr, ExprKind, LocalId, Stmt};
use crate::{Compilation, InitialValue, Initializer, MethodId, SpecialType, TypeId};

impl Binder<'_> {
    pub(super) fn bind_constructor(
        &mut self,
        method: MethodId,
        initializer: Option<&'static ast::ConstructorInitializer>,
        body: Option<&'static ast::Body>,
    ) -> Stmt {
        let (cx, header) = (self.cx, self.cx.header(method));
        let own_type = cx.self_type(cx.owner(method));
        let span = initializer.map_or(header.span, |it| it.span);
        let arguments = initializer.map_or(&[][..], |it| &it.arguments);
        let is_chained = initializer.is_some_and(|it| !it.is_base);
        // In a struct that declares no such constructor, `this()` only clears the fields.
        let clears = is_chained
            && arguments.is_empty()
            && cx.is_struct(own_type)
            && !self.has_parameterless_constructor(own_type);
        if clears && cx.primary_constructor(cx.owner(method)).is_some() {
            self.error(8982, span, "this must call the primary constructor, or another that the struct declares");
        }
        let (statements, locals) = self.in_scope(|binder| {
            let mut statements = Vec::from_iter(clears.then(|| binder.clear_this(own_type, span)));
            if (!is_chained || clears) && !cx.is_copy_constructor(method) {
                statements.extend(binder.bind_initializers(method, ScopeId::ROOT));
            }
            if !clears && !header.is_static() {
                let target =
                    if is_chained { Some(own_type) } else { cx.base_type(own_type).filter(|_| cx.is_class(own_type)) };
                statements.extend(target.and_then(|target| binder.call_constructor(method, target, arguments, span)));
            }
            statements.extend(body.map(|body| binder.bind_function_body(body)));
            statements
        });
        Stmt::block(locals, statements, body.map_or(header.span, ast::Body::span))
    }

    pub(super) fn bind_primary_constructor(
        &mut self,
        method: MethodId,
        arguments: &'static [ast::Argument],
        span: Span,
    ) -> Stmt {
        let (cx, own_type) = (self.cx, self.cx.self_type(self.cx.owner(method)));
        let mut statements = self.bind_initializers(method, self.scope);
        let base = cx.base_type(own_type).filter(|_| cx.is_class(own_type));
        let (call, locals) = self.in_scope(|binder| binder.call_constructor(method, base?, arguments, span));
        statements.extend(call);
        Stmt::block(locals, statements, cx.header(method).span)
    }

    fn has_parameterless_constructor(&self, ty: TypeId) -> bool {
        self.cx.constructors(ty).any(|it| self.cx.signature(it).params.is_empty())
    }

    /// `base(arguments)` or `this(arguments)`.
    fn call_constructor(
        &mut self,
        caller: MethodId,
        target: TypeId,
        arguments: &'static [ast::Argument],
        span: Span,
    ) -> Option<Stmt> {
        let cx = self.cx;
        let (constructor, arguments) =
            self.with_context(Context { this: This::InConstructorInitializer, ..self.context }, |binder| {
                let arguments: Vec<Argument> = binder.bind_arguments(arguments);
                (!cx.has_error(target)).then(|| binder.resolve_constructor_through(target, None, arguments, span))?
            })?;
        if let Some((code, message)) = chaining_violation(cx, caller, constructor.def) {
            self.error(code, span, message);
        }
        if cx.sets_required_members(constructor.def) && !cx.sets_required_members(caller) {
            self.error(9039, span, "this calls a constructor that has `[SetsRequiredMembers]`, so it needs that too");
        }
        Some(self.call_on_this(constructor, arguments, span))
    }

    /// The initializers see the locals of `scope`: only a primary constructor's parameters are among those.
    fn bind_initializers(&mut self, constructor: MethodId, scope: ScopeId) -> Vec<Stmt> {
        let is_static = self.cx.header(constructor).is_static();
        let this = if is_static { This::Static } else { This::InFieldInitializer };
        let outer = std::mem::replace(&mut self.scope, scope);
        let initializers = self.cx.initializers(self.cx.owner(constructor), is_static);
        let bind = |initializer: Initializer| {
            self.initialized = Some(initializer.field.into());
            let context = Context::new(initializer.scope, this);
            let (store, locals) =
                self.with_context(context, |binder| binder.in_scope(|binder| binder.bind_initializer(initializer)));
            let store = Expr { span: initializer.span, ..store }.into_stmt();
            if locals.is_empty() { store } else { Stmt::block(locals, vec![store], initializer.span) }
        };
        let statements = initializers.into_iter().map(bind).collect();
        (self.scope, self.initialized) = (outer, None);
        statements
    }

    fn bind_initializer(&mut self, Initializer { field, value, span, .. }: Initializer) -> Expr {
        let cx = self.cx;
        let (signature, field) = (cx.field_signature(field), cx.field_ref(field));
        let receiver = (!cx.header(field.def).is_static()).then(|| Expr::new(ExprKind::This, field.owner, span));
        let target = Expr::field(receiver, field, signature.ty, span);
        match value {
            InitialValue::Parameter(position) => {
                let parameter = LocalId(position as u32);
                target.assign(Expr::local(parameter, self.tables[parameter].ty, span))
            }
            InitialValue::Expr(ast::Expr { kind: ast::ExprKind::Ref(variable), .. })
                if signature.ref_kind.is_by_ref() =>
            {
                let variable = self.bind_reference(variable, signature.ref_kind);
                self.has_exact_type(&variable, signature.ty, 8173);
                target.assign_ref(variable)
            }
            InitialValue::Expr(value) => target.assign(self.bind_variable_initializer(value, signature.ty)),
        }
    }

    fn clear_this(&self, ty: TypeId, span: Span) -> Stmt {
        Expr::new(ExprKind::This, ty, span).assign(Expr::new(ExprKind::Default, ty, span)).into_stmt()
    }
}

/// What is wrong with `caller` starting with a call of `callee`. Notes the call, so as to find a circle once it closes.
fn chaining_violation(cx: &Compilation, caller: MethodId, callee: MethodId) -> Option<(u16, &'static str)> {
    let mut chains = cx.declarations.chained_constructors.borrow_mut();
    if caller == callee {
        return Some((516, "a constructor cannot call itself"));
    } else if std::iter::successors(Some(callee), |next| chains.get(next).copied()).any(|next| next == caller) {
        return Some((768, "a constructor cannot call itself, even by way of others"));
    }
    chains.insert(caller, callee);
    let is_root = cx.def_is_special(cx.owner(callee), SpecialType::Object);
    let copies_base = cx.owner(callee) != cx.owner(caller) && (is_root || cx.is_copy_constructor(callee));
    (cx.is_copy_constructor(caller) && !copies_base)
        .then_some((8868, "a record's copy constructor must call that of its base record"))
}
