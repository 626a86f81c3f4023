//! Raw strings: three or more quotes, no escapes.
//!
//! One that spans lines loses its first and last line, and from every other line the white space that stands before
//! the closing quotes. That is known only at the end, so the pieces of text are found first and decoded afterwards.

use std::ops::Range;

use super::{Lexer, Tok, is_space};
use crate::Diagnostic;
use crate::ast::Literal;
use crate::source::is_line_break;

/// Text between the quotes and the holes, and the literal that is waiting for its value.
struct Piece {
    range: Range<usize>,
    literal: usize,
}

impl Lexer<'_> {
    /// Reads a raw string from its first quote. A hole opens with as many braces as it has `dollars`.
    pub(super) fn raw_string(&mut self, start: usize, dollars: usize) {
        let quotes = self.take_while(|c| c == '"').len();
        let spans_lines = self.rest().trim_start_matches(is_space).starts_with(is_line_break);
        if dollars > 0 {
            self.push(Tok::StringStart, start);
        }
        let mut pieces = Vec::new();
        let is_closed = loop {
            let piece_start = self.position;
            self.skip_raw_text(quotes, dollars, spans_lines);
            pieces.push(Piece { range: piece_start..self.position, literal: self.output.literals.len() });
            if dollars > 0 {
                self.push_literal(Tok::StringText, Literal::Null, piece_start);
            }
            if self.byte(0) != b'{' {
                break self.close_raw_string(start, quotes);
            } else if !self.hole(dollars, false) {
                break false;
            }
        };
        let mut texts = match spans_lines && is_closed {
            true => self.dedent(&pieces),
            false => pieces.iter().map(|piece| self.text[piece.range.clone()].encode_utf16().collect()).collect(),
        };
        if dollars == 0 {
            return self.push_string(texts.swap_remove(0), start);
        }
        for (piece, text) in pieces.iter().zip(texts) {
            self.output.literals[piece.literal] = Literal::String(text);
        }
        self.push(Tok::StringEnd, self.position - 1);
    }

    /// Moves to the closing quotes, the braces that open a hole, or wherever the string has to end.
    fn skip_raw_text(&mut self, quotes: usize, dollars: usize, spans_lines: bool) {
        loop {
            self.take_while(|c| !matches!(c, '"' | '{' | '}') && (spans_lines || !is_line_break(c)));
            let start = self.position;
            let Some(mark @ ('"' | '{' | '}')) = self.peek() else { return };
            let count = self.take_while(|c| c == mark).len();
            match mark {
                '"' if count >= quotes => return self.position = start,
                '{' if dollars > 0 && count >= dollars => {
                    if count >= 2 * dollars {
                        self.error(9006, start, "this many `{` in a row need more `$` before the string");
                    }
                    return self.position -= dollars;
                }
                '}' if dollars > 0 && count >= dollars => {
                    self.error(9007, start, "this many `}` in a row need more `$` before the string");
                }
                _ => {}
            }
        }
    }

    fn close_raw_string(&mut self, start: usize, quotes: usize) -> bool {
        let close = self.position;
        let count = self.take_while(|c| c == '"').len();
        if count == 0 {
            let line = self.file.location(self.file.start + start as u32).line;
            self.error(8997, close, format!("the raw string that opens on line {line} is never closed"));
        } else if count > quotes {
            self.error(8998, close, "this many quotes in a row need more quotes around the string");
        }
        count == quotes
    }

    /// The value of each piece of a string that spans lines.
    fn dedent(&mut self, pieces: &[Piece]) -> Vec<Vec<u16>> {
        let source = self.text;
        let mut ranges: Vec<_> = pieces.iter().map(|piece| piece.range.clone()).collect();
        let last = ranges.len() - 1;
        let close = ranges[last].end;
        let before_indent = source[ranges[last].clone()].trim_end_matches(is_space);
        let indent = &source[ranges[last].start + before_indent.len()..close];
        let Some(content) = before_indent.strip_suffix("\r\n").or(before_indent.strip_suffix(is_line_break)) else {
            self.error(9000, close, "the closing quotes of a raw string that spans lines need a line of their own");
            return vec![Vec::new(); pieces.len()];
        };
        ranges[last].end = ranges[last].start + content.len();
        let opening = source[ranges[0].clone()].trim_start_matches(is_space);
        let Some(first) = opening.strip_prefix("\r\n").or(opening.strip_prefix(is_line_break)) else {
            self.error(9002, close, "a raw string that spans lines needs a line between its quotes");
            return vec![Vec::new(); pieces.len()];
        };
        ranges[0].start = ranges[0].end - first.len();
        ranges.into_iter().enumerate().map(|(index, range)| self.dedent_piece(range, indent, index == 0)).collect()
    }

    fn dedent_piece(&mut self, range: Range<usize>, indent: &str, mut starts_line: bool) -> Vec<u16> {
        let mut text = Vec::new();
        let mut offset = range.start;
        for line in self.text[range].split_inclusive(is_line_break) {
            let blank = line.len() - line.trim_start_matches(is_space).len();
            let removed = if !starts_line {
                0
            } else if line.starts_with(indent) {
                indent.len()
            } else {
                self.check_short_indent(offset..offset + blank, indent);
                blank
            };
            text.extend(line[removed..].encode_utf16());
            offset += line.len();
            starts_line = true;
        }
        if self.text[..offset].ends_with(is_line_break) && self.text[offset..].starts_with('{') && !indent.is_empty() {
            self.check_short_indent(offset..offset, indent);
        }
        text
    }

    /// Only a blank line may have less than the whole `indent`.
    fn check_short_indent(&mut self, blank: Range<usize>, indent: &str) {
        let span = self.span(blank.start, blank.end);
        if !indent.starts_with(&self.text[blank.clone()]) {
            self.report(Diagnostic::error(
                9003,
                span,
                "this line and the closing quotes mix tabs and spaces differently",
            ));
        } else if !self.text[blank.end..].starts_with(is_line_break) {
            self.report(Diagnostic::error(8999, span, "this line is indented less than the closing quotes"));
        }
    }
}
