//! Regular expressions, as .NET has them: over UTF-16, with every capture of a group kept, with balancing groups and
//! lookbehind of any length.
//!
//! ```text
//! pattern ─ parser ─ tree ─ program ─ machine ─ captures
//! ```
//!
//! The C# class `Regex` builds matches, replacements and splits on one operation: find the next match.

mod charset;
mod error;
mod machine;
mod parser;
mod program;
mod tree;

use std::cell::RefCell;
use std::time::{Duration, Instant};

use rclr_vm::{Array, ByRef, Native, Result, Span, Str, Thread, natives};

use crate::arrays::{new_array_of, new_string_array};
use error::ParseError;
use machine::{Abandoned, Memory, Search};
use parser::Groups;
use program::Program;
use tree::{Anchor, Node, Options, Test};

pub static NATIVES: &[Native] = natives! {
    "System.Text.RegularExpressions.Engine::Compile" => compile,
    "System.Text.RegularExpressions.Engine::Free" => free,
    "System.Text.RegularExpressions.Engine::GroupNumbers" => group_numbers,
    "System.Text.RegularExpressions.Engine::GroupNames" => group_names,
    "System.Text.RegularExpressions.Engine::BacktrackingConstruct" => |it: *const Compiled| {
        borrow(it).backtracking_construct.map(String::from)
    },
    "System.Text.RegularExpressions.Engine::Locate" => locate,
    "System.Text.RegularExpressions.Engine::LastCaptures" => last_captures,
    "System.Text.RegularExpressions.Engine::Unescape" => unescape,
};

thread_local! {
    static MEMORY: RefCell<Memory> = RefCell::default();
}

/// A compiled pattern. Its `Engine` holds it by a raw pointer, and frees it when it is finalized.
struct Compiled {
    program: Program,
    groups: Groups,
    /// How .NET names the first construct that `NonBacktracking` would not allow.
    backtracking_construct: Option<&'static str>,
}

impl Compiled {
    fn new(pattern: &[u16], options: Options) -> std::result::Result<Compiled, ParseError> {
        let (tree, groups) = parser::parse(pattern, options)?;
        let backtracking_construct = tree.find(&backtracking_construct);
        Ok(Compiled { program: Program::compile(tree, groups.0.len(), options), groups, backtracking_construct })
    }
}

fn backtracking_construct(node: &Node) -> Option<&'static str> {
    Some(match node {
        Node::Reference { .. } => r"backreference (\ number)",
        Node::Look { is_negative: false, .. } => "positive lookahead (?= pattern) or positive lookbehind (?<= pattern)",
        Node::Look { .. } => "negative lookahead (?! pattern) or negative lookbehind (?<! pattern)",
        Node::Atomic(_) => "atomic subexpressions (?> pattern)",
        Node::Anchor(Anchor::SearchStart) => r"contiguous matches (\G)",
        Node::Capture { balances: Some(_), .. } => {
            "balancing group (?<name1-name2>subexpression) or (?'name1-name2' subexpression)"
        }
        Node::Conditional { test: Test::Matches(_), .. } => {
            "test conditional (?( test-pattern ) yes-pattern | no-pattern )"
        }
        Node::Conditional { .. } => {
            "captured group conditional (?( name ) yes-pattern | no-pattern ) or (?( number ) yes-pattern| no-pattern )"
        }
        _ => return None,
    })
}

/// The last three parameters of a native that parses: a `RegexParseError`, an offset and a message.
type Report = (ByRef<i32>, ByRef<i32>, ByRef<Option<Str>>);

fn or_report<T>(
    t: &Thread,
    parsed: std::result::Result<T, ParseError>,
    (code, offset, message): Report,
) -> Result<Option<T>> {
    if let Err(error) = &parsed {
        let (number, text) = error.problem.describe();
        code.set(number);
        offset.set(error.offset as i32);
        message.set(Some(t.new_string(&text)?));
    }
    Ok(parsed.ok())
}

fn compile(
    t: &Thread,
    pattern: Str,
    options: i32,
    code: ByRef<i32>,
    offset: ByRef<i32>,
    message: ByRef<Option<Str>>,
) -> Result<*mut Compiled> {
    let compiled =
        or_report(t, Compiled::new(pattern.chars(), Options::from_bits_truncate(options)), (code, offset, message))?;
    Ok(compiled.map_or(std::ptr::null_mut(), |compiled| Box::into_raw(Box::new(compiled))))
}

fn unescape(
    t: &Thread,
    text: Str,
    code: ByRef<i32>,
    offset: ByRef<i32>,
    message: ByRef<Option<Str>>,
) -> Result<Option<Str>> {
    or_report(t, parser::unescape(text.chars()), (code, offset, message))?.map(|it| t.new_string_utf16(&it)).transpose()
}

fn borrow<'a>(compiled: *const Compiled) -> &'a Compiled {
    // SAFETY: `Engine` passes only what `compile` gave it, and keeps itself from being finalized during the call.
    unsafe { &*compiled }
}

fn free(compiled: *mut Compiled) {
    // SAFETY: the finalizer passes what `compile` gave it, once, and then forgets it.
    drop(unsafe { Box::from_raw(compiled) });
}

fn group_numbers(t: &Thread, compiled: *const Compiled) -> Result<Array<i32>> {
    new_array_of(t, &borrow(compiled).groups.0.iter().map(|group| group.0 as i32).collect::<Vec<_>>())
}

fn group_names(t: &Thread, compiled: *const Compiled) -> Result<Array<Option<Str>>> {
    new_string_array(t, &borrow(compiled).groups.0.iter().map(|group| &group.1).collect::<Vec<_>>())
}

/// The index of the first match from `start` on; -1 if there is none, and -2 if time runs out.
fn locate(
    compiled: *const Compiled,
    text: Span<u16>,
    origin: u32,
    start: u32,
    milliseconds: i32,
    length: ByRef<i32>,
) -> i32 {
    let deadline = u64::try_from(milliseconds).ok().map(|limit| Instant::now() + Duration::from_millis(limit));
    MEMORY.with_borrow_mut(|memory| {
        let (program, text) = (&borrow(compiled).program, text.as_slice());
        match (Search { program, text, origin: origin as usize, deadline, memory, steps: 0 }).find(start as usize) {
            Ok(true) => {
                length.set(memory.captures[0][0].len() as i32);
                memory.captures[0][0].start as i32
            }
            Ok(false) => -1,
            Err(Abandoned::TimedOut) => -2,
            Err(Abandoned::OutOfMemory) => {
                *memory = Memory::default();
                -3
            }
        }
    })
}

/// What this thread's latest match captured. The array begins with where each group's part of it starts, and where
/// the last ends; each part is the index and the length of one capture after another.
fn last_captures(t: &Thread, text_offset: i32) -> Result<Array<i32>> {
    let table = MEMORY.with_borrow(|memory| {
        let mut table = vec![memory.captures.len() as i32 + 1];
        for (slot, captures) in memory.captures.iter().enumerate() {
            table.push(table[slot] + 2 * captures.len() as i32);
        }
        table.extend(memory.captures.iter().flatten().flat_map(|it| [it.start as i32 + text_offset, it.len() as i32]));
        table
    });
    new_array_of(t, &table)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn units(text: &str) -> Vec<u16> {
        text.encode_utf16().collect()
    }

    /// Every capture of each group.
    fn captures(pattern: &str, options: Options, text: &str) -> Option<Vec<Vec<String>>> {
        let program = &Compiled::new(&units(pattern), options).unwrap().program;
        let memory = &mut Memory::default();
        let is_found =
            Search { program, text: &units(text), origin: 0, deadline: None, memory, steps: 0 }.find(0).unwrap();
        is_found.then(|| {
            memory.captures.iter().map(|it| it.iter().map(|range| text[range.clone()].into()).collect()).collect()
        })
    }

    #[test]
    fn backtracking_takes_captures_back() {
        assert_eq!(captures(r"(\w)+c", Options::empty(), "-abc").unwrap(), [vec!["abc"], vec!["a", "b"]]);
    }

    #[test]
    fn a_long_match_needs_no_native_stack() {
        let text = "ab".repeat(500_000);
        assert_eq!(captures("(?:a|b)*$", Options::empty(), &text).unwrap(), [[text]]);
    }

    #[test]
    fn non_backtracking_is_not_exponential() {
        assert_eq!(captures("^(a|aa|a+)+$", Options::NON_BACKTRACKING, &format!("{}!", "a".repeat(200))), None);
    }

    #[test]
    fn no_short_pattern_makes_the_engine_panic() {
        let symbols = units(r"a1()[]{}\?*|<>-^,k");
        let mut seed = 1u64;
        for _ in 0..30_000 {
            let mut next = || {
                seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
                symbols[(seed >> 33) as usize % symbols.len()]
            };
            let pattern: Vec<_> = std::iter::repeat_with(&mut next).take(7).collect();
            match Compiled::new(&pattern, Options::empty()) {
                Ok(_) => _ = captures(&String::from_utf16_lossy(&pattern), Options::empty(), "a1-a,k"),
                Err(error) => assert!(error.offset <= pattern.len()),
            }
        }
    }
}
