//! Natives: the methods of the class library that are written in Rust.
//!
//! A native is a plain function. Its parameter types say how to read its arguments, and [`natives!`](crate::natives)
//! derives from them the shim through which both engines call it.
//!
//! ```ignore
//! fn repeat(thread: &Thread, text: Str, count: i32) -> Result<Str> { … }
//!
//! pub static TEXT: &[Native] = natives! {
//!     "System.String::Repeat" => repeat,
//!     "System.Math::Sin" => f64::sin,
//! };
//! ```
//!
//! Rust's stacks are scanned for roots, so a handle in a local variable keeps its object alive, and objects never move.
//! Only a handle that is kept elsewhere, as in a `Vec` or a static, needs a [`Root`](crate::Root).

mod agreement;
mod handles;
mod marshal;

pub use handles::{Array, ByRef, Obj, Plain, Span, Stored, Str};
pub use marshal::{Argument, Outcome};

use crate::types::{Method, Signature};
use crate::{Slot, Thread};

/// Reads its arguments from consecutive slots, and writes its result over them, or leaves an exception pending.
pub type Shim = unsafe extern "C" fn(&Thread, *mut Slot);

/// A Rust function that implements an `extern` method marked `InternalCall`.
#[derive(Debug)]
pub struct Native {
    /// `Namespace.Outer+Inner::Method`. Overloads share a name, and are told apart by how their arguments are stored.
    pub name: &'static str,
    pub shim: Shim,
    /// False if it can neither throw, nor allocate, nor block.
    pub can_throw: bool,
    fits: fn(&Signature) -> bool,
}

/// The Rust half of a class library.
#[derive(Clone, Copy, Debug)]
pub struct Library {
    pub natives: &'static [&'static [Native]],
    /// Writes out whatever is buffered. It is called when the program ends in any way, and before the VM itself prints.
    pub at_exit: fn(),
}

/// Makes a table of [`Native`]s from pairs of a name and a function.
#[macro_export]
macro_rules! natives {
    ($($name:expr => $function:expr),* $(,)?) => { &[$($crate::Native::new($name, $function)),*] };
}

impl Native {
    /// `function` must be a function's name, or a closure that captures nothing.
    pub const fn new<Marker, F: Function<Marker>>(name: &'static str, _function: F) -> Native {
        const { assert!(size_of::<F>() == 0, "a native cannot capture anything") };
        Native { name, shim: F::shim, can_throw: F::CAN_THROW, fits: F::fits }
    }
}

impl Library {
    pub(crate) fn all(&self) -> impl Iterator<Item = &'static Native> {
        self.natives.iter().copied().flatten()
    }

    pub(crate) fn find(&self, method: Method) -> Option<&'static Native> {
        let name = format!("{}::{}", method.owner.definition()?, method.name);
        let signature = method.signature().ok()?;
        self.all().find(|native| native.name == name && (native.fits)(signature))
    }
}

/// A Rust function that can be a native. `Marker` only keeps the implementations for different signatures apart.
pub trait Function<Marker>: Copy {
    const CAN_THROW: bool;

    fn fits(signature: &Signature) -> bool;

    /// # Safety
    /// `slots` must hold the arguments of a signature that fits, and have room for its result.
    unsafe extern "C" fn shim(thread: &Thread, slots: *mut Slot);
}

/// Marks the functions whose first parameter is the thread.
pub struct WithThread;
pub struct WithoutThread;

macro_rules! function {
    ($marker:ident, $thread:ident, $takes_thread:literal, ($($first:ty)?) ($($passed:ident)?) $($argument:ident)*) => {
        impl<F, R: Outcome, $($argument: Argument),*> Function<($marker, R, $($argument),*)> for F
        where
            F: Fn($($first,)? $($argument),*) -> R + Copy,
        {
            const CAN_THROW: bool = $takes_thread || R::CAN_THROW $(|| $argument::CAN_THROW)*;

            fn fits(signature: &Signature) -> bool {
                let tests: &[fn(crate::types::Ty) -> bool] = &[$($argument::fits),*];
                let mut pairs = tests.iter().zip(&signature.parameters);
                tests.len() == signature.parameters.len() && pairs.all(|(fits, &ty)| fits(ty)) && R::fits(signature.returns)
            }

            unsafe extern "C" fn shim($thread: &Thread, slots: *mut Slot) {
                // SAFETY: `Native::new` has checked that `F` has no bytes, so there is only one value of it. The caller
                // vouches for the slots.
                let call = || unsafe {
                    let function: F = std::mem::zeroed();
                    let _next = &mut slots.cast_const();
                    function($($passed,)? $(marshal::take::<$argument>($thread, _next)?),*).write($thread, slots)
                };
                let _pending = call();
            }
        }
    };
}

macro_rules! functions {
    ($($argument:ident)*) => {
        function!(WithThread, thread, true, (&Thread) (thread) $($argument)*);
        function!(WithoutThread, thread, false, () () $($argument)*);
        functions!(@fewer $($argument)*);
    };
    (@fewer) => {};
    (@fewer $first:ident $($rest:ident)*) => { functions!($($rest)*); };
}

functions!(A B C D E G H I J K);
