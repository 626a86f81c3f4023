//! Promotion: turns frame slots into SSA values.
//!
//! The builder puts every variable in a slot. Here each *piece* of a slot, one field of a struct say, becomes values
//! that pass from its stores to its loads, provided that the slot's address is used for nothing else.
//!
//! ```text
//!   b0: store x, 0       jump b1             b0:     jump b1(0)
//!   b1: v = load x                     →     b1(v):
//!       store x, v + 1   jump b1                     jump b1(v + 1)
//! ```
//!
//! A struct whose address is passed to a method qualifies once that call is inlined, so this runs after each round of
//! inlining. The algorithm is Cytron's: a piece needs a parameter in the iterated dominance frontier of its stores.

use rclr_vm::analysis::{Number, UnaryOp};
use rclr_vm::types::Ty;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::graph::{Access, BlockId, Cfg, Graph, Op, SlotId, Value};

/// Returns whether anything was promoted.
pub fn promote(graph: &mut Graph) -> bool {
    let cfg = Cfg::new(graph);
    let mut pieces = Pieces::find(graph, &cfg);
    if pieces.all.is_empty() {
        return false;
    }
    pieces.note_blocks(graph, &cfg);
    let parameters = add_parameters(graph, &cfg, &pieces);
    rename(graph, &cfg, &pieces, &parameters);
    true
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Extent {
    offset: u32,
    size: u32,
}

struct Piece {
    number: Number,
    declared: Option<Ty>,
    stored_in: Vec<BlockId>,
    /// The blocks that load the piece before they store it.
    needed_in: Vec<BlockId>,
}

struct Pieces {
    all: Vec<Piece>,
    by_position: FxHashMap<(SlotId, u32), usize>,
}

/// For a load or a store of a slot: the slot, the offset in it, and the access.
fn slot_access(graph: &Graph, value: Value) -> Option<(SlotId, u32, Access)> {
    let (Op::Load(access) | Op::Store { access, .. }) = graph[value].op else { return None };
    let Op::SlotAddress { slot, offset } = graph[graph[value].inputs[0]].op else { return None };
    (!access.volatile).then_some((slot, offset.wrapping_add(access.offset), access))
}

impl Pieces {
    fn find(graph: &Graph, cfg: &Cfg) -> Pieces {
        let mut escapes: Vec<bool> = graph.slots.iter().map(|slot| slot.exposed).collect();
        let mut accesses = Vec::new();
        let mut note_escape = |value: Value| {
            if let Op::SlotAddress { slot, .. } = graph[value].op {
                escapes[slot.index()] = true;
            }
        };
        for &block in cfg.order() {
            for &node in &graph[block].nodes {
                let access = slot_access(graph, node);
                accesses.extend(access.map(|(slot, offset, access)| {
                    (slot, Extent { offset, size: access.storage.size() }, access.storage.number())
                }));
                graph[node].inputs[usize::from(access.is_some())..].iter().copied().for_each(&mut note_escape);
            }
            graph[block].exit.uses().for_each(&mut note_escape);
        }
        accesses.retain(|(slot, ..)| !escapes[slot.index()]);
        accesses.sort_by_key(|&(slot, extent, _)| (slot, extent));
        accesses.dedup_by_key(|&mut (slot, extent, _)| (slot, extent));

        let mut pieces = Pieces { all: Vec::new(), by_position: FxHashMap::default() };
        for of_one_slot in accesses.chunk_by(|a, b| a.0 == b.0) {
            if of_one_slot.windows(2).all(|pair| pair[1].1.offset - pair[0].1.offset >= pair[0].1.size) {
                for &(slot, extent, number) in of_one_slot {
                    pieces.by_position.insert((slot, extent.offset), pieces.all.len());
                    pieces.all.push(Piece { number, declared: None, stored_in: Vec::new(), needed_in: Vec::new() });
                }
            }
        }
        pieces
    }

    /// The piece that a node loads or stores.
    fn touched_by(&self, graph: &Graph, node: Value) -> Option<usize> {
        let (slot, offset, _) = slot_access(graph, node)?;
        self.by_position.get(&(slot, offset)).copied()
    }

    fn note_blocks(&mut self, graph: &Graph, cfg: &Cfg) {
        for &block in cfg.order() {
            for &node in &graph[block].nodes {
                let Some(index) = self.touched_by(graph, node) else { continue };
                let Piece { stored_in, needed_in, declared, .. } = &mut self.all[index];
                *declared = declared.or(graph[node].declared);
                if stored_in.last() != Some(&block) {
                    if matches!(graph[node].op, Op::Load(_)) { needed_in.push(block) } else { stored_in.push(block) }
                }
            }
        }
    }
}

/// For each block, the blocks where what it dominates meets other paths.
fn dominance_frontiers(graph: &Graph, cfg: &Cfg) -> Vec<SmallVec<[BlockId; 4]>> {
    let mut frontiers = vec![SmallVec::new(); graph.blocks.len()];
    for &join in cfg.order() {
        for mut block in cfg.predecessors(join) {
            while block != cfg.dominator(join) && frontiers[block.index()].last() != Some(&join) {
                frontiers[block.index()].push(join);
                block = cfg.dominator(block);
            }
        }
    }
    frontiers
}

/// Adds a parameter wherever a piece is live and two of its stores meet. Returns each block's, with their pieces.
fn add_parameters(graph: &mut Graph, cfg: &Cfg, pieces: &Pieces) -> Vec<Vec<(usize, Value)>> {
    let frontiers = dominance_frontiers(graph, cfg);
    let mut parameters = vec![Vec::new(); graph.blocks.len()];
    // Each table holds, for each block, the last piece for which the block had that property.
    let [mut stores, mut live, mut joins] = std::array::from_fn(|_| vec![usize::MAX; graph.blocks.len()]);
    for (index, piece) in pieces.all.iter().enumerate().filter(|(_, piece)| !piece.needed_in.is_empty()) {
        piece.stored_in.iter().for_each(|block| stores[block.index()] = index);
        let mut pending = piece.needed_in.clone();
        while let Some(block) = pending.pop() {
            if std::mem::replace(&mut live[block.index()], index) != index {
                pending.extend(cfg.predecessors(block).filter(|from| stores[from.index()] != index));
            }
        }
        pending.extend(&piece.stored_in);
        while let Some(block) = pending.pop() {
            for &join in &frontiers[block.index()] {
                if live[join.index()] == index && std::mem::replace(&mut joins[join.index()], index) != index {
                    let parameter = graph.add_parameter(join, piece.number);
                    graph[parameter].declared = piece.declared;
                    parameters[join.index()].push((index, parameter));
                    pending.push(join);
                }
            }
        }
    }
    parameters
}

/// Walks down the dominator tree, keeping each piece's latest value.
fn rename(graph: &mut Graph, cfg: &Cfg, pieces: &Pieces, parameters: &[Vec<(usize, Value)>]) {
    let mut latest: Vec<Value> = pieces.all.iter().map(|piece| graph.bits(piece.number, 0)).collect();
    let mut overwritten: Vec<(BlockId, usize, Value)> = Vec::new();
    for &block in cfg.dominator_order() {
        while let Some((_, piece, value)) = overwritten.pop_if(|(owner, ..)| !cfg.dominates(*owner, block)) {
            latest[piece] = value;
        }
        for &(piece, parameter) in &parameters[block.index()] {
            overwritten.push((block, piece, std::mem::replace(&mut latest[piece], parameter)));
        }
        for node in std::mem::take(&mut graph[block].nodes) {
            let Some(piece) = pieces.touched_by(graph, node) else {
                graph[block].nodes.push(node);
                continue;
            };
            if let Op::Load(access) = graph[node].op {
                let value = as_loaded(graph, block, latest[piece], access);
                graph.replace(node, value);
            } else {
                let value = reinterpreted(graph, block, graph.resolve(graph[node].inputs[1]), pieces.all[piece].number);
                overwritten.push((block, piece, std::mem::replace(&mut latest[piece], value)));
            }
        }
        for edge in &mut graph[block].exit.edges {
            edge.arguments.extend(parameters[edge.target.index()].iter().map(|&(piece, _)| latest[piece]));
        }
    }
}

/// What `access` would have loaded, had `stored` really gone through memory.
fn as_loaded(graph: &mut Graph, block: BlockId, stored: Value, access: Access) -> Value {
    match access.storage.narrowing() {
        Some(narrowing) => graph.append(block, narrowing, &[stored], Some(Number::I32)),
        None => reinterpreted(graph, block, stored, access.storage.number()),
    }
}

fn reinterpreted(graph: &mut Graph, block: BlockId, value: Value, number: Number) -> Value {
    if graph.number(value) == number {
        value
    } else {
        graph.append(block, Op::Unary(UnaryOp::Reinterpret), &[value], Some(number))
    }
}
