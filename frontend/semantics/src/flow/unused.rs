//! Warnings about variables, local functions and labels that nothing uses.

use std::cell::LazyCell;

use rclr_syntax::{Diagnostic, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::bound::*;
use crate::{Compilation, Constant, MethodId};

pub(super) fn check(cx: &Compilation, body: &Body) {
    let mut uses = Uses::new(cx, body);
    uses.visit_stmt(&body.function.code);
    if uses.has_errors {
        return;
    }
    // `nameof(x)` and the constant `c + 1` have been folded away, so those uses are looked for in the text.
    let in_body = LazyCell::new(|| count_words(cx, &[body.function.code.span]));
    let in_constants = LazyCell::new(|| count_words(cx, &uses.constants));
    let is_only_declared = |name: &str| in_body.get(name) == Some(&1);
    let is_in_constant = |name: &str| in_constants.contains_key(name);
    let warn = |code, span, message| cx.report(Diagnostic::warning(code, span, message));
    for &id in &uses.declared {
        let Local { name, span, kind, .. } = body.tables[id];
        match (kind, uses.locals[id.0 as usize]) {
            (LocalKind::Const, _) if is_only_declared(&name) => {
                warn(219, span, format!("the constant `{name}` is never used"));
            }
            (LocalKind::Variable | LocalKind::Catch, Use::None) if !is_in_constant(&name) => {
                warn(168, span, format!("the variable `{name}` is never used"));
            }
            (LocalKind::Variable, Use::Assigned) if !is_in_constant(&name) => {
                warn(219, span, format!("the variable `{name}` is given a value that is never used"));
            }
            _ => {}
        }
    }
    let constructs = |method| cx.primary_constructor(cx.owner(method)) == Some(method);
    if body.function.method.is_some_and(|method| constructs(method) && !cx.is_record(cx.self_type(cx.owner(method)))) {
        for &id in body.function.parameters.iter().filter(|id| uses.locals[id.0 as usize] != Use::Read) {
            warn(9113, body.tables[id].span, format!("the parameter `{}` is never used", body.tables[id].name));
        }
    }
    for header in uses.functions.iter().filter(|method| !uses.called.contains(method)).map(|&method| cx.header(method))
    {
        if is_only_declared(&header.name) {
            warn(8321, header.span, format!("the local function `{}` is never used", header.name));
        }
    }
    for label in uses.labels.iter().filter(|label| !uses.targets.contains(label)).map(|&label| &body.tables[label]) {
        label.span.into_iter().for_each(|span| warn(164, span, format!("no `goto` goes to `{}`", label.name)));
    }
}

fn count_words<'a>(cx: &'a Compilation, spans: &[Span]) -> FxHashMap<&'a str, usize> {
    let mut counts = FxHashMap::default();
    for word in spans.iter().flat_map(|&span| cx.sources.text(span).split(|c: char| !c.is_alphanumeric() && c != '_')) {
        *counts.entry(word).or_default() += 1;
    }
    counts
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    None,
    Assigned,
    Read,
}

struct Uses<'a> {
    cx: &'a Compilation,
    locals: Vec<Use>,
    declared: Vec<LocalId>,
    functions: Vec<MethodId>,
    called: FxHashSet<MethodId>,
    labels: Vec<LabelId>,
    targets: FxHashSet<LabelId>,
    constants: Vec<Span>,
    has_errors: bool,
}

impl<'a> Uses<'a> {
    fn new(cx: &'a Compilation, body: &Body) -> Self {
        let (declared, functions, called, labels, targets, constants) = Default::default();
        let locals = vec![Use::None; body.tables.locals.len()];
        Uses { cx, locals, declared, functions, called, labels, targets, constants, has_errors: false }
    }

    fn note(&mut self, local: LocalId, how: Use) {
        let known = &mut self.locals[local.0 as usize];
        *known = how.max(*known);
    }
}

/// Whether storing `value` can have no purpose but to be read. A computed one may be kept for the debugger to show.
pub(super) fn is_trivial(cx: &Compilation, value: &Expr) -> bool {
    match &value.kind {
        _ if cx.is_reference_type(value.ty) && value.ty != cx.string() => value.constant == Some(Constant::Null),
        _ if value.constant.is_some() => true,
        ExprKind::Default => true,
        ExprKind::Convert { operand, conversion, .. } => {
            !matches!(conversion, Conversion::UserDefined { .. }) && with_stack(|| is_trivial(cx, operand))
        }
        ExprKind::Tuple(elements) => elements.iter().all(|element| is_trivial(cx, element)),
        _ => false,
    }
}

impl Visitor for Uses<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        self.has_errors |= expr.ty.is_error();
        match &expr.kind {
            _ if expr.constant.is_some() => self.constants.push(expr.span),
            ExprKind::Local(local) => self.note(*local, Use::Read),
            ExprKind::Assign { target, value } if let ExprKind::Local(local) = target.kind => {
                self.note(local, if is_trivial(self.cx, value) { Use::Assigned } else { Use::Read });
                return self.visit_expr(value);
            }
            ExprKind::Call(call) => _ = self.called.insert(call.method.def),
            ExprKind::Error(_) => self.has_errors = true,
            _ => {}
        }
        self.walk_expr(expr);
    }

    fn visit_stmt(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Block { locals, .. } => self.declared.extend(locals),
            StmtKind::Switch(switch) => self.declared.extend(&switch.locals),
            StmtKind::Try(attempt) => self.declared.extend(attempt.catches.iter().filter_map(|catch| catch.variable)),
            StmtKind::LocalFunction(function) => self.functions.extend(function.method),
            StmtKind::Label(label) => self.labels.push(*label),
            StmtKind::Goto(label) => _ = self.targets.insert(*label),
            _ => {}
        }
        self.walk_stmt(stmt);
    }
}
