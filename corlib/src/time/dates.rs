//! Writing and reading dates and times.

use super::calendar::*;
use super::names::Names;
use super::pattern::{self, Part};

/// What the `K` specifier shows.
#[derive(Clone, Copy)]
pub enum Zone {
    Unspecified,
    Universal,
    Offset,
}

pub fn format(ticks: i64, offset: i64, zone: Zone, format: &str, names: &Names) -> Option<String> {
    let (days, date) = (ticks / TICKS_PER_DAY, Date::of_day(ticks / TICKS_PER_DAY));
    let hour = ticks / TICKS_PER_HOUR % 24;
    let mut text = String::new();
    let parts = names.parts(format)?;
    let has_day = parts.iter().any(|part| matches!(part, Part::Field('d', 1 | 2)));
    for part in parts {
        let (letter, count) = match part {
            Part::Field(letter, count) => (letter, count),
            Part::Quoted(c) | Part::Other(c) => {
                text.push(c);
                continue;
            }
        };
        let number = |value: i64| format!("{value:0width$}", width = count.min(2));
        let field = match (letter, zone) {
            ('d', _) if count > 2 => names.weekdays(count)[(days as usize + 1) % 7].to_owned(),
            ('M', _) if count > 2 && has_day => names.genitive_months(count)[date.month as usize - 1].to_owned(),
            ('M', _) if count > 2 => names.months(count)[date.month as usize - 1].to_owned(),
            ('y', _) if count > 2 => format!("{:0count$}", date.year),
            ('d', _) => number(date.day),
            ('M', _) => number(date.month),
            ('y', _) => number(date.year % 100),
            ('H', _) => number(hour),
            ('h', _) => number((hour + 11) % 12 + 1),
            ('m', _) => number(ticks / TICKS_PER_MINUTE % 60),
            ('s', _) => number(ticks / TICKS_PER_SECOND % 60),
            ('t', _) => designator(names.designators()[hour as usize / 12], count),
            ('g', _) => "A.D.".to_owned(),
            ('z', _) => format_offset(offset, count),
            ('K', Zone::Unspecified) => String::new(),
            ('K', Zone::Universal) => "Z".to_owned(),
            ('K', Zone::Offset) => format_offset(offset, 3),
            _ => pattern::fraction(ticks as u64, letter, count)?,
        };
        if letter == 'F' && field.is_empty() && text.ends_with('.') {
            text.pop();
        }
        text += &field;
    }
    Some(text)
}

fn designator(whole: &str, count: usize) -> String {
    whole.chars().take(if count == 1 { 1 } else { usize::MAX }).collect()
}

fn format_offset(offset: i64, count: usize) -> String {
    let (sign, minutes) = (if offset < 0 { '-' } else { '+' }, offset.abs() / TICKS_PER_MINUTE);
    match count {
        1 | 2 => format!("{sign}{:0count$}", minutes / 60),
        _ => format!("{sign}{:02}:{:02}", minutes / 60, minutes % 60),
    }
}

/// The usual ways to write a date, and a time. In these patterns, white space and commas may come anywhere.
const LOOSE_DATES: [&str; 12] = [
    "yyyy-M-d", "yyyy/M/d", "yyyy.M.d", "M/d/y", "M-d-y", "M.d.y", "MMMMdy", "dMMMMy", "d-MMMM-y", "yyyy-M",
    "MMMMyyyy", "",
];
const LOOSE_TIMES: [&str; 7] = ["H:m:s.FFFFFFFK", "H:m:sK", "H:mK", "h:m:sttK", "h:mttK", "httK", ""];

/// Returns the ticks, and the offset if the text states one. An empty format accepts any usual one.
pub fn parse(text: &str, format: &str, names: &Names, today: i64) -> Option<(i64, Option<i64>)> {
    let start = Reader { rest: text, is_loose: format.is_empty(), ..Reader::default() };
    if !format.is_empty() {
        return start.read(&names.parts(format)?, names)?.finish(today);
    }
    let after_weekday = start.read(&[Part::Field('d', 4)], names).unwrap_or(start);
    let common = LOOSE_DATES.iter().filter(|_| !text.trim().is_empty()).find_map(|&date| {
        let swaps = names.has_day_before_month() && date.len() == 5;
        let date = if swaps { date.replace('M', "_").replace('d', "M").replace('_', "d") } else { date.to_owned() };
        let mut dated = after_weekday.read(&pattern::parts(&date, "dMy")?, names)?;
        dated.rest = dated.rest.strip_prefix('T').unwrap_or(dated.rest);
        LOOSE_TIMES.iter().find_map(|time| dated.read(&pattern::parts(time, "FhHKmst")?, names)?.finish(today))
    });
    // Whatever a culture writes, it can read.
    common.or_else(|| {
        ["G", "g", "d", "F", "f", "D", "T", "t", "Y"].iter().find_map(|own| parse(text.trim(), own, names, today))
    })
}

#[derive(Clone, Copy, Default)]
struct Reader<'a> {
    rest: &'a str,
    is_loose: bool,
    year: Option<i64>,
    month: Option<i64>,
    day: Option<i64>,
    weekday: Option<i64>,
    hour: i64,
    ticks_in_hour: i64,
    is_afternoon: Option<bool>,
    offset: Option<i64>,
}

impl<'a> Reader<'a> {
    fn read(mut self, parts: &[Part], names: &Names) -> Option<Reader<'a>> {
        for (index, &part) in parts.iter().enumerate() {
            self.skip_loose();
            match part {
                Part::Field(letter, count) => self.field(letter, count, names)?,
                // A point may be left out with the optional fraction that follows it.
                Part::Other('.') if matches!(parts.get(index + 1), Some(Part::Field('F', _))) => _ = self.take("."),
                Part::Other('Z') if self.take("Z") => self.offset = Some(0),
                Part::Quoted(c) | Part::Other(c) => self.rest = self.rest.strip_prefix(c)?,
            }
        }
        self.skip_loose();
        Some(self)
    }

    fn skip_loose(&mut self) {
        self.rest = self.rest.trim_start_matches(|c: char| self.is_loose && (c.is_whitespace() || c == ','));
    }

    fn field(&mut self, letter: char, count: usize, names: &Names) -> Option<()> {
        let width = count.min(2);
        match letter {
            'd' if count > 2 => self.weekday = Some(self.name(names.weekdays(count), names.weekdays(3))?),
            'M' if count > 2 => {
                let genitive = self.name(names.genitive_months(count), &[]);
                self.month = Some(genitive.or_else(|| self.name(names.months(count), names.months(3)))? + 1);
            }
            'y' if count > 2 => self.year = Some(self.number(count, count.max(4))?),
            'y' => {
                let year = self.number(width, if self.is_loose { 4 } else { 2 })?;
                self.year = Some(year + [2000, 1900, 0][(year / 50).min(2) as usize]);
            }
            'd' => self.day = Some(self.number(width, 2)?),
            'M' => self.month = Some(self.number(width, 2)?),
            'H' | 'h' => self.hour = self.number(width, 2).filter(|&hour| hour < 24)?,
            'm' => self.ticks_in_hour += TICKS_PER_MINUTE * self.number(width, 2).filter(|&it| it < 60)?,
            's' => self.ticks_in_hour += TICKS_PER_SECOND * self.number(width, 2).filter(|&it| it < 60)?,
            'f' | 'F' => {
                let before = self.rest.len();
                let digits = self.number(if letter == 'f' { count } else { 0 }, count.min(7))?;
                self.ticks_in_hour += digits * 10i64.pow((7 - (before - self.rest.len())) as u32);
            }
            't' => {
                let found = names.designators().iter().position(|whole| self.take(&designator(whole, width)));
                self.is_afternoon = Some(found? == 1);
            }
            'K' if self.take("Z") || self.take("GMT") => self.offset = Some(0),
            'K' if !self.rest.starts_with(['+', '-']) => {}
            'K' | 'z' => self.offset = Some(self.offset()?),
            _ => self.take("A.D.").then_some(())?,
        }
        Some(())
    }

    fn take(&mut self, word: &str) -> bool {
        let found = self.rest.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
        self.rest = &self.rest[if found { word.len() } else { 0 }..];
        found
    }

    /// Loose reading takes the short names too.
    fn name(&mut self, names: &[&str], short_names: &[&str]) -> Option<i64> {
        let others = if self.is_loose { short_names } else { &[] };
        names.iter().chain(others).position(|name| self.take(name)).map(|index| (index % names.len()) as i64)
    }

    fn number(&mut self, fewest: usize, most: usize) -> Option<i64> {
        let available = self.rest.bytes().take_while(u8::is_ascii_digit).count();
        let (digits, rest) = self.rest.split_at(available.min(most));
        self.rest = rest;
        (digits.len() >= fewest && (!self.is_loose || available <= most || fewest == 0))
            .then(|| digits.parse().unwrap_or(0))
    }

    fn offset(&mut self) -> Option<i64> {
        let sign = if self.take("-") { -1 } else { self.take("+").then_some(1)? };
        let was_loose = std::mem::take(&mut self.is_loose);
        let hours = self.number(1, 2)?;
        self.take(":");
        let minutes = self.number(0, 2)?;
        self.is_loose = was_loose;
        Some(sign * (hours * TICKS_PER_HOUR + minutes * TICKS_PER_MINUTE))
    }

    fn finish(self, today: i64) -> Option<(i64, Option<i64>)> {
        let today = Date::of_day(today / TICKS_PER_DAY);
        let date = match (self.year, self.month, self.day) {
            (None, None, None) => today,
            (year, month, day) => {
                Date { year: year.unwrap_or(today.year), month: month.unwrap_or(1), day: day.unwrap_or(1) }
            }
        };
        let days = date.day_number().filter(|days| self.weekday.is_none_or(|weekday| weekday == (days + 1) % 7))?;
        let hour = self.is_afternoon.map_or(self.hour, |is_afternoon| self.hour % 12 + 12 * i64::from(is_afternoon));
        self.rest.is_empty().then_some((days * TICKS_PER_DAY + hour * TICKS_PER_HOUR + self.ticks_in_hour, self.offset))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn round_trip(text: &str, pattern: &str) -> Option<String> {
        let names = Names::new(None, pattern);
        parse(text, pattern, &names, 0).and_then(|(ticks, _)| format(ticks, 0, Zone::Unspecified, "s", &names))
    }

    #[test]
    fn reads_the_usual_forms() {
        for text in ["2024-03-05 15:04", "3/5/2024 3:04 pm", "Tuesday, March 5, 2024 15:04:00", "5 Mar 24 15:04"] {
            assert_eq!(round_trip(text, "").as_deref(), Some("2024-03-05T15:04:00"), "{text}");
        }
        assert_eq!(round_trip("2023-02-29", ""), None);
    }

    #[test]
    fn an_exact_format_allows_nothing_else() {
        assert_eq!(round_trip("20240305", "yyyyMMdd").as_deref(), Some("2024-03-05T00:00:00"));
        assert_eq!(round_trip("2024-3-05", "yyyy-MM-dd"), None);
    }
}
