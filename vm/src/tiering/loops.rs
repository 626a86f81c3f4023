//! Hot loops: when one gets code of its own, which takes over the interpreter's frame in the middle of a call.
//!
//! That code covers only what the method has been doing. Where the method goes on to something new, the code *hands
//! back* the frame, and the interpreter carries on from there.

use std::sync::atomic::Ordering::Relaxed;

use super::{CompiledCode, MethodState, Reason, Request, Tier};
use crate::Thread;
use crate::analysis::{BlockId, Body, Exit};
use crate::types::Method;

const HOT_TICKS: u32 = 8;
/// For a call that began before its method was compiled, and will most likely soon end.
const STUCK_TICKS: u32 = 400;

pub(super) struct Loop {
    header: BlockId,
    ticks: u32,
    stage: Stage,
    code: Option<CompiledCode>,
    hand_backs: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Warming,
    Requested,
    /// It has its code, or cannot have any.
    Settled,
}

/// Whether a call can move from one engine to the other at the start of this block.
pub fn can_change_engine_at(body: &Body, block: BlockId) -> bool {
    body.stacks.depth(body.block(block).stack) == 0 && !body.block(block).in_handler
}

/// The slot of the frame in which code for a loop leaves the block at which it hands back. It stays 0 if the method
/// returns. It lies past both the variables and the result, where nothing is kept outside handlers.
pub fn hand_back_slot(method: Method, body: &Body) -> u32 {
    body.variable_slots.max(method.signature().map_or(0, |signature| signature.returns.slots()))
}

impl Loop {
    fn new(body: &Body, header: BlockId) -> Loop {
        // A method with a tail call stays put, because the replaced frame would outlast the call.
        let has_tail_call = body.blocks.iter().any(|block| matches!(block.exit, Exit::TailCall(_)));
        let stage = if can_change_engine_at(body, header) && !has_tail_call { Stage::Warming } else { Stage::Settled };
        Loop { header, ticks: 0, stage, code: None, hand_backs: 0 }
    }
}

impl MethodState {
    fn update_loop(&self, header: BlockId, update: impl FnOnce(&mut Loop)) {
        self.loops.lock().iter_mut().find(|each| each.header == header).map(update);
    }

    pub(super) fn finish_loop(&self, header: BlockId, code: Option<CompiledCode>) {
        self.update_loop(header, |this| (this.stage, this.code) = (Stage::Settled, code));
    }

    /// Code that hands back more than once in a call has left out part of a loop, and so is compiled again. That part
    /// has run by now, so this cannot go on for ever.
    pub(crate) fn note_hand_back(&self, header: BlockId) {
        self.update_loop(header, |this| {
            this.hand_backs += u32::from(this.stage == Stage::Settled);
            if this.hand_backs > self.calls().max(1) {
                (this.stage, this.ticks, this.hand_backs) = (Stage::Warming, 0, 0);
            }
        });
    }
}

impl Thread {
    /// Notes that the interpreter was caught going round a loop. Gives code that takes over there, once it is ready.
    pub(crate) fn sample_loop(&self, method: Method, body: &Body, header: BlockId) -> Option<CompiledCode> {
        let (tiering, state) = (&self.vm().tiering, &method.data().state);
        if tiering.tier != Tier::Auto {
            return None;
        }
        let mut loops = state.loops.lock();
        let is_busy = loops.iter().any(|each| each.stage == Stage::Requested);
        let index = loops.iter().position(|each| each.header == header).unwrap_or_else(|| {
            loops.push(Loop::new(body, header));
            loops.len() - 1
        });
        let this = &mut loops[index];
        this.ticks = this.ticks.saturating_add(1);
        let (ticks, code) = (this.ticks, this.code);
        // A method that is called again and again is better compiled as a whole.
        let is_called_again = state.calls() > 1 && !state.is_refused.load(Relaxed);
        let awaits_method = is_called_again && !state.is_compiled();
        let is_hot = ticks >= tiering.vary(method, if state.is_compiled() { STUCK_TICKS } else { HOT_TICKS }, 4);
        let is_due = is_hot && this.stage == Stage::Warming && !is_busy && !awaits_method;
        if is_due {
            this.stage = Stage::Requested;
        } else if is_hot && awaits_method {
            this.ticks = 0;
        }
        drop(loops);
        if is_due {
            let (offset, iterations) = (body.block(header).offset, ticks.saturating_mul(tiering.tick_period()));
            self.request(Request { method, from_loop: Some(header), reason: Reason::Loop { offset, iterations } });
        } else if is_hot && awaits_method {
            self.request_method(method);
        }
        code
    }
}
