//! Expressions.

use std::sync::atomic::{AtomicU32, Ordering};

use rclr_syntax::Span;

use super::*;
use crate::{Constant, FieldRef, MethodRef, PropertyRef, RefKind, TypeId};

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    /// `void` for a call that returns nothing.
    pub ty: TypeId,
    pub span: Span,
    /// The value, if this is a constant expression. Lowering then ignores `kind`.
    pub constant: Option<Constant>,
}

impl Clone for Expr {
    fn clone(&self) -> Self {
        with_stack(|| Self { kind: self.kind.clone(), constant: self.constant.clone(), ..*self })
    }
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    /// The value is in `constant`.
    Literal,
    /// All zero bits: `default(T)`, `null` as a `T?`, `new S()` for a struct that has no such constructor.
    Default,
    /// A local or a parameter.
    Local(LocalId),
    /// `this` or `base`. In a struct it is a variable.
    This,
    Field {
        receiver: Option<Box<Expr>>,
        field: FieldRef,
    },
    /// Indices are `int`, `uint`, `long`, `ulong` or native. Before lowering, one may be an `Index` or a `Range`.
    ArrayElement {
        array: Box<Expr>,
        indices: Vec<Expr>,
    },
    /// The length of a one-dimensional array, as an `int`.
    ArrayLength(Box<Expr>),
    /// One size for each dimension; the elements, if given, are in row-major order.
    NewArray {
        sizes: Vec<Expr>,
        elements: Option<Vec<Expr>>,
    },
    /// Also calls of local functions, of `Invoke` on a delegate, of event accessors and of `base(...)`.
    Call(Box<Call>),
    New {
        constructor: MethodRef,
        arguments: Vec<Argument>,
    },
    /// A delegate over a method. For an extension method the receiver becomes the first argument. A value-type
    /// receiver is already boxed.
    NewDelegate {
        receiver: Option<Box<Expr>>,
        method: MethodRef,
        dispatch: Dispatch,
    },
    /// `is_explicit` says that the user wrote the cast.
    Convert {
        operand: Box<Expr>,
        conversion: Conversion,
        is_checked: bool,
        is_explicit: bool,
    },
    /// After lowering the operand is a reference: a value or a type parameter has been boxed.
    IsType {
        operand: Box<Expr>,
        tested: TypeId,
    },
    /// `operand as ty`. After lowering the operand is a reference; `ty` may be a `T?` or a type parameter.
    As(Box<Expr>),
    Unary {
        op: UnaryOp,
        operator: Operator,
        operand: Box<Expr>,
    },
    Binary {
        op: BinaryOp,
        operator: Operator,
        left: Box<Expr>,
        right: Box<Expr>,
    },
    /// `&&` and `||` on `bool`.
    Logical {
        op: LogicalOp,
        left: Box<Expr>,
        right: Box<Expr>,
    },
    /// The branches have the type of the whole, which may be `void`.
    Conditional {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
        is_ref: bool,
    },
    Assign {
        target: Box<Expr>,
        value: Box<Expr>,
    },
    /// `target = ref value`, where the target is a `ref` local, parameter or field.
    RefAssign {
        target: Box<Expr>,
        value: Box<Expr>,
    },
    /// Runs the statements, then gives the value.
    Sequence {
        locals: Vec<LocalId>,
        statements: Vec<Stmt>,
        value: Box<Expr>,
    },
    /// `throw` as an expression, of whatever type its context wants.
    Throw(Box<Expr>),
    /// `&variable`, as an unmanaged pointer.
    AddressOf(Box<Expr>),
    /// `*pointer`. The binder writes `p[i]` as `*(p + i)`, and `p->f` as `(*p).f`.
    Indirection(Box<Expr>),
    /// `mkrefany`: a `TypedReference` to a variable.
    MakeReference(Box<Expr>),
    /// `refanyval`: the variable that a `TypedReference` refers to, which must be of just this type.
    Referenced(Box<Expr>),
    /// `ldtoken`: a `RuntimeTypeHandle`. `List<>` is a named type without arguments.
    TypeToken(TypeId),
    SizeOf(TypeId),
    /// `localloc`: a pointer to so many bytes, counted by a `nuint`.
    StackAlloc(Box<Expr>),
    /// `&Method`. `constrained_to` is the type parameter through which a static abstract method is named.
    FunctionAddress {
        method: MethodRef,
        constrained_to: Option<TypeId>,
    },
    /// `calli`. The pointer is evaluated first, though IL wants it last.
    PointerCall {
        pointer: Box<Expr>,
        arguments: Vec<Argument>,
    },
    /// A `ReadOnlySpan<T>` over these little-endian bytes in the image, for a primitive `T`. One more zero byte
    /// follows them there, as a UTF-8 literal requires.
    ConstantSpan(Vec<u8>),

    // ---- Lowering removes the rest. ----
    /// What could not be bound, with the parts that could.
    Error(Vec<Expr>),
    Placeholder(PlaceholderId),
    /// Evaluates each value once, in order, and lets `body` use it through its placeholder.
    Let {
        bindings: Vec<(PlaceholderId, Expr)>,
        body: Box<Expr>,
    },
    /// A receiver or an argument that an interpolation handler later in the same call also receives.
    Aliased {
        alias: PlaceholderId,
        value: Box<Expr>,
    },
    /// `_` as the target of an assignment or as an `out` argument.
    Discard,
    /// A property or an indexer.
    Property(Box<PropertyAccess>),
    /// `x[^1]` or `x[1..2]` on a type that only has a length and an `int` indexer or `Slice`.
    ImplicitIndexer(Box<ImplicitIndexer>),
    /// An element or a slice of an inline array; the index is an `int`, an `Index` or a `Range`.
    InlineArrayElement {
        array: Box<Expr>,
        index: Box<Expr>,
    },
    /// `^operand`. If `ty` is `Index?` the operand is an `int?`.
    FromEnd(Box<Expr>),
    /// `start..end` over `Index` operands. If `ty` is `Range?` they may be `Index?`.
    Range {
        start: Option<Box<Expr>>,
        end: Option<Box<Expr>>,
    },
    /// `x op= y`, `++x` and `x++`. `update` computes the new value, of the target's type, from the old.
    CompoundAssign {
        target: Box<Expr>,
        update: Box<Template>,
        is_postfix: bool,
    },
    /// `x op= y` or `++x` through an instance operator, which `call` applies to the target.
    InPlaceAssign {
        target: Box<Expr>,
        call: Box<Template>,
    },
    /// `target ??= value`. The value has the type of the whole: the target's, or `T` for a `T?` target.
    CoalesceAssign {
        target: Box<Expr>,
        value: Box<Expr>,
    },
    /// `left ?? right`. `when_present` converts the left value, unwrapped if its input is not `T?`, to `ty`.
    Coalesce {
        left: Box<Expr>,
        when_present: Box<Template>,
        right: Box<Expr>,
    },
    /// `receiver?.access`. For a `T?` receiver the input is a `T`. Lowering wraps the result if `ty` asks for that.
    ConditionalAccess {
        receiver: Box<Expr>,
        access: Box<Template>,
    },
    /// `&&` or `||` by user-defined operators: `decides` is `operator false` or `true` on the left value, and `combine`
    /// is `&` or `|` on it and the right operand.
    UserLogical {
        left: Box<Expr>,
        decides: Box<Template>,
        combine: Box<Template>,
    },
    Deconstruct {
        value: Box<Expr>,
        unpack: Box<Unpack>,
    },
    IsPattern {
        operand: Box<Expr>,
        pattern: Box<Pattern>,
    },
    Switch {
        operand: Box<Expr>,
        arms: Vec<SwitchArm>,
    },
    /// A tuple literal of any length, its elements already converted.
    Tuple(Vec<Expr>),
    /// An object or collection initializer, or `with`. The steps assign to, or call `Add` on, the placeholder, which
    /// holds the value of `object`: a creation, a call of `<Clone>$`, or a struct to copy.
    Initialize {
        object: Box<Expr>,
        placeholder: PlaceholderId,
        steps: Vec<Expr>,
    },
    /// `new T()` for a type parameter.
    NewTypeParameter,
    /// A collection expression, or the arguments gathered for a `params` parameter.
    Collection(Box<Collection>),
    /// `stackalloc T[count] { elements }`, as a `T*` or a `Span<T>`.
    StackAllocArray {
        element: TypeId,
        count: Box<Expr>,
        elements: Option<Vec<Expr>>,
    },
    /// An interpolated string of type `string`.
    Interpolation(Vec<InterpolationPart>),
    /// An interpolated string converted to a handler type.
    Handler(Box<Handler>),
    TypeOf(TypeId),
    /// A lambda or an anonymous method; `ty` is the delegate type.
    Lambda(Box<Function>),
    /// A method group converted to a delegate: as `NewDelegate`, but the delegate may be cached.
    MethodGroup {
        receiver: Option<Box<Expr>>,
        method: MethodRef,
        dispatch: Dispatch,
    },
    Await(Box<Await>),
}

#[derive(Clone, Debug)]
pub struct Call {
    /// Absent for static methods, local functions and extension members (whose receiver is the first argument).
    /// A receiver of a value type or a type parameter is not boxed, whichever type declares the method.
    pub receiver: Option<Expr>,
    pub method: MethodRef,
    pub arguments: Vec<Argument>,
    pub dispatch: Dispatch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dispatch {
    /// Virtual if the method is, and constrained if the receiver's type needs that.
    Normal,
    /// Exactly this method, with no test for null: `base.M()`, or a constructor initializer.
    Direct,
    /// A static abstract or virtual member, named through this type parameter.
    Constrained(TypeId),
}

/// Arguments are listed in the order of evaluation, one for each parameter: defaults are filled in, and `params`
/// arguments gathered.
#[derive(Clone, Debug)]
pub struct Argument {
    pub value: Expr,
    /// How the parameter takes it, whatever modifier was written.
    pub ref_kind: RefKind,
    /// The position of that parameter.
    pub parameter: usize,
}

#[derive(Clone, Debug)]
pub struct PropertyAccess {
    /// As in a [`Call`].
    pub receiver: Option<Expr>,
    pub property: PropertyRef,
    /// The accessors to call, inherited ones included.
    pub getter: Option<MethodRef>,
    pub setter: Option<MethodRef>,
    pub arguments: Vec<Argument>,
    pub dispatch: Dispatch,
}

/// Stands for a value that lowering will supply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PlaceholderId(u32);

impl PlaceholderId {
    /// In an iterator: whether it was resumed only to be disposed of.
    pub const IS_DISPOSING: PlaceholderId = PlaceholderId(u32::MAX);

    /// An id that no other placeholder has.
    pub fn fresh() -> PlaceholderId {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        PlaceholderId(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// An expression with one input. A template that the binder makes around a placeholder mentions it exactly once.
#[derive(Clone, Debug)]
pub struct Template {
    pub input: PlaceholderId,
    pub input_type: TypeId,
    pub expr: Expr,
}
