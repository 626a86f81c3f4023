namespace System.IO;

public class FileStream : Stream
{
    private const int DefaultSize = 4096;

    private readonly RawFile _file;
    private readonly Stream _buffered;

    public FileStream(string path, FileMode mode)
        : this(path, mode, mode == FileMode.Append ? FileAccess.Write : FileAccess.ReadWrite) { }

    public FileStream(string path, FileMode mode, FileAccess access) : this(path, mode, access, FileShare.Read) { }

    public FileStream(string path, FileMode mode, FileAccess access, FileShare share)
        : this(path, mode, access, share, DefaultSize) { }

    public FileStream(string path, FileMode mode, FileAccess access, FileShare share, int bufferSize)
        : this(path, mode, access, share, bufferSize, false) { }

    public FileStream(string path, FileMode mode, FileAccess access, FileShare share, int bufferSize, bool useAsync)
        : this(path, mode, access, share, bufferSize, useAsync ? FileOptions.Asynchronous : FileOptions.None) { }

    public FileStream(string path, FileMode mode, FileAccess access, FileShare share, int bufferSize,
        FileOptions options)
        : this(bufferSize >= 0 ? RawFile.Open(path, mode, access, share, options)
            : throw new ArgumentOutOfRangeException("bufferSize", Throw.NeedNonNegative), bufferSize) { }

    public FileStream(string path, FileStreamOptions options)
        : this(path, options.Mode, options.Access, options.Share, options.BufferSize, options.Options)
    {
        if (options.UnixCreateMode is { } mode && _file.Length == 0) File.SetUnixFileMode(path, mode);
    }

    internal FileStream(RawFile file, int bufferSize)
    {
        (_file, _buffered) = (file, bufferSize > 1 ? new BufferedStream(file, bufferSize) : file);
    }

    ~FileStream() { Dispose(false); }

    public virtual string Name => _file.Path ?? "[Unknown]";
    public virtual bool IsAsync => _file.Options.HasFlag(FileOptions.Asynchronous);
    public override bool CanRead => _file.CanRead;
    public override bool CanWrite => _file.CanWrite;
    public override bool CanSeek => _file.CanSeek;
    public override long Length => Open.Length;
    public override long Position { get => Open.Position; set => Open.Position = value; }
    internal override bool IsImmediate => _file.IsImmediate;

    private Stream Open => _file.IsClosed ? throw RawFile.ClosedFile() : _buffered;

    public override void Flush() => Flush(false);
    public override long Seek(long offset, SeekOrigin origin) => Open.Seek(offset, origin);
    public override void SetLength(long value) => Open.SetLength(value);
    public override int ReadByte() => _buffered.ReadByte();
    public override int Read(byte[] buffer, int offset, int count) => Open.Read(buffer, offset, count);
    public override int Read(Span<byte> buffer) => Open.Read(buffer);
    public override void WriteByte(byte value) => Open.WriteByte(value);
    public override void Write(byte[] buffer, int offset, int count) => Open.Write(buffer, offset, count);
    public override void Write(ReadOnlySpan<byte> buffer) => Open.Write(buffer);

    public virtual void Flush(bool flushToDisk)
    {
        Open.Flush();
        if (flushToDisk) _file.Sync();
    }

    protected override void Dispose(bool disposing)
    {
        try { _buffered?.Dispose(); }
        catch (IOException) when (!disposing) { }
    }
}

/// <summary>An open file or pipe, without a buffer.</summary>
internal sealed class RawFile(long number, string path, FileAccess access) : Stream
{
    private readonly bool _hasPositions = Os.CanSeek(number);
    private long _position;

    /// <summary>For a file opened to append to, its length at that time.</summary>
    private long _protectedLength;

    internal string Path => path;
    internal FileOptions Options { get; private init; }
    internal bool IsClosed { get; private set; }
    internal override bool IsImmediate => _hasPositions;

    internal static RawFile Open(string path, FileMode mode, FileAccess access, FileShare share, FileOptions options)
    {
        path = IO.Path.GetFullPath(path);
        if (mode is < FileMode.CreateNew or > FileMode.Append)
            Throw.OutOfRange("mode", "Enum value was out of legal range.");
        if (access is < FileAccess.Read or > FileAccess.ReadWrite)
            Throw.OutOfRange("access", "Enum value was out of legal range.");
        if (access == FileAccess.Read && mode is not (FileMode.Open or FileMode.OpenOrCreate))
            Throw.Argument("Combining FileMode: " + mode + " with FileAccess: " + access + " is invalid.", "access");
        if (access != FileAccess.Write && mode == FileMode.Append)
            Throw.Argument("Append access can be requested only in write-only mode.", "access");
        long number = Os.Check(Os.Open(path, mode, access != FileAccess.Write, access != FileAccess.Read,
            share != FileShare.None), path);
        var file = new RawFile(number, path, access) { Options = options };
        if (mode == FileMode.Append && file.CanSeek) file._position = file._protectedLength = file.Length;
        return file;
    }

    internal static Exception ClosedFile() => new ObjectDisposedException(null, "Cannot access a closed file.");

    public override bool CanRead => !IsClosed && access != FileAccess.Write;
    public override bool CanWrite => !IsClosed && access != FileAccess.Read;
    public override bool CanSeek => !IsClosed && _hasPositions;
    public override long Length => Os.Check(Os.Length(Require(CanSeek, "seeking")), path);

    public override long Position
    {
        get => CanSeek ? _position : throw Unsupported("seeking");
        set => Seek(value, SeekOrigin.Begin);
    }

    private long Offset => _hasPositions ? _position : -1;

    private long Require(bool isAble, string operation) =>
        isAble ? number : throw (IsClosed ? ClosedFile() : Unsupported(operation));

    public override void Flush() { }
    internal void Sync() => Os.Sync(number);
    public override int Read(byte[] buffer, int offset, int count) => Read(Part(buffer, offset, count).Span);
    public override void Write(byte[] buffer, int offset, int count) => Write(Part(buffer, offset, count).Span);

    public override int Read(Span<byte> buffer)
    {
        int count = (int)Os.Check(Os.Read(Require(CanRead, "reading"), buffer, Offset), path);
        _position += count;
        return count;
    }

    public override void Write(ReadOnlySpan<byte> buffer)
    {
        Os.Check(Os.Write(Require(CanWrite, "writing"), buffer, Offset), path);
        _position += buffer.Length;
    }

    public override long Seek(long offset, SeekOrigin origin)
    {
        Require(CanSeek, "seeking");
        long position = Destination(offset, origin);
        if (position < 0) throw new IOException("Invalid argument : '" + path + "'");
        if (position < _protectedLength)
            throw new IOException(
                "Unable seek backward to overwrite data that previously existed in a file opened in Append mode.");
        return _position = position;
    }

    public override void SetLength(long value)
    {
        Throw.IfNegative(value);
        if (value < _protectedLength)
            throw new IOException("Unable to truncate data that previously existed in a file opened in Append mode.");
        Os.Check(Os.SetLength(Require(CanWrite, "writing"), value), path);
        _position = Math.Min(_position, value);
    }

    protected override void Dispose(bool disposing)
    {
        if (IsClosed) return;
        IsClosed = true;
        if (Options.HasFlag(FileOptions.DeleteOnClose)) Os.Delete(path);
        Os.Close(number);
    }
}
