//! The value of each kind of expression.

use rclr_assembler::Item;
use rclr_loader::{Opcode, Operand};
use rclr_semantics::bound::{Expr, ExprKind, LocalId, Stmt, with_stack};
use rclr_semantics::{Constant, FieldRef, RefKind, TypeId};
use rclr_syntax::Diagnostic;

use super::MethodEmitter;
use super::addresses::Intent;
use super::scalar::{MemoryAccess, Scalar};
use super::variables::Variable;

impl MethodEmitter<'_, '_> {
    pub(super) fn value(&mut self, expr: &Expr) {
        with_stack(|| match &expr.kind {
            ExprKind::Literal => self.literal(expr),
            ExprKind::Default => self.default_value(expr.ty),
            _ if self.is_behind_pointer(expr) => {
                self.address(expr, Intent::Read);
                self.memory(MemoryAccess::LoadIndirect, expr.ty);
            }
            ExprKind::Local(local) => {
                let variable = self.variable(*local);
                self.load(variable);
            }
            ExprKind::This => self.load(Variable::Argument(0)),
            ExprKind::Field { receiver, field } => self.load_field(receiver.as_deref(), *field),
            ExprKind::ArrayElement { array, indices } => self.load_element(array, indices, expr.ty),
            ExprKind::ArrayLength(array) => {
                self.value(array);
                self.op(Opcode::Ldlen);
                self.op(Opcode::ConvI4);
            }
            ExprKind::NewArray { sizes, elements } => self.new_array(expr, sizes, elements.as_deref()),
            ExprKind::ConstantSpan(bytes) => self.constant_span(expr, bytes),
            ExprKind::Call(call) => self.call(call),
            ExprKind::PointerCall { pointer, arguments } => self.pointer_call(pointer, arguments),
            ExprKind::New { constructor, arguments } => self.new_object(*constructor, arguments),
            ExprKind::NewDelegate { receiver, method, dispatch } => {
                self.new_delegate(expr.ty, receiver.as_deref(), *method, *dispatch);
            }
            ExprKind::FunctionAddress { method, constrained_to } => self.function_address(*method, *constrained_to),
            ExprKind::Convert { operand, conversion, is_checked, .. } => {
                self.convert(operand, conversion, expr.ty, *is_checked);
            }
            ExprKind::IsType { .. } | ExprKind::Logical { .. } => self.truth(expr, true),
            ExprKind::As(operand) => self.as_type(operand, expr.ty),
            ExprKind::Unary { op, operator, operand } => self.unary(*op, operand, operator.is_checked),
            ExprKind::Binary { op, .. } if op.is_comparison() => self.truth(expr, true),
            ExprKind::Binary { op, operator, left, right } => self.binary(*op, left, right, operator.is_checked),
            ExprKind::Conditional { condition, then, otherwise, .. } => {
                self.choose(condition, [then, otherwise], Self::value);
            }
            ExprKind::Assign { target, value } => self.assign(target, value, true),
            ExprKind::Sequence { locals, statements, value } => self.sequence(locals, statements, |it| it.value(value)),
            ExprKind::Throw(exception) => self.throw(exception),
            ExprKind::AddressOf(variable) => {
                self.address(variable, Intent::Write);
                self.op(Opcode::ConvU);
            }
            ExprKind::MakeReference(variable) => {
                self.address(variable, Intent::Write);
                self.op_type(Opcode::Mkrefany, variable.ty);
            }
            ExprKind::TypeToken(ty) => self.op_type(Opcode::Ldtoken, *ty),
            ExprKind::SizeOf(ty) => self.op_type(Opcode::Sizeof, *ty),
            ExprKind::StackAlloc(bytes) => {
                self.value(bytes);
                self.op(Opcode::Localloc);
            }
            _ => unreachable!("lowering left an expression that IL does not have: {expr:?}"),
        });
    }

    /// Evaluates an expression only for its effects.
    pub(super) fn discard(&mut self, expr: &Expr) {
        with_stack(|| match &expr.kind {
            ExprKind::Literal | ExprKind::Default | ExprKind::This => {}
            ExprKind::Local(local) if !self.body.tables[*local].is_ref() => {}
            ExprKind::Assign { target, value } => self.assign(target, value, false),
            ExprKind::RefAssign { target, value } => self.ref_assign(target, value, false),
            ExprKind::Sequence { locals, statements, value } => {
                self.sequence(locals, statements, |it| it.discard(value))
            }
            ExprKind::Conditional { condition, then, otherwise, .. } => {
                self.choose(condition, [then, otherwise], Self::discard);
            }
            ExprKind::Throw(exception) => self.throw(exception),
            ExprKind::Call(call) if !self.cx.is_void(expr.ty) => {
                self.call(call);
                self.op(Opcode::Pop);
            }
            _ => {
                self.value(expr);
                if !self.cx.is_void(expr.ty) {
                    self.op(Opcode::Pop);
                }
            }
        });
    }

    /// A value as an object reference. A type parameter must be boxed even when it is known to be a class.
    pub(super) fn object_reference(&mut self, expr: &Expr) {
        self.value(expr);
        if self.cx.is_type_param(expr.ty) || self.cx.is_value_type(expr.ty) {
            self.op_type(Opcode::Box, expr.ty);
        }
    }

    pub(super) fn sequence(&mut self, locals: &[LocalId], statements: &[Stmt], finish: impl FnOnce(&mut Self)) {
        // These statements are parts of one in the source, which already has its sequence point.
        let points = self.points.len();
        self.scoped(locals, |this| {
            this.statements(statements);
            finish(this);
        });
        self.points.truncate(points);
    }

    pub(super) fn choose(&mut self, condition: &Expr, [then, otherwise]: [&Expr; 2], emit: impl Fn(&mut Self, &Expr)) {
        let (second, done) = (self.code.new_label(), self.code.new_label());
        self.branch(condition, false, second);
        emit(self, then);
        self.jump(Opcode::Br, done);
        self.mark(second);
        emit(self, otherwise);
        self.mark(done);
    }

    fn literal(&mut self, expr: &Expr) {
        match expr.constant.as_ref().unwrap_or(&Constant::Null) {
            Constant::Null => self.default_value(expr.ty),
            Constant::Bool(value) => self.int((*value).into()),
            Constant::F32(value) => self.code.items.push(Item::Plain(Opcode::LdcR4, Operand::F32(*value))),
            Constant::F64(value) => self.code.items.push(Item::Plain(Opcode::LdcR8, Operand::F64(*value))),
            Constant::String(units) => match self.writer.tokens.assembly.metadata.string_literal(units) {
                Ok(token) => self.op_token(Opcode::Ldstr, token),
                Err(error) => self.cx.report(Diagnostic::error(8103, expr.span, error.to_string())),
            },
            integer => self.integer(integer.as_integer().expect("lowering builds decimals"), self.scalar(expr.ty)),
        }
    }

    pub(super) fn default_value(&mut self, ty: TypeId) {
        match self.scalar(ty) {
            Scalar::Reference => self.op(Opcode::Ldnull),
            Scalar::Other if self.cx.is_void(ty) => {}
            Scalar::Other => {
                let zeroed = self.temporary(ty, RefKind::None);
                self.load_address(zeroed);
                self.op_type(Opcode::Initobj, ty);
                self.load(zeroed);
            }
            scalar => self.integer(0, scalar),
        }
    }

    /// For a `ref` field, this loads the reference itself.
    pub(super) fn load_field(&mut self, receiver: Option<&Expr>, field: FieldRef) {
        match receiver {
            // Reading a field of a struct in a local needs no address, which leaves the local free for a register.
            Some(receiver) if self.cx.is_value_type(receiver.ty) => {
                let is_plain_local = matches!(receiver.kind, ExprKind::Local(_)) && !self.is_behind_pointer(receiver);
                if is_plain_local || !self.has_home(receiver, Intent::Read) {
                    self.value(receiver);
                } else {
                    self.address(receiver, Intent::Read);
                }
            }
            Some(receiver) => self.object_reference(receiver),
            None => {}
        }
        self.access_field(if receiver.is_some() { Opcode::Ldfld } else { Opcode::Ldsfld }, field);
    }

    pub(super) fn access_field(&mut self, opcode: Opcode, field: FieldRef) {
        if !matches!(opcode, Opcode::Ldflda | Opcode::Ldsflda) && self.cx.is_volatile(field.def) {
            self.op(Opcode::Volatile);
        }
        let token = self.writer.tokens.field_token(field);
        self.op_token(opcode, token);
    }

    fn as_type(&mut self, operand: &Expr, ty: TypeId) {
        self.object_reference(operand);
        self.op_type(Opcode::Isinst, ty);
        if self.scalar(ty) == Scalar::Other {
            self.op_type(Opcode::UnboxAny, ty);
        }
    }
}
