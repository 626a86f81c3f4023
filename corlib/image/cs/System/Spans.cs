namespace System;

/// <summary>The searches that arrays, lists and spans share.</summary>
internal static class Spans
{
    internal static int IndexOf<T>(ReadOnlySpan<T> items, T value)
    {
        if (items.Length >= Bulk.Few && Bulk.Suits(items)) return Bulk.IndexOf(items, value);
        for (int i = 0; i < items.Length; i++)
        {
            if (EqualityComparer<T>.AreEqual(items[i], value)) return i;
        }
        return -1;
    }

    internal static int LastIndexOf<T>(ReadOnlySpan<T> items, T value)
    {
        if (items.Length >= Bulk.Few && Bulk.Suits(items)) return Bulk.LastIndexOf(items, value);
        int i = items.Length - 1;
        while (i >= 0 && !EqualityComparer<T>.AreEqual(items[i], value)) i--;
        return i;
    }

    internal static int IndexOf<T>(ReadOnlySpan<T> items, T value, int startIndex, int count)
    {
        Throw.IfNotSearchable(items.Length, startIndex, count);
        return Shift(IndexOf(items.Slice(startIndex, count), value), startIndex);
    }

    internal static int LastIndexOf<T>(ReadOnlySpan<T> items, T value, int startIndex, int count)
    {
        Throw.IfNotSearchableBackwards(items.Length, startIndex, count);
        return items.IsEmpty ? -1 : Shift(LastIndexOf(items.Slice(startIndex - count + 1, count), value),
            startIndex - count + 1);
    }

    internal static int FindIndex<T>(ReadOnlySpan<T> items, Predicate<T> match) =>
        FindIndex(items, 0, items.Length, match);

    internal static int FindLastIndex<T>(ReadOnlySpan<T> items, Predicate<T> match) =>
        FindLastIndex(items, items.Length - 1, items.Length, match);

    internal static int FindIndex<T>(ReadOnlySpan<T> items, int startIndex, int count, Predicate<T> match)
    {
        Throw.IfNotSearchable(items.Length, startIndex, count);
        Throw.IfNull(match);
        for (int i = startIndex; i < startIndex + count; i++)
        {
            if (match(items[i])) return i;
        }
        return -1;
    }

    internal static int FindLastIndex<T>(ReadOnlySpan<T> items, int startIndex, int count, Predicate<T> match)
    {
        Throw.IfNull(match);
        Throw.IfNotSearchableBackwards(items.Length, startIndex, count);
        for (int i = startIndex; i > startIndex - count; i--)
        {
            if (match(items[i])) return i;
        }
        return -1;
    }

    internal static List<T> FindAll<T>(ReadOnlySpan<T> items, Predicate<T> match)
    {
        Throw.IfNull(match);
        var found = new List<T>();
        foreach (T item in items)
        {
            if (match(item)) found.Add(item);
        }
        return found;
    }

    internal static bool TrueForAll<T>(ReadOnlySpan<T> items, Predicate<T> match)
    {
        Throw.IfNull(match);
        foreach (T item in items)
        {
            if (!match(item)) return false;
        }
        return true;
    }

    internal static TOutput[] ConvertAll<T, TOutput>(ReadOnlySpan<T> items, Converter<T, TOutput> converter)
    {
        Throw.IfNull(converter);
        var converted = new TOutput[items.Length];
        for (int i = 0; i < converted.Length; i++) converted[i] = converter(items[i]);
        return converted;
    }

    /// <summary>The first item that is among <c>values</c>, or the first that is not.</summary>
    internal static int IndexOfAny<T>(ReadOnlySpan<T> items, ReadOnlySpan<T> values, bool among,
        IEqualityComparer<T> comparer = null)
    {
        for (int i = 0; i < items.Length; i++)
        {
            if (Holds(values, items[i], comparer) == among) return i;
        }
        return -1;
    }

    internal static int LastIndexOfAny<T>(ReadOnlySpan<T> items, ReadOnlySpan<T> values, bool among,
        IEqualityComparer<T> comparer = null)
    {
        int i = items.Length - 1;
        while (i >= 0 && Holds(values, items[i], comparer) != among) i--;
        return i;
    }

    internal static int IndexOfAny<T>(ReadOnlySpan<T> items, T first, T second, T third, bool among)
    {
        for (int i = 0; i < items.Length; i++)
        {
            if (IsAny(items[i], first, second, third) == among) return i;
        }
        return -1;
    }

    internal static int LastIndexOfAny<T>(ReadOnlySpan<T> items, T first, T second, T third, bool among)
    {
        int i = items.Length - 1;
        while (i >= 0 && IsAny(items[i], first, second, third) != among) i--;
        return i;
    }

    private static bool IsAny<T>(T item, T first, T second, T third) =>
        EqualityComparer<T>.AreEqual(first, item) || EqualityComparer<T>.AreEqual(second, item)
        || EqualityComparer<T>.AreEqual(third, item);

    /// <summary>For a few values, where a loop costs less than a call to a native.</summary>
    internal static bool Holds<T>(ReadOnlySpan<T> values, T item, IEqualityComparer<T> comparer = null)
    {
        for (int i = 0; i < values.Length; i++)
        {
            if (EqualityComparer<T>.AreEqual(values[i], item, comparer)) return true;
        }
        return false;
    }

    internal static bool AreEqual<T>(ReadOnlySpan<T> left, ReadOnlySpan<T> right, IEqualityComparer<T> comparer)
    {
        if (left.Length != right.Length) return false;
        if (RuntimeHelpers.IsBitwiseEquatable<T>() && comparer == null)
            return Buffer.AreEqual(ref Unsafe.As<T, byte>(ref left._reference),
                ref Unsafe.As<T, byte>(ref right._reference), (nuint)left.Length * (nuint)Unsafe.SizeOf<T>());
        for (int i = 0; i < left.Length; i++)
        {
            if (!EqualityComparer<T>.AreEqual(left[i], right[i], comparer)) return false;
        }
        return true;
    }

    /// <summary>The end of every method that tries to write into a span what it has already made.</summary>
    internal static bool TryCopy<T>(ReadOnlySpan<T> source, Span<T> destination, out int written)
    {
        bool fits = source.TryCopyTo(destination);
        written = fits ? source.Length : 0;
        return fits;
    }

    internal static T AtOrDefault<T>(ReadOnlySpan<T> items, int index) => index < 0 ? default(T) : items[index];

    /// <summary>Turns a search's result in a slice into one in the whole.</summary>
    internal static int Shift(int found, int sliceStart) => found < 0 ? -1 : found + sliceStart;

    internal static ReadOnlySpan<char> AsChars<T>(ReadOnlySpan<T> items) =>
        new ReadOnlySpan<char>(ref Unsafe.As<T, char>(ref items._reference), items.Length);
}
