//! Spilling: moves out of expressions whatever must run with nothing on the evaluation stack.
//!
//! That is `await`, which returns from the method; `stackalloc`; and the loops and `try` blocks of a spread. Operands
//! that come earlier are first saved in temporaries, which keeps the order of evaluation.
//!
//! ```text
//! F(G(), await t)     =>    a = G(); b = await t; F(a, b)
//! x && await t        =>    r = x; if (r) r = await t; r
//! ```
//!
//! Afterwards an `await` is always a whole statement, or the whole right side of one that assigns to a local.

use rclr_semantics::RefKind;
use rclr_semantics::bound::*;

use crate::make::{Make, Steps};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    Necessary,
    /// Also every other `Sequence`, since C# has no way to write one.
    AllSequences,
}

pub(crate) fn rewrite(make: &Make, function: &mut Function, extent: Extent) {
    Spiller { make, extent, obstacles: 0 }.visit_function(function);
}

/// Whether `function`, or one inside it, is async or has something else that needs an empty stack. Few have.
pub(crate) fn may_be_needed(function: &Function) -> bool {
    let mut survey = Survey::default();
    survey.visit_function(function);
    survey.has_obstacle
}

#[derive(Default)]
struct Survey {
    enclosing_sequences: usize,
    has_obstacle: bool,
}

impl Visitor for Survey {
    fn visit_function(&mut self, function: &Function) {
        self.has_obstacle |= function.is_async;
        self.visit_stmt(&function.code);
    }

    fn visit_stmt(&mut self, stmt: &Stmt) {
        self.has_obstacle |= self.enclosing_sequences > 0 && matches!(stmt.kind, StmtKind::Try(_) | StmtKind::Loop(_));
        self.walk_stmt(stmt);
    }

    fn visit_expr(&mut self, expr: &Expr) {
        match expr.kind {
            ExprKind::StackAlloc(_) => self.has_obstacle = true,
            ExprKind::Sequence { .. } => {
                self.enclosing_sequences += 1;
                self.walk_expr(expr);
                self.enclosing_sequences -= 1;
            }
            _ => self.walk_expr(expr),
        }
    }
}

struct Spiller<'m> {
    make: &'m Make<'m>,
    extent: Extent,
    /// How many things have been met that need an empty stack.
    obstacles: usize,
}

/// An operand, by what must be remembered of it.
enum Operand<'e> {
    Value(&'e mut Expr),
    Variable(&'e mut Expr),
    Receiver(&'e mut Expr),
    Argument(&'e mut Argument),
}

impl Spiller<'_> {
    /// Returns what must run before the expression, which is changed to use the results.
    fn spill(&mut self, expr: &mut Expr) -> Steps {
        let make = self.make;
        make.at(expr.span, || match &mut expr.kind {
            ExprKind::Await(_) | ExprKind::StackAlloc(_) => {
                let mut steps = self.spill_inside_obstacle(expr);
                if make.cx.is_void(expr.ty) {
                    steps.push(expr.take().into_stmt());
                } else {
                    *expr = make.store(&mut steps, "result", expr.take());
                }
                steps
            }
            ExprKind::Sequence { .. } => self.spill_sequence(expr),
            ExprKind::Logical { .. } => self.spill_logical(expr),
            ExprKind::Conditional { .. } => self.spill_conditional(expr),
            ExprKind::Lambda(function) => {
                self.visit_function(function);
                Steps::default()
            }
            _ => self.spill_operands(operands(expr)),
        })
    }

    fn spill_inside_obstacle(&mut self, obstacle: &mut Expr) -> Steps {
        self.obstacles += 1;
        self.spill_operands(operands(obstacle))
    }

    fn spill_operands(&mut self, mut operands: Vec<Operand>) -> Steps {
        let mut steps = Steps::default();
        let mut saved = 0;
        for index in 0..operands.len() {
            let own = self.spill(match &mut operands[index] {
                Operand::Value(expr) | Operand::Variable(expr) | Operand::Receiver(expr) => expr,
                Operand::Argument(argument) => &mut argument.value,
            });
            if !own.statements.is_empty() {
                operands[saved..index].iter_mut().for_each(|earlier| self.save(&mut steps, earlier));
                saved = index;
            }
            steps.append(own);
        }
        steps
    }

    fn save(&self, steps: &mut Steps, operand: &mut Operand) {
        match operand {
            Operand::Value(expr) => **expr = self.make.save(steps, expr.take()),
            Operand::Variable(expr) => **expr = self.make.save_variable(steps, expr.take()),
            Operand::Receiver(expr) => **expr = self.make.save_receiver(steps, expr.take()),
            Operand::Argument(argument) => self.make.save_argument(steps, argument),
        }
    }

    fn spill_sequence(&mut self, expr: &mut Expr) -> Steps {
        let ExprKind::Sequence { locals, statements, value } = &mut expr.kind else { return Steps::default() };
        let obstacles = self.obstacles;
        self.visit_stmts(statements);
        let later = self.spill(value);
        if self.obstacles == obstacles && self.extent == Extent::Necessary {
            return later;
        }
        let mut steps = Steps { locals: std::mem::take(locals), statements: std::mem::take(statements) };
        steps.append(later);
        *expr = value.take();
        steps
    }

    fn spill_logical(&mut self, expr: &mut Expr) -> Steps {
        let make = self.make;
        let ExprKind::Logical { op, left, right } = &mut expr.kind else { return Steps::default() };
        let (mut steps, mut branch) = (self.spill(left), self.spill(right));
        if !branch.is_empty() {
            let result = make.store(&mut steps, "condition", left.take());
            branch.push(make.set(result.clone(), right.take()));
            let undecided = if *op == LogicalOp::And { result.clone() } else { make.not(result.clone()) };
            steps.locals.append(&mut branch.locals);
            steps.push(make.when(undecided, branch.statements));
            *expr = result;
        }
        steps
    }

    fn spill_conditional(&mut self, expr: &mut Expr) -> Steps {
        let make = self.make;
        let ref_kind = make.reference_kind(expr);
        let ExprKind::Conditional { condition, then, otherwise, .. } = &mut expr.kind else { return Steps::default() };
        let mut steps = self.spill(condition);
        let branches = [then, otherwise].map(|value| (self.spill(value), value));
        if branches.iter().all(|(branch, _)| branch.is_empty()) {
            return steps;
        }
        let result =
            (!make.cx.is_void(expr.ty)).then(|| make.add_local("result", expr.ty, LocalKind::Temporary, ref_kind));
        steps.locals.extend(result);
        let [then, otherwise] = branches.map(|(mut branch, value)| {
            branch.push(make.run(match result {
                Some(result) if ref_kind == RefKind::None => make.local(result).assign(value.take()),
                Some(result) => make.local(result).assign_ref(value.take()),
                None => value.take(),
            }));
            steps.locals.append(&mut branch.locals);
            branch.statements
        });
        steps.push(make.either(condition.take(), then, otherwise));
        *expr = result.map_or_else(|| make.nothing(), |result| make.local(result));
        steps
    }

    /// As `spill`, for a whole statement's expression: there the stack is empty already.
    fn spill_statement(&mut self, expr: &mut Expr) -> Steps {
        let is_obstacle = |expr: &Expr| matches!(expr.kind, ExprKind::Await(_) | ExprKind::StackAlloc(_));
        let is_plain_local =
            |expr: &Expr| matches!(expr.kind, ExprKind::Local(local) if !self.make.info(local).is_ref());
        if is_obstacle(expr) {
            return self.spill_inside_obstacle(expr);
        }
        match &mut expr.kind {
            ExprKind::Assign { target, value } if is_plain_local(target) && is_obstacle(value) => {
                self.spill_inside_obstacle(value)
            }
            _ => self.spill(expr),
        }
    }

    fn spill_loop(&mut self, repeat: &mut Loop) {
        if let Some(condition) = &mut repeat.condition {
            let steps = self.spill(condition);
            if !steps.is_empty() {
                *condition = steps.then(condition.take());
                self.make.open_loop(repeat);
            }
        }
        self.visit_stmt(&mut repeat.body);
        self.visit_stmts(&mut repeat.steps);
    }
}

impl VisitorMut for Spiller<'_> {
    fn visit_stmt(&mut self, stmt: &mut Stmt) {
        let make = self.make;
        self.obstacles += usize::from(matches!(stmt.kind, StmtKind::Try(_) | StmtKind::Loop(_)));
        let mut steps = make.at(stmt.span, || match &mut stmt.kind {
            StmtKind::Expr(expr) => self.spill_statement(expr),
            StmtKind::Return(Some(value)) | StmtKind::Throw(Some(value)) | StmtKind::YieldReturn(value) => {
                self.spill(value)
            }
            StmtKind::GotoIf { condition, .. } => self.spill(condition),
            StmtKind::If { condition, then, otherwise } => {
                std::iter::once(then).chain(otherwise).for_each(|branch| self.visit_stmt(branch));
                self.spill(condition)
            }
            StmtKind::Loop(repeat) => {
                self.spill_loop(repeat);
                Steps::default()
            }
            _ => {
                self.walk_stmt(stmt);
                Steps::default()
            }
        });
        if !steps.is_empty() {
            let (span, last) = (stmt.span, stmt.take());
            steps.push(if let StmtKind::Expr(expr) = last.kind { make.at(span, || make.run(expr)) } else { last });
            *stmt = Stmt::block(steps.locals, steps.statements, span);
        }
    }

    /// Reached for a filter, which starts with an empty stack and has nowhere else to put statements.
    fn visit_expr(&mut self, expr: &mut Expr) {
        let steps = self.spill(expr);
        *expr = steps.then(expr.take());
    }

    fn visit_function(&mut self, function: &mut Function) {
        let outer = self.obstacles;
        self.visit_stmt(&mut function.code);
        self.obstacles = outer;
    }
}

/// The operands that a lowered expression always evaluates, in order.
fn operands(expr: &mut Expr) -> Vec<Operand<'_>> {
    use ExprKind::*;
    match &mut expr.kind {
        Field { receiver, .. } | NewDelegate { receiver, .. } | MethodGroup { receiver, .. } => {
            receiver.iter_mut().map(|receiver| Operand::Receiver(receiver)).collect()
        }
        ArrayLength(operand) | As(operand) | Throw(operand) | AddressOf(operand) | Indirection(operand) => {
            vec![Operand::Value(operand)]
        }
        MakeReference(variable) => vec![Operand::Variable(variable)],
        Referenced(operand)
        | StackAlloc(operand)
        | Convert { operand, .. }
        | IsType { operand, .. }
        | Unary { operand, .. } => {
            vec![Operand::Value(operand)]
        }
        Await(awaited) => vec![Operand::Value(&mut awaited.operand)],
        Binary { left, right, .. } => vec![Operand::Value(left), Operand::Value(right)],
        Assign { target, value } | RefAssign { target, value } => {
            vec![Operand::Variable(target), Operand::Value(value)]
        }
        ArrayElement { array, indices } => std::iter::once(&mut **array).chain(indices).map(Operand::Value).collect(),
        NewArray { sizes, elements } => {
            sizes.iter_mut().chain(elements.iter_mut().flatten()).map(Operand::Value).collect()
        }
        Call(call) => {
            let receiver = call.receiver.iter_mut().map(Operand::Receiver);
            receiver.chain(call.arguments.iter_mut().map(Operand::Argument)).collect()
        }
        New { arguments, .. } => arguments.iter_mut().map(Operand::Argument).collect(),
        PointerCall { pointer, arguments } => {
            std::iter::once(Operand::Value(pointer)).chain(arguments.iter_mut().map(Operand::Argument)).collect()
        }
        _ => Vec::new(),
    }
}
