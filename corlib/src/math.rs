//! `Math` and `MathF`, apart from the functions that the VM turns into single instructions.

use std::sync::LazyLock;

use rclr_vm::{ByRef, Native, natives};

use crate::number::Wide;

/// The C library's functions, which are what .NET calls. Rust's own inverse hyperbolics are less exact.
mod c {
    unsafe extern "C" {
        pub safe fn acosh(x: f64) -> f64;
        pub safe fn acoshf(x: f32) -> f32;
        pub safe fn asinh(x: f64) -> f64;
        pub safe fn asinhf(x: f32) -> f32;
        pub safe fn atanh(x: f64) -> f64;
        pub safe fn atanhf(x: f32) -> f32;
        pub safe fn remainder(x: f64, y: f64) -> f64;
        pub safe fn scalbn(x: f64, n: i32) -> f64;
        pub safe fn ilogb(x: f64) -> i32;
    }
}

pub static DOUBLE: &[Native] = natives! {
    "System.Math::Acos" => f64::acos,
    "System.Math::Asin" => f64::asin,
    "System.Math::Atan" => f64::atan,
    "System.Math::Atan2" => f64::atan2,
    "System.Math::Acosh" => |x: f64| c::acosh(x),
    "System.Math::Asinh" => |x: f64| c::asinh(x),
    "System.Math::Atanh" => |x: f64| c::atanh(x),
    "System.Math::Cos" => f64::cos,
    "System.Math::Sin" => f64::sin,
    "System.Math::Tan" => f64::tan,
    "System.Math::Cosh" => f64::cosh,
    "System.Math::Sinh" => f64::sinh,
    "System.Math::Tanh" => f64::tanh,
    "System.Math::Cbrt" => |x: f64| CBRT.map_or_else(|| x.cbrt(), |cbrt| cbrt(x)),
    "System.Math::Exp" => f64::exp,
    "System.Math::Log" => f64::ln,
    "System.Math::Log2" => f64::log2,
    "System.Math::Log10" => f64::log10,
    "System.Math::Pow" => f64::powf,
    "System.Math::Hypot" => f64::hypot,
    "System.Math::FusedMultiplyAdd" => f64::mul_add,
    "System.Math::CopySign" => f64::copysign,
    "System.Math::BitIncrement" => f64::next_up,
    "System.Math::BitDecrement" => f64::next_down,
    "System.Math::IEEERemainder" => |x: f64, y: f64| c::remainder(x, y),
    "System.Math::ScaleB" => |x: f64, n: i32| c::scalbn(x, n),
    "System.Math::ILogB" => binary_exponent,
};

pub static SINGLE: &[Native] = natives! {
    "System.MathF::Acos" => f32::acos,
    "System.MathF::Asin" => f32::asin,
    "System.MathF::Atan" => f32::atan,
    "System.MathF::Atan2" => f32::atan2,
    "System.MathF::Acosh" => |x: f32| c::acoshf(x),
    "System.MathF::Asinh" => |x: f32| c::asinhf(x),
    "System.MathF::Atanh" => |x: f32| c::atanhf(x),
    "System.MathF::Cos" => f32::cos,
    "System.MathF::Sin" => f32::sin,
    "System.MathF::Tan" => f32::tan,
    "System.MathF::Cosh" => f32::cosh,
    "System.MathF::Sinh" => f32::sinh,
    "System.MathF::Tanh" => f32::tanh,
    "System.MathF::Cbrt" => |x: f32| CBRTF.map_or_else(|| x.cbrt(), |cbrt| cbrt(x)),
    "System.MathF::Exp" => f32::exp,
    "System.MathF::Log" => f32::ln,
    "System.MathF::Log2" => f32::log2,
    "System.MathF::Log10" => f32::log10,
    "System.MathF::Pow" => f32::powf,
    "System.MathF::FusedMultiplyAdd" => f32::mul_add,
    "System.MathF::CopySign" => f32::copysign,
    "System.MathF::BitIncrement" => f32::next_up,
    "System.MathF::BitDecrement" => f32::next_down,
    "System.MathF::IEEERemainder" => |x: f32, y: f32| c::remainder(x.into(), y.into()) as f32,
    "System.MathF::ScaleB" => |x: f32, n: i32| c::scalbn(x.into(), n) as f32,
    "System.MathF::ILogB" => |x: f32| binary_exponent(x.into()),
};

pub static INTEGER: &[Native] = natives! {
    "System.Math::BigMul" => |a: i64, b: i64, low: ByRef<u64>| split((i128::from(a) * i128::from(b)) as u128, low),
    "System.Math::BigMulUnsigned" => |a: u64, b: u64, low: ByRef<u64>| split(u128::from(a) * u128::from(b), low),
    "System.UInt128::Quotient" => |a: Wide, b: Wide| Wide::from(a.bits().checked_div(b.bits()).unwrap_or(0)),
    "System.UInt128::ToDouble" => |value: Wide| value.bits() as f64,
    "System.UInt128::FromDouble" => |value: f64| Wide::from(value as u128),
    "System.Collections.Generic.Primes::AtLeast" => prime_at_least,
};

type FromLibrary<T> = LazyLock<Option<extern "C" fn(T) -> T>>;

// Rust links cube roots of its own ahead of the C library's, and the two differ in the last place.
// SAFETY: the result is null, or the address of C's `cbrt`, which has this signature.
static CBRT: FromLibrary<f64> =
    LazyLock::new(|| unsafe { std::mem::transmute(libc::dlsym(libc::RTLD_NEXT, c"cbrt".as_ptr())) });
// SAFETY: the same, for `cbrtf`.
static CBRTF: FromLibrary<f32> =
    LazyLock::new(|| unsafe { std::mem::transmute(libc::dlsym(libc::RTLD_NEXT, c"cbrtf".as_ptr())) });

fn binary_exponent(x: f64) -> i32 {
    match x {
        0.0 => i32::MIN,
        _ if x.is_finite() => c::ilogb(x),
        _ => i32::MAX,
    }
}

/// Stores the low half and returns the high.
fn split(product: u128, low: ByRef<u64>) -> u64 {
    low.set(product as u64);
    (product >> 64) as u64
}

/// The sizes of hash tables, each about a fifth more than the last. Programs see them through `Capacity`.
const TABLE_SIZES: [i32; 72] = [
    3, 7, 11, 17, 23, 29, 37, 47, 59, 71, 89, 107, 131, 163, 197, 239, 293, 353, 431, 521, 631, 761, 919, 1103, 1327,
    1597, 1931, 2333, 2801, 3371, 4049, 4861, 5839, 7013, 8419, 10103, 12143, 14591, 17519, 21023, 25229, 30293, 36353,
    43627, 52361, 62851, 75431, 90523, 108631, 130363, 156437, 187751, 225307, 270371, 324449, 389357, 467237, 560689,
    672827, 807403, 968897, 1162687, 1395263, 1674319, 2009191, 2411033, 2893249, 3471899, 4166287, 4999559, 5999471,
    7199369,
];

fn prime_at_least(minimum: i32) -> i32 {
    let is_prime = |&n: &i32| (3..=n.isqrt()).step_by(2).all(|divisor| n % divisor != 0);
    let listed = TABLE_SIZES.into_iter().find(|&size| size >= minimum);
    listed.or_else(|| (minimum | 1..i32::MAX).step_by(2).find(is_prime)).unwrap_or(i32::MAX)
}
