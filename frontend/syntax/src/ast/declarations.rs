//! Files, namespaces, types and their members.

use super::{Argument, Block, Declarator, Expr, Ident, OverloadableOp, RefKind, RefType, Stmt, Type};
use crate::{FileId, Span};

/// One source file.
#[derive(Clone, Debug)]
pub struct CompilationUnit {
    pub file: FileId,
    pub body: NamespaceBody,
    /// Those whose target is `assembly` or `module`.
    pub attributes: Vec<Attribute>,
    /// The top-level statements, local functions among them.
    pub statements: Vec<Stmt>,
    /// Whether they await anything, outside the functions nested in them.
    pub awaits: bool,
    /// Whether one of them is `return value;`.
    pub returns_value: bool,
    /// The `unsafe` blocks, and the declarations that have that modifier.
    pub unsafe_regions: Vec<Span>,
    pub directives: Vec<FileDirective>,
    pub span: Span,
}

/// A `#:` line, which speaks to whatever gathers the program's files and options.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileDirective {
    /// `#:property Name=Value`
    Property { name: String, value: String, span: Span },
    /// `#:include path`
    Include { path: String, span: Span },
}

#[derive(Clone, Debug, Default)]
pub struct NamespaceBody {
    pub extern_aliases: Vec<Ident>,
    pub usings: Vec<Using>,
    pub namespaces: Vec<Namespace>,
    /// Each is a [`MemberKind::Type`].
    pub types: Vec<Member>,
}

#[derive(Clone, Debug)]
pub struct Namespace {
    /// The parts of `A.B.C`.
    pub name: Vec<Ident>,
    pub body: NamespaceBody,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Using {
    pub is_global: bool,
    pub is_static: bool,
    pub is_unsafe: bool,
    pub alias: Option<Ident>,
    /// A namespace or a type.
    pub target: Type,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Attribute {
    /// The `return` of `[return: A]`.
    pub target: Option<Ident>,
    pub name: Type,
    /// For the constructor.
    pub arguments: Vec<Argument>,
    /// `Property = value`
    pub assignments: Vec<(Ident, Expr)>,
    pub span: Span,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Modifiers: u32 {
        const PUBLIC = 1 << 0;
        const PRIVATE = 1 << 1;
        const PROTECTED = 1 << 2;
        const INTERNAL = 1 << 3;
        const FILE = 1 << 4;
        const STATIC = 1 << 5;
        const ABSTRACT = 1 << 6;
        const VIRTUAL = 1 << 7;
        const OVERRIDE = 1 << 8;
        const SEALED = 1 << 9;
        const NEW = 1 << 10;
        const READONLY = 1 << 11;
        const VOLATILE = 1 << 12;
        const CONST = 1 << 13;
        const EXTERN = 1 << 14;
        const UNSAFE = 1 << 15;
        const ASYNC = 1 << 16;
        const PARTIAL = 1 << 17;
        const REQUIRED = 1 << 18;
        /// Of a `ref struct`.
        const REF = 1 << 19;
        /// Of a fixed-size buffer.
        const FIXED = 1 << 20;
    }
}

impl Modifiers {
    /// The keywords, separated by spaces.
    pub fn keywords(self) -> String {
        self.iter_names().map(|(name, _)| name.to_ascii_lowercase()).collect::<Vec<_>>().join(" ")
    }
}

/// A type, a member of one, or a local function.
#[derive(Clone, Debug)]
pub struct Member {
    pub attributes: Vec<Attribute>,
    pub modifiers: Modifiers,
    pub kind: MemberKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum MemberKind {
    Type(TypeDeclaration),
    /// A constant too, with [`Modifiers::CONST`].
    Field(Field),
    Method(Method),
    Constructor(Constructor),
    /// `~C() { }`
    Finalizer {
        name: Ident,
        body: Option<Body>,
    },
    Operator(Operator),
    /// An indexer too.
    Property(Property),
    /// `event D A, B;`
    EventField(Field),
    /// `event D E { add { } remove { } }`
    Event(Event),
    EnumMember {
        name: Ident,
        value: Option<Expr>,
    },
    Extension(Extension),
}

#[derive(Clone, Debug)]
pub struct TypeDeclaration {
    pub kind: TypeDeclarationKind,
    pub is_record: bool,
    pub name: Ident,
    pub type_parameters: Vec<TypeParameter>,
    pub constraints: Vec<ConstraintClause>,
    /// Those of a primary constructor, or of a delegate.
    pub parameters: Option<Vec<Parameter>>,
    /// Of a delegate.
    pub return_type: Option<RefType>,
    /// For an enum, its underlying type.
    pub bases: Vec<Type>,
    /// What a primary constructor passes to the first base.
    pub base_arguments: Option<Vec<Argument>>,
    pub members: Vec<Member>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeDeclarationKind {
    Class,
    Struct,
    Interface,
    Enum,
    Delegate,
}

#[derive(Clone, Debug)]
pub struct TypeParameter {
    pub attributes: Vec<Attribute>,
    pub variance: Variance,
    pub name: Ident,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Variance {
    Invariant,
    In,
    Out,
}

/// `where T : constraints`
#[derive(Clone, Debug)]
pub struct ConstraintClause {
    pub parameter: Ident,
    pub constraints: Vec<Constraint>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Constraint {
    pub kind: ConstraintKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ConstraintKind {
    /// `class` or `class?`
    Class,
    Struct,
    New,
    Default,
    AllowsRefStruct,
    /// Also `unmanaged` and `notnull`, which only lookup can tell from types.
    Type(Type),
}

#[derive(Clone, Debug)]
pub struct Field {
    pub ty: RefType,
    pub declarators: Vec<Declarator>,
}

#[derive(Clone, Debug)]
pub struct Method {
    pub return_type: RefType,
    pub explicit_interface: Option<Type>,
    pub name: Ident,
    pub type_parameters: Vec<TypeParameter>,
    pub parameters: Vec<Parameter>,
    pub constraints: Vec<ConstraintClause>,
    pub body: Option<Body>,
}

#[derive(Clone, Debug)]
pub enum Body {
    Block(Block),
    /// `=> value`
    Expr(Expr),
}

impl Body {
    pub fn span(&self) -> Span {
        match self {
            Body::Block(block) => block.span,
            Body::Expr(expr) => expr.span,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub attributes: Vec<Attribute>,
    pub is_this: bool,
    pub is_params: bool,
    pub is_scoped: bool,
    pub ref_kind: RefKind,
    /// None only in a lambda.
    pub ty: Option<Type>,
    /// Empty for the receiver of an extension block that gives it no name.
    pub name: Ident,
    pub default: Option<Expr>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Constructor {
    pub name: Ident,
    pub parameters: Vec<Parameter>,
    pub initializer: Option<ConstructorInitializer>,
    pub body: Option<Body>,
}

/// `: base(arguments)` or `: this(arguments)`
#[derive(Clone, Debug)]
pub struct ConstructorInitializer {
    pub is_base: bool,
    pub arguments: Vec<Argument>,
    /// From the keyword on.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Operator {
    pub return_type: RefType,
    pub explicit_interface: Option<Type>,
    pub is_checked: bool,
    pub op: OverloadableOp,
    /// The operator's symbol, or the type that a conversion gives.
    pub op_span: Span,
    pub parameters: Vec<Parameter>,
    pub body: Option<Body>,
}

#[derive(Clone, Debug)]
pub struct Property {
    pub ty: RefType,
    pub explicit_interface: Option<Type>,
    /// `this` for an indexer.
    pub name: Ident,
    /// Some for an indexer.
    pub parameters: Option<Vec<Parameter>>,
    /// `=> value` is a single `get`, whose keyword is the value.
    pub accessors: Vec<Accessor>,
    pub initializer: Option<Expr>,
    /// Whether an accessor says `field`.
    pub uses_backing_field: bool,
}

#[derive(Clone, Debug)]
pub struct Event {
    pub ty: Type,
    pub explicit_interface: Option<Type>,
    pub name: Ident,
    pub accessors: Vec<Accessor>,
}

#[derive(Clone, Debug)]
pub struct Accessor {
    pub attributes: Vec<Attribute>,
    pub modifiers: Modifiers,
    pub kind: AccessorKind,
    pub keyword: Span,
    pub body: Option<Body>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AccessorKind {
    Get,
    Set,
    Init,
    Add,
    Remove,
}

/// `extension<T>(Receiver r) { members }`
#[derive(Clone, Debug)]
pub struct Extension {
    pub keyword: Span,
    pub type_parameters: Vec<TypeParameter>,
    pub receiver: Parameter,
    pub constraints: Vec<ConstraintClause>,
    pub members: Vec<Member>,
}
