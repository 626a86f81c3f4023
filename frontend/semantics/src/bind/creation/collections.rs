//! Collection expressions: `[1, 2, ..rest]`, and the collections that `params` gathers.
//!
//! They have no type of their own. The target decides both the element type and the way of building: an array or a
//! span directly, a `[CollectionBuilder]` type through its method, any other enumerable by `new` and `Add`.

use rclr_syntax::{Span, ast};

use crate::bind::statements::Iteration;
use crate::bind::{Argument, Binder, Operand};
use crate::bound::{self, *};
use crate::{MethodRef, TypeDefId, TypeId, WellKnownType};

#[derive(Clone)]
pub(crate) struct UnboundCollection {
    pub elements: Vec<CollectionElement>,
    pub span: Span,
}

#[derive(Clone)]
pub(crate) enum CollectionElement {
    Value(Operand),
    Spread { element_type: TypeId, collection: Expr, enumeration: Enumeration },
}

/// A collection's constructor or its `Add` may have a `params` parameter of the collection's own type.
#[derive(Default)]
pub(crate) struct OpenCollections {
    /// Those for which a constructor is being looked for.
    probed: Vec<Option<TypeDefId>>,
    /// Those that are being built for a `params` parameter.
    gathered: Vec<Option<TypeDefId>>,
}

/// The ways of building, before any method has been looked for.
enum Recipe {
    Direct(CollectionTarget),
    Builder,
    Add,
}

impl Binder<'_> {
    pub(crate) fn bind_collection(&mut self, syntax: &'static [ast::CollectionElement], span: Span) -> Operand {
        let bind = |element: &'static ast::CollectionElement| {
            if !element.is_spread {
                return CollectionElement::Value(self.bind_operand(&element.value));
            }
            let (collection, Iteration { enumeration, element_type }) = self.bind_spread_source(&element.value);
            CollectionElement::Spread { element_type, collection, enumeration }
        };
        Operand::Collection(Box::new(UnboundCollection { elements: syntax.iter().map(bind).collect(), span }))
    }

    /// The element type, if a collection expression can make a `ty`.
    pub(crate) fn collection_element_type(&mut self, ty: TypeId) -> Option<TypeId> {
        Some(self.recipe(self.cx.strip_nullable(ty))?.1)
    }

    fn recipe(&mut self, ty: TypeId) -> Option<(Recipe, TypeId)> {
        use WellKnownType::*;
        let cx = self.cx;
        let direct = |target, known: &[WellKnownType]| {
            Some((Recipe::Direct(target), known.iter().find_map(|&known| cx.well_known_arg(ty, known))?))
        };
        let found = cx
            .vector_element(ty)
            .map(|element| (Recipe::Direct(CollectionTarget::Array), element))
            .or_else(|| direct(CollectionTarget::Span, &[Span]))
            .or_else(|| direct(CollectionTarget::ReadOnlySpan, &[ReadOnlySpan]))
            .or_else(|| direct(CollectionTarget::List, &[List, IListT, ICollectionT]))
            .or_else(|| {
                direct(CollectionTarget::ReadOnlyInterface, &[IEnumerableT, IReadOnlyCollectionT, IReadOnlyListT])
            });
        if found.is_some() {
            return found;
        }
        if cx.collection_builder(ty).is_some() {
            return Some((Recipe::Builder, self.iteration_type(ty)?));
        }
        let can_be_created = self.is_filled_by_adding(ty) && self.can_construct_empty(ty);
        if can_be_created { Some((Recipe::Add, self.iteration_type(ty).unwrap_or(cx.object()))) } else { None }
    }

    fn is_filled_by_adding(&self, ty: TypeId) -> bool {
        (self.cx.is_class(ty) || self.cx.is_struct(ty) || self.cx.is_type_param(ty)) && self.is_enumerable(ty)
    }

    fn can_construct_empty(&mut self, ty: TypeId) -> bool {
        let def = self.cx.def_of(ty);
        if self.open_collections.probed.contains(&def) {
            return true;
        }
        self.open_collections.probed.push(def);
        let (object, _) = self.speculate(|binder| binder.construct(ty, Vec::new(), Span::NONE, Span::NONE));
        self.open_collections.probed.pop();
        !object.ty.is_error()
    }

    pub(crate) fn create_params_collection(&mut self, ty: TypeId, elements: Vec<Expr>, span: Span) -> Expr {
        let def = self.cx.def_of(ty);
        if self.open_collections.gathered.contains(&def) {
            let code = if elements.is_empty() { 9223 } else { 9222 };
            return self.fail(
                code,
                span,
                format!("making a `{}` for `params` needs another one, without end", self.cx.display(ty)),
            );
        }
        self.open_collections.gathered.push(def);
        let elements = elements.into_iter().map(|element| CollectionElement::Value(element.into())).collect();
        let collection = self.convert_collection(UnboundCollection { elements, span }, ty);
        self.open_collections.gathered.pop();
        collection
    }

    pub(crate) fn convert_collection(&mut self, unbound: UnboundCollection, target_type: TypeId) -> Expr {
        let (span, ty) = (unbound.span, self.cx.strip_nullable(target_type));
        let Some((recipe, element_type)) = self.recipe(ty) else {
            let (code, reason) = if self.is_filled_by_adding(ty) {
                (9214, ", since it has no constructor without arguments")
            } else {
                (9174, "")
            };
            return self.fail(
                code,
                span,
                format!("a collection expression cannot make a `{}`{reason}", self.cx.display(ty)),
            );
        };
        let target = match recipe {
            Recipe::Direct(target) => target,
            Recipe::Add => CollectionTarget::Add {
                create: self.construct(ty, Vec::new(), span, span),
                placeholder: PlaceholderId::fresh(),
            },
            Recipe::Builder => {
                let items = self.known_type(WellKnownType::ReadOnlySpan, &[element_type]);
                let Some(method) = self.builder_method(ty, items) else {
                    return self.fail(
                        9187,
                        span,
                        format!(
                            "the builder of `{}` has no method that takes a `{}`",
                            self.cx.display(ty),
                            self.cx.display(items)
                        ),
                    );
                };
                CollectionTarget::Builder(Template::new(items, span, |items| {
                    let built = self.call_method(None, method, vec![items], span);
                    self.convert(built.into(), ty)
                }))
            }
        };
        let elements =
            unbound.elements.into_iter().map(|element| self.convert_element(element, &target, element_type)).collect();
        let collection =
            Expr::new(ExprKind::Collection(Box::new(Collection { target, element_type, elements })), ty, span);
        self.convert(collection.into(), target_type)
    }

    /// The builder's method takes the collection's type arguments as its own.
    fn builder_method(&self, ty: TypeId, items: TypeId) -> Option<MethodRef> {
        let cx = self.cx;
        let (builder, name) = cx.collection_builder(ty)?;
        let args = cx.type_args(ty);
        let methods = cx.methods_named(builder, &name).filter(|method| {
            cx.header(method.def).is_static() && cx.method(method.def).type_params.len() == args.len()
        });
        methods.map(|method| method.with_type_args(args)).find(|&method| {
            let signature = cx.signature(method);
            matches!(&signature.params[..], [only] if cx.is_identical(only.ty, items))
                && self.converts(signature.return_type, ty)
        })
    }

    fn convert_element(
        &mut self,
        element: CollectionElement,
        target: &CollectionTarget,
        ty: TypeId,
    ) -> bound::CollectionElement {
        match element {
            CollectionElement::Value(value) => bound::CollectionElement::Value(self.stored_element(value, target, ty)),
            CollectionElement::Spread { element_type, collection, enumeration } => {
                let item =
                    Template::new(element_type, collection.span, |item| self.stored_element(item.into(), target, ty));
                let length = self.length_of(collection.ty, collection.span);
                bound::CollectionElement::Spread(Box::new(Spread { collection, enumeration, length, item }))
            }
        }
    }

    fn stored_element(&mut self, value: Operand, target: &CollectionTarget, ty: TypeId) -> Expr {
        let CollectionTarget::Add { create, placeholder } = target else { return self.convert(value, ty) };
        let span = value.span();
        let collection = Expr::placeholder(*placeholder, create.ty, span);
        self.recoding(&[7036, 1501], 9215, span, |binder| {
            binder.call_add(&collection, vec![Argument::value(value)], span)
        })
    }
}
