namespace System.Text.Json.Serialization;

[HomeAssembly("System.Text.Json")]
public class JsonStringEnumConverter(JsonNamingPolicy namingPolicy = null, bool allowIntegerValues = true)
    : JsonConverterFactory
{
    public JsonStringEnumConverter() : this(null, true) { }

    public sealed override bool CanConvert(Type typeToConvert) => typeToConvert.IsEnum;

    public sealed override JsonConverter CreateConverter(Type typeToConvert, JsonSerializerOptions options) =>
        ConverterChoice.Make(typeof(EnumConverter<>), [typeToConvert], true, namingPolicy, allowIntegerValues);
}

[HomeAssembly("System.Text.Json")]
public class JsonStringEnumConverter<TEnum>(JsonNamingPolicy namingPolicy = null, bool allowIntegerValues = true)
    : JsonConverterFactory where TEnum : struct, Enum
{
    public JsonStringEnumConverter() : this(null, true) { }

    public sealed override bool CanConvert(Type typeToConvert) => typeToConvert == typeof(TEnum);

    public sealed override JsonConverter CreateConverter(Type typeToConvert, JsonSerializerOptions options) =>
        new EnumConverter<TEnum>(true, namingPolicy, allowIntegerValues);
}

/// <summary>As a dictionary's key, an enum value always goes by its name.</summary>
internal sealed class EnumConverter<T>(bool usesNames, JsonNamingPolicy policy, bool allowsNumbers) : JsonConverter<T>
    where T : struct, Enum
{
    private readonly Dictionary<string, string> _jsonNames = JsonNames(policy);

    private static Dictionary<string, string> JsonNames(JsonNamingPolicy policy)
    {
        var names = new Dictionary<string, string>();
        foreach (FieldInfo field in typeof(T).GetFields(BindingFlags.Public | BindingFlags.Static))
            names[field.Name] = field.GetCustomAttribute<JsonStringEnumMemberNameAttribute>()?.Name
                ?? policy?.ConvertName(field.Name) ?? field.Name;
        return names;
    }

    public override T Read(ref Utf8JsonReader reader, Type type, JsonSerializerOptions options) =>
        reader.TokenType switch
    {
        JsonTokenType.String when usesNames => ReadAsPropertyName(ref reader, type, options),
        JsonTokenType.Number when allowsNumbers
            && Enum.TryParse(Encoding.UTF8.GetString(reader.ValueSpan), out T value) => value,
        _ => throw new JsonException(),
    };

    public override T ReadAsPropertyName(ref Utf8JsonReader reader, Type type, JsonSerializerOptions options)
    {
        string text = string.Join(",", Array.ConvertAll(reader.Text.Split(',', StringSplitOptions.TrimEntries),
            MemberName));
        return (allowsNumbers || !IsNumber(text)) && Enum.TryParse(text, true, out T value) ? value
            : throw new JsonException();
    }

    public override void Write(Utf8JsonWriter writer, T value, JsonSerializerOptions options)
    {
        string text = value.ToString();
        if (usesNames && !IsNumber(text)) writer.WriteStringValue(InJson(text));
        else writer.WriteToken(JsonTokenType.Number, allowsNumbers ? value.ToString("D") : throw new JsonException());
    }

    public override void WriteAsPropertyName(Utf8JsonWriter writer, T value, JsonSerializerOptions options)
    {
        string text = InJson(value.ToString());
        writer.WritePropertyName(options.DictionaryKeyPolicy?.ConvertName(text) ?? text);
    }

    private static bool IsNumber(string text) => text is [(>= '0' and <= '9') or '-', ..];

    private string InJson(string names) =>
        string.Join(", ", Array.ConvertAll(names.Split(", "), name => _jsonNames.GetValueOrDefault(name, name)));

    private string MemberName(string jsonName)
    {
        foreach ((string member, string name) in _jsonNames)
        {
            if (name == jsonName) return member;
        }
        return jsonName;
    }
}

[HomeAssembly("System.Text.Json")]
public sealed class JsonNumberEnumConverter<TEnum> : JsonConverterFactory where TEnum : struct, Enum
{
    public override bool CanConvert(Type typeToConvert) => typeToConvert == typeof(TEnum);

    public override JsonConverter CreateConverter(Type typeToConvert, JsonSerializerOptions options) =>
        ConverterChoice.Simple(typeof(TEnum));
}
