namespace System.Buffers;

public static class SearchValues
{
    public static SearchValues<byte> Create(params ReadOnlySpan<byte> values) => new SearchValues<byte>(values);
    public static SearchValues<char> Create(params ReadOnlySpan<char> values) => new SearchValues<char>(values);

    public static SearchValues<string> Create(ReadOnlySpan<string> values, StringComparison comparisonType)
    {
        if (comparisonType is not (StringComparison.Ordinal or StringComparison.OrdinalIgnoreCase))
            Throw.Argument("SearchValues<string> supports only StringComparison.Ordinal and "
                + "StringComparison.OrdinalIgnoreCase.", "comparisonType");
        foreach (string value in values) Throw.IfNull(value, "values");
        return new SearchValues<string>(values) { Comparison = comparisonType };
    }

    /// <summary>Where the first of the strings begins. Each search need only beat the best so far.</summary>
    internal static int IndexOfAny(ReadOnlySpan<char> text, SearchValues<string> values)
    {
        int best = -1;
        foreach (string value in values.Values)
        {
            int length = best < 0 ? text.Length : Math.Min(text.Length, best + value.Length);
            if (text[..length].IndexOf(value, values.Comparison) is >= 0 and int found) best = found;
        }
        return best;
    }
}

/// <summary>A set to search for. Bytes, and the first 256 characters, are looked up in a table.</summary>
public class SearchValues<T> where T : IEquatable<T>
{
    internal readonly T[] Values;
    private readonly bool[] _table = new bool[256];

    internal SearchValues(ReadOnlySpan<T> values)
    {
        Values = values.ToArray();
        foreach (T value in values)
            if (Code(value) < _table.Length) _table[Code(value)] = true;
    }

    internal StringComparison Comparison { get; init; }

    public bool Contains(T value) =>
        Code(value) < _table.Length ? _table[Code(value)]
        : typeof(T) == typeof(char) ? Spans.Holds<T>(Values, value)
        : Spans.Holds<string>((string[])(object)Values, (string)(object)value,
            StringComparer.FromComparison(Comparison));

    private static int Code(T value) =>
        typeof(T) == typeof(byte) ? (byte)(object)value : typeof(T) == typeof(char) ? (char)(object)value
            : int.MaxValue;

    /// <summary>The first item that is among the values, or the first that is not.</summary>
    internal int IndexOfAny(ReadOnlySpan<T> items, bool among)
    {
        for (int i = 0; i < items.Length; i++)
        {
            if (Contains(items[i]) == among) return i;
        }
        return -1;
    }

    internal int LastIndexOfAny(ReadOnlySpan<T> items, bool among)
    {
        int i = items.Length - 1;
        while (i >= 0 && Contains(items[i]) != among) i--;
        return i;
    }
}
