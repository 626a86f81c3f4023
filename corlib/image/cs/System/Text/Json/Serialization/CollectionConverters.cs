namespace System.Text.Json.Serialization;

/// <summary>
/// A converter that calls others. When a program calls it outside the serializer, it starts a call of its own.
/// </summary>
internal abstract class ContainerConverter<T> : JsonConverter<T>
{
    internal override bool CanPopulate =>
        !typeof(T).IsArray && !typeof(T).IsValueType && typeof(T).Namespace != "System.Collections.Immutable";

    public sealed override T Read(ref Utf8JsonReader reader, Type type, JsonSerializerOptions options) =>
        Read(ref reader, reader.Serializer?.Options == options ? reader.Serializer : new SerializerState(options));

    public sealed override void Write(Utf8JsonWriter writer, T value, JsonSerializerOptions options) =>
        Write(writer, value, writer.Serializer?.Options == options ? writer.Serializer : new SerializerState(options));

    protected abstract T Read(ref Utf8JsonReader reader, SerializerState state);
    protected abstract void Write(Utf8JsonWriter writer, T value, SerializerState state);

    /// <summary>
    /// An empty collection: <c>usual</c> if that is a <c>T</c>, or else a new <c>T</c> if one can be made.
    /// </summary>
    protected static object Empty(object usual) =>
        usual is T ? usual : typeof(T).IsAbstract ? null
            : typeof(T).GetConstructor(Type.EmptyTypes)?.Invoke(BindingFlags.DoNotWrapExceptions, null, null, null);

    /// <summary>An immutable collection comes from <c>CreateRange</c> in the static class of its name.</summary>
    protected static T Immutable(object items)
    {
        string name = typeof(T).Name.Split('`')[0].Substring(typeof(T).IsInterface ? 1 : 0).Replace("ImmutableSet",
            "ImmutableHashSet");
        Type factory = typeof(T).Namespace == "System.Collections.Immutable"
            ? typeof(T).Assembly.GetType(typeof(T).Namespace + "." + name) : null;
        MethodInfo create = Array.Find(factory?.GetMethods() ?? [], each =>
            each.Name == "CreateRange" && each.GetParameters().Length == 1)
            ?? throw new NotSupportedException(
            $"The collection type '{typeof(T)}' is abstract, an interface, or is read only, and could not be "
                + "instantiated and populated.");
        return (T)create.MakeGenericMethod(typeof(T).GetGenericArguments()).Invoke(null, [items]);
    }
}

internal sealed class SequenceConverter<T, TItem> : ContainerConverter<T>
{
    private JsonConverter _items;

    protected override T Read(ref Utf8JsonReader reader, SerializerState state)
    {
        string id = null;
        bool isWrapped = reader.TokenType == JsonTokenType.StartObject && state.PreservesReferences;
        if (isWrapped && state.ReadReference(ref reader, out id) is T known) return known;
        if (isWrapped && reader.Read() && reader.TokenType == JsonTokenType.PropertyName
            && reader.ValueTextEquals("$values")) reader.Read();
        if (reader.TokenType != JsonTokenType.StartArray) throw new JsonException();
        JsonConverter converter = _items ??= state.Options.GetConverter(typeof(TItem));
        var items = new List<TItem>();
        object collection = state.Identify(id,
            state.TakeExisting() ?? (typeof(T).IsArray ? null : Empty(items) ?? Empty(new HashSet<TItem>())));
        for (state.Enter(0); reader.Read() && reader.TokenType != JsonTokenType.EndArray; state.Enter(items.Count))
        {
            items.Add((TItem)state.Read(ref reader, converter, typeof(TItem)));
            state.Leave();
        }
        state.Leave();
        if (isWrapped) reader.Read();
        return typeof(T).IsArray ? (T)(object)items.ToArray() : collection == null ? Immutable(items)
            : Fill(collection, items);
    }

    private static T Fill(object collection, List<TItem> items)
    {
        if (collection == items) return (T)collection;
        Action<TItem> add = collection switch
        {
            ICollection<TItem> typed => typed.Add,
            IList untyped => item => untyped.Add(item),
            _ when (typeof(T).GetMethod("Push") ?? typeof(T).GetMethod("Enqueue")) is { } method =>
                item => method.Invoke(collection, [item]),
            _ => null,
        };
        if (add == null) return Immutable(items);
        items.ForEach(add);
        return (T)collection;
    }

    protected override void Write(Utf8JsonWriter writer, T value, SerializerState state)
    {
        bool isWrapped = state.PreservesReferences && !typeof(T).IsArray && value is not ValueType;
        if (isWrapped && !state.StartObject(writer, value)) return;
        if (isWrapped) writer.WritePropertyName("$values");
        JsonConverter converter = _items ??= state.Options.GetConverter(typeof(TItem));
        writer.WriteStartArray();
        foreach (object item in (IEnumerable)value) state.Write(writer, item, converter);
        writer.WriteEndArray();
        if (isWrapped) writer.WriteEndObject();
    }
}

internal sealed class MemoryConverter<T, TItem> : ContainerConverter<T>
{
    protected override T Read(ref Utf8JsonReader reader, SerializerState state)
    {
        Memory<TItem> items = (TItem[])state.Read(ref reader, state.Options.GetConverter(typeof(TItem[])),
            typeof(TItem[]));
        return items is T writable ? writable : (T)(object)(ReadOnlyMemory<TItem>)items;
    }

    protected override void Write(Utf8JsonWriter writer, T value, SerializerState state) =>
        state.Write(writer, (value is Memory<TItem> writable ? writable
            : (ReadOnlyMemory<TItem>)(object)value).ToArray(), state.Options.GetConverter(typeof(TItem[])));
}

internal sealed class DictionaryConverter<T, TKey, TValue> : ContainerConverter<T>
{
    protected override T Read(ref Utf8JsonReader reader, SerializerState state)
    {
        if (reader.TokenType != JsonTokenType.StartObject) throw new JsonException();
        if (state.ReadReference(ref reader, out string id) is T known) return known;
        var keys = (JsonConverter<TKey>)state.Options.GetConverter(typeof(TKey));
        JsonConverter values = state.Options.GetConverter(typeof(TValue));
        var usual = new Dictionary<TKey, TValue>();
        object dictionary = state.Identify(id, state.TakeExisting() ?? Empty(usual) ?? usual);
        while (reader.Read() && reader.TokenType != JsonTokenType.EndObject)
        {
            state.Enter(reader.GetString());
            state.Target = typeof(TValue);
            TKey key = keys.ReadAsPropertyName(ref reader, typeof(TKey), state.Options);
            reader.Read();
            Store(dictionary, key, (TValue)state.Read(ref reader, values, typeof(TValue)), state.Options);
            state.Leave();
        }
        return dictionary is T filled ? filled : Immutable(usual);
    }

    private static void Store(object dictionary, TKey key, TValue value, JsonSerializerOptions options)
    {
        if (dictionary is not IDictionary<TKey, TValue> typed) ((IDictionary)dictionary)[key] = value;
        else if (options.AllowDuplicateProperties || !typed.ContainsKey(key)) typed[key] = value;
        else throw JsonException.Located("Duplicate properties not allowed during deserialization.");
    }

    protected override void Write(Utf8JsonWriter writer, T value, SerializerState state)
    {
        if (!state.StartObject(writer, value)) return;
        (JsonConverter keys, JsonConverter values) =
            (state.Options.GetConverter(typeof(TKey)), state.Options.GetConverter(typeof(TValue)));
        foreach (object entry in (IEnumerable)value)
        {
            (object key, object item) = entry is KeyValuePair<TKey, TValue> pair
                ? new DictionaryEntry(pair.Key, pair.Value) : (DictionaryEntry)entry;
            keys.WriteKey(writer, key, state.Options);
            state.Write(writer, item, values);
        }
        writer.WriteEndObject();
    }
}
