//! Evaluating something once and using it later.
//!
//! Most rewrites mention an operand twice, or out of order. They first *save* it: a value goes into a temporary, and a
//! variable such as `F().items[i]` becomes one that names the same storage each time, `t.items[u]`.

use rclr_semantics::bound::*;
use rclr_semantics::{RefKind, TypeId};

use super::Make;
use crate::{Known, KnownType};

/// Temporaries and statements that must come before some expression.
#[derive(Default)]
pub(crate) struct Steps {
    pub locals: Vec<LocalId>,
    pub statements: Vec<Stmt>,
}

impl Steps {
    pub fn push(&mut self, stmt: Stmt) {
        if !matches!(&stmt.kind, StmtKind::Block { statements, .. } if statements.is_empty()) {
            self.statements.push(stmt);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.locals.is_empty() && self.statements.is_empty()
    }

    pub fn append(&mut self, mut later: Steps) {
        // Copying instead would be quadratic, as steps pass up through a long chain.
        if self.locals.is_empty() && self.statements.is_empty() {
            *self = later;
            return;
        }
        self.locals.append(&mut later.locals);
        self.statements.append(&mut later.statements);
    }

    pub fn then(self, value: Expr) -> Expr {
        Expr::sequence(self.locals, self.statements, value)
    }
}

impl Make<'_> {
    pub fn finish(&self, steps: Steps) -> Stmt {
        self.block(steps.locals, steps.statements)
    }

    /// A new temporary with no value yet.
    pub fn declare(&self, steps: &mut Steps, name: &str, ty: TypeId) -> Expr {
        let local = self.temporary(name, ty);
        steps.locals.push(local);
        self.local(local)
    }

    /// Copies the value into a new temporary.
    pub fn store(&self, steps: &mut Steps, name: &str, value: Expr) -> Expr {
        let temporary = self.declare(steps, name, value.ty);
        steps.push(self.set(temporary.clone(), value));
        temporary
    }

    /// Evaluates the value now, and returns an expression that gives it again.
    pub fn save(&self, steps: &mut Steps, value: Expr) -> Expr {
        if self.is_settled(&value) { value } else { self.store(steps, "value", value) }
    }

    /// As [`Self::save`], where nothing will assign to a local before the value's last use.
    pub fn save_briefly(&self, steps: &mut Steps, value: Expr) -> Expr {
        match value.kind {
            ExprKind::Local(local) if !self.info(local).is_ref() => value,
            _ => self.save(steps, value),
        }
    }

    /// Whether no code of the user's can change the value.
    fn is_settled(&self, value: &Expr) -> bool {
        match value.kind {
            ExprKind::Literal | ExprKind::Default => true,
            ExprKind::This => !self.cx.is_value_type(value.ty),
            ExprKind::Local(local) => self.info(local).is_temporary() && !self.info(local).is_ref(),
            _ => false,
        }
    }

    /// Evaluates the parts of a variable now, and returns an expression that names it again. It needs a `ref`
    /// temporary only where a call chose the variable, so the result can usually live across an `await`.
    pub fn save_variable(&self, steps: &mut Steps, mut variable: Expr) -> Expr {
        let is_reference = self.reference_kind(&variable).is_by_ref();
        match &mut variable.kind {
            ExprKind::Local(_) | ExprKind::This | ExprKind::Field { receiver: None, .. } => {}
            ExprKind::Field { receiver: Some(receiver), .. } => **receiver = self.save_receiver(steps, receiver.take()),
            ExprKind::Indirection(pointer) | ExprKind::Referenced(pointer) => {
                **pointer = self.save(steps, pointer.take())
            }
            ExprKind::ArrayElement { array, indices } => {
                for part in std::iter::once(&mut **array).chain(indices) {
                    *part = self.save(steps, part.take());
                }
            }
            ExprKind::Sequence { locals, statements, value } => {
                steps.locals.append(locals);
                steps.statements.append(statements);
                return self.save_variable(steps, value.take());
            }
            ExprKind::Call(call) if self.only_computes_address(call) => {
                call.arguments.iter_mut().for_each(|argument| self.save_argument(steps, argument))
            }
            ExprKind::Conditional { condition, then, otherwise, is_ref: true }
                if self.is_saved(then) && self.is_saved(otherwise) =>
            {
                **condition = self.save(steps, condition.take())
            }
            _ if is_reference => return self.save_address(steps, variable),
            _ => return self.store(steps, "value", variable),
        }
        variable
    }

    /// Saves a receiver: an object by value, and a struct as the variable that it is.
    pub fn save_receiver(&self, steps: &mut Steps, receiver: Expr) -> Expr {
        if self.cx.is_reference_type(receiver.ty) {
            return self.save(steps, receiver);
        }
        let variable = self.save_variable(steps, receiver);
        let is_decided = matches!(variable.kind, ExprKind::Conditional { .. }) || self.is_settled(&variable);
        if is_decided
            || !self.cx.is_type_param(variable.ty)
            || self.cx.is_value_type(variable.ty)
            || self.cx.may_be_ref_struct(variable.ty)
        {
            return variable;
        }
        // Which of the two a type parameter is, only the running code knows.
        let is_object = self.not(self.is_present(self.default(variable.ty)));
        let copy = self.declare(steps, "receiver", variable.ty);
        steps.push(self.when(is_object.clone(), vec![self.set(copy.clone(), variable.clone())]));
        let (ty, [condition, then, otherwise]) = (variable.ty, [is_object, copy, variable].map(Box::new));
        self.expr(ExprKind::Conditional { condition, then, otherwise, is_ref: true }, ty)
    }

    /// Whether saving this variable would leave it as it is.
    fn is_saved(&self, variable: &Expr) -> bool {
        let mut steps = Steps::default();
        self.save_variable(&mut steps, variable.clone());
        steps.is_empty()
    }

    /// Whether this is one of the calls that stand for an element of an inline array.
    fn only_computes_address(&self, call: &Call) -> bool {
        self.is_known(call.method.owner, KnownType::Unsafe)
            && [Known::UnsafeAs, Known::UnsafeAsRef, Known::UnsafeAdd]
                .iter()
                .any(|&known| self.find_known(call.method.owner, known).is_some_and(|it| it.def == call.method.def))
    }

    pub fn save_argument(&self, steps: &mut Steps, argument: &mut Argument) {
        let value = argument.value.take();
        argument.value = match argument.ref_kind {
            RefKind::None => self.save(steps, value),
            _ => self.save_variable(steps, value),
        };
        // Taking an address can throw, and must do so in its turn.
        let can_throw =
            matches!(argument.value.kind, ExprKind::ArrayElement { .. } | ExprKind::Field { receiver: Some(_), .. });
        if argument.ref_kind.is_by_ref() && can_throw {
            steps.push(self.run(argument.value.clone()));
        }
    }

    /// Puts the variable's address in a `ref` temporary.
    pub fn save_address(&self, steps: &mut Steps, variable: Expr) -> Expr {
        let ref_kind = if self.reference_kind(&variable).is_readonly() { RefKind::RefReadonly } else { RefKind::Ref };
        let local = self.add_local("reference", variable.ty, LocalKind::Temporary, ref_kind);
        steps.locals.push(local);
        steps.push(self.run(self.local(local).assign_ref(variable)));
        self.local(local)
    }

    /// What kind of reference the expression follows to reach its variable, if it follows one.
    pub fn reference_kind(&self, expr: &Expr) -> RefKind {
        match &expr.kind {
            ExprKind::Local(local) => self.info(*local).ref_kind,
            ExprKind::Call(call) => self.cx.method_signature(call.method.def).return_ref,
            ExprKind::PointerCall { pointer, .. } => match self.cx.kind(pointer.ty) {
                rclr_semantics::TypeKind::FunctionPointer(signature) => signature.return_ref,
                _ => RefKind::None,
            },
            ExprKind::RefAssign { target, .. } => self.reference_kind(target),
            ExprKind::Sequence { value, .. } => self.reference_kind(value),
            ExprKind::Conditional { is_ref: true, then, otherwise, .. } => {
                let is_readonly = [then, otherwise].iter().any(|branch| self.reference_kind(branch).is_readonly());
                if is_readonly { RefKind::RefReadonly } else { RefKind::Ref }
            }
            _ => RefKind::None,
        }
    }
}
