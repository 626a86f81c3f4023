//! Portable PDBs: the file beside an assembly that maps its IL back to source lines and names its locals.
//!
//! The format is that of metadata, with tables of its own.

use std::ops::Range;

use crate::error::{Result, malformed};
use crate::{Metadata, Reader, Table, Token};

const FIRST_VARIABLE_COLUMN: usize = 2;
/// Longer than any system's paths. A name may repeat one large part many times, and so dwarf its file.
const MAX_NAME_LENGTH: usize = 1 << 17;

pub struct Pdb<'a> {
    metadata: Metadata<'a>,
}

/// A line and a column, both counted from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// The IL from `offset` to the next point came from this source.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SequencePoint {
    pub offset: u32,
    pub document: Token,
    /// `None` for code that the compiler invented.
    pub source: Option<Range<Position>>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NamedLocal<'a> {
    pub slot: u16,
    pub name: &'a str,
    /// The IL offsets at which the name is in scope.
    pub scope: Range<u32>,
}

impl<'a> Pdb<'a> {
    pub fn parse(file: &'a [u8]) -> Result<Self> {
        let metadata = Metadata::parse(file)?;
        if metadata.pdb_id.is_none() {
            return malformed("it is not a portable PDB");
        }
        Ok(Self { metadata })
    }

    pub fn document_names(&self) -> impl Iterator<Item = String> {
        self.metadata.tokens(Table::Document).flat_map(|document| self.document_name(document))
    }

    /// A path is stored as a separator and a list of parts, which documents share.
    pub fn document_name(&self, document: Token) -> Result<String> {
        let mut reader = Reader::new(self.metadata.document(document).name, "document name");
        let separator = [reader.u8()?];
        let mut parts = Vec::new();
        while !reader.is_empty() {
            parts.push(self.metadata.blob(reader.compressed()?).unwrap_or_default());
        }
        if parts.iter().map(|part| part.len()).sum::<usize>() > MAX_NAME_LENGTH {
            return malformed("the name of a document is too long");
        }
        let separator = if separator == [0] { &[][..] } else { &separator };
        Ok(String::from_utf8_lossy(&parts.join(separator)).into_owned())
    }

    /// The points of a `MethodDef`, in order of offset. Each is stored as its difference from the one before.
    pub fn sequence_points(&self, method: Token) -> Result<Vec<SequencePoint>> {
        let row = self.metadata.method_debug_information(method);
        let mut reader = Reader::new(row.sequence_points, "list of sequence points");
        let mut points = Vec::<SequencePoint>::new();
        if reader.is_empty() {
            return Ok(points);
        }
        let _locals = reader.compressed()?;
        let read_document = |reader: &mut Reader<'_>| reader.compressed().map(|row| Token::new(Table::Document, row));
        let mut document = if row.document.is_nil() { read_document(&mut reader)? } else { row.document };
        let mut previous_start = None;
        while !reader.is_empty() {
            let distance = reader.compressed()?;
            if distance == 0 && !points.is_empty() {
                document = read_document(&mut reader)?;
                continue;
            }
            let offset = points.last().map_or(0, |last| last.offset).saturating_add(distance);
            let source = read_source(&mut reader, previous_start)?;
            previous_start = source.as_ref().map(|range| range.start).or(previous_start);
            points.push(SequencePoint { offset, document, source });
        }
        Ok(points)
    }

    /// The document and position of the last visible point at or before an offset.
    pub fn locate(&self, method: Token, offset: u32) -> Option<(Token, Position)> {
        let points = self.sequence_points(method).ok()?;
        let mut earlier = points.into_iter().rev().filter(|point| point.offset <= offset);
        earlier.find_map(|point| Some((point.document, point.source?.start)))
    }

    pub fn locals(&self, method: Token) -> Vec<NamedLocal<'a>> {
        let metadata = &self.metadata;
        let locals_of = |scope: Token| {
            let row = metadata.local_scope(scope);
            let variables = metadata.run(Table::LocalScope, scope.row(), FIRST_VARIABLE_COLUMN, Table::LocalVariable);
            variables.map(|variable| metadata.local_variable(variable)).map(move |variable| NamedLocal {
                slot: variable.slot,
                name: variable.name,
                scope: row.start..row.start.saturating_add(row.length),
            })
        };
        // In a damaged file, every scope may claim every variable.
        let most = metadata.row_count(Table::LocalVariable) as usize;
        metadata.rows_for(Table::LocalScope, method).flat_map(locals_of).take(most).collect()
    }
}

fn read_source(reader: &mut Reader<'_>, previous_start: Option<Position>) -> Result<Option<Range<Position>>> {
    let lines = reader.compressed()?;
    let columns = if lines == 0 { reader.compressed()? as i32 } else { reader.compressed_signed()? };
    if lines == 0 && columns == 0 {
        return Ok(None);
    }
    let start = match previous_start {
        None => Position { line: reader.compressed()?, column: reader.compressed()? },
        Some(previous) => Position {
            line: previous.line.saturating_add_signed(reader.compressed_signed()?),
            column: previous.column.saturating_add_signed(reader.compressed_signed()?),
        },
    };
    let end = Position { line: start.line.saturating_add(lines), column: start.column.saturating_add_signed(columns) };
    Ok(Some(start..end))
}
