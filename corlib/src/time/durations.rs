//! Writing and reading a `TimeSpan`.

use super::pattern::{self, Flaw, Part};
use super::{TICKS_PER_DAY, TICKS_PER_HOUR, TICKS_PER_MINUTE, TICKS_PER_SECOND};
use crate::number::Failure;

/// `point` is the culture's decimal separator, which the general formats use.
pub fn format(signed_ticks: i64, format: &str, point: &str) -> Result<String, Flaw> {
    let ticks = signed_ticks.unsigned_abs();
    let (has_days, has_fraction) = (ticks >= TICKS_PER_DAY as u64, !ticks.is_multiple_of(TICKS_PER_SECOND as u64));
    let optional = |is_shown: bool, pattern| if is_shown { pattern } else { "" };
    let (days, time, point, fraction) = match format {
        "" | "c" | "t" | "T" => (optional(has_days, r"d\."), r"hh\:mm\:ss", ".", optional(has_fraction, "fffffff")),
        "g" => (optional(has_days, r"d\:"), r"h\:mm\:ss", point, optional(has_fraction, "FFFFFFF")),
        "G" => (r"d\:", r"hh\:mm\:ss", point, "fffffff"),
        _ if format.len() == 1 => return Err(Flaw::Malformed),
        _ => return custom(ticks, format),
    };
    let (sign, point) = (optional(signed_ticks < 0, "-"), if fraction.is_empty() { "" } else { point });
    Ok([sign, &custom(ticks, days)?, &custom(ticks, time)?, point, &custom(ticks, fraction)?].concat())
}

fn custom(ticks: u64, format: &str) -> Result<String, Flaw> {
    let number = |unit: i64, modulus: u64, width: usize| format!("{:0width$}", ticks / unit as u64 % modulus);
    let write = |part| match part {
        Part::Field('d', count @ ..=8) => Some(number(TICKS_PER_DAY, u64::MAX, count)),
        Part::Field('h', count @ ..=2) => Some(number(TICKS_PER_HOUR, 24, count)),
        Part::Field('m', count @ ..=2) => Some(number(TICKS_PER_MINUTE, 60, count)),
        Part::Field('s', count @ ..=2) => Some(number(TICKS_PER_SECOND, 60, count)),
        Part::Field(letter @ ('f' | 'F'), count) => pattern::fraction(ticks, letter, count),
        Part::Quoted(c) => Some(c.to_string()),
        Part::Field(..) | Part::Other(_) => None,
    };
    pattern::parts(format, "dhmsfF")?.into_iter().map(write).collect::<Option<_>>().ok_or(Flaw::Malformed)
}

/// Reads what the standard `format` allows, or with any other letter, what any of them does.
///
/// The constant format is `[-]d` or `[-][d.]h:m[:s[.f]]`. The general ones have a colon after the days, and the
/// culture's `point`.
pub fn parse(text: &str, format: char, point: &str) -> Result<i64, Failure> {
    let text = text.trim();
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let constant = || fields(unsigned, ".", true).filter(|_| !matches!(format, 'g' | 'G'));
    let is_whole = || unsigned.matches(':').count() == 3 && unsigned.contains(point);
    let general = || fields(unsigned, point, false).filter(|_| format != 'c' && (format != 'G' || is_whole()));
    let first = constant().map(|fields| total(fields, text.starts_with('-')));
    match (first, general().map(|fields| total(fields, text.starts_with('-')))) {
        (Some(Ok(ticks)), _) | (_, Some(Ok(ticks))) => Ok(ticks),
        (Some(failure), _) | (_, Some(failure)) => failure,
        (None, None) => Err(Failure::Malformed),
    }
}

/// The digits of the days, the hours, the minutes, the seconds and the fraction.
fn fields<'a>(text: &'a str, point: &str, is_constant: bool) -> Option<[&'a str; 5]> {
    let (mut parts, mut fraction): (Vec<&str>, _) = (text.split(':').collect(), None);
    if let [_, _, .., last] = &mut parts[..]
        && let Some((seconds, digits)) = last.split_once(point)
    {
        (*last, fraction) = (if seconds.is_empty() { "0" } else { seconds }, Some(digits));
    }
    let too_many_hours = !is_constant && fraction.is_none() && number(parts[0], 24) == Err(Failure::Overflow);
    let [days, hours, minutes, seconds] = match (&parts[..], parts[0].split_once('.').filter(|_| is_constant)) {
        (&[days], _) => [days, "0", "0", "0"],
        (&[_, minutes], Some((days, hours))) => [days, hours, minutes, "0"],
        (&[_, minutes, seconds], Some((days, hours))) => [days, hours, minutes, seconds],
        (&[hours, minutes], None) => ["0", hours, minutes, "0"],
        (&[days, hours, minutes], None) if too_many_hours => [days, hours, minutes, "0"],
        (&[hours, minutes, seconds], None) => ["0", hours, minutes, seconds],
        (&[days, hours, minutes, seconds], _) if !is_constant => [days, hours, minutes, seconds],
        _ => return None,
    };
    let fields = [days, hours, minutes, seconds, fraction.unwrap_or("0")];
    fields.iter().all(|digits| number(digits, 0) != Err(Failure::Malformed)).then_some(fields)
}

fn total([days, hours, minutes, seconds, fraction]: [&str; 5], is_negative: bool) -> Result<i64, Failure> {
    let whole =
        ((number(days, 1 << 24)? * 24 + number(hours, 24)?) * 60 + number(minutes, 60)?) * 60 + number(seconds, 60)?;
    // Zeros may lead a fraction past seven digits, and it is then rounded.
    let excess = 10i128.checked_pow(fraction.len().saturating_sub(7) as u32).ok_or(Failure::Overflow)?;
    let part = (number(&format!("{fraction:0<7}"), TICKS_PER_SECOND.into())? + excess / 2) / excess;
    let ticks = whole * i128::from(TICKS_PER_SECOND) + part;
    i64::try_from(if is_negative { -ticks } else { ticks }).map_err(|_| Failure::Overflow)
}

pub fn parse_custom(mut text: &str, format: &str) -> Result<i64, Failure> {
    let mut ticks = 0;
    for part in pattern::parts(format, "dhmsfF").ok().filter(|_| format.len() > 1).ok_or(Failure::Malformed)? {
        let (letter, count) = match part {
            Part::Field(letter, count) => (letter, count),
            Part::Quoted(c) => {
                text = text.strip_prefix(c).ok_or(Failure::Malformed)?;
                continue;
            }
            Part::Other(_) => return Err(Failure::Malformed),
        };
        let (unit, limit, widest) = match letter {
            'd' => (TICKS_PER_DAY, 1 << 24, 8),
            'h' => (TICKS_PER_HOUR, 24, 2),
            'm' => (TICKS_PER_MINUTE, 60, 2),
            's' => (TICKS_PER_SECOND, 60, 2),
            _ => (1, TICKS_PER_SECOND, count),
        };
        let length = text.bytes().take(if count == 1 { widest } else { count }).take_while(u8::is_ascii_digit).count();
        let digits = text.get(..length).filter(|_| length >= count || letter == 'F').ok_or(Failure::Malformed)?;
        let digits = if unit == 1 { format!("{digits:0<7}") } else { digits.to_owned() };
        ticks += number(&digits, limit.into())? * i128::from(unit);
        text = &text[length..];
    }
    if text.is_empty() { ticks.try_into().map_err(|_| Failure::Overflow) } else { Err(Failure::Malformed) }
}

fn number(digits: &str, limit: i128) -> Result<i128, Failure> {
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(Failure::Malformed);
    }
    digits.parse().ok().filter(|&value| value < limit).ok_or(Failure::Overflow)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_constant_format_reads_back() {
        for text in ["00:00:00", "-1.02:03:04.5000000", "10675199.02:48:05.4775807"] {
            assert_eq!(format(parse(text, 'c', ",").unwrap(), "c", ",").as_deref(), Ok(text));
        }
        assert_eq!(parse("1:60", 'g', "."), Err(Failure::Overflow));
        assert_eq!(parse("1:x", 'g', "."), Err(Failure::Malformed));
    }
}
