//! What IL needs to know of a type to choose an instruction for it.

use rclr_assembler::Item;
use rclr_loader::{Opcode, Operand, Primitive};
use rclr_semantics::TypeId;

use super::MethodEmitter;
use crate::tokens::primitive;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Scalar {
    I1,
    U1,
    I2,
    U2,
    I4,
    U4,
    I8,
    U8,
    I,
    U,
    R4,
    R8,
    Reference,
    /// A struct or a type parameter, which instructions name by its token.
    Other,
}

impl Scalar {
    pub fn is_unsigned(self) -> bool {
        matches!(self, Self::U1 | Self::U2 | Self::U4 | Self::U8 | Self::U)
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::R4 | Self::R8)
    }

    /// Whether an integer may take more than 32 bits on the stack.
    pub fn is_wide(self) -> bool {
        matches!(self, Self::I8 | Self::U8 | Self::I | Self::U)
    }

    /// The instructions that load and store through a pointer, and that load and store an array's element.
    pub fn memory_opcodes(self) -> Option<[Opcode; 4]> {
        use Opcode::*;
        Some(match self {
            Self::I1 => [LdindI1, StindI1, LdelemI1, StelemI1],
            Self::U1 => [LdindU1, StindI1, LdelemU1, StelemI1],
            Self::I2 => [LdindI2, StindI2, LdelemI2, StelemI2],
            Self::U2 => [LdindU2, StindI2, LdelemU2, StelemI2],
            Self::I4 => [LdindI4, StindI4, LdelemI4, StelemI4],
            Self::U4 => [LdindU4, StindI4, LdelemU4, StelemI4],
            Self::I8 | Self::U8 => [LdindI8, StindI8, LdelemI8, StelemI8],
            Self::I | Self::U => [LdindI, StindI, LdelemI, StelemI],
            Self::R4 => [LdindR4, StindR4, LdelemR4, StelemR4],
            Self::R8 => [LdindR8, StindR8, LdelemR8, StelemR8],
            Self::Reference => [LdindRef, StindRef, LdelemRef, StelemRef],
            Self::Other => return None,
        })
    }
}

/// The four ways to reach memory, in the order of [`Scalar::memory_opcodes`].
#[derive(Clone, Copy)]
pub(super) enum MemoryAccess {
    LoadIndirect,
    StoreIndirect,
    LoadElement,
    StoreElement,
}

impl MethodEmitter<'_, '_> {
    pub(super) fn scalar(&self, ty: TypeId) -> Scalar {
        let cx = self.cx;
        match primitive(cx, cx.strip_enum(ty)) {
            Some(Primitive::I1) => Scalar::I1,
            Some(Primitive::U1 | Primitive::Bool) => Scalar::U1,
            Some(Primitive::I2) => Scalar::I2,
            Some(Primitive::U2 | Primitive::Char) => Scalar::U2,
            Some(Primitive::I4) => Scalar::I4,
            Some(Primitive::U4) => Scalar::U4,
            Some(Primitive::I8) => Scalar::I8,
            Some(Primitive::U8) => Scalar::U8,
            Some(Primitive::I) => Scalar::I,
            Some(Primitive::U) => Scalar::U,
            Some(Primitive::R4) => Scalar::R4,
            Some(Primitive::R8) => Scalar::R8,
            _ if cx.is_pointer(ty) => Scalar::U,
            _ if cx.is_reference_type(ty) && !cx.is_type_param(ty) => Scalar::Reference,
            _ => Scalar::Other,
        }
    }

    pub(super) fn memory(&mut self, access: MemoryAccess, ty: TypeId) {
        const BY_TOKEN: [Opcode; 4] = [Opcode::Ldobj, Opcode::Stobj, Opcode::Ldelem, Opcode::Stelem];
        match self.scalar(ty).memory_opcodes() {
            Some(opcodes) => self.op(opcodes[access as usize]),
            None => self.op_type(BY_TOKEN[access as usize], ty),
        }
    }

    /// Pushes a whole number as a value of any numeric kind.
    pub(super) fn integer(&mut self, value: i128, scalar: Scalar) {
        let is_long = matches!(scalar, Scalar::I8 | Scalar::U8);
        let (signed_widening, unsigned_widening) =
            if is_long { (Opcode::ConvI8, Opcode::ConvU8) } else { (Opcode::ConvI, Opcode::ConvU) };
        match scalar {
            Scalar::R4 => self.code.items.push(Item::Plain(Opcode::LdcR4, Operand::F32(value as f32))),
            Scalar::R8 => self.code.items.push(Item::Plain(Opcode::LdcR8, Operand::F64(value as f64))),
            _ if !scalar.is_wide() => self.int(value as i32),
            // Four bytes and a widening are shorter than eight.
            _ if i32::try_from(value as i64).is_ok() || u32::try_from(value).is_ok() => {
                self.int(value as i32);
                self.op(if i32::try_from(value as i64).is_ok() { signed_widening } else { unsigned_widening });
            }
            _ => {
                self.code.items.push(Item::Plain(Opcode::LdcI8, Operand::I64(value as i64)));
                if !is_long {
                    self.op(signed_widening);
                }
            }
        }
    }
}
