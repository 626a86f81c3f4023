//! The parts of a `DateTimeFormatInfo` that writing and reading dates need.

use std::ops::Range;

use super::FIELD_LETTERS;
use crate::time::pattern::{self, Part};

/// The texts of a `DateTimeFormatInfo`, in the order that it keeps them. Each is decoded only if it is asked for.
pub struct Names<'a>(pub &'a dyn Fn(usize) -> String);

const DESIGNATORS: Range<usize> = 0..2;
const DATE_SEPARATOR: usize = 2;
const TIME_SEPARATOR: usize = 3;
const PATTERNS: Range<usize> = 4..10;
const ERAS: Range<usize> = 11..13;
const MONTHS: usize = 13;
const GENITIVE_MONTHS: usize = MONTHS + 24;
const WEEKDAYS: usize = GENITIVE_MONTHS + 24;

#[derive(Clone, Copy)]
pub enum Layout {
    ShortDate = 4,
    MonthDay = 8,
    YearMonth = 9,
}

impl Names<'_> {
    pub fn text(&self, index: usize) -> String {
        self.0(index)
    }

    pub fn texts(&self, indices: Range<usize>) -> impl Iterator<Item = String> {
        indices.map(|index| self.text(index))
    }

    pub fn date_separator(&self) -> String {
        self.text(DATE_SEPARATOR)
    }

    pub fn time_separator(&self) -> String {
        self.text(TIME_SEPARATOR)
    }

    /// The order in which a pattern has the year, the month and the day: `Mdy`.
    pub fn order(&self, layout: Layout) -> String {
        let letter = |part| match part {
            Part::Field('d', 1 | 2) => Some('d'),
            Part::Field(letter @ ('M' | 'y'), _) => Some(letter),
            _ => None,
        };
        self.parts_of(layout as usize).into_iter().filter_map(letter).collect()
    }

    /// The words that the culture's patterns put between fields, such as Spanish `de`.
    pub fn filler_words(&self) -> Vec<String> {
        let letter = |part| match part {
            Part::Quoted(c) | Part::Other(c) if !c.is_whitespace() && !c.is_ascii_punctuation() => c,
            _ => ' ',
        };
        let literals: String = PATTERNS.flat_map(|index| self.parts_of(index)).map(letter).collect();
        literals.split_whitespace().map(str::to_owned).collect()
    }

    fn parts_of(&self, index: usize) -> Vec<Part> {
        pattern::parts(&(self.text(index) + " "), FIELD_LETTERS).unwrap_or_default()
    }
}

/// For before noon, and after.
pub fn designators() -> Range<usize> {
    DESIGNATORS
}

/// In full, and abbreviated.
pub fn eras() -> Range<usize> {
    ERAS
}

/// `count` is the number of letters in the pattern: three ask for the short names.
pub fn months(count: usize) -> Range<usize> {
    list(MONTHS, 12, count)
}

/// The forms that months take beside a day, which in some languages differ: `marzec`, but `9 marca`.
pub fn genitive_months(count: usize) -> Range<usize> {
    list(GENITIVE_MONTHS, 12, count)
}

/// From Sunday.
pub fn weekdays(count: usize) -> Range<usize> {
    list(WEEKDAYS, 7, count)
}

fn list(start: usize, length: usize, count: usize) -> Range<usize> {
    let start = if count == 3 { start + length } else { start };
    start..start + length
}

/// Gives `test` the names of the invariant culture.
#[cfg(test)]
pub fn with_invariant<R>(test: impl FnOnce(&Names) -> R) -> R {
    let months = "January|February|March|April|May|June|July|August|September|October|November|December|\
        Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec";
    let all = format!(
        "AM|PM|/|:|MM/dd/yyyy|dddd, dd MMMM yyyy|HH:mm|HH:mm:ss|MMMM dd|yyyy MMMM||A.D.|AD|{months}|{months}|\
        Sunday|Monday|Tuesday|Wednesday|Thursday|Friday|Saturday|Sun|Mon|Tue|Wed|Thu|Fri|Sat"
    );
    test(&Names(&|index| all.split('|').nth(index).unwrap().to_owned()))
}
