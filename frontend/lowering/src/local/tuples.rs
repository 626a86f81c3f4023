//! Tuples and deconstruction. Nothing is assigned until everything has been read, which is why a swap works.
//!
//! ```text
//! (1, "a")           =>    new ValueTuple<int, string>(1, "a")
//! (a, b) = (b, a)    =>    t = b; u = a; a = t; b = u
//! (x, y) = point     =>    point.Deconstruct(out t, out u); x = t; y = u
//! ```

use rclr_semantics::TypeId;
use rclr_semantics::bound::*;

use super::assignments::{Place, Reuse};
use super::{Rewriter, Usage};
use crate::make::Steps;

/// The position of `TRest` among a long tuple's type arguments.
const REST: usize = 7;

impl Rewriter<'_> {
    pub(super) fn new_tuple(&self, mut elements: Vec<Expr>, ty: TypeId) -> Expr {
        if let Some(&rest_type) = self.cx.type_args(ty).get(REST) {
            let rest = elements.split_off(REST);
            elements.push(self.new_tuple(rest, rest_type));
        }
        let takes_all = |method: &_| self.cx.signature(*method).params.len() == elements.len();
        match self.cx.constructors(ty).find(takes_all) {
            Some(constructor) => self.construct(constructor, elements),
            None => self.unsupported("a tuple type without the usual constructor"),
        }
    }

    pub(super) fn tuple_conversion(&self, tuple: Expr, elements: Vec<Template>, ty: TypeId) -> Expr {
        let mut steps = Steps::default();
        let tuple = self.save(&mut steps, tuple);
        let convert = |(index, element)| self.apply(element, self.tuple_element(tuple.clone(), index));
        steps.then(self.new_tuple(elements.into_iter().enumerate().map(convert).collect(), ty))
    }

    pub(super) fn deconstruction(&self, usage: Usage, value: Expr, mut unpack: Unpack, ty: TypeId) -> Expr {
        let mut steps = Steps::default();
        let mut places = Vec::new();
        self.target_places(&mut steps, &mut unpack, &mut places);
        let source = self.evaluate_source(&mut steps, value, &unpack);
        let mut parts = Vec::new();
        self.split(&mut steps, source, &unpack, &mut parts);
        let convert = |(convert, part): (Template, Expr)| match convert.expr.kind {
            ExprKind::Placeholder(_) => part,
            _ => self.save(&mut steps, self.apply(convert, part)),
        };
        let parts: Vec<Expr> = parts.into_iter().map(convert).collect();
        for (place, part) in places.into_iter().zip(&parts).filter(|(place, _)| !matches!(place, Place::Discard)) {
            steps.push(self.run(self.write(place, part.clone())));
        }
        steps.then(if usage == Usage::Value {
            self.regroup(&unpack, &mut parts.into_iter(), ty)
        } else {
            self.nothing()
        })
    }

    fn target_places(&self, steps: &mut Steps, unpack: &mut Unpack, places: &mut Vec<Place>) {
        match unpack {
            Unpack::Store { target, .. } => places.push(self.place(steps, target.take(), Reuse::Repeatedly)),
            Unpack::Tuple(parts) | Unpack::Method(_, parts) => {
                parts.iter_mut().for_each(|part| self.target_places(steps, part, places))
            }
        }
    }

    /// Saves the right-hand side. A tuple literal that will be taken apart stays a `Tuple`, of saved elements.
    fn evaluate_source(&self, steps: &mut Steps, value: Expr, unpack: &Unpack) -> Expr {
        match (value.kind, unpack) {
            (ExprKind::Tuple(elements), Unpack::Tuple(parts)) => {
                let pairs = elements.into_iter().zip(parts);
                let elements = pairs.map(|(element, part)| self.evaluate_source(steps, element, part)).collect();
                self.expr(ExprKind::Tuple(elements), value.ty)
            }
            (kind, _) => self.save(steps, self.lower(Expr { kind, ..value })),
        }
    }

    /// Collects the part of the source, and the conversion, for each target.
    fn split(&self, steps: &mut Steps, source: Expr, unpack: &Unpack, found: &mut Vec<(Template, Expr)>) {
        let (values, parts) = match (unpack, &source.kind) {
            (Unpack::Store { convert, .. }, _) => return found.push((convert.clone(), source)),
            (Unpack::Tuple(parts), ExprKind::Tuple(elements)) => (elements.clone(), parts),
            (Unpack::Tuple(parts), _) => {
                ((0..parts.len()).map(|i| self.tuple_element(source.clone(), i)).collect(), parts)
            }
            (Unpack::Method(method, parts), _) => {
                let outputs: Vec<Expr> =
                    method.outputs.iter().map(|&(_, ty)| self.declare(steps, "part", ty)).collect();
                steps.push(self.run(self.call_deconstruct(method, source, &outputs)));
                (outputs, parts)
            }
        };
        for (value, part) in values.into_iter().zip(parts) {
            self.split(steps, value, part, found);
        }
    }

    pub(super) fn call_deconstruct(&self, method: &DeconstructCall, source: Expr, outputs: &[Expr]) -> Expr {
        for (&(placeholder, _), output) in method.outputs.iter().zip(outputs) {
            self.bind(placeholder, output.clone());
        }
        self.apply(method.call.clone(), source)
    }

    /// The value of a deconstruction: a tuple of what was assigned.
    fn regroup(&self, unpack: &Unpack, values: &mut impl Iterator<Item = Expr>, ty: TypeId) -> Expr {
        let (Unpack::Tuple(parts) | Unpack::Method(_, parts)) = unpack else {
            return values.next().unwrap_or_else(|| self.default(ty));
        };
        let types = self.cx.tuple_elements(ty).unwrap_or_default();
        self.new_tuple(parts.iter().zip(types).map(|(part, ty)| self.regroup(part, values, ty)).collect(), ty)
    }
}
