//! C# text in, a syntax tree out. This crate knows nothing of types or symbols.
//!
//! ```text
//! bytes ─ SourceMap ─ text ─ lexer and preprocessor ─ tokens ─ parser ─ ast
//! ```
//!
//! Any bytes give a tree: after an error the parser skips to the next statement or member. Every node has the span of
//! its text. The crate also holds what every later stage shares: [`Name`], [`Span`] and [`Diagnostic`].
#![forbid(unsafe_code)]

pub mod ast;
mod diagnostic;
mod directives;
mod lexer;
mod name;
mod parser;
mod render;
mod source;
mod stack;

pub use diagnostic::{Code, Diagnostic, Severity};
pub use name::Name;
pub use render::{Format, render};
pub use source::{FileId, Location, SourceFile, SourceMap, Span};
pub use stack::{with_stack, with_stack_for_source};

/// What the caller decides before a file is read.
#[derive(Clone, Debug, Default)]
pub struct ParseOptions {
    /// The preprocessor symbols that are defined at the top of every file.
    pub symbols: Vec<Name>,
}

/// How deeply brackets, blocks, types and prefix operators may nest.
pub const MAX_NESTING: u32 = 1000;
/// How long a flat chain such as `a + b + c` may be.
const MAX_LINKS: u32 = 100_000;

/// Parses one file. There is always a tree; where the diagnostics hold an error, parts of it may be missing.
pub fn parse(sources: &SourceMap, file: FileId, options: &ParseOptions) -> (ast::CompilationUnit, Vec<Diagnostic>) {
    let file = sources.file(file);
    let mut lexed = lexer::lex(file, options);
    file.directives.get_or_init(|| std::mem::take(&mut lexed.directives));
    let (unit, mut diagnostics) = parser::parse_file(file, &lexed);
    if let Some(error) = file.encoding_error() {
        return (unit, vec![error]);
    }
    // From the line of a broken token on, the parser has only seen guesses.
    if let Some(broken) = lexed.diagnostics.iter().filter(|found| found.is_error()).map(|found| found.span.start).min()
    {
        let line = file.location(broken).line;
        diagnostics.retain(|found| file.location(found.span.start).line < line);
    }
    diagnostics.append(&mut lexed.diagnostics);
    diagnostics.retain(|found| !sources.is_suppressed(found));
    diagnostics.sort_by_key(|found| found.span.start);
    (unit, diagnostics)
}

const TOO_DEEP: Code = Code::Cs(8078);

fn nested_too_deeply(span: Span) -> Diagnostic {
    Diagnostic::new(TOO_DEEP, Severity::Error, span, format!("this is nested more than {MAX_NESTING} levels deep"))
        .with_hint("move some of it into a variable or a method of its own")
}

/// Whether `word` is reserved, so that an identifier with this spelling needs an `@`.
pub fn is_keyword(word: &str) -> bool {
    lexer::Tok::from_spelling(word).is_some_and(lexer::Tok::is_keyword)
}
