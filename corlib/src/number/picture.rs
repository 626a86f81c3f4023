//! Custom numeric formats, which draw a picture of the result: `#,##0.00`, `0.0E+0`, `+#;-#;zero`.

use super::digits::Digits;
use super::symbols::Symbols;

#[derive(Clone, PartialEq)]
enum Piece {
    /// `0`, which always shows a digit, or `#`.
    Digit {
        required: bool,
    },
    Point,
    Comma,
    /// `%` or `‰`, with the power of ten that it multiplies by.
    Scale(i32),
    Exponent {
        letter: char,
        shows_plus: bool,
        width: usize,
    },
    Literal(char),
}

/// Floats keep the sign of a value that rounds to zero.
pub fn format(mut number: Digits, keeps_sign: bool, format: &str, symbols: &Symbols) -> String {
    let sections = sections(format);
    let section = |index: usize| if sections.get(index).is_some_and(|it| !it.is_empty()) { index } else { 0 };
    let mut chosen = section(if number.is_zero() { 2 } else { usize::from(number.negative) });
    let mut layout = Layout::of(&sections[chosen]);
    if !number.is_zero() {
        number.point += layout.scale;
        number.round(layout.whole * i32::from(layout.is_scientific) + layout.fraction + layout.anchor(&number));
    }
    if number.is_zero() {
        number.point = 0;
        number.negative &= keeps_sign;
        chosen = section(2);
        layout = Layout::of(&sections[chosen]);
    }
    let text = layout.draw(&number, &sections[chosen], symbols);
    if number.negative && chosen == 0 && !text.is_empty() { symbols.minus.to_owned() + &text } else { text }
}

fn sections(format: &str) -> Vec<Vec<Piece>> {
    let (mut sections, mut pieces) = (Vec::new(), Vec::new());
    let mut chars = format.chars();
    while let Some(c) = chars.next() {
        let rest = chars.as_str();
        let unsigned = rest.strip_prefix(['+', '-']).unwrap_or(rest);
        match c {
            ';' => sections.push(std::mem::take(&mut pieces)),
            '0' | '#' => pieces.push(Piece::Digit { required: c == '0' }),
            '.' => pieces.push(Piece::Point),
            ',' => pieces.push(Piece::Comma),
            '%' => pieces.push(Piece::Scale(2)),
            '‰' => pieces.push(Piece::Scale(3)),
            '\\' => pieces.extend(chars.next().map(Piece::Literal)),
            '\'' | '"' => pieces.extend(chars.by_ref().take_while(|&next| next != c).map(Piece::Literal)),
            'e' | 'E' if unsigned.starts_with('0') => {
                let after = unsigned.trim_start_matches('0');
                let width = (unsigned.len() - after.len()).min(10);
                pieces.push(Piece::Exponent { letter: c, shows_plus: rest.starts_with('+'), width });
                chars = after.chars();
            }
            _ => pieces.push(Piece::Literal(c)),
        }
    }
    sections.push(pieces);
    sections
}

/// What a section's placeholders ask for.
#[derive(Default)]
struct Layout {
    whole: i32,
    fraction: i32,
    required_whole: i32,
    required_fraction: i32,
    scale: i32,
    is_grouped: bool,
    is_scientific: bool,
}

impl Layout {
    fn of(pieces: &[Piece]) -> Layout {
        let mut layout = Layout::default();
        let (mut after_point, mut commas) = (false, 0);
        for piece in pieces {
            match *piece {
                Piece::Digit { required } if after_point => {
                    layout.fraction += 1;
                    layout.required_fraction = if required { layout.fraction } else { layout.required_fraction };
                }
                Piece::Digit { required } => {
                    layout.whole += 1;
                    layout.required_whole += i32::from(required || layout.required_whole > 0);
                    layout.is_grouped |= std::mem::take(&mut commas) > 0;
                }
                Piece::Point => after_point = true,
                Piece::Comma => commas += i32::from(layout.whole > 0 && !after_point),
                Piece::Scale(power) => layout.scale += power,
                Piece::Exponent { .. } => layout.is_scientific = true,
                Piece::Literal(_) => {}
            }
        }
        // Commas that no whole digit follows each divide by a thousand.
        layout.scale -= 3 * commas;
        layout
    }

    /// The whole digits that rounding must keep, apart from any that a scientific picture fixes.
    fn anchor(&self, number: &Digits) -> i32 {
        if self.is_scientific { 0 } else { number.point }
    }

    fn draw(&self, number: &Digits, pieces: &[Piece], symbols: &Symbols) -> String {
        let point = if self.is_scientific { self.whole } else { number.point };
        let shown_whole = point.max(self.required_whole);
        let shown_fraction = (number.digits.len() as i32 - point).max(self.required_fraction);
        let mut text = String::new();
        // Places are numbered by their power of ten. The first placeholder also takes any digits that have none.
        let (mut next_place, mut placeholder) = (shown_whole - 1, self.whole);
        let (mut has_point, mut has_exponent) = (false, false);
        let mut draw_down_to = |last: i32, text: &mut String| {
            while next_place >= last.max(-shown_fraction) {
                text.push(number.at(point - 1 - next_place));
                if self.is_grouped && next_place > 0 && symbols.number.ends_group(next_place) {
                    text.push_str(symbols.number.group);
                }
                next_place -= 1;
            }
        };
        for piece in pieces {
            match *piece {
                Piece::Digit { .. } => {
                    placeholder -= 1;
                    draw_down_to(placeholder, &mut text);
                }
                Piece::Point => {
                    draw_down_to(0, &mut text);
                    if shown_fraction > 0 && !std::mem::replace(&mut has_point, true) {
                        text.push_str(symbols.number.decimal);
                    }
                }
                Piece::Exponent { letter, shows_plus, width } if !has_exponent => {
                    let exponent = if number.is_zero() { 0 } else { number.point - point };
                    let plus = if shows_plus { symbols.plus } else { "" };
                    let sign = if exponent < 0 { symbols.minus } else { plus };
                    text += &format!("{letter}{sign}{:0width$}", exponent.abs());
                    has_exponent = true;
                }
                Piece::Exponent { letter, width, .. } => text += &format!("{letter}{:0width$}", 0),
                Piece::Literal(letter) => text.push(letter),
                Piece::Scale(2) => text.push_str(symbols.percent.symbol),
                Piece::Scale(_) => text.push_str(symbols.per_mille),
                Piece::Comma => {}
            }
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drawn(value: f64, picture: &str) -> String {
        format(Digits::of_scientific(format_args!("{value:e}")), true, picture, &Symbols::INVARIANT)
    }

    #[test]
    fn placeholders_take_digits_from_the_point_outwards() {
        assert_eq!(drawn(1234567.891, "#,##0.00"), "1,234,567.89");
        assert_eq!(drawn(5551234567.0, "(###) ###-####"), "(555) 123-4567");
        assert_eq!(drawn(0.5, "#.##"), ".5");
        assert_eq!(drawn(12345.0, "0.0E+00"), "1.2E+04");
        assert_eq!(drawn(1500000.0, "0,,.0'M'"), "1.5M");
    }

    #[test]
    fn sections_choose_by_sign() {
        assert_eq!([2.0, -2.0, 0.01].map(|value| drawn(value, "+0;(0);nil")), ["+2", "(2)", "nil"]);
    }
}
