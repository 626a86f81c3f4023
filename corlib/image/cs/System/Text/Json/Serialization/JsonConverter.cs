namespace System.Text.Json.Serialization;

/// <summary>
/// Reads and writes one type. The serializer finds members by reflection, so it passes their values boxed.
/// </summary>
[HomeAssembly("System.Text.Json")]
public abstract class JsonConverter
{
    internal JsonConverter() { }

    public abstract Type Type { get; }
    internal virtual bool CanPopulate => false;

    public abstract bool CanConvert(Type typeToConvert);

    internal abstract object ReadBoxed(ref Utf8JsonReader reader, Type type, JsonSerializerOptions options);
    internal abstract void WriteBoxed(Utf8JsonWriter writer, object value, JsonSerializerOptions options);
    internal abstract void WriteKey(Utf8JsonWriter writer, object key, JsonSerializerOptions options);
}

[HomeAssembly("System.Text.Json")]
public abstract class JsonConverter<T> : JsonConverter
{
    protected internal JsonConverter() { }

    public sealed override Type Type => typeof(T);
    public virtual bool HandleNull => false;

    public override bool CanConvert(Type typeToConvert) => typeToConvert == typeof(T);
    public abstract T Read(ref Utf8JsonReader reader, Type typeToConvert, JsonSerializerOptions options);
    public abstract void Write(Utf8JsonWriter writer, T value, JsonSerializerOptions options);

    public virtual T ReadAsPropertyName(ref Utf8JsonReader reader, Type typeToConvert, JsonSerializerOptions options) =>
        KeyConverter.ReadAsPropertyName(ref reader, typeToConvert, options);

    public virtual void WriteAsPropertyName(Utf8JsonWriter writer, T value, JsonSerializerOptions options) =>
        KeyConverter.WriteAsPropertyName(writer, value, options);

    /// <summary>A program's converter for a simple type leaves dictionary keys to the built-in one.</summary>
    private JsonConverter<T> KeyConverter =>
        ConverterChoice.Simple(typeof(T)) is JsonConverter<T> simple && simple.GetType() != GetType() ? simple
        : throw new NotSupportedException(
        $"The type '{typeof(T)}' is not a supported dictionary key using converter of type '{GetType()}'. "
            + "Custom converters can add support for dictionary key serialization by overriding the "
                + "'ReadAsPropertyName' and 'WriteAsPropertyName' methods.");

    internal sealed override object ReadBoxed(ref Utf8JsonReader reader, Type type, JsonSerializerOptions options)
    {
        if (reader.TokenType == JsonTokenType.Null && default(T) == null && !HandleNull) return null;
        int depth = reader.CurrentDepth;
        T value = Read(ref reader, type, options);
        if (reader.CurrentDepth != depth
            || reader.TokenType is JsonTokenType.StartObject or JsonTokenType.StartArray or JsonTokenType.PropertyName)
            throw JsonException.Located($"The converter '{GetType()}' read too much or not enough.");
        return value;
    }

    internal sealed override void WriteBoxed(Utf8JsonWriter writer, object value, JsonSerializerOptions options)
    {
        if (value == null && !HandleNull) writer.WriteNullValue();
        else Write(writer, (T)value, options);
    }

    internal sealed override void WriteKey(Utf8JsonWriter writer, object key, JsonSerializerOptions options) =>
        WriteAsPropertyName(writer, (T)key, options);
}

/// <summary>
/// Makes the converter for each of a family of types. It is replaced by that before anything is converted.
/// </summary>
[HomeAssembly("System.Text.Json")]
public abstract class JsonConverterFactory : JsonConverter
{
    protected JsonConverterFactory() { }

    public sealed override Type Type => null;

    public abstract JsonConverter CreateConverter(Type typeToConvert, JsonSerializerOptions options);

    internal sealed override object ReadBoxed(ref Utf8JsonReader reader, Type type, JsonSerializerOptions options) =>
        throw new InvalidOperationException();

    internal sealed override void WriteBoxed(Utf8JsonWriter writer, object value, JsonSerializerOptions options) =>
        throw new InvalidOperationException();

    internal sealed override void WriteKey(Utf8JsonWriter writer, object key, JsonSerializerOptions options) =>
        throw new InvalidOperationException();
}
