//! Safe views of managed data: objects, strings, arrays, byrefs and spans.
//!
//! Managed code may change an array while Rust holds a slice of it, if the program has a data race. That can garble
//! numbers but never a reference, because slices are given out mutably only over [`Plain`] data.

use std::fmt;
use std::marker::PhantomData;
use std::ptr::NonNull;

use crate::heap::ObjectRef;
use crate::types::{Kind, MethodTable, Ty, offsets};

/// Any object.
pub type Obj = ObjectRef;

/// A Rust type that lies in memory just as some managed type does.
///
/// # Safety
/// Every managed value of the same kind and size must be a valid `Self`, and the reverse.
pub unsafe trait Stored: Copy {
    const KIND: Kind;

    /// The object that the value refers to, if it does.
    fn referent(self) -> Option<Obj> {
        None
    }
}

/// Data that holds no references.
///
/// # Safety
/// As for [`Stored`].
pub unsafe trait Plain: Stored {}

/// Declares that a `#[repr(C)]` struct of numbers has the layout of some managed struct, so natives can take it.
#[macro_export]
macro_rules! plain_struct {
    ($name:ty) => {
        $crate::plain_struct!($name, Struct);
    };
    ($name:ty, $kind:ident) => {
        // SAFETY: whoever uses this macro vouches that the type is made only of numbers.
        unsafe impl $crate::native::Stored for $name {
            const KIND: $crate::types::Kind = $crate::types::Kind::$kind;
        }
        // SAFETY: as above.
        unsafe impl $crate::native::Plain for $name {}
    };
}

macro_rules! plain_numbers {
    ($($name:ty: $kind:ident),*) => { $(plain_struct!($name, $kind);)* };
}

plain_numbers!(i8: I8, u8: U8, i16: I16, u16: U16, i32: I32, u32: I32, i64: I64, u64: I64);
plain_numbers!(isize: I64, usize: I64, f32: F32, f64: F64);

// SAFETY: C# stores only 0 and 1. An argument is normalised as it is read, whatever IL made it.
unsafe impl Stored for bool {
    const KIND: Kind = Kind::U8;
}

/// A handle that is one non-null object reference.
pub trait Handle: Copy + Into<Obj> {}

impl Handle for Obj {}
impl Handle for Str {}
impl<T> Handle for Array<T> {}

// SAFETY: each handle is a transparent `NonNull`, so its `Option` is a nullable reference.
unsafe impl<H: Handle> Stored for Option<H> {
    const KIND: Kind = Kind::Object;

    fn referent(self) -> Option<Obj> {
        self.map(Into::into)
    }
}

impl Obj {
    #[inline(always)]
    pub fn table(self) -> &'static MethodTable {
        // SAFETY: the VM allocates every object with the descriptor that begins its method table.
        unsafe { *self.as_ptr().cast::<&'static MethodTable>() }
    }

    #[inline(always)]
    pub fn ty(self) -> Ty {
        self.table().ty
    }

    #[inline]
    pub fn is_instance_of(self, ty: Ty) -> bool {
        self.table().is_instance_of(ty)
    }

    /// The address of the first field, or of the value in a box.
    #[inline]
    pub fn data(self) -> *mut u8 {
        self.as_ptr().wrapping_add(offsets::DATA as usize)
    }

    /// The address of an array's first element.
    #[inline]
    pub fn elements(self) -> *mut u8 {
        self.as_ptr().wrapping_add(self.descriptor().base_size as usize)
    }

    /// A hash that never changes, since the object never moves. It is positive.
    pub fn identity_hash(self) -> i32 {
        (self.address().wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 38) as i32 | 1 << 26
    }

    pub fn as_str(self) -> Option<Str> {
        (self.ty().primitive() == Some(rclr_loader::Primitive::String)).then_some(Str(self))
    }

    /// This object, if it is an array whose elements are stored as `T` is.
    pub fn as_array<T: Stored>(self) -> Option<Array<T>> {
        self.table().element.filter(|&element| stores::<T>(element)).map(|_| Array(self, PhantomData))
    }

    /// The value in this box, if it is stored as `T` is.
    pub fn unbox<T: Stored>(self) -> Option<T> {
        // SAFETY: the box holds a value of that kind and size.
        (self.ty().is_value_type() && stores::<T>(self.ty()))
            .then(|| unsafe { self.data().cast::<T>().read_unaligned() })
    }

    /// An instance field of this object, if it has that field and it is stored as `T` is.
    pub fn field<T: Stored>(self, field: crate::types::Field) -> Option<ByRef<T>> {
        let fits = !field.is_static() && self.is_instance_of(field.owner) && stores::<T>(field.ty().ok()?);
        let start = if field.owner.is_value_type() { self.data() } else { self.as_ptr() };
        NonNull::new(start.wrapping_add(field.offset().ok()? as usize).cast()).filter(|_| fits).map(ByRef)
    }

    /// The length and the lower bound of one of an array's dimensions.
    pub fn dimension(self, index: u32) -> Option<(i32, i32)> {
        match self.ty().shape {
            crate::types::Shape::Vector(_) if index == 0 => Some((self.length() as i32, 0)),
            crate::types::Shape::Grid { rank, .. } if index < rank => {
                // SAFETY: an array with bounds has a pair for each dimension.
                Some(
                    unsafe { self.as_ptr().add((offsets::BOUNDS + 8 * index) as usize).cast::<[i32; 2]>().read() }
                        .into(),
                )
            }
            _ => None,
        }
    }
}

pub(super) fn stores<T: Stored>(ty: Ty) -> bool {
    ty.kind == T::KIND && ty.size() as usize == size_of::<T>()
}

/// A `string`.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Str(pub(crate) Obj);

impl Str {
    #[inline]
    pub fn chars(&self) -> &[u16] {
        // SAFETY: a string has that many characters, which never change.
        unsafe { std::slice::from_raw_parts(self.as_ptr(), self.len()) }
    }

    #[inline]
    pub(crate) fn as_ptr(self) -> *mut u16 {
        self.0.as_ptr().wrapping_add(offsets::CHARACTERS as usize).cast()
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0.length() as usize
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }
}

/// An unpaired surrogate is shown as U+FFFD.
impl fmt::Display for Str {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&String::from_utf16_lossy(self.chars()))
    }
}

impl From<Str> for Obj {
    fn from(string: Str) -> Obj {
        string.0
    }
}

/// An array whose elements are stored as `T` is. One of several dimensions is seen flat.
#[repr(transparent)]
pub struct Array<T>(pub(crate) Obj, pub(crate) PhantomData<T>);

impl<T> From<Array<T>> for Obj {
    fn from(array: Array<T>) -> Obj {
        array.0
    }
}

impl<T: Stored> Array<T> {
    #[inline]
    pub fn len(self) -> usize {
        self.0.length() as usize
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn as_span(self) -> Span<T> {
        Span { start: self.0.elements().cast(), length: self.0.length() }
    }

    #[inline]
    pub fn as_slice(&self) -> &[T] {
        // SAFETY: the array has that many elements, and lives while `self` does.
        unsafe { std::slice::from_raw_parts(self.0.elements().cast(), self.len()) }
    }

    /// Panics if `index` is out of range.
    pub fn get(self, index: usize) -> T {
        self.as_slice()[index]
    }

    /// Panics if `index` is out of range, or if `value` is an object that the array cannot hold.
    pub fn set(self, index: usize, value: T) {
        let pair = value.referent().zip(self.0.table().element);
        assert!(
            pair.is_none_or(|(object, element)| object.is_instance_of(element)),
            "the array cannot hold the object"
        );
        self.as_span().set(index, value);
    }
}

impl<T: Plain> Array<T> {
    #[inline]
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        // SAFETY: as for `as_slice`.
        unsafe { std::slice::from_raw_parts_mut(self.0.elements().cast(), self.len()) }
    }
}

/// A `ref`, `in` or `out` parameter, which is not null.
#[repr(transparent)]
pub struct ByRef<T>(pub(crate) NonNull<T>);

impl<T> ByRef<T> {
    #[inline]
    pub fn as_ptr(self) -> *mut T {
        self.0.as_ptr()
    }
}

impl<T: Stored> ByRef<T> {
    #[inline]
    pub fn get(self) -> T {
        // SAFETY: a byref points to a value of its type.
        unsafe { self.0.read_unaligned() }
    }

    #[inline]
    pub fn set(self, value: T) {
        match value.referent() {
            // SAFETY: a byref to a reference is aligned.
            Some(object) => unsafe {
                crate::runtime::store_reference(&object.ty().vm.heap, self.as_ptr().cast(), Some(object))
            },
            // SAFETY: a byref points to a value of its type.
            None => unsafe { self.0.write_unaligned(value) },
        }
    }
}

/// A `Span<T>` or a `ReadOnlySpan<T>`.
#[repr(C)]
pub struct Span<T> {
    start: *mut T,
    length: u32,
}

impl<T: Stored> Span<T> {
    #[inline]
    pub fn len(self) -> usize {
        self.length as usize
    }

    pub fn is_empty(self) -> bool {
        self.length == 0
    }

    #[inline]
    pub fn as_ptr(self) -> *mut T {
        if self.is_empty() { NonNull::dangling().as_ptr() } else { self.start }
    }

    #[inline]
    pub fn as_slice(&self) -> &[T] {
        // SAFETY: a span covers that many values, and its byref keeps them alive.
        unsafe { std::slice::from_raw_parts(self.as_ptr(), self.len()) }
    }

    /// Panics if `index` is out of range.
    pub fn set(self, index: usize, value: T) {
        let place = NonNull::new(self.as_ptr().wrapping_add(index)).filter(|_| index < self.len());
        ByRef(place.expect("the index is within the span")).set(value);
    }
}

impl<T: Plain> Span<T> {
    /// Two spans may overlap. Where that can happen, copy through [`Span::as_ptr`] instead.
    #[inline]
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        // SAFETY: as for `as_slice`.
        unsafe { std::slice::from_raw_parts_mut(self.as_ptr(), self.len()) }
    }
}

/// A derived `Copy` would needlessly ask it of `T`.
macro_rules! always_copy {
    ($($name:ident)*) => {$(
        impl<T> Copy for $name<T> {}

        impl<T> Clone for $name<T> {
            fn clone(&self) -> Self {
                *self
            }
        }
    )*};
}

always_copy!(Array ByRef Span);
