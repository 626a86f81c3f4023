//! Bytes that live in the image: the elements of constant arrays and spans.
//!
//! IL can reach such bytes only as the content of a static field, whose type is a struct of just their size. The
//! fields and the structs belong to one hidden class, which comes after all the program's own.

use rclr_assembler::blob;
use rclr_loader::schema::*;
use rclr_loader::{Access, FieldFlags, Token, TypeFlags, TypeSig};
use rclr_semantics::SpecialType;
use rustc_hash::FxHashMap;

use crate::tokens::Tokens;

pub(crate) struct StaticData {
    first_field_row: u32,
    fields: FxHashMap<Vec<u8>, Token>,
}

impl StaticData {
    pub fn new(first_field_row: u32) -> Self {
        Self { first_field_row, fields: FxHashMap::default() }
    }

    pub fn field(&mut self, bytes: Vec<u8>) -> Token {
        let next = Token::new(Table::Field, self.first_field_row + self.fields.len() as u32);
        *self.fields.entry(bytes).or_insert(next)
    }

    pub fn write(self, tokens: &mut Tokens<'_>) {
        if self.fields.is_empty() {
            return;
        }
        let mut fields: Vec<_> = self.fields.into_iter().collect();
        fields.sort_by_key(|&(_, token)| token);
        let mut sizes: Vec<_> = fields.iter().map(|(bytes, _)| bytes.len()).collect();
        sizes.sort_unstable();
        sizes.dedup();

        let holder = add_type(tokens, "<PrivateImplementationDetails>", TypeFlags::SEALED, SpecialType::Object);
        for (bytes, field) in &fields {
            let size_index = sizes.partition_point(|&size| size < bytes.len()) as u32;
            let token = Token::new(Table::TypeDef, holder.row() + 1 + size_index);
            let signature = blob::field(&TypeSig::Named { token, is_value_type: true, arguments: Vec::new() });
            let flags = FieldFlags::STATIC | FieldFlags::INIT_ONLY | FieldFlags::HAS_RVA;
            let flags = flags | FieldFlags::with_access(Access::Assembly);
            let name = format!("Data{}", field.row() - self.first_field_row);
            let rva = tokens.assembly.add_field_data(bytes);
            tokens.assembly.metadata.add(FieldRow { flags, name: &name, signature: &signature });
            tokens.assembly.metadata.add(FieldRvaRow { rva, field: *field });
        }
        for size in sizes {
            let flags = TypeFlags::nested(Access::Assembly) | TypeFlags::SEALED | TypeFlags::EXPLICIT_LAYOUT;
            let nested = add_type(tokens, &format!("__StaticArrayInitTypeSize={size}"), flags, SpecialType::ValueType);
            tokens.assembly.metadata.add(NestedClassRow { nested, enclosing: holder });
            tokens.assembly.metadata.add(ClassLayoutRow { packing: 1, size: size as u32, parent: nested });
        }
    }
}

fn add_type(tokens: &mut Tokens<'_>, name: &str, flags: TypeFlags, base: SpecialType) -> Token {
    let extends = tokens.type_token(tokens.cx.special(base));
    let metadata = &mut tokens.assembly.metadata;
    let (first_field, first_method) = (metadata.next_token(Table::Field), metadata.next_token(Table::MethodDef));
    metadata.add(TypeDefRow { flags, name, namespace: "", extends, first_field, first_method })
}
