//! Reading a date in whatever way it was written, as `DateTime.Parse` does.
//!
//! One pass picks out the time, the offset and the words, and leaves the pieces of the date. Those are then told
//! apart by their shapes (a month's name, a number too long for a day), and failing that by the culture's order:
//!
//! ```text
//! Tue, 5 Mar 24 3:04 PM +01:00      weekday 2, 15:04, offset 60, pieces [5, March, 24]
//! ```

use std::ops::Range;

use super::names::{self, Layout};
use super::scanner::{Scanner, is_white, ticks_of};
use super::{Names, Problem, Reading, UNSTATED};

/// A culture reads `english` names as well as its own.
pub fn read_loose(text: &str, names: &Names, english: &Names) -> Result<Reading, Problem> {
    let inside = text.trim_end_matches('\0').trim();
    let inside = inside.strip_prefix('#').and_then(|it| it.strip_suffix('#')).unwrap_or(inside);
    let mut reader = Reader {
        text: Scanner { rest: inside },
        cultures: [names, english],
        date_separator: names.date_separator().trim_matches(is_white).to_owned(),
        time_separator: names.time_separator(),
        reading: Reading::EMPTY,
        pieces: Vec::new(),
        is_date_closed: false,
        is_afternoon: None,
    };
    while reader.skip_filler() {
        let next = reader.text.rest;
        if reader.step().is_none() {
            let index = text[..next.as_ptr().addr() - text.as_ptr().addr()].encode_utf16().count();
            let is_unknown = next.starts_with(char::is_alphabetic) && reader.text.rest == next;
            return Err(if is_unknown { Problem::UnknownWord(index) } else { Problem::Unrecognized });
        }
    }
    reader.finish().ok_or(Problem::Unrecognized)
}

/// A piece of a date.
#[derive(Clone, Copy)]
enum Piece {
    Year(i32),
    Month(i32),
    Day(i32),
    /// One or two digits, which could be any of those.
    Number(i32),
}

#[derive(Clone, Copy)]
enum Word {
    Month(i32),
    Weekday(i32),
    Designator { is_afternoon: bool },
    Universal,
    Filler,
}

struct Reader<'a> {
    text: Scanner<'a>,
    cultures: [&'a Names<'a>; 2],
    date_separator: String,
    time_separator: String,
    reading: Reading,
    pieces: Vec<Piece>,
    /// A time may come before the date or after it, but not within it.
    is_date_closed: bool,
    is_afternoon: Option<bool>,
}

impl Reader<'_> {
    /// Says whether anything is left.
    fn skip_filler(&mut self) -> bool {
        self.text.rest = self.text.rest.trim_start_matches(|c| is_white(c) || ",.\u{60C}".contains(c));
        !self.text.rest.is_empty()
    }

    fn step(&mut self) -> Option<()> {
        if self.text.is_at_digit() {
            return self.number();
        }
        if self.text.rest.starts_with(['+', '-']) && (self.has_time() || self.pieces.len() == 3) {
            return self.offset();
        }
        if matches!(self.pieces[..], [Piece::Year(_), _, _]) && self.take_time_mark() {
            self.reading.is_iso = 1;
            let hour = self.text.number(1, 2)?;
            return self.take_time_separator().then(|| self.time(hour))?;
        }
        match self.word()? {
            Word::Month(month) => self.piece(Piece::Month(month)),
            Word::Weekday(weekday) => once(&mut self.reading.weekday, weekday),
            Word::Designator { is_afternoon } => self.is_afternoon.replace(is_afternoon).is_none().then_some(()),
            Word::Universal => once(&mut self.reading.offset_minutes, 0).map(|()| self.reading.set_universal()),
            Word::Filler => Some(()),
        }
    }

    fn has_time(&self) -> bool {
        self.reading.hour != UNSTATED
    }

    fn take_time_mark(&mut self) -> bool {
        let mut text = self.text;
        let is_mark = text.take_word("T") && !text.rest.starts_with(char::is_alphabetic);
        if is_mark {
            self.text.rest = text.rest.trim_start();
        }
        is_mark
    }

    fn take_time_separator(&mut self) -> bool {
        let mut text = self.text;
        text.skip_white();
        let is_found = text.take(":") || (!self.time_separator.is_empty() && text.take(&self.time_separator));
        if is_found {
            self.text.rest = text.rest.trim_start();
        }
        is_found
    }

    /// What follows a number says what it is.
    fn number(&mut self) -> Option<()> {
        let digits = Some(self.text.digits(usize::MAX)).filter(|digits| digits.len() <= 8)?;
        let value = digits.parse().ok()?;
        if !self.is_within_dotted_date() && self.take_time_separator() {
            return self.time(value);
        }
        self.text.skip_white();
        let mut after = self.text.rest.chars();
        let unit = after.next().filter(|unit| "年년月월日일時时시分분秒초".contains(*unit));
        if unit.is_some() {
            self.text.rest = after.as_str();
        }
        match unit {
            Some('年' | '년') => self.piece(Piece::Year(value)),
            Some('月' | '월') => self.piece(Piece::Month(value)),
            Some('日' | '일') => self.piece(Piece::Day(value)),
            Some('時' | '时' | '시') => self.begin_time(value),
            Some('分' | '분') => once(&mut self.reading.minute, value),
            Some(_) => once(&mut self.reading.second, value),
            None if digits.len() > 2 => self.piece(Piece::Year(value)),
            None if self.is_at_designator() => self.begin_time(value),
            None => self.piece(Piece::Number(value)),
        }
    }

    /// Where one mark separates both, the first three numbers in a row are a date.
    fn is_within_dotted_date(&self) -> bool {
        let run = self.text.rest.split_whitespace().next().unwrap_or_default();
        self.text.rest.starts_with('.')
            && self.pieces.len() < 3
            && (run.matches('.').count() > 1 || run == "." || !self.pieces.is_empty())
    }

    fn is_at_designator(&mut self) -> bool {
        let start = self.text;
        let word = start.rest.starts_with(char::is_alphabetic).then(|| self.word()).flatten();
        // Some languages put the designator before the time.
        let is_before_time = Scanner { rest: self.text.rest.trim_start() }.is_at_digit() && self.pieces.len() == 2;
        self.text = start;
        matches!(word, Some(Word::Designator { .. })) && !is_before_time
    }

    fn begin_time(&mut self, hour: i32) -> Option<()> {
        let has_year = self.pieces.iter().any(|piece| matches!(piece, Piece::Year(_)));
        self.is_date_closed = !self.pieces.is_empty();
        (matches!(self.pieces.len(), 0 | 3) || has_year).then_some(())?;
        once(&mut self.reading.hour, hour)
    }

    /// The rest of a time, after the hour and its separator.
    fn time(&mut self, hour: i32) -> Option<()> {
        self.begin_time(hour)?;
        self.reading.minute = self.text.number(1, 2)?;
        if self.take_time_separator() {
            self.reading.second = self.text.number(1, 2)?;
            let mut text = self.text;
            if (text.take(".") || (self.reading.is_iso == 1 && text.take(","))) && text.is_at_digit() {
                self.reading.ticks = ticks_of(text.digits(usize::MAX));
                self.text = text;
            }
        }
        (!self.text.is_at_digit()).then_some(())
    }

    /// `+2`, `+02:30` or `+0230`.
    fn offset(&mut self) -> Option<()> {
        let (sign, digits) = (self.text.sign()?, self.text.digits(usize::MAX));
        let value: i32 = digits.parse().ok()?;
        let (hours, minutes) = match digits.len() {
            1 | 2 if self.text.take(":") => (value, self.text.number(1, 2)?),
            1 | 2 => (value, 0),
            3 | 4 => (value / 100, value % 100),
            _ => return None,
        };
        once(&mut self.reading.offset_minutes, (minutes < 60).then_some(sign * (hours * 60 + minutes))?)
    }

    /// Notes a piece, and takes the separator that may lead to the next.
    fn piece(&mut self, piece: Piece) -> Option<()> {
        (self.pieces.len() < 3 && !self.is_date_closed).then(|| self.pieces.push(piece))?;
        self.text.skip_white();
        if self.pieces.len() < 3 && ["/", "-", &self.date_separator].iter().any(|mark| self.text.take(mark)) {
            self.text.skip_white();
            return self.text.rest.starts_with(char::is_alphanumeric).then_some(());
        }
        Some(())
    }

    /// The longest whole word that either culture knows. Of two as long, the culture's own is taken.
    fn word(&mut self) -> Option<Word> {
        let start = self.text;
        let after = |(spelling, word): (String, Word)| {
            let mut text = start;
            let is_whole = |rest: &str| !rest.starts_with(|c: char| c.is_lowercase() || c.is_uppercase());
            (!spelling.is_empty() && text.take_word(&spelling) && is_whole(text.rest)).then_some((word, text))
        };
        let [own, english] = self.cultures;
        let fillers = own.texts(names::eras()).chain(own.filler_words()).map(|it| (it, Word::Filler));
        let zones = ["Z", "GMT"].map(|it| (it.to_owned(), Word::Universal));
        let known = words_of(own).chain(words_of(english)).chain(zones).chain(fillers);
        let (word, text) = known.filter_map(after).min_by_key(|it| it.1.rest.len())?;
        self.text = text;
        Some(word)
    }

    fn finish(mut self) -> Option<Reading> {
        if let Some(is_afternoon) = self.is_afternoon {
            let hour =
                Some(self.reading.hour).filter(|hour| (0..=if is_afternoon { 23 } else { 12 }).contains(hour))?;
            self.reading.hour = (self.reading.is_iso == 0).then_some(hour % 12 + 12 * i32::from(is_afternoon))?;
        }
        if self.pieces.is_empty() {
            return self.has_time().then_some(self.reading);
        }
        let roles = roles(&self.pieces, self.cultures[0])?;
        for (&piece, role) in self.pieces.iter().zip(roles.chars()) {
            match (piece, role) {
                (Piece::Year(year), _) => once(&mut self.reading.year, year),
                (Piece::Number(year), 'y') => once(&mut self.reading.short_year, year),
                (Piece::Month(month), _) | (Piece::Number(month), 'M') => once(&mut self.reading.month, month),
                (Piece::Day(day) | Piece::Number(day), _) => once(&mut self.reading.day, day),
            }?;
        }
        (self.reading.month != UNSTATED).then_some(self.reading)
    }
}

fn words_of<'a>(names: &'a Names) -> impl Iterator<Item = (String, Word)> + 'a {
    let numbered = move |list: Range<usize>, word: fn(i32) -> Word| names.texts(list).zip((0..).map(word));
    let months = [4, 3].into_iter().flat_map(|count| [names::months(count), names::genitive_months(count)]);
    months
        .flat_map(move |list| numbered(list, |index| Word::Month(index + 1)))
        .chain([4, 3].into_iter().flat_map(move |count| numbered(names::weekdays(count), Word::Weekday)))
        .chain(numbered(names::designators(), |index| Word::Designator { is_afternoon: index == 1 }))
}

/// What each piece is, as `y`, `M` or `d`. Only the letters for plain numbers matter.
fn roles(pieces: &[Piece], names: &Names) -> Option<String> {
    use Piece::{Month, Number, Year};
    let is = |layout, order: &str| names.order(layout) == order;
    let fixed = match *pieces {
        [] | [_] => return None,
        [Number(_), Number(_)] => return Some(names.order(Layout::MonthDay)).filter(|it| it.len() == 2),
        [Number(_), Number(_), Number(_)] => return Some(names.order(Layout::ShortDate)).filter(|it| it.len() == 3),
        [Year(_), _] | [_, Year(_)] => "MM",
        [Month(_), _] if is(Layout::MonthDay, "dM") && is(Layout::YearMonth, "My") => "My",
        [_, Month(_)] if is(Layout::MonthDay, "Md") && is(Layout::YearMonth, "yM") => "yM",
        [_, _] => "dd",
        [Year(_), Number(_), Number(_)] if is(Layout::ShortDate, "ydM") => "ydM",
        [Year(_), Number(_), Number(_)] => "yMd",
        [Number(_), Number(_), Year(_)] if is(Layout::ShortDate, "Mdy") || is(Layout::ShortDate, "yMd") => "Mdy",
        [Number(_), Number(_), Year(_)] => "dMy",
        [Month(_), Number(a), Number(b)] => ["Myd", "Mdy"][usize::from(has_day_first(a, b, names))],
        [Number(a), Month(_), Number(b)] => ["yMd", "dMy"][usize::from(has_day_first(a, b, names))],
        [Number(a), Number(b), Month(_)] => ["ydM", "dyM"][usize::from(has_day_first(a, b, names))],
        _ => "ddd",
    };
    Some(fixed.to_owned())
}

/// Of a day and a short year, the culture's order decides, unless that would leave no possible day.
fn has_day_first(first: i32, second: i32, names: &Names) -> bool {
    let could_be_day = |number| (1..=31).contains(&number);
    if names.order(Layout::ShortDate).starts_with('y') { !could_be_day(second) } else { could_be_day(first) }
}

/// Sets a field that the text may state only once.
fn once(field: &mut i32, value: i32) -> Option<()> {
    (std::mem::replace(field, value) == UNSTATED).then_some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Reading, Problem> {
        names::with_invariant(|names| read_loose(text, names, names))
    }

    #[test]
    fn pieces_are_told_apart_by_shape_and_then_by_order() {
        let expected = Reading { year: 2024, month: 3, day: 5, hour: 15, minute: 4, ..Reading::EMPTY };
        for text in ["2024-03-05 15:04", "3/5/2024 3:04 pm", "March 5, 2024 15:04", "15:04 5-Mar-2024"] {
            assert_eq!(read(text), Ok(expected), "{text}");
        }
        assert_eq!(read("12/25"), Ok(Reading { month: 12, day: 25, ..Reading::EMPTY }));
    }

    #[test]
    fn an_unknown_word_is_pointed_at() {
        assert_eq!(read("March 5th"), Err(Problem::UnknownWord(7)));
        assert_eq!(read("3//5"), Err(Problem::Unrecognized));
    }
}
