namespace System.IO;

/// <summary>One buffer, which holds either bytes read ahead or bytes not yet written.</summary>
public sealed class BufferedStream : Stream
{
    private Stream _inner;
    private byte[] _buffer;
    private int _readStart, _readEnd, _unwritten;

    public BufferedStream(Stream stream) : this(stream, 4096) { }

    public BufferedStream(Stream stream, int bufferSize)
    {
        Throw.IfNull(stream);
        Throw.IfNotPositive(bufferSize);
        (_inner, BufferSize) = (stream, bufferSize);
    }

    public int BufferSize { get; }
    public Stream UnderlyingStream => _inner;
    public override bool CanRead => _inner?.CanRead == true;
    public override bool CanWrite => _inner?.CanWrite == true;
    public override bool CanSeek => _inner?.CanSeek == true;
    public override long Length => Written.Length;
    internal override bool IsImmediate => _inner?.IsImmediate != false;

    public override long Position
    {
        get => Open.Position - (_readEnd - _readStart) + _unwritten;
        set
        {
            Throw.IfNegative(value);
            Seek(value, SeekOrigin.Begin);
        }
    }

    private Stream Open => _inner ?? throw Closed();

    /// <summary>The inner stream, once it has all that was written.</summary>
    private Stream Written
    {
        get
        {
            int count = _unwritten;
            _unwritten = 0;
            if (count > 0) Open.Write(_buffer, 0, count);
            return Open;
        }
    }

    /// <summary>The inner stream, once it is also at this one's position.</summary>
    private Stream InStep
    {
        get
        {
            if (_readStart == _readEnd || !CanSeek) return Written;
            Open.Seek(_readStart - _readEnd, SeekOrigin.Current);
            _readStart = _readEnd = 0;
            return Written;
        }
    }

    public override void Flush() => InStep.Flush();
    public override long Seek(long offset, SeekOrigin origin) => InStep.Seek(offset, origin);
    public override void SetLength(long value) => InStep.SetLength(value);
    public override int Read(byte[] buffer, int offset, int count) => Read(Part(buffer, offset, count).Span);
    public override void Write(byte[] buffer, int offset, int count) => Write(Part(buffer, offset, count).Span);
    public override int ReadByte() => _readStart < _readEnd || Fill() ? _buffer[_readStart++] : -1;
    public override void WriteByte(byte value) => Write(new ReadOnlySpan<byte>(in value));

    public override int Read(Span<byte> destination)
    {
        int count = Take(destination);
        // A pipe might wait for more, though the caller could already go on.
        if (count == destination.Length || (count > 0 && !CanSeek)) return count;
        destination = destination.Slice(count);
        return count + (destination.Length >= BufferSize ? Written.Read(destination) : Fill() ? Take(destination) : 0);
    }

    private int Take(Span<byte> destination)
    {
        int count = Math.Min(_readEnd - _readStart, destination.Length);
        _buffer.AsSpan(_readStart, count).CopyTo(destination);
        _readStart += count;
        return count;
    }

    private bool Fill()
    {
        (_readStart, _readEnd) = (0, Written.Read(_buffer ??= new byte[BufferSize], 0, BufferSize));
        return _readEnd > 0;
    }

    public override void Write(ReadOnlySpan<byte> buffer)
    {
        if (_unwritten == 0 && !Open.CanWrite) throw Unsupported("writing");
        if (_readStart < _readEnd || buffer.Length > BufferSize - _unwritten) _ = InStep;
        if (_readStart < _readEnd || buffer.Length >= BufferSize)
        {
            Open.Write(buffer);
            return;
        }
        buffer.CopyTo((_buffer ??= new byte[BufferSize]).AsSpan(_unwritten));
        _unwritten += buffer.Length;
    }

    protected override void Dispose(bool disposing)
    {
        using Stream inner = _inner;
        try { if (_unwritten > 0) Flush(); }
        finally { (_inner, _readStart, _readEnd) = (null, 0, 0); }
    }
}
