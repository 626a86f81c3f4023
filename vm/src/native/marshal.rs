//! How each Rust type is read from an argument's slots, and written as a result.

use super::handles::{Array, ByRef, Obj, Span, Stored, Str, stores};
use crate::types::{Assembly, Field, Kind, KnownType, Method, Ty};
use crate::{Fault, Result, Slot, Thread, ThreadHandle};

/// A type that a native can take.
pub trait Argument: Sized {
    const CAN_THROW: bool = false;

    /// Whether a managed parameter of this type can be read as `Self`.
    fn fits(ty: Ty) -> bool;

    /// # Safety
    /// `slot` must hold a value of a type that fits.
    unsafe fn read(_thread: &Thread, slot: *const Slot) -> Result<Self> {
        // SAFETY: the types that keep this default lie in a slot just as they do in Rust.
        Ok(unsafe { slot.cast::<Self>().read_unaligned() })
    }
}

/// A type that a native can return.
pub trait Outcome: Sized {
    const CAN_THROW: bool = false;

    fn fits(ty: Ty) -> bool;

    /// # Safety
    /// `slot` must have room for a value of a type that fits.
    unsafe fn write(self, _thread: &Thread, slot: *mut Slot) -> Result<()> {
        // SAFETY: the types that keep this default lie in a slot just as they do in Rust.
        unsafe { slot.cast::<Self>().write_unaligned(self) };
        Ok(())
    }
}

/// Reads the argument at `next`, and steps past it.
#[inline(always)]
pub(super) unsafe fn take<A: Argument>(thread: &Thread, next: &mut *const Slot) -> Result<A> {
    let slot = std::mem::replace(next, next.wrapping_add(size_of::<A>().div_ceil(size_of::<Slot>())));
    // SAFETY: the caller vouches for the slot.
    unsafe { A::read(thread, slot) }
}

impl<T: Stored> Argument for T {
    fn fits(ty: Ty) -> bool {
        stores::<T>(ty)
    }

    #[inline(always)]
    unsafe fn read(_: &Thread, slot: *const Slot) -> Result<T> {
        // SAFETY: the slot holds a `T`. Unusual IL can make a `bool` of any byte, which Rust must not see.
        unsafe {
            if std::any::type_name::<T>() == "bool" {
                return Ok(std::mem::transmute_copy(&(slot.cast::<u8>().read() != 0)));
            }
            Ok(slot.cast::<T>().read_unaligned())
        }
    }
}

impl<T: Stored> Outcome for T {
    fn fits(ty: Ty) -> bool {
        stores::<T>(ty)
    }

    /// A number fills its whole slot, so a small one is widened as the stack requires.
    #[inline(always)]
    unsafe fn write(self, _: &Thread, slot: *mut Slot) -> Result<()> {
        use std::mem::transmute_copy;
        // SAFETY: the kind tells what `T` is, and the slot has room for it.
        unsafe {
            match T::KIND {
                Kind::I8 => slot.write(transmute_copy::<T, i8>(&self) as u32 as Slot),
                Kind::I16 => slot.write(transmute_copy::<T, i16>(&self) as u32 as Slot),
                Kind::U8 => slot.write(transmute_copy::<T, u8>(&self).into()),
                Kind::U16 => slot.write(transmute_copy::<T, u16>(&self).into()),
                Kind::I32 | Kind::F32 => slot.write(transmute_copy::<T, u32>(&self).into()),
                _ => slot.cast::<T>().write_unaligned(self),
            }
        }
        Ok(())
    }
}

/// Types that are one word which must not be zero.
macro_rules! never_null {
    ($([$($generics:tt)*] $name:ty: $fits:expr;)*) => {$(
        impl<$($generics)*> Argument for $name {
            const CAN_THROW: bool = true;

            fn fits(ty: Ty) -> bool {
                $fits(ty)
            }

            #[inline(always)]
            unsafe fn read(thread: &Thread, slot: *const Slot) -> Result<Self> {
                // SAFETY: the slot holds one of these or zero, which is `None`.
                unsafe { slot.cast::<Option<Self>>().read() }.ok_or_else(|| thread.raise(Fault::NullReference))
            }
        }

        impl<$($generics)*> Outcome for $name {
            fn fits(ty: Ty) -> bool {
                $fits(ty)
            }
        }
    )*};
}

never_null! {
    [] Obj: is_object;
    [] Str: is_object;
    [T: Stored] Array<T>: |ty: Ty| is_object(ty) && ty.element().is_none_or(stores::<T>);
    [T] ByRef<T>: is_address;
    [] Ty: is_handle;
    [] Method: is_handle;
    [] Field: is_handle;
    [] Assembly: is_handle;
    [] &'static ThreadHandle: is_handle;
}

/// Types that need no conversion at all.
macro_rules! as_they_lie {
    ($([$($generics:tt)*] $name:ty: $fits:expr;)*) => {$(
        impl<$($generics)*> Argument for $name {
            fn fits(ty: Ty) -> bool {
                $fits(ty)
            }
        }

        impl<$($generics)*> Outcome for $name {
            fn fits(ty: Ty) -> bool {
                $fits(ty)
            }
        }
    )*};
}

as_they_lie! {
    [T] *mut T: is_address;
    [T] *const T: is_address;
    [] Option<Ty>: is_handle;
    [] Option<Method>: is_handle;
    [] Option<Field>: is_handle;
    [] Option<Assembly>: is_handle;
    [T: Stored] Span<T>: |ty: Ty| {
        (ty.is(KnownType::Span) || ty.is(KnownType::ReadOnlySpan)) && stores::<T>(ty.arguments()[0])
    };
}

fn is_object(ty: Ty) -> bool {
    ty.kind == Kind::Object
}

fn is_address(ty: Ty) -> bool {
    matches!(ty.kind, Kind::ByRef | Kind::I64)
}

/// An `IntPtr`, or a struct around one such as `RuntimeTypeHandle`.
fn is_handle(ty: Ty) -> bool {
    matches!(ty.kind, Kind::I64 | Kind::Struct) && ty.size() == 8
}

impl Outcome for () {
    fn fits(ty: Ty) -> bool {
        ty.kind == Kind::Void
    }
}

impl<T: Outcome> Outcome for Result<T> {
    const CAN_THROW: bool = true;

    fn fits(ty: Ty) -> bool {
        T::fits(ty)
    }

    #[inline(always)]
    unsafe fn write(self, thread: &Thread, slot: *mut Slot) -> Result<()> {
        // SAFETY: passed on from the caller.
        unsafe { self?.write(thread, slot) }
    }
}

/// Rust text becomes a new managed string.
macro_rules! text_outcomes {
    ($($name:ty: |$thread:ident, $text:ident| $convert:expr;)*) => {$(
        impl Outcome for $name {
            const CAN_THROW: bool = true;

            fn fits(ty: Ty) -> bool {
                is_object(ty)
            }

            unsafe fn write(self, $thread: &Thread, slot: *mut Slot) -> Result<()> {
                let $text = self;
                // SAFETY: passed on from the caller.
                unsafe { $convert.write($thread, slot) }
            }
        }
    )*};
}

text_outcomes! {
    String: |thread, text| thread.new_string(&text);
    &'static str: |thread, text| thread.new_string(text);
    Option<String>: |thread, text| text.map(|text| thread.new_string(&text)).transpose();
}
