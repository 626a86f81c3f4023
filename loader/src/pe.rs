//! The PE container (II.25). It matters for two things only: where the CLI header is, and how a relative virtual
//! address (RVA), which is an offset into the image as Windows would map it, becomes a place in the file.

use crate::Reader;
use crate::error::{Error, Result, malformed};

const PE32_MAGIC: u16 = 0x10B;
const PE32_PLUS_MAGIC: u16 = 0x20B;
const CLI_DIRECTORY: usize = 14;

pub(crate) struct Image<'a> {
    sections: Vec<Section<'a>>,
    pub cli_header_rva: u32,
}

struct Section<'a> {
    rva: u32,
    bytes: &'a [u8],
}

impl<'a> Image<'a> {
    pub fn parse(file: &'a [u8]) -> Result<Self> {
        if !file.starts_with(b"MZ") {
            return Err(Error::NotPe);
        }
        let header_offset = Reader::at(file, 0x3C, "PE header")?.u32()?;
        let mut reader = Reader::at(file, header_offset as usize, "PE header")?;
        if reader.array()? != *b"PE\0\0" {
            return Err(Error::NotPe);
        }
        let (_machine, section_count) = (reader.u16()?, reader.u16()?);
        let _timestamp_and_symbols = reader.bytes(12)?;
        let (optional_header_size, _characteristics) = (reader.u16()?, reader.u16()?);
        let cli_header_rva = find_cli_header(reader.bytes(optional_header_size.into())?)?;
        let sections = (0..section_count).map(|_| read_section(&mut reader, file)).collect::<Result<_>>()?;
        Ok(Self { sections, cli_header_rva })
    }

    /// The bytes from `rva` to the end of its section.
    pub fn at(&self, rva: u32) -> Result<&'a [u8]> {
        self.sections
            .iter()
            .find_map(|section| section.bytes.get(rva.checked_sub(section.rva)? as usize..).filter(|b| !b.is_empty()))
            .map_or_else(|| malformed(format!("address {rva:#x} is in none of its sections")), Ok)
    }
}

fn find_cli_header(optional_header: &[u8]) -> Result<u32> {
    let directories = match Reader::new(optional_header, "PE header").u16()? {
        PE32_MAGIC => 96,
        PE32_PLUS_MAGIC => 112,
        _ => return Err(Error::NotPe),
    };
    let rva = Reader::at(optional_header, directories + 8 * CLI_DIRECTORY, "PE header").and_then(|mut at| at.u32());
    rva.ok().filter(|&rva| rva != 0).ok_or(Error::Native)
}

fn read_section<'a>(reader: &mut Reader<'_>, file: &'a [u8]) -> Result<Section<'a>> {
    let _name_and_virtual_size = reader.bytes(12)?;
    let (rva, size, offset) = (reader.u32()?, reader.u32()?, reader.u32()?);
    let _relocations_and_flags = reader.bytes(16)?;
    Ok(Section { rva, bytes: Reader::at(file, offset as usize, "code section")?.bytes(size as usize)? })
}
