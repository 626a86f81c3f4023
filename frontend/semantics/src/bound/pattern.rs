//! Patterns, and the switches that are made of them.

use rclr_syntax::Span;

use super::*;
use crate::TypeId;

#[derive(Debug)]
pub struct Pattern {
    pub kind: PatternKind,
    /// The type of the value that is tested.
    pub input: TypeId,
    /// What that value is known to be after a match. Every kind from `Type` to `List` first tests for this type, and
    /// so for null.
    pub narrowed: TypeId,
    /// Receives the value, as `narrowed`, after a match.
    pub variable: Option<LocalId>,
    pub span: Span,
}

impl Clone for Pattern {
    fn clone(&self) -> Self {
        with_stack(|| Self { kind: self.kind.clone(), ..*self })
    }
}

#[derive(Clone, Debug)]
pub enum PatternKind {
    /// `_` and `var x`.
    Any,
    Null,
    /// `T`, `T x` and `{ }`.
    Type,
    /// A constant (`Equal`) or a relational pattern. The constant has the type `narrowed`, except that a string may be
    /// compared with a span of `char`.
    Compare(BinaryOp, Expr),
    /// `T (positional) { properties }`. `{ A.B: p }` is bound as `{ A: { B: p } }`.
    Recursive {
        positional: Option<Positional>,
        properties: Vec<PropertyPattern>,
    },
    List(Box<ListPattern>),
    Not(Box<Pattern>),
    /// The right pattern's input is the left one's `narrowed`.
    And(Box<Pattern>, Box<Pattern>),
    Or(Box<Pattern>, Box<Pattern>),
}

#[derive(Clone, Debug)]
pub struct Positional {
    pub source: PositionalSource,
    pub patterns: Vec<Pattern>,
}

#[derive(Clone, Debug)]
pub enum PositionalSource {
    Tuple,
    /// `narrowed` is `ITuple`.
    ITuple,
    Method(Box<DeconstructCall>),
}

#[derive(Clone, Debug)]
pub struct PropertyPattern {
    /// Reads a field, a property or an array's length from the input.
    pub member: Template,
    pub pattern: Pattern,
}

/// `[before, .. slice, after]`
#[derive(Clone, Debug)]
pub struct ListPattern {
    pub length: Template,
    /// `input[index]` with a placeholder of type `Index` for the index; absent if there are no elements.
    pub element: Option<ListAccess>,
    pub before: Vec<Pattern>,
    pub has_rest: bool,
    /// `input[range]` with a placeholder of type `Range`, and the pattern that follows `..`.
    pub slice: Option<(ListAccess, Pattern)>,
    pub after: Vec<Pattern>,
}

#[derive(Clone, Debug)]
pub struct ListAccess {
    pub argument: PlaceholderId,
    pub access: Template,
}

#[derive(Clone, Debug)]
pub struct SwitchArm {
    pub locals: Vec<LocalId>,
    pub pattern: Pattern,
    pub guard: Option<Expr>,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub struct Switch {
    pub operand: Expr,
    /// Declared by the sections' statements.
    pub locals: Vec<LocalId>,
    pub sections: Vec<SwitchSection>,
    pub break_label: LabelId,
}

#[derive(Clone, Debug)]
pub struct SwitchSection {
    /// Declared by the cases' patterns and guards.
    pub locals: Vec<LocalId>,
    pub cases: Vec<SwitchCase>,
    pub statements: Vec<Stmt>,
}

#[derive(Clone, Debug)]
pub struct SwitchCase {
    /// Absent for `default`.
    pub pattern: Option<Pattern>,
    pub guard: Option<Expr>,
    /// The target of `goto case`.
    pub label: LabelId,
    pub span: Span,
}
