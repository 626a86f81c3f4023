//! Spreads coldness: a block is cold if it can only end in a throw, or can only be reached through cold blocks.

use crate::graph::{Cfg, ExitKind, Graph};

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
