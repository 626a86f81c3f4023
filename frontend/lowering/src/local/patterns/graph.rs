//! The decision graph.
//!
//! A *state* lists the cases that may still match, each with what is left of its condition. From a state we take the
//! first step of the first case, and work out the state that follows each outcome. Equal states share a node.

use rustc_hash::FxHashMap;

use super::condition::{Condition, Key, ValueId};
use super::plan::Plan;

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
pub(super) fn build(plan: &Plan, conditions: Vec<Condition>, has_guard: &[bool]) -> Vec<Node> {
    let mut builder = Builder { plan, has_guard, states: Vec::new(), ids: FxHashMap::default() };
    builder.intern(conditions.into_iter().enumerate());
    let mut nodes = Vec::new();
    while let Some(state) = builder.states.get_mut(nodes.len()).map(std::mem::take) {
        let (action, next) = builder.decide(&state);
        nodes.push(Node { case: state.first().map_or(has_guard.len(), |(case, _)| *case), action, next });
    }
    nodes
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

struct Builder<'a> {
    plan: &'a Plan<'a, 'a>,
    has_guard: &'a [bool],
    states: Vec<State>,
    ids: FxHashMap<State, usize>,
}

impl Builder<'_> {
    /// The node for these cases, less those that cannot match or cannot be reached.
    fn intern(&mut self, cases: impl Iterator<Item = (usize, Condition)>) -> usize {
        let mut state = State::new();
        for (case, condition) in cases.filter(|(_, condition)| *condition != Condition::Known(false)) {
            let is_certain = condition == Condition::Known(true) && !self.has_guard[case];
            state.push((case, condition));
            if is_certain {
                break;
            }
        }
        *self.ids.entry(state).or_insert_with_key(|state| {
            self.states.push(state.clone());
            self.states.len() - 1
        })
    }

    fn after<'s>(
        &mut self,
        step: &Condition,
        outcome: bool,
        cases: impl IntoIterator<Item = &'s (usize, Condition)>,
    ) -> usize {
        let plan = self.plan;
        self.intern(cases.into_iter().map(|(case, condition)| (*case, plan.after(step, outcome, condition))))
    }

    fn decide(&mut self, state: &State) -> (Action, Vec<usize>) {
        let Some((case, condition)) = state.first() else { return (Action::Unmatched, Vec::new()) };
        let step = condition.first();
        match *step {
            Condition::Evaluate { code, .. } => (Action::Evaluate(code), vec![self.after(step, true, state)]),
            Condition::Test(test) => self.choose(state, self.plan.tests[test].subject).unwrap_or_else(|| {
                (Action::Test(test), vec![self.after(step, true, state), self.after(step, false, state)])
            }),
            _ if self.has_guard[*case] => (Action::Matched, vec![self.intern(state[1..].iter().cloned())]),
            _ => (Action::Matched, Vec::new()),
        }
    }

    /// Takes at one stroke all the leading cases that start by comparing `subject` with constants. That gives a jump
    /// table, and keeps a switch with thousands of cases linear.
    fn choose(&mut self, state: &State, subject: ValueId) -> Option<(Action, Vec<usize>)> {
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
        if keys.len() < 2 {
            return None;
        }
        let rest = &state[taken..];
        let when_equal = |(key, test): &(Key, usize)| {
            self.after(&Condition::Test(*test), true, cases_by_key[key].iter().map(|&index| &state[index]).chain(rest))
        };
        let mut next: Vec<usize> = keys.iter().map(when_equal).collect();
        next.push(self.intern(rest.iter().cloned()));
        Some((Action::Choose(subject, keys.into_iter().map(|(key, _)| key).collect()), next))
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
