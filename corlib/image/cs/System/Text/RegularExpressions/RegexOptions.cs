// How a pattern is configured, and how it can fail.
namespace System.Text.RegularExpressions;

[Flags]
[HomeAssembly("System.Text.RegularExpressions")]
public enum RegexOptions
{
    None = 0, IgnoreCase = 1, Multiline = 2, ExplicitCapture = 4, Compiled = 8, Singleline = 16,
        IgnorePatternWhitespace = 32,
    RightToLeft = 64, ECMAScript = 256, CultureInvariant = 512, NonBacktracking = 1024,
}

/// <summary>On .NET a source generator writes the body of the marked member. Here the compiler does.</summary>
[AttributeUsage(AttributeTargets.Method | AttributeTargets.Property, Inherited = false)]
[HomeAssembly("System.Text.RegularExpressions")]
public sealed class GeneratedRegexAttribute(string pattern, RegexOptions options, int matchTimeoutMilliseconds,
    string cultureName) : Attribute
{
    public GeneratedRegexAttribute(string pattern) : this(pattern, RegexOptions.None) { }
    public GeneratedRegexAttribute(string pattern, RegexOptions options) : this(pattern, options, -1) { }

    public GeneratedRegexAttribute(string pattern, RegexOptions options, string cultureName)
        : this(pattern, options, -1, cultureName) { }

    public GeneratedRegexAttribute(string pattern, RegexOptions options, int matchTimeoutMilliseconds)
        : this(pattern, options, matchTimeoutMilliseconds, "") { }

    public string Pattern { get; } = pattern;
    public RegexOptions Options { get; } = options;
    public int MatchTimeoutMilliseconds { get; } = matchTimeoutMilliseconds;
    public string CultureName { get; } = cultureName;
}

[HomeAssembly("System.Text.RegularExpressions")]
public enum RegexParseError
{
    Unknown, AlternationHasTooManyConditions, AlternationHasMalformedCondition, InvalidUnicodePropertyEscape,
        MalformedUnicodePropertyEscape,
    UnrecognizedEscape, UnrecognizedControlCharacter, MissingControlCharacter, InsufficientOrInvalidHexDigits,
        QuantifierOrCaptureGroupOutOfRange,
    UndefinedNamedReference, UndefinedNumberedReference, MalformedNamedReference, UnescapedEndingBackslash,
        UnterminatedComment,
    InvalidGroupingConstruct, AlternationHasNamedCapture, AlternationHasComment, AlternationHasMalformedReference,
        AlternationHasUndefinedReference,
    CaptureGroupNameInvalid, CaptureGroupOfZero, UnterminatedBracket, ExclusionGroupNotLast, ReversedCharacterRange,
        ShorthandClassInCharacterRange,
    InsufficientClosingParentheses, ReversedQuantifierRange, NestedQuantifiersNotParenthesized, QuantifierAfterNothing,
        InsufficientOpeningParentheses,
    UnrecognizedUnicodeProperty,
}

[HomeAssembly("System.Text.RegularExpressions")]
public sealed class RegexParseException : ArgumentException
{
    internal RegexParseException(string pattern, RegexParseError error, int offset, string message)
        : base("Invalid pattern '" + pattern + "' at offset " + offset + ". " + message)
    {
        Error = error;
        Offset = offset;
    }

    public RegexParseError Error { get; }
    public int Offset { get; }
}

[HomeAssembly("System.Text.RegularExpressions")]
public class RegexMatchTimeoutException : TimeoutException
{
    private const string DefaultMessage =
        "The Regex engine has timed out while trying to match a pattern to an input string. This can occur for many reasons, "
        + "including very large inputs or excessive backtracking caused by nested quantifiers, back-references and other factors.";

    public RegexMatchTimeoutException() : base(DefaultMessage) { }
    public RegexMatchTimeoutException(string message) : base(message) { }
    public RegexMatchTimeoutException(string message, Exception inner) : base(message, inner) { }

    public RegexMatchTimeoutException(string regexInput, string regexPattern, TimeSpan matchTimeout) : this()
    {
        Input = regexInput;
        Pattern = regexPattern;
        MatchTimeout = matchTimeout;
    }

    public string Input { get; } = "";
    public string Pattern { get; } = "";
    public TimeSpan MatchTimeout { get; } = new TimeSpan(-1);
}
