namespace System;

/// <summary>An integer type's width in bits, negated if it is signed.</summary>
internal enum IntegerKind
{
    Signed8 = -8, Signed16 = -16, Signed32 = -32, Signed64 = -64, Unsigned8 = 8, Unsigned16 = 16, Unsigned32 = 32,
        Unsigned64 = 64,
    Signed128 = -128, Unsigned128 = 128,
}

internal enum ParseStatus { Parsed, Malformed, Overflow }

/// <summary>
/// The natives that format and parse numbers. <c>symbols</c> comes from <see cref="NumberFormatInfo.SymbolsOf"/>.
/// </summary>
internal static class Number
{
    private const int SmallCount = 300;
    private static string[] _small;

    [MethodImpl(InternalCall)]
    internal static extern string FormatInteger(long value, IntegerKind kind, ReadOnlySpan<char> format,
        string symbols);

    [MethodImpl(InternalCall)]
    internal static extern string FormatWideInteger(UInt128 bits, IntegerKind kind, ReadOnlySpan<char> format,
        string symbols);

    [MethodImpl(InternalCall)]
    internal static extern string FormatSingle(float value, ReadOnlySpan<char> format, string symbols);

    [MethodImpl(InternalCall)]
    internal static extern string FormatDouble(double value, ReadOnlySpan<char> format, string symbols);

    [MethodImpl(InternalCall)]
    internal static extern string FormatDecimal(decimal value, ReadOnlySpan<char> format, string symbols);

    [MethodImpl(InternalCall)]
    internal static extern ParseStatus ParseInteger(ReadOnlySpan<char> s, NumberStyles style, string symbols,
        IntegerKind kind, out long result);

    [MethodImpl(InternalCall)]
    internal static extern ParseStatus ParseWideInteger(ReadOnlySpan<char> s, NumberStyles style, string symbols,
        IntegerKind kind, out UInt128 bits);

    [MethodImpl(InternalCall)]
    internal static extern ParseStatus ParseSingle(ReadOnlySpan<char> s, NumberStyles style, string symbols,
        out float result);

    [MethodImpl(InternalCall)]
    internal static extern ParseStatus ParseDouble(ReadOnlySpan<char> s, NumberStyles style, string symbols,
        out double result);

    [MethodImpl(InternalCall)]
    internal static extern ParseStatus ParseDecimal(ReadOnlySpan<char> s, NumberStyles style, string symbols,
        out decimal result);

    internal static string FormatPlain(long value) => value >= 0 ? FormatPlain((ulong)value) : Negative(value);

    /// <summary>As on .NET, a small number gives the same string object every time.</summary>
    internal static string FormatPlain(ulong value) =>
        value < SmallCount ? (_small ??= new string[SmallCount])[value] ??= FormatDigits(value, false)
            : FormatDigits(value, false);

    /// <summary>Returns how many characters it wrote, or 0 if they do not fit.</summary>
    internal static int WritePlain(long value, Span<char> destination) =>
        value >= 0 ? WriteDigits((ulong)value, false, destination) : WriteNegative(value, destination);

    internal static int WritePlain(ulong value, Span<char> destination) => WriteDigits(value, false, destination);

    private static string Negative(long value) =>
        NumberFormatInfo.HasPlainMinus ? FormatDigits((ulong)-value, true)
            : NumberFormatInfo.CurrentInfo.NegativeSign + FormatDigits((ulong)-value, false);

    private static int WriteNegative(long value, Span<char> destination) =>
        NumberFormatInfo.HasPlainMinus ? WriteDigits((ulong)-value, true, destination)
            : Negative(value).TryCopyTo(destination, out int written) ? written : 0;

    [MethodImpl(InternalCall)] private static extern string FormatDigits(ulong magnitude, bool negative);

    [MethodImpl(InternalCall)]
    private static extern int WriteDigits(ulong magnitude, bool negative, Span<char> destination);

    /// <summary>A style for an integer. Hexadecimal or binary digits go with nothing but white space.</summary>
    internal static NumberStyles Whole(NumberStyles style) =>
        (uint)style <= (uint)NumberStyles.Any ? style : WithRadix(style);

    private static NumberStyles WithRadix(NumberStyles style)
    {
        if ((Defined(style) & ~NumberStyles.HexNumber) != 0 && (style & ~NumberStyles.BinaryNumber) != 0)
            Throw.Argument("With the AllowHexSpecifier or AllowBinarySpecifier bit set in the enum bit field, the only "
                + "other valid bits that can be combined into the enum value must be AllowLeadingWhite and "
                + "AllowTrailingWhite.", "style");
        return style;
    }

    /// <summary>A style for a number that may have a fraction.</summary>
    internal static NumberStyles DecimalOnly(NumberStyles style)
    {
        if ((uint)style > (uint)NumberStyles.Any && Defined(style) != 0)
            Throw.Argument("The number styles AllowHexSpecifier and AllowBinarySpecifier are not supported on floating "
                + "point data types.", "style");
        return style;
    }

    private static NumberStyles Defined(NumberStyles style) =>
        (style & ~(NumberStyles.Any | NumberStyles.HexNumber | NumberStyles.BinaryNumber)) == 0 ? style
            : throw new ArgumentException("An undefined NumberStyles value is being used.", "style");

    internal static Exception ParseFailure(ParseStatus status, ReadOnlySpan<char> input, string typeName) =>
        status == ParseStatus.Overflow
        ? Overflow(typeName)
        : new FormatException("The input string '" + input.ToString() + "' was not in a correct format.");

    internal static Exception Overflow(string typeName)
    {
        string what;
        switch (typeName)
        {
            case "Byte": what = "an unsigned byte"; break;
            case "SByte": what = "a signed byte"; break;
            case "Char": what = "a character"; break;
            case "IntPtr": what = "an Int64"; break;
            case "UIntPtr": what = "a UInt64"; break;
            default: what = (typeName[0] == 'I' ? "an " : "a ") + typeName; break;
        }
        return new OverflowException("Value was either too large or too small for " + what + ".");
    }
}
