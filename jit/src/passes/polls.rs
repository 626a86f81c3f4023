//! Adds a safepoint poll to every loop that could otherwise keep the collector waiting for long.
//!
//! An innermost loop that counts a 32-bit integer towards a limit ends by itself, and soon enough, so it goes without.

use rclr_vm::Fault;
use rclr_vm::analysis::{BinaryOp, Condition, Number};

use crate::graph::{AliasSet, BlockId, Cfg, ExitKind, Graph, Loop, Loops, Op, Value};

pub fn add_polls(graph: &mut Graph) {
    let cfg = Cfg::new(graph);
    let loops = Loops::new(graph, &cfg).loops;
    for &block in cfg.order() {
        let mut retreating = cfg.predecessors(block).filter(|&from| cfg.is_retreating(from, block)).peekable();
        let starts_cycle = retreating.peek().is_some();
        let is_natural = retreating.all(|from| cfg.dominates(block, from));
        let ends_soon = |each: &Loop| each.header == block && each.innermost && is_counted(graph, &cfg, each);
        if starts_cycle && !(is_natural && loops.iter().any(ends_soon)) {
            let poll = graph.add_node(Op::Poll, &[], None);
            graph[block].nodes.insert(0, poll);
        }
    }
}

/// Whether every turn moves a counter, and then makes a test that fails before the counter can wrap round.
fn is_counted(graph: &Graph, cfg: &Cfg, each: &Loop) -> bool {
    // A call may take any time, and a loop that watches other threads may be waiting for one that wants to collect.
    let may_wait = |&node: &Value| graph.writes(node) == AliasSet::ALL && !matches!(graph[node].op, Op::Store { .. });
    if each.blocks.iter().any(|&block| !graph[block].cold && graph[block].nodes.iter().any(may_wait)) {
        return false;
    }
    let conditions = conditions_to_go_on(graph, each, &each.blocks_on_every_turn(cfg));
    graph[each.header].parameters.iter().enumerate().any(|(position, &counter)| {
        let mut next_values = each.back_edges.iter().map(|&edge| graph.edge(edge).arguments[position]);
        let Some(next) = next_values.next().filter(|&next| next_values.all(|other| other == next)) else {
            return false;
        };
        if graph[next].op != Op::Binary(BinaryOp::Add)
            || graph[next].inputs[0] != counter
            || graph.number(next) != Number::I32
        {
            return false;
        }
        let step = graph.constant_bits(graph[next].inputs[1]);
        conditions.iter().any(|&(tested, condition)| {
            let ends = match condition {
                Condition::Lt | Condition::Le => step == Some(1),
                Condition::Gt | Condition::Ge => step == Some(-1),
                Condition::LtUn => step.is_some_and(|step| step != 0),
                _ => false,
            };
            ends && (tested == counter || tested == next)
        })
    })
}

/// The comparisons that must hold for the loop to go on, each as seen from both of its operands.
fn conditions_to_go_on(graph: &Graph, each: &Loop, blocks: &[BlockId]) -> Vec<(Value, Condition)> {
    let mut conditions = Vec::new();
    for &block in blocks {
        let exit = &graph[block].exit;
        let bounds_checks =
            graph[block].nodes.iter().filter(|&&node| graph[node].op == Op::Check(Fault::IndexOutOfRange));
        let tests = bounds_checks.filter(|_| exit.kind != ExitKind::Try).map(|&check| &graph[graph[check].inputs[0]]);
        conditions.extend(
            tests.filter(|test| test.op == Op::Compare(Condition::LtUn)).map(|test| (test.inputs[0], Condition::LtUn)),
        );
        if exit.kind == ExitKind::Branch
            && each.exits_from(graph, block)
            && let Op::Compare(condition) = graph[exit.inputs[0]].op
        {
            let condition =
                if each.contains(exit.edges[0].target) { condition } else { condition.negated(Number::I32) };
            let operands = &graph[exit.inputs[0]].inputs;
            conditions.extend([(operands[0], condition), (operands[1], condition.mirrored())]);
        }
    }
    conditions
}
