//! Chooses the shortest form of each instruction: `ldloc 2` becomes `ldloc.2`, and `ldc.i4 100` becomes `ldc.i4.s 100`.

use rclr_assembler::{Code, Item};
use rclr_loader::Opcode::*;
use rclr_loader::{Opcode, Operand};

pub(crate) fn abbreviate(code: &mut Code) {
    for item in &mut code.items {
        if let Item::Plain(opcode, operand) = item
            && let Some(shorter) = shorter_form(*opcode, operand)
        {
            *opcode = shorter;
        }
    }
}

fn shorter_form(opcode: Opcode, operand: &Operand) -> Option<Opcode> {
    Some(match (opcode, operand) {
        (LdcI4, &Operand::I32(value @ -1..=8)) => LdcI40.offset_by(value as i16),
        (LdcI4, Operand::I32(-128..=127)) => LdcI4S,
        (Ldarg, &Operand::Variable(number @ 0..4)) => Ldarg0.offset_by(number as i16),
        (Ldloc, &Operand::Variable(number @ 0..4)) => Ldloc0.offset_by(number as i16),
        (Stloc, &Operand::Variable(number @ 0..4)) => Stloc0.offset_by(number as i16),
        (_, Operand::Variable(0..256)) => LdargS.offset_by((opcode as u16 - Ldarg as u16) as i16),
        _ => return None,
    })
}
