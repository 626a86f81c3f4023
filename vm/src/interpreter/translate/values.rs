//! Variables, arithmetic and conversions.

use super::stack::{Entry, Source};
use super::{Translator, address_of, table_of};
use crate::analysis::{Adjustment, BinaryOp, Conversion, Number, VariableId};
use crate::interpreter::code::Offset;
use crate::interpreter::instructions::Opcode;
use crate::types::{Kind, Ty};

/// In a filter's frame, where the pointer to the method's variables lies.
const VARIABLES: Source = Source::Frame(0);

impl Translator {
    /// Where a variable lies in the frame, if it has been given a place.
    fn place_of(&self, id: VariableId) -> Offset {
        self.inlined_variable(id).map_or(8 * self.scope.body.variable(id).slot, |(_, home)| home)
    }

    pub fn load_variable(&mut self, id: VariableId) {
        let variable = self.scope.body.variable(id);
        let (place, ty) = (self.place_of(id), variable.ty);
        if self.layout.is_filter {
            self.push(VARIABLES, 8);
            self.load_at(ty, place);
        } else if variable.address_taken || variable.seen_by_filter {
            self.load_local(ty, Source::Exposed, place);
        } else {
            self.push(self.inlined_variable(id).map_or(Source::Frame(place), |(source, _)| source), 8 * ty.slots());
        }
    }

    /// Pushes a value that lies in the frame as it would in memory, so that a small integer is yet to be widened.
    pub fn load_local(&mut self, ty: Ty, source: fn(Offset) -> Source, place: Offset) {
        match ty.kind {
            Kind::I8 => self.produce(Opcode::ExtendI8, place, 0, 0),
            Kind::U8 => self.produce(Opcode::ExtendU8, place, 0, 0),
            Kind::I16 => self.produce(Opcode::ExtendI16, place, 0, 0),
            Kind::U16 => self.produce(Opcode::ExtendU16, place, 0, 0),
            _ => self.push(source(place), 8 * ty.slots()),
        }
    }

    pub fn store_variable(&mut self, id: VariableId) {
        let (place, can_redirect, value) = (self.place_of(id), self.can_redirect, self.pop());
        if self.layout.is_filter {
            let source = self.operand(value);
            self.emit(Opcode::StoreStruct, 0, place, source, value.size.into());
        } else {
            self.overwrite(place, value, can_redirect);
        }
    }

    /// Puts a value that has just been popped into whole slots of a variable.
    pub fn overwrite(&mut self, place: Offset, value: Entry, can_redirect: bool) {
        let can_redirect = can_redirect && !self.has_readers_of(place, value.size);
        self.settle_readers_of(place, value.size);
        self.deliver(place, value, can_redirect);
    }

    pub fn variable_address(&mut self, id: VariableId) {
        let place = self.place_of(id);
        if self.layout.is_filter {
            self.produce(Opcode::FieldAddress, 0, place, 0)
        } else {
            self.push(Source::AddressOf(place), 8)
        }
    }

    pub fn unary(&mut self, opcode: Opcode, immediate: u64) {
        let operand = self.pop_operand();
        self.produce(opcode, operand, 0, immediate);
    }

    pub fn with_two(&mut self, opcode: Opcode, immediate: u64) {
        let (right, left) = (self.pop_operand(), self.pop_operand());
        self.produce(opcode, left, right, immediate);
    }

    pub fn binary(&mut self, op: BinaryOp, number: Number) {
        use BinaryOp::*;
        let (mut right, mut left) = (self.pop(), self.pop());
        if left.constant().is_some() && matches!(op, Add | Multiply | And | Or | Xor) {
            (left, right) = (right, left);
        }
        let left = self.operand(left);
        let (opcode, right, immediate) = self.choose(Opcode::binary(op, number), right);
        self.produce(opcode, left, right, immediate);
    }

    pub fn box_value(&mut self, ty: Ty) {
        let value = self.pop_operand();
        // A box always has room for a whole slot, and copying one is quickest.
        self.produce(Opcode::Box, value, ty.size().max(8), table_of(ty));
    }

    pub fn adjust(&mut self, depth: usize, adjustment: Adjustment) {
        let index = self.stack.len() - 1 - depth;
        let entry = self.stack[index];
        let (opcode, immediate) = match adjustment {
            Adjustment::Require(_) if matches!(entry.source, Source::AddressOf(_) | Source::Constant(1..)) => return,
            Adjustment::Require(fault) => {
                let address = self.operand(entry);
                return self.emit(Opcode::Require, 0, address, 0, fault as u64);
            }
            Adjustment::Dereference if let Source::AddressOf(place) = entry.source => {
                return self.stack[index].source = Source::Exposed(place);
            }
            Adjustment::Dereference => (Opcode::Load64, 0),
            Adjustment::NarrowIndex => (Opcode::NarrowIndex, 0),
            Adjustment::BoxTarget(ty) => (Opcode::BoxTarget, ty.address() as u64),
            Adjustment::Convert(conversion @ Conversion { checked: true, .. }) => {
                (Opcode::ConvertChecked, address_of(Box::leak(Box::new(conversion))))
            }
            Adjustment::Convert(Conversion { from, unsigned_source, to, .. }) => {
                let Some(opcode) = Opcode::convert(from, unsigned_source, to) else { return };
                (opcode, 0)
            }
        };
        self.settle_readers_of(entry.home, entry.size);
        let operand = self.operand(entry);
        self.emit(opcode, entry.home, operand, 0, immediate);
        self.stack[index].source = Source::Frame(entry.home);
        self.can_redirect = depth == 0;
    }
}
