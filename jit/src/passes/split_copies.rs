//! Copies a large struct field by field, where that lets promotion take one of the two sides out of memory.
//!
//! ```text
//!   Copy &slot, p;  v = Load &slot+8      →      Store &slot+0, (Load p+0);  Store &slot+8, (Load p+8);  …
//! ```
//!
//! Once the slot is promoted, only the fields that someone reads are loaded at all.

use crate::graph::{Access, Block, BlockId, Graph, Op, Place, Storage, Value};
use crate::layout::{Form, Part};

pub fn split_copies(graph: &mut Graph) {
    if !graph.blocks.iter().flat_map(|block| &block.nodes).any(|&node| !fields_moved_by(graph, node).is_empty()) {
        return;
    }
    let escapes = escaping_slots(graph);
    for block in (0..graph.blocks.len() as u32).map(BlockId) {
        for node in std::mem::take(&mut graph[block].nodes) {
            let is_confined =
                |&input: &Value| matches!(graph[input].op, Op::SlotAddress { slot, .. } if !escapes[slot.index()]);
            match fields_moved_by(graph, node) {
                fields @ [_, ..] if graph[node].inputs.iter().any(is_confined) => split(graph, block, node, fields),
                _ => graph[block].nodes.push(node),
            }
        }
    }
}

/// None, unless the node copies or zeroes a struct that is not too large to split.
fn fields_moved_by(graph: &Graph, node: Value) -> &'static [Part] {
    match graph[node].op {
        Op::Copy { ty, .. } | Op::Zero(ty) if let Form::Memory { fields, .. } = Form::of(ty) => fields,
        _ => &[],
    }
}

/// Whether each slot's address is used for anything but loads, stores, and copies that can be split.
fn escaping_slots(graph: &Graph) -> Vec<bool> {
    let mut escapes: Vec<bool> = graph.slots.iter().map(|slot| slot.exposed).collect();
    let kept_by = |&node: &Value| match graph[node].op {
        Op::Load(_) | Op::Store { .. } => &graph[node].inputs[1..],
        _ if fields_moved_by(graph, node).is_empty() => &graph[node].inputs[..],
        _ => &[],
    };
    for Block { nodes, exit, .. } in &graph.blocks {
        for value in nodes.iter().flat_map(kept_by).copied().chain(exit.uses()) {
            if let Op::SlotAddress { slot, .. } = graph[value].op {
                escapes[slot.index()] = true;
            }
        }
    }
    escapes
}

fn split(graph: &mut Graph, block: BlockId, node: Value, fields: &[Part]) {
    let (destination, source) = (graph[node].inputs[0], graph[node].inputs.get(1).copied());
    let access = |field: &Part| Access::new(field.storage, field.offset, Place::Unknown);
    let read = |field: &Part| {
        let Some(source) = source else { return graph.bits(field.storage.number(), 0) };
        let value = graph.append(block, Op::Load(access(field)), &[source], Some(field.storage.number()));
        graph[value].declared = field.declared;
        value
    };
    let values: Vec<Value> = fields.iter().map(read).collect();
    for (field, value) in fields.iter().zip(values) {
        let barrier = field.storage == Storage::Reference && matches!(graph[node].op, Op::Copy { barrier: true, .. });
        graph.append(block, Op::Store { access: access(field), barrier }, &[destination, value], None);
    }
}
