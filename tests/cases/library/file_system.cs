// Files and directories, and what each mistake with them throws.
using System.Text;

string root = Directory.CreateTempSubdirectory("case").FullName;
Environment.CurrentDirectory = root;
root = Directory.GetCurrentDirectory();
Directory.CreateDirectory("a/b/c");
File.WriteAllLines("a/one.txt", ["x", "y"]);
File.AppendAllText("a/one.txt", "z\r\n\rlast");
File.WriteAllText("a/b/two.log", "é", Encoding.Unicode);
await File.WriteAllBytesAsync("a/b/.hidden", [1, 2]);
Console.WriteLine(string.Join("|", File.ReadLines("a/one.txt")) + await File.ReadAllTextAsync("a/b/two.log") + new FileInfo("a/b/two.log").Length);
List(Directory.GetFiles("a", "*", SearchOption.AllDirectories));
List(Directory.EnumerateFileSystemEntries("a/", "*o*.???", new EnumerationOptions { RecurseSubdirectories = true }));
List(new DirectoryInfo("a").GetFileSystemInfos("b/*").Select(each => $"{each.Name}:{each.Attributes}:{each.Extension}"));
File.Copy("a/one.txt", "copy.txt");
File.SetLastWriteTimeUtc("copy.txt", new DateTime(2020, 1, 2, 3, 4, 5, DateTimeKind.Utc));
var info = new FileInfo("copy.txt");
info.MoveTo("moved.txt");
Console.WriteLine($"{info.Name} {info.LastWriteTimeUtc:O} {info.Directory.FullName == root} {File.GetLastWriteTimeUtc("none"):O} {new FileInfo("none").Exists}");
File.CreateSymbolicLink("link", "a/one.txt");
Console.WriteLine($"{new FileInfo("link").LinkTarget} {File.ResolveLinkTarget("link", true).Name} {File.GetAttributes("link")}");

using (var file = new FileStream("data", FileMode.Create))
{
    file.Write("hello world"u8);
    file.Position = 3;
    file.WriteByte((byte)(file.ReadByte() - 32));
    file.Seek(2, SeekOrigin.End);
    file.WriteByte(33);
    Console.WriteLine($"{file.Length} {file.Position}");
    file.SetLength(13);
    Fail(() => File.Open("data", FileMode.Open));
}
Console.WriteLine(Convert.ToHexString(File.ReadAllBytes("data")));
Fail(() => File.ReadAllText("none"));
Fail(() => File.ReadLines("no/such"));
Fail(() => File.ReadAllText("a"));
Fail(() => File.ReadAllText(""));
Fail(() => File.Delete("none"));
Fail(() => File.Delete("no/such"));
Fail(() => File.Delete("a"));
Fail(() => File.Copy("data", "moved.txt"));
Fail(() => File.Move("data", "moved.txt"));
Fail(() => File.Move("none", "other"));
Fail(() => new FileStream("data", FileMode.CreateNew));
Fail(() => new FileStream("data", FileMode.Create, FileAccess.Read));
Fail(() => { using var file = File.OpenRead("data"); file.WriteByte(1); });
Fail(() => { using var file = File.Open("data", FileMode.Append); file.Position = 0; });
Fail(() => { var file = File.OpenRead("data"); file.Close(); file.ReadByte(); });
Fail(() => _ = new FileInfo("none").Length);
Fail(() => Directory.Delete("a"));
Fail(() => Directory.Delete("none"));
Fail(() => Directory.GetFiles("none"));
Fail(() => Directory.CreateDirectory("data"));
Fail(() => Directory.Move("a", "data"));
Environment.CurrentDirectory = "/";
Directory.Delete(root, true);
Console.WriteLine(Path.Exists(root));

static void List(IEnumerable<string> paths) => Console.WriteLine(string.Join(" ", paths.Order(StringComparer.Ordinal)));
void Fail(Action action)
{
    try { action(); Console.WriteLine("no error"); }
    catch (Exception e) { Console.WriteLine($"{e.GetType().Name}: {e.Message.Replace(root, "ROOT")}"); }
}
