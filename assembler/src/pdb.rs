//! Writes a portable PDB: for each method, the source of its instructions and the names of its locals.

use std::ops::Range;

use rclr_loader::Token;
use rclr_loader::pdb::{NamedLocal, Position, SequencePoint};
use rclr_loader::schema::*;

use crate::blob::Put;
use crate::metadata::table_mask;
use crate::{MetadataBuilder, pe};

/// 3f5162f8-07c6-11d3-9053-00c04fa302a1
const C_SHARP: [u8; 16] = *b"\xf8\x62\x51\x3f\xc6\x07\xd3\x11\x90\x53\x00\xc0\x4f\xa3\x02\xa1";
/// The format has sixteen bits for a column.
const MAX_COLUMN: u32 = 0xFFFE;

#[derive(Default)]
pub struct PdbBuilder {
    metadata: MetadataBuilder,
    /// The one asked for last, which is nearly always the next too.
    document: Option<(String, Token)>,
}

impl PdbBuilder {
    pub fn document(&mut self, path: &str) -> Token {
        if let Some((_, token)) = self.document.as_ref().filter(|(last, _)| last == path) {
            return *token;
        }
        // No separator, and the whole path as the only part.
        let mut name = vec![0];
        name.put_compressed(self.metadata.blob(path.as_bytes()));
        let token = self.metadata.share(DocumentRow { name: &name, language: C_SHARP, ..Default::default() });
        self.document.insert((path.into(), token)).1
    }

    /// Describes the next method; each `MethodDef` needs a call, in order. Points come in order of offset, no two alike.
    pub fn add_method(&mut self, locals_signature: Token, points: &[SequencePoint], locals: &[NamedLocal<'_>]) {
        let first_document = points.first().map_or(Token::NIL, |point| point.document);
        let has_one_document = points.iter().all(|point| point.document == first_document);
        let mut blob = Vec::with_capacity(8 * points.len());
        if !points.is_empty() {
            blob.put_compressed(locals_signature.row());
            if !has_one_document {
                blob.put_compressed(first_document.row());
            }
            put_points(&mut blob, points);
        }
        let document = if has_one_document { first_document } else { Token::NIL };
        let row = self.metadata.add(MethodDebugInformationRow { document, sequence_points: &blob });
        self.add_scopes(Token::new(Table::MethodDef, row.row()), locals);
    }

    fn add_scopes(&mut self, method: Token, locals: &[NamedLocal<'_>]) {
        let mut locals: Vec<_> = locals.iter().filter(|local| !local.scope.is_empty()).collect();
        locals.sort_by_key(|local| (local.scope.start, std::cmp::Reverse(local.scope.end)));
        for group in locals.chunk_by(|a, b| a.scope == b.scope) {
            let scope = &group[0].scope;
            self.metadata.add(LocalScopeRow {
                method,
                imports: Token::NIL,
                first_variable: self.metadata.next_token(Table::LocalVariable),
                first_constant: self.metadata.next_token(Table::LocalConstant),
                start: scope.start,
                length: scope.end - scope.start,
            });
            for local in group {
                self.metadata.add(LocalVariableRow { flags: 0, slot: local.slot, name: local.name });
            }
        }
    }

    pub(crate) fn finish(self, id: [u8; 16], entry_point: Token, assembly_rows: &[u32; 64]) -> Vec<u8> {
        let present = || Table::ALL.iter().copied().filter(|&table| assembly_rows[table as usize] > 0);
        let mut header = id.to_vec();
        header.put_u32(pe::PDB_STAMP);
        header.put_u32(entry_point.0);
        header.put(table_mask(present()).to_le_bytes());
        present().for_each(|table| header.put_u32(assembly_rows[table as usize]));
        self.metadata.finish(("#Pdb", &header), assembly_rows)
    }
}

fn put_points(out: &mut Vec<u8>, points: &[SequencePoint]) {
    let (mut offset, mut document, mut previous_start) = (0, points[0].document, None);
    for point in points {
        if point.document != document {
            out.push(0);
            out.put_compressed(point.document.row());
        }
        out.put_compressed(point.offset - offset);
        match &point.source {
            Some(source) => previous_start = Some(put_source(out, source, previous_start)),
            None => out.put([0, 0]),
        }
        (offset, document) = (point.offset, point.document);
    }
}

/// Gives the start as it was stored, from which the next point is measured.
fn put_source(out: &mut Vec<u8>, source: &Range<Position>, previous_start: Option<Position>) -> Position {
    let start = Position { column: source.start.column.min(MAX_COLUMN), ..source.start };
    let lines = source.end.line.saturating_sub(start.line);
    let columns = source.end.column.min(MAX_COLUMN) as i32 - start.column as i32;
    out.put_compressed(lines);
    // An empty range would read as a hidden point.
    if lines == 0 {
        out.put_compressed(columns.max(1) as u32)
    } else {
        out.put_compressed_signed(columns)
    }
    match previous_start {
        None => [start.line, start.column].into_iter().for_each(|each| out.put_compressed(each)),
        Some(previous) => {
            out.put_compressed_signed(start.line as i32 - previous.line as i32);
            out.put_compressed_signed(start.column as i32 - previous.column as i32);
        }
    }
    start
}
