//! Errors and warnings, as data.

use std::fmt;

use crate::Span;

/// One thing to tell the user about one place in their program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub code: Code,
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    /// What to do about it, where that is not plain from the message.
    pub hint: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Code {
    /// The number that Roslyn gives the same mistake.
    Cs(u16),
    /// A limit of rclr: the program may well be valid.
    Rclr(u16),
}

impl Code {
    /// Valid C# or .NET that rclr does not have.
    pub const UNSUPPORTED: Code = Code::Rclr(1);
    /// A source file that is not text in its encoding.
    pub const INVALID_ENCODING: Code = Code::Rclr(2);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
}

impl Diagnostic {
    pub fn new(code: Code, severity: Severity, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { code, severity, span, message: message.into(), hint: None }
    }

    /// The error that Roslyn numbers `code`: 103 is CS0103.
    pub fn error(code: u16, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Code::Cs(code), Severity::Error, span, message)
    }

    /// The warning that Roslyn numbers `code`.
    pub fn warning(code: u16, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Code::Cs(code), Severity::Warning, span, message)
    }

    /// Says that rclr lacks `what`, a noun phrase such as "expression trees".
    pub fn unsupported(span: Span, what: impl fmt::Display) -> Diagnostic {
        Diagnostic::new(Code::UNSUPPORTED, Severity::Error, span, format!("not supported yet: {what}"))
            .with_hint("this is a limit of rclr, not a mistake in the program")
    }

    #[must_use]
    pub fn with_hint(mut self, hint: impl Into<String>) -> Diagnostic {
        self.hint = Some(hint.into());
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Code::Cs(number) => write!(f, "CS{number:04}"),
            Code::Rclr(number) => write!(f, "RCLR{number:04}"),
        }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
        })
    }
}
