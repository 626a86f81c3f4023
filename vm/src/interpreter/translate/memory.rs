//! Fields, statics, array elements, and other memory.
//!
//! Struct code takes the address of a local at every turn. The translator knows such an address, so a field of a local
//! struct is read and written in the frame like any variable.

use super::stack::{Entry, Source};
use super::{Translator, address_of};
use crate::analysis::{AtomicOp, Op};
use crate::interpreter::code::Offset;
use crate::interpreter::instructions::Opcode;
use crate::types::{Field, Kind, Ty};

pub(super) fn static_storage(field: Field) -> (Ty, u64) {
    let storage = field.ty().and_then(|ty| Ok((ty, field.static_address()? as u64)));
    storage.expect("the analysis has given storage to every static field that is used")
}

impl Translator {
    /// Translates an access that may be volatile. x86-64 keeps loads and stores in order by itself.
    pub fn ordered(&mut self, is_volatile: bool, access: impl FnOnce(&mut Self)) {
        let needs_fences = is_volatile && !cfg!(target_arch = "x86_64");
        if needs_fences {
            self.fence();
        }
        access(self);
        if is_volatile {
            self.settle_exposed();
        }
        if needs_fences {
            self.fence();
        }
    }

    pub fn fence(&mut self) {
        self.settle_exposed();
        self.emit(Opcode::Fence, 0, 0, 0, 0);
    }

    /// Where the address for a load or a store is. The access makes any null check just before it needless.
    fn checked_address(&mut self, address: Entry) -> Offset {
        let address = self.operand(address);
        if let Some(site) = self.take_null_check(|checked, _| checked == address) {
            self.site = site;
        }
        address
    }

    pub fn load_at(&mut self, ty: Ty, offset: u32) {
        let address = self.pop();
        if let Source::AddressOf(place) = address.source {
            return self.load_local(ty, Source::Exposed, place + offset);
        }
        let address = self.checked_address(address);
        match Opcode::loads(ty.kind) {
            Some(loads) => self.produce(loads.at, address, offset, 0),
            None => {
                self.emit(Opcode::LoadStruct, self.stack_end(), address, offset, ty.size().into());
                self.push_settled(8 * ty.slots());
                self.can_redirect = true;
            }
        }
    }

    pub fn store_at(&mut self, ty: Ty, offset: u32) {
        let (can_redirect, value, address) = (self.can_redirect, self.pop(), self.pop());
        if let Source::AddressOf(place) = address.source {
            return self.store_local(ty, place + offset, value, can_redirect);
        }
        self.settle_exposed();
        let address = self.checked_address(address);
        let (opcode, value, immediate) = match Opcode::stores(ty.size()) {
            // A constant is null or an immortal object, of which the collector need not be told.
            Some(stores) if ty.references().is_empty() || value.constant().is_some() => self.choose(stores.at, value),
            _ if ty.kind == Kind::Object => (Opcode::StoreObject, self.operand(value), 0),
            _ if ty.references().is_empty() => (Opcode::StoreStruct, self.operand(value), ty.size().into()),
            _ => (Opcode::StoreStructWithReferences, self.operand(value), ty.size().into()),
        };
        self.emit(opcode, address, offset, value, immediate);
    }

    fn store_local(&mut self, ty: Ty, place: Offset, value: Entry, can_redirect: bool) {
        if ty.size() == value.size {
            return self.overwrite(place, value, can_redirect);
        }
        self.settle_readers_of(place, ty.size());
        let value = self.operand(value);
        match Opcode::stores(ty.size()) {
            Some(stores) => self.emit(stores.local, place, 0, value, 0),
            None => self.emit(Opcode::MoveStruct, place, value, 0, ty.size().into()),
        }
    }

    pub fn offset(&mut self, offset: u32, checked: bool) {
        let top = self.stack.len() - 1;
        match (self.stack[top].source, self.ahead.first().map(|next| next.op)) {
            (Source::AddressOf(place), _) => self.stack[top].source = Source::AddressOf(place + offset),
            // `a.b.c`, where `b` is a struct, is one load.
            (_, Some(Op::LoadAt(access))) if checked && !access.volatile && !self.is_observed => {
                self.ahead = &self.ahead[1..];
                self.load_at(access.ty, offset + access.offset);
            }
            _ if checked => {
                let address = self.pop_operand();
                self.produce(Opcode::FieldAddress, address, offset, 0);
            }
            _ => self.unary(Opcode::AddI64Imm, offset.into()),
        }
    }

    pub fn extract(&mut self, ty: Ty, offset: u32) {
        let whole = self.pop();
        let (source, place) =
            (if let Source::Exposed(_) = whole.source { Source::Exposed } else { Source::Frame }, self.operand(whole));
        self.load_local(ty, source, place + offset);
        // The rest of the struct's home is about to be used for other values.
        if whole.is_settled() {
            let top = self.stack.len() - 1;
            self.copy_to(whole.home, self.stack[top]);
            self.stack[top].source = Source::Frame(whole.home);
        }
    }

    pub fn zero(&mut self, ty: Ty) {
        let address = self.pop();
        if let Source::AddressOf(place) = address.source {
            self.settle_readers_of(place, ty.size());
            return self.emit(Opcode::ZeroLocal, place, 0, 0, ty.size().into());
        }
        self.settle_exposed();
        let address = self.operand(address);
        self.emit(Opcode::Zero, address, 0, 0, ty.size().into());
    }

    pub fn block_operation(&mut self, opcode: Opcode) {
        self.settle_exposed();
        let first = self.pop_in_a_row(3);
        self.emit(opcode, first, first + 8, first + 16, 0);
    }

    pub fn atomic(&mut self, op: AtomicOp, whole: &'static Op) {
        self.settle_exposed();
        let first = self.pop_in_a_row(if op == AtomicOp::CompareExchange { 3 } else { 2 });
        self.produce(Opcode::Atomic, first, 0, address_of(whole));
    }
}

/// Statics.
impl Translator {
    pub fn initialize(&mut self, ty: Ty) {
        if !ty.is_initialized() {
            self.settle_exposed();
            self.emit(Opcode::Initialize, 0, 0, 0, ty.address() as u64);
        }
    }

    pub fn load_static(&mut self, field: Field) {
        let (ty, address) = static_storage(field);
        match Opcode::loads(ty.kind) {
            Some(loads) => self.produce(loads.fixed, 0, 0, address),
            None => {
                self.push_constant(address);
                self.load_at(ty, 0);
            }
        }
    }

    pub fn store_static(&mut self, field: Field) {
        let (ty, address) = static_storage(field);
        let (value, spare) = (self.pop_operand(), self.stack_end() + 8 * ty.slots());
        match Opcode::stores(ty.size()) {
            // Another thread that reads the reference must also see what it refers to.
            _ if !ty.references().is_empty() && !cfg!(target_arch = "x86_64") => {
                self.store_fixed(ty, address, value, spare)
            }
            Some(stores) => self.emit(stores.fixed, 0, 0, value, address),
            None => self.store_fixed(ty, address, value, spare),
        }
    }

    fn store_fixed(&mut self, ty: Ty, address: u64, value: Offset, spare: Offset) {
        self.reserve(spare + 8);
        self.emit(Opcode::MoveImm, spare, 0, 0, address);
        self.emit(Opcode::StoreStructWithReferences, spare, 0, value, ty.size().into());
    }
}

/// Arrays and spans.
impl Translator {
    pub fn load_element(&mut self, element: Ty) {
        match Opcode::loads(element.kind) {
            Some(loads) => self.with_two(loads.element, 0),
            None => {
                self.with_two(Opcode::ElementAddress, element.size().into());
                self.load_at(element, 0);
            }
        }
    }

    pub fn store_element(&mut self, element: Ty, covariant: bool) {
        let value = self.pop();
        let (opcode, source, immediate) = match Opcode::stores(element.size()) {
            _ if covariant => (Opcode::StoreElementCovariant, self.operand(value), 0),
            Some(stores) if element.references().is_empty() || value.constant().is_some() => {
                self.choose(stores.element, value)
            }
            _ if element.kind == Kind::Object => (Opcode::StoreElementObject, self.operand(value), 0),
            _ => {
                self.with_two(Opcode::ElementAddress, element.size().into());
                self.stack.push(value);
                self.can_redirect = false;
                return self.store_at(element, 0);
            }
        };
        let (index, array) = (self.pop_operand(), self.pop_operand());
        self.emit(opcode, array, index, source, immediate);
    }

    pub fn grid_address(&mut self, rank: u32) {
        if rank == 2 {
            let column = self.pop_operand();
            self.with_two(Opcode::MatrixAddress, column.into());
        } else {
            let array = self.pop_in_a_row(rank as usize + 1);
            self.produce(Opcode::GridAddress, array, rank, 0);
        }
    }

    pub fn span_address(&mut self, element: Ty) {
        if let Source::AddressOf(span) = self.stack[self.stack.len() - 2].source {
            let index = self.pop_operand();
            self.pop();
            self.produce(Opcode::LocalSpanAddress, span, index, element.size().into());
        } else {
            self.with_two(Opcode::SpanAddress, element.size().into());
        }
    }
}
