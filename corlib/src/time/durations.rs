//! Writing and reading a `TimeSpan`.

use super::calendar::*;
use super::pattern::{self, Part};
use crate::number::Failure;

pub fn format(signed_ticks: i64, format: &str) -> Option<String> {
    let ticks = signed_ticks.unsigned_abs();
    let (has_days, has_fraction) = (ticks >= TICKS_PER_DAY as u64, !ticks.is_multiple_of(TICKS_PER_SECOND as u64));
    let optional = |is_shown: bool, pattern| if is_shown { pattern } else { "" };
    let standard = match format {
        "" | "c" | "t" | "T" => [optional(has_days, r"d\."), r"hh\:mm\:ss", optional(has_fraction, r"\.fffffff")],
        "g" => [optional(has_days, r"d\:"), r"h\:mm\:ss", optional(has_fraction, r"\.FFFFFFF")],
        "G" => [r"d\:", r"hh\:mm\:ss", r"\.fffffff"],
        _ if format.len() == 1 => return None,
        _ => return custom(ticks, format),
    };
    Some(optional(signed_ticks < 0, "-").to_owned() + &custom(ticks, &standard.concat())?)
}

fn custom(ticks: u64, format: &str) -> Option<String> {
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
    pattern::parts(format, "dhmsfF")?.into_iter().map(write).collect()
}

/// Reads `[-]d`, or `[-][d.]h:m[:s[.f]]`. The days may also end with a colon.
pub fn parse(text: &str) -> Result<i64, Failure> {
    let text = text.trim();
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (mut fields, mut fraction): (Vec<&str>, _) = (unsigned.split(':').collect(), "0");
    if let [_, _, .., last] = &mut fields[..] {
        (*last, fraction) = last.split_once('.').unwrap_or((last, fraction));
    }
    let [days, hours, minutes, seconds] = match (&fields[..], fields[0].split_once('.')) {
        (&[days], _) => [days, "0", "0", "0"],
        (&[_, minutes], Some((days, hours))) => [days, hours, minutes, "0"],
        (&[_, minutes, seconds], Some((days, hours))) => [days, hours, minutes, seconds],
        (&[hours, minutes], None) => ["0", hours, minutes, "0"],
        // A first number too large for hours is taken for days.
        (&[days, hours, minutes], None) if number(days, 24) == Err(Failure::Overflow) => [days, hours, minutes, "0"],
        (&[hours, minutes, seconds], None) => ["0", hours, minutes, seconds],
        (&[days, hours, minutes, seconds], _) => [days, hours, minutes, seconds],
        _ => return Err(Failure::Malformed),
    };
    let whole =
        ((number(days, 1 << 24)? * 24 + number(hours, 24)?) * 60 + number(minutes, 60)?) * 60 + number(seconds, 60)?;
    let ticks = whole * i128::from(TICKS_PER_SECOND) + number(&format!("{fraction:0<7}"), TICKS_PER_SECOND.into())?;
    i64::try_from(if text.starts_with('-') { -ticks } else { ticks }).map_err(|_| Failure::Overflow)
}

pub fn parse_exact(mut text: &str, format: &str) -> Option<i64> {
    let mut ticks = 0;
    for part in pattern::parts(format, "dhmsfF").filter(|_| format.len() > 1)? {
        let (letter, count) = match part {
            Part::Field(letter, count) => (letter, count),
            Part::Quoted(c) => {
                text = text.strip_prefix(c)?;
                continue;
            }
            Part::Other(_) => return None,
        };
        let (unit, limit, widest) = match letter {
            'd' => (TICKS_PER_DAY, 1 << 24, 8),
            'h' => (TICKS_PER_HOUR, 24, 2),
            'm' => (TICKS_PER_MINUTE, 60, 2),
            's' => (TICKS_PER_SECOND, 60, 2),
            _ => (1, TICKS_PER_SECOND, count),
        };
        let length = text.bytes().take(if count == 1 { widest } else { count }).take_while(u8::is_ascii_digit).count();
        let digits = text.get(..length).filter(|_| length >= count || letter == 'F')?;
        let digits = if unit == 1 { format!("{digits:0<7}") } else { digits.to_owned() };
        ticks += number(&digits, limit.into()).ok()? * i128::from(unit);
        text = &text[length..];
    }
    ticks.try_into().ok().filter(|_| text.is_empty())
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
            assert_eq!(format(parse(text).unwrap(), "c").as_deref(), Some(text));
        }
        assert_eq!(parse("1:60"), Err(Failure::Overflow));
        assert_eq!(parse("1:x"), Err(Failure::Malformed));
    }
}
