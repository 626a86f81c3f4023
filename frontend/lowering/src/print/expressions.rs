//! Expressions, with no more parentheses than they need.

use rclr_semantics::bound::*;
use rclr_semantics::{Constant, SpecialType, TypeId};

use super::statements::CodePrinter;
use super::{Lines, Printer, commas};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Precedence {
    Assignment,
    Conditional,
    LogicalOr,
    LogicalAnd,
    Or,
    Xor,
    And,
    Equality,
    Relational,
    Shift,
    Additive,
    Multiplicative,
    Unary,
    Primary,
}

/// A printed expression, and how tightly it holds together.
pub(super) struct Text {
    pub text: String,
    pub precedence: Precedence,
}

impl Text {
    pub fn primary(text: String) -> Text {
        Text { text, precedence: Precedence::Primary }
    }

    /// The text as an operand that must have at least this precedence.
    pub fn at(self, least: Precedence) -> String {
        if self.precedence < least { format!("({})", self.text) } else { self.text }
    }

    pub fn prefixed(self, symbol: &str) -> Text {
        // `- -x` must not become `--x`.
        let least = if self.text.starts_with(['-', '+', '&']) { Precedence::Primary } else { Precedence::Unary };
        Text { text: symbol.to_owned() + &self.at(least), precedence: Precedence::Unary }
    }

    pub fn infix(self, (symbol, precedence): (&str, Precedence), right: Text) -> Text {
        let right = if right.precedence <= precedence { format!("({})", right.text) } else { right.text };
        Text { text: self.at(precedence) + " " + symbol + " " + &right, precedence }
    }

    pub fn assigned(self, symbol: &str, value: &str) -> Text {
        Text { text: format!("{} {symbol} {value}", self.at(Precedence::Unary)), precedence: Precedence::Assignment }
    }

    pub fn dot(self, member: &str) -> Text {
        Text::primary(self.at(Precedence::Primary) + "." + member)
    }
}

pub(super) fn binary_symbol(op: BinaryOp) -> (&'static str, Precedence) {
    use Precedence::*;
    match op {
        BinaryOp::Add => ("+", Additive),
        BinaryOp::Subtract => ("-", Additive),
        BinaryOp::Multiply => ("*", Multiplicative),
        BinaryOp::Divide => ("/", Multiplicative),
        BinaryOp::Remainder => ("%", Multiplicative),
        BinaryOp::And => ("&", And),
        BinaryOp::Or => ("|", Or),
        BinaryOp::Xor => ("^", Xor),
        BinaryOp::ShiftLeft => ("<<", Shift),
        BinaryOp::ShiftRight => (">>", Shift),
        BinaryOp::UnsignedShiftRight => (">>>", Shift),
        BinaryOp::Equal => ("==", Equality),
        BinaryOp::NotEqual => ("!=", Equality),
        BinaryOp::Less => ("<", Relational),
        BinaryOp::LessOrEqual => ("<=", Relational),
        BinaryOp::Greater => (">", Relational),
        BinaryOp::GreaterOrEqual => (">=", Relational),
    }
}

impl Printer<'_> {
    pub(super) fn cast(&self, operand: Text, ty: TypeId) -> Text {
        // After a parenthesised name, `*`, `&`, `+` and `-` would be read as binary operators.
        let least =
            if operand.text.starts_with(['-', '+', '&', '*']) { Precedence::Primary } else { Precedence::Unary };
        Text { text: format!("({}){}", self.ty(ty), operand.at(least)), precedence: Precedence::Unary }
    }
}

impl CodePrinter<'_> {
    pub(super) fn text(&self, expr: &Expr) -> String {
        self.expr(expr).text
    }

    pub(super) fn list(&self, exprs: &[Expr]) -> String {
        commas(exprs.iter().map(|expr| self.text(expr)))
    }

    pub(super) fn expr(&self, expr: &Expr) -> Text {
        use ExprKind::*;
        let (printer, ty) = (self.printer, expr.ty);
        let applied = |keyword: &str, operand: TypeId| Text::primary(format!("{keyword}({})", printer.ty(operand)));
        let tested = |operand: &Expr, keyword, ty| {
            self.expr(operand).infix((keyword, Precedence::Relational), Text::primary(printer.ty(ty)))
        };
        with_stack(|| match &expr.kind {
            Literal => {
                expr.constant.as_ref().map_or_else(|| applied("default", ty), |value| printer.constant(value, ty))
            }
            Default => applied("default", ty),
            Local(local) => Text::primary(self.local_name(*local)),
            This => Text::primary("this".to_owned()),
            Field { receiver, field } => {
                self.receiver(receiver.as_deref(), field.owner, Dispatch::Normal).dot(&printer.field_name(field.def))
            }
            ArrayElement { array, indices } => {
                Text::primary(format!("{}[{}]", self.array_operand(array), self.list(indices)))
            }
            ArrayLength(array) => self.expr(array).dot("Length"),
            NewArray { sizes, elements } => self.new_array(ty, sizes, elements.as_deref()),
            Call(call) => self.call(call, expr),
            New { arguments, .. } => Text::primary(format!("new {}({})", printer.ty(ty), self.arguments(arguments))),
            NewDelegate { receiver, method, dispatch } | MethodGroup { receiver, method, dispatch } => {
                self.delegate(receiver.as_deref(), *method, *dispatch, expr)
            }
            Convert { operand, conversion, is_checked, .. } => self.conversion(operand, conversion, *is_checked, ty),
            IsType { operand, tested: wanted } => tested(operand, "is", printer.cx.strip_nullable(*wanted)),
            As(operand) if printer.cx.is_nullable(ty) => Text::primary(format!("({})", tested(operand, "as", ty).text)),
            As(operand) => tested(operand, "as", ty),
            Unary { op: UnaryOp::Not, operand, .. } => self.expr(operand).prefixed("!"),
            Unary { op: UnaryOp::Complement, operand, .. } => self.expr(operand).prefixed("~"),
            Unary { operator, operand, .. } => {
                self.overflowing(operator.is_checked, || self.expr(operand).prefixed("-"))
            }
            Binary { op, operator, left, right } => self.binary(*op, operator.is_checked, left, right),
            Logical { op: LogicalOp::And, left, right } => {
                self.expr(left).infix(("&&", Precedence::LogicalAnd), self.expr(right))
            }
            Logical { left, right, .. } => self.expr(left).infix(("||", Precedence::LogicalOr), self.expr(right)),
            Conditional { condition, then, otherwise, is_ref } => {
                self.conditional(condition, [then, otherwise], *is_ref)
            }
            Assign { target, value } => self.expr(target).assigned("=", &self.text(value)),
            RefAssign { target, value } => self.expr(target).assigned("= ref", &self.text(value)),
            Sequence { locals, statements, value } => self.sequence(locals, statements, value),
            Throw(exception) => {
                Text { text: format!("throw {}", self.text(exception)), precedence: Precedence::Conditional }
            }
            AddressOf(variable) => match variable.kind {
                Local(local) if self.is_fixed_pointer(local) => self.expr(variable),
                // The address of a fixed-size buffer is that of its first element.
                _ if self.cx.pointee(ty) != Some(variable.ty) => printer.cast(self.expr(variable).prefixed("&"), ty),
                _ => self.expr(variable).prefixed("&"),
            },
            Indirection(pointer) => self.expr(pointer).prefixed("*"),
            MakeReference(variable) => Text::primary(format!("__makeref({})", self.text(variable))),
            Referenced(reference) => Text::primary(format!("__refvalue({}, {})", self.text(reference), printer.ty(ty))),
            TypeToken(named) => applied("typeof", *named).dot("TypeHandle"),
            SizeOf(measured) => applied("sizeof", *measured),
            StackAlloc(bytes) => {
                Text::primary(format!("stackalloc byte[{}]", printer.cast(self.expr(bytes), printer.cx.int()).text))
            }
            FunctionAddress { method, constrained_to } => {
                let dispatch = constrained_to.map_or(Dispatch::Normal, Dispatch::Constrained);
                printer.cast(self.method(None, *method, dispatch).prefixed("&"), ty)
            }
            PointerCall { pointer, arguments } => self.invocation(self.expr(pointer), arguments),
            ConstantSpan(bytes) => self.constant_span(bytes, ty),
            Lambda(function) => self.lambda(function, ty),
            Await(awaited) => self.expr(&awaited.operand).prefixed("await "),
            _ => {
                printer.inexpressible(expr.span, "an async iterator that is only partly lowered");
                Text::primary("<>w__disposeMode".to_owned())
            }
        })
    }

    /// `new int[2][0]` would be a jagged array.
    fn array_operand(&self, array: &Expr) -> String {
        let text = self.expr(array).at(Precedence::Primary);
        if matches!(array.kind, ExprKind::NewArray { .. }) { format!("({text})") } else { text }
    }

    fn new_array(&self, ty: TypeId, sizes: &[Expr], elements: Option<&[Expr]>) -> Text {
        let (element, inner_ranks) = self.printer.array_ranks(self.cx.array_element(ty).unwrap_or(TypeId::ERROR));
        let lengths: Vec<usize> = sizes
            .iter()
            .map(|size| size.constant.as_ref().and_then(|it| it.as_integer()).unwrap_or(0) as usize)
            .collect();
        let rows = elements.map_or(String::new(), |elements| format!(" {}", self.rows(elements, &lengths)));
        Text::primary(format!("new {element}[{}]{inner_ranks}{rows}", self.list(sizes)))
    }

    fn rows(&self, elements: &[Expr], lengths: &[usize]) -> String {
        let [count, inner @ ..] = lengths else { return self.list(elements) };
        let row_length = elements.len().checked_div(*count).unwrap_or(0);
        format!(
            "{{ {} }}",
            commas((0..*count).map(|row| self.rows(&elements[row * row_length..][..row_length], inner)))
        )
    }

    fn constant_span(&self, bytes: &[u8], ty: TypeId) -> Text {
        let element = self.cx.span_element(ty).unwrap_or(TypeId::ERROR);
        let special = self.make.primitive(element).unwrap_or(SpecialType::Byte);
        let values = bytes
            .chunks(special.size().unwrap_or(1) as usize)
            .filter_map(|it| self.printer.constant_from_bytes(it, special));
        let values = commas(values.map(|value| self.printer.constant(&value, element).text));
        self.printer.cast(Text::primary(format!("[{values}]")), ty)
    }

    fn conversion(&self, operand: &Expr, conversion: &Conversion, is_checked: bool, ty: TypeId) -> Text {
        let printer = self.printer;
        match conversion {
            Conversion::Identity | Conversion::Upcast if !printer.runnable => self.expr(operand),
            Conversion::Numeric if !is_checked && operand.constant.is_some() && printer.runnable => {
                Text::primary(format!("unchecked({})", printer.cast(self.expr(operand), ty).text))
            }
            Conversion::Numeric => self.overflowing(is_checked, || printer.cast(self.expr(operand), ty)),
            // Going through `object` rules out a user-defined conversion, and the compiler's doubts.
            Conversion::Unbox | Conversion::Downcast if printer.runnable && operand.ty != self.cx.object() => {
                printer.cast(printer.cast(self.expr(operand), self.cx.object()), ty)
            }
            _ => printer.cast(self.expr(operand), ty),
        }
    }

    /// Prints an operation that may overflow, inside `checked` or `unchecked` if the text around it is the other.
    pub(super) fn overflowing(&self, is_checked: bool, print: impl FnOnce() -> Text) -> Text {
        let outer = self.is_checked.replace(is_checked);
        let text = print();
        self.is_checked.set(outer);
        match (outer, is_checked) {
            (false, true) => Text::primary(format!("checked({})", text.text)),
            (true, false) => Text::primary(format!("unchecked({})", text.text)),
            _ => text,
        }
    }

    fn binary(&self, op: BinaryOp, is_checked: bool, left: &Expr, right: &Expr) -> Text {
        let (printer, cx) = (self.printer, self.cx);
        let plain = || self.expr(left).infix(binary_symbol(op), self.expr(right));
        if op.is_equality() && cx.is_reference_type(left.ty) {
            let has_operator =
                cx.self_and_bases(left.ty).any(|class| cx.methods_named(class, "op_Equality").next().is_some());
            let is_null = matches!(right.constant, Some(Constant::Null));
            let left = if has_operator && (printer.runnable || !is_null) {
                printer.cast(self.expr(left), cx.object())
            } else {
                self.expr(left)
            };
            return left
                .infix(binary_symbol(op), if is_null { Text::primary("null".to_owned()) } else { self.expr(right) });
        }
        if !matches!(op, BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply) {
            return plain();
        }
        if cx.is_pointer(left.ty) {
            let bytes = printer.cast(self.expr(left), cx.pointer_to(cx.special(SpecialType::Byte)));
            return printer.cast(self.overflowing(false, || bytes.infix(binary_symbol(op), self.expr(right))), left.ty);
        }
        // C# checks arithmetic on two constants even where it checks nothing else.
        if printer.runnable && !is_checked && left.constant.is_some() && right.constant.is_some() {
            return Text::primary(format!("unchecked({})", plain().text));
        }
        self.overflowing(is_checked, plain)
    }

    fn conditional(&self, condition: &Expr, branches: [&Expr; 2], is_ref: bool) -> Text {
        let [then, otherwise] = branches
            .map(|branch| if is_ref { "ref " } else { "" }.to_owned() + &self.expr(branch).at(Precedence::Conditional));
        let text = format!("{} ? {then} : {otherwise}", self.expr(condition).at(Precedence::LogicalOr));
        if is_ref { Text::primary(format!("({text})")) } else { Text { text, precedence: Precedence::Conditional } }
    }

    /// Statements where C# allows only an expression, as in a filter: a lambda that is called at once.
    fn sequence(&self, locals: &[LocalId], statements: &[Stmt], value: &Expr) -> Text {
        let statements = statements.iter().cloned().chain([self.make.give(value.clone())]).collect();
        let mut function = Function::without_parameters(value.ty, Stmt::block(locals.to_vec(), statements, value.span));
        self.prepare(&mut function);
        let func = if self.printer.runnable { "global::System.Func" } else { "Func" };
        Text::primary(format!("new {func}<{}>({})()", self.printer.ty(value.ty), self.anonymous_function(&function)))
    }

    fn lambda(&self, function: &Function, ty: TypeId) -> Text {
        Text::primary(format!("new {}({})", self.printer.ty(ty), self.anonymous_function(function)))
    }

    fn anonymous_function(&self, function: &Function) -> String {
        let parameters = commas(function.parameters.iter().map(|&local| self.declaration(local)));
        let mut out = Lines::default();
        out.line(&format!("{}({parameters}) =>", if function.is_async { "async " } else { "" }));
        self.function_body(&mut out, function);
        out.text.trim_end().to_owned()
    }
}
