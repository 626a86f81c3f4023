//! The optimiser: a file for each pass, and here their order.

mod barriers;
mod cold;
mod escape;
mod finally;
mod hoist;
mod inline;
mod isolate;
mod peel;
mod polls;
mod promote;
mod ranges;
mod rotate;
mod select;
mod simplify;
mod split_copies;
mod thread_jumps;
mod tidy;
mod unroll;

use crate::graph::{Cfg, Graph, verify};

const MOST_INLINING_ROUNDS: usize = 12;
const MOST_SETTLING_ROUNDS: usize = 6;

/// Optimises a freshly built graph. `observe` sees it after each pass that changed it, with the pass's name.
pub fn optimize(graph: &mut Graph, observe: &mut dyn FnMut(&str, &Graph)) {
    let mut pipeline = Pipeline { graph, observe };
    pipeline.finish_pass("build");
    pipeline.settle();
    for _ in 0..MOST_INLINING_ROUNDS {
        let inlined = pipeline.reshape("inline", inline::inline_calls);
        if !inlined && !pipeline.reshape("escape analysis", escape::replace_allocations) {
            break;
        }
    }
    pipeline.run("empty finally", finally::remove_empty_finallys);
    if pipeline.reshape("thread jumps", thread_jumps::thread_jumps) {
        pipeline.reshape("thread jumps", thread_jumps::thread_jumps);
        pipeline.reshape("escape analysis", escape::replace_allocations);
    }
    pipeline.run("coldness", mark_cold_blocks);
    pipeline.reshape("rotate loops", rotate::rotate_loops);
    if pipeline.reshape("unroll loops", unroll::unroll_loops) {
        pipeline.reshape("unroll loops", unroll::unroll_loops);
    }
    pipeline.run("hoist", hoist::hoist_invariants);
    if pipeline.reshape("peel loops", peel::peel_loops) {
        pipeline.run("hoist", hoist::hoist_invariants);
    }
    pipeline.run("ranges", ranges::decide_comparisons);
    pipeline.settle();
    pipeline.run("coldness", mark_cold_blocks);
    pipeline.run("polls", polls::add_polls);
    pipeline.run("seldom run", cold::mark_seldom_run);
    pipeline.run("selects", select::convert_to_selects);
    pipeline.run("barriers", barriers::remove_needless_barriers);
    pipeline.run("isolate loops", isolate::isolate_loops);
}

fn mark_cold_blocks(graph: &mut Graph) {
    cold::spread_coldness(graph, &Cfg::new(graph));
}

struct Pipeline<'a> {
    graph: &'a mut Graph,
    observe: &'a mut dyn FnMut(&str, &Graph),
}

impl Pipeline<'_> {
    fn run<T>(&mut self, name: &str, pass: fn(&mut Graph) -> T) -> T {
        let result = pass(self.graph);
        self.finish_pass(name);
        result
    }

    /// Runs a pass that tells whether it changed the graph, and if so follows up on what that has made possible.
    fn reshape(&mut self, name: &str, pass: fn(&mut Graph) -> bool) -> bool {
        let changed = pass(self.graph);
        if changed {
            self.finish_pass(name);
            self.settle();
        }
        changed
    }

    /// Promotes and simplifies in turn, since each makes work for the other.
    fn settle(&mut self) {
        let mut decided_branch = true;
        for _ in 0..MOST_SETTLING_ROUNDS {
            split_copies::split_copies(self.graph);
            let promoted = promote::promote(self.graph);
            if promoted {
                self.finish_pass("promote");
            } else if !decided_branch {
                return;
            }
            decided_branch = self.run("simplify", simplify::simplify);
        }
    }

    fn finish_pass(&mut self, name: &str) {
        tidy::tidy(self.graph);
        if cfg!(debug_assertions)
            && let Err(fault) = verify(self.graph)
        {
            panic!("after the pass '{name}' on {}, {fault}\n{}", self.graph.frames[0].method, self.graph);
        }
        (self.observe)(name, self.graph);
    }
}
