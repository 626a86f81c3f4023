//! If-conversion: a branch that only chooses between two integers becomes a conditional move, which cannot be
//! mispredicted.
//!
//! ```text
//!   Branch c → b3(x) → b3(y)       →       v = Select c, x, y;  Jump → b3(v)
//! ```

use rclr_vm::analysis::BinaryOp;

use crate::graph::{BlockId, Edge, Exit, ExitKind, Flow, Graph, Op, Value};

const MOST_SELECTS: usize = 2;

pub fn convert_to_selects(graph: &mut Graph) {
    let flow = Flow::new(graph);
    for &block in flow.order() {
        if graph[block].exit.kind != ExitKind::Branch {
            continue;
        }
        let [(then_work, then), (other_work, otherwise)] =
            [0, 1].map(|index| arm(graph, &flow, &graph[block].exit.edges[index]));
        let differing = || then.arguments.iter().zip(&otherwise.arguments).filter(|(a, b)| a != b);
        if then.target != otherwise.target
            || differing().count() > MOST_SELECTS
            || differing().any(|(&a, _)| graph.number(a).is_float())
        {
            continue;
        }
        for side in [then_work, other_work].into_iter().flatten() {
            let work = std::mem::take(&mut graph[side].nodes);
            graph[block].nodes.extend(work);
        }
        let condition = graph[block].exit.inputs[0];
        let choose = |(&a, &b): (&Value, &Value)| {
            if a == b { a } else { graph.append(block, Op::Select, &[condition, a, b], graph[a].number) }
        };
        let arguments = then.arguments.iter().zip(&otherwise.arguments).map(choose).collect();
        graph[block].exit = Exit::jump(Edge { target: then.target, arguments });
    }
}

/// Where one side of a branch ends up, and the block on the way if that does so little that it may as well always run.
fn arm(graph: &Graph, flow: &Flow, edge: &Edge) -> (Option<BlockId>, Edge) {
    use BinaryOp::*;
    let block = &graph[edge.target];
    let is_cheap =
        |&node: &Value| matches!(graph[node].op, Op::Binary(Add | Subtract | And | Or | Xor) | Op::Compare(_));
    let is_slight =
        block.nodes.len() <= 1 && block.nodes.iter().all(is_cheap) && block.parameters.is_empty() && !block.cold;
    if is_slight && block.exit.kind == ExitKind::Jump && flow.only_incoming(edge.target).is_some() {
        (Some(edge.target), block.exit.edges[0].clone())
    } else {
        (None, edge.clone())
    }
}
