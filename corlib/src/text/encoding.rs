//! Conversion between UTF-16 and the encodings that `System.Text.Encoding` offers, named by code page.

use std::ops::Range;

const UTF16: i32 = 1200;
const UTF16_BIG_ENDIAN: i32 = 1201;
const UTF32: i32 = 12000;
const UTF32_BIG_ENDIAN: i32 = 12001;
const ASCII: i32 = 20127;
const LATIN1: i32 = 28591;

/// Whether each ASCII character is the one byte with its code.
pub fn extends_ascii(code_page: i32) -> bool {
    !matches!(code_page, UTF16 | UTF16_BIG_ENDIAN | UTF32 | UTF32_BIG_ENDIAN)
}

pub fn encode(units: &[u16], code_page: i32) -> Vec<u8> {
    let text = || String::from_utf16_lossy(units);
    let single_bytes = |limit: u16| units.iter().map(|&unit| if unit < limit { unit as u8 } else { b'?' }).collect();
    match code_page {
        ASCII => single_bytes(0x80),
        LATIN1 => single_bytes(0x100),
        UTF16 => text().encode_utf16().flat_map(u16::to_le_bytes).collect(),
        UTF16_BIG_ENDIAN => text().encode_utf16().flat_map(u16::to_be_bytes).collect(),
        UTF32 => text().chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(),
        UTF32_BIG_ENDIAN => text().chars().flat_map(|c| u32::from(c).to_be_bytes()).collect(),
        _ => text().into_bytes(),
    }
}

/// What is not valid becomes a replacement character.
pub fn decode(bytes: &[u8], code_page: i32) -> String {
    match code_page {
        ASCII => bytes.iter().map(|&byte| if byte.is_ascii() { byte.into() } else { '?' }).collect(),
        LATIN1 => bytes.iter().copied().map(char::from).collect(),
        UTF16 => String::from_utf16_lossy(&words(bytes, u16::from_le_bytes)),
        UTF16_BIG_ENDIAN => String::from_utf16_lossy(&words(bytes, u16::from_be_bytes)),
        UTF32 => scalars(words(bytes, u32::from_le_bytes)),
        UTF32_BIG_ENDIAN => scalars(words(bytes, u32::from_be_bytes)),
        _ => String::from_utf8_lossy(bytes).into_owned(),
    }
}

/// The first bytes that stand for no character.
pub fn first_invalid(bytes: &[u8], code_page: i32) -> Option<Range<usize>> {
    let (size, is_big_endian) = match code_page {
        LATIN1 => return None,
        ASCII => return bytes.iter().position(|byte| !byte.is_ascii()).map(|at| at..at + 1),
        UTF16 | UTF16_BIG_ENDIAN => (2, code_page == UTF16_BIG_ENDIAN),
        UTF32 | UTF32_BIG_ENDIAN => (4, code_page == UTF32_BIG_ENDIAN),
        _ => {
            let chunk = bytes.utf8_chunks().next().filter(|chunk| !chunk.invalid().is_empty())?;
            return Some(chunk.valid().len()..chunk.valid().len() + chunk.invalid().len());
        }
    };
    let push = |word: u32, &byte: &u8| word << 8 | u32::from(byte);
    let word_at = |at: usize| {
        let word = bytes.get(at..at + size)?.iter();
        Some(if is_big_endian { word.fold(0, push) } else { word.rfold(0, push) })
    };
    let mut at = 0;
    while at < bytes.len() {
        at += match (word_at(at), word_at(at + size)) {
            (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) if size == 2 => 4,
            (Some(word), _) if char::from_u32(word).is_some() => size,
            _ => return Some(at..bytes.len().min(at + size)),
        };
    }
    None
}

fn words<const N: usize, W: From<u16>>(bytes: &[u8], read: fn([u8; N]) -> W) -> Vec<W> {
    let (whole, leftover) = bytes.as_chunks();
    whole.iter().copied().map(read).chain(leftover.first().map(|_| 0xFFFD.into())).collect()
}

fn scalars(words: Vec<u32>) -> String {
    words.into_iter().map(|word| char::from_u32(word).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}
