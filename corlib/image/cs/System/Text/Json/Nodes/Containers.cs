namespace System.Text.Json.Nodes;

[HomeAssembly("System.Text.Json")]
public sealed class JsonArray : JsonNode, IList<JsonNode>
{
    public JsonArray(JsonNodeOptions? options = null) : base(options) { }
    public JsonArray(params JsonNode[] items) : this(null, items.AsSpan()) { }
    public JsonArray(params ReadOnlySpan<JsonNode> items) : this(null, items) { }

    public JsonArray(JsonNodeOptions options, params JsonNode[] items)
        : this((JsonNodeOptions?)options, items.AsSpan()) { }

    public JsonArray(JsonNodeOptions options, params ReadOnlySpan<JsonNode> items)
        : this((JsonNodeOptions?)options, items) { }

    private JsonArray(JsonNodeOptions? options, ReadOnlySpan<JsonNode> items) : base(options)
    {
        foreach (JsonNode item in items) Add(item);
    }

    private protected override List<JsonNode> Items { get; } = [];

    public int Count => Items.Count;
    bool ICollection<JsonNode>.IsReadOnly => false;

    public static JsonArray Create(JsonElement element, JsonNodeOptions? options = null)
    {
        if (element.ValueKind == JsonValueKind.Null) return null;
        if (element.ValueKind != JsonValueKind.Array) Throw.InvalidOperation("The element must be of type 'Array'");
        var array = new JsonArray(options);
        foreach (JsonElement item in element.EnumerateArray()) array.Add(Of(item, options));
        return array;
    }

    public void Add(JsonNode item) => Insert(Count, item);
    public void Add<T>(T value) => Add(From(value, Options));
    public void Insert(int index, JsonNode item) => Items.Insert(index, Replace(null, item));
    public bool Contains(JsonNode item) => Items.Contains(item);
    public int IndexOf(JsonNode item) => Items.IndexOf(item);
    public void Clear() => RemoveRange(0, Count);

    public int RemoveAll(Func<JsonNode, bool> match) =>
        Items.RemoveAll(each => match(each) && Replace(each, null) == null);

    public bool Remove(JsonNode item)
    {
        int index = IndexOf(item);
        if (index >= 0) RemoveAt(index);
        return index >= 0;
    }

    public void RemoveAt(int index)
    {
        Replace(Items[index], null);
        Items.RemoveAt(index);
    }

    public void RemoveRange(int index, int count)
    {
        Items.GetRange(index, count).ForEach(each => Replace(each, null));
        Items.RemoveRange(index, count);
    }

    public IEnumerable<T> GetValues<T>()
    {
        foreach (JsonNode item in Items) yield return item == null ? (T)(object)null : item.GetValue<T>();
    }

    public IEnumerator<JsonNode> GetEnumerator() => Items.GetEnumerator();
    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
    void ICollection<JsonNode>.CopyTo(JsonNode[] array, int index) => Items.CopyTo(array, index);

    private protected override JsonNode Copy() =>
        new JsonArray(Options, Items.ConvertAll(each => each?.DeepClone()).ToArray().AsSpan());

    public override void WriteTo(Utf8JsonWriter writer, JsonSerializerOptions options = null)
    {
        writer.WriteStartArray();
        foreach (JsonNode item in Items) Write(item, writer, options);
        writer.WriteEndArray();
    }
}

/// <summary>Keeps its properties in the order in which they were added.</summary>
[HomeAssembly("System.Text.Json")]
public sealed class JsonObject : JsonNode, IDictionary<string, JsonNode>, IList<KeyValuePair<string, JsonNode>>
{
    private readonly List<string> _names = [];

    public JsonObject(JsonNodeOptions? options = null) : base(options) { }

    public JsonObject(IEnumerable<KeyValuePair<string, JsonNode>> properties, JsonNodeOptions? options = null)
        : base(options)
    {
        foreach (KeyValuePair<string, JsonNode> property in properties) Add(property);
    }

    private protected override List<JsonNode> Items { get; } = [];

    /// <summary>The position of each name. Dropped whenever positions shift, and rebuilt at need.</summary>
    private Dictionary<string, int> Positions
    {
        get
        {
            if (field != null) return field;
            field = new(Options?.PropertyNameCaseInsensitive == true ? StringComparer.OrdinalIgnoreCase : null);
            for (int i = 0; i < Count; i++) field[_names[i]] = i;
            return field;
        }
        set;
    }

    public int Count => Items.Count;
    bool ICollection<KeyValuePair<string, JsonNode>>.IsReadOnly => false;
    ICollection<string> IDictionary<string, JsonNode>.Keys => _names.AsReadOnly();
    ICollection<JsonNode> IDictionary<string, JsonNode>.Values => Items.AsReadOnly();

    KeyValuePair<string, JsonNode> IList<KeyValuePair<string, JsonNode>>.this[int index]
    {
        get => GetAt(index);
        set => SetAt(index, value.Key, value.Value);
    }

    public static JsonObject Create(JsonElement element, JsonNodeOptions? options = null)
    {
        if (element.ValueKind == JsonValueKind.Null) return null;
        if (element.ValueKind != JsonValueKind.Object) Throw.InvalidOperation("The element must be of type 'Object'");
        var created = new JsonObject(options);
        foreach (JsonProperty property in element.EnumerateObject())
            created.Add(property.Name, Of(property.Value, options));
        return created;
    }

    public int IndexOf(string propertyName) =>
        Positions.TryGetValue(propertyName ?? throw new ArgumentNullException("propertyName"), out int index) ? index
            : -1;

    public bool ContainsKey(string propertyName) => IndexOf(propertyName) >= 0;
    public KeyValuePair<string, JsonNode> GetAt(int index) => new(_names[index], Items[index]);

    public bool TryGetPropertyValue(string propertyName, out JsonNode jsonNode) =>
        TryGetPropertyValue(propertyName, out jsonNode, out _);

    public bool TryGetPropertyValue(string propertyName, out JsonNode jsonNode, out int index)
    {
        index = IndexOf(propertyName);
        jsonNode = index < 0 ? null : Items[index];
        return index >= 0;
    }

    public void Add(string propertyName, JsonNode value) => Insert(Count, propertyName, value);
    public void Add(KeyValuePair<string, JsonNode> property) => Add(property.Key, property.Value);
    public bool TryAdd(string propertyName, JsonNode value) => TryAdd(propertyName, value, out _);

    public bool TryAdd(string propertyName, JsonNode value, out int index)
    {
        if (TryGetPropertyValue(propertyName, out _, out index)) return false;
        Insert(index = Count, propertyName, value);
        return true;
    }

    public void Insert(int index, string propertyName, JsonNode value)
    {
        if (ContainsKey(propertyName))
            Throw.Argument("An item with the same key has already been added. Key: " + propertyName, "key");
        Items.Insert(index, Replace(null, value));
        _names.Insert(index, propertyName);
        if (index == Count - 1) Positions[propertyName] = index;
        else Positions = null;
    }

    internal void Set(string propertyName, JsonNode value)
    {
        if (!TryAdd(propertyName, value, out int index)) this[index] = value;
    }

    public void SetAt(int index, JsonNode value) => this[index] = value;

    public void SetAt(int index, string propertyName, JsonNode value)
    {
        RemoveAt(index);
        Insert(index, propertyName, value);
    }

    public bool Remove(string propertyName)
    {
        bool isThere = TryGetPropertyValue(propertyName, out _, out int index);
        if (isThere) RemoveAt(index);
        return isThere;
    }

    public void RemoveAt(int index)
    {
        Replace(Items[index], null);
        Items.RemoveAt(index);
        _names.RemoveAt(index);
        Positions = null;
    }

    public void Clear()
    {
        while (Count > 0) RemoveAt(Count - 1);
    }

    public IEnumerator<KeyValuePair<string, JsonNode>> GetEnumerator()
    {
        int index = 0;
        foreach (string name in _names) yield return new(name, Items[index++]);
    }

    private List<KeyValuePair<string, JsonNode>> Pairs => _names.ConvertAll(name => GetAt(IndexOf(name)));

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    bool IDictionary<string, JsonNode>.TryGetValue(string propertyName, out JsonNode jsonNode) =>
        TryGetPropertyValue(propertyName, out jsonNode);

    bool ICollection<KeyValuePair<string, JsonNode>>.Contains(KeyValuePair<string, JsonNode> item) =>
        Pairs.Contains(item);

    bool ICollection<KeyValuePair<string, JsonNode>>.Remove(KeyValuePair<string, JsonNode> item) => Remove(item.Key);

    void ICollection<KeyValuePair<string, JsonNode>>.CopyTo(KeyValuePair<string, JsonNode>[] array, int index) =>
        Pairs.CopyTo(array, index);

    int IList<KeyValuePair<string, JsonNode>>.IndexOf(KeyValuePair<string, JsonNode> item) => Pairs.IndexOf(item);

    void IList<KeyValuePair<string, JsonNode>>.Insert(int index, KeyValuePair<string, JsonNode> item) =>
        Insert(index, item.Key, item.Value);

    private protected override JsonNode Copy() =>
        new JsonObject(Pairs.ConvertAll(each => KeyValuePair.Create(each.Key, each.Value?.DeepClone())), Options);

    public override void WriteTo(Utf8JsonWriter writer, JsonSerializerOptions options = null)
    {
        writer.WriteStartObject();
        foreach ((string name, JsonNode value) in this)
        {
            writer.WritePropertyName(name);
            Write(value, writer, options);
        }
        writer.WriteEndObject();
    }
}
