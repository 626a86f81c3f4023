namespace System.Text;

public enum NormalizationForm { FormC = 1, FormD = 2, FormKC = 5, FormKD = 6 }

/// <summary>
/// Every overload comes down to <see cref="Encode"/> or <see cref="Decode"/>. The library's encodings override those;
/// for a program's own, they call the abstract methods.
/// </summary>
public abstract unsafe partial class Encoding : ICloneable
{
    private readonly int _codePage;

    /// <summary>Null for the encoding's usual one.</summary>
    private EncoderFallback _encoderFallback;
    private DecoderFallback _decoderFallback;

    protected Encoding() { }
    protected Encoding(int codePage) : this(codePage, null, null) { }

    protected Encoding(int codePage, EncoderFallback encoderFallback, DecoderFallback decoderFallback)
    {
        Throw.IfNegative(codePage);
        (_codePage, _encoderFallback, _decoderFallback) = (codePage, encoderFallback, decoderFallback);
    }

    public virtual int CodePage => _codePage;
    public virtual bool IsSingleByte => false;
    public bool IsReadOnly { get; private set; } = true;
    public virtual ReadOnlySpan<byte> Preamble => GetPreamble();

    public EncoderFallback EncoderFallback
    {
        get => _encoderFallback ?? (IsUnicode ? new EncoderReplacementFallback("\ufffd")
            : CodePage == AsciiPage ? EncoderFallback.ReplacementFallback : new BestFitFallback(CodePage));
        set => _encoderFallback = Changed(value);
    }

    public DecoderFallback DecoderFallback
    {
        get => _decoderFallback ?? new DecoderReplacementFallback(IsUnicode ? "\ufffd" : "?");
        set => _decoderFallback = Changed(value);
    }

    private T Changed<T>(T value) =>
        IsReadOnly ? throw CultureInfo.Unchangeable() : value ?? throw new ArgumentNullException("value");

    public virtual object Clone()
    {
        var copy = (Encoding)MemberwiseClone();
        copy.IsReadOnly = false;
        return copy;
    }

    public virtual byte[] GetPreamble() => [];
    public virtual Decoder GetDecoder() => new PieceDecoder(this);
    public virtual Encoder GetEncoder() => new PieceEncoder(this);
    public bool IsAlwaysNormalized() => IsAlwaysNormalized(NormalizationForm.FormC);
    public virtual bool IsAlwaysNormalized(NormalizationForm form) => CodePage == Latin1Page && (int)form == 1;

    public abstract int GetMaxByteCount(int charCount);
    public abstract int GetMaxCharCount(int byteCount);
    public abstract int GetByteCount(char[] chars, int index, int count);
    public abstract int GetCharCount(byte[] bytes, int index, int count);
    public abstract int GetBytes(char[] chars, int charIndex, int charCount, byte[] bytes, int byteIndex);
    public abstract int GetChars(byte[] bytes, int byteIndex, int byteCount, char[] chars, int charIndex);

    public virtual byte[] GetBytes(string s) => Encode(s ?? throw new ArgumentNullException("s"));
    public virtual byte[] GetBytes(char[] chars) => Encode(chars ?? throw new ArgumentNullException("chars"));
    public virtual byte[] GetBytes(char[] chars, int index, int count) => Encode(Part(chars, index, count));
    public virtual int GetBytes(ReadOnlySpan<char> chars, Span<byte> bytes) => CopyOut(Encode(chars), bytes);

    public byte[] GetBytes(string s, int index, int count) =>
        Encode(Part<char>(s ?? throw new ArgumentNullException("s"), index, count, "index", "string"));

    public virtual int GetBytes(string s, int charIndex, int charCount, byte[] bytes, int byteIndex) =>
        GetBytes(Part<char>(s ?? throw new ArgumentNullException("s"), charIndex, charCount, "s", "string"),
            Rest(bytes, byteIndex));

    public virtual int GetBytes(char* chars, int charCount, byte* bytes, int byteCount) =>
        GetBytes(new ReadOnlySpan<char>(chars, charCount), new Span<byte>(bytes, byteCount));

    public virtual int GetByteCount(string s) => GetBytes(s ?? throw new ArgumentNullException("chars")).Length;
    public virtual int GetByteCount(char[] chars) => GetBytes(chars).Length;
    public int GetByteCount(string s, int index, int count) => GetBytes(s, index, count).Length;
    public virtual int GetByteCount(ReadOnlySpan<char> chars) => Encode(chars).Length;
    public virtual int GetByteCount(char* chars, int count) => GetByteCount(new ReadOnlySpan<char>(chars, count));

    public string GetString(ReadOnlySpan<byte> bytes) => Decode(bytes);
    public string GetString(byte* bytes, int byteCount) => Decode(new ReadOnlySpan<byte>(bytes, byteCount));
    public virtual string GetString(byte[] bytes) => Decode(bytes ?? throw new ArgumentNullException("bytes"));
    public virtual string GetString(byte[] bytes, int index, int count) => Decode(Part(bytes, index, count));
    public virtual char[] GetChars(byte[] bytes) => GetString(bytes).ToCharArray();
    public virtual char[] GetChars(byte[] bytes, int index, int count) => GetString(bytes, index, count).ToCharArray();
    public virtual int GetChars(ReadOnlySpan<byte> bytes, Span<char> chars) => CopyOut(Decode(bytes), chars);

    public virtual int GetChars(byte* bytes, int byteCount, char* chars, int charCount) =>
        GetChars(new ReadOnlySpan<byte>(bytes, byteCount), new Span<char>(chars, charCount));

    public virtual int GetCharCount(byte[] bytes) => GetString(bytes).Length;
    public virtual int GetCharCount(ReadOnlySpan<byte> bytes) => Decode(bytes).Length;
    public virtual int GetCharCount(byte* bytes, int count) => GetString(bytes, count).Length;

    public virtual bool TryGetBytes(ReadOnlySpan<char> chars, Span<byte> bytes, out int bytesWritten) =>
        Spans.TryCopy(Encode(chars), bytes, out bytesWritten);

    public virtual bool TryGetChars(ReadOnlySpan<byte> bytes, Span<char> chars, out int charsWritten) =>
        Decode(bytes).TryCopyTo(chars, out charsWritten);

    public static byte[] Convert(Encoding srcEncoding, Encoding dstEncoding, byte[] bytes) =>
        Convert(srcEncoding, dstEncoding, bytes ?? throw new ArgumentNullException("bytes"), 0, bytes.Length);

    public static byte[] Convert(Encoding srcEncoding, Encoding dstEncoding, byte[] bytes, int index, int count)
    {
        Throw.IfNull(srcEncoding);
        Throw.IfNull(dstEncoding);
        return dstEncoding.GetBytes(srcEncoding.GetString(bytes, index, count));
    }

    public override bool Equals(object value) =>
        value is Encoding other && other.CodePage == CodePage && other.Preamble.Length == Preamble.Length
        && other.EncoderFallback.Equals(EncoderFallback) && other.DecoderFallback.Equals(DecoderFallback);

    public override int GetHashCode() => CodePage;

    internal virtual byte[] Encode(ReadOnlySpan<char> text)
    {
        char[] chars = text.ToArray();
        var bytes = new byte[GetByteCount(chars, 0, chars.Length)];
        GetBytes(chars, 0, chars.Length, bytes, 0);
        return bytes;
    }

    internal virtual string Decode(ReadOnlySpan<byte> encoded)
    {
        byte[] bytes = encoded.ToArray();
        var chars = new char[GetCharCount(bytes, 0, bytes.Length)];
        return new string(chars, 0, GetChars(bytes, 0, bytes.Length, chars, 0));
    }

    internal int CopyOut(byte[] result, Span<byte> bytes) =>
        Spans.TryCopy(result, bytes, out int written) ? written
        : throw new ArgumentException("The output byte buffer is too small to contain the encoded data, encoding "
            + $"codepage '{CodePage}' and fallback '{EncoderFallback}'.", "bytes");

    internal int CopyOut(string result, Span<char> chars) =>
        result.TryCopyTo(chars, out int written) ? written
        : throw new ArgumentException("The output char buffer is too small to contain the decoded characters, "
            + $"encoding codepage '{CodePage}' and fallback '{DecoderFallback}'.", "chars");

    internal static ReadOnlySpan<T> Part<T>(T[] items, int index, int count,
        [CallerArgumentExpression("items")] string name = null,
        [CallerArgumentExpression("index")] string indexName = null,
        [CallerArgumentExpression("count")] string countName = null) =>
        Part<T>(items ?? throw new ArgumentNullException(name), index, count, name, "buffer", indexName, countName);

    private static ReadOnlySpan<T> Part<T>(ReadOnlySpan<T> items, int index, int count, string name, string noun,
        [CallerArgumentExpression("index")] string indexName = null,
        [CallerArgumentExpression("count")] string countName = null)
    {
        Throw.IfBelowZero(index, indexName);
        Throw.IfBelowZero(count, countName);
        if (count > items.Length - index)
            Throw.OutOfRange(name, "Index and count must refer to a location within the " + noun + ".");
        return items.Slice(index, count);
    }

    internal static Span<T> Rest<T>(T[] items, int index, [CallerArgumentExpression("items")] string name = null,
        [CallerArgumentExpression("index")] string indexName = null)
    {
        Throw.IfNull(items, name);
        if ((uint)index > (uint)items.Length) Throw.OutOfRange(indexName, Throw.IndexMustBeAtMost);
        return items.AsSpan(index);
    }

    /// <summary>Encodes with a native, which replaces what it must as the usual fallback would.</summary>
    private protected byte[] EncodeNatively(ReadOnlySpan<char> text)
    {
        byte[] bytes = ToBytes(text, _codePage);
        bool isSettled = _encoderFallback == null ? _codePage != Latin1Page || !bytes.Contains((byte)'?')
            : _codePage == Utf8Page && bytes.Length == text.Length;
        if (isSettled) return bytes;
        char limit = _codePage == AsciiPage ? '\x7F' : _codePage == Latin1Page ? '\xFF' : char.MaxValue;
        return ToBytes(EncoderFallback.Mend(text, c => c <= limit, IsUnicode), _codePage);
    }

    private protected string DecodeNatively(ReadOnlySpan<byte> bytes)
    {
        if (_decoderFallback == null) return Decode(bytes, _codePage);
        var text = new StringBuilder();
        int done = 0;
        for (int found; (found = FindInvalid(bytes[done..], _codePage, out int length)) >= 0; done += found + length)
        {
            text.Append(Decode(bytes.Slice(done, found), _codePage));
            _decoderFallback.Mend(bytes.Slice(done + found, length).ToArray(), done + found, text);
        }
        return text.Append(Decode(bytes[done..], _codePage)).ToString();
    }

    [MethodImpl(InternalCall)] private static extern byte[] ToBytes(ReadOnlySpan<char> text, int codePage);
    [MethodImpl(InternalCall)] private static extern string Decode(ReadOnlySpan<byte> bytes, int codePage);

    [MethodImpl(InternalCall)]
    internal static extern int FindInvalid(ReadOnlySpan<byte> bytes, int codePage, out int length);
}
