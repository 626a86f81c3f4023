// The serializer beyond plain objects: custom converters, collections, references, extension data and number handling.
using System.Text.Json;
using System.Text.Json.Nodes;
using System.Text.Json.Serialization;

RoundTrip(new Order { Price = new Money(12.5m), Tags = ["a", "b"], Rights = Rights.Read | Rights.Write, Due = new DateTime(2024, 2, 29, 8, 0, 0) });
RoundTrip(new Dictionary<int, List<Point?>> { [1] = [new Point { X = 1 }, null] });
RoundTrip(new Stack<int>([1, 2, 3]));
RoundTrip(new Queue<char>("ab"));
RoundTrip<IReadOnlyDictionary<Rights, ISet<string>>>(new Dictionary<Rights, ISet<string>> { [Rights.Read] = new HashSet<string> { "x" } });
RoundTrip(new[] { 1.5, double.NaN }, new() { NumberHandling = JsonNumberHandling.AllowNamedFloatingPointLiterals });
RoundTrip(new Point { X = 7 }, new() { NumberHandling = JsonNumberHandling.WriteAsString | JsonNumberHandling.AllowReadingFromString, DefaultIgnoreCondition = JsonIgnoreCondition.WhenWritingDefault });
RoundTrip(new[] { Rights.Read, Rights.Delete, (Rights)64 }, new() { Converters = { new JsonStringEnumConverter(JsonNamingPolicy.KebabCaseUpper) } });
RoundTrip<Animal[]>([new Dog("Rex", true), new Cat("Tom")], new() { WriteIndented = true, IndentSize = 1 });
RoundTrip(new Dictionary<string, object> { ["SomeKey"] = new Dog("Rex", false), ["Empty"] = new object() }, new() { DictionaryKeyPolicy = JsonNamingPolicy.SnakeCaseLower });

var parent = new Node { Name = "parent" };
parent.Children = [new Node { Name = "child", Parent = parent }];
RoundTrip(parent, new() { ReferenceHandler = ReferenceHandler.Preserve });
RoundTrip(parent, new() { ReferenceHandler = ReferenceHandler.IgnoreCycles });

var loose = JsonSerializer.Deserialize<Loose>("""{"Known":1,"other":[1,{"deep":null}],"more":"x"}""");
Console.WriteLine($"{loose.Known} {loose.Rest["other"].GetArrayLength()} {JsonSerializer.Serialize(loose)}");

var stream = new MemoryStream();
using (var writer = new Utf8JsonWriter(stream, new() { Indented = true }))
{
    writer.WriteStartObject();
    writer.WriteCommentValue(" first ");
    writer.WriteNumber("n", 1.25f);
    writer.WriteStartArray("empty");
    writer.WriteEndArray();
    writer.WritePropertyName("raw");
    writer.WriteRawValue("[1, 2]");
    writer.WriteString("when"u8, new DateTimeOffset(2020, 1, 2, 3, 4, 5, TimeSpan.FromHours(2)));
    writer.WriteEndObject();
}
Console.WriteLine(System.Text.Encoding.UTF8.GetString(stream.ToArray()));

// Fed two bytes more at a time, a reader gives the same tokens.
byte[] text = stream.ToArray();
var state = new JsonReaderState(new() { CommentHandling = JsonCommentHandling.Allow });
for (int start = 0, end = 2; start < text.Length; end = Math.Min(end + 2, text.Length))
{
    var reader = new Utf8JsonReader(text.AsSpan(start..end), end == text.Length, state);
    while (reader.Read()) Console.Write($"{reader.TokenType}@{reader.CurrentDepth} ");
    (start, state) = (start + (int)reader.BytesConsumed, reader.CurrentState);
}
Console.WriteLine();

var tree = new JsonObject { ["n"] = 1, ["list"] = new JsonArray(true, "two", null, 4.5), ["odd key"] = JsonValue.Create(new Point { Y = 2 }) };
JsonNode copy = tree.DeepClone();
tree["list"][0].ReplaceWith(new JsonObject());
tree.Remove("n");
Console.WriteLine($"{tree}\n{copy.ToJsonString()} {copy["odd key"].GetPath()} {(int)copy["n"]} {copy["list"][3].GetValueKind()}");
Console.WriteLine(JsonNode.DeepEquals(JsonNode.Parse("""{"a":1.0,"b":[100]}"""), JsonNode.Parse("""{"b":[1e2],"a":1}""")));
stream = new MemoryStream();
await JsonSerializer.SerializeAsync(stream, new Point { X = 3, Y = 4 });
stream.Position = 0;
Console.WriteLine((await JsonSerializer.DeserializeAsync<Point>(stream)).Y);

static void RoundTrip<T>(T value, JsonSerializerOptions options = null)
{
    string first = JsonSerializer.Serialize(value, options), second = JsonSerializer.Serialize(JsonSerializer.Deserialize<T>(first, options), options);
    Console.WriteLine(first == second ? first : $"{first} then {second}");
}

[Flags] enum Rights { Read = 1, Write = 2, [JsonStringEnumMemberName("erase")] Delete = 4 }
struct Point { public int X { get; set; } public int Y { get; set; } }
class Node { public string Name { get; set; } public Node Parent { get; set; } public List<Node> Children { get; set; } }
class Loose { public int Known { get; set; } [JsonExtensionData] public Dictionary<string, JsonElement> Rest { get; set; } }

[JsonPolymorphic(TypeDiscriminatorPropertyName = "kind"), JsonDerivedType(typeof(Dog), 1), JsonDerivedType(typeof(Cat), "cat")]
abstract record Animal(string Name);
record Dog(string Name, bool Barks) : Animal(Name);
record Cat(string Name) : Animal(Name);

class Order
{
    public required Money Price { get; init; }
    public IReadOnlyList<string> Tags { get; set; }
    [JsonConverter(typeof(JsonStringEnumConverter))] public Rights? Rights { get; set; }
    [JsonInclude] public DateTime Due;
    [JsonInclude] private int Revision { get; set; } = 3;
    public int TagCount => Tags.Count;
}

[JsonConverter(typeof(MoneyConverter))]
record struct Money(decimal Amount);

class MoneyConverter : JsonConverter<Money>
{
    public override Money Read(ref Utf8JsonReader reader, Type type, JsonSerializerOptions options) => new(decimal.Parse(reader.GetString()[4..]));
    public override void Write(Utf8JsonWriter writer, Money value, JsonSerializerOptions options) => writer.WriteStringValue($"EUR {value.Amount}");
}
