//! Loop peeling: copies a loop's first turn out in front of it.
//!
//! In `sum += a[k] * b[k]`, the null check of `b` is the same on every turn but cannot be hoisted: the bounds check on
//! `a` must get its chance to throw first. After peeling, the copy has made that check and dominates the loop, so
//! value numbering removes the one inside, and the load of the length with it.

use rustc_hash::FxHashSet;

use super::hoist::is_invariant;
use crate::graph::{Cfg, Duplication, Graph, Loop, Loops, Value, duplicate};

const LARGEST_LOOP: usize = 160;

/// The copy must save at least one node in this many.
const WORTHWHILE: usize = 20;

/// Returns whether anything changed; the graph then needs promotion.
pub fn peel_loops(graph: &mut Graph) -> bool {
    let cfg = Cfg::new(graph);
    let duplications: Vec<Duplication> = (Loops::new(graph, &cfg).loops.into_iter())
        .filter(|candidate| {
            candidate.innermost && !graph[candidate.header].cold && is_worth_peeling(graph, &cfg, candidate)
        })
        .map(|candidate| candidate.first_turns(1))
        .collect();
    let changed = !duplications.is_empty();
    duplicate(graph, &cfg, duplications);
    changed
}

fn is_worth_peeling(graph: &Graph, cfg: &Cfg, candidate: &Loop) -> bool {
    let size = candidate.node_count(graph);
    let mut varying: FxHashSet<Value> = candidate.blocks.iter().flat_map(|&block| graph.definitions(block)).collect();
    if size > LARGEST_LOOP || !candidate.can_be_copied(graph) {
        return false;
    }
    let writes = candidate.writes(graph);
    let mut saved = 0;
    for block in candidate.blocks_on_every_turn(cfg) {
        for &node in &graph[block].nodes {
            if is_invariant(graph, node, writes, |input| varying.contains(&input)) {
                varying.remove(&node);
                saved += 1;
            }
        }
    }
    saved * WORTHWHILE >= size
}
