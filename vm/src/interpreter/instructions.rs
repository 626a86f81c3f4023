//! The instruction set.
//!
//! The table below is the only description of it. From the table come the [`Opcode`] enum, a handler for each opcode,
//! and the lookups by which the translator picks an opcode for an operation.
//!
//! In the table, `m` is the [`Registers`] and `i` is the [`Instruction`]. An opcode ending in `Imm` takes its last
//! operand from the immediate, and not from the frame.

use std::cmp::Ordering;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{self, AtomicU32};

use super::code::Instruction;
use super::dispatch::{Handler, handler};
use super::numeric::{quotient, unordered_or};
use super::registers::{Registers, Step, Trouble};
use crate::analysis::{BinaryOp, Condition, Number, Scalar, UnaryOp};
use crate::types::{Kind, Ty, offsets};
use crate::{Fault, Obj};

/// The opcodes that read one kind of value from memory.
#[derive(Clone, Copy)]
pub(super) struct Loads {
    pub at: Opcode,
    pub element: Opcode,
    pub fixed: Opcode,
}

/// The opcodes that write one size of value to memory. The pairs are from the frame, and from the immediate.
#[derive(Clone, Copy)]
pub(super) struct Stores {
    pub at: [Opcode; 2],
    pub element: [Opcode; 2],
    pub fixed: Opcode,
    pub local: Opcode,
}

/// Declares opcodes that each have a line of Rust, that `slow` carries out, or that do the work of two others.
macro_rules! opcodes {
    (
        |$m:ident, $i:ident|
        quick { $($(#[$doc:meta])* $name:ident => $action:expr;)* }
        slow { $($(#[$slow_doc:meta])* $slow:ident;)* }
        pairs { $($pair:ident = $first:ident + $second:ident;)* }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u16)]
        pub(super) enum Opcode {
            $($(#[$doc])* $name,)*
            $($(#[$slow_doc])* $slow,)*
            $($pair,)*
        }

        #[allow(non_snake_case, unused_variables)]
        mod actions {
            use super::*;

            $(
                #[inline(always)]
                pub fn $name($m: &mut Registers<'_>, $i: &Instruction) -> Step {
                    $action
                }
            )*
            $(
                #[inline(always)]
                pub fn $pair(m: &mut Registers<'_>, i: &Instruction) -> Step {
                    $first(m, i)?;
                    let second = m.fetch();
                    $second(m, second)
                }
            )*
        }

        impl Opcode {
            pub const fn handler(self) -> Handler {
                match self {
                    $(Opcode::$name => handler!(actions::$name),)*
                    $(Opcode::$pair => handler!(actions::$pair),)*
                    $(Opcode::$slow)|* => handler!(|_, _| Err(Trouble::Slow)),
                }
            }

            /// The opcode that does the work of this one, and then of the instruction after it.
            pub fn followed_by(self, second: Opcode) -> Option<Opcode> {
                match (self, second) {
                    $((Opcode::$first, Opcode::$second) => Some(Opcode::$pair),)*
                    _ => None,
                }
            }
        }
    };
}

/// Expands families of opcodes that differ only in a type or an operator.
macro_rules! instruction_set {
    (
        |$m:ident, $i:ident, $x:ident, $y:ident|
        binary { $($b:ident $b_imm:ident: $b_op:ident $b_number:ident $b_type:ty = $b_value:expr;)* }
        checked { $($k:ident $k_imm:ident: $k_op:ident $k_number:ident $k_type:ty = $k_value:expr;)* }
        unary { $($u:ident: $u_op:ident $u_number:ident $u_type:ty = $u_value:expr;)* }
        convert { $($v:ident: $v_case:pat, $v_from:ty => $v_to:ty;)* }
        compare { $($c:ident $c_jump:ident $c_imm:ident: $c_condition:ident $c_number:ident $c_type:ty = $c_test:expr;)* }
        load { $($l:ident $l_element:ident $l_fixed:ident: $l_kind:pat, $l_type:ty;)* }
        store { $($s:ident $s_imm:ident $s_element:ident $s_element_imm:ident $s_fixed:ident $s_local:ident: $s_size:literal $s_type:ty;)* }
        quick { $($quick:tt)* }
        $($rest:tt)*
    ) => {
        opcodes! {
            |$m, $i|
            quick {
                $(
                    $b => { let ($x, $y): ($b_type, $b_type) = ($m.get($i.b), $m.get($i.c)); $m.set($i.a, $b_value) };
                    $b_imm => { let ($x, $y): ($b_type, $b_type) = ($m.get($i.b), $i.constant()); $m.set($i.a, $b_value) };
                )*
                $(
                    $k => {
                        let ($x, $y): ($k_type, $k_type) = ($m.get($i.b), $m.get($i.c));
                        $m.set($i.a, $k_value.map_err(Trouble::Fault)?)
                    };
                    $k_imm => {
                        let ($x, $y): ($k_type, $k_type) = ($m.get($i.b), $i.constant());
                        $m.set($i.a, $k_value.map_err(Trouble::Fault)?)
                    };
                )*
                $($u => { let $x: $u_type = $m.get($i.b); $m.set($i.a, $u_value) };)*
                $($v => $m.set($i.a, $m.get::<$v_from>($i.b) as $v_to);)*
                $(
                    $c => { let ($x, $y): ($c_type, $c_type) = ($m.get($i.b), $m.get($i.c)); $m.set($i.a, u32::from($c_test)) };
                    $c_jump => { let ($x, $y): ($c_type, $c_type) = ($m.get($i.b), $m.get($i.c)); $m.jump_if($i, $c_test) };
                    $c_imm => { let ($x, $y): ($c_type, $c_type) = ($m.get($i.b), $i.constant()); $m.jump_if($i, $c_test) };
                )*
                $(
                    $l => $m.set($i.a, $m.read::<$l_type>($m.address($i.b, $i.c)?));
                    $l_element => $m.set($i.a, $m.read::<$l_type>($m.element::<$l_type>($i.b, $i.c)?));
                    $l_fixed => $m.set($i.a, $m.read::<$l_type>($i.operand()));
                )*
                $(
                    $s => $m.write($m.address($i.a, $i.b)?, $m.get::<$s_type>($i.c));
                    $s_imm => $m.write($m.address($i.a, $i.b)?, $i.constant::<$s_type>());
                    $s_element => $m.write($m.element::<$s_type>($i.a, $i.b)?, $m.get::<$s_type>($i.c));
                    $s_element_imm => $m.write($m.element::<$s_type>($i.a, $i.b)?, $i.constant::<$s_type>());
                    $s_fixed => $m.write($i.operand(), $m.get::<$s_type>($i.c));
                    $s_local => $m.write($m.at($i.a), $m.get::<$s_type>($i.c));
                )*
                $($quick)*
            }
            $($rest)*
        }

        /// Each lookup panics on a combination that the analysis never makes, such as shifting a float.
        impl Opcode {
            /// With the right operand in the frame, and in the immediate.
            pub fn binary(op: BinaryOp, number: Number) -> [Opcode; 2] {
                match (op, number) {
                    $((BinaryOp::$b_op, Number::$b_number) => [Opcode::$b, Opcode::$b_imm],)*
                    $((BinaryOp::$k_op, Number::$k_number) => [Opcode::$k, Opcode::$k_imm],)*
                    _ => unreachable!("{op:?} of {number:?}"),
                }
            }

            /// `None` if the bits stay as they are.
            pub fn unary(op: UnaryOp, number: Number) -> Option<Opcode> {
                match (op, number) {
                    $((UnaryOp::$u_op, Number::$u_number) => Some(Opcode::$u),)*
                    (UnaryOp::Reinterpret, _) => None,
                    _ => unreachable!("{op:?} of {number:?}"),
                }
            }

            /// For an unchecked conversion; `None` if the low bits are already the result.
            pub fn convert(from: Number, is_unsigned: bool, to: Scalar) -> Option<Opcode> {
                use Number as N;
                use Scalar as S;
                match (from, is_unsigned, to) {
                    $($v_case => Some(Opcode::$v),)*
                    _ => None,
                }
            }

            /// The opcode that gives 0 or 1, and the pair that jump.
            pub fn compare(condition: Condition, number: Number) -> (Opcode, [Opcode; 2]) {
                match (condition, number) {
                    $((Condition::$c_condition, Number::$c_number) => (Opcode::$c, [Opcode::$c_jump, Opcode::$c_imm]),)*
                }
            }

            /// `None` for a struct.
            pub fn loads(kind: Kind) -> Option<Loads> {
                match kind {
                    $($l_kind => Some(Loads { at: Opcode::$l, element: Opcode::$l_element, fixed: Opcode::$l_fixed }),)*
                    Kind::Struct | Kind::Void => None,
                }
            }

            /// These have no write barrier.
            pub fn stores(size: u32) -> Option<Stores> {
                match size {
                    $($s_size => Some(Stores {
                        at: [Opcode::$s, Opcode::$s_imm],
                        element: [Opcode::$s_element, Opcode::$s_element_imm],
                        fixed: Opcode::$s_fixed,
                        local: Opcode::$s_local,
                    }),)*
                    _ => None,
                }
            }
        }
    };
}

instruction_set! {
    |m, i, x, y|

    // a ← b op c
    binary {
        AddI32 AddI32Imm: Add I32 i32 = x.wrapping_add(y);
        AddI64 AddI64Imm: Add I64 i64 = x.wrapping_add(y);
        AddF32 AddF32Imm: Add F32 f32 = x + y;
        AddF64 AddF64Imm: Add F64 f64 = x + y;
        SubI32 SubI32Imm: Subtract I32 i32 = x.wrapping_sub(y);
        SubI64 SubI64Imm: Subtract I64 i64 = x.wrapping_sub(y);
        SubF32 SubF32Imm: Subtract F32 f32 = x - y;
        SubF64 SubF64Imm: Subtract F64 f64 = x - y;
        MulI32 MulI32Imm: Multiply I32 i32 = x.wrapping_mul(y);
        MulI64 MulI64Imm: Multiply I64 i64 = x.wrapping_mul(y);
        MulF32 MulF32Imm: Multiply F32 f32 = x * y;
        MulF64 MulF64Imm: Multiply F64 f64 = x * y;
        DivF32 DivF32Imm: Divide F32 f32 = x / y;
        DivF64 DivF64Imm: Divide F64 f64 = x / y;
        RemF32 RemF32Imm: Remainder F32 f32 = x % y;
        RemF64 RemF64Imm: Remainder F64 f64 = x % y;
        AndI32 AndI32Imm: And I32 i32 = x & y;
        AndI64 AndI64Imm: And I64 i64 = x & y;
        OrI32 OrI32Imm: Or I32 i32 = x | y;
        OrI64 OrI64Imm: Or I64 i64 = x | y;
        XorI32 XorI32Imm: Xor I32 i32 = x ^ y;
        XorI64 XorI64Imm: Xor I64 i64 = x ^ y;
        ShlI32 ShlI32Imm: ShiftLeft I32 i32 = x.wrapping_shl(y as u32);
        ShlI64 ShlI64Imm: ShiftLeft I64 i64 = x.wrapping_shl(y as u32);
        ShrI32 ShrI32Imm: ShiftRight I32 i32 = x.wrapping_shr(y as u32);
        ShrI64 ShrI64Imm: ShiftRight I64 i64 = x.wrapping_shr(y as u32);
        ShrU32 ShrU32Imm: ShiftRightUnsigned I32 u32 = x.wrapping_shr(y);
        ShrU64 ShrU64Imm: ShiftRightUnsigned I64 u64 = x.wrapping_shr(y as u32);
    }

    // The same, for operators that can throw.
    checked {
        DivI32 DivI32Imm: Divide I32 i32 = quotient(x.checked_div(y), y);
        DivI64 DivI64Imm: Divide I64 i64 = quotient(x.checked_div(y), y);
        DivU32 DivU32Imm: DivideUnsigned I32 u32 = quotient(x.checked_div(y), y);
        DivU64 DivU64Imm: DivideUnsigned I64 u64 = quotient(x.checked_div(y), y);
        RemI32 RemI32Imm: Remainder I32 i32 = quotient(x.checked_rem(y), y);
        RemI64 RemI64Imm: Remainder I64 i64 = quotient(x.checked_rem(y), y);
        RemU32 RemU32Imm: RemainderUnsigned I32 u32 = quotient(x.checked_rem(y), y);
        RemU64 RemU64Imm: RemainderUnsigned I64 u64 = quotient(x.checked_rem(y), y);
        AddOvfI32 AddOvfI32Imm: AddChecked I32 i32 = x.checked_add(y).ok_or(Fault::Overflow);
        AddOvfI64 AddOvfI64Imm: AddChecked I64 i64 = x.checked_add(y).ok_or(Fault::Overflow);
        AddOvfU32 AddOvfU32Imm: AddCheckedUnsigned I32 u32 = x.checked_add(y).ok_or(Fault::Overflow);
        AddOvfU64 AddOvfU64Imm: AddCheckedUnsigned I64 u64 = x.checked_add(y).ok_or(Fault::Overflow);
        SubOvfI32 SubOvfI32Imm: SubtractChecked I32 i32 = x.checked_sub(y).ok_or(Fault::Overflow);
        SubOvfI64 SubOvfI64Imm: SubtractChecked I64 i64 = x.checked_sub(y).ok_or(Fault::Overflow);
        SubOvfU32 SubOvfU32Imm: SubtractCheckedUnsigned I32 u32 = x.checked_sub(y).ok_or(Fault::Overflow);
        SubOvfU64 SubOvfU64Imm: SubtractCheckedUnsigned I64 u64 = x.checked_sub(y).ok_or(Fault::Overflow);
        MulOvfI32 MulOvfI32Imm: MultiplyChecked I32 i32 = x.checked_mul(y).ok_or(Fault::Overflow);
        MulOvfI64 MulOvfI64Imm: MultiplyChecked I64 i64 = x.checked_mul(y).ok_or(Fault::Overflow);
        MulOvfU32 MulOvfU32Imm: MultiplyCheckedUnsigned I32 u32 = x.checked_mul(y).ok_or(Fault::Overflow);
        MulOvfU64 MulOvfU64Imm: MultiplyCheckedUnsigned I64 u64 = x.checked_mul(y).ok_or(Fault::Overflow);
    }

    // a ← op b
    unary {
        NegI32: Negate I32 i32 = x.wrapping_neg();
        NegI64: Negate I64 i64 = x.wrapping_neg();
        NegF32: Negate F32 f32 = -x;
        NegF64: Negate F64 f64 = -x;
        NotI32: Not I32 i32 = !x;
        NotI64: Not I64 i64 = !x;
        FiniteF32: CheckFinite F32 f32 = Some(x).filter(|x| x.is_finite()).ok_or(Trouble::Fault(Fault::Overflow))?;
        FiniteF64: CheckFinite F64 f64 = Some(x).filter(|x| x.is_finite()).ok_or(Trouble::Fault(Fault::Overflow))?;
        SqrtF32: SquareRoot F32 f32 = x.sqrt();
        SqrtF64: SquareRoot F64 f64 = x.sqrt();
        AbsF32: Absolute F32 f32 = x.abs();
        AbsF64: Absolute F64 f64 = x.abs();
        FloorF32: Floor F32 f32 = x.floor();
        FloorF64: Floor F64 f64 = x.floor();
        CeilF32: Ceiling F32 f32 = x.ceil();
        CeilF64: Ceiling F64 f64 = x.ceil();
        TruncF32: Truncate F32 f32 = x.trunc();
        TruncF64: Truncate F64 f64 = x.trunc();
        RoundF32: Round F32 f32 = x.round_ties_even();
        RoundF64: Round F64 f64 = x.round_ties_even();
        PopCountI32: PopCount I32 u32 = x.count_ones();
        PopCountI64: PopCount I64 u64 = x.count_ones();
        LeadingZerosI32: LeadingZeros I32 u32 = x.leading_zeros();
        LeadingZerosI64: LeadingZeros I64 u64 = x.leading_zeros();
        TrailingZerosI32: TrailingZeros I32 u32 = x.trailing_zeros();
        TrailingZerosI64: TrailingZeros I64 u64 = x.trailing_zeros();
    }

    // a ← b as another type. Rust's `as` saturates floats just as .NET does.
    convert {
        ExtendI8: (_, _, S::I8), i8 => i32;
        ExtendU8: (_, _, S::U8), u8 => i32;
        ExtendI16: (_, _, S::I16), i16 => i32;
        ExtendU16: (_, _, S::U16), u16 => i32;
        I32ToI64: (N::I32, false, S::I64 | S::U64), i32 => i64;
        U32ToI64: (N::I32, true, S::I64 | S::U64), u32 => i64;
        I32ToF32: (N::I32, false, S::F32), i32 => f32;
        U32ToF32: (N::I32, true, S::F32), u32 => f32;
        I64ToF32: (N::I64, false, S::F32), i64 => f32;
        U64ToF32: (N::I64, true, S::F32), u64 => f32;
        I32ToF64: (N::I32, false, S::F64), i32 => f64;
        U32ToF64: (N::I32, true, S::F64), u32 => f64;
        I64ToF64: (N::I64, false, S::F64), i64 => f64;
        U64ToF64: (N::I64, true, S::F64), u64 => f64;
        F32ToI32: (N::F32, _, S::I32), f32 => i32;
        F32ToU32: (N::F32, _, S::U32), f32 => u32;
        F32ToI64: (N::F32, _, S::I64), f32 => i64;
        F32ToU64: (N::F32, _, S::U64), f32 => u64;
        F32ToF64: (N::F32, _, S::F64), f32 => f64;
        F64ToI32: (N::F64, _, S::I32), f64 => i32;
        F64ToU32: (N::F64, _, S::U32), f64 => u32;
        F64ToI64: (N::F64, _, S::I64), f64 => i64;
        F64ToU64: (N::F64, _, S::U64), f64 => u64;
        F64ToF32: (N::F64, _, S::F32), f64 => f32;
    }

    // a ← b op c, or jump by a if b op c
    compare {
        EqI32 IfEqI32 IfEqI32Imm: Eq I32 i32 = x == y;
        NeI32 IfNeI32 IfNeI32Imm: NeUn I32 i32 = x != y;
        LtI32 IfLtI32 IfLtI32Imm: Lt I32 i32 = x < y;
        LeI32 IfLeI32 IfLeI32Imm: Le I32 i32 = x <= y;
        GtI32 IfGtI32 IfGtI32Imm: Gt I32 i32 = x > y;
        GeI32 IfGeI32 IfGeI32Imm: Ge I32 i32 = x >= y;
        LtU32 IfLtU32 IfLtU32Imm: LtUn I32 u32 = x < y;
        LeU32 IfLeU32 IfLeU32Imm: LeUn I32 u32 = x <= y;
        GtU32 IfGtU32 IfGtU32Imm: GtUn I32 u32 = x > y;
        GeU32 IfGeU32 IfGeU32Imm: GeUn I32 u32 = x >= y;
        EqI64 IfEqI64 IfEqI64Imm: Eq I64 i64 = x == y;
        NeI64 IfNeI64 IfNeI64Imm: NeUn I64 i64 = x != y;
        LtI64 IfLtI64 IfLtI64Imm: Lt I64 i64 = x < y;
        LeI64 IfLeI64 IfLeI64Imm: Le I64 i64 = x <= y;
        GtI64 IfGtI64 IfGtI64Imm: Gt I64 i64 = x > y;
        GeI64 IfGeI64 IfGeI64Imm: Ge I64 i64 = x >= y;
        LtU64 IfLtU64 IfLtU64Imm: LtUn I64 u64 = x < y;
        LeU64 IfLeU64 IfLeU64Imm: LeUn I64 u64 = x <= y;
        GtU64 IfGtU64 IfGtU64Imm: GtUn I64 u64 = x > y;
        GeU64 IfGeU64 IfGeU64Imm: GeUn I64 u64 = x >= y;
        EqF32 IfEqF32 IfEqF32Imm: Eq F32 f32 = x == y;
        NeF32 IfNeF32 IfNeF32Imm: NeUn F32 f32 = x != y;
        LtF32 IfLtF32 IfLtF32Imm: Lt F32 f32 = x < y;
        LeF32 IfLeF32 IfLeF32Imm: Le F32 f32 = x <= y;
        GtF32 IfGtF32 IfGtF32Imm: Gt F32 f32 = x > y;
        GeF32 IfGeF32 IfGeF32Imm: Ge F32 f32 = x >= y;
        LtUnF32 IfLtUnF32 IfLtUnF32Imm: LtUn F32 f32 = unordered_or(x, y, Ordering::is_lt);
        LeUnF32 IfLeUnF32 IfLeUnF32Imm: LeUn F32 f32 = unordered_or(x, y, Ordering::is_le);
        GtUnF32 IfGtUnF32 IfGtUnF32Imm: GtUn F32 f32 = unordered_or(x, y, Ordering::is_gt);
        GeUnF32 IfGeUnF32 IfGeUnF32Imm: GeUn F32 f32 = unordered_or(x, y, Ordering::is_ge);
        EqF64 IfEqF64 IfEqF64Imm: Eq F64 f64 = x == y;
        NeF64 IfNeF64 IfNeF64Imm: NeUn F64 f64 = x != y;
        LtF64 IfLtF64 IfLtF64Imm: Lt F64 f64 = x < y;
        LeF64 IfLeF64 IfLeF64Imm: Le F64 f64 = x <= y;
        GtF64 IfGtF64 IfGtF64Imm: Gt F64 f64 = x > y;
        GeF64 IfGeF64 IfGeF64Imm: Ge F64 f64 = x >= y;
        LtUnF64 IfLtUnF64 IfLtUnF64Imm: LtUn F64 f64 = unordered_or(x, y, Ordering::is_lt);
        LeUnF64 IfLeUnF64 IfLeUnF64Imm: LeUn F64 f64 = unordered_or(x, y, Ordering::is_le);
        GtUnF64 IfGtUnF64 IfGtUnF64Imm: GtUn F64 f64 = unordered_or(x, y, Ordering::is_gt);
        GeUnF64 IfGeUnF64 IfGeUnF64Imm: GeUn F64 f64 = unordered_or(x, y, Ordering::is_ge);
    }

    // a ← what lies c bytes past the address b; or element c of the array b; or what lies at a fixed address
    load {
        LoadI8 LoadElementI8 LoadFixedI8: Kind::I8, i8;
        LoadU8 LoadElementU8 LoadFixedU8: Kind::U8, u8;
        LoadI16 LoadElementI16 LoadFixedI16: Kind::I16, i16;
        LoadU16 LoadElementU16 LoadFixedU16: Kind::U16, u16;
        Load32 LoadElement32 LoadFixed32: Kind::I32 | Kind::F32, u32;
        Load64 LoadElement64 LoadFixed64: Kind::I64 | Kind::F64 | Kind::Object | Kind::ByRef, u64;
    }

    // c → b bytes past the address a; or element b of the array a; or a fixed address; or part of a variable, at a
    store {
        Store8 Store8Imm StoreElement8 StoreElement8Imm StoreFixed8 StoreLocal8: 1 u8;
        Store16 Store16Imm StoreElement16 StoreElement16Imm StoreFixed16 StoreLocal16: 2 u16;
        Store32 Store32Imm StoreElement32 StoreElement32Imm StoreFixed32 StoreLocal32: 4 u32;
        Store64 Store64Imm StoreElement64 StoreElement64Imm StoreFixed64 StoreLocal64: 8 u64;
    }

    quick {
        Move => m.set(i.a, m.get::<u64>(i.b));
        MoveImm => m.set(i.a, i.immediate);
        /// The immediate is the size, here and for every other struct.
        MoveStruct => m.copy(m.at(i.a), m.at(i.b), i.constant());
        ZeroLocal => m.zero(m.at(i.a), i.constant());
        LocalAddress => m.set(i.a, m.at(i.b) as usize);
        NarrowIndex => m.set(i.a, i32::try_from(m.get::<i64>(i.b)).unwrap_or(-1));
        /// Throws the fault in the immediate if b is null.
        Require => m.address(i.b, 0).map(|_| ()).map_err(|_| Trouble::Fault(Fault::ALL[i.constant::<usize>()]));

        FieldAddress => m.set(i.a, m.address(i.b, i.c)? as usize);
        LoadStruct => m.copy(m.at(i.a), m.address(i.b, i.c)?, i.constant());
        StoreStruct => m.copy(m.address(i.a, i.b)?, m.at(i.c), i.constant());
        StoreStructWithReferences => m.store_with_references(m.address(i.a, i.b)?, i.c, i.constant());
        StoreObject => m.store_object(m.address(i.a, i.b)?, i.c);
        Zero => m.zero(m.address(i.a, 0)?, i.constant());
        /// These two take the destination at a, the source or the byte at b, and the count at c.
        CopyBytes => match m.get(i.c) { 0 => Ok(()), count => m.copy(m.address(i.a, 0)?, m.address(i.b, 0)?, count) };
        FillBytes => match m.get(i.c) { 0 => Ok(()), count => m.fill(m.address(i.a, 0)?, m.get(i.b), count) };
        Fence => { atomic::fence(atomic::Ordering::SeqCst); Ok(()) };

        Length => m.set(i.a, m.object(i.b)?.length());
        Character => m.set(i.a, m.read::<u16>(m.indexed(i.b, i.c, offsets::CHARACTERS, 2)?));
        ElementAddress => m.set(i.a, m.indexed(i.b, i.c, offsets::ELEMENTS, i.constant())? as usize);
        ExactElementAddress => m.exact_element_address(i);
        StoreElementObject => m.store_object(m.element::<usize>(i.a, i.b)?, i.c);
        StoreElementCovariant => m.store_covariant(i);
        SpanAddress => m.set(i.a, m.span_element(m.address(i.b, 0)?, i.c, i.constant())? as usize);
        /// The span itself lies at b.
        LocalSpanAddress => m.set(i.a, m.span_element(m.at(i.b), i.c, i.constant())? as usize);
        /// The indices follow the array, and c is the rank.
        GridAddress => m.set(i.a, m.grid_element(i.b, (1..i.c + 1).map(|index| i.b + 8 * index))? as usize);
        /// The two indices are at c and at the immediate.
        MatrixAddress => m.set(i.a, m.grid_element(i.b, [i.c, i.constant()].into_iter())? as usize);

        Literal => m.literal(i);
        /// To both a and b: one copy is the result, and the other is the constructor's `this`.
        Allocate => m.allocate(i).and_then(|object| m.set_object(i.a, Some(object)).and(m.set_object(i.b, Some(object))));
        /// Boxes the c bytes at b.
        Box => m.allocate(i).and_then(|boxed| m.copy(boxed.data(), m.at(i.b), i.c as usize).and(m.set_object(i.a, Some(boxed))));
        NewArray => m.set_object(i.a, Some(m.allocate_array(i)?));
        Unbox => m.unbox(i);
        Cast => m.cast(i);
        IsInstance => m.set_object(i.a, m.get::<Option<Obj>>(i.b).filter(|object| object.is_instance_of(i.operand())));
        TypeOf => m.set(i.a, m.object(i.b)?.ty().address());
        Initialize => if i.operand::<Ty>().initializer.is_done.load(atomic::Ordering::Acquire) { Ok(()) } else { Err(Trouble::Slow) };

        /// Adds one to the counter of a block.
        Count => { let counter: &AtomicU32 = i.operand(); counter.store(counter.load(Relaxed).wrapping_add(1), Relaxed); Ok(()) };
        Jump => m.jump(i);
        Switch => m.switch(i);
        Call => m.call(i, i.operand());
        /// Throws if `this` is null.
        CallInstance => m.address(i.b, 0).and_then(|_| m.call(i, i.operand()));
        CallVirtual => m.call(i, m.virtual_callee(i)?);
        CallInterface => m.call(i, m.interface_callee(i)?);
        CallDelegate => m.call(i, m.delegate_callee(i)?);
        CallIndirect => m.call(i, m.indirect_callee(i)?);
        CallNative => m.call_native(i);
        Return => { let (result, place) = (m.get::<u64>(i.b), m.leave()); m.write(place, result) };
        ReturnImm => { let place = m.leave(); m.write(place, i.immediate) };
        ReturnStruct => { let (result, place) = (m.at(i.b), m.leave()); m.copy(place, result, i.constant()) };
        ReturnVoid => { m.leave(); Ok(()) };
        CallFinally => m.call_finally(i);
        EndFinally => m.end_finally(i);
        SaveScratch => m.set(i.a, m.thread.scratch_top.get());
        RestoreScratch => { m.thread.scratch_top.set(m.get(i.b)); Ok(()) };
        Exit => Err(Trouble::Exit);
    }

    slow {
        ConvertChecked;
        /// As `Allocate`, for a class with a finalizer.
        AllocateFinalizable;
        NewDelegate;
        BoxTarget;
        VirtualMethod;
        ThreadStaticAddress;
        LocalAlloc;
        Atomic;
        /// The instruction after this one is the call, and is not run itself.
        TailCall;
        Throw;
        Rethrow;
        Fail;
        Observe;
    }

    // Dispatch is the larger part of a simple instruction's cost, so common neighbours share one. The second of a pair
    // stays where it is, for any jump that leads straight to it.
    pairs {
        MoveMove = Move + Move;
        MoveCall = Move + Call;
        MoveImmMoveImm = MoveImm + MoveImm;
        StepIfLt = AddI32Imm + IfLtI32;
        StepIfLe = AddI32Imm + IfLeI32;
        StepIfLtImm = AddI32Imm + IfLtI32Imm;
        LengthIfLt = Length + IfLtI32;
    }
}
