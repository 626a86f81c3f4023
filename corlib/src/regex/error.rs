//! What can be wrong with a pattern. Programs see these names, offsets and sentences, so they are .NET's.

/// `RegexParseError`, with what its message quotes.
#[derive(Debug, PartialEq)]
pub enum Problem {
    TooManyBranches,
    IncompleteProperty,
    MalformedProperty,
    UnrecognizedEscape(char),
    UnrecognizedControl,
    MissingControl,
    BadHexDigits,
    NumberTooLarge,
    UndefinedName(String),
    UndefinedNumber(u32),
    MalformedReference,
    EndingBackslash,
    UnterminatedComment,
    InvalidGroup,
    NamedCondition,
    CommentCondition,
    MalformedCondition(u32),
    UndefinedCondition(u32),
    InvalidGroupName,
    GroupZero,
    UnterminatedSet,
    ExclusionNotLast,
    ReversedRange,
    ClassInRange(char),
    MissingClose,
    ReversedQuantifier,
    NestedQuantifier(char),
    QuantifierAfterNothing(char),
    MissingOpen,
    UnknownProperty(String),
    /// A limit of rclr's.
    TooDeep,
}

#[derive(Debug, PartialEq)]
pub struct ParseError {
    pub problem: Problem,
    pub offset: usize,
}

impl Problem {
    /// The value of `RegexParseError`, and the message.
    pub fn describe(&self) -> (i32, String) {
        use Problem::*;
        match self {
            TooDeep => (0, format!("rclr allows groups and sets to nest only {} deep.", super::parser::MAX_DEPTH)),
            TooManyBranches => (1, "Too many | in (?()|).".into()),
            IncompleteProperty => (3, r"Incomplete \p{X} character escape.".into()),
            MalformedProperty => (4, r"Malformed \p{X} character escape.".into()),
            UnrecognizedEscape(letter) => (5, format!(r"Unrecognized escape sequence \{letter}.")),
            UnrecognizedControl => (6, "Unrecognized control character.".into()),
            MissingControl => (7, "Missing control character.".into()),
            BadHexDigits => (8, "Insufficient or invalid hexadecimal digits.".into()),
            NumberTooLarge => {
                (9, "Quantifier and capture group numbers must be less than or equal to Int32.MaxValue.".into())
            }
            UndefinedName(name) => (10, format!("Reference to undefined group name '{name}'.")),
            UndefinedNumber(number) => (11, format!("Reference to undefined group number {number}.")),
            MalformedReference => (12, r"Malformed \k<...> named back reference.".into()),
            EndingBackslash => (13, r"Illegal \ at end of pattern.".into()),
            UnterminatedComment => (14, "Unterminated (?#...) comment.".into()),
            InvalidGroup => (15, "Unrecognized grouping construct.".into()),
            NamedCondition => (16, "Alternation conditions do not capture and cannot be named.".into()),
            CommentCondition => (17, "Alternation conditions cannot be comments.".into()),
            MalformedCondition(number) => (
                18,
                format!("Conditional alternation is missing a closing parenthesis after the group number {number}."),
            ),
            UndefinedCondition(number) => {
                (19, format!("Conditional alternation refers to an undefined group number {number}."))
            }
            InvalidGroupName => (20, "Invalid group name: Group names must begin with a word character.".into()),
            GroupZero => (21, "Capture number cannot be zero.".into()),
            UnterminatedSet => (22, "Unterminated [] set.".into()),
            ExclusionNotLast => (23, "A subtraction must be the last element in a character class.".into()),
            ReversedRange => (24, "[x-y] range in reverse order.".into()),
            ClassInRange(letter) => (25, format!(r"Cannot include class \{letter} in character range.")),
            MissingClose => (26, "Not enough )'s.".into()),
            ReversedQuantifier => (27, "Illegal {x,y} with x > y.".into()),
            NestedQuantifier(symbol) => (28, format!("Nested quantifier '{symbol}'.")),
            QuantifierAfterNothing(symbol) => (29, format!("Quantifier '{symbol}' following nothing.")),
            MissingOpen => (30, "Too many )'s.".into()),
            UnknownProperty(name) => (31, format!("Unknown property '{name}'.")),
        }
    }
}
