//! Removes code that cannot be reached, and jumps that go nowhere.
//!
//! The first is not optional: the runtime checks dead code too, and what follows a `throw` may make no sense.

use rclr_assembler::{Code, HandlerKind, Item, Label};
use rclr_loader::Opcode;
use rustc_hash::FxHashMap;

/// A chain of jumps may be a cycle, as in `while (true) { }`.
const MAX_HOPS: usize = 8;

pub(crate) fn tidy_branches(code: &mut Code) {
    let positions = label_positions(code);
    skip_through_jumps(code, &positions);
    remove_unreachable(code, &positions);
    remove_jumps_to_next(code);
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
    let mut starts_block = vec![false; code.items.len() + 1];
    code.handlers.iter().for_each(|handler| starts_block[positions[handler.protected.start.index()]] = true);
    let onward = |label: Label| match code.items.get(positions[label.index()]) {
        Some(&Item::Branch(Opcode::Br, next))
            if [label, next].iter().all(|it| !starts_block[positions[it.index()]]) =>
        {
            Some(next)
        }
        _ => None,
    };
    let destination = |label: Label| std::iter::successors(Some(label), |&each| onward(each)).take(MAX_HOPS).last();
    let targets = code.items.iter().flat_map(Item::targets);
    let mut destinations = targets.map(|&target| destination(target).unwrap_or(target)).collect::<Vec<_>>().into_iter();
    for target in code.items.iter_mut().flat_map(Item::targets_mut) {
        *target = destinations.next().unwrap_or(*target);
    }
}

fn remove_unreachable(code: &mut Code, positions: &[usize]) {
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
    while let Some(index) = pending.pop() {
        let Some(item) = code.items.get(index).filter(|_| !is_reached[index]) else { continue };
        is_reached[index] = true;
        pending.extend(handlers_at.get(&index).into_iter().flatten());
        pending.extend(item.targets().iter().map(|&target| position(target)));
        pending.extend(item.falls_through().then_some(index + 1));
    }

    code.handlers.retain(|handler| is_reached[position(handler.protected.start)]);
    let mut is_reached = is_reached.into_iter();
    code.items.retain(|item| is_reached.next() == Some(true) || matches!(item, Item::Label(_)));
}

fn remove_jumps_to_next(code: &mut Code) {
    let positions = label_positions(code);
    let mut next_instruction = code.items.len();
    let mut is_kept = vec![true; code.items.len()];
    for (index, item) in code.items.iter().enumerate().rev() {
        match item {
            Item::Label(_) => continue,
            Item::Branch(Opcode::Br, target) => is_kept[index] = positions[target.index()] != next_instruction,
            _ => {}
        }
        next_instruction = index;
    }
    let mut is_kept = is_kept.into_iter();
    code.items.retain(|_| is_kept.next() == Some(true));
}
