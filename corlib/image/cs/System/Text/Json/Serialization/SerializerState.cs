namespace System.Text.Json.Serialization;

/// <summary>
/// What one call of the serializer knows as it descends. A failure leaves it as it was, to tell where that happened.
/// </summary>
internal sealed class SerializerState
{
    internal readonly JsonSerializerOptions Options;

    /// <summary>The property names and array indexes that lead to the current value.</summary>
    private readonly List<(string Name, int Index)> _steps = [];

    /// <summary>When writing: the objects that have an id, or if cycles are ignored, those being written.</summary>
    private Dictionary<object, int> _written;

    /// <summary>When reading: the objects by their ids.</summary>
    private Dictionary<string, object> _identified;

    /// <summary>The type to name if the current value will not convert.</summary>
    internal Type Target;
    internal JsonNumberHandling Numbers;

    /// <summary>An object or a collection that the next converter is to fill, instead of making a new one.</summary>
    internal object Existing;

    internal SerializerState(JsonSerializerOptions options)
    {
        Options = options ?? JsonSerializerOptions.Default;
        Options.MakeReadOnly();
        Numbers = Options.NumberHandling;
    }

    internal string Path => "$" + string.Concat(_steps.ConvertAll(step => PathStep(step.Name ?? (object)step.Index)));

    internal bool PreservesReferences =>
        Options.ReferenceHandler != null && Options.ReferenceHandler == ReferenceHandler.Preserve;

    private Dictionary<object, int> Written => _written ??= new(ReferenceEqualityComparer.Instance);

    internal static string PathStep(object step) =>
        step is not string name ? $"[{step}]"
            : name.IndexOfAny(". '/\"[]()\t\n\r\f\b\\".ToCharArray()) >= 0 ? $"['{name}']" : "." + name;

    internal void Enter(string name) => _steps.Add((name, 0));
    internal void Enter(int index) => _steps.Add((null, index));
    internal void Leave() => _steps.RemoveAt(_steps.Count - 1);

    internal string Location(long? line, long? position) =>
        $" Path: {Path} | LineNumber: {line} | BytePositionInLine: {position}.";

    internal JsonException Locate(JsonException failure, long? line, long? position)
    {
        (failure.Path, failure.LineNumber, failure.BytePositionInLine) = (Path, line, position);
        if (failure.Text == null || failure.WantsLocation)
            failure.Text = (failure.Text ?? $"The JSON value could not be converted to {Target}.")
                + Location(line, position);
        return failure;
    }

    internal object Read(ref Utf8JsonReader reader, JsonConverter converter, Type type, Type blamed = null)
    {
        Type outer = Target;
        Target = blamed ?? type;
        object value = converter.ReadBoxed(ref reader, type, Options);
        Target = outer;
        return value;
    }

    internal void Write(Utf8JsonWriter writer, object value, JsonConverter converter)
    {
        if (writer.CurrentDepth >= Options.DepthLimit)
        {
            throw JsonException.Located(
                "A possible object cycle was detected. This can either be due to a cycle or if the object depth is "
                    + "larger than the maximum "
                + $"allowed depth of {Options.DepthLimit}. Consider using ReferenceHandler.Preserve on "
                    + "JsonSerializerOptions to support cycles.");
        }
        bool isWatched = Options.ReferenceHandler != null && !PreservesReferences
            && value is not (null or string or ValueType);
        if (isWatched && !Written.TryAdd(value, 0)) (value, isWatched) = (null, false);
        converter.WriteBoxed(writer, value, Options);
        if (isWatched) Written.Remove(value);
    }

    internal object TakeExisting()
    {
        (object existing, Existing) = (Existing, null);
        return existing;
    }

    internal bool ClosesCycle(object value) =>
        value != null && _written != null && !PreservesReferences && _written.ContainsKey(value);

    /// <summary>
    /// Starts the JSON object for <c>value</c>. If references are preserved and it has been written before, this writes
    /// all of it, and says false.
    /// </summary>
    internal bool StartObject(Utf8JsonWriter writer, object value)
    {
        writer.WriteStartObject();
        if (!PreservesReferences || value is ValueType) return true;
        bool isNew = Written.TryAdd(value, Written.Count + 1);
        writer.WriteString(isNew ? "$id" : "$ref", Written[value].ToString());
        if (!isNew) writer.WriteEndObject();
        return isNew;
    }

    /// <summary>
    /// At the start of an object: reads its <c>$id</c>, or if it is a <c>$ref</c>, all of it, and gives what that
    /// refers to.
    /// </summary>
    internal object ReadReference(ref Utf8JsonReader reader, out string id)
    {
        id = null;
        Utf8JsonReader ahead = reader;
        if (!PreservesReferences || !ahead.Read() || ahead.TokenType != JsonTokenType.PropertyName
            || ahead.GetString() is not (("$id" or "$ref") and var name)) return null;
        ahead.Read();
        reader = ahead;
        id = reader.GetString();
        if (name == "$id") return null;
        reader.Read();
        return _identified?.GetValueOrDefault(id) ?? throw JsonException.Located($"Reference '{id}' was not found.");
    }

    internal T Identify<T>(string id, T value)
    {
        if (id != null) (_identified ??= [])[id] = value;
        return value;
    }
}
