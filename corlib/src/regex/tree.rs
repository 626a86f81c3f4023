//! What a pattern means, once its syntax is gone.

use super::charset::CharSet;

bitflags::bitflags! {
    /// Those of `RegexOptions` that have an effect.
    #[derive(Clone, Copy)]
    pub struct Options: i32 {
        const IGNORE_CASE = 1;
        const MULTILINE = 2;
        const EXPLICIT_CAPTURE = 4;
        const SINGLELINE = 16;
        const IGNORE_WHITESPACE = 32;
        const RIGHT_TO_LEFT = 64;
        const ECMA_SCRIPT = 256;
        const NON_BACKTRACKING = 1024;
    }
}

/// The `max` of `*` and `+`.
pub const UNBOUNDED: u32 = u32::MAX;

/// A group's place among the groups in order of number. It differs from the number only where numbers are skipped.
pub type Slot = usize;

pub enum Node {
    /// One code unit.
    Unit(CharSet),
    Anchor(Anchor),
    Sequence(Vec<Node>),
    Choice(Vec<Node>),
    Repeat {
        body: Box<Node>,
        count: Count,
    },
    /// `(?<slot-balances>body)`; either name may be missing.
    Capture {
        slot: Option<Slot>,
        balances: Option<Slot>,
        body: Box<Node>,
    },
    Atomic(Box<Node>),
    Look {
        is_behind: bool,
        is_negative: bool,
        body: Box<Node>,
    },
    Reference {
        slot: Slot,
        ignores_case: bool,
    },
    Conditional {
        test: Test,
        yes: Box<Node>,
        no: Box<Node>,
    },
}

#[derive(Clone, Copy)]
pub struct Count {
    pub min: u32,
    pub max: u32,
    pub is_lazy: bool,
}

pub enum Test {
    HasCaptured(Slot),
    Matches(Box<Node>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Anchor {
    Start,
    End,
    /// `\Z`: the end, or before a line feed at the end.
    LastLineEnd,
    LineStart,
    LineEnd,
    /// `\G`
    SearchStart,
    Boundary {
        is_wanted: bool,
        is_ascii: bool,
    },
}

impl Node {
    /// Whether `test` finds something in this node or one inside it.
    pub fn find<T>(&self, test: &impl Fn(&Node) -> Option<T>) -> Option<T> {
        test(self).or_else(|| match self {
            Node::Unit(_) | Node::Anchor(_) | Node::Reference { .. } => None,
            Node::Sequence(parts) | Node::Choice(parts) => parts.iter().find_map(|part| part.find(test)),
            Node::Repeat { body, .. } | Node::Capture { body, .. } | Node::Atomic(body) | Node::Look { body, .. } => {
                body.find(test)
            }
            Node::Conditional { test: Test::Matches(condition), yes, no } => {
                [condition, yes, no].iter().find_map(|it| it.find(test))
            }
            Node::Conditional { yes, no, .. } => yes.find(test).or_else(|| no.find(test)),
        })
    }

    /// The ASCII characters that a forward match can begin with, as bits, and whether it might consume nothing.
    pub fn first_units(&self) -> (u128, bool) {
        match self {
            Node::Unit(set) => (set.ascii(), false),
            Node::Anchor(_) | Node::Look { .. } => (0, true),
            Node::Reference { .. } | Node::Conditional { .. } => (u128::MAX, true),
            Node::Capture { body, .. } | Node::Atomic(body) => body.first_units(),
            Node::Repeat { body, count } => {
                let (units, may_be_empty) = body.first_units();
                (units, may_be_empty || count.min == 0)
            }
            Node::Choice(parts) => parts.iter().map(Node::first_units).fold((0, false), |a, b| (a.0 | b.0, a.1 || b.1)),
            Node::Sequence(parts) => {
                let mut units = 0;
                let may_be_empty = parts.iter().map(Node::first_units).all(|part| {
                    units |= part.0;
                    part.1
                });
                (units, may_be_empty)
            }
        }
    }
}
