//! Pointer arithmetic, `stackalloc` and `fixed`.
//!
//! ```text
//! p + i                        =>    p + (nint)i * sizeof(T)
//! stackalloc int[n]            =>    new Span<int>(localloc(checked((nuint)n * 4)), n)
//! fixed (int* p = array) body  =>    if (array != null && array.Length != 0) { pinned = ref array[0]; p = &pinned; }
//!                                    else p = null;
//!                                    body; pinned = null;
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
        let mut steps = Steps::default();
        let pinned: Vec<Expr> = pins.into_iter().map(|pin| self.pin(&mut steps, pin)).collect();
        steps.push(self.statement(body));
        for reference in pinned {
            let null = Box::new(self.default(self.cx.pointer_to(reference.ty)));
            let nowhere = self.expr(ExprKind::Indirection(null), reference.ty);
            steps.push(self.run(reference.assign_ref(nowhere)));
        }
        self.finish(steps)
    }

    /// Sets one pointer, and returns the pinned reference that keeps its target still.
    fn pin(&self, steps: &mut Steps, pin: Pin) -> Expr {
        let (exists, variable) = match pin.source {
            PinSource::Variable(variable) => (None, self.lower(variable)),
            PinSource::Array(array) => {
                let array = self.save_briefly(steps, self.lower(array));
                let rank = if let TypeKind::Array { rank, .. } = self.cx.kind(array.ty) { rank } else { 1 };
                let length = self.known(Known::ArrayTotalLength, [array.clone()]);
                let has_elements = self.binary(BinaryOp::NotEqual, length, self.int(0));
                let exists = self.is_present(array.clone()).logical(LogicalOp::And, has_elements);
                (Some(exists), self.element(array, vec![self.int(0); rank as usize]))
            }
            PinSource::Pinnable { value, reference } => {
                let value = self.save_receiver(steps, self.lower(value));
                let exists = (!self.cx.is_value_type(value.ty)).then(|| self.is_present(value.clone()));
                (exists, self.apply(*reference, value))
            }
        };
        let local = self.add_local("pinned", variable.ty, LocalKind::Pinned, RefKind::RefReadonly);
        steps.locals.push(local);
        let (pinned, pointer) = (self.local(local), self.local(pin.pointer));
        let address = self.expr(ExprKind::AddressOf(Box::new(pinned.clone())), self.cx.pointer_to(pinned.ty));
        let pointing = vec![
            self.run(pinned.clone().assign_ref(variable)),
            self.set(pointer.clone(), self.numeric(address, pointer.ty)),
        ];
        match exists {
            Some(exists) => {
                steps.push(self.either(exists, pointing, vec![self.set(pointer.clone(), self.default(pointer.ty))]))
            }
            None => steps.statements.extend(pointing),
        }
        pinned
    }
}
