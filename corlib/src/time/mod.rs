//! Clocks, dates and durations. All count in ticks of 100 ns.

mod dates;
mod durations;
mod pattern;
mod zones;

use std::time::{Duration, SystemTime};

use rclr_vm::{Array, ByRef, Fault, Native, Result, Span, Str, Thread, natives, plain_struct};

use crate::number::deliver;
use dates::{Moment, Names, Problem, Reading};
use pattern::Flaw;

plain_struct!(Moment);
plain_struct!(Reading);

pub static NATIVES: &[Native] = natives! {
    "System.Clock::Nanoseconds" => nanoseconds,
    "System.Clock::UnixTicks" => || SystemTime::UNIX_EPOCH.elapsed().map_or(0, |it| (it.as_nanos() / 100) as i64),
    "System.TimeZoneInfo::Open" => |name: Str| zones::open(&name.to_string()).map_or(-1, |zone| zone as i32),
    "System.TimeZoneInfo::LocalName" => zones::local_name,
    "System.TimeZoneInfo::OffsetAt" => zones::offset_at,
    "System.TimeZoneInfo::IsDaylightAt" => zones::is_daylight_at,
    "System.TimeZoneInfo::AbbreviationAt" => zones::abbreviation_at,
    "System.TimeZoneInfo::HasDaylight" => zones::has_daylight,
    "System.TimeZoneInfo::HaveSameRules" => zones::have_same_rules,
    "System.Globalization.DateWriter::Write" => write_date,
    "System.Globalization.DateReader::ReadLoose" => read_loose_date,
    "System.Globalization.DateReader::ReadExact" => read_exact_date,
    "System.TimeSpan::Write" => write_duration,
    "System.TimeSpan::ReadCustom" => read_custom_duration,
    "System.TimeSpan::ReadStandard" => read_standard_duration,
};

const TICKS_PER_SECOND: i64 = 10_000_000;
const TICKS_PER_MINUTE: i64 = 60 * TICKS_PER_SECOND;
const TICKS_PER_HOUR: i64 = 60 * TICKS_PER_MINUTE;
const TICKS_PER_DAY: i64 = 24 * TICKS_PER_HOUR;

type Texts = Array<Option<Str>>;

/// Since the machine started, which is what programs expect of `Environment.TickCount`.
fn nanoseconds() -> i64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the call only fills the struct.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC, &mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32).as_nanos() as i64
}

fn utf8(text: Span<u16>) -> String {
    String::from_utf16_lossy(text.as_slice())
}

fn decoder(texts: Texts) -> impl Fn(usize) -> String {
    move |index| texts.as_slice()[index].as_ref().map(Str::to_string).unwrap_or_default()
}

fn or_bad_format(t: &Thread, text: std::result::Result<String, Flaw>) -> Result<String> {
    text.map_err(|flaw| match flaw {
        Flaw::OpenQuote(quote) => {
            t.throw(Fault::Format, format!("Cannot find a matching quote character for the character '{quote}'."))
        }
        Flaw::Malformed => t.throw(Fault::Format, "Input string was not in a correct format."),
    })
}

fn write_date(t: &Thread, moment: Moment, format: Span<u16>, texts: Texts) -> Result<String> {
    or_bad_format(t, dates::write(moment, &utf8(format), &Names(&decoder(texts))))
}

fn deliver_date(outcome: std::result::Result<Reading, Problem>, reading: ByRef<Reading>, detail: ByRef<i32>) -> i32 {
    let (problem, particular) = outcome.as_ref().map_or_else(Problem::numbers, |_| (0, 0));
    reading.set(outcome.unwrap_or(Reading::EMPTY));
    detail.set(particular);
    problem
}

fn read_loose_date(text: Span<u16>, own: Texts, english: Texts, reading: ByRef<Reading>, detail: ByRef<i32>) -> i32 {
    deliver_date(dates::read_loose(&utf8(text), &Names(&decoder(own)), &Names(&decoder(english))), reading, detail)
}

fn read_exact_date(
    text: Span<u16>,
    format: Span<u16>,
    styles: i32,
    texts: Texts,
    reading: ByRef<Reading>,
    detail: ByRef<i32>,
) -> i32 {
    deliver_date(dates::read_exact(&utf8(text), &utf8(format), styles, &Names(&decoder(texts))), reading, detail)
}

fn write_duration(t: &Thread, ticks: i64, format: Span<u16>, point: Span<u16>) -> Result<String> {
    or_bad_format(t, durations::format(ticks, &utf8(format), &utf8(point)))
}

fn read_custom_duration(text: Span<u16>, format: Span<u16>, ticks: ByRef<i64>) -> i32 {
    deliver(durations::parse_custom(&utf8(text), &utf8(format)), ticks)
}

fn read_standard_duration(text: Span<u16>, format: u16, point: Span<u16>, ticks: ByRef<i64>) -> i32 {
    deliver(durations::parse(&utf8(text), char::from(format as u8), &utf8(point)), ticks)
}
