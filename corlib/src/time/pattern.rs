//! The patterns that describe how a date or a duration is written, such as `yyyy-MM-dd HH:mm`.

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    /// A letter, and how many times it is repeated.
    Field(char, usize),
    /// In quotes, or after a backslash.
    Quoted(char),
    Other(char),
}

/// What can be wrong with a pattern.
#[derive(Debug, PartialEq)]
pub enum Flaw {
    OpenQuote(char),
    Malformed,
}

pub fn parts(pattern: &str, field_letters: &str) -> Result<Vec<Part>, Flaw> {
    let (mut parts, mut chars) = (Vec::with_capacity(pattern.len()), pattern.chars().peekable());
    while let Some(c) = chars.next() {
        match c {
            // It only keeps a lone letter from being taken for a standard format.
            '%' => _ = chars.peek().filter(|&&next| next != '%').ok_or(Flaw::Malformed)?,
            '\\' => parts.push(Part::Quoted(chars.next().ok_or(Flaw::Malformed)?)),
            '\'' | '"' => loop {
                match chars.next().ok_or(Flaw::OpenQuote(c))? {
                    next if next == c => break,
                    '\\' => parts.push(Part::Quoted(chars.next().ok_or(Flaw::Malformed)?)),
                    next => parts.push(Part::Quoted(next)),
                }
            },
            _ if field_letters.contains(c) => {
                parts.push(Part::Field(c, 1 + std::iter::from_fn(|| chars.next_if_eq(&c)).count()));
            }
            _ => parts.push(Part::Other(c)),
        }
    }
    Ok(parts)
}

/// The first digits of the fraction of a second. With `F`, trailing zeros are left off.
pub fn fraction(ticks: u64, letter: char, count: usize) -> Option<String> {
    let digits = format!("{:07}", ticks % 10_000_000);
    let digits = digits.get(..count)?;
    Some(if letter == 'F' { digits.trim_end_matches('0') } else { digits }.to_owned())
}
