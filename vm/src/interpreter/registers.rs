//! The interpreter's registers, and the steps that its instructions are made of.
//!
//! Everything here is inlined into the handlers, so that the four words of [`Registers`] stay in the CPU's own. A step that
//! cannot be finished in a few machine instructions gives up with some [`Trouble`], for `slow` to deal with.
//!
//! # Safety
//! These methods read and write wherever instructions tell them to. That is sound because instructions come only from
//! `translate`, which keeps every offset inside the frame and uses each value as the type that the analysis found.

use std::sync::atomic::Ordering::{Acquire, Relaxed};

use super::code::{HandlerState, Instruction, Offset};
use super::frames::Frame;
use super::numeric::Word;
use crate::analysis::SiteProfile;
use crate::types::{Literal, Method, MethodTable, Ty, offsets};
use crate::{Fault, Obj, Thread, native, runtime, tiering};

/// No memory lies this low, so such an address is null plus some field's offset.
const NULL_AREA: usize = 0x1_0000;

pub(super) struct Registers<'a> {
    pub thread: &'a Thread,
    pub next: *const Instruction,
    pub base: *mut u8,
    pub frame: *mut Frame,
}

/// Why the loop has to stop for a moment.
#[derive(Clone, Copy)]
pub(super) enum Trouble {
    Fault(Fault),
    /// An exception is pending.
    Thrown,
    /// The instruction is to be carried out, from its start, by `slow`.
    Slow,
    /// This callee has no code at hand, or its count of calls is due to be looked at.
    Call(Method),
    /// The budget of back edges has run out, at a branch that is about to be taken.
    Tick,
    Exit,
}

pub(super) type Step<T = ()> = Result<T, Trouble>;

/// The frame.
impl<'a> Registers<'a> {
    /// # Safety
    /// The thread's top record must be that of running code.
    #[inline(always)]
    pub unsafe fn load(thread: &'a Thread) -> Self {
        let frame = thread.frames.top.get();
        // SAFETY: passed on from the caller.
        let Frame { next, base, .. } = unsafe { *frame };
        Registers { thread, next, base, frame }
    }

    /// Lets stack walks and the collector see where the loop has got to.
    #[inline(always)]
    pub fn save(&self) {
        // SAFETY: `frame` is the record of the running method.
        unsafe { (*self.frame).next = self.next };
        self.thread.frames.top.set(self.frame);
    }

    #[inline(always)]
    pub fn peek(&self) -> &'static Instruction {
        // SAFETY: code is never freed, and ends with an instruction that does not fall through.
        unsafe { &*self.next }
    }

    #[inline(always)]
    pub fn fetch(&mut self) -> &'static Instruction {
        let instruction = self.peek();
        self.next = self.next.wrapping_add(1);
        instruction
    }

    #[inline(always)]
    pub fn at(&self, offset: Offset) -> *mut u8 {
        self.base.wrapping_add(offset as usize)
    }

    #[inline(always)]
    pub fn get<T: Copy>(&self, offset: Offset) -> T {
        self.read(self.at(offset))
    }

    #[inline(always)]
    pub fn set(&self, offset: Offset, value: impl Word) -> Step {
        self.write(self.at(offset), value.to_slot())
    }

    #[inline(always)]
    pub fn set_object(&self, offset: Offset, object: Option<Obj>) -> Step {
        self.write(self.at(offset), object)
    }

    #[inline(always)]
    pub fn read<T: Copy>(&self, address: *const u8) -> T {
        // SAFETY: see the module's note.
        unsafe { address.cast::<T>().read_unaligned() }
    }

    #[inline(always)]
    pub fn write<T>(&self, address: *mut u8, value: T) -> Step {
        // SAFETY: see the module's note.
        unsafe { address.cast::<T>().write_unaligned(value) };
        Ok(())
    }

    /// The ranges may overlap. Most structs are a few words long, and are not worth a call.
    #[inline(always)]
    pub fn copy(&self, to: *mut u8, from: *const u8, bytes: usize) -> Step {
        if !(8..=32).contains(&bytes) {
            // SAFETY: see the module's note.
            unsafe { to.copy_from(from, bytes) };
            return Ok(());
        }
        // Four words, which may overlap, cover any such length. Wider loads would have to wait for the stores of single
        // fields that usually come just before.
        let offsets = [0, 8.min(bytes - 8), bytes.saturating_sub(16), bytes - 8];
        let words = offsets.map(|offset| self.read::<u64>(from.wrapping_add(offset)));
        offsets.into_iter().zip(words).try_for_each(|(offset, word)| self.write(to.wrapping_add(offset), word))
    }

    #[inline(always)]
    pub fn zero(&self, start: *mut u8, bytes: usize) -> Step {
        match bytes {
            // Two stores that may overlap cover any length up to twice their own.
            8..=16 => self.write(start, 0u64).and(self.write(start.wrapping_add(bytes - 8), 0u64)),
            17..=32 => self.write(start, 0u128).and(self.write(start.wrapping_add(bytes - 16), 0u128)),
            33..=64 => self.write(start, [0u128; 2]).and(self.write(start.wrapping_add(bytes - 32), [0u128; 2])),
            _ => self.fill(start, 0, bytes),
        }
    }

    #[inline(always)]
    pub fn fill(&self, start: *mut u8, byte: u8, count: usize) -> Step {
        // SAFETY: see the module's note.
        unsafe { start.write_bytes(byte, count) };
        Ok(())
    }
}

impl Instruction {
    /// The immediate, as the handle or the `&'static` that the translator put there.
    #[inline(always)]
    pub(super) fn operand<T: Copy>(&self) -> T {
        const { assert!(size_of::<T>() == size_of::<u64>()) };
        // SAFETY: see the module's note.
        unsafe { std::mem::transmute_copy(&self.immediate) }
    }

    #[inline(always)]
    pub(super) fn constant<T: Word>(&self) -> T {
        T::from_slot(self.immediate)
    }
}

/// Memory beyond the frame.
impl Registers<'_> {
    /// The address in a slot, plus a distance.
    #[inline(always)]
    pub fn address(&self, slot: Offset, distance: u32) -> Step<*mut u8> {
        let address: *mut u8 = self.get(slot);
        if (address as usize) < NULL_AREA {
            Err(Trouble::Fault(Fault::NullReference))
        } else {
            Ok(address.wrapping_add(distance as usize))
        }
    }

    #[inline(always)]
    pub fn object(&self, slot: Offset) -> Step<Obj> {
        self.get::<Option<Obj>>(slot).ok_or(Trouble::Fault(Fault::NullReference))
    }

    /// The address of an element of the array or string in one slot, at the index in another.
    #[inline(always)]
    pub fn indexed(&self, sequence: Offset, index: Offset, first: u32, size: usize) -> Step<*mut u8> {
        let sequence = self.object(sequence)?;
        within(sequence.as_ptr().wrapping_add(first as usize), sequence.length(), self.get(index), size)
    }

    #[inline(always)]
    pub fn element<T>(&self, array: Offset, index: Offset) -> Step<*mut u8> {
        self.indexed(array, index, offsets::ELEMENTS, size_of::<T>())
    }

    #[inline(always)]
    pub fn span_element(&self, span: *const u8, index: Offset, size: usize) -> Step<*mut u8> {
        within(self.read(span), self.read(span.wrapping_add(offsets::SPAN_LENGTH as usize)), self.get(index), size)
    }

    /// The indices lie in the slots after the array's.
    #[inline(always)]
    pub fn grid_element(&self, array: Offset, indices: impl Iterator<Item = Offset>) -> Step<*mut u8> {
        // SAFETY: see the module's note.
        unsafe { runtime::grid_address(self.object(array)?, indices.map(|index| self.get(index))) }
            .ok_or(Trouble::Fault(Fault::IndexOutOfRange))
    }

    #[inline(always)]
    pub fn store_object(&self, place: *mut u8, value: Offset) -> Step {
        // SAFETY: see the module's note.
        unsafe { runtime::store_reference(&self.thread.vm().heap, place.cast(), self.get(value)) };
        Ok(())
    }

    #[inline(always)]
    pub fn store_with_references(&self, place: *mut u8, value: Offset, bytes: usize) -> Step {
        std::sync::atomic::fence(std::sync::atomic::Ordering::Release);
        self.copy(place, self.at(value), bytes)?;
        self.thread.vm().heap.write_barrier_range(place as usize, bytes);
        Ok(())
    }

    #[inline(always)]
    pub fn store_covariant(&self, i: &Instruction) -> Step {
        let place = self.element::<usize>(i.a, i.b)?;
        match self.get::<Option<Obj>>(i.c).zip(self.object(i.a)?.table().element) {
            Some((value, element)) if !value.is_instance_of(element) => Err(Trouble::Fault(Fault::ArrayTypeMismatch)),
            _ => self.store_object(place, i.c),
        }
    }

    #[inline(always)]
    pub fn exact_element_address(&self, i: &Instruction) -> Step {
        let place = self.element::<usize>(i.b, i.c)?;
        let is_exact = self.object(i.b)?.table().element == Some(i.operand());
        if is_exact { self.set(i.a, place as usize) } else { Err(Trouble::Fault(Fault::ArrayTypeMismatch)) }
    }
}

#[inline(always)]
fn within(first: *mut u8, length: u32, index: u32, size: usize) -> Step<*mut u8> {
    if index < length {
        Ok(first.wrapping_add(index as usize * size))
    } else {
        Err(Trouble::Fault(Fault::IndexOutOfRange))
    }
}

/// Objects.
impl Registers<'_> {
    #[inline(always)]
    pub fn allocate(&self, i: &Instruction) -> Step<Obj> {
        self.thread.try_allocate(i.operand::<&'static MethodTable>(), 0).map_err(|_| Trouble::Slow)
    }

    /// A long array is left to `slow`, which also knows what lengths are too great.
    #[inline(always)]
    pub fn allocate_array(&self, i: &Instruction) -> Step<Obj> {
        let length = u16::try_from(self.get::<i64>(i.b)).map_err(|_| Trouble::Slow)?;
        self.thread.try_allocate(i.operand::<&'static MethodTable>(), length.into()).map_err(|_| Trouble::Slow)
    }

    #[inline(always)]
    pub fn literal(&self, i: &Instruction) -> Step {
        self.set_object(i.a, Some(i.operand::<&Literal>().get().ok_or(Trouble::Slow)?))
    }

    #[inline(always)]
    pub fn cast(&self, i: &Instruction) -> Step {
        match self.get::<Option<Obj>>(i.b) {
            Some(object) if !object.is_instance_of(i.operand()) => Err(Trouble::Slow),
            object => self.set_object(i.a, object),
        }
    }

    #[inline(always)]
    pub fn unbox(&self, i: &Instruction) -> Step {
        let boxed = self.object(i.b)?;
        if boxed.ty() == i.operand::<Ty>() { self.set(i.a, boxed.data() as usize) } else { Err(Trouble::Slow) }
    }
}

/// A virtual, interface or delegate call.
pub(super) struct CallSite {
    pub method: Option<Method>,
    pub profile: Option<&'static SiteProfile>,
}

/// Control.
impl Registers<'_> {
    /// Jumps by the distance in `a`, which counts bytes from the next instruction.
    #[inline(always)]
    pub fn jump(&mut self, i: &Instruction) -> Step {
        let distance = i.a as i32;
        if distance < 0 {
            let budget = self.thread.budget.get() - 1;
            self.thread.budget.set(budget);
            if budget == 0 {
                return Err(Trouble::Tick);
            }
        }
        self.next = self.next.wrapping_byte_offset(distance as isize);
        Ok(())
    }

    #[inline(always)]
    pub fn jump_if(&mut self, i: &Instruction, condition: bool) -> Step {
        if condition { self.jump(i) } else { Ok(()) }
    }

    /// A `Jump` for each of `c` cases follows, and then the code for any other value.
    #[inline(always)]
    pub fn switch(&mut self, i: &Instruction) -> Step {
        let case = self.get::<u32>(i.b);
        self.next = self.next.wrapping_add(case.min(i.c) as usize);
        if case < i.c {
            let jump = self.fetch();
            return self.jump(jump);
        }
        Ok(())
    }

    /// Calls with the arguments that start at `b`. The result will go to `a`.
    #[inline(always)]
    pub fn call(&mut self, i: &Instruction, method: Method) -> Step {
        let state = &method.data().state;
        let (calls, base) = (state.calls.load(Relaxed).wrapping_add(1), self.at(i.b));
        // SAFETY: translated code is never freed.
        match unsafe { state.quick.load(Acquire).as_ref() } {
            Some(code) if calls % tiering::CALL_PERIOD != 0 && Frame::fits(code, base, self.frame) => {
                state.calls.store(calls, Relaxed);
                // SAFETY: there is room for one more record.
                unsafe {
                    (*self.frame).next = self.next;
                    self.frame = self.frame.sub(1);
                    ((*self.frame).base, (*self.frame).code) = (base, Some(code));
                }
                (self.base, self.next) = (base, code.instructions.as_ptr());
                Ok(())
            }
            _ => Err(Trouble::Call(method)),
        }
    }

    /// Goes back to the caller, and gives the place for the result.
    #[inline(always)]
    pub fn leave(&mut self) -> *mut u8 {
        self.frame = self.frame.wrapping_add(1);
        // SAFETY: every method's record has a caller's beneath it, which stopped just after a call.
        let call = unsafe {
            (self.next, self.base) = ((*self.frame).next, (*self.frame).base);
            &*self.next.sub(1)
        };
        self.at(call.a)
    }

    #[inline(always)]
    fn receiver(&self, i: &Instruction) -> Step<&'static MethodTable> {
        let table = self.object(i.b)?.table();
        if let Some(profile) = i.operand::<&CallSite>().profile {
            profile.note_receiver(table);
        }
        Ok(table)
    }

    /// The slot is in `c`.
    #[inline(always)]
    pub fn virtual_callee(&self, i: &Instruction) -> Step<Method> {
        self.receiver(i)?.slot(i.c).ok_or(Trouble::Slow)
    }

    #[inline(always)]
    pub fn interface_callee(&self, i: &Instruction) -> Step<Method> {
        let table = self.receiver(i)?;
        i.operand::<&CallSite>().method.and_then(|method| table.dispatched(method)).ok_or(Trouble::Slow)
    }

    /// Also puts the delegate's target in its place.
    #[inline(always)]
    pub fn delegate_callee(&self, i: &Instruction) -> Step<Method> {
        let code = self.read(self.address(i.b, offsets::DELEGATE_CODE)?);
        if let Some(profile) = i.operand::<&CallSite>().profile {
            profile.note_code(code);
        }
        self.set(i.b, self.read::<u64>(self.address(i.b, offsets::DELEGATE_TARGET)?)).map(|()| code)
    }

    /// The method is in the slot `c`.
    #[inline(always)]
    pub fn indirect_callee(&self, i: &Instruction) -> Step<Method> {
        self.get::<Option<Method>>(i.c).ok_or(Trouble::Fault(Fault::NullReference))
    }

    #[inline(always)]
    pub fn call_native(&self, i: &Instruction) -> Step {
        self.save();
        // SAFETY: the arguments are those of the native's method.
        unsafe { i.operand::<native::Shim>()(self.thread, self.at(i.b).cast()) };
        self.thread.check().map_err(|_| Trouble::Thrown)?;
        self.set(i.a, self.get::<u64>(i.b))
    }

    #[inline(always)]
    pub fn handler_state(&self, offset: Offset) -> *mut HandlerState {
        self.at(offset).cast()
    }

    /// The handler's state is at `b`.
    #[inline(always)]
    pub fn call_finally(&mut self, i: &Instruction) -> Step {
        self.write(self.at(i.b), self.next)?;
        self.next = self.next.wrapping_byte_offset(i.a as i32 as isize);
        Ok(())
    }

    #[inline(always)]
    pub fn end_finally(&mut self, i: &Instruction) -> Step {
        self.next = Some(self.get::<*const Instruction>(i.b)).filter(|next| !next.is_null()).ok_or(Trouble::Slow)?;
        Ok(())
    }
}
