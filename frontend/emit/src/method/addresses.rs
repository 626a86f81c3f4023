//! The addresses of variables, and the defensive copies that keep read-only ones from changing.

use rclr_loader::Opcode;
use rclr_semantics::bound::{Conversion, Expr, ExprKind, with_stack};
use rclr_semantics::{FieldRef, MethodKind, RefKind, TypeKind};

use super::MethodEmitter;
use super::variables::Variable;

/// What will be done through an address.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Intent {
    Read,
    /// A write that the binder has allowed.
    Write,
    /// A call of a method that may change its receiver. A read-only variable is copied first.
    Call,
}

fn is_readonly(ref_kind: RefKind) -> bool {
    matches!(ref_kind, RefKind::In | RefKind::RefReadonly)
}

impl MethodEmitter<'_, '_> {
    /// Pushes the address of a variable, or of a copy of anything else.
    pub(super) fn address(&mut self, expr: &Expr, intent: Intent) {
        if !self.has_home(expr, intent) {
            return self.address_of_copy(expr);
        }
        with_stack(|| match &expr.kind {
            ExprKind::Local(local) => {
                let variable = self.variable(*local);
                if self.body.tables[*local].is_ref() { self.load(variable) } else { self.load_address(variable) }
            }
            ExprKind::This => self.load(Variable::Argument(0)),
            ExprKind::Field { receiver, field } if self.is_behind_pointer(expr) => {
                self.load_field(receiver.as_deref(), *field);
            }
            ExprKind::Field { receiver, field } => {
                self.field_owner(receiver.as_deref(), intent);
                self.access_field(if receiver.is_some() { Opcode::Ldflda } else { Opcode::Ldsflda }, *field);
            }
            ExprKind::ArrayElement { array, indices } => self.element_address(array, indices, expr.ty, intent),
            ExprKind::Indirection(pointer) => self.value(pointer),
            ExprKind::Referenced(reference) => {
                self.value(reference);
                self.op_type(Opcode::Refanyval, expr.ty);
            }
            ExprKind::Call(call) => self.call(call),
            ExprKind::PointerCall { pointer, arguments } => self.pointer_call(pointer, arguments),
            ExprKind::RefAssign { target, value } => self.ref_assign(target, value, true),
            ExprKind::Sequence { locals, statements, value } => {
                self.sequence(locals, statements, |this| this.address(value, intent));
            }
            ExprKind::Conditional { condition, then, otherwise, .. } => {
                self.choose(condition, [then, otherwise], |this, branch| this.address(branch, intent));
            }
            ExprKind::Convert { operand, .. } => {
                self.value(operand);
                self.op_type(Opcode::Unbox, expr.ty);
            }
            _ => self.value(expr),
        });
    }

    fn address_of_copy(&mut self, expr: &Expr) {
        let copy = self.temporary(expr.ty, RefKind::None);
        self.value(expr);
        self.store(copy);
        self.load_address(copy);
    }

    /// Pushes what `stfld` and `ldflda` work on: an object, or the address of a struct.
    pub(super) fn field_owner(&mut self, receiver: Option<&Expr>, intent: Intent) {
        match receiver {
            Some(receiver) if self.cx.is_value_type(receiver.ty) => self.address(receiver, intent),
            Some(receiver) => self.object_reference(receiver),
            None => {}
        }
    }

    /// Whether the expression is a variable whose own address may be used in this way.
    pub(super) fn has_home(&self, expr: &Expr, intent: Intent) -> bool {
        if let Some(ref_kind) = self.reference_kind(expr) {
            return !(intent == Intent::Call && is_readonly(ref_kind));
        }
        match &expr.kind {
            ExprKind::Local(_) | ExprKind::ArrayElement { .. } | ExprKind::Throw(_) => true,
            ExprKind::Field { receiver, field } => {
                let receiver = receiver.as_deref();
                let is_frozen = intent == Intent::Call && !self.may_write(receiver, *field);
                let in_struct = receiver.filter(|receiver| self.cx.is_value_type(receiver.ty));
                !is_frozen && in_struct.is_none_or(|owner| intent != Intent::Call || self.has_home(owner, intent))
            }
            ExprKind::Sequence { value, .. } => self.has_home(value, intent),
            ExprKind::Conditional { then, otherwise, is_ref, .. } => {
                *is_ref && self.has_home(then, intent) && self.has_home(otherwise, intent)
            }
            // A field of a boxed struct can be read in place.
            ExprKind::Convert { conversion: Conversion::Unbox, .. } => {
                intent == Intent::Read && self.cx.is_struct(expr.ty) && !self.cx.is_nullable(expr.ty)
            }
            _ => false,
        }
    }

    /// Whether evaluating the expression gives a pointer to its variable, and not the value.
    pub(super) fn is_behind_pointer(&self, expr: &Expr) -> bool {
        self.reference_kind(expr).is_some()
    }

    fn reference_kind(&self, expr: &Expr) -> Option<RefKind> {
        let cx = self.cx;
        let ref_kind = match &expr.kind {
            ExprKind::Local(local) => self.body.tables[*local].ref_kind,
            ExprKind::This if !cx.type_def(cx.owner(self.method)).is_value_type() => RefKind::None,
            ExprKind::This if cx.is_readonly_method(self.method) && !self.is_initializing() => RefKind::In,
            ExprKind::This | ExprKind::Indirection(_) | ExprKind::Referenced(_) => RefKind::Ref,
            ExprKind::Field { field, .. } => cx.field_signature(field.def).ref_kind,
            ExprKind::Call(call) => cx.method_signature(call.method.def).return_ref,
            ExprKind::PointerCall { pointer, .. } => match cx.kind(pointer.ty) {
                TypeKind::FunctionPointer(signature) => signature.return_ref,
                _ => RefKind::None,
            },
            ExprKind::RefAssign { target, .. } => return self.reference_kind(target),
            _ => RefKind::None,
        };
        (ref_kind != RefKind::None).then_some(ref_kind)
    }

    fn is_initializing(&self) -> bool {
        self.cx.method(self.method).kind == MethodKind::Constructor || self.cx.is_init_only(self.method)
    }

    /// A `readonly` field may change only while its own object, or its own type, is being initialized.
    fn may_write(&self, receiver: Option<&Expr>, field: FieldRef) -> bool {
        let cx = self.cx;
        if !cx.field(field.def).is_readonly() {
            return true;
        }
        let is_own = cx.is_identical(field.owner, cx.self_type(cx.owner(self.method)));
        is_own
            && match receiver {
                Some(receiver) => matches!(receiver.kind, ExprKind::This) && self.is_initializing(),
                None => cx.method(self.method).kind == MethodKind::StaticConstructor,
            }
    }
}
