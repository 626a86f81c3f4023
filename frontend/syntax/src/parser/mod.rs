//! A recursive-descent parser: one method for each rule of the grammar.
//!
//! **Ambiguity.** Where a few tokens cannot tell two rules apart (`a < b > c`, `(a) - b`, `a ? [b] : c`), the parser
//! tries one reading with [`Parser::probe`], which reports nothing and always rewinds. Those decisions are gathered in
//! [`lookahead`].
//!
//! **Errors.** A rule that cannot go on reports why and returns [`Failed`]. That travels up to the enclosing list of
//! statements or members, which skips the rest of the broken item and starts afresh: one mistake, one message.

mod creation;
mod declarations;
mod expressions;
mod functions;
mod lookahead;
mod members;
mod modifiers;
mod patterns;
mod primaries;
mod queries;
mod recovery;
mod statements;
#[cfg(test)]
mod tests;
mod types;

use rustc_hash::FxHashMap;

use crate::ast::{CompilationUnit, Ident};
use crate::lexer::{Lexed, Tok, Token, Word};
use crate::{Diagnostic, MAX_LINKS, MAX_NESTING, SourceFile, Span};

pub(crate) fn parse_file(file: &SourceFile, lexed: &Lexed) -> (CompilationUnit, Vec<Diagnostic>) {
    let mut parser = Parser {
        file,
        lexed,
        position: 0,
        context: Context::default(),
        is_probing: false,
        probed_too_deep: None,
        saw_backing_field: false,
        saw_top_level_await: false,
        saw_top_level_result: false,
        unsafe_regions: Vec::new(),
        conditionals: FxHashMap::default(),
        quiet_until: 0,
        diagnostics: Vec::new(),
    };
    let unit = parser.compilation_unit();
    match parser.probed_too_deep.filter(|_| parser.diagnostics.iter().any(Diagnostic::is_error)) {
        Some(span) => (unit, vec![crate::nested_too_deeply(span)]),
        None => (unit, parser.diagnostics),
    }
}

/// A rule could not go on, and has said why.
struct Failed;

type Parsed<T> = Result<T, Failed>;

struct Parser<'a> {
    file: &'a SourceFile,
    lexed: &'a Lexed,
    /// The index of the next token.
    position: usize,
    context: Context,
    is_probing: bool,
    /// Where looking ahead gave up for depth. The other reading that was then tried may fail for that reason alone.
    probed_too_deep: Option<Span>,
    /// Whether the property being read has used `field`.
    saw_backing_field: bool,
    saw_top_level_await: bool,
    saw_top_level_result: bool,
    unsafe_regions: Vec<Span>,
    /// For each doubtful `?` decided so far, whether it belongs to `?:`. Deciding twice would take exponential time.
    conditionals: FxHashMap<usize, bool>,
    /// Errors before this token would only echo the last one.
    quiet_until: usize,
    diagnostics: Vec<Diagnostic>,
}

/// What the enclosing constructs mean for the tokens inside them.
#[derive(Clone, Copy, Default)]
struct Context {
    depth: u32,
    /// How many operators or `else if`s lead up to here, in this chain and those around it.
    links: u32,
    /// In a top-level statement, and not in a function nested there.
    at_top_level: bool,
    /// `await` is a keyword.
    is_async: bool,
    /// `select`, `where` and the rest are keywords.
    in_query: bool,
    /// `field` is a keyword.
    in_property: bool,
    /// An enclosing construct needs a `:` after this expression.
    awaits_colon: bool,
}

impl Parser<'_> {
    fn token_at(&self, position: usize) -> &Token {
        let tokens = &self.lexed.tokens;
        &tokens[position.min(tokens.len() - 1)]
    }

    fn token(&self) -> &Token {
        self.token_at(self.position)
    }

    fn kind(&self) -> Tok {
        self.token().kind
    }

    fn peek(&self, ahead: usize) -> Tok {
        self.token_at(self.position + ahead).kind
    }

    fn word(&self, ahead: usize) -> Option<Word> {
        self.token_at(self.position + ahead).word
    }

    fn at(&self, kind: Tok) -> bool {
        self.kind() == kind
    }

    fn at_word(&self, word: Word) -> bool {
        self.token().word == Some(word)
    }

    /// How far ahead the token is that follows the brackets opening `ahead` of the position.
    fn past_brackets(&self, ahead: usize) -> usize {
        self.token_at(self.position + ahead).index as usize + 1 - self.position
    }

    fn span(&self) -> Span {
        self.token().span
    }

    fn previous_kind(&self) -> Tok {
        self.token_at(self.position.saturating_sub(1)).kind
    }

    fn previous_span(&self) -> Span {
        self.token_at(self.position.saturating_sub(1)).span
    }

    /// From `start` to the end of the last token read.
    fn since(&self, start: Span) -> Span {
        start.to(self.previous_span())
    }

    fn text(&self, span: Span) -> &str {
        &self.file.text[self.file.range(span)]
    }

    fn advance(&mut self) -> Span {
        let span = self.span();
        self.position += usize::from(!self.at(Tok::EndOfFile));
        span
    }

    fn eat(&mut self, kind: Tok) -> bool {
        let found = self.at(kind);
        self.position += usize::from(found);
        found
    }

    fn eat_word(&mut self, word: Word) -> bool {
        let found = self.at_word(word);
        self.position += usize::from(found);
        found
    }

    fn expect(&mut self, kind: Tok) -> Parsed<Span> {
        if self.at(kind) { Ok(self.advance()) } else { Err(self.missing_token(kind)) }
    }

    /// Reads `rule` if `lead` comes first.
    fn after<T>(&mut self, lead: Tok, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        if self.eat(lead) { rule(self).map(Some) } else { Ok(None) }
    }

    /// Whether the token `ahead` is an identifier that the context has not made a keyword.
    fn is_identifier(&self, ahead: usize) -> bool {
        self.peek(ahead) == Tok::Ident
            && !self.word(ahead).is_some_and(|word| {
                word == Word::Await && self.context.is_async || self.context.in_query && word.is_query_keyword()
            })
    }

    fn identifier(&mut self) -> Parsed<Ident> {
        if !self.at(Tok::Ident) {
            return Err(self.missing_identifier());
        } else if self.at_word(Word::Await) && self.context.is_async && self.previous_kind() != Tok::Dot {
            return Err(self.unexpected(4003, "is a keyword in an async function, and cannot be a name there"));
        }
        Ok(Ident { name: self.lexed.names[self.token().index as usize], span: self.advance() })
    }

    fn optional_identifier(&mut self) -> Option<Ident> {
        if self.is_identifier(0) { self.identifier().ok() } else { None }
    }

    fn eat_await(&mut self) -> bool {
        let found = self.eat_word(Word::Await);
        self.saw_top_level_await |= found && self.context.at_top_level;
        found
    }

    /// Reads `rule` in another context.
    fn within<T>(&mut self, context: Context, rule: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context, context);
        let result = rule(self);
        self.context = outer;
        result
    }

    /// Reads `rule` one level deeper.
    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.check_depth(1)?;
        crate::with_stack(|| self.within(Context { depth: self.context.depth + 1, ..self.context }, rule))
    }

    fn check_depth(&mut self, extra: u32) -> Parsed<()> {
        if self.context.depth + extra <= MAX_NESTING { Ok(()) } else { self.give_up(crate::nested_too_deeply) }
    }

    /// Reads a chain such as `a + b + c`, which is flat to the reader, though as a tree it is as deep as it is long.
    fn chain<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = self.context.links;
        let result = rule(self);
        self.context.links = outer;
        result
    }

    fn count_link(&mut self) -> Parsed<()> {
        self.context.links += 1;
        let too_long = |span| Diagnostic::error(8078, span, format!("this chain has more than {MAX_LINKS} links"));
        if self.context.links <= MAX_LINKS { Ok(()) } else { self.give_up(too_long) }
    }

    /// Reports that the input is past a limit, and nothing after that.
    #[cold]
    fn give_up(&mut self, error: fn(Span) -> Diagnostic) -> Parsed<()> {
        self.report(|parser| error(parser.span()));
        if self.is_probing {
            self.probed_too_deep = self.probed_too_deep.or(Some(self.span()));
        } else {
            self.quiet_until = usize::MAX;
        }
        Err(Failed)
    }

    /// Reads `rule` between `open` and its partner.
    fn bracketed<T>(&mut self, open: Tok, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.expect(open)?;
        let inside = self.within(Context { awaits_colon: false, ..self.context }, |parser| parser.nested(rule))?;
        self.expect(open.closer().unwrap_or(Tok::Greater))?;
        Ok(inside)
    }

    /// One or more of `item`, with commas between.
    fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(Tok::Comma) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Any number of `item` in brackets, with commas between.
    fn list<T>(&mut self, open: Tok, item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.bracketed(open, |parser| parser.list_items(open, false, item))
    }

    /// Like [`Self::list`], where a comma may also follow the last item.
    fn open_ended_list<T>(&mut self, open: Tok, item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.bracketed(open, |parser| parser.list_items(open, true, item))
    }

    fn list_items<T>(
        &mut self,
        open: Tok,
        allows_final_comma: bool,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let close = open.closer().unwrap_or(Tok::Greater);
        let mut items = Vec::new();
        if self.at(close) || self.at_end_of_list() {
            return Ok(items);
        }
        loop {
            items.push(item(self)?);
            if self.at(close) || self.at_end_of_list() {
                return Ok(items);
            }
            self.expect(Tok::Comma)?;
            if allows_final_comma && self.at(close) {
                return Ok(items);
            }
        }
    }

    /// Whether a list is plainly over, so that what it lacks is its closing bracket and not a comma.
    fn at_end_of_list(&self) -> bool {
        matches!(self.kind(), Tok::Semicolon | Tok::CloseParen | Tok::CloseBracket | Tok::CloseBrace | Tok::EndOfFile)
    }

    /// Reads `rule` if that can be done without an error; otherwise leaves everything as it was.
    fn attempt<T>(&mut self, rule: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let (position, was_probing) = (self.position, std::mem::replace(&mut self.is_probing, true));
        let result = rule(self);
        self.is_probing = was_probing;
        if result.is_none() {
            self.position = position;
        }
        result
    }

    /// Asks a question about the tokens to come, which may read them: the position is put back afterwards.
    fn probe(&mut self, question: impl FnOnce(&mut Self) -> bool) -> bool {
        let mut answer = false;
        self.attempt(|parser| {
            answer = question(parser);
            None::<()>
        });
        answer
    }
}
