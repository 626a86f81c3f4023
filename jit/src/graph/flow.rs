//! The edges of the graph, seen from where they end: which blocks are reachable, in what order, and from where.

use super::{BlockId, Graph};

/// One of the edges of a block's exit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct EdgeId {
    pub from: BlockId,
    pub index: u32,
}

/// A snapshot, which a pass makes afresh after it changes any edge.
pub struct Flow {
    order: Vec<BlockId>,
    /// Each block's position in that order.
    ranks: Vec<u32>,
    /// All edges, grouped by target. Block `n` has those from `starts[n]` up to `starts[n + 1]`.
    edges: Vec<EdgeId>,
    starts: Vec<u32>,
}

impl Flow {
    pub fn new(graph: &Graph) -> Flow {
        let mut starts = vec![0; graph.blocks.len() + 1];
        let order = reverse_postorder(graph, |target| starts[target.index()] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        // Each group is filled from its end, which leaves its start behind.
        let (mut ranks, mut edges) = (vec![u32::MAX; graph.blocks.len()], vec![EdgeId::default(); total as usize]);
        for (rank, &from) in order.iter().enumerate().rev() {
            ranks[from.index()] = rank as u32;
            for (index, edge) in graph[from].exit.edges.iter().enumerate().rev() {
                let start = &mut starts[edge.target.index()];
                *start -= 1;
                edges[*start as usize] = EdgeId { from, index: index as u32 };
            }
        }
        Flow { order, ranks, edges, starts }
    }

    /// The reachable blocks. Each comes after its predecessors, but for those that loop back to it.
    pub fn order(&self) -> &[BlockId] {
        &self.order
    }

    /// In the order of the blocks that they leave.
    pub fn incoming(&self, block: BlockId) -> &[EdgeId] {
        &self.edges[self.starts[block.index()] as usize..self.starts[block.index() + 1] as usize]
    }

    pub fn predecessors(&self, block: BlockId) -> impl DoubleEndedIterator<Item = BlockId> {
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
        self.ranks[to.index()] <= self.ranks[from.index()]
    }
}

/// `follow` sees the target of every reachable edge.
fn reverse_postorder(graph: &Graph, mut follow: impl FnMut(BlockId)) -> Vec<BlockId> {
    let mut seen = vec![false; graph.blocks.len()];
    let mut order = Vec::with_capacity(graph.blocks.len());
    let mut path = Vec::with_capacity(graph.blocks.len());
    path.push((Graph::ENTRY, &graph[Graph::ENTRY].exit.edges[..]));
    while let Some((block, edges)) = path.last_mut() {
        let Some(next) = edges.split_off_last().map(|edge| edge.target) else {
            order.push(*block);
            path.pop();
            continue;
        };
        follow(next);
        if !std::mem::replace(&mut seen[next.index()], true) {
            path.push((next, &graph[next].exit.edges[..]));
        }
    }
    order.reverse();
    order
}
