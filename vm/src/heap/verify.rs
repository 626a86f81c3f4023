//! The checks of stress mode, which turn a missed root or a missed barrier into a fault close to its cause.

use super::object::ObjectRef;
use super::space::{BlockKind, Space};

/// What dead objects are overwritten with. As an address it is invalid on every 64-bit machine.
const POISON: u8 = 0xDB;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("the object at {0:#x} is larger than its cell")]
    Oversized(usize),
    #[error("offset {offset} of the object at {object:#x} holds {target:#x}, which is not an object")]
    Dangling { object: usize, offset: usize, target: usize },
    #[error("offset {offset} of the old object at {object:#x} was written without a barrier")]
    MissedBarrier { object: usize, offset: usize },
}

/// Checks every object in the first `blocks` blocks.
pub fn check(space: &Space, blocks: usize) -> Result<(), Fault> {
    for index in 0..blocks {
        let block = space.block(index);
        for object in (0..block.cell_count()).filter_map(|cell| space.object_in(index, cell)) {
            if object.descriptor().size(object.length()) > block.cell_size() {
                return Err(Fault::Oversized(object.address()));
            }
            let mut result = Ok(());
            object.for_each_reference(|slot, target| {
                if result.is_ok() {
                    result = check_reference(space, object, slot, target);
                }
            });
            result?;
        }
    }
    Ok(())
}

fn check_reference(space: &Space, holder: ObjectRef, slot: usize, target: ObjectRef) -> Result<(), Fault> {
    let (object, offset) = (holder.address(), slot - holder.address());
    if space.find_object(target.address()) != Some(target) {
        return Err(Fault::Dangling { object, offset, target: target.address() });
    }
    if space.is_marked(holder) && !space.is_marked(target) && !space.is_card_dirty(slot) {
        return Err(Fault::MissedBarrier { object, offset });
    }
    Ok(())
}

/// Overwrites the young small objects that marking did not reach.
pub fn poison_dead_cells(space: &Space, blocks: usize) {
    for index in (0..blocks).filter(|&index| space.block(index).kind.get() == BlockKind::Small) {
        let block = space.block(index);
        for cell in (0..block.frontier.get().into()).filter(|&cell| !block.is_marked(cell)) {
            // SAFETY: marking is over, so an unmarked cell is dead; it is zeroed before it is used again.
            unsafe { (space.cell_address(index, cell) as *mut u8).write_bytes(POISON, block.cell_size()) };
        }
    }
}
