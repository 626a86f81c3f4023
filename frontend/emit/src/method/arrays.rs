//! Arrays. IL has instructions for vectors; an array of more dimensions is used through methods of its type.

use rclr_assembler::{Item, StackEffect};
use rclr_loader::{Opcode, Token};
use rclr_semantics::bound::{Expr, ExprKind};
use rclr_semantics::{TypeId, WellKnownMember};

use super::MethodEmitter;
use super::addresses::Intent;
use super::scalar::{MemoryAccess, Scalar};
use crate::attributes::number_bytes;
use crate::tokens::{ArrayMethod, primitive};

/// Fewer constants than this are quicker to store one by one than to copy from the image.
const MIN_BLOCK_ELEMENTS: usize = 3;

impl MethodEmitter<'_, '_> {
    pub(super) fn array_and_indices(&mut self, array: &Expr, indices: &[Expr]) {
        self.value(array);
        self.indices(indices);
    }

    fn indices(&mut self, indices: &[Expr]) {
        let is_vector = indices.len() == 1;
        for index in indices {
            self.value(index);
            match (self.scalar(index.ty), is_vector) {
                (Scalar::U4, true) => self.op(Opcode::ConvU),
                (Scalar::I8, true) => self.op(Opcode::ConvOvfI),
                (Scalar::U8, true) => self.op(Opcode::ConvOvfIUn),
                (Scalar::I8 | Scalar::I, false) => self.op(Opcode::ConvOvfI4),
                (Scalar::U8 | Scalar::U, false) => self.op(Opcode::ConvOvfI4Un),
                _ => {}
            }
        }
    }

    pub(super) fn load_element(&mut self, array: &Expr, indices: &[Expr], element: TypeId) {
        self.array_and_indices(array, indices);
        match indices.len() {
            1 => self.memory(MemoryAccess::LoadElement, element),
            rank => self.call_array_method(array.ty, rank, ArrayMethod::Get),
        }
    }

    pub(super) fn store_element(&mut self, array: TypeId, rank: usize, element: TypeId) {
        match rank {
            1 => self.memory(MemoryAccess::StoreElement, element),
            _ => self.call_array_method(array, rank, ArrayMethod::Set),
        }
    }

    pub(super) fn element_address(&mut self, array: &Expr, indices: &[Expr], element: TypeId, intent: Intent) {
        self.array_and_indices(array, indices);
        // Where nothing will be stored, it does not matter if the array is really of a derived type.
        if intent != Intent::Write && !self.cx.is_value_type(element) && !self.cx.is_pointer(element) {
            self.op(Opcode::Readonly);
        }
        match indices.len() {
            1 => self.op_type(Opcode::Ldelema, element),
            rank => self.call_array_method(array.ty, rank, ArrayMethod::Address),
        }
    }

    fn call_array_method(&mut self, array: TypeId, rank: usize, method: ArrayMethod) {
        let token = self.writer.tokens.array_method(array, rank, method);
        let (opcode, other_operands, pushes) = match method {
            ArrayMethod::Constructor => (Opcode::Newobj, 0, 1),
            ArrayMethod::Get | ArrayMethod::Address => (Opcode::Call, 1, 1),
            ArrayMethod::Set => (Opcode::Call, 2, 0),
        };
        self.code.items.push(Item::Call(opcode, token, StackEffect { pops: rank as u32 + other_operands, pushes }));
    }

    pub(super) fn new_array(&mut self, creation: &Expr, sizes: &[Expr], elements: Option<&[Expr]>) {
        let element = self.cx.array_element(creation.ty).unwrap_or(TypeId::ERROR);
        self.indices(sizes);
        match sizes.len() {
            1 => self.op_type(Opcode::Newarr, element),
            rank => self.call_array_method(creation.ty, rank, ArrayMethod::Constructor),
        }
        let elements = elements.unwrap_or_default();
        if let Some(bytes) = self.constant_block(element, elements) {
            self.op(Opcode::Dup);
            let data = self.writer.data.field(bytes);
            self.op_token(Opcode::Ldtoken, data);
            return self.call_well_known(
                Opcode::Call,
                WellKnownMember::RuntimeHelpersInitializeArray,
                &[],
                creation.span,
            );
        }
        let length = |size: &Expr| size.constant.as_ref().and_then(|size| size.as_integer()).unwrap_or(1) as usize;
        let inner_lengths: Vec<_> = sizes.iter().skip(1).map(length).collect();
        for (position, value) in elements.iter().enumerate() {
            self.op(Opcode::Dup);
            coordinates(position, &inner_lengths).for_each(|index| self.int(index as i32));
            self.simple_statement(|this| this.value(value));
            self.store_element(creation.ty, sizes.len(), element);
        }
    }

    /// The bytes of the elements, if all are constant numbers.
    fn constant_block(&self, element: TypeId, elements: &[Expr]) -> Option<Vec<u8>> {
        let underlying = self.cx.strip_enum(element);
        let has_fixed_size = self.cx.special_type(underlying)?.size().is_some();
        let primitive =
            primitive(self.cx, underlying).filter(|_| has_fixed_size && elements.len() >= MIN_BLOCK_ELEMENTS)?;
        elements.iter().try_fold(Vec::new(), |mut bytes, value| {
            bytes.extend(number_bytes(
                primitive,
                value.constant.as_ref().filter(|_| matches!(value.kind, ExprKind::Literal))?,
            ));
            Some(bytes)
        })
    }

    /// A span straight over the image: nothing is allocated or copied.
    pub(super) fn constant_span(&mut self, span: &Expr, bytes: &[u8]) {
        let cx = self.cx;
        let element = cx.span_element(span.ty).unwrap_or(TypeId::ERROR);
        let element_size = cx.special_type(cx.strip_enum(element)).and_then(|special| special.size()).unwrap_or(1);
        let data: Token = self.writer.data.field([bytes, &[0]].concat());
        self.op_token(Opcode::Ldsflda, data);
        self.op(Opcode::ConvU);
        self.int(bytes.len() as i32 / element_size as i32);
        self.call_well_known(Opcode::Newobj, WellKnownMember::ReadOnlySpanFromPointer, &[element], span.span);
    }
}

/// The indices of the element at a position in row-major order, given the length of every dimension but the first.
fn coordinates(position: usize, inner_lengths: &[usize]) -> impl Iterator<Item = usize> {
    let mut rest = position;
    (0..=inner_lengths.len()).map(move |dimension| {
        let stride: usize = inner_lengths[dimension..].iter().product();
        let index = rest / stride;
        rest %= stride;
        index
    })
}
