//! Reads a pattern, by recursive descent.
//!
//! It is read twice. What `\12` or `(?(x)...)` means depends on which groups exist, and a group may come later than its
//! use; so the first reading only finds the groups, and takes every reference on trust.

mod escapes;
mod groups;

use groups::Census;
pub use groups::Groups;

use super::charset::{SetBuilder, is_word};
use super::error::{ParseError, Problem};
use super::tree::{Anchor, Count, Node, Options, UNBOUNDED};

/// Parsing and compiling recurse, so nesting is limited.
pub const MAX_DEPTH: usize = 1000;

type Parsed<T> = Result<T, ParseError>;

pub fn parse(pattern: &[u16], options: Options) -> Parsed<(Node, Groups)> {
    let mut first = Parser::new(pattern, options, None);
    first.whole()?;
    let groups = first.census.finish();
    Ok((Parser::new(pattern, options, Some(&groups)).whole()?, groups))
}

/// `Regex.Unescape`
pub fn unescape(text: &[u16]) -> Parsed<Vec<u16>> {
    let (mut parser, mut plain) = (Parser::new(text, Options::empty(), None), Vec::new());
    while let Some(unit) = parser.next_unit() {
        if unit != u16::from(b'\\') {
            plain.push(unit);
        } else if parser.peek().is_some() {
            plain.push(parser.escaped_unit()?);
        }
    }
    Ok(plain)
}

struct Parser<'a> {
    pattern: &'a [u16],
    at: usize,
    options: Options,
    depth: usize,
    census: Census,
    /// Known in the second reading.
    groups: Option<&'a Groups>,
}

impl<'a> Parser<'a> {
    fn new(pattern: &'a [u16], options: Options, groups: Option<&'a Groups>) -> Self {
        Self { pattern, at: 0, options, depth: 0, census: Census::default(), groups }
    }

    fn whole(&mut self) -> Parsed<Node> {
        let branches = self.branches()?;
        if self.eat(')') { self.fail(Problem::MissingOpen) } else { Ok(choice(branches)) }
    }

    /// `a|b|c`, up to a `)` or the end.
    fn branches(&mut self) -> Parsed<Vec<Node>> {
        let mut branches = vec![self.sequence()?];
        while self.eat('|') {
            branches.push(self.sequence()?);
        }
        Ok(branches)
    }

    fn sequence(&mut self) -> Parsed<Node> {
        let (mut parts, mut follows_quantifier) = (Vec::new(), false);
        loop {
            self.skip_comments()?;
            let Some(next) = self.peek().filter(|next| !matches!(next, '|' | ')')) else { break };
            if self.is_at_quantifier() {
                self.at += 1;
                return self.fail(if follows_quantifier {
                    Problem::NestedQuantifier(next)
                } else {
                    Problem::QuantifierAfterNothing(next)
                });
            }
            follows_quantifier = false;
            let Some(atom) = self.atom(next)? else { continue };
            self.skip_comments()?;
            follows_quantifier = self.is_at_quantifier();
            parts.push(if follows_quantifier {
                Node::Repeat { body: Box::new(atom), count: self.quantifier()? }
            } else {
                atom
            });
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { Node::Sequence(parts) })
    }

    /// Gives nothing for `(?i)` and its like.
    fn atom(&mut self, next: char) -> Parsed<Option<Node>> {
        let unit = self.pattern[self.at];
        self.at += 1;
        let is_multiline = self.has(Options::MULTILINE);
        Ok(Some(match next {
            '(' => return self.nested(Self::group),
            '[' => Node::Unit(self.nested(Self::set)?),
            '\\' => self.escape()?,
            '^' => Node::Anchor(if is_multiline { Anchor::LineStart } else { Anchor::Start }),
            '$' => Node::Anchor(if is_multiline { Anchor::LineEnd } else { Anchor::LastLineEnd }),
            '.' => {
                let ranges = if self.has(Options::SINGLELINE) { Vec::new() } else { vec![10..=10] };
                Node::Unit(SetBuilder { ranges, is_negated: true, ..SetBuilder::default() }.build(false))
            }
            _ => self.literal(unit),
        }))
    }

    fn literal(&self, unit: u16) -> Node {
        Node::Unit(
            SetBuilder { ranges: vec![unit..=unit], ..SetBuilder::default() }.build(self.has(Options::IGNORE_CASE)),
        )
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_DEPTH {
            return self.fail(Problem::TooDeep);
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// A `{` that does not begin `{n}`, `{n,}` or `{n,m}` is an ordinary character.
    fn is_at_quantifier(&self) -> bool {
        let after_digits = |from: usize| {
            (from..).find(|&ahead| !self.peek_at(ahead).is_some_and(|it| it.is_ascii_digit())).unwrap_or(from)
        };
        match self.peek() {
            Some('{') => {
                let end = after_digits(1);
                end > 1
                    && self.peek_at(if self.peek_at(end) == Some(',') { after_digits(end + 1) } else { end })
                        == Some('}')
            }
            next => matches!(next, Some('*' | '+' | '?')),
        }
    }

    fn quantifier(&mut self) -> Parsed<Count> {
        let (min, max) = match self.next() {
            Some('*') => (0, UNBOUNDED),
            Some('+') => (1, UNBOUNDED),
            Some('?') => (0, 1),
            _ => {
                let min = self.number()?.unwrap_or(0);
                let max = if self.eat(',') { self.number()?.unwrap_or(UNBOUNDED) } else { min };
                self.at += 1;
                (min, max)
            }
        };
        self.skip_comments()?;
        let is_lazy = self.eat('?');
        if min > max { self.fail(Problem::ReversedQuantifier) } else { Ok(Count { min, max, is_lazy }) }
    }

    /// Skips `(?#...)`, and with the option `x` also white space and `# ...`.
    fn skip_comments(&mut self) -> Parsed<()> {
        loop {
            let is_spaced = self.has(Options::IGNORE_WHITESPACE);
            match self.peek() {
                Some('\t' | '\n' | '\x0C' | '\r' | ' ') if is_spaced => self.at += 1,
                Some('#') if is_spaced => _ = self.take_while(|it| it != '\n'),
                _ if self.is_at("(?#") => {
                    self.take_while(|it| it != ')');
                    if !self.eat(')') {
                        return self.fail(Problem::UnterminatedComment);
                    }
                }
                _ => return Ok(()),
            }
        }
    }

    fn number(&mut self) -> Parsed<Option<u32>> {
        let mut number = None;
        while let Some(digit) = self.peek().and_then(|next| next.to_digit(10)) {
            self.at += 1;
            match i32::try_from(u64::from(number.unwrap_or(0)) * 10 + u64::from(digit)) {
                Ok(longer) => number = Some(longer as u32),
                Err(_) => return self.fail(Problem::NumberTooLarge),
            }
        }
        Ok(number)
    }

    fn word(&mut self) -> String {
        self.take_while(|it| is_word(it as u16))
    }

    fn take_while(&mut self, test: impl Fn(char) -> bool) -> String {
        std::iter::from_fn(|| self.peek().filter(|&it| test(it)).inspect(|_| self.at += 1)).collect()
    }

    fn has(&self, option: Options) -> bool {
        self.options.contains(option)
    }

    /// A surrogate shows as U+FFFD, which has no special meaning either.
    fn peek_at(&self, ahead: usize) -> Option<char> {
        Some(char::from_u32((*self.pattern.get(self.at + ahead)?).into()).unwrap_or(char::REPLACEMENT_CHARACTER))
    }

    fn peek(&self) -> Option<char> {
        self.peek_at(0)
    }

    fn is_at(&self, text: &str) -> bool {
        text.chars().enumerate().all(|(ahead, wanted)| self.peek_at(ahead) == Some(wanted))
    }

    fn next(&mut self) -> Option<char> {
        self.peek().inspect(|_| self.at += 1)
    }

    fn next_unit(&mut self) -> Option<u16> {
        self.pattern.get(self.at).copied().inspect(|_| self.at += 1)
    }

    fn eat(&mut self, wanted: char) -> bool {
        self.peek() == Some(wanted) && self.next().is_some()
    }

    fn fail<T>(&self, problem: Problem) -> Parsed<T> {
        Err(ParseError { problem, offset: self.at })
    }
}

fn choice(mut branches: Vec<Node>) -> Node {
    if branches.len() == 1 { branches.remove(0) } else { Node::Choice(branches) }
}
