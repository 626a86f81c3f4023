//! The names that user-defined operators have in metadata.

use rclr_syntax::ast::{BinaryOp, IncrementOp, OverloadableOp, UnaryOp};

/// The method name of an operator declared with `parameter_count` parameters, which tells a static `++` from the
/// instance one that changes its receiver.
pub fn operator_name(op: OverloadableOp, parameter_count: usize, is_checked: bool) -> String {
    let (stem, assigns) = match op {
        OverloadableOp::Unary(UnaryOp::Plus) => ("UnaryPlus", false),
        OverloadableOp::Unary(UnaryOp::Minus) => ("UnaryNegation", false),
        OverloadableOp::Unary(UnaryOp::Not) => ("LogicalNot", false),
        OverloadableOp::Unary(UnaryOp::Complement) => ("OnesComplement", false),
        OverloadableOp::Increment(IncrementOp::Increment) => ("Increment", parameter_count == 0),
        OverloadableOp::Increment(IncrementOp::Decrement) => ("Decrement", parameter_count == 0),
        OverloadableOp::True => ("True", false),
        OverloadableOp::False => ("False", false),
        OverloadableOp::Binary(op) => (binary_stem(op), false),
        OverloadableOp::Compound(BinaryOp::Multiply) => ("Multiplication", true),
        OverloadableOp::Compound(op) => (binary_stem(op), true),
        OverloadableOp::Implicit => ("Implicit", false),
        OverloadableOp::Explicit => ("Explicit", false),
    };
    format!("op_{}{stem}{}", if is_checked { "Checked" } else { "" }, if assigns { "Assignment" } else { "" })
}

fn binary_stem(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Add => "Addition",
        BinaryOp::Subtract => "Subtraction",
        BinaryOp::Multiply => "Multiply",
        BinaryOp::Divide => "Division",
        BinaryOp::Remainder => "Modulus",
        BinaryOp::ShiftLeft => "LeftShift",
        BinaryOp::ShiftRight => "RightShift",
        BinaryOp::UnsignedShiftRight => "UnsignedRightShift",
        // `&&` and `||` are built from these two.
        BinaryOp::And | BinaryOp::LogicalAnd => "BitwiseAnd",
        BinaryOp::Or | BinaryOp::LogicalOr => "BitwiseOr",
        BinaryOp::Xor => "ExclusiveOr",
        BinaryOp::Equal => "Equality",
        BinaryOp::NotEqual => "Inequality",
        BinaryOp::Less => "LessThan",
        BinaryOp::LessOrEqual => "LessThanOrEqual",
        BinaryOp::Greater => "GreaterThan",
        BinaryOp::GreaterOrEqual => "GreaterThanOrEqual",
        BinaryOp::Coalesce => "Coalesce",
    }
}
