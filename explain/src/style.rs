//! The colours of the terminal views, chosen from the eight that every theme makes readable.

use std::borrow::Cow;

use anstyle::{AnsiColor, Style};

pub const ERROR: Style = AnsiColor::Red.on_default().bold();
pub const HEADING: Style = Style::new().bold();
pub const QUIET: Style = Style::new().dimmed();
pub const KEYWORD: Style = AnsiColor::Magenta.on_default();
pub const OPCODE: Style = AnsiColor::Blue.on_default().bold();
pub const SOURCE: Style = AnsiColor::Green.on_default();
pub const STACK: Style = AnsiColor::Cyan.on_default();
pub const CHANGE: Style = AnsiColor::Yellow.on_default();

pub fn paint(style: Style, text: &str) -> String {
    format!("{style}{text}{style:#}")
}

/// A user's text with its control characters spelled out, so that it cannot steer the terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(char::is_control) {
        return text.into();
    }
    let spell = |character: char| match character {
        '\t' => "    ".into(),
        _ if character.is_control() => character.escape_default().to_string(),
        _ => character.to_string(),
    };
    text.chars().map(spell).collect::<String>().into()
}

/// Pads text, which may be coloured, to a number of columns.
pub fn pad(text: &str, columns: usize) -> String {
    format!("{text}{}", " ".repeat(columns.saturating_sub(width(text))))
}

pub fn width(text: &str) -> usize {
    anstream::adapter::strip_str(text).map(unicode_width::UnicodeWidthStr::width).sum()
}

/// Cuts text that is wider than a number of columns, keeping its colours.
pub fn clip(text: &str, columns: usize) -> String {
    if width(text) <= columns {
        return text.into();
    }
    let ends: Vec<_> = text.char_indices().map(|(index, _)| index).collect();
    let fitting = ends.partition_point(|&end| width(&text[..end]) < columns);
    format!("{}…{}", &text[..ends[fitting.saturating_sub(1)]], anstyle::Reset)
}
