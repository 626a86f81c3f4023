//! Questions that span tables: what belongs to a row, what a row belongs to, and where a name is defined.

use std::collections::{HashMap, HashSet};

use crate::schema::*;
use crate::{Metadata, Primitive, Token, TokenRange, TypeSig};

const TYPE_NAME_COLUMN: usize = 1;
const TYPE_NAMESPACE_COLUMN: usize = 2;
const METHOD_NAME_COLUMN: usize = 3;
const FIRST_FIELD_COLUMN: usize = 4;
const FIRST_METHOD_COLUMN: usize = 5;
const FIRST_PARAM_COLUMN: usize = 5;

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

    /// The `TypeDef`, `TypeRef` or `TypeSpec` that an attribute constructs.
    pub fn attribute_type(&self, attribute: &CustomAttributeRow<'_>) -> Token {
        let constructor = attribute.constructor;
        if constructor.is(Table::MethodDef) { self.owner(constructor) } else { self.member_ref(constructor).parent }
    }

    pub fn find_attribute(&self, parent: Token, namespace: &str, name: &str) -> Option<CustomAttributeRow<'a>> {
        self.attributes(parent).find(|each| self.type_name(self.attribute_type(each)) == Some((namespace, name)))
    }

    /// The namespace and name of a `TypeDef` or a `TypeRef`.
    pub fn type_name(&self, token: Token) -> Option<(&'a str, &'a str)> {
        let table = token.non_nil()?.table().filter(|table| matches!(table, Table::TypeDef | Table::TypeRef))?;
        let text = |column| self.string(self.raw_cell(table, token.row(), column));
        Some((text(TYPE_NAMESPACE_COLUMN)?, text(TYPE_NAME_COLUMN)?))
    }

    /// The name of a `MethodDef` or a `Field`, without reading the rest of its row.
    pub fn member_name(&self, member: Token) -> &'a str {
        let (table, column) =
            if member.is(Table::Field) { (Table::Field, 1) } else { (Table::MethodDef, METHOD_NAME_COLUMN) };
        self.string(self.raw_cell(table, member.row(), column)).unwrap_or_default()
    }

    /// Whether a `MethodDef` has this name. It is quicker than comparing [`Self::member_name`].
    pub fn has_name(&self, method: Token, name: &str) -> bool {
        self.string_is(self.raw_cell(Table::MethodDef, method.row(), METHOD_NAME_COLUMN), name)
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

    pub fn nested_types(&self, type_def: Token) -> &[Token] {
        let by_enclosing = self.nested_types.get_or_init(|| {
            let mut map = HashMap::<_, Vec<_>>::new();
            for row in self.tokens(Table::NestedClass).map(|row| self.nested_class(row)) {
                map.entry(row.enclosing).or_default().push(row.nested);
            }
            map
        });
        by_enclosing.get(&type_def).map_or(&[], Vec::as_slice)
    }

    pub fn find_nested_type(&self, enclosing: Token, name: &str) -> Option<Token> {
        self.nested_types(enclosing).iter().copied().find(|&nested| self.type_def(nested).name == name)
    }

    /// A top-level type by its metadata name, such as ``List`1``.
    pub fn find_type(&self, namespace: &str, name: &str) -> Option<Token> {
        self.types_with_prefix(namespace, name).next().filter(|&found| self.type_def(found).name == name)
    }

    /// The top-level types of a namespace whose names start with `prefix`, in order of name.
    pub fn types_with_prefix(&self, namespace: &str, prefix: &str) -> impl Iterator<Item = Token> {
        let (namespace, prefix) = (namespace.as_bytes(), prefix.as_bytes());
        let index = self.type_index();
        let start = index.partition_point(|&entry| self.indexed_name(entry) < (namespace, prefix));
        let matches = move |entry: &&[u8; 4]| {
            let (found_namespace, name) = self.indexed_name(**entry);
            found_namespace == namespace && name.starts_with(prefix)
        };
        index[start..].iter().take_while(matches).map(|&entry| Token::new(Table::TypeDef, u32::from_le_bytes(entry)))
    }

    /// The namespaces that directly hold a type.
    pub fn namespaces(&self) -> Vec<&'a str> {
        let mut rest = self.type_index();
        let mut namespaces = Vec::new();
        while let Some(&first) = rest.first() {
            let namespace = self.indexed_name(first).0;
            namespaces.extend(std::str::from_utf8(namespace));
            rest = &rest[rest.partition_point(|&entry| self.indexed_name(entry).0 <= namespace).max(1)..];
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

    /// The rows of a sorted table whose key is `key`.
    pub fn rows_for(&self, table: Table, key: Token) -> TokenRange {
        let column = table.sort_key().unwrap_or_default();
        let raw = match table.columns()[column] {
            Column::Coded(coded) => coded.encode(key).unwrap_or_default(),
            _ => key.row(),
        };
        let start = self.first_row_where(table, column, |each| each >= raw);
        let end = (start..=self.row_count(table)).find(|&row| self.raw_cell(table, row, column) != raw);
        TokenRange::new(table, start..end.unwrap_or(self.row_count(table) + 1))
    }

    /// A binary search, which gives one past the last row if the test never holds.
    fn first_row_where(&self, table: Table, column: usize, test: impl Fn(u32) -> bool) -> u32 {
        let (mut low, mut high) = (1, self.row_count(table) + 1);
        while low < high {
            let middle = low.midpoint(high);
            if test(self.raw_cell(table, middle, column)) { high = middle } else { low = middle + 1 }
        }
        low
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
        let is_entry = |&row: &u32| self.raw_cell(map, row, 0) == type_def.row();
        let if_sorted = self.first_row_where(map, 0, |parent| parent >= type_def.row());
        match Some(if_sorted).filter(is_entry).or_else(|| (1..=self.row_count(map)).find(is_entry)) {
            Some(row) => self.run(map, row, 1, target),
            None => TokenRange::new(target, 1..1),
        }
    }

    fn type_index(&self) -> &[[u8; 4]] {
        self.stored_type_index.unwrap_or_else(|| {
            self.built_type_index.get_or_init(|| {
                let nested: HashSet<_> = self.tokens(Table::NestedClass).map(|n| self.nested_class(n).nested).collect();
                let top_level = self.tokens(Table::TypeDef).filter(|token| !nested.contains(token));
                let mut index: Vec<_> = top_level.map(|token| token.row().to_le_bytes()).collect();
                index.sort_by_cached_key(|&entry| self.indexed_name(entry));
                index
            })
        })
    }

    fn indexed_name(&self, entry: [u8; 4]) -> (&'a [u8], &'a [u8]) {
        let row = u32::from_le_bytes(entry);
        let text = |column| self.string_bytes(self.raw_cell(Table::TypeDef, row, column)).unwrap_or_default();
        (text(TYPE_NAMESPACE_COLUMN), text(TYPE_NAME_COLUMN))
    }
}
