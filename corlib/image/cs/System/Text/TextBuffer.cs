namespace System.Text;

/// <summary>
/// A growing run of characters: the inside of StringBuilder, of interpolated strings and of string.Format.
/// </summary>
internal struct TextBuffer
{
    /// <summary>Room for any integer, and for most other numbers.</summary>
    private const int NumberRoom = 24;

    internal char[] Chars;
    internal int Length;

    /// <summary>The length past which it may not grow, or 0 if there is none.</summary>
    internal int Limit;

    internal TextBuffer(int capacity) { Chars = new char[capacity]; }

    internal Span<char> Text => new Span<char>(Chars, 0, Length);
    private Span<char> Free => new Span<char>(Chars, Length, Chars.Length - Length);

    public override string ToString() => new string(Text);

    internal void Reserve(int more)
    {
        if (more > Chars.Length - Length) Grow(more);
    }

    [MethodImpl(NoInlining)]
    private void Grow(int more)
    {
        long needed = (long)Length + more;
        if (Limit != 0 && needed > Limit)
            Throw.OutOfRange("valueCount", "The length cannot be greater than the capacity.");
        if (needed > Array.MaxLength) throw new OutOfMemoryException();
        Array.Resize(ref Chars, (int)Math.Max(needed,
            Math.Min(2L * Chars.Length, Limit == 0 ? Array.MaxLength : Limit)));
    }

    internal void Append(char c)
    {
        if (Length == Chars.Length) Grow(1);
        Chars[Length++] = c;
    }

    internal void Append(ReadOnlySpan<char> text)
    {
        Reserve(text.Length);
        if (text.Length == 1) Chars[Length] = text[0];
        else Buffer.Move(ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(Chars), Length), ref text._reference,
            text.Length);
        Length += text.Length;
    }

    internal void Append(long value)
    {
        int written = Number.WritePlain(value, Free);
        if (written == 0) Append(value.ToString());
        Length += written;
    }

    /// <summary>Makes a gap and returns it.</summary>
    internal Span<char> Open(int index, int count)
    {
        Reserve(count);
        Text.Slice(index).CopyTo(new Span<char>(Chars).Slice(index + count));
        Length += count;
        return Text.Slice(index, count);
    }

    internal void AppendFormatted<T>(T value, string format, IFormatProvider provider)
    {
        if (format != null || provider != null) AppendAsDirected(value, format, provider);
        else if (typeof(T) == typeof(string)) Append((string)(object)value);
        else if (typeof(T) == typeof(int)) Append((int)(object)value);
        else if (typeof(T) == typeof(long)) Append((long)(object)value);
        else if (typeof(T) == typeof(char)) Append((char)(object)value);
        else AppendAsDirected(value, null, null);
    }

    private void AppendAsDirected<T>(T value, string format, IFormatProvider provider)
    {
        if (provider != null && provider.GetFormat(typeof(ICustomFormatter)) is ICustomFormatter custom
            && custom.Format(format, value, provider) is string text)
            Append(text);
        else if (value is ISpanFormattable) AppendInPlace((ISpanFormattable)value, format, provider);
        else if (value is IFormattable) Append(((IFormattable)value).ToString(format, provider));
        else if (value != null) Append(value.ToString());
    }

    private void AppendInPlace(ISpanFormattable value, string format, IFormatProvider provider)
    {
        if (Limit != 0)
        {
            Append(value.ToString(format, provider));
            return;
        }
        int written;
        Reserve(NumberRoom);
        while (!value.TryFormat(Free, out written, format, provider)) Grow(Chars.Length);
        Length += written;
    }

    /// <summary>
    /// Pads what was appended since <c>start</c> to a width: on its left if that is positive, on its right if negative.
    /// </summary>
    internal void Align(int start, int alignment)
    {
        int padding = Math.Abs(alignment) - (Length - start);
        if (padding > 0) Open(alignment < 0 ? Length : start, padding).Fill(' ');
    }

    internal void AppendJoined<T>(string separator, IEnumerable<T> values)
    {
        Throw.IfNull(values);
        bool first = true;
        foreach (T value in values)
        {
            if (!first) Append(separator);
            first = false;
            if (RuntimeHelpers.IsBitwiseEquatable<T>()) AppendFormatted(value, null, null);
            else if (value != null) Append(value.ToString());
        }
    }
}
