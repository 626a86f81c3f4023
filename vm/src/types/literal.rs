//! Objects that code names directly: string literals and `System.Type`s.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{AcqRel, Acquire};

use super::Ty;
use crate::{Obj, Vm};

/// An object that is made when code first reaches it, and then lives for ever.
#[derive(Debug)]
#[repr(C)]
pub struct Literal {
    /// The object's address, or 0 while there is none. It comes first, so compiled code can load it from the literal.
    object: AtomicUsize,
    pub(crate) value: LiteralValue,
}

#[derive(Debug)]
pub(crate) enum LiteralValue {
    String(&'static [u16]),
    Type(Ty),
}

impl Literal {
    pub(super) fn new(value: LiteralValue) -> &'static Literal {
        Box::leak(Box::new(Literal { object: AtomicUsize::new(0), value }))
    }

    /// The object, if it has been made.
    #[inline(always)]
    pub fn get(&self) -> Option<Obj> {
        // SAFETY: the word is 0 or an object, which it keeps alive as a root.
        unsafe { Obj::from_address(self.object.load(Acquire)) }
    }

    /// Makes `object` the literal's, unless another thread was first, and gives the winner.
    pub(crate) fn set(&'static self, vm: &Vm, object: Obj) -> Obj {
        if self.object.compare_exchange(0, object.address(), AcqRel, Acquire).is_ok() {
            vm.static_roots.lock().push(self.object.as_ptr() as usize);
        }
        self.get().unwrap_or(object)
    }

    /// The type, if this stands for a `System.Type`.
    pub fn as_type(&self) -> Option<Ty> {
        match self.value {
            LiteralValue::Type(ty) => Some(ty),
            LiteralValue::String(_) => None,
        }
    }

    /// The characters, if this stands for a string.
    pub fn as_text(&self) -> Option<&'static [u16]> {
        match self.value {
            LiteralValue::String(text) => Some(text),
            LiteralValue::Type(_) => None,
        }
    }
}

impl Vm {
    /// The one literal that has this text.
    pub(crate) fn string_literal(&self, text: &[u16]) -> &'static Literal {
        let mut literals = self.string_literals.lock();
        if let Some(literal) = literals.get(text) {
            return literal;
        }
        let text = &*text.to_vec().leak();
        literals.entry(text).or_insert(Literal::new(LiteralValue::String(text)))
    }
}
