//! Making objects, boxes and delegates, and testing their types.

use rclr_vm::analysis::Number;
use rclr_vm::types::{Literal, Method, Ty, offsets};

use super::Builder;
use super::memory::Location;
use crate::graph::{ByAddress, Constant, Op, Place, Routine, Value, Values};
use crate::layout;

impl Builder<'_> {
    pub(super) fn literal(&mut self, literal: &'static Literal) {
        let value = match literal.get() {
            Some(object) => self.graph.pointer(Constant::Object(object)),
            None => self.emit(Op::Literal(ByAddress(literal)), &[], Number::I64),
        };
        self.push(value);
    }

    /// Makes the type's table. If that fails, so will the code here.
    pub(super) fn has_table(&mut self, ty: Ty) -> bool {
        ty.table().map_err(|error| self.fail(error)).is_ok()
    }

    pub(super) fn allocate(&mut self, ty: Ty, op: Op, inputs: &[Value]) -> Value {
        if !self.has_table(ty) {
            return self.graph.bits(Number::I64, 0);
        }
        let object = self.emit(op, inputs, Number::I64);
        if layout::method_table(ty).has_finalizer {
            self.effect(Op::Runtime(Routine::RegisterFinalizer), &[object]);
        }
        object
    }

    pub(super) fn construct(&mut self, constructor: Method) {
        let signature = constructor.signature().expect("the analysis has loaded the constructor");
        let ty = constructor.owner;
        let in_frame = ty.is_value_type().then(|| self.temporary(ty.size()));
        let this = match in_frame {
            Some(location) => {
                self.zero(location, ty);
                location.address
            }
            None => self.allocate(ty, Op::Allocate(ty), &[]),
        };
        let this = Values::from_slice(&[this]);
        self.stack.insert(self.stack.len() + 1 - signature.parameters.len(), this.clone());
        let (code, arguments) = (self.graph.pointer(Constant::Method(constructor)), self.pop_arguments(signature));
        self.invoke(code, signature, &arguments);
        let result = match (in_frame, layout::Form::of(ty)) {
            (Some(location), layout::Form::Parts(_)) => self.load(location, ty),
            _ => this,
        };
        self.stack.push(result);
    }

    pub(super) fn new_delegate(&mut self, ty: Ty) {
        let [target, code] = self.pop_many();
        let delegate = self.allocate(ty, Op::Allocate(ty), &[]);
        self.effect(layout::DELEGATE_TARGET.store(), &[delegate, target]);
        self.effect(layout::DELEGATE_CODE.store(), &[delegate, code]);
        self.push(delegate);
    }

    pub(super) fn table_of(&mut self, object: Value) -> Value {
        self.non_null(object);
        self.read(layout::TABLE, object)
    }

    pub(super) fn type_of(&mut self) {
        let object = self.pop();
        let table = self.table_of(object);
        let ty = self.read(layout::TABLE_TYPE, table);
        self.push(ty);
    }

    pub(super) fn is_instance(&mut self, ty: Ty) {
        let (object, null) = (self.pop(), self.graph.bits(Number::I64, 0));
        let passes = self.emit(Op::InstanceOf(ty), &[object], Number::I32);
        let result = self.emit(Op::Select, &[passes, object, null], Number::I64);
        self.push(result);
    }

    pub(super) fn cast(&mut self, ty: Ty) {
        let object = self.pop();
        self.effect(Op::CheckCast(ty), &[object]);
        self.push(object);
    }

    pub(super) fn box_value(&mut self, ty: Ty) {
        let values = self.pop_values();
        let object = self.boxed(ty, &values);
        self.push(object);
    }

    pub(super) fn boxed(&mut self, ty: Ty, values: &[Value]) -> Value {
        let object = self.allocate(ty, Op::Allocate(ty), &[]);
        self.store(Location::new(object, Place::Object).plus(offsets::DATA), ty, values);
        object
    }

    pub(super) fn unbox(&mut self, ty: Ty) {
        let object = self.pop();
        self.non_null(object);
        self.effect(Op::CheckUnbox(ty), &[object]);
        let value = self.address_of(Location::new(object, Place::Object).plus(offsets::DATA));
        self.push(value);
    }
}
