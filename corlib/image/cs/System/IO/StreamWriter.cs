namespace System.IO;

public class StreamWriter : TextWriter
{
    public static new readonly StreamWriter Null = new StreamWriter(Stream.Null, null, 128, true);

    private readonly Stream _stream;
    private readonly Encoding _encoding;
    private readonly Encoder _encoder;
    private readonly char[] _pending;
    private readonly bool _leaveOpen;
    private int _count;
    private bool _needsPreamble, _autoFlush, _isClosed;

    public StreamWriter(Stream stream) : this(stream, null) { }
    public StreamWriter(Stream stream, Encoding encoding) : this(stream, encoding, -1) { }

    public StreamWriter(Stream stream, Encoding encoding, int bufferSize)
        : this(stream, encoding, bufferSize, false) { }

    public StreamWriter(string path) : this(path, false) { }
    public StreamWriter(string path, bool append) : this(path, append, null) { }
    public StreamWriter(string path, bool append, Encoding encoding) : this(path, append, encoding, -1) { }

    public StreamWriter(string path, bool append, Encoding encoding, int bufferSize)
        : this(new FileStream(path, append ? FileMode.Append : FileMode.Create, FileAccess.Write), encoding,
        bufferSize) { }

    public StreamWriter(string path, FileStreamOptions options) : this(path, null, options) { }

    public StreamWriter(string path, Encoding encoding, FileStreamOptions options)
        : this(new FileStream(path, options), encoding) { }

    public StreamWriter(Stream stream, Encoding encoding = null, int bufferSize = -1, bool leaveOpen = false)
    {
        Throw.IfNull(stream);
        if (!stream.CanWrite) Throw.Argument("Stream was not writable.");
        if (bufferSize != -1) Throw.IfNotPositive(bufferSize);
        (_stream, _encoding, _leaveOpen) = (stream, encoding ?? StrictUtf8, leaveOpen);
        _encoder = _encoding.GetEncoder();
        _pending = new char[bufferSize == -1 ? 1024 : Math.Max(bufferSize, 128)];
        _needsPreamble = !stream.CanSeek || stream.Position == 0;
    }

    internal static Encoding StrictUtf8 => field ??= new UTF8Encoding(false, true);

    public virtual Stream BaseStream => _stream;
    public override Encoding Encoding => _encoding;

    public virtual bool AutoFlush
    {
        get => _autoFlush;
        set { if (_autoFlush = value) Send(true, false); }
    }

    public override void Close() => Dispose(true);
    public override void Flush() => Send(true, true);

    protected override void Dispose(bool disposing)
    {
        if (_isClosed || this == Null) return;
        using Stream owned = _leaveOpen ? null : _stream;
        try { Send(true, true); }
        finally { _isClosed = true; }
    }

    public override void Write(char value)
    {
        if (_count < _pending.Length && !_autoFlush && !_isClosed) _pending[_count++] = value;
        else Add(new ReadOnlySpan<char>(in value), false);
    }

    public override void Write(string value) => Add(value, false);
    public override void Write(char[] buffer) => Add(buffer, false);

    public override void Write(char[] buffer, int index, int count) =>
        Add(TextReader.Part(buffer, index, count), false);

    public override void Write(ReadOnlySpan<char> buffer) => Add(buffer, false);
    public override void WriteLine(string value) => Add(value, true);
    public override void WriteLine(ReadOnlySpan<char> buffer) => Add(buffer, true);

    private void Add(ReadOnlySpan<char> text, bool endsLine)
    {
        Hold(text);
        if (endsLine) Hold(CoreNewLine);
        if (_autoFlush) Send(true, false);
    }

    private void Hold(ReadOnlySpan<char> text)
    {
        if (_isClosed) throw Closed();
        while (text.Length > _pending.Length - _count)
        {
            int room = _pending.Length - _count;
            text.Slice(0, room).CopyTo(_pending.AsSpan(_count));
            text = text.Slice(room);
            _count += room;
            Send(false, false);
        }
        text.CopyTo(_pending.AsSpan(_count));
        _count += text.Length;
    }

    private void Send(bool flushesStream, bool flushesEncoder)
    {
        if (_isClosed) throw Closed();
        if (_needsPreamble && !_encoding.Preamble.IsEmpty) _stream.Write(_encoding.Preamble);
        byte[] bytes = _encoder.Encode(_pending.AsSpan(0, _count), flushesEncoder);
        (_needsPreamble, _count) = (false, 0);
        if (bytes.Length > 0) _stream.Write(bytes, 0, bytes.Length);
        if (flushesStream) _stream.Flush();
    }

    private static Exception Closed() =>
        new ObjectDisposedException("StreamWriter", "Cannot write to a closed TextWriter.");
}
