//! Removes write barriers that cannot matter.
//!
//! The barrier is there to find old objects that point to young ones. An object is young from its allocation until the
//! next safepoint, so until then stores into it need none. Nor does a store of null.

use crate::graph::{Flow, Graph, Op, Value};

pub fn remove_needless_barriers(graph: &mut Graph) {
    let flow = Flow::new(graph);
    // The object that is certainly still young at the end of each block.
    let mut young_after: Vec<Option<Value>> = vec![None; graph.blocks.len()];
    for &block in flow.order() {
        let mut from_predecessors = flow.predecessors(block).map(|from| young_after[from.index()]);
        let mut young =
            from_predecessors.next().flatten().filter(|&first| from_predecessors.all(|other| other == Some(first)));
        for position in 0..graph[block].nodes.len() {
            let node = graph[block].nodes[position];
            match graph[node].op {
                Op::Allocate(_) | Op::AllocateArray(_) => young = Some(node),
                Op::Store { access, barrier: true } => {
                    let (address, value) = (graph[node].inputs[0], graph[node].inputs[1]);
                    let barrier = Some(base_of(graph, address)) != young && graph.constant_bits(value) != Some(0);
                    graph[node].op = Op::Store { access, barrier };
                }
                op if op.is_safepoint() || matches!(op, Op::TakeException | Op::SuspendUnwind(_)) => young = None,
                _ => {}
            }
        }
        young_after[block.index()] = young;
    }
}

fn base_of(graph: &Graph, address: Value) -> Value {
    if matches!(graph[address].op, Op::Element { .. }) { graph[address].inputs[0] } else { address }
}
