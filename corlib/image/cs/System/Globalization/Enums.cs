namespace System.Globalization;

public enum UnicodeCategory
{
    UppercaseLetter, LowercaseLetter, TitlecaseLetter, ModifierLetter, OtherLetter, NonSpacingMark,
        SpacingCombiningMark, EnclosingMark,
    DecimalDigitNumber, LetterNumber, OtherNumber, SpaceSeparator, LineSeparator, ParagraphSeparator, Control, Format,
        Surrogate, PrivateUse,
    ConnectorPunctuation, DashPunctuation, OpenPunctuation, ClosePunctuation, InitialQuotePunctuation,
        FinalQuotePunctuation, OtherPunctuation,
    MathSymbol, CurrencySymbol, ModifierSymbol, OtherSymbol, OtherNotAssigned,
}

[Flags]
public enum NumberStyles
{
    None = 0, AllowLeadingWhite = 1, AllowTrailingWhite = 2, AllowLeadingSign = 4, AllowTrailingSign = 8,
        AllowParentheses = 0x10,
    AllowDecimalPoint = 0x20, AllowThousands = 0x40, AllowExponent = 0x80, AllowCurrencySymbol = 0x100,
        AllowHexSpecifier = 0x200,
    AllowBinarySpecifier = 0x400, Integer = 7, Number = 0x6F, Float = 0xA7, Currency = 0x17F, Any = 0x1FF,
        HexNumber = 0x203, BinaryNumber = 0x403,
}

[Flags]
public enum CompareOptions
{
    None = 0, IgnoreCase = 1, IgnoreNonSpace = 2, IgnoreSymbols = 4, IgnoreKanaType = 8, IgnoreWidth = 0x10,
        NumericOrdering = 0x20,
    OrdinalIgnoreCase = 0x10000000, StringSort = 0x20000000, Ordinal = 0x40000000,
}

[Flags]
public enum DateTimeStyles
{
    None = 0, AllowLeadingWhite = 1, AllowTrailingWhite = 2, AllowInnerWhite = 4, AllowWhiteSpaces = 7,
        NoCurrentDateDefault = 8,
    AdjustToUniversal = 0x10, AssumeLocal = 0x20, AssumeUniversal = 0x40, RoundtripKind = 0x80,
}

[Flags]
public enum TimeSpanStyles { None, AssumeNegative }
