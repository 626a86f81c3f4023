// Encoding and decoding piece by piece. Both hold back the end of a piece if it is only part of a character.
namespace System.Text;

public abstract class Decoder
{
    protected Decoder() { }

    public abstract int GetCharCount(byte[] bytes, int index, int count);
    public abstract int GetChars(byte[] bytes, int byteIndex, int byteCount, char[] chars, int charIndex);

    public virtual int GetCharCount(byte[] bytes, int index, int count, bool flush) =>
        GetCharCount(bytes, index, count);

    public virtual int GetChars(byte[] bytes, int byteIndex, int byteCount, char[] chars, int charIndex, bool flush) =>
        GetChars(bytes, byteIndex, byteCount, chars, charIndex);

    public virtual int GetCharCount(ReadOnlySpan<byte> bytes, bool flush) =>
        GetCharCount(bytes.ToArray(), 0, bytes.Length, flush);

    public virtual void Reset() => Decode(default, true);

    public virtual int GetChars(ReadOnlySpan<byte> bytes, Span<char> chars, bool flush)
    {
        string text = Decode(bytes, flush);
        text.CopyTo(chars);
        return text.Length;
    }

    internal virtual string Decode(ReadOnlySpan<byte> bytes, bool flush)
    {
        var chars = new char[GetCharCount(bytes, flush)];
        return new string(chars, 0, GetChars(bytes.ToArray(), 0, bytes.Length, chars, 0, flush));
    }
}

internal sealed class PieceDecoder(Encoding encoding) : Decoder
{
    private byte[] _held = [];

    public override int GetCharCount(byte[] bytes, int index, int count) => GetCharCount(bytes, index, count, false);

    public override int GetCharCount(byte[] bytes, int index, int count, bool flush) =>
        new PieceDecoder(encoding) { _held = _held }.Decode(bytes.AsSpan(index, count), flush).Length;

    public override int GetChars(byte[] bytes, int byteIndex, int byteCount, char[] chars, int charIndex) =>
        GetChars(bytes, byteIndex, byteCount, chars, charIndex, false);

    public override int GetChars(byte[] bytes, int byteIndex, int byteCount, char[] chars, int charIndex, bool flush) =>
        GetChars(bytes.AsSpan(byteIndex, byteCount), chars.AsSpan(charIndex), flush);

    public override void Reset() => _held = [];

    internal override string Decode(ReadOnlySpan<byte> bytes, bool flush)
    {
        if (_held.Length > 0) bytes = (byte[])[.. _held, .. bytes];
        int whole = bytes.Length - (flush ? 0 : Unfinished(bytes));
        _held = bytes.Slice(whole).ToArray();
        return encoding.GetString(bytes.Slice(0, whole));
    }

    /// <summary>How many bytes at the end belong to a character that goes on.</summary>
    private int Unfinished(ReadOnlySpan<byte> bytes)
    {
        switch (encoding.CodePage)
        {
            case 65001:
                for (int count = 1; count <= Math.Min(3, bytes.Length) && bytes[^count] >= 0x80; count++)
                    if (bytes[^count] >= 0xC0)
                        return count < (bytes[^count] >= 0xF0 ? 4 : bytes[^count] >= 0xE0 ? 3 : 2) ? count : 0;
                return 0;
            case 1200 or 1201:
                int odd = bytes.Length % 2;
                bool endsInHighSurrogate = bytes.Length > 1
                    && bytes[^(odd + (encoding.CodePage == 1200 ? 1 : 2))] is >= 0xD8 and <= 0xDB;
                return endsInHighSurrogate ? odd + 2 : odd;
            default:
                return encoding.CodePage is 12000 or 12001 ? bytes.Length % 4 : 0;
        }
    }
}

public abstract class Encoder
{
    protected Encoder() { }

    public abstract int GetByteCount(char[] chars, int index, int count, bool flush);
    public abstract int GetBytes(char[] chars, int charIndex, int charCount, byte[] bytes, int byteIndex, bool flush);

    public virtual int GetByteCount(ReadOnlySpan<char> chars, bool flush) =>
        GetByteCount(chars.ToArray(), 0, chars.Length, flush);

    public virtual void Reset() => Encode(default, true);

    public virtual int GetBytes(ReadOnlySpan<char> chars, Span<byte> bytes, bool flush)
    {
        byte[] encoded = Encode(chars, flush);
        encoded.CopyTo(bytes);
        return encoded.Length;
    }

    internal virtual byte[] Encode(ReadOnlySpan<char> chars, bool flush)
    {
        var bytes = new byte[GetByteCount(chars, flush)];
        GetBytes(chars.ToArray(), 0, chars.Length, bytes, 0, flush);
        return bytes;
    }
}

internal sealed class PieceEncoder(Encoding encoding) : Encoder
{
    private string _held = "";

    public override int GetByteCount(char[] chars, int index, int count, bool flush) =>
        new PieceEncoder(encoding) { _held = _held }.Encode(chars.AsSpan(index, count), flush).Length;

    public override int GetBytes(char[] chars, int charIndex, int charCount, byte[] bytes, int byteIndex, bool flush) =>
        GetBytes(chars.AsSpan(charIndex, charCount), bytes.AsSpan(byteIndex), flush);

    internal override byte[] Encode(ReadOnlySpan<char> chars, bool flush)
    {
        string text = string.Concat(_held, chars);
        int whole = !flush && text.Length > 0 && char.IsHighSurrogate(text[^1]) ? text.Length - 1 : text.Length;
        _held = text.Substring(whole);
        return encoding.GetBytes(text.Substring(0, whole));
    }
}
