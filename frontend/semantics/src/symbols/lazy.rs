//! A value computed at first use that notices when it depends on itself.

use std::cell::{Cell, OnceCell};

/// Source code can be circular (`class A : A.B`, `const int X = X;`), so every lazy fact needs an answer for the
/// question that arrives while that same fact is being worked out.
#[derive(Debug)]
pub(crate) struct Lazy<T> {
    value: OnceCell<T>,
    in_progress: Cell<bool>,
}

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self { value: OnceCell::new(), in_progress: Cell::new(false) }
    }
}

impl<T> Lazy<T> {
    /// The value, or `None` if `compute` is already running further up the stack.
    #[inline]
    pub fn force(&self, compute: impl FnOnce() -> T) -> Option<&T> {
        self.value.get().or_else(|| self.compute(compute))
    }

    #[cold]
    fn compute(&self, compute: impl FnOnce() -> T) -> Option<&T> {
        if self.in_progress.replace(true) {
            return None;
        }
        let value = rclr_syntax::with_stack(compute);
        self.in_progress.set(false);
        Some(self.value.get_or_init(|| value))
    }

    /// Supplies the value ahead of any question. The first value given stands.
    pub fn set(&self, value: T) {
        self.value.get_or_init(|| value);
    }

    pub fn get(&self) -> Option<&T> {
        self.value.get()
    }
}
