//! Copies a region of blocks for the sake of some of the edges that enter it. Loop rotation, peeling, unrolling and
//! jump threading are all this one step.
//!
//! A value that the region defines then has two definitions, so its uses outside the region need a parameter wherever
//! the two meet. That is the very problem that promoting a slot solves. So such values are passed through slots here,
//! and the caller runs promotion afterwards.

use rustc_hash::FxHashMap;

use super::{Access, BlockId, Cfg, EdgeId, ExitKind, Graph, Op, Place, Storage, Value};

pub struct Duplication {
    /// The first is the one that the edges enter. Edges back to it from within the copy go to the original.
    pub blocks: Vec<BlockId>,
    /// A copy is made for each of these groups of edges.
    pub entries: Vec<Vec<EdgeId>>,
    /// If this is more than 1, the edges that lead back from a copy get a copy in their turn.
    pub turns: usize,
}

/// Carries out duplications whose regions do not overlap. A call's [`Op::Result`]s must be in the call's region.
pub fn duplicate(graph: &mut Graph, cfg: &Cfg, mut duplications: Vec<Duplication>) {
    if duplications.is_empty() {
        return;
    }
    let addresses = load_at_outside_uses(graph, cfg, &duplications);
    for duplication in &mut duplications {
        for index in 0..duplication.blocks.len() {
            let added = store_definitions(graph, duplication.blocks[index], &addresses);
            duplication.blocks.extend(added);
        }
    }
    for duplication in &duplications {
        for entries in &duplication.entries {
            (0..duplication.turns).fold(entries.clone(), |entries, _| copy_for(graph, &duplication.blocks, &entries));
        }
    }
}

/// Sends `entries` to a new copy of the blocks. Returns the edges that lead back from it.
fn copy_for(graph: &mut Graph, blocks: &[BlockId], entries: &[EdgeId]) -> Vec<EdgeId> {
    let first = copy_blocks(graph, blocks);
    for &entry in entries {
        // Storing a definition may have put a block on this edge, which then merely keeps the original.
        if graph.edge(entry).target == blocks[0] {
            graph.edge_mut(entry).target = first;
        }
    }
    let copies = (first.0..graph.blocks.len() as u32).map(BlockId);
    let edges =
        copies.flat_map(|from| (0..graph[from].exit.edges.len() as u32).map(move |index| EdgeId { from, index }));
    edges.filter(|&edge| graph.edge(edge).target == blocks[0]).collect()
}

fn slot_access(graph: &Graph, value: Value) -> Access {
    Access::new(Storage::of(graph.number(value)), 0, Place::Frame)
}

/// Replaces each use outside a value's region with a load. Returns the address of each such value's slot.
fn load_at_outside_uses(graph: &mut Graph, cfg: &Cfg, duplications: &[Duplication]) -> FxHashMap<Value, Value> {
    let mut block_regions = vec![None; graph.blocks.len()];
    let mut value_regions = vec![None; graph.nodes.len()];
    for (region, duplication) in duplications.iter().enumerate() {
        for &block in &duplication.blocks {
            block_regions[block.index()] = Some(region);
            graph.definitions(block).for_each(|value| value_regions[value.index()] = Some(region));
        }
    }
    let mut addresses = FxHashMap::default();
    for &block in cfg.order() {
        let is_foreign = |value: &Value| {
            value_regions[value.index()].is_some_and(|region| Some(region) != block_regions[block.index()])
        };
        let foreign: Vec<Value> = graph.uses(block).filter(is_foreign).collect();
        if foreign.is_empty() {
            continue;
        }
        let mut loads = FxHashMap::default();
        for value in foreign {
            let address = *addresses.entry(value).or_insert_with(|| {
                let slot = graph.add_slot(8);
                graph.slot_address(slot, 0)
            });
            loads.entry(value).or_insert_with(|| {
                let load = graph.add_node(Op::Load(slot_access(graph, value)), &[address], graph[value].number);
                graph[load].declared = graph[value].declared;
                load
            });
        }
        graph.map_uses(block, |_, value| loads.get(&value).copied().unwrap_or(value));
        graph[block].nodes.splice(0..0, loads.into_values());
    }
    addresses
}

/// Stores each value of `block` that has a slot. Returns the block that this had to add after a `Try`, if any.
fn store_definitions(graph: &mut Graph, block: BlockId, addresses: &FxHashMap<Value, Value>) -> Option<BlockId> {
    let throwing = if graph[block].exit.kind == ExitKind::Try { graph[block].nodes.pop() } else { None };
    let store = |graph: &mut Graph, block: BlockId, value: Value| {
        graph.append(block, slot_access(graph, value).store(), &[addresses[&value], value], None);
    };
    for value in graph.definitions(block).filter(|value| addresses.contains_key(value)).collect::<Vec<_>>() {
        store(graph, block, value);
    }
    graph[block].nodes.extend(throwing);
    let result = throwing.filter(|value| addresses.contains_key(value))?;
    let next = graph.split_edge(EdgeId { from: block, index: 0 });
    store(graph, next, result);
    Some(next)
}

/// Returns the copy of the first block.
fn copy_blocks(graph: &mut Graph, blocks: &[BlockId]) -> BlockId {
    let copies: FxHashMap<BlockId, BlockId> =
        blocks.iter().map(|&block| (block, graph.add_block_like(block))).collect();
    let mut values = FxHashMap::default();
    for &block in blocks {
        let mut copy = graph[block].clone();
        for value in copy.parameters.iter_mut().chain(&mut copy.nodes) {
            let fresh = Value(graph.nodes.len() as u32);
            graph.nodes.push(graph[*value].clone());
            values.insert(std::mem::replace(value, fresh), fresh);
        }
        for edge in copy.exit.edges.iter_mut().filter(|edge| edge.target != blocks[0]) {
            edge.target = copies.get(&edge.target).copied().unwrap_or(edge.target);
        }
        graph[copies[&block]] = copy;
    }
    for &copy in copies.values() {
        graph.map_uses(copy, |_, value| values.get(&value).copied().unwrap_or(value));
    }
    copies[&blocks[0]]
}
