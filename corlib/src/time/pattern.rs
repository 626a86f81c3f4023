//! The patterns that describe how a date or a duration is written, such as `yyyy-MM-dd HH:mm`.

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    /// A letter, and how many times it is repeated.
    Field(char, usize),
    /// In quotes, or after a backslash.
    Quoted(char),
    Other(char),
}

/// `None` if a quotation or an escape is left open.
pub fn parts(pattern: &str, field_letters: &str) -> Option<Vec<Part>> {
    let (mut parts, mut chars) = (Vec::new(), pattern.chars().peekable());
    while let Some(c) = chars.next() {
        match c {
            '%' => _ = chars.peek()?,
            '\\' => parts.push(Part::Quoted(chars.next()?)),
            '\'' | '"' => loop {
                match chars.next()? {
                    next if next == c => break,
                    '\\' => parts.push(Part::Quoted(chars.next()?)),
                    next => parts.push(Part::Quoted(next)),
                }
            },
            _ if field_letters.contains(c) => {
                parts.push(Part::Field(c, 1 + std::iter::from_fn(|| chars.next_if_eq(&c)).count()));
            }
            _ => parts.push(Part::Other(c)),
        }
    }
    Some(parts)
}

/// The first digits of the fraction of a second. With `F`, trailing zeros are left off.
pub fn fraction(ticks: u64, letter: char, count: usize) -> Option<String> {
    let digits = format!("{:07}", ticks % 10_000_000);
    let digits = digits.get(..count)?;
    Some(if letter == 'F' { digits.trim_end_matches('0') } else { digits }.to_owned())
}
