using System.Buffers;
using System.IO;
using System.Threading.Tasks;

namespace System.Text.Json;

/// <summary>Where one value lies in a document's text.</summary>
internal sealed class JsonPart
{
    internal JsonValueKind Kind;
    internal int Start;
    internal int End;

    /// <summary>For the value of a property: its name, and where that starts.</summary>
    internal string Name;
    internal int NameStart;

    /// <summary>The items of an array, or the values of an object's properties.</summary>
    internal List<JsonPart> Children;
}

/// <summary>
/// A text, and a tree that says where its values are. A value is converted only when it is asked for.
/// </summary>
[HomeAssembly("System.Text.Json")]
public sealed class JsonDocument : IDisposable
{
    private readonly JsonPart _root;
    private byte[] _text;

    internal JsonDocument(byte[] text, JsonPart root) { (_text, _root) = (text, root); }

    public JsonElement RootElement => new(this, _root);
    internal byte[] Text => _text ?? throw new ObjectDisposedException(nameof(JsonDocument));

    public void Dispose() => _text = null;
    public void WriteTo(Utf8JsonWriter writer) => RootElement.WriteTo(writer);

    public static JsonDocument Parse(string json, JsonDocumentOptions options = default) =>
        ParseWhole(Encoding.UTF8.GetBytes(json ?? throw new ArgumentNullException("json")), options);

    public static JsonDocument Parse(ReadOnlyMemory<char> json, JsonDocumentOptions options = default) =>
        Parse(json.ToString(), options);

    public static JsonDocument Parse(ReadOnlyMemory<byte> utf8Json, JsonDocumentOptions options = default) =>
        ParseWhole(utf8Json.Span, options);

    public static JsonDocument Parse(ReadOnlySequence<byte> utf8Json, JsonDocumentOptions options = default) =>
        ParseWhole(Utf8JsonReader.Joined(utf8Json), options);

    public static JsonDocument Parse(Stream utf8Json, JsonDocumentOptions options = default) =>
        ParseWhole(ReadAll(utf8Json), options);

    public static async Task<JsonDocument> ParseAsync(Stream utf8Json, JsonDocumentOptions options = default,
        CancellationToken cancellationToken = default) =>
        ParseWhole(await ReadAllAsync(utf8Json, cancellationToken), options);

    public static JsonDocument ParseValue(ref Utf8JsonReader reader) => ParseValue(ref reader, true);

    public static bool TryParseValue(ref Utf8JsonReader reader, out JsonDocument document)
    {
        Utf8JsonReader ahead = reader;
        bool isWhole = (ahead.TokenType != JsonTokenType.None || ahead.Read()) && ahead.TrySkip();
        document = isWhole ? ParseValue(ref reader) : null;
        return isWhole;
    }

    internal static JsonDocument ParseWhole(ReadOnlySpan<byte> text, JsonDocumentOptions options)
    {
        var reader = new Utf8JsonReader(text, options.ForReader);
        JsonDocument document = ParseValue(ref reader, options.AllowDuplicateProperties);
        reader.Read();
        return document;
    }

    internal static JsonDocument ParseValue(ref Utf8JsonReader reader, bool allowsDuplicates)
    {
        if (reader.TokenType is JsonTokenType.None or JsonTokenType.PropertyName) reader.Read();
        int origin = (int)reader.TokenStartIndex;
        JsonPart root = ReadPart(ref reader, origin, allowsDuplicates);
        return new JsonDocument(reader.Data.Slice(origin, root.End).ToArray(), root);
    }

    /// <summary>Keeps its own stack of open containers, so that no depth can overflow the thread's.</summary>
    private static JsonPart ReadPart(ref Utf8JsonReader reader, int origin, bool allowsDuplicates)
    {
        var open = new Stack<JsonPart>();
        HashSet<(JsonPart, string)> names = allowsDuplicates ? null : [];
        for (; ; Advance(ref reader))
        {
            JsonPart part = reader.TokenType is JsonTokenType.EndObject or JsonTokenType.EndArray && open.Count > 0
                ? open.Pop() : StartPart(ref reader, origin, open.Count > 0 ? open.Peek() : null, names);
            part.End = (int)reader.BytesConsumed - origin;
            if (reader.TokenType is JsonTokenType.StartObject or JsonTokenType.StartArray) open.Push(part);
            if (open.Count == 0) return part;
        }
    }

    private static JsonPart StartPart(ref Utf8JsonReader reader, int origin, JsonPart parent,
        HashSet<(JsonPart, string)> names)
    {
        var part = new JsonPart { NameStart = (int)reader.TokenStartIndex - origin };
        if (reader.TokenType == JsonTokenType.PropertyName)
        {
            part.Name = reader.GetString();
            if (names?.Add((parent, part.Name)) == false)
                throw new JsonException($"Duplicate property '{part.Name}' encountered during deserialization.");
            Advance(ref reader);
        }
        (part.Kind, part.Start) = (KindOf(reader.TokenType), (int)reader.TokenStartIndex - origin);
        if (part.Kind is JsonValueKind.Object or JsonValueKind.Array) part.Children = [];
        parent?.Children.Add(part);
        return part;
    }

    private static void Advance(ref Utf8JsonReader reader)
    {
        if (!reader.Read()) throw new JsonException("The input ends inside a value.");
    }

    private static JsonValueKind KindOf(JsonTokenType token) => token switch
    {
        JsonTokenType.StartObject => JsonValueKind.Object,
        JsonTokenType.StartArray => JsonValueKind.Array,
        JsonTokenType.String => JsonValueKind.String,
        JsonTokenType.Number => JsonValueKind.Number,
        JsonTokenType.True => JsonValueKind.True,
        JsonTokenType.False => JsonValueKind.False,
        JsonTokenType.Null => JsonValueKind.Null,
        _ => throw new ArgumentException(
            "Comments cannot be stored in a JsonDocument, only the Skip and Disallow comment handling modes are "
                + "supported.", "reader"),
    };

    internal static byte[] ReadAll(Stream utf8Json)
    {
        var copy = new MemoryStream();
        (utf8Json ?? throw new ArgumentNullException("utf8Json")).CopyTo(copy);
        return WithoutByteOrderMark(copy.ToArray());
    }

    internal static async Task<byte[]> ReadAllAsync(Stream utf8Json, CancellationToken cancellationToken)
    {
        var copy = new MemoryStream();
        await (utf8Json ?? throw new ArgumentNullException("utf8Json")).CopyToAsync(copy, cancellationToken);
        return WithoutByteOrderMark(copy.ToArray());
    }

    private static byte[] WithoutByteOrderMark(byte[] text) => text is [0xEF, 0xBB, 0xBF, .. var rest] ? rest : text;
}
