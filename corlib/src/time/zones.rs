//! Time zones, read from the operating system's copy of the IANA database.

use std::sync::LazyLock;

use parking_lot::RwLock;
use tz::{LocalTimeType, TimeZone};

use super::{TICKS_PER_DAY, TICKS_PER_MINUTE, TICKS_PER_SECOND};

const UNIX_EPOCH: i64 = 719_162 * TICKS_PER_DAY;

/// The machine's own zone is number 0. The others are numbered as they are first asked for.
static ZONES: LazyLock<RwLock<Vec<TimeZone>>> = LazyLock::new(|| {
    let local = match std::env::var("TZ") {
        Ok(name) => TimeZone::from_posix_tz(&name),
        Err(_) => TimeZone::local(),
    };
    RwLock::new(vec![local.unwrap_or_else(|_| TimeZone::utc())])
});

pub fn open(name: &str) -> Option<usize> {
    let is_plain_name = !name.starts_with('/') && !name.contains("..");
    let zone = is_plain_name.then(|| TimeZone::from_posix_tz(&format!(":{name}")))?.ok()?;
    let mut zones = ZONES.write();
    zones.push(zone);
    Some(zones.len() - 1)
}

/// Asks something of what a zone's clocks do at a moment.
fn rule_at<R: Default>(zone: u32, utc_ticks: i64, question: impl FnOnce(&LocalTimeType) -> R) -> R {
    let (zones, unix_seconds) = (ZONES.read(), (utc_ticks - UNIX_EPOCH).div_euclid(TICKS_PER_SECOND));
    let rule = zones.get(zone as usize).and_then(|zone| zone.find_local_time_type(unix_seconds).ok());
    rule.map(question).unwrap_or_default()
}

/// In ticks, but always whole minutes.
pub fn offset_at(zone: u32, utc_ticks: i64) -> i64 {
    rule_at(zone, utc_ticks, |rule| i64::from(rule.ut_offset() / 60) * TICKS_PER_MINUTE)
}

pub fn is_daylight_at(zone: u32, utc_ticks: i64) -> bool {
    rule_at(zone, utc_ticks, LocalTimeType::is_dst)
}

pub fn abbreviation_at(zone: u32, utc_ticks: i64) -> String {
    rule_at(zone, utc_ticks, |rule| rule.time_zone_designation().to_owned())
}

/// Whether the zone has ever had daylight saving time.
pub fn has_daylight(zone: u32) -> bool {
    ZONES
        .read()
        .get(zone as usize)
        .is_some_and(|zone| zone.as_ref().local_time_types().iter().any(LocalTimeType::is_dst))
}

pub fn have_same_rules(zone: u32, other: u32) -> bool {
    let zones = ZONES.read();
    zones.get(zone as usize) == zones.get(other as usize)
}

pub fn local_name() -> String {
    let linked = || Some(std::fs::read_link("/etc/localtime").ok()?.to_str()?.split_once("zoneinfo/")?.1.to_owned());
    let name = std::env::var("TZ").ok().or_else(linked).filter(|name| !name.is_empty());
    name.map_or_else(|| "UTC".to_owned(), |name| name.trim_start_matches(':').to_owned())
}
