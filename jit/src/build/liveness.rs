//! Where in a method's IL a variable is *live*: some path from there reads it before anything is stored to it.

use rclr_vm::analysis::{Body, Op, VariableId};

/// Blocks are named by their indices.
pub(super) struct Liveness {
    predecessors: Vec<Vec<usize>>,
    /// For the first block of a handler, all those that it protects.
    protected: Vec<Vec<usize>>,
    /// For each variable, the blocks that touch it, and whether the first thing that each does is to read it.
    touches: Vec<Vec<(usize, bool)>>,
}

impl Liveness {
    pub fn new(body: &Body) -> Liveness {
        let [mut predecessors, mut protected] = std::array::from_fn(|_| vec![Vec::new(); body.blocks.len()]);
        let mut touches: Vec<Vec<(usize, bool)>> = vec![Vec::new(); body.variables.len()];
        for (index, block) in body.blocks.iter().enumerate() {
            block.exit.successors().iter().for_each(|next| predecessors[next.0 as usize].push(index));
            for clause in std::iter::successors(block.protected_by, |&inner| body.clause(inner).outer) {
                protected[body.clause(clause).handler.0 as usize].push(index);
            }
            for instruction in &block.instructions {
                if let Op::Load(variable) | Op::Address(variable) | Op::Store(variable) = instruction.op
                    && touches[variable.0 as usize].last().is_none_or(|&(last, _)| last != index)
                {
                    touches[variable.0 as usize].push((index, !matches!(instruction.op, Op::Store(_))));
                }
            }
        }
        Liveness { predecessors, protected, touches }
    }

    /// Whether the variable is live at the start of each block.
    pub fn of(&self, variable: VariableId) -> Vec<bool> {
        let touches = &self.touches[variable.0 as usize];
        let overwrites = |block: usize| touches.binary_search(&(block, false)).is_ok();
        let mut is_live = vec![false; self.predecessors.len()];
        let mut pending: Vec<usize> = touches.iter().filter(|(_, reads)| *reads).map(|&(block, _)| block).collect();
        while let Some(block) = pending.pop() {
            if !std::mem::replace(&mut is_live[block], true) {
                pending.extend(self.predecessors[block].iter().filter(|&&before| !overwrites(before)));
                // An exception may come before the store.
                pending.extend(&self.protected[block]);
            }
        }
        is_live
    }
}
