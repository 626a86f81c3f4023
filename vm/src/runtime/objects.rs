//! Making objects, strings and boxes, and checking their types.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::heap::{AllocationError, Handle, HandleKind, Heap};
use crate::types::{Kind, KnownField, KnownType, Literal, LiteralValue, MethodTable, Ty, offsets};
use crate::{Fault, Obj, Result, Str, Thread, Thrown, Vm};

/// The longest string that .NET allows.
const MAX_STRING_LENGTH: usize = 0x3FFF_FFDF;

/// Stores a reference anywhere, with the write barrier. Whoever reads it also sees the object's contents.
///
/// # Safety
/// `slot` must be the address of a reference.
#[inline(always)]
pub(crate) unsafe fn store_reference(heap: &Heap, slot: *mut usize, value: Option<Obj>) {
    // SAFETY: a reference is an aligned word.
    unsafe { AtomicUsize::from_ptr(slot) }.store(value.map_or(0, Obj::address), Ordering::Release);
    heap.write_barrier(slot as usize);
}

/// Copies `count` values of type `ty`, with the write barrier. The two ranges may overlap.
///
/// # Safety
/// Both addresses must hold that many values of the type.
#[inline]
pub(crate) unsafe fn copy_value(ty: Ty, source: *const u8, destination: *mut u8, count: usize) {
    let bytes = ty.size() as usize * count;
    if ty.references().is_empty() {
        // SAFETY: passed on from the caller.
        return unsafe { destination.copy_from(source, bytes) };
    }
    std::sync::atomic::fence(Ordering::Release);
    // SAFETY: as above. Values with references are whole words, and no thread sees half of a word that is so copied.
    unsafe { destination.cast::<usize>().copy_from(source.cast(), bytes / size_of::<usize>()) };
    ty.vm.heap.write_barrier_range(destination as usize, bytes);
}

/// Keeps an object alive from anywhere in Rust, until dropped.
pub struct Root {
    heap: &'static Heap,
    handle: Handle,
    object: Obj,
}

impl Root {
    pub fn get(&self) -> Obj {
        self.object
    }

    /// Gives up the root. The object then lives as long as it is on the stack.
    pub fn into_object(self) -> Obj {
        self.object
    }
}

impl Drop for Root {
    fn drop(&mut self) {
        self.heap.free_handle(self.handle);
    }
}

impl Vm {
    pub fn root(&'static self, object: impl Into<Obj>) -> Root {
        let object = object.into();
        Root { heap: &self.heap, handle: self.heap.new_handle(HandleKind::Strong, Some(object)), object }
    }

    /// `String.IsInterned`: the shared string with this text, if there is one.
    pub fn interned(&self, text: &[u16]) -> Option<Str> {
        self.string_literals.lock().get(text)?.get().map(Str)
    }

    /// `String.Intern`
    pub fn intern(&self, string: Str) -> Str {
        Str(self.string_literal(string.chars()).set(self, string.into()))
    }
}

impl Thread {
    /// The quick half of [`Thread::allocate`], which never collects and ignores finalizers.
    #[inline(always)]
    pub(crate) fn try_allocate(&self, table: &'static MethodTable, length: u32) -> Result<Obj, AllocationError> {
        self.with_allocator(|allocator| self.vm().heap.allocate(allocator, &table.gc, length))
    }

    /// A zeroed object, or `None` if there is no room even after a collection.
    pub(crate) fn allocate_if_possible(&self, table: &'static MethodTable, length: u32) -> Option<Obj> {
        loop {
            match self.try_allocate(table, length) {
                Ok(object) => return Some(object),
                Err(AllocationError::CollectionNeeded(kind)) => {
                    self.try_collect(kind);
                    self.reserve_out_of_memory();
                }
                Err(AllocationError::OutOfMemory) => return None,
            }
        }
    }

    /// A zeroed object. `length` matters only for a string or an array.
    #[inline]
    pub fn allocate(&self, table: &'static MethodTable, length: u32) -> Result<Obj> {
        let quick = self.try_allocate(table, length).ok();
        let object = quick.or_else(|| self.allocate_if_possible(table, length)).ok_or_else(|| self.out_of_memory())?;
        if table.has_finalizer {
            self.vm().heap.register_finalizer(object);
        }
        Ok(object)
    }

    /// A zeroed instance of a class, or a box of a value type. No constructor runs.
    pub fn new_object(&self, ty: Ty) -> Result<Obj> {
        self.allocate(self.loaded(ty.table())?, 0)
    }

    /// `MemberwiseClone`
    pub fn clone_object(&self, original: Obj) -> Result<Obj> {
        let table = original.table();
        let length = if table.gc.element_size == 0 { 0 } else { original.length() };
        let copy = self.allocate(table, length)?;
        let bytes = table.gc.size(length) - offsets::DATA as usize;
        // SAFETY: both objects have that size, and the copy is new, so it needs no barrier.
        unsafe { copy.data().copy_from_nonoverlapping(original.data(), bytes) };
        Ok(copy)
    }

    /// A string of `length` characters, which `fill` writes.
    #[inline]
    pub fn new_string_with(&self, length: usize, fill: impl FnOnce(&mut [u16])) -> Result<Str> {
        match length {
            0 => return self.empty_string(),
            1..=MAX_STRING_LENGTH => {}
            _ => return Err(self.out_of_memory()),
        }
        let string = self.blank_string(length)?;
        // SAFETY: the string has that many characters, and nobody else has seen it yet.
        fill(unsafe { std::slice::from_raw_parts_mut(string.as_ptr(), length) });
        Ok(string)
    }

    #[inline]
    fn blank_string(&self, length: usize) -> Result<Str> {
        self.allocate(self.loaded(self.vm().known(KnownType::String).table())?, length as u32).map(Str)
    }

    /// `string.Empty`, which every empty string made here is.
    pub fn empty_string(&self) -> Result<Str> {
        let vm = self.vm();
        self.literal(vm.empty_string.get_or_init(|| vm.string_literal(&[]))).map(Str)
    }

    pub fn new_string_utf16(&self, text: &[u16]) -> Result<Str> {
        self.new_string_with(text.len(), |characters| characters.copy_from_slice(text))
    }

    pub fn new_string(&self, text: &str) -> Result<Str> {
        if text.is_ascii() {
            self.new_string_with(text.len(), |units| {
                units.iter_mut().zip(text.bytes()).for_each(|(u, b)| *u = b.into())
            })
        } else {
            self.new_string_utf16(&text.encode_utf16().collect::<Vec<_>>())
        }
    }

    /// The literal's object, made now if this is its first use.
    #[inline]
    pub fn literal(&self, literal: &'static Literal) -> Result<Obj> {
        if let Some(object) = literal.get() {
            return Ok(object);
        }
        let vm = self.vm();
        let object = match literal.value {
            LiteralValue::String([]) => self.blank_string(0)?.into(),
            LiteralValue::String(text) => self.new_string_utf16(text)?.into(),
            LiteralValue::Type(ty) => {
                let object = self.new_object(vm.known(KnownType::RuntimeType))?;
                self.known_field(object, KnownField::TypeHandle).set(ty.address());
                object
            }
        };
        Ok(literal.set(vm, object))
    }

    /// The one `System.Type` for `ty`.
    pub fn type_object(&self, ty: Ty) -> Result<Obj> {
        self.literal(ty.object())
    }

    /// Panics unless the object has the field, stored as `T` is.
    pub(crate) fn known_field<T: crate::Stored>(&self, object: Obj, field: KnownField) -> crate::ByRef<T> {
        object
            .field(self.vm().known_field(field))
            .expect("the class library declares its known fields as the VM expects")
    }

    /// A new delegate that calls `code` with `target` first. See [`Ty::bind`] for the code.
    #[inline]
    pub fn new_delegate(&self, ty: Ty, target: Option<Obj>, code: crate::types::Method) -> Result<Obj> {
        assert!(ty.is_delegate(), "{ty} is no delegate");
        let delegate = self.new_object(ty)?;
        // SAFETY: every delegate has these two fields, and a new object needs no barrier.
        unsafe {
            delegate.as_ptr().add(offsets::DELEGATE_TARGET as usize).cast::<Option<Obj>>().write(target);
            delegate.as_ptr().add(offsets::DELEGATE_CODE as usize).cast::<usize>().write(code.address());
        }
        Ok(delegate)
    }

    /// The value at `value` as an object: boxed if need be, and null for an empty `Nullable<T>`.
    ///
    /// # Safety
    /// `value` must point to a value of type `ty`.
    pub unsafe fn box_value(&self, ty: Ty, value: *const u8) -> Result<Option<Obj>> {
        // SAFETY: the value is of its type, and a new box has room for it and needs no barrier.
        unsafe {
            if ty.kind == Kind::Object {
                return Ok(value.cast::<Option<Obj>>().read());
            }
            if let Some(inner) = ty.nullable_value() {
                return if value.read() == 0 {
                    Ok(None)
                } else {
                    self.box_value(inner, value.add(nullable_offset(inner)))
                };
            }
            let boxed = self.new_object(ty.boxed_as())?;
            boxed.data().copy_from_nonoverlapping(value, ty.size() as usize);
            Ok(Some(boxed))
        }
    }

    /// A box of type `ty`. Panics unless `ty` is stored as `T` is.
    pub fn new_box<T: crate::Stored>(&self, ty: Ty, value: T) -> Result<Obj> {
        assert!(ty.is_value_type() && ty.kind == T::KIND && ty.size() as usize == size_of::<T>());
        let boxed = self.new_object(ty)?;
        // SAFETY: the box has room for a `T`.
        unsafe { boxed.data().cast::<T>().write_unaligned(value) };
        Ok(boxed)
    }

    /// `castclass`
    #[inline]
    pub fn cast(&self, object: Option<Obj>, target: Ty) -> Result<Option<Obj>> {
        match object {
            Some(object) if !object.is_instance_of(target) => Err(self.invalid_cast(object, target)),
            _ => Ok(object),
        }
    }

    /// `unbox`: the address of the value in the box.
    #[inline]
    pub fn unbox(&self, object: Option<Obj>, target: Ty) -> Result<*mut u8> {
        match object {
            Some(object) if object.ty().unboxes_as(target) => Ok(object.data()),
            Some(object) => Err(self.invalid_cast(object, target)),
            None => Err(self.raise(Fault::NullReference)),
        }
    }

    #[cold]
    pub fn invalid_cast(&self, object: Obj, target: Ty) -> Thrown {
        let (from, to) = (short_name(object.ty()), short_name(target));
        self.throw(Fault::InvalidCast, format!("Unable to cast object of type '{from}' to type '{to}'."))
    }
}

impl Ty {
    /// A pointer has no box of its own, so reflection shows it as an `IntPtr`.
    pub(super) fn boxed_as(self) -> Ty {
        if self.is_pointer() { self.vm.primitive(rclr_loader::Primitive::I) } else { self }
    }
}

/// In a failed cast's message, .NET leaves out the types that a type is nested in.
fn short_name(ty: Ty) -> String {
    let name = ty.to_string();
    let end = name.find('[').unwrap_or(name.len());
    name[name[..end].rfind('+').map_or(0, |plus| plus + 1)..].to_owned()
}

/// Where `Nullable<T>` keeps its value, after its flag.
pub(super) fn nullable_offset(value: Ty) -> usize {
    value.alignment() as usize
}
