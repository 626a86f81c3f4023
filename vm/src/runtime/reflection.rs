//! Calling methods and reaching fields with boxed values, as reflection does.

use rclr_loader::Primitive;
use smallvec::SmallVec;

use super::objects::nullable_offset;
use super::{copy_value, store_reference};
use crate::types::{Field, Kind, Method, Ty};
use crate::{Array, Fault, Obj, Result, Slot, Thread, Thrown};

impl Thread {
    /// Calls a method, virtually if it is virtual, and gives its result as an object.
    pub fn invoke(&self, method: Method, this: Option<Obj>, arguments: &[Option<Obj>]) -> Result<Option<Obj>> {
        self.invoke_and_update(method, this, arguments, |_, _| ())
    }

    /// The same, as `MethodInfo.Invoke` does it: what the method leaves in a `ref` parameter goes back to the array.
    pub fn invoke_with_array(
        &self,
        method: Method,
        this: Option<Obj>,
        arguments: Array<Option<Obj>>,
    ) -> Result<Option<Obj>> {
        self.invoke_and_update(method, this, arguments.as_slice(), |index, value| arguments.set(index, value))
    }

    /// Makes an instance with this constructor.
    pub fn construct(&self, constructor: Method, arguments: &[Option<Obj>]) -> Result<Obj> {
        let object = self.new_object(constructor.owner)?;
        self.invoke(constructor, Some(object), arguments).map(|_| object)
    }

    fn invoke_and_update(
        &self,
        method: Method,
        this: Option<Obj>,
        arguments: &[Option<Obj>],
        update: impl Fn(usize, Option<Obj>),
    ) -> Result<Option<Obj>> {
        let signature = self.loaded(method.signature())?;
        if arguments.len() != signature.declared().len() {
            return Err(
                self.throw_named("System.Reflection.TargetParameterCountException", "Parameter count mismatch.")
            );
        }
        let mark = self.scratch_top.get();
        let result = (|| {
            // Scratch memory is scanned, so what is put there stays alive.
            let mut next = self.scratch_slots(signature.parameters.iter().chain([&signature.returns]))?;
            let slots = next;
            let mut target = method;
            // SAFETY: each argument is written as its parameter's type, in order, to slots that have room for all.
            unsafe {
                if signature.has_this {
                    let this = self.instance_of(this, method.owner)?;
                    target = self.loaded(this.table().dispatch(method))?;
                    next.write(this.address() as Slot);
                    next = next.add(1);
                }
                let mut referents = SmallVec::<[_; 4]>::new();
                for (index, (&ty, &argument)) in signature.declared().iter().zip(arguments).enumerate() {
                    referents.extend(self.pass(ty, argument, next)?.map(|(ty, address)| (index, ty, address)));
                    next = next.add(ty.slots() as usize);
                }
                self.call(target, slots)?;
                let result = self.box_result(signature.returns, slots)?;
                for (index, ty, address) in referents {
                    update(index, self.box_value(ty, address)?);
                }
                Ok(result)
            }
        })();
        self.scratch_top.set(mark);
        result
    }

    fn scratch_slots<'a>(&self, types: impl IntoIterator<Item = &'a Ty>) -> Result<*mut Slot> {
        let count = types.into_iter().try_fold(1, |count, ty| Ok(count + self.loaded(ty.sized())?.slots() as usize))?;
        Ok(self.local_alloc(count * size_of::<Slot>()).cast())
    }

    /// Writes one argument. For a byref, gives the type and the address of the variable that it was given.
    unsafe fn pass(&self, ty: Ty, argument: Option<Obj>, slot: *mut Slot) -> Result<Option<(Ty, *mut u8)>> {
        let referent = ty.element().filter(|_| ty.kind == Kind::ByRef);
        let place = referent.map_or(Ok(slot), |referent| self.scratch_slots([&referent]))?;
        // SAFETY: the place is zeroed, and has room for the value.
        unsafe {
            self.store_or_throw(referent.unwrap_or(ty), place.cast(), argument)?;
            match ty.kind {
                Kind::I8 => slot.write(slot.cast::<i8>().read() as Slot),
                Kind::I16 => slot.write(slot.cast::<i16>().read() as Slot),
                Kind::ByRef => slot.write(place as Slot),
                _ => {}
            }
        }
        Ok(referent.map(|referent| (referent, place.cast())))
    }

    unsafe fn box_result(&self, ty: Ty, slots: *mut Slot) -> Result<Option<Obj>> {
        // SAFETY: the slots hold a result of this type.
        unsafe {
            match (ty.kind, ty.element()) {
                (Kind::Void, _) => Ok(None),
                (Kind::ByRef, _) if slots.read() == 0 => Err(self.raise(Fault::NullReference)),
                (Kind::ByRef, Some(referent)) => self.box_value(referent, slots.read() as *const u8),
                _ => self.box_value(ty, slots.cast()),
            }
        }
    }

    fn instance_of(&self, object: Option<Obj>, ty: Ty) -> Result<Obj> {
        const TARGET_EXCEPTION: &str = "System.Reflection.TargetException";
        match object {
            Some(object) if object.is_instance_of(ty) => Ok(object),
            Some(object) => {
                let message = format!("Object type {ty} does not match target type {}.", object.ty());
                Err(self.throw_named(TARGET_EXCEPTION, message))
            }
            None => Err(self.throw_named(TARGET_EXCEPTION, "Non-static method requires a target.")),
        }
    }

    unsafe fn store_or_throw(&self, ty: Ty, place: *mut u8, value: Option<Obj>) -> Result<()> {
        // SAFETY: passed on from the caller.
        match (unsafe { store_boxed(ty, place, value) }, value) {
            (false, Some(value)) => Err(self.cannot_convert(value, ty)),
            _ => Ok(()),
        }
    }

    fn cannot_convert(&self, value: Obj, ty: Ty) -> Thrown {
        self.throw(Fault::Argument, format!("Object of type '{}' cannot be converted to type '{ty}'.", value.ty()))
    }

    /// A field's type and address. For a static field this runs the static constructor, and ignores `instance`.
    fn locate(&self, field: Field, instance: Option<Obj>) -> Result<(Ty, *mut u8)> {
        let ty = self.loaded(field.ty().and_then(Ty::sized))?;
        if !field.is_static() {
            let instance = self.instance_of(instance, field.owner)?;
            let start = if field.owner.is_value_type() { instance.data() } else { instance.as_ptr() };
            return Ok((ty, start.wrapping_add(self.loaded(field.offset())? as usize)));
        }
        self.initialize(field.owner)?;
        let shared = || self.loaded(field.static_address()).map(|address| address as *mut u8);
        Ok((ty, if field.is_thread_static() { self.thread_static(field) } else { shared()? }))
    }

    /// `FieldInfo.GetValue`, for a field that is not a constant.
    pub fn get_field(&self, field: Field, instance: Option<Obj>) -> Result<Option<Obj>> {
        let (ty, address) = self.locate(field, instance)?;
        // SAFETY: the field is of that type.
        unsafe { self.box_value(ty, address) }
    }

    /// `FieldInfo.SetValue`
    pub fn set_field(&self, field: Field, instance: Option<Obj>, value: Option<Obj>) -> Result<()> {
        let (ty, address) = self.locate(field, instance)?;
        // SAFETY: the field is of that type.
        unsafe { self.store_or_throw(ty, address, value) }
    }
}

/// Stores an object in a place of type `ty`, unboxing or widening it as needed; null stores the default value. Says
/// whether the object could be converted.
///
/// # Safety
/// `place` must hold a value of type `ty`.
pub(super) unsafe fn store_boxed(ty: Ty, place: *mut u8, value: Option<Obj>) -> bool {
    // SAFETY: each branch writes a value of type `ty`, having checked what the object is.
    unsafe {
        match (value, ty.nullable_value()) {
            (None, _) => place.write_bytes(0, ty.size() as usize),
            (Some(object), _) if ty.kind == Kind::Object && object.is_instance_of(ty) => {
                store_reference(&ty.vm.heap, place.cast(), value);
            }
            (Some(object), Some(inner)) if object.ty() == inner => {
                place.write(1);
                copy_value(inner, object.data(), place.add(nullable_offset(inner)), 1);
            }
            (Some(object), _) if object.ty().unboxes_as(ty.boxed_as()) => copy_value(ty, object.data(), place, 1),
            (Some(object), _) if widens(object.ty(), ty) => widen(object, ty, place),
            _ => return false,
        }
    }
    true
}

/// Whether reflection converts the one primitive to the other by itself: whether nothing but precision can be lost.
pub(super) fn widens(from: Ty, to: Ty) -> bool {
    use Primitive::*;
    let (Some(source), Some(target)) = (from.primitive(), to.primitive()) else { return false };
    let targets: &[Primitive] = match source {
        U1 => &[Char, U2, I2, U4, I4, U8, I8, R4, R8],
        I1 => &[I2, I4, I8, R4, R8],
        Char | U2 => &[Char, U2, U4, I4, U8, I8, R4, R8],
        I2 => &[I4, I8, R4, R8],
        U4 => &[U8, I8, R4, R8],
        I4 => &[I8, R4, R8],
        U8 | I8 => &[R4, R8],
        R4 => &[R8],
        _ => &[],
    };
    targets.contains(&target)
}

unsafe fn widen(boxed: Obj, ty: Ty, place: *mut u8) {
    let source = boxed.ty();
    let is_signed = matches!(source.primitive(), Some(Primitive::I1 | Primitive::I2 | Primitive::I4 | Primitive::I8));
    // SAFETY: the box holds a number of its type's size, and the place has room for one of `ty`'s.
    unsafe {
        let mut bits = 0u128;
        (&raw mut bits).cast::<u8>().copy_from(boxed.data(), source.size() as usize);
        let unused = 128 - 8 * source.size();
        let integer = if is_signed { (bits << unused) as i128 >> unused } else { bits as i128 };
        match (source.kind, ty.kind) {
            (Kind::F32, _) => place.cast::<f64>().write_unaligned(f32::from_bits(bits as u32).into()),
            (_, Kind::F32) => place.cast::<f32>().write_unaligned(integer as f32),
            (_, Kind::F64) => place.cast::<f64>().write_unaligned(integer as f64),
            _ => place.copy_from(integer.to_le_bytes().as_ptr(), ty.size() as usize),
        }
    }
}
