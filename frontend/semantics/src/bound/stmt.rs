//! Statements.

use rclr_syntax::Span;

use super::*;
use crate::TypeId;

#[derive(Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

impl Clone for Stmt {
    fn clone(&self) -> Self {
        with_stack(|| Self { kind: self.kind.clone(), ..*self })
    }
}

#[derive(Clone, Debug)]
pub enum StmtKind {
    /// Each entry into a block makes its locals anew, as far as closures can tell.
    Block {
        locals: Vec<LocalId>,
        statements: Vec<Stmt>,
    },
    /// Evaluates the expression and drops its value, if any.
    Expr(Expr),
    /// Marks a place. `name: statement` is a `Label` and then the statement, in the same block.
    Label(LabelId),
    /// Also `break`, `continue` and `goto case`.
    Goto(LabelId),
    /// Jumps if the condition equals `when`.
    GotoIf {
        condition: Expr,
        when: bool,
        target: LabelId,
    },
    /// Jumps by the value of a local that holds an integer, a `char` or an enum. Cases are distinct and ascending.
    Dispatch {
        value: Expr,
        cases: Vec<(i128, LabelId)>,
        default: LabelId,
    },
    Try(Box<Try>),
    /// By reference if the function's `return_ref` says so.
    Return(Option<Expr>),
    /// Without a value, rethrows.
    Throw(Option<Expr>),

    // ---- Only the last pass removes these two, so that listings can show them. ----
    If {
        condition: Expr,
        then: Box<Stmt>,
        otherwise: Option<Box<Stmt>>,
    },
    /// `while`, `do` and `for`. A `for` statement's initializer comes before it, in a block around both.
    Loop(Box<Loop>),

    // ---- Lowering removes the rest. ----
    Foreach(Box<Foreach>),
    Switch(Box<Switch>),
    /// An enclosing block declares the resources' locals.
    Using {
        resources: Vec<Resource>,
        body: Box<Stmt>,
    },
    /// `using var`: the rest of the block is the body.
    UsingDeclaration(Vec<Resource>),
    /// The object keeps its own type if that is `System.Threading.Lock`.
    Lock {
        object: Expr,
        body: Box<Stmt>,
    },
    /// An enclosing block declares the pointers.
    Fixed {
        pins: Vec<Pin>,
        body: Box<Stmt>,
    },
    YieldReturn(Expr),
    YieldBreak,
    /// Calls name it by the function's `method`.
    LocalFunction(Box<Function>),
}

#[derive(Clone, Debug)]
pub struct Try {
    pub body: Stmt,
    pub catches: Vec<Catch>,
    pub finally: Option<Stmt>,
}

#[derive(Clone, Debug)]
pub struct Catch {
    /// Absent for a bare `catch`.
    pub exception_type: Option<TypeId>,
    /// Receives the exception before the filter runs.
    pub variable: Option<LocalId>,
    /// The variable, and what the filter declares.
    pub locals: Vec<LocalId>,
    pub filter: Option<Expr>,
    pub body: Stmt,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Loop {
    /// Declared by the condition or the steps, anew for each round.
    pub locals: Vec<LocalId>,
    pub condition: Option<Expr>,
    /// False for `do`.
    pub tests_first: bool,
    pub body: Stmt,
    pub steps: Vec<Stmt>,
    pub break_label: LabelId,
    pub continue_label: LabelId,
}

#[derive(Clone, Debug)]
pub struct Foreach {
    pub collection: Expr,
    pub enumeration: Enumeration,
    /// The iteration variables.
    pub locals: Vec<LocalId>,
    /// Converts an element and stores it in them: an `Assign`, a `RefAssign` or a `Deconstruct`.
    pub assign: Template,
    pub body: Stmt,
    pub break_label: LabelId,
    pub continue_label: LabelId,
}

/// How to go through a collection.
#[derive(Clone, Debug)]
pub enum Enumeration {
    /// An array of any rank, a `string`, a `Span<T>`, a `ReadOnlySpan<T>` or an inline array: by index.
    Indexed,
    Enumerator(Box<Enumerator>),
}

/// For `await foreach`, `move_next` and `dispose` are `Await`s.
#[derive(Clone, Debug)]
pub struct Enumerator {
    pub get_enumerator: Template,
    pub move_next: Template,
    pub current: Template,
    /// If its input is `IDisposable` and the enumerator's type is not known to be one, lowering tests at run time.
    pub dispose: Option<Template>,
}

#[derive(Clone, Debug)]
pub struct Resource {
    /// Absent for `using (expression)`.
    pub local: Option<LocalId>,
    pub value: Expr,
    /// Takes the resource, unwrapped if it is a `T?`. An `Await` for `await using`.
    pub dispose: Template,
}

/// One pointer of a `fixed` statement.
#[derive(Clone, Debug)]
pub struct Pin {
    pub pointer: LocalId,
    pub source: PinSource,
}

#[derive(Clone, Debug)]
pub enum PinSource {
    /// The operand of `&`, or a fixed-size buffer.
    Variable(Expr),
    /// An array of any rank.
    Array(Expr),
    /// Anything with `GetPinnableReference`, strings included.
    Pinnable { value: Expr, reference: Box<Template> },
}
