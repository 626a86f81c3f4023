//! Calls. Arguments are evaluated as they were written, but passed in the order of the parameters.
//!
//! ```text
//! o.M(b: F(), a: G())    =>    r = o; b = F(); a = G(); r.M(a, b)
//! ```

use rclr_semantics::bound::*;
use rclr_semantics::{MethodRef, TypeId};

use super::Rewriter;
use crate::make::Steps;

/// A lowered receiver and lowered arguments, in the order of the parameters.
#[derive(Clone)]
pub(super) struct Inputs {
    pub receiver: Option<Expr>,
    pub arguments: Vec<Argument>,
}

impl Rewriter<'_> {
    pub(super) fn method_call(&self, mut call: Box<Call>, ty: TypeId) -> Expr {
        let mut steps = Steps::default();
        Inputs { receiver: call.receiver, arguments: call.arguments } =
            self.inputs(&mut steps, call.receiver.take(), std::mem::take(&mut call.arguments));
        steps.then(self.expr(ExprKind::Call(call), ty))
    }

    pub(super) fn constructor_call(&self, constructor: MethodRef, arguments: Vec<Argument>, ty: TypeId) -> Expr {
        let mut steps = Steps::default();
        let arguments = self.inputs(&mut steps, None, arguments).arguments;
        steps.then(self.expr(ExprKind::New { constructor, arguments }, ty))
    }

    /// Lowers the inputs of a call that will be made once.
    pub(super) fn inputs(&self, steps: &mut Steps, mut receiver: Option<Expr>, mut arguments: Vec<Argument>) -> Inputs {
        let mut values = receiver.iter().chain(arguments.iter().map(|argument| &argument.value));
        let is_shared = values.any(|value| matches!(value.kind, ExprKind::Aliased { .. }));
        let computed = arguments.iter().filter(|argument| argument.value.constant.is_none());
        if is_shared || !computed.is_sorted_by_key(|argument| argument.parameter) {
            return self.saved_inputs(steps, receiver, arguments);
        }
        receiver.iter_mut().for_each(|receiver| self.lower_in_place(receiver));
        arguments.sort_by_key(|argument| argument.parameter);
        arguments.iter_mut().for_each(|argument| self.lower_in_place(&mut argument.value));
        Inputs { receiver, arguments }
    }

    /// Evaluates the inputs now, so that they can be passed later, or more than once.
    pub(super) fn saved_inputs(
        &self,
        steps: &mut Steps,
        receiver: Option<Expr>,
        mut arguments: Vec<Argument>,
    ) -> Inputs {
        let receiver = receiver.map(|receiver| self.share(receiver, |value| self.save_receiver(steps, value)));
        for argument in &mut arguments {
            argument.value = self.share(argument.value.take(), |value| {
                argument.value = value;
                self.save_argument(steps, argument);
                argument.value.take()
            });
        }
        arguments.sort_by_key(|argument| argument.parameter);
        Inputs { receiver, arguments }
    }

    /// Lowers and saves a value, and lets an interpolation handler that asked for it have it too.
    fn share(&self, value: Expr, save: impl FnOnce(Expr) -> Expr) -> Expr {
        let alias = if let ExprKind::Aliased { alias, .. } = value.kind { Some(alias) } else { None };
        let saved = save(self.lower(value));
        if let Some(alias) = alias {
            self.bind(alias, saved.clone());
        }
        saved
    }
}
