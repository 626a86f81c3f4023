//! Calls. C# cannot call an accessor or an operator by name, so those go back to their own syntax.

use rclr_semantics::bound::*;
use rclr_semantics::{Member, MethodKind, MethodRef, RefKind, TypeId};

use super::commas;
use super::expressions::{Precedence, Text, binary_symbol};
use super::statements::CodePrinter;

/// The name of a runnable listing's copy of `operator false`.
pub(super) const FALSE_TEST: &str = "__IsFalse";

/// How an operator method is written.
pub(super) enum OperatorForm {
    Conversion {
        keyword: &'static str,
    },
    Prefix(&'static str),
    Infix((&'static str, Precedence)),
    /// `+=` and its kin, as instance operators.
    Compound(String),
}

/// The form of the operator with this metadata name, and whether it is the `checked` one.
pub(super) fn operator_form(name: &str) -> Option<(OperatorForm, bool)> {
    use BinaryOp::*;
    let stem = name.strip_prefix("op_")?;
    let (stem, is_checked) = stem.strip_prefix("Checked").map_or((stem, false), |stem| (stem, true));
    let (stem, assigns) = stem.strip_suffix("Assignment").map_or((stem, false), |stem| (stem, true));
    let arithmetic =
        [Add, Subtract, Multiply, Divide, Remainder, And, Or, Xor, ShiftLeft, ShiftRight, UnsignedShiftRight];
    let mut binary = arithmetic.into_iter().chain([Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual]);
    let form = match stem {
        "Implicit" => OperatorForm::Conversion { keyword: "implicit" },
        "Explicit" => OperatorForm::Conversion { keyword: "explicit" },
        "UnaryPlus" => OperatorForm::Prefix("+"),
        "UnaryNegation" => OperatorForm::Prefix("-"),
        "LogicalNot" => OperatorForm::Prefix("!"),
        "OnesComplement" => OperatorForm::Prefix("~"),
        "Increment" => OperatorForm::Prefix("++"),
        "Decrement" => OperatorForm::Prefix("--"),
        "True" => OperatorForm::Prefix("true"),
        "False" => OperatorForm::Prefix("false"),
        "Multiplication" => OperatorForm::Compound("*=".to_owned()),
        _ => match binary_symbol(binary.find(|&op| crate::local::operator_name(op).strip_prefix("op_") == Some(stem))?)
        {
            (symbol, _) if assigns => OperatorForm::Compound(format!("{symbol}=")),
            symbol => OperatorForm::Infix(symbol),
        },
    };
    Some((form, is_checked))
}

impl CodePrinter<'_> {
    pub(super) fn arguments(&self, arguments: &[Argument]) -> String {
        commas(arguments.iter().map(|Argument { value, ref_kind, .. }| {
            let is_variable =
                matches!(value.kind, ExprKind::Local(_) | ExprKind::Field { .. } | ExprKind::ArrayElement { .. })
                    || self.make.reference_kind(value).is_by_ref();
            let modifier = match ref_kind.is_readonly() {
                true => {
                    if is_variable {
                        RefKind::In
                    } else {
                        RefKind::None
                    }
                }
                false => *ref_kind,
            };
            modifier.prefix().to_owned() + &self.text(value)
        }))
    }

    pub(super) fn invocation(&self, callee: Text, arguments: &[Argument]) -> Text {
        Text::primary(format!("{}({})", callee.at(Precedence::Primary), self.arguments(arguments)))
    }

    /// What comes before the dot, for a member of `owner`.
    pub(super) fn receiver(&self, receiver: Option<&Expr>, owner: TypeId, dispatch: Dispatch) -> Text {
        let (printer, cx) = (self.printer, self.cx);
        match (receiver, dispatch) {
            (None, Dispatch::Constrained(ty)) => Text::primary(printer.ty(ty)),
            (None, _) => Text::primary(printer.ty(owner)),
            (Some(Expr { kind: ExprKind::This, .. }), Dispatch::Direct) => Text::primary("base".to_owned()),
            (Some(receiver), Dispatch::Direct) => {
                printer.inexpressible(receiver.span, "`base` inside a closure, an iterator or an async method");
                self.expr(receiver).dot("base")
            }
            (Some(receiver), _) => {
                let needs_cast = cx.is_interface(owner) && receiver.ty != owner && cx.is_reference_type(receiver.ty);
                if needs_cast && printer.runnable {
                    printer.cast(self.expr(receiver), owner)
                } else {
                    self.expr(receiver)
                }
            }
        }
    }

    /// As `receiver`. A struct's explicit implementation can be reached only through a box.
    fn method_receiver(&self, receiver: Option<&Expr>, method: MethodRef, dispatch: Dispatch) -> Text {
        let cx = self.cx;
        let is_hidden = receiver.is_some_and(|receiver| {
            let implementation = || cx.find_implementation(receiver.ty, method);
            cx.is_struct(receiver.ty)
                && cx.is_interface(method.owner)
                && implementation()
                    .is_none_or(|it| it.owner != receiver.ty || cx.header(it.def).name != cx.header(method.def).name)
        });
        let text = self.receiver(receiver, method.owner, dispatch);
        if is_hidden { self.printer.cast(text, method.owner) } else { text }
    }

    pub(super) fn method(&self, receiver: Option<&Expr>, method: MethodRef, dispatch: Dispatch) -> Text {
        let name = self.printer.method_name(method.def) + &self.printer.type_args(&method.type_args);
        match self.cx.method(method.def).kind {
            MethodKind::LocalFunction => Text::primary(name),
            _ => self.method_receiver(receiver, method, dispatch).dot(&name),
        }
    }

    pub(super) fn delegate(
        &self,
        receiver: Option<&Expr>,
        method: MethodRef,
        dispatch: Dispatch,
        delegate: &Expr,
    ) -> Text {
        // C# boxes the receiver by itself.
        let receiver = receiver.map(|receiver| match &receiver.kind {
            ExprKind::Convert { operand, conversion: Conversion::Box, .. } => operand,
            _ => receiver,
        });
        Text::primary(format!("new {}({})", self.printer.ty(delegate.ty), self.method(receiver, method, dispatch).text))
    }

    pub(super) fn call(&self, call: &Call, expr: &Expr) -> Text {
        let definition = self.cx.method(call.method.def);
        if let [Argument { value: Expr { kind: ExprKind::TypeToken(ty), .. }, .. }] = call.arguments.as_slice() {
            return Text::primary(format!("typeof({})", self.printer.ty(*ty)));
        }
        if let Some(member) = definition.associated.get() {
            return self.accessor_call(call, member, definition.kind);
        }
        match (definition.kind, operator_form(&definition.header.name)) {
            (MethodKind::Operator, Some((form, is_checked))) => {
                self.overflowing(is_checked, || self.operator_call(call, form, expr))
            }
            (MethodKind::Constructor, _) => {
                let is_own = self.owner == self.cx.def_of(call.method.owner);
                self.invocation(Text::primary(if is_own { "this" } else { "base" }.to_owned()), &call.arguments)
            }
            _ => self.invocation(self.method(call.receiver.as_ref(), call.method, call.dispatch), &call.arguments),
        }
    }

    fn accessor_call(&self, call: &Call, member: Member, kind: MethodKind) -> Text {
        let receiver = self.method_receiver(call.receiver.as_ref(), call.method, call.dispatch);
        let (indices, value) = call.arguments.split_at(call.arguments.len() - usize::from(kind != MethodKind::Getter));
        let target = match indices.is_empty() {
            true => receiver.dot(&self.printer.member_name(member)),
            false => Text::primary(format!("{}[{}]", receiver.at(Precedence::Primary), self.arguments(indices))),
        };
        match kind {
            MethodKind::Getter => target,
            MethodKind::Adder => target.assigned("+=", &self.arguments(value)),
            MethodKind::Remover => target.assigned("-=", &self.arguments(value)),
            _ => target.assigned("=", &self.arguments(value)),
        }
    }

    fn operator_call(&self, call: &Call, form: OperatorForm, expr: &Expr) -> Text {
        let operands: Vec<&Expr> =
            call.receiver.iter().chain(call.arguments.iter().map(|argument| &argument.value)).collect();
        let first = self.expr(operands[0]);
        match form {
            OperatorForm::Conversion { .. } => self.printer.cast(first, expr.ty),
            OperatorForm::Infix(symbol) => first.infix(symbol, self.expr(operands[1])),
            OperatorForm::Compound(symbol) => first.assigned(&symbol, &self.text(operands[1])),
            OperatorForm::Prefix("true") => {
                Text::primary(format!("({} ? true : false)", first.at(Precedence::LogicalOr)))
            }
            OperatorForm::Prefix("false") => {
                let name = if self.printer.runnable { FALSE_TEST } else { "op_False" };
                self.invocation(self.receiver(None, call.method.owner, call.dispatch).dot(name), &call.arguments)
            }
            OperatorForm::Prefix(symbol) => first.prefixed(symbol),
        }
    }
}

/// Whether this is a call of a static `++` or `--`. C# can apply those only to a variable, and then changes it.
pub(super) fn is_step_call(cx: &rclr_semantics::Compilation, call: &Call) -> bool {
    let definition = cx.method(call.method.def);
    let is_step = matches!(operator_form(&definition.header.name), Some((OperatorForm::Prefix("++" | "--"), _)));
    is_step && definition.kind == MethodKind::Operator && call.receiver.is_none()
}
