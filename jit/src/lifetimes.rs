//! Keeps out of compiled frames the methods that watch objects die.
//!
//! A register or a spill slot can go on holding an object after its variable is set to null, and the collector cannot
//! tell. An interpreter frame holds only the variables and the live stack. A method that calls `GC.Collect` is likely to
//! look at the difference; and if it has no loop, the collection is nearly all of its time anyway.

use rclr_vm::analysis::{Body, Op, Target};
use rclr_vm::types::{KnownMethod, KnownType, Method};

pub fn needs_exact_frame(method: Method, body: &Body) -> bool {
    let collects = |callee: Method| {
        callee.owner.is(KnownType::Collector) && callee.name == method.owner.vm.known_method(KnownMethod::Collect).name
    };
    let mut operations = body.blocks.iter().flat_map(|block| &block.instructions).map(|instruction| instruction.op);
    let mut blocks = body.blocks.iter().enumerate();
    !method.is_in_corlib()
        && operations
            .any(|op| matches!(op, Op::Call(call) if matches!(call.target, Target::Direct(it) if collects(it))))
        && blocks.all(|(index, block)| block.exit.successors().iter().all(|next| next.0 as usize > index))
}
