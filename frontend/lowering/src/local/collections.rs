//! Collection expressions, and `params` collections. Whatever has a known length is allocated once.
//!
//! ```text
//! int[] a = [1, ..more]       =>    a = new int[1 + more.Length]; a[0] = 1; more.CopyTo(...)
//! List<int> l = [x, y]        =>    l = new List<int>(2); CollectionsMarshal.SetCount(l, 2);
//!                                   s = CollectionsMarshal.AsSpan(l); s[0] = x; s[1] = y
//! Span<int> s = [x, y]        =>    InlineArray2<int> buffer; buffer[0] = x; buffer[1] = y; s = buffer
//! ReadOnlySpan<int> s = [1]   =>    a span over bytes in the assembly
//! ```

use rclr_semantics::bound::*;
use rclr_semantics::{Constant, SpecialType, TypeId};
use rclr_syntax::Diagnostic;

use super::{Rewriter, Usage};
use crate::make::Steps;
use crate::search::Code;
use crate::{Known, KnownType};

impl Rewriter<'_> {
    pub(super) fn collection(&self, collection: Collection, ty: TypeId) -> Expr {
        let Collection { target, element_type: element, elements } = collection;
        match target {
            CollectionTarget::Array => self.array_of_elements(element, elements),
            CollectionTarget::Span | CollectionTarget::ReadOnlySpan => self.span_of_elements(element, elements, ty),
            CollectionTarget::List => self.upcast(self.list_of_elements(element, elements), ty),
            CollectionTarget::ReadOnlyInterface if elements.is_empty() => {
                self.upcast(self.array_of_elements(element, elements), ty)
            }
            CollectionTarget::ReadOnlyInterface => {
                let wrapper = self.known_type(KnownType::ReadOnlyCollection, &[element]);
                let array = self.array_of_elements(element, elements);
                self.upcast(self.known_in(wrapper, Known::NewReadOnlyCollection, &[], [array]), ty)
            }
            CollectionTarget::Builder(build) => {
                let span = self.span_of_elements(element, elements, build.input_type);
                self.apply(build, span)
            }
            CollectionTarget::Add { create, placeholder } => self.collection_by_adding(create, placeholder, elements),
        }
    }

    /// A spread may need a `try` to dispose of its enumerator, and IL allows none in a filter.
    pub(super) fn forbid_spreads(&self, filter: &Expr) {
        if filter.has_expr(|expr| matches!(&expr.kind, ExprKind::Collection(it) if it.elements.iter().any(is_spread))) {
            self.cx.report(Diagnostic::error(9332, filter.span, "the filter of a `catch` cannot spread a collection"));
        }
    }

    fn collection_by_adding(&self, create: Expr, placeholder: PlaceholderId, elements: Vec<CollectionElement>) -> Expr {
        let mut steps = Steps::default();
        let collection = self.store(&mut steps, "collection", self.lower(create));
        self.bind(placeholder, collection.clone());
        for element in elements {
            steps.push(match element {
                CollectionElement::Value(add) => self.effect(add),
                CollectionElement::Spread(mut spread) => {
                    spread.collection = self.lower(spread.collection);
                    self.for_each_item(*spread, Usage::Effect, |add| self.run(add))
                }
            });
        }
        steps.then(collection)
    }

    fn array_of_elements(&self, element: TypeId, elements: Vec<CollectionElement>) -> Expr {
        if elements.is_empty() && !self.cx.is_pointer(element) {
            return self.known_generic(Known::ArrayEmpty, &[element], []);
        }
        if !elements.iter().any(is_spread) {
            return self.array(element, self.lower_all(values(elements)));
        }
        if !elements.iter().all(is_countable) {
            return self.known(Known::ListToArray, [self.list_of_elements(element, elements)]);
        }
        let mut steps = Steps::default();
        let (elements, count) = self.count_elements(&mut steps, elements);
        let array = self.expr(ExprKind::NewArray { sizes: vec![count], elements: None }, self.cx.array_of(element));
        let array = self.store(&mut steps, "array", array);
        self.fill(&mut steps, &array, element, elements);
        steps.then(array)
    }

    fn list_of_elements(&self, element: TypeId, elements: Vec<CollectionElement>) -> Expr {
        let mut steps = Steps::default();
        let ty = self.known_type(KnownType::List, &[element]);
        if elements.is_empty() || !elements.iter().all(is_countable) {
            let list = self.store(&mut steps, "list", self.known_in(ty, Known::NewList, &[], []));
            self.add_to_list(&mut steps, &list, elements.into_iter().map(|element| self.lower_element(element)));
            return steps.then(list);
        }
        let awaits = self.elements_await(&elements);
        let (elements, count) = self.count_elements(&mut steps, elements);
        let count = self.save(&mut steps, count);
        let list = self.store(&mut steps, "list", self.known_in(ty, Known::NewListWithCapacity, &[], [count.clone()]));
        if awaits {
            self.add_to_list(&mut steps, &list, elements);
        } else {
            steps.push(self.run(self.known_generic(Known::ListSetCount, &[element], [list.clone(), count])));
            let span =
                self.store(&mut steps, "span", self.known_generic(Known::ListAsSpan, &[element], [list.clone()]));
            self.fill(&mut steps, &span, element, elements);
        }
        steps.then(list)
    }

    fn add_to_list(&self, steps: &mut Steps, list: &Expr, elements: impl IntoIterator<Item = CollectionElement>) {
        let add = |method, value| self.run(self.known(method, [list.clone(), value]));
        let sequence = self.known_type(KnownType::IEnumerableT, &self.cx.type_args(list.ty));
        for element in elements {
            steps.push(match element {
                CollectionElement::Value(value) => add(Known::ListAdd, value),
                CollectionElement::Spread(spread) if spread.collection.ty == sequence => {
                    add(Known::ListAddRange, spread.collection)
                }
                CollectionElement::Spread(spread) => {
                    self.for_each_item(*spread, Usage::Value, |item| add(Known::ListAdd, item))
                }
            });
        }
    }

    fn span_of_elements(&self, element: TypeId, elements: Vec<CollectionElement>, ty: TypeId) -> Expr {
        if elements.is_empty() {
            return self.default(ty);
        }
        if let Some(bytes) = self.constant_bytes(element, &elements).filter(|_| !self.is_known(ty, KnownType::Span)) {
            return self.expr(ExprKind::ConstantSpan(bytes), ty);
        }
        let buffer = match elements.len() {
            _ if elements.iter().any(is_spread) || self.elements_await(&elements) => None,
            1 => Some(element),
            length => {
                (self.cx.find_library_type("System.Runtime.CompilerServices", &format!("InlineArray{length}"), 1))
                    .map(|def| self.cx.named_type(def, &[element]))
            }
        };
        let Some(buffer) = buffer else {
            return self.known_in(ty, Known::SpanOverArray, &[], [self.array_of_elements(element, elements)]);
        };
        let mut steps = Steps::default();
        let buffer = self.lasting_temporary("buffer", buffer);
        let mut values = self.lower_all(values(elements));
        if values.len() == 1 {
            steps.push(self.set(buffer.clone(), values.remove(0)));
            return steps.then(self.known_in(ty, Known::SpanOverVariable, &[], [buffer]));
        }
        steps.push(self.set(buffer.clone(), self.default(buffer.ty)));
        for (index, value) in values.into_iter().enumerate() {
            steps.push(self.set(self.inline_array_element(buffer.clone(), self.int(index as i32)), value));
        }
        steps.then(self.inline_array_span(buffer, ty))
    }

    /// The elements as they lie in memory, if they are all constants of a primitive type.
    fn constant_bytes(&self, element: TypeId, elements: &[CollectionElement]) -> Option<Vec<u8>> {
        let size = self.primitive(element).filter(|special| special.is_primitive()).and_then(SpecialType::size)?;
        let mut bytes = Vec::new();
        for element in elements {
            let CollectionElement::Value(value) = element else { return None };
            let bits = match value.constant.as_ref()? {
                Constant::Bool(truth) => i128::from(*truth),
                Constant::F32(real) => real.to_bits().into(),
                Constant::F64(real) => real.to_bits().into(),
                other => other.as_integer()?,
            };
            bytes.extend_from_slice(&bits.to_le_bytes()[..size as usize]);
        }
        Some(bytes)
    }

    /// Whether an element awaits, so that no span may be held while it is evaluated.
    fn elements_await(&self, elements: &[CollectionElement]) -> bool {
        self.is_async.get()
            && elements.iter().any(|element| match element {
                CollectionElement::Value(value) => value.has_await(),
                CollectionElement::Spread(spread) => spread.collection.has_await(),
            })
    }

    fn lower_element(&self, mut element: CollectionElement) -> CollectionElement {
        let value = element_value(&mut element);
        *value = self.lower(value.take());
        element
    }

    /// Lowers the elements, evaluates them as far as the last spread, and adds up their lengths.
    fn count_elements(&self, steps: &mut Steps, elements: Vec<CollectionElement>) -> (Vec<CollectionElement>, Expr) {
        let mut elements: Vec<_> = elements.into_iter().map(|element| self.lower_element(element)).collect();
        let evaluated = elements.iter().rposition(is_spread).map_or(0, |last| last + 1);
        let mut count = self.int(elements.iter().filter(|element| !is_spread(element)).count() as i32);
        for element in &mut elements[..evaluated] {
            let value = element_value(element);
            *value = self.save(steps, value.take());
            if let CollectionElement::Spread(spread) = element
                && let Some(length) = spread.length.take()
            {
                count = self.binary(BinaryOp::Add, count, self.apply(length, spread.collection.clone()));
            }
        }
        (elements, count)
    }

    /// Stores lowered elements in an array or a span that has just enough room.
    fn fill(&self, steps: &mut Steps, target: &Expr, element: TypeId, elements: Vec<CollectionElement>) {
        let slot = |index: Expr| match self.cx.is_array(target.ty) {
            true => self.element(target.clone(), vec![index]),
            false => self.known(Known::SpanItem, [target.clone(), index]),
        };
        let leading = elements.iter().position(is_spread).unwrap_or(elements.len());
        let mut elements = elements.into_iter();
        for (index, value) in values(elements.by_ref().take(leading)).into_iter().enumerate() {
            steps.push(self.set(slot(self.int(index as i32)), value));
        }
        if elements.len() == 0 {
            return;
        }
        let index = self.store(steps, "index", self.int(leading as i32));
        let put = |value| {
            self.block(
                Vec::new(),
                vec![self.set(slot(index.clone()), value), self.run(self.increase(&index, self.int(1)))],
            )
        };
        for next in elements {
            steps.push(match next {
                CollectionElement::Value(value) => put(value),
                CollectionElement::Spread(spread) => match self.contiguous(&spread.collection, element) {
                    Some(source) => self.copy_span(source, target, &index),
                    None => self.for_each_item(*spread, Usage::Value, put),
                },
            });
        }
    }

    /// The collection as a span of exactly `element`, if that is how it is stored.
    fn contiguous(&self, collection: &Expr, element: TypeId) -> Option<Expr> {
        let ty = collection.ty;
        if self.cx.vector_element(ty) == Some(element) && !self.cx.is_pointer(element) {
            let span = self.known_type(KnownType::ReadOnlySpan, &[element]);
            return Some(self.known_in(span, Known::SpanOverArray, &[], [collection.clone()]));
        }
        if self.is_known(ty, KnownType::List) && self.cx.type_args(ty)[0] == element {
            return Some(self.known_generic(Known::ListAsSpan, &[element], [collection.clone()]));
        }
        (self.cx.span_element(ty) == Some(element)).then(|| collection.clone())
    }

    /// `source.CopyTo(target.Slice(index, source.Length)); index += source.Length;`
    fn copy_span(&self, source: Expr, target: &Expr, index: &Expr) -> Stmt {
        let mut steps = Steps::default();
        let source = self.save(&mut steps, source);
        let length = self.known(Known::SpanLength, [source.clone()]);
        let target =
            self.span_conversion(target.clone(), self.known_type(KnownType::Span, &self.cx.type_args(source.ty)));
        let room = self.known(Known::SpanSlice, [target, index.clone(), length.clone()]);
        steps.push(self.run(self.known(Known::SpanCopyTo, [source, room])));
        steps.push(self.run(self.increase(index, length)));
        self.finish(steps)
    }

    /// A loop over a spread whose collection is already lowered.
    fn for_each_item(&self, spread: Spread, usage: Usage, consume: impl FnOnce(Expr) -> Stmt) -> Stmt {
        let Spread { collection, enumeration, item, .. } = spread;
        self.enumerate(collection, enumeration, self.loop_exits(), |current| {
            consume(self.apply_for(usage, item, current))
        })
    }
}

fn is_spread(element: &CollectionElement) -> bool {
    matches!(element, CollectionElement::Spread(_))
}

fn is_countable(element: &CollectionElement) -> bool {
    !matches!(element, CollectionElement::Spread(spread) if spread.length.is_none())
}

fn element_value(element: &mut CollectionElement) -> &mut Expr {
    match element {
        CollectionElement::Value(value) => value,
        CollectionElement::Spread(spread) => &mut spread.collection,
    }
}

fn values(elements: impl IntoIterator<Item = CollectionElement>) -> Vec<Expr> {
    elements.into_iter().map(|mut element| element_value(&mut element).take()).collect()
}
