//! What each culture calls things, and how it writes numbers and dates.
//!
//! `table.txt` holds for each culture only what differs from its parent, so `de-AT` is read by way of `de` and the
//! invariant culture. Nothing is read until a program uses a culture.

const TABLE: &str = include_str!("table.txt");

/// A culture's name, its parent's, and its changes.
fn rows() -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    TABLE.lines().filter(|line| !line.starts_with('#')).filter_map(|line| {
        let (name, rest) = line.split_once('|')?;
        let (parent, changes) = rest.split_once('|').unwrap_or((rest, ""));
        Some((name, parent, changes))
    })
}

/// The parent's name, and then every field in order; `None` for a culture that is not in the table.
pub fn describe(name: &str) -> Option<Vec<&'static str>> {
    let (_, parent, changes) = rows().find(|row| row.0 == name)?;
    let mut fields = if name.is_empty() { vec![""] } else { describe(parent)? };
    fields[0] = parent;
    for (number, value) in changes.split('|').filter_map(|change| change.split_once('=')) {
        let index = number.parse::<usize>().ok()? + 1;
        fields.resize(fields.len().max(index + 1), "");
        fields[index] = value;
    }
    Some(fields)
}

pub fn names() -> Vec<&'static str> {
    rows().map(|row| row.0).collect()
}

/// The culture that the environment asks for, unless that is the invariant one: `pt_BR.UTF-8` gives `pt-BR`.
pub fn of_environment() -> Option<String> {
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
        let (language, country) = (describe("de").unwrap(), describe("de-CH").unwrap());
        assert_eq!((country[0], country.len()), ("de", describe("").unwrap().len()));
        assert_eq!((language[9], country[9]), (",", "."));
        assert_eq!(language[44], country[44]);
    }
}
