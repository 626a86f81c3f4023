//! The ends of IL blocks: branches, returns and throws.

use rclr_vm::analysis::{self, Call, Condition, Number};
use rclr_vm::types::{Kind, LoadError, Origin};

use super::memory::Location;
use super::resume::Resumption;
use super::{Builder, Role};
use crate::abi::Shape;
use crate::graph::{Edge, Exit, ExitKind, Op, Place, Routine, Value, Values};

impl Builder<'_> {
    pub(super) fn exit(&mut self, exit: &analysis::Exit) {
        use analysis::Exit::*;
        match *exit {
            Jump(target) => self.jump(target),
            If { then, otherwise, .. } => {
                let value = self.pop();
                let condition = self.compare_with(Condition::NeUn, value, 0);
                self.branch(condition, then, otherwise);
            }
            Branch { condition, then, otherwise, .. } => {
                let [left, right] = self.pop_many();
                let condition = self.compare(condition, left, right);
                self.branch(condition, then, otherwise);
            }
            Switch { ref targets, otherwise } => {
                let inputs = self.pop_values();
                let edges = targets.iter().chain([&otherwise]).map(|&target| self.edge_to(target)).collect();
                self.close(Exit { kind: ExitKind::Switch, inputs, edges });
            }
            Return => self.return_result(),
            TailCall(call) => self.tail_call(call),
            Throw => {
                let exception = self.pop();
                self.effect(Op::Runtime(Routine::Throw), &[exception]);
            }
            Rethrow(clause) => self.rethrow(clause),
            Leave { ref finallys, target } => self.leave(finallys, target),
            EndFinally(clause) => self.end_finally(clause),
            Fail(ref error) => self.fail(error.clone()),
            // Only the interpreter runs filters, so no edge leads to one.
            EndFilter | Unreachable => {}
        }
    }

    pub(super) fn jump(&mut self, target: analysis::BlockId) {
        let edge = self.edge_to(target);
        self.close(Exit::jump(edge));
    }

    fn branch(&mut self, condition: Value, then: analysis::BlockId, otherwise: analysis::BlockId) {
        let (then, otherwise) = (self.edge_to(then), self.edge_to(otherwise));
        self.close(Exit::branch(condition, then, otherwise));
    }

    /// Ends the path here. Whatever is built next goes to a block that nothing reaches.
    pub(super) fn stop(&mut self) {
        self.block = self.graph.add_cold_block();
    }

    pub(super) fn fail(&mut self, error: LoadError) {
        let error = self.graph.bits(Number::I64, std::ptr::from_ref::<LoadError>(Box::leak(Box::new(error))) as i64);
        self.effect(Op::Runtime(Routine::Fail), &[error]);
        self.stop();
    }

    fn return_result(&mut self) {
        let ty = self.method.signature().expect("an analysed method has a signature").returns;
        let mut results = if ty.kind == Kind::Void { Values::new() } else { self.pop_values() };
        let (destination, ty) = match self.role {
            Role::Resumed(Resumption { frame, .. }) if ty.kind.is_small() => {
                (Some(frame), ty.vm.primitive(rclr_loader::Primitive::I4))
            }
            Role::Resumed(Resumption { frame, .. }) => (Some(frame), ty),
            _ => (self.result_address, ty),
        };
        if let Some(destination) = destination {
            self.store(Location::new(destination, Place::Frame), ty, &std::mem::take(&mut results));
        }
        self.close(match &self.role {
            Role::Inlined(caller) => Exit::jump(Edge { target: caller.continuation, arguments: results }),
            _ => Exit::leave(ExitKind::Return, &results),
        });
    }

    fn tail_call(&mut self, call: Call) {
        let shape = Shape::of(call.signature);
        let own_results = self.method.signature().map(|signature| &Shape::of(signature).results);
        // A stub's target is better inlined into it.
        let can_replace_frame = matches!(self.role, Role::Called)
            && !matches!(self.method.origin, Origin::Stub(_))
            && !self.body.uses_localloc
            && !shape.borrows_from_caller()
            && own_results.is_ok_and(|own| *own == shape.results);
        if !can_replace_frame {
            self.call(call);
            return self.return_result();
        }
        let (handle, mut arguments) = self.pop_operands(call);
        let code = self.find_code(call.target, handle, &mut arguments);
        let inputs: Vec<Value> = [code].into_iter().chain(self.result_address).chain(arguments).collect();
        self.close(Exit::leave(ExitKind::TailCall(shape), &inputs));
    }
}
