//! Sets of UTF-16 code units: `a`, `.`, `\w`, `[a-z-[aeiou]]`. .NET's patterns know nothing of surrogate pairs.

use std::ops::RangeInclusive;

use crate::text::unicode;

/// The abbreviations of Unicode's general categories, in the order of `UnicodeCategory`.
const CATEGORIES: &str = "Lu Ll Lt Lm Lo Mn Mc Me Nd Nl No Zs Zl Zp Cc Cf Cs Co Pc Pd Ps Pe Pi Pf Po Sm Sc Sk So Cn";
const CASED_LETTERS: u32 = 0b111;
const DIGITS: u32 = 1 << 8;
/// Letters, non-spacing marks, digits and connectors such as `_`.
const WORD: u32 = 0b11_1111 | DIGITS | 1 << 18;

/// Characters that are not the upper case of their own lower case, such as the Kelvin sign.
const OTHER_CAPITALS: [u16; 9] = [0x1C5, 0x1C8, 0x1CB, 0x1F2, 0x3F4, 0x1E9E, 0x2126, 0x212A, 0x212B];

/// A named part of a set.
#[derive(Clone)]
pub enum Class {
    /// One bit for each category.
    Categories(u32),
    Block(RangeInclusive<u16>),
    Space,
    Ascii(fn(&u8) -> bool),
}

impl Class {
    /// `\d`, `\s` or `\w`, by its lower-case letter.
    pub fn shorthand(letter: u8, is_ascii: bool) -> Class {
        match (letter, is_ascii) {
            (b'd', false) => Class::Categories(DIGITS),
            (b'd', true) => Class::Ascii(u8::is_ascii_digit),
            (b's', false) => Class::Space,
            (b's', true) => Class::Ascii(|byte| matches!(byte, b'\t'..=b'\r' | b' ')),
            (_, false) => Class::Categories(WORD),
            (_, true) => Class::Ascii(is_ascii_word),
        }
    }

    /// What `\p{name}` names: a category, a family of categories, or a block.
    pub fn named(name: &str, ignores_case: bool) -> Option<Class> {
        if let Some(block) = name.strip_prefix("Is") {
            return block_named(block).map(Class::Block);
        }
        let matching = CATEGORIES.split(' ').enumerate().filter(|(_, it)| !name.is_empty() && it.starts_with(name));
        let bits = matching.fold(0, |bits, (index, _)| bits | 1 << index);
        let cases = if ignores_case && bits & CASED_LETTERS != 0 { CASED_LETTERS } else { 0 };
        (bits != 0).then_some(Class::Categories(bits | cases))
    }

    fn contains(&self, unit: u16) -> bool {
        match self {
            Class::Categories(bits) => bits >> unicode::category(unit.into()) & 1 != 0,
            Class::Block(range) => range.contains(&unit),
            Class::Space => char::from_u32(unit.into()).is_some_and(char::is_whitespace),
            Class::Ascii(test) => u8::try_from(unit).is_ok_and(|byte| test(&byte)),
        }
    }
}

fn block_named(name: &str) -> Option<RangeInclusive<u16>> {
    let name = match name {
        "HighSurrogates" => return Some(0xD800..=0xDB7F),
        "HighPrivateUseSurrogates" => return Some(0xDB80..=0xDBFF),
        "LowSurrogates" => return Some(0xDC00..=0xDFFF),
        "Greek" => "GreekandCoptic",
        "PrivateUse" => "PrivateUseArea",
        "CombiningMarksforSymbols" => "CombiningDiacriticalMarksforSymbols",
        other => other,
    };
    // Every block starts at a multiple of 16.
    let mut blocks = (0..=0xFFFF).step_by(16).filter_map(char::from_u32).filter_map(unicode_blocks::find_unicode_block);
    let block = blocks.find(|block| block.name().split(' ').flat_map(str::chars).eq(name.chars()))?;
    Some(block.start() as u16..=block.end() as u16)
}

fn is_ascii_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

/// Whether `\b` takes the unit for part of a word. The zero-width joiners count, though `\w` does not match them.
pub fn is_word(unit: u16) -> bool {
    match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => is_ascii_word(&byte),
        _ => matches!(unit, 0x200C | 0x200D) || Class::Categories(WORD).contains(unit),
    }
}

pub fn lower(unit: u16) -> u16 {
    unicode::lower(unit.into()) as u16
}

#[derive(Clone, Default)]
pub struct SetBuilder {
    pub ranges: Vec<RangeInclusive<u16>>,
    /// Each with whether it is the units in it, or those outside it, that are meant.
    pub classes: Vec<(Class, bool)>,
    pub is_negated: bool,
    pub excluded: Option<Box<CharSet>>,
}

#[derive(Clone)]
pub struct CharSet {
    /// The answers for ASCII, worked out ahead.
    ascii: u128,
    parts: SetBuilder,
}

impl SetBuilder {
    pub fn build(mut self, ignores_case: bool) -> CharSet {
        if ignores_case {
            self.add_other_cases();
        }
        let bits = |range: &RangeInclusive<u16>| {
            (*range.start()..=127.min(*range.end())).fold(0, |bits, unit| bits | 1 << unit)
        };
        let mut ascii: u128 = self.ranges.iter().fold(0, |all, range| all | bits(range));
        if !self.classes.is_empty() {
            ascii = (0..128).filter(|&unit| self.is_in_class(unit)).fold(ascii, |all, unit| all | 1 << unit);
        }
        ascii =
            if self.is_negated { !ascii } else { ascii } & !self.excluded.as_ref().map_or(0, |excluded| excluded.ascii);
        CharSet { ascii, parts: self }
    }

    /// Two units are alike if they have the same lower case.
    fn add_other_cases(&mut self) {
        let lowers = self.ranges.iter().cloned().flatten().map(lower);
        let alike = lowers.flat_map(|small| {
            let capitals = OTHER_CAPITALS.into_iter().chain([unicode::upper(small.into()) as u16]);
            capitals.filter(move |&capital| lower(capital) == small).chain([small])
        });
        let added: Vec<_> = alike.filter(|unit| !self.ranges.iter().any(|range| range.contains(unit))).collect();
        self.ranges.extend(added.into_iter().map(|unit| unit..=unit));
    }

    fn is_in_class(&self, unit: u16) -> bool {
        self.classes.iter().any(|(class, is_inside)| class.contains(unit) == *is_inside)
    }
}

impl CharSet {
    #[inline]
    pub fn contains(&self, unit: u16) -> bool {
        if unit < 128 { self.ascii >> unit & 1 != 0 } else { self.contains_beyond_ascii(unit) }
    }

    fn contains_beyond_ascii(&self, unit: u16) -> bool {
        let SetBuilder { ranges, is_negated, excluded, .. } = &self.parts;
        let is_listed = ranges.iter().any(|range| range.contains(&unit)) || self.parts.is_in_class(unit);
        is_listed != *is_negated && !excluded.as_ref().is_some_and(|excluded| excluded.contains(unit))
    }

    pub fn ascii(&self) -> u128 {
        self.ascii
    }
}
