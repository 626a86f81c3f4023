//! What follows a backslash, and sets in brackets.

use super::groups::GroupName;
use super::{Parsed, Parser};
use crate::regex::charset::{CharSet, Class, SetBuilder, is_word};
use crate::regex::error::Problem;
use crate::regex::tree::{Anchor, Node, Options};

impl Parser<'_> {
    /// An escape outside a set.
    pub(super) fn escape(&mut self) -> Parsed<Node> {
        if let Some(class) = self.class()? {
            let set = SetBuilder { classes: vec![class], ..SetBuilder::default() };
            return Ok(Node::Unit(set.build(false)));
        }
        let anchor = match self.peek() {
            None => return self.fail(Problem::EndingBackslash),
            Some('A') => Anchor::Start,
            Some('z') => Anchor::End,
            Some('Z') => Anchor::LastLineEnd,
            Some('G') => Anchor::SearchStart,
            Some(letter @ ('b' | 'B')) => {
                Anchor::Boundary { is_wanted: letter == 'b', is_ascii: self.has(Options::ECMA_SCRIPT) }
            }
            Some(_) => {
                let start = self.at;
                if let Some(name) = self.reference()? {
                    return Ok(Node::Reference {
                        slot: self.defined_slot(name)?,
                        ignores_case: self.has(Options::IGNORE_CASE),
                    });
                }
                self.at = start;
                let unit = self.escaped_unit()?;
                return Ok(self.literal(unit));
            }
        };
        self.at += 1;
        Ok(Node::Anchor(anchor))
    }

    /// `\1`, `\k<name>` or `\<name>`. A number above 9 that is no group's is an octal code instead.
    fn reference(&mut self) -> Parsed<Option<GroupName>> {
        if matches!(self.peek(), Some('1'..='9')) {
            let number = self.number()?.unwrap_or(0);
            let must_be_group = number <= 9 && !self.has(Options::ECMA_SCRIPT);
            return Ok(Some(GroupName::Number(number)).filter(|name| must_be_group || self.slot_of(name).is_some()));
        }
        let is_announced = self.peek_at(1).is_some() && self.eat('k');
        let close = match self.next() {
            Some('<') if self.peek().is_some() => '>',
            Some('\'') if self.peek().is_some() => '\'',
            _ if is_announced => return self.fail(Problem::MalformedReference),
            _ => return Ok(None),
        };
        Ok(self.group_name()?.filter(|_| self.eat(close)))
    }

    /// `\d`, `\P{Lu}` and the like, with whether it is the units inside the class that are meant.
    fn class(&mut self) -> Parsed<Option<(Class, bool)>> {
        let Some(letter) = self.peek().filter(|&letter| "dDsSwWpP".contains(letter)) else { return Ok(None) };
        self.at += 1;
        let class = match letter.to_ascii_lowercase() {
            'p' => self.property()?,
            other => Class::shorthand(other as u8, self.has(Options::ECMA_SCRIPT)),
        };
        Ok(Some((class, letter.is_ascii_lowercase())))
    }

    fn property(&mut self) -> Parsed<Class> {
        if self.peek_at(2).is_none() {
            return self.fail(Problem::IncompleteProperty);
        } else if self.next() != Some('{') {
            return self.fail(Problem::MalformedProperty);
        }
        let name = self.take_while(|it| it == '-' || is_word(it as u16));
        if self.next() != Some('}') {
            return self.fail(Problem::IncompleteProperty);
        }
        Class::named(&name, self.has(Options::IGNORE_CASE))
            .map_or_else(|| self.fail(Problem::UnknownProperty(name)), Ok)
    }

    /// An escape that stands for one unit. The pattern must not be at its end.
    pub(super) fn escaped_unit(&mut self) -> Parsed<u16> {
        let (unit, letter) = (self.pattern[self.at], self.peek().unwrap_or_default());
        if letter.is_digit(8) {
            return Ok(self.octal());
        }
        self.at += 1;
        Ok(match letter {
            'a' => 7,
            'b' => 8,
            't' => 9,
            'n' => 10,
            'v' => 11,
            'f' => 12,
            'r' => 13,
            'e' => 27,
            'x' => self.hexadecimal(2)?,
            'u' => self.hexadecimal(4)?,
            'c' => match self.next().map(|letter| letter.to_ascii_uppercase()) {
                Some(letter @ '@'..='_') => letter as u16 - u16::from(b'@'),
                Some(_) => return self.fail(Problem::UnrecognizedControl),
                None => return self.fail(Problem::MissingControl),
            },
            _ if is_word(unit) && !self.has(Options::ECMA_SCRIPT) => {
                return self.fail(Problem::UnrecognizedEscape(letter));
            }
            _ => unit,
        })
    }

    fn octal(&mut self) -> u16 {
        let digits = std::iter::from_fn(|| self.peek()?.to_digit(8).inspect(|_| self.at += 1));
        digits.take(3).fold(0, |code, digit| code * 8 + digit as u16) & 0xFF
    }

    fn hexadecimal(&mut self, length: usize) -> Parsed<u16> {
        let is_long_enough = self.peek_at(length - 1).is_some();
        let read = || (0..length).try_fold(0, |code, _| Some(code * 16 + self.next()?.to_digit(16)? as u16));
        is_long_enough.then(read).flatten().map_or_else(|| self.fail(Problem::BadHexDigits), Ok)
    }

    /// What follows a `[`. A `]` that comes first, and a `-` that cannot make a range, are ordinary characters.
    pub(super) fn set(&mut self) -> Parsed<CharSet> {
        let mut set = SetBuilder { is_negated: self.eat('^'), ..SetBuilder::default() };
        let may_be_empty = set.is_negated && self.has(Options::ECMA_SCRIPT);
        let start = self.at;
        while (self.at == start && !may_be_empty) || !self.eat(']') {
            if self.at > start && self.is_at("-[") {
                self.at += 2;
                set.excluded = Some(Box::new(self.nested(Self::set)?));
                if self.peek().is_some_and(|next| next != ']') {
                    return self.fail(Problem::ExclusionNotLast);
                }
            } else {
                self.set_item(&mut set)?;
            }
        }
        Ok(set.build(self.has(Options::IGNORE_CASE)))
    }

    fn set_item(&mut self, set: &mut SetBuilder) -> Parsed<()> {
        if self.eat('\\') {
            if let Some(class) = self.class()? {
                set.classes.push(class);
                return Ok(());
            }
            self.at -= 1;
        }
        let first = self.set_unit()?;
        let is_range = self.is_at("-") && !matches!(self.peek_at(1), None | Some(']' | '['));
        self.at += usize::from(is_range);
        let last = if is_range { self.set_unit()? } else { first };
        if first > last {
            return self.fail(Problem::ReversedRange);
        }
        set.ranges.push(first..=last);
        Ok(())
    }

    fn set_unit(&mut self) -> Parsed<u16> {
        match (self.peek(), self.peek_at(1)) {
            (Some('\\'), Some(letter)) if "dDsSwWpP".contains(letter) => {
                self.at += 2;
                self.fail(Problem::ClassInRange(letter))
            }
            (Some('\\'), Some(_)) => {
                self.at += 1;
                self.escaped_unit()
            }
            _ => self.next_unit().map_or_else(|| self.fail(Problem::UnterminatedSet), Ok),
        }
    }
}
