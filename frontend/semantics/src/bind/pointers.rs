//! Unsafe expressions (§23.6): `&x`, `*p`, `p->x`, `p[i]`, `sizeof` and fixed-size buffers.

use rclr_syntax::{Diagnostic, Span, ast};

use super::calls::Receiver;
use super::{Argument, Binder, Operand, Use};
use crate::bound::{BinaryOp, Expr, ExprKind, Operands, Operator};
use crate::{Compilation, Constant, FunctionPointer, Signature, SpecialType, TypeId};

/// The signature of a call through a function pointer.
pub(crate) fn pointer_signature(cx: &Compilation, pointer: &FunctionPointer, span: Span) -> Signature {
    let params = pointer.params.iter().map(|&(ref_kind, ty)| cx.new_param("value", ty, ref_kind, span)).collect();
    Signature { return_ref: pointer.return_ref, ..Signature::new(params, pointer.return_type) }
}

impl Binder<'_> {
    pub(super) fn require_unsafe(&mut self, span: Span) {
        if !self.context.is_unsafe {
            let diagnostic = Diagnostic::error(214, span, "pointers can only be used in unsafe code");
            self.report(diagnostic.with_hint("put this in an `unsafe` block, or mark the member `unsafe`"));
        }
    }

    /// Gives `expr` back, having checked that it is no pointer in safe code.
    pub(super) fn require_unsafe_for(&mut self, expr: Expr) -> Expr {
        if !self.context.is_unsafe && !self.context.in_nameof && self.cx.is_pointer(expr.ty) {
            self.require_unsafe(expr.span);
        }
        expr
    }

    pub(super) fn bind_address_of(&mut self, operand: &'static ast::Expr, span: Span) -> Operand {
        self.require_unsafe(span);
        let variable = match self.bind_unchecked(operand) {
            Operand::MethodGroup(group) => return Operand::AddressOfGroup(group),
            other => self.place(other, Use::AddressOf),
        };
        if variable.ty.is_error() {
            return variable.into();
        }
        if self.is_movable(&variable) {
            let diagnostic = Diagnostic::error(212, span, "this variable can move, so its address would not last");
            return self.fail_with(diagnostic.with_hint("take the address in a `fixed` statement")).into();
        }
        self.note_address(&variable, span);
        self.warn_if_managed(variable.ty, span);
        let ty = self.cx.pointer_to(variable.ty);
        Expr::new(ExprKind::AddressOf(Box::new(variable)), ty, span).into()
    }

    /// The variable that the initializer of a `fixed` pointer pins, if it is `&variable` or a fixed-size buffer.
    pub(super) fn bind_movable_variable(&mut self, initializer: &'static ast::Expr) -> Option<Expr> {
        let variable = match &initializer.kind {
            ast::ExprKind::AddressOf(operand) => {
                let variable = self.bind_place(operand, Use::AddressOf);
                self.warn_if_managed(variable.ty, initializer.span);
                variable
            }
            ast::ExprKind::Name(_) | ast::ExprKind::Member { .. } | ast::ExprKind::PointerMember { .. } => {
                let (value, _) =
                    self.speculate(|binder| binder.in_scope(|binder| binder.bind_unchecked(initializer)).0);
                matches!(value, Operand::Typed(Expr { kind: ExprKind::AddressOf(_), .. })).then_some(())?;
                let Operand::Typed(Expr { kind: ExprKind::AddressOf(buffer), .. }) = self.bind_unchecked(initializer)
                else {
                    return None;
                };
                *buffer
            }
            _ => return None,
        };
        if !self.is_movable(&variable) {
            self.error(213, initializer.span, "this variable never moves, so it needs no `fixed`");
        }
        Some(variable)
    }

    /// Whether the garbage collector is free to move a variable (§23.4).
    pub(super) fn is_movable(&self, variable: &Expr) -> bool {
        match &variable.kind {
            ExprKind::Local(local) => self.tables[*local].is_ref(),
            ExprKind::Indirection(pointer) => self.points_into_movable_buffer(pointer),
            ExprKind::Field { receiver: Some(receiver), field } => {
                let is_ref = self.cx.field_signature(field.def).ref_kind.is_by_ref();
                is_ref || !self.cx.is_value_type(receiver.ty) || self.is_movable(receiver)
            }
            _ => true,
        }
    }

    fn points_into_movable_buffer(&self, pointer: &Expr) -> bool {
        matches!(&pointer.kind, ExprKind::Binary { left, .. } if self.is_movable_buffer(left))
    }

    /// Whether `pointer` stands for a fixed-size buffer that can move. Such a one can only be indexed or pinned.
    pub(super) fn is_movable_buffer(&self, pointer: &Expr) -> bool {
        matches!(&pointer.kind, ExprKind::AddressOf(buffer) if self.is_movable(buffer))
    }

    /// Notes that the address of `variable` is taken, if that is a local or a part of one.
    fn note_address(&mut self, mut variable: &Expr, span: Span) {
        while let ExprKind::Field { receiver: Some(whole), .. } = &variable.kind
            && self.cx.is_value_type(whole.ty)
        {
            variable = whole;
        }
        if let ExprKind::Local(local) = variable.kind {
            self.addressed.push((local, span));
            if self.function.is_iterator {
                self.error(
                    9239,
                    span,
                    "an iterator's variables live in an object that can move, so they have no address",
                );
            }
        }
    }

    /// A captured local moves to the heap, where a pointer could not follow it.
    pub(super) fn check_pointers_to_captured_locals(&mut self) {
        for (local, span) in std::mem::take(&mut self.addressed) {
            if self.captured.contains(&local) {
                let name = self.tables[local].name;
                self.error(
                    1686,
                    span,
                    format!("`{name}` has no lasting address, because a lambda or a local function uses it"),
                );
            }
        }
    }

    fn warn_if_managed(&mut self, ty: TypeId, span: Span) {
        if !self.cx.is_unmanaged(ty) {
            self.warning(
                8500,
                span,
                format!("`{}` holds references, which a pointer does not keep alive", self.cx.display(ty)),
            );
        }
    }

    pub(super) fn bind_dereference(&mut self, pointer: &'static ast::Expr, span: Span) -> Expr {
        let pointer = self.bind_value(pointer);
        self.dereference(pointer, span)
    }

    fn dereference(&mut self, pointer: Expr, span: Span) -> Expr {
        match self.cx.pointee(pointer.ty) {
            Some(ty) if self.cx.is_void(ty) => self.fail(242, span, "a `void*` points to no particular type"),
            Some(ty) => Expr::new(ExprKind::Indirection(Box::new(pointer)), ty, span),
            None if pointer.ty.is_error() => pointer,
            None => self.fail(193, span, format!("`{}` is not a pointer", self.cx.display(pointer.ty))),
        }
    }

    pub(super) fn bind_pointer_member(
        &mut self,
        pointer: &'static ast::Expr,
        name: &'static ast::SimpleName,
        is_invoked: bool,
        span: Span,
    ) -> Operand {
        let target = self.bind_dereference(pointer, pointer.span);
        let member = self.bind_member_of(Receiver::Value(Box::new(target)), name, is_invoked, span);
        self.value_of(member)
    }

    /// `p[i]` is `*(p + i)`.
    pub(super) fn access_pointer_element(&mut self, pointer: Expr, arguments: Vec<Argument>, span: Span) -> Expr {
        let Ok([index]) = <[Argument; 1]>::try_from(arguments) else {
            return self.fail(196, span, "a pointer takes exactly one index");
        };
        let index_type = self.integer_index_type(&index.value).unwrap_or(self.cx.int());
        let (ty, right) = (pointer.ty, Box::new(self.convert(index.value, index_type)));
        let operator = Operator { operands: Operands::Pointer, ..Operator::PRIMITIVE };
        let sum = ExprKind::Binary { op: BinaryOp::Add, operator, left: Box::new(pointer), right };
        self.dereference(Expr::new(sum, ty, span), span)
    }

    /// A fixed-size buffer stands for a pointer to its first element.
    pub(super) fn fixed_buffer_pointer(&mut self, buffer: Expr, element: TypeId) -> Expr {
        let span = buffer.span;
        if !self.context.in_nameof && !self.allows(&buffer, Use::AddressOf) {
            return self.fail(1708, span, "a fixed-size buffer can only be reached through a variable");
        }
        if !self.context.in_nameof {
            self.note_address(&buffer, span);
        }
        self.require_unsafe_for(Expr::new(ExprKind::AddressOf(Box::new(buffer)), self.cx.pointer_to(element), span))
    }

    pub(super) fn bind_sizeof(&mut self, syntax: &ast::Type, span: Span) -> Expr {
        let (cx, ty) = (self.cx, self.bind_type(syntax));
        if let Some(size) = cx.special_type(cx.strip_enum(ty)).and_then(SpecialType::size) {
            return Expr::literal(Constant::I32(size as i32), cx.int(), span);
        }
        if !self.context.is_unsafe && !ty.is_error() {
            self.error(
                233,
                span,
                format!("the size of `{}` depends on the platform, so only unsafe code can ask", cx.display(ty)),
            );
        }
        self.warn_if_managed(ty, span);
        Expr::new(ExprKind::SizeOf(ty), cx.int(), span)
    }
}
