use std::hash::{DefaultHasher, Hash, Hasher};

use rclr_loader::schema::{AssemblyRow, ModuleRow};
use rclr_loader::{TYPE_INDEX_STREAM, Token};

use crate::blob::Put;
use crate::{AssembledCode, MetadataBuilder, PdbBuilder, pe};

const SHA1: u32 = 0x8004;

/// An assembly of one module, while it is being written.
pub struct AssemblyBuilder {
    pub metadata: MetadataBuilder,
    pub entry_point: Token,
    name: String,
    /// Method bodies and the initial bytes of fields.
    content: Vec<u8>,
}

impl AssemblyBuilder {
    /// The row of the assembly itself, to which attributes may be attached.
    pub const ASSEMBLY: Token = Token::new(rclr_loader::Table::Assembly, 1);
    pub const MODULE: Token = Token::new(rclr_loader::Table::Module, 1);

    pub fn new(name: &str, [major, minor, build, revision]: [u16; 4]) -> Self {
        let mut metadata = MetadataBuilder::default();
        metadata.add(AssemblyRow { hash_algorithm: SHA1, major, minor, build, revision, name, ..Default::default() });
        Self { metadata, entry_point: Token::NIL, name: name.into(), content: Vec::new() }
    }

    /// Gives the address for the method's row.
    pub fn add_body(&mut self, code: &AssembledCode) -> u32 {
        self.add_content(&code.bytes, 4)
    }

    /// Gives the address for a `FieldRva` row. The data is aligned for any primitive, so that a span can view it.
    pub fn add_field_data(&mut self, bytes: &[u8]) -> u32 {
        self.add_content(bytes, 8)
    }

    fn add_content(&mut self, bytes: &[u8], alignment: usize) -> u32 {
        self.content.align(alignment);
        let rva = pe::CONTENT_RVA + self.content.len() as u32;
        self.content.put(bytes);
        rva
    }

    /// Gives the PE image, and the PDB that belongs to it.
    pub fn finish(mut self, symbols: PdbBuilder) -> (Vec<u8>, Vec<u8>) {
        let id = self.content_id();
        let file_name = format!("{}.dll", self.name);
        self.metadata.add(ModuleRow { name: &file_name, id, ..Default::default() });
        let pdb = symbols.finish(id, self.entry_point, &self.metadata.row_counts());
        let type_index = self.metadata.type_index();
        let metadata = self.metadata.finish((TYPE_INDEX_STREAM, &type_index), &[0; 64]);
        let pdb_name = format!("{}.pdb", self.name);
        let parts =
            pe::Parts { content: &self.content, metadata: &metadata, entry_point: self.entry_point, id, pdb_name };
        (pe::write(&parts), pdb)
    }

    /// Derived from the code, so that building twice gives the same bytes.
    fn content_id(&self) -> [u8; 16] {
        let mut hasher = DefaultHasher::new();
        (&self.name, &self.content).hash(&mut hasher);
        let first_half = hasher.finish();
        self.metadata.row_counts().hash(&mut hasher);
        (u128::from(first_half) << 64 | u128::from(hasher.finish())).to_le_bytes()
    }
}
