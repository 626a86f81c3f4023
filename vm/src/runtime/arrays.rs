//! Making and copying arrays.

use std::marker::PhantomData;

use super::copy_value;
use crate::types::{Kind, MethodTable, Shape, Ty, offsets};
use crate::{Array, Fault, Obj, Result, Stored, Thread};

/// `Array.MaxLength`
const MAX_LENGTH: i64 = 0x7FFF_FFC7;

/// The address of an element of an array with bounds, unless an index is out of range.
///
/// # Safety
/// `array` must have as many dimensions as there are indices.
#[inline(always)]
pub(crate) unsafe fn grid_address(array: Obj, indices: impl Iterator<Item = i32>) -> Option<*mut u8> {
    let bounds = array.as_ptr().wrapping_add(offsets::BOUNDS as usize).cast::<[i32; 2]>();
    let mut position = 0;
    for (dimension, index) in indices.enumerate() {
        // SAFETY: the array has this dimension.
        let [length, lower_bound] = unsafe { bounds.add(dimension).read() };
        let step = Some(index.wrapping_sub(lower_bound) as u32).filter(|&step| step < length as u32)?;
        position = position * length as usize + step as usize;
    }
    Some(array.elements().wrapping_add(position * array.descriptor().element_size as usize))
}

impl Thread {
    /// `newarr`, given the table of the array type.
    #[inline]
    pub fn new_vector(&self, table: &'static MethodTable, length: i64) -> Result<Obj> {
        match length {
            0..=MAX_LENGTH => self.allocate(table, length as u32),
            _ => Err(self.bad_length(length)),
        }
    }

    #[cold]
    fn bad_length(&self, length: i64) -> crate::Thrown {
        if length < 0 || length > i32::MAX.into() {
            self.raise(Fault::Overflow)
        } else {
            self.throw(Fault::OutOfMemory, "Array dimensions exceeded supported range.")
        }
    }

    /// A zeroed `element[]`. Panics unless its elements are stored as `T` is.
    pub fn new_array<T: Stored>(&self, element: Ty, length: usize) -> Result<Array<T>> {
        assert!(element.kind == T::KIND && element.size() as usize == size_of::<T>(), "wrong element type {element}");
        let array = self.new_vector(self.loaded(element.vector().table())?, length.try_into().unwrap_or(i64::MAX))?;
        Ok(Array(array, PhantomData))
    }

    /// A zeroed array of any array type, given the lower bound and the length of each dimension.
    pub fn new_grid(&self, ty: Ty, dimensions: &[(i32, i32)]) -> Result<Obj> {
        assert_eq!(ty.rank(), Some(dimensions.len() as u32));
        let mut total = 1i64;
        for &(lower_bound, length) in dimensions {
            if length < 0 {
                return Err(self.raise(Fault::Overflow));
            }
            if lower_bound.checked_add((length - 1).max(0)).is_none() {
                let message = "Higher indices will exceed Int32.MaxValue because of large lower bound and/or length.";
                return Err(self.throw(Fault::ArgumentOutOfRange, message));
            }
            total = (total * i64::from(length)).min(i32::MAX.into());
        }
        let array = self.new_vector(self.loaded(ty.table())?, total)?;
        if let Shape::Grid { .. } = ty.shape {
            let bounds = array.as_ptr().wrapping_add(offsets::BOUNDS as usize).cast::<[i32; 2]>();
            for (index, &(lower_bound, length)) in dimensions.iter().enumerate() {
                // SAFETY: the array has a pair for each dimension.
                unsafe { bounds.add(index).write([length, lower_bound]) };
            }
        }
        Ok(array)
    }

    /// Throws unless `array`, which holds references, may hold `value`.
    #[inline]
    pub fn check_store(&self, array: Obj, value: Option<Obj>) -> Result<()> {
        match value.zip(array.table().element) {
            Some((value, element)) if !value.is_instance_of(element) => Err(self.raise(Fault::ArrayTypeMismatch)),
            _ => Ok(()),
        }
    }

    /// The type and the address of `count` elements from `start`, counted flat from zero.
    fn elements(&self, array: Obj, start: usize, count: usize) -> Result<(Ty, *mut u8)> {
        match array.table().element {
            Some(element) if start.checked_add(count).is_some_and(|end| end <= array.length() as usize) => {
                Ok((element, array.elements().wrapping_add(start * element.size() as usize)))
            }
            _ => Err(self.raise(Fault::IndexOutOfRange)),
        }
    }

    /// `Array.GetValue`, by flat index.
    pub fn get_element(&self, array: Obj, index: usize) -> Result<Option<Obj>> {
        let (element, address) = self.elements(array, index, 1)?;
        // SAFETY: the element is of that type.
        unsafe { self.box_value(element, address) }
    }

    /// `Array.SetValue`, by flat index.
    pub fn set_element(&self, array: Obj, index: usize, value: Option<Obj>) -> Result<()> {
        let (element, address) = self.elements(array, index, 1)?;
        // SAFETY: the element is of that type.
        if unsafe { super::reflection::store_boxed(element, address, value) } {
            Ok(())
        } else if element.primitive().is_some() && value.is_some_and(|value| value.ty().kind != Kind::Object) {
            let message = "Cannot widen from source type to target type either because the source type is a not a \
                           primitive type or the conversion cannot be accomplished.";
            Err(self.throw(Fault::Argument, message))
        } else {
            Err(self.throw(Fault::InvalidCast, "Object cannot be stored in an array of this type."))
        }
    }

    /// `Array.Clear`, by flat index.
    pub fn clear_array(&self, array: Obj, start: usize, count: usize) -> Result<()> {
        let (element, address) = self.elements(array, start, count)?;
        // SAFETY: the range lies in the array, and zero is a value of every type.
        unsafe { address.write_bytes(0, count * element.size() as usize) };
        Ok(())
    }

    /// `Array.Copy`, by flat indices. It casts, boxes, unboxes or widens the elements where the two types differ.
    pub fn copy_array(&self, source: Obj, from: usize, destination: Obj, to: usize, count: usize) -> Result<()> {
        let ((held, read), (wanted, write)) =
            (self.elements(source, from, count)?, self.elements(destination, to, count)?);
        if held == wanted || held.is_element_compatible_with(wanted) {
            // SAFETY: both ranges lie in their arrays, and hold values that are stored alike.
            unsafe { copy_value(wanted, read, write, count) };
            return Ok(());
        }
        if !may_copy_one_by_one(held, wanted) {
            return Err(
                self.throw(Fault::ArrayTypeMismatch, "Source array type cannot be assigned to destination array type.")
            );
        }
        for index in 0..count {
            let value = self.get_element(source, from + index)?;
            let is_exact = value.map_or(wanted.kind == Kind::Object || wanted.nullable_value().is_some(), |value| {
                value.is_instance_of(wanted) || value.ty().unboxes_as(wanted)
            });
            if held.kind == Kind::Object && !is_exact {
                let message =
                    "At least one element in the source array could not be cast down to the destination array type.";
                return Err(self.throw(Fault::InvalidCast, message));
            }
            self.set_element(destination, to + index, value)?;
        }
        Ok(())
    }
}

fn may_copy_one_by_one(held: Ty, wanted: Ty) -> bool {
    let unwrapped = |ty: Ty| ty.nullable_value().unwrap_or(ty);
    match (held.kind == Kind::Object, wanted.kind == Kind::Object) {
        (true, true) => wanted.is_assignable_to(held) || held.is_interface() || wanted.is_interface(),
        (true, false) => unwrapped(wanted).is_assignable_to(held),
        (false, true) => unwrapped(held).is_assignable_to(wanted),
        (false, false) => super::reflection::widens(held, wanted),
    }
}
