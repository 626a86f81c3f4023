//! On-stack replacement: the graph that takes over from the interpreter in the middle of a loop.
//!
//! Two things keep such code as good as any other. Variables move out of the interpreter's frame, unless a pointer to
//! them may already exist. And the loops around the entry are not entered from the side, which would leave them
//! without a header to optimise from: the rest of the current turn of each is a copy, which then enters it properly.

use std::ops::RangeInclusive;

use rclr_vm::analysis::{self, Block, Body, Exit, Op, VariableId};
use rclr_vm::types::{Kind, Signature, Ty};

use super::Builder;
use super::memory::Location;
use super::variables::Home;
use crate::graph::Value;

/// Each level is a copy, so only the innermost few loops get one.
const MOST_LEVELS: usize = 4;

/// The IL offsets of the loops around the entry, innermost first. Level `n` is a copy of loop `n`, and of what follows
/// it in loop `n + 1`. The last level has everything else.
#[derive(Default)]
pub(super) struct EnclosingLoops(Vec<RangeInclusive<u32>>);

impl EnclosingLoops {
    pub fn around(body: &Body, entry: analysis::BlockId) -> EnclosingLoops {
        let entry = body.block(entry).offset;
        let jumps = body
            .blocks
            .iter()
            .flat_map(|block| targets(&block.exit).into_iter().map(|to| body.block(to).offset..=block.offset));
        let mut loops: Vec<RangeInclusive<u32>> = jumps.filter(|range| range.contains(&entry)).collect();
        loops.sort_by_key(|range| std::cmp::Reverse((*range.start(), *range.end())));
        loops.dedup_by_key(|range| *range.start());
        loops.truncate(MOST_LEVELS);
        EnclosingLoops(loops)
    }

    /// The level of the code at `offset`, when it is reached from `level`.
    pub fn level_of(&self, offset: u32, level: usize) -> usize {
        let left_behind = |pair: &&[RangeInclusive<u32>]| !(pair[0].start()..=pair[1].end()).contains(&&offset);
        level + self.0.windows(2).skip(level).take_while(left_behind).count()
    }
}

fn targets(exit: &Exit) -> Vec<analysis::BlockId> {
    match *exit {
        Exit::Jump(target) | Exit::Leave { target, .. } => vec![target],
        Exit::If { then, otherwise, .. } | Exit::Branch { then, otherwise, .. } => vec![then, otherwise],
        Exit::Switch { ref targets, otherwise } => targets.iter().copied().chain([otherwise]).collect(),
        _ => Vec::new(),
    }
}

impl Builder<'_> {
    pub(super) fn take_over_frame(&mut self, frame: Value) {
        self.share_with_filters(self.has_filter().then_some(frame));
        let mut stays = vec![false; self.body.variables.len()];
        for variable in self.body.blocks.iter().flat_map(|block| retained_addresses(self.body, block)) {
            stays[variable.0 as usize] = true;
        }
        for (variable, stays) in self.body.variables.iter().zip(stays) {
            let mut location = Location::in_frame(frame, variable);
            if !stays && !variable.seen_by_filter {
                let values = self.load(location, Self::stored_type(variable));
                location = self.slot_for(variable);
                self.store(location, Self::stored_type(variable), &values);
            }
            self.homes.push(Home::At(location));
        }
    }
}

/// The variables whose addresses this block takes and may keep, and does not merely use there and then.
fn retained_addresses(body: &Body, block: &Block) -> Vec<VariableId> {
    let mut retained = Vec::new();
    // The addresses that are on the stack, each with the depth that the stack has when it is on top.
    let mut held: Vec<(u32, VariableId)> = Vec::new();
    let mut depth = body.stacks.depth(block.stack);
    for instruction in &block.instructions {
        let depth_after = body.stacks.depth(instruction.stack);
        let on_top = held.last().filter(|&&(at, _)| at == depth).map(|&(_, variable)| variable);
        let (operands, may_keep) = match instruction.op {
            Op::Address(variable) => {
                held.push((depth_after, variable));
                (0, false)
            }
            Op::Duplicate => {
                held.extend(on_top.map(|variable| (depth_after, variable)));
                (0, false)
            }
            Op::Constant(_) | Op::Literal(_) | Op::Load(_) | Op::LoadStatic { .. } | Op::Initialize(_) => (0, false),
            // These leave an address in place, to be judged by whatever uses it next.
            Op::Offset { .. } | Op::Nop | Op::Adjust { .. } => (0, false),
            Op::LoadAt(_) | Op::Zero(_) | Op::Pop => (1, false),
            Op::SpanAddress(_) => (2, false),
            Op::StoreAt(_) => (2, on_top.is_some()),
            Op::Call(call) => (
                call.signature.parameters.len() as u32 + u32::from(matches!(call.target, analysis::Target::Indirect)),
                may_keep_address(call.signature),
            ),
            Op::Store(_) | Op::StoreStatic { .. } | Op::StoreElement { .. } => (depth - depth_after, true),
            _ => (depth + 1 - depth_after, true),
        };
        while let Some((_, variable)) = held.pop_if(|&mut (at, _)| operands > 0 && at + operands > depth) {
            retained.extend(may_keep.then_some(variable));
        }
        depth = depth_after;
    }
    retained.extend(held.into_iter().map(|(_, variable)| variable));
    retained
}

/// Whether a callee could hand back an address that it was given: as its result, or in a `ref struct` of the caller's.
fn may_keep_address(signature: &Signature) -> bool {
    let is_pointer = |ty: Ty| {
        matches!(ty.shape, rclr_vm::types::Shape::Pointer(_))
            || matches!(ty.primitive(), Some(rclr_loader::Primitive::I | rclr_loader::Primitive::U))
    };
    let by_refs = signature.parameters.iter().filter(|parameter| parameter.kind == Kind::ByRef);
    let fills_ref_struct =
        by_refs.clone().count() > 1 && by_refs.filter_map(|parameter| parameter.element()).any(Ty::is_by_ref_like);
    let returns = signature.returns;
    returns.kind == Kind::ByRef
        || returns.is_by_ref_like()
        || fills_ref_struct
        || is_pointer(returns)
        || signature.parameters.iter().copied().any(is_pointer)
}
