//! Loads and stores of whole values: fields, statics, and whatever a byref points to.

use rclr_vm::Obj;
use rclr_vm::analysis::{self, AtomicOp, Condition, Number, Variable};
use rclr_vm::types::{Field, Kind, KnownType, Shape, Ty, offsets};

use super::Builder;
use crate::graph::{Access, Constant, Node, Op, Place, Routine, Storage, Value, Values};
use crate::layout::{self, Form, Part};

/// Where a value lies. The address is not null.
#[derive(Clone, Copy)]
pub(super) struct Location {
    pub address: Value,
    pub offset: u32,
    pub place: Place,
    pub volatile: bool,
}

impl Location {
    pub fn new(address: Value, place: Place) -> Location {
        Location { address, offset: 0, place, volatile: false }
    }

    /// A variable among slots that are laid out as an interpreter frame.
    pub fn in_frame(frame: Value, variable: &Variable) -> Location {
        Location::new(frame, Place::Frame).plus(8 * variable.slot)
    }

    pub fn plus(self, offset: u32) -> Location {
        Location { offset: self.offset + offset, ..self }
    }

    fn access(self, part: &Part) -> Access {
        Access { storage: part.storage, offset: self.offset + part.offset, place: self.place, volatile: self.volatile }
    }
}

impl Builder<'_> {
    pub(super) fn address_of(&mut self, location: Location) -> Value {
        let Location { address, offset, place, .. } = location;
        if let Op::SlotAddress { slot, offset: base } = self.graph[address].op {
            return self.graph.slot_address(slot, base + offset);
        }
        // Only an object's own address says anything that the address of its part does not.
        let place = if place == Place::Object { place } else { Place::Unknown };
        if offset == 0 {
            address
        } else {
            self.emit(Op::Interior { offset, place, checked: true }, &[address], Number::I64)
        }
    }

    /// A single load from an address that is not null.
    pub(super) fn read(&mut self, access: Access, address: Value) -> Value {
        self.emit(Op::Load(access), &[address], access.storage.number())
    }

    pub(super) fn load(&mut self, location: Location, ty: Ty) -> Values {
        match *Form::of(ty) {
            Form::Parts(ref parts) => parts.iter().map(|part| self.load_part(location, part)).collect(),
            Form::Memory { size, .. } => {
                let (copy, source) = (self.temporary(size).address, self.address_of(location));
                self.effect(Op::Copy { ty, barrier: false }, &[copy, source]);
                Values::from_slice(&[copy])
            }
        }
    }

    fn load_part(&mut self, location: Location, part: &Part) -> Value {
        let value = self.read(location.access(part), location.address);
        self.graph[value].declared = part.declared;
        value
    }

    pub(super) fn store(&mut self, location: Location, ty: Ty, values: &[Value]) {
        match *Form::of(ty) {
            Form::Parts(ref parts) => {
                for (part, &value) in parts.iter().zip(values) {
                    self.effect(location.access(part).store(), &[location.address, value]);
                }
            }
            Form::Memory { .. } => {
                let barrier = !ty.references().is_empty() && !matches!(location.place, Place::Frame | Place::Static);
                let destination = self.address_of(location);
                self.effect(Op::Copy { ty, barrier }, &[destination, values[0]]);
            }
        }
    }

    pub(super) fn zero(&mut self, location: Location, ty: Ty) {
        match *Form::of(ty) {
            Form::Parts(ref parts) => {
                let zeroes: Values = parts.iter().map(|part| self.graph.bits(part.storage.number(), 0)).collect();
                self.store(location, ty, &zeroes);
            }
            Form::Memory { .. } => {
                let address = self.address_of(location);
                self.effect(Op::Zero(ty), &[address]);
            }
        }
    }

    /// What the operand under `depth` others points to. A field of a string or an array is a way to its elements.
    fn place_of_operand(&self, depth: usize) -> Place {
        let ty = self.operand_type(depth);
        let may_have_elements =
            ty.is_array() || [KnownType::String, KnownType::Array, KnownType::Object].iter().any(|&known| ty.is(known));
        if ty.kind == Kind::Object && !may_have_elements { Place::Object } else { Place::Unknown }
    }

    fn pop_location(&mut self, access: analysis::Access, depth: usize) -> Location {
        let address = self.pop();
        let is_bound = matches!(self.operand_type(depth).shape, Shape::Grid { rank, .. }
            if (offsets::BOUNDS..offsets::grid_elements(rank)).contains(&access.offset));
        let (address, place) =
            (self.non_null(address), if is_bound { Place::Immutable } else { self.place_of_operand(depth) });
        Location { address, offset: access.offset, place, volatile: access.volatile }
    }

    pub(super) fn load_at(&mut self, access: analysis::Access) {
        let location = self.pop_location(access, 0);
        let values = self.load(location, access.ty);
        self.stack.push(values);
    }

    pub(super) fn store_at(&mut self, access: analysis::Access) {
        let values = self.pop_values();
        let location = self.pop_location(access, 1);
        self.store(location, access.ty, &values);
    }

    pub(super) fn offset(&mut self, offset: u32, checked: bool) {
        let (base, place) = (self.pop(), self.place_of_operand(0));
        if checked {
            self.non_null(base);
        }
        let address = self.emit(Op::Interior { offset, place, checked }, &[base], Number::I64);
        self.push(address);
    }

    pub(super) fn extract(&mut self, access: analysis::Access) {
        let (whole, ty) = (self.pop_values(), self.operand_type(0));
        let location = match Form::of(ty) {
            Form::Memory { .. } => Location::new(self.without_copying(whole[0]), Place::Unknown),
            Form::Parts(_) => {
                let spill = self.temporary(ty.size());
                self.store(spill, ty, &whole);
                spill
            }
        };
        let values = self.load(location.plus(access.offset), access.ty);
        self.stack.push(values);
    }

    /// Where to read a struct that was on the stack. If it has only just been copied there, the original will do.
    fn without_copying(&mut self, temporary: Value) -> Value {
        let last = self.graph[self.block].nodes.last().map(|&last| &self.graph[last]);
        let Some(&Node { op: Op::Copy { .. }, ref inputs, .. }) =
            last.filter(|last| last.inputs.first() == Some(&temporary))
        else {
            return temporary;
        };
        let original = inputs[1];
        self.graph[self.block].nodes.pop();
        original
    }

    pub(super) fn zero_at(&mut self, ty: Ty) {
        let address = self.pop();
        self.non_null(address);
        self.zero(Location::new(address, Place::Unknown), ty);
    }

    /// `cpblk` or `initblk`, which may be given null along with a count of zero.
    pub(super) fn change_bytes(&mut self, op: Op) {
        let operands @ [destination, source, count] = self.pop_many();
        let is_empty = self.compare_with(Condition::Eq, count, 0);
        for address in [Some(destination), (op == Op::CopyBytes).then_some(source)].into_iter().flatten() {
            let is_present = self.compare_with(Condition::NeUn, address, 0);
            let is_harmless = self.emit(Op::Binary(analysis::BinaryOp::Or), &[is_empty, is_present], Number::I32);
            self.check(rclr_vm::Fault::NullReference, is_harmless);
        }
        self.effect(op, &operands);
    }

    pub(super) fn atomic(&mut self, op: AtomicOp, ty: Ty) {
        let operands =
            if op == AtomicOp::CompareExchange { self.pop_many::<3>().to_vec() } else { self.pop_many::<2>().to_vec() };
        self.non_null(operands[0]);
        let storage = layout::storage(ty).unwrap_or(Storage::WORD);
        let old = self.emit(Op::Atomic(op, storage), &operands, storage.number());
        self.push(old);
    }

    pub(super) fn initialize(&mut self, ty: Ty) {
        if !ty.is_initialized() {
            self.effect(Op::Initialize(ty), &[]);
        }
    }

    fn static_location(&mut self, field: Field, volatile: bool) -> (Location, Ty) {
        const LOADED: &str = "the analysis has loaded the field";
        let address = self.graph.pointer(Constant::Static(field.static_address().expect(LOADED)));
        (Location { volatile, ..Location::new(address, Place::Static) }, field.ty().expect(LOADED))
    }

    pub(super) fn load_static(&mut self, field: Field, volatile: bool) {
        let (location, ty) = self.static_location(field, volatile);
        let is_final = field.is_read_only() && field.owner.is_initialized();
        let values = match (Form::of(ty), self.graph.constant_bits(location.address)) {
            (Form::Parts(parts), Some(address)) if is_final => {
                parts.iter().map(|part| self.final_value(address as usize, part)).collect()
            }
            _ => self.load(location, ty),
        };
        self.stack.push(values);
    }

    /// A part of a `static readonly` field whose class is initialised, as a constant.
    fn final_value(&mut self, field: usize, part: &Part) -> Value {
        let mut bytes = [0; 8];
        let source = (field + part.offset as usize) as *const u8;
        // SAFETY: the part lies within the field's storage, which lasts for ever and is written no more.
        unsafe { source.copy_to_nonoverlapping(bytes.as_mut_ptr(), part.storage.size() as usize) };
        let bits = i64::from_le_bytes(bytes);
        // SAFETY: the field is a root, so it keeps its object alive for ever.
        let object = (part.storage == Storage::Reference).then(|| unsafe { Obj::from_address(bits as usize) });
        let value = match object.flatten() {
            Some(object) => self.graph.pointer(Constant::Object(object)),
            None => self.graph.bits(part.storage.number(), bits),
        };
        part.storage.narrowing().map_or(value, |narrowing| self.emit(narrowing, &[value], Number::I32))
    }

    pub(super) fn store_static(&mut self, field: Field, volatile: bool) {
        let ((location, ty), values) = (self.static_location(field, volatile), self.pop_values());
        self.store(location, ty, &values);
    }

    pub(super) fn static_address(&mut self, field: Field) {
        let (location, _) = self.static_location(field, false);
        self.push(location.address);
    }

    pub(super) fn thread_static_address(&mut self, field: Field) {
        let field = self.graph.bits(Number::I64, field.address() as i64);
        let address = self.emit(Op::Runtime(Routine::ThreadStaticAddress), &[field], Number::I64);
        self.push(address);
    }
}
