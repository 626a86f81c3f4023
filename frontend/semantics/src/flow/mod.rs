//! Checks that follow the paths through a bound body.
//!
//! - [`assignment`]: what can be reached, and which variables certainly have a value there.
//! - [`escape`]: no reference outlives what it refers to.
//! - [`jumps`]: no `goto` passes a `using` declaration.
//! - [`unused`] and [`fields`]: warnings about what is declared and never used.

mod assignment;
mod escape;
mod fields;
mod jumps;
mod unused;

pub(crate) use fields::warn_of_unused_fields;

use crate::Compilation;
use crate::bound::{Body, Expr, ExprKind, Function, Stmt, Tables, Unpack};

/// Reports what is wrong with the flow of `body`, and completes a struct constructor that leaves fields unassigned.
pub(crate) fn analyze(cx: &Compilation, body: &mut Body) {
    let findings = assignment::check(cx, &body.tables, &body.function);
    cx.report_all(findings.diagnostics);
    escape::check(cx, body);
    jumps::check(cx, body);
    unused::check(cx, body);
    if let Some(ty) = findings.incomplete_struct {
        let code = &mut body.function.code;
        let span = code.span.first_byte();
        let clear = Expr::new(ExprKind::This, ty, span).assign(Expr::new(ExprKind::Default, ty, span));
        *code = Stmt::block(Vec::new(), vec![clear.into_stmt(), code.take()], code.span);
    }
}

/// Whether a lambda that must return a value can run off its end, which rules out the delegate type it is tried with.
pub(crate) fn can_reach_end(cx: &Compilation, tables: &Tables, lambda: &Function) -> bool {
    assignment::check(cx, tables, lambda).reaches_end
}

/// Calls `visit` on each variable that a deconstruction stores into.
fn for_each_target<'a>(unpack: &'a Unpack, visit: &mut impl FnMut(&'a Expr)) {
    match unpack {
        Unpack::Store { target, .. } => visit(target),
        Unpack::Tuple(parts) | Unpack::Method(_, parts) => parts.iter().for_each(|part| for_each_target(part, visit)),
    }
}
