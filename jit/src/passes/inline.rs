//! Inlining: replaces a direct call with the callee's own graph.
//!
//! One round inlines one level. The graph is simplified between rounds, so each decision is made knowing which calls
//! turned out to be dead, which virtual ones direct, and which arguments constant. The calls that the interpreter saw
//! most often go first, until the graph has used up its budget.

use std::cmp::Reverse;

use rclr_loader::MethodImplFlags;
use rclr_vm::analysis::{self, Body, ClauseKind};
use rclr_vm::types::{Method, Origin};
use rustc_hash::FxHashMap;

use super::cold::spread_coldness;
use crate::build::{self, Caller};
use crate::graph::{BlockId, Cfg, Constant, Edge, Exit, ExitKind, Graph, Loops, Op, Value};

// Sizes are in bytes of IL.

/// A callee this small is no larger than the call to it.
const TRIVIAL: usize = 16;
const SMALL: usize = 64;
const IN_A_LOOP: usize = 220;
/// For an argument that could then leave memory, or make a call direct.
const BONUS: usize = 100;
const LARGEST_REQUESTED: usize = 1500;

/// Once the graph has this many nodes, only trivial callees are inlined; at the second limit, none.
const BUDGET: usize = 900;
const HARD_LIMIT: usize = 6000;
/// About how many nodes a virtual, interface or delegate call comes to.
const DYNAMIC_CALL: usize = 12;
const MOST_FRAMES: usize = 2000;

/// How many times a method may appear in its own chain of callers.
const MOST_RECURSION: usize = 2;

/// A call in fewer of its loop's turns than this is treated as if it were outside the loop.
const SOME_TURNS: f32 = 0.05;
/// A callee that carries out this many operations in a call gains nothing from saving the call.
const LONG_RUNNING: f32 = 600.0;
/// One round also takes the trivial calls of the methods that it has just inlined, to this depth.
const TRIVIAL_LEVELS: usize = 3;

struct Candidate {
    call: Value,
    callee: Method,
    block: BlockId,
    /// 0 also for a call that its loop seldom comes to.
    loop_depth: u32,
}

/// Returns whether anything was inlined.
pub fn inline_calls(graph: &mut Graph) -> bool {
    let cfg = Cfg::new(graph);
    spread_coldness(graph, &cfg);
    let loops = Loops::new(graph, &cfg);
    let depth = |block| if loops.runs_in_less_than(SOME_TURNS, graph, block) { 0 } else { loops.depth(block) };
    let mut candidates: Vec<_> =
        cfg.order().iter().flat_map(|&block| direct_calls(graph, block, depth(block))).collect();
    // The bits of numbers that are not negative are in the same order as the numbers.
    candidates.sort_by_key(|candidate| {
        (Reverse((graph[candidate.block].frequency.to_bits(), candidate.loop_depth)), candidate.callee.il_size())
    });

    let mut size: usize = cfg.order().iter().map(|&block| graph[block].nodes.len()).sum();
    let mut results = FxHashMap::default();
    for _ in 0..=TRIVIAL_LEVELS {
        let first_new = graph.blocks.len() as u32;
        inline_best(graph, &candidates, &mut size, &mut results);
        let new_blocks = (first_new..graph.blocks.len() as u32).map(BlockId);
        let returns = |&block: &BlockId| graph[block].exit.kind != ExitKind::Unreachable;
        let calls = new_blocks.filter(returns).flat_map(|block| direct_calls(graph, block, 0));
        candidates = calls.filter(|candidate| candidate.callee.il_size() <= TRIVIAL).collect();
    }
    replace_results(graph, &results);
    !results.is_empty()
}

fn direct_calls(graph: &Graph, block: BlockId, loop_depth: u32) -> impl Iterator<Item = Candidate> {
    let calls = graph[block].nodes.iter().filter(|&&node| matches!(graph[node].op, Op::Call(_)));
    calls.filter_map(move |&call| match graph.constant(graph[call].inputs[0])? {
        Constant::Method(callee) => Some(Candidate { call, callee, block, loop_depth }),
        _ => None,
    })
}

/// Inlines those candidates that are worth it as the graph grows, and notes the results of each.
fn inline_best(
    graph: &mut Graph,
    candidates: &[Candidate],
    size: &mut usize,
    results: &mut FxHashMap<Value, Vec<Value>>,
) {
    let (mut chosen, mut blocks) = (FxHashMap::default(), Vec::new());
    for candidate in candidates {
        if graph.frames.len() + chosen.len() < MOST_FRAMES
            && let Some(body) = worth_inlining(graph, candidate, *size)
        {
            *size += body.il_size as usize / 2 + DYNAMIC_CALL * dynamic_calls(body);
            chosen.insert(candidate.call, (candidate.callee, body));
            blocks.push(candidate.block);
        }
    }
    for block in blocks {
        while let Some(position) = graph[block].nodes.iter().rposition(|node| chosen.contains_key(node)) {
            let call = graph[block].nodes[position];
            results.insert(call, inline(graph, block, position, chosen[&call]));
        }
    }
}

fn worth_inlining(graph: &Graph, candidate: &Candidate, graph_size: usize) -> Option<&'static Body> {
    let Candidate { call, callee, .. } = *candidate;
    let forbidden = MethodImplFlags::NO_INLINING;
    if callee.impl_flags.intersects(forbidden) || callee.native().is_some() {
        return None;
    }
    if graph_size > HARD_LIMIT || callee.il_size() > allowance(graph, candidate, graph_size) {
        return None;
    }
    let appearances = graph.frames_at(graph[call].site).filter(|frame| frame.method == callee).count();
    let fits_the_call =
        callee.signature().is_ok_and(|signature| graph[call].op == Op::Call(crate::abi::Shape::of(signature)));
    if appearances > MOST_RECURSION || !fits_the_call {
        return None;
    }
    // However short a dynamic call is in IL, it grows into guards and the calls behind them.
    callee.body().ok().filter(|body| can_inline(callee, body) && (graph_size <= BUDGET || dynamic_calls(body) == 0))
}

fn dynamic_calls(body: &Body) -> usize {
    let is_dynamic = |op| matches!(op, analysis::Op::Call(call) if !matches!(call.target, analysis::Target::Direct(_)));
    body.blocks.iter().flat_map(|block| &block.instructions).filter(|instruction| is_dynamic(instruction.op)).count()
}

/// The largest callee that this call is worth.
fn allowance(graph: &Graph, candidate: &Candidate, graph_size: usize) -> usize {
    let Candidate { call, callee, block, loop_depth } = *candidate;
    let is_promising = |&argument: &Value| matches!(graph[argument].op, Op::SlotAddress { .. } | Op::Allocate(_));
    let bonus = if graph[call].inputs.iter().any(is_promising) { BONUS } else { 0 };
    if graph[block].cold {
        // Even here a call would pin its struct to memory in the rest of the method.
        if bonus > 0 { TRIVIAL } else { 0 }
    } else if graph[block].frequency == 0.0 {
        if bonus > 0 && callee.state.calls() > 0 && graph_size <= BUDGET { SMALL } else { TRIVIAL }
    } else if callee.impl_flags.contains(MethodImplFlags::AGGRESSIVE_INLINING) {
        LARGEST_REQUESTED
    } else if graph_size > BUDGET || (bonus == 0 && callee.work_per_call() > LONG_RUNNING) {
        TRIVIAL
    } else {
        bonus + if loop_depth > 0 { IN_A_LOOP } else { SMALL }
    }
}

fn can_inline(callee: Method, body: &Body) -> bool {
    let has_filter = body.clauses.iter().any(|clause| matches!(clause.kind, ClauseKind::Filter(_)));
    let has_exit = |wanted: fn(&analysis::Exit) -> bool| body.blocks.iter().any(|block| wanted(&block.exit));
    if has_exit(|exit| matches!(exit, analysis::Exit::TailCall(_))) {
        return matches!(callee.origin, Origin::Stub(_));
    }
    let needs_own_frame = has_filter || body.uses_localloc || crate::lifetimes::needs_exact_frame(callee, body);
    !needs_own_frame && has_exit(|exit| matches!(exit, analysis::Exit::Return))
}

/// Splits `block` at the call, and builds the callee between the halves. Returns the call's results.
fn inline(graph: &mut Graph, block: BlockId, position: usize, (callee, body): (Method, &'static Body)) -> Vec<Value> {
    let continuation = graph.add_block_like(block);
    graph[continuation].nodes = graph[block].nodes.split_off(position + 1);
    let exit = std::mem::take(&mut graph[block].exit);
    let is_caught = exit.kind == ExitKind::Try && graph[continuation].nodes.is_empty();
    let landing = is_caught.then(|| exit.edges[1].clone());
    graph[continuation].exit = if is_caught { Exit::jump(exit.edges[0].clone()) } else { exit };

    let call = graph[block].nodes.remove(position);
    let Op::Call(shape) = graph[call].op else { unreachable!("only calls are chosen") };
    let results = shape.result_numbers().map(|number| graph.add_parameter(continuation, number)).collect::<Vec<_>>();
    if let [result] = results[..] {
        graph[result].declared = graph[call].declared;
    }
    let caller = Caller { site: graph[call].site, arguments: graph[call].inputs[1..].to_vec(), continuation, landing };
    let entry = build::inlined(graph, callee, body, caller);
    graph[block].exit = Exit::jump(Edge::to(entry));
    results
}

fn replace_results(graph: &mut Graph, results: &FxHashMap<Value, Vec<Value>>) {
    for value in (0..graph.nodes.len() as u32).map(Value) {
        let result = match graph[value].op {
            Op::Call(_) if graph[value].number.is_some() => results.get(&value).map(|results| results[0]),
            Op::Result(index) => results.get(&graph[value].inputs[0]).map(|results| results[index as usize]),
            _ => None,
        };
        if let Some(result) = result {
            graph.replace(value, result);
        }
    }
}
