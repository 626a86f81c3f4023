//! `try` statements, and the jumps and returns that leave them.
//!
//! IL has no `try` instruction. A table beside the code lists ranges and their handlers, and control may get out of
//! such a range only by `leave`, which runs each `finally` on the way.

use std::ops::Range;

use rclr_assembler::{Handler, HandlerKind, Label};
use rclr_loader::Opcode;
use rclr_semantics::bound::{Body, Catch, Expr, LabelId, Stmt, StmtKind, Try, Visitor};

use super::MethodEmitter;
use super::variables::Variable;

/// Which labels are in which protected blocks. A jump never enters one, so their depth is all that matters.
pub(super) struct Regions {
    depth: u32,
    /// By `LabelId`.
    label_depths: Vec<Option<u32>>,
    /// By `LabelId`: whether a later jump leaves a block to get there.
    is_left_backwards_to: Vec<bool>,
    /// Where a `return` inside a block goes, and the local that carries its value there.
    exit: Option<(Label, Option<Variable>)>,
}

impl Regions {
    pub fn new(body: &Body) -> Self {
        let count = body.tables.labels.len();
        let (label_depths, is_left_backwards_to) = (vec![None; count], vec![false; count]);
        let mut regions = Self { depth: 0, label_depths, is_left_backwards_to, exit: None };
        if count > 0 {
            regions.visit_stmt(&body.function.code);
        }
        regions
    }

    pub fn is_outside(&self, label: LabelId) -> bool {
        self.label_depths[label.0 as usize].is_some_and(|depth| depth < self.depth)
    }
}

impl Visitor for Regions {
    fn visit_stmt(&mut self, stmt: &Stmt) {
        match stmt.kind {
            StmtKind::Label(label) => self.label_depths[label.0 as usize] = Some(self.depth),
            StmtKind::Goto(target) | StmtKind::GotoIf { target, .. } => {
                self.is_left_backwards_to[target.0 as usize] |= self.is_outside(target);
            }
            _ => {}
        }
        let is_try = u32::from(matches!(stmt.kind, StmtKind::Try(_)));
        self.depth += is_try;
        self.walk_stmt(stmt);
        self.depth -= is_try;
    }

    /// Jumps within an expression stay within it.
    fn visit_expr(&mut self, _: &Expr) {}
}

impl MethodEmitter<'_, '_> {
    pub(super) fn label(&mut self, label: LabelId) {
        self.mark(self.labels[label.0 as usize]);
        // If the block starts at the same offset, a `leave` to here would not be leaving it.
        if self.regions.is_left_backwards_to[label.0 as usize] {
            self.op(Opcode::Nop);
        }
    }

    pub(super) fn goto(&mut self, target: LabelId) {
        let opcode = if self.regions.is_outside(target) { Opcode::Leave } else { Opcode::Br };
        self.jump(opcode, self.labels[target.0 as usize]);
    }

    /// Returns, with the result on the stack.
    pub(super) fn leave_method(&mut self) {
        if self.regions.depth == 0 {
            return self.op(Opcode::Ret);
        }
        let function = &self.body.function;
        let (exit, result) = self.regions.exit.unwrap_or_else(|| {
            let has_result = !self.cx.is_void(function.return_type);
            let result = has_result.then(|| self.result_variable());
            (self.code.new_label(), result)
        });
        self.regions.exit = Some((exit, result));
        result.into_iter().for_each(|result| self.store(result));
        self.jump(Opcode::Leave, exit);
    }

    fn result_variable(&mut self) -> Variable {
        self.lasting_temporary(self.body.function.return_type, self.body.function.return_ref)
    }

    pub(super) fn epilogue(&mut self) {
        let function = &self.body.function;
        self.sequence_point(function.code.span.last_byte());
        if self.cx.is_void(function.return_type) {
            if let Some((exit, _)) = self.regions.exit {
                self.mark(exit);
            }
            return self.op(Opcode::Ret);
        }
        // C# knows that control never gets here, but IL may not: after a `finally` that always throws, say.
        self.op(Opcode::Ldnull);
        self.op(Opcode::Throw);
        if let Some((exit, Some(result))) = self.regions.exit {
            self.mark(exit);
            self.load(result);
            self.op(Opcode::Ret);
        }
    }

    /// A `finally` protects the `catch` blocks too, so it is a second, outer entry of the table.
    pub(super) fn try_statement(&mut self, statement: &Try) {
        let after = self.code.new_label();
        self.regions.depth += 1;
        let start = self.here();
        self.statement(&statement.body);
        self.jump(Opcode::Leave, after);
        let protected = start..self.here();
        let catches: Vec<_> = statement.catches.iter().map(|each| self.catch(each, protected.clone(), after)).collect();
        self.code.handlers.extend(catches);
        if let Some(finally) = &statement.finally {
            let protected = start..self.here();
            self.statement(finally);
            self.op(Opcode::Endfinally);
            let code = protected.end..self.here();
            self.code.handlers.push(Handler { kind: HandlerKind::Finally, protected, code });
        }
        self.regions.depth -= 1;
        self.mark(after);
    }

    fn catch(&mut self, catch: &Catch, protected: Range<Label>, after: Label) -> Handler {
        let (entry, handler) = (self.here(), self.code.new_label());
        self.sequence_point(catch.span);
        self.scoped(&catch.locals, |this| {
            if let Some(filter) = &catch.filter {
                this.simple_statement(|this| this.filter(catch, filter));
                this.mark(handler);
                this.op(Opcode::Pop);
            } else {
                this.mark(handler);
                this.receive_exception(catch);
            }
            this.statement(&catch.body);
            this.jump(Opcode::Leave, after);
        });
        let kind = match catch.filter {
            Some(_) => HandlerKind::Filter(entry),
            None => HandlerKind::Catch(self.writer.tokens.type_token(catch.exception_type.unwrap_or(self.cx.object()))),
        };
        Handler { kind, protected, code: handler..self.here() }
    }

    /// A filter sees every exception, so it tests the type itself.
    fn filter(&mut self, catch: &Catch, condition: &Expr) {
        let (matches, decided) = (self.code.new_label(), self.code.new_label());
        if let Some(ty) = catch.exception_type {
            self.op_type(Opcode::Isinst, ty);
            self.op(Opcode::Dup);
            self.jump(Opcode::Brtrue, matches);
            self.op(Opcode::Pop);
            self.int(0);
            self.jump(Opcode::Br, decided);
        }
        self.mark(matches);
        self.receive_exception(catch);
        self.value(condition);
        self.int(0);
        self.op(Opcode::CgtUn);
        self.mark(decided);
        self.op(Opcode::Endfilter);
    }

    fn receive_exception(&mut self, catch: &Catch) {
        let Some(local) = catch.variable else { return self.op(Opcode::Pop) };
        let ty = self.body.tables[local].ty;
        if self.cx.is_type_param(ty) {
            self.op_type(Opcode::UnboxAny, ty);
        }
        let variable = self.variable(local);
        self.store(variable);
    }
}
