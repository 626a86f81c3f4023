//! Facts about cultures, countries, time zones, code pages, numerals and calendars,
//! recorded from .NET by `record.cs`.
//!
//! A table is text: a row to a line, with `|` between its fields, the first of which is its key. Nothing is read
//! until a program asks for a row.

/// In the order of `System.Globalization.Table`.
const TABLES: [&str; 6] = [
    include_str!("cultures.txt"),
    include_str!("regions.txt"),
    include_str!("zones.txt"),
    include_str!("code_pages.txt"),
    include_str!("numerals.txt"),
    include_str!("calendars.txt"),
];

const CULTURES: usize = 0;
pub const NUMERALS: usize = 4;

fn rows(table: usize) -> impl Iterator<Item = (&'static str, &'static str)> {
    TABLES[table].lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once('|'))
}

pub fn keys(table: usize) -> Vec<&'static str> {
    rows(table).map(|(key, _)| key).collect()
}

/// The fields that follow the key, which may be in either case.
pub fn row(table: usize, key: &str) -> Option<Vec<&'static str>> {
    rows(table).find(|row| row.0.eq_ignore_ascii_case(key)).map(|(_, fields)| fields.split('|').collect())
}

/// A culture's parent, and then all its fields. Its row has only what differs from its parent, so `de-AT` is read by
/// way of `de` and the invariant culture.
pub fn culture(name: &str) -> Option<Vec<&'static str>> {
    let row = row(CULTURES, name)?;
    let (&parent, changes) = row.split_first()?;
    let mut fields = if name.is_empty() { vec![""] } else { culture(parent)? };
    fields[0] = parent;
    for (number, value) in changes.iter().filter_map(|change| change.split_once('=')) {
        let index = number.parse::<usize>().ok()? + 1;
        fields.resize(fields.len().max(index + 1), "");
        fields[index] = value;
    }
    Some(fields)
}

/// The culture that the environment asks for, unless that is the invariant one: `pt_BR.UTF-8` gives `pt-BR`.
pub fn culture_of_environment() -> Option<String> {
    let mut settings = ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().filter_map(|name| std::env::var(name).ok());
    let locale = settings.find(|value| !value.is_empty())?;
    let name = locale.split(['.', '@']).next()?.replace('_', "-");
    let is_refused = std::env::var("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT")
        .is_ok_and(|it| it == "1" || it.eq_ignore_ascii_case("true"));
    let is_name = name.split('-').all(|part| part.len() > 1 && part.bytes().all(|byte| byte.is_ascii_alphanumeric()));
    (is_name && name != "POSIX" && !is_refused).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_culture_inherits_what_it_does_not_change() {
        let (language, country) = (culture("de").unwrap(), culture("de-CH").unwrap());
        assert_eq!((country[0], country.len()), ("de", culture("").unwrap().len()));
        assert_eq!((language[9], country[9]), (",", "."));
        assert_eq!(language[44], country[44]);
    }
}
