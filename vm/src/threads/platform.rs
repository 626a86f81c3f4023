//! The little that depends on the CPU: reading the stack pointer, and the registers that may hold references.

use std::arch::asm;

/// Runs `action` with every reference that the callers hold somewhere on the stack, above the address it is given.
///
/// A caller's value is in its own frame or in a callee-saved register. This function is never inlined, so by its first
/// line each such register has either been pushed by its prologue or is still untouched, and is then copied out. Nor is
/// `action` inlined here: the parts of its frame that it has not yet written may hold words that look like references.
#[inline(never)]
pub(super) fn with_registers_spilled(action: &mut dyn FnMut(usize)) {
    let mut registers = [0usize; 12];
    // SAFETY: the instructions only store registers into the array, which is long enough.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        asm!(
            "mov [rax], rbx", "mov [rax + 8], rbp", "mov [rax + 16], r12", "mov [rax + 24], r13",
            "mov [rax + 32], r14", "mov [rax + 40], r15", "mov [rax + 48], rsi", "mov [rax + 56], rdi",
            in("rax") registers.as_mut_ptr(), options(nostack, preserves_flags),
        );
        #[cfg(target_arch = "aarch64")]
        asm!(
            "stp x19, x20, [x9]", "stp x21, x22, [x9, 16]", "stp x23, x24, [x9, 32]",
            "stp x25, x26, [x9, 48]", "stp x27, x28, [x9, 64]", "str x29, [x9, 80]",
            in("x9") registers.as_mut_ptr(), options(nostack, preserves_flags),
        );
    }
    std::hint::black_box(action)(stack_pointer());
    std::hint::black_box(&registers);
}

#[inline(always)]
pub(super) fn stack_pointer() -> usize {
    let pointer: usize;
    // SAFETY: this only reads a register.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        asm!("mov {}, rsp", out(reg) pointer, options(nomem, nostack, preserves_flags));
        #[cfg(target_arch = "aarch64")]
        asm!("mov {}, sp", out(reg) pointer, options(nomem, nostack, preserves_flags));
    }
    pointer
}

/// Clears the stack just beyond the caller's frame. The next calls will put their frames there without writing every
/// word of them, and a reference left over from an earlier call would keep its object alive.
#[inline(never)]
pub(super) fn wipe_dead_stack() {
    std::hint::black_box(&mut [0usize; 256]);
}
