namespace System.IO;

public abstract partial class TextReader : MarshalByRefObject, IDisposable
{
    public static readonly TextReader Null = new StringReader("");

    protected TextReader() { }

    public virtual void Close() => Dispose();
    public void Dispose() => Dispose(true);
    protected virtual void Dispose(bool disposing) { }

    public virtual int Peek() => -1;
    public virtual int Read() => -1;
    public virtual int Read(char[] buffer, int index, int count) => Read(new Span<char>(buffer, index, count));
    public virtual int ReadBlock(char[] buffer, int index, int count) => Read(buffer, index, count);
    public virtual int ReadBlock(Span<char> buffer) => Read(buffer);

    public virtual int Read(Span<char> buffer)
    {
        int count = 0;
        for (int c; count < buffer.Length && (c = Read()) >= 0;) buffer[count++] = (char)c;
        return count;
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
}
