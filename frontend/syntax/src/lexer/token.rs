//! The tokens of C#.

use crate::Span;
use crate::ast::PredefinedType;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: Tok,
    /// The contextual keyword that an identifier spells, if it is written without `@` or escapes.
    pub word: Option<Word>,
    /// Whether a line break comes between this token and the one before.
    pub starts_line: bool,
    /// For an identifier, its index in the names; for a literal or the text of an interpolated string, its index in
    /// the literals; for an opening bracket, the index of its partner, or of the end of the file.
    pub index: u32,
    pub span: Span,
}

/// Declares an enum whose listed variants have a fixed spelling.
macro_rules! spelled {
    ($(#[$meta:meta])* enum $name:ident { $($(#[$doc:meta])* $other:ident,)* ; $($variant:ident $text:literal)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum $name { $($(#[$doc])* $other,)* $($variant,)* }

        impl $name {
            pub fn from_spelling(text: &str) -> Option<$name> {
                match text { $($text => Some($name::$variant),)* _ => None }
            }

            pub fn spelling(self) -> &'static str {
                match self { $($name::$variant => $text,)* $($name::$other => "",)* }
            }
        }
    };
}

spelled! {
    /// There is no `>>` or `>=`: the parser joins adjacent tokens, since a `>` may close type arguments instead.
    enum Tok {
        Ident,
        Literal,
        /// `$"a{x:f}"` is `StringStart StringText HoleStart Ident HoleFormat HoleEnd StringEnd`.
        StringStart,
        StringText,
        HoleStart,
        HoleFormat,
        HoleEnd,
        StringEnd,
        EndOfFile,
        ;
        OpenBrace "{" CloseBrace "}" OpenBracket "[" CloseBracket "]" OpenParen "(" CloseParen ")"
        Dot "." DotDot ".." Comma "," Colon ":" ColonColon "::" Semicolon ";" Arrow "=>" ThinArrow "->"
        Plus "+" Minus "-" Star "*" Slash "/" Percent "%" Amp "&" Bar "|" Caret "^" Bang "!" Tilde "~"
        Equals "=" Less "<" Greater ">" Question "?" QuestionQuestion "??" PlusPlus "++" MinusMinus "--"
        AmpAmp "&&" BarBar "||" EqualsEquals "==" BangEquals "!=" LessEquals "<=" LessLess "<<"
        PlusEquals "+=" MinusEquals "-=" StarEquals "*=" SlashEquals "/=" PercentEquals "%=" AmpEquals "&="
        BarEquals "|=" CaretEquals "^=" LessLessEquals "<<=" QuestionQuestionEquals "??="

        Abstract "abstract" As "as" Base "base" Bool "bool" Break "break" Byte "byte" Case "case" Catch "catch"
        Char "char" Checked "checked" Class "class" Const "const" Continue "continue" Decimal "decimal"
        Default "default" Delegate "delegate" Do "do" Double "double" Else "else" Enum "enum" Event "event"
        Explicit "explicit" Extern "extern" False "false" Finally "finally" Fixed "fixed" Float "float" For "for"
        Foreach "foreach" Goto "goto" If "if" Implicit "implicit" In "in" Int "int" Interface "interface"
        Internal "internal" Is "is" Lock "lock" Long "long" Namespace "namespace" New "new" Null "null"
        Object "object" Operator "operator" Out "out" Override "override" Params "params" Private "private"
        Protected "protected" Public "public" Readonly "readonly" Ref "ref" Return "return" SByte "sbyte"
        Sealed "sealed" Short "short" Sizeof "sizeof" Stackalloc "stackalloc" Static "static" String "string"
        Struct "struct" Switch "switch" This "this" Throw "throw" True "true" Try "try" Typeof "typeof" UInt "uint"
        ULong "ulong" Unchecked "unchecked" Unsafe "unsafe" UShort "ushort" Using "using" Virtual "virtual"
        Void "void" Volatile "volatile" While "while"
        ArgList "__arglist" MakeRef "__makeref" RefType "__reftype" RefValue "__refvalue"
    }
}

spelled! {
    /// Identifiers that are keywords in some places.
    enum Word {
        ;
        Add "add" Alias "alias" Allows "allows" And "and" Ascending "ascending" Assembly "assembly" Async "async"
        Await "await" By "by" Descending "descending" Equals "equals" Extension "extension" Field "field" File "file"
        From "from" Get "get" Global "global" Group "group" Init "init" Into "into" Join "join" Let "let"
        Managed "managed" Module "module" Nameof "nameof" Not "not" On "on" Or "or" OrderBy "orderby"
        Partial "partial" Record "record" Remove "remove" Required "required" Scoped "scoped" Select "select"
        Set "set" Underscore "_" Unmanaged "unmanaged" Var "var" When "when" Where "where" With "with" Yield "yield"
    }
}

impl Tok {
    pub fn is_keyword(self) -> bool {
        self as u8 >= Tok::Abstract as u8
    }

    /// The token that closes this one, if it opens a bracket.
    pub fn closer(self) -> Option<Tok> {
        match self {
            Tok::OpenBrace => Some(Tok::CloseBrace),
            Tok::OpenBracket => Some(Tok::CloseBracket),
            Tok::OpenParen => Some(Tok::CloseParen),
            _ => None,
        }
    }

    pub fn predefined_type(self) -> Option<PredefinedType> {
        Some(match self {
            Tok::Bool => PredefinedType::Bool,
            Tok::Byte => PredefinedType::Byte,
            Tok::SByte => PredefinedType::SByte,
            Tok::Short => PredefinedType::Short,
            Tok::UShort => PredefinedType::UShort,
            Tok::Int => PredefinedType::Int,
            Tok::UInt => PredefinedType::UInt,
            Tok::Long => PredefinedType::Long,
            Tok::ULong => PredefinedType::ULong,
            Tok::Char => PredefinedType::Char,
            Tok::Float => PredefinedType::Float,
            Tok::Double => PredefinedType::Double,
            Tok::Decimal => PredefinedType::Decimal,
            Tok::String => PredefinedType::String,
            Tok::Object => PredefinedType::Object,
            Tok::Void => PredefinedType::Void,
            _ => return None,
        })
    }
}

impl Word {
    /// Whether the word is reserved inside a query expression.
    pub fn is_query_keyword(self) -> bool {
        use Word::*;
        matches!(
            self,
            Ascending | By | Descending | Equals | From | Group | Into | Join | Let | On | OrderBy | Select | Where
        )
    }
}
