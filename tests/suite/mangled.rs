//! The cases, each with one seeded mistake in it. The compiler must report errors, or make IL that the VM accepts.

use std::path::Path;
use std::{env, fs};

use fastrand::Rng;
use libtest_mimic::{Failed, Trial};

use crate::case::{Case, command};
use crate::modes::RCLR;

const DEFAULT_BATCHES: u64 = 4;
const MISTAKES_PER_BATCH: u64 = 50;

pub fn trials() -> Vec<Trial> {
    let batches = env::var("RCLR_MANGLED").map_or(DEFAULT_BATCHES, |count| count.parse().expect("a number of batches"));
    (0..batches).map(|batch| Trial::test(format!("mangled::batch_{batch}"), move || check_batch(batch))).collect()
}

fn check_batch(batch: u64) -> Result<(), Failed> {
    let mut cases = Case::all(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases"));
    cases.retain(|case| case.path.extension() == Some("cs".as_ref()));
    cases.retain(|case| ["core/", "language/", "lowering/"].iter().any(|folder| case.name.starts_with(folder)));
    let mut random = Rng::with_seed(batch);
    for _ in 0..MISTAKES_PER_BATCH {
        let case = &cases[random.usize(..cases.len())];
        let source = mangle(&fs::read_to_string(&case.path)?, &mut random);
        if let Some(fault) = fault_in_compiling(&source)? {
            return Err(format!("{fault}\nin this variation of {}:\n{source}", case.name).into());
        }
    }
    Ok(())
}

fn fault_in_compiling(source: &str) -> Result<Option<String>, Failed> {
    let output = command(RCLR).args(["il", "--release", "--stack", "-"]).write_stdin(source).output()?;
    let (listing, messages) = (String::from_utf8(output.stdout)?, String::from_utf8(output.stderr)?);
    // The listing shows the stack only for a method that has passed the VM's analysis.
    let is_unanalysed = |method: &str| method.contains("IL_0000:") && !method.contains("// [");
    Ok(match output.status.code() {
        Some(0) => listing.split(".method ").any(is_unanalysed).then(|| format!("some IL is invalid:\n{listing}")),
        Some(1) if messages.contains("error") => None,
        _ => Some(format!("{}:\n{messages}", output.status)),
    })
}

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
fn mangle(source: &str, random: &mut Rng) -> String {
    let mut tokens = tokens(source);
    let is_word = |token: &str| token.starts_with(|c: char| c.is_alphanumeric() || c == '"');
    let words: Vec<usize> = (0..tokens.len()).filter(|&at| is_word(tokens[at])).collect();
    if words.is_empty() {
        return source.to_owned();
    }
    let (any, word) = (random.usize(..tokens.len()), words[random.usize(..words.len())]);
    let other = words[random.usize(..words.len())];
    match random.usize(..16) {
        0 => tokens.truncate(any),
        1 | 2 => tokens[any] = "",
        3 | 4 => tokens[word] = "",
        5 => tokens.swap(any, word),
        6 | 7 => tokens.swap(word, other),
        8..=10 => tokens[word] = ODD_VALUES[random.usize(..ODD_VALUES.len())],
        _ => tokens[word] = tokens[other],
    }
    tokens.concat()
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
