//! Folding rules for addresses and objects. Devirtualisation is among them: once an object's type is known, its table
//! is a constant, so the method that it dispatches to is one too, and a call to a constant is a direct call.

use rclr_vm::analysis::{Condition, Number};
use rclr_vm::heap::ObjectRef;
use rclr_vm::types::{Method, MethodTable, Ty};

use super::{Folded, Simplifier};
use crate::graph::{Access, Constant, Op, Place, Routine, Value, Values};
use crate::layout;

impl Simplifier<'_> {
    pub(super) fn fold_object_operation(&mut self, node: Value) -> Folded {
        let inputs = Values::from_slice(&self.graph[node].inputs);
        let removed_if = |needless: bool| if needless { Folded::Removed } else { Folded::Kept };
        let constant = match self.graph[node].op {
            Op::Interior { .. } => return self.fold_interior(node),
            Op::Store { access, .. } => {
                self.fold_address(node, access);
                None
            }
            Op::Load(access) => {
                self.fold_address(node, access);
                self.immutable_value(access, inputs[0])
            }
            Op::InstanceOf(ty) => return self.fold_type_test(inputs[0], ty),
            Op::CheckCast(ty) => return removed_if(self.is_null_or_instance(inputs[0], ty)),
            Op::CheckUnbox(ty) => {
                return removed_if(self.exact_type(inputs[0]).is_some_and(|exact| exact.unboxes_as(ty)));
            }
            Op::CheckStore(_) => return removed_if(self.can_hold(inputs[0], inputs[1])),
            Op::Dispatch { method, .. } => self.dispatched(inputs[0], method),
            Op::Runtime(Routine::TypeObject) if let Some(Constant::Type(ty)) = self.graph.constant(inputs[0]) => {
                ty.object().get().map(Constant::Object)
            }
            _ => None,
        };
        match constant {
            Some(Constant::Bits(bits)) => Folded::Replaced(self.graph.bits(self.graph.number(node), bits)),
            Some(constant) => Folded::Replaced(self.graph.pointer(constant)),
            None => Folded::Kept,
        }
    }

    fn fold_interior(&mut self, node: Value) -> Folded {
        let (Op::Interior { offset, place, checked }, base) = (self.graph[node].op, self.graph[node].inputs[0]) else {
            return Folded::Kept;
        };
        match self.graph[base].op {
            Op::SlotAddress { slot, offset: inner } => {
                return Folded::Replaced(self.graph.slot_address(slot, inner + offset));
            }
            Op::Constant(Constant::Static(address)) => {
                return Folded::Replaced(self.graph.pointer(Constant::Static(address + offset as usize)));
            }
            Op::Interior { offset: inner, place: inner_place, checked: was_checked } if place == Place::Unknown => {
                self.graph[node].op =
                    Op::Interior { offset: inner + offset, place: inner_place, checked: checked || was_checked };
                self.graph[node].inputs[0] = self.graph[base].inputs[0];
            }
            _ => {}
        }
        Folded::Kept
    }

    /// Moves a constant offset from the address into the access, and notes what the address is seen to point into.
    fn fold_address(&mut self, node: Value, mut access: Access) {
        let mut address = self.graph[node].inputs[0];
        if let (Op::Interior { offset, place, .. }, Place::Unknown) = (self.graph[address].op, access.place) {
            access = Access { offset: access.offset + offset, place, ..access };
            address = self.graph[address].inputs[0];
        }
        access.place = match (self.graph[address].op, access.place) {
            (Op::SlotAddress { .. }, _) => Place::Frame,
            (Op::Constant(Constant::Static(_)), _) => Place::Static,
            (Op::Element { place, .. }, Place::Unknown) => place,
            (_, place) => place,
        };
        self.graph[node].inputs[0] = address;
        self.set_access(node, access);
    }

    fn immutable_value(&self, access: Access, address: Value) -> Option<Constant> {
        match (access, self.graph.constant(address)) {
            (layout::TABLE, _) => self.exact_type(address).filter(|ty| ty.table().is_ok()).map(Constant::Table),
            (layout::TABLE_TYPE, Some(Constant::Table(ty))) => Some(Constant::Type(ty)),
            (layout::LENGTH, Some(Constant::Object(object))) => Some(Constant::Bits(object.length().into())),
            (layout::DELEGATE_CODE | layout::DELEGATE_TARGET, Some(Constant::Object(object)))
                if type_of(object).is_delegate() =>
            {
                // SAFETY: a delegate has both words. It never changes them, and so keeps its target alive for ever.
                unsafe {
                    let word = object.as_ptr().add(access.offset as usize).cast::<usize>().read();
                    if access == layout::DELEGATE_CODE {
                        (word != 0).then(|| Constant::Method(Method::from_address(word)))
                    } else {
                        Some(ObjectRef::from_address(word).map_or(Constant::Bits(0), Constant::Object))
                    }
                }
            }
            _ => None,
        }
    }

    /// The type that `object` has if it is not null.
    fn exact_type(&self, object: Value) -> Option<Ty> {
        match self.graph[object].op {
            Op::Allocate(ty) | Op::AllocateArray(ty) => Some(ty),
            Op::Constant(Constant::Object(object)) => Some(type_of(object)),
            _ => match self.look_up(Op::Load(layout::TABLE), &[object]).and_then(|table| self.graph.constant(table)) {
                Some(Constant::Table(ty)) => Some(ty),
                _ => self.graph[object].declared.filter(|declared| declared.is_exact()),
            },
        }
    }

    fn is_null_or_instance(&self, object: Value, ty: Ty) -> bool {
        let target = ty.nullable_value().unwrap_or(ty);
        self.graph.constant_bits(object) == Some(0)
            || self
                .exact_type(object)
                .or(self.graph[object].declared)
                .is_some_and(|known| known.is_assignable_to(target))
    }

    fn fold_type_test(&mut self, object: Value, ty: Ty) -> Folded {
        if self.is_null_or_instance(object, ty) {
            let null = self.graph.bits(Number::I64, 0);
            Folded::Replaced(self.emit(Op::Compare(Condition::NeUn), &[object, null], Number::I32))
        } else if self.exact_type(object).is_some() {
            Folded::Replaced(self.graph.boolean(false))
        } else {
            Folded::Kept
        }
    }

    fn can_hold(&self, array: Value, object: Value) -> bool {
        let came_from_it = matches!(self.graph[object].op, Op::Load(_)) && {
            let address = &self.graph[self.graph[object].inputs[0]];
            matches!(address.op, Op::Element { .. }) && address.inputs[0] == array
        };
        came_from_it
            || self.graph.constant_bits(object) == Some(0)
            || self
                .exact_type(array)
                .and_then(Ty::element)
                .is_some_and(|element| self.is_null_or_instance(object, element))
    }

    fn dispatched(&self, table: Value, method: Method) -> Option<Constant> {
        let Constant::Table(ty) = self.graph.constant(table)? else { return None };
        layout::method_table(ty).dispatch(method).ok().map(Constant::Method)
    }
}

fn type_of(object: ObjectRef) -> Ty {
    // SAFETY: an object's descriptor is the start of its method table.
    unsafe { &*std::ptr::from_ref(object.descriptor()).cast::<MethodTable>() }.ty
}
