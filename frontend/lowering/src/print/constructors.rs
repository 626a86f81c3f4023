//! Constructors. In IL the call of `base(...)` is an ordinary statement, which the field initializers come before; a
//! plain listing shows it so. A runnable one must put things back where C# wants them.

use rclr_semantics::bound::*;
use rclr_semantics::{FieldId, MethodCode, MethodId, MethodKind, SpecialType, TypeDefId, TypeId};

use super::prepare::Mentions;
use super::statements::CodePrinter;
use super::{Lines, Printer};
use crate::search::Code;

impl Printer<'_> {
    pub(super) fn constructor(&self, out: &mut Lines, method: MethodId, mut head: String) {
        let Some(body) = self.bodies.get(&method).filter(|_| self.runnable) else {
            return self.with_body(out, method, &head);
        };
        if self.is_implicit_initializer(method) {
            // Declaring a static constructor would change when it runs.
            out.line("private static readonly bool __initialized = __Initialize();");
            out.line("private static bool __Initialize() { __InitializeFields(); return true; }");
            return self.with_body(out, method, "private static void __InitializeFields()");
        }
        let (code, mut function) = (self.code_printer(method, body), body.function.clone());
        let (mut locals, mut statements) = (Vec::new(), Vec::new());
        self.unnest(function.code.take(), &mut locals, &mut statements);
        if let Some(position) = statements.iter().position(|stmt| self.chained_call(stmt).is_some()) {
            let chained = statements.remove(position);
            if let (Some(call), StmtKind::Expr(expr)) = (self.chained_call(&chained), &chained.kind)
                && !self.cx.is_special(call.method.owner, SpecialType::Object)
            {
                let mut before: Vec<Stmt> = statements.drain(..position).collect();
                self.restore_initializers(&code, &mut before, &function, call.method.owner);
                if Mentions::of(expr).iter().any(|local| locals.contains(local)) {
                    self.inexpressible(expr.span, "a constructor that needs variables before it calls another");
                }
                head += &format!(" : {}", code.text(expr));
                statements.splice(..0, before);
            }
        }
        function.code = Stmt::block(locals, statements, function.span);
        code.prepare(&mut function);
        out.line(&head);
        code.function_body(out, &function);
    }

    fn is_implicit_initializer(&self, method: MethodId) -> bool {
        self.cx.method(method).kind == MethodKind::StaticConstructor
            && !matches!(self.cx.method_code(method), MethodCode::Constructor { body: Some(_), .. })
    }

    /// Whether the type's static constructor is only its field initializers.
    pub(super) fn has_implicit_initializer(&self, def: TypeDefId) -> bool {
        self.cx
            .all_members(def)
            .into_iter()
            .filter_map(|member| member.as_method())
            .any(|it| self.is_implicit_initializer(it))
    }

    /// Opens the blocks around the call of the other constructor.
    fn unnest(&self, stmt: Stmt, all_locals: &mut Vec<LocalId>, all_statements: &mut Vec<Stmt>) {
        let holds_call = stmt.has(|_| false, |inner| self.chained_call(inner).is_some());
        let is_early = !all_statements.iter().any(|earlier| self.chained_call(earlier).is_some());
        match stmt.kind {
            StmtKind::Block { locals, statements } if holds_call || (is_early && locals.is_empty()) => {
                all_locals.extend(locals);
                statements.into_iter().for_each(|inner| self.unnest(inner, all_locals, all_statements));
            }
            _ => all_statements.push(stmt),
        }
    }

    fn chained_call<'s>(&self, stmt: &'s Stmt) -> Option<&'s Call> {
        let StmtKind::Expr(Expr { kind: ExprKind::Call(call), .. }) = &stmt.kind else { return None };
        (self.cx.method(call.method.def).kind == MethodKind::Constructor).then_some(call)
    }

    /// Makes field initializers of the statements that come before `base(...)`. Those that use parameters stay, to run
    /// after that call, provided that no one can tell.
    fn restore_initializers(&self, code: &CodePrinter, before: &mut Vec<Stmt>, function: &Function, base: TypeId) {
        let is_record =
            function.method.is_some_and(|method| self.cx.is_record(self.cx.self_type(self.cx.owner(method))));
        before.retain(|stmt| {
            let is_closed = |value: &Expr| !Mentions::of(value).iter().any(|local| function.parameters.contains(local));
            if let Some((field, value)) = field_store(stmt).filter(|(_, value)| is_closed(value) && !is_record) {
                self.initializers.borrow_mut().entry(field).or_insert_with(|| code.text(value));
                return false;
            }
            let runs_own_code = stmt.has_expr(|expr| match &expr.kind {
                ExprKind::Call(call) => !self.cx.header(call.method.def).is_imported(),
                _ => false,
            });
            if runs_own_code || (field_store(stmt).is_some() && self.may_look_down(base)) {
                self.inexpressible(stmt.span, "an initializer that uses a parameter and must run before `base(...)`");
            }
            true
        });
    }

    /// Whether a constructor of this class, or of one above it, calls a method that a derived class may override.
    fn may_look_down(&self, base: TypeId) -> bool {
        let is_virtual_call = |expr: &Expr| match &expr.kind {
            ExprKind::Call(call) => {
                matches!(call.receiver, Some(Expr { kind: ExprKind::This, .. }))
                    && self.cx.header(call.method.def).is_dispatched()
            }
            _ => false,
        };
        let constructors = self.cx.self_and_bases(base).flat_map(|class| self.cx.constructors(class));
        constructors.filter_map(|it| self.bodies.get(&it.def)).any(|body| body.function.code.has_expr(is_virtual_call))
    }
}

/// Matches `this.field = value;`.
fn field_store(stmt: &Stmt) -> Option<(FieldId, &Expr)> {
    let StmtKind::Expr(Expr { kind: ExprKind::Assign { target, value }, .. }) = &stmt.kind else { return None };
    let ExprKind::Field { receiver: Some(receiver), field } = &target.kind else { return None };
    matches!(receiver.kind, ExprKind::This).then_some((field.def, value))
}
