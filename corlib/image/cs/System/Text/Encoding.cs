namespace System.Text;

public enum NormalizationForm { FormC = 1, FormD = 2, FormKC = 5, FormKD = 6 }

/// <summary>The Unicode encodings, ASCII and Latin-1. Two natives do the work, by code page.</summary>
public abstract class Encoding
{
    private readonly int _codePage;
    private readonly bool _hasPreamble, _isStrict;

    protected Encoding(int codePage) { _codePage = codePage; }

    private protected Encoding(int codePage, bool hasPreamble, bool isStrict) : this(codePage)
    {
        _hasPreamble = hasPreamble;
        _isStrict = isStrict;
    }

    public static Encoding UTF8 { get; } = new UTF8Encoding(true);
    public static Encoding Default { get; } = new UTF8Encoding(false);
    public static Encoding ASCII { get; } = new ASCIIEncoding();
    public static Encoding Latin1 { get; } = new Latin1Encoding();
    public static Encoding Unicode { get; } = new UnicodeEncoding();
    public static Encoding BigEndianUnicode { get; } = new UnicodeEncoding(true, true);
    public static Encoding UTF32 { get; } = new UTF32Encoding();

    private static Encoding[] All =>
        new[] { UTF8, ASCII, Latin1, Unicode, BigEndianUnicode, UTF32, new UTF32Encoding(true, true) };

    public static Encoding GetEncoding(int codepage) =>
        Array.Find(All, each => each.CodePage == codepage)
            ?? throw new NotSupportedException("No data is available for encoding " + codepage + ".");

    public static Encoding GetEncoding(string name)
    {
        string wanted = name.ToLowerInvariant();
        wanted = wanted == "ascii" ? "us-ascii" : wanted == "latin1" ? "iso-8859-1"
            : wanted == "unicode" || wanted == "utf-16le" ? "utf-16" : wanted;
        return Array.Find(All, each => each.WebName.ToLowerInvariant() == wanted)
            ?? throw new ArgumentException("'" + name + "' is not a supported encoding name.", "name");
    }

    public static byte[] Convert(Encoding srcEncoding, Encoding dstEncoding, byte[] bytes) =>
        dstEncoding.GetBytes(srcEncoding.GetString(bytes));

    public virtual int CodePage => _codePage;
    public virtual bool IsSingleByte => CodePage == 20127 || CodePage == 28591;
    public virtual string BodyName => WebName;
    public virtual string WebName => Names[0];
    public virtual string EncodingName => Names[1];
    public virtual ReadOnlySpan<byte> Preamble => GetPreamble();

    private string[] Names => (CodePage switch
    {
        65001 => "utf-8|Unicode (UTF-8)",
        20127 => "us-ascii|US-ASCII",
        28591 => "iso-8859-1|Western European (ISO)",
        1200 => "utf-16|Unicode",
        1201 => "utf-16BE|Unicode (Big-Endian)",
        12000 => "utf-32|Unicode (UTF-32)",
        _ => "utf-32BE|Unicode (UTF-32 Big-Endian)",
    }).Split('|');

    public virtual Decoder GetDecoder() => new PieceDecoder(this);
    public virtual Encoder GetEncoder() => new PieceEncoder(this);
    public virtual byte[] GetPreamble() => GetBytes(_hasPreamble ? "\ufeff" : "");
    public virtual int GetMaxByteCount(int charCount) => (charCount + 1) * (CodePage == 65001 ? 3 : GetByteCount("a"));
    public virtual int GetMaxCharCount(int byteCount) => IsSingleByte ? byteCount : byteCount + 1;

    public virtual byte[] GetBytes(string s) => Encode(s ?? throw new ArgumentNullException("s"));
    public virtual byte[] GetBytes(char[] chars) => Encode(chars ?? throw new ArgumentNullException("chars"));
    public byte[] GetBytes(string s, int index, int count) => Encode(s.AsSpan(index, count));
    public virtual byte[] GetBytes(char[] chars, int index, int count) => Encode(chars.AsSpan(index, count));

    public virtual int GetBytes(string s, int charIndex, int charCount, byte[] bytes, int byteIndex) =>
        GetBytes(s.AsSpan(charIndex, charCount), bytes.AsSpan(byteIndex));

    public virtual int GetBytes(char[] chars, int charIndex, int charCount, byte[] bytes, int byteIndex) =>
        GetBytes(chars.AsSpan(charIndex, charCount), bytes.AsSpan(byteIndex));

    public virtual int GetBytes(ReadOnlySpan<char> chars, Span<byte> bytes) =>
        CopyOut<byte>(Encode(chars), bytes);

    public virtual int GetByteCount(string s) => GetBytes(s).Length;
    public virtual int GetByteCount(char[] chars) => GetBytes(chars).Length;
    public int GetByteCount(string s, int index, int count) => GetBytes(s, index, count).Length;
    public virtual int GetByteCount(char[] chars, int index, int count) => GetBytes(chars, index, count).Length;
    public virtual int GetByteCount(ReadOnlySpan<char> chars) => Encode(chars).Length;

    public string GetString(ReadOnlySpan<byte> bytes) => Decode(bytes, CodePage, _isStrict);

    public virtual string GetString(byte[] bytes) =>
        GetString(new ReadOnlySpan<byte>(bytes ?? throw new ArgumentNullException("bytes")));

    public virtual string GetString(byte[] bytes, int index, int count) =>
        GetString(new ReadOnlySpan<byte>(bytes, index, count));

    public unsafe string GetString(byte* bytes, int byteCount) => GetString(new ReadOnlySpan<byte>(bytes, byteCount));
    public virtual char[] GetChars(byte[] bytes) => GetString(bytes).ToCharArray();
    public virtual char[] GetChars(byte[] bytes, int index, int count) => GetString(bytes, index, count).ToCharArray();

    public virtual int GetChars(byte[] bytes, int byteIndex, int byteCount, char[] chars, int charIndex) =>
        GetChars(bytes.AsSpan(byteIndex, byteCount), chars.AsSpan(charIndex));

    public virtual int GetChars(ReadOnlySpan<byte> bytes, Span<char> chars) => CopyOut<char>(GetString(bytes), chars);
    public virtual int GetCharCount(byte[] bytes) => GetString(bytes).Length;
    public virtual int GetCharCount(byte[] bytes, int index, int count) => GetString(bytes, index, count).Length;
    public virtual int GetCharCount(ReadOnlySpan<byte> bytes) => GetString(bytes).Length;

    public virtual bool TryGetBytes(ReadOnlySpan<char> chars, Span<byte> bytes, out int bytesWritten) =>
        (bytesWritten = GetByteCount(chars) <= bytes.Length ? GetBytes(chars, bytes) : 0) > 0 || chars.IsEmpty;

    public virtual bool TryGetChars(ReadOnlySpan<byte> bytes, Span<char> chars, out int charsWritten) =>
        GetString(bytes).TryCopyTo(chars, out charsWritten);

    public override bool Equals(object value) =>
        value is Encoding other && other.CodePage == CodePage && other._hasPreamble == _hasPreamble;

    public override int GetHashCode() => CodePage;

    private static int CopyOut<T>(ReadOnlySpan<T> result, Span<T> destination)
    {
        result.CopyTo(destination);
        return result.Length;
    }

    private byte[] Encode(ReadOnlySpan<char> text)
    {
        for (int i = 0; _isStrict && i < text.Length; i++)
        {
            if (i + 1 < text.Length && char.IsSurrogatePair(text[i], text[i + 1])) i++;
            else if (char.IsSurrogate(text[i]))
                throw new EncoderFallbackException(
                    $@"Unable to translate Unicode character \\u{(int)text[i]:X4} at index {i} to specified code page.");
        }
        return ToBytes(text, CodePage);
    }

    [MethodImpl(InternalCall)] private static extern byte[] ToBytes(ReadOnlySpan<char> text, int codePage);

    /// <summary>If <c>strict</c> is set, bytes that are not valid throw.</summary>
    [MethodImpl(InternalCall)] private static extern string Decode(ReadOnlySpan<byte> bytes, int codePage, bool strict);

    private sealed class Latin1Encoding : Encoding
    {
        internal Latin1Encoding() : base(28591) { }
    }
}

[HomeAssembly("System.Text.Encoding.Extensions")]
public class ASCIIEncoding : Encoding
{
    public ASCIIEncoding() : base(20127) { }
}

[HomeAssembly("System.Text.Encoding.Extensions")]
public class UTF8Encoding : Encoding
{
    public UTF8Encoding() : this(false) { }
    public UTF8Encoding(bool encoderShouldEmitUTF8Identifier) : this(encoderShouldEmitUTF8Identifier, false) { }

    public UTF8Encoding(bool encoderShouldEmitUTF8Identifier, bool throwOnInvalidBytes)
        : base(65001, encoderShouldEmitUTF8Identifier, throwOnInvalidBytes) { }
}

[HomeAssembly("System.Text.Encoding.Extensions")]
public class UnicodeEncoding : Encoding
{
    public UnicodeEncoding() : this(false, true) { }
    public UnicodeEncoding(bool bigEndian, bool byteOrderMark) : this(bigEndian, byteOrderMark, false) { }

    public UnicodeEncoding(bool bigEndian, bool byteOrderMark, bool throwOnInvalidBytes)
        : base(bigEndian ? 1201 : 1200, byteOrderMark, throwOnInvalidBytes) { }
}

[HomeAssembly("System.Text.Encoding.Extensions")]
public sealed class UTF32Encoding : Encoding
{
    public UTF32Encoding() : this(false, true) { }
    public UTF32Encoding(bool bigEndian, bool byteOrderMark) : this(bigEndian, byteOrderMark, false) { }

    public UTF32Encoding(bool bigEndian, bool byteOrderMark, bool throwOnInvalidCharacters)
        : base(bigEndian ? 12001 : 12000, byteOrderMark, throwOnInvalidCharacters) { }
}

public sealed class DecoderFallbackException : ArgumentException
{
    public DecoderFallbackException() { }
    public DecoderFallbackException(string message) : base(message) { }
    public DecoderFallbackException(string message, Exception innerException) : base(message, innerException) { }
}

public sealed class EncoderFallbackException : ArgumentException
{
    public EncoderFallbackException() { }
    public EncoderFallbackException(string message) : base(message) { }
    public EncoderFallbackException(string message, Exception innerException) : base(message, innerException) { }
}
