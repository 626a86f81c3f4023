namespace System;

public sealed partial class String
{
    public bool Contains(char value) => IndexOf(value) >= 0;
    public bool Contains(char value, StringComparison comparisonType) => IndexOf(value, comparisonType) >= 0;
    public bool Contains(string value) => System.Chars.Find(this, Sought(value), false) >= 0;
    public bool Contains(string value, StringComparison comparisonType) => IndexOf(value, comparisonType) >= 0;

    public bool StartsWith(char value) => Length > 0 && this[0] == value;
    public bool StartsWith(string value) => StartsWith(value, StringComparison.CurrentCulture);

    public bool StartsWith(string value, bool ignoreCase, CultureInfo culture) =>
        (culture ?? CultureInfo.CurrentCulture).CompareInfo.IsPrefix(this, Sought(value),
            CompareInfo.OptionsOf(ignoreCase));

    public bool StartsWith(string value, StringComparison comparisonType) =>
        this.AsSpan().StartsWith(Sought(value), comparisonType);

    public bool EndsWith(char value) => Length > 0 && this[Length - 1] == value;
    public bool EndsWith(string value) => EndsWith(value, StringComparison.CurrentCulture);

    public bool EndsWith(string value, bool ignoreCase, CultureInfo culture) =>
        (culture ?? CultureInfo.CurrentCulture).CompareInfo.IsSuffix(this, Sought(value),
            CompareInfo.OptionsOf(ignoreCase));

    public bool EndsWith(string value, StringComparison comparisonType) =>
        this.AsSpan().EndsWith(Sought(value), comparisonType);

    public int IndexOf(char value) => Spans.IndexOf<char>(this, value);
    public int IndexOf(char value, int startIndex) => IndexOf(value, startIndex, Length - startIndex);
    public int IndexOf(char value, int startIndex, int count) => Spans.IndexOf<char>(this, value, startIndex, count);
    public int IndexOf(char value, StringComparison comparisonType) => IndexOf(value.ToString(), comparisonType);
    public int IndexOf(string value) => IndexOf(value, StringComparison.CurrentCulture);
    public int IndexOf(string value, int startIndex) => IndexOf(value, startIndex, StringComparison.CurrentCulture);

    public int IndexOf(string value, int startIndex, int count) =>
        IndexOf(value, startIndex, count, StringComparison.CurrentCulture);

    public int IndexOf(string value, StringComparison comparisonType) =>
        this.AsSpan().IndexOf(Sought(value), comparisonType);

    public int IndexOf(string value, int startIndex, StringComparison comparisonType) =>
        IndexOf(value, startIndex, Length - startIndex, comparisonType);

    public int IndexOf(string value, int startIndex, int count, StringComparison comparisonType)
    {
        Throw.IfNull(value);
        Throw.IfNotSearchable(Length, startIndex, count);
        return Spans.Shift(this.AsSpan(startIndex, count).IndexOf(value, comparisonType), startIndex);
    }

    public int IndexOfAny(char[] anyOf) => IndexOfAny(anyOf, 0);
    public int IndexOfAny(char[] anyOf, int startIndex) => IndexOfAny(anyOf, startIndex, Length - startIndex);

    public int IndexOfAny(char[] anyOf, int startIndex, int count)
    {
        Throw.IfNull(anyOf);
        Throw.IfNotSearchable(Length, startIndex, count);
        return Spans.Shift(Spans.IndexOfAny<char>(this.AsSpan(startIndex, count), anyOf, true), startIndex);
    }

    public int LastIndexOf(char value) => Spans.LastIndexOf<char>(this, value);
    public int LastIndexOf(char value, int startIndex) => LastIndexOf(value, startIndex, startIndex + 1);

    public int LastIndexOf(char value, int startIndex, int count) =>
        Length == 0 ? -1 : Spans.LastIndexOf<char>(this, value, startIndex, count);

    public int LastIndexOf(string value) => LastIndexOf(value, StringComparison.CurrentCulture);

    public int LastIndexOf(string value, int startIndex) =>
        LastIndexOf(value, startIndex, StringComparison.CurrentCulture);

    public int LastIndexOf(string value, int startIndex, int count) =>
        LastIndexOf(value, startIndex, count, StringComparison.CurrentCulture);

    public int LastIndexOf(string value, StringComparison comparisonType) =>
        this.AsSpan().LastIndexOf(Sought(value), comparisonType);

    public int LastIndexOf(string value, int startIndex, StringComparison comparisonType) =>
        LastIndexOf(value, startIndex, startIndex + 1, comparisonType);

    public int LastIndexOf(string value, int startIndex, int count, StringComparison comparisonType)
    {
        Throw.IfNull(value);
        if (Length == 0 && startIndex is (-1 or 0)) return LastIndexOf(value, comparisonType);
        // The search may start one past the end.
        if (startIndex == Length) return LastIndexOf(value, startIndex - 1, Math.Max(count - 1, 0), comparisonType);
        Throw.IfNotSearchableBackwards(Length, startIndex, count);
        int first = startIndex - count + 1;
        return Spans.Shift(this.AsSpan(first, count).LastIndexOf(value, comparisonType), first);
    }

    public int LastIndexOfAny(char[] anyOf) => LastIndexOfAny(anyOf, Length - 1);
    public int LastIndexOfAny(char[] anyOf, int startIndex) => LastIndexOfAny(anyOf, startIndex, startIndex + 1);

    public int LastIndexOfAny(char[] anyOf, int startIndex, int count)
    {
        Throw.IfNull(anyOf);
        if (Length == 0) return -1;
        Throw.IfNotSearchableBackwards(Length, startIndex, count);
        int first = startIndex - count + 1;
        return Spans.Shift(Spans.LastIndexOfAny<char>(this.AsSpan(first, count), anyOf, true), first);
    }

    private static ReadOnlySpan<char> Sought(string value)
    {
        Throw.IfNull(value);
        return value;
    }
}
