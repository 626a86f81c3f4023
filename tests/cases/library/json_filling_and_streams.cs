// Populating what exists, values read one by one from a stream, deep documents, and the web encoders.
using System.Text.Encodings.Web;
using System.Text.Json;
using System.Text.Json.Serialization;

var order = JsonSerializer.Deserialize<Order>("""{"Lines":[2,3],"Notes":{"b":300},"Weight":1.5,"Small":200}""");
Console.WriteLine(JsonSerializer.Serialize(order));
try { JsonSerializer.Deserialize<Order>("""{"Small":256}"""); }
catch (JsonException e) { Console.WriteLine(e.Message); }

await foreach (int[]? row in JsonSerializer.DeserializeAsyncEnumerable<int[]>(new MemoryStream([.. "[[1],[2,3]]"u8])))
    Console.WriteLine(row!.Sum());

string deep = new string('[', 20000) + new string(']', 20000);
Console.WriteLine(JsonDocument.Parse(deep, new() { MaxDepth = 20000 }).RootElement[0].GetArrayLength());

const string Text = "a <b> & \"é\" 😀/\ud800";
Console.WriteLine(JavaScriptEncoder.Default.Encode(Text));
Console.WriteLine(HtmlEncoder.Default.Encode(Text));
Console.WriteLine(UrlEncoder.Default.Encode(Text));

[JsonObjectCreationHandling(JsonObjectCreationHandling.Populate)]
class Order
{
    public List<int> Lines { get; } = [1];
    public Dictionary<string, int> Notes { get; set; } = new() { ["a"] = 1 };
    public Half Weight { get; set; }
    public byte Small { get; set; }
}
