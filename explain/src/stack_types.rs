//! The types on the evaluation stack after each instruction, as the VM's own analysis finds them.

use rclr_vm::Method;
use rclr_vm::analysis::{Exit, Stack};
use rustc_hash::FxHashMap;

use crate::names;

/// By IL offset. Code that cannot be reached has no entry, and nor has a method that cannot be analysed.
pub fn after_each_instruction(method: Method) -> FxHashMap<u32, Vec<String>> {
    let Ok(body) = method.body() else { return FxHashMap::default() };
    let mut stacks = FxHashMap::default();
    for block in body.blocks.iter().skip(1).filter(|block| !matches!(block.exit, Exit::Unreachable)) {
        stacks.extend(block.instructions.iter().map(|instruction| (instruction.offset, instruction.stack)));
        let after_exit = match block.exit {
            Exit::Jump(next)
            | Exit::If { then: next, .. }
            | Exit::Branch { then: next, .. }
            | Exit::Switch { otherwise: next, .. } => body.block(next).stack,
            _ => Stack::EMPTY,
        };
        stacks.insert(block.exit_offset, after_exit);
    }
    stacks
        .into_iter()
        .map(|(offset, stack)| (offset, body.stacks.types(stack).into_iter().map(names::ty).collect()))
        .collect()
}
