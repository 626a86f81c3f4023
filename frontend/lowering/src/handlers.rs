//! Moves `await` out of `catch` and `finally`. A method cannot return from inside a handler and come back later, so the
//! handler only notes what happened, and its code runs after the `try`.
//!
//! ```text
//! try { A } catch (E e) { await B }     =>    try { A } catch (E x) { e = x; pending = x; clause = 1; }
//!                                             if (clause == 1) { await B }
//!
//! try { A; return 1; }                  =>    try { A; value = 1; exit = 1; goto finally; }
//! finally { await B }                         catch (Exception x) { pending = x; }
//!                                             finally: await B
//!                                             if (pending != null) ExceptionDispatchInfo.Throw(pending);
//!                                             if (exit == 1) return value;
//! ```

use rclr_semantics::bound::*;
use rustc_hash::FxHashSet;

use crate::machines::leave_when_disposed;
use crate::make::{Make, Steps};
use crate::search::{Code, jump_targets};
use crate::{Known, KnownType};

pub(crate) fn rewrite(make: &Make, function: &mut Function) {
    Handlers { make, is_async: false }.visit_function(function);
}

struct Handlers<'m> {
    make: &'m Make<'m>,
    is_async: bool,
}

impl VisitorMut for Handlers<'_> {
    fn visit_function(&mut self, function: &mut Function) {
        // Disposal leaves an iterator as `yield break` does, so it too must pass through the rewritten `finally`.
        if function.is_async && function.yields.is_some() {
            leave_when_disposed(self.make, &mut function.code);
        }
        Handlers { make: self.make, is_async: function.is_async }.visit_stmt(&mut function.code);
    }

    fn visit_stmt(&mut self, stmt: &mut Stmt) {
        self.walk_stmt(stmt);
        let StmtKind::Try(attempt) = &mut stmt.kind else { return };
        let finally_awaits = self.is_async && attempt.finally.as_ref().is_some_and(Code::has_await);
        let catch_awaits = self.is_async && attempt.catches.iter().any(|catch| catch.body.has_await());
        if !finally_awaits && !catch_awaits {
            return;
        }
        let (body, catches, finally) =
            (attempt.body.take(), std::mem::take(&mut attempt.catches), attempt.finally.take());
        *stmt = self.make.at(stmt.span, || {
            let protected = if catches.is_empty() { body } else { self.extract_catches(body, catches) };
            match finally {
                Some(finally) if finally_awaits => self.extract_finally(protected, finally),
                Some(finally) => self.make.try_finally(protected, finally),
                None => protected,
            }
        });
    }
}

impl Handlers<'_> {
    fn pending_exception(&self, steps: &mut Steps) -> Expr {
        self.make.store(steps, "pending", self.make.null(self.make.known_type(KnownType::Exception, &[])))
    }

    fn extract_catches(&self, body: Stmt, mut catches: Vec<Catch>) -> Stmt {
        let make = self.make;
        let mut steps = Steps::default();
        let pending = self.pending_exception(&mut steps);
        let clause = make.store(&mut steps, "clause", make.int(0));
        let mut handlers = Vec::new();
        for (catch, number) in catches.iter_mut().filter(|catch| catch.body.has_await()).zip(1..) {
            let mut handler = catch.body.take();
            Rethrows { make, pending: &pending }.visit_stmt(&mut handler);
            handlers.push(make.when(make.binary(BinaryOp::Equal, clause.clone(), make.int(number)), vec![handler]));

            steps.locals.append(&mut catch.locals);
            let caught = make.temporary("caught", *catch.exception_type.get_or_insert(pending.ty));
            let assignment =
                catch.variable.replace(caught).map(|variable| make.set(make.local(variable), make.local(caught)));
            catch.locals.push(caught);
            let remember = make.set(pending.clone(), make.upcast(make.local(caught), pending.ty));
            catch.body = make.block(Vec::new(), vec![remember, make.set(clause.clone(), make.int(number))]);
            make.begin_catch_with(catch, assignment.into_iter().collect());
        }
        steps.push(make.stmt(StmtKind::Try(Box::new(Try { body, catches, finally: None }))));
        steps.statements.append(&mut handlers);
        make.finish(steps)
    }

    fn extract_finally(&self, mut protected: Stmt, finally: Stmt) -> Stmt {
        let make = self.make;
        let mut steps = Steps::default();
        let pending = self.pending_exception(&mut steps);
        let exit = make.store(&mut steps, "exit", make.int(0));
        let (inside, finally_label) = (protected.labels(), make.new_label("finally"));
        let mut exits =
            Exits { make, inside, finally_label, exit, value: None, detours: Vec::new(), resumptions: Vec::new() };
        exits.visit_stmt(&mut protected);
        steps.locals.extend(exits.value);

        let caught = make.temporary("caught", pending.ty);
        steps.push(make.try_catch(protected, caught, make.set(pending.clone(), make.local(caught))));
        steps.push(make.goto(finally_label));
        steps.statements.extend(exits.detours.into_iter().chain([make.label(finally_label), finally]));
        steps.push(make.when(make.is_present(pending.clone()), vec![make.run(make.known(Known::Rethrow, [pending]))]));
        steps.statements.append(&mut exits.resumptions);
        make.finish(steps)
    }
}

/// Replaces `throw;` in code that is no longer in its `catch`.
struct Rethrows<'a> {
    make: &'a Make<'a>,
    pending: &'a Expr,
}

impl VisitorMut for Rethrows<'_> {
    fn visit_stmt(&mut self, stmt: &mut Stmt) {
        let make = self.make;
        match stmt.kind {
            StmtKind::Throw(None) => {
                *stmt = make.at(stmt.span, || make.run(make.known(Known::Rethrow, [self.pending.clone()])))
            }
            _ => self.walk_stmt(stmt),
        }
    }

    fn visit_catch(&mut self, _: &mut Catch) {}

    fn visit_function(&mut self, _: &mut Function) {}
}

/// Sends every way out of the protected code through the extracted `finally`.
struct Exits<'a> {
    make: &'a Make<'a>,
    inside: FxHashSet<LabelId>,
    finally_label: LabelId,
    /// Which way out was taken.
    exit: Expr,
    /// The value being returned.
    value: Option<LocalId>,
    /// For each way out, the code that notes it.
    detours: Vec<Stmt>,
    /// For each way out, the code that goes on with it after the `finally`.
    resumptions: Vec<Stmt>,
}

impl Exits<'_> {
    /// Returns a label from which the `finally` runs, and then `resumption`.
    fn detour(&mut self, resumption: Stmt) -> LabelId {
        let make = self.make;
        let (label, number) = (make.new_label("leave"), make.int(self.resumptions.len() as i32 + 1));
        self.detours.extend([
            make.label(label),
            make.set(self.exit.clone(), number.clone()),
            make.goto(self.finally_label),
        ]);
        self.resumptions.push(make.when(make.binary(BinaryOp::Equal, self.exit.clone(), number), vec![resumption]));
        label
    }
}

impl VisitorMut for Exits<'_> {
    fn visit_stmt(&mut self, stmt: &mut Stmt) {
        let make = self.make;
        self.walk_stmt(stmt);
        for target in jump_targets(stmt) {
            if !self.inside.contains(target) {
                *target = self.detour(make.goto(*target));
            }
        }
        let mut statements = Vec::new();
        if let StmtKind::Return(Some(value)) = &mut stmt.kind {
            let saved = make.local(*self.value.get_or_insert_with(|| make.temporary("returned", value.ty)));
            statements.push(make.set(saved.clone(), std::mem::replace(value, saved)));
        }
        if matches!(stmt.kind, StmtKind::Return(_) | StmtKind::YieldBreak) {
            statements.push(make.goto(self.detour(stmt.take())));
            *stmt = Stmt::block(Vec::new(), statements, stmt.span);
        }
    }

    fn visit_function(&mut self, _: &mut Function) {}
}
