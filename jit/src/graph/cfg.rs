//! The shape of the control flow: its [`Flow`], and what dominates what.
//!
//! Block A *dominates* B if every path from the entry to B passes through A. Whatever A has computed or checked can
//! then be relied on in B, which is the ground of most optimisations.

use super::{BlockId, EdgeId, Flow, Graph};

/// A snapshot, which a pass makes afresh after it changes any edge.
pub struct Cfg {
    flow: Flow,
    dominator_order: Vec<BlockId>,
    blocks: Vec<Facts>,
}

#[derive(Clone, Copy)]
struct Facts {
    dominator: BlockId,
    /// The block dominates `subtree_size` blocks, which lie together in the dominator order from `tree_position`.
    tree_position: u32,
    subtree_size: u32,
}

impl std::ops::Deref for Cfg {
    type Target = Flow;

    fn deref(&self) -> &Flow {
        &self.flow
    }
}

impl Cfg {
    pub fn new(graph: &Graph) -> Cfg {
        let flow = Flow::new(graph);
        let blocks = vec![Facts { dominator: Graph::ENTRY, tree_position: 0, subtree_size: 1 }; graph.blocks.len()];
        let mut cfg = Cfg { dominator_order: flow.order().to_vec(), flow, blocks };
        cfg.find_dominators();
        cfg.number_dominator_tree();
        cfg
    }

    /// The reachable blocks, each followed at once by all those that it dominates.
    pub fn dominator_order(&self) -> &[BlockId] {
        &self.dominator_order
    }

    /// The block itself, and all that it dominates.
    pub fn dominated_by(&self, block: BlockId) -> &[BlockId] {
        let Facts { tree_position, subtree_size, .. } = self.blocks[block.index()];
        &self.dominator_order[tree_position as usize..][..subtree_size as usize]
    }

    /// The nearest other block that dominates this one. For the entry, itself.
    pub fn dominator(&self, block: BlockId) -> BlockId {
        self.blocks[block.index()].dominator
    }

    /// Every block dominates itself.
    pub fn dominates(&self, outer: BlockId, inner: BlockId) -> bool {
        let (outer, inner) = (&self.blocks[outer.index()], &self.blocks[inner.index()]);
        inner.tree_position.wrapping_sub(outer.tree_position) < outer.subtree_size
    }

    /// Cooper, Harvey and Kennedy's algorithm: a block's dominator is the common dominator of its predecessors.
    ///
    /// A first round goes by the forward edges alone. Only a cycle with two entries makes a later one change anything,
    /// and then it does so at the target of a retreating edge first.
    fn find_dominators(&mut self) {
        let mut cycle_starts = Vec::new();
        for rank in 1..self.order().len() {
            let block = self.order()[rank];
            let (all, is_forward) = (self.incoming(block), |from| !self.is_retreating(from, block));
            let forward = &all[..all.partition_point(|edge| is_forward(edge.from))];
            cycle_starts.extend((forward.len() < all.len()).then_some(block));
            self.blocks[block.index()].dominator = self.dominator_of_sources(forward);
        }
        while cycle_starts.iter().any(|&block| self.dominator_of_sources(self.incoming(block)) != self.dominator(block))
        {
            for rank in 1..self.order().len() {
                let block = self.order()[rank];
                self.blocks[block.index()].dominator = self.dominator_of_sources(self.incoming(block));
            }
        }
    }

    /// The nearest block that dominates the sources of all these edges.
    pub fn dominator_of_sources(&self, edges: &[EdgeId]) -> BlockId {
        // From the last to the first, a long chain of sources is climbed once, and not once for each.
        edges.iter().rev().map(|edge| edge.from).reduce(|a, b| self.common_dominator(a, b)).unwrap_or(Graph::ENTRY)
    }

    fn common_dominator(&self, mut a: BlockId, mut b: BlockId) -> BlockId {
        while a != b {
            if self.is_retreating(a, b) { a = self.dominator(a) } else { b = self.dominator(b) }
        }
        a
    }

    fn number_dominator_tree(&mut self) {
        for &block in self.flow.order()[1..].iter().rev() {
            let Facts { dominator, subtree_size, .. } = self.blocks[block.index()];
            self.blocks[dominator.index()].subtree_size += subtree_size;
        }
        let mut next_child = vec![1; self.blocks.len()];
        for &block in &self.flow.order()[1..] {
            let facts = &mut self.blocks[block.index()];
            facts.tree_position = next_child[facts.dominator.index()];
            next_child[facts.dominator.index()] += facts.subtree_size;
            next_child[block.index()] = facts.tree_position + 1;
            self.dominator_order[facts.tree_position as usize] = block;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::Edge;

    /// Whether `goal` can be reached from the entry by a path that avoids `barred`.
    fn reaches(graph: &Graph, goal: BlockId, barred: BlockId) -> bool {
        let (mut seen, mut pending) = (vec![barred], vec![Graph::ENTRY]);
        while let Some(block) = pending.pop() {
            if !seen.contains(&block) {
                seen.push(block);
                pending.extend(graph[block].exit.targets());
            }
        }
        seen[1..].contains(&goal)
    }

    #[test]
    fn dominators_fit_their_definition_in_tangled_graphs() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let (mut graph, count) = (Graph::default(), random.u32(2..10));
            for _ in 0..count {
                let block = graph.add_block(1.0);
                graph[block].exit.edges =
                    (0..random.u32(1..3)).map(|_| Edge::to(BlockId(random.u32(1..count)))).collect();
            }
            let cfg = Cfg::new(&graph);
            for (&outer, &inner) in
                cfg.order().iter().flat_map(|outer| cfg.order().iter().map(move |inner| (outer, inner)))
            {
                assert_eq!(cfg.dominates(outer, inner), !reaches(&graph, inner, outer), "{outer}, {inner} in\n{graph}");
            }
        }
    }
}
