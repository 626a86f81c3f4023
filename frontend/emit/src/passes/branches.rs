//! Removes code that cannot be reached, and jumps that go nowhere.
//!
//! The first is not optional: the runtime checks dead code too, and what follows a `throw` may make no sense.

use rclr_assembler::{Code, HandlerKind, Item, Label};
use rclr_loader::Opcode;
use rustc_hash::{FxHashMap, FxHashSet};

/// A chain of jumps may be a cycle, as in `while (true) { }`.
const MAX_HOPS: usize = 8;

pub(crate) fn tidy_branches(code: &mut Code) {
    let exits = code.items.iter().filter(|item| !item.targets().is_empty() || !item.falls_through());
    let ends_at_first_exit = |exit: &Item| exit.targets().is_empty() && is_last_instruction(code, exit);
    if code.handlers.is_empty() && exits.take(1).all(ends_at_first_exit) {
        return;
    }
    let positions = label_positions(code);
    if code.items.iter().any(|item| matches!(item, Item::Branch(Opcode::Br, _))) {
        skip_through_jumps(code, &positions);
    }
    let mut is_kept = find_reachable(code, &positions);
    code.handlers.retain(|handler| is_kept[positions[handler.protected.start.index()]]);
    drop_jumps_to_next(code, &mut is_kept);
    super::retain(code, |index, item| is_kept[index] || matches!(item, Item::Label(_)));
}

fn is_last_instruction(code: &Code, item: &Item) -> bool {
    code.items.iter().rfind(|item| !matches!(item, Item::Label(_))).is_some_and(|last| std::ptr::eq(last, item))
}

/// For each label, the index of the first instruction after it.
fn label_positions(code: &Code) -> Vec<usize> {
    let mut positions = vec![code.items.len(); code.label_count()];
    let mut next_instruction = code.items.len();
    for (index, item) in code.items.iter().enumerate().rev() {
        match item {
            Item::Label(label) => positions[label.index()] = next_instruction,
            _ => next_instruction = index,
        }
    }
    positions
}

/// A jump to a `br` may as well go where that goes, unless either place is the start of a protected block: the jump
/// would then skip that start, or a `leave` would land inside the block that it is meant to leave.
fn skip_through_jumps(code: &mut Code, positions: &[usize]) {
    let starts_block: FxHashSet<_> = code.handlers.iter().map(|it| positions[it.protected.start.index()]).collect();
    let onward = |label: Label| match code.items.get(positions[label.index()]) {
        Some(&Item::Branch(Opcode::Br, next))
            if [label, next].iter().all(|it| !starts_block.contains(&positions[it.index()])) =>
        {
            Some(next)
        }
        _ => None,
    };
    let destination = |label: Label| std::iter::successors(Some(label), |&each| onward(each)).take(MAX_HOPS).last();
    let mut changes = Vec::new();
    for (index, item) in code.items.iter().enumerate() {
        for (nth, &target) in item.targets().iter().enumerate() {
            changes.extend(destination(target).filter(|&to| to != target).map(|to| (index, nth, to)));
        }
    }
    changes.into_iter().for_each(|(index, nth, to)| code.items[index].targets_mut()[nth] = to);
}

/// For each item, whether control can get there.
fn find_reachable(code: &Code, positions: &[usize]) -> Vec<bool> {
    let position = |label: Label| positions[label.index()];
    let mut handlers_at = FxHashMap::<usize, Vec<usize>>::default();
    for handler in &code.handlers {
        let entries = handlers_at.entry(position(handler.protected.start)).or_default();
        entries.push(position(handler.code.start));
        if let HandlerKind::Filter(filter) = handler.kind {
            // A filter must end in `endfilter`, even if it always throws.
            let end = (0..position(handler.code.start)).rfind(|&index| code.items[index].opcode().is_some());
            entries.extend([position(filter)].into_iter().chain(end));
        }
    }

    let mut is_reached = vec![false; code.items.len()];
    let mut pending = vec![0];
    while let Some(start) = pending.pop() {
        for (index, item) in code.items.iter().enumerate().skip(start) {
            if std::mem::replace(&mut is_reached[index], true) {
                break;
            }
            if let Some(entries) = handlers_at.get(&index) {
                pending.extend(entries);
            }
            item.targets().iter().for_each(|&target| pending.push(position(target)));
            if !item.falls_through() {
                break;
            }
        }
    }
    is_reached
}

fn drop_jumps_to_next(code: &Code, is_kept: &mut [bool]) {
    // For each label that has been passed, the instruction that it comes before.
    let mut marked = vec![None; code.label_count()];
    let mut next_instruction = code.items.len();
    for (index, item) in code.items.iter().enumerate().rev() {
        match item {
            Item::Label(label) => marked[label.index()] = Some(next_instruction),
            _ if !is_kept[index] => {}
            _ => {
                is_kept[index] =
                    !matches!(item, Item::Branch(Opcode::Br, to) if marked[to.index()] == Some(next_instruction));
                next_instruction = index;
            }
        }
    }
}
