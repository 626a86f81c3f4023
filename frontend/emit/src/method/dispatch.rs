//! A `switch` on an integer: jump tables for runs of nearby values, and a binary search to choose among the runs.

use rclr_assembler::{Item, Label};
use rclr_loader::Opcode;
use rclr_semantics::bound::{Expr, LabelId};

use super::MethodEmitter;
use super::scalar::Scalar;

type Case = (i128, Label);

/// Up to this many runs are simply tried in turn.
const MAX_LINEAR_RUNS: usize = 3;
const MIN_TABLE_CASES: usize = 3;

impl MethodEmitter<'_, '_> {
    pub(super) fn dispatch(&mut self, value: &Expr, cases: &[(i128, LabelId)], default: LabelId) {
        // A target outside the protected block is reached through a `leave` of its own.
        let mut exits = Vec::new();
        let mut target = |id: LabelId| {
            if !self.regions.is_outside(id) {
                return self.labels[id.0 as usize];
            }
            exits.push((self.code.new_label(), id));
            exits[exits.len() - 1].0
        };
        let cases: Vec<_> = cases.iter().map(|&(value, id)| (value, target(id))).collect();
        let default = target(default);
        self.search(value, &dense_runs(&cases), default);
        for (exit, id) in exits {
            self.mark(exit);
            self.goto(id);
        }
    }

    fn search(&mut self, value: &Expr, runs: &[&[Case]], default: Label) {
        if runs.len() <= MAX_LINEAR_RUNS {
            runs.iter().for_each(|run| self.try_run(value, run));
            return self.jump(Opcode::Br, default);
        }
        let scalar = self.scalar(value.ty);
        let (low, high) = runs.split_at(runs.len() / 2);
        let upper_half = self.code.new_label();
        self.value(value);
        self.integer(high[0][0].0, scalar);
        self.jump(if scalar.is_unsigned() { Opcode::BgeUn } else { Opcode::Bge }, upper_half);
        self.search(value, low, default);
        self.mark(upper_half);
        self.search(value, high, default);
    }

    /// Jumps if the value is one of these cases, and otherwise falls through.
    fn try_run(&mut self, value: &Expr, run: &[Case]) {
        let scalar = self.scalar(value.ty);
        if run.len() < MIN_TABLE_CASES {
            for &(case, target) in run {
                self.value(value);
                self.integer(case, scalar);
                self.jump(Opcode::Beq, target);
            }
            return;
        }
        let (first, last) = (run[0].0, run[run.len() - 1].0);
        let missed = self.code.new_label();
        if scalar.is_wide() {
            // `switch` takes 32 bits, so the range is checked before the rest are dropped.
            self.distance_from(value, first, scalar);
            self.integer(last - first, scalar);
            self.jump(Opcode::BgtUn, missed);
        }
        self.distance_from(value, first, scalar);
        if scalar.is_wide() {
            self.op(Opcode::ConvU4);
        }
        let mut table = vec![missed; (last - first + 1) as usize];
        run.iter().for_each(|&(case, target)| table[(case - first) as usize] = target);
        self.code.items.push(Item::Switch(table));
        self.mark(missed);
    }

    fn distance_from(&mut self, value: &Expr, first: i128, scalar: Scalar) {
        self.value(value);
        if first != 0 {
            self.integer(first, scalar);
            self.op(Opcode::Sub);
        }
    }
}

/// Splits ascending cases into runs whose tables would be more than half full.
fn dense_runs(cases: &[Case]) -> Vec<&[Case]> {
    let mut starts = Vec::<usize>::new();
    for last in 0..cases.len() {
        let is_dense = |first: usize| 2 * (last - first + 1) as i128 > cases[last].0 - cases[first].0 + 1;
        let mut start = last;
        while let Some(earlier) = starts.pop_if(|earlier| is_dense(*earlier)) {
            start = earlier;
        }
        starts.push(start);
    }
    let ends = starts.iter().skip(1).copied().chain([cases.len()]);
    starts.iter().zip(ends).map(|(&start, end)| &cases[start..end]).collect()
}
