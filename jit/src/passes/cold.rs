//! Finds the cold blocks.
//!
//! A block is certainly cold if it can only end in a throw, or can only be reached through cold blocks. One that the
//! interpreter seldom saw run may yet turn out busy, so it is optimised like any other, and counts as cold only at the
//! end, for the choice of registers and the order of the code.

use crate::graph::{Cfg, ExitKind, Graph, Loops};

const SELDOM: f32 = 0.02;

pub fn mark_seldom_run(graph: &mut Graph) {
    let cfg = Cfg::new(graph);
    let loops = Loops::new(graph, &cfg);
    for &block in cfg.order() {
        graph[block].cold |= loops.runs_in_less_than(SELDOM, graph, block);
    }
}

pub fn spread_coldness(graph: &mut Graph, cfg: &Cfg) {
    let mut doomed = vec![false; graph.blocks.len()];
    for &block in cfg.order().iter().rev() {
        let exit = &graph[block].exit;
        doomed[block.index()] = match exit.kind {
            ExitKind::Return | ExitKind::TailCall(_) => false,
            ExitKind::Try => doomed[exit.edges[0].target.index()],
            _ => exit.targets().all(|target| doomed[target.index()]),
        };
    }
    graph[Graph::ENTRY].cold = false;
    for &block in &cfg.order()[1..] {
        let mut forward = cfg.predecessors(block).filter(|&from| !cfg.is_retreating(from, block));
        let only_after_cold = forward.all(|from| graph[from].cold);
        // If the whole method is doomed, its throw is just what it is there for.
        graph[block].cold |= only_after_cold || (doomed[block.index()] && !doomed[cfg.dominator(block).index()]);
    }
}
