//! Method tables: what the first word of every object points to.
//!
//! A table is made when a type first needs an instance, and holds just what running code must reach quickly. Its
//! vtable and its cache start empty, and fill as calls and casts miss.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicUsize};

use super::{Category, Kind, KnownMethod, KnownType, LoadError, LoadResult, Method, Shape, Ty, cached, offsets};
use crate::heap::GcDescriptor;

#[repr(C)]
pub struct MethodTable {
    pub gc: GcDescriptor,
    pub ty: Ty,
    /// An array's element type.
    pub element: Option<Ty>,
    /// The first of the type's ancestors, from `Object` down. A class is found here at its own depth, or not at all.
    pub ancestors: [Option<Ty>; Self::SHOWN_ANCESTORS],
    /// The address of the vtable, whose words are each a method or 0.
    pub vtable_start: usize,
    /// Chains of answers to interface calls, generic virtual calls and casts. See [`MethodTable::bucket`].
    pub cache: [AtomicPtr<CacheEntry>; Self::BUCKETS],
    pub has_finalizer: bool,
    vtable: &'static [AtomicUsize],
}

/// A declared method and its implementation; or a type, and 1 or 0 for whether a cast to it succeeds.
#[repr(C)]
pub struct CacheEntry {
    pub key: usize,
    pub value: usize,
    pub next: *mut CacheEntry,
}

impl Ty {
    /// The table for this type's instances, or for its boxes.
    #[inline]
    pub fn table(self) -> LoadResult<&'static MethodTable> {
        cached(&self.table, || Ok(Box::leak(Box::new(MethodTable::new(self)?)))).copied()
    }

    /// Where this class stands in [`MethodTable::ancestors`], if looking there is all that a cast to it takes.
    pub fn ancestor_index(self) -> Option<usize> {
        let is_plain = self.definition().is_some() && !self.is_interface() && !self.has_variance();
        let depth = self.ancestors().ok()?.len() - 1;
        (is_plain && depth < MethodTable::SHOWN_ANCESTORS).then_some(depth)
    }
}

impl MethodTable {
    pub const SHOWN_ANCESTORS: usize = 8;
    pub const BUCKETS: usize = 16;

    fn new(ty: Ty) -> LoadResult<MethodTable> {
        let ancestors = ty.ancestors()?;
        let vtable = (0..ty.vtable_length()?).map(|_| AtomicUsize::new(0)).collect::<Vec<_>>().leak();
        let finalize = || ty.vm.known_method(KnownMethod::Finalize);
        Ok(MethodTable {
            gc: describe(ty)?,
            ty,
            element: ty.element(),
            ancestors: std::array::from_fn(|depth| ancestors.get(depth).copied()),
            vtable_start: vtable.as_ptr() as usize,
            cache: Default::default(),
            has_finalizer: ty.category() == Some(Category::Class) && ty.resolve_virtual(finalize())? != finalize(),
            vtable,
        })
    }

    #[inline(always)]
    pub fn address(&self) -> usize {
        std::ptr::from_ref(self) as usize
    }

    /// The chain of the cache that holds `key`, the address of a method or a type.
    #[inline(always)]
    pub fn bucket(key: usize) -> usize {
        key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (usize::BITS - Self::BUCKETS.ilog2())
    }

    #[inline(always)]
    fn recall(&self, key: usize) -> Option<usize> {
        let mut next = self.cache[Self::bucket(key)].load(Acquire);
        // SAFETY: entries are complete before they are published, and are then neither changed nor freed.
        while let Some(entry) = unsafe { next.as_ref() } {
            if entry.key == key {
                return Some(entry.value);
            }
            next = entry.next;
        }
        None
    }

    /// If two threads race, one's entry is lost, and is simply made again.
    fn remember(&self, key: usize, value: usize) {
        let chain = &self.cache[Self::bucket(key)];
        chain.store(Box::into_raw(Box::new(CacheEntry { key, value, next: chain.load(Acquire) })), Release);
    }

    /// What a vtable slot holds so far.
    #[inline(always)]
    pub fn slot(&self, slot: u32) -> Option<Method> {
        let address = self.vtable.get(slot as usize)?.load(Acquire);
        // SAFETY: only `dispatch` writes to the vtable, and it writes methods.
        (address != 0).then(|| unsafe { Method::from_address(address) })
    }

    /// The method to call, with an object of this type as `this`, in place of `declared`.
    #[inline]
    pub fn dispatch(&self, declared: Method) -> LoadResult<Method> {
        self.dispatched(declared).map_or_else(|| self.resolve(declared), Ok)
    }

    /// The same, if it has been asked before.
    #[inline(always)]
    pub fn dispatched(&self, declared: Method) -> Option<Method> {
        // SAFETY: what is remembered for a method is a method.
        self.recall(declared.address()).map(|address| unsafe { Method::from_address(address) })
    }

    #[cold]
    fn resolve(&self, declared: Method) -> LoadResult<Method> {
        let target = self.ty.resolve_virtual(declared)?.for_boxed_this();
        let has_slot = declared.can_be_overridden() && !declared.owner.is_interface() && !declared.is_generic();
        if has_slot && self.ty.is_assignable_to(declared.owner) {
            std::sync::atomic::fence(Release);
            self.vtable[declared.slot()? as usize].store(target.address(), Relaxed);
        }
        self.remember(declared.address(), target.address());
        Ok(target)
    }

    /// Whether objects of this type are instances of `target`.
    #[inline(always)]
    pub fn is_instance_of(&self, target: Ty) -> bool {
        self.ty == target || self.recall(target.address()).map_or_else(|| self.test_cast(target), |answer| answer != 0)
    }

    #[cold]
    fn test_cast(&self, target: Ty) -> bool {
        let answer = self.ty.is_assignable_to(target.nullable_value().unwrap_or(target));
        self.remember(target.address(), answer.into());
        answer
    }
}

/// The shape of an instance, for the collector.
fn describe(ty: Ty) -> LoadResult<GcDescriptor> {
    let array = |element: Ty, base_size| {
        if matches!(element.kind, Kind::Void | Kind::ByRef) || element.is_by_ref_like() {
            return Err(LoadError::type_load(format!("Could not create the array type '{ty}'.")));
        }
        let element_size = element.sized()?.size();
        Ok(GcDescriptor { base_size, element_size, references: &[], element_references: element.references() })
    };
    match ty.shape {
        Shape::Vector(element) => array(element, offsets::ELEMENTS),
        Shape::Grid { element, rank } => array(element, offsets::grid_elements(rank)),
        _ if ty.is(KnownType::String) => {
            Ok(GcDescriptor { base_size: offsets::CHARACTERS + 2, element_size: 2, ..GcDescriptor::default() })
        }
        _ if ty.kind == Kind::Object => {
            let layout = ty.layout()?;
            Ok(GcDescriptor { base_size: layout.size, references: &layout.references, ..GcDescriptor::default() })
        }
        _ => {
            let references = ty.sized()?.references().iter().map(|offset| offsets::DATA + offset);
            let references = references.collect::<Vec<_>>().leak();
            Ok(GcDescriptor { base_size: offsets::DATA + ty.size(), references, ..GcDescriptor::default() })
        }
    }
}
