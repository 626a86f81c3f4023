//! Deep recursion without overflow.
//!
//! A sum of 10,000 terms is a tree 10,000 levels deep, so whatever recurses over expressions or statements does so
//! through [`with_stack`]. That is once for every node in every pass, so the usual case is one comparison.

use std::cell::Cell;

/// More than any one level of recursion needs.
const BASIC_RESERVE: usize = 256 * 1024;
/// What dropping a tree needs for each level. That recursion is Rust's own, so it cannot move to another segment.
const DROP_RESERVE_PER_LEVEL: usize = 512;
/// A segment is this many times as large as its reserve.
const SEGMENT_FACTOR: usize = 8;

thread_local! {
    /// Stacks grow downwards. Above this address the current segment is known to have its reserve.
    static SAFE_ABOVE: Cell<usize> = const { Cell::new(usize::MAX) };
    static RESERVE: Cell<usize> = const { Cell::new(BASIC_RESERVE) };
}

/// As [`with_stack`], but throughout `work` there is also room to drop the deepest tree that so much source can make.
pub fn with_stack_for_source<R>(bytes: usize, work: impl FnOnce() -> R) -> R {
    let levels = (bytes / 2).min(crate::MAX_LINKS as usize);
    let outer = RESERVE.replace(BASIC_RESERVE + levels * DROP_RESERVE_PER_LEVEL);
    let result = with_stack(work);
    RESERVE.set(outer);
    result
}

/// Runs `work`, on a fresh stack segment if little of this one is left.
#[inline]
pub fn with_stack<R>(work: impl FnOnce() -> R) -> R {
    if position() > SAFE_ABOVE.get() {
        return work();
    }
    let (mut work, mut result) = (Some(work), None);
    measure_or_grow(&mut || result = work.take().map(|work| work()));
    result.expect("the work was run")
}

#[cold]
fn measure_or_grow(work: &mut dyn FnMut()) {
    /// The limit holds for one segment only, so it is put back even after a panic.
    struct Restore(usize);
    impl Drop for Restore {
        fn drop(&mut self) {
            SAFE_ABOVE.set(self.0);
        }
    }
    let reserve = RESERVE.get();
    stacker::maybe_grow(reserve, reserve * SEGMENT_FACTOR, || {
        let limit = stacker::remaining_stack().map_or(usize::MAX, |left| position().saturating_sub(left) + reserve);
        let _outer = Restore(SAFE_ABOVE.replace(limit));
        work();
    });
}

#[inline]
fn position() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(&marker).addr()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn depth(levels: usize) -> usize {
        let ballast = std::hint::black_box([0u8; 1000]);
        with_stack(|| if levels == 0 { 0 } else { 1 + depth(levels - 1) + usize::from(ballast[levels % 1000]) })
    }

    #[test]
    fn recursion_crosses_many_segments_and_comes_back() {
        assert_eq!([depth(20_000), depth(20_000)], [20_000; 2]);
        assert_eq!(SAFE_ABOVE.get(), usize::MAX);
    }
}
