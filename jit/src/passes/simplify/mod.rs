//! Simplification: constant propagation, value numbering, and the removal of repeated checks and loads, in one walk
//! down the dominator tree.
//!
//! Each node is first *folded*, by rules that look at its inputs. Then it is looked up among the nodes that dominate
//! it: if one has the same operation and inputs, that one's value serves. Branches and checks add to the same table,
//! so past `check x != null` the comparison `x != null` is simply 1, and a second check of it folds away.

mod arithmetic;
pub mod evaluate;
mod objects;
mod versions;

use rclr_vm::analysis::{Condition, Number, Scalar};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::graph::{Access, BlockId, Cfg, Constant, EdgeId, Exit, ExitKind, Graph, Op, Value, Values};
use crate::layout;
use versions::Memory;

/// Returns whether some branch was decided, after which another round may find more.
pub fn simplify(graph: &mut Graph) -> bool {
    let cfg = Cfg::new(graph);
    let memory = Memory::new(graph, &cfg);
    let size = graph.blocks.iter().map(|block| block.nodes.len()).sum();
    let mut simplifier = Simplifier {
        booleans: [false, true].map(|value| graph.boolean(value)),
        available: FxHashMap::with_capacity_and_hasher(size, FxBuildHasher),
        outcomes: FxHashMap::with_capacity_and_hasher(size / 2, FxBuildHasher),
        constants: vec![None; graph.nodes.len()],
        graph,
        cfg: &cfg,
        block: Graph::ENTRY,
        memory,
    };
    cfg.dominator_order().iter().fold(false, |decided, &block| simplifier.visit(block) | decided)
}

/// What a rule makes of a node.
enum Folded {
    /// It stays, though the rule may have changed it.
    Kept,
    Replaced(Value),
    Removed,
}

/// An operation, its inputs, and for a load the version of the memory that it reads.
type Key = (Op, [Value; 3], u32);

struct Simplifier<'a> {
    graph: &'a mut Graph,
    cfg: &'a Cfg,
    block: BlockId,
    memory: Memory,
    /// The constants 0 and 1.
    booleans: [Value; 2],
    /// Each entry of these three holds only in the blocks that its own block dominates.
    available: FxHashMap<Key, (Value, BlockId)>,
    /// How comparisons came out, each under its [standard form](Simplifier::standard_form).
    outcomes: FxHashMap<(Condition, Value, Value), (bool, BlockId)>,
    constants: Vec<Option<(Value, BlockId)>>,
}

impl Simplifier<'_> {
    fn visit(&mut self, block: BlockId) -> bool {
        self.block = block;
        self.memory.enter(self.cfg, block);
        let room = Vec::with_capacity(self.graph[block].nodes.len());
        let nodes = std::mem::replace(&mut self.graph[block].nodes, room);
        if let Some(edge) = self.cfg.only_incoming(block) {
            self.learn_from_edge(edge);
        }
        let caught = nodes.last().copied().filter(|_| self.graph[block].exit.kind == ExitKind::Try);
        for node in nodes {
            for position in 0..self.graph[node].inputs.len() {
                self.graph[node].inputs[position] = self.current(self.graph[node].inputs[position]);
            }
            match self.fold(node) {
                Folded::Replaced(value) => self.graph.replace(node, value),
                Folded::Removed => {}
                Folded::Kept => {
                    self.graph[block].nodes.push(node);
                    self.memory.write(self.graph.writes(node));
                    if Some(node) != caught {
                        self.learn_from_node(node);
                    }
                }
            }
        }
        self.memory.leave(self.cfg, block);
        self.simplify_exit()
    }

    /// What is best used for `value` here.
    fn current(&self, value: Value) -> Value {
        let value = self.graph.resolve(value);
        let constant = |value: Value| self.in_scope(self.constants.get(value.index())?.as_ref());
        if matches!(self.graph[value].op, Op::Select)
            && let [condition, then, otherwise] = self.graph[value].inputs[..]
            && let Some(outcome) = constant(condition)
        {
            return self.current(if self.graph.constant_bits(outcome) == Some(0) { otherwise } else { then });
        }
        constant(value).unwrap_or(value)
    }

    fn in_scope<T: Copy>(&self, entry: Option<&(T, BlockId)>) -> Option<T> {
        entry.filter(|(_, scope)| self.cfg.dominates(*scope, self.block)).map(|&(value, _)| value)
    }

    fn key(&self, op: Op, inputs: &[Value]) -> Key {
        let version =
            if let Op::Load(access) = op { self.memory.version(self.graph.aliases(access, inputs[0])) } else { 0 };
        (op, std::array::from_fn(|position| inputs.get(position).copied().unwrap_or_default()), version)
    }

    fn look_up(&self, op: Op, inputs: &[Value]) -> Option<Value> {
        self.in_scope(self.available.get(&self.key(op, inputs))).map(|value| self.current(value))
    }

    fn remember(&mut self, op: Op, inputs: &[Value], value: Value) {
        self.available.insert(self.key(op, inputs), (value, self.block));
    }

    fn remember_constant(&mut self, value: Value, constant: Value) {
        self.constants.resize(self.graph.nodes.len(), None);
        self.constants[value.index()] = Some((constant, self.block));
    }

    /// One spelling for a comparison, its mirror image and their negations; and whether this one is a negation of it.
    fn standard_form(&self, test: Condition, inputs: &[Value]) -> ((Condition, Value, Value), bool) {
        let (test, a, b) =
            if inputs[0] <= inputs[1] { (test, inputs[0], inputs[1]) } else { (test.mirrored(), inputs[1], inputs[0]) };
        let opposite = test.negated(self.graph.number(a));
        let is_negated = (opposite as u8) < test as u8;
        ((if is_negated { opposite } else { test }, a, b), is_negated)
    }

    fn remember_outcome(&mut self, test: Condition, inputs: &[Value], outcome: bool) {
        let (form, is_negated) = self.standard_form(test, inputs);
        self.outcomes.insert(form, (outcome != is_negated, self.block));
    }

    fn known_outcome(&self, test: Condition, inputs: &[Value]) -> Option<Value> {
        let (form, is_negated) = self.standard_form(test, inputs);
        self.in_scope(self.outcomes.get(&form)).map(|outcome| self.booleans[usize::from(outcome != is_negated)])
    }

    fn is_numbered(op: Op) -> bool {
        op.is_idempotent() || matches!(op, Op::Load(access) if !access.volatile)
    }

    fn fold(&mut self, node: Value) -> Folded {
        let folded = match self.graph[node].op {
            Op::Binary(op) => self.fold_binary(node, op),
            Op::Compare(condition) => self.fold_comparison(node, condition),
            Op::Unary(_) | Op::Convert { .. } | Op::Overflows(_) | Op::Select | Op::Check(_) => {
                self.fold_other_arithmetic(node)
            }
            _ => self.fold_object_operation(node),
        };
        let op = self.graph[node].op;
        match folded {
            Folded::Kept
                if let Op::Compare(test) = op
                    && let Some(known) = self.known_outcome(test, &self.graph[node].inputs) =>
            {
                Folded::Replaced(known)
            }
            Folded::Kept if Self::is_numbered(op) => match self.look_up(op, &self.graph[node].inputs) {
                Some(_) if self.graph[node].number.is_none() => Folded::Removed,
                Some(earlier) => Folded::Replaced(earlier),
                None => Folded::Kept,
            },
            folded => folded,
        }
    }

    /// Adds a pure node in front of the one being folded, itself simplified.
    fn emit(&mut self, op: Op, inputs: &[Value], number: Number) -> Value {
        let node = self.graph.add_node(op, inputs, Some(number));
        if let Folded::Replaced(value) = self.fold(node) {
            return value;
        }
        self.graph[self.block].nodes.push(node);
        self.learn_from_node(node);
        node
    }

    /// Notes what is known once `node` has completed.
    fn learn_from_node(&mut self, node: Value) {
        let (op, inputs) = (self.graph[node].op, Values::from_slice(&self.graph[node].inputs));
        match op {
            Op::Check(_) => self.learn(inputs[0], true),
            Op::Store { access, .. } if !access.volatile && access.storage.narrowing().is_none() => {
                self.remember(Op::Load(access), &inputs[..1], inputs[1]);
            }
            Op::AllocateArray(_) => {
                let length = self.emit(Op::Convert { to: Scalar::I32, unsigned_source: false }, &inputs, Number::I32);
                self.remember(Op::Load(layout::LENGTH), &[node], length);
            }
            _ if Self::is_numbered(op) => self.remember(op, &inputs, node),
            _ => {}
        }
    }

    fn learn_from_edge(&mut self, edge: EdgeId) {
        let from = &self.graph[edge.from];
        match (from.exit.kind, from.nodes.last()) {
            (ExitKind::Branch, _) => self.learn(from.exit.inputs[0], edge.index == 0),
            (ExitKind::Try, Some(&last)) if edge.index == 0 => self.learn_from_node(last),
            _ => {}
        }
    }

    /// Notes that `condition` has this outcome from here on.
    fn learn(&mut self, condition: Value, outcome: bool) {
        let inputs = Values::from_slice(&self.graph[condition].inputs);
        if let Some(negated) = self.graph.negation_of(condition) {
            self.learn(negated, !outcome);
        }
        match self.graph[condition].op {
            Op::Constant(_) => return,
            Op::Compare(test) => {
                let number = self.graph.number(inputs[0]);
                self.remember_outcome(test, &inputs, outcome);
                let are_equal = test == if outcome { Condition::Eq } else { Condition::NeUn };
                if are_equal && !number.is_float() && self.graph[inputs[1]].op.floats() {
                    self.remember_constant(inputs[0], inputs[1]);
                }
            }
            Op::InstanceOf(ty) if outcome => {
                let null = self.graph.bits(Number::I64, 0);
                self.remember_outcome(Condition::NeUn, &[inputs[0], null], true);
                self.remember(Op::CheckCast(ty), &inputs, condition);
                if ty.is_exact() && ty.nullable_value().is_none() && ty.table().is_ok() {
                    let table = self.graph.pointer(Constant::Table(ty));
                    self.remember(Op::Load(layout::TABLE), &inputs, table);
                }
            }
            _ => {}
        }
        self.remember_constant(condition, self.booleans[usize::from(outcome)]);
    }

    fn simplify_exit(&mut self) -> bool {
        let mut exit = std::mem::take(&mut self.graph[self.block].exit);
        exit.inputs.iter_mut().for_each(|input| *input = self.current(*input));
        // Arguments keep their own values: a constant in place of one would hide that all edges pass the same.
        exit.uses_mut().for_each(|value| *value = self.graph.resolve(*value));
        let taken = match (exit.kind, exit.inputs.first().and_then(|&input| self.graph.constant_bits(input))) {
            (ExitKind::Branch, Some(bits)) => Some(usize::from(bits == 0)),
            (ExitKind::Switch, Some(bits)) => Some((bits as u32 as usize).min(exit.edges.len() - 1)),
            _ => None,
        };
        self.graph[self.block].exit =
            if let Some(index) = taken { Exit::jump(exit.edges.swap_remove(index)) } else { exit };
        taken.is_some()
    }

    fn set_access(&mut self, node: Value, access: Access) {
        let op = &mut self.graph[node].op;
        *op = match (*op, access.store()) {
            (Op::Store { barrier: had, .. }, Op::Store { barrier, .. }) => {
                Op::Store { access, barrier: had && barrier }
            }
            _ => Op::Load(access),
        };
    }
}
