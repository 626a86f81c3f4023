//! The directives whose effect outlasts lexing: `#line`, `#pragma warning`, `#define` and `#undef`.

use crate::{Code, Location, Name};

/// The lasting directives of one file, each list in source order.
#[derive(Debug, Default)]
pub(crate) struct Directives {
    pub lines: Vec<LineDirective>,
    pub warnings: Vec<WarningDirective>,
    /// Each symbol that the file defines (true) or undefines.
    pub symbols: Vec<(Name, bool)>,
}

#[derive(Debug)]
pub(crate) struct LineDirective {
    pub offset: u32,
    /// What to add to a physical line number from here on.
    pub shift: i64,
    pub path: Option<String>,
}

#[derive(Debug)]
pub(crate) struct WarningDirective {
    pub offset: u32,
    /// None for all warnings.
    pub code: Option<Code>,
    pub disable: bool,
}

impl Directives {
    pub fn remap<'a>(&'a self, offset: u32, physical: Location<'a>) -> Location<'a> {
        let Some(directive) = self.lines[..self.lines.partition_point(|line| line.offset <= offset)].last() else {
            return physical;
        };
        Location {
            path: directive.path.as_deref().unwrap_or(physical.path),
            line: (i64::from(physical.line) + directive.shift).max(1) as u32,
            column: physical.column,
        }
    }

    pub fn disables(&self, code: Code, offset: u32) -> bool {
        let earlier = &self.warnings[..self.warnings.partition_point(|pragma| pragma.offset <= offset)];
        earlier.iter().rfind(|pragma| pragma.code.is_none_or(|named| named == code)).is_some_and(|last| last.disable)
    }
}
