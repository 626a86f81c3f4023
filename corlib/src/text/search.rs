//! Ordinal searching, comparison and hashing of UTF-16 text.

use std::hash::Hasher;

use rustc_hash::FxHasher;

use super::unicode::fold;

/// Tests a block at a time without branching inside it, which the compiler turns into vector instructions.
pub fn index_of(text: &[u16], unit: u16) -> Option<usize> {
    const BLOCK: usize = 16;
    let lacks_unit = |block: &&[u16; BLOCK]| !block.iter().fold(false, |found, &each| found | (each == unit));
    let start = BLOCK * text.as_chunks().0.iter().take_while(lacks_unit).count();
    text[start..].iter().position(|&each| each == unit).map(|index| start + index)
}

pub fn find(text: &[u16], sought: &[u16], ignore_case: bool) -> Option<usize> {
    let Some(&first) = sought.first() else { return Some(0) };
    if ignore_case {
        return text.windows(sought.len()).position(|window| compare(window, sought, true) == 0);
    }
    let starts = &text[..(text.len() + 1).checked_sub(sought.len())?];
    let mut start = index_of(starts, first)?;
    while !text[start..].starts_with(sought) {
        start += 1 + index_of(&starts[start + 1..], first)?;
    }
    Some(start)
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

pub fn hash(text: &[u16], ignore_case: bool) -> i32 {
    let mut hasher = FxHasher::default();
    let (words, rest) = text.as_chunks::<4>();
    let pack = |word: u64, &unit: &u16| word << 16 | u64::from(if ignore_case { fold(unit) } else { unit });
    for units in words {
        hasher.write_u64(units.iter().rfold(0, pack));
    }
    hasher.write_u64(rest.iter().rfold(1, pack));
    let hash = hasher.finish();
    (hash ^ hash >> 32) as i32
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
