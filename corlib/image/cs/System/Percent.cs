using System.Buffers;

namespace System;

/// <summary>The <c>%XX</c> escapes of URIs, over UTF-8.</summary>
internal static class Percent
{
    /// <summary>What may stand in a URI beside letters and digits: anywhere, and where it has its meaning.</summary>
    internal const string Unreserved = "-._~", Reserved = ":/?#[]@!$&'()*+,;=", Allowed = Unreserved + Reserved;

    internal static string Encode(string text, string kept) => Encode(Encoding.UTF8.GetBytes(text), kept, "X2");

    internal static string Encode(ReadOnlySpan<byte> bytes, string kept, string digits)
    {
        var text = new StringBuilder();
        foreach (byte each in bytes)
        {
            if (char.IsAsciiLetterOrDigit((char)each) || kept.Contains((char)each)) text.Append((char)each);
            else text.Append('%').Append(each.ToString(digits));
        }
        return text.ToString();
    }

    /// <summary>The value of the escape at that place, or -1.</summary>
    internal static int ByteAt(ReadOnlySpan<char> text, int index) =>
        text[Math.Min(index, text.Length)..] is ['%', var high, var low, ..]
        && char.IsAsciiHexDigit(high) && char.IsAsciiHexDigit(low)
            ? Convert.DigitValue(high) * 16 + Convert.DigitValue(low) : -1;

    /// <summary>Escapes that are not UTF-8 are left as they are, and so are those of <c>leftEscaped</c>.</summary>
    internal static string Decode(string text, string leftEscaped)
    {
        var plain = new StringBuilder();
        Span<byte> bytes = stackalloc byte[4];
        for (int i = 0; i < text.Length;)
        {
            int count = 0;
            while (count < bytes.Length && ByteAt(text, i + 3 * count) is >= 0 and int value)
                bytes[count++] = (byte)value;
            bool isDecoded = Rune.DecodeFromUtf8(bytes[..count], out Rune rune, out count) == OperationStatus.Done
                && !(rune.IsAscii && leftEscaped.Contains((char)rune.Value));
            if (isDecoded) plain.Append(rune.ToString());
            else plain.Append(text[i]);
            i += isDecoded ? 3 * count : 1;
        }
        return plain.ToString();
    }

    /// <summary>Escapes what must be escaped, and unescapes what never need be.</summary>
    internal static string Normalize(string text)
    {
        string[] pieces = text.Split('%');
        var normal = new StringBuilder(Encode(pieces[0], Allowed));
        foreach (string piece in pieces[1..])
        {
            int value = ByteAt("%" + piece, 0);
            bool isNeedless = char.IsAsciiLetterOrDigit((char)value) || Unreserved.Contains((char)value);
            normal.Append(isNeedless ? ((char)value).ToString() : value < 0 ? "%25" : "%");
            normal.Append(Encode(isNeedless ? piece[2..] : piece, Allowed));
        }
        return normal.ToString();
    }

    internal static string Shown(string text, UriFormat format) =>
        format == UriFormat.Unescaped ? Decode(text, "")
            : format == UriFormat.SafeUnescaped ? Decode(text, Reserved + "%") : text;

    internal static bool IsWellFormed(string text)
    {
        for (int i = 0; i < text.Length; i++)
        {
            if (text[i] == '%' ? ByteAt(text, i) < 0
                : text[i] < 0xA0 && !char.IsAsciiLetterOrDigit(text[i]) && !Allowed.Contains(text[i])) return false;
        }
        return true;
    }
}
