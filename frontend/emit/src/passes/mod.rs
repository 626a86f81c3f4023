//! Small improvements to a method's IL, made once all of it has been emitted.

mod abbreviate;
mod branches;
mod stack_locals;

pub(crate) use abbreviate::abbreviate;
pub(crate) use branches::tidy_branches;
use rclr_assembler::{Code, Item};
use rclr_loader::{Opcode, Operand};
pub(crate) use stack_locals::keep_locals_on_stack;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum VariableUse {
    Load,
    Address,
    Store,
}

impl VariableUse {
    pub fn argument_opcode(self) -> Opcode {
        [Opcode::Ldarg, Opcode::Ldarga, Opcode::Starg][self as usize]
    }

    pub fn local_opcode(self) -> Opcode {
        [Opcode::Ldloc, Opcode::Ldloca, Opcode::Stloc][self as usize]
    }
}

/// How an instruction uses a local that has no slot yet, and the local's number.
pub(crate) fn local_use(item: &Item) -> Option<(VariableUse, usize)> {
    match *item {
        Item::Plain(Opcode::Ldloc, Operand::I32(number)) => Some((VariableUse::Load, number as usize)),
        Item::Plain(Opcode::Ldloca, Operand::I32(number)) => Some((VariableUse::Address, number as usize)),
        Item::Plain(Opcode::Stloc, Operand::I32(number)) => Some((VariableUse::Store, number as usize)),
        _ => None,
    }
}

/// Keeps the items that pass the test, which is given each one's index.
fn retain(code: &mut Code, is_kept: impl Fn(usize, &Item) -> bool) {
    let mut indices = 0..;
    code.items.retain(|item| indices.next().is_some_and(|index| is_kept(index, item)));
}
