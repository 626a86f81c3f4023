using System.Collections.ObjectModel;
using System.Threading.Tasks;

namespace System.IO.Compression;

[HomeAssembly("System.IO.Compression")] public enum ZipArchiveMode { Read, Create, Update }

/// <summary>
/// A zip file: each entry's header and data, then a directory of the entries, then a record that locates that.
/// </summary>
[HomeAssembly("System.IO.Compression")]
public class ZipArchive : IDisposable, IAsyncDisposable
{
    private const int EndLength = 22;

    private readonly List<ZipArchiveEntry> _entries = [];
    private readonly Stream _stream;
    private readonly bool _leaveOpen;
    private bool _isDisposed;

    /// <summary>How much has been written, since the stream may be one that cannot say.</summary>
    private long _written;

    public ZipArchive(Stream stream) : this(stream, ZipArchiveMode.Read) { }
    public ZipArchive(Stream stream, ZipArchiveMode mode) : this(stream, mode, false) { }
    public ZipArchive(Stream stream, ZipArchiveMode mode, bool leaveOpen) : this(stream, mode, leaveOpen, null) { }

    public ZipArchive(Stream stream, ZipArchiveMode mode, bool leaveOpen, Encoding entryNameEncoding)
    {
        Throw.IfNull(stream);
        if (Objection(stream, mode) is string objection) Throw.Argument(objection);
        (_stream, Mode, _leaveOpen, NameEncoding) = (stream, mode, leaveOpen, entryNameEncoding ?? Encoding.UTF8);
        if (mode == ZipArchiveMode.Create || (mode == ZipArchiveMode.Update && stream.Length == 0)) return;
        Source = new BinaryReader(stream.CanSeek ? stream : new MemoryStream());
        if (!stream.CanSeek) stream.CopyTo(Source.BaseStream);
        try { ReadDirectory(); }
        catch (EndOfStreamException failure) { throw new InvalidDataException("Central Directory corrupt.", failure); }
    }

    private static string Objection(Stream stream, ZipArchiveMode mode) => mode switch
    {
        ZipArchiveMode.Read => stream.CanRead ? null : "Cannot use read mode on a non-readable stream.",
        ZipArchiveMode.Create => stream.CanWrite ? null : "Cannot use create mode on a non-writable stream.",
        ZipArchiveMode.Update => stream.CanRead && stream.CanWrite && stream.CanSeek ? null
            : "Update mode requires a stream with read, write, and seek capabilities.",
        _ => throw new ArgumentOutOfRangeException("mode"),
    };

    public static Task<ZipArchive> CreateAsync(Stream stream, ZipArchiveMode mode, bool leaveOpen,
        Encoding entryNameEncoding, CancellationToken cancellationToken = default) =>
        Operation.Start(true, () => new ZipArchive(stream, mode, leaveOpen, entryNameEncoding), cancellationToken);

    public ZipArchiveMode Mode { get; }
    public string Comment { get => field ?? ""; set; }

    public ReadOnlyCollection<ZipArchiveEntry> Entries =>
        Mode != ZipArchiveMode.Create ? Open._entries.AsReadOnly()
            : throw new NotSupportedException("Cannot access entries in Create mode.");

    internal Encoding NameEncoding { get; }
    internal BinaryReader Source { get; }
    internal ZipArchive Open => _isDisposed ? throw new ObjectDisposedException(GetType().FullName) : this;

    /// <summary>In create mode, the one entry that is being written.</summary>
    internal Stream Writing { get; set; }

    public ZipArchiveEntry CreateEntry(string entryName) => CreateEntry(entryName, CompressionLevel.Optimal);

    public ZipArchiveEntry CreateEntry(string entryName, CompressionLevel compressionLevel)
    {
        ArgumentException.ThrowIfNullOrEmpty(entryName);
        if (Mode == ZipArchiveMode.Read)
            throw new NotSupportedException("Cannot create entries on an archive opened in read mode.");
        Open._entries.Add(new ZipArchiveEntry(this, entryName, compressionLevel));
        return _entries[^1];
    }

    public ZipArchiveEntry GetEntry(string entryName)
    {
        Throw.IfNull(entryName);
        foreach (ZipArchiveEntry entry in Entries)
            if (entry.FullName == entryName) return entry;
        return null;
    }

    internal void Remove(ZipArchiveEntry entry) => Open._entries.Remove(entry);

    private void ReadDirectory()
    {
        Stream stream = Source.BaseStream;
        long start = stream.Position = Math.Max(stream.Length - EndLength - ushort.MaxValue, 0);
        byte[] tail = Source.ReadBytes(EndLength + ushort.MaxValue);
        int end = tail.AsSpan(0, Math.Max(tail.Length - EndLength + 4, 0)).LastIndexOf("PK\x05\x06"u8);
        if (end < 0)
            throw new InvalidDataException(tail.Length < EndLength - 4 ? "Central Directory corrupt."
                : "End of Central Directory record could not be found.");
        stream.Position = start + end + 10;
        (int count, _, uint offset) = (Source.ReadUInt16(), Source.ReadUInt32(), Source.ReadUInt32());
        if (count == ushort.MaxValue || offset == uint.MaxValue) throw TooLarge();
        Comment = NameEncoding.GetString(Source.ReadBytes(Source.ReadUInt16()));
        stream.Position = offset;
        while (_entries.Count < count) _entries.Add(new ZipArchiveEntry(this, Source));
    }

    /// <summary>Writes what <c>compose</c> puts together, and returns where that starts.</summary>
    internal uint Write(Action<BinaryWriter> compose)
    {
        var bytes = new MemoryStream();
        compose(new BinaryWriter(bytes));
        if (_written + bytes.Length >= uint.MaxValue) throw TooLarge();
        bytes.WriteTo(_stream);
        return (uint)((_written += bytes.Length) - bytes.Length);
    }

    private void WriteRest()
    {
        if (_entries.Count >= ushort.MaxValue) throw TooLarge();
        foreach (ZipArchiveEntry entry in _entries) entry.Settle();
        if (Mode == ZipArchiveMode.Update) _stream.SetLength(_stream.Position = 0);
        foreach (ZipArchiveEntry entry in _entries) entry.WriteOnce();
        uint start = Write(writer => _entries.ForEach(entry => entry.WriteHeader(writer, isInDirectory: true)));
        byte[] comment = NameEncoding.GetBytes(Comment);
        Write(writer =>
        {
            writer.Write("PK\x05\x06\0\0\0\0"u8);
            writer.Write(_entries.Count << 16 | _entries.Count);
            writer.Write((uint)_written - start);
            writer.Write(start);
            writer.Write(checked((ushort)comment.Length));
            writer.Write(comment);
        });
    }

    internal static Exception TooLarge() =>
        new NotSupportedException("rclr has no Zip64: an archive must be under 4 GB, with fewer than 65,535 entries.");

    public void Dispose() => Dispose(true);
    public ValueTask DisposeAsync() => DisposeAsyncCore();
    protected virtual ValueTask DisposeAsyncCore() => new ValueTask(Operation.Now(Dispose));

    protected virtual void Dispose(bool disposing)
    {
        if (_isDisposed) return;
        using Stream owned = _leaveOpen ? null : _stream;
        try { if (Mode != ZipArchiveMode.Read) WriteRest(); }
        finally { _isDisposed = true; }
    }
}
