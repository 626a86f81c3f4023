//! Clocks, dates and durations. All count in ticks of 100 ns.

mod calendar;
mod dates;
mod durations;
mod names;
mod pattern;
mod zones;

use std::sync::LazyLock;
use std::time::{Instant, SystemTime};

use rclr_vm::{ByRef, Fault, Native, Result, Span, Str, Thread, natives};

use crate::number::{Failure, deliver};
use calendar::{Date, TICKS_PER_DAY, TICKS_PER_SECOND};
use dates::Zone;
use names::Names;

pub static NATIVES: &[Native] = natives! {
    "System.Clock::Nanoseconds" => nanoseconds,
    "System.Clock::UnixTicks" => || SystemTime::UNIX_EPOCH.elapsed().map_or(0, |it| (it.as_nanos() / 100) as i64),
    "System.DateTime::Civil" => civil,
    "System.TimeZoneInfo::Open" => |name: Str| zones::open(&name.to_string()).map_or(-1, |zone| zone as i32),
    "System.TimeZoneInfo::LocalName" => zones::local_name,
    "System.TimeZoneInfo::OffsetAt" => offset_at,
    "System.TimeZoneInfo::IsDaylightAt" => |zone: u32, ticks: i64| rule_at(zone, ticks).is_daylight_saving,
    "System.TimeZoneInfo::AbbreviationAt" => |zone: u32, ticks: i64| rule_at(zone, ticks).abbreviation,
    "System.DateTime::Format" => format_date,
    "System.DateTime::Read" => read_date,
    "System.TimeSpan::Format" => |t: &Thread, ticks: i64, format: Span<u16>| or_bad_format(t, durations::format(ticks, &utf8(format))),
    "System.TimeSpan::ReadExact" => read_exact_duration,
    "System.TimeSpan::Read" => |text: Span<u16>, ticks: ByRef<i64>| deliver(durations::parse(&utf8(text)), ticks),
};

const UNIX_EPOCH_DAY: i64 = 719_162;

fn nanoseconds() -> i64 {
    // Programs take a timestamp of zero to mean that none was taken.
    const ORIGIN: i64 = 1_000_000_000;
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    ORIGIN + START.elapsed().as_nanos() as i64
}

fn civil(ticks: i64) -> i32 {
    let Date { year, month, day } = Date::of_day(ticks / TICKS_PER_DAY);
    (year * 10_000 + month * 100 + day) as i32
}

fn rule_at(zone: u32, utc_ticks: i64) -> zones::Rule {
    zones::rule_at(zone as usize, (utc_ticks - UNIX_EPOCH_DAY * TICKS_PER_DAY).div_euclid(TICKS_PER_SECOND))
}

/// In ticks, but always whole minutes.
fn offset_at(zone: u32, utc_ticks: i64) -> i64 {
    i64::from(rule_at(zone, utc_ticks).seconds_ahead / 60) * 60 * TICKS_PER_SECOND
}

fn utf8(text: Span<u16>) -> String {
    String::from_utf16_lossy(text.as_slice())
}

fn or_bad_format(t: &Thread, text: Option<String>) -> Result<String> {
    text.ok_or_else(|| t.throw(Fault::Format, "Input string was not in a correct format."))
}

fn read_exact_duration(text: Span<u16>, format: Span<u16>, ticks: ByRef<i64>) -> i32 {
    deliver(durations::parse_exact(&utf8(text), &utf8(format)).ok_or(Failure::Malformed), ticks)
}

fn format_date(
    t: &Thread,
    ticks: i64,
    offset: i64,
    kind: i32,
    format: Span<u16>,
    names: Option<Str>,
) -> Result<String> {
    let zone = [Zone::Unspecified, Zone::Universal].get(kind as usize).copied().unwrap_or(Zone::Offset);
    let (format, names) = (utf8(format), names.map(|it| it.to_string()));
    or_bad_format(t, dates::format(ticks, offset, zone, &format, &Names::new(names.as_deref(), &format)))
}

/// The offset is `i64::MIN` if the text states none.
fn read_date(
    text: Span<u16>,
    format: Span<u16>,
    names: Option<Str>,
    today: i64,
    ticks: ByRef<i64>,
    offset: ByRef<i64>,
) -> bool {
    let (format, names) = (utf8(format), names.map(|it| it.to_string()));
    let parsed = dates::parse(&utf8(text), &format, &Names::new(names.as_deref(), &format), today);
    ticks.set(parsed.map_or(0, |it| it.0));
    offset.set(parsed.and_then(|it| it.1).unwrap_or(i64::MIN));
    parsed.is_some()
}
