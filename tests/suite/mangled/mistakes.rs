//! Makes one mistake in a program. The fuzzers in `fuzz/` use this too.

use std::ops::Range;

use fastrand::Rng;

/// Expressions that have no type of their own, or an awkward one.
const ODD_VALUES: [&str; 12] = [
    "null",
    "default",
    "this",
    "new()",
    "[]",
    "(1, null)",
    "(() => 1)",
    "_",
    "$\"{1}\"",
    "0",
    "1.5m",
    "Console.Beep()",
];

/// Deletes, swaps, replaces or cuts off tokens. Most mistakes are chosen to get past the parser.
pub fn mangle(source: &str, random: &mut Rng) -> String {
    let mut tokens = tokens(source);
    let is_word = |token: &str| token.starts_with(|c: char| c.is_alphanumeric() || c == '"');
    let words: Vec<usize> = (0..tokens.len()).filter(|&at| is_word(tokens[at])).collect();
    if words.is_empty() {
        return source.to_owned();
    }
    let (any, word) = (random.usize(..tokens.len()), words[random.usize(..words.len())]);
    let other = words[random.usize(..words.len())];
    let (run, other_run) = (balanced_run(&tokens, any), balanced_run(&tokens, other));
    match random.usize(..24) {
        0 => tokens.truncate(any),
        1 | 2 => tokens[any] = "",
        3 | 4 => tokens[word] = "",
        5 => tokens.swap(any, word),
        6 | 7 => tokens.swap(word, other),
        8..=10 => tokens[word] = ODD_VALUES[random.usize(..ODD_VALUES.len())],
        11..=15 => tokens[word] = tokens[other],
        16 | 17 => _ = tokens.drain(run),
        18 => _ = tokens.splice(word..=word, tokens[other_run].to_vec()),
        _ => return with_line_moved(source, random),
    }
    tokens.concat()
}

/// The token at `start`, and any brackets that it or the next one opens.
fn balanced_run(tokens: &[&str], start: usize) -> Range<usize> {
    let mut depth = 0;
    let is_last = |&at: &usize| {
        depth += i32::from("([{".contains(tokens[at])) - i32::from(")]}".contains(tokens[at]));
        depth <= 0 && tokens.get(at + 1).is_none_or(|next| !"([{".contains(next))
    };
    start..(start..tokens.len()).find(is_last).map_or(tokens.len(), |last| last + 1)
}

/// Puts a statement or a member where it was never meant to be.
fn with_line_moved(source: &str, random: &mut Rng) -> String {
    let mut lines: Vec<&str> = source.lines().collect();
    let from = random.usize(..lines.len());
    let line = if random.bool() { lines[from] } else { lines.remove(from) };
    lines.insert(random.usize(..=lines.len()), line);
    lines.join("\n")
}

/// Splits text into words, strings, runs of white space and single other characters.
fn tokens(source: &str) -> Vec<&str> {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let mut tokens = Vec::new();
    let mut rest = source;
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '"' if !tokens.ends_with(&["$"]) => rest[1..].find(['"', '\n']).map(|end| end + 2),
            _ if is_letter(first) => rest.find(|c| !is_letter(c)),
            _ if first.is_whitespace() => rest.find(|c: char| !c.is_whitespace()),
            _ => Some(first.len_utf8()),
        };
        let (token, after) = rest.split_at(length.unwrap_or(rest.len()));
        tokens.push(token);
        rest = after;
    }
    tokens
}
