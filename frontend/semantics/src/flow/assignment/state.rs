//! What is known at one point of a body.

use std::ops::Range;

use smallvec::SmallVec;

/// A set of slots. New slots appear as the walk meets variables, so it also says what holds of all later ones.
#[derive(Clone, Debug, Default)]
pub(super) struct SlotSet {
    words: SmallVec<[u64; 2]>,
    /// The value of every word beyond `words`: all zeros or all ones.
    rest: u64,
}

impl SlotSet {
    pub fn everything() -> SlotSet {
        SlotSet { words: SmallVec::new(), rest: u64::MAX }
    }

    fn word(&self, index: usize) -> u64 {
        self.words.get(index).copied().unwrap_or(self.rest)
    }

    pub fn contains(&self, slot: usize) -> bool {
        self.word(slot / 64) >> (slot % 64) & 1 == 1
    }

    pub fn contains_all(&self, mut slots: Range<usize>) -> bool {
        slots.all(|slot| self.contains(slot))
    }

    pub fn set(&mut self, slots: Range<usize>, is_member: bool) {
        self.grow(slots.end.div_ceil(64));
        for slot in slots {
            let word = &mut self.words[slot / 64];
            *word = *word & !(1 << (slot % 64)) | u64::from(is_member) << (slot % 64);
        }
    }

    fn grow(&mut self, length: usize) {
        self.words.resize(length.max(self.words.len()), self.rest);
    }

    fn combine(&mut self, other: &SlotSet, operator: fn(u64, u64) -> u64) {
        self.grow(other.words.len());
        for (index, word) in self.words.iter_mut().enumerate() {
            *word = operator(*word, other.word(index));
        }
        self.rest = operator(self.rest, other.rest);
    }

    pub fn intersect(&mut self, other: &SlotSet) {
        self.combine(other, |a, b| a & b);
    }

    pub fn unite(&mut self, other: &SlotSet) {
        self.combine(other, |a, b| a | b);
    }

    pub fn is_subset(&self, other: &SlotSet) -> bool {
        (0..=self.words.len().max(other.words.len())).all(|index| self.word(index) & !other.word(index) == 0)
    }
}

#[derive(Clone, Debug)]
pub(super) struct State {
    pub is_reachable: bool,
    /// Whether this stretch of unreachable code needs no more warnings.
    pub is_warned: bool,
    /// Where nothing arrives, everything counts as assigned, so that joining such a path changes nothing.
    pub assigned: SlotSet,
}

impl State {
    pub fn entry(assigned: SlotSet) -> State {
        State { is_reachable: true, is_warned: false, assigned }
    }

    /// The state that no path has reached yet.
    pub fn nowhere() -> State {
        State { is_reachable: false, is_warned: true, assigned: SlotSet::everything() }
    }

    /// The state just past a jump from here.
    pub fn cut_off(&self) -> State {
        State { is_warned: !self.is_reachable, ..State::nowhere() }
    }

    /// Control may arrive by this path or by `other`.
    pub fn join(&mut self, other: &State) {
        self.is_reachable |= other.is_reachable;
        self.is_warned &= other.is_warned;
        self.assigned.intersect(&other.assigned);
    }

    /// Control goes on through a `finally` block, which ends in `other`.
    pub fn then(&mut self, other: &State) {
        self.is_reachable &= other.is_reachable;
        self.assigned.unite(&other.assigned);
    }

    /// Whether joining `other` would change nothing.
    pub fn covers(&self, other: &State) -> bool {
        (self.is_reachable || !other.is_reachable) && self.assigned.is_subset(&other.assigned)
    }
}

/// The two states after a condition.
pub(super) struct Split {
    pub when_true: State,
    pub when_false: State,
}

impl Split {
    pub fn negated_if(self, is_negated: bool) -> Split {
        if is_negated { Split { when_true: self.when_false, when_false: self.when_true } } else { self }
    }

    pub fn join(mut self, other: &Split) -> Split {
        self.when_true.join(&other.when_true);
        self.when_false.join(&other.when_false);
        self
    }

    pub fn either(mut self) -> State {
        self.when_true.join(&self.when_false);
        self.when_true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sets_agree_beyond_their_words() {
        let (mut some, mut most) = (SlotSet::default(), SlotSet::everything());
        some.set(60..70, true);
        most.set(65..66, false);
        assert!(most.contains(500) && !some.is_subset(&most));
        some.intersect(&most);
        assert!(some.contains_all(60..65) && !some.contains(65) && !some.contains(500) && some.is_subset(&most));
    }
}
