//! Declarations of local variables and constants (§13.6).

use rclr_syntax::{Span, ast};

use crate::bind::{Binder, Operand};
use crate::bound::*;
use crate::{RefKind, TypeId};

impl Binder<'_> {
    pub(super) fn reserve_declarators(&mut self, declaration: &ast::LocalDeclaration) {
        for declarator in &declaration.declarators {
            self.reserve_local(declarator.name.name, declarator.name.span);
        }
    }

    pub(super) fn bind_local_declaration(
        &mut self,
        declaration: &'static ast::LocalDeclaration,
        span: Span,
        out: &mut Vec<Stmt>,
    ) {
        for (local, value) in self.bind_declarators(declaration, LocalKind::Variable) {
            let Some(value) = value else { continue };
            let Local { ty, span: name_span, ref_kind, .. } = *self.local(local);
            let target = Expr::local(local, ty, name_span);
            let assignment = if ref_kind.is_by_ref() { target.assign_ref(value) } else { target.assign(value) };
            let span = if declaration.declarators.len() == 1 { span } else { name_span.to(assignment.span) };
            out.push(Stmt::new(StmtKind::Expr(assignment), span));
        }
    }

    /// Declares each variable, and gives it with its initial value.
    pub(super) fn bind_declarators(
        &mut self,
        declaration: &'static ast::LocalDeclaration,
        kind: LocalKind,
    ) -> Vec<(LocalId, Option<Expr>)> {
        let declared = self.bind_variable_type(&declaration.ty);
        if declared.is_none() && declaration.declarators.len() > 1 {
            self.error(819, declaration.span, "`var` declares one variable at a time");
        }
        let bind = |declarator: &'static ast::Declarator| {
            // A variable is in scope in its own initializer, but `var` cannot be used before its type is known.
            let early = declared.map(|ty| self.declare_variable(declarator.name, ty, kind));
            let value = self.bind_initial_value(declarator, declaration.ref_kind, declared);
            let ty = declared.or(value.as_ref().map(|value| value.ty)).unwrap_or(TypeId::ERROR);
            let local = early.unwrap_or_else(|| self.declare_variable(declarator.name, ty, kind));
            self.qualify_local(local, declaration.ref_kind, declaration.is_scoped);
            (local, value)
        };
        declaration.declarators.iter().map(bind).collect()
    }

    /// The type of a new variable; none for `var`.
    pub(crate) fn bind_variable_type(&mut self, syntax: &'static ast::Type) -> Option<TypeId> {
        if self.is_var(syntax) {
            return None;
        }
        let ty = self.bind_type(syntax);
        if self.cx.is_void(ty) {
            self.error(1547, syntax.span, "a variable cannot have the type `void`");
        } else if self.cx.is_static_class(ty) {
            self.error(
                723,
                syntax.span,
                format!("`{}` is a static class, so no variable can hold one", self.cx.display(ty)),
            );
        } else {
            return Some(ty);
        }
        Some(TypeId::ERROR)
    }

    pub(super) fn qualify_local(&mut self, id: LocalId, ref_kind: RefKind, is_scoped: bool) {
        let local = self.local_mut(id);
        (local.ref_kind, local.is_scoped) = (ref_kind, is_scoped);
        let (ty, span) = (local.ty, local.span);
        if is_scoped && !ref_kind.is_by_ref() && !ty.is_error() && !self.cx.may_be_ref_struct(ty) {
            self.error(9048, span, "only a reference or a ref struct can be `scoped`");
        }
    }

    fn bind_initial_value(
        &mut self,
        declarator: &'static ast::Declarator,
        ref_kind: RefKind,
        declared: Option<TypeId>,
    ) -> Option<Expr> {
        let span = declarator.span;
        let Some(initializer) = &declarator.initializer else {
            return match declared {
                None => Some(self.fail(818, span, "`var` takes its type from an initial value, and there is none")),
                Some(_) if ref_kind.is_by_ref() => {
                    Some(self.fail(8174, span, "a `ref` variable must be given something to refer to"))
                }
                Some(_) => None,
            };
        };
        Some(match (&initializer.kind, ref_kind.is_by_ref(), declared) {
            (ast::ExprKind::Ref(variable), true, _) => {
                let variable = self.bind_reference(variable, ref_kind);
                self.has_exact_type(&variable, declared.unwrap_or(variable.ty), 8173);
                variable
            }
            (ast::ExprKind::Ref(_), false, _) => {
                self.fail(8171, span, "only a `ref` variable can be initialized with `ref`")
            }
            (_, true, _) => self.fail(8172, span, "a `ref` variable needs `ref` before its initial value"),
            (_, false, Some(ty)) => self.bind_variable_initializer(initializer, ty),
            (_, false, None) => self.bind_inferred_initializer(initializer, span),
        })
    }

    /// The initial value of a local or a field, which may be an array initializer.
    pub(crate) fn bind_variable_initializer(&mut self, initializer: &'static ast::Expr, ty: TypeId) -> Expr {
        match initializer.kind {
            ast::ExprKind::ArrayInitializer(_) => self.bind_array_initializer(initializer, ty),
            _ => self.bind_converted(initializer, ty),
        }
    }

    fn bind_inferred_initializer(&mut self, initializer: &'static ast::Expr, span: Span) -> Expr {
        if matches!(initializer.kind, ast::ExprKind::ArrayInitializer(_)) {
            return self.fail(820, span, "`var` cannot take a type from `{ ... }`; write `new[] { ... }`");
        }
        let operand = self.bind_operand(initializer);
        let is_typeless = match &operand {
            Operand::Null(_) | Operand::Tuple(_) | Operand::AddressOfGroup(_) => operand.ty(self.cx).is_none(),
            _ => operand.ty(self.cx).is_some_and(|ty| self.cx.is_void(ty)),
        };
        match operand {
            _ if self.report_unliftable(&operand) => self.bad(span),
            _ if is_typeless && !operand.is_error(self.cx) => {
                self.fail(815, span, format!("`var` cannot take a type from {}", self.describe(&operand)))
            }
            // As the whole initializer of a `var`, and only there, `stackalloc` gives a pointer.
            Operand::StackAlloc(unbound) if matches!(initializer.kind, ast::ExprKind::StackAlloc(_)) => {
                let pointer = self.cx.pointer_to(unbound.element_type);
                self.convert_stackalloc(*unbound, pointer)
            }
            _ => self.natural(operand),
        }
    }

    pub(in crate::bind) fn bind_constant_declaration(&mut self, declaration: &'static ast::LocalDeclaration) {
        let declared = self.bind_variable_type(&declaration.ty);
        let mut ty = declared.unwrap_or(TypeId::ERROR);
        let is_simple =
            self.cx.special_type(self.cx.strip_enum(ty)).is_some_and(|ty| ty.is_primitive() || ty.is_numeric());
        if declared.is_none() {
            self.error(822, declaration.span, "a constant needs its type spelled out, not `var`");
        } else if !ty.is_error() && !is_simple && (!self.cx.is_reference_type(ty) || self.cx.is_type_param(ty)) {
            self.error(283, declaration.ty.span, format!("there are no constants of type `{}`", self.cx.display(ty)));
            ty = TypeId::ERROR;
        }
        for declarator in &declaration.declarators {
            let name = declarator.name;
            let value =
                declarator.initializer.as_ref().map(|initializer| self.bind_variable_initializer(initializer, ty));
            match &value {
                None => self.error(145, name.span, format!("the constant `{}` needs a value", name.name)),
                Some(value) if value.constant.is_some() || value.ty.is_error() => {}
                Some(value)
                    if !is_simple
                        && ty != self.cx.string()
                        && matches!(&value.kind, ExprKind::Convert { operand, .. } if operand.constant.is_some()) =>
                {
                    self.error(
                        134,
                        value.span,
                        format!("a constant of type `{}` can only be null", self.cx.display(ty)),
                    );
                }
                Some(value) => {
                    self.error(133, value.span, format!("the value of `{}` must be known at compile time", name.name))
                }
            }
            let constant = value.and_then(|value| value.constant);
            let local =
                self.declare_variable(name, if constant.is_some() { ty } else { TypeId::ERROR }, LocalKind::Const);
            self.local_mut(local).constant = constant;
        }
    }
}
