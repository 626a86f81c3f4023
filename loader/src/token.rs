//! Tokens name the rows of metadata tables.

use std::fmt;

use crate::Table;

/// A table in the top byte and a row, counted from 1, below it. Row 0 means "none".
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
pub struct Token(pub u32);

impl Token {
    pub const NIL: Token = Token(0);
    /// The top byte of an `ldstr` operand, whose "row" is an offset into the heap of string literals.
    const USER_STRING: u32 = 0x70;

    pub const fn new(table: Table, row: u32) -> Self {
        Self((table as u32) << 24 | row)
    }

    pub const fn user_string(offset: u32) -> Self {
        Self(Self::USER_STRING << 24 | offset)
    }

    /// `None` for a string literal, or for a number that is no table's.
    pub const fn table(self) -> Option<Table> {
        Table::from_number((self.0 >> 24) as u8)
    }

    pub const fn is(self, table: Table) -> bool {
        self.0 >> 24 == table as u32
    }

    pub const fn is_user_string(self) -> bool {
        self.0 >> 24 == Self::USER_STRING
    }

    pub const fn row(self) -> u32 {
        self.0 & 0x00FF_FFFF
    }

    pub const fn is_nil(self) -> bool {
        self.row() == 0
    }

    pub fn non_nil(self) -> Option<Self> {
        (!self.is_nil()).then_some(self)
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#010x}", self.0)
    }
}

/// Consecutive rows of one table, such as the methods of a type.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TokenRange {
    table: Table,
    rows: std::ops::Range<u32>,
}

impl TokenRange {
    pub fn new(table: Table, rows: std::ops::Range<u32>) -> Self {
        Self { table, rows }
    }

    pub fn table(&self) -> Table {
        self.table
    }

    pub fn contains(&self, token: Token) -> bool {
        token.is(self.table) && self.rows.contains(&token.row())
    }
}

impl Iterator for TokenRange {
    type Item = Token;

    #[inline]
    fn next(&mut self) -> Option<Token> {
        self.rows.next().map(|row| Token::new(self.table, row))
    }

    fn nth(&mut self, n: usize) -> Option<Token> {
        self.rows.nth(n).map(|row| Token::new(self.table, row))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.rows.size_hint()
    }
}

impl DoubleEndedIterator for TokenRange {
    fn next_back(&mut self) -> Option<Token> {
        self.rows.next_back().map(|row| Token::new(self.table, row))
    }
}

impl ExactSizeIterator for TokenRange {}

macro_rules! coded_indexes {
    ($($name:ident [$($table:tt)*])*) => {
        /// A column that may point into several tables keeps the choice in its low bits (II.24.2.6).
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum CodedIndex { $($name),* }

        impl CodedIndex {
            /// The table for each tag; `None` where a tag is unused.
            pub const fn tables(self) -> &'static [Option<Table>] {
                match self { $(Self::$name => &[$(coded_indexes!(@table $table)),*]),* }
            }
        }
    };
    (@table _) => { None };
    (@table $table:ident) => { Some(Table::$table) };
}

coded_indexes! {
    TypeDefOrRef [TypeDef TypeRef TypeSpec]
    HasConstant [Field Param Property]
    HasCustomAttribute [MethodDef Field TypeRef TypeDef Param InterfaceImpl MemberRef Module DeclSecurity Property
        Event StandAloneSig ModuleRef TypeSpec Assembly AssemblyRef File ExportedType ManifestResource GenericParam
        GenericParamConstraint MethodSpec]
    HasFieldMarshal [Field Param]
    HasDeclSecurity [TypeDef MethodDef Assembly]
    MemberRefParent [TypeDef TypeRef ModuleRef MethodDef TypeSpec]
    HasSemantics [Event Property]
    MethodDefOrRef [MethodDef MemberRef]
    MemberForwarded [Field MethodDef]
    Implementation [File AssemblyRef ExportedType]
    CustomAttributeType [_ _ MethodDef MemberRef _]
    ResolutionScope [Module ModuleRef AssemblyRef TypeRef]
    TypeOrMethodDef [TypeDef MethodDef]
    HasCustomDebugInformation [MethodDef Field TypeRef TypeDef Param InterfaceImpl MemberRef Module DeclSecurity
        Property Event StandAloneSig ModuleRef TypeSpec Assembly AssemblyRef File ExportedType ManifestResource
        GenericParam GenericParamConstraint MethodSpec Document LocalScope LocalVariable LocalConstant ImportScope]
}

impl CodedIndex {
    pub const fn tag_bits(self) -> u32 {
        self.tables().len().next_power_of_two().trailing_zeros()
    }

    /// `None` if the tag is unused, or the row is too large for a token.
    pub fn decode(self, value: u32) -> Option<Token> {
        let (tag, row) = (value & ((1 << self.tag_bits()) - 1), value >> self.tag_bits());
        let table = (*self.tables().get(tag as usize)?)?;
        (row < 1 << 24).then(|| Token::new(table, row))
    }

    /// `None` if this kind of column cannot point into the token's table.
    pub fn encode(self, token: Token) -> Option<u32> {
        if token.is_nil() {
            return Some(0);
        }
        let wanted = Some(token.table()?);
        let tag = self.tables().iter().position(|&table| table == wanted)?;
        Some(token.row() << self.tag_bits() | tag as u32)
    }
}
