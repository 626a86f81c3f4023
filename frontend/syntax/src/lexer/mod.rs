//! Cuts a file into tokens, obeying the preprocessor on the way.
//!
//! The whole file is read before parsing starts, so the parser can look as far ahead as C#'s ambiguities need, and
//! every opening bracket knows where it closes.

mod numbers;
mod preprocessor;
mod raw_strings;
mod strings;
#[cfg(test)]
mod tests;
mod token;

use rustc_hash::FxHashMap;
use unicode_general_category::{GeneralCategory, get_general_category};

use crate::ast::{FileDirective, Literal};
use crate::directives::Directives;
use crate::source::is_line_break;
use crate::{Diagnostic, Name, ParseOptions, SourceFile, Span};
use preprocessor::Preprocessor;
pub(crate) use token::{Tok, Token, Word};

/// All that the lexer learns from a file. The last token is always [`Tok::EndOfFile`].
#[derive(Default)]
pub(crate) struct Lexed {
    pub tokens: Vec<Token>,
    pub names: Vec<Name>,
    pub literals: Vec<Literal>,
    pub has_unmatched_brace: bool,
    pub diagnostics: Vec<Diagnostic>,
    pub directives: Directives,
    pub file_directives: Vec<FileDirective>,
}

pub(crate) fn lex(file: &SourceFile, options: &ParseOptions) -> Lexed {
    let mut lexer = Lexer {
        file,
        text: &file.text,
        position: 0,
        at_line_start: true,
        string_depth: 0,
        spellings: FxHashMap::with_capacity_and_hasher((file.text.len() / 40).min(4096), Default::default()),
        preprocessor: Preprocessor::new(options),
        output: Lexed { tokens: Vec::with_capacity(file.text.len() / 4), ..Lexed::default() },
    };
    while lexer.skip_trivia() {
        lexer.token();
    }
    lexer.finish_preprocessing();
    lexer.push(Tok::EndOfFile, lexer.position);
    lexer.output.match_brackets();
    lexer.output
}

struct Lexer<'a> {
    file: &'a SourceFile,
    text: &'a str,
    position: usize,
    /// Whether no token has been read on this line.
    at_line_start: bool,
    /// How many interpolated strings enclose the position.
    string_depth: u32,
    /// What each word seen so far turned out to be.
    spellings: FxHashMap<&'a str, (Tok, Option<Word>, u32)>,
    preprocessor: Preprocessor,
    output: Lexed,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.position..]
    }

    /// The byte `ahead` of the position, or 0 past the end.
    fn byte(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.position + ahead).copied().unwrap_or(0)
    }

    fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    fn next_char(&mut self) -> Option<char> {
        self.peek().inspect(|c| self.position += c.len_utf8())
    }

    fn eat(&mut self, expected: &str) -> bool {
        let found = self.rest().starts_with(expected);
        self.position += if found { expected.len() } else { 0 };
        found
    }

    fn take_while(&mut self, mut wanted: impl FnMut(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|c| !wanted(c)).unwrap_or(rest.len())];
        self.position += taken.len();
        taken
    }

    /// Passes over a run of ASCII, which needs no decoding.
    fn skip_bytes(&mut self, wanted: impl Fn(u8) -> bool) {
        let rest = &self.text.as_bytes()[self.position..];
        self.position += rest.iter().position(|&byte| !wanted(byte)).unwrap_or(rest.len());
    }

    fn rest_of_line(&mut self) -> &'a str {
        self.take_while(|c| !is_line_break(c))
    }

    fn at_line_end(&self) -> bool {
        self.peek().is_none_or(is_line_break)
    }

    fn span(&self, start: usize, end: usize) -> Span {
        Span::new(self.file.start + start as u32, self.file.start + end as u32)
    }

    fn span_from(&self, start: usize) -> Span {
        self.span(start, self.position)
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.output.diagnostics.push(diagnostic);
    }

    /// Reports an error in the text from `start` to the position.
    fn error(&mut self, code: u16, start: usize, message: impl Into<String>) {
        self.report(Diagnostic::error(code, self.span_from(start), message));
    }

    fn push(&mut self, kind: Tok, start: usize) {
        self.push_with(kind, None, 0, start);
    }

    fn push_with(&mut self, kind: Tok, word: Option<Word>, index: u32, start: usize) {
        let starts_line = std::mem::take(&mut self.at_line_start);
        self.output.tokens.push(Token { kind, word, starts_line, index, span: self.span_from(start) });
    }

    fn push_literal(&mut self, kind: Tok, literal: Literal, start: usize) {
        self.push_with(kind, None, self.output.literals.len() as u32, start);
        self.output.literals.push(literal);
    }

    /// Skips white space, comments and directives. Returns whether a token follows.
    fn skip_trivia(&mut self) -> bool {
        loop {
            match (self.byte(0), self.byte(1)) {
                (b' ' | b'\t', _) => self.skip_bytes(|byte| byte == b' ' || byte == b'\t'),
                (b'\n', _) => (self.position, self.at_line_start) = (self.position + 1, true),
                (b'/', b'/') => _ = self.rest_of_line(),
                (b'/', b'*') => self.delimited_comment(),
                (b'#', _) if self.string_depth == 0 => self.directive(),
                (b'!'..=b'~', _) => return true,
                _ => match self.peek() {
                    Some(c) if is_line_break(c) || is_space(c) => {
                        self.at_line_start |= is_line_break(c);
                        self.position += c.len_utf8();
                    }
                    other => return other.is_some(),
                },
            }
        }
    }

    fn delimited_comment(&mut self) {
        let start = self.position;
        if let Some(length) = self.rest()[2..].find("*/") {
            self.position += length + 4;
        } else {
            self.report(Diagnostic::error(1035, self.span(start, start + 2), "this comment has no closing `*/`"));
            self.position = self.text.len();
        }
    }

    fn token(&mut self) {
        match (self.byte(0), self.byte(1)) {
            (b'0'..=b'9', _) | (b'.', b'0'..=b'9') => self.number(),
            (b'\'', _) => self.character(),
            (b'"' | b'$', _) | (b'@', b'"' | b'$') => self.string(),
            (b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'@' | b'\\' | 0x80.., _) => self.word(),
            (b'(', _) => self.single(Tok::OpenParen),
            (b')', _) => self.single(Tok::CloseParen),
            (b'{', _) => self.single(Tok::OpenBrace),
            (b'}', _) => self.single(Tok::CloseBrace),
            (b',', _) => self.single(Tok::Comma),
            (b';', _) => self.single(Tok::Semicolon),
            (b'.', next) if next != b'.' => self.single(Tok::Dot),
            _ => self.punctuator(),
        }
    }

    /// The commonest punctuators are one byte long, and need no search.
    fn single(&mut self, kind: Tok) {
        self.position += 1;
        self.push(kind, self.position - 1);
    }

    /// Takes the longest punctuator. Each one's beginnings are punctuators too, so it can grow a byte at a time.
    fn punctuator(&mut self) {
        let start = self.position;
        let mut longest = None;
        while let Some(kind) = self.text.get(start..=self.position).and_then(Tok::from_spelling) {
            longest = Some(kind);
            self.position += 1;
        }
        match longest {
            Some(kind) => self.push(kind, start),
            None => self.unexpected_character(),
        }
    }

    fn unexpected_character(&mut self) {
        let start = self.position;
        let Some(c) = self.next_char() else { return };
        let message = format!("the character `{c}` (U+{:04X}) means nothing here", u32::from(c));
        let error = Diagnostic::error(1056, self.span_from(start), message);
        self.report(match c {
            '“' | '”' | '‘' | '’' => error.with_hint("C# takes only the straight quotes, \" and '"),
            '–' | '—' | '−' => error.with_hint("the minus sign in C# is the plain hyphen, `-`"),
            _ => error,
        });
    }

    /// An identifier or a keyword.
    fn word(&mut self) {
        let start = self.position;
        self.skip_bytes(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        if self.position == start || matches!(self.byte(0), b'\\' | 0x80..) {
            self.position = start;
            return self.unusual_word();
        }
        self.push_word(start);
    }

    fn push_word(&mut self, start: usize) {
        let text = &self.text[start..self.position];
        let names = &mut self.output.names;
        let (kind, word, index) = *self.spellings.entry(text).or_insert_with(|| match Tok::from_spelling(text) {
            Some(keyword) => (keyword, None, 0),
            None => {
                names.push(Name::new(text));
                (Tok::Ident, Word::from_spelling(text), names.len() as u32 - 1)
            }
        });
        self.push_with(kind, word, index, start);
    }

    /// A word with an `@`, an escape or a character beyond ASCII in or right after it.
    fn unusual_word(&mut self) {
        let start = self.position;
        let is_verbatim = self.eat("@");
        let name = self.identifier_text();
        if name.is_empty() && is_verbatim {
            self.error(1646, start, "`@` must be followed by a name or a string");
        } else if name.is_empty() {
            self.unexpected_character();
        } else if name == self.text[start..self.position] {
            self.push_word(start);
        } else {
            self.push_with(Tok::Ident, None, self.output.names.len() as u32, start);
            self.output.names.push(Name::new(&name));
        }
    }

    /// Reads an identifier, resolving `\u` escapes and dropping formatting characters. Empty if there is none.
    fn identifier_text(&mut self) -> String {
        use GeneralCategory::*;
        let mut name = String::new();
        while let Some((c, length)) = unicode_escape(self.rest()).or(self.peek().map(|c| (c, c.len_utf8()))) {
            match get_general_category(c) {
                UppercaseLetter | LowercaseLetter | TitlecaseLetter | ModifierLetter | OtherLetter | LetterNumber => {
                    name.push(c);
                }
                _ if name.is_empty() && c != '_' => break,
                DecimalNumber | ConnectorPunctuation | NonspacingMark | SpacingMark => name.push(c),
                Format => {}
                _ => break,
            }
            self.position += length;
        }
        name
    }
}

/// The character of a leading `\uXXXX` or `\UXXXXXXXX`, and the length of the escape.
fn unicode_escape(text: &str) -> Option<(char, usize)> {
    let length = match text.get(..2)? {
        "\\u" => 6,
        "\\U" => 10,
        _ => return None,
    };
    let digits = text.get(2..length).filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))?;
    Some((char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, length))
}

/// White space within a line. A stray byte order mark and DOS's end-of-file mark count too.
fn is_space(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\u{b}' | '\u{c}' | '\u{1a}' | '\u{feff}')
        || !c.is_ascii() && get_general_category(c) == GeneralCategory::SpaceSeparator
}

impl Lexed {
    /// Tells each opening bracket where it closes. The three kinds are matched apart, so that a lost parenthesis does
    /// not upset the braces.
    fn match_brackets(&mut self) {
        let end = self.tokens.len() - 1;
        let (mut braces, mut brackets, mut parens) = (Vec::new(), Vec::new(), Vec::new());
        for position in 0..end {
            let kind = self.tokens[position].kind;
            let open = match kind {
                Tok::OpenBrace | Tok::CloseBrace => &mut braces,
                Tok::OpenBracket | Tok::CloseBracket => &mut brackets,
                Tok::OpenParen | Tok::CloseParen => &mut parens,
                _ => continue,
            };
            if kind.closer().is_some() {
                self.tokens[position].index = end as u32;
                open.push(position);
            } else if let Some(opener) = open.pop() {
                self.tokens[opener].index = position as u32;
            } else {
                self.has_unmatched_brace |= kind == Tok::CloseBrace;
            }
        }
        self.has_unmatched_brace |= !braces.is_empty();
    }
}
