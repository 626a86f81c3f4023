//! Makes the nodes that the passes put into the tree. Everything made here is already lowered.

mod library;
mod steps;
mod symbols;

use std::cell::{Cell, RefCell};

use rclr_semantics::bound::*;
use rclr_semantics::{Compilation, Constant, FieldRef, MethodRef, RefKind, SpecialType, TypeId};
use rclr_syntax::{Diagnostic, Name, Span};

pub(crate) use steps::Steps;
pub(crate) use symbols::{NewMethod, NewType};

/// A node factory for one body. Its methods take `&self`, so that calls of them nest as the code that they make does.
pub(crate) struct Make<'c> {
    pub cx: &'c Compilation,
    pub tables: RefCell<Tables>,
    /// The source that new nodes stand for.
    span: Cell<Span>,
}

impl<'c> Make<'c> {
    pub fn new(cx: &'c Compilation, tables: Tables, span: Span) -> Self {
        Make { cx, tables: RefCell::new(tables), span: Cell::new(span) }
    }

    pub fn span(&self) -> Span {
        self.span.get()
    }

    /// Gives `span` to the nodes that `work` makes.
    pub fn at<R>(&self, span: Span, work: impl FnOnce() -> R) -> R {
        let outer = self.span.replace(span);
        let result = with_stack(work);
        self.span.set(outer);
        result
    }

    /// Reports a construct that cannot be lowered, and stands in for it.
    pub fn unsupported(&self, what: &str) -> Expr {
        self.cx.report(Diagnostic::unsupported(self.span(), what));
        self.expr(ExprKind::Error(Vec::new()), TypeId::ERROR)
    }

    // ---- Locals and labels ----

    pub fn add_local(&self, name: &str, ty: TypeId, kind: LocalKind, ref_kind: RefKind) -> LocalId {
        self.tables.borrow_mut().add_local(Local { ref_kind, ..Local::new(Name::new(name), ty, kind, self.span()) })
    }

    pub fn temporary(&self, name: &str, ty: TypeId) -> LocalId {
        self.add_local(name, ty, LocalKind::Temporary, RefKind::None)
    }

    pub fn info(&self, local: LocalId) -> Local {
        self.tables.borrow()[local].clone()
    }

    pub fn new_label(&self, purpose: &str) -> LabelId {
        self.tables.borrow_mut().new_label(purpose)
    }

    // ---- Leaves ----

    pub fn expr(&self, kind: ExprKind, ty: TypeId) -> Expr {
        Expr::new(kind, ty, self.span())
    }

    pub fn local(&self, local: LocalId) -> Expr {
        Expr::local(local, self.tables.borrow()[local].ty, self.span())
    }

    pub fn int(&self, value: i32) -> Expr {
        Expr::literal(Constant::I32(value), self.cx.int(), self.span())
    }

    /// A literal of an integer, `char` or enum type that can hold `value`.
    pub fn integer(&self, value: i128, ty: TypeId) -> Expr {
        match self.primitive(ty).and_then(|special| Constant::integer(special, value)) {
            Some(constant) => Expr::literal(constant, ty, self.span()),
            None => self.numeric(self.int(value as i32), ty),
        }
    }

    pub fn bool(&self, value: bool) -> Expr {
        Expr::literal(Constant::Bool(value), self.cx.bool(), self.span())
    }

    pub fn string(&self, text: &str) -> Expr {
        Expr::literal(Constant::string(text), self.cx.string(), self.span())
    }

    pub fn null(&self, ty: TypeId) -> Expr {
        Expr::literal(Constant::Null, ty, self.span())
    }

    pub fn default(&self, ty: TypeId) -> Expr {
        self.expr(ExprKind::Default, ty)
    }

    /// The value of an expression that has none.
    pub fn nothing(&self) -> Expr {
        self.default(self.cx.void())
    }

    pub fn size_of(&self, ty: TypeId) -> Expr {
        match self.primitive(ty).and_then(SpecialType::size) {
            Some(size) => self.int(size as i32),
            None => self.expr(ExprKind::SizeOf(ty), self.cx.int()),
        }
    }

    /// The special type that `ty` is, or that underlies it if it is an enum.
    pub fn primitive(&self, ty: TypeId) -> Option<SpecialType> {
        self.cx.special_type(self.cx.strip_enum(ty))
    }

    // ---- Members and arrays ----

    pub fn field(&self, receiver: Option<Expr>, field: FieldRef) -> Expr {
        Expr::field(receiver, field, self.cx.field_type(field), self.span())
    }

    /// Passes each value in the way that its parameter asks for.
    pub fn arguments(&self, method: MethodRef, values: impl IntoIterator<Item = Expr>) -> Vec<Argument> {
        let params = &self.cx.method_signature(method.def).params;
        let passing = |kind: RefKind| if kind.is_readonly() { RefKind::In } else { kind };
        let mut arguments = Vec::with_capacity(params.len());
        for (value, param) in values.into_iter().zip(params) {
            arguments.push(Argument { value, ref_kind: passing(param.ref_kind), parameter: arguments.len() });
        }
        arguments
    }

    pub fn call(&self, receiver: Option<Expr>, method: MethodRef, values: impl IntoIterator<Item = Expr>) -> Expr {
        self.dispatch(receiver, method, self.arguments(method, values), Dispatch::Normal)
    }

    pub fn dispatch(
        &self,
        receiver: Option<Expr>,
        method: MethodRef,
        arguments: Vec<Argument>,
        dispatch: Dispatch,
    ) -> Expr {
        let call = Call { receiver, method, arguments, dispatch };
        self.expr(ExprKind::Call(Box::new(call)), self.cx.signature(method).return_type)
    }

    pub fn construct(&self, constructor: MethodRef, values: impl IntoIterator<Item = Expr>) -> Expr {
        self.expr(ExprKind::New { constructor, arguments: self.arguments(constructor, values) }, constructor.owner)
    }

    pub fn array(&self, element: TypeId, elements: Vec<Expr>) -> Expr {
        let sizes = vec![self.int(elements.len() as i32)];
        self.expr(ExprKind::NewArray { sizes, elements: Some(elements) }, self.cx.array_of(element))
    }

    pub fn element(&self, array: Expr, indices: Vec<Expr>) -> Expr {
        let ty = self.cx.array_element(array.ty).unwrap_or(TypeId::ERROR);
        self.expr(ExprKind::ArrayElement { array: Box::new(array), indices }, ty)
    }

    pub fn array_length(&self, array: Expr) -> Expr {
        self.expr(ExprKind::ArrayLength(Box::new(array)), self.cx.int())
    }

    pub fn tuple_element(&self, tuple: Expr, index: usize) -> Expr {
        match self.cx.tuple_element_path(tuple.ty, index) {
            Some(path) => path.into_iter().fold(tuple, |holder, field| self.field(Some(holder), field)),
            None => self.unsupported("a tuple type without the usual fields"),
        }
    }

    // ---- Operators and conversions ----

    pub fn binary(&self, op: BinaryOp, left: Expr, right: Expr) -> Expr {
        self.arithmetic(op, left, right, false)
    }

    pub fn arithmetic(&self, op: BinaryOp, left: Expr, right: Expr, is_checked: bool) -> Expr {
        let ty = if op.is_comparison() { self.cx.bool() } else { left.ty };
        let operator = Operator { is_checked, ..Operator::PRIMITIVE };
        self.expr(ExprKind::Binary { op, operator, left: Box::new(left), right: Box::new(right) }, ty)
    }

    pub fn not(&self, mut operand: Expr) -> Expr {
        match &mut operand.kind {
            ExprKind::Unary { op: UnaryOp::Not, operand, .. } => return operand.take(),
            ExprKind::Binary { op: op @ BinaryOp::Equal, .. } => *op = BinaryOp::NotEqual,
            ExprKind::Binary { op: op @ BinaryOp::NotEqual, .. } => *op = BinaryOp::Equal,
            _ => {
                let (operator, operand) = (Operator::PRIMITIVE, Box::new(operand));
                return self.expr(ExprKind::Unary { op: UnaryOp::Not, operator, operand }, self.cx.bool());
            }
        }
        operand
    }

    /// `variable = variable + amount`
    pub fn increase(&self, variable: &Expr, amount: Expr) -> Expr {
        variable.clone().assign(self.binary(BinaryOp::Add, variable.clone(), amount))
    }

    pub fn numeric(&self, value: Expr, ty: TypeId) -> Expr {
        self.checked_numeric(value, ty, false)
    }

    pub fn checked_numeric(&self, value: Expr, ty: TypeId, is_checked: bool) -> Expr {
        if value.ty == ty {
            return value;
        }
        let (operand, conversion) = (Box::new(value), Conversion::Numeric);
        self.expr(ExprKind::Convert { operand, conversion, is_checked, is_explicit: false }, ty)
    }

    /// The value as a reference: boxed, unless it already is one.
    pub fn boxed(&self, value: Expr) -> Expr {
        let needs_box = self.cx.is_value_type(value.ty) || self.cx.is_type_param(value.ty);
        if needs_box { value.convert(Conversion::Box, self.cx.object()) } else { value }
    }

    /// Converts to a class or an interface that the value is known to have.
    pub fn upcast(&self, value: Expr, ty: TypeId) -> Expr {
        let needs_box = self.cx.is_value_type(value.ty) || self.cx.is_type_param(value.ty);
        match value.ty == ty {
            true => value,
            false => value.convert(if needs_box { Conversion::Box } else { Conversion::Upcast }, ty),
        }
    }

    /// Converts, with a test at run time, to any type.
    pub fn downcast(&self, value: Expr, ty: TypeId) -> Expr {
        let needs_unbox = self.cx.is_value_type(ty) || self.cx.is_type_param(ty);
        self.boxed(value).convert(if needs_unbox { Conversion::Unbox } else { Conversion::Downcast }, ty)
    }

    pub fn is_type(&self, value: Expr, tested: TypeId) -> Expr {
        self.expr(ExprKind::IsType { operand: Box::new(self.boxed(value)), tested }, self.cx.bool())
    }

    pub fn try_cast(&self, value: Expr, ty: TypeId) -> Expr {
        self.expr(ExprKind::As(Box::new(self.boxed(value))), ty)
    }

    /// Whether a reference, a pointer or a `T?` is not null.
    pub fn is_present(&self, value: Expr) -> Expr {
        if self.cx.is_nullable(value.ty) {
            return self.known(crate::Known::HasValue, [value]);
        }
        let value = self.boxed(value);
        let null = if self.cx.is_reference_type(value.ty) { self.null(value.ty) } else { self.default(value.ty) };
        self.binary(BinaryOp::NotEqual, value, null)
    }

    /// The `T` in a `T?` that is known not to be null. Any other value is returned as it is.
    pub fn present_value(&self, value: Expr) -> Expr {
        if self.cx.is_nullable(value.ty) { self.known(crate::Known::ValueOrDefault, [value]) } else { value }
    }

    /// Makes a `T?` of the value, if `ty` is one and the value is not.
    pub fn wrap(&self, value: Expr, ty: TypeId) -> Expr {
        let needs_wrap = self.cx.is_nullable(ty) && !self.cx.is_nullable(value.ty);
        if needs_wrap { self.known_in(ty, crate::Known::NewNullable, &[], [value]) } else { value }
    }

    // ---- Statements ----

    pub fn stmt(&self, kind: StmtKind) -> Stmt {
        Stmt::new(kind, self.span())
    }

    pub fn block(&self, locals: Vec<LocalId>, statements: Vec<Stmt>) -> Stmt {
        Stmt::block(locals, statements, self.span())
    }

    /// Evaluates `expr` and drops its value.
    pub fn run(&self, expr: Expr) -> Stmt {
        match expr.kind {
            ExprKind::Sequence { locals, mut statements, value } => {
                statements.push(self.run(*value));
                self.block(locals, statements)
            }
            ExprKind::Default | ExprKind::Literal | ExprKind::Local(_) => Stmt::empty(self.span()),
            _ => self.stmt(StmtKind::Expr(expr)),
        }
    }

    pub fn set(&self, target: Expr, value: Expr) -> Stmt {
        self.run(target.assign(value))
    }

    pub fn label(&self, label: LabelId) -> Stmt {
        self.stmt(StmtKind::Label(label))
    }

    pub fn goto(&self, label: LabelId) -> Stmt {
        self.stmt(StmtKind::Goto(label))
    }

    pub fn goto_if(&self, condition: Expr, when: bool, target: LabelId) -> Stmt {
        self.stmt(StmtKind::GotoIf { condition, when, target })
    }

    /// Jumps to the label of the value's case, or else goes on.
    pub fn jump_table(&self, value: Expr, mut cases: Vec<(i128, LabelId)>) -> Stmt {
        if cases.is_empty() {
            return Stmt::empty(self.span());
        }
        cases.sort_unstable();
        let default = self.new_label("default");
        self.block(Vec::new(), vec![self.stmt(StmtKind::Dispatch { value, cases, default }), self.label(default)])
    }

    pub fn when(&self, condition: Expr, then: Vec<Stmt>) -> Stmt {
        self.stmt(StmtKind::If { condition, then: Box::new(self.block(Vec::new(), then)), otherwise: None })
    }

    pub fn either(&self, condition: Expr, then: Vec<Stmt>, otherwise: Vec<Stmt>) -> Stmt {
        let [then, otherwise] = [then, otherwise].map(|branch| Box::new(self.block(Vec::new(), branch)));
        self.stmt(StmtKind::If { condition, then, otherwise: Some(otherwise) })
    }

    /// `for (; condition; steps) body`
    pub fn repeat(&self, condition: Expr, steps: Vec<Stmt>, body: Stmt, exits: LoopExits) -> Stmt {
        let LoopExits { break_label, continue_label } = exits;
        let (locals, condition) = (Vec::new(), Some(condition));
        let repeat = Loop { locals, condition, tests_first: true, body, steps, break_label, continue_label };
        self.stmt(StmtKind::Loop(Box::new(repeat)))
    }

    pub fn loop_exits(&self) -> LoopExits {
        LoopExits { break_label: self.new_label("break"), continue_label: self.new_label("continue") }
    }

    /// Moves a loop's locals, condition and steps into its body, where statements can be put around them.
    pub fn open_loop(&self, repeat: &mut Loop) {
        let continue_label = std::mem::replace(&mut repeat.continue_label, self.new_label("continue"));
        let mut statements = vec![repeat.body.take(), self.label(continue_label)];
        statements.append(&mut repeat.steps);
        if let Some(condition) = repeat.condition.take() {
            let test = self.at(condition.span, || self.goto_if(condition, false, repeat.break_label));
            statements.insert(if repeat.tests_first { 0 } else { statements.len() }, test);
        }
        repeat.body = self.block(std::mem::take(&mut repeat.locals), statements);
    }

    pub fn try_finally(&self, body: Stmt, finally: Stmt) -> Stmt {
        self.stmt(StmtKind::Try(Box::new(Try { body, catches: Vec::new(), finally: Some(finally) })))
    }

    /// `try body catch (T variable) handler`, where `T` is the variable's type.
    pub fn try_catch(&self, body: Stmt, variable: LocalId, handler: Stmt) -> Stmt {
        let catch = Catch {
            exception_type: Some(self.info(variable).ty),
            variable: Some(variable),
            locals: vec![variable],
            filter: None,
            body: handler,
            span: self.span(),
        };
        self.stmt(StmtKind::Try(Box::new(Try { body, catches: vec![catch], finally: None })))
    }

    /// Makes a `catch` receive its exception in a new temporary, and returns the assignment to its old variable.
    pub fn redirect_exception(&self, catch: &mut Catch) -> Option<Stmt> {
        let variable = self.local(catch.variable?);
        let caught = self.temporary("caught", variable.ty);
        catch.variable = Some(caught);
        catch.locals.push(caught);
        Some(self.set(variable, self.local(caught)))
    }

    /// Makes the statements run first when a `catch` is tried: before its filter, if it has one.
    pub fn begin_catch_with(&self, catch: &mut Catch, mut statements: Vec<Stmt>) {
        if let Some(filter) = &mut catch.filter {
            *filter = Expr::sequence(Vec::new(), statements, filter.take());
        } else if !statements.is_empty() {
            statements.push(catch.body.take());
            catch.body = self.block(Vec::new(), statements);
        }
    }

    pub fn give(&self, value: Expr) -> Stmt {
        self.stmt(StmtKind::Return(Some(value)))
    }

    /// Returns what the call returns, if anything.
    pub fn give_result(&self, call: Expr) -> Stmt {
        if self.cx.is_void(call.ty) { self.run(call) } else { self.give(call) }
    }

    pub fn throw(&self, exception: Expr) -> Stmt {
        self.stmt(StmtKind::Throw(Some(exception)))
    }
}

/// Where `break` and `continue` go.
#[derive(Clone, Copy)]
pub(crate) struct LoopExits {
    pub break_label: LabelId,
    pub continue_label: LabelId,
}
