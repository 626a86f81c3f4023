//! Arrays, and the moving of elements in bulk.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rclr_loader::Primitive;
use rclr_vm::types::Shape;
use rclr_vm::{Array, Fault, Native, Obj, Plain, Result, Span, Str, Thread, Ty, Vm, natives};

pub static NATIVES: &[Native] = natives! {
    "System.Array::GetLength" => |t: &Thread, array: Obj, index: u32| dimension(t, array, index).map(|it| it.0),
    "System.Array::GetLowerBound" => |t: &Thread, array: Obj, index: u32| dimension(t, array, index).map(|it| it.1),
    "System.Array::Create" => create,
    "System.Array::RankOf" => |array: Option<Obj>| array.and_then(|array| array.ty().rank()).unwrap_or(0),
    "System.Array::FirstIndex" => first_index,
    "System.Array::HoldsPrimitives" => |array: Option<Obj>| array.is_some_and(holds_primitives),
    "System.Array::TryCopyAlike" => |source: Option<Obj>, from: i32, destination: Option<Obj>, to: i32, count: i32| {
        copy_alike(source, from, destination, to, count).is_some()
    },
    "System.Array::TryClearVector" => |array: Option<Obj>, start: i32, count: i32| {
        clear_vector(array, start, count).is_some()
    },
    "System.Array::TryCopy" => try_copy,
    "System.Array::ClearRange" => |t: &Thread, array: Obj, start: u32, count: u32| {
        t.clear_array(array, start as usize, count as usize)
    },
    "System.Array::Load" => |t: &Thread, array: Obj, position: u32| t.get_element(array, position as usize),
    "System.Array::Store" => |t: &Thread, array: Obj, position: u32, value: Option<Obj>| {
        t.set_element(array, position as usize, value)
    },
    "System.Array::ElementSize" => |array: Obj| array.table().element.map_or(0, Ty::size),
    "System.Array::Data" => |array: Obj| array.elements(),
    "System.Buffer::MoveReferences" => |t: &Thread, destination: *mut u8, source: *const u8, bytes: usize| {
        move_references(t.vm(), destination.cast(), source.cast(), bytes)
    },
    "System.Buffer::AreEqual" => are_equal,
};

/// A number whose arrays natives make.
pub trait Element: Plain {
    const PRIMITIVE: Primitive;
}

macro_rules! elements {
    ($($name:ty: $primitive:ident),*) => {$(
        impl Element for $name {
            const PRIMITIVE: Primitive = Primitive::$primitive;
        }
    )*};
}

elements!(u8: U1, i32: I4, u32: U4, i64: I8, usize: I);

pub fn new_array_of<T: Element>(t: &Thread, items: &[T]) -> Result<Array<T>> {
    let mut array = t.new_array(t.vm().primitive(T::PRIMITIVE), items.len())?;
    array.as_mut_slice().copy_from_slice(items);
    Ok(array)
}

pub fn new_string_array(t: &Thread, items: &[impl AsRef<str>]) -> Result<Array<Option<Str>>> {
    let array = t.new_array(t.vm().primitive(Primitive::String), items.len())?;
    for (index, item) in items.iter().enumerate() {
        array.set(index, Some(t.new_string(item.as_ref())?));
    }
    Ok(array)
}

/// The length and the lower bound.
fn dimension(t: &Thread, array: Obj, index: u32) -> Result<(i32, i32)> {
    array.dimension(index).ok_or_else(|| t.throw(Fault::IndexOutOfRange, "Array does not have that many dimensions."))
}

fn first_index(array: Option<Obj>) -> i32 {
    let grid = array.filter(|array| matches!(array.ty().shape, Shape::Grid { .. }));
    grid.and_then(|grid| grid.dimension(0)).map_or(0, |(_, lower_bound)| lower_bound)
}

fn create(t: &Thread, ty: Ty, lengths: Span<i32>, lower_bounds: Span<i32>) -> Result<Obj> {
    let dimensions: Vec<_> = lower_bounds.as_slice().iter().copied().zip(lengths.as_slice().iter().copied()).collect();
    t.new_grid(ty, &dimensions)
}

/// Returns false, having done nothing, if the ranks differ or either range is not within its array.
fn try_copy(t: &Thread, source: Obj, from: i32, destination: Obj, to: i32, count: i32) -> Result<bool> {
    let count = count as u32 as usize;
    let position = |array: Obj, index: i32| {
        let position = usize::try_from(index.checked_sub(array.dimension(0)?.1)?).ok()?;
        (position + count <= array.length() as usize).then_some(position)
    };
    match position(source, from).zip(position(destination, to)) {
        Some((from, to)) if source.ty().rank() == destination.ty().rank() => {
            t.copy_array(source, from, destination, to, count).map(|()| true)
        }
        _ => Ok(false),
    }
}

fn holds_primitives(array: Obj) -> bool {
    array.table().element.is_some_and(|element| element.kind.number().is_some() && element.is_value_type())
}

/// The type of the elements, and the address and the bytes of some of them, if they lie within a `T[]`.
#[inline]
fn part_of_vector(array: Obj, start: i32, count: i32) -> Option<(Ty, *mut u8, usize)> {
    let Shape::Vector(element) = array.ty().shape else { return None };
    let (start, count) = (usize::try_from(start).ok()?, usize::try_from(count).ok()?);
    let size = array.descriptor().element_size as usize;
    (start + count <= array.length() as usize)
        .then(|| (element, array.elements().wrapping_add(start * size), count * size))
}

/// The usual copy, between two of the same `T[]`. A native that cannot throw is cheaper to call.
fn copy_alike(source: Option<Obj>, from: i32, destination: Option<Obj>, to: i32, count: i32) -> Option<()> {
    let (element, read, bytes) = part_of_vector(source?, from, count)?;
    let (_, write, _) = part_of_vector(destination?, to, count).filter(|&(other, ..)| other == element)?;
    if !source?.descriptor().has_references() {
        // SAFETY: both ranges lie in their arrays.
        unsafe { write.copy_from(read, bytes) };
    } else {
        move_references(element.vm, write.cast(), read.cast(), bytes);
    }
    Some(())
}

fn clear_vector(array: Option<Obj>, start: i32, count: i32) -> Option<()> {
    let (_, first, bytes) = part_of_vector(array?, start, count)?;
    // SAFETY: the range lies in the array, and zero is a value of every type.
    unsafe { first.write_bytes(0, bytes) };
    Some(())
}

/// Goes word by word, so that no other thread can see half a reference.
fn move_references(vm: &Vm, destination: *const AtomicUsize, source: *const AtomicUsize, bytes: usize) {
    if bytes == 0 {
        return;
    }
    // SAFETY: callers pass only ranges that they have checked, and a type that holds references is made of aligned words.
    let [to, from] = [destination, source].map(|start| unsafe { std::slice::from_raw_parts(start, bytes / 8) });
    let copy = |(to, from): (&AtomicUsize, &AtomicUsize)| to.store(from.load(Relaxed), Relaxed);
    if destination < source {
        to.iter().zip(from).for_each(copy);
    } else {
        to.iter().zip(from).rev().for_each(copy);
    }
    vm.heap.write_barrier_range(destination.addr(), bytes);
}

fn are_equal(left: *const u8, right: *const u8, count: usize) -> bool {
    // SAFETY: `Buffer` is given only ranges that its callers have checked.
    count == 0 || unsafe { std::slice::from_raw_parts(left, count) == std::slice::from_raw_parts(right, count) }
}
