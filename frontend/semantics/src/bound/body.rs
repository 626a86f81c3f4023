//! Method bodies, and the locals and labels that they own.

use std::ops::{Index, IndexMut};

use rclr_syntax::{Name, Span};

use super::Stmt;
use crate::{Constant, MethodId, RefKind, TypeId};

/// The code of one member, with every function nested in it.
#[derive(Clone, Debug)]
pub struct Body {
    pub tables: Tables,
    pub function: Function,
}

/// A method's, a lambda's or a local function's code.
#[derive(Clone, Debug)]
pub struct Function {
    /// The symbol. A lambda needs one only to carry attributes or default values.
    pub method: Option<MethodId>,
    /// Without `this`. A setter's `value` is its last parameter.
    pub parameters: Vec<LocalId>,
    /// As declared: `Task<int>` for an async method that returns `1`.
    pub return_type: TypeId,
    pub return_ref: RefKind,
    pub is_async: bool,
    /// Declared `static`, so that it may capture nothing.
    pub is_static: bool,
    /// The element type, if the code contains `yield`.
    pub yields: Option<TypeId>,
    /// A constructor's code starts with its field initializers and its call of `base(...)` or `this(...)`.
    pub code: Stmt,
    pub span: Span,
}

/// The locals and labels of a body, indexed by their ids. Entries that the code never mentions are harmless.
#[derive(Clone, Debug, Default)]
pub struct Tables {
    pub locals: Vec<Local>,
    pub labels: Vec<Label>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LocalId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LabelId(pub u32);

#[derive(Clone, Debug)]
pub struct Local {
    pub name: Name,
    /// For a `ref` local, the type of the variable that it refers to.
    pub ty: TypeId,
    pub ref_kind: RefKind,
    pub kind: LocalKind,
    /// Declared `scoped`.
    pub is_scoped: bool,
    /// The value of a `const` local.
    pub constant: Option<Constant>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LocalKind {
    Parameter,
    Variable,
    Const,
    /// Declared by a pattern, `out var` or a deconstruction.
    Pattern,
    Foreach,
    Using,
    Fixed,
    Catch,
    /// Made by the compiler. Its name only suggests what to call it in a listing.
    Temporary,
    /// A temporary whose referent the collector must not move.
    Pinned,
}

#[derive(Clone, Debug)]
pub struct Label {
    /// The user's name, or a word for what a made-up label is for. Names need not be unique.
    pub name: Name,
    /// Where the user declared it; made-up labels have no span.
    pub span: Option<Span>,
}

impl Local {
    pub fn new(name: Name, ty: TypeId, kind: LocalKind, span: Span) -> Local {
        Local { name, ty, ref_kind: RefKind::None, kind, is_scoped: false, constant: None, span }
    }

    pub fn is_ref(&self) -> bool {
        self.ref_kind != RefKind::None
    }

    pub fn is_temporary(&self) -> bool {
        matches!(self.kind, LocalKind::Temporary | LocalKind::Pinned)
    }
}

impl Tables {
    pub fn add_local(&mut self, local: Local) -> LocalId {
        self.locals.push(local);
        LocalId(self.locals.len() as u32 - 1)
    }

    pub fn add_label(&mut self, label: Label) -> LabelId {
        self.labels.push(label);
        LabelId(self.labels.len() as u32 - 1)
    }

    /// A label that the user did not write, such as the target of `break`.
    pub fn new_label(&mut self, purpose: &str) -> LabelId {
        self.add_label(Label { name: Name::new(purpose), span: None })
    }
}

impl Index<LocalId> for Tables {
    type Output = Local;

    fn index(&self, id: LocalId) -> &Local {
        &self.locals[id.0 as usize]
    }
}

impl IndexMut<LocalId> for Tables {
    fn index_mut(&mut self, id: LocalId) -> &mut Local {
        &mut self.locals[id.0 as usize]
    }
}

impl Index<LabelId> for Tables {
    type Output = Label;

    fn index(&self, id: LabelId) -> &Label {
        &self.labels[id.0 as usize]
    }
}
