use std::ops::Deref;

use crate::error::{Result, malformed};
use crate::pe::Image;
use crate::{Metadata, MethodBody, MethodImplFlags, Reader, Table, Token};

/// An assembly, read in place from the bytes of its file. It dereferences to its [`Metadata`].
pub struct Module<'a> {
    image: Image<'a>,
    metadata: Metadata<'a>,
    entry_point: Token,
}

impl<'a> Module<'a> {
    /// Opens an assembly and checks all its tables.
    pub fn parse(file: &'a [u8]) -> Result<Self> {
        let module = Self::parse_trusted(file)?;
        module.metadata.validate()?;
        if module.entry_point().is_some_and(|entry| !entry.is(Table::MethodDef) || !module.contains(entry)) {
            return malformed("its entry point is not one of its methods");
        }
        Ok(module)
    }

    /// Opens an assembly that rclr itself made, in constant time.
    pub fn parse_trusted(file: &'a [u8]) -> Result<Self> {
        let image = Image::parse(file)?;
        let mut header = Reader::at(image.at(image.cli_header_rva)?, 8, "CLI header")?;
        let (metadata_rva, metadata_size, _flags) = (header.u32()?, header.u32()?, header.u32()?);
        let entry_point = Token(header.u32()?);
        let root = Reader::new(image.at(metadata_rva)?, "metadata").bytes(metadata_size as usize)?;
        Ok(Self { metadata: Metadata::parse(root)?, image, entry_point })
    }

    pub fn entry_point(&self) -> Option<Token> {
        self.entry_point.non_nil()
    }

    /// `None` for a method without IL: an abstract one, or one that the runtime supplies.
    pub fn method_body(&self, method: Token) -> Result<Option<MethodBody<'a>>> {
        let row = self.method_def(method);
        if row.rva == 0 || row.impl_flags.intersects(MethodImplFlags::RUNTIME) {
            return Ok(None);
        }
        MethodBody::parse(self.image.at(row.rva)?).map(Some)
    }

    /// The bytes that a static field starts with. They run on to the end of the section, since only the field's type
    /// knows their length.
    pub fn field_data(&self, field: Token) -> Result<Option<&'a [u8]>> {
        self.rows_for(Table::FieldRva, field).next().map(|row| self.image.at(self.field_rva(row).rva)).transpose()
    }
}

impl<'a> Deref for Module<'a> {
    type Target = Metadata<'a>;

    fn deref(&self) -> &Metadata<'a> {
        &self.metadata
    }
}

impl std::fmt::Debug for Module<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Module").field(&self.assembly_name()).finish()
    }
}
