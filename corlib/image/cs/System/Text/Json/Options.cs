// The enums, option structs and exception that readers, writers and documents share.
using System.Text.Encodings.Web;

namespace System.Text.Json;

[HomeAssembly("System.Text.Json")]
public enum JsonTokenType : byte { None, StartObject, EndObject, StartArray, EndArray, PropertyName, Comment, String,
    Number, True, False, Null }

[HomeAssembly("System.Text.Json")]
public enum JsonValueKind : byte { Undefined, Object, Array, String, Number, True, False, Null }

[HomeAssembly("System.Text.Json")]
public enum JsonCommentHandling : byte { Disallow, Skip, Allow }

[HomeAssembly("System.Text.Json")]
public struct JsonReaderOptions
{
    public JsonCommentHandling CommentHandling { readonly get; set; }
    public int MaxDepth { readonly get; set; }
    public bool AllowTrailingCommas { get; set; }
    public bool AllowMultipleValues { get; set; }
}

[HomeAssembly("System.Text.Json")]
public struct JsonDocumentOptions
{
    private bool _refusesDuplicates;

    public JsonCommentHandling CommentHandling
    {
        readonly get;
        set => field = value <= JsonCommentHandling.Skip ? value
            : throw new ArgumentOutOfRangeException("value",
            "Comments cannot be stored in a JsonDocument, only the Skip and Disallow comment handling modes are "
                + "supported.");
    }

    public int MaxDepth { readonly get; set; }
    public bool AllowTrailingCommas { get; set; }
    public bool AllowDuplicateProperties { get => !_refusesDuplicates; set => _refusesDuplicates = !value; }

    internal JsonReaderOptions ForReader =>
        new() { CommentHandling = CommentHandling, MaxDepth = MaxDepth, AllowTrailingCommas = AllowTrailingCommas };
}

[HomeAssembly("System.Text.Json")]
public struct JsonWriterOptions
{
    private int? _indentSize;

    public JavaScriptEncoder Encoder { get; set; }
    public bool Indented { get; set; }
    public int MaxDepth { readonly get; set; }
    public bool SkipValidation { get; set; }

    public char IndentCharacter
    {
        readonly get => field == 0 ? ' ' : field;
        set => field = value is ' ' or '\t' ? value
            : throw new ArgumentOutOfRangeException("value",
            "Supported indentation characters are space and horizontal tab.");
    }

    public int IndentSize
    {
        readonly get => _indentSize ?? 2;
        set => _indentSize = (uint)value <= 127 ? value
            : throw new ArgumentOutOfRangeException("value", "Indentation size must be between 0 and 127.");
    }

    public string NewLine
    {
        get => field ?? Environment.NewLine;
        set => field = value is "\n" or "\r\n" ? value
            : throw new ArgumentOutOfRangeException("value", "New line can be only \"\\n\" or \"\\r\\n\".");
    }
}

/// <summary>A name or a string that has been escaped once, to be written many times.</summary>
[HomeAssembly("System.Text.Json")]
public readonly struct JsonEncodedText : IEquatable<JsonEncodedText>
{
    private readonly string _escaped;

    private JsonEncodedText(string escaped) { _escaped = escaped; }

    public string Value => _escaped ?? "";
    public ReadOnlySpan<byte> EncodedUtf8Bytes => Encoding.UTF8.GetBytes(Value);

    public static JsonEncodedText Encode(string value, JavaScriptEncoder encoder = null) =>
        Encode((value ?? throw new ArgumentNullException("value")).AsSpan(), encoder);

    public static JsonEncodedText Encode(ReadOnlySpan<char> value, JavaScriptEncoder encoder = null) =>
        new((encoder ?? JavaScriptEncoder.Default).Encode(value.ToString()));

    public static JsonEncodedText Encode(ReadOnlySpan<byte> utf8Value, JavaScriptEncoder encoder = null) =>
        Encode(Encoding.UTF8.GetString(utf8Value), encoder);

    public bool Equals(JsonEncodedText other) => _escaped == other._escaped;
    public override bool Equals(object obj) => obj is JsonEncodedText other && Equals(other);
    public override int GetHashCode() => Value.GetHashCode();
    public override string ToString() => Value;
}

[HomeAssembly("System.Text.Json")]
public class JsonException : Exception
{
    /// <summary>The serializer supplies or extends it, once it knows where the failure was.</summary>
    internal string Text;
    internal bool WantsLocation;

    public JsonException() { }
    public JsonException(string message) : this(message, null) { }
    public JsonException(string message, Exception innerException) : base(message, innerException) { Text = message; }

    public JsonException(string message, string path, long? lineNumber, long? bytePositionInLine)
        : this(message, path, lineNumber, bytePositionInLine, null) { }

    public JsonException(string message, string path, long? lineNumber, long? bytePositionInLine,
        Exception innerException) : this(message, innerException)
    {
        (Path, LineNumber, BytePositionInLine) = (path, lineNumber, bytePositionInLine);
    }

    public override string Message => Text ?? base.Message;
    public string Path { get; internal set; }
    public long? LineNumber { get; internal set; }
    public long? BytePositionInLine { get; internal set; }

    internal static JsonException Located(string message) => new(message) { WantsLocation = true };
}

/// <summary>The text is not JSON.</summary>
internal sealed class JsonReaderException(string fault, long line, long position)
    : JsonException($"{fault} LineNumber: {line} | BytePositionInLine: {position}.", null, line, position)
{
    internal string Fault => fault;
}
