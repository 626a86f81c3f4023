//! Pointer arithmetic, `stackalloc` and `fixed`.
//!
//! ```text
//! p + i                        =>    p + (nint)i * sizeof(T)
//! stackalloc int[n]            =>    new Span<int>(localloc(checked((nuint)n * 4)), n)
//! s.buffer[i]                  =>    Unsafe.Add(ref Unsafe.As<Buffer, int>(ref s.buffer), i)
//! fixed (int* p = array) body  =>    target = ref *null;
//!                                    if (array != null && array.Length != 0) target = ref array[0];
//!                                    { pinned = ref target; p = &pinned; body; pinned = ref *null; }
//! ```

use rclr_semantics::bound::*;
use rclr_semantics::{RefKind, SpecialType, TypeId, TypeKind};

use super::Rewriter;
use crate::Known;
use crate::make::Steps;

impl Rewriter<'_> {
    pub(super) fn pointer_arithmetic(
        &self,
        op: BinaryOp,
        left: Expr,
        right: Expr,
        is_checked: bool,
        ty: TypeId,
    ) -> Expr {
        let native = self.cx.special(SpecialType::IntPtr);
        match (self.cx.pointee(left.ty), self.cx.pointee(right.ty)) {
            (Some(pointee), Some(_)) => {
                let bytes = self.binary(op, self.numeric(left, native), self.numeric(right, native));
                self.numeric(self.binary(BinaryOp::Divide, bytes, self.numeric(self.size_of(pointee), native)), ty)
            }
            (Some(pointee), None) => {
                self.arithmetic(op, left, self.scale(right, pointee, native, is_checked), is_checked)
            }
            (None, pointee) => {
                let bytes = self.scale(left, pointee.unwrap_or(TypeId::ERROR), native, is_checked);
                self.numeric(self.binary(op, bytes, self.numeric(right, native)), ty)
            }
        }
    }

    /// The size of `count` elements in bytes, as the native integer `ty`.
    fn scale(&self, count: Expr, element: TypeId, ty: TypeId, is_checked: bool) -> Expr {
        let (count, size) = (self.numeric(count, ty), self.size_of(element));
        match size.constant.as_ref().and_then(|size| size.as_integer()) {
            Some(1) => count,
            _ => self.arithmetic(BinaryOp::Multiply, count, self.numeric(size, ty), is_checked),
        }
    }

    /// An element of a fixed-size buffer may be on the heap, unpinned, so it is reached without a pointer.
    pub(super) fn indirection(&self, mut pointer: Expr, element: TypeId) -> Expr {
        if let ExprKind::Binary { op: BinaryOp::Add, left, right, .. } = &mut pointer.kind
            && let ExprKind::AddressOf(buffer) = &mut left.kind
            && matches!(buffer.kind, ExprKind::Field { field, .. } if self.cx.fixed_buffer(field.def).is_some())
        {
            let (buffer, index) = (self.lower(buffer.take()), self.lower(right.take()));
            return self.buffer_element(buffer, element, self.numeric(index, self.cx.int()));
        }
        self.expr(ExprKind::Indirection(Box::new(self.lower(pointer))), element)
    }

    pub(super) fn stack_alloc(&self, element: TypeId, count: Expr, elements: Option<Vec<Expr>>, ty: TypeId) -> Expr {
        let mut steps = Steps::default();
        let count = self.save_briefly(&mut steps, self.lower(count));
        let unsigned = self.numeric(count.clone(), self.cx.special(SpecialType::UInt32));
        let bytes = self.scale(unsigned, element, self.cx.special(SpecialType::UIntPtr), true);
        let memory = self.expr(ExprKind::StackAlloc(Box::new(bytes)), self.cx.pointer_to(element));
        let memory = self.store(&mut steps, "memory", memory);
        for (index, value) in elements.into_iter().flatten().enumerate() {
            let address =
                self.pointer_arithmetic(BinaryOp::Add, memory.clone(), self.int(index as i32), false, memory.ty);
            steps.push(self.set(self.expr(ExprKind::Indirection(Box::new(address)), element), self.lower(value)));
        }
        steps.then(match self.cx.is_pointer(ty) {
            true => self.numeric(memory, ty),
            false => self.known_in(ty, Known::SpanOverPointer, &[], [memory, count]),
        })
    }

    pub(super) fn fixed(&self, pins: Vec<Pin>, body: Stmt) -> Stmt {
        let starts: Vec<_> = pins.into_iter().map(|pin| (self.pin_target(pin.source), pin.pointer)).collect();
        starts.into_iter().rev().fold(self.statement(body), |body, ((mut steps, target), pointer)| {
            steps.push(self.pinning(target, self.local(pointer), body));
            self.finish(steps)
        })
    }

    /// A block that keeps `target` still while `body` runs.
    fn pinning(&self, target: Expr, pointer: Expr, body: Stmt) -> Stmt {
        let local = self.add_local("pinned", target.ty, LocalKind::Pinned, RefKind::RefReadonly);
        let pinned = self.local(local);
        let address = self.expr(ExprKind::AddressOf(Box::new(pinned.clone())), self.cx.pointer_to(pinned.ty));
        let statements = vec![
            self.run(pinned.clone().assign_ref(target)),
            self.set(pointer.clone(), self.numeric(address, pointer.ty)),
            body,
            self.run(pinned.clone().assign_ref(self.nowhere(pinned.ty))),
        ];
        self.block(vec![local], statements)
    }

    /// The variable that a null reference refers to.
    fn nowhere(&self, ty: TypeId) -> Expr {
        self.expr(ExprKind::Indirection(Box::new(self.default(self.cx.pointer_to(ty)))), ty)
    }

    /// A reference to what is to be pinned, which is null if there is nothing, and the steps that find it.
    fn pin_target(&self, source: PinSource) -> (Steps, Expr) {
        let mut steps = Steps::default();
        let (exists, variable) = match source {
            PinSource::Variable(variable) => (None, self.lower(variable)),
            PinSource::Array(array) => {
                let array = self.save_briefly(&mut steps, self.lower(array));
                let rank = if let TypeKind::Array { rank, .. } = self.cx.kind(array.ty) { rank } else { 1 };
                let length = self.known(Known::ArrayTotalLength, [array.clone()]);
                let has_elements = self.binary(BinaryOp::NotEqual, length, self.int(0));
                let exists = self.is_present(array.clone()).logical(LogicalOp::And, has_elements);
                (Some(exists), self.element(array, vec![self.int(0); rank as usize]))
            }
            PinSource::Pinnable { value, reference } => {
                let value = self.save_receiver(&mut steps, self.lower(value));
                let exists = (!self.cx.is_value_type(value.ty)).then(|| self.is_present(value.clone()));
                (exists, self.apply(*reference, value))
            }
        };
        let local = self.add_local("target", variable.ty, LocalKind::Temporary, RefKind::RefReadonly);
        steps.locals.push(local);
        let aim = |variable| self.run(self.local(local).assign_ref(variable));
        match exists {
            Some(exists) => {
                steps.statements.extend([aim(self.nowhere(variable.ty)), self.when(exists, vec![aim(variable)])])
            }
            None => steps.push(aim(variable)),
        }
        (steps, self.local(local))
    }
}
