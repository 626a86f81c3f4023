//! Reflection. The natives here answer small questions about the VM's handles; C# builds `Type`, `MethodInfo` and the
//! rest from the answers.

mod assemblies;
mod attributes;
pub mod members;
pub mod metadata;
mod type_names;
pub mod types;
pub mod values;

use rclr_vm::{Array, Result, Thread, Ty};

use crate::arrays::new_array_of;

/// An `IntPtr[]` of types, methods or fields.
type Handles = Result<Array<usize>>;

fn handles<H: std::ops::Deref<Target: Sized>>(t: &Thread, items: impl IntoIterator<Item = H>) -> Handles {
    new_array_of(t, &items.into_iter().map(handle_bits).collect::<Vec<_>>())
}

/// A handle is the address of what it dereferences to.
pub fn handle_bits<H: std::ops::Deref<Target: Sized>>(handle: H) -> usize {
    std::ptr::from_ref(&*handle).expose_provenance()
}

/// Reads an `IntPtr[]` that holds the handles of types.
fn types_in(array: Array<usize>) -> Vec<Ty> {
    // SAFETY: the C# layer fills such arrays only from `Type.Handle`, which is a `Ty`.
    array.as_slice().iter().map(|&handle| unsafe { std::mem::transmute::<usize, Ty>(handle) }).collect()
}
