namespace System.Linq;

/// <summary>
/// The query operators. Each checks its arguments at once, and leaves the work to an iterator that starts when it is
/// enumerated.
/// This file has those that make sequences and those that collect them.
/// </summary>
[HomeAssembly("System.Linq")]
public static partial class Enumerable
{
    public static IEnumerable<TResult> Empty<TResult>() => Array.Empty<TResult>();
    public static IEnumerable<TSource> AsEnumerable<TSource>(this IEnumerable<TSource> source) => source;

    public static IEnumerable<int> Range(int start, int count)
    {
        if (count < 0 || (long)start + count - 1 > int.MaxValue) Throw.OutOfRange("count");
        return count == 0 ? Empty<int>() : new RangeIterator<int>(start, count);
    }

    public static IEnumerable<TResult> Repeat<TResult>(TResult element, int count)
    {
        if (count < 0) Throw.OutOfRange("count");
        return count == 0 ? Empty<TResult>() : new RepeatIterator<TResult>(element, count);
    }

    public static IEnumerable<T> InfiniteSequence<T>(T start, T step) where T : IAdditionOperators<T, T, T>
    {
        return Iterate(Given(start), Given(step));

        static IEnumerable<T> Iterate(T next, T step)
        {
            for (; ; next += step) yield return next;
        }
    }

    public static IEnumerable<T> Sequence<T>(T start, T endInclusive, T step) where T : INumber<T>
    {
        if (T.IsNaN(Given(start))) Throw.OutOfRange("start");
        if (T.IsNaN(Given(endInclusive))) Throw.OutOfRange("endInclusive");
        if (T.IsNaN(Given(step)) || (T.IsZero(step) && start != endInclusive)) Throw.OutOfRange("step");
        if (T.IsNegative(step) ? endInclusive > start : endInclusive < start) Throw.OutOfRange("endInclusive");
        return Iterate(start, endInclusive, step);

        static IEnumerable<T> Iterate(T current, T end, T step)
        {
            bool rises = !T.IsNegative(step);
            while (true)
            {
                yield return current;
                T next = current + step;
                // A step that wraps around, or is lost to rounding, ends the sequence too.
                if (rises ? next > end || next <= current : next < end || next >= current) yield break;
                current = next;
            }
        }
    }

    public static TSource[] ToArray<TSource>(this IEnumerable<TSource> source)
    {
        if (Given(source) is Query<TSource> query) return query.ToArray();
        if (source is not ICollection<TSource> collection) return new List<TSource>(source).ToArray();
        if (collection.Count == 0) return Array.Empty<TSource>();
        var items = new TSource[collection.Count];
        collection.CopyTo(items, 0);
        return items;
    }

    public static List<TSource> ToList<TSource>(this IEnumerable<TSource> source) =>
        Given(source) is Query<TSource> query ? query.ToList() : new List<TSource>(source);

    public static HashSet<TSource> ToHashSet<TSource>(this IEnumerable<TSource> source) => new(Given(source));

    public static HashSet<TSource> ToHashSet<TSource>(this IEnumerable<TSource> source,
        IEqualityComparer<TSource> comparer) => new(Given(source), comparer);

    public static Dictionary<TKey, TValue> ToDictionary<TKey, TValue>(
        this IEnumerable<KeyValuePair<TKey, TValue>> source) => new(Given(source));

    public static Dictionary<TKey, TValue> ToDictionary<TKey, TValue>(
        this IEnumerable<KeyValuePair<TKey, TValue>> source, IEqualityComparer<TKey> comparer) =>
        new(Given(source), comparer);

    public static Dictionary<TKey, TValue> ToDictionary<TKey, TValue>(
        this IEnumerable<(TKey Key, TValue Value)> source) => source.ToDictionary(comparer: null);

    public static Dictionary<TKey, TValue> ToDictionary<TKey, TValue>(this IEnumerable<(TKey Key, TValue Value)> source,
        IEqualityComparer<TKey> comparer) =>
        source.ToDictionary(pair => pair.Key, pair => pair.Value, comparer);

    public static Dictionary<TKey, TSource> ToDictionary<TSource, TKey>(this IEnumerable<TSource> source,
        Func<TSource, TKey> keySelector) =>
        source.ToDictionary(keySelector, Identity<TSource>.Function, null);

    public static Dictionary<TKey, TSource> ToDictionary<TSource, TKey>(this IEnumerable<TSource> source,
        Func<TSource, TKey> keySelector, IEqualityComparer<TKey> comparer) =>
        source.ToDictionary(keySelector, Identity<TSource>.Function, comparer);

    public static Dictionary<TKey, TElement> ToDictionary<TSource, TKey, TElement>(this IEnumerable<TSource> source,
        Func<TSource, TKey> keySelector,
        Func<TSource, TElement> elementSelector) => source.ToDictionary(keySelector, elementSelector, null);

    public static Dictionary<TKey, TElement> ToDictionary<TSource, TKey, TElement>(this IEnumerable<TSource> source,
        Func<TSource, TKey> keySelector,
        Func<TSource, TElement> elementSelector, IEqualityComparer<TKey> comparer)
    {
        TryGetNonEnumeratedCount(source, out int capacity);
        Throw.IfNull(keySelector);
        Throw.IfNull(elementSelector);
        var dictionary = new Dictionary<TKey, TElement>(capacity, comparer);
        foreach (TSource item in source) dictionary.Add(keySelector(item), elementSelector(item));
        return dictionary;
    }

    public static bool TryGetNonEnumeratedCount<TSource>(this IEnumerable<TSource> source, out int count)
    {
        int known = CountIfKnown(Given(source));
        count = Math.Max(known, 0);
        return known >= 0;
    }

    /// <summary>-1 where it would take walking.</summary>
    private static int CountIfKnown<T>(IEnumerable<T> source) => source switch
    {
        ICollection<T> collection => collection.Count,
        Query<T> query => query.KnownCount,
        ICollection collection => collection.Count,
        _ => -1,
    };

    /// <summary>An argument that must not be null.</summary>
    internal static T Given<T>(T argument, [CallerArgumentExpression("argument")] string name = null)
    {
        if (argument == null) Throw.Null(name);
        return argument;
    }

    /// <summary>Arrays and lists are walked without an enumerator.</summary>
    private static bool TryGetSpan<T>(IEnumerable<T> source, out ReadOnlySpan<T> span)
    {
        Type type = Given(source).GetType();
        span = type == typeof(T[]) ? Unsafe.As<T[]>(source)
            : type == typeof(List<T>) ? CollectionsMarshal.AsSpan(Unsafe.As<List<T>>(source)) : default;
        return !span.IsEmpty;
    }

    internal static class Identity<T>
    {
        internal static readonly Func<T, T> Function = item => item;
    }
}
