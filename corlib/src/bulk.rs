//! Loops over many integers at once, which the Rust compiler turns into vector instructions and the JIT does not.
//!
//! Most take the first element, the number of elements, and the size of one: 1, 2, 4 or 8 bytes.

use rclr_vm::{ByRef, Native, Span, natives};

/// Runs the body with `$items` as a slice of the integers of that size, and each `$value` as one of them.
macro_rules! by_size {
    (|$items:ident $(, $value:ident)*| $body:expr) => {
        |first: *mut u8, count: u32, size: u32 $(, $value: u64)*| match size {
            1 => by_size!(u8, first, count, |$items $(, $value)*| $body),
            2 => by_size!(u16, first, count, |$items $(, $value)*| $body),
            4 => by_size!(u32, first, count, |$items $(, $value)*| $body),
            _ => by_size!(u64, first, count, |$items $(, $value)*| $body),
        }
    };
    ($integer:ty, $first:ident, $count:ident, |$items:ident $(, $value:ident)*| $body:expr) => {{
        // SAFETY: `Bulk` passes the elements of a span that is not empty, and only if they are aligned.
        let $items = unsafe { std::slice::from_raw_parts_mut($first.cast::<$integer>(), $count as usize) };
        $(let $value = $value as $integer;)*
        widest(#[inline(always)] || $body)
    }};
}

pub static NATIVES: &[Native] = natives! {
    "System.Bulk::First" => by_size!(|items, value| position(index_of(items, value))),
    "System.Bulk::Last" => by_size!(|items, value| position(last_index_of(items, value))),
    "System.Bulk::Flip" => by_size!(|items| items.reverse()),
    "System.Bulk::Set" => by_size!(|items, value| items.fill(value)),
    "System.Bulk::Swap" => by_size!(|items, old, new| replace(items, old, new)),
    "System.Bulk::Min" => |items: Span<i32>| fold(items, i32::MAX, i32::min),
    "System.Bulk::Min" => |items: Span<i64>| fold(items, i64::MAX, i64::min),
    "System.Bulk::Max" => |items: Span<i32>| fold(items, i32::MIN, i32::max),
    "System.Bulk::Max" => |items: Span<i64>| fold(items, i64::MIN, i64::max),
    "System.Bulk::TrySum" => |items: Span<i32>, sum: ByRef<i32>| deliver(sum_of_small(items.as_slice()), sum),
    "System.Bulk::TrySum" => |items: Span<i64>, sum: ByRef<i64>| deliver(sum_of_small(items.as_slice()), sum),
};

/// How many elements are tested together, with no branch between them.
const BLOCK: usize = 32;

/// Runs `work` with the widest vectors that this CPU has. It must be inlined to gain from them.
#[inline(always)]
pub fn widest<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: the CPU has the feature.
        return unsafe { with_avx2(work) };
    }
    work()
}

pub fn position(found: Option<usize>) -> i32 {
    found.map_or(-1, |index| index as i32)
}

#[inline(always)]
fn holds<T: Copy + Eq>(block: &[T; BLOCK], value: T) -> bool {
    block.iter().fold(false, |found, &each| found | (each == value))
}

#[inline(always)]
pub fn index_of<T: Copy + Eq>(items: &[T], value: T) -> Option<usize> {
    let mut rest = items;
    while let Some((block, after)) = rest.split_first_chunk()
        && !holds(block, value)
    {
        rest = after;
    }
    rest.iter().position(|&each| each == value).map(|index| items.len() - rest.len() + index)
}

#[inline(always)]
fn last_index_of<T: Copy + Eq>(mut items: &[T], value: T) -> Option<usize> {
    while let Some((before, block)) = items.split_last_chunk()
        && !holds(block, value)
    {
        items = before;
    }
    items.iter().rposition(|&each| each == value)
}

#[inline(always)]
fn replace<T: Copy + Eq>(items: &mut [T], old: T, new: T) {
    for item in items {
        *item = if *item == old { new } else { *item };
    }
}

fn fold<T: rclr_vm::Plain + Copy>(items: Span<T>, first: T, combine: impl Fn(T, T) -> T) -> T {
    widest(
        #[inline(always)]
        || items.as_slice().iter().copied().fold(first, combine),
    )
}

fn deliver<T: rclr_vm::Stored + TryFrom<i64>>(sum: Option<i64>, place: ByRef<T>) -> bool {
    sum.and_then(|sum| T::try_from(sum).ok()).map(|sum| place.set(sum)).is_some()
}

/// The sum, unless some item is negative or it may not fit in 64 bits. Every partial sum then lies between 0 and it.
fn sum_of_small<T: Copy + Into<i64>>(items: &[T]) -> Option<i64> {
    let (mut sum, mut bits) = (0i64, 0);
    widest(
        #[inline(always)]
        || {
            for &item in items {
                let item: i64 = item.into();
                (sum, bits) = (sum.wrapping_add(item), bits | item);
            }
        },
    );
    let most = i64::try_from(items.len()).ok()?.checked_mul(bits)?;
    (most >= 0).then_some(sum)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn searches_find_the_outermost_match_on_either_side_of_a_block() {
        for (first, last) in [(0, 0), (0, 99), (31, 32), (32, 67), (64, 68), (99, 99)] {
            let items: Vec<u16> = (0..100).map(|index| u16::from(index == first || index == last)).collect();
            assert_eq!((index_of(&items, 1), last_index_of(&items, 1)), (Some(first), Some(last)));
            assert_eq!((index_of(&items, 2), last_index_of(&items, 2)), (None, None));
        }
    }

    #[test]
    fn a_sum_that_could_have_overflowed_is_refused() {
        assert_eq!(sum_of_small(&[1, 2, i32::MAX]), Some(3 + i64::from(i32::MAX)));
        assert_eq!(sum_of_small(&[i32::MAX, 1, -2]), None);
        assert_eq!(sum_of_small(&[i64::MAX, i64::MAX, 2]), None);
    }
}
