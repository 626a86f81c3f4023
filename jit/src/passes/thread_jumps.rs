//! Jump threading: an edge that decides the branch of the block that it enters gets its own copy of that block.
//!
//! Inlining `while (e.MoveNext())` leaves paths that join with `true` or `false`, only to branch on it again. In the
//! copies the condition is a constant, so each path goes straight to where it was bound.

use crate::graph::{BlockId, Cfg, Duplication, ExitKind, Graph, Op, Value, duplicate};

const LARGEST_BLOCK: usize = 6;
const MOST_COPIES: usize = 8;

/// Returns whether anything changed; the graph then needs promotion.
pub fn thread_jumps(graph: &mut Graph) -> bool {
    let cfg = Cfg::new(graph);
    let duplications: Vec<Duplication> = cfg.order().iter().filter_map(|&block| plan(graph, &cfg, block)).collect();
    let changed = !duplications.is_empty();
    duplicate(graph, &cfg, duplications);
    changed
}

fn plan(graph: &Graph, cfg: &Cfg, block: BlockId) -> Option<Duplication> {
    let position = deciding_parameter(graph, block)?;
    // Threading through a loop's header would give the loop a second entry.
    if cfg.incoming(block).len() < 2 || cfg.predecessors(block).any(|from| cfg.is_retreating(from, block)) {
        return None;
    }
    let decides = |value: Value| graph[value].op.floats() || graph[value].op.is_condition() || graph.is_non_null(value);
    let deciding = cfg.incoming(block).iter().filter(|&&edge| decides(graph.edge(edge).arguments[position]));
    let entries: Vec<_> = deciding.take(MOST_COPIES).map(|&edge| vec![edge]).collect();
    (!entries.is_empty()).then_some(Duplication { blocks: vec![block], entries, turns: 1 })
}

/// The position of the parameter that alone decides where a small block goes next.
fn deciding_parameter(graph: &Graph, id: BlockId) -> Option<usize> {
    let block = &graph[id];
    let is_cheap = |&node: &Value| graph[node].op.is_pure() || matches!(graph[node].op, Op::Load(_) | Op::Store { .. });
    if !matches!(block.exit.kind, ExitKind::Branch | ExitKind::Switch)
        || block.nodes.len() > LARGEST_BLOCK
        || !block.nodes.iter().all(is_cheap)
    {
        return None;
    }
    let mut value = block.exit.inputs[0];
    while block.nodes.contains(&value)
        && graph[value].op.is_pure()
        && graph[value].inputs[1..].iter().all(|&other| graph[other].op.floats())
    {
        value = graph[value].inputs[0];
    }
    block.parameters.iter().position(|&parameter| parameter == value)
}
