//! Expressions.

use super::{
    Attribute, BinaryOp, Body, Designation, Ident, IncrementOp, Modifiers, Parameter, Pattern, PredefinedType, RefKind,
    RefType, SimpleName, Type, TypeKind, UnaryOp,
};
use crate::Span;

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Literal(Literal),
    Interpolated(Vec<InterpolationPart>),
    /// `x`, `M<int>`. Also `_` and `nameof`, whose meaning depends on lookup.
    Name(SimpleName),
    /// `global::System`
    AliasQualified {
        alias: Ident,
        name: SimpleName,
    },
    /// The `int` of `int.Parse`.
    PredefinedType(PredefinedType),
    This,
    Base,
    /// The keyword `field`, in an accessor of a property.
    BackingField,
    Parenthesized(Box<Expr>),
    /// `(1, b: 2)`, and the left side of `(int a, b) = pair`.
    Tuple(Vec<Argument>),
    /// The `var x` of `out var x`, and the left side of `var (a, b) = pair`.
    Declaration {
        is_scoped: bool,
        ty: Box<Type>,
        designation: Designation,
    },

    Member {
        target: Box<Expr>,
        name: SimpleName,
    },
    /// `p->x`
    PointerMember {
        target: Box<Expr>,
        name: SimpleName,
    },
    Call {
        target: Box<Expr>,
        parenthesis: Span,
        arguments: Vec<Argument>,
    },
    Index {
        target: Box<Expr>,
        arguments: Vec<Argument>,
    },
    /// `a?.b.c()` has the receiver `a` and the access `<ConditionalReceiver>.b.c()`. In `a?.b = c` the whole
    /// assignment is the access.
    ConditionalAccess {
        receiver: Box<Expr>,
        access: Box<Expr>,
    },
    /// The receiver of the nearest enclosing conditional access, known not to be null.
    ConditionalReceiver,
    /// `x!`
    NullForgiving(Box<Expr>),

    Unary {
        op: UnaryOp,
        operand: Box<Expr>,
    },
    Increment {
        op: IncrementOp,
        is_postfix: bool,
        operand: Box<Expr>,
    },
    AddressOf(Box<Expr>),
    Dereference(Box<Expr>),
    /// `^x`
    FromEnd(Box<Expr>),
    Await(Box<Expr>),
    Cast {
        ty: Box<Type>,
        operand: Box<Expr>,
    },
    Binary {
        op: BinaryOp,
        left: Box<Expr>,
        right: Box<Expr>,
    },
    /// `=`, or with an operator `+=`, `??=` and so on. In `a = ref b` the value is a [`ExprKind::Ref`].
    Assign {
        op: Option<BinaryOp>,
        target: Box<Expr>,
        value: Box<Expr>,
    },
    Conditional {
        condition: Box<Expr>,
        when_true: Box<Expr>,
        when_false: Box<Expr>,
    },
    Range {
        start: Option<Box<Expr>>,
        end: Option<Box<Expr>>,
    },
    /// `x is T` too, as a type pattern.
    Is {
        operand: Box<Expr>,
        pattern: Box<Pattern>,
    },
    As {
        operand: Box<Expr>,
        ty: Box<Type>,
    },
    Switch {
        operand: Box<Expr>,
        keyword: Span,
        arms: Vec<SwitchArm>,
    },
    With {
        operand: Box<Expr>,
        initializer: Box<Initializer>,
    },
    /// `ref x`, in an initializer, a `return`, an expression body, an assignment or an arm of `?:`.
    Ref(Box<Expr>),
    Throw(Box<Expr>),
    /// `checked(x)` or `unchecked(x)`
    Checked {
        is_checked: bool,
        operand: Box<Expr>,
    },

    TypeOf(Box<Type>),
    SizeOf(Box<Type>),
    /// `__makeref(variable)`
    MakeReference(Box<Expr>),
    /// `__refvalue(reference, T)`
    Referenced(Box<Expr>, Box<Type>),
    /// `__reftype(reference)`
    ReferencedType(Box<Expr>),
    /// `default(T)`, or the literal `default`.
    Default(Option<Box<Type>>),

    New(Box<ObjectCreation>),
    NewArray(Box<ArrayCreation>),
    /// `new { A = 1, b.C }`
    NewAnonymous(Vec<AnonymousMember>),
    StackAlloc(Box<StackAlloc>),
    /// `{ 1, 2 }`, as the initializer of a variable or nested in another array initializer.
    ArrayInitializer(Vec<Expr>),
    /// `[1, ..rest]`
    Collection(Vec<CollectionElement>),

    Lambda(Box<Lambda>),
    Query(Box<Query>),
    /// A syntax error, already reported.
    Error,
}

impl Expr {
    /// The identifier, if that is all there is to this expression.
    pub fn as_ident(&self) -> Option<Ident> {
        match &self.kind {
            ExprKind::Name(name) if name.type_args.is_empty() => Some(name.ident),
            _ => None,
        }
    }

    pub fn without_parentheses(&self) -> &Expr {
        let mut expr = self;
        while let ExprKind::Parenthesized(inner) = &expr.kind {
            expr = inner;
        }
        expr
    }

    /// The same name as a type, for the places where only lookup can tell a type from a value.
    pub fn to_type(&self) -> Option<Type> {
        let kind = match &self.kind {
            ExprKind::PredefinedType(predefined) => TypeKind::Predefined(*predefined),
            ExprKind::Name(name) => TypeKind::Name(name.clone()),
            ExprKind::Member { target, name } => {
                TypeKind::Qualified { left: Box::new(crate::with_stack(|| target.to_type())?), right: name.clone() }
            }
            ExprKind::AliasQualified { alias, name } => TypeKind::AliasQualified { alias: *alias, name: name.clone() },
            _ => return None,
        };
        Some(Type { kind, span: self.span })
    }

    pub fn into_kind(mut self) -> ExprKind {
        std::mem::replace(&mut self.kind, ExprKind::Error)
    }
}

/// A long chain of operators is a deep tree, which the default destructor would overflow the stack on.
impl Drop for Expr {
    fn drop(&mut self) {
        crate::with_stack(|| self.kind = ExprKind::Error);
    }
}

/// A literal has the type that its suffix and size give it. `-2147483648` and `-9223372036854775808` are single
/// literals; every other minus sign is an operator.
#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Null,
    Bool(bool),
    Char(u16),
    Int(i32),
    UInt(u32),
    Long(i64),
    ULong(u64),
    Float(f32),
    Double(f64),
    /// `mantissa / 10^scale`, with a mantissa of at most 96 bits and a scale of at most 28.
    Decimal {
        mantissa: u128,
        scale: u8,
    },
    /// UTF-16, since a string may hold half a surrogate pair.
    String(Vec<u16>),
    /// `"text"u8`, without a terminating zero.
    Utf8(Vec<u8>),
}

#[derive(Clone, Debug)]
pub enum InterpolationPart {
    /// Never empty, and with `{{` and `}}` already halved.
    Text {
        text: Vec<u16>,
        span: Span,
    },
    Hole(Box<Interpolation>),
}

/// `{value,alignment:format}`
#[derive(Clone, Debug)]
pub struct Interpolation {
    pub value: Expr,
    pub alignment: Option<Expr>,
    pub format: Option<Vec<u16>>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Argument {
    pub name: Option<Ident>,
    pub ref_kind: RefKind,
    pub value: Expr,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct SwitchArm {
    pub pattern: Pattern,
    pub guard: Option<Expr>,
    pub value: Expr,
    pub span: Span,
}

/// `new T(arguments) { initializer }`
#[derive(Clone, Debug)]
pub struct ObjectCreation {
    /// None in `new()`.
    pub ty: Option<Type>,
    pub arguments: Vec<Argument>,
    pub initializer: Option<Initializer>,
}

#[derive(Clone, Debug)]
pub struct Initializer {
    pub kind: InitializerKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum InitializerKind {
    /// `{ A = 1, [0] = 2 }`, and `{ }`.
    Object(Vec<MemberInitializer>),
    /// `{ 1, { "a", 2 } }`
    Collection(Vec<ElementInitializer>),
}

#[derive(Clone, Debug)]
pub struct MemberInitializer {
    pub target: InitializerTarget,
    pub value: InitializerValue,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum InitializerTarget {
    Member(Ident),
    Index { arguments: Vec<Argument>, span: Span },
}

#[derive(Clone, Debug)]
pub enum InitializerValue {
    Expr(Expr),
    Nested(Initializer),
}

/// The arguments of one call to `Add`.
#[derive(Clone, Debug)]
pub struct ElementInitializer {
    pub arguments: Vec<Argument>,
    pub span: Span,
}

/// `new int[2, 3][] { ... }` or `new[] { ... }`
#[derive(Clone, Debug)]
pub struct ArrayCreation {
    /// The type of an element, here `int[]`. None in `new[]`.
    pub element: Option<Type>,
    pub rank: u32,
    /// Empty, or one for each dimension.
    pub sizes: Vec<Expr>,
    /// An [`ExprKind::ArrayInitializer`].
    pub initializer: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct AnonymousMember {
    pub name: Option<Ident>,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub struct StackAlloc {
    /// None in `stackalloc[]`.
    pub element: Option<Type>,
    pub size: Option<Expr>,
    pub initializer: Option<Vec<Expr>>,
}

#[derive(Clone, Debug)]
pub struct CollectionElement {
    pub is_spread: bool,
    pub value: Expr,
    pub span: Span,
}

/// A lambda, or an anonymous method.
#[derive(Clone, Debug)]
pub struct Lambda {
    pub form: LambdaForm,
    pub attributes: Vec<Attribute>,
    /// `async` and `static`.
    pub modifiers: Modifiers,
    pub return_type: Option<RefType>,
    pub parameters: Vec<Parameter>,
    pub body: Body,
    /// The `=>` or the `delegate`, where errors about the whole function point.
    pub arrow: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LambdaForm {
    Arrow,
    /// `delegate (int x) { }`
    Delegate,
    /// `delegate { }`, which takes any parameters.
    DelegateWithoutParameters,
}

/// The clauses in order. The first is a `from`; the last, and each before an `into`, is a `select` or a `group`.
#[derive(Clone, Debug)]
pub struct Query {
    pub clauses: Vec<QueryClause>,
}

#[derive(Clone, Debug)]
pub struct QueryClause {
    pub kind: QueryClauseKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum QueryClauseKind {
    From(RangeVariable),
    Let { name: Ident, value: Expr },
    Where(Expr),
    Join { variable: Box<RangeVariable>, outer_key: Expr, inner_key: Expr, into: Option<Ident> },
    OrderBy(Vec<Ordering>),
    Select(Expr),
    Group { element: Expr, key: Expr },
    Into(Ident),
}

/// `T name in source`
#[derive(Clone, Debug)]
pub struct RangeVariable {
    pub ty: Option<Type>,
    pub name: Ident,
    pub source: Expr,
}

#[derive(Clone, Debug)]
pub struct Ordering {
    pub key: Expr,
    pub is_descending: bool,
}
