//! Assignment: first whatever locates the target, then the value, then the store.

use rclr_loader::Opcode;
use rclr_semantics::RefKind;
use rclr_semantics::bound::{Expr, ExprKind, LocalId};

use super::MethodEmitter;
use super::addresses::Intent;
use super::scalar::{MemoryAccess, Scalar};

impl MethodEmitter<'_, '_> {
    pub(super) fn assign(&mut self, target: &Expr, value: &Expr, is_used: bool) {
        if !is_used && matches!(value.kind, ExprKind::Default) && self.can_clear_in_place(target) {
            self.address(target, Intent::Write);
            return self.op_type(Opcode::Initobj, target.ty);
        }
        let is_direct = !self.is_behind_pointer(target)
            && matches!(target.kind, ExprKind::Local(_) | ExprKind::Field { .. } | ExprKind::ArrayElement { .. });
        if is_direct {
            self.locate(target)
        } else {
            self.address(target, Intent::Write)
        }
        self.value(value);
        self.store_keeping(is_used.then_some(RefKind::None), target, |this| {
            if is_direct { this.store_directly(target) } else { this.memory(MemoryAccess::StoreIndirect, target.ty) }
        });
    }

    /// Points a `ref` local, parameter or field at another variable.
    pub(super) fn ref_assign(&mut self, target: &Expr, variable: &Expr, is_used: bool) {
        self.locate(target);
        let is_writable = |local: LocalId| matches!(self.body.tables[local].ref_kind, RefKind::Ref | RefKind::Out);
        let is_readonly = matches!(target.kind, ExprKind::Local(local) if !is_writable(local));
        self.address(variable, if is_readonly { Intent::Read } else { Intent::Write });
        self.store_keeping(is_used.then_some(RefKind::Ref), target, |this| this.store_directly(target));
    }

    /// Taking the address of a `T[]` element would throw if the array were really of a derived type.
    fn can_clear_in_place(&self, target: &Expr) -> bool {
        let is_covariant = matches!(target.kind, ExprKind::ArrayElement { .. }) && !self.cx.is_value_type(target.ty);
        self.scalar(target.ty) == Scalar::Other && !is_covariant
    }

    /// Runs a store. If the value is wanted afterwards, `keep` says whether it is a reference.
    fn store_keeping(&mut self, keep: Option<RefKind>, target: &Expr, store: impl FnOnce(&mut Self)) {
        let Some(ref_kind) = keep else { return store(self) };
        let has_no_operands = matches!(target.kind, ExprKind::Local(_) | ExprKind::Field { receiver: None, .. })
            && (ref_kind != RefKind::None || !self.is_behind_pointer(target));
        if has_no_operands {
            self.op(Opcode::Dup);
            return store(self);
        }
        // IL cannot tuck a copy beneath the target's operands.
        let copy = self.keep_copy(target.ty, ref_kind);
        store(self);
        self.load(copy);
    }

    fn locate(&mut self, target: &Expr) {
        match &target.kind {
            ExprKind::Field { receiver, .. } => self.field_owner(receiver.as_deref(), Intent::Write),
            ExprKind::ArrayElement { array, indices } => self.array_and_indices(array, indices),
            _ => {}
        }
    }

    fn store_directly(&mut self, target: &Expr) {
        match &target.kind {
            ExprKind::Local(local) => {
                let variable = self.variable(*local);
                self.store(variable);
            }
            ExprKind::Field { receiver, field } => {
                self.access_field(if receiver.is_some() { Opcode::Stfld } else { Opcode::Stsfld }, *field);
            }
            ExprKind::ArrayElement { array, indices } => self.store_element(array.ty, indices.len(), target.ty),
            _ => unreachable!("only a local, a field or an element is stored to directly"),
        }
    }
}
