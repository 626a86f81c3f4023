//! Statements.

use super::{Expr, Ident, Member, Pattern, RefKind, Type};
use crate::Span;

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StmtKind {
    /// `;`, and what is left of a statement that could not be parsed.
    Empty,
    Block(Block),
    Expr(Expr),
    Local(LocalDeclaration),
    Const(LocalDeclaration),
    /// `using var x = ...;`
    UsingLocal {
        is_await: bool,
        declaration: LocalDeclaration,
    },
    /// Always a [`super::MemberKind::Method`].
    LocalFunction(Box<Member>),
    Labeled {
        label: Ident,
        body: Box<Stmt>,
    },

    If {
        condition: Expr,
        then: Box<Stmt>,
        otherwise: Option<Box<Stmt>>,
    },
    Switch {
        value: Expr,
        sections: Vec<SwitchSection>,
    },
    While {
        condition: Expr,
        body: Box<Stmt>,
    },
    Do {
        body: Box<Stmt>,
        condition: Expr,
    },
    For(Box<For>),
    Foreach(Box<Foreach>),

    Break,
    Continue,
    Goto(Ident),
    GotoCase(Expr),
    GotoDefault,
    Return(Option<Expr>),
    Throw(Option<Expr>),
    YieldReturn(Expr),
    YieldBreak,

    Try {
        block: Block,
        catches: Vec<Catch>,
        finally: Option<Block>,
    },
    Checked {
        is_checked: bool,
        block: Block,
    },
    Unsafe(Block),
    Lock {
        value: Expr,
        body: Box<Stmt>,
    },
    Using {
        is_await: bool,
        resource: Resource,
        body: Box<Stmt>,
    },
    Fixed {
        declaration: LocalDeclaration,
        body: Box<Stmt>,
    },
}

/// A long `else if` ladder is a deep tree, which the default destructor would overflow the stack on.
impl Drop for Stmt {
    fn drop(&mut self) {
        crate::with_stack(|| self.kind = StmtKind::Empty);
    }
}

#[derive(Clone, Debug)]
pub struct Block {
    pub statements: Vec<Stmt>,
    pub span: Span,
}

/// `scoped ref int a = ref x, b = ref y`
#[derive(Clone, Debug)]
pub struct LocalDeclaration {
    pub is_scoped: bool,
    pub ref_kind: RefKind,
    pub ty: Type,
    pub declarators: Vec<Declarator>,
    pub span: Span,
}

/// One variable of a local, field or event declaration.
#[derive(Clone, Debug)]
pub struct Declarator {
    pub name: Ident,
    /// The length of a fixed-size buffer.
    pub buffer_size: Option<Box<Expr>>,
    pub initializer: Option<Expr>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct SwitchSection {
    pub labels: Vec<SwitchLabel>,
    pub statements: Vec<Stmt>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct SwitchLabel {
    /// None for `default:`.
    pub pattern: Option<Pattern>,
    pub guard: Option<Expr>,
    pub span: Span,
}

/// A `for` has a declaration or initializers, never both.
#[derive(Clone, Debug)]
pub struct For {
    pub declaration: Option<LocalDeclaration>,
    pub initializers: Vec<Expr>,
    pub condition: Option<Expr>,
    pub iterators: Vec<Expr>,
    pub body: Stmt,
}

#[derive(Clone, Debug)]
pub struct Foreach {
    pub is_await: bool,
    pub variable: ForeachVariable,
    pub collection: Expr,
    pub body: Stmt,
}

#[derive(Clone, Debug)]
pub enum ForeachVariable {
    Single {
        is_scoped: bool,
        ref_kind: RefKind,
        ty: Type,
        name: Ident,
    },
    /// `var (a, b)` or `(int a, int b)`, as on the left of an assignment.
    Deconstruction(Expr),
}

#[derive(Clone, Debug)]
pub struct Catch {
    pub ty: Option<Type>,
    pub name: Option<Ident>,
    pub filter: Option<Expr>,
    pub block: Block,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Resource {
    Declaration(LocalDeclaration),
    Expr(Expr),
}
