//! Chooses what to show for one method: the method, the types around it, and all that lowering made for it.

use rclr_semantics::bound::*;
use rclr_semantics::{Compilation, Member, MethodId};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) fn select(cx: &Compilation, bodies: &FxHashMap<MethodId, Body>, wanted: &str) -> Option<FxHashSet<Member>> {
    let is_wanted = |method: &MethodId| {
        let header = cx.header(*method);
        let associated = cx.method(*method).associated.get().map(|member| cx.header(member).name.as_str());
        let owner = cx.header(cx.owner(*method)).name;
        let names =
            [header.name.as_str(), if header.name == "<Main>$" { "Main" } else { "" }].into_iter().chain(associated);
        let names = names.chain(local_function_names(cx, header.name.as_str(), &bodies[method]));
        names.filter(|name| !name.is_empty()).any(|name| name == wanted || format!("{owner}.{name}") == wanted)
    };
    let mut search = Mentions { cx, pending: bodies.keys().copied().filter(is_wanted).map(Member::Method).collect() };
    let mut selected = FxHashSet::default();
    while let Some(member) = search.pending.pop() {
        if !selected.insert(member) {
            continue;
        }
        search.pending.extend(cx.header(member).owner.map(Member::Type));
        match member {
            Member::Method(method) => {
                search.pending.extend(cx.method(method).associated.get());
                bodies.get(&method).into_iter().for_each(|body| search.visit_function(&body.function));
            }
            // A display class or a state machine serves one method, but `<>c` and `<>O` serve them all.
            Member::Type(def) if is_made_up(cx, member) && !matches!(cx.header(def).name.as_str(), "<>c" | "<>O") => {
                search.pending.extend(cx.all_members(def));
            }
            _ => {}
        }
    }
    (!selected.is_empty()).then_some(selected)
}

/// The name of the local function that a method was made from, and those of any that are still inside it.
fn local_function_names<'c>(cx: &'c Compilation, method_name: &'c str, body: &Body) -> Vec<&'c str> {
    let own = method_name.split_once(">g__").and_then(|(_, rest)| rest.split('|').next());
    let mut inner = LocalFunctions(Vec::new());
    inner.visit_function(&body.function);
    inner.0.into_iter().map(|function| cx.header(function).name.as_str()).chain(own).collect()
}

struct LocalFunctions(Vec<MethodId>);

impl Visitor for LocalFunctions {
    fn visit_stmt(&mut self, stmt: &Stmt) {
        if let StmtKind::LocalFunction(function) = &stmt.kind {
            self.0.extend(function.method);
        }
        self.walk_stmt(stmt);
    }
}

fn is_made_up(cx: &Compilation, member: Member) -> bool {
    !cx.header(member).is_imported() && cx.header(member).name.starts_with('<')
}

struct Mentions<'c> {
    cx: &'c Compilation,
    pending: Vec<Member>,
}

impl Visitor for Mentions<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        let member = match &expr.kind {
            ExprKind::Field { field, .. } => Some(field.def.into()),
            ExprKind::Call(call) => Some(call.method.def.into()),
            ExprKind::NewDelegate { method, .. } => Some(method.def.into()),
            _ => None,
        };
        let mentioned = member.into_iter().chain(self.cx.def_of(expr.ty).map(Member::Type));
        self.pending.extend(mentioned.filter(|&member| is_made_up(self.cx, member)));
        self.walk_expr(expr);
    }
}
