//! Arguments and locals.

use rclr_vm::analysis::{BinaryOp, ClauseKind, Number, Variable, VariableId};
use rclr_vm::types::{Kind, Ty};

use super::Builder;
use super::memory::Location;
use super::resume::backward_jumps;
use crate::graph::{Access, Op, Place, Routine, Storage, Value, Values};
use crate::layout::Form;

/// Where a variable is kept.
#[derive(Clone)]
pub(super) enum Home {
    /// Nowhere: it is an argument that never changes.
    Fixed(Values),
    At(Location),
}

impl Builder<'_> {
    /// Gives each variable its home, and its first value: an argument, or else zero.
    pub(super) fn receive_arguments(&mut self, mut arguments: &[Value]) {
        if self.method.signature().is_ok_and(|signature| matches!(Form::of(signature.returns), Form::Memory { .. })) {
            self.result_address = arguments.split_off_first().copied();
        }
        let shared = self.has_filter().then(|| self.temporary(8 * self.body.variable_slots).address);
        self.share_with_filters(shared);
        let assigned = self.assigned_variables();
        for (index, variable) in self.body.variables.iter().enumerate() {
            let shared = shared.filter(|_| variable.seen_by_filter).map(|frame| Location::in_frame(frame, variable));
            let form = Form::of(variable.ty);
            let count = if index < self.body.argument_count { form.values().len() } else { 0 };
            let (values, rest) = arguments.split_at(count);
            arguments = rest;
            let home = match (form, shared) {
                _ if index >= self.body.argument_count => {
                    let location = shared.unwrap_or_else(|| self.slot_for(variable));
                    self.zero(location, Self::stored_type(variable));
                    Home::At(location)
                }
                (Form::Memory { .. }, None) => Home::At(Location::new(values[0], Place::Unknown)),
                (_, None) if !assigned[index] && !variable.address_taken => Home::Fixed(values.into()),
                _ => {
                    let location = shared.unwrap_or_else(|| self.slot_for(variable));
                    self.store(location, Self::stored_type(variable), values);
                    Home::At(location)
                }
            };
            if let (Form::Parts(parts), super::Role::Called) = (form, &self.role) {
                parts.iter().zip(values).for_each(|(part, &value)| self.graph[value].declared = part.declared);
            }
            self.homes.push(home);
        }
    }

    fn assigned_variables(&self) -> Vec<bool> {
        let mut assigned = vec![false; self.body.variables.len()];
        for instruction in self.body.blocks.iter().flat_map(|block| &block.instructions) {
            if let rclr_vm::analysis::Op::Store(variable) = instruction.op {
                assigned[variable.0 as usize] = true;
            }
        }
        assigned
    }

    pub(super) fn has_filter(&self) -> bool {
        self.body.clauses.iter().any(|clause| matches!(clause.kind, ClauseKind::Filter(_)))
    }

    /// Filters run in the interpreter, on variables laid out as its frames are. This leaves word of where those are.
    pub(super) fn share_with_filters(&mut self, variables: Option<Value>) {
        let Some(variables) = variables else { return };
        let slot = self.graph.add_slot(8);
        self.graph[slot].exposed = true;
        self.graph.filter_variables = Some(slot);
        let address = self.graph.slot_address(slot, 0);
        self.effect(Access::new(Storage::WORD, 0, Place::Frame).store(), &[address, variables]);
    }

    pub(super) fn slot_for(&mut self, variable: &Variable) -> Location {
        let location = self.temporary(variable.ty.size());
        if let Op::SlotAddress { slot, .. } = self.graph[location.address].op {
            self.graph[slot].exposed = variable.pinned;
        }
        location
    }

    /// Fresh memory in the frame.
    pub(super) fn temporary(&mut self, size: u32) -> Location {
        let slot = self.graph.add_slot(size.max(1).next_multiple_of(8));
        Location::new(self.graph.slot_address(slot, 0), Place::Frame)
    }

    /// A small integer is kept widened, unless something may reach it through its address.
    pub(super) fn stored_type(variable: &Variable) -> Ty {
        let widened = variable.ty.kind.is_small() && !variable.address_taken;
        if widened { variable.ty.vm.primitive(rclr_loader::Primitive::I4) } else { variable.ty }
    }

    pub(super) fn load_variable(&mut self, id: VariableId) {
        let values = match self.homes[id.0 as usize].clone() {
            Home::Fixed(values) => values,
            Home::At(location) => self.load(location, Self::stored_type(self.body.variable(id))),
        };
        self.stack.push(values);
    }

    pub(super) fn location_of(&self, id: VariableId) -> Location {
        match self.homes[id.0 as usize] {
            Home::At(location) => location,
            Home::Fixed(_) => unreachable!("a variable that is stored to or has its address taken is in memory"),
        }
    }

    pub(super) fn store_variable(&mut self, id: VariableId) {
        let values = self.pop_values();
        self.store(self.location_of(id), Self::stored_type(self.body.variable(id)), &values);
    }

    pub(super) fn variable_address(&mut self, id: VariableId) {
        let address = self.address_of(self.location_of(id));
        self.push(address);
    }

    pub(super) fn duplicate(&mut self) {
        let (original, ty) = (self.pop_values(), self.operand_type(0));
        let is_in_memory = ty.kind == Kind::Struct && matches!(Form::of(ty), Form::Memory { .. });
        let copy =
            if is_in_memory { self.load(Location::new(original[0], Place::Unknown), ty) } else { original.clone() };
        self.stack.extend([original, copy]);
    }

    pub(super) fn local_alloc(&mut self) {
        let size = self.pop();
        let Some(bytes) = self.size_for_slot(size) else {
            let memory = self.emit(Op::Runtime(Routine::LocalAlloc), &[size], Number::I64);
            return self.push(memory);
        };
        let operands = [self.temporary(bytes).address, self.graph.bits(Number::I32, 0), size];
        self.effect(Op::FillBytes, &operands);
        self.push(operands[0]);
    }

    /// A `localloc` is just one more slot if its size is a small constant, and it cannot run twice in a call.
    fn size_for_slot(&self, size: Value) -> Option<u32> {
        const LARGEST: i64 = 1024;
        // C# multiplies the number of elements by their size.
        let is_product = self.graph[size].op == Op::Binary(BinaryOp::Multiply);
        let factors = if is_product { &self.graph[size].inputs[..] } else { &[size] };
        let bytes = factors.iter().try_fold(1i64, |bytes, &by| bytes.checked_mul(self.graph.constant_bits(by)?))?;
        let loops_to_before = || backward_jumps(self.body).any(|range| *range.start() <= self.il_offset);
        ((1..=LARGEST).contains(&bytes) && !loops_to_before()).then_some(bytes as u32)
    }
}
