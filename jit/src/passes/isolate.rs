//! Gives a loop that makes no calls its own copies of the values that it shares with the code around it.
//!
//! A value that must survive a call anywhere in the method is sent to the stack by the register allocator, which may
//! then load and store it on every turn of the loop. A copy that lives only in the loop stays in a register.

use rustc_hash::FxHashMap;

use crate::graph::{BlockId, Cfg, EdgeId, ExitKind, Graph, Loop, Loops, Op, Value};

pub fn isolate_loops(graph: &mut Graph) {
    let cfg = Cfg::new(graph);
    let loops = Loops::new(graph, &cfg).loops;
    if loops.is_empty() || !cfg.order().iter().any(|&block| graph.makes_calls(block)) {
        return;
    }
    loops.iter().for_each(|each| each.add_preheader(graph));
    for each in outermost_without_calls(graph, &Cfg::new(graph)) {
        exits(graph, &each).into_iter().for_each(|edge| _ = graph.split_edge(edge));
    }

    let cfg = Cfg::new(graph);
    let (homes, surviving) = (graph.homes(&cfg), surviving_calls(graph, &cfg));
    for each in outermost_without_calls(graph, &cfg) {
        let survives = |value: Value| surviving.get(value.index()) == Some(&true);
        let is_inside = |value: Value| homes[value.index()].is_some_and(|home| each.contains(home));
        let Some(preheader) = each.preheader(graph) else { continue };
        let inside: Vec<BlockId> = each.blocks.iter().copied().filter(|&block| !graph[block].cold).collect();
        let copies = copies_for(graph, &inside, |value| survives(value) && !is_inside(value));
        graph[preheader].nodes.extend(copies);
        for position in 0..graph[each.header].parameters.len() {
            if survives(graph[each.header].parameters[position]) {
                let first = graph[preheader].exit.edges[0].arguments[position];
                graph[preheader].exit.edges[0].arguments[position] =
                    graph.append(preheader, Op::Isolate, &[first], graph[first].number);
            }
        }
        for edge in exits(graph, &each) {
            let exit = graph.edge(edge).target;
            let copies = copies_for(graph, cfg.dominated_by(exit), |value| survives(value) && is_inside(value));
            graph[exit].nodes.splice(0..0, copies);
        }
    }
}

fn outermost_without_calls(graph: &Graph, cfg: &Cfg) -> Vec<Loop> {
    let mut is_taken = vec![false; graph.blocks.len()];
    let outer_first = Loops::new(graph, cfg).loops.into_iter().rev();
    let take = |each: &Loop| {
        let is_wanted = !is_taken[each.header.index()]
            && !graph[each.header].cold
            && !each.blocks.iter().any(|&block| graph.makes_calls(block));
        each.blocks.iter().for_each(|block| is_taken[block.index()] |= is_wanted);
        is_wanted
    };
    outer_first.filter(take).collect()
}

/// The edges by which a loop is normally left.
fn exits(graph: &Graph, each: &Loop) -> Vec<EdgeId> {
    let branching = each.blocks.iter().filter(|&&block| graph[block].exit.kind == ExitKind::Branch);
    let edges = branching.flat_map(|&from| [0, 1].map(|index| EdgeId { from, index }));
    edges.filter(|&edge| !each.contains(graph.edge(edge).target) && !graph[graph.edge(edge).target].cold).collect()
}

/// Makes these blocks use copies of some values. The caller must put the copies where they dominate the blocks.
fn copies_for(graph: &mut Graph, blocks: &[BlockId], needs_copy: impl Fn(Value) -> bool) -> Vec<Value> {
    let used: Vec<Value> =
        blocks.iter().flat_map(|&block| graph.uses(block)).filter(|&value| needs_copy(value)).collect();
    let mut copies = FxHashMap::default();
    for value in used {
        copies.entry(value).or_insert_with(|| graph.add_node(Op::Isolate, &[value], graph[value].number));
    }
    for &block in blocks {
        graph.map_uses(block, |_, value| copies.get(&value).copied().unwrap_or(value));
    }
    copies.into_values().collect()
}

/// Whether each value may have to survive a call. The allocator treats a parameter and its arguments as one.
fn surviving_calls(graph: &Graph, cfg: &Cfg) -> Vec<bool> {
    let mut joined = vec![Vec::new(); graph.nodes.len()];
    for edge in cfg.order().iter().flat_map(|&block| &graph[block].exit.edges) {
        for (&parameter, &argument) in graph[edge.target].parameters.iter().zip(&edge.arguments) {
            joined[parameter.index()].extend((!graph[argument].op.floats()).then_some(argument));
            joined[argument.index()].push(parameter);
        }
    }
    let mut surviving = vec![false; graph.nodes.len()];
    let mut pending = live_in_calling_blocks(graph, cfg);
    while let Some(value) = pending.pop() {
        if !std::mem::replace(&mut surviving[value.index()], true) {
            pending.extend(&joined[value.index()]);
        }
    }
    surviving
}

/// The values that are defined in one block and used in another, with a call somewhere from the one to the other.
fn live_in_calling_blocks(graph: &Graph, cfg: &Cfg) -> Vec<Value> {
    let homes = graph.homes(cfg);
    let calls: Vec<bool> = (0..graph.blocks.len() as u32).map(|block| graph.makes_calls(BlockId(block))).collect();
    let mut uses: Vec<(Value, BlockId)> =
        cfg.order().iter().flat_map(|&block| graph.uses(block).map(move |value| (value, block))).collect();
    uses.retain(|&(value, block)| homes[value.index()].is_some_and(|home| home != block));
    uses.sort_unstable();
    let mut last_seen_for = vec![None; graph.blocks.len()];
    let meets_call = |of_one_value: &&[(Value, BlockId)]| {
        let value = of_one_value[0].0;
        let mut pending: Vec<BlockId> = of_one_value.iter().map(|&(_, block)| block).collect();
        while let Some(block) = pending.pop() {
            if calls[block.index()] {
                return true;
            }
            if last_seen_for[block.index()].replace(value) != Some(value) && homes[value.index()] != Some(block) {
                pending.extend(cfg.predecessors(block));
            }
        }
        false
    };
    uses.chunk_by(|a, b| a.0 == b.0).filter(meets_call).map(|of_one_value| of_one_value[0].0).collect()
}
