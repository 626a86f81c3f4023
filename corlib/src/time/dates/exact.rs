//! Reading a date that must follow a pattern, as `DateTime.ParseExact` does.

use super::scanner::{Scanner, ticks_of};
use super::{FIELD_LETTERS, Names, Problem, Reading, UNSTATED, names};
use crate::time::pattern::{self, Part};

/// The values of `DateTimeStyles` that allow more white space than the pattern has.
const LEADING_WHITE: i32 = 1;
const TRAILING_WHITE: i32 = 2;
const INNER_WHITE: i32 = 4;

pub fn read_exact(text: &str, format: &str, styles: i32, names: &Names) -> Result<Reading, Problem> {
    let parts = pattern::parts(trimmed(format, styles), FIELD_LETTERS).map_err(Problem::Pattern)?;
    let text = Scanner { rest: trimmed(text, styles) };
    let mut reader = Reader { text, names, reading: Reading::EMPTY, half_of_day: UNSTATED, has_twelve_hours: false };
    let mut rest = &parts[..];
    while !rest.is_empty() {
        if styles & INNER_WHITE != 0 {
            reader.text.rest = reader.text.rest.trim_start();
            if matches!(rest[0], Part::Other(c) | Part::Quoted(c) if c.is_whitespace()) {
                rest = &rest[1..];
                continue;
            }
        }
        rest = &rest[reader.read(rest)?..];
    }
    reader.finish().ok_or(Problem::Unrecognized)
}

fn trimmed(text: &str, styles: i32) -> &str {
    let text = if styles & LEADING_WHITE != 0 { text.trim_start() } else { text };
    if styles & TRAILING_WHITE != 0 { text.trim_end() } else { text }
}

struct Reader<'a> {
    text: Scanner<'a>,
    names: &'a Names<'a>,
    reading: Reading,
    /// 0 before noon, and 1 after.
    half_of_day: i32,
    has_twelve_hours: bool,
}

impl Reader<'_> {
    /// Reads what the first of the parts asks for, and says how many of them that used up.
    fn read(&mut self, parts: &[Part]) -> Result<usize, Problem> {
        let text = &mut self.text;
        let (is_found, used) = match *parts {
            [Part::Other('G'), Part::Field('M', 1), Part::Other('T'), ..] => (self.universal(&["GMT"]), 3),
            [Part::Other('Z'), ..] => (self.universal(&["Z", "GMT"]), 1),
            // A point may be left out with the optional fraction that follows it.
            [Part::Other('.'), Part::Field('F', _), ..] => (true, if text.take(".") { 1 } else { 2 }),
            [Part::Other('/'), ..] => (text.take(&self.names.date_separator()) || text.take("/"), 1),
            [Part::Other(':'), ..] => (text.take(&self.names.time_separator()) || text.take(":"), 1),
            [Part::Other(' '), ..] => ([" ", "\u{A0}", "\u{202F}"].iter().any(|space| text.take(space)), 1),
            [Part::Other(c) | Part::Quoted(c), ..] => (text.take(c.encode_utf8(&mut [0; 4])), 1),
            [Part::Field('g', _), ..] => (text.take_name(self.names, names::eras()).is_some(), 1),
            [Part::Field('K', _), ..] if !text.rest.starts_with(['+', '-']) => {
                self.universal(&["Z"]);
                (true, 1)
            }
            [Part::Field(letter, count), ..] => return self.field(letter, count).map(|()| 1),
            [] => (true, 0),
        };
        is_found.then_some(used).ok_or(Problem::Unrecognized)
    }

    fn universal(&mut self, marks: &[&str]) -> bool {
        let is_marked = marks.iter().any(|mark| self.text.take_word(mark));
        if is_marked {
            self.reading.set_universal();
        }
        is_marked
    }

    fn field(&mut self, letter: char, count: usize) -> Result<(), Problem> {
        let value = self.value(letter, count).ok_or(Problem::Unrecognized)?;
        self.has_twelve_hours |= letter == 'h';
        let reading = &mut self.reading;
        let field = match (letter, count) {
            ('y', ..=2) => &mut reading.short_year,
            ('y', _) => &mut reading.year,
            ('M', _) => &mut reading.month,
            ('d', ..=2) => &mut reading.day,
            ('d', _) => &mut reading.weekday,
            ('h' | 'H', _) => &mut reading.hour,
            ('m', _) => &mut reading.minute,
            ('s', _) => &mut reading.second,
            ('f' | 'F', _) => &mut reading.ticks,
            ('t', _) => &mut self.half_of_day,
            _ => &mut reading.offset_minutes,
        };
        let earlier = std::mem::replace(field, value);
        if earlier == UNSTATED || earlier == value { Ok(()) } else { Err(Problem::Contradiction(letter)) }
    }

    fn value(&mut self, letter: char, count: usize) -> Option<i32> {
        let (text, names) = (&mut self.text, self.names);
        match (letter, count) {
            ('y', 3..) => text.number(count, count),
            ('d', 3..) => text.take_name(names, names::weekdays(count)).map(|index| index as i32),
            ('M', 3..) => self.month(count),
            ('f' | 'F', ..=7) => Some(text.digits(count)).filter(|it| letter == 'F' || it.len() == count).map(ticks_of),
            ('f' | 'F', _) => None,
            ('t', 1) => {
                let initial = |name: String| name.chars().take(1).collect::<String>();
                names.texts(names::designators()).position(|name| text.take(&initial(name))).map(|index| index as i32)
            }
            ('t', _) => names.texts(names::designators()).position(|name| text.take_word(&name)).map(|it| it as i32),
            ('z', ..=2) => Some(text.sign()? * text.number(count, 2)? * 60),
            ('z' | 'K', _) => {
                let (sign, hours) = (text.sign()?, text.number(1, 2)?);
                text.take(":");
                Some(sign * (hours * 60 + text.number(2, 2).filter(|&minutes| minutes < 60)?))
            }
            _ => text.number(count.min(2), 2),
        }
    }

    /// Either form of the name will do, and the longer is taken.
    fn month(&mut self, count: usize) -> Option<i32> {
        let attempt = |list| {
            let mut text = self.text;
            text.take_name(self.names, list).map(|index| (index, text))
        };
        let forms = [names::months(count), names::genitive_months(count)];
        let (index, text) = forms.into_iter().filter_map(attempt).min_by_key(|it| it.1.rest.len())?;
        self.text = text;
        Some(index as i32 + 1)
    }

    fn finish(mut self) -> Option<Reading> {
        let (hour, is_afternoon) = (self.reading.hour.max(0), self.half_of_day == 1);
        if self.has_twelve_hours {
            self.reading.hour = (hour <= 12).then_some(hour % 12 + 12 * i32::from(is_afternoon))?;
        } else if self.half_of_day != UNSTATED && is_afternoon != (hour >= 12) {
            return None;
        }
        self.text.rest.is_empty().then_some(self.reading)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, format: &str) -> Result<Reading, Problem> {
        names::with_invariant(|names| read_exact(text, format, 0, names))
    }

    #[test]
    fn a_pattern_allows_nothing_else() {
        assert_eq!(read("20240305", "yyyyMMdd"), Ok(Reading { year: 2024, month: 3, day: 5, ..Reading::EMPTY }));
        assert_eq!(read("2024-3-05", "yyyy-MM-dd"), Err(Problem::Unrecognized));
        assert_eq!(read("13 AM", "HH tt"), Err(Problem::Unrecognized));
        assert_eq!(read("1 2", "d d"), Err(Problem::Contradiction('d')));
    }
}
