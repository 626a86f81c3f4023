//! Ordinal searching, comparison and hashing of UTF-16 text.

use super::unicode::fold;
use crate::bulk::widest;

pub fn find(text: &[u16], sought: &[u16], ignore_case: bool) -> Option<usize> {
    if sought.is_empty() {
        return Some(0);
    }
    if ignore_case {
        return text.windows(sought.len()).position(|window| compare(window, sought, true) == 0);
    }
    widest(
        #[inline(always)]
        || find_exactly(text, sought),
    )
}

/// Looks for the first and the last unit at their distance, a block at a time, and only then at those between.
#[inline(always)]
fn find_exactly(text: &[u16], sought: &[u16]) -> Option<usize> {
    const BLOCK: usize = 16;
    let (first, last, ends) = (sought[0], sought[sought.len() - 1], text.get(sought.len() - 1..)?);
    let is_match = |start: usize| text[start..].iter().zip(sought).all(|(found, wanted)| found == wanted);
    for (block, (starts, ends)) in text.as_chunks::<BLOCK>().0.iter().zip(ends.as_chunks::<BLOCK>().0).enumerate() {
        let mut candidates = 0u16;
        for index in 0..BLOCK {
            candidates |= u16::from((starts[index] == first) & (ends[index] == last)) << index;
        }
        while candidates != 0 {
            let start = block * BLOCK + candidates.trailing_zeros() as usize;
            if is_match(start) {
                return Some(start);
            }
            candidates &= candidates - 1;
        }
    }
    (ends.len() / BLOCK * BLOCK..ends.len()).find(|&start| is_match(start))
}

pub fn find_last(text: &[u16], sought: &[u16], ignore_case: bool) -> Option<usize> {
    if sought.is_empty() {
        return Some(text.len());
    }
    text.windows(sought.len()).rposition(|window| compare(window, sought, ignore_case) == 0)
}

/// The difference between the first units that differ, or else between the lengths.
pub fn compare(left: &[u16], right: &[u16], ignore_case: bool) -> i32 {
    // Ignoring case, .NET compares whole code points, which puts surrogates after every other unit.
    let value = |unit: u16| match unit {
        _ if !ignore_case => i32::from(unit),
        0xD800..0xE000 => i32::from(unit) + 0x10000,
        _ => fold(unit).into(),
    };
    let unlike = left.iter().zip(right).filter(|(left, right)| left != right);
    let mut differences = unlike.map(|(&left, &right)| value(left) - value(right));
    differences.find(|&difference| difference != 0).unwrap_or(left.len() as i32 - right.len() as i32)
}

/// Mixes in four units at a time, the last of them filled up with zeroes. `String.GetHashCode` does the same in C#.
pub fn hash(text: &[u16], ignore_case: bool) -> i32 {
    let pack = |word: u64, &unit: &u16| word << 16 | u64::from(if ignore_case { fold(unit) } else { unit });
    let mix = |hash: u64, units: &[u16]| {
        let product = (hash ^ units.iter().rfold(0, pack)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        product ^ product >> 32
    };
    let (words, rest) = text.as_chunks::<4>();
    let hash = words.iter().fold(text.len() as u64, |hash, units| mix(hash, units));
    (if rest.is_empty() { hash } else { mix(hash, rest) }) as i32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_a_run_wherever_it_lies() {
        for start in 0..40 {
            let text: Vec<u16> = format!("{}abc{}", "a".repeat(start), "b".repeat(20)).encode_utf16().collect();
            assert_eq!(find(&text, &[97, 98, 99], false), Some(start));
            assert_eq!(find_last(&text, &[65, 66], true), Some(start));
            assert_eq!(find(&text, &[98, 97], false), None);
        }
    }
}
