//! On-stack replacement: the graph that takes over from the interpreter in the middle of a loop.
//!
//! Two things keep such code as good as any other. Variables move out of the interpreter's frame, unless a pointer to
//! them may already exist. And the loops around the entry are not entered from the side, which would leave them
//! without a header to optimise from: the rest of the current turn of each is a copy, which then enters it properly.
//!
//! The code *hands the frame back* where the method goes on to something new: past the outermost loop, or into a loop
//! that has never run. The interpreter then profiles that part before anything is compiled for it, which matters in a
//! `Main` that does one job after another.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use rclr_vm::analysis::{self, Block, Body, Number, Op, VariableId};
use rclr_vm::tiering;
use rclr_vm::types::{Kind, Signature, Ty};
use rustc_hash::FxHashSet;

use super::liveness::Liveness;
use super::memory::Location;
use super::variables::Home;
use super::{Builder, Role};
use crate::graph::{Access, BlockId, Exit, ExitKind, Place, Storage, Value};

/// Each level is a copy, so only the innermost few loops get one.
const MOST_LEVELS: usize = 4;

/// The IL offsets of the loops around the entry, innermost first. Level `n` is a copy of loop `n`, and of what follows
/// it in loop `n + 1`. The last level has everything else.
#[derive(Default)]
pub(super) struct EnclosingLoops(Vec<RangeInclusive<u32>>);

impl EnclosingLoops {
    pub fn around(body: &Body, entry: analysis::BlockId) -> EnclosingLoops {
        let entry = body.block(entry).offset;
        let mut loops: Vec<RangeInclusive<u32>> = backward_jumps(body).filter(|range| range.contains(&entry)).collect();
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

/// The jumps that lead backwards, each as the IL offsets from its target to its source.
pub(super) fn backward_jumps(body: &Body) -> impl Iterator<Item = RangeInclusive<u32>> {
    let jumps_of = move |block: &Block| {
        let source = block.offset;
        block.exit.successors().into_iter().map(move |to| body.block(to).offset..=source)
    };
    // The prologue has no place in the IL.
    body.blocks[1..].iter().flat_map(jumps_of).filter(|range| !range.is_empty())
}

/// The interpreter's frame, and where the code gives it back.
pub(super) struct Resumption {
    pub frame: Value,
    /// The IL offsets from the start of the outermost loop around the entry to its end.
    outermost_loop: RangeInclusive<u32>,
    loop_starts: FxHashSet<u32>,
    /// The IL blocks that are in the graph, and those at which it hands back, each with the block that is to do so.
    built: Vec<analysis::BlockId>,
    hand_backs: Vec<(analysis::BlockId, BlockId)>,
}

impl Resumption {
    pub fn new(body: &Body, frame: Value, entry: analysis::BlockId) -> Resumption {
        let entry = body.block(entry).offset;
        let around = backward_jumps(body).filter(|range| range.contains(&entry));
        let outermost_loop =
            around.fold(entry..=entry, |all, one| *all.start().min(one.start())..=*all.end().max(one.end()));
        let loop_starts = backward_jumps(body).map(|range| *range.start()).collect();
        Resumption { frame, outermost_loop, loop_starts, built: Vec::new(), hand_backs: Vec::new() }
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

    /// Decides whether the current block, in place of doing what the IL block does, will hand back the frame.
    pub(super) fn plan_hand_back(&mut self, id: analysis::BlockId) -> bool {
        let (Role::Resumed(resumption), source) = (&mut self.role, self.body.block(id)) else { return false };
        let is_new = self.frequencies.get(id.0 as usize) == Some(&0.0)
            && (!resumption.outermost_loop.contains(&source.offset) || resumption.loop_starts.contains(&source.offset));
        // Compiled code frees what it took with `localloc` as it leaves.
        let hands_back = is_new && tiering::can_change_engine_at(self.body, id) && !self.body.uses_localloc;
        if hands_back {
            resumption.hand_backs.push((id, self.block))
        } else {
            resumption.built.push(id)
        }
        hands_back
    }

    /// Each writes to the frame those variables that the code may have changed and the interpreter may yet read.
    pub(super) fn build_hand_backs(&mut self) {
        let Role::Resumed(Resumption { frame, ref mut built, ref mut hand_backs, .. }) = self.role else { return };
        let (changed, hand_backs) = (changed_variables(self.body, built), std::mem::take(hand_backs));
        let liveness = Liveness::new(self.body);
        for id in changed {
            let (variable, is_live) = (self.body.variable(id), liveness.of(id));
            let has_moved = self.location_of(id).address != frame;
            for &(_, block) in
                hand_backs.iter().filter(|(at, _)| has_moved && (variable.pinned || is_live[at.0 as usize]))
            {
                self.block = block;
                let values = self.load(self.location_of(id), Self::stored_type(variable));
                self.store(Location::in_frame(frame, variable), Self::stored_type(variable), &values);
            }
        }
        let place = Access::new(Storage::WORD, 8 * tiering::hand_back_slot(self.method, self.body), Place::Frame);
        for (id, block) in hand_backs {
            self.block = block;
            let id = self.graph.bits(Number::I64, id.0.into());
            self.effect(place.store(), &[frame, id]);
            self.close(Exit::leave(ExitKind::Return, &[]));
        }
    }
}

fn changed_variables(body: &Body, blocks: &[analysis::BlockId]) -> BTreeSet<VariableId> {
    let instructions = blocks.iter().flat_map(|&block| &body.block(block).instructions);
    instructions
        .filter_map(|each| if let Op::Store(id) | Op::Address(id) = each.op { Some(id) } else { None })
        .collect()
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
