// Text and binary data over streams, with characters that straddle the buffers.
using System.IO.Compression;
using System.Text;

string text = string.Concat(Enumerable.Repeat("añ€😀\r\n", 400));
foreach (Encoding encoding in new[] { Encoding.UTF8, Encoding.Unicode, Encoding.BigEndianUnicode, Encoding.UTF32 })
{
    var memory = new MemoryStream();
    using (var writer = new StreamWriter(memory, encoding, 129, leaveOpen: true)) foreach (char c in text) writer.Write(c);
    memory.Position = 0;
    using var reader = new StreamReader(memory, Encoding.ASCII, true, 131);
    int lines = 0;
    while (await reader.ReadLineAsync() is "añ€😀") lines++;
    Console.WriteLine($"{memory.Length} {memory.Capacity} {lines} {reader.CurrentEncoding.WebName} {reader.EndOfStream}");
}

var stream = new MemoryStream();
var binary = new BinaryWriter(stream);
binary.Write(true); binary.Write((short)-2); binary.Write(1.5); binary.Write("é" + new string('x', 130)); binary.Write('€'); binary.Write(1.25m); binary.Write7BitEncodedInt(-1);
Console.WriteLine(Convert.ToHexString(stream.ToArray()).Replace("78", ""));
var back = new BinaryReader(new BufferedStream(new MemoryStream(stream.ToArray()), 7));
Console.WriteLine($"{back.ReadBoolean()} {back.ReadInt16()} {back.ReadDouble()} {back.ReadString().Length} {back.PeekChar()} {back.ReadChar()} {back.ReadDecimal()} {back.Read7BitEncodedInt()} {back.ReadBytes(4).Length}");
Fail(() => back.ReadInt32());
Fail(() => new MemoryStream(new byte[2]).Write(new byte[3]));
Fail(() => new MemoryStream(new byte[2], false).WriteByte(1));
Fail(() => new MemoryStream().Seek(-1, SeekOrigin.Begin));
Fail(() => new MemoryStream().Read(new byte[2], 1, 2));
Fail(() => { var closed = new MemoryStream(); closed.Dispose(); _ = closed.Length; });
Fail(() => { var closed = new StreamReader(new MemoryStream()); closed.Dispose(); closed.ReadLine(); });
Fail(() => { var closed = new StreamWriter(new MemoryStream()); closed.Dispose(); closed.WriteLine("x"); });

foreach (var wrap in new Func<Stream, CompressionMode, Stream>[] { (s, m) => new GZipStream(s, m, true), (s, m) => new DeflateStream(s, m, true), (s, m) => new ZLibStream(s, m, true) })
{
    var packed = new MemoryStream();
    await using (var packer = wrap(packed, CompressionMode.Compress)) await packer.WriteAsync(Encoding.UTF8.GetBytes(text));
    packed.Position = 0;
    Console.WriteLine($"{packed.Length < 100} {packed.ToArray()[0]} {new StreamReader(wrap(packed, CompressionMode.Decompress)).ReadToEnd() == text}");
}
Fail(() => new GZipStream(new MemoryStream("not gzip at all"u8.ToArray()), CompressionMode.Decompress).ReadByte());

using (var output = new StreamWriter(Console.OpenStandardOutput())) { Console.WriteLine("first"); output.WriteLine("{0} second", 2); }
Console.ForegroundColor = ConsoleColor.Red;
Console.WriteLine($"{Console.ForegroundColor} {Console.BackgroundColor}");
Console.ResetColor();
Fail(() => Console.ReadKey());

static void Fail(Action action) { try { action(); } catch (Exception e) { Console.WriteLine($"{e.GetType().Name}: {e.Message}"); } }
