//! The backtracking machine.
//!
//! It never recurses. One stack on the heap holds both the alternatives still to be tried and a record of every change
//! to registers and captures; to backtrack is to undo changes until an alternative comes to the top.

use std::ops::Range;
use std::time::Instant;

use rustc_hash::FxHashSet;

use super::charset::{CharSet, is_word, lower};
use super::program::{Direction, Instruction, Program, Register};
use super::tree::{Anchor, Count, Slot, UNBOUNDED};

/// Why a search was given up.
#[derive(Debug, PartialEq)]
pub enum Abandoned {
    TimedOut,
    OutOfMemory,
}

const STEPS_BETWEEN_CHECKS: usize = 1024;

/// Of the stack: how much one instruction may add, and how deep it may grow.
const MOST_ENTRIES_A_STEP: usize = 4;
const MOST_ENTRIES: usize = 60_000_000;

/// The next instruction, and the position in the text.
type State = (usize, usize);

enum Entry {
    Alternative(State),
    /// The `Run` at `pc` stopped at `at`, and may move that end unit by unit as far as `limit`.
    Run {
        pc: usize,
        at: usize,
        limit: usize,
    },
    WasInRegister(Register, usize),
    Captured(Slot),
    Uncaptured(Slot, Range<usize>),
}

/// What a search works with. It is kept from one to the next, so that most allocate nothing.
#[derive(Default)]
pub struct Memory {
    stack: Vec<Entry>,
    registers: Vec<usize>,
    visited: FxHashSet<(State, Vec<usize>)>,
    /// For each group, what it has captured, oldest first.
    pub captures: Vec<Vec<Range<usize>>>,
}

pub struct Search<'a> {
    pub program: &'a Program,
    pub text: &'a [u16],
    /// Where `\G` matches.
    pub origin: usize,
    pub deadline: Option<Instant>,
    pub memory: &'a mut Memory,
    /// Counts instructions, so that the clock is seldom read.
    pub steps: usize,
}

impl Search<'_> {
    /// Looks for the first match from `start` on, and leaves its captures in the memory.
    pub fn find(&mut self, mut start: usize) -> Result<bool, Abandoned> {
        let (program, text) = (self.program, self.text);
        self.memory.stack.clear();
        self.memory.visited.clear();
        self.memory.registers.resize(program.registers, 0);
        self.memory.captures.resize(program.slots, Vec::new());
        self.memory.captures.iter_mut().for_each(Vec::clear);
        let is_anchored = program.direction == Direction::Forward
            && matches!(program.instructions[0], Instruction::Anchor(Anchor::Start | Anchor::SearchStart));
        while start <= text.len() {
            if let Some(units) = program.first_units.filter(|_| !is_anchored) {
                let Some(skipped) = text[start..].iter().position(|&unit| unit > 127 || units >> unit & 1 != 0) else {
                    break;
                };
                start += skipped;
            }
            if let Some(end) = self.attempt(start)? {
                self.memory.captures[0].push(start.min(end)..start.max(end));
                return Ok(true);
            } else if is_anchored {
                break;
            }
            if let Some(Instruction::Run(set, ..)) = program.leading_run.map(|index| &program.instructions[index]) {
                start = self.end_of_run(set, start, UNBOUNDED, Direction::Forward);
            }
            start = program.direction.advance(start, 1);
        }
        Ok(false)
    }

    /// Where a match that begins at `start` ends.
    fn attempt(&mut self, start: usize) -> Result<Option<usize>, Abandoned> {
        let mut state = (0, start);
        loop {
            let instruction = &self.program.instructions[state.0];
            if matches!(instruction, Instruction::Succeed) {
                return Ok(Some(state.1));
            }
            self.steps = self.steps.wrapping_add(1);
            if self.steps.is_multiple_of(STEPS_BETWEEN_CHECKS) {
                self.check_limits()?;
            }
            let is_known_to_fail = self.program.remembers_states && !self.visit(state);
            let next = if is_known_to_fail { None } else { self.execute(instruction, state) };
            state = match next {
                Some(next) => next,
                None => {
                    let Some(alternative) = self.retreat() else { return Ok(None) };
                    alternative
                }
            };
        }
    }

    /// The next state, or `None` if the instruction fails.
    #[inline]
    fn execute(&mut self, instruction: &Instruction, (pc, at): State) -> Option<State> {
        match *instruction {
            Instruction::Unit(ref set, direction) => {
                return set.contains(self.unit(at, direction)?).then(|| (pc + 1, direction.advance(at, 1)));
            }
            Instruction::Run(ref set, count, direction) => {
                return Some((pc + 1, self.run(set, count, direction, (pc, at))?));
            }
            Instruction::Reference { slot, ignores_case, direction } => {
                return Some((pc + 1, self.reference(slot, ignores_case, direction, at)?));
            }
            Instruction::Repeat { rounds, count, exit } => {
                return Some((self.repeat(rounds, count, pc + 1, exit, at), at));
            }
            Instruction::Jump(target) => return Some((target, at)),
            Instruction::JumpUnlessCaptured(slot, target) if self.memory.captures[slot].is_empty() => {
                return Some((target, at));
            }
            Instruction::Restore(register) => return Some((pc + 1, self.memory.registers[register])),
            Instruction::Anchor(anchor) if !self.holds(anchor, at) => return None,
            Instruction::Fail => return None,
            Instruction::Fork(target) => self.memory.stack.push(Entry::Alternative((target, at))),
            Instruction::Save(register) => self.set(register, at),
            Instruction::Mark(register) => self.set(register, self.memory.stack.len()),
            Instruction::Cut(register) => {
                let is_alternative = |entry: &mut Entry| matches!(entry, Entry::Alternative(_) | Entry::Run { .. });
                self.memory.stack.extract_if(self.memory.registers[register].., is_alternative).for_each(drop);
            }
            Instruction::Capture { slot, balances, start } => {
                self.capture(slot, balances, self.memory.registers[start], at)?
            }
            Instruction::Reset(rounds) => self.set(rounds, 0),
            Instruction::Enter(rounds) => {
                self.set(rounds, self.memory.registers[rounds] + 1);
                self.set(rounds + 1, at);
            }
            Instruction::Anchor(_) | Instruction::JumpUnlessCaptured(..) | Instruction::Succeed => {}
        }
        Some((pc + 1, at))
    }

    /// Undoes what has been done since the latest alternative arose, and gives that.
    fn retreat(&mut self) -> Option<State> {
        loop {
            match self.memory.stack.pop()? {
                Entry::Alternative(state) => return Some(state),
                Entry::WasInRegister(register, value) => self.memory.registers[register] = value,
                Entry::Captured(slot) => _ = self.memory.captures[slot].pop(),
                Entry::Uncaptured(slot, range) => self.memory.captures[slot].push(range),
                Entry::Run { pc, at, limit } => {
                    let Instruction::Run(set, count, direction) = &self.program.instructions[pc] else { continue };
                    if count.is_lazy && !self.unit(at, *direction).is_some_and(|unit| set.contains(unit)) {
                        continue;
                    }
                    let at = if limit > at { at + 1 } else { at - 1 };
                    self.allow_other_lengths(pc, at, limit);
                    return Some((pc + 1, at));
                }
            }
        }
    }

    /// A greedy run takes all that it can and may give some back; a lazy one takes what it must and may take more.
    fn run(&mut self, set: &CharSet, count: Count, direction: Direction, (pc, at): State) -> Option<usize> {
        let end = self.end_of_run(set, at, if count.is_lazy { count.min } else { count.max }, direction);
        if end.abs_diff(at) < count.min as usize {
            return None;
        }
        let other_length =
            if count.is_lazy { self.room(at, direction).min(count.max as usize) } else { count.min as usize };
        self.allow_other_lengths(pc, end, direction.advance(at, other_length));
        Some(end)
    }

    fn allow_other_lengths(&mut self, pc: usize, at: usize, limit: usize) {
        if at != limit {
            self.memory.stack.push(Entry::Run { pc, at, limit });
        }
    }

    fn end_of_run(&self, set: &CharSet, at: usize, max: u32, direction: Direction) -> usize {
        let is_member = |unit: &&u16| set.contains(**unit);
        match direction {
            Direction::Forward => at + self.text[at..].iter().take(max as usize).take_while(is_member).count(),
            Direction::Backward => at - self.text[..at].iter().rev().take(max as usize).take_while(is_member).count(),
        }
    }

    /// Chooses between another round and leaving the loop. A round that matched nothing is the last.
    fn repeat(&mut self, register: Register, count: Count, again: usize, exit: usize, at: usize) -> usize {
        let (rounds, round_start) = (self.memory.registers[register], self.memory.registers[register + 1]);
        if rounds < count.min as usize {
            return again;
        } else if rounds >= count.max as usize || (rounds > 0 && round_start == at) {
            return exit;
        }
        let (preferred, other) = if count.is_lazy { (exit, again) } else { (again, exit) };
        self.memory.stack.push(Entry::Alternative((other, at)));
        preferred
    }

    /// A balancing group removes the other group's latest capture, and itself captures what lies between the two.
    fn capture(&mut self, slot: Option<Slot>, balances: Option<Slot>, from: usize, to: usize) -> Option<()> {
        let mut range = from.min(to)..from.max(to);
        if let Some(balanced) = balances {
            let other = self.memory.captures[balanced].pop()?;
            let (a, b) = (range.start.max(other.start), range.end.min(other.end));
            range = a.min(b)..a.max(b);
            self.memory.stack.push(Entry::Uncaptured(balanced, other));
        }
        if let Some(slot) = slot {
            self.memory.captures[slot].push(range);
            self.memory.stack.push(Entry::Captured(slot));
        }
        Some(())
    }

    fn reference(&self, slot: Slot, ignores_case: bool, direction: Direction, at: usize) -> Option<usize> {
        let Some(captured) = self.memory.captures[slot].last() else {
            return self.program.unset_groups_match.then_some(at);
        };
        let end = (captured.len() <= self.room(at, direction)).then(|| direction.advance(at, captured.len()))?;
        let mut pairs = self.text[captured.clone()].iter().zip(&self.text[at.min(end)..]);
        pairs.all(|(&a, &b)| a == b || ignores_case && lower(a) == lower(b)).then_some(end)
    }

    fn holds(&self, anchor: Anchor, at: usize) -> bool {
        const LINE_FEED: u16 = 10;
        let (before, after) = (self.unit(at, Direction::Backward), self.unit(at, Direction::Forward));
        match anchor {
            Anchor::Start => before.is_none(),
            Anchor::End => after.is_none(),
            Anchor::LastLineEnd => matches!(self.text[at..], [] | [LINE_FEED]),
            Anchor::LineStart => matches!(before, None | Some(LINE_FEED)),
            Anchor::LineEnd => matches!(after, None | Some(LINE_FEED)),
            Anchor::SearchStart => at == self.origin,
            Anchor::Boundary { is_wanted, is_ascii } => {
                let is_in_word = |unit: u16| is_word(unit) && (!is_ascii || unit < 128);
                (before.is_some_and(is_in_word) != after.is_some_and(is_in_word)) == is_wanted
            }
        }
    }

    fn set(&mut self, register: Register, value: usize) {
        let old = std::mem::replace(&mut self.memory.registers[register], value);
        self.memory.stack.push(Entry::WasInRegister(register, old));
    }

    /// Notes a state in which there is a choice to make, and says whether it is new.
    fn visit(&mut self, state: State) -> bool {
        let instructions = &self.program.instructions;
        if !matches!(instructions[state.0], Instruction::Fork(_) | Instruction::Run(..) | Instruction::Enter(_)) {
            return true;
        }
        // The rounds of the loops around are part of the state, as far as their bounds tell them apart.
        let rounds_of = |instruction: &Instruction| match *instruction {
            Instruction::Repeat { rounds, count, exit } if exit > state.0 => {
                let bound = if count.max == UNBOUNDED { count.min } else { count.max };
                Some(self.memory.registers[rounds].min(bound as usize))
            }
            _ => None,
        };
        let rounds = instructions[..state.0].iter().filter_map(rounds_of).collect();
        self.memory.visited.insert((state, rounds))
    }

    /// The stack grows here, where failing to is no disaster.
    #[cold]
    fn check_limits(&mut self) -> Result<(), Abandoned> {
        let stack = &mut self.memory.stack;
        if stack.len() > MOST_ENTRIES || stack.try_reserve(MOST_ENTRIES_A_STEP * STEPS_BETWEEN_CHECKS).is_err() {
            return Err(Abandoned::OutOfMemory);
        }
        if self.deadline.is_some_and(|deadline| Instant::now() > deadline) { Err(Abandoned::TimedOut) } else { Ok(()) }
    }

    #[inline]
    fn unit(&self, at: usize, direction: Direction) -> Option<u16> {
        self.text.get(if direction == Direction::Forward { at } else { at.wrapping_sub(1) }).copied()
    }

    fn room(&self, at: usize, direction: Direction) -> usize {
        if direction == Direction::Forward { self.text.len() - at } else { at }
    }
}

impl Direction {
    /// Going back from 0 wraps round, to a position beyond any text.
    fn advance(self, at: usize, units: usize) -> usize {
        at.wrapping_add_signed(self as isize * units as isize)
    }
}
