//! Dictionary order, which is how .NET compares strings unless told to be ordinal.
//!
//! As in the Unicode Collation Algorithm, strings are compared three times: by their base letters, then by their
//! accents, then by case, with lower case first. ASCII and accented Latin letters have the order of the root locale.
//! Other characters come after the letters of their kind, by code point.

use std::cmp::Ordering;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::unicode;

bitflags::bitflags! {
    /// Those of `System.Globalization.CompareOptions` that have an effect.
    #[derive(Clone, Copy)]
    pub struct Options: i32 {
        const IGNORE_CASE = 1;
        const IGNORE_ACCENTS = 2;
        const IGNORE_SYMBOLS = 4;
        const NUMERIC = 0x20;
    }
}

const ASCII_ORDER: &[u8] = b"\t\n\x0B\x0C\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz";

/// Each ASCII character's place in the order, from 1. The other control characters have none, and are ignored.
const ASCII_RANKS: [u8; 128] = {
    let (mut ranks, mut index) = ([0; 128], 0);
    while index < ASCII_ORDER.len() {
        ranks[ASCII_ORDER[index] as usize] = index as u8 + 1;
        ranks[ASCII_ORDER[index].to_ascii_uppercase() as usize] = index as u8 + 1;
        index += 1;
    }
    ranks
};

/// The common accents in their order: acute, grave, breve, circumflex, caron, ring, diaeresis, and so on.
const ACCENT_ORDER: &str =
    "\u{301}\u{300}\u{306}\u{302}\u{30C}\u{30A}\u{308}\u{30B}\u{303}\u{307}\u{338}\u{327}\u{328}\u{304}";

pub fn compare(left: &[u16], right: &[u16], options: Options) -> Ordering {
    let is_simple = |text: &[u16]| text.iter().all(|&unit| (32..127).contains(&unit));
    if options.intersects(Options::IGNORE_SYMBOLS | Options::NUMERIC) || !is_simple(left) || !is_simple(right) {
        return SortKey::of(left, options).cmp(&SortKey::of(right, options));
    }
    let rank = |&unit: &u16| ASCII_RANKS[usize::from(unit)];
    // With the letters alike, lower case has the greater code.
    let by_case = || if options.contains(Options::IGNORE_CASE) { Ordering::Equal } else { right.cmp(left) };
    left.iter().map(rank).cmp(right.iter().map(rank)).then_with(by_case)
}

#[derive(Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SortKey {
    /// An ASCII character's rank, and what sets apart the others that sort just after it.
    letters: Vec<(u8, u32)>,
    accents: Vec<u32>,
    cases: Vec<u8>,
}

impl SortKey {
    pub fn of(text: &[u16], options: Options) -> SortKey {
        let mut key = SortKey::default();
        let chars = char::decode_utf16(text.iter().copied()).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER));
        let mut chars = chars.nfd().peekable();
        while let Some(c) = chars.next() {
            if options.contains(Options::NUMERIC) && c.is_ascii_digit() {
                let rest = std::iter::from_fn(|| chars.next_if(char::is_ascii_digit));
                key.push_number(&std::iter::once(c).chain(rest).collect::<String>());
            } else if c.is_alphanumeric() || is_combining_mark(c) || !options.contains(Options::IGNORE_SYMBOLS) {
                key.push(c);
            }
        }
        if options.contains(Options::IGNORE_ACCENTS) {
            key.accents.clear();
        }
        if options.contains(Options::IGNORE_CASE) {
            key.cases.clear();
        }
        key
    }

    /// A longer number is greater, whatever its digits.
    fn push_number(&mut self, digits: &str) {
        let digits = digits.trim_start_matches('0');
        self.letters.push((ASCII_RANKS[usize::from(b'0')], digits.len() as u32));
        digits.chars().for_each(|digit| self.push(digit));
    }

    fn push(&mut self, c: char) {
        let rank = |ascii: char| ASCII_RANKS[ascii as usize];
        let lower = char::from_u32(unicode::lower(c.into())).unwrap_or(c);
        let letter = match lower {
            _ if is_combining_mark(c) => {
                let place = ACCENT_ORDER.chars().position(|each| each == c);
                return self.accents.push(place.map_or(c.into(), |place| place as u32 + 1));
            }
            'ß' | 'æ' | 'œ' | 'ø' | 'đ' | 'ł' => return self.push_spelled_out(lower, lower != c),
            '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{FEFF}' => return,
            _ if c.is_control() && (!c.is_ascii() || rank(c) == 0) => return,
            _ if c.is_ascii() => (rank(c), 0),
            _ if c.is_alphabetic() => (rank('z'), lower.into()),
            _ if c.is_numeric() => (rank('9'), c.into()),
            _ => (rank(if c.is_whitespace() { ' ' } else { '~' }), c.into()),
        };
        self.letters.push(letter);
        self.accents.push(0);
        self.cases.push(u8::from(lower != c));
    }

    /// Letters that sort as others with a stroke, though Unicode does not decompose them.
    fn push_spelled_out(&mut self, letter: char, is_upper: bool) {
        let spelling = match letter {
            'ß' => "s\u{338}s",
            'æ' => "a\u{338}e",
            'œ' => "o\u{338}e",
            'ø' => "o\u{338}",
            'đ' => "d\u{338}",
            _ => "l\u{338}",
        };
        spelling.chars().for_each(|c| self.push(if is_upper { c.to_ascii_uppercase() } else { c }));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letters_outrank_accents_and_accents_outrank_case() {
        let sorted = ["_x", "10", "9", "a", "A", "ab", "b", "cote", "Cote", "coté", "côte", "cotes", "Z", "α"];
        for pair in sorted.windows(2) {
            let [left, right] = [pair[0], pair[1]].map(|text| text.encode_utf16().collect::<Vec<_>>());
            assert_eq!(compare(&left, &right, Options::empty()), Ordering::Less, "{pair:?}");
        }
    }
}
