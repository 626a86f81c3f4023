//! Exception handlers as plain control flow.
//!
//! By the time that compiled code sees an exception, the VM's first pass has chosen its handler. So each clause needs
//! only a *landing* block, which does its part in the second pass and then goes on to the next clause's:
//!
//! ```text
//!   catch:     if the exception is bound for me: take it, run the handler;   else next landing
//!   finally:   suspend it, run the handler, resume it;                       then next landing
//! ```
//!
//! A `finally` handler is built twice: once, cold, for exceptions, and once for all the `leave`s that run it. Whoever
//! enters a copy stores a number that says where to go on, and the copy ends in a switch on that number.

use rclr_vm::analysis::{self, ClauseId, ClauseKind, Number};
use rustc_hash::FxHashMap;

use super::{Builder, Role, Version};
use crate::graph::{Access, BlockId, Edge, Exit, ExitKind, Op, Place, Routine, Storage, Value, Values};
use crate::layout;

const CONTINUATION: Access = Access::new(layout::INTEGER, 0, Place::Frame);
const CAUGHT: Access = Access::new(Storage::Reference, 0, Place::Frame);

#[derive(Default)]
pub(super) struct Handlers {
    landings: FxHashMap<(ClauseId, Version), BlockId>,
    /// For a catch, where it keeps its exception; for a finally, its continuation's number.
    notes: FxHashMap<ClauseId, Value>,
    /// Where each copy of a finally handler can go on to.
    continuations: FxHashMap<(ClauseId, Version), Vec<BlockId>>,
    /// The blocks that end a finally handler, still without their edges.
    ends: Vec<(BlockId, ClauseId, Version)>,
}

impl Builder<'_> {
    /// Where an exception thrown at the current point goes, unless it simply leaves the compiled method.
    pub(super) fn landing(&mut self) -> Option<Edge> {
        let Some(clause) = self.protected_by else {
            return if let Role::Inlined(caller) = &self.role { caller.landing.clone() } else { None };
        };
        let encloses = |handler: &ClauseId| {
            std::iter::successors(Some(*handler), |&inner| self.body.clause(inner).outer).any(|outer| outer == clause)
        };
        let version =
            Version { unwinding: self.version.unwinding.filter(|handler| !encloses(handler)), ..self.version };
        let known = self.handlers.landings.get(&(clause, version)).copied();
        Some(Edge::to(known.unwrap_or_else(|| self.build_landing(clause, version))))
    }

    fn build_landing(&mut self, id: ClauseId, version: Version) -> BlockId {
        let (clause, landing) = (self.body.clause(id), self.graph.add_cold_block());
        self.handlers.landings.insert((id, version), landing);
        let interrupted = (self.block, self.version, self.protected_by, std::mem::take(&mut self.stack));
        (self.block, self.version, self.protected_by) = (landing, version, clause.outer);
        match clause.kind {
            ClauseKind::Catch(_) | ClauseKind::Filter(_) => self.land_in_catch(id),
            ClauseKind::Finally | ClauseKind::Fault => self.land_in_finally(id),
        }
        let exit = self.landing().map_or(Exit::leave(ExitKind::Unwind, &[]), Exit::jump);
        self.close(exit);
        (self.block, self.version, self.protected_by, self.stack) = interrupted;
        landing
    }

    fn land_in_catch(&mut self, id: ClauseId) {
        let is_mine = self.emit(Op::Catches(self.graph[self.frame].first_handler + id.0), &[], Number::I32);
        let (mine, not_mine) = (self.graph.add_cold_block(), self.graph.add_cold_block());
        self.close(Exit::branch(is_mine, Edge::to(mine), Edge::to(not_mine)));
        self.block = mine;
        let (exception, note) = (self.emit(Op::TakeException, &[], Number::I64), self.note_of(id));
        self.effect(CAUGHT.store(), &[note, exception]);
        self.push(exception);
        self.jump(self.body.clause(id).handler);
        self.stack.clear();
        self.block = not_mine;
    }

    fn land_in_finally(&mut self, id: ClauseId) {
        let suspended = self.graph.add_slot(16);
        self.graph[suspended].exposed = true;
        self.effect(Op::SuspendUnwind(suspended), &[]);
        let outside = self.version;
        self.version.unwinding = outside.unwinding.or(Some(id));
        self.run_finally(id);
        self.version = outside;
        self.effect(Op::ResumeUnwind(suspended), &[]);
    }

    fn note_of(&mut self, clause: ClauseId) -> Value {
        if let Some(&note) = self.handlers.notes.get(&clause) {
            return note;
        }
        let note = self.temporary(8).address;
        *self.handlers.notes.entry(clause).or_insert(note)
    }

    /// Enters a finally handler, and goes on building in the block that it comes back to.
    fn run_finally(&mut self, id: ClauseId) {
        let (handler, back) = (self.body.clause(id).handler, self.graph.add_block(self.graph[self.block].frequency));
        let version = self.version_of(handler);
        let continuations = self.handlers.continuations.entry((id, version)).or_default();
        continuations.push(back);
        let number = self.graph.bits(Number::I32, continuations.len() as i64 - 1);
        let note = self.note_of(id);
        self.effect(CONTINUATION.store(), &[note, number]);
        self.jump(handler);
        self.block = back;
    }

    pub(super) fn leave(&mut self, finallys: &[ClauseId], target: analysis::BlockId) {
        self.stack.clear();
        finallys.iter().for_each(|&clause| self.run_finally(clause));
        self.jump(target);
    }

    pub(super) fn end_finally(&mut self, clause: ClauseId) {
        let note = self.note_of(clause);
        let number = self.read(CONTINUATION, note);
        self.close(Exit { kind: ExitKind::Switch, inputs: Values::from_slice(&[number]), edges: Default::default() });
        self.handlers.ends.push((self.block, clause, self.version));
    }

    /// Gives the switches their edges, now that every way into each handler is known.
    pub(super) fn connect_finallys(&mut self) {
        for &(block, clause, version) in &self.handlers.ends {
            self.graph[block].exit.edges =
                self.handlers.continuations[&(clause, version)].iter().copied().map(Edge::to).collect();
        }
    }

    pub(super) fn rethrow(&mut self, clause: ClauseId) {
        let note = self.note_of(clause);
        let exception = self.read(CAUGHT, note);
        self.effect(Op::Runtime(Routine::Rethrow), &[exception]);
    }
}
