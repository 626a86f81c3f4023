namespace System.IO;

public class StreamReader : TextReader
{
    public static new readonly StreamReader Null = new StreamReader(Stream.Null, null, false, 128, true);

    private readonly Stream _stream;
    private readonly bool _leaveOpen, _detectsEncoding;
    private readonly byte[] _bytes;
    private Encoding _encoding;
    private bool _isClosed;

    /// <summary>Null until the start of the stream has been searched for a byte order mark.</summary>
    private Decoder _decoder;

    /// <summary>What the last read decoded to, and how much of that has been given out.</summary>
    private string _text = "";
    private int _position;

    /// <summary>Whether the last read was short, so that another might wait.</summary>
    private bool _hasRunDry;

    public StreamReader(Stream stream) : this(stream, true) { }

    public StreamReader(Stream stream, bool detectEncodingFromByteOrderMarks)
        : this(stream, null, detectEncodingFromByteOrderMarks) { }

    public StreamReader(Stream stream, Encoding encoding) : this(stream, encoding, true) { }

    public StreamReader(Stream stream, Encoding encoding, bool detectEncodingFromByteOrderMarks)
        : this(stream, encoding, detectEncodingFromByteOrderMarks, -1) { }

    public StreamReader(Stream stream, Encoding encoding, bool detectEncodingFromByteOrderMarks, int bufferSize)
        : this(stream, encoding, detectEncodingFromByteOrderMarks, bufferSize, false) { }

    public StreamReader(string path) : this(path, true) { }

    public StreamReader(string path, bool detectEncodingFromByteOrderMarks)
        : this(path, null, detectEncodingFromByteOrderMarks) { }

    public StreamReader(string path, Encoding encoding) : this(path, encoding, true) { }

    public StreamReader(string path, Encoding encoding, bool detectEncodingFromByteOrderMarks)
        : this(path, encoding, detectEncodingFromByteOrderMarks, 4096) { }

    public StreamReader(string path, Encoding encoding, bool detectEncodingFromByteOrderMarks, int bufferSize)
        : this(File.OpenRead(path), encoding, detectEncodingFromByteOrderMarks, bufferSize) { }

    public StreamReader(string path, FileStreamOptions options) : this(path, null, true, options) { }

    public StreamReader(string path, Encoding encoding, bool detectEncodingFromByteOrderMarks,
        FileStreamOptions options) : this(new FileStream(path, options), encoding, detectEncodingFromByteOrderMarks) { }

    public StreamReader(Stream stream, Encoding encoding = null, bool detectEncodingFromByteOrderMarks = true,
        int bufferSize = -1, bool leaveOpen = false)
    {
        Throw.IfNull(stream);
        if (!stream.CanRead) Throw.Argument("Stream was not readable.");
        if (bufferSize != -1) Throw.IfNotPositive(bufferSize);
        (_stream, _encoding, _detectsEncoding, _leaveOpen) =
            (stream, encoding ?? Encoding.UTF8, detectEncodingFromByteOrderMarks, leaveOpen);
        _bytes = new byte[bufferSize == -1 ? 1024 : Math.Max(bufferSize, 128)];
    }

    public virtual Stream BaseStream => _stream;
    public virtual Encoding CurrentEncoding => _encoding;
    public bool EndOfStream => !HasText();
    internal override bool IsImmediate => _stream.IsImmediate;

    public override void Close() => Dispose(true);

    protected override void Dispose(bool disposing)
    {
        if (_isClosed || this == Null) return;
        (_isClosed, _text, _position) = (true, "", 0);
        if (!_leaveOpen) _stream.Close();
    }

    public void DiscardBufferedData()
    {
        (_text, _position) = ("", 0);
        _decoder?.Reset();
    }

    public override int Peek() => HasText() ? _text[_position] : -1;
    public override int Read() => _position < _text.Length || HasText() ? _text[_position++] : -1;

    public override int Read(Span<char> buffer) => GetType() == typeof(StreamReader) ? Take(buffer) : base.Read(buffer);
    public override int Read(char[] buffer, int index, int count) => Take(Part(buffer, index, count));

    private int Take(Span<char> buffer)
    {
        int total = 0;
        while (total < buffer.Length && (total == 0 || !_hasRunDry) && HasText())
        {
            int count = Math.Min(_text.Length - _position, buffer.Length - total);
            _text.AsSpan(_position, count).CopyTo(buffer.Slice(total));
            (_position, total) = (_position + count, total + count);
        }
        return total;
    }

    public override string ReadToEnd()
    {
        var all = new StringBuilder();
        for (; HasText(); _position = _text.Length) all.Append(_text.AsSpan(_position));
        return all.ToString();
    }

    public override string ReadLine()
    {
        StringBuilder start = null;
        for (; HasText(); _position = _text.Length)
        {
            ReadOnlySpan<char> rest = _text.AsSpan(_position);
            int length = rest.IndexOfAny('\r', '\n');
            if (length < 0)
            {
                (start ??= new StringBuilder()).Append(rest);
                continue;
            }
            _position += length + 1;
            if (rest[length] == '\r' && HasText() && _text[_position] == '\n') _position++;
            return start == null ? new string(rest.Slice(0, length)) : start.Append(rest.Slice(0, length)).ToString();
        }
        return start?.ToString();
    }

    /// <summary>Reads until there is text to give out, or the stream ends.</summary>
    private bool HasText()
    {
        if (_isClosed) throw new ObjectDisposedException(GetType().Name, "Cannot read from a closed TextReader.");
        while (_position == _text.Length)
        {
            int count = _stream.Read(_bytes, 0, _bytes.Length);
            int start = _decoder == null && count > 0 ? ChooseEncoding(ref count) : 0;
            (_text, _position, _hasRunDry) = (_decoder?.Decode(_bytes.AsSpan(start, count - start), count == 0) ?? "",
                0, count < _bytes.Length);
            if (count == 0) break;
        }
        return _position < _text.Length;
    }

    /// <summary>Returns the length of the byte order mark.</summary>
    private int ChooseEncoding(ref int count)
    {
        // No mark starts with ASCII, so ordinary input never waits here.
        if (_bytes[0] is 0 or >= 0xEF && count < 4)
            count += _stream.ReadAtLeast(_bytes.AsSpan(count), 4 - count, false);
        Encoding marked = _bytes.AsSpan(0, count) switch
        {
            _ when !_detectsEncoding => null,
            [0xEF, 0xBB, 0xBF, ..] => Encoding.UTF8,
            [0xFF, 0xFE, 0, 0, ..] => Encoding.UTF32,
            [0xFF, 0xFE, ..] => Encoding.Unicode,
            [0xFE, 0xFF, ..] => Encoding.BigEndianUnicode,
            [0, 0, 0xFE, 0xFF, ..] => new UTF32Encoding(true, true),
            _ => null,
        };
        _decoder = (_encoding = marked ?? _encoding).GetDecoder();
        return _bytes.AsSpan(0, count).StartsWith(_encoding.Preamble) ? _encoding.Preamble.Length : 0;
    }
}
