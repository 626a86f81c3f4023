using System.Text.Json;
using System.Text.Json.Nodes;
using System.Text.Json.Serialization;

static class Target
{
    static readonly JsonDocumentOptions Lenient =
        new() { AllowTrailingCommas = true, CommentHandling = JsonCommentHandling.Skip };

    static readonly JsonSerializerOptions Web = new(JsonSerializerDefaults.Web)
    {
        Converters = { new JsonStringEnumConverter() },
        ReferenceHandler = ReferenceHandler.Preserve,
    };

    public static void Try(byte[] json)
    {
        Attempt(() => ReadTokens(json));
        Attempt(() => RoundTrip(json));
        Attempt(() => JsonNode.Parse(json, null, Lenient)?.DeepClone().ToJsonString());
        Attempt(() => JsonSerializer.Deserialize<Order>(json));
        Attempt(() => JsonSerializer.Deserialize<Order>(json, Web));
        Attempt(() => JsonSerializer.Deserialize<Dictionary<int, object[]>>(json, Web));
    }

    /// <summary>Invalid UTF-8 in a string is an invalid operation, and a node refuses a repeated key.</summary>
    static void Attempt(Action action)
    {
        try { action(); }
        catch (Exception error) when (error is JsonException or InvalidOperationException or NotSupportedException) { }
        catch (ArgumentException error) when (error is not ArgumentOutOfRangeException) { }
    }

    static void ReadTokens(byte[] json)
    {
        var reader = new Utf8JsonReader(json, new JsonReaderOptions { CommentHandling = JsonCommentHandling.Allow });
        while (reader.Read())
        {
            _ = reader.TokenType switch
            {
                JsonTokenType.Number => reader.TryGetInt64(out _) | reader.TryGetDecimal(out _),
                JsonTokenType.String => reader.TryGetDateTimeOffset(out _) | reader.TryGetGuid(out _),
                JsonTokenType.PropertyName => reader.ValueTextEquals("name"),
                JsonTokenType.Comment => reader.GetComment() == "",
                _ => false,
            };
        }
    }

    static void RoundTrip(byte[] json)
    {
        string once = JsonSerializer.Serialize(JsonDocument.Parse(json, Lenient).RootElement);
        if (once != JsonSerializer.Serialize(JsonDocument.Parse(once).RootElement))
            throw new Exception("What was written reads back as something else.");
    }

    class Order
    {
        public int Id { get; set; }
        public string? Name { get; set; }
        public decimal? Price { get; set; }
        public DateTime When { get; set; }
        public TimeSpan Wait { get; set; }
        public DayOfWeek Day { get; set; }
        public byte[]? Data { get; set; }
        public Point? Place { get; set; }
        public List<Order>? Items { get; set; }
    }

    record Point(double X, char Y);
}
