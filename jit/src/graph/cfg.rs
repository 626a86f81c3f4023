//! The shape of the control flow: which blocks are reachable, in what order, from where, and what dominates what.
//!
//! Block A *dominates* B if every path from the entry to B passes through A. Whatever A has computed or checked can
//! then be relied on in B, which is the ground of most optimisations.

use smallvec::SmallVec;

use super::{BlockId, Graph};

/// One of the edges of a block's exit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EdgeId {
    pub from: BlockId,
    pub index: u32,
}

/// A snapshot, which a pass makes afresh after it changes any edge.
pub struct Cfg {
    order: Vec<BlockId>,
    dominator_order: Vec<BlockId>,
    blocks: Vec<Facts>,
}

#[derive(Clone)]
struct Facts {
    /// The position in reverse postorder.
    rank: u32,
    incoming: SmallVec<[EdgeId; 2]>,
    dominator: BlockId,
    /// The block dominates `subtree_size` blocks, which lie together in the dominator order from `tree_position`.
    tree_position: u32,
    subtree_size: u32,
}

impl Cfg {
    pub fn new(graph: &Graph) -> Cfg {
        let unreached = Facts {
            rank: u32::MAX,
            incoming: SmallVec::new(),
            dominator: Graph::ENTRY,
            tree_position: 0,
            subtree_size: 1,
        };
        let order = reverse_postorder(graph);
        let mut blocks = vec![unreached; graph.blocks.len()];
        for (rank, &from) in (0..).zip(&order) {
            blocks[from.index()].rank = rank;
            for (index, target) in (0..).zip(graph[from].exit.targets()) {
                blocks[target.index()].incoming.push(EdgeId { from, index });
            }
        }
        let mut cfg = Cfg { dominator_order: order.clone(), order, blocks };
        cfg.find_dominators();
        cfg.number_dominator_tree();
        cfg
    }

    /// The reachable blocks. Each comes after its predecessors, but for those that loop back to it.
    pub fn order(&self) -> &[BlockId] {
        &self.order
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

    pub fn incoming(&self, block: BlockId) -> &[EdgeId] {
        &self.blocks[block.index()].incoming
    }

    pub fn predecessors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        self.incoming(block).iter().map(|edge| edge.from)
    }

    /// The edge into `block`, if there is just one.
    pub fn only_incoming(&self, block: BlockId) -> Option<EdgeId> {
        match self.incoming(block) {
            &[edge] => Some(edge),
            _ => None,
        }
    }

    /// Whether an edge goes against the order. Every cycle has such an edge.
    pub fn is_retreating(&self, from: BlockId, to: BlockId) -> bool {
        self.blocks[to.index()].rank <= self.blocks[from.index()].rank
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
    fn find_dominators(&mut self) {
        let mut first_round = true;
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for rank in 1..self.order.len() {
                let block = self.order[rank];
                let known = self.predecessors(block).filter(|&from| !(first_round && self.is_retreating(from, block)));
                let dominator = known.reduce(|a, b| self.common_dominator(a, b)).unwrap_or(Graph::ENTRY);
                changed |= std::mem::replace(&mut self.blocks[block.index()].dominator, dominator) != dominator;
            }
            changed |= std::mem::take(&mut first_round);
        }
    }

    pub fn common_dominator(&self, mut a: BlockId, mut b: BlockId) -> BlockId {
        while a != b {
            let later = if self.blocks[a.index()].rank > self.blocks[b.index()].rank { &mut a } else { &mut b };
            *later = self.dominator(*later);
        }
        a
    }

    fn number_dominator_tree(&mut self) {
        for &block in self.order[1..].iter().rev() {
            let Facts { dominator, subtree_size, .. } = self.blocks[block.index()];
            self.blocks[dominator.index()].subtree_size += subtree_size;
        }
        let mut next_child = vec![1; self.blocks.len()];
        for &block in &self.order[1..] {
            let facts = &mut self.blocks[block.index()];
            facts.tree_position = next_child[facts.dominator.index()];
            next_child[facts.dominator.index()] += facts.subtree_size;
            next_child[block.index()] = facts.tree_position + 1;
            self.dominator_order[facts.tree_position as usize] = block;
        }
    }
}

fn reverse_postorder(graph: &Graph) -> Vec<BlockId> {
    let mut seen = vec![false; graph.blocks.len()];
    let mut order = Vec::new();
    let mut path = vec![(Graph::ENTRY, graph[Graph::ENTRY].exit.targets())];
    seen[Graph::ENTRY.index()] = true;
    while let Some((block, targets)) = path.last_mut() {
        match targets.next_back() {
            Some(next) if !std::mem::replace(&mut seen[next.index()], true) => {
                path.push((next, graph[next].exit.targets()))
            }
            Some(_) => {}
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}
