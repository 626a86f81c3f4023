//! Collects rows, and writes them as the streams of a metadata root (ECMA-335 II.24).

use rclr_loader::schema::{Cell, Column};
use rclr_loader::{Metadata, Row, Table, TableLayout, Token};
use rustc_hash::FxHashMap;

use crate::Error;
use crate::blob::Put;
use crate::heaps::Heap;

/// Sorting moves rows, so a table is sorted before any whose key points into it.
const SORTED_FIRST: [Table; 4] =
    [Table::InterfaceImpl, Table::DeclSecurity, Table::GenericParam, Table::GenericParamConstraint];

pub struct MetadataBuilder {
    /// The cells of each table, row after row. References are kept as whole tokens until their widths are known.
    tables: [Vec<u32>; 64],
    shared_rows: FxHashMap<(Table, Vec<u32>), Token>,
    names: Heap,
    string_literals: Heap,
    blobs: Heap,
    guids: Vec<[u8; 16]>,
}

impl Default for MetadataBuilder {
    fn default() -> Self {
        Self {
            tables: std::array::from_fn(|_| Vec::new()),
            shared_rows: FxHashMap::default(),
            names: Heap::default(),
            string_literals: Heap::default(),
            blobs: Heap::default(),
            guids: Vec::new(),
        }
    }
}

impl MetadataBuilder {
    /// Appends a row. The rows of a sorted table may come in any order.
    pub fn add<R: Row>(&mut self, row: R) -> Token {
        let token = self.next_token(R::TABLE);
        row.for_each_cell(|cell| {
            let stored = self.store(cell);
            self.tables[R::TABLE as usize].push(stored);
        });
        token
    }

    /// Appends a row unless an equal one was shared before, as references and signatures are.
    pub fn share<R: Row>(&mut self, row: R) -> Token {
        let mut cells = Vec::with_capacity(R::TABLE.columns().len());
        row.for_each_cell(|cell| cells.push(self.store(cell)));
        let token = self.next_token(R::TABLE);
        *self.shared_rows.entry((R::TABLE, cells)).or_insert_with_key(|(table, cells)| {
            self.tables[*table as usize].extend(cells);
            token
        })
    }

    /// The token that the table's next row will get.
    pub fn next_token(&self, table: Table) -> Token {
        Token::new(table, self.row_count(table) + 1)
    }

    pub fn row_count(&self, table: Table) -> u32 {
        (self.tables[table as usize].len() / table.columns().len()) as u32
    }

    /// The operand for an `ldstr`.
    pub fn string_literal(&mut self, units: &[u16]) -> Result<Token, Error> {
        let offset = self.string_literals.string_literal(units);
        if offset < 1 << 24 { Ok(Token::user_string(offset)) } else { Err(Error::TooManyStrings) }
    }

    pub(crate) fn blob(&mut self, bytes: &[u8]) -> u32 {
        self.blobs.blob(bytes)
    }

    fn store(&mut self, cell: Cell<'_>) -> u32 {
        match cell {
            Cell::Number(number) => number,
            Cell::Token(token) => token.0,
            Cell::Str(name) => self.names.name(name),
            Cell::Blob(bytes) => self.blobs.blob(bytes),
            Cell::Guid(guid) if guid == [0; 16] => 0,
            Cell::Guid(guid) => {
                if !self.guids.contains(&guid) {
                    self.guids.push(guid);
                }
                self.guids.iter().take_while(|each| **each != guid).count() as u32 + 1
            }
        }
    }

    /// The content of the loader's `TYPE_INDEX_STREAM`.
    pub(crate) fn type_index(&self) -> Vec<u8> {
        let name = |offset: u32| self.names.bytes[offset as usize..].split(|&byte| byte == 0).next();
        let rows = self.tables[Table::TypeDef as usize].chunks(Table::TypeDef.columns().len()).zip(1u32..);
        let top_level = rows.filter(|(cells, _)| !rclr_loader::TypeFlags::from_bits_retain(cells[0]).is_nested());
        let mut entries: Vec<_> = top_level.map(|(cells, row)| (name(cells[2]), name(cells[1]), row)).collect();
        entries.sort_unstable();
        entries.iter().flat_map(|(_, _, row)| row.to_le_bytes()).collect()
    }

    pub(crate) fn row_counts(&self) -> [u32; 64] {
        std::array::from_fn(|number| Table::from_number(number as u8).map_or(0, |table| self.row_count(table)))
    }

    /// `outside_rows` are the sizes of tables that these ones point into but that live in another file.
    pub(crate) fn finish(mut self, extra_stream: (&str, &[u8]), outside_rows: &[u32; 64]) -> Vec<u8> {
        let others = Table::ALL.iter().filter(|table| !SORTED_FIRST.contains(table));
        SORTED_FIRST.iter().chain(others).for_each(|&table| self.sort(table));
        let tables = self.table_stream(outside_rows);
        metadata_root(&[
            extra_stream,
            ("#~", &tables),
            ("#Strings", &self.names.bytes),
            ("#US", &self.string_literals.bytes),
            ("#GUID", self.guids.as_flattened()),
            ("#Blob", &self.blobs.bytes),
        ])
    }

    fn sort(&mut self, table: Table) {
        let Some(key) = table.sort_key() else { return };
        let columns = table.columns();
        let key_of = |cells: &[u32]| encode(columns[key], cells[key]);
        let cells = &mut self.tables[table as usize];
        if cells.chunks(columns.len()).is_sorted_by_key(key_of) {
            return;
        }
        let mut rows: Vec<_> = cells.chunks(columns.len()).enumerate().collect();
        rows.sort_by_cached_key(|(_, cells)| key_of(cells));
        let mut new_rows = vec![0; rows.len()];
        rows.iter().zip(1..).for_each(|((old_index, _), new_row)| new_rows[*old_index] = new_row);
        *cells = rows.iter().flat_map(|(_, cells)| *cells).copied().collect();
        if SORTED_FIRST.contains(&table) {
            self.renumber(table, &new_rows);
        }
    }

    /// Makes the references to a table follow its rows to their new places.
    fn renumber(&mut self, moved: Table, new_rows: &[u32]) {
        for table in [Table::GenericParamConstraint, Table::CustomAttribute] {
            for cells in self.tables[table as usize].chunks_mut(table.columns().len()) {
                let owner = Token(cells[0]);
                if owner.is(moved) {
                    cells[0] = Token::new(moved, new_rows[owner.row() as usize - 1]).0;
                }
            }
        }
    }

    fn table_stream(&self, outside_rows: &[u32; 64]) -> Vec<u8> {
        let own_rows = self.row_counts();
        let bit = |is_wide: bool, bit: u8| if is_wide { bit } else { 0 };
        let layout = TableLayout {
            row_counts: std::array::from_fn(|number| own_rows[number] + outside_rows[number]),
            wide_heaps: bit(self.names.is_wide(), TableLayout::WIDE_STRINGS)
                | bit(self.blobs.is_wide(), TableLayout::WIDE_BLOBS),
        };
        let present = || Table::ALL.iter().copied().filter(|&table| own_rows[table as usize] > 0);
        let mut out = vec![0, 0, 0, 0, 2, 0, layout.wide_heaps, 1];
        out.put(table_mask(present()).to_le_bytes());
        out.put(table_mask(present().filter(|table| table.sort_key().is_some())).to_le_bytes());
        present().for_each(|table| out.put_u32(own_rows[table as usize]));
        for table in present() {
            let columns: Vec<_> = table.columns().iter().map(|&column| (column, layout.is_wide(column))).collect();
            for row in self.tables[table as usize].chunks(columns.len()) {
                for (&cell, &(column, is_wide)) in row.iter().zip(&columns) {
                    let value = encode(column, cell);
                    if is_wide { out.put_u32(value) } else { out.put_u16(value as u16) }
                }
            }
        }
        out
    }
}

pub(crate) fn table_mask(tables: impl Iterator<Item = Table>) -> u64 {
    tables.map(|table| 1 << table as u8).sum()
}

fn encode(column: Column, cell: u32) -> u32 {
    match column {
        Column::Index(_) | Column::List(_) => Token(cell).row(),
        Column::Coded(coded) => coded.encode(Token(cell)).expect("a row refers only to tables that its column allows"),
        _ => cell,
    }
}

fn metadata_root(streams: &[(&str, &[u8])]) -> Vec<u8> {
    let is_pdb = streams[0].0 == "#Pdb";
    let version = if is_pdb { b"PDB v1.0\0\0\0\0" } else { b"v4.0.30319\0\0" };
    let mut out = Metadata::SIGNATURE.to_vec();
    out.put([1, 0, 1, 0, 0, 0, 0, 0]);
    out.put_u32(version.len() as u32);
    out.put(version);
    out.put_u16(0);
    out.put_u16(streams.len() as u16);
    let headers_size: usize = streams.iter().map(|(name, _)| 8 + (name.len() + 1).next_multiple_of(4)).sum();
    let mut offset = out.len() + headers_size;
    out.reserve(headers_size + streams.iter().map(|(_, bytes)| bytes.len().next_multiple_of(4)).sum::<usize>());
    for (name, bytes) in streams {
        let size = bytes.len().next_multiple_of(4);
        out.put_u32(offset as u32);
        out.put_u32(size as u32);
        out.put(name);
        out.push(0);
        out.align(4);
        offset += size;
    }
    for (_, bytes) in streams {
        out.put(bytes);
        out.align(4);
    }
    out
}
