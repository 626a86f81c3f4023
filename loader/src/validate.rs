//! Checks once that every cell points at something, so that reading a row later needs no error path.

use crate::error::{Result, malformed};
use crate::schema::Column;
use crate::{Metadata, Table, Token};

/// Far deeper than programs nest their types; it stops a cycle of enclosing types from looping for ever.
const MAX_TYPE_NESTING: usize = 1000;

impl Metadata<'_> {
    pub(crate) fn validate(&self) -> Result<()> {
        for &table in Table::ALL {
            for token in self.tokens(table) {
                if !self.raw_cells(table, token.row()).all(|(raw, column)| self.is_valid(raw, column)) {
                    return malformed(format!("row {} of its {table:?} table points at nothing", token.row()));
                }
            }
        }
        let outer_ref = |&token: &Token| Some(self.type_ref(token).scope).filter(|scope| scope.is(Table::TypeRef));
        self.check_nesting(Table::TypeRef, outer_ref)?;
        // A type with two rows could be inside itself by the second, which the next check would not see.
        let nested = self.tokens(Table::NestedClass).map(|row| self.nested_class(row).nested);
        if !nested.is_sorted_by(|earlier, later| earlier < later) {
            return malformed("its nested types are out of order, or one is in two places");
        }
        self.check_nesting(Table::TypeDef, |&token| self.enclosing_type(token))?;
        let mut indexed = self.stored_type_index.unwrap_or_default().iter().map(|&entry| u32::from_le_bytes(entry));
        if indexed.any(|row| row == 0 || row > self.row_count(Table::TypeDef)) {
            return malformed("its index of types points at nothing");
        }
        Ok(())
    }

    fn is_valid(&self, raw: u32, column: Column) -> bool {
        let rows = |table: Table| self.layout.row_counts[table as usize];
        match column {
            Column::U16 | Column::U32 => true,
            Column::Str => self.string(raw).is_some(),
            Column::Blob => self.blob(raw).is_some(),
            Column::Guid => self.guid(raw).is_some(),
            Column::Index(table) => raw <= rows(table),
            Column::List(table) => raw <= rows(table) + 1,
            Column::Coded(coded) => {
                coded.decode(raw).is_some_and(|token| token.table().is_some_and(|table| token.row() <= rows(table)))
            }
        }
    }

    fn check_nesting(&self, table: Table, outer: impl Fn(&Token) -> Option<Token>) -> Result<()> {
        let is_too_deep = |token| std::iter::successors(Some(token), &outer).nth(MAX_TYPE_NESTING).is_some();
        if self.tokens(table).any(is_too_deep) {
            return malformed(format!("its types nest in a cycle, or more than {MAX_TYPE_NESTING} deep"));
        }
        Ok(())
    }
}
