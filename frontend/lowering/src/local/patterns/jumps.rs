//! Writes the decision graph as tests and jumps, all of them forwards.

use std::collections::BTreeMap;
use std::rc::Rc;

use rclr_semantics::bound::*;
use rclr_semantics::{Constant, SpecialType};

use super::Rewriter;
use super::condition::{Condition, Key};
use super::graph::{self, Action, Node};
use super::plan::Plan;
use crate::Known;
use crate::make::Steps;

/// Up to this many strings are simply compared one after another.
const FEW_STRINGS: usize = 4;

pub(super) struct Case {
    pub condition: Condition,
    /// Assigns the pattern's variables.
    pub bindings: Vec<Stmt>,
    pub guard: Option<Expr>,
    pub target: LabelId,
}

impl Plan<'_, '_> {
    /// Adds code that jumps to the target of the first case that matches. Returns whether it may jump to `unmatched`.
    pub fn write_jumps(&mut self, steps: &mut Steps, cases: Vec<Case>, unmatched: LabelId) -> bool {
        let make = self.make;
        steps.locals.append(&mut self.temporaries);
        let has_guard: Vec<bool> = cases.iter().map(|case| case.guard.is_some()).collect();
        let Some(nodes) = graph::build(self, cases.iter().map(|case| case.condition.clone()).collect(), &has_guard)
        else {
            return self.write_in_halves(steps, cases, unmatched);
        };
        // A node that would only jump on is skipped: others jump straight to where it leads.
        let shortcut = |node: &Node| match (&node.action, cases.get(node.case)) {
            (Action::Matched, Some(case)) if case.bindings.is_empty() && case.guard.is_none() => Some(case.target),
            (Action::Unmatched, _) => Some(unmatched),
            _ => None,
        };
        let labels: Vec<LabelId> =
            nodes.iter().map(|node| shortcut(node).unwrap_or_else(|| make.new_label("test"))).collect();
        let mut order = graph::order(&nodes);
        order.retain(|&node| shortcut(&nodes[node]).is_none());

        let mut writer = Writer { make, steps, labels: &labels };
        writer.steps.push(make.goto(labels[0]));
        let mut groups = order.chunk_by(|&a, &b| nodes[a].case == nodes[b].case).peekable();
        for (index, case) in cases.into_iter().enumerate() {
            let Some(group) = groups.next_if(|group| nodes[group[0]].case == index) else { continue };
            let (matched, tests): (Vec<usize>, _) =
                group.iter().partition(|&&id| matches!(nodes[id].action, Action::Matched));
            tests.into_iter().for_each(|id| writer.node(self, id, &nodes[id]));
            writer.matched(case, &matched, &nodes);
        }
        labels.contains(&unmatched)
    }

    /// Too large a graph becomes two, the second of which knows nothing of what the first has tested or read.
    fn write_in_halves(&mut self, steps: &mut Steps, mut cases: Vec<Case>, unmatched: LabelId) -> bool {
        let (later, middle) = (cases.split_off(cases.len() / 2), self.make.new_label("test"));
        self.write_jumps(steps, cases, middle);
        steps.push(self.make.label(middle));
        self.write_jumps(steps, later, unmatched)
    }
}

struct Writer<'a> {
    make: &'a Rewriter<'a>,
    steps: &'a mut Steps,
    labels: &'a [LabelId],
}

impl Writer<'_> {
    /// Places a label, and removes a jump to it from just before.
    fn label(&mut self, label: LabelId) {
        let code = &mut self.steps.statements;
        match code.as_mut_slice() {
            [.., Stmt { kind: StmtKind::Goto(target), .. }] if *target == label => drop(code.pop()),
            [
                ..,
                Stmt { kind: StmtKind::GotoIf { when, target, .. }, .. },
                Stmt { kind: StmtKind::Goto(other), .. },
            ] if *target == label => {
                (*when, *target) = (!*when, *other);
                code.pop();
            }
            _ => {}
        }
        code.push(self.make.label(label));
    }

    fn node(&mut self, plan: &Plan, id: usize, node: &Node) {
        let make = self.make;
        let mut next: Vec<LabelId> = node.next.iter().map(|&next| self.labels[next]).collect();
        let Some(otherwise) = next.pop() else { return };
        self.label(self.labels[id]);
        match &node.action {
            Action::Test(test) => {
                self.steps.push(make.goto_if(plan.test_expression(&plan.tests[*test]), true, next[0]))
            }
            Action::Evaluate(code) => self.steps.push(plan.evaluations[*code].clone()),
            Action::Choose(subject, keys) => {
                return self.choose(plan.value(*subject), keys.iter().zip(next), otherwise);
            }
            Action::Matched | Action::Unmatched => {}
        }
        self.steps.push(make.goto(otherwise));
    }

    /// Assigns the variables and tries the guard. Several nodes may share it, each with its own way on if it fails.
    fn matched(&mut self, case: Case, entries: &[usize], nodes: &[Node]) {
        let make = self.make;
        let retries: Vec<LabelId> =
            entries.iter().flat_map(|&id| &nodes[id].next).map(|&next| self.labels[next]).collect();
        let route =
            (retries.len() > 1).then(|| (make.declare(self.steps, "route", make.cx.int()), make.new_label("guard")));
        for (&id, number) in entries.iter().zip(0..) {
            self.label(self.labels[id]);
            if let Some((route, guard)) = &route {
                self.steps.statements.extend([make.set(route.clone(), make.int(number)), make.goto(*guard)]);
            }
        }
        if let Some(&(_, guard)) = route.as_ref() {
            self.label(guard);
        }
        if entries.is_empty() {
            return;
        }
        self.steps.statements.extend(case.bindings);
        let Some(guard) = case.guard else { return self.steps.push(make.goto(case.target)) };
        self.steps.push(make.at(guard.span, || make.goto_if(guard, true, case.target)));
        match route {
            Some((route, _)) => self.dispatch(route, (0..).zip(retries.iter().copied()).skip(1).collect(), retries[0]),
            None => self.steps.push(make.goto(retries[0])),
        }
    }

    fn dispatch(&mut self, value: Expr, mut cases: Vec<(i128, LabelId)>, default: LabelId) {
        cases.sort_unstable();
        let value =
            if matches!(value.kind, ExprKind::Local(_)) { value } else { self.make.store(self.steps, "key", value) };
        self.steps.push(self.make.stmt(StmtKind::Dispatch { value, cases, default }));
    }

    fn choose<'k>(&mut self, subject: Expr, cases: impl Iterator<Item = (&'k Key, LabelId)>, otherwise: LabelId) {
        let make = self.make;
        let (mut integers, mut strings) = (Vec::new(), Vec::new());
        for (key, target) in cases {
            match key {
                Key::Integer(value) => integers.push((*value, target)),
                Key::Text(units) => strings.push((units.clone(), target)),
            }
        }
        if strings.is_empty() {
            return self.dispatch(subject, integers, otherwise);
        }
        if strings.len() <= FEW_STRINGS || !make.cx.is_special(subject.ty, SpecialType::String) {
            return self.compare_strings(&subject, strings, otherwise);
        }
        self.steps.push(make.goto_if(make.is_present(subject.clone()), false, otherwise));
        self.split_strings(
            &subject,
            make.known(Known::StringLength, [subject.clone()]),
            strings,
            <[u16]>::len,
            otherwise,
        );
    }

    /// Jumps on something cheap that tells strings apart, their length or one character, then deals with each group.
    fn split_strings(
        &mut self,
        subject: &Expr,
        key: Expr,
        cases: Strings,
        key_of: impl Fn(&[u16]) -> usize,
        otherwise: LabelId,
    ) {
        let make = self.make;
        let mut groups = BTreeMap::<usize, (LabelId, Strings)>::new();
        for case in cases {
            groups.entry(key_of(&case.0)).or_insert_with(|| (make.new_label("group"), Vec::new())).1.push(case);
        }
        self.dispatch(key, groups.iter().map(|(&key, (label, _))| (key as i128, *label)).collect(), otherwise);
        for (label, group) in groups.into_values() {
            self.label(label);
            let variety = |&position: &usize| {
                group.iter().map(|(text, _)| text[position]).collect::<std::collections::BTreeSet<_>>().len()
            };
            match (0..group[0].0.len()).max_by_key(variety).filter(|_| group.len() > 2) {
                Some(position) => {
                    let character = make.known(Known::StringChar, [subject.clone(), make.int(position as i32)]);
                    self.split_strings(subject, character, group, unit_at(position), otherwise);
                }
                None => self.compare_strings(subject, group, otherwise),
            }
        }
    }

    fn compare_strings(&mut self, subject: &Expr, cases: Strings, otherwise: LabelId) {
        let make = self.make;
        for (units, target) in cases {
            let text = Expr::literal(Constant::String(units), make.cx.string(), make.span());
            self.steps.push(make.goto_if(
                make.compare_with_constant(BinaryOp::Equal, subject.clone(), text),
                true,
                target,
            ));
        }
        self.steps.push(make.goto(otherwise));
    }
}

type Strings = Vec<(Rc<[u16]>, LabelId)>;

fn unit_at(position: usize) -> impl Fn(&[u16]) -> usize {
    move |text| text[position].into()
}
