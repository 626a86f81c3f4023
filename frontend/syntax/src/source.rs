//! Source files, and places in them.
//!
//! All the files of a program are laid end to end in one range of offsets, so a [`Span`] is two numbers and still
//! knows its file. Offset 0 belongs to no file.

use std::ops::Range;
use std::sync::OnceLock;

use encoding_rs::{Encoding, UTF_8};

use crate::directives::Directives;
use crate::{Code, Diagnostic, Severity};

/// A range of bytes in a [`SourceMap`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The place of something that is in no source file.
    pub const NONE: Span = Span { start: 0, end: 0 };

    pub fn new(start: u32, end: u32) -> Span {
        Span { start, end }
    }

    pub fn is_none(self) -> bool {
        self == Span::NONE
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span::new(self.start, last.end.max(self.start))
    }

    /// The last byte: for a block, its closing brace.
    pub fn last_byte(self) -> Span {
        Span::new(self.end.saturating_sub(1).max(self.start), self.end)
    }

    /// The first byte: for a block, its opening brace.
    pub fn first_byte(self) -> Span {
        Span::new(self.start, (self.start + 1).min(self.end))
    }

    pub fn contains(self, inner: Span) -> bool {
        self.start <= inner.start && inner.end <= self.end
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(pub u32);

/// A place as an editor shows it. Both numbers start at 1, and columns count UTF-16 code units, as in .NET.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location<'a> {
    pub path: &'a str,
    pub line: u32,
    pub column: u32,
}

/// The text of every file in a program.
#[derive(Debug, Default)]
pub struct SourceMap {
    files: Vec<SourceFile>,
}

#[derive(Debug)]
pub struct SourceFile {
    pub id: FileId,
    pub path: String,
    pub text: String,
    /// The offset of the first byte.
    pub start: u32,
    /// What the preprocessor found, once the file has been parsed.
    pub(crate) directives: OnceLock<Directives>,
    /// Where decoding first met bytes that were no character.
    first_invalid: Option<usize>,
    line_starts: OnceLock<Vec<usize>>,
    /// After each character that is not ASCII: its end, and by how much bytes outnumber UTF-16 units up to there.
    surpluses: OnceLock<Vec<(u32, u32)>>,
}

impl SourceMap {
    pub fn new() -> SourceMap {
        SourceMap::default()
    }

    pub fn add(&mut self, path: impl Into<String>, text: impl Into<String>) -> FileId {
        let id = FileId(self.files.len() as u32);
        let start = self.files.last().map_or(1, |last| last.span().end + 1);
        self.files.push(SourceFile {
            id,
            path: path.into(),
            text: text.into(),
            start,
            directives: OnceLock::new(),
            first_invalid: None,
            line_starts: OnceLock::new(),
            surpluses: OnceLock::new(),
        });
        id
    }

    /// Adds a file as it was saved: UTF-8, unless a byte order mark says UTF-16. Parsing reports any invalid bytes.
    pub fn add_bytes(&mut self, path: impl Into<String>, bytes: &[u8]) -> FileId {
        let (encoding, mark_length) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
        let bytes = &bytes[mark_length..];
        let mut decoder = encoding.new_decoder_without_bom_handling();
        let (text, is_malformed) = encoding.decode_without_bom_handling(bytes);
        // The file may hold a real replacement character, so only decoding again tells where the first fault is.
        let first_invalid = is_malformed.then(|| {
            let mut valid = String::with_capacity(text.len() + char::MAX_LEN_UTF8);
            let _ = decoder.decode_to_string_without_replacement(bytes, &mut valid, true);
            valid.len()
        });
        let id = self.add(path, text);
        self.files[id.0 as usize].first_invalid = first_invalid;
        id
    }

    pub fn files(&self) -> &[SourceFile] {
        &self.files
    }

    pub fn file(&self, id: FileId) -> &SourceFile {
        &self.files[id.0 as usize]
    }

    /// The file that holds `span`; none for [`Span::NONE`].
    pub fn file_of(&self, span: Span) -> Option<&SourceFile> {
        self.files[..self.files.partition_point(|file| file.start <= span.start)].last()
    }

    /// The source that `span` covers.
    pub fn text(&self, span: Span) -> &str {
        self.file_of(span).map_or("", |file| &file.text[file.range(span)])
    }

    /// Where `span` starts, after any `#line` directive has had its say.
    pub fn location(&self, span: Span) -> Option<Location<'_>> {
        let file = self.file_of(span)?;
        Some(file.remap(span.start, file.location(span.start)))
    }

    /// Where `span` starts, and the place just after its last character.
    pub fn locations(&self, span: Span) -> Option<(Location<'_>, Location<'_>)> {
        let file = self.file_of(span)?;
        let start = file.location(span.start);
        let end = file.location_from(start.line, span.end);
        Some((file.remap(span.start, start), file.remap(span.end, end)))
    }

    /// Whether the file of `span` defines or undefines `symbol`. `None` if it does neither.
    pub fn defines(&self, symbol: &str, span: Span) -> Option<bool> {
        let directives = self.file_of(span)?.directives.get()?;
        directives.symbols.iter().rfind(|(name, _)| *name == symbol).map(|&(_, is_defined)| is_defined)
    }

    /// Whether `#pragma warning disable` is in force for this diagnostic.
    pub fn is_suppressed(&self, diagnostic: &Diagnostic) -> bool {
        let directives = self.file_of(diagnostic.span).and_then(|file| file.directives.get());
        !diagnostic.is_error() && directives.is_some_and(|found| found.disables(diagnostic.code, diagnostic.span.start))
    }
}

impl SourceFile {
    pub fn span(&self) -> Span {
        Span::new(self.start, self.start + self.text.len() as u32)
    }

    /// The indices of `span` in [`Self::text`], widened to whole characters.
    pub fn range(&self, span: Span) -> Range<usize> {
        let start = self.text.floor_char_boundary(span.start.saturating_sub(self.start) as usize);
        start..self.text.ceil_char_boundary(span.end.saturating_sub(self.start) as usize).max(start)
    }

    /// The line and column of `offset` in the file as saved, whatever `#line` says.
    pub fn location(&self, offset: u32) -> Location<'_> {
        self.location_from(1, offset)
    }

    /// As [`Self::location`], for an offset that is not before the line `first`, and is often on it.
    fn location_from(&self, first: u32, offset: u32) -> Location<'_> {
        let index = self.text.floor_char_boundary(offset.saturating_sub(self.start) as usize);
        let (starts, first) = (self.line_starts(), first as usize);
        let line = match starts.get(first) {
            Some(&next) if next <= index => first + starts[first..].partition_point(|&start| start <= index),
            _ => first,
        };
        let column = 1 + self.units_before(index) - self.units_before(starts[line - 1].min(index));
        Location { path: &self.path, line: line as u32, column }
    }

    /// In UTF-16. Counting them each time would be quadratic over a generated file that is all one line.
    fn units_before(&self, index: usize) -> u32 {
        let surpluses = self.surpluses.get_or_init(|| {
            let wide = self.text.char_indices().filter(|(_, c)| !c.is_ascii());
            let add = |surplus: &mut u32, (start, c): (usize, char)| {
                *surplus += (c.len_utf8() - c.len_utf16()) as u32;
                Some(((start + c.len_utf8()) as u32, *surplus))
            };
            if self.text.is_ascii() { Vec::new() } else { wide.scan(0, add).collect() }
        });
        let earlier = &surpluses[..surpluses.partition_point(|&(end, _)| end as usize <= index)];
        index as u32 - earlier.last().map_or(0, |&(_, surplus)| surplus)
    }

    fn remap<'a>(&'a self, offset: u32, physical: Location<'a>) -> Location<'a> {
        self.directives.get().map_or(physical, |directives| directives.remap(offset, physical))
    }

    /// The indices of a line (the first is 1) in [`Self::text`], without its line break.
    pub fn line_range(&self, line: u32) -> Range<usize> {
        let start_of = |index: usize| self.line_starts().get(index).copied().unwrap_or(self.text.len());
        let index = line.saturating_sub(1) as usize;
        let start = start_of(index);
        start..start + self.text[start..start_of(index + 1)].trim_end_matches(is_line_break).len()
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let mut starts = vec![0];
            // Every line break starts with one of these bytes.
            for (index, _) in
                self.text.bytes().enumerate().filter(|(_, byte)| matches!(byte, b'\n' | b'\r' | 0xC2 | 0xE2))
            {
                let rest = &self.text[index..];
                let found = rest.chars().next().filter(|&c| is_line_break(c) && !rest.starts_with("\r\n"));
                starts.extend(found.map(|c| index + c.len_utf8()));
            }
            starts
        })
    }

    pub fn encoding_error(&self) -> Option<Diagnostic> {
        let start = self.start + self.first_invalid? as u32;
        let span = Span::new(start, start + char::REPLACEMENT_CHARACTER.len_utf8() as u32);
        let error = Diagnostic::new(Code::INVALID_ENCODING, Severity::Error, span, "these bytes are not valid text");
        Some(error.with_hint("save the file as UTF-8, or as UTF-16 with a byte order mark"))
    }
}

pub(crate) fn is_line_break(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_real_replacement_character_is_not_the_fault() {
        let fault = |bytes: &[u8]| {
            let mut sources = SourceMap::new();
            let file = sources.add_bytes("a.cs", bytes);
            sources.file(file).first_invalid
        };
        assert_eq!(fault(b"\xEF\xBF\xBDab"), None);
        assert_eq!(fault(b"\xEF\xBF\xBDab\xFF"), Some(5));
        assert_eq!(fault(b"\xEF\xBB\xBF\xEF\xBF\xBDab\xFF"), Some(5));
        assert_eq!(fault(b"\xFF\xFE\xFD\xFFa\0\0\xDCb\0"), Some(4));
    }
}
