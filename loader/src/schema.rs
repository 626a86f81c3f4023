//! The metadata tables (II.22, and those of portable PDBs), described once.
//!
//! Each entry below gives a variant of [`Table`], a struct for its rows, and the accessor on [`Metadata`] that reads
//! one. The assembler writes the same structs, so reading and writing cannot disagree.

use crate::flags::*;
use crate::{CodedIndex, Metadata, Token};

/// How a column is stored. Offsets and indexes take two bytes while their targets are small, and otherwise four.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Column {
    U16,
    U32,
    Str,
    Blob,
    Guid,
    Index(Table),
    /// The first of a run of rows, which ends where the next row's run begins.
    List(Table),
    Coded(CodedIndex),
}

/// The value in one column of one row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cell<'a> {
    Number(u32),
    Str(&'a str),
    Blob(&'a [u8]),
    Guid([u8; 16]),
    Token(Token),
}

/// A row that can be written.
pub trait Row {
    const TABLE: Table;

    fn for_each_cell(&self, visit: impl FnMut(Cell<'_>));
}

/// A Rust type that a column can hold.
trait Value<'a>: Copy {
    fn decode(raw: u32, column: Column, metadata: &Metadata<'a>) -> Self;
    fn cell(self) -> Cell<'a>;
}

macro_rules! values {
    ($($type:ty: |$raw:ident, $column:pat_param, $metadata:pat_param| $decode:expr, |$value:ident| $cell:expr;)*) => {$(
        impl<'a> Value<'a> for $type {
            #[inline]
            fn decode($raw: u32, $column: Column, $metadata: &Metadata<'a>) -> Self {
                $decode
            }

            fn cell(self) -> Cell<'a> {
                let $value = self;
                $cell
            }
        }
    )*};
}

macro_rules! flag_values {
    ($($type:ty)*) => {
        values! { $($type: |raw, _, _| Self::from_bits_retain(raw as _), |flags| Cell::Number(flags.bits().into());)* }
    };
}

values! {
    u16: |raw, _, _| raw as u16, |number| Cell::Number(number.into());
    u32: |raw, _, _| raw, |number| Cell::Number(number);
    &'a str: |raw, _, metadata| metadata.string(raw).unwrap_or_default(), |text| Cell::Str(text);
    &'a [u8]: |raw, _, metadata| metadata.blob(raw).unwrap_or_default(), |bytes| Cell::Blob(bytes);
    [u8; 16]: |raw, _, metadata| metadata.guid(raw).unwrap_or_default(), |guid| Cell::Guid(guid);
    Token: |raw, column, _| column.token(raw).unwrap_or_default(), |token| Cell::Token(token);
}
flag_values!(TypeFlags FieldFlags MethodFlags MethodImplFlags ParamFlags GenericParamFlags SemanticsFlags);

impl Column {
    /// The token that a stored value stands for, if this column holds tokens.
    pub fn token(self, raw: u32) -> Option<Token> {
        match self {
            Self::Index(table) | Self::List(table) => (raw < 1 << 24).then(|| Token::new(table, raw)),
            Self::Coded(coded) => coded.decode(raw),
            _ => None,
        }
    }
}

macro_rules! tables {
    ($(
        $(#[$doc:meta])*
        $number:literal $table:ident $row:ident $(<$life:lifetime>)? $accessor:ident $(sorted by $key:literal)? {
            $($field:ident: $type:ty = $column:expr),*
        }
    )*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        pub enum Table { $($table = $number),* }

        impl Table {
            pub const ALL: &[Table] = &[$(Self::$table),*];

            pub const fn from_number(number: u8) -> Option<Self> {
                match number {
                    $($number => Some(Self::$table),)*
                    _ => None,
                }
            }

            pub const fn columns(self) -> &'static [Column] {
                use {CodedIndex::*, Column::*};
                match self { $(Self::$table => &[$($column),*]),* }
            }

            /// The column by which the rows are in order, so that a binary search finds them.
            pub const fn sort_key(self) -> Option<usize> {
                match self {
                    $($(Self::$table => Some($key),)?)*
                    _ => None,
                }
            }
        }

        $(
            $(#[$doc])*
            #[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
            pub struct $row $(<$life>)? { $(pub $field: $type),* }

            impl $(<$life>)? Row for $row $(<$life>)? {
                const TABLE: Table = Table::$table;

                fn for_each_cell(&self, mut visit: impl FnMut(Cell<'_>)) {
                    $(visit(self.$field.cell());)*
                }
            }
        )*

        /// A token from outside the tables, such as an IL operand, should first pass [`Metadata::contains`]: a row that
        /// does not exist reads as empty.
        impl<'a> Metadata<'a> {$(
            #[inline]
            pub fn $accessor(&self, token: Token) -> $row $(<$life>)? {
                let mut cells = self.raw_cells(Table::$table, token.row());
                $row { $($field: cells.next().map(|(raw, column)| Value::decode(raw, column, self)).unwrap_or_default()),* }
            }
        )*}
    };
}

tables! {
    0x00 Module ModuleRow<'a> module_row {
        generation: u16 = U16, name: &'a str = Str, id: [u8; 16] = Guid, enc_id: [u8; 16] = Guid,
        enc_base_id: [u8; 16] = Guid
    }
    /// A type in another assembly, or, if `scope` is a `TypeRef`, nested in such a type.
    0x01 TypeRef TypeRefRow<'a> type_ref {
        scope: Token = Coded(ResolutionScope), name: &'a str = Str, namespace: &'a str = Str
    }
    0x02 TypeDef TypeDefRow<'a> type_def {
        flags: TypeFlags = U32, name: &'a str = Str, namespace: &'a str = Str, extends: Token = Coded(TypeDefOrRef),
        first_field: Token = List(Table::Field), first_method: Token = List(Table::MethodDef)
    }
    0x04 Field FieldRow<'a> field { flags: FieldFlags = U16, name: &'a str = Str, signature: &'a [u8] = Blob }
    0x06 MethodDef MethodDefRow<'a> method_def {
        rva: u32 = U32, impl_flags: MethodImplFlags = U16, flags: MethodFlags = U16, name: &'a str = Str,
        signature: &'a [u8] = Blob, first_param: Token = List(Table::Param)
    }
    /// The name of a parameter. `sequence` counts from 1; 0 is the return value.
    0x08 Param ParamRow<'a> param { flags: ParamFlags = U16, sequence: u16 = U16, name: &'a str = Str }
    0x09 InterfaceImpl InterfaceImplRow interface_impl sorted by 0 {
        class: Token = Index(Table::TypeDef), interface: Token = Coded(TypeDefOrRef)
    }
    /// A field or method, found by name and signature.
    0x0A MemberRef MemberRefRow<'a> member_ref {
        parent: Token = Coded(MemberRefParent), name: &'a str = Str, signature: &'a [u8] = Blob
    }
    /// `kind` is an element type; that of a class stands for `null`.
    0x0B Constant ConstantRow<'a> constant sorted by 1 {
        kind: u16 = U16, parent: Token = Coded(HasConstant), value: &'a [u8] = Blob
    }
    0x0C CustomAttribute CustomAttributeRow<'a> custom_attribute sorted by 0 {
        parent: Token = Coded(HasCustomAttribute), constructor: Token = Coded(CustomAttributeType),
        value: &'a [u8] = Blob
    }
    0x0D FieldMarshal FieldMarshalRow<'a> field_marshal sorted by 0 {
        parent: Token = Coded(HasFieldMarshal), native_type: &'a [u8] = Blob
    }
    0x0E DeclSecurity DeclSecurityRow<'a> decl_security sorted by 1 {
        action: u16 = U16, parent: Token = Coded(HasDeclSecurity), permissions: &'a [u8] = Blob
    }
    0x0F ClassLayout ClassLayoutRow class_layout sorted by 2 {
        packing: u16 = U16, size: u32 = U32, parent: Token = Index(Table::TypeDef)
    }
    0x10 FieldLayout FieldLayoutRow field_layout sorted by 1 { offset: u32 = U32, field: Token = Index(Table::Field) }
    /// The locals of a method, or the signature of a `calli`.
    0x11 StandAloneSig StandAloneSigRow<'a> stand_alone_sig { signature: &'a [u8] = Blob }
    0x12 EventMap EventMapRow event_map { parent: Token = Index(Table::TypeDef), first: Token = List(Table::Event) }
    0x14 Event EventRow<'a> event { flags: u16 = U16, name: &'a str = Str, handler: Token = Coded(TypeDefOrRef) }
    0x15 PropertyMap PropertyMapRow property_map {
        parent: Token = Index(Table::TypeDef), first: Token = List(Table::Property)
    }
    0x17 Property PropertyRow<'a> property { flags: u16 = U16, name: &'a str = Str, signature: &'a [u8] = Blob }
    0x18 MethodSemantics MethodSemanticsRow method_semantics sorted by 2 {
        role: SemanticsFlags = U16, method: Token = Index(Table::MethodDef), owner: Token = Coded(HasSemantics)
    }
    /// An explicit override: in `class`, `body` implements `declaration`.
    0x19 MethodImpl MethodImplRow method_impl sorted by 0 {
        class: Token = Index(Table::TypeDef), body: Token = Coded(MethodDefOrRef),
        declaration: Token = Coded(MethodDefOrRef)
    }
    0x1A ModuleRef ModuleRefRow<'a> module_ref { name: &'a str = Str }
    0x1B TypeSpec TypeSpecRow<'a> type_spec { signature: &'a [u8] = Blob }
    0x1C ImplMap ImplMapRow<'a> impl_map sorted by 1 {
        flags: u16 = U16, member: Token = Coded(MemberForwarded), name: &'a str = Str,
        library: Token = Index(Table::ModuleRef)
    }
    0x1D FieldRva FieldRvaRow field_rva sorted by 1 { rva: u32 = U32, field: Token = Index(Table::Field) }
    0x20 Assembly AssemblyRow<'a> assembly {
        hash_algorithm: u32 = U32, major: u16 = U16, minor: u16 = U16, build: u16 = U16, revision: u16 = U16,
        flags: u32 = U32, public_key: &'a [u8] = Blob, name: &'a str = Str, culture: &'a str = Str
    }
    0x23 AssemblyRef AssemblyRefRow<'a> assembly_ref {
        major: u16 = U16, minor: u16 = U16, build: u16 = U16, revision: u16 = U16, flags: u32 = U32,
        public_key_token: &'a [u8] = Blob, name: &'a str = Str, culture: &'a str = Str, hash: &'a [u8] = Blob
    }
    0x26 File FileRow<'a> file { flags: u32 = U32, name: &'a str = Str, hash: &'a [u8] = Blob }
    /// A type that has moved to another assembly.
    0x27 ExportedType ExportedTypeRow<'a> exported_type {
        flags: TypeFlags = U32, hint: u32 = U32, name: &'a str = Str, namespace: &'a str = Str,
        implementation: Token = Coded(Implementation)
    }
    0x28 ManifestResource ManifestResourceRow<'a> manifest_resource {
        offset: u32 = U32, flags: u32 = U32, name: &'a str = Str, implementation: Token = Coded(Implementation)
    }
    0x29 NestedClass NestedClassRow nested_class sorted by 0 {
        nested: Token = Index(Table::TypeDef), enclosing: Token = Index(Table::TypeDef)
    }
    0x2A GenericParam GenericParamRow<'a> generic_param sorted by 2 {
        number: u16 = U16, flags: GenericParamFlags = U16, owner: Token = Coded(TypeOrMethodDef), name: &'a str = Str
    }
    /// A generic method with its type arguments.
    0x2B MethodSpec MethodSpecRow<'a> method_spec { method: Token = Coded(MethodDefOrRef), arguments: &'a [u8] = Blob }
    0x2C GenericParamConstraint GenericParamConstraintRow generic_param_constraint sorted by 0 {
        owner: Token = Index(Table::GenericParam), constraint: Token = Coded(TypeDefOrRef)
    }

    0x30 Document DocumentRow<'a> document {
        name: &'a [u8] = Blob, hash_algorithm: [u8; 16] = Guid, hash: &'a [u8] = Blob, language: [u8; 16] = Guid
    }
    /// Row for row beside the `MethodDef` table of the assembly.
    0x31 MethodDebugInformation MethodDebugInformationRow<'a> method_debug_information {
        document: Token = Index(Table::Document), sequence_points: &'a [u8] = Blob
    }
    0x32 LocalScope LocalScopeRow local_scope sorted by 0 {
        method: Token = Index(Table::MethodDef), imports: Token = Index(Table::ImportScope),
        first_variable: Token = List(Table::LocalVariable), first_constant: Token = List(Table::LocalConstant),
        start: u32 = U32, length: u32 = U32
    }
    0x33 LocalVariable LocalVariableRow<'a> local_variable { flags: u16 = U16, slot: u16 = U16, name: &'a str = Str }
    0x34 LocalConstant LocalConstantRow<'a> local_constant { name: &'a str = Str, signature: &'a [u8] = Blob }
    0x35 ImportScope ImportScopeRow<'a> import_scope {
        parent: Token = Index(Table::ImportScope), imports: &'a [u8] = Blob
    }
    0x36 StateMachineMethod StateMachineMethodRow state_machine_method sorted by 0 {
        move_next: Token = Index(Table::MethodDef), kickoff: Token = Index(Table::MethodDef)
    }
    0x37 CustomDebugInformation CustomDebugInformationRow<'a> custom_debug_information sorted by 0 {
        parent: Token = Coded(HasCustomDebugInformation), kind: [u8; 16] = Guid, value: &'a [u8] = Blob
    }
}
