//! Time zones, read from the operating system's copy of the IANA database.

use std::sync::LazyLock;

use parking_lot::RwLock;
use tz::TimeZone;

/// The machine's own zone is number 0. The others are numbered as they are first asked for.
static ZONES: LazyLock<RwLock<Vec<TimeZone>>> = LazyLock::new(|| {
    let local = match std::env::var("TZ") {
        Ok(name) => TimeZone::from_posix_tz(&name),
        Err(_) => TimeZone::local(),
    };
    RwLock::new(vec![local.unwrap_or_else(|_| TimeZone::utc())])
});

/// What a zone's clocks do at some moment.
#[derive(Default)]
pub struct Rule {
    pub seconds_ahead: i32,
    pub is_daylight_saving: bool,
    pub abbreviation: String,
}

pub fn open(name: &str) -> Option<usize> {
    let is_plain_name = !name.starts_with('/') && !name.contains("..");
    let zone = is_plain_name.then(|| TimeZone::from_posix_tz(&format!(":{name}")))?.ok()?;
    let mut zones = ZONES.write();
    zones.push(zone);
    Some(zones.len() - 1)
}

pub fn rule_at(zone: usize, unix_seconds: i64) -> Rule {
    let zones = ZONES.read();
    let found = zones.get(zone).and_then(|zone| zone.find_local_time_type(unix_seconds).ok());
    found.map_or_else(Rule::default, |it| Rule {
        seconds_ahead: it.ut_offset(),
        is_daylight_saving: it.is_dst(),
        abbreviation: it.time_zone_designation().to_owned(),
    })
}

pub fn local_name() -> String {
    let linked = || Some(std::fs::read_link("/etc/localtime").ok()?.to_str()?.split_once("zoneinfo/")?.1.to_owned());
    let name = std::env::var("TZ").ok().or_else(linked).filter(|name| !name.is_empty());
    name.map_or_else(|| "UTC".to_owned(), |name| name.trim_start_matches(':').to_owned())
}
