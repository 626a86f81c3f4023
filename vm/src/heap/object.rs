//! Objects, as the collector sees them.
//!
//! ```text
//!   instance          │ type │ fields …                     │
//!   array or string   │ type │ length │ … │ elements …      │ spare byte
//!                     0      8        12  base_size
//! ```
//!
//! The first word points to the object's type, which begins with a [`GcDescriptor`]. The spare byte keeps a byref to
//! one past the last element inside the object's own cell.

use std::ops::Range;
use std::ptr::NonNull;

/// The size of the type word that every object begins with.
pub const HEADER_SIZE: usize = size_of::<usize>();

/// Where an array or a string keeps its length, a `u32`.
pub const LENGTH_OFFSET: usize = HEADER_SIZE;

/// The shape of a type's instances: how large they are and where their references lie.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct GcDescriptor {
    /// The size of an instance with its header. For an array, the offset of the first element.
    pub base_size: u32,
    /// The size of one element, or 0 for a type whose instances have no length.
    pub element_size: u32,
    /// The offsets of references from the start of the object.
    pub references: &'static [u32],
    /// The offsets of references from the start of each element.
    pub element_references: &'static [u32],
}

impl GcDescriptor {
    #[inline]
    pub fn has_references(&self) -> bool {
        self.references.len() + self.element_references.len() > 0
    }

    /// The bytes needed by an instance that has `length` elements.
    #[inline]
    pub fn size(&self, length: u32) -> usize {
        match self.element_size {
            0 => self.base_size as usize,
            element_size => self.base_size as usize + length as usize * element_size as usize + 1,
        }
    }
}

/// The address of a living object. `Option<ObjectRef>` is one word, with null for `None`.
///
/// It stays valid while a root leads to the object. A copy on a scanned stack is such a root.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ObjectRef(NonNull<u8>);

// SAFETY: objects are shared between managed threads by design, and this type only reads their immutable header.
unsafe impl Send for ObjectRef {}
// SAFETY: as above.
unsafe impl Sync for ObjectRef {}

impl ObjectRef {
    /// The object at `address`, or `None` for 0.
    ///
    /// # Safety
    /// `address` must be 0 or the start of a living object.
    #[inline]
    pub unsafe fn from_address(address: usize) -> Option<ObjectRef> {
        NonNull::new(address as *mut u8).map(ObjectRef)
    }

    /// Turns zeroed memory into an object.
    ///
    /// # Safety
    /// `cell` must be a zeroed cell of at least `descriptor.size(length)` bytes that the caller alone owns.
    #[inline]
    pub(super) unsafe fn initialize(cell: usize, descriptor: &'static GcDescriptor, length: u32) -> ObjectRef {
        // SAFETY: the cell is aligned, not null, and large enough for the header and any length.
        unsafe {
            (cell as *mut *const GcDescriptor).write(descriptor);
            if descriptor.element_size != 0 {
                ((cell + LENGTH_OFFSET) as *mut u32).write(length);
            }
            ObjectRef(NonNull::new_unchecked(cell as *mut u8))
        }
    }

    #[inline]
    pub fn address(self) -> usize {
        self.0.as_ptr() as usize
    }

    #[inline]
    pub fn as_ptr(self) -> *mut u8 {
        self.0.as_ptr()
    }

    /// The start of the object's type.
    #[inline]
    pub fn descriptor(self) -> &'static GcDescriptor {
        // SAFETY: a living object begins with the `&'static GcDescriptor` that it was allocated with.
        unsafe { *self.0.cast::<&'static GcDescriptor>().as_ptr() }
    }

    /// The number of elements of an array or a string.
    #[inline]
    pub fn length(self) -> u32 {
        // SAFETY: the smallest cell has 16 bytes, so the read is inside the object's cell whatever its type.
        unsafe { self.0.add(LENGTH_OFFSET).cast::<u32>().read() }
    }

    /// Calls `visit` with the address and the value of each reference in this object that is not null.
    #[inline]
    pub(super) fn for_each_reference(self, visit: impl FnMut(usize, ObjectRef)) {
        self.for_each_reference_near(0..usize::MAX, visit);
    }

    /// The same, but leaves out the array elements that lie wholly outside `addresses`.
    #[inline]
    pub(super) fn for_each_reference_near(self, addresses: Range<usize>, mut visit: impl FnMut(usize, ObjectRef)) {
        let mut visit_all = |start: usize, offsets: &[u32]| {
            for &offset in offsets {
                let slot = start + offset as usize;
                // SAFETY: the descriptor says that this slot of a living object holds a reference.
                if let Some(target) = unsafe { (slot as *const Option<ObjectRef>).read() } {
                    visit(slot, target);
                }
            }
        };
        let descriptor = self.descriptor();
        visit_all(self.address(), descriptor.references);
        if descriptor.element_references.is_empty() {
            return;
        }
        let elements = self.address() + descriptor.base_size as usize;
        let stride = descriptor.element_size as usize;
        let end = addresses.end.min(elements + self.length() as usize * stride);
        let mut element = elements;
        if addresses.start > elements {
            element += (addresses.start - elements) / stride * stride;
        }
        while element < end {
            visit_all(element, descriptor.element_references);
            element += stride;
        }
    }
}
