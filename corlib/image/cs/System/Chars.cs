namespace System;

/// <summary>The natives that search, compare and hash runs of characters.</summary>
internal static class Chars
{
    [MethodImpl(InternalCall)] internal static extern int IndexOf(ReadOnlySpan<char> text, char value);

    [MethodImpl(InternalCall)]
    internal static extern int Find(ReadOnlySpan<char> text, ReadOnlySpan<char> value, bool ignoreCase);

    [MethodImpl(InternalCall)]
    internal static extern int FindLast(ReadOnlySpan<char> text, ReadOnlySpan<char> value, bool ignoreCase);

    [MethodImpl(InternalCall)]
    internal static extern int CompareOrdinal(ReadOnlySpan<char> left, ReadOnlySpan<char> right, bool ignoreCase);

    [MethodImpl(InternalCall)] internal static extern int Hash(ReadOnlySpan<char> text, bool ignoreCase);

    internal static StringComparison Linguistic(bool ignoreCase) =>
        ignoreCase ? StringComparison.CurrentCultureIgnoreCase : StringComparison.CurrentCulture;

    internal static bool IgnoresCase(StringComparison comparisonType)
    {
        if ((uint)comparisonType > (uint)StringComparison.OrdinalIgnoreCase)
            Throw.Argument("The string comparison type passed in is currently not supported.", "comparisonType");
        return ((int)comparisonType & 1) != 0;
    }
}
