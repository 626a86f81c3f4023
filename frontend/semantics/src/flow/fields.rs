//! Warnings about fields that the whole program never reads, or never writes.

use rclr_syntax::Diagnostic;
use rustc_hash::FxHashSet;

use super::for_each_target;
use super::unused::is_trivial;
use crate::bound::*;
use crate::{Accessibility, Compilation, FieldId, Member, Origin, RefKind, SymbolFlags, TypeDefId, WellKnownType};

/// Looks at the fields of `types`, given every body of the program.
pub(crate) fn warn_of_unused_fields(cx: &Compilation, types: &[TypeDefId], bodies: &[Body]) {
    let mut uses = FieldUses { cx, read: FxHashSet::default(), written: FxHashSet::default(), returns_by_ref: false };
    bodies.iter().for_each(|body| uses.visit_function(&body.function));
    for &def in types.iter().filter(|&&def| !cx.has_attribute(def, WellKnownType::StructLayoutAttribute)) {
        let is_inline_array = cx.inline_array(cx.self_type(def)).is_some();
        let fields = cx.members(def).iter().copied().filter_map(Member::as_field).filter(|_| !is_inline_array);
        cx.report_all(fields.filter_map(|field| uses.warning(field)));
    }
}

struct FieldUses<'a> {
    cx: &'a Compilation,
    read: FxHashSet<FieldId>,
    written: FxHashSet<FieldId>,
    returns_by_ref: bool,
}

impl FieldUses<'_> {
    fn warning(&self, field: FieldId) -> Option<Diagnostic> {
        let (cx, header) = (self.cx, self.cx.header(field));
        if let Some(Member::Event(event)) = cx.field(field).associated.get() {
            let is_unused = !self.read.contains(&field) && !self.written.contains(&field);
            let message = || format!("the event `{}` is never raised", cx.display_member(event));
            return is_unused.then(|| Diagnostic::warning(67, cx.header(event).span, message()));
        }
        let is_hidden = |access| {
            matches!(access, Accessibility::Private | Accessibility::Internal | Accessibility::PrivateProtected)
        };
        let stays_inside =
            is_hidden(header.access) || cx.enclosing_types(cx.owner(field)).any(|def| is_hidden(cx.header(def).access));
        let is_plain = header.origin == Origin::Source && !header.has(SymbolFlags::CONST | SymbolFlags::FIXED);
        if !stays_inside
            || !is_plain
            || cx.field(field).associated.get().is_some()
            || cx.is_enum(cx.self_type(cx.owner(field)))
        {
            return None;
        }
        let is_private = header.access == Accessibility::Private;
        let (code, problem) = match (self.read.contains(&field), self.written.contains(&field)) {
            (false, false) if is_private => (169, "is never used"),
            (false, true) if is_private => (414, "is given a value that is never used"),
            (_, false) => (649, "is never assigned, so it keeps its default value"),
            _ => return None,
        };
        Some(Diagnostic::warning(code, header.span, format!("the field `{}` {problem}", cx.display_member(field))))
    }

    /// Notes that `target` may be written, and with it each struct that it is part of.
    fn write(&mut self, mut target: &Expr) {
        while let ExprKind::Field { receiver, field } = &target.kind {
            self.written.insert(field.def);
            match receiver {
                Some(whole) if !self.cx.is_reference_type(whole.ty) => target = whole,
                _ => return,
            }
        }
    }

    fn write_arguments(&mut self, arguments: &[Argument]) {
        arguments
            .iter()
            .filter(|argument| argument.ref_kind != RefKind::None)
            .for_each(|by_ref| self.write(&by_ref.value));
    }

    /// A struct's own members may change it.
    fn use_as_receiver(&mut self, receiver: Option<&Expr>) {
        let cx = self.cx;
        receiver
            .filter(|it| cx.is_struct(it.ty) && cx.special_type(it.ty).is_none())
            .into_iter()
            .for_each(|it| self.write(it));
    }
}

impl Visitor for FieldUses<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Field { field, .. } => _ = self.read.insert(field.def),
            ExprKind::Assign { target, value } => {
                self.write(target);
                if matches!(target.kind, ExprKind::Field { .. }) && is_trivial(self.cx, value) {
                    return self.walk_expr(target);
                }
            }
            ExprKind::RefAssign { target, value }
            | ExprKind::Conditional { then: target, otherwise: value, is_ref: true, .. } => {
                self.write(target);
                self.write(value);
            }
            ExprKind::CompoundAssign { target, .. }
            | ExprKind::InPlaceAssign { target, .. }
            | ExprKind::CoalesceAssign { target, .. }
            | ExprKind::InlineArrayElement { array: target, .. }
            | ExprKind::Convert { operand: target, conversion: Conversion::InlineArray, .. }
            | ExprKind::MakeReference(target)
            | ExprKind::AddressOf(target) => self.write(target),
            ExprKind::Deconstruct { unpack, .. } => for_each_target(unpack, &mut |target| self.write(target)),
            ExprKind::New { arguments, .. } | ExprKind::PointerCall { arguments, .. } => {
                self.write_arguments(arguments)
            }
            ExprKind::Call(call) => {
                self.use_as_receiver(call.receiver.as_ref());
                self.write_arguments(&call.arguments);
            }
            ExprKind::Property(access) => self.use_as_receiver(access.receiver.as_ref()),
            _ => {}
        }
        self.walk_expr(expr);
    }

    fn visit_stmt(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            // The reference may be written through.
            StmtKind::Return(Some(value)) if self.returns_by_ref => self.write(value),
            StmtKind::Fixed { pins, .. } => {
                for pin in pins {
                    if let PinSource::Variable(variable) = &pin.source {
                        self.write(variable);
                    }
                }
            }
            _ => {}
        }
        self.walk_stmt(stmt);
    }

    fn visit_function(&mut self, function: &Function) {
        let outer = std::mem::replace(&mut self.returns_by_ref, function.return_ref != RefKind::None);
        self.visit_stmt(&function.code);
        self.returns_by_ref = outer;
    }
}
