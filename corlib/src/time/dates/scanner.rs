//! Taking digits and words off the front of a text.

use std::ops::Range;

use super::Names;

#[derive(Clone, Copy)]
pub struct Scanner<'a> {
    pub rest: &'a str,
}

impl<'a> Scanner<'a> {
    pub fn skip_white(&mut self) {
        self.rest = self.rest.trim_start_matches(is_white);
    }

    pub fn is_at_digit(self) -> bool {
        self.rest.starts_with(|c: char| c.is_ascii_digit())
    }

    pub fn take(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).inspect(|rest| self.rest = rest).is_some()
    }

    /// As [`Self::take`], in either case and with any kind of space for another.
    pub fn take_word(&mut self, word: &str) -> bool {
        let mut chars = self.rest.chars();
        let are_alike = |a: char, b: char| {
            a == b || (a.is_whitespace() && b.is_whitespace()) || a.to_lowercase().eq(b.to_lowercase())
        };
        let found = word.chars().all(|wanted| chars.next().is_some_and(|c| are_alike(c, wanted)));
        if found {
            self.rest = chars.as_str();
        }
        found
    }

    /// Takes the longest of the names that comes next, and gives its place among them.
    pub fn take_name(&mut self, names: &Names, list: Range<usize>) -> Option<usize> {
        let after = |(index, name): (usize, String)| {
            let mut scanner = *self;
            (!name.is_empty() && scanner.take_word(&name)).then_some((index, scanner))
        };
        let (index, scanner) = names.texts(list).enumerate().filter_map(after).min_by_key(|it| it.1.rest.len())?;
        *self = scanner;
        Some(index)
    }

    pub fn digits(&mut self, most: usize) -> &'a str {
        let (digits, rest) = self.rest.split_at(self.rest.bytes().take(most).take_while(u8::is_ascii_digit).count());
        self.rest = rest;
        digits
    }

    pub fn number(&mut self, fewest: usize, most: usize) -> Option<i32> {
        Some(self.digits(most)).filter(|digits| digits.len() >= fewest)?.parse().ok()
    }

    /// -1 or 1.
    pub fn sign(&mut self) -> Option<i32> {
        if self.take("-") { Some(-1) } else { self.take("+").then_some(1) }
    }
}

/// The marks that set the direction of writing count as white space.
pub fn is_white(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200E}' | '\u{200F}')
}

/// The digits of a fraction of a second, rounded to ticks.
pub fn ticks_of(digits: &str) -> i32 {
    let tenths_of_ticks =
        digits.bytes().chain([b'0'; 8]).take(8).fold(0, |sum, digit| sum * 10 + i32::from(digit - b'0'));
    (tenths_of_ticks + 5) / 10
}
