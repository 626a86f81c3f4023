//! Unrolling: a small loop that is known to make only a few turns becomes that many copies of its body.
//!
//! ```text
//!   for (dx = -1; dx <= 1; dx++) n += a[x + dx];      →      n += a[x - 1]; n += a[x]; n += a[x + 1];
//! ```
//!
//! This only peels every turn. In each copy the counter is then a constant, so simplification decides the tests, and
//! nothing reaches the loop that is left.

use rclr_vm::analysis::{BinaryOp, Number};

use super::simplify::evaluate;
use crate::graph::{Cfg, Duplication, ExitKind, Graph, Loop, Loops, Op, Value, duplicate};

const MOST_TURNS: usize = 9;
/// In all the copies of one loop, and of all loops together.
const MOST_NODES: usize = 320;
const BUDGET: usize = 1200;

/// Returns whether anything changed; the graph then needs promotion.
pub fn unroll_loops(graph: &mut Graph) -> bool {
    let cfg = Cfg::new(graph);
    let mut budget = BUDGET;
    let plan = |candidate: Loop| {
        let turns = turns_of(graph, &candidate)?;
        let size = Some(turns * candidate.node_count(graph)).filter(|&size| size <= MOST_NODES)?;
        budget = budget.checked_sub(size)?;
        Some(candidate.first_turns(turns))
    };
    let loops = Loops::new(graph, &cfg).loops.into_iter();
    let duplications: Vec<Duplication> = loops.filter(|each| would_gain(graph, each)).filter_map(plan).collect();
    let changed = !duplications.is_empty();
    duplicate(graph, &cfg, duplications);
    changed
}

/// Beside a call, the loop's own counting costs next to nothing.
fn would_gain(graph: &Graph, candidate: &Loop) -> bool {
    let header = &graph[candidate.header];
    let is_busy = candidate.innermost && !header.cold && header.frequency > 0.0;
    is_busy && !candidate.blocks.iter().any(|&block| graph.makes_calls(block)) && candidate.can_be_copied(graph)
}

/// How many turns a rotated loop makes at most, if it counts from one constant to another in only a few.
fn turns_of(graph: &Graph, candidate: &Loop) -> Option<usize> {
    let (&[entry], &[back]) = (&candidate.entries[..], &candidate.back_edges[..]) else { return None };
    let exit = &graph[back.from].exit;
    if exit.kind != ExitKind::Branch || !candidate.exits_from(graph, back.from) {
        return None;
    }
    let test = &graph[exit.inputs[0]];
    let (Op::Compare(condition), &[next, limit]) = (test.op, &test.inputs[..]) else { return None };
    let position = graph.edge(back).arguments.iter().position(|&argument| argument == next)?;
    let step = step_of(graph, next, graph[candidate.header].parameters[position])?;
    let (mut counter, limit) =
        (graph.constant_bits(graph.edge(entry).arguments[position])?, graph.constant_bits(limit)?);
    (1..=MOST_TURNS).find(|_| {
        counter = i64::from((counter + step) as i32);
        evaluate::compare(condition, counter, limit) != (back.index == 0)
    })
}

/// The constant by which `next` exceeds a 32-bit `counter`.
fn step_of(graph: &Graph, next: Value, counter: Value) -> Option<i64> {
    let node = &graph[next];
    let is_step = node.op == Op::Binary(BinaryOp::Add) && node.inputs[0] == counter && node.number == Some(Number::I32);
    is_step.then(|| graph.constant_bits(node.inputs[1]))?
}
