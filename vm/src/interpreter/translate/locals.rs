//! Which locals need their initial zero. Most are written before they are read.

use crate::analysis::{Body, Op, VariableId};

/// A set of variables. Those past the 64th are in no set, and so always count as unwritten.
type Set = u64;

fn bit(variable: VariableId) -> Set {
    Set::checked_shl(1, variable.0).unwrap_or(0)
}

/// Gives a test for whether some path may read a variable, or take its address, before storing to it.
pub(super) fn read_before_written(body: &Body) -> impl Fn(VariableId) -> bool + use<> {
    // What every path to each block has written. This starts too high, and falls until it settles.
    let mut written: Vec<Set> = vec![Set::MAX; body.blocks.len()];
    written[0] = 0;
    for (block, written) in body.blocks.iter().zip(&mut written) {
        if block.in_handler {
            *written = 0;
        }
    }
    let mut read_early: Set = 0;
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for (index, block) in body.blocks.iter().enumerate() {
            let mut so_far = written[index];
            for instruction in &block.instructions {
                match instruction.op {
                    Op::Store(variable) => so_far |= bit(variable),
                    Op::Load(variable) | Op::Address(variable) => read_early |= bit(variable) & !so_far,
                    _ => {}
                }
            }
            for next in block.exit.successors() {
                let before = &mut written[next.0 as usize];
                has_changed |= *before & !so_far != 0 && next.0 as usize <= index;
                *before &= so_far;
            }
        }
    }
    move |variable| bit(variable) & !read_early == 0
}
