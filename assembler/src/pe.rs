//! Wraps IL and metadata in the smallest PE file that .NET accepts (ECMA-335 II.25).
//!
//! ```text
//! headers │ .text: CLI header, method bodies and field data, metadata, a pointer to the PDB
//! ```

use rclr_loader::Token;

use crate::blob::Put;

const FILE_ALIGNMENT: u32 = 0x200;
const SECTION_ALIGNMENT: u32 = 0x2000;
const TEXT_RVA: u32 = SECTION_ALIGNMENT;
const CLI_HEADER_SIZE: u32 = 72;
const DEBUG_ENTRY_SIZE: u32 = 28;
const PE_HEADER_OFFSET: u32 = 0x80;
pub(crate) const CONTENT_RVA: u32 = TEXT_RVA + CLI_HEADER_SIZE;
/// With the module's id, this pairs an image with its PDB.
pub(crate) const PDB_STAMP: u32 = 0x8000_0001;

pub(crate) struct Parts<'a> {
    pub content: &'a [u8],
    pub metadata: &'a [u8],
    pub entry_point: Token,
    pub id: [u8; 16],
    pub pdb_name: String,
}

pub(crate) fn write(parts: &Parts<'_>) -> Vec<u8> {
    let metadata_rva = CONTENT_RVA + parts.content.len().next_multiple_of(4) as u32;
    let mut text = cli_header(metadata_rva, parts);
    text.reserve(parts.content.len() + parts.metadata.len() + parts.pdb_name.len() + FILE_ALIGNMENT as usize);
    text.put(parts.content);
    text.align(4);
    text.put(parts.metadata);
    let debug_rva = TEXT_RVA + text.len() as u32;
    put_debug_directory(&mut text, parts);

    let mut file = b"MZ".to_vec();
    file.resize(0x3C, 0);
    file.put_u32(PE_HEADER_OFFSET);
    file.resize(PE_HEADER_OFFSET as usize, 0);
    put_file_header(&mut file);
    put_optional_header(&mut file, text.len() as u32, debug_rva);
    put_section_header(&mut file, text.len() as u32);
    file.align(FILE_ALIGNMENT as usize);
    file.reserve(text.len() + FILE_ALIGNMENT as usize);
    file.put(text);
    file.align(FILE_ALIGNMENT as usize);
    file
}

fn put_words(out: &mut Vec<u8>, words: &[u32]) {
    words.iter().for_each(|&word| out.put_u32(word));
}

fn cli_header(metadata_rva: u32, parts: &Parts<'_>) -> Vec<u8> {
    const RUNTIME_VERSION_2_5: u32 = 5 << 16 | 2;
    const IL_ONLY: u32 = 1;
    let mut out = Vec::new();
    let metadata_size = parts.metadata.len() as u32;
    put_words(&mut out, &[CLI_HEADER_SIZE, RUNTIME_VERSION_2_5, metadata_rva, metadata_size]);
    put_words(&mut out, &[IL_ONLY, parts.entry_point.0]);
    out.resize(CLI_HEADER_SIZE as usize, 0);
    out
}

fn put_debug_directory(text: &mut Vec<u8>, parts: &Parts<'_>) {
    const PORTABLE_PDB_VERSION: u32 = 0x504D_0100;
    const CODE_VIEW: u32 = 2;
    const AGE: u32 = 1;
    let record = [&b"RSDS"[..], &parts.id, &AGE.to_le_bytes(), parts.pdb_name.as_bytes(), &[0]].concat();
    let record_offset = text.len() as u32 + DEBUG_ENTRY_SIZE;
    put_words(text, &[0, PDB_STAMP, PORTABLE_PDB_VERSION, CODE_VIEW, record.len() as u32]);
    put_words(text, &[TEXT_RVA + record_offset, FILE_ALIGNMENT + record_offset]);
    text.put(record);
}

fn put_file_header(out: &mut Vec<u8>) {
    /// An image of pure IL names this machine, and runs on any.
    const I386: u16 = 0x14C;
    const OPTIONAL_HEADER_SIZE: u16 = 0xE0;
    const EXECUTABLE_WITH_LARGE_ADDRESSES: u16 = 0x22;
    out.put(b"PE\0\0");
    out.put_u16(I386);
    out.put_u16(1);
    put_words(out, &[PDB_STAMP, 0, 0]);
    out.put_u16(OPTIONAL_HEADER_SIZE);
    out.put_u16(EXECUTABLE_WITH_LARGE_ADDRESSES);
}

fn put_optional_header(out: &mut Vec<u8>, text_size: u32, debug_rva: u32) {
    const PE32_BY_LINKER_48: u32 = 48 << 16 | 0x10B;
    const IMAGE_BASE: u32 = 0x40_0000;
    const WINDOWS_4: u32 = 4;
    const CONSOLE_WITH_USUAL_PROTECTIONS: u32 = 0x8560 << 16 | 3;
    const RESERVE_AND_COMMIT: [u32; 2] = [0x10_0000, 0x1000];
    let image_size = TEXT_RVA + text_size.next_multiple_of(SECTION_ALIGNMENT);
    put_words(out, &[PE32_BY_LINKER_48, text_size.next_multiple_of(FILE_ALIGNMENT), 0, 0, 0, TEXT_RVA, 0]);
    put_words(out, &[IMAGE_BASE, SECTION_ALIGNMENT, FILE_ALIGNMENT, WINDOWS_4, 0, WINDOWS_4, 0]);
    put_words(out, &[image_size, FILE_ALIGNMENT, 0, CONSOLE_WITH_USUAL_PROTECTIONS]);
    put_words(out, [RESERVE_AND_COMMIT; 2].as_flattened());

    let mut directories = [[0; 2]; 16];
    directories[6] = [debug_rva, DEBUG_ENTRY_SIZE];
    directories[14] = [TEXT_RVA, CLI_HEADER_SIZE];
    put_words(out, &[0, directories.len() as u32]);
    put_words(out, directories.as_flattened());
}

fn put_section_header(out: &mut Vec<u8>, text_size: u32) {
    const READABLE_CODE: u32 = 0x6000_0020;
    out.put(b".text\0\0\0");
    put_words(out, &[text_size, TEXT_RVA, text_size.next_multiple_of(FILE_ALIGNMENT), FILE_ALIGNMENT]);
    put_words(out, &[0, 0, 0, READABLE_CODE]);
}
