namespace System.IO;

/// <summary>What <see cref="Os.Examine"/> finds. Times are in ticks since 1970.</summary>
internal struct FileStatus
{
    internal long Length, Created, Written, Accessed;
    internal UnixFileMode Mode;
    private short _isDirectory, _isLink;

    internal readonly bool IsDirectory => _isDirectory != 0;
    internal readonly bool IsLink => _isLink != 0;
}

internal enum Failure { Other, Missing, NotADirectory, Denied, Exists, Locked, NameTooLong, OtherDevice }

/// <summary>
/// The operating system's files. A negative result is an error number, which <see cref="Check"/> makes an exception of.
/// </summary>
internal static class Os
{
    [MethodImpl(InternalCall)]
    internal static extern long Open(string path, FileMode mode, bool reads, bool writes, bool isShared);

    [MethodImpl(InternalCall)] internal static extern void Close(long file);
    [MethodImpl(InternalCall)] internal static extern long Read(long file, Span<byte> buffer, long offset);
    [MethodImpl(InternalCall)] internal static extern long Write(long file, ReadOnlySpan<byte> bytes, long offset);
    [MethodImpl(InternalCall)] internal static extern bool CanSeek(long file);
    [MethodImpl(InternalCall)] internal static extern long Length(long file);
    [MethodImpl(InternalCall)] internal static extern long SetLength(long file, long length);
    [MethodImpl(InternalCall)] internal static extern long Sync(long file);
    [MethodImpl(InternalCall)] internal static extern long Examine(string path, out FileStatus status);
    [MethodImpl(InternalCall)] internal static extern string[] List(string path, out long outcome);
    [MethodImpl(InternalCall)] internal static extern long SetTime(string path, long ticks, bool isAccess);
    [MethodImpl(InternalCall)] internal static extern long SetMode(string path, UnixFileMode mode);
    [MethodImpl(InternalCall)] internal static extern long Delete(string path);
    [MethodImpl(InternalCall)] internal static extern long Rename(string from, string to);
    [MethodImpl(InternalCall)] internal static extern long MakeDirectory(string path);
    [MethodImpl(InternalCall)] internal static extern long RemoveDirectory(string path);
    [MethodImpl(InternalCall)] internal static extern long Link(string path, string target);
    [MethodImpl(InternalCall)] internal static extern string LinkTarget(string path);
    [MethodImpl(InternalCall)] internal static extern string CurrentDirectory();
    [MethodImpl(InternalCall)] internal static extern long SetCurrentDirectory(string path);
    [MethodImpl(InternalCall)] internal static extern long Space(string path, Span<long> sizes);
    [MethodImpl(InternalCall)] internal static extern string Describe(int number);
    [MethodImpl(InternalCall)] private static extern Failure Classify(int number);

    internal static Failure FailureOf(long result) => result < 0 ? Classify((int)-result) : Failure.Other;

    internal static long Check(long result, string path, bool isDirectory = false) =>
        result >= 0 ? result : throw Error(result, path, isDirectory);

    internal static Exception Error(long result, string path, bool isDirectory) => FailureOf(result) switch
    {
        Failure.Missing when !isDirectory
            && Directory.Exists(Path.GetDirectoryName(Path.TrimEndingDirectorySeparator(path))) => NoSuchFile(path),
        Failure.Missing or Failure.NotADirectory => NoSuchDirectory(path),
        Failure.Denied => Denied(path),
        Failure.Exists => new IOException("The file '" + path + "' already exists.", (int)-result),
        Failure.Locked =>
            new IOException("The process cannot access the file '" + path
                + "' because it is being used by another process.", (int)-result),
        Failure.NameTooLong =>
            new PathTooLongException("The path '" + path
                + "' is too long, or a component of the specified path is too long."),
        _ => new IOException(Describe((int)-result) + (path == null ? "" : " : '" + path + "'"), (int)-result),
    };

    internal static Exception NoSuchFile(string path) =>
        new FileNotFoundException("Could not find file '" + path + "'.", path);

    internal static Exception NoSuchDirectory(string path) =>
        new DirectoryNotFoundException("Could not find a part of the path '" + path + "'.");

    internal static Exception Denied(string path) =>
        new UnauthorizedAccessException("Access to the path '" + path + "' is denied.",
            new IOException("Permission denied"));

    internal static bool Exists(string path, out FileStatus status)
    {
        status = default;
        return !string.IsNullOrEmpty(path) && Examine(path, out status) >= 0;
    }
}

public partial class IOException
{
    public IOException(string message, int hresult) : base(message) { HResult = hresult; }
}

public partial class FileNotFoundException
{
    public FileNotFoundException(string message, string fileName) : this(message, fileName, null) { }

    public FileNotFoundException(string message, string fileName, Exception innerException)
        : this(message ?? (fileName == null ? null
        : "Could not load file or assembly '" + fileName + "'. The system cannot find the file specified.\n"),
        innerException)
    {
        FileName = fileName;
    }

    public string FileName { get; }

    public override string ToString() =>
        GetType() + ": " + Message + (string.IsNullOrEmpty(FileName) ? "" : "\nFile name: '" + FileName + "'")
        + (InnerException == null ? "" : "\n ---> " + InnerException) + (StackTrace == null ? "" : "\n" + StackTrace);
}
