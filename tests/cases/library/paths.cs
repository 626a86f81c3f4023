// The parts of a path, including the awkward ones.
foreach (string path in new[] { null, "", "/", "//", "a", "a/", "/a", "/a/b.c", "a//b///c.tar.gz", ".hidden", "a.", "a.b/c", "../x/./y/..", "/.." })
{
    Console.Write($"[{path}] {Show(Path.GetDirectoryName(path))} {Show(Path.GetFileName(path))} {Show(Path.GetFileNameWithoutExtension(path))} ");
    Console.Write($"{Show(Path.GetExtension(path))} {Show(Path.GetPathRoot(path))} {Show(Path.ChangeExtension(path, "z"))} {Show(Path.ChangeExtension(path, null))} ");
    Console.Write($"{Show(Path.TrimEndingDirectorySeparator(path))} {Path.HasExtension(path)} {Path.Join("p", path, "q")} ");
    Console.WriteLine(string.IsNullOrEmpty(path) ? "" : $"{Path.Combine("p/", path, "q")} {Path.GetFullPath(path, "/r/s")} {Path.GetRelativePath("/a/x", Path.GetFullPath(path, "/a"))}");
}
Fail(() => Path.Combine("a", null));
Fail(() => Path.GetFullPath(""));
Fail(() => Path.GetFullPath("a\0"));
Fail(() => Path.GetFullPath("a", "relative"));
Console.WriteLine(Path.GetRandomFileName() is { Length: 12 } name && name[8] == '.');

static string Show(string text) => text == null ? "null" : $"<{text}>";
static void Fail(Action action) { try { action(); } catch (Exception e) { Console.WriteLine($"{e.GetType().Name}: {e.Message}"); } }
