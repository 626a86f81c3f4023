//! Constant folding: what an operator or a conversion gives when its operands are known at compile time.

mod decimal;

pub use decimal::Decimal;

/// Why a constant expression has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoldError {
    Overflow,
    DivisionByZero,
}
