//! Arrays, strings and spans: each access is a null check, a bounds check, and an address.

use rclr_vm::Fault;
use rclr_vm::analysis::{BinaryOp, Condition, Number, Scalar};
use rclr_vm::types::{Ty, offsets};

use super::Builder;
use super::memory::Location;
use crate::graph::{Access, Constant, Op, Place, Storage, Value};
use crate::layout;

impl Builder<'_> {
    pub(super) fn new_array(&mut self, ty: Ty) {
        let length = self.pop();
        let array = self.allocate(ty, Op::AllocateArray(ty), &[length]);
        self.push(array);
    }

    pub(super) fn length(&mut self) {
        let array = self.pop();
        let length = self.length_of(array);
        self.push(length);
    }

    fn length_of(&mut self, array: Value) -> Value {
        self.non_null(array);
        self.read(layout::LENGTH, array)
    }

    /// One unsigned comparison refuses a negative index too.
    fn check_index(&mut self, index: Value, length: Value) {
        let is_inside = self.compare(Condition::LtUn, index, length);
        self.check(Fault::IndexOutOfRange, is_inside);
    }

    fn element(&mut self, base: Value, index: Value, first: u32, size: u32, place: Place) -> Location {
        Location::new(self.emit(Op::Element { first, size, place }, &[base, index], Number::I64), place)
    }

    /// Checks the index, and gives the element.
    fn checked_element(&mut self, [array, index]: [Value; 2], first: u32, size: u32) -> Location {
        let length = self.length_of(array);
        self.check_index(index, length);
        self.element(array, index, first, size, Place::Element(size))
    }

    pub(super) fn load_element(&mut self, element: Ty) {
        let operands = self.pop_many();
        let location = self.checked_element(operands, offsets::ELEMENTS, element.size());
        let values = self.load(location, element);
        self.stack.push(values);
    }

    pub(super) fn store_element(&mut self, element: Ty, covariant: bool) {
        let (values, operands) = (self.pop_values(), self.pop_many());
        let location = self.checked_element(operands, offsets::ELEMENTS, element.size());
        if covariant {
            let (array, object) = (self.operand_type(2), self.operand_type(0));
            let admits =
                array.element().is_some_and(|element| object.is_assignable_to(element)) && array.table().is_ok();
            self.effect(Op::CheckStore(admits.then_some(array)), &[operands[0], values[0]]);
        }
        self.store(location, element, &values);
    }

    pub(super) fn element_address(&mut self, element: Ty, covariant: bool) {
        let operands = self.pop_many();
        let location = self.checked_element(operands, offsets::ELEMENTS, element.size());
        if covariant && self.has_table(element.vector()) {
            let (actual, expected) =
                (self.read(layout::TABLE, operands[0]), self.graph.pointer(Constant::Table(element.vector())));
            let is_exact = self.compare(Condition::Eq, actual, expected);
            self.check(Fault::ArrayTypeMismatch, is_exact);
        }
        self.push(location.address);
    }

    pub(super) fn grid_address(&mut self, element: Ty, rank: u32) {
        let indices = self.stack.split_off(self.stack.len() - rank as usize);
        let array = self.pop();
        self.non_null(array);
        let mut position = self.graph.bits(Number::I32, 0);
        for (bounds, index) in (offsets::BOUNDS..).step_by(8).zip(indices) {
            let [length, lower] =
                [bounds, bounds + 4].map(|at| self.read(Access::new(layout::INTEGER, at, Place::Immutable), array));
            let index = self.emit(Op::Binary(BinaryOp::Subtract), &[index[0], lower], Number::I32);
            self.check_index(index, length);
            let rows = self.emit(Op::Binary(BinaryOp::Multiply), &[position, length], Number::I32);
            position = self.emit(Op::Binary(BinaryOp::Add), &[rows, index], Number::I32);
        }
        let size = element.size();
        let location = self.element(array, position, offsets::grid_elements(rank), size, Place::Element(size));
        self.push(location.address);
    }

    pub(super) fn character(&mut self) {
        let operands = self.pop_many();
        let Location { address, place, .. } = self.checked_element(operands, offsets::CHARACTERS, 2);
        let character = self.read(Access::new(Storage::Scalar(Scalar::U16), 0, place), address);
        self.push(character);
    }

    pub(super) fn span_address(&mut self, element: Ty) {
        let [span, index] = self.pop_many();
        self.non_null(span);
        let length = self.read(Access::new(layout::INTEGER, offsets::SPAN_LENGTH, Place::Unknown), span);
        self.check_index(index, length);
        let first = self.read(Access::new(Storage::WORD, 0, Place::Unknown), span);
        let location = self.element(first, index, 0, element.size(), Place::Unknown);
        self.push(location.address);
    }
}
