//! Moves lowered code into a method of its own: locals and labels get new ids, and types the new type parameters.

use rclr_semantics::bound::*;
use rclr_semantics::{Compilation, MethodRef, TypeId, TypeMap};
use rustc_hash::FxHashMap;

use crate::make::Make;
use crate::search::jump_targets;

pub(crate) fn relocate(make: &Make, mut function: Function, map: &TypeMap) -> Body {
    let from = &make.tables.borrow();
    let (to, locals, labels) = Default::default();
    let mut mover = Mover { cx: make.cx, map, from, to, locals, labels };
    mover.locals(&mut function.parameters);
    mover.types([&mut function.return_type].into_iter().chain(&mut function.yields));
    mover.visit_stmt(&mut function.code);
    Body { tables: mover.to, function }
}

struct Mover<'a> {
    cx: &'a Compilation,
    map: &'a TypeMap,
    from: &'a Tables,
    to: Tables,
    locals: FxHashMap<LocalId, LocalId>,
    labels: FxHashMap<LabelId, LabelId>,
}

impl Mover<'_> {
    fn locals<'i>(&mut self, ids: impl IntoIterator<Item = &'i mut LocalId>) {
        for id in ids {
            let local = &self.from[*id];
            let moved = || self.to.add_local(Local { ty: self.cx.substitute(local.ty, self.map), ..local.clone() });
            *id = *self.locals.entry(*id).or_insert_with(moved);
        }
    }

    fn labels<'i>(&mut self, ids: impl IntoIterator<Item = &'i mut LabelId>) {
        for id in ids {
            *id = *self.labels.entry(*id).or_insert_with(|| self.to.add_label(self.from[*id].clone()));
        }
    }

    fn types<'i>(&self, types: impl IntoIterator<Item = &'i mut TypeId>) {
        types.into_iter().for_each(|ty| *ty = self.cx.substitute(*ty, self.map));
    }

    fn method(&self, method: &mut MethodRef, dispatch: &mut Dispatch) {
        if self.map.is_empty() {
            return;
        }
        *method = self.cx.substitute_method(*method, self.map);
        if let Dispatch::Constrained(ty) = dispatch {
            self.types([ty]);
        }
    }
}

impl VisitorMut for Mover<'_> {
    fn visit_expr(&mut self, expr: &mut Expr) {
        self.types([&mut expr.ty]);
        match &mut expr.kind {
            ExprKind::Local(local) => self.locals([local]),
            ExprKind::Sequence { locals, .. } => self.locals(locals),
            ExprKind::Field { field, .. } => *field = self.cx.substitute_field(*field, self.map),
            ExprKind::Call(call) => self.method(&mut call.method, &mut call.dispatch),
            ExprKind::New { constructor, .. } => self.method(constructor, &mut Dispatch::Normal),
            ExprKind::NewDelegate { method, dispatch, .. } => self.method(method, dispatch),
            ExprKind::FunctionAddress { method, constrained_to } => {
                self.method(method, &mut Dispatch::Normal);
                self.types(constrained_to);
            }
            ExprKind::IsType { tested: ty, .. } | ExprKind::TypeToken(ty) | ExprKind::SizeOf(ty) => self.types([ty]),
            _ => {}
        }
        self.walk_expr(expr);
    }

    fn visit_stmt(&mut self, stmt: &mut Stmt) {
        match &mut stmt.kind {
            StmtKind::Block { locals, .. } => self.locals(locals),
            StmtKind::Label(label) => self.labels([label]),
            StmtKind::Loop(repeat) => self.labels([&mut repeat.break_label, &mut repeat.continue_label]),
            _ => self.labels(jump_targets(stmt)),
        }
        self.walk_stmt(stmt);
    }

    fn visit_catch(&mut self, catch: &mut Catch) {
        self.locals(catch.locals.iter_mut().chain(&mut catch.variable));
        self.types(&mut catch.exception_type);
        self.walk_catch(catch);
    }

    fn visit_template(&mut self, template: &mut Template) {
        self.types([&mut template.input_type]);
        self.visit_expr(&mut template.expr);
    }
}
