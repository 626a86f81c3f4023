// The converters for values that have no members to find.
using System.Text.Json.Nodes;

namespace System.Text.Json.Serialization;

internal sealed class StringConverter : JsonConverter<string>
{
    public override string Read(ref Utf8JsonReader reader, Type type, JsonSerializerOptions options) =>
        reader.GetString();

    public override void Write(Utf8JsonWriter writer, string value, JsonSerializerOptions options) =>
        writer.WriteStringValue(value);

    public override string ReadAsPropertyName(ref Utf8JsonReader reader, Type type, JsonSerializerOptions options) =>
        reader.GetString();

    public override void WriteAsPropertyName(Utf8JsonWriter writer, string value, JsonSerializerOptions options) =>
        writer.WritePropertyName(options.DictionaryKeyPolicy?.ConvertName(value) ?? value);
}

internal sealed class BooleanConverter : JsonConverter<bool>
{
    public override bool Read(ref Utf8JsonReader reader, Type type, JsonSerializerOptions options) =>
        reader.GetBoolean();

    public override void Write(Utf8JsonWriter writer, bool value, JsonSerializerOptions options) =>
        writer.WriteBooleanValue(value);

    public override bool ReadAsPropertyName(ref Utf8JsonReader reader, Type type, JsonSerializerOptions options) =>
        bool.TryParse(reader.Text, out bool value) ? value : throw new JsonException();

    public override void WriteAsPropertyName(Utf8JsonWriter writer, bool value, JsonSerializerOptions options) =>
        writer.WritePropertyName(value.ToString());
}

internal delegate T TokenReader<T>(ref Utf8JsonReader reader);

/// <summary>
/// A value that is written as a string. <c>isEscaped</c> says that its text needs no escapes, whatever the encoder
/// thinks of <c>+</c>.
/// </summary>
internal sealed class TextConverter<T>(TokenReader<T> read, Func<T, string> format, bool isEscaped = false)
    : JsonConverter<T>
{
    public override T Read(ref Utf8JsonReader reader, Type type, JsonSerializerOptions options) => read(ref reader);

    public override T ReadAsPropertyName(ref Utf8JsonReader reader, Type type, JsonSerializerOptions options) =>
        read(ref reader);

    public override void Write(Utf8JsonWriter writer, T value, JsonSerializerOptions options) =>
        writer.WriteEscaped(Escaped(value, writer));

    public override void WriteAsPropertyName(Utf8JsonWriter writer, T value, JsonSerializerOptions options) =>
        writer.WriteEscapedName(Escaped(value, writer));

    private string Escaped(T value, Utf8JsonWriter writer) =>
        isEscaped ? format(value) : JsonEncodedText.Encode(format(value), writer.Options.Encoder).Value;
}

internal sealed class NumberConverter<T>(string article) : JsonConverter<T> where T : INumberBase<T>
{
    private static readonly NumberStyles Style = T.IsZero(T.One / (T.One + T.One)) ? NumberStyles.AllowLeadingSign
        : NumberStyles.Float;

    public override T Read(ref Utf8JsonReader reader, Type type, JsonSerializerOptions options)
    {
        if (reader.TryGetShortInteger(out T plain)) return plain;
        JsonNumberHandling handling = reader.Serializer?.Numbers ?? options.NumberHandling;
        if (reader.TokenType == JsonTokenType.Number) return Parse(Encoding.UTF8.GetString(reader.ValueSpan));
        bool mayBeQuoted = reader.TokenType == JsonTokenType.String
            && (handling.HasFlag(JsonNumberHandling.AllowReadingFromString)
            || (handling.HasFlag(JsonNumberHandling.AllowNamedFloatingPointLiterals)
            && reader.Text is "NaN" or "Infinity" or "-Infinity"));
        return mayBeQuoted ? Parse(reader.Text) : throw reader.NotA("number");
    }

    public override void Write(Utf8JsonWriter writer, T value, JsonSerializerOptions options)
    {
        JsonNumberHandling handling = writer.Serializer?.Numbers ?? options.NumberHandling;
        if (handling.HasFlag(JsonNumberHandling.WriteAsString)
            || (!T.IsFinite(value) && handling.HasFlag(JsonNumberHandling.AllowNamedFloatingPointLiterals)))
            writer.WriteEscaped(Format(value));
        else
            writer.WriteToken(JsonTokenType.Number,
                T.IsFinite(value) ? Format(value) : throw Utf8JsonWriter.NotFinite());
    }

    public override T ReadAsPropertyName(ref Utf8JsonReader reader, Type type, JsonSerializerOptions options) =>
        Parse(reader.Text);

    public override void WriteAsPropertyName(Utf8JsonWriter writer, T value, JsonSerializerOptions options) =>
        writer.WriteEscapedName(Format(value));

    private T Parse(string text) =>
        T.TryParse(text, Style, CultureInfo.InvariantCulture, out T value) ? value
            : throw Utf8JsonReader.OutOfBounds(article, typeof(T).Name);

    private static string Format(T value) =>
        typeof(T) == typeof(int) ? Number.FormatPlain((int)(object)value)
            : value.ToString(null, CultureInfo.InvariantCulture);
}

internal sealed class NullableConverter<T>(JsonConverter<T> plain) : JsonConverter<T?> where T : struct
{
    public override T? Read(ref Utf8JsonReader reader, Type type, JsonSerializerOptions options) =>
        reader.TokenType == JsonTokenType.Null ? null : plain.Read(ref reader, typeof(T), options);

    public override void Write(Utf8JsonWriter writer, T? value, JsonSerializerOptions options) =>
        plain.WriteBoxed(writer, value, options);
}

/// <summary>An <c>object</c> is written as whatever it is, and read as a tree.</summary>
internal sealed class AnyConverter : JsonConverter<object>
{
    public override object Read(ref Utf8JsonReader reader, Type type, JsonSerializerOptions options) =>
        options.UnknownTypeHandling == JsonUnknownTypeHandling.JsonNode ? JsonNode.Parse(ref reader)
            : (object)JsonElement.ParseValue(ref reader);

    public override void Write(Utf8JsonWriter writer, object value, JsonSerializerOptions options)
    {
        Type declared = value.GetType();
        while (declared != null && !declared.IsDefined(typeof(JsonDerivedTypeAttribute), false))
            declared = declared.BaseType;
        JsonConverter converter = value.GetType() == typeof(object) ? new ObjectConverter<object>()
            : options.GetConverter(declared ?? value.GetType());
        converter.WriteBoxed(writer, value, options);
    }

    public override object ReadAsPropertyName(ref Utf8JsonReader reader, Type type, JsonSerializerOptions options) =>
        reader.GetString();

    public override void WriteAsPropertyName(Utf8JsonWriter writer, object value, JsonSerializerOptions options) =>
        (value.GetType() == typeof(object) ? new ObjectConverter<object>()
            : options.GetConverter(value.GetType())).WriteKey(writer, value, options);
}

/// <summary>For documents, elements and nodes.</summary>
internal sealed class TreeConverter<T> : JsonConverter<T>
{
    public override T Read(ref Utf8JsonReader reader, Type type, JsonSerializerOptions options)
    {
        JsonDocument document = JsonDocument.ParseValue(ref reader, options.AllowDuplicateProperties);
        if (document is T whole) return whole;
        if (document.RootElement is T element) return element;
        return JsonNode.Of(document.RootElement,
            new() { PropertyNameCaseInsensitive = options.PropertyNameCaseInsensitive }) is T node ? node
            : throw new JsonException();
    }

    public override void Write(Utf8JsonWriter writer, T value, JsonSerializerOptions options)
    {
        if (value is JsonNode node) node.WriteTo(writer, options);
        else (value is JsonElement element ? element : (value as JsonDocument).RootElement).WriteTo(writer);
    }
}

internal sealed class RefusingConverter<T> : JsonConverter<T>
{
    public override T Read(ref Utf8JsonReader reader, Type type, JsonSerializerOptions options) => throw Refusal();
    public override void Write(Utf8JsonWriter writer, T value, JsonSerializerOptions options) => throw Refusal();

    private static Exception Refusal() =>
        new NotSupportedException($"Serialization and deserialization of '{typeof(T)}' instances is not supported.");
}
