//! Splits IL text into words, numbers, quoted text and punctuation.

use std::ops::Range;

use rclr_loader::pdb::Position;
use rustc_hash::FxHashMap;

use super::{Result, SyntaxError};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// A name, a keyword, a directive or an instruction. It may hold dots.
    Word,
    /// Whatever starts as a number does. Only its place tells whether `1E5` is a real or part of a list of bytes.
    Number,
    QuotedName,
    String,
    Punctuation,
    End,
}

#[derive(Debug, Clone)]
pub(super) struct Lexeme {
    pub kind: Kind,
    pub place: Range<usize>,
    pub position: Position,
}

pub(super) fn lex(text: &str) -> Result<Vec<Lexeme>> {
    expand_macros(text, lex_range(text, 0..text.len())?)
}

fn lex_range(text: &str, range: Range<usize>) -> Result<Vec<Lexeme>> {
    let mut lexemes = Vec::new();
    let mut position = Position { line: 1, column: 1 };
    let mut start = range.start;
    while start < range.end {
        let rest = &text[start..range.end];
        let unclosed = |what| SyntaxError {
            place: start..start + 1,
            message: format!("this {what} never ends"),
            is_unsupported: false,
        };
        let (kind, length) = match rest.as_bytes() {
            [b'/', b'/', ..] => (None, rest.find(['\r', '\n']).unwrap_or(rest.len())),
            [b'/', b'*', ..] => (None, rest[2..].find("*/").ok_or_else(|| unclosed("comment"))? + 4),
            [b'"', ..] => (Some(Kind::String), quoted_length(rest).ok_or_else(|| unclosed("string"))?),
            [b'\'', ..] => (Some(Kind::QuotedName), quoted_length(rest).ok_or_else(|| unclosed("quoted name"))?),
            [b'.', b'.', b'.', ..] => (Some(Kind::Punctuation), 3),
            [b':', b':', ..] | [b'!', b'!', ..] => (Some(Kind::Punctuation), 2),
            [b'0'..=b'9', ..] | [b'-' | b'.', b'0'..=b'9', ..] | [b'-', b'.', b'0'..=b'9', ..] => {
                (Some(Kind::Number), number_length(rest))
            }
            _ => match rest.chars().next().unwrap_or_default() {
                first if first.is_whitespace() => (None, first.len_utf8()),
                first if is_word_part(first) => {
                    (Some(Kind::Word), rest.find(|c| !is_word_part(c)).unwrap_or(rest.len()))
                }
                first => (Some(Kind::Punctuation), first.len_utf8()),
            },
        };
        lexemes.extend(kind.map(|kind| Lexeme { kind, place: start..start + length, position }));
        for (index, character) in rest[..length].char_indices() {
            let ends_line = character == '\n' || (character == '\r' && !rest[index..].starts_with("\r\n"));
            let Position { line, column } = position;
            position =
                if ends_line { Position { line: line + 1, column: 1 } } else { Position { line, column: column + 1 } };
        }
        start += length;
    }
    lexemes.push(Lexeme { kind: Kind::End, place: start..start, position });
    Ok(lexemes)
}

fn is_word_part(character: char) -> bool {
    character.is_alphanumeric() || "._$@`?#".contains(character)
}

fn quoted_length(rest: &str) -> Option<usize> {
    let bytes = rest.as_bytes();
    let mut index = 1;
    while *bytes.get(index).filter(|&&byte| byte != b'\n')? != bytes[0] {
        index += match &bytes[index..] {
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', ..] => 2,
            _ => 1,
        };
    }
    Some(index + 1)
}

fn number_length(rest: &str) -> usize {
    let bytes = rest.as_bytes();
    let continues = |&index: &usize| match bytes[index] {
        b'.' => !rest[index..].starts_with("..."),
        b'+' | b'-' => bytes[index - 1].eq_ignore_ascii_case(&b'e'),
        byte => byte.is_ascii_alphanumeric(),
    };
    1 + (1..bytes.len()).take_while(continues).count()
}

/// Applies `#define NAME "text"`, `#undef`, and `#ifdef` or `#ifndef` with `#else` and `#endif`.
fn expand_macros(text: &str, lexemes: Vec<Lexeme>) -> Result<Vec<Lexeme>> {
    const MAX_EXPANSION: usize = 4_000_000;
    let limit = lexemes.len() + MAX_EXPANSION;
    let mut macros = FxHashMap::<&str, Vec<Lexeme>>::default();
    let mut conditions = Vec::<bool>::new();
    let mut expanded = Vec::with_capacity(lexemes.len());
    let mut rest = lexemes.into_iter().peekable();
    while let Some(lexeme) = rest.next() {
        let word = &text[lexeme.place.clone()];
        let mut name = || rest.next_if(|next| next.kind == Kind::Word).map_or("", |name| &text[name.place]);
        match word {
            "#ifdef" | "#ifndef" => conditions.push(macros.contains_key(name()) == (word == "#ifdef")),
            "#else" => conditions.iter_mut().rev().take(1).for_each(|holds| *holds = !*holds),
            "#endif" => _ = conditions.pop(),
            _ if conditions.contains(&false) && lexeme.kind != Kind::End => {}
            "#undef" => _ = macros.remove(name()),
            "#define" => {
                let name = name();
                let body =
                    rest.next_if(|next| next.kind == Kind::String).map(|body| body.place.start + 1..body.place.end - 1);
                let mut body = lex_range(text, body.unwrap_or_default())?;
                body.pop();
                macros.insert(name, body);
            }
            _ => match macros.get(word) {
                Some(body) if expanded.len() + body.len() > limit => {
                    let message = format!("macros add more than {MAX_EXPANSION} words to the text");
                    return Err(SyntaxError { place: lexeme.place, message, is_unsupported: false });
                }
                Some(body) => {
                    expanded.extend(body.iter().map(|each| Lexeme { position: lexeme.position, ..each.clone() }))
                }
                None => expanded.push(lexeme),
            },
        }
    }
    Ok(expanded)
}
