//! How often the interpreter has run each block of a method, and what follows from that.
//!
//! The counts are only hints, so threads may lose each other's updates. They stop once the method is compiled.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::MethodState;
use crate::analysis::Body;
use crate::types::Method;

impl MethodState {
    /// A counter for each block, or none for a method that runs straight through its prologue and one block.
    pub(crate) fn block_counters(&self, body: &Body) -> &[AtomicU32] {
        let count = if body.blocks.len() > 2 { body.blocks.len() } else { 0 };
        self.block_counts.get_or_init(|| (0..count).map(|_| AtomicU32::new(0)).collect())
    }

    fn block_counts(&self) -> impl Iterator<Item = f32> {
        self.block_counts.get().into_iter().flatten().map(|count| count.load(Relaxed) as f32)
    }

    /// How often each block runs in an average call. It is empty if nothing was counted.
    pub fn runs_per_call(&self) -> Vec<f32> {
        let calls = self.block_counts().next().filter(|&calls| calls > 0.0);
        calls.map_or(Vec::new(), |calls| self.block_counts().map(|count| count / calls).collect())
    }
}

impl Method {
    /// About how many of the method's own operations the interpreter has carried out.
    pub(super) fn interpreted_work(self) -> f32 {
        let Some(body) = (self.state.calls() > 0).then(|| self.body().ok()).flatten() else { return 0.0 };
        let counts = self.state.block_counts().chain(std::iter::repeat(self.state.calls() as f32));
        body.blocks.iter().zip(counts).map(|(block, count)| (block.instructions.len() + 1) as f32 * count).sum()
    }

    /// The same, for an average call.
    pub fn work_per_call(self) -> f32 {
        let calls = self.state.block_counts().next().unwrap_or(self.state.calls() as f32);
        self.interpreted_work() / calls.max(1.0)
    }
}
