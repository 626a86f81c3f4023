//! Inlining, for methods that are hot and will stay in the interpreter.
//!
//! C# is full of tiny methods: properties, indexers, operators, constructors. Such a callee is translated in place,
//! and its arguments stay on the translator's stack as its variables. An argument that it only reads need not even be
//! copied, so `list.Count` becomes one load.

use rclr_loader::MethodImplFlags;

use super::stack::{Entry, Source};
use super::{Scope, Translator};
use crate::analysis::{Body, Exit, Op, VariableId};
use crate::interpreter::code::{Inlined, Offset};
use crate::interpreter::instructions::Opcode;
use crate::types::Method;

const MAX_IL_SIZE: usize = 96;
const MAX_DEPTH: usize = 4;
/// A method that has grown to this many instructions takes in no more.
const MAX_LENGTH: usize = 2000;

/// Where an inlined method stands on the translator's stack.
#[derive(Clone, Copy)]
pub(super) struct Nesting {
    pub frame: &'static Inlined,
    /// The index of its first variable.
    pub variables: usize,
    /// The home of its first argument, where its result goes.
    pub result: Offset,
    /// It returns only at its very end, so the result needs no fixed place.
    has_one_exit: bool,
}

impl Translator {
    /// The callee's body, if it is worth inlining: small, without loops or handlers, and known to be used.
    fn inlinable(&self, callee: Method) -> Option<&'static Body> {
        if !self.is_hot || callee.state.calls() == 0 {
            return None;
        }
        let is_barred = callee.impl_flags.contains(MethodImplFlags::NO_INLINING) || callee.native().is_some();
        let is_small = callee.il_size() <= MAX_IL_SIZE && self.instructions.len() < MAX_LENGTH;
        let mut callers = self.site.frames(self.method).enumerate();
        let is_shallow = callers.all(|(depth, (caller, _))| depth < MAX_DEPTH && caller != callee);
        let is_observed = self.method.owner.vm.observes(callee);
        let body = (is_small && is_shallow && !is_barred && !is_observed).then(|| callee.body().ok())??;
        let only_goes_on =
            !body.has_backward_jump() && !body.blocks.iter().any(|block| matches!(block.exit, Exit::TailCall(_)));
        let returns = body.blocks.iter().any(|block| matches!(block.exit, Exit::Return));
        (only_goes_on && returns && body.clauses.is_empty() && !body.uses_localloc).then_some(body)
    }

    /// Translates the callee in place of a call to it, if that pays, and says whether it did.
    pub fn inline(&mut self, callee: Method) -> bool {
        let Some(body) = self.inlinable(callee) else { return false };
        let variables = self.stack.len() - body.argument_count;
        let result = self.stack.get(variables).map_or(self.stack_end(), |first| first.home);
        self.bind_variables(body, variables);
        let frame =
            Box::leak(Box::new(Inlined { method: callee, call_offset: self.site.offset, caller: self.site.inlined }));
        let mut exits = body.blocks.iter().map(|block| &block.exit).filter(|exit| !matches!(exit, Exit::Unreachable));
        let has_one_exit = exits.position(|exit| matches!(exit, Exit::Return)).is_some() && exits.next().is_none();

        let scope = self.new_scope(body, Some(Nesting { frame, variables, result, has_one_exit }));
        let (caller, site, ahead) = (std::mem::replace(&mut self.scope, scope), self.site, self.ahead);
        self.blocks();
        if !has_one_exit {
            self.place_label(self.scope.end());
            self.stack.truncate(variables);
            callee
                .signature()
                .iter()
                .filter(|it| it.returns.slots() > 0)
                .for_each(|it| self.push_settled(8 * it.returns.slots()));
        }
        (self.scope, self.site, self.ahead) = (caller, site, ahead);
        true
    }

    /// Gives a home to each variable that the callee may change. The rest stay wherever they can be had.
    fn bind_variables(&mut self, body: &Body, first: usize) {
        // What lies beneath the callee's own stack must look the same on every path through it.
        if body.blocks.len() > 2 {
            self.settle_exposed();
        }
        let operations = || body.blocks.iter().flat_map(|block| &block.instructions);
        let needs_zero = super::locals::read_before_written(body);
        for (index, variable) in body.variables.iter().enumerate() {
            let (id, size) = (VariableId(index as u32), 8 * variable.ty.slots());
            if index >= body.argument_count {
                if needs_zero(id) {
                    self.emit(Opcode::ZeroLocal, self.stack_end(), 0, 0, size.into());
                }
                self.push_settled(size);
            } else if variable.address_taken || operations().any(|each| matches!(each.op, Op::Store(it) if it == id)) {
                self.settle_if(|position, _| position == first + index);
                self.settle_readers_of(self.stack[first + index].home, size);
            }
        }
    }

    pub fn return_from_inlined(&mut self, from: crate::analysis::BlockId, nesting: Nesting) {
        let can_redirect = self.can_redirect;
        let value = (self.stack.len() > self.scope.floor).then(|| self.pop());
        if !nesting.has_one_exit {
            value.into_iter().for_each(|value| self.deliver(nesting.result, value, can_redirect));
            return self.go_on(from, self.scope.end());
        }
        self.stack.truncate(nesting.variables);
        match value {
            Some(value) if value.place().is_some_and(|place| place >= nesting.result) => {
                self.deliver(nesting.result, value, can_redirect);
                self.push_settled(value.size);
                self.can_redirect = can_redirect;
            }
            Some(Entry { source, size, .. }) => self.push(source, size),
            None => self.can_redirect = false,
        }
    }

    /// Where an inlined method's variable can be had, and its home.
    pub fn inlined_variable(&self, id: VariableId) -> Option<(Source, Offset)> {
        let entry = self.stack[self.scope.nesting?.variables + id.0 as usize];
        Some((entry.source, entry.home))
    }
}

impl Scope {
    /// Stands for the place just after an inlined method.
    fn end(&self) -> crate::analysis::BlockId {
        crate::analysis::BlockId(self.body.blocks.len() as u32)
    }
}
