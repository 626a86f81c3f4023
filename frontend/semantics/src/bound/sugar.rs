//! The parts of the larger expressions that lowering turns into calls.

use super::*;
use crate::TypeId;

#[derive(Clone, Debug)]
pub struct Await {
    pub operand: Expr,
    pub get_awaiter: Template,
    pub is_completed: Template,
    pub get_result: Template,
}

#[derive(Clone, Debug)]
pub struct ImplicitIndexer {
    pub receiver: Expr,
    /// An `Index` or a `Range`.
    pub argument: Expr,
    pub length: Template,
    /// The `int` indexer at `start`, or `Slice` or `Substring` of `start` and `count`.
    pub access: Template,
    pub start: PlaceholderId,
    /// Present for a `Range`.
    pub count: Option<PlaceholderId>,
}

/// What a deconstruction does with a value.
#[derive(Clone, Debug)]
pub enum Unpack {
    /// Converts it and assigns it.
    Store {
        target: Expr,
        convert: Template,
    },
    /// Takes a tuple's elements. If the value is a tuple literal, no tuple is ever made.
    Tuple(Vec<Unpack>),
    Method(DeconstructCall, Vec<Unpack>),
}

/// A call of `Deconstruct`, whose `out` arguments are placeholders.
#[derive(Clone, Debug)]
pub struct DeconstructCall {
    pub call: Template,
    pub outputs: Vec<(PlaceholderId, TypeId)>,
}

#[derive(Clone, Debug)]
pub struct Collection {
    pub target: CollectionTarget,
    pub element_type: TypeId,
    pub elements: Vec<CollectionElement>,
}

#[derive(Clone, Debug)]
pub enum CollectionTarget {
    Array,
    Span,
    ReadOnlySpan,
    /// `List<T>`, `IList<T>` or `ICollection<T>`.
    List,
    /// `IEnumerable<T>`, `IReadOnlyCollection<T>` or `IReadOnlyList<T>`.
    ReadOnlyInterface,
    /// A `[CollectionBuilder]` method, whose input is a `ReadOnlySpan<T>`.
    Builder(Template),
    /// Any other collection. Each element's expression is then a call of `Add` on the placeholder.
    Add {
        create: Expr,
        placeholder: PlaceholderId,
    },
}

#[derive(Clone, Debug)]
pub enum CollectionElement {
    Value(Expr),
    Spread(Box<Spread>),
}

/// `..collection`
#[derive(Clone, Debug)]
pub struct Spread {
    pub collection: Expr,
    pub enumeration: Enumeration,
    /// `Length` or `Count`, if the collection has one.
    pub length: Option<Template>,
    /// Makes an element's expression from an item of the collection.
    pub item: Template,
}

#[derive(Clone, Debug)]
pub enum InterpolationPart {
    /// A string constant, with `{{` and `}}` already made single.
    Text(Expr),
    /// The value keeps its own type; one that has none is converted to `object`. The others are constants.
    Hole { value: Expr, alignment: Option<Box<Expr>>, format: Option<Box<Expr>> },
}

#[derive(Clone, Debug)]
pub struct Handler {
    pub create: Expr,
    /// The constructor's last argument, if that is an `out bool`.
    pub proceed: Option<PlaceholderId>,
    pub placeholder: PlaceholderId,
    /// Calls of `AppendLiteral` and `AppendFormatted` on the placeholder: all `void`, or all `bool`.
    pub appends: Vec<Expr>,
}
