//! The graph that the optimiser works on: basic blocks of operations in static single assignment form.
//!
//! Every value is a number or an address; a struct is either several values or lies in a frame [`Slot`]. Where paths
//! meet, a block takes parameters and each edge passes arguments. Constants and slot addresses *float*: they belong to
//! no block, and equal ones are the same [`Value`].
//!
//! ```text
//!   b1(v4: i32):                      for (…; i < a.Length; i++) sum += a[i];
//!       v5 = compare LtUn v4, v2
//!       check IndexOutOfRange v5
//!       v7 = element v0, v4
//!       v8 = load I32 v7
//! ```
//!
//! An operation that throws normally leaves the method. Inside a `try` it is the last of its block and the only one
//! that throws, and the block's [`ExitKind::Try`] has a second edge for the exception. So handlers are ordinary control
//! flow to every pass.

mod cfg;
mod duplicate;
mod flow;
mod loops;
mod memory;
mod op;
mod print;
mod verify;

use std::ops::{Index, IndexMut};

use rclr_vm::analysis::{Condition, Number};
use rclr_vm::types::{Method, Ty};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

pub use cfg::Cfg;
pub use duplicate::{Duplication, duplicate};
pub use flow::{EdgeId, Flow};
pub use loops::{Loop, Loops};
pub use memory::{Access, AliasSet, Place, Storage};
pub use op::{ByAddress, Constant, Op, Routine};
pub use verify::verify;

/// Declares an index into one of the graph's tables.
macro_rules! id {
    ($(#[$doc:meta])* $name:ident indexes $table:ident of $item:ty) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub u32);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl Index<$name> for Graph {
            type Output = $item;

            fn index(&self, id: $name) -> &$item {
                &self.$table[id.index()]
            }
        }

        impl IndexMut<$name> for Graph {
            fn index_mut(&mut self, id: $name) -> &mut $item {
                &mut self.$table[id.index()]
            }
        }
    };
}

id!(
    /// A node, and the value that it produces.
    Value indexes nodes of Node
);
id!(BlockId indexes blocks of Block);
id!(SlotId indexes slots of Slot);
id!(SiteId indexes sites of Site);
id!(FrameId indexes frames of Frame);

pub type Values = SmallVec<[Value; 4]>;

#[derive(Debug, Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub blocks: Vec<Block>,
    pub slots: Vec<Slot>,
    pub sites: Vec<Site>,
    /// The method being compiled, and then each one inlined into it.
    pub frames: Vec<Frame>,
    /// For a method with filters, the slot that points to the variables that they share with it.
    pub filter_variables: Option<SlotId>,
    floating: FxHashMap<(Op, Number), Value>,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub op: Op,
    pub inputs: Values,
    /// The kind of the result, if there is exactly one. Addresses are 64-bit integers.
    pub number: Option<Number>,
    /// For an object, the type that it was declared with. It may be of a derived type, or null.
    pub declared: Option<Ty>,
    pub site: SiteId,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub parameters: Vec<Value>,
    pub nodes: Vec<Value>,
    pub exit: Exit,
    /// Expected to run rarely: nothing large is inlined here, and the code goes out of line.
    pub cold: bool,
    /// How often the interpreter saw it run, scaled for an inlined method to the calls from this site. Only ratios
    /// mean anything, and 0: it has not run so far. All blocks of a method that has no profile have the same.
    pub frequency: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Exit {
    pub kind: ExitKind,
    pub inputs: Values,
    pub edges: SmallVec<[Edge; 2]>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ExitKind {
    Jump,
    /// Takes the first edge if the input is 1, and the second if it is 0.
    Branch,
    /// Takes the edge that the input numbers, or else the last.
    Switch,
    /// Takes the second edge if the block's last node threw, and otherwise the first.
    Try,
    Return,
    /// The inputs are those of an [`Op::Call`].
    TailCall(&'static crate::abi::Shape),
    /// Returns to the caller with the exception still pending.
    Unwind,
    #[default]
    Unreachable,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edge {
    pub target: BlockId,
    pub arguments: Values,
}

/// A piece of the native stack frame.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub size: u32,
    /// Something outside the graph reads the slot, so it must stay in memory.
    pub exposed: bool,
}

/// A place in the IL, for stack traces and for finding handlers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    pub frame: FrameId,
    pub il_offset: u32,
}

/// A method whose code is in the graph.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub method: Method,
    /// The call that was inlined.
    pub caller: Option<SiteId>,
    /// The handlers of all frames are numbered together. This is the number of this method's first.
    pub first_handler: u32,
    pub handler_count: u32,
}

impl Edge {
    pub fn to(target: BlockId) -> Edge {
        Edge { target, arguments: Values::new() }
    }
}

impl Exit {
    pub fn jump(edge: Edge) -> Exit {
        Exit { kind: ExitKind::Jump, inputs: Values::new(), edges: smallvec![edge] }
    }

    pub fn branch(condition: Value, then: Edge, otherwise: Edge) -> Exit {
        Exit { kind: ExitKind::Branch, inputs: smallvec![condition], edges: smallvec![then, otherwise] }
    }

    pub fn leave(kind: ExitKind, inputs: &[Value]) -> Exit {
        Exit { kind, inputs: inputs.into(), edges: SmallVec::new() }
    }

    /// The inputs, and the arguments of every edge.
    pub fn uses(&self) -> impl Iterator<Item = Value> {
        self.inputs.iter().chain(self.edges.iter().flat_map(|edge| &edge.arguments)).copied()
    }

    pub fn uses_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.inputs.iter_mut().chain(self.edges.iter_mut().flat_map(|edge| &mut edge.arguments))
    }

    pub fn targets(&self) -> impl DoubleEndedIterator<Item = BlockId> {
        self.edges.iter().map(|edge| edge.target)
    }
}

impl Graph {
    pub const ENTRY: BlockId = BlockId(0);

    pub fn vm(&self) -> &'static rclr_vm::Vm {
        self.frames[0].method.owner.vm
    }

    pub fn add_block(&mut self, frequency: f32) -> BlockId {
        self.blocks.push(Block { frequency, ..Block::default() });
        BlockId(self.blocks.len() as u32 - 1)
    }

    pub fn add_cold_block(&mut self) -> BlockId {
        let block = self.add_block(0.0);
        self[block].cold = true;
        block
    }

    /// Adds a block that runs as often as `other`.
    pub fn add_block_like(&mut self, other: BlockId) -> BlockId {
        let block = self.add_block(self[other].frequency);
        self[block].cold = self[other].cold;
        block
    }

    pub fn add_slot(&mut self, size: u32) -> SlotId {
        self.slots.push(Slot { size, exposed: false });
        SlotId(self.slots.len() as u32 - 1)
    }

    pub fn site(&mut self, site: Site) -> SiteId {
        if self.sites.last() != Some(&site) {
            self.sites.push(site);
        }
        SiteId(self.sites.len() as u32 - 1)
    }

    /// Adds a node that is in no block yet.
    pub fn add_node(&mut self, op: Op, inputs: &[Value], number: Option<Number>) -> Value {
        self.nodes.push(Node { op, inputs: inputs.into(), number, declared: None, site: SiteId::default() });
        Value(self.nodes.len() as u32 - 1)
    }

    /// Adds a node at the end of `block`.
    pub fn append(&mut self, block: BlockId, op: Op, inputs: &[Value], number: Option<Number>) -> Value {
        let value = self.add_node(op, inputs, number);
        self[block].nodes.push(value);
        value
    }

    pub fn add_parameter(&mut self, block: BlockId, number: Number) -> Value {
        let value = self.add_node(Op::Parameter, &[], Some(number));
        self[block].parameters.push(value);
        value
    }

    fn floating(&mut self, op: Op, number: Number) -> Value {
        if let Some(&value) = self.floating.get(&(op, number)) {
            return value;
        }
        let value = self.add_node(op, &[], Some(number));
        self.floating.insert((op, number), value);
        value
    }

    /// The constant that has these bits, or for a 32-bit number their lower half.
    pub fn bits(&mut self, number: Number, bits: i64) -> Value {
        let bits = if matches!(number, Number::I32 | Number::F32) { bits as i32 as i64 } else { bits };
        self.floating(Op::Constant(Constant::Bits(bits)), number)
    }

    pub fn boolean(&mut self, value: bool) -> Value {
        self.bits(Number::I32, value.into())
    }

    /// A constant address.
    pub fn pointer(&mut self, constant: Constant) -> Value {
        self.floating(Op::Constant(constant), Number::I64)
    }

    pub fn slot_address(&mut self, slot: SlotId, offset: u32) -> Value {
        self.floating(Op::SlotAddress { slot, offset }, Number::I64)
    }

    /// The kind of a value that some node uses.
    pub fn number(&self, value: Value) -> Number {
        self[value].number.expect("a node without a result was used as a value")
    }

    pub fn constant(&self, value: Value) -> Option<Constant> {
        match self[value].op {
            Op::Constant(constant) => Some(constant),
            _ => None,
        }
    }

    /// The bits of a constant, sign-extended.
    pub fn constant_bits(&self, value: Value) -> Option<i64> {
        self.constant(value).map(Constant::bits)
    }

    /// Whether `value` is an address that cannot be null, judging by where it comes from.
    pub fn is_non_null(&self, value: Value) -> bool {
        match self[value].op {
            Op::Constant(constant) => constant.bits() != 0,
            Op::Interior { checked, .. } => checked,
            Op::SlotAddress { .. } | Op::Element { .. } | Op::Allocate(_) | Op::AllocateArray(_) => true,
            Op::Literal(_) | Op::TakeException | Op::Runtime(Routine::ThreadStaticAddress) => true,
            _ => false,
        }
    }

    /// The condition of which this one says "it is 0".
    pub fn negation_of(&self, condition: Value) -> Option<Value> {
        let &[inner, zero] = &self[condition].inputs[..] else { return None };
        let is_test = matches!(self[condition].op, Op::Compare(Condition::Eq)) && self.constant_bits(zero) == Some(0);
        (is_test && self[inner].op.is_condition()).then_some(inner)
    }

    /// Makes every use of `old` mean `new`. Tidying rewrites those uses, and drops `old`.
    pub fn replace(&mut self, old: Value, new: Value) {
        assert_ne!(old, self.resolve(new), "a value cannot stand for itself");
        self[old].op = Op::Alias;
        self[old].inputs = smallvec![new];
    }

    /// What `value` stands for, after any replacements.
    pub fn resolve(&self, value: Value) -> Value {
        resolved(&self.nodes, value)
    }

    /// Rewrites the uses in a block through `map`, which may look at nodes but not at blocks.
    pub fn map_uses(&mut self, block: BlockId, map: impl Fn(&[Node], Value) -> Value) {
        let (Block { nodes: members, exit, .. }, nodes) = (&mut self.blocks[block.index()], &mut self.nodes);
        for member in members {
            for position in 0..nodes[member.index()].inputs.len() {
                let input = nodes[member.index()].inputs[position];
                let mapped = map(nodes, input);
                if mapped != input {
                    nodes[member.index()].inputs[position] = mapped;
                }
            }
        }
        exit.uses_mut().for_each(|value| *value = map(nodes, *value));
    }

    /// Makes a block use what its values stand for.
    pub fn resolve_uses(&mut self, block: BlockId) {
        self.map_uses(block, resolved);
    }

    /// All that a block's nodes and its exit use.
    pub fn uses(&self, block: BlockId) -> impl Iterator<Item = Value> {
        self[block].nodes.iter().flat_map(|&node| &self[node].inputs).copied().chain(self[block].exit.uses())
    }

    /// Whether a block that is not cold has a call, which most registers do not survive.
    pub fn makes_calls(&self, block: BlockId) -> bool {
        !self[block].cold && self[block].nodes.iter().any(|&node| self[node].op.clobbers_registers())
    }

    /// A block's parameters and nodes.
    pub fn definitions(&self, block: BlockId) -> impl Iterator<Item = Value> {
        self[block].parameters.iter().chain(&self[block].nodes).copied()
    }

    /// The block that defines each value; `None` for one that floats.
    pub fn homes(&self, flow: &Flow) -> Vec<Option<BlockId>> {
        let mut homes = vec![None; self.nodes.len()];
        for &block in flow.order() {
            self.definitions(block).for_each(|value| homes[value.index()] = Some(block));
        }
        homes
    }

    pub fn edge(&self, id: EdgeId) -> &Edge {
        &self[id.from].exit.edges[id.index as usize]
    }

    pub fn edge_mut(&mut self, id: EdgeId) -> &mut Edge {
        &mut self[id.from].exit.edges[id.index as usize]
    }

    /// Puts a new, empty block on an edge.
    pub fn split_edge(&mut self, id: EdgeId) -> BlockId {
        let (from, to) = (&self[id.from], &self[self.edge(id).target]);
        let middle =
            if from.cold || to.cold { self.add_cold_block() } else { self.add_block(from.frequency.min(to.frequency)) };
        let edge = std::mem::replace(self.edge_mut(id), Edge::to(middle));
        self[middle].exit = Exit::jump(edge);
        middle
    }

    /// The frame of `site`, then the one that it was inlined into, and so on.
    pub fn frames_at(&self, site: SiteId) -> impl Iterator<Item = &Frame> {
        let frame = |site: SiteId| &self[self[site].frame];
        std::iter::successors(Some(frame(site)), move |inner| inner.caller.map(frame))
    }
}

fn resolved(nodes: &[Node], mut value: Value) -> Value {
    while let Node { op: Op::Alias, inputs, .. } = &nodes[value.index()] {
        value = inputs[0];
    }
    value
}
