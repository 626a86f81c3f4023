//! Checks what every pass may assume of a graph, and must leave true.

use rclr_vm::analysis::{BinaryOp, Number};

use super::{BlockId, Cfg, ExitKind, Graph, Op, Value};

/// Describes the first fault in the graph, if it has any.
pub fn verify(graph: &Graph) -> Result<(), String> {
    let cfg = Cfg::new(graph);
    let mut definitions = vec![None; graph.nodes.len()];
    for &block in cfg.order() {
        for (position, value) in graph.definitions(block).enumerate() {
            ensure(definitions[value.index()].replace((block, position)).is_none(), || {
                format!("{value} is defined twice")
            })?;
        }
    }
    ensure(cfg.incoming(Graph::ENTRY).is_empty(), || "an edge leads to the entry".into())?;
    let verifier = Verifier { graph, cfg: &cfg, definitions };
    cfg.order().iter().try_for_each(|&block| verifier.block(block).map_err(|fault| format!("in {block}: {fault}")))
}

fn ensure(holds: bool, describe: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(describe()) }
}

struct Verifier<'a> {
    graph: &'a Graph,
    cfg: &'a Cfg,
    definitions: Vec<Option<(BlockId, usize)>>,
}

impl Verifier<'_> {
    fn block(&self, id: BlockId) -> Result<(), String> {
        let block = &self.graph[id];
        for (position, &value) in (block.parameters.len()..).zip(&block.nodes) {
            self.graph[value].inputs.iter().try_for_each(|&input| self.available(input, id, position))?;
            ensure(self.is_well_typed(value), || format!("{value} has the wrong kinds of input"))?;
        }
        block.exit.uses().try_for_each(|value| self.available(value, id, usize::MAX))?;
        for edge in &block.exit.edges {
            let numbers = |values: &[Value]| values.iter().map(|&value| self.graph[value].number).collect::<Vec<_>>();
            let matches = numbers(&edge.arguments) == numbers(&self.graph[edge.target].parameters);
            ensure(matches, || format!("the arguments do not fit the parameters of {}", edge.target))?;
        }
        let edges = block.exit.edges.len();
        let well_formed = match block.exit.kind {
            ExitKind::Jump => edges == 1,
            ExitKind::Branch => edges == 2 && self.graph[block.exit.inputs[0]].number == Some(Number::I32),
            ExitKind::Switch => edges > 0,
            ExitKind::Try => {
                edges == 2
                    && block
                        .nodes
                        .iter()
                        .position(|&node| self.graph[node].op.can_throw())
                        .is_some_and(|first| first + 1 == block.nodes.len())
            }
            ExitKind::Return | ExitKind::TailCall(_) | ExitKind::Unwind | ExitKind::Unreachable => edges == 0,
        };
        ensure(well_formed, || format!("the {:?} is malformed", block.exit.kind))
    }

    fn available(&self, value: Value, block: BlockId, position: usize) -> Result<(), String> {
        let available = match self.definitions[value.index()] {
            Some((home, defined_at)) if home == block => defined_at < position,
            Some((home, _)) => self.cfg.dominates(home, block),
            None => self.graph[value].op.floats(),
        };
        ensure(available, || format!("{value} is used where it is not defined"))
    }

    fn is_well_typed(&self, value: Value) -> bool {
        use BinaryOp::{ShiftLeft, ShiftRight, ShiftRightUnsigned};
        const ADDRESS: Option<Number> = Some(Number::I64);
        const INTEGER: Option<Number> = Some(Number::I32);
        let node = &self.graph[value];
        let inputs: Vec<Option<Number>> = node.inputs.iter().map(|&input| self.graph[input].number).collect();
        match node.op {
            Op::Constant(_) | Op::SlotAddress { .. } | Op::Parameter | Op::Alias => false,
            Op::Binary(ShiftLeft | ShiftRight | ShiftRightUnsigned) => inputs == [node.number, INTEGER],
            Op::Binary(_) => inputs == [node.number, node.number],
            Op::Compare(_) | Op::Overflows(_) => inputs.len() == 2 && inputs[0] == inputs[1],
            Op::MultiplyAdd => inputs == [node.number; 3],
            Op::Select => inputs == [INTEGER, node.number, node.number],
            Op::Element { .. } => inputs == [ADDRESS, INTEGER],
            Op::Load(access) => inputs == [ADDRESS] && node.number == Some(access.storage.number()),
            Op::Store { access, .. } => inputs == [ADDRESS, Some(access.storage.number())],
            Op::Check(_) => inputs == [INTEGER],
            Op::Call(shape) => inputs.len() == 1 + shape.parameter_numbers().count(),
            Op::Result(_) => matches!(self.graph[node.inputs[0]].op, Op::Call(_)),
            _ => inputs.iter().all(Option::is_some),
        }
    }
}
