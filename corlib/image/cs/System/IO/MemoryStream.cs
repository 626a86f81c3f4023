namespace System.IO;

public class MemoryStream : Stream
{
    private byte[] _bytes;

    /// <summary>The stream starts at <c>_origin</c> in the array, and the other three count from there.</summary>
    private readonly int _origin;
    private int _position, _length, _capacity;

    private readonly bool _canGrow, _isWritable, _isExposed;
    private bool _isClosed;

    public MemoryStream() : this(0) { }
    public MemoryStream(byte[] buffer) : this(buffer, true) { }
    public MemoryStream(byte[] buffer, bool writable) : this(buffer, 0, buffer?.Length ?? 0, writable) { }
    public MemoryStream(byte[] buffer, int index, int count) : this(buffer, index, count, true) { }

    public MemoryStream(byte[] buffer, int index, int count, bool writable)
        : this(buffer, index, count, writable, false) { }

    public MemoryStream(int capacity)
    {
        Throw.IfNegative(capacity);
        (_bytes, _capacity) = (new byte[capacity], capacity);
        _canGrow = _isWritable = _isExposed = true;
    }

    public MemoryStream(byte[] buffer, int index, int count, bool writable, bool publiclyVisible)
    {
        Throw.IfNull(buffer);
        Throw.IfNotWithin(buffer.Length, index, count);
        (_bytes, _origin, _length, _capacity, _isWritable, _isExposed) =
            (buffer, index, count, count, writable, publiclyVisible);
    }

    public override bool CanRead => !_isClosed;
    public override bool CanSeek => !_isClosed;
    public override bool CanWrite => !_isClosed && _isWritable;
    public override long Length => IfOpen(_length);
    internal override bool IsImmediate => true;

    public override long Position
    {
        get => IfOpen(_position);
        set
        {
            Throw.IfNegative(value);
            Throw.IfAbove(value, int.MaxValue);
            _position = IfOpen((int)value);
        }
    }

    public virtual int Capacity
    {
        get => IfOpen(_capacity);
        set
        {
            if (value < Length) Throw.OutOfRange("value", "capacity was less than the current size.");
            if (value == _capacity) return;
            if (!_canGrow) throw new NotSupportedException("Memory stream is not expandable.");
            Array.Resize(ref _bytes, _capacity = value);
        }
    }

    private int IfOpen(int value) => _isClosed ? throw Closed() : value;

    public override void Flush() { }
    protected override void Dispose(bool disposing) => _isClosed = true;

    public virtual byte[] ToArray() => _bytes.AsSpan(_origin, _length).ToArray();

    public virtual byte[] GetBuffer() =>
        _isExposed ? _bytes
            : throw new UnauthorizedAccessException("MemoryStream's internal buffer cannot be accessed.");

    public virtual void WriteTo(Stream stream) => stream.Write(_bytes, _origin, IfOpen(_length));

    public virtual bool TryGetBuffer(out ArraySegment<byte> buffer)
    {
        buffer = _isExposed ? new ArraySegment<byte>(_bytes, _origin, _length) : default;
        return _isExposed;
    }

    public override long Seek(long offset, SeekOrigin loc)
    {
        long position = Destination(offset, loc);
        return position < 0
            ? throw new IOException("An attempt was made to move the position before the beginning of the stream.")
            : Position = position;
    }

    public override void SetLength(long value)
    {
        if (value is < 0 or > int.MaxValue)
            Throw.OutOfRange("value", "Stream length must be non-negative and less than 2^31 - 1 - origin.");
        Reach(value);
        _length = (int)value;
        _position = Math.Min(_position, _length);
    }

    // A derived class may override only the array forms, and must then see everything.
    private bool IsDerived => GetType() != typeof(MemoryStream);

    public override int ReadByte() => IfOpen(_position) < _length ? _bytes[_origin + _position++] : -1;
    public override int Read(byte[] buffer, int offset, int count) => Take(Part(buffer, offset, count).Span);
    public override int Read(Span<byte> buffer) => IsDerived ? base.Read(buffer) : Take(buffer);
    public override void WriteByte(byte value) => Put(new ReadOnlySpan<byte>(in value));
    public override void Write(byte[] buffer, int offset, int count) => Put(Part(buffer, offset, count).Span);

    public override void Write(ReadOnlySpan<byte> buffer)
    {
        if (IsDerived) base.Write(buffer);
        else Put(buffer);
    }

    private int Take(Span<byte> buffer)
    {
        int count = Math.Min(IfOpen(_length) - _position, buffer.Length);
        if (count <= 0) return 0;
        _bytes.AsSpan(_origin + _position, count).CopyTo(buffer);
        _position += count;
        return count;
    }

    private void Put(ReadOnlySpan<byte> bytes)
    {
        Reach((long)_position + bytes.Length);
        bytes.CopyTo(_bytes.AsSpan(_origin + _position));
        _position += bytes.Length;
    }

    /// <summary>Makes the stream at least this long, with zeros.</summary>
    private void Reach(long length)
    {
        if (!CanWrite) throw _isClosed ? Closed() : Unsupported("writing");
        if (length <= _length) return;
        if (length > Array.MaxLength) throw new IOException("Stream was too long.");
        if (length > _capacity)
            Capacity = (int)Math.Min(Math.Max(Math.Max(length, 256), 2L * _capacity), Array.MaxLength);
        _bytes.AsSpan(_origin + _length, (int)length - _length).Clear();
        _length = (int)length;
    }
}
