//! `?.`, `??` and `??=`.
//!
//! ```text
//! F()?.P       =>    t = F(); t != null ? new int?(t.P) : null
//! F() ?? b     =>    t = F(); t != null ? t : b
//! x ??= v      =>    t = x; t != null ? t : (x = v)
//! ```

use rclr_semantics::TypeId;
use rclr_semantics::bound::*;

use super::assignments::Reuse;
use super::{Rewriter, Usage};
use crate::make::Steps;

impl Rewriter<'_> {
    pub(super) fn conditional_access(&self, usage: Usage, receiver: Expr, access: Template, ty: TypeId) -> Expr {
        let mut steps = Steps::default();
        let receiver = self.lower(receiver);
        // A type parameter may be a struct, whose own storage the access must see.
        let receiver = match self.cx.is_type_param(receiver.ty) && !self.cx.is_reference_type(receiver.ty) {
            true => self.save_variable(&mut steps, receiver),
            false => self.save_briefly(&mut steps, receiver),
        };
        let is_present = self.is_present(receiver.clone());
        let access = self.apply_for(usage, access, self.present_value(receiver));
        if usage == Usage::Effect || self.cx.is_void(ty) {
            steps.push(self.when(is_present, vec![self.run(access)]));
            return steps.then(self.nothing());
        }
        steps.then(is_present.choose(self.wrap(access, ty), self.default(ty)))
    }

    pub(super) fn coalesce(&self, left: Expr, when_present: Template, right: Expr) -> Expr {
        let mut steps = Steps::default();
        let left = self.save_briefly(&mut steps, self.lower(left));
        let is_present = self.is_present(left.clone());
        let value = if self.cx.is_nullable(when_present.input_type) { left } else { self.present_value(left) };
        steps.then(is_present.choose(self.apply(when_present, value), self.lower(right)))
    }

    pub(super) fn coalesce_assignment(&self, usage: Usage, target: Expr, value: Expr) -> Expr {
        let mut steps = Steps::default();
        let target_type = target.ty;
        let place = self.place(&mut steps, target, Reuse::Repeatedly);
        let (old, value) = (self.read(place.clone()), self.lower(value));
        if usage == Usage::Effect {
            let assignment = self.write(place, self.wrap(value, target_type));
            steps.push(self.when(self.not(self.is_present(old)), vec![self.run(assignment)]));
            return steps.then(self.nothing());
        }
        let old = self.save_briefly(&mut steps, old);
        let kept = if self.cx.is_nullable(value.ty) { old.clone() } else { self.present_value(old.clone()) };
        let mut assigning = Steps::default();
        let value = self.save(&mut assigning, value);
        assigning.push(self.run(self.write(place, self.wrap(value.clone(), target_type))));
        steps.then(self.is_present(old).choose(kept, assigning.then(value)))
    }
}
