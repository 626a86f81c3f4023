//! Range analysis: decides comparisons of 32-bit integers, and so removes bounds checks.
//!
//! Every branch and check that has been passed is a fact of the form `a ≤ b + k`. To decide a comparison, the prover
//! searches backwards from it through these facts and through the definitions of its operands. At a loop's parameter
//! it argues by induction: the claim must hold on the way in, and on the way round given that it held the time before.
//!
//! ```text
//!   if (0 < n) { i = 0; do { check (uint)i < (uint)n; … } while (++i < n); }
//!
//!   i < n   on both edges into the loop, from the branches
//!   0 ≤ i   at first; and ++i cannot wrap round, because i < n ≤ int.MaxValue
//! ```
//!
//! Claims are about true integers. Machine addition wraps, so each step through one must show which way it can err.

use rclr_vm::analysis::{BinaryOp, Condition, Number, Scalar};
use rustc_hash::FxHashMap;

use crate::graph::{BlockId, Cfg, EdgeId, ExitKind, Graph, Op, Storage, Value};
use crate::layout;

/// How many steps one question may take, and how deep they may nest.
const FUEL: u32 = 200;
const DEPTH: usize = 8;

/// Removes the checks and the branches whose outcome is certain.
pub fn decide_comparisons(graph: &mut Graph) {
    let cfg = Cfg::new(graph);
    let mut prover = Prover::new(graph, &cfg);
    let (mut needless_checks, mut decided_branches, mut made_unsigned) = (Vec::new(), Vec::new(), Vec::new());
    for &block in cfg.order() {
        for (position, &node) in graph[block].nodes.iter().enumerate() {
            let (at, inputs) = (Point { block, position }, &graph[node].inputs);
            match graph[node].op {
                Op::Check(_) if prover.decide(inputs[0], at) == Some(true) => needless_checks.push((block, node)),
                Op::Binary(op) => made_unsigned.extend(prover.unsigned_form(op, inputs, at).map(|op| (node, op))),
                _ => {}
            }
        }
        if graph[block].exit.kind == ExitKind::Branch {
            let outcome = prover.decide(graph[block].exit.inputs[0], Point::end_of(block));
            decided_branches.extend(outcome.map(|outcome| (block, outcome)));
        }
    }
    for checks in needless_checks.chunk_by(|a, b| a.0 == b.0) {
        let mut checks_left = checks.iter().peekable();
        graph[checks[0].0].nodes.retain(|node| checks_left.next_if(|(_, check)| check == node).is_none());
    }
    for (block, outcome) in decided_branches {
        graph[block].exit.inputs[0] = graph.boolean(outcome);
    }
    for (node, op) in made_unsigned {
        graph[node].op = Op::Binary(op);
    }
}

/// Just before the node at `position`.
#[derive(Clone, Copy)]
struct Point {
    block: BlockId,
    position: usize,
}

impl Point {
    fn end_of(block: BlockId) -> Point {
        Point { block, position: usize::MAX }
    }
}

/// A value, or `None` for zero: a constant is zero with a different slack.
type Term = Option<Value>;

/// The claim `left ≤ right + slack`.
#[derive(Clone, Copy, PartialEq)]
struct Claim {
    left: Term,
    right: Term,
    slack: i64,
}

/// A comparison that is known to hold, with its operands in ascending order.
#[derive(Clone, Copy)]
struct Fact {
    lesser: Value,
    greater: Value,
    /// -1 for `<`, and 0 for `≤`.
    slack: i64,
    unsigned: bool,
}

struct Prover<'a> {
    graph: &'a Graph,
    cfg: &'a Cfg,
    homes: Vec<Option<BlockId>>,
    /// The facts that mention each value, each with the point from which it holds.
    facts: FxHashMap<Value, Vec<(Fact, Point)>>,
    /// The claims that are being proved, and whether each may be assumed, as the hypothesis of an induction.
    open: Vec<(Claim, bool)>,
    fuel: u32,
}

impl<'a> Prover<'a> {
    fn new(graph: &'a Graph, cfg: &'a Cfg) -> Prover<'a> {
        let mut prover =
            Prover { graph, cfg, homes: graph.homes(cfg), facts: FxHashMap::default(), open: Vec::new(), fuel: 0 };
        for &block in cfg.order() {
            let on_entry = cfg.only_incoming(block).and_then(|edge| prover.fact_of_edge(edge));
            let mut found: Vec<(Fact, usize)> = on_entry.map(|fact| (fact, 0)).into_iter().collect();
            // The check that ends a `Try` block holds only along its first edge.
            let unconditional = graph[block].nodes.len() - usize::from(graph[block].exit.kind == ExitKind::Try);
            for (position, &node) in graph[block].nodes[..unconditional].iter().enumerate() {
                found.extend(prover.fact_of_check(node).map(|fact| (fact, position + 1)));
            }
            for (fact, position) in found {
                let under_greater = prover.as_sum(Some(fact.greater)).and_then(|(base, _)| base);
                let mentioned = [fact.lesser, fact.greater].into_iter().chain(under_greater);
                for value in mentioned.filter(|&value| graph.constant(value).is_none()) {
                    prover.facts.entry(value).or_default().push((fact, Point { block, position }));
                }
            }
        }
        prover
    }

    /// What follows from `condition` having this outcome.
    fn fact(&self, condition: Value, outcome: bool) -> Option<Fact> {
        use Condition::*;
        let node = &self.graph[condition];
        let Op::Compare(test) = node.op else { return None };
        let (a, b) = (node.inputs[0], node.inputs[1]);
        let (lesser, greater, slack, unsigned) = match if outcome { test } else { test.negated(Number::I32) } {
            Lt => (a, b, -1, false),
            Le => (a, b, 0, false),
            Gt => (b, a, -1, false),
            Ge => (b, a, 0, false),
            LtUn => (a, b, -1, true),
            LeUn => (a, b, 0, true),
            GtUn => (b, a, -1, true),
            GeUn => (b, a, 0, true),
            NeUn if self.graph.constant_bits(b) == Some(0) => (b, a, -1, true),
            Eq | NeUn => return None,
        };
        (self.graph.number(a) == Number::I32).then_some(Fact { lesser, greater, slack, unsigned })
    }

    fn fact_of_check(&self, node: Value) -> Option<Fact> {
        matches!(self.graph[node].op, Op::Check(_)).then(|| self.fact(self.graph[node].inputs[0], true))?
    }

    fn fact_of_edge(&self, edge: EdgeId) -> Option<Fact> {
        let block = &self.graph[edge.from];
        match block.exit.kind {
            ExitKind::Branch => self.fact(block.exit.inputs[0], edge.index == 0),
            ExitKind::Try if edge.index == 0 => self.fact_of_check(*block.nodes.last()?),
            _ => None,
        }
    }

    fn decide(&mut self, condition: Value, at: Point) -> Option<bool> {
        self.fuel = FUEL;
        let node = &self.graph[condition];
        if node.op == Op::Compare(Condition::NeUn) && self.graph.number(node.inputs[0]) == Number::I32 {
            let (a, b) = (Some(node.inputs[0]), Some(node.inputs[1]));
            return (self.prove(b, a, -1, at) || self.prove(a, b, -1, at)).then_some(true);
        }
        [true, false].into_iter().find(|&outcome| {
            self.fact(condition, outcome).is_some_and(|Fact { lesser, greater, slack, unsigned }| {
                (!unsigned || self.prove(None, Some(lesser), 0, at))
                    && self.prove(Some(lesser), Some(greater), slack, at)
            })
        })
    }

    /// An unsigned division gives the same result if neither operand is negative, and is cheaper.
    fn unsigned_form(&mut self, op: BinaryOp, inputs: &[Value], at: Point) -> Option<BinaryOp> {
        let unsigned = match op {
            BinaryOp::Divide => BinaryOp::DivideUnsigned,
            BinaryOp::Remainder => BinaryOp::RemainderUnsigned,
            _ => return None,
        };
        self.fuel = FUEL;
        let is_natural =
            |&input: &Value| self.graph.number(input) == Number::I32 && self.prove(None, Some(input), 0, at);
        inputs.iter().all(is_natural).then_some(unsigned)
    }

    /// Tries to show that `left ≤ right + slack` holds at a point.
    fn prove(&mut self, left: Term, right: Term, slack: i64, at: Point) -> bool {
        self.prove_with(Claim { left, right, slack }, at, None)
    }

    /// The same, with one more fact than holds at that point: that of the edge being followed.
    fn prove_with(&mut self, claim: Claim, at: Point, extra: Option<Fact>) -> bool {
        let claim @ Claim { left, right, slack } = self.without_constants(claim);
        if left == right {
            return slack >= 0;
        }
        if self.bounds(left).1 <= self.bounds(right).0 + slack {
            return true;
        }
        if let Some(&(earlier, assumed)) = self.open.iter().find(|(open, _)| (open.left, open.right) == (left, right)) {
            return assumed && earlier.slack <= slack;
        }
        if self.fuel == 0 || self.open.len() == DEPTH {
            return false;
        }
        self.fuel -= 1;
        self.open.push((claim, false));
        let proved = self.by_facts(claim, at, extra) || self.by_definition(claim, at) || self.by_induction(claim);
        self.open.pop();
        proved
    }

    fn without_constants(&self, Claim { left, right, slack }: Claim) -> Claim {
        let split =
            |term: Term| term.and_then(|value| self.graph.constant_bits(value)).map_or((term, 0), |bits| (None, bits));
        let ((left, left_constant), (right, right_constant)) = (split(left), split(right));
        Claim { left, right, slack: slack + right_constant - left_constant }
    }

    /// The least and the greatest value that a term's own operation can give.
    fn bounds(&self, term: Term) -> (i64, i64) {
        const ANY: (i64, i64) = (i32::MIN as i64, i32::MAX as i64);
        let Some(value) = term else { return (0, 0) };
        let node = &self.graph[value];
        let of_scalar = |scalar| match scalar {
            Scalar::U8 => (0, 0xFF),
            Scalar::U16 => (0, 0xFFFF),
            _ => ANY,
        };
        match (node.op, node.inputs.get(1).and_then(|&operand| self.graph.constant_bits(operand))) {
            (Op::Load(layout::LENGTH), _) => (0, ANY.1),
            (Op::Load(access), _) if let Storage::Scalar(scalar) = access.storage => of_scalar(scalar),
            (Op::Convert { to, .. }, _) => of_scalar(to),
            (Op::Binary(BinaryOp::And), Some(mask @ 0..)) => (0, mask),
            (Op::Binary(BinaryOp::ShiftRightUnsigned), Some(count @ 1..32)) => (0, i64::from(u32::MAX) >> count),
            (Op::Binary(BinaryOp::RemainderUnsigned), Some(divisor @ 1..)) => (0, divisor - 1),
            (Op::Binary(BinaryOp::Remainder), Some(divisor @ 1..)) => (1 - divisor, divisor - 1),
            (op, _) if op.is_condition() => (0, 1),
            _ => ANY,
        }
    }

    fn by_facts(&mut self, Claim { left, right, slack }: Claim, at: Point, extra: Option<Fact>) -> bool {
        let holds = |from: Point| {
            if from.block == at.block { from.position <= at.position } else { self.cfg.dominates(from.block, at.block) }
        };
        let mentioning = [left, right].into_iter().filter_map(|term| self.facts.get(&term?));
        let recent = mentioning.flat_map(|facts| facts.iter().rev().take(FUEL as usize));
        let facts: Vec<Fact> =
            extra.into_iter().chain(recent.filter(|(_, from)| holds(*from)).map(|&(fact, _)| fact)).collect();
        facts.into_iter().any(|fact| {
            let (lesser, greater) = (Some(fact.lesser), Some(fact.greater));
            // As in `i < a.Length - 1`, which also bounds the length itself from below.
            let above_right =
                self.as_sum(greater).filter(|&(x, c)| x == right && self.bounds(x).0 + c >= i32::MIN.into());
            let applies = (lesser == left && self.prove(greater, right, slack - fact.slack, at))
                || (greater == right && self.prove(left, lesser, slack - fact.slack, at))
                || above_right.is_some_and(|(_, c)| self.prove(left, lesser, slack - fact.slack - c, at))
                || (fact.unsigned && lesser == right && self.prove(left, None, slack, at));
            // An unsigned comparison says the same of signed values, and that both are natural, if the greater is.
            applies && (!fact.unsigned || self.prove(None, greater, 0, at))
        })
    }

    /// `x + c`, for a term that is that.
    fn as_sum(&self, term: Term) -> Option<(Term, i64)> {
        let node = &self.graph[term?];
        (node.op == Op::Binary(BinaryOp::Add))
            .then(|| Some((Some(node.inputs[0]), self.graph.constant_bits(node.inputs[1])?)))?
    }

    fn by_definition(&mut self, Claim { left, right, slack }: Claim, at: Point) -> bool {
        // Wrapping past the top only makes a sum smaller, and past the bottom only larger.
        if let Some((x, c)) = self.as_sum(left)
            && self.prove(x, right, slack - c, at)
            && (c >= 0 || self.prove(None, x, c - i64::from(i32::MIN), at))
        {
            return true;
        }
        if let Some((x, c)) = self.as_sum(right)
            && self.prove(left, x, slack + c, at)
            && (c <= 0 || self.prove(x, None, i64::from(i32::MAX) - c, at))
        {
            return true;
        }
        let shrinks = |term: Term| {
            let node = &self.graph[term?];
            let by = node.inputs.get(1).and_then(|&operand| self.graph.constant_bits(operand))?;
            (matches!(node.op, Op::Binary(BinaryOp::Divide | BinaryOp::ShiftRight)) && by > 0)
                .then_some(Some(node.inputs[0]))
        };
        match (shrinks(left), shrinks(right)) {
            (Some(x), _) => self.prove(None, x, 0, at) && self.prove(x, right, slack, at),
            (_, Some(x)) => self.prove(left, None, slack, at) && self.prove(None, x, 0, at),
            _ => false,
        }
    }

    /// Proves a claim about a block's parameter for each of its arguments.
    fn by_induction(&mut self, claim: Claim) -> bool {
        let sides = [(claim.left, claim.right), (claim.right, claim.left)];
        let Some((parameter, block)) = sides.into_iter().find_map(|(term, other)| self.varies_alone(term?, other))
        else {
            return false;
        };
        let (graph, cfg) = (self.graph, self.cfg);
        let Some(position) = graph[block].parameters.iter().position(|&value| value == parameter) else { return false };
        let hypothesis = self.open.len() - 1;
        cfg.incoming(block).iter().all(|&edge| {
            let substitute =
                |term: Term| if term == Some(parameter) { Some(graph.edge(edge).arguments[position]) } else { term };
            let on_edge = Claim { left: substitute(claim.left), right: substitute(claim.right), ..claim };
            self.open[hypothesis].1 = true;
            self.prove_with(on_edge, Point::end_of(edge.from), self.fact_of_edge(edge))
        })
    }

    /// `value` and its block, if it is a parameter and `other` is the same along all edges into that block.
    fn varies_alone(&self, value: Value, other: Term) -> Option<(Value, BlockId)> {
        let block = self.homes[value.index()]
            .filter(|&block| self.graph[value].op == Op::Parameter && block != Graph::ENTRY)?;
        let other_home = other.and_then(|other| self.homes[other.index()]);
        other_home.is_none_or(|home| home != block && self.cfg.dominates(home, block)).then_some((value, block))
    }
}
