//! Writing a date by a pattern.

use std::fmt::Write;

use super::{FIELD_LETTERS, Names, names};
use crate::time::pattern::{self, Flaw, Part};
use crate::time::{TICKS_PER_DAY, TICKS_PER_HOUR, TICKS_PER_MINUTE, TICKS_PER_SECOND};

/// `System.Globalization.DateMoment`. The year, the month and the day are those of the culture's calendar.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Moment {
    ticks: i64,
    offset: i64,
    year: i32,
    month: i32,
    day: i32,
    /// A `DateTimeKind`, which says what `K` shows: nothing, `Z`, or the offset.
    kind: i32,
}

pub fn write(moment: Moment, format: &str, names: &Names) -> Result<String, Flaw> {
    let parts = pattern::parts(format, FIELD_LETTERS)?;
    // .NET takes even a quoted `d` for a day.
    let has_day = parts.iter().any(|part| matches!(part, Part::Field('d', 1 | 2) | Part::Quoted('d')));
    let mut text = String::with_capacity(2 * format.len());
    for part in parts {
        match part {
            Part::Field(letter, count) => match moment.number(letter, count) {
                Some((value @ ..100, 2)) => text.extend([value / 10, value % 10].map(|it| char::from(b'0' + it as u8))),
                Some((value, width)) => _ = write!(text, "{value:0width$}"),
                None => {
                    let words = moment.words(letter, count, has_day, names).ok_or(Flaw::Malformed)?;
                    if letter == 'F' && words.is_empty() && text.ends_with('.') {
                        text.pop();
                    }
                    text += &words;
                }
            },
            Part::Other('/') => text += &names.date_separator(),
            Part::Other(':') => text += &names.time_separator(),
            Part::Quoted(c) | Part::Other(c) => text.push(c),
        }
    }
    Ok(text)
}

impl Moment {
    fn hour(self) -> i64 {
        self.ticks / TICKS_PER_HOUR % 24
    }

    /// The value and the width of a field that is a plain number.
    fn number(self, letter: char, count: usize) -> Option<(i64, usize)> {
        let value = match (letter, count) {
            ('y', 3..) => return Some((self.year.into(), count)),
            ('y', _) => (self.year % 100).into(),
            ('M', ..=2) => self.month.into(),
            ('d', ..=2) => self.day.into(),
            ('H', _) => self.hour(),
            ('h', _) => (self.hour() + 11) % 12 + 1,
            ('m', _) => self.ticks / TICKS_PER_MINUTE % 60,
            ('s', _) => self.ticks / TICKS_PER_SECOND % 60,
            _ => return None,
        };
        Some((value, count.min(2)))
    }

    fn words(self, letter: char, count: usize, has_day: bool, names: &Names) -> Option<String> {
        let name = |list: std::ops::Range<usize>, index: i64| names.text(list.start + index as usize);
        Some(match letter {
            'd' => name(names::weekdays(count), (self.ticks / TICKS_PER_DAY + 1) % 7),
            'M' if has_day => name(names::genitive_months(count), i64::from(self.month) - 1),
            'M' => name(names::months(count), i64::from(self.month) - 1),
            't' if count == 1 => name(names::designators(), self.hour() / 12).chars().take(1).collect(),
            't' => name(names::designators(), self.hour() / 12),
            'g' => name(names::eras(), 0),
            'z' => self.offset_text(count),
            'K' if self.kind == 0 => String::new(),
            'K' if self.kind == 1 => "Z".repeat(count),
            'K' => self.offset_text(3).repeat(count),
            _ => pattern::fraction(self.ticks as u64, letter, count)?,
        })
    }

    fn offset_text(self, count: usize) -> String {
        let (sign, minutes) = (if self.offset < 0 { '-' } else { '+' }, self.offset.abs() / TICKS_PER_MINUTE);
        match count {
            1 | 2 => format!("{sign}{:0count$}", minutes / 60),
            _ => format!("{sign}{:02}:{:02}", minutes / 60, minutes % 60),
        }
    }
}
