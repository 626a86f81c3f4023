//! Calls from Rust into managed code, in whichever tier the callee runs.

use super::Crossing;
use crate::tiering::{CompiledCode, Engine};
use crate::types::Method;
use crate::{Result, Slot, Thread, interpreter};

impl Thread {
    /// Calls exactly this method. Its result is written over its arguments.
    ///
    /// # Safety
    /// `slots` must hold the method's arguments, have room for [`Signature::call_slots`](crate::types::Signature), and
    /// lie on one of this thread's stacks.
    pub unsafe fn call(&self, method: Method, slots: *mut Slot) -> Result<()> {
        self.check_native_stack();
        // SAFETY: passed on from the caller.
        unsafe {
            if let Some(native) = method.native() {
                (native.shim)(self, slots);
                return self.check();
            }
            match self.engine_for_call(method)? {
                Engine::Compiled(code) => self.enter_compiled(code, slots, Crossing::Call),
                Engine::Interpreted(code) => interpreter::call(self, code, slots),
            }
        }
    }

    /// # Safety
    /// `slots` must be what the code expects.
    #[inline]
    pub(crate) unsafe fn enter_compiled(&self, code: CompiledCode, slots: *mut Slot, how: Crossing) -> Result<()> {
        self.check_native_stack();
        // SAFETY: passed on from the caller.
        self.crossing(how, || unsafe { code(self, slots) });
        self.check()
    }
}
