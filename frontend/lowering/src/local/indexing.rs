//! `^` and `..`, and inline arrays. Where the type has no indexer for them, no `Index` or `Range` is ever made.
//!
//! ```text
//! list[^1]       =>    list[list.Count - 1]
//! text[1..^1]    =>    text.Substring(1, text.Length - 1 - 1)
//! array[1..]     =>    RuntimeHelpers.GetSubArray(array, new Range(1, ^0))
//! buffer[i]      =>    MemoryMarshal.CreateSpan(ref Unsafe.As<Buffer, T>(ref buffer), 8)[i]
//! ```

use rclr_semantics::bound::*;
use rclr_semantics::{SpecialType, TypeId};

use super::Rewriter;
use crate::make::Steps;
use crate::{Known, KnownType};

/// An evaluated index.
enum Position {
    FromStart(Expr),
    FromEnd(Expr),
    /// An `Index`, which knows at run time which of the two it is.
    Either(Expr),
}

impl Rewriter<'_> {
    pub(super) fn index_from_end(&self, operand: Expr, ty: TypeId) -> Expr {
        match self.cx.is_nullable(ty) {
            true => self.lift([operand], ty, |[distance]| self.new_index(distance, true)),
            false => self.new_index(self.lower(operand), true),
        }
    }

    pub(super) fn new_index(&self, distance: Expr, from_end: bool) -> Expr {
        self.known(Known::NewIndex, [distance, self.bool(from_end)])
    }

    pub(super) fn range(&self, start: Option<Box<Expr>>, end: Option<Box<Expr>>, ty: TypeId) -> Expr {
        let bounds = [(start, false), (end, true)].map(|(bound, is_end)| match bound {
            Some(bound) => *bound,
            None => self.new_index(self.int(0), is_end),
        });
        match self.cx.is_nullable(ty) {
            true => self.lift(bounds, ty, |bounds| self.known(Known::NewRange, bounds)),
            false => self.known(Known::NewRange, bounds.map(|bound| self.lower(bound))),
        }
    }

    pub(super) fn array_access(&self, array: Expr, mut indices: Vec<Expr>) -> Expr {
        let array = self.lower(array);
        if self.is_known(indices[0].ty, KnownType::Range) {
            let element = self.cx.array_element(array.ty).unwrap_or(TypeId::ERROR);
            return self.known_generic(Known::GetSubArray, &[element], [array, self.lower(indices.remove(0))]);
        }
        if !self.is_known(indices[0].ty, KnownType::Index) {
            return self.element(array, self.lower_all(indices));
        }
        let mut steps = Steps::default();
        let array = self.save(&mut steps, array);
        let offset = self.offset(self.position(&mut steps, indices.remove(0)), || self.array_length(array.clone()));
        steps.then(self.element(array, vec![offset]))
    }

    /// Evaluates the receiver and the offsets, and returns the access that uses them, still to be lowered.
    pub(super) fn implicit_indexer(&self, steps: &mut Steps, indexer: ImplicitIndexer) -> Expr {
        let receiver = self.save_receiver(steps, self.lower(indexer.receiver));
        let length = self.apply(indexer.length, receiver.clone());
        if let Some(placeholder) = indexer.count {
            let [start, count] = self.slice_bounds(steps, indexer.argument, length);
            self.bind(indexer.start, start);
            self.bind(placeholder, count);
        } else {
            let position = self.position(steps, indexer.argument);
            self.bind(indexer.start, self.offset(position, || length));
        }
        self.bind(indexer.access.input, receiver);
        indexer.access.expr
    }

    fn position(&self, steps: &mut Steps, index: Expr) -> Position {
        match index.kind {
            ExprKind::FromEnd(distance) => Position::FromEnd(self.save(steps, self.lower(*distance))),
            ExprKind::Convert { operand, conversion: Conversion::UserDefined { .. }, .. }
                if self.cx.is_special(operand.ty, SpecialType::Int32) =>
            {
                Position::FromStart(self.save(steps, self.lower(*operand)))
            }
            _ => Position::Either(self.save(steps, self.lower(index))),
        }
    }

    fn offset(&self, position: Position, length: impl FnOnce() -> Expr) -> Expr {
        match position {
            Position::FromStart(offset) => offset,
            Position::FromEnd(distance) => self.minus(length(), distance),
            Position::Either(index) => self.known(Known::IndexOffset, [index, length()]),
        }
    }

    pub(super) fn minus(&self, left: Expr, right: Expr) -> Expr {
        let is_zero = right.constant.as_ref().and_then(|constant| constant.as_integer()) == Some(0);
        if is_zero { left } else { self.binary(BinaryOp::Subtract, left, right) }
    }

    /// The start and the count that a `Range` selects. The length is read at most once.
    fn slice_bounds(&self, steps: &mut Steps, range: Expr, length: Expr) -> [Expr; 2] {
        let (start, end) = match range.kind {
            ExprKind::Range { start, end } => (
                start.map_or_else(|| Position::FromStart(self.int(0)), |start| self.position(steps, *start)),
                end.map_or_else(|| Position::FromEnd(self.int(0)), |end| self.position(steps, *end)),
            ),
            _ => {
                let range = self.save(steps, self.lower(range));
                let bound = |getter| Position::Either(self.known(getter, [range.clone()]));
                (bound(Known::RangeStart), bound(Known::RangeEnd))
            }
        };
        let needs_length = !matches!((&start, &end), (Position::FromStart(_), Position::FromStart(_)));
        let length = if needs_length { self.save(steps, length) } else { length };
        let start = self.save(steps, self.offset(start, || length.clone()));
        [start.clone(), self.minus(self.offset(end, || length), start)]
    }

    pub(super) fn inline_array_access(&self, array: Expr, index: Expr, ty: TypeId) -> Expr {
        let mut steps = Steps::default();
        let (element, length) = self.inline_array_shape(array.ty);
        let array = self.save_variable(&mut steps, self.lower(array));
        if self.is_known(index.ty, KnownType::Range) {
            let [start, count] = self.slice_bounds(&mut steps, index, self.int(length));
            return steps.then(self.known(Known::SpanSlice, [self.inline_array_span(array, ty), start, count]));
        }
        let offset = match self.is_known(index.ty, KnownType::Index) {
            true => self.offset(self.position(&mut steps, index), || self.int(length)),
            false => self.save(&mut steps, self.lower(index)),
        };
        // The binder has checked a constant index; a span checks any other.
        if offset.constant.is_some() {
            return steps.then(self.inline_array_element(array, offset));
        }
        let offset = self.save(&mut steps, offset);
        let span = self.inline_array_span(array.clone(), self.known_type(KnownType::Span, &[element]));
        let checked = self.known(Known::SpanItem, [span, offset.clone()]);
        if !self.is_async.get() {
            return steps.then(checked);
        }
        // The span's reference could not last across an `await`.
        steps.push(self.run(checked));
        steps.then(self.inline_array_element(array, offset))
    }

    /// The element type and the length.
    pub(super) fn inline_array_shape(&self, ty: TypeId) -> (TypeId, i32) {
        self.cx.inline_array(ty).map_or((TypeId::ERROR, 0), |(element, length)| (element, length as i32))
    }

    /// An element of an inline array, with no check of the offset.
    pub(super) fn inline_array_element(&self, array: Expr, offset: Expr) -> Expr {
        let element = self.inline_array_shape(array.ty).0;
        self.buffer_element(array, element, offset)
    }

    /// An element of a struct that holds nothing but elements.
    pub(super) fn buffer_element(&self, array: Expr, element: TypeId, offset: Expr) -> Expr {
        let buffer = array.ty;
        let is_own_variable = matches!(array.kind, ExprKind::Local(local) if !self.info(local).is_ref());
        let writable = if is_own_variable { array } else { self.known_generic(Known::UnsafeAsRef, &[buffer], [array]) };
        let first = self.known_generic(Known::UnsafeAs, &[buffer, element], [writable]);
        match offset.constant.as_ref().and_then(|constant| constant.as_integer()) {
            Some(0) => first,
            _ => self.known_generic(Known::UnsafeAdd, &[element], [first, offset]),
        }
    }

    pub(super) fn inline_array_span(&self, array: Expr, span_type: TypeId) -> Expr {
        let (element, length) = self.inline_array_shape(array.ty);
        let create =
            if self.is_known(span_type, KnownType::Span) { Known::CreateSpan } else { Known::CreateReadOnlySpan };
        self.known_generic(create, &[element], [self.inline_array_element(array, self.int(0)), self.int(length)])
    }
}
