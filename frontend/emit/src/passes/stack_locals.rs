//! What makes Release IL differ from Debug: a value that is stored once and loaded once may simply wait on the stack.
//!
//! ```text
//! ldc.i4.5  stloc a  ldc.i4.6  stloc b  ldloc a  ldloc b  add
//! ldc.i4.5           ldc.i4.6  stloc b           ldloc b  add
//! ```
//!
//! That works if the code between runs straight, never reaches down to the value, and leaves it on top at the load.

use rclr_assembler::{Code, Item};
use rclr_loader::{Opcode, Operand};

use super::{VariableUse, local_use};

#[derive(Clone, Copy, Default)]
struct Uses {
    loads: u32,
    stores: u32,
    /// Its address is taken, or it pins an object.
    needs_slot: bool,
}

/// A store that may yet be paired with its load.
struct Waiting {
    local: usize,
    store: usize,
    /// The depth of the stack beneath the value, measured from an arbitrary level.
    depth: i64,
}

pub(crate) fn keep_locals_on_stack(code: &mut Code, is_pinned: &[bool]) {
    let uses = count_uses(code, is_pinned);
    if uses.iter().all(|it| it.needs_slot || it.stores == 0 || (it.loads > 0 && (it.loads, it.stores) != (1, 1))) {
        return;
    }
    let mut is_target = vec![false; code.label_count()];
    let boundaries = code.handlers.iter().map(|handler| &handler.protected.start);
    code.items.iter().flat_map(Item::targets).chain(boundaries).for_each(|label| is_target[label.index()] = true);

    let mut is_kept = vec![true; code.items.len()];
    let mut waiting = Vec::<Waiting>::new();
    let mut is_waiting = vec![false; uses.len()];
    let mut depth = 0;
    for (index, item) in code.items.iter_mut().enumerate() {
        // Depths are only compared with those of waiting stores, so until there is one they do not matter.
        if waiting.is_empty() && !matches!(item, Item::Plain(Opcode::Stloc, _)) {
            continue;
        }
        let effect = item.stack_effect();
        depth -= i64::from(effect.pops);
        let ends_straight_run = match &*item {
            Item::Label(label) => is_target[label.index()],
            // `localloc` demands a stack with nothing else on it.
            other => !other.targets().is_empty() || !other.falls_through() || other.opcode() == Some(Opcode::Localloc),
        };
        while let Some(buried) = waiting.pop_if(|last| ends_straight_run || last.depth > depth) {
            is_waiting[buried.local] = false;
        }
        match local_use(item).filter(|&(_, local)| !uses[local].needs_slot) {
            Some((VariableUse::Store, local)) if uses[local].loads == 0 => {
                *item = Item::Plain(Opcode::Pop, Operand::None)
            }
            Some((VariableUse::Store, local)) if uses[local].loads == 1 && uses[local].stores == 1 => {
                waiting.push(Waiting { local, store: index, depth });
                is_waiting[local] = true;
            }
            Some((VariableUse::Load, local)) if is_waiting[local] => {
                let position = waiting.iter().rposition(|each| each.local == local).unwrap_or_default();
                if waiting[position].depth == depth {
                    (is_kept[waiting[position].store], is_kept[index]) = (false, false);
                    // Later values would now lie on top of this one, so they keep their locals.
                    waiting.drain(position..).for_each(|each| is_waiting[each.local] = false);
                }
            }
            _ => {}
        }
        depth += i64::from(effect.pushes);
    }
    super::retain(code, |index, _| is_kept[index]);
}

fn count_uses(code: &Code, is_pinned: &[bool]) -> Vec<Uses> {
    let mut uses: Vec<_> = is_pinned.iter().map(|&needs_slot| Uses { needs_slot, ..Uses::default() }).collect();
    for (usage, local) in code.items.iter().filter_map(local_use) {
        match usage {
            VariableUse::Load => uses[local].loads += 1,
            VariableUse::Store => uses[local].stores += 1,
            VariableUse::Address => uses[local].needs_slot = true,
        }
    }
    uses
}
