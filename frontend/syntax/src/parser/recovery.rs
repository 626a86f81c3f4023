//! Reporting syntax errors, and carrying on after them.

use super::{Failed, Parsed, Parser};
use crate::lexer::Tok;
use crate::{Diagnostic, Span};

impl Parser<'_> {
    /// Records a diagnostic, which is not even built while probing.
    pub(super) fn report(&mut self, build: impl FnOnce(&Self) -> Diagnostic) -> Failed {
        if !self.is_probing && self.position >= self.quiet_until {
            self.diagnostics.push(build(self));
        }
        Failed
    }

    pub(super) fn error(&mut self, code: u16, span: Span, message: &str) -> Failed {
        self.report(|_| Diagnostic::error(code, span, message))
    }

    /// Reports that `what` should come next. If the line has ended, that is where it was left out.
    pub(super) fn missing(&mut self, code: u16, what: &str) -> Failed {
        self.report(|parser| {
            let token = parser.token();
            if token.kind == Tok::EndOfFile || token.starts_line && parser.position > 0 {
                let end = parser.previous_span().end;
                Diagnostic::error(code, Span::new(end, end), format!("expected {what} here"))
            } else {
                Diagnostic::error(code, token.span, format!("expected {what} before {}", parser.describe_token()))
            }
        })
    }

    pub(super) fn missing_token(&mut self, kind: Tok) -> Failed {
        let code = match kind {
            _ if self.is_probing => return Failed,
            Tok::Semicolon => 1002,
            Tok::CloseParen => 1026,
            Tok::CloseBrace => 1513,
            Tok::OpenBrace => 1514,
            Tok::In => 1515,
            _ => 1003,
        };
        self.missing(code, &format!("`{}`", kind.spelling()))
    }

    pub(super) fn missing_identifier(&mut self) -> Failed {
        self.missing(1001, "a name")
    }

    /// Like [`Self::missing_identifier`], where a keyword in the way was most likely meant as the name.
    pub(super) fn keyword_as_name(&mut self) -> Failed {
        if !self.kind().is_keyword() {
            return self.missing_identifier();
        }
        self.report(|parser| {
            let keyword = parser.kind().spelling();
            Diagnostic::error(1041, parser.span(), format!("expected a name, but `{keyword}` is a keyword"))
                .with_hint(format!("to use it as a name, write `@{keyword}`"))
        })
    }

    /// Reports that the next token has no place here: `predicate` says why.
    pub(super) fn unexpected(&mut self, code: u16, predicate: &str) -> Failed {
        self.report(|parser| Diagnostic::error(code, parser.span(), format!("{} {predicate}", parser.describe_token())))
    }

    fn describe_token(&self) -> String {
        const LONGEST_QUOTED: usize = 40;
        match self.text(self.span()) {
            "" => "the end of the file".to_owned(),
            text if text.len() > LONGEST_QUOTED => "this".to_owned(),
            text => format!("`{text}`"),
        }
    }

    /// Reads the `;` that ends a statement or a member. One forgotten at the end of a line costs nothing more.
    pub(super) fn semicolon(&mut self) -> Parsed<()> {
        if self.eat(Tok::Semicolon) {
            return Ok(());
        }
        let failed = self.missing_token(Tok::Semicolon);
        self.resume_on_new_line(failed)
    }

    pub(super) fn resume_on_new_line(&mut self, failed: Failed) -> Parsed<()> {
        if self.is_probing || !self.token().starts_line {
            return Err(failed);
        }
        self.quiet_until = self.quiet_until.max(self.position + 4);
        Ok(())
    }

    /// Reads one item of a list of statements or members. If it is broken, skips the rest of it.
    pub(super) fn recovering(&mut self, item: impl FnOnce(&mut Self) -> Parsed<()>) -> Parsed<()> {
        let start = self.position;
        if item(self).is_ok() {
            return Ok(());
        } else if self.is_probing {
            return Err(Failed);
        }
        self.skip_item(start);
        // Without matching braces, there is no telling what the code after an error belongs to.
        let next_trusted = if self.lexed.has_unmatched_brace { usize::MAX } else { self.position + 2 };
        self.quiet_until = self.quiet_until.max(next_trusted);
        Ok(())
    }

    /// Moves to the first line after the error that starts an item, no deeper than the one which began at `start`.
    fn skip_item(&mut self, start: usize) {
        let error = std::mem::replace(&mut self.position, start);
        let indentation = self.indentation();
        loop {
            self.position += if self.at(Tok::OpenBrace) { self.past_brackets(0) } else { 1 };
            if matches!(self.kind(), Tok::CloseBrace | Tok::EndOfFile) {
                return self.position = self.position.min(self.lexed.tokens.len() - 1);
            }
            let follows_item = matches!(self.previous_kind(), Tok::Semicolon | Tok::CloseBrace);
            let continues_item = matches!(self.kind(), Tok::Else | Tok::Catch | Tok::Finally | Tok::CloseParen);
            let is_fresh = self.position > error && self.token().starts_line && follows_item && !continues_item;
            if is_fresh && self.indentation() <= indentation {
                return;
            }
        }
    }

    fn indentation(&self) -> u32 {
        self.file.location(self.span().start).column
    }
}
