//! Decodes the bytes of a method into instructions.

use crate::error::{Result, malformed};
use crate::{Opcode, OperandKind, Reader, Token};

#[derive(Debug, Clone, PartialEq)]
pub struct Instruction {
    pub offset: u32,
    /// The offset of the instruction that follows.
    pub end: u32,
    pub opcode: Opcode,
    pub operand: Operand,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Operand {
    None,
    I32(i32),
    I64(i64),
    F32(f32),
    F64(f64),
    Variable(u16),
    /// An offset within the method, which may yet be in the middle of an instruction.
    Target(u32),
    Switch(Box<[u32]>),
    Token(Token),
}

impl Instruction {
    /// The general form of an abbreviation: `ldloc.2` is `ldloc 2`, `ldc.i4.s 9` is `ldc.i4 9`, `br.s` is `br`.
    pub fn expanded(self) -> Self {
        use Opcode::*;
        let past = |first: Opcode| self.opcode as u16 - first as u16;
        let (opcode, operand) = match self.opcode {
            Ldarg0 | Ldarg1 | Ldarg2 | Ldarg3 => (Ldarg, Operand::Variable(past(Ldarg0))),
            Ldloc0 | Ldloc1 | Ldloc2 | Ldloc3 => (Ldloc, Operand::Variable(past(Ldloc0))),
            Stloc0 | Stloc1 | Stloc2 | Stloc3 => (Stloc, Operand::Variable(past(Stloc0))),
            LdcI4M1 | LdcI40 | LdcI41 | LdcI42 | LdcI43 | LdcI44 | LdcI45 | LdcI46 | LdcI47 | LdcI48 => {
                (LdcI4, Operand::I32(i32::from(past(LdcI4M1)) - 1))
            }
            LdargS | LdargaS | StargS | LdlocS | LdlocaS | StlocS => {
                (Ldarg.offset_by(past(LdargS) as i16), self.operand)
            }
            LdcI4S => (LdcI4, self.operand),
            other => (other.long_branch(), self.operand),
        };
        Self { opcode, operand, ..self }
    }
}

/// The instructions of a method, in order. It ends after the first error.
#[derive(Debug, Clone)]
pub struct Instructions<'a> {
    reader: Reader<'a>,
    code_size: u32,
}

impl<'a> Instructions<'a> {
    pub fn new(code: &'a [u8]) -> Self {
        Self { reader: Reader::new(code, "IL"), code_size: code.len() as u32 }
    }

    fn offset(&self) -> u32 {
        self.code_size - self.reader.rest().len() as u32
    }

    fn decode(&mut self) -> Result<Instruction> {
        let offset = self.offset();
        let code = match self.reader.u8()? {
            Opcode::TWO_BYTE_PREFIX => u16::from_be_bytes([Opcode::TWO_BYTE_PREFIX, self.reader.u8()?]),
            byte => byte.into(),
        };
        let Some(opcode) = Opcode::from_code(code) else {
            return malformed(format!("IL_{offset:04x} holds {code:#04x}, which is no opcode"));
        };
        let operand = self.operand(opcode.operand_kind())?;
        Ok(Instruction { offset, end: self.offset(), opcode, operand })
    }

    fn operand(&mut self, kind: OperandKind) -> Result<Operand> {
        let reader = &mut self.reader;
        Ok(match kind {
            OperandKind::None => Operand::None,
            OperandKind::I8 => Operand::I32(reader.i8()?.into()),
            OperandKind::U8 => Operand::I32(reader.u8()?.into()),
            OperandKind::I32 => Operand::I32(reader.i32()?),
            OperandKind::I64 => Operand::I64(reader.i64()?),
            OperandKind::F32 => Operand::F32(reader.f32()?),
            OperandKind::F64 => Operand::F64(reader.f64()?),
            OperandKind::ShortVariable => Operand::Variable(reader.u8()?.into()),
            OperandKind::Variable => Operand::Variable(reader.u16()?),
            OperandKind::ShortTarget | OperandKind::Target => {
                let distance = if kind == OperandKind::Target { reader.i32()? } else { reader.i8()?.into() };
                Operand::Target(self.target(distance)?)
            }
            OperandKind::Switch => {
                let count = reader.u32()? as usize;
                let distances = reader.bytes(count.saturating_mul(4))?.as_chunks().0;
                Operand::Switch(distances.iter().map(|&d| self.target(i32::from_le_bytes(d))).collect::<Result<_>>()?)
            }
            OperandKind::Type
            | OperandKind::Field
            | OperandKind::Method
            | OperandKind::Signature
            | OperandKind::String
            | OperandKind::AnyToken => Operand::Token(Token(reader.u32()?)),
        })
    }

    fn target(&self, distance: i32) -> Result<u32> {
        let target = self.offset().checked_add_signed(distance).filter(|&target| target < self.code_size);
        target.map_or_else(|| malformed("a branch leaves its method"), Ok)
    }
}

impl Iterator for Instructions<'_> {
    type Item = Result<Instruction>;

    fn next(&mut self) -> Option<Self::Item> {
        (!self.reader.is_empty()).then(|| self.decode().inspect_err(|_| *self = Self::new(&[])))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expanded(code: &[u8]) -> Result<Vec<(Opcode, Operand)>> {
        Instructions::new(code).map(|each| each.map(Instruction::expanded).map(|i| (i.opcode, i.operand))).collect()
    }

    #[test]
    fn abbreviations_expand_to_their_general_form() {
        let expected = [
            (Opcode::LdcI4, Operand::I32(-1)),
            (Opcode::Stloc, Operand::Variable(2)),
            (Opcode::Ldloca, Operand::Variable(200)),
            (Opcode::BltUn, Operand::Target(0)),
        ];
        assert_eq!(expanded(&[0x15, 0x0C, 0x12, 200, 0x37, 0xFA]).unwrap(), expected);
    }

    #[test]
    fn unknown_opcodes_cut_operands_and_wild_branches_are_errors() {
        for code in [&[0x24][..], &[0x20, 1], &[0x2B, 9], &[0x45, 0xFF, 0xFF, 0xFF, 0xFF]] {
            assert!(expanded(code).is_err(), "{code:?}");
        }
    }
}
