//! A method's header, code and exception clauses (II.25.4).

use std::ops::Range;

use crate::error::{Result, malformed};
use crate::{Instructions, Reader, Token};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MethodBody<'a> {
    pub max_stack: u16,
    /// Whether locals, and what `localloc` gives, start as zeros.
    pub init_locals: bool,
    /// A `StandAloneSig`, or nil; see [`Metadata::locals`](crate::Metadata::locals).
    pub locals: Token,
    pub code: &'a [u8],
    /// Inner clauses come before those that enclose them.
    pub clauses: Vec<Clause>,
}

/// A protected range of IL offsets, and the handler for it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Clause {
    pub kind: ClauseKind,
    pub protected: Range<u32>,
    pub handler: Range<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ClauseKind {
    Catch(Token),
    /// The filter's code runs from this offset to the start of the handler.
    Filter(u32),
    Finally,
    Fault,
}

impl<'a> MethodBody<'a> {
    pub const TINY_FORMAT: u8 = 0x2;
    pub const FAT_FORMAT: u8 = 0x3;
    pub const HAS_SECTIONS: u8 = 0x8;
    pub const INIT_LOCALS: u8 = 0x10;
    pub const CLAUSE_SECTION: u8 = 0x1;
    pub const FAT_SECTION: u8 = 0x40;
    const MORE_SECTIONS: u8 = 0x80;
    /// The stack depth that a one-byte header implies.
    pub const TINY_MAX_STACK: u16 = 8;

    pub(crate) fn parse(bytes: &'a [u8]) -> Result<Self> {
        let mut reader = Reader::new(bytes, "method body");
        let flags = reader.u8()?;
        if flags & 3 == Self::TINY_FORMAT {
            let code = reader.bytes(usize::from(flags >> 2))?;
            let (max_stack, locals) = (Self::TINY_MAX_STACK, Token::NIL);
            return Ok(Self { max_stack, init_locals: false, locals, code, clauses: Vec::new() });
        }
        if flags & 3 != Self::FAT_FORMAT || reader.u8()? >> 4 != 3 {
            return malformed("a method body has an unknown header");
        }
        let (max_stack, code_size, locals) = (reader.u16()?, reader.u32()?, Token(reader.u32()?));
        let code = reader.bytes(code_size as usize)?;
        let mut clauses = Vec::new();
        if flags & Self::HAS_SECTIONS != 0 {
            reader.bytes(code.len().next_multiple_of(4) - code.len())?;
            while read_section(&mut reader, &mut clauses)? & Self::MORE_SECTIONS != 0 {}
        }
        Ok(Self { max_stack, init_locals: flags & Self::INIT_LOCALS != 0, locals, code, clauses })
    }

    pub fn instructions(&self) -> Instructions<'a> {
        Instructions::new(self.code)
    }
}

/// Reads one section after the code, and gives its flags.
fn read_section(reader: &mut Reader<'_>, clauses: &mut Vec<Clause>) -> Result<u8> {
    let header = reader.u32()?;
    let flags = header as u8;
    let is_fat = flags & MethodBody::FAT_SECTION != 0;
    let (size, clause_size) = if is_fat { (header >> 8, 24) } else { (header >> 8 & 0xFF, 12) };
    if flags & MethodBody::CLAUSE_SECTION == 0 {
        return malformed("a method body has an unknown section");
    }
    // The size should count the header too, but some compilers leave it out; dividing serves both.
    for _ in 0..size / clause_size {
        clauses.push(read_clause(reader, is_fat)?);
    }
    Ok(flags)
}

fn read_clause(reader: &mut Reader<'_>, is_fat: bool) -> Result<Clause> {
    let kind = if is_fat { reader.u32()? } else { reader.u16()?.into() };
    let mut range = || -> Result<Range<u32>> {
        let (start, length) =
            if is_fat { (reader.u32()?, reader.u32()?) } else { (reader.u16()?.into(), reader.u8()?.into()) };
        Ok(start..start.saturating_add(length))
    };
    let (protected, handler) = (range()?, range()?);
    let kind = match (kind, reader.u32()?) {
        (0, class) => ClauseKind::Catch(Token(class)),
        (1, offset) => ClauseKind::Filter(offset),
        (2, _) => ClauseKind::Finally,
        (4, _) => ClauseKind::Fault,
        _ => return malformed("an exception clause is of an unknown kind"),
    };
    Ok(Clause { kind, protected, handler })
}
