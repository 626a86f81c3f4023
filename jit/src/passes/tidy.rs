//! Sweeps up after the other passes: replaced and unused values, parameters that always get the same argument, blocks
//! that only jump, and chains of blocks that could be one.

use crate::graph::{Block, BlockId, Edge, Exit, ExitKind, Flow, Graph, Op, Value};

pub fn tidy(graph: &mut Graph) {
    let flow = Flow::new(graph);
    while replace_redundant_parameters(graph, &flow) {}
    for &block in flow.order() {
        graph.resolve_uses(block);
    }
    remove_unused_values(graph, &flow);
    let shortened = flow.order().iter().rev().fold(false, |any, &block| shorten_exit(graph, block) | any);
    let flow = if shortened { Flow::new(graph) } else { flow };
    let remaining = merge_chains(graph, &flow);
    if remaining.len() < graph.blocks.len() {
        keep_only(graph, &remaining);
    }
}

/// Drops all other blocks and renumbers these, so that the tables which later passes keep for each block stay small.
fn keep_only(graph: &mut Graph, blocks: &[BlockId]) {
    let mut new_ids = vec![Graph::ENTRY; graph.blocks.len()];
    (0..).zip(blocks).for_each(|(new, old)| new_ids[old.index()] = BlockId(new));
    graph.blocks = blocks.iter().map(|&block| std::mem::take(&mut graph[block])).collect();
    for edge in graph.blocks.iter_mut().flat_map(|block| &mut block.exit.edges) {
        edge.target = new_ids[edge.target.index()];
    }
}

/// Replaces each parameter whose arguments are all one value, or the parameter itself.
fn replace_redundant_parameters(graph: &mut Graph, flow: &Flow) -> bool {
    let mut changed = false;
    for &block in &flow.order()[1..] {
        for position in 0..graph[block].parameters.len() {
            let parameter = graph[block].parameters[position];
            if matches!(graph[parameter].op, Op::Parameter)
                && let Some(argument) = only_argument(graph, flow, block, position)
            {
                graph.replace(parameter, argument);
                changed = true;
            }
        }
    }
    changed
}

fn only_argument(graph: &Graph, flow: &Flow, block: BlockId, position: usize) -> Option<Value> {
    let arguments = flow.incoming(block).iter().map(|&edge| graph.resolve(graph.edge(edge).arguments[position]));
    let mut others = arguments.filter(|&argument| argument != graph[block].parameters[position]);
    others.next().filter(|&first| others.all(|argument| argument == first))
}

/// Keeps what has an effect, and what that needs. So a counter that only feeds itself goes too.
fn remove_unused_values(graph: &mut Graph, flow: &Flow) {
    let mut parameter_homes = vec![[0u32; 2]; graph.nodes.len()];
    let mut pending = Vec::<Value>::with_capacity(graph.nodes.len());
    pending.extend(&graph[Graph::ENTRY].parameters);
    for &id in flow.order() {
        let block = &graph[id];
        for (position, parameter) in (0..).zip(&block.parameters) {
            parameter_homes[parameter.index()] = [id.0, position];
        }
        pending.extend(block.nodes.iter().filter(|&&node| !graph[node].op.is_removable()));
        pending.extend_from_slice(&block.exit.inputs);
    }
    let mut used = vec![false; graph.nodes.len()];
    while let Some(value) = pending.pop() {
        if std::mem::replace(&mut used[value.index()], true) {
            continue;
        }
        pending.extend(graph[value].inputs.iter().filter(|input| !used[input.index()]));
        if matches!(graph[value].op, Op::Parameter) {
            let [block, position] = parameter_homes[value.index()];
            let edges = flow.incoming(BlockId(block)).iter();
            pending.extend(edges.map(|&edge| graph.edge(edge).arguments[position as usize]));
        }
    }
    for &block in flow.order() {
        graph[block].nodes.retain(|node| used[node.index()]);
        if graph[block].parameters.iter().all(|parameter| used[parameter.index()]) {
            continue;
        }
        let kept: Vec<bool> = graph[block].parameters.iter().map(|parameter| used[parameter.index()]).collect();
        graph[block].parameters.retain(|parameter| used[parameter.index()]);
        for &edge in flow.incoming(block) {
            let mut kept = kept.iter();
            graph.edge_mut(edge).arguments.retain(|_| kept.next() == Some(&true));
        }
    }
}

/// Steps over empty blocks, and turns an exit that has no real choice into a jump. Returns whether it did.
fn shorten_exit(graph: &mut Graph, block: BlockId) -> bool {
    let mut stepped = false;
    for index in 0..graph[block].exit.edges.len() {
        if let Some(edge) = forwarded(graph, &graph[block].exit.edges[index]) {
            graph[block].exit.edges[index] = edge;
            stepped = true;
        }
    }
    let Block { exit, nodes, .. } = &graph[block];
    let no_choice = match exit.kind {
        ExitKind::Branch | ExitKind::Switch => exit.edges.iter().all(|edge| *edge == exit.edges[0]),
        ExitKind::Try => {
            let landing = &graph[exit.edges[1].target];
            let only_unwinds = landing.nodes.is_empty() && landing.exit.kind == ExitKind::Unwind;
            only_unwinds || !nodes.last().is_some_and(|&last| graph[last].op.can_throw())
        }
        _ => false,
    };
    if no_choice {
        graph[block].exit = Exit::jump(exit.edges[0].clone());
    }
    stepped || no_choice
}

fn forwarded(graph: &Graph, edge: &Edge) -> Option<Edge> {
    let Block { parameters, nodes, exit, cold, .. } = &graph[edge.target];
    let only_jumps = parameters.is_empty() && nodes.is_empty() && exit.kind == ExitKind::Jump;
    // An empty cold block still says that the branch to it is unlikely.
    (only_jumps && (!cold || graph[exit.edges[0].target].cold)).then(|| exit.edges[0].clone())
}

/// Joins each block to the one before it, if that is its only predecessor and just jumps. Returns the others.
fn merge_chains(graph: &mut Graph, flow: &Flow) -> Vec<BlockId> {
    let mut is_merged = vec![false; graph.blocks.len()];
    for &block in flow.order() {
        while graph[block].exit.kind == ExitKind::Jump {
            let next = graph[block].exit.edges[0].target;
            let would_catch_more = || {
                graph[next].exit.kind == ExitKind::Try
                    && graph[block].nodes.iter().any(|&node| graph[node].op.can_throw())
            };
            if flow.only_incoming(next).is_none() || !graph[next].parameters.is_empty() || would_catch_more() {
                break;
            }
            let Block { nodes, exit, .. } = std::mem::take(&mut graph[next]);
            graph[block].nodes.extend(nodes);
            graph[block].exit = exit;
            is_merged[next.index()] = true;
        }
    }
    flow.order().iter().copied().filter(|block| !is_merged[block.index()]).collect()
}
