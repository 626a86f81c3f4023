using System.Security.Cryptography;

namespace System.IO;

/// <summary>Paths as Unix has them: one separator, one root, and any character but NUL.</summary>
public static class Path
{
    public static readonly char DirectorySeparatorChar = '/', AltDirectorySeparatorChar = '/',
        VolumeSeparatorChar = '/', PathSeparator = ':';

    public static char[] GetInvalidPathChars() => ['\0'];
    public static char[] GetInvalidFileNameChars() => ['\0', '/'];
    public static bool Exists(string path) => Os.Exists(path, out _);

    public static bool IsPathRooted(string path) => IsPathRooted(path.AsSpan());
    public static bool IsPathRooted(ReadOnlySpan<char> path) => path is ['/', ..];

    public static bool IsPathFullyQualified(string path) =>
        IsPathRooted(path ?? throw new ArgumentNullException("path"));

    public static bool IsPathFullyQualified(ReadOnlySpan<char> path) => IsPathRooted(path);
    public static bool EndsInDirectorySeparator(string path) => EndsInDirectorySeparator(path.AsSpan());
    public static bool EndsInDirectorySeparator(ReadOnlySpan<char> path) => path is [.., '/'];
    public static bool HasExtension(string path) => HasExtension(path.AsSpan());
    public static bool HasExtension(ReadOnlySpan<char> path) => !GetExtension(path).IsEmpty;

    public static string GetPathRoot(string path) =>
        string.IsNullOrEmpty(path) ? null : GetPathRoot(path.AsSpan()).ToString();

    public static string GetFileName(string path) => path == null ? null : GetFileName(path.AsSpan()).ToString();
    public static string GetExtension(string path) => path == null ? null : GetExtension(path.AsSpan()).ToString();

    public static string GetFileNameWithoutExtension(string path) =>
        path == null ? null : GetFileNameWithoutExtension(path.AsSpan()).ToString();

    public static string TrimEndingDirectorySeparator(string path) =>
        path == null ? null : TrimEndingDirectorySeparator(path.AsSpan()).ToString();

    public static ReadOnlySpan<char> GetPathRoot(ReadOnlySpan<char> path) => IsPathRooted(path) ? "/" : "";
    public static ReadOnlySpan<char> GetFileName(ReadOnlySpan<char> path) => path.Slice(path.LastIndexOf('/') + 1);

    public static ReadOnlySpan<char> GetExtension(ReadOnlySpan<char> path) =>
        path.Slice(ExtensionStart(path)) is { Length: > 1 } extension ? extension : "";

    public static ReadOnlySpan<char> GetFileNameWithoutExtension(ReadOnlySpan<char> path) =>
        GetFileName(path.Slice(0, ExtensionStart(path)));

    public static ReadOnlySpan<char> TrimEndingDirectorySeparator(ReadOnlySpan<char> path) =>
        path is [_, .., '/'] ? path[..^1] : path;

    private static int ExtensionStart(ReadOnlySpan<char> path) =>
        path.LastIndexOf('.') is var dot && dot > path.LastIndexOf('/') ? dot : path.Length;

    public static string ChangeExtension(string path, string extension)
    {
        if (string.IsNullOrEmpty(path)) return path;
        return path.Substring(0, ExtensionStart(path)) + (extension == null || extension.StartsWith('.') ? "" : ".")
            + extension;
    }

    public static string GetDirectoryName(string path)
    {
        if (path is null or "" or "/") return null;
        string directory = GetDirectoryName(path.AsSpan()).ToString();
        while (directory.Contains("//")) directory = directory.Replace("//", "/");
        return directory;
    }

    public static ReadOnlySpan<char> GetDirectoryName(ReadOnlySpan<char> path)
    {
        ReadOnlySpan<char> directory = path.Slice(0, path.LastIndexOf('/') + 1).TrimEnd('/');
        return directory.IsEmpty && path.Length > 1 ? GetPathRoot(path) : directory;
    }

    public static string Combine(string path1, string path2) => Combine([Given(path1), Given(path2)]);

    public static string Combine(string path1, string path2, string path3) =>
        Combine([Given(path1), Given(path2), Given(path3)]);

    public static string Combine(string path1, string path2, string path3, string path4) =>
        Combine([Given(path1), Given(path2), Given(path3), Given(path4)]);

    public static string Combine(params string[] paths) =>
        Combine((paths ?? throw new ArgumentNullException("paths")).AsSpan());

    public static string Combine(params ReadOnlySpan<string> paths)
    {
        string result = "";
        foreach (string path in paths) result = IsPathRooted(Given(path, "paths")) ? path : Join(result, path);
        return result;
    }

    private static string Given(string path, [CallerArgumentExpression("path")] string name = null) =>
        path ?? throw new ArgumentNullException(name);

    public static string Join(string path1, string path2) => Join(path1.AsSpan(), path2.AsSpan());
    public static string Join(string path1, string path2, string path3) => Join(Join(path1, path2), path3);

    public static string Join(string path1, string path2, string path3, string path4) =>
        Join(Join(path1, path2, path3), path4);

    public static string Join(params string[] paths) =>
        Join((paths ?? throw new ArgumentNullException("paths")).AsSpan());

    public static string Join(ReadOnlySpan<char> path1, ReadOnlySpan<char> path2, ReadOnlySpan<char> path3) =>
        Join(Join(path1, path2), path3);

    public static string Join(ReadOnlySpan<char> path1, ReadOnlySpan<char> path2, ReadOnlySpan<char> path3,
        ReadOnlySpan<char> path4) => Join(Join(path1, path2, path3), path4);

    public static string Join(ReadOnlySpan<char> path1, ReadOnlySpan<char> path2) =>
        string.Concat(path1, path1 is [] or [.., '/'] || path2 is [] or ['/', ..] ? "" : "/", path2);

    public static string Join(params ReadOnlySpan<string> paths)
    {
        string result = "";
        foreach (string path in paths) result = Join(result, path);
        return result;
    }

    public static bool TryJoin(ReadOnlySpan<char> path1, ReadOnlySpan<char> path2, Span<char> destination,
        out int charsWritten) => Join(path1, path2).TryCopyTo(destination, out charsWritten);

    public static bool TryJoin(ReadOnlySpan<char> path1, ReadOnlySpan<char> path2, ReadOnlySpan<char> path3,
        Span<char> destination, out int charsWritten) =>
        Join(path1, path2, path3).TryCopyTo(destination, out charsWritten);

    public static string GetFullPath(string path, string basePath)
    {
        Throw.IfNull(path);
        if (!IsPathFullyQualified(Given(basePath)))
            Throw.Argument("Basepath argument is not fully qualified.", "basePath");
        return GetFullPath(Combine(basePath, path));
    }

    /// <summary>Resolves <c>.</c> and <c>..</c> in the text alone, without following links.</summary>
    public static string GetFullPath(string path)
    {
        ArgumentException.ThrowIfNullOrEmpty(path);
        if (path.Contains('\0')) Throw.Argument("Null character in path.", "path");
        var kept = new List<string>();
        foreach (string part in Parts(IsPathRooted(path) ? path : Directory.GetCurrentDirectory() + "/" + path))
        {
            if (part == ".." && kept.Count > 0) kept.RemoveAt(kept.Count - 1);
            if (part is not ("." or "..")) kept.Add(part);
        }
        return "/" + string.Join('/', kept.ToArray()) + (kept.Count > 0 && path.EndsWith('/') ? "/" : "");
    }

    private static string[] Parts(string path) => path.Split('/', StringSplitOptions.RemoveEmptyEntries);

    public static string GetRelativePath(string relativeTo, string path)
    {
        ArgumentException.ThrowIfNullOrEmpty(relativeTo);
        string[] from = Parts(GetFullPath(relativeTo)), to = Parts(path = GetFullPath(path));
        int shared = 0;
        while (shared < from.Length && shared < to.Length && from[shared] == to[shared]) shared++;
        string[] steps = [.. from.AsSpan(shared), .. to.AsSpan(shared)];
        steps.AsSpan(0, from.Length - shared).Fill("..");
        return steps.Length == 0 ? "." : string.Join('/', steps)
            + (shared < to.Length && path.EndsWith('/') ? "/" : "");
    }

    public static string GetTempPath()
    {
        string chosen = Environment.GetEnvironmentVariable("TMPDIR");
        return string.IsNullOrEmpty(chosen) ? "/tmp/" : chosen.EndsWith('/') ? chosen : chosen + "/";
    }

    public static string GetRandomFileName() =>
        RandomNumberGenerator.GetString("abcdefghijklmnopqrstuvwxyz012345", 11).Insert(8, ".");

    /// <summary>A name in the temporary directory that nothing has yet.</summary>
    internal static string UnusedTempPath(string prefix, string suffix)
    {
        const string Letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
        string path;
        do path = GetTempPath() + prefix + RandomNumberGenerator.GetString(Letters, 6) + suffix;
        while (Exists(path));
        return path;
    }

    public static string GetTempFileName()
    {
        string path = UnusedTempPath("tmp", ".tmp");
        new FileStream(path, new FileStreamOptions { Mode = FileMode.CreateNew, Access = FileAccess.Write,
            UnixCreateMode = UnixFileMode.UserRead | UnixFileMode.UserWrite }).Dispose();
        return path;
    }
}
