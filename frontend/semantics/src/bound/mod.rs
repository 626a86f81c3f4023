//! The bound tree: C# with every name resolved, every conversion spelled out and a type on every expression.
//!
//! One tree serves the binder, flow analysis, each lowering pass and emit. What has no type of its own (`null`, a
//! lambda, a method group, `new()`, `[1, 2]`) enters the tree only once it has been converted to one.
//!
//! # Variables
//!
//! Parameters are [`Local`]s too. A [`Body`] has one table of locals and one of labels, shared by its lambdas and
//! local functions. A declaration is an entry in the `locals` of the scope that holds it, and its initializer is an
//! ordinary assignment. A `ref` local, a `ref` field and a call that returns by `ref` all denote the variable that they
//! refer to, and have its type.
//!
//! # Placeholders
//!
//! `foreach`, `await`, `using` and their kin call members that only the binder can find, on values that only lowering
//! can hold. The binder hands such a call over as a [`Template`]: an expression around a placeholder, which lowering
//! fills in.
//!
//! # What is left after lowering
//!
//! The variants of [`ExprKind`] and [`StmtKind`] that remain come first in each, above a dividing comment. Further:
//!
//! - `constant` is set on `Literal` alone, and is never a `decimal`. The literal's type may be an enum, a pointer or a
//!   native integer.
//! - Operators are [`Operands::Primitive`] and not lifted. Both operands have one type: a number, `bool`, `char`, an
//!   enum or a pointer, or references under `==` and `!=`. The exceptions are a shift, whose `int` count is already
//!   masked, and a pointer plus or minus a native integer that is already scaled. There is no unary plus.
//! - Conversions are `Identity`, `Numeric` (no `decimal`), `Upcast`, `Downcast`, `Box` and `Unbox`.
//! - Arguments are in parameter order. A `Ref`, `Out` or `In` argument is passed by address; an `In` argument or a
//!   struct receiver that is no variable needs a temporary, which emit supplies.
//! - `Sequence`, `Conditional` with `is_ref`, and `RefAssign` are variables if their values are.
//! - A `Sequence` may run with values on the stack, so it holds only forward jumps to labels of its own, and no `Try`.
//!   `StackAlloc` is evaluated with nothing on the stack.
//! - A `Goto` or a `Return` may leave `Try` blocks, but never enters one. Code may be unreachable, and a `void` body
//!   may run off its end.
//! - Every local is a parameter, or is listed by an enclosing `Block`, `Sequence` or `Catch`.

mod body;
mod build;
mod expr;
mod operator;
mod pattern;
mod stmt;
mod sugar;
mod walk;

pub use body::*;
pub use expr::*;
pub use operator::*;
pub use pattern::*;
pub use rclr_syntax::with_stack;
pub use stmt::*;
pub use sugar::*;
pub use walk::{Visitor, VisitorMut};
