//! Operators and conversions. Operands arrive already converted to the types that the chosen operator takes.

use super::Template;
use crate::{MethodRef, TypeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Plus,
    Negate,
    /// `!`
    Not,
    /// `~`
    Complement,
    /// One more than the operand, in the operand's own type; the update of `++`.
    Increment,
    Decrement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    UnsignedShiftRight,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl BinaryOp {
    pub fn is_equality(self) -> bool {
        matches!(self, BinaryOp::Equal | BinaryOp::NotEqual)
    }

    pub fn is_comparison(self) -> bool {
        use BinaryOp::*;
        matches!(self, Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual)
    }

    pub fn is_shift(self) -> bool {
        matches!(self, BinaryOp::ShiftLeft | BinaryOp::ShiftRight | BinaryOp::UnsignedShiftRight)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LogicalOp {
    And,
    Or,
}

/// Which of an operator's many meanings was chosen.
#[derive(Clone, Copy, Debug)]
pub struct Operator {
    pub operands: Operands,
    pub is_checked: bool,
    /// The operands are `T?`, and `operands` describes the operator on `T`.
    pub is_lifted: bool,
}

impl Operator {
    /// What an IL instruction does, without a check for overflow.
    pub const PRIMITIVE: Operator = Operator { operands: Operands::Primitive, is_checked: false, is_lifted: false };
}

#[derive(Clone, Copy, Debug)]
pub enum Operands {
    /// Integers, floating point, `bool`; comparisons of pointers; identity of references (a type parameter is boxed).
    Primitive,
    Decimal,
    /// Each operand is the enum or its underlying type.
    Enum,
    /// Equality, or concatenation, where an operand is a `string` or is converted to `object`.
    String,
    /// `+`, `-`, `==` and `!=`.
    Delegate,
    /// A pointer plus or minus an integer (in either order), one pointer minus another, `++` and `--`.
    Pointer,
    /// `x == null` or `x != null` for a `T?`. The other operand is a `Default` or a null literal.
    NullableAndNull,
    /// `constrained_to` is the type parameter through which a static abstract operator was found.
    UserDefined {
        method: MethodRef,
        constrained_to: Option<TypeId>,
    },
}

/// One step of a conversion. `int` to `long?` takes two: `Numeric`, then `Wrap`.
#[derive(Clone, Debug)]
pub enum Conversion {
    /// No code, but the result is a value and no longer a variable.
    Identity,
    /// Between numbers, `char`, enums and pointers.
    Numeric,
    /// A reference conversion that cannot fail.
    Upcast,
    /// `castclass`.
    Downcast,
    /// `box`, from a value type or a type parameter.
    Box,
    /// `unbox.any`, from a reference to a value type or a type parameter. Lowering first boxes a type parameter.
    Unbox,

    // ---- Lowering removes the rest. ----
    /// `T` to `T?`.
    Wrap,
    /// `T?` to `T`, which throws for null.
    Unwrap,
    /// From `S?`: null gives the target's default value, and the template takes an `S` to the target type.
    Lifted(Box<Template>),
    /// One template for each element.
    Tuple(Vec<Template>),
    /// The operand has the type of the operator's parameter, and the result its return type.
    UserDefined { method: MethodRef, constrained_to: Option<TypeId> },
    /// From an array, a `string` or a span to a span.
    Span,
    /// From an inline array variable to a span.
    InlineArray,
}
