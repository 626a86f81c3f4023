//! Calls, object creation and delegates.
//!
//! | Receiver | Pushed | Instruction |
//! | --- | --- | --- |
//! | a reference | the reference | `callvirt`, which also tests for null |
//! | a struct that declares the method | its address | `call` |
//! | a struct that inherits it, or a `T` | its address | `constrained. callvirt`, which boxes only if it must |

use rclr_assembler::{Item, StackEffect, blob};
use rclr_loader::Opcode;
use rclr_semantics::bound::{Argument, Call, Dispatch, Expr, ExprKind};
use rclr_semantics::{MethodKind, MethodRef, RefKind, TypeId, TypeKind, WellKnownMember};
use rclr_syntax::Span;

use super::MethodEmitter;
use super::addresses::Intent;

/// How a method is called once its receiver has been pushed.
enum CallKind {
    Direct,
    Virtual,
    Constrained(TypeId),
}

impl MethodEmitter<'_, '_> {
    /// For a method that returns by `ref`, this leaves the address.
    pub(super) fn call(&mut self, call: &Call) {
        let kind = match (&call.receiver, call.dispatch) {
            (Some(receiver), _) => self.receiver(receiver, call),
            (None, Dispatch::Constrained(ty)) => CallKind::Constrained(ty),
            (None, _) => CallKind::Direct,
        };
        self.arguments(&call.arguments);
        if let CallKind::Constrained(ty) = kind {
            self.op_type(Opcode::Constrained, ty);
        }
        let is_virtual = call.receiver.is_some() && !matches!(kind, CallKind::Direct);
        self.invoke(if is_virtual { Opcode::Callvirt } else { Opcode::Call }, call.method);
    }

    fn receiver(&mut self, receiver: &Expr, call: &Call) -> CallKind {
        let (cx, ty) = (self.cx, receiver.ty);
        let method = cx.method(call.method.def);
        let is_dispatched = method.header.is_dispatched() && call.dispatch != Dispatch::Direct;
        if cx.is_type_param(ty) && !cx.is_reference_type(ty) {
            self.address(receiver, Intent::Call);
            if !cx.is_value_type(ty) && !call.arguments.iter().all(|argument| cannot_assign(&argument.value)) {
                self.fix_if_reference(ty);
            }
            CallKind::Constrained(ty)
        } else if cx.is_value_type(call.method.owner) {
            let intent = match method.kind {
                MethodKind::Constructor => Intent::Write,
                _ if cx.is_readonly_struct(ty) || cx.is_readonly_method(call.method.def) => Intent::Read,
                _ => Intent::Call,
            };
            self.address(receiver, intent);
            CallKind::Direct
        } else if cx.is_value_type(ty) && (is_dispatched || cx.is_interface(call.method.owner)) {
            self.address(receiver, if cx.is_readonly_struct(ty) { Intent::Read } else { Intent::Call });
            CallKind::Constrained(ty)
        } else {
            self.object_reference(receiver);
            let is_never_null = matches!(receiver.kind, ExprKind::This | ExprKind::New { .. });
            let is_direct = call.dispatch == Dispatch::Direct || (is_never_null && !is_dispatched);
            if is_direct { CallKind::Direct } else { CallKind::Virtual }
        }
    }

    /// If `T` turns out to be a class, the receiver is the object that the variable holds now, whatever the arguments
    /// go on to store there. Only a class's default value boxes to null.
    fn fix_if_reference(&mut self, ty: TypeId) {
        let (is_struct, copy) = (self.code.new_label(), self.temporary(ty, RefKind::None));
        self.default_value(ty);
        self.op_type(Opcode::Box, ty);
        self.jump(Opcode::Brtrue, is_struct);
        self.op_type(Opcode::Ldobj, ty);
        self.store(copy);
        self.load_address(copy);
        self.mark(is_struct);
    }

    fn arguments(&mut self, arguments: &[Argument]) {
        for argument in arguments {
            match argument.ref_kind {
                RefKind::None => self.value(&argument.value),
                RefKind::In | RefKind::RefReadonly => self.address(&argument.value, Intent::Read),
                RefKind::Ref | RefKind::Out => self.address(&argument.value, Intent::Write),
            }
        }
    }

    fn invoke(&mut self, opcode: Opcode, method: MethodRef) {
        let signature = self.cx.method_signature(method.def);
        let takes_receiver = opcode != Opcode::Newobj && !self.cx.header(method.def).is_static();
        let has_result = opcode == Opcode::Newobj || !self.cx.is_void(signature.return_type);
        let effect =
            StackEffect { pops: signature.params.len() as u32 + u32::from(takes_receiver), pushes: has_result.into() };
        let token = self.writer.tokens.method_token(method);
        self.code.items.push(Item::Call(opcode, token, effect));
    }

    pub(super) fn call_well_known(
        &mut self,
        opcode: Opcode,
        member: WellKnownMember,
        type_args: &[TypeId],
        span: Span,
    ) {
        if let Some(method) = self.cx.well_known_method(member, type_args, span) {
            self.invoke(opcode, method);
        }
    }

    pub(super) fn new_object(&mut self, constructor: MethodRef, arguments: &[Argument]) {
        self.arguments(arguments);
        self.invoke(Opcode::Newobj, constructor);
    }

    /// A delegate is made from its target object and the address of its method.
    pub(super) fn new_delegate(&mut self, ty: TypeId, receiver: Option<&Expr>, method: MethodRef, dispatch: Dispatch) {
        match receiver {
            Some(receiver) => self.object_reference(receiver),
            None => self.op(Opcode::Ldnull),
        }
        let header = self.cx.header(method.def);
        let is_in_struct = self.cx.is_value_type(method.owner);
        match dispatch {
            Dispatch::Normal if header.is_dispatched() && !header.is_static() && !is_in_struct => {
                self.op(Opcode::Dup);
                let token = self.writer.tokens.method_token(method);
                self.op_token(Opcode::Ldvirtftn, token);
            }
            Dispatch::Constrained(ty) => self.function_address(method, Some(ty)),
            Dispatch::Normal | Dispatch::Direct => self.function_address(method, None),
        }
        let constructor = self.cx.constructors(ty).next().expect("every delegate type has a constructor");
        self.invoke(Opcode::Newobj, constructor);
    }

    pub(super) fn function_address(&mut self, method: MethodRef, constrained_to: Option<TypeId>) {
        if let Some(ty) = constrained_to {
            self.op_type(Opcode::Constrained, ty);
        }
        let token = self.writer.tokens.method_token(method);
        self.op_token(Opcode::Ldftn, token);
    }

    /// C# evaluates the pointer before the arguments, but `calli` takes it last.
    pub(super) fn pointer_call(&mut self, pointer: &Expr, arguments: &[Argument]) {
        let TypeKind::FunctionPointer(signature) = self.cx.kind(pointer.ty) else {
            unreachable!("the binder calls only through function pointers");
        };
        let target = self.temporary(pointer.ty, RefKind::None);
        self.value(pointer);
        self.store(target);
        self.arguments(arguments);
        self.load(target);
        let blob = blob::method(&self.writer.tokens.pointer_sig(signature));
        let token = self.writer.tokens.stand_alone(&blob);
        let pushes = (!self.cx.is_void(signature.return_type)).into();
        self.code.items.push(Item::Call(
            Opcode::Calli,
            token,
            StackEffect { pops: arguments.len() as u32 + 1, pushes },
        ));
    }
}

/// A cheap, cautious test that evaluating an expression stores nothing.
fn cannot_assign(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Literal | ExprKind::Default | ExprKind::Local(_) | ExprKind::This => true,
        ExprKind::Field { receiver, .. } => receiver.as_deref().is_some_and(cannot_assign),
        ExprKind::Convert { operand, .. } => cannot_assign(operand),
        ExprKind::ArrayElement { array, indices } => cannot_assign(array) && indices.iter().all(cannot_assign),
        _ => false,
    }
}
