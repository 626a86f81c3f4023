namespace System;

[Flags]
public enum Base64FormattingOptions { None, InsertLineBreaks }

// Numbers in bases 2, 8 and 16; bytes as hexadecimal and as Base64.
public static partial class Convert
{
    private const string Base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

    private static void CheckBase(int radix)
    {
        if (radix != 2 && radix != 8 && radix != 10 && radix != 16) Throw.Argument("Invalid Base.");
    }

    private static int DigitValue(char c) =>
        char.IsAsciiDigit(c) ? c - '0' : char.IsAsciiLetter(c) ? (c | 0x20) - 'a' + 10 : int.MaxValue;

    private static string FormatInBase(ulong value, int radix)
    {
        CheckBase(radix);
        var digits = new char[64];
        int start = digits.Length;
        do digits[--start] = "0123456789abcdef"[(int)(value % (uint)radix)];
        while ((value /= (uint)radix) != 0);
        return new string(digits, start, digits.Length - start);
    }

    /// <summary>Only base 10 has a sign. The others give the bits, so that "ffffffff" is -1 as an int.</summary>
    private static long ParseInBase(string text, int radix, long min, ulong allBits, string typeName)
    {
        CheckBase(radix);
        if (text == null) return 0;
        if (text.Length == 0) Throw.OutOfRange(Throw.IndexMustBeLess);
        bool negative = text[0] == '-';
        if (negative && radix != 10) Throw.Argument("String cannot contain a minus sign if the base is not 10.");
        if (negative && min == 0)
            throw new OverflowException(
                "The string was being parsed as an unsigned number and could not have a negative sign.");
        int start = negative || text[0] == '+' ? 1 : 0;
        if (radix == 16 && text.AsSpan(start).StartsWith("0x", StringComparison.OrdinalIgnoreCase)) start += 2;

        ulong limit = negative ? (ulong)-min : radix == 10 && min < 0 ? allBits / 2 : allBits, value = 0;
        int end = start;
        for (; end < text.Length && DigitValue(text[end]) < radix; end++)
        {
            uint digit = (uint)DigitValue(text[end]);
            if (value > (limit - digit) / (uint)radix)
                throw Number.Overflow(radix != 10 && typeName[0] == 'I' && allBits > ushort.MaxValue ? "U" + typeName
                    : typeName);
            value = value * (uint)radix + digit;
        }
        if (end == start) throw new FormatException("Could not find any recognizable digits.");
        if (end < text.Length)
            throw new FormatException("Additional non-parsable characters are at the end of the string.");
        return negative ? -(long)value : (long)value;
    }

    public static string ToHexString(byte[] inArray) => ToHexString(Bytes(inArray));

    public static string ToHexString(byte[] inArray, int offset, int length) =>
        ToHexString(Bytes(inArray).Slice(offset, length));

    public static string ToHexString(ReadOnlySpan<byte> bytes) => ToHex(bytes, "0123456789ABCDEF");
    public static string ToHexStringLower(byte[] inArray) => ToHexStringLower(Bytes(inArray));

    public static string ToHexStringLower(byte[] inArray, int offset, int length) =>
        ToHexStringLower(Bytes(inArray).Slice(offset, length));

    public static string ToHexStringLower(ReadOnlySpan<byte> bytes) => ToHex(bytes, "0123456789abcdef");

    public static byte[] FromHexString(ReadOnlySpan<byte> utf8Source) =>
        FromHexString(Encoding.UTF8.GetString(utf8Source));

    public static byte[] FromHexString(string s) => FromHexString((s ?? throw new ArgumentNullException("s")).AsSpan());

    public static byte[] FromHexString(ReadOnlySpan<char> chars)
    {
        if (chars.Length % 2 != 0)
            throw new FormatException("The input is not a valid hex string as its length is not a multiple of 2.");
        var bytes = new byte[chars.Length / 2];
        for (int i = 0; i < chars.Length; i++)
        {
            if (!char.IsAsciiHexDigit(chars[i]))
                throw new FormatException("The input is not a valid hex string as it contains a non-hex character.");
            bytes[i / 2] = (byte)(bytes[i / 2] * 16 + DigitValue(chars[i]));
        }
        return bytes;
    }

    private static string ToHex(ReadOnlySpan<byte> bytes, string digits)
    {
        var text = new StringBuilder(bytes.Length * 2);
        foreach (byte each in bytes) text.Append(digits[each >> 4]).Append(digits[each & 15]);
        return text.ToString();
    }

    public static string ToBase64String(byte[] inArray) => ToBase64String(Bytes(inArray));

    public static string ToBase64String(byte[] inArray, Base64FormattingOptions options) =>
        ToBase64String(Bytes(inArray), options);

    public static string ToBase64String(byte[] inArray, int offset, int length) =>
        ToBase64String(Bytes(inArray).Slice(offset, length));

    public static string ToBase64String(byte[] inArray, int offset, int length, Base64FormattingOptions options) =>
        ToBase64String(Bytes(inArray).Slice(offset, length), options);

    public static string ToBase64String(ReadOnlySpan<byte> bytes,
        Base64FormattingOptions options = Base64FormattingOptions.None)
    {
        const int BytesPerLine = 57;
        var text = new StringBuilder();
        for (int start = 0; start < bytes.Length; start += 3)
        {
            if (options == Base64FormattingOptions.InsertLineBreaks && start > 0 && start % BytesPerLine == 0)
                text.Append("\r\n");
            int count = Math.Min(3, bytes.Length - start), group = 0;
            for (int i = 0; i < count; i++) group |= bytes[start + i] << (16 - 8 * i);
            for (int i = 0; i < 4; i++) text.Append(i <= count ? Base64Digits[(group >> (18 - 6 * i)) & 63] : '=');
        }
        return text.ToString();
    }

    public static int ToBase64CharArray(byte[] inArray, int offsetIn, int length, char[] outArray, int offsetOut) =>
        ToBase64CharArray(inArray, offsetIn, length, outArray, offsetOut, Base64FormattingOptions.None);

    public static int ToBase64CharArray(byte[] inArray, int offsetIn, int length, char[] outArray, int offsetOut,
        Base64FormattingOptions options) =>
        TryToBase64Chars(Bytes(inArray).Slice(offsetIn, length), outArray.AsSpan(offsetOut), out int written, options)
            ? written : throw new ArgumentOutOfRangeException("offsetOut");

    public static bool TryToBase64Chars(ReadOnlySpan<byte> bytes, Span<char> chars, out int charsWritten,
        Base64FormattingOptions options = Base64FormattingOptions.None) =>
        ToBase64String(bytes, options).TryCopyTo(chars, out charsWritten);

    public static byte[] FromBase64String(string s) =>
        ReadBase64(s ?? throw new ArgumentNullException("s")) ?? throw BadBase64();

    public static byte[] FromBase64CharArray(char[] inArray, int offset, int length) =>
        FromBase64String(new string(inArray, offset, length));

    public static bool TryFromBase64String(string s, Span<byte> bytes, out int bytesWritten) =>
        TryFromBase64Chars(s, bytes, out bytesWritten);

    public static bool TryFromBase64Chars(ReadOnlySpan<char> chars, Span<byte> bytes, out int bytesWritten)
    {
        byte[] decoded = ReadBase64(chars);
        bool isDone = decoded != null && decoded.AsSpan().TryCopyTo(bytes);
        bytesWritten = isDone ? decoded.Length : 0;
        return isDone;
    }

    /// <summary>Null if the text is not valid.</summary>
    private static byte[] ReadBase64(ReadOnlySpan<char> s)
    {
        var bytes = new List<byte>();
        int digits = 0, padding = 0, pending = 0, pendingBits = 0;
        foreach (char c in s)
        {
            if (c == ' ' || c == '\t' || c == '\r' || c == '\n') continue;
            digits++;
            if (c == '=' && ++padding <= 2) continue;
            int value = Base64Digits.IndexOf(c);
            if (value < 0 || padding > 0) return null;
            pending = (pending << 6) | value;
            if ((pendingBits += 6) >= 8) bytes.Add((byte)(pending >> (pendingBits -= 8)));
        }
        return digits % 4 == 0 ? bytes.ToArray() : null;
    }

    private static Exception BadBase64() =>
        new FormatException("The input is not a valid Base-64 string as it contains a non-base 64 character, "
        + "more than two padding characters, or an illegal character among the padding characters.");

    private static ReadOnlySpan<byte> Bytes(byte[] inArray) => inArray ?? throw new ArgumentNullException("inArray");
}
