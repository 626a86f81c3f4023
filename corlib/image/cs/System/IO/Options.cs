namespace System.IO;

public enum SeekOrigin { Begin, Current, End }
public enum FileMode { CreateNew = 1, Create, Open, OpenOrCreate, Truncate, Append }
public enum SearchOption { TopDirectoryOnly, AllDirectories }
public enum MatchCasing { PlatformDefault, CaseSensitive, CaseInsensitive }
public enum MatchType { Simple, Win32 }
[Flags] public enum FileAccess { Read = 1, Write = 2, ReadWrite = 3 }
[Flags] public enum FileShare { None = 0, Read = 1, Write = 2, ReadWrite = 3, Delete = 4, Inheritable = 16 }

[Flags]
public enum FileOptions
{
    WriteThrough = int.MinValue, None = 0, Encrypted = 1 << 14, DeleteOnClose = 1 << 26, SequentialScan = 1 << 27,
        RandomAccess = 1 << 28, Asynchronous = 1 << 30,
}

[Flags]
public enum FileAttributes
{
    None = 0, ReadOnly = 1, Hidden = 2, System = 4, Directory = 16, Archive = 32, Device = 64, Normal = 128,
        Temporary = 256, SparseFile = 512,
    ReparsePoint = 1024, Compressed = 2048, Offline = 4096, NotContentIndexed = 8192, Encrypted = 16384,
        IntegrityStream = 32768, NoScrubData = 131072,
}

[Flags]
public enum UnixFileMode
{
    None = 0, OtherExecute = 1, OtherWrite = 2, OtherRead = 4, GroupExecute = 8, GroupWrite = 16, GroupRead = 32,
    UserExecute = 64, UserWrite = 128, UserRead = 256, StickyBit = 512, SetGroup = 1024, SetUser = 2048,
}

public sealed class FileStreamOptions
{
    public FileMode Mode { get; set; } = FileMode.Open;
    public FileAccess Access { get; set; } = FileAccess.Read;
    public FileShare Share { get; set; } = FileShare.Read;
    public FileOptions Options { get; set; }
    public long PreallocationSize { get; set; }
    public int BufferSize { get; set; } = 4096;
    public UnixFileMode? UnixCreateMode { get; set; }
}

public class EnumerationOptions
{
    public bool RecurseSubdirectories { get; set; }
    public bool IgnoreInaccessible { get; set; } = true;
    public int BufferSize { get; set; }
    public FileAttributes AttributesToSkip { get; set; } = FileAttributes.Hidden | FileAttributes.System;
    public MatchType MatchType { get; set; }
    public MatchCasing MatchCasing { get; set; }
    public int MaxRecursionDepth { get; set; } = int.MaxValue;
    public bool ReturnSpecialDirectories { get; set; }

    /// <summary>What the overloads without options mean: nothing is skipped.</summary>
    internal static EnumerationOptions From(SearchOption option) => new EnumerationOptions
    {
        RecurseSubdirectories = option == SearchOption.AllDirectories, IgnoreInaccessible = false, AttributesToSkip = 0,
            MatchType = MatchType.Win32,
    };
}
