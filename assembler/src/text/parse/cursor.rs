//! Moving through the lexemes, and reporting what was expected.

use super::lexer::{Kind, Lexeme};
use super::{Parser, Result, SyntaxError};
use crate::text::keywords::Keyword;

const MAX_NESTING: u32 = 1024;

impl<'t> Parser<'t> {
    pub(super) fn lexeme(&self, ahead: usize) -> &Lexeme {
        &self.lexemes[(self.position + ahead).min(self.lexemes.len() - 1)]
    }

    pub(super) fn kind(&self) -> Kind {
        self.lexeme(0).kind
    }

    pub(super) fn peek(&self, ahead: usize) -> &'t str {
        &self.text[self.lexeme(ahead).place.clone()]
    }

    pub(super) fn advance(&mut self) -> &'t str {
        let text = self.peek(0);
        self.position += 1;
        text
    }

    /// Takes the words of a phrase, if they all come next.
    pub(super) fn eat(&mut self, phrase: &str) -> bool {
        let matches = phrase.split(' ').enumerate().all(|(ahead, word)| self.peek(ahead) == word);
        if matches {
            self.position += phrase.split(' ').count();
        }
        matches
    }

    pub(super) fn expect(&mut self, phrase: &str) -> Result<()> {
        if self.eat(phrase) { Ok(()) } else { self.expected(&format!("'{phrase}'")) }
    }

    pub(super) fn expected<T>(&self, what: &str) -> Result<T> {
        let found = if self.kind() == Kind::End { "the end of the file".into() } else { format!("'{}'", self.peek(0)) };
        self.error_at(self.position, format!("expected {what}, but found {found}"))
    }

    pub(super) fn error_at<T>(&self, position: usize, message: String) -> Result<T> {
        let place = self.lexemes[position.min(self.lexemes.len() - 1)].place.clone();
        Err(SyntaxError { place, message, is_unsupported: false })
    }

    pub(super) fn unsupported<T>(&self, what: &str) -> Result<T> {
        Err(SyntaxError { place: self.lexeme(0).place.clone(), message: what.into(), is_unsupported: true })
    }

    /// Takes any of these keywords, in any order, and applies them to `value`.
    pub(super) fn flags(&mut self, tables: &[&[Keyword]], mut value: u32) -> u32 {
        while let Some(keyword) = tables.iter().copied().flatten().find(|keyword| self.eat(keyword.phrase)) {
            value = value & !keyword.mask | keyword.bits;
        }
        value
    }

    /// Items between commas, up to and including `close`.
    pub(super) fn separated<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(",") {
                return self.expected(&format!("',' or '{close}'"));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Passes over `open`, its matching `close`, and all between.
    pub(super) fn skip_group(&mut self, open: &str, close: &str) -> Result<()> {
        let start = self.position;
        self.expect(open)?;
        let mut depth = 1;
        while depth > 0 {
            if self.kind() == Kind::End {
                return self.error_at(start, format!("this '{open}' has no '{close}'"));
            }
            let text = self.advance();
            depth += i32::from(text == open) - i32::from(text == close);
        }
        Ok(())
    }

    /// Passes over the rest of a directive that has no effect here. It ends with its line, or with a bracket opened on it.
    pub(super) fn skip_directive(&mut self) -> Result<()> {
        let line = self.lexeme(0).position.line;
        self.advance();
        loop {
            let is_same_line = self.lexeme(0).position.line == line;
            match self.peek(0) {
                "(" => self.skip_group("(", ")")?,
                "{" if is_same_line || self.lexemes[self.position - 1].position.line > line || self.follows("=") => {
                    self.skip_group("{", "}")?;
                }
                "=" => _ = self.advance(),
                text if is_same_line && text != "}" && self.kind() != Kind::End => _ = self.advance(),
                _ => return Ok(()),
            }
        }
    }

    fn follows(&self, text: &str) -> bool {
        &self.text[self.lexemes[self.position - 1].place.clone()] == text
    }

    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.nested_by(1, parse)
    }

    pub(super) fn nested_by<T>(&mut self, levels: u32, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting + levels > MAX_NESTING {
            return self.error_at(self.position, format!("this is nested more than {MAX_NESTING} levels deep"));
        }
        self.nesting += levels;
        let result = parse(self);
        self.nesting -= levels;
        result
    }

    /// Reads something that an earlier pass left for later.
    pub(super) fn revisit<T>(&mut self, position: usize, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let resume = std::mem::replace(&mut self.position, position);
        let result = parse(self);
        self.position = resume;
        result
    }
}
