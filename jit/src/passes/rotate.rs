//! Loop rotation: moves a loop's test from its top to its bottom.
//!
//! ```text
//!   while (test) { body }      →      if (test) { do { body } while (test); }
//! ```
//!
//! Each turn then takes one branch and not two. More to the point, the body now runs at least once whenever the loop
//! is entered, so what it does first can be hoisted in front of it.

use crate::graph::{Cfg, Duplication, ExitKind, Graph, Loop, Loops, Op, duplicate};

const LARGEST_TEST: usize = 16;

/// Returns whether anything changed; the graph then needs promotion.
pub fn rotate_loops(graph: &mut Graph) -> bool {
    let cfg = Cfg::new(graph);
    let duplications: Vec<Duplication> = (Loops::new(graph, &cfg).loops.into_iter())
        .filter(|candidate| is_tested_at_top(graph, candidate))
        .map(|Loop { header, entries, .. }| Duplication { blocks: vec![header], entries: vec![entries], turns: 1 })
        .collect();
    let changed = !duplications.is_empty();
    duplicate(graph, &cfg, duplications);
    changed
}

fn is_tested_at_top(graph: &Graph, candidate: &Loop) -> bool {
    let header = &graph[candidate.header];
    let tested_at_bottom = candidate
        .back_edges
        .iter()
        .any(|edge| graph[edge.from].exit.kind == ExitKind::Branch && candidate.exits_from(graph, edge.from));
    !header.cold
        && !tested_at_bottom
        && header.exit.kind == ExitKind::Branch
        && candidate.exits_from(graph, candidate.header)
        && header.nodes.len() <= LARGEST_TEST
        && !header.nodes.iter().any(|&node| matches!(graph[node].op, Op::Result(_)))
}
