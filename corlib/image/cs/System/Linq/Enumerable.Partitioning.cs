namespace System.Linq;

// The operators that keep a stretch of a sequence, or cut it into pieces.
public static partial class Enumerable
{
    public static IEnumerable<TSource> Skip<TSource>(this IEnumerable<TSource> source, int count) =>
        count <= 0 && source is Query<TSource> ? source : Sliced(Given(source), Math.Max(count, 0), int.MaxValue);

    public static IEnumerable<TSource> Take<TSource>(this IEnumerable<TSource> source, int count) =>
        Sliced(Given(source), 0, count);

    public static IEnumerable<TSource> Take<TSource>(this IEnumerable<TSource> source, Range range) =>
        range.Start.IsFromEnd || range.End.IsFromEnd ? FromEnd(Given(source), range.Start, range.End)
            : Sliced(Given(source), range.Start.Value, range.End.Value - range.Start.Value);

    public static IEnumerable<TSource> TakeLast<TSource>(this IEnumerable<TSource> source, int count) =>
        source.Take(^Math.Max(count, 0)..);

    public static IEnumerable<TSource> SkipLast<TSource>(this IEnumerable<TSource> source, int count) =>
        count <= 0 ? source.Skip(0) : source.Take(..^count);

    public static IEnumerable<TSource> TakeWhile<TSource>(this IEnumerable<TSource> source,
        Func<TSource, bool> predicate) =>
        Given(source).TakeWhile(IgnoringIndex(predicate));

    public static IEnumerable<TSource> TakeWhile<TSource>(this IEnumerable<TSource> source,
        Func<TSource, int, bool> predicate)
    {
        return Iterate(Given(source), Given(predicate));

        static IEnumerable<TSource> Iterate(IEnumerable<TSource> source, Func<TSource, int, bool> predicate)
        {
            int index = -1;
            foreach (TSource item in source)
            {
                if (!predicate(item, checked(++index))) break;
                yield return item;
            }
        }
    }

    public static IEnumerable<TSource> SkipWhile<TSource>(this IEnumerable<TSource> source,
        Func<TSource, bool> predicate) =>
        Given(source).SkipWhile(IgnoringIndex(predicate));

    public static IEnumerable<TSource> SkipWhile<TSource>(this IEnumerable<TSource> source,
        Func<TSource, int, bool> predicate)
    {
        return Iterate(Given(source), Given(predicate));

        static IEnumerable<TSource> Iterate(IEnumerable<TSource> source, Func<TSource, int, bool> predicate)
        {
            int index = -1;
            bool isSkipping = true;
            foreach (TSource item in source)
            {
                isSkipping = isSkipping && predicate(item, checked(++index));
                if (!isSkipping) yield return item;
            }
        }
    }

    public static IEnumerable<TSource[]> Chunk<TSource>(this IEnumerable<TSource> source, int size)
    {
        Throw.IfNull(source);
        if (size < 1) Throw.OutOfRange("size");
        return Iterate(source, size);

        static IEnumerable<TSource[]> Iterate(IEnumerable<TSource> source, int size)
        {
            var chunk = new List<TSource>();
            foreach (TSource item in source)
            {
                chunk.Add(item);
                if (chunk.Count < size) continue;
                yield return chunk.ToArray();
                chunk.Clear();
            }
            if (chunk.Count > 0) yield return chunk.ToArray();
        }
    }

    private static IEnumerable<T> Sliced<T>(IEnumerable<T> source, int skipped, int limit) => source switch
    {
        _ when limit <= 0 => Empty<T>(),
        Query<T> query => query.Slice(skipped, limit),
        T[] { Length: 0 } => Empty<T>(),
        IList<T> list => new IListSkipTakeIterator<T>(list, skipped, limit),
        _ => Walked(source, skipped, limit),
    };

    /// <summary>A slice of a sequence that can only be walked. The greatest limit stands for none.</summary>
    private static IEnumerable<T> Walked<T>(IEnumerable<T> source, int skipped, int limit)
    {
        return new IEnumerableSkipTakeIterator<T>(Iterate(source, skipped, limit));

        static IEnumerable<T> Iterate(IEnumerable<T> source, int skipped, int limit)
        {
            using IEnumerator<T> items = source.GetEnumerator();
            for (; skipped > 0; skipped--) if (!items.MoveNext()) yield break;
            while ((limit == int.MaxValue || limit-- > 0) && items.MoveNext()) yield return items.Current;
        }
    }

    /// <summary>A slice with a bound that counts from the end. The length is asked for once walking starts.</summary>
    private static IEnumerable<T> FromEnd<T>(IEnumerable<T> source, Index start, Index end)
    {
        if (start.IsFromEnd && (end.IsFromEnd ? end.Value >= start.Value : start.Value == 0 || end.Value == 0))
            yield break;
        int count = CountIfKnown(source), first = Math.Max(start.GetOffset(count), 0);
        IEnumerable<T> slice = count >= 0 ? Sliced(source, first, Math.Min(end.GetOffset(count), count) - first)
            : start.IsFromEnd ? AmongLast(source, start.Value, end) : AllButLast(source.Skip(start.Value), end.Value);
        foreach (T item in slice) yield return item;
    }

    private static IEnumerable<T> AmongLast<T>(IEnumerable<T> source, int kept, Index end)
    {
        var last = new LastItems<T>(kept);
        foreach (T item in source) last.Add(item);
        return last.Before(end);
    }

    private static IEnumerable<T> AllButLast<T>(IEnumerable<T> source, int count)
    {
        var held = new Queue<T>();
        foreach (T item in source)
        {
            held.Enqueue(item);
            if (held.Count > count) yield return held.Dequeue();
        }
    }

    private static Func<T, int, bool> IgnoringIndex<T>(Func<T, bool> predicate)
    {
        Throw.IfNull(predicate);
        return (item, _) => predicate(item);
    }
}

/// <summary>The end of a sequence whose length is not known until it has all gone by.</summary>
internal sealed class LastItems<T>(int kept)
{
    private readonly Queue<T> _items = new();
    private int _dropped;

    internal void Add(T item)
    {
        _items.Enqueue(item);
        if (_items.Count <= kept) return;
        _items.Dequeue();
        _dropped++;
    }

    /// <summary>Those that come before an index of the whole sequence.</summary>
    internal IEnumerable<T> Before(Index end) => _items.Take(end.GetOffset(_dropped + _items.Count) - _dropped);
}
