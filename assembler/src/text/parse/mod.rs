//! Assembles IL text.
//!
//! Anything may be used before it is declared, so the text is read three times, each more closely than the last:
//!
//! 1. `classes` finds the name of every class, which is enough to read any signature;
//! 2. `declarations` reads classes, fields and method headers, which is enough to resolve any operand;
//! 3. `writer` goes through those in the order of their rows, and has `bodies` read each method's code.

mod attributes;
mod bodies;
mod classes;
mod cursor;
mod declarations;
mod instructions;
mod lexer;
mod literals;
mod signatures;
mod writer;

use std::ops::Range;

use rclr_loader::Token;
use rustc_hash::FxHashMap;

use self::declarations::Class;
use self::lexer::Lexeme;
use crate::{AssemblyBuilder, PdbBuilder};

/// The first thing that is wrong with some IL text.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct SyntaxError {
    /// Byte offsets into the text.
    pub place: Range<usize>,
    pub message: String,
    /// Whether the text is valid, but uses something that rclr does not have.
    pub is_unsupported: bool,
}

type Result<T> = std::result::Result<T, SyntaxError>;

struct Parser<'t> {
    text: &'t str,
    lexemes: Vec<Lexeme>,
    position: usize,
    /// How many types or blocks the cursor is within.
    nesting: u32,
    assembly: AssemblyBuilder,
    /// The name in the `.assembly` directive.
    declared_name: String,
    symbols: PdbBuilder,
    document: Token,
    /// By `TypeDef` row, from the first.
    classes: Vec<Class>,
    /// By enclosing class and dotted name.
    class_rows: FxHashMap<(Option<Token>, String), Token>,
    /// By owner, name and signature.
    member_rows: FxHashMap<(Token, String, Vec<u8>), Token>,
    /// The content of all `.data` directives, and where each label falls in it.
    data: Vec<u8>,
    data_labels: FxHashMap<String, u32>,
    /// The type parameters in scope: the class's, and the method's.
    generic_names: [Vec<String>; 2],
}

/// Gives a PE image, and a PDB that maps each instruction to its line of the text at `path`.
pub fn assemble(path: &str, assembly_name: &str, text: &str) -> Result<(Vec<u8>, Vec<u8>)> {
    let mut symbols = PdbBuilder::default();
    let mut parser = Parser {
        text,
        lexemes: lexer::lex(text)?,
        position: 0,
        nesting: 0,
        assembly: AssemblyBuilder::new(assembly_name, [0; 4]),
        declared_name: String::new(),
        document: symbols.document(path),
        symbols,
        classes: Vec::new(),
        class_rows: FxHashMap::default(),
        member_rows: FxHashMap::default(),
        data: Vec::new(),
        data_labels: FxHashMap::default(),
        generic_names: Default::default(),
    };
    parser.find_classes()?;
    parser.position = 0;
    let assembly_attributes = parser.declarations()?;
    parser.write(&assembly_attributes)?;
    Ok(parser.assembly.finish(parser.symbols))
}
