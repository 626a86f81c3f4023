//! `using` and `lock`.
//!
//! ```text
//! using (var r = Open()) body    =>    r = Open(); try { body } finally { if (r != null) r.Dispose(); }
//!
//! lock (o) body                  =>    t = o; taken = false;
//!                                      try { Monitor.Enter(t, ref taken); body }
//!                                      finally { if (taken) Monitor.Exit(t); }
//! ```

use rclr_semantics::bound::*;

use super::Rewriter;
use crate::make::Steps;
use crate::{Known, KnownType};

impl Rewriter<'_> {
    /// Wraps a lowered body in a `try` for each resource, the first outermost.
    pub(super) fn using(&self, resources: Vec<Resource>, body: Stmt) -> Stmt {
        resources.into_iter().rev().fold(body, |body, resource| {
            self.at(resource.value.span, || {
                let mut steps = Steps::default();
                let value = self.lower(resource.value);
                let variable = match resource.local {
                    Some(local) => self.local(local),
                    None => self.declare(&mut steps, "resource", value.ty),
                };
                steps.push(self.set(variable.clone(), value));
                steps.push(self.try_finally(body, self.dispose(variable, resource.dispose)));
                self.finish(steps)
            })
        })
    }

    /// Disposes of the variable, unless it is null.
    pub(super) fn dispose(&self, mut resource: Expr, dispose: Template) -> Stmt {
        if self.cx.is_non_nullable_value_type(resource.ty) {
            return self.run(self.apply(dispose, resource));
        }
        let mut steps = Steps::default();
        let (ty, wanted) = (self.cx.strip_nullable(resource.ty), dispose.input_type);
        if self.is_known(wanted, KnownType::IDisposable) && ty != wanted && !self.cx.implements(ty, wanted) {
            resource = self.store(&mut steps, "disposable", self.try_cast(resource, wanted));
        }
        let call = self.run(self.apply(dispose, self.present_value(resource.clone())));
        steps.push(self.when(self.is_present(resource), vec![call]));
        self.finish(steps)
    }

    pub(super) fn lock(&self, object: Expr, body: Stmt) -> Stmt {
        let mut steps = Steps::default();
        let (object, body) = (self.lower(object), self.statement(body));
        if self.is_known(object.ty, KnownType::Lock) {
            let scope = self.store(&mut steps, "scope", self.known(Known::EnterScope, [object]));
            steps.push(self.try_finally(body, self.run(self.known_in(scope.ty, Known::Dispose, &[], [scope]))));
            return self.finish(steps);
        }
        let object = self.store(&mut steps, "gate", self.boxed(object));
        let taken = self.store(&mut steps, "taken", self.bool(false));
        let enter = self.run(self.known(Known::MonitorEnter, [object.clone(), taken.clone()]));
        let exit = self.when(taken, vec![self.run(self.known(Known::MonitorExit, [object]))]);
        steps.push(self.try_finally(self.block(Vec::new(), vec![enter, body]), exit));
        self.finish(steps)
    }
}
