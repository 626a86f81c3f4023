//! Checks, in debug builds of the compiler, that a pass left nothing behind that it should have removed.

use rclr_semantics::Compilation;
use rclr_semantics::bound::*;
use rclr_syntax::Span;
use rustc_hash::FxHashMap;

use crate::Pass;
use crate::search::Code;

/// # Panics
/// If the body breaks a rule that holds after `pass`. That is a fault in the compiler.
pub(crate) fn check(cx: &Compilation, body: &Body, pass: Pass) {
    let mut validator = Validator { cx, tables: &body.tables, pass, in_scope: FxHashMap::default() };
    validator.visit_function(&body.function);
}

struct Validator<'a> {
    cx: &'a Compilation,
    tables: &'a Tables,
    pass: Pass,
    /// How many enclosing scopes list each local.
    in_scope: FxHashMap<LocalId, u32>,
}

impl Validator<'_> {
    fn require(&self, holds: bool, span: Span, problem: impl FnOnce() -> String) {
        if !holds {
            let place = self.cx.sources.location(span).map(|at| format!("{}:{}", at.path, at.line));
            panic!("after the pass {:?}, at {}: {}", self.pass, place.unwrap_or_default(), problem());
        }
    }

    fn scope(&mut self, locals: &[LocalId], inside: impl FnOnce(&mut Self)) {
        locals.iter().for_each(|&local| *self.in_scope.entry(local).or_default() += 1);
        inside(self);
        locals.iter().for_each(|&local| *self.in_scope.entry(local).or_default() -= 1);
    }

    fn require_removed(&self, remover: Option<Pass>, span: Span, node: &dyn std::fmt::Debug) {
        self.require(remover.is_none_or(|remover| remover > self.pass), span, || {
            format!("{:.200} is left", format!("{node:?}"))
        });
    }
}

/// The pass after which no such expression is left.
fn expr_remover(kind: &ExprKind) -> Option<Pass> {
    use ExprKind::*;
    match kind {
        Unary { operator, .. } | Binary { operator, .. } => {
            (operator.is_lifted || !matches!(operator.operands, Operands::Primitive)).then_some(Pass::Local)
        }
        Convert { conversion, .. } => {
            use Conversion::*;
            (!matches!(conversion, Identity | Numeric | Upcast | Downcast | Box | Unbox)).then_some(Pass::Local)
        }
        Literal | Default | Local(_) | This | Field { .. } | ArrayElement { .. } | ArrayLength(_) | NewArray { .. } => {
            None
        }
        Call(_) | New { .. } | NewDelegate { .. } | IsType { .. } | As(_) | Logical { .. } | Conditional { .. } => None,
        Assign { .. } | RefAssign { .. } | Sequence { .. } | Throw(_) | AddressOf(_) | Indirection(_) => None,
        MakeReference(_) | Referenced(_) => None,
        TypeToken(_) | SizeOf(_) | StackAlloc(_) | FunctionAddress { .. } | PointerCall { .. } | ConstantSpan(_) => {
            None
        }
        Lambda(_) | MethodGroup { .. } => Some(Pass::Closures),
        Await(_) | Placeholder(_) => Some(Pass::Async),
        _ => Some(Pass::Local),
    }
}

fn stmt_remover(kind: &StmtKind) -> Option<Pass> {
    use StmtKind::*;
    match kind {
        Block { .. }
        | Expr(_)
        | Label(_)
        | Goto(_)
        | GotoIf { .. }
        | Dispatch { .. }
        | Try(_)
        | Return(_)
        | Throw(_) => None,
        If { .. } | Loop(_) => Some(Pass::Branches),
        YieldReturn(_) | YieldBreak => Some(Pass::Async),
        LocalFunction(_) => Some(Pass::Closures),
        Foreach(_) | Switch(_) | Using { .. } | UsingDeclaration(_) | Lock { .. } | Fixed { .. } => Some(Pass::Local),
    }
}

impl Visitor for Validator<'_> {
    fn visit_function(&mut self, function: &Function) {
        let labels = function.code.labels();
        let is_lost = |stmt: &Stmt| match stmt.kind {
            StmtKind::Goto(target) | StmtKind::GotoIf { target, .. } => !labels.contains(&target),
            _ => false,
        };
        self.require(!function.code.has(|_| false, is_lost), function.span, || "a jump has no target".to_owned());
        self.scope(&function.parameters, |this| this.visit_stmt(&function.code));
    }

    fn visit_expr(&mut self, expr: &Expr) {
        self.require_removed(expr_remover(&expr.kind), expr.span, &expr.kind);
        match &expr.kind {
            ExprKind::Local(local) => {
                let is_declared = self.in_scope.get(local).is_some_and(|&count| count > 0);
                self.require(is_declared, expr.span, || format!("no scope declares `{}`", self.tables[*local].name));
            }
            ExprKind::Sequence { locals, .. } => self.scope(locals, |this| this.walk_expr(expr)),
            _ => self.walk_expr(expr),
        }
    }

    fn visit_stmt(&mut self, stmt: &Stmt) {
        self.require_removed(stmt_remover(&stmt.kind), stmt.span, &stmt.kind);
        match &stmt.kind {
            StmtKind::Block { locals, .. } => self.scope(locals, |this| this.walk_stmt(stmt)),
            _ => self.walk_stmt(stmt),
        }
    }

    fn visit_catch(&mut self, catch: &Catch) {
        self.scope(&catch.locals, |this| this.walk_catch(catch));
    }
}
