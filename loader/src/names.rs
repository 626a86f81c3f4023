//! Finding types and members by name.
//!
//! Decoding a name means finding its end and checking that it is UTF-8. A search passes over many names to find one, so
//! it compares their bytes where they lie instead.

use std::collections::HashSet;
use std::ops::Range;

use crate::{Metadata, Table, Token, TokenRange, TypeFlags};

const TYPE_NAME_COLUMN: usize = 1;
const TYPE_NAMESPACE_COLUMN: usize = 2;

/// The top-level types of one namespace: a stretch of the module's index of types.
#[derive(Debug, Clone)]
pub struct NamespaceTypes(Range<usize>);

/// Some members, with a [`search_key`] for each.
pub struct NameIndex {
    rows: TokenRange,
    keys: Vec<u16>,
}

impl NameIndex {
    pub fn rows(&self) -> TokenRange {
        self.rows.clone()
    }
}

/// The first two bytes of a name, which tell most of a type's members apart.
fn search_key(name: &[u8]) -> u16 {
    match *name {
        [] | [0, ..] => 0,
        [only] => only.into(),
        [first, second, ..] => u16::from_le_bytes([first, second]),
    }
}

/// The `NestedClass` table as two columns, in order of the enclosing type.
pub(crate) struct Nesting {
    enclosing: Vec<u32>,
    nested: Vec<Token>,
}

fn name_column(table: Table) -> usize {
    if table == Table::MethodDef { 3 } else { 1 }
}

fn indexed_type(entry: [u8; 4]) -> Token {
    Token::new(Table::TypeDef, u32::from_le_bytes(entry))
}

impl<'a> Metadata<'a> {
    /// The namespace and name of a `TypeDef` or a `TypeRef`.
    pub fn type_name(&self, token: Token) -> Option<(&'a str, &'a str)> {
        let (namespace, name) = self.type_name_offsets(token)?;
        Some((self.string(namespace)?, self.string(name)?))
    }

    /// Whether [`Self::type_name`] would give these.
    pub fn is_type_named(&self, token: Token, namespace: &str, name: &str) -> bool {
        self.type_name_offsets(token).is_some_and(|it| self.string_is(it.1, name) && self.string_is(it.0, namespace))
    }

    fn type_name_offsets(&self, token: Token) -> Option<(u32, u32)> {
        let table = token.non_nil()?.table().filter(|table| matches!(table, Table::TypeDef | Table::TypeRef))?;
        let offset = |column| self.raw_cell(table, token.row(), column);
        Some((offset(TYPE_NAMESPACE_COLUMN), offset(TYPE_NAME_COLUMN)))
    }

    /// The flags of a `TypeDef`, without reading the rest of its row.
    pub fn type_flags(&self, type_def: Token) -> TypeFlags {
        TypeFlags::from_bits_retain(self.raw_cell(Table::TypeDef, type_def.row(), 0))
    }

    /// The name of a `MethodDef` or a `Field`, without reading the rest of its row.
    pub fn member_name(&self, member: Token) -> &'a str {
        let table = if member.is(Table::Field) { Table::Field } else { Table::MethodDef };
        self.string(self.raw_cell(table, member.row(), name_column(table))).unwrap_or_default()
    }

    /// Whether a `MethodDef` has this name. It is quicker than comparing [`Self::member_name`].
    pub fn has_name(&self, method: Token, name: &str) -> bool {
        self.string_is(self.raw_cell(Table::MethodDef, method.row(), name_column(Table::MethodDef)), name)
    }

    /// Prepares to search some fields, methods, properties or events by name.
    pub fn index_names(&self, rows: TokenRange) -> NameIndex {
        let names = self.cells(rows.table(), name_column(rows.table()));
        let keys = rows.clone().map(|row| search_key(self.strings_from(names.get(row.row())))).collect();
        NameIndex { rows, keys }
    }

    /// The rows that are called `name`.
    pub fn rows_named(&self, index: &NameIndex, name: &str) -> impl Iterator<Item = Token> {
        let (table, key) = (index.rows.table(), search_key(name.as_bytes()));
        let likely = index.keys.iter().enumerate().filter(move |&(_, &each)| each == key);
        let rows = likely.filter_map(|(position, _)| index.rows.clone().nth(position));
        rows.filter(move |row| self.string_is(self.raw_cell(table, row.row(), name_column(table)), name))
    }

    pub fn nested_types(&self, type_def: Token) -> &[Token] {
        let Nesting { enclosing, nested } = self.nesting.get_or_init(|| {
            let [nested, enclosing] = [0, 1].map(|column| self.cells(Table::NestedClass, column));
            let pair = |row: Token| (enclosing.get(row.row()), Token::new(Table::TypeDef, nested.get(row.row())));
            let mut pairs: Vec<_> = self.tokens(Table::NestedClass).map(pair).collect();
            pairs.sort_by_key(|&(enclosing, _)| enclosing);
            let (enclosing, nested) = pairs.into_iter().unzip();
            Nesting { enclosing, nested }
        });
        let start = enclosing.partition_point(|&row| row < type_def.row());
        &nested[start..][..enclosing[start..].iter().take_while(|&&row| row == type_def.row()).count()]
    }

    pub fn find_nested_type(&self, enclosing: Token, name: &str) -> Option<Token> {
        self.nested_types(enclosing).iter().copied().find(|&nested| self.type_def(nested).name == name)
    }

    /// A top-level type by its metadata name, such as ``List`1``.
    pub fn find_type(&self, namespace: &str, name: &str) -> Option<Token> {
        let index = self.type_index();
        let comes_before = |&entry: &[u8; 4]| {
            let compare = |column, text: &str| self.compare_string(self.indexed_cell(entry, column), text.as_bytes());
            compare(TYPE_NAMESPACE_COLUMN, namespace).then_with(|| compare(TYPE_NAME_COLUMN, name)).is_lt()
        };
        let found = indexed_type(*index.get(index.partition_point(comes_before))?);
        self.is_type_named(found, namespace, name).then_some(found)
    }

    /// The types of a namespace whose names start with `prefix`, in order of name.
    pub fn types_with_prefix(&self, namespace: &NamespaceTypes, prefix: &str) -> impl Iterator<Item = Token> {
        let (index, prefix) = (&self.type_index()[namespace.0.clone()], prefix.as_bytes());
        let name = move |entry| self.indexed_cell(entry, TYPE_NAME_COLUMN);
        let start = index.partition_point(|&entry| self.compare_string(name(entry), prefix).is_lt());
        let matches = move |&entry: &[u8; 4]| self.strings_from(name(entry)).starts_with(prefix);
        index[start..].iter().copied().take_while(matches).map(indexed_type)
    }

    /// The namespaces that directly hold a type.
    pub fn namespaces(&self) -> Vec<(&'a str, NamespaceTypes)> {
        let index = self.type_index();
        let mut namespaces = Vec::new();
        let mut start = 0;
        while let Some(&first) = index.get(start) {
            let offset = self.indexed_cell(first, TYPE_NAMESPACE_COLUMN);
            let name = self.string_bytes(offset).unwrap_or_default();
            let is_inside = |&entry: &[u8; 4]| {
                let other = self.indexed_cell(entry, TYPE_NAMESPACE_COLUMN);
                other == offset || self.compare_string(other, name).is_le()
            };
            let end = start + index[start..].partition_point(is_inside).max(1);
            namespaces.extend(std::str::from_utf8(name).map(|name| (name, NamespaceTypes(start..end))));
            start = end;
        }
        namespaces
    }

    /// The `AssemblyRef` to which a top-level type has moved.
    pub fn find_forwarder(&self, namespace: &str, name: &str) -> Option<Token> {
        self.tokens(Table::ExportedType)
            .map(|row| self.exported_type(row))
            .find(|row| row.name == name && row.namespace == namespace && row.implementation.is(Table::AssemblyRef))
            .map(|row| row.implementation)
    }

    /// The rows of the top-level types, in order of namespace and name.
    fn type_index(&self) -> &[[u8; 4]] {
        self.stored_type_index.unwrap_or_else(|| {
            self.built_type_index.get_or_init(|| {
                let nested: HashSet<_> = self.tokens(Table::NestedClass).map(|n| self.nested_class(n).nested).collect();
                let top_level = self.tokens(Table::TypeDef).filter(|token| !nested.contains(token));
                let mut index: Vec<_> = top_level.map(|token| token.row().to_le_bytes()).collect();
                let text = |entry, column| self.string_bytes(self.indexed_cell(entry, column)).unwrap_or_default();
                index.sort_by_cached_key(|&entry| (text(entry, TYPE_NAMESPACE_COLUMN), text(entry, TYPE_NAME_COLUMN)));
                index
            })
        })
    }

    #[inline]
    fn indexed_cell(&self, entry: [u8; 4], column: usize) -> u32 {
        self.raw_cell(Table::TypeDef, u32::from_le_bytes(entry), column)
    }
}
