//! C# text in, a syntax tree out. This crate knows nothing of types or symbols.
//!
//! ```text
//! bytes ─ SourceMap ─ text ─ lexer and preprocessor ─ tokens ─ parser ─ ast
//! ```
//!
//! It also holds what every later stage shares: [`Name`], [`Span`] and [`Diagnostic`].
#![forbid(unsafe_code)]

pub mod ast;
mod diagnostic;
mod directives;
mod name;
mod source;

pub use diagnostic::{Code, Diagnostic, Severity};
pub use name::Name;
pub use source::{FileId, Location, SourceFile, SourceMap, Span};

/// What the caller decides before a file is read.
#[derive(Clone, Debug, Default)]
pub struct ParseOptions {
    /// The preprocessor symbols that are defined at the top of every file.
    pub symbols: Vec<Name>,
}

/// Runs `work`, on a fresh stack segment if little of this one is left.
///
/// A sum of 10,000 terms is a tree 10,000 levels deep, so whatever recurses over expressions or statements does so
/// through this.
#[inline]
pub fn with_stack<R>(work: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(256 * 1024, 4 * 1024 * 1024, work)
}

/// Parses one file. There is always a tree; where the diagnostics hold an error, parts of it may be missing.
pub fn parse(sources: &SourceMap, file: FileId, _options: &ParseOptions) -> (ast::CompilationUnit, Vec<Diagnostic>) {
    let source = sources.file(file);
    let unit = ast::CompilationUnit {
        file,
        span: source.span(),
        body: ast::NamespaceBody::default(),
        attributes: Vec::new(),
        statements: Vec::new(),
        directives: Vec::new(),
    };
    (unit, vec![source.encoding_error().unwrap_or_else(|| Diagnostic::unsupported(source.span(), "parsing"))])
}
