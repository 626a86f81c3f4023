//! Hoisting: moves what is the same on every turn of a loop in front of the loop.
//!
//! Arithmetic can always move. A load or a check can move only if the first turn would have come to it before doing
//! anything that could throw or be seen: the load may rely on an earlier check, and exceptions must keep their order.
//! What is invariant but stuck behind such things is left to [peeling](super::peel).

use crate::graph::{AliasSet, BlockId, Cfg, ExitKind, Graph, Loop, Loops, Op, Place, Value};

pub fn hoist_invariants(graph: &mut Graph) {
    let loops = Loops::new(graph, &Cfg::new(graph)).loops;
    if loops.is_empty() {
        return;
    }
    loops.iter().for_each(|each| each.add_preheader(graph));
    let cfg = Cfg::new(graph);
    let mut homes = graph.homes(&cfg);
    for each in &Loops::new(graph, &cfg).loops {
        if let Some(preheader) = each.preheader(graph) {
            hoist_from(graph, &cfg, each, preheader, &mut homes);
        }
    }
}

fn hoist_from(graph: &mut Graph, cfg: &Cfg, each: &Loop, preheader: BlockId, homes: &mut [Option<BlockId>]) {
    let writes = each.writes(graph);
    for block in each.blocks_on_every_turn(cfg) {
        let mut comes_first = block == each.header;
        let nodes = std::mem::take(&mut graph[block].nodes);
        let caught = nodes.last().copied().filter(|_| graph[block].exit.kind == ExitKind::Try);
        for node in nodes {
            let op = graph[node].op;
            let overtakes_loads = graph.writes(node) != AliasSet::NONE && !graph[block].nodes.is_empty();
            let can_move = (comes_first && Some(node) != caught && !overtakes_loads) || is_always_safe(op);
            if can_move
                && is_invariant(graph, node, writes, |input| {
                    homes[input.index()].is_some_and(|home| each.contains(home))
                })
            {
                graph[preheader].nodes.push(node);
                homes[node.index()] = Some(preheader);
            } else {
                graph[block].nodes.push(node);
                comes_first &= op.is_pure() || matches!(op, Op::Load(access) if !access.volatile);
            }
        }
    }
}

fn is_always_safe(op: Op) -> bool {
    op.is_speculable() || matches!(op, Op::Load(access) if matches!(access.place, Place::Static | Place::Frame))
}

/// Whether a node does the same on every turn of a loop that makes these writes, given which values vary in it.
pub fn is_invariant(graph: &Graph, node: Value, writes: AliasSet, varies: impl Fn(Value) -> bool) -> bool {
    let repeatable = match graph[node].op {
        Op::Load(access) => !access.volatile && !graph.aliases(access, graph[node].inputs[0]).intersects(writes),
        Op::Check(_) => true,
        op => op.is_idempotent(),
    };
    repeatable && !graph[node].inputs.iter().copied().any(varies)
}
