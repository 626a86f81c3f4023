// Zip archives, trace listeners, and the writers and streams that wrap others.
using System.CodeDom.Compiler;
using System.Diagnostics;
using System.Globalization;
using System.IO.Compression;
using System.Security.Cryptography;
using System.Text;

Directory.CreateDirectory("tree/empty");
File.WriteAllText("tree/é.txt", new string('a', 1000));
File.WriteAllText("tree/bare", "");
ZipFile.CreateFromDirectory("tree", "tree.zip", CompressionLevel.Optimal, includeBaseDirectory: true);
using (ZipArchive archive = ZipFile.Open("tree.zip", ZipArchiveMode.Update))
{
    archive.GetEntry("tree/bare")!.Delete();
    ZipArchiveEntry note = archive.CreateEntry("notes/n", CompressionLevel.NoCompression);
    (note.LastWriteTime, note.Comment, archive.Comment) = (new DateTime(2020, 5, 6, 7, 8, 11), "mine", "all");
    using var writer = new StreamWriter(note.Open());
    writer.Write("hello");
    Show(() => note.Length);
}
using (ZipArchive archive = ZipFile.OpenRead("tree.zip"))
{
    foreach (ZipArchiveEntry entry in archive.Entries.OrderBy(entry => entry.FullName))
        Console.WriteLine($"{entry} {entry.Name} {entry.Length} {entry.CompressedLength < 100} {entry.Crc32:x} {entry.Comment}");
    Show(() => $"{archive.Comment} {archive.GetEntry("notes/n")!.LastWriteTime}");
    Show(() => archive.CreateEntry("x"));
    archive.ExtractToDirectory("out");
}
Show(() => File.ReadAllText("out/notes/n") + new FileInfo("out/tree/é.txt").Length + Directory.Exists("out/tree/empty"));
Show(() => new ZipArchive(new MemoryStream(new byte[100])));

var escaping = new MemoryStream();
using (var archive = new ZipArchive(escaping, ZipArchiveMode.Create, leaveOpen: true)) archive.CreateEntry("../outside");
Show(() => { ZipFile.ExtractToDirectory(escaping, "out"); return File.Exists("outside"); });

foreach (string pattern in new[] { "*.", "bare?", "bare.*", "?.t*" })
    Show(() => string.Join(' ', Directory.GetFileSystemEntries("tree", pattern).Order()));
Show(() => new DriveInfo(".").TotalSize >= new DriveInfo(".").AvailableFreeSpace);

Trace.Listeners.Clear();
Trace.Listeners.Add(new ConsoleTraceListener());
Trace.Indent();
Trace.Write("one ");
Trace.WriteLine(2, "category");
Trace.Unindent();
Trace.Assert(false, "not", "so");

var code = new IndentedTextWriter(Console.Out, "..") { Indent = 1 };
code.Write("a");
code.WriteLine(1);
code.Indent++;
code.WriteLine("{0}\nb", 2);

using var hash = SHA256.Create();
using (var hashing = new CryptoStream(Stream.Null, hash, CryptoStreamMode.Write)) hashing.Write("abc"u8);
Show(() => Convert.ToHexString(hash.Hash!));

Console.OutputEncoding = Encoding.ASCII;
TextWriter console = Console.Out;
var german = new StringWriter(new CultureInfo("de-DE"));
Console.SetOut(german);
Console.Write(1.5);
Console.Write(" {0}", 2.5);
Console.SetOut(console);
Console.Out.NewLine = "|\n";
Console.WriteLine(german + " é");

static void Show(Func<object?> result)
{
    try { Console.WriteLine(result()); }
    catch (Exception failure) { Console.WriteLine($"{failure.GetType().Name}: {failure.Message}"); }
}
