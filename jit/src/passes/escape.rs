//! Escape analysis: an object that is only ever loaded from and stored to need not be on the heap.
//!
//! It gets a frame slot, which promotion then turns into values. Once their users are inlined, this is the fate of
//! most boxes, enumerators, closures and delegates. An object held by another such object follows in the next round.
//!
//! An object that is passed to a block's parameter counts as escaping. So no object outlives the turn of the loop that
//! made it, and one slot serves for all turns.

use rustc_hash::FxHashMap;

use crate::graph::{Access, Flow, Graph, Op, Place, Value};
use crate::layout;

/// Returns whether anything changed; the graph then needs promotion.
pub fn replace_allocations(graph: &mut Graph) -> bool {
    let flow = Flow::new(graph);
    let confined = find_confined(graph, &flow);
    if confined.is_empty() {
        return false;
    }
    for &block in flow.order() {
        for node in std::mem::take(&mut graph[block].nodes) {
            let (Op::Allocate(ty), Some(fields)) = (graph[node].op, confined.get(&node)) else {
                graph[block].nodes.push(node);
                continue;
            };
            let slot = graph.add_slot(layout::instance_size(ty));
            let address = graph.slot_address(slot, 0);
            graph.replace(node, address);
            for &field in fields {
                let zero = graph.bits(field.storage.number(), 0);
                graph.append(block, Access { place: Place::Frame, ..field }.store(), &[address, zero], None);
            }
        }
    }
    true
}

/// The allocations that do not escape, each with the fields that are read from it.
fn find_confined(graph: &Graph, flow: &Flow) -> FxHashMap<Value, Vec<Access>> {
    let mut confined: FxHashMap<Value, Vec<Access>> = FxHashMap::default();
    for &block in flow.order() {
        for &node in &graph[block].nodes {
            let mut inputs = &graph[node].inputs[..];
            match graph[node].op {
                Op::Allocate(_) => drop(confined.insert(node, Vec::new())),
                Op::Load(access) if !access.volatile && access != layout::TABLE => {
                    confined.entry(inputs[0]).and_modify(|fields| fields.push(access));
                    inputs = &[];
                }
                Op::Store { access, .. } if !access.volatile => inputs = &inputs[1..],
                _ => {}
            }
            inputs.iter().for_each(|input| drop(confined.remove(input)));
        }
        graph[block].exit.uses().for_each(|value| drop(confined.remove(&value)));
    }
    confined
}
