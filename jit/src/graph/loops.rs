//! Loops. A loop is a *header* and the blocks that it dominates and that lead back to it; a *latch* is one of those
//! with an edge to the header.

use super::{AliasSet, BlockId, Cfg, Duplication, Edge, EdgeId, Exit, ExitKind, Graph, Op, Value};

pub struct Loops {
    /// Inner loops come before the loops around them.
    pub loops: Vec<Loop>,
    depths: Vec<u32>,
    /// The header of the innermost loop around each block, or else the entry.
    headers: Vec<BlockId>,
}

pub struct Loop {
    pub header: BlockId,
    /// In ascending order of id.
    pub blocks: Vec<BlockId>,
    pub entries: Vec<EdgeId>,
    pub back_edges: Vec<EdgeId>,
    pub innermost: bool,
}

impl Loop {
    pub fn contains(&self, block: BlockId) -> bool {
        self.blocks.binary_search(&block).is_ok()
    }

    /// Whether control can leave the loop from the end of `block`.
    pub fn exits_from(&self, graph: &Graph, block: BlockId) -> bool {
        graph[block].exit.targets().any(|target| !self.contains(target))
    }

    /// The blocks that every complete turn passes through, in that order.
    pub fn blocks_on_every_turn(&self, cfg: &Cfg) -> Vec<BlockId> {
        let last = Some(cfg.dominator_of_sources(&self.back_edges));
        let mut blocks: Vec<BlockId> =
            std::iter::successors(last, |&block| (block != self.header).then(|| cfg.dominator(block))).collect();
        blocks.reverse();
        blocks
    }

    pub fn node_count(&self, graph: &Graph) -> usize {
        self.blocks.iter().map(|&block| graph[block].nodes.len() + 1).sum()
    }

    /// Whether a turn can be copied. The results of a call must stay with it, and one in a `try` may have them outside.
    pub fn can_be_copied(&self, graph: &Graph) -> bool {
        let has_results = |&node: &Value| matches!(graph[node].op, Op::Call(shape) if shape.results.len() > 1);
        !self.blocks.iter().flat_map(|&block| &graph[block].nodes).any(has_results)
    }

    /// The duplication that puts copies of the first few turns in front of the loop.
    pub fn first_turns(self, turns: usize) -> Duplication {
        let Loop { header, mut blocks, entries, .. } = self;
        blocks.sort_by_key(|&block| block != header);
        Duplication { blocks, entries: vec![entries], turns }
    }

    pub fn writes(&self, graph: &Graph) -> AliasSet {
        self.blocks.iter().fold(AliasSet::NONE, |set, &block| set | graph.writes_of(&graph[block].nodes))
    }

    /// The block that alone enters the loop and leads nowhere else, if there is one.
    pub fn preheader(&self, graph: &Graph) -> Option<BlockId> {
        match self.entries[..] {
            [edge] if graph[edge.from].exit.kind == ExitKind::Jump => Some(edge.from),
            _ => None,
        }
    }

    /// Gives the loop a preheader, if it has none.
    pub fn add_preheader(&self, graph: &mut Graph) {
        if self.preheader(graph).is_some() {
            return;
        }
        let preheader = graph.add_block_like(self.header);
        let parameters = graph[self.header].parameters.clone();
        let arguments = parameters.iter().map(|&value| graph.add_parameter(preheader, graph.number(value))).collect();
        graph[preheader].exit = Exit::jump(Edge { target: self.header, arguments });
        self.entries.iter().for_each(|&edge| graph.edge_mut(edge).target = preheader);
    }
}

impl Loops {
    pub fn new(graph: &Graph, cfg: &Cfg) -> Loops {
        let mut depths = vec![0; graph.blocks.len()];
        let mut headers = vec![Graph::ENTRY; graph.blocks.len()];
        let mut last_seen_for = vec![None; graph.blocks.len()];
        let mut loops = Vec::new();
        for &header in cfg.order().iter().rev() {
            if !cfg.predecessors(header).any(|from| cfg.dominates(header, from)) {
                continue;
            }
            let (back_edges, entries): (Vec<_>, _) =
                cfg.incoming(header).iter().partition(|edge: &&EdgeId| cfg.dominates(header, edge.from));
            let mut blocks = vec![header];
            last_seen_for[header.index()] = Some(header);
            let mut pending: Vec<BlockId> = back_edges.iter().map(|edge: &EdgeId| edge.from).collect();
            while let Some(block) = pending.pop() {
                if last_seen_for[block.index()].replace(header) != Some(header) {
                    blocks.push(block);
                    pending.extend(cfg.predecessors(block));
                }
            }
            blocks.sort_unstable();
            let innermost = blocks.iter().all(|block| depths[block.index()] == 0);
            for block in &blocks {
                if depths[block.index()] == 0 {
                    headers[block.index()] = header;
                }
                depths[block.index()] += 1;
            }
            loops.push(Loop { header, blocks, entries, back_edges, innermost });
        }
        Loops { loops, depths, headers }
    }

    /// How many loops `block` is in.
    pub fn depth(&self, block: BlockId) -> u32 {
        self.depths[block.index()]
    }

    /// Whether `block` runs in fewer than this share of the turns of its loop or, outside loops, of the calls.
    pub fn runs_in_less_than(&self, share: f32, graph: &Graph, block: BlockId) -> bool {
        graph[block].frequency < share * graph[self.headers[block.index()]].frequency
    }
}
