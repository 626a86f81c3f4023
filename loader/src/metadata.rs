//! The metadata root and its streams (II.24): the tables, and the heaps that their cells point into.

use std::cmp::Ordering;
use std::sync::OnceLock;

use crate::error::{Error, Result, malformed};
use crate::names::Nesting;
use crate::schema::Column;
use crate::{Reader, Table, Token, TokenRange};

/// rclr's own stream, which other readers skip: the rows of the top-level types, as `u32`s in order of namespace and
/// name. With it, finding a type in a large library scans nothing.
pub const TYPE_INDEX_STREAM: &str = "#TypeIndex";

const MAX_TABLES: usize = 64;

/// The sizes on which the width of a column depends.
#[derive(Debug, Clone)]
pub struct TableLayout {
    pub row_counts: [u32; MAX_TABLES],
    /// A bit for each heap whose offsets need four bytes.
    pub wide_heaps: u8,
}

impl TableLayout {
    pub const WIDE_STRINGS: u8 = 1;
    pub const WIDE_GUIDS: u8 = 2;
    pub const WIDE_BLOBS: u8 = 4;

    pub fn is_wide(&self, column: Column) -> bool {
        let rows = |table: Table| self.row_counts[table as usize];
        match column {
            Column::U16 => false,
            Column::U32 => true,
            Column::Str => self.wide_heaps & Self::WIDE_STRINGS != 0,
            Column::Guid => self.wide_heaps & Self::WIDE_GUIDS != 0,
            Column::Blob => self.wide_heaps & Self::WIDE_BLOBS != 0,
            Column::Index(table) | Column::List(table) => rows(table) >= 1 << 16,
            Column::Coded(coded) => coded.tables().iter().flatten().any(|&t| rows(t) >= 1 << (16 - coded.tag_bits())),
        }
    }
}

#[derive(Debug, Clone, Copy, Default)]
struct TableData<'a> {
    bytes: &'a [u8],
    rows: u32,
    row_size: u8,
    /// A bit for each column that takes four bytes.
    wide_columns: u16,
}

/// One column of a table, for reading it in many rows.
#[derive(Clone, Copy)]
pub(crate) struct Cells<'a> {
    /// From the column's cell in the first row.
    bytes: &'a [u8],
    row_size: usize,
    is_wide: bool,
}

impl Cells<'_> {
    /// 0 if there is no such row.
    #[inline]
    pub fn get(self, row: u32) -> u32 {
        let mut rest = self.bytes.get(row.wrapping_sub(1) as usize * self.row_size..).unwrap_or_default();
        take_cell(&mut rest, self.is_wide).unwrap_or(0)
    }
}

/// The tables and heaps of an assembly or of a portable PDB.
pub struct Metadata<'a> {
    tables: [TableData<'a>; MAX_TABLES],
    strings: &'a [u8],
    /// The same heap if all of it is UTF-8. Checking that once is far quicker than checking each name.
    text: Option<&'a str>,
    user_strings: &'a [u8],
    blobs: &'a [u8],
    guids: &'a [u8],
    /// A PDB's tables also point into those of its assembly, and it records their sizes.
    pub(crate) layout: TableLayout,
    pub(crate) pdb_id: Option<[u8; 20]>,
    pub(crate) stored_type_index: Option<&'a [[u8; 4]]>,
    pub(crate) built_type_index: OnceLock<Vec<[u8; 4]>>,
    pub(crate) nesting: OnceLock<Nesting>,
    /// Whether `PropertyMap` and `EventMap` are in order of type.
    pub(crate) sorted_maps: [OnceLock<bool>; 2],
}

impl<'a> Metadata<'a> {
    pub const SIGNATURE: &'static [u8; 4] = b"BSJB";

    pub(crate) fn parse(root: &'a [u8]) -> Result<Self> {
        let streams = read_streams(root)?;
        let stream = |name: &str| streams.iter().find(|(each, _)| *each == name.as_bytes()).map(|(_, bytes)| *bytes);
        let strings = stream("#Strings").unwrap_or(&[0]);
        let mut metadata = Self {
            tables: [TableData::default(); MAX_TABLES],
            strings,
            text: std::str::from_utf8(strings).ok(),
            user_strings: stream("#US").unwrap_or_default(),
            blobs: stream("#Blob").unwrap_or(&[0]),
            guids: stream("#GUID").unwrap_or_default(),
            layout: TableLayout { row_counts: [0; MAX_TABLES], wide_heaps: 0 },
            pdb_id: None,
            stored_type_index: stream(TYPE_INDEX_STREAM).map(|bytes| bytes.as_chunks().0),
            built_type_index: OnceLock::new(),
            nesting: OnceLock::new(),
            sorted_maps: Default::default(),
        };
        if let Some(pdb) = stream("#Pdb") {
            let mut reader = Reader::new(pdb, "PDB header");
            metadata.pdb_id = Some(reader.array()?);
            let _entry_point = reader.u32()?;
            let present = reader.u64()?;
            metadata.read_row_counts(present, &mut reader)?;
        }
        metadata.locate_tables(stream("#~").ok_or(Error::Malformed("its metadata has no tables".into()))?)?;
        Ok(metadata)
    }

    fn read_row_counts(&mut self, present: u64, reader: &mut Reader<'_>) -> Result<()> {
        for number in (0..MAX_TABLES).filter(|number| present >> number & 1 != 0) {
            let rows = reader.u32()?;
            if rows >= 1 << 24 || (rows > 0 && Table::from_number(number as u8).is_none()) {
                return malformed(format!("its metadata table {number:#04x} is unknown or too large"));
            }
            self.layout.row_counts[number] = rows;
        }
        Ok(())
    }

    fn locate_tables(&mut self, stream: &'a [u8]) -> Result<()> {
        let mut reader = Reader::at(stream, 6, "table stream")?;
        self.layout.wide_heaps = reader.u8()?;
        reader.u8()?;
        let (present, _sorted) = (reader.u64()?, reader.u64()?);
        self.read_row_counts(present, &mut reader)?;
        for &table in Table::ALL.iter().filter(|&&table| present >> table as u8 & 1 != 0) {
            let mut data = TableData { rows: self.layout.row_counts[table as usize], ..TableData::default() };
            for (index, &column) in table.columns().iter().enumerate() {
                let wide = self.layout.is_wide(column);
                data.wide_columns |= u16::from(wide) << index;
                data.row_size += if wide { 4 } else { 2 };
            }
            data.bytes = reader.bytes(data.rows as usize * usize::from(data.row_size))?;
            self.tables[table as usize] = data;
        }
        Ok(())
    }

    pub fn row_count(&self, table: Table) -> u32 {
        self.tables[table as usize].rows
    }

    /// Every row of a table.
    pub fn tokens(&self, table: Table) -> TokenRange {
        TokenRange::new(table, 1..self.row_count(table) + 1)
    }

    /// Whether a token names a row, or a string literal, that exists.
    pub fn contains(&self, token: Token) -> bool {
        match token.table() {
            Some(table) => (1..=self.row_count(table)).contains(&token.row()),
            None => self.user_string(token).is_ok(),
        }
    }

    /// The stored values of a row; none if there is no such row.
    #[inline]
    pub(crate) fn raw_cells(&self, table: Table, row: u32) -> impl Iterator<Item = (u32, Column)> {
        let data = &self.tables[table as usize];
        let start = row.wrapping_sub(1) as usize * usize::from(data.row_size);
        let mut rest = data.bytes.get(start..).unwrap_or_default();
        table.columns().iter().enumerate().map_while(move |(index, &column)| {
            Some((take_cell(&mut rest, data.wide_columns >> index & 1 != 0)?, column))
        })
    }

    #[inline]
    pub(crate) fn cells(&self, table: Table, column: usize) -> Cells<'a> {
        let data = &self.tables[table as usize];
        let wide_before = (data.wide_columns & ((1 << column) - 1)).count_ones() as usize;
        let bytes = data.bytes.get(2 * (column + wide_before)..).unwrap_or_default();
        Cells { bytes, row_size: data.row_size.into(), is_wide: data.wide_columns >> column & 1 != 0 }
    }

    #[inline]
    pub(crate) fn raw_cell(&self, table: Table, row: u32, column: usize) -> u32 {
        self.cells(table, column).get(row)
    }

    /// The bytes of a name, which are quicker to compare than to decode.
    pub(crate) fn string_bytes(&self, offset: u32) -> Option<&'a [u8]> {
        let rest = self.strings.get(offset as usize..)?;
        // Names are too short for a vectorised search to pay for its setting up, so this tests a word at a time.
        let (words, tail) = rest.as_chunks();
        for (index, &word) in words.iter().enumerate() {
            let word = u64::from_le_bytes(word);
            let zero_bytes = word.wrapping_sub(0x0101_0101_0101_0101) & !word & 0x8080_8080_8080_8080;
            if zero_bytes != 0 {
                return Some(&rest[..8 * index + zero_bytes.trailing_zeros() as usize / 8]);
            }
        }
        Some(&rest[..8 * words.len() + tail.iter().position(|&byte| byte == 0)?])
    }

    #[inline]
    pub(crate) fn string_is(&self, offset: u32, text: &str) -> bool {
        let stored = self.strings_from(offset);
        stored.get(text.len()) == Some(&0)
            && text.as_bytes().first().is_none_or(|first| stored[0] == *first)
            && stored.starts_with(text.as_bytes())
    }

    /// A name, its closing zero, and the rest of the heap.
    #[inline]
    pub(crate) fn strings_from(&self, offset: u32) -> &'a [u8] {
        self.strings.get(offset as usize..).unwrap_or_default()
    }

    /// How a name sorts against `text`. It reads only as far as they agree.
    #[inline]
    pub(crate) fn compare_string(&self, offset: u32, text: &[u8]) -> Ordering {
        let stored = self.strings_from(offset);
        match stored.iter().zip(text).find(|(a, b)| a != b) {
            Some((a, b)) => a.cmp(b),
            None => stored.get(text.len()).unwrap_or(&0).cmp(&0),
        }
    }

    pub(crate) fn string(&self, offset: u32) -> Option<&'a str> {
        let bytes = self.string_bytes(offset)?;
        match self.text {
            Some(text) => text.get(offset as usize..offset as usize + bytes.len()),
            None => std::str::from_utf8(bytes).ok(),
        }
    }

    pub(crate) fn blob(&self, offset: u32) -> Option<&'a [u8]> {
        Reader::at(self.blobs, offset as usize, "blob").ok()?.blob().ok()
    }

    pub(crate) fn guid(&self, index: u32) -> Option<[u8; 16]> {
        match index.checked_sub(1) {
            None => Some([0; 16]),
            Some(index) => self.guids.as_chunks().0.get(index as usize).copied(),
        }
    }

    /// The UTF-16 code units of an `ldstr` operand.
    pub fn user_string(&self, token: Token) -> Result<impl ExactSizeIterator<Item = u16> + use<'a>> {
        if !token.is_user_string() {
            return malformed(format!("token {token:?} is not that of a string"));
        }
        let bytes = Reader::at(self.user_strings, token.row() as usize, "string literal")?.blob()?;
        // An odd byte at the end says whether any character is unusual.
        Ok(bytes.as_chunks().0.iter().map(|&unit| u16::from_le_bytes(unit)))
    }
}

#[inline]
fn take_cell(rest: &mut &[u8], wide: bool) -> Option<u32> {
    match (wide, *rest) {
        (true, [a, b, c, d, tail @ ..]) => {
            *rest = tail;
            Some(u32::from_le_bytes([*a, *b, *c, *d]))
        }
        (false, [a, b, tail @ ..]) => {
            *rest = tail;
            Some(u16::from_le_bytes([*a, *b]).into())
        }
        _ => None,
    }
}

/// The name and the bytes of each stream.
fn read_streams(root: &[u8]) -> Result<Vec<(&[u8], &[u8])>> {
    let mut reader = Reader::new(root, "metadata");
    if reader.array()? != *Metadata::SIGNATURE {
        return malformed("its metadata lacks the signature");
    }
    let _format_version = reader.u64()?;
    let version_length = reader.u32()?;
    reader.bytes(version_length as usize + 2)?;
    (0..reader.u16()?)
        .map(|_| {
            let (offset, size) = (reader.u32()?, reader.u32()?);
            let name_length = reader.rest().iter().take_while(|&&byte| byte != 0).count();
            let name = &reader.bytes((name_length + 1).next_multiple_of(4))?[..name_length];
            Ok((name, Reader::at(root, offset as usize, "metadata")?.bytes(size as usize)?))
        })
        .collect()
}
