//! A `goto` may not pass a `using` declaration (§13.14), whose variable would then be disposed without having been
//! set, or be set twice.

use rclr_syntax::Span;
use rustc_hash::FxHashMap;

use crate::Compilation;
use crate::bound::{Body, LabelId, Stmt, StmtKind, Visitor};

pub(super) fn check(cx: &Compilation, body: &Body) {
    if body.tables.labels.iter().any(|label| label.span.is_some()) {
        Jumps { cx, guarded: FxHashMap::default() }.visit_stmt(&body.function.code);
    }
}

struct Jumps<'a> {
    cx: &'a Compilation,
    /// Each label that shares its block with `using` declarations: where it is, and where they are.
    guarded: FxHashMap<LabelId, (Span, Vec<Span>)>,
}

impl Visitor for Jumps<'_> {
    fn visit_stmt(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Block { statements, .. } => {
                let usings = statements.iter().filter(|it| matches!(it.kind, StmtKind::UsingDeclaration(_)));
                let usings: Vec<_> = usings.map(|using| using.span).collect();
                for statement in statements.iter().filter(|_| !usings.is_empty()) {
                    if let StmtKind::Label(label) = statement.kind {
                        self.guarded.insert(label, (statement.span, usings.clone()));
                    }
                }
            }
            StmtKind::Goto(label) if let Some((target, usings)) = self.guarded.get(label) => {
                let (code, passed) =
                    if stmt.span < *target { (8648, stmt.span..*target) } else { (8649, *target..stmt.span) };
                if usings.iter().any(|using| passed.contains(using)) {
                    self.cx.error(code, stmt.span, "this `goto` would jump over a `using` declaration");
                }
            }
            _ => {}
        }
        self.walk_stmt(stmt);
    }
}
