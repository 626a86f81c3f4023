//! Keeps out of compiled frames the methods that watch objects die.
//!
//! A register or a spill slot can go on holding an object after its variable is set to null, and the collector cannot
//! tell. An interpreter frame holds only the variables and the live stack. A method that calls `GC.Collect` is likely to
//! look at the difference; and if it has no loop, the collection is nearly all of its time anyway.

use rclr_vm::analysis::{Body, Call, Op, Target};
use rclr_vm::types::{KnownMethod, KnownType, Method};

pub fn needs_exact_frame(method: Method, body: &Body) -> bool {
    let mut operations = body.blocks.iter().flat_map(|block| &block.instructions).map(|instruction| instruction.op);
    let calls_collect =
        operations.any(|op| matches!(op, Op::Call(Call { target: Target::Direct(callee), .. }) if is_collect(callee)));
    // The frames that lead from one tier into the other have unused words too, which hold whatever was there before.
    is_collect(method) || (calls_collect && !body.has_backward_jump())
}

fn is_collect(method: Method) -> bool {
    method.owner.is(KnownType::Collector) && method.name == method.owner.vm.known_method(KnownMethod::Collect).name
}
