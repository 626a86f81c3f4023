//! Character literals, and strings: regular, verbatim and interpolated.

use super::{Lexer, Tok};
use crate::ast::Literal;
use crate::source::is_line_break;
use crate::{Diagnostic, MAX_NESTING, TOO_DEEP};

/// The marks before a string's opening quote.
#[derive(Clone, Copy)]
struct Style {
    is_verbatim: bool,
    is_interpolated: bool,
}

/// Why a run of text ended.
enum TextEnd {
    Quote,
    Hole,
    Unterminated,
}

impl Lexer<'_> {
    pub(super) fn character(&mut self) {
        let start = self.position;
        self.position += 1;
        let mut units = Vec::new();
        while !self.at_line_end() && self.byte(0) != b'\'' {
            self.escaped_character(&mut units);
        }
        if !self.eat("'") {
            self.error(1010, start, "this character literal has no closing `'` on its line");
        } else if units.is_empty() {
            self.error(1011, start, "a character literal cannot be empty");
        } else if units.len() > 1 {
            let error = Diagnostic::error(1012, self.span_from(start), "single quotes hold exactly one character");
            self.report(error.with_hint("a string goes in double quotes"));
        }
        self.push_literal(Tok::Literal, Literal::Char(units.first().copied().unwrap_or(0)), start);
    }

    pub(super) fn string(&mut self) {
        let start = self.position;
        let mut is_verbatim = self.eat("@");
        let dollars = self.take_while(|c| c == '$').len();
        is_verbatim = is_verbatim || self.eat("@");
        if !is_verbatim && self.rest().starts_with("\"\"\"") {
            return self.raw_string(start, dollars);
        }
        if !self.eat("\"") {
            self.position = start;
            return self.unexpected_character();
        }
        if dollars > 1 {
            self.error(9009, start, "only a raw string, which opens with three quotes, may have more than one `$`");
        }
        let style = Style { is_verbatim, is_interpolated: dollars > 0 };
        if style.is_interpolated {
            return self.interpolated_string(start, style);
        }
        let (text, end) = self.string_text(style);
        if let TextEnd::Quote = end {
            self.position += 1;
        } else {
            self.unterminated_string(start, style);
        }
        self.push_string(text, start);
    }

    /// Makes the token of a string whose closing quote has been read.
    pub(super) fn push_string(&mut self, text: Vec<u16>, start: usize) {
        if !(self.eat("u8") || self.eat("U8")) {
            return self.push_literal(Tok::Literal, Literal::String(text), start);
        }
        let utf8 = String::from_utf16(&text).unwrap_or_else(|_| {
            self.error(9026, start, "this string holds half a surrogate pair, which UTF-8 cannot express");
            String::new()
        });
        self.push_literal(Tok::Literal, Literal::Utf8(utf8.into_bytes()), start);
    }

    fn unterminated_string(&mut self, start: usize, style: Style) {
        let code = if style.is_verbatim || style.is_interpolated { 1039 } else { 1010 };
        let end = if style.is_verbatim { start + 2 } else { self.position };
        self.report(Diagnostic::error(code, self.span(start, end), "this string has no closing quote"));
    }

    fn interpolated_string(&mut self, start: usize, style: Style) {
        self.push(Tok::StringStart, start);
        loop {
            let text_start = self.position;
            let (text, end) = self.string_text(style);
            self.push_literal(Tok::StringText, Literal::String(text), text_start);
            match end {
                TextEnd::Hole if self.hole(1, !style.is_verbatim) => continue,
                TextEnd::Hole => {}
                TextEnd::Quote => self.position += 1,
                TextEnd::Unterminated => self.unterminated_string(start, style),
            }
            return self.push(Tok::StringEnd, self.position.saturating_sub(1));
        }
    }

    /// Decodes text up to, but not including, the closing quote or the next hole.
    fn string_text(&mut self, style: Style) -> (Vec<u16>, TextEnd) {
        let mut text = Vec::new();
        let end = loop {
            let start = self.position;
            self.skip_bytes(|byte| matches!(byte, b' '..=b'~') && !b"\"\\{}".contains(&byte));
            text.extend(self.text[start..self.position].bytes().map(u16::from));
            let Some(c) = self.peek() else { break TextEnd::Unterminated };
            let doubles = if c == '"' { style.is_verbatim } else { style.is_interpolated && matches!(c, '{' | '}') };
            match c {
                _ if doubles && self.byte(1) == self.byte(0) => {
                    text.push(c as u16);
                    self.position += 2;
                }
                '"' => break TextEnd::Quote,
                '{' if style.is_interpolated => break TextEnd::Hole,
                '}' if style.is_interpolated => {
                    self.position += 1;
                    self.error(8086, self.position - 1, "a `}` in an interpolated string is written `}}`");
                }
                _ if style.is_verbatim => self.plain_character(&mut text),
                _ if is_line_break(c) => break TextEnd::Unterminated,
                _ => self.string_character(style, &mut text),
            }
        };
        (text, end)
    }

    fn string_character(&mut self, style: Style, text: &mut Vec<u16>) {
        let start = self.position;
        self.escaped_character(text);
        if style.is_interpolated && text.last().is_some_and(|&unit| matches!(u8::try_from(unit), Ok(b'{' | b'}'))) {
            self.error(8087, start, "in an interpolated string, a brace is escaped only by doubling it");
        }
    }

    /// Reads a hole that opens and closes with `braces` braces. Returns whether it was closed.
    pub(super) fn hole(&mut self, braces: usize, has_escapes: bool) -> bool {
        let start = self.position;
        self.position += braces;
        self.push(Tok::HoleStart, start);
        if self.string_depth == MAX_NESTING {
            self.report(crate::nested_too_deeply(self.span_from(start)));
            self.position = self.text.len();
            return false;
        }
        let earlier_errors = self.output.diagnostics.len();
        self.string_depth += 1;
        crate::with_stack(|| self.hole_tokens());
        self.string_depth -= 1;
        if self.byte(0) == b':' {
            self.hole_format(has_escapes);
        }
        let close = self.position;
        let is_closed = self.eat(&"}".repeat(braces));
        if !is_closed && self.byte(0) == b'}' {
            self.report(Diagnostic::error(
                9005,
                self.span(close, close + 1),
                format!("expected {braces} closing braces"),
            ));
        } else if !is_closed && self.output.diagnostics.last().is_none_or(|last| last.code != TOO_DEEP) {
            // Whatever else went wrong came of reading the text after the string as code.
            self.output.diagnostics.truncate(earlier_errors);
            self.report(Diagnostic::error(8076, self.span(start, start + braces), "this `{` has no closing `}`"));
        }
        self.push(Tok::HoleEnd, close);
        is_closed
    }

    /// Reads code up to the first `:` or `}` that is outside all brackets.
    fn hole_tokens(&mut self) {
        let mut depth = 0u32;
        while self.skip_trivia() {
            match self.byte(0) {
                b':' | b'}' if depth == 0 => return,
                b'(' | b'[' | b'{' => depth += 1,
                b')' | b']' | b'}' => depth = depth.saturating_sub(1),
                _ => {}
            }
            self.token();
        }
    }

    fn hole_format(&mut self, has_escapes: bool) {
        let start = self.position;
        self.position += 1;
        let mut format = Vec::new();
        while self.peek().is_some() && self.byte(0) != b'}' {
            if self.byte(0) == b'"' && (has_escapes || self.byte(1) != b'"') {
                break;
            } else if self.eat("\"\"") {
                format.push(u16::from(b'"'));
            } else if has_escapes {
                self.escaped_character(&mut format);
            } else {
                self.plain_character(&mut format);
            }
        }
        match format.last().and_then(|&unit| char::from_u32(unit.into())) {
            Some(last) if last.is_whitespace() => self.error(8088, start, "a format cannot end in white space"),
            None if format.is_empty() => self.error(8089, start, "expected a format after the `:`"),
            _ => {}
        }
        self.push_literal(Tok::HoleFormat, Literal::String(format), start);
    }

    fn plain_character(&mut self, text: &mut Vec<u16>) {
        if let Some(c) = self.next_char() {
            text.extend_from_slice(c.encode_utf16(&mut [0; 2]));
        }
    }

    /// Decodes one character or escape sequence.
    fn escaped_character(&mut self, text: &mut Vec<u16>) {
        let start = self.position;
        if !self.eat("\\") {
            return self.plain_character(text);
        }
        let letter = if self.at_line_end() { None } else { self.next_char() };
        match letter.and_then(|letter| self.escape_value(letter)) {
            Some(unit @ ..=0xFFFF) => text.push(unit as u16),
            Some(value) if let Some(c) = char::from_u32(value) => text.extend_from_slice(c.encode_utf16(&mut [0; 2])),
            _ => {
                let message = format!("`{}` is not an escape sequence", &self.text[start..self.position]);
                let error = Diagnostic::error(1009, self.span_from(start), message);
                self.report(error.with_hint("for a backslash write `\\\\`, or put `@` before the string"));
                text.push(u16::from(b'?'));
            }
        }
    }

    fn escape_value(&mut self, letter: char) -> Option<u32> {
        let (fewest, most) = match letter {
            '\'' | '"' | '\\' => return Some(letter.into()),
            '0' => return Some(0),
            'a' => return Some(0x07),
            'b' => return Some(0x08),
            't' => return Some(0x09),
            'n' => return Some(0x0A),
            'v' => return Some(0x0B),
            'f' => return Some(0x0C),
            'r' => return Some(0x0D),
            'e' => return Some(0x1B),
            'x' => (1, 4),
            'u' => (4, 4),
            'U' => (8, 8),
            _ => return None,
        };
        let count = self.rest().bytes().take(most).take_while(u8::is_ascii_hexdigit).count();
        let digits = &self.rest()[..count];
        self.position += count;
        u32::from_str_radix(digits, 16).ok().filter(|_| count >= fewest)
    }
}
