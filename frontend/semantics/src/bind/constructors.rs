//! The code of a constructor (§15.11): field initializers, then the call of another constructor, then the body.

use rclr_syntax::{Span, ast};

use super::{Argument, Binder, Context, ScopeId, This};
use crate::bound::{Expr, ExprKind, LocalId, Stmt, StmtKind, Visitor};
use crate::{FieldId, InitialValue, Initializer, MethodId, TypeId};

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
        let clears = is_chained && arguments.is_empty() && cx.is_struct(own_type) && !self.has_parameterless_constructor(own_type);
        let copies_record = cx.is_class(own_type)
            && cx.is_record(own_type)
            && matches!(&cx.method_signature(method).params[..], [only] if only.ty == own_type);
        let (statements, locals) = self.in_scope(|binder| {
            let mut statements = Vec::from_iter(clears.then(|| binder.clear_this(own_type, span)));
            if (!is_chained || clears) && !copies_record {
                statements.extend(binder.bind_initializers(method, ScopeId::ROOT));
            }
            if !clears && !header.is_static() {
                let target = if is_chained { Some(own_type) } else { cx.base_type(own_type).filter(|_| cx.is_class(own_type)) };
                statements.extend(target.and_then(|target| binder.call_constructor(method, target, arguments, span)));
            }
            statements.extend(body.map(|body| binder.bind_function_body(body)));
            statements
        });
        let statements = if is_chained || header.is_static() { statements } else { self.with_fields_cleared(own_type, statements, span) };
        Stmt::block(locals, statements, body.map_or(header.span, ast::Body::span))
    }

    pub(super) fn bind_primary_constructor(&mut self, method: MethodId, arguments: &'static [ast::Argument], span: Span) -> Stmt {
        let (cx, own_type) = (self.cx, self.cx.self_type(self.cx.owner(method)));
        let mut statements = self.bind_initializers(method, self.scope);
        let base = cx.base_type(own_type).filter(|_| cx.is_class(own_type));
        let (call, locals) = self.in_scope(|binder| binder.call_constructor(method, base?, arguments, span));
        statements.extend(call);
        Stmt::block(locals, self.with_fields_cleared(own_type, statements, span), cx.header(method).span)
    }

    fn has_parameterless_constructor(&self, ty: TypeId) -> bool {
        self.cx.constructors(ty).any(|it| self.cx.signature(it).params.is_empty())
    }

    /// `base(arguments)` or `this(arguments)`.
    fn call_constructor(&mut self, caller: MethodId, target: TypeId, arguments: &'static [ast::Argument], span: Span) -> Option<Stmt> {
        let cx = self.cx;
        let (constructor, arguments) = self.with_context(Context { this: This::InConstructorInitializer, ..self.context }, |binder| {
            let arguments: Vec<Argument> = binder.bind_arguments(arguments);
            (!cx.has_error(target)).then(|| binder.resolve_constructor_through(target, None, arguments, span))?
        })?;
        if constructor.def == caller {
            self.error(516, span, "a constructor cannot call itself");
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
        let bind = |initializer: Initializer| {
            self.initialized = Some(initializer.field.into());
            let context = Context::new(initializer.scope, this);
            let (store, locals) = self.with_context(context, |binder| binder.in_scope(|binder| binder.bind_initializer(initializer)));
            let store = Expr { span: initializer.span, ..store }.into_stmt();
            if locals.is_empty() { store } else { Stmt::block(locals, vec![store], initializer.span) }
        };
        let statements = self.cx.initializers(self.cx.owner(constructor), is_static).into_iter().map(bind).collect();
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
            InitialValue::Expr(ast::Expr { kind: ast::ExprKind::Ref(variable), .. }) if signature.ref_kind.is_by_ref() => {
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

    /// A struct's constructor may be run on memory that holds an old value, and fields that it does not assign must
    /// end up zero. Most constructors plainly start by assigning them all; the others start by clearing `this`.
    fn with_fields_cleared(&self, ty: TypeId, mut statements: Vec<Stmt>, span: Span) -> Vec<Stmt> {
        if self.cx.is_struct(ty) {
            let mut assigned = Vec::new();
            self.leading_assignments(&statements, &mut assigned);
            if self.cx.inline_array(ty).is_some() || self.cx.instance_fields(ty).any(|field| !assigned.contains(&field.def)) {
                statements.insert(0, self.clear_this(ty, span.first_byte()));
            }
        }
        statements
    }

    /// Collects the fields that are assigned before anything else is done with `this`. False once something is.
    fn leading_assignments(&self, statements: &[Stmt], assigned: &mut Vec<FieldId>) -> bool {
        statements.iter().all(|statement| match &statement.kind {
            StmtKind::Block { statements, .. } => self.leading_assignments(statements, assigned),
            StmtKind::Expr(Expr { kind: ExprKind::Assign { target, value } | ExprKind::RefAssign { target, value }, .. })
                if let Some(field) = self.own_field(target) =>
            {
                let is_independent = !MayLeave::in_expr(value);
                assigned.extend(is_independent.then_some(field));
                is_independent
            }
            _ => !MayLeave::in_stmt(statement),
        })
    }

    /// The field of `this` that an assignment to `target` stores in directly.
    fn own_field(&self, target: &Expr) -> Option<FieldId> {
        let is_automatic = |setter: crate::MethodRef| matches!(self.cx.method_code(setter.def), crate::MethodCode::Synthesized(_));
        let (receiver, field) = match &target.kind {
            ExprKind::Field { receiver, field } => (receiver.as_deref()?, field.def),
            ExprKind::Property(access) if access.setter.is_none_or(is_automatic) => {
                (access.receiver.as_ref()?, self.cx.property(access.property.def).backing_field?)
            }
            _ => return None,
        };
        matches!(receiver.kind, ExprKind::This).then_some(field)
    }
}

/// Finds code that uses `this`, or that may skip the statements after it without an exception.
#[derive(Default)]
struct MayLeave(bool);

impl MayLeave {
    fn in_expr(expr: &Expr) -> bool {
        let mut finder = Self::default();
        finder.visit_expr(expr);
        finder.0
    }

    fn in_stmt(statement: &Stmt) -> bool {
        let mut finder = Self::default();
        finder.visit_stmt(statement);
        finder.0
    }
}

impl Visitor for MayLeave {
    fn visit_expr(&mut self, expr: &Expr) {
        self.0 |= matches!(expr.kind, ExprKind::This);
        self.walk_expr(expr);
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        self.0 |= matches!(statement.kind, StmtKind::Return(_) | StmtKind::Goto(_));
        self.walk_stmt(statement);
    }
}
