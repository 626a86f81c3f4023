namespace System.IO;

public abstract partial class TextReader : MarshalByRefObject, IDisposable
{
    public static readonly TextReader Null = new NullReader();

    protected TextReader() { }

    public virtual void Close() => Dispose();
    public void Dispose() => Dispose(true);
    protected virtual void Dispose(bool disposing) { }

    public virtual int Peek() => -1;
    public virtual int Read() => -1;
    public virtual int ReadBlock(char[] buffer, int index, int count) => ReadBlock(Part(buffer, index, count));

    public virtual int Read(char[] buffer, int index, int count)
    {
        Span<char> part = Part(buffer, index, count);
        int total = 0;
        for (int c; total < count && (c = Read()) >= 0;) part[total++] = (char)c;
        return total;
    }

    public virtual int Read(Span<char> buffer)
    {
        var array = new char[buffer.Length];
        int count = Read(array, 0, array.Length);
        array.AsSpan(0, count).CopyTo(buffer);
        return count;
    }

    public virtual int ReadBlock(Span<char> buffer)
    {
        int total = 0;
        for (int count; total < buffer.Length && (count = Read(buffer.Slice(total))) > 0;) total += count;
        return total;
    }

    internal static Span<char> Part(char[] buffer, int index, int count)
    {
        Throw.IfNull(buffer);
        Throw.IfNegative(index);
        Throw.IfNegative(count);
        Throw.IfNotWithin(buffer.Length, index, count);
        return new Span<char>(buffer, index, count);
    }

    public virtual string ReadLine()
    {
        var line = new StringBuilder();
        int c;
        while ((c = Read()) >= 0 && c != '\r' && c != '\n') line.Append((char)c);
        if (c == '\r' && Peek() == '\n') Read();
        return c < 0 && line.Length == 0 ? null : line.ToString();
    }

    public virtual string ReadToEnd()
    {
        var text = new StringBuilder();
        for (int c; (c = Read()) >= 0;) text.Append((char)c);
        return text.ToString();
    }

    private sealed class NullReader : TextReader { }
}

public class StringReader : TextReader
{
    private string _text;
    private int _position;

    public StringReader(string s) { _text = s ?? throw new ArgumentNullException("s"); }

    private string Open => _text ?? throw new ObjectDisposedException(null, "Cannot read from a closed TextReader.");

    public override int Peek() => _position < Open.Length ? _text[_position] : -1;
    public override int Read() => _position < Open.Length ? _text[_position++] : -1;
    protected override void Dispose(bool disposing) => _text = null;
    public override string ReadToEnd() => Take(Open.Length - _position, 0);

    public override string ReadLine()
    {
        ReadOnlySpan<char> rest = Open.AsSpan(_position);
        int length = rest.IndexOfAny('\r', '\n');
        return rest.IsEmpty ? null : length < 0 ? ReadToEnd()
            : Take(length, rest.Slice(length) is ['\r', '\n', ..] ? 2 : 1);
    }

    private string Take(int length, int skipped)
    {
        string text = _text.Substring(_position, length);
        _position += length + skipped;
        return text;
    }
}
