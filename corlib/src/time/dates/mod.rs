//! Dates and times as text.
//!
//! Nothing here knows a calendar or a time zone. The C# layer hands over a year, a month and a day to be written, and
//! gets back the fields that a text states, in a [`Reading`], which it completes and checks.

mod exact;
mod loose;
mod names;
mod scanner;
mod writing;

pub use exact::read_exact;
pub use loose::read_loose;
pub use names::Names;
pub use writing::{Moment, write};

use super::pattern::Flaw;

/// The letters that stand for fields in a pattern.
const FIELD_LETTERS: &str = "dfFghHKmMstyz";

/// The value of a field that the text does not state.
const UNSTATED: i32 = i32::MIN;

/// `System.Globalization.DateReading`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Reading {
    year: i32,
    /// A year of one or two digits, which the calendar gives a century.
    short_year: i32,
    month: i32,
    day: i32,
    weekday: i32,
    hour: i32,
    minute: i32,
    second: i32,
    ticks: i32,
    offset_minutes: i32,
    /// 1 if the offset was written as `Z` or `GMT`.
    is_universal: i32,
    /// 1 if a `T` stood between the date and the time.
    is_iso: i32,
}

impl Reading {
    pub const EMPTY: Reading = Reading {
        year: UNSTATED,
        short_year: UNSTATED,
        month: UNSTATED,
        day: UNSTATED,
        weekday: UNSTATED,
        hour: UNSTATED,
        minute: UNSTATED,
        second: UNSTATED,
        ticks: UNSTATED,
        offset_minutes: UNSTATED,
        is_universal: 0,
        is_iso: 0,
    };

    fn set_universal(&mut self) {
        (self.offset_minutes, self.is_universal) = (0, 1);
    }
}

/// Why a text could not be read.
#[derive(Debug, PartialEq)]
pub enum Problem {
    Unrecognized,
    /// At this index, counted in UTF-16.
    UnknownWord(usize),
    /// The pattern has this letter twice, and the text gives it two values.
    Contradiction(char),
    Pattern(Flaw),
}

impl Problem {
    /// A `System.Globalization.DateProblem`, and the index or the character that goes with it.
    pub fn numbers(&self) -> (i32, i32) {
        match *self {
            Problem::Unrecognized => (1, 0),
            Problem::UnknownWord(index) => (2, index as i32),
            Problem::Contradiction(letter) => (3, letter as i32),
            Problem::Pattern(Flaw::OpenQuote(quote)) => (4, quote as i32),
            Problem::Pattern(Flaw::Malformed) => (5, 0),
        }
    }
}
