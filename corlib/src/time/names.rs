//! The parts of a `DateTimeFormatInfo` that writing and reading dates need.

use super::pattern::{self, Part};

const INVARIANT: &str = "AM|PM|/|:|MM/dd/yyyy|dddd, dd MMMM yyyy|HH:mm|HH:mm:ss|MMMM dd|yyyy MMMM|\
    dddd, dd MMMM yyyy HH:mm:ss|0|January|February|March|April|May|June|July|August|September|October|November|December|\
    Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|Sunday|Monday|Tuesday|Wednesday|Thursday|Friday|Saturday|\
    Sun|Mon|Tue|Wed|Thu|Fri|Sat";

/// The properties in the order that `DateTimeFormatInfo` keeps them.
pub struct Names<'a>(Vec<&'a str>);

impl<'a> Names<'a> {
    /// Reads what `DateTimeFormatInfo.NamesOf` gives. The round-trip formats are the same in every culture.
    pub fn new(encoded: Option<&'a str>, format: &str) -> Names<'a> {
        let invariant = INVARIANT.split('|');
        let own = encoded.filter(|_| !matches!(format, "o" | "O" | "r" | "R" | "s" | "u")).map(|it| it.split('\0'));
        let own = own.map(Vec::from_iter).filter(|parts| parts.len() >= invariant.clone().count());
        Names(own.unwrap_or_else(|| invariant.collect()))
    }

    /// For before noon, and after.
    pub fn designators(&self) -> &[&'a str] {
        &self.0[..2]
    }

    /// `count` is the number of letters in the pattern: three ask for the short names.
    pub fn months(&self, count: usize) -> &[&'a str] {
        &self.0[if count == 3 { 24..36 } else { 12..24 }]
    }

    /// The forms that months take beside a day, which in some languages differ: `marzec`, but `9 marca`.
    pub fn genitive_months(&self, count: usize) -> &[&'a str] {
        let forms = self.0.get(if count == 3 { 62..74 } else { 50..62 });
        forms.filter(|forms| !forms[0].is_empty()).unwrap_or(self.months(count))
    }

    /// From Sunday.
    pub fn weekdays(&self, count: usize) -> &[&'a str] {
        &self.0[if count == 3 { 43..50 } else { 36..43 }]
    }

    pub fn has_day_before_month(&self) -> bool {
        self.0[4].starts_with('d')
    }

    /// The parts of a format, where a single letter stands for one of the culture's patterns.
    pub fn parts(&self, format: &str) -> Option<Vec<Part>> {
        let [date_separator, time_separator, date, long_date, time, long_time, month_day, year_month, full] =
            self.0[2..11].try_into().ok()?;
        let pattern: &[&str] = match format {
            "" | "G" => &[date, long_time],
            "d" => &[date],
            "D" => &[long_date],
            "f" => &[long_date, time],
            "F" | "U" => &[full],
            "g" => &[date, time],
            "m" | "M" => &[month_day],
            "t" => &[time],
            "T" => &[long_time],
            "y" | "Y" => &[year_month],
            "o" | "O" => &["yyyy-MM-ddTHH:mm:ss.fffffffK"],
            "r" | "R" => &["ddd, dd MMM yyyy HH:mm:ss 'GMT'"],
            "s" => &["yyyy-MM-ddTHH:mm:ss"],
            "u" => &["yyyy-MM-dd HH:mm:ssZ"],
            _ if format.chars().count() == 1 => return None,
            _ => &[format],
        };
        let localized = |part| match part {
            Part::Other('/') => date_separator.chars().map(Part::Quoted).collect(),
            Part::Other(':') => time_separator.chars().map(Part::Quoted).collect(),
            _ => vec![part],
        };
        Some(pattern::parts(&pattern.join(" "), "dfFghHKmMstyz")?.into_iter().flat_map(localized).collect())
    }
}
