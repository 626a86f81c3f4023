//! The decision graph.
//!
//! A *state* lists the cases that may still match, each with what is left of its condition. From a state we take the
//! first step of the first case, and work out the state that follows each outcome. Equal states share a node.

use rustc_hash::FxHashMap;

use super::condition::{Condition, Key, ValueId};
use super::plan::Plan;

/// Building may look at each case this often on average, or take the second number of steps if that is more.
const STEPS_PER_CASE: usize = 32;
const STEPS_FOR_ANY_SWITCH: usize = 50_000;

type State = Vec<(usize, Condition)>;

pub(super) struct Node {
    /// The first case that may still match; for `Unmatched`, one past the last.
    pub case: usize,
    pub action: Action,
    /// The nodes that may follow, as each action describes.
    pub next: Vec<usize>,
}

pub(super) enum Action {
    /// Followed by the nodes for true and for false.
    Test(usize),
    Evaluate(usize),
    /// Followed by a node for each key, then one for all other values.
    Choose(ValueId, Vec<Key>),
    /// If the case has a guard, followed by the node for when that fails.
    Matched,
    Unmatched,
}

/// Builds the graph, whose first node is its root. `has_guard` tells of each case whether it has one.
///
/// It gives up on cases that share so little that their states would take quadratic or exponential room.
pub(super) fn build(plan: &Plan, conditions: Vec<Condition>, has_guard: &[bool]) -> Option<Vec<Node>> {
    let limit = match conditions.len() {
        0 | 1 => usize::MAX,
        count => STEPS_FOR_ANY_SWITCH.max(STEPS_PER_CASE * count),
    };
    let mut builder = Builder { plan, has_guard, states: Vec::new(), ids: FxHashMap::default(), steps_left: limit };
    builder.intern(conditions.into_iter().enumerate())?;
    let mut nodes = Vec::new();
    while let Some(state) = builder.states.get_mut(nodes.len()).map(std::mem::take) {
        let (action, next) = builder.decide(&state)?;
        nodes.push(Node { case: state.first().map_or(has_guard.len(), |(case, _)| *case), action, next });
    }
    Some(nodes)
}

/// The nodes in an order in which every edge leads forwards, and those of one case are together.
pub(super) fn order(nodes: &[Node]) -> Vec<usize> {
    let mut waiting = vec![0; nodes.len()];
    nodes.iter().flat_map(|node| &node.next).for_each(|&next| waiting[next] += 1);
    let (mut ready, mut order) = (vec![0], Vec::new());
    while let Some(node) = ready.pop() {
        order.push(node);
        for &next in nodes[node].next.iter().rev() {
            waiting[next] -= 1;
            ready.extend((waiting[next] == 0).then_some(next));
        }
    }
    order.sort_by_key(|&node| nodes[node].case);
    order
}

/// The leading cases of a state that all start by comparing one value with constants. Taking them at one stroke gives
/// a jump table, and keeps a switch with thousands of cases linear.
struct Choice {
    subject: ValueId,
    /// Each with a test for it.
    keys: Vec<(Key, usize)>,
    /// Positions in the state.
    cases_by_key: FxHashMap<Key, Vec<usize>>,
    /// How many cases they are.
    taken: usize,
}

struct Builder<'a> {
    plan: &'a Plan<'a, 'a>,
    has_guard: &'a [bool],
    states: Vec<State>,
    ids: FxHashMap<State, usize>,
    steps_left: usize,
}

impl Builder<'_> {
    /// The node for these cases, less those that cannot match or cannot be reached.
    fn intern(&mut self, cases: impl Iterator<Item = (usize, Condition)>) -> Option<usize> {
        let mut state = State::new();
        for (case, condition) in cases {
            self.steps_left = self.steps_left.checked_sub(1)?;
            let is_certain = condition == Condition::Known(true) && !self.has_guard[case];
            state.extend((condition != Condition::Known(false)).then_some((case, condition)));
            if is_certain {
                break;
            }
        }
        Some(*self.ids.entry(state).or_insert_with_key(|state| {
            self.states.push(state.clone());
            self.states.len() - 1
        }))
    }

    fn after<'s>(
        &mut self,
        step: &Condition,
        outcome: bool,
        cases: impl IntoIterator<Item = &'s (usize, Condition)>,
    ) -> Option<usize> {
        let plan = self.plan;
        self.intern(cases.into_iter().map(|(case, condition)| (*case, plan.after(step, outcome, condition))))
    }

    fn decide(&mut self, state: &State) -> Option<(Action, Vec<usize>)> {
        let Some((case, condition)) = state.first() else { return Some((Action::Unmatched, Vec::new())) };
        let step = condition.first();
        Some(match *step {
            Condition::Evaluate { code, .. } => (Action::Evaluate(code), vec![self.after(step, true, state)?]),
            Condition::Test(test) => match self.choice(state, self.plan.tests[test].subject) {
                Some(choice) => self.choose(state, choice)?,
                None => (Action::Test(test), vec![self.after(step, true, state)?, self.after(step, false, state)?]),
            },
            _ if self.has_guard[*case] => (Action::Matched, vec![self.intern(state[1..].iter().cloned())?]),
            _ => (Action::Matched, Vec::new()),
        })
    }

    fn choice(&self, state: &State, subject: ValueId) -> Option<Choice> {
        let (mut keys, mut cases_by_key) = (Vec::new(), FxHashMap::<Key, Vec<usize>>::default());
        let mut taken = 0;
        while let Some(tests) = state.get(taken).and_then(|(_, condition)| self.leading_tests(condition, subject)) {
            for (key, test) in tests {
                let cases = cases_by_key.entry(key.clone()).or_default();
                keys.extend(cases.is_empty().then_some((key, test)));
                cases.extend((cases.last() != Some(&taken)).then_some(taken));
            }
            taken += 1;
        }
        (keys.len() >= 2).then_some(Choice { subject, keys, cases_by_key, taken })
    }

    fn choose(&mut self, state: &State, choice: Choice) -> Option<(Action, Vec<usize>)> {
        let (taken, rest) = state.split_at(choice.taken);
        // Of `1 or 2 or 3` nothing is left once any of its keys is met. Working that out for each would be quadratic.
        let shorten = |(case, condition): &(usize, Condition)| match condition {
            Condition::Any(parts) if parts.iter().all(|it| matches!(it, Condition::Test(_))) => {
                (*case, Condition::Known(true))
            }
            _ => (*case, condition.clone()),
        };
        let taken: State = taken.iter().map(shorten).collect();
        let when_equal = |(key, test): &(Key, usize)| {
            let cases = choice.cases_by_key[key].iter().map(|&index| &taken[index]);
            self.after(&Condition::Test(*test), true, cases.chain(rest))
        };
        let mut next: Vec<usize> = choice.keys.iter().map(when_equal).collect::<Option<_>>()?;
        next.push(self.intern(rest.iter().cloned())?);
        Some((Action::Choose(choice.subject, choice.keys.into_iter().map(|(key, _)| key).collect()), next))
    }

    /// Tests of `subject` for equality, one of which must pass for the condition to hold.
    fn leading_tests(&self, condition: &Condition, subject: ValueId) -> Option<Vec<(Key, usize)>> {
        match condition {
            &Condition::Test(index) => {
                let test = &self.plan.tests[index];
                Some(vec![(test.key().filter(|_| test.subject == subject)?, index)])
            }
            Condition::All(parts) => self.leading_tests(&parts[0], subject),
            Condition::Any(parts) => {
                Some(parts.iter().map(|part| self.leading_tests(part, subject)).collect::<Option<Vec<_>>>()?.concat())
            }
            _ => None,
        }
    }
}
