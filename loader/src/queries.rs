//! Questions that span tables: what belongs to a row, and what a row belongs to.

use crate::schema::*;
use crate::{Metadata, ParamFlags, Primitive, Reader, Token, TokenRange, TypeSig, element};

const FIRST_FIELD_COLUMN: usize = 4;
const FIRST_METHOD_COLUMN: usize = 5;
const METHOD_SIGNATURE_COLUMN: usize = 4;
const FIRST_PARAM_COLUMN: usize = 5;
const PARAM_SEQUENCE_COLUMN: usize = 1;

impl<'a> Metadata<'a> {
    pub fn assembly_name(&self) -> &'a str {
        self.assembly(Token::new(Table::Assembly, 1)).name
    }

    pub fn fields(&self, type_def: Token) -> TokenRange {
        self.run(Table::TypeDef, type_def.row(), FIRST_FIELD_COLUMN, Table::Field)
    }

    pub fn methods(&self, type_def: Token) -> TokenRange {
        self.run(Table::TypeDef, type_def.row(), FIRST_METHOD_COLUMN, Table::MethodDef)
    }

    /// Only parameters with a name or flags have rows.
    pub fn params(&self, method: Token) -> TokenRange {
        self.run(Table::MethodDef, method.row(), FIRST_PARAM_COLUMN, Table::Param)
    }

    /// The row of the result (0) or of a parameter (from 1).
    pub fn find_param(&self, method: Token, sequence: usize) -> Option<Token> {
        let sequences = self.cells(Table::Param, PARAM_SEQUENCE_COLUMN);
        self.params(method).find(|param| sequences.get(param.row()) as usize == sequence)
    }

    /// The flags of a `Param`, without reading the rest of its row.
    pub fn param_flags(&self, param: Token) -> ParamFlags {
        ParamFlags::from_bits_retain(self.raw_cell(Table::Param, param.row(), 0) as u16)
    }

    /// The signature of a `MethodDef`, without reading the rest of its row.
    pub fn method_blob(&self, method: Token) -> &'a [u8] {
        self.blob(self.raw_cell(Table::MethodDef, method.row(), METHOD_SIGNATURE_COLUMN)).unwrap_or_default()
    }

    /// How many parameters a `MethodDef` has, without decoding their types.
    pub fn param_count(&self, method: Token) -> usize {
        let mut reader = Reader::new(self.method_blob(method), "signature");
        if reader.u8().is_ok_and(|first| first & element::IS_GENERIC != 0) {
            let _arity = reader.compressed();
        }
        reader.compressed().unwrap_or(0) as usize
    }

    pub fn properties(&self, type_def: Token) -> TokenRange {
        self.mapped_run(Table::PropertyMap, type_def, Table::Property)
    }

    pub fn events(&self, type_def: Token) -> TokenRange {
        self.mapped_run(Table::EventMap, type_def, Table::Event)
    }

    /// The type that declares a field or a method.
    pub fn owner(&self, member: Token) -> Token {
        let column = if member.is(Table::Field) { FIRST_FIELD_COLUMN } else { FIRST_METHOD_COLUMN };
        let next_type = self.first_row_where(Table::TypeDef, column, |first| first > member.row());
        Token::new(Table::TypeDef, next_type - 1)
    }

    pub fn interfaces(&self, type_def: Token) -> impl Iterator<Item = Token> {
        self.rows_for(Table::InterfaceImpl, type_def).map(|row| self.interface_impl(row).interface)
    }

    pub fn method_impls(&self, type_def: Token) -> impl Iterator<Item = MethodImplRow> {
        self.rows_for(Table::MethodImpl, type_def).map(|row| self.method_impl(row))
    }

    /// The type parameters of a type or a method, in order. A nested type repeats those of the types around it.
    pub fn generic_params(&self, owner: Token) -> TokenRange {
        self.rows_for(Table::GenericParam, owner)
    }

    pub fn constraints(&self, generic_param: Token) -> impl Iterator<Item = Token> {
        let rows = self.rows_for(Table::GenericParamConstraint, generic_param);
        rows.map(|row| self.generic_param_constraint(row).constraint)
    }

    /// The accessors of a property or an event.
    pub fn accessors(&self, owner: Token) -> impl Iterator<Item = MethodSemanticsRow> {
        self.rows_for(Table::MethodSemantics, owner).map(|row| self.method_semantics(row))
    }

    /// The value of a constant field, or the default of a parameter.
    pub fn constant_of(&self, parent: Token) -> Option<ConstantRow<'a>> {
        self.rows_for(Table::Constant, parent).next().map(|row| self.constant(row))
    }

    pub fn layout_of(&self, type_def: Token) -> Option<ClassLayoutRow> {
        self.rows_for(Table::ClassLayout, type_def).next().map(|row| self.class_layout(row))
    }

    pub fn explicit_offset(&self, field: Token) -> Option<u32> {
        self.rows_for(Table::FieldLayout, field).next().map(|row| self.field_layout(row).offset)
    }

    pub fn attributes(&self, parent: Token) -> impl Iterator<Item = CustomAttributeRow<'a>> {
        self.rows_for(Table::CustomAttribute, parent).map(|row| self.custom_attribute(row))
    }

    pub fn has_attributes(&self, parent: Token) -> bool {
        self.rows_for(Table::CustomAttribute, parent).len() > 0
    }

    /// The `TypeDef`, `TypeRef` or `TypeSpec` that an attribute constructs.
    pub fn attribute_type(&self, attribute: &CustomAttributeRow<'_>) -> Token {
        let constructor = attribute.constructor;
        if constructor.is(Table::MethodDef) { self.owner(constructor) } else { self.member_ref(constructor).parent }
    }

    pub fn find_attribute(&self, parent: Token, namespace: &str, name: &str) -> Option<CustomAttributeRow<'a>> {
        self.attributes(parent).find(|each| self.is_type_named(self.attribute_type(each), namespace, name))
    }

    /// The integer type behind an enum, which is that of its only instance field.
    pub fn enum_underlying_type(&self, type_def: Token) -> Option<Primitive> {
        let mut fields = self.fields(type_def).map(|field| self.field(field));
        let value = fields.find(|field| !field.flags.contains(crate::FieldFlags::STATIC))?;
        match self.field_signature(value.signature) {
            Ok(TypeSig::Primitive(primitive)) => Some(primitive),
            _ => None,
        }
    }

    pub fn enclosing_type(&self, type_def: Token) -> Option<Token> {
        self.rows_for(Table::NestedClass, type_def).next().map(|row| self.nested_class(row).enclosing)
    }

    /// The rows of a sorted table whose key is `key`.
    pub fn rows_for(&self, table: Table, key: Token) -> TokenRange {
        let column = table.sort_key().unwrap_or_default();
        let raw = match table.columns()[column] {
            Column::Coded(coded) => coded.encode(key).unwrap_or_default(),
            _ => key.row(),
        };
        let start = self.first_row_where(table, column, |each| each >= raw);
        let keys = self.cells(table, column);
        let end = (start..=self.row_count(table)).find(|&row| keys.get(row) != raw);
        TokenRange::new(table, start..end.unwrap_or(self.row_count(table) + 1))
    }

    /// A binary search, which gives one past the last row if the test never holds.
    fn first_row_where(&self, table: Table, column: usize, test: impl Fn(u32) -> bool) -> u32 {
        let cells = self.cells(table, column);
        let (mut first, mut count) = (1, self.row_count(table));
        while count > 1 {
            // Which half holds the row is a toss-up, so a branch would be guessed wrong half the time.
            let half = count / 2;
            first = std::hint::select_unpredictable(test(cells.get(first + half - 1)), first, first + half);
            count -= half;
        }
        first + u32::from(count == 1 && !test(cells.get(first)))
    }

    /// The rows of `target` from where this row's list starts to where the next row's does.
    pub(crate) fn run(&self, table: Table, row: u32, column: usize, target: Table) -> TokenRange {
        let limit = self.row_count(target) + 1;
        let start = |row| match self.raw_cell(table, row, column) {
            0 => limit,
            first => first.min(limit),
        };
        TokenRange::new(target, start(row)..start(row + 1))
    }

    /// The standard lets the maps of properties and events be in any order, but compilers sort them.
    fn mapped_run(&self, map: Table, type_def: Token, target: Table) -> TokenRange {
        let parents = self.cells(map, 0);
        let is_entry = |&row: &u32| parents.get(row) == type_def.row();
        let if_sorted = self.first_row_where(map, 0, |parent| parent >= type_def.row());
        let is_sorted = *self.sorted_maps[usize::from(map == Table::EventMap)]
            .get_or_init(|| (1..self.row_count(map) + 1).map(|row| parents.get(row)).is_sorted());
        let mut rows = if is_sorted { if_sorted..if_sorted + 1 } else { 1..self.row_count(map) + 1 };
        match rows.find(is_entry) {
            Some(row) => self.run(map, row, 1, target),
            None => TokenRange::new(target, 1..1),
        }
    }
}
