//! Compiles a tree into instructions for the backtracking machine.
//!
//! ```text
//! a|b        Fork L; a; Jump End; L: b; End:
//! (?>a)      Mark r; a; Cut r
//! (?=a)      Mark r; Fork No; Save p; a; Cut r; Restore p; Jump End; No: Fail; End:
//! (?!a)      Mark r; Fork End; Save p; a; Cut r; Restore p; Fail; End:
//! (a){2,5}   Reset n; Head: Repeat n, End; Enter n; a; Jump Head; End:
//! ```

use super::charset::CharSet;
use super::tree::{Anchor, Count, Node, Options, Slot, Test, UNBOUNDED};

pub type Register = usize;

/// Lookbehind, and the option `RightToLeft`, read the text backwards.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Forward = 1,
    Backward = -1,
}

pub enum Instruction {
    Unit(CharSet, Direction),
    /// A repetition of single units, which is the common kind and needs just one entry on the stack.
    Run(CharSet, Count, Direction),
    Anchor(Anchor),
    Reference {
        slot: Slot,
        ignores_case: bool,
        direction: Direction,
    },
    /// Goes on, but comes back to try this target if that fails.
    Fork(usize),
    Jump(usize),
    JumpUnlessCaptured(Slot, usize),
    /// Keeps the position in a register.
    Save(Register),
    Restore(Register),
    /// Keeps the height of the stack in a register.
    Mark(Register),
    /// Forgets the alternatives that have arisen since the mark.
    Cut(Register),
    /// Captures from the saved position to here.
    Capture {
        slot: Option<Slot>,
        balances: Option<Slot>,
        start: Register,
    },
    /// A loop has two registers: the number of rounds, and where the latest began.
    Reset(Register),
    Repeat {
        rounds: Register,
        count: Count,
        exit: usize,
    },
    Enter(Register),
    Fail,
    Succeed,
}

pub struct Program {
    pub instructions: Vec<Instruction>,
    pub registers: usize,
    pub slots: usize,
    pub direction: Direction,
    /// The ASCII characters, as bits, that a match can begin with; `None` if it need not begin with any.
    pub first_units: Option<u128>,
    /// A failed attempt shows that none can succeed that starts within the run which this instruction took.
    pub leading_run: Option<usize>,
    /// Never tries the same state twice, which is what keeps `NonBacktracking` from taking exponential time.
    pub remembers_states: bool,
    /// As in JavaScript, a reference to a group that has captured nothing matches the empty string.
    pub unset_groups_match: bool,
}

impl Program {
    pub fn compile(tree: Node, slots: usize, options: Options) -> Program {
        let is_backward = options.contains(Options::RIGHT_TO_LEFT);
        let direction = if is_backward { Direction::Backward } else { Direction::Forward };
        let (units, may_be_empty) = tree.first_units();
        let looks_at_captures = tree.find(&|node| matches!(node, Node::Reference { .. }).then_some(())).is_some();
        let mut program = Program {
            instructions: Vec::new(),
            registers: 0,
            slots,
            direction,
            first_units: (!may_be_empty && !is_backward).then_some(units),
            leading_run: None,
            remembers_states: options.contains(Options::NON_BACKTRACKING),
            unset_groups_match: options.contains(Options::ECMA_SCRIPT),
        };
        program.node(tree, direction);
        program.push(Instruction::Succeed);
        let first = program.instructions.iter().position(|it| !matches!(it, Instruction::Save(_)));
        let is_open_run = |&index: &usize| {
            matches!(program.instructions[index], Instruction::Run(_, Count { max: UNBOUNDED, .. }, Direction::Forward))
        };
        program.leading_run = first.filter(is_open_run).filter(|_| !looks_at_captures);
        program
    }

    fn node(&mut self, node: Node, direction: Direction) {
        match node {
            Node::Unit(set) => self.push(Instruction::Unit(set, direction)),
            Node::Anchor(anchor) => self.push(Instruction::Anchor(anchor)),
            Node::Reference { slot, ignores_case } => {
                self.push(Instruction::Reference { slot, ignores_case, direction })
            }
            Node::Sequence(mut parts) => {
                if direction == Direction::Backward {
                    parts.reverse();
                }
                parts.into_iter().for_each(|part| self.node(part, direction));
            }
            Node::Choice(branches) => self.choice(branches, direction),
            Node::Repeat { body, count } => self.repeat(*body, count, direction),
            Node::Capture { slot, balances, body } => {
                let start = self.with_register(Instruction::Save);
                self.node(*body, direction);
                self.push(Instruction::Capture { slot, balances, start });
            }
            Node::Atomic(body) => {
                let mark = self.with_register(Instruction::Mark);
                self.node(*body, direction);
                self.push(Instruction::Cut(mark));
            }
            Node::Look { is_behind, is_negative, body } => {
                let otherwise = self.test(*body, if is_behind { Direction::Backward } else { Direction::Forward });
                if is_negative {
                    self.push(Instruction::Fail);
                    self.aim_here(otherwise);
                } else {
                    self.branch(otherwise, |_| {}, |program| program.push(Instruction::Fail));
                }
            }
            Node::Conditional { test, yes, no } => {
                let otherwise = match test {
                    Test::HasCaptured(slot) => self.with_target(Instruction::JumpUnlessCaptured(slot, 0)),
                    Test::Matches(condition) => self.test(*condition, direction),
                };
                self.branch(otherwise, |program| program.node(*yes, direction), |program| program.node(*no, direction));
            }
        }
    }

    /// Goes on from the same position if `body` matches. Gives the instruction that leads elsewhere if it does not.
    fn test(&mut self, body: Node, direction: Direction) -> usize {
        let mark = self.with_register(Instruction::Mark);
        let otherwise = self.with_target(Instruction::Fork(0));
        let position = self.with_register(Instruction::Save);
        self.node(body, direction);
        self.push(Instruction::Cut(mark));
        self.push(Instruction::Restore(position));
        otherwise
    }

    fn branch(&mut self, otherwise: usize, yes: impl FnOnce(&mut Self), no: impl FnOnce(&mut Self)) {
        yes(self);
        let end = self.with_target(Instruction::Jump(0));
        self.aim_here(otherwise);
        no(self);
        self.aim_here(end);
    }

    fn choice(&mut self, mut branches: Vec<Node>, direction: Direction) {
        let last = branches.pop();
        let mut exits = Vec::new();
        for branch in branches {
            let next = self.with_target(Instruction::Fork(0));
            self.node(branch, direction);
            exits.push(self.with_target(Instruction::Jump(0)));
            self.aim_here(next);
        }
        last.into_iter().for_each(|last| self.node(last, direction));
        exits.into_iter().for_each(|exit| self.aim_here(exit));
    }

    fn repeat(&mut self, body: Node, count: Count, direction: Direction) {
        if let Node::Unit(set) = body {
            return self.push(Instruction::Run(set, count, direction));
        }
        let rounds = self.with_register(Instruction::Reset);
        self.registers += 1;
        let head = self.with_target(Instruction::Repeat { rounds, count, exit: 0 });
        self.push(Instruction::Enter(rounds));
        self.node(body, direction);
        self.push(Instruction::Jump(head));
        self.aim_here(head);
    }

    fn push(&mut self, instruction: Instruction) {
        self.instructions.push(instruction);
    }

    fn with_register(&mut self, instruction: fn(Register) -> Instruction) -> Register {
        self.push(instruction(self.registers));
        self.registers += 1;
        self.registers - 1
    }

    /// Adds an instruction whose target is not known yet, and gives its index for [`Self::aim_here`].
    fn with_target(&mut self, instruction: Instruction) -> usize {
        self.push(instruction);
        self.instructions.len() - 1
    }

    fn aim_here(&mut self, index: usize) {
        use Instruction::*;
        let here = self.instructions.len();
        if let Fork(target) | Jump(target) | JumpUnlessCaptured(_, target) | Repeat { exit: target, .. } =
            &mut self.instructions[index]
        {
            *target = here;
        }
    }
}
