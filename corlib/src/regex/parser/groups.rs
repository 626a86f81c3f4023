//! Everything in parentheses, and the numbering of groups.
//!
//! Unnamed groups are numbered from 1, left to right. Named ones then take the numbers that are still free.

use std::collections::BTreeMap;

use super::{Parsed, Parser, choice};
use crate::regex::error::Problem;
use crate::regex::tree::{Node, Options, Slot, Test};

/// The number and the name of each group, by slot. An unnamed group is called by its number.
pub struct Groups(pub Vec<(u32, String)>);

/// The groups met so far.
#[derive(Default)]
pub(super) struct Census {
    unnamed: u32,
    numbered: Vec<u32>,
    named: Vec<String>,
}

impl Census {
    pub fn finish(self) -> Groups {
        let mut groups: BTreeMap<_, _> =
            (0..=self.unnamed).chain(self.numbered).map(|number| (number, number.to_string())).collect();
        let mut free = self.unnamed;
        for name in self.named {
            while groups.contains_key(&free) {
                free += 1;
            }
            groups.insert(free, name);
        }
        Groups(groups.into_iter().collect())
    }
}

/// How a pattern refers to a group.
pub(super) enum GroupName {
    Number(u32),
    Word(String),
}

impl Parser<'_> {
    /// What follows a `(`. Options that are set inside a group last until its end.
    pub(super) fn group(&mut self) -> Parsed<Option<Node>> {
        let outer = self.options;
        let node = if self.is_at("?") && !self.is_at("?)") {
            self.at += 1;
            let Some(node) = self.extended_group()? else { return Ok(None) };
            node
        } else if self.has(Options::EXPLICIT_CAPTURE) {
            self.body()?
        } else {
            self.census.unnamed += 1;
            let slot = self.slot_of(&GroupName::Number(self.census.unnamed));
            Node::Capture { slot, balances: None, body: Box::new(self.body()?) }
        };
        self.options = outer;
        Ok(Some(node))
    }

    /// What follows `(?`.
    fn extended_group(&mut self) -> Parsed<Option<Node>> {
        let is_behind = self.is_at("<=") || self.is_at("<!");
        self.at += usize::from(is_behind);
        Ok(Some(match self.next() {
            Some(sign @ ('=' | '!')) => {
                Node::Look { is_behind, is_negative: sign == '!', body: Box::new(self.body()?) }
            }
            Some('>') => Node::Atomic(Box::new(self.body()?)),
            Some('<') => self.named_group('>')?,
            Some('\'') => self.named_group('\'')?,
            Some('(') => self.conditional()?,
            Some(_) => {
                self.at -= 1;
                self.inline_options();
                match self.next() {
                    Some(')') => return Ok(None),
                    Some(':') => self.body()?,
                    _ => return self.fail(Problem::InvalidGroup),
                }
            }
            None => return self.fail(Problem::InvalidGroup),
        }))
    }

    fn body(&mut self) -> Parsed<Node> {
        self.closed_branches().map(choice)
    }

    fn closed_branches(&mut self) -> Parsed<Vec<Node>> {
        let branches = self.branches()?;
        if self.eat(')') { Ok(branches) } else { self.fail(Problem::MissingClose) }
    }

    /// `imnsx-imnsx`
    fn inline_options(&mut self) {
        let mut turns_on = true;
        while let Some(letter) = self.peek() {
            match letter.to_ascii_lowercase() {
                '-' | '+' => turns_on = letter == '+',
                'i' => self.options.set(Options::IGNORE_CASE, turns_on),
                'm' => self.options.set(Options::MULTILINE, turns_on),
                'n' => self.options.set(Options::EXPLICIT_CAPTURE, turns_on),
                's' => self.options.set(Options::SINGLELINE, turns_on),
                'x' => self.options.set(Options::IGNORE_WHITESPACE, turns_on),
                _ => return,
            }
            self.at += 1;
        }
    }

    /// `name>body)`, `name-balanced>body)` or `-balanced>body)`.
    fn named_group(&mut self, close: char) -> Parsed<Node> {
        if self.peek().is_none() || self.is_at("=") || self.is_at("!") {
            self.next();
            return self.fail(Problem::InvalidGroup);
        }
        let name = self.group_name()?;
        if self.peek().is_some_and(|next| next != '-' && (next != close || name.is_none())) {
            return self.fail(Problem::InvalidGroupName);
        }
        match &name {
            Some(GroupName::Number(0)) => return self.fail(Problem::GroupZero),
            Some(GroupName::Number(number)) => self.census.numbered.push(*number),
            Some(GroupName::Word(word)) if !self.census.named.contains(word) => self.census.named.push(word.clone()),
            _ => {}
        }
        let mut balances = None;
        if self.peek_at(1).is_some() && self.eat('-') {
            let Some(balanced) = self.group_name()? else { return self.fail(Problem::InvalidGroupName) };
            balances = Some(self.defined_slot(balanced)?);
        }
        match self.peek() {
            Some(next) if next == close => self.at += 1,
            Some(_) if balances.is_some() => return self.fail(Problem::InvalidGroupName),
            _ => return self.fail(Problem::InvalidGroup),
        }
        let slot = name.and_then(|name| self.slot_of(&name));
        Ok(Node::Capture { slot, balances, body: Box::new(self.body()?) })
    }

    /// What follows `(?(`.
    fn conditional(&mut self) -> Parsed<Node> {
        let test = self.condition()?;
        let mut branches = self.closed_branches()?.into_iter();
        let [yes, no] = [(); 2].map(|()| Box::new(branches.next().unwrap_or(Node::Sequence(Vec::new()))));
        if branches.next().is_some() {
            self.fail(Problem::TooManyBranches)
        } else {
            Ok(Node::Conditional { test, yes, no })
        }
    }

    /// The name of a group, if there is such a group; or else a pattern to look ahead for.
    fn condition(&mut self) -> Parsed<Test> {
        let start = self.at;
        let name = self.group_name()?;
        let (is_closed, slot) = (self.next() == Some(')'), name.as_ref().and_then(|name| self.slot_of(name)));
        match (name, slot) {
            (_, Some(slot)) if is_closed => return Ok(Test::HasCaptured(slot)),
            (Some(GroupName::Number(number)), _) if is_closed => return self.fail(Problem::UndefinedCondition(number)),
            (Some(GroupName::Number(number)), _) => return self.fail(Problem::MalformedCondition(number)),
            _ => self.at = start - 1,
        }
        if self.is_at("(?#") {
            return self.fail(Problem::CommentCondition);
        } else if self.is_at("(?'") || self.is_at("(?<") && !self.is_at("(?<=") && !self.is_at("(?<!") {
            return self.fail(Problem::NamedCondition);
        }
        self.at = start;
        let condition = if self.is_at("?") { self.nested(Self::group)? } else { Some(self.body()?) };
        condition.map_or_else(|| self.fail(Problem::InvalidGroup), |node| Ok(Test::Matches(Box::new(node))))
    }

    pub(super) fn group_name(&mut self) -> Parsed<Option<GroupName>> {
        let number = self.number()?.map(GroupName::Number);
        Ok(number.or_else(|| Some(self.word()).filter(|word| !word.is_empty()).map(GroupName::Word)))
    }

    pub(super) fn slot_of(&self, name: &GroupName) -> Option<Slot> {
        let Some(Groups(groups)) = self.groups else { return Some(0) };
        match name {
            GroupName::Number(number) => groups.binary_search_by_key(number, |group| group.0).ok(),
            GroupName::Word(word) => groups.iter().position(|group| group.1 == *word),
        }
    }

    pub(super) fn defined_slot(&self, name: GroupName) -> Parsed<Slot> {
        match (self.slot_of(&name), name) {
            (Some(slot), _) => Ok(slot),
            (None, GroupName::Number(number)) => self.fail(Problem::UndefinedNumber(number)),
            (None, GroupName::Word(word)) => self.fail(Problem::UndefinedName(word)),
        }
    }
}
