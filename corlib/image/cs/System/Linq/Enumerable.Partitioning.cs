namespace System.Linq;

// The operators that keep a stretch of a sequence, or cut it into pieces.
public static partial class Enumerable
{
    public static IEnumerable<TSource> Skip<TSource>(this IEnumerable<TSource> source, int count)
    {
        return Slice(Given(source), Math.Max(count, 0), int.MaxValue) ?? Iterate(source, count);

        static IEnumerable<TSource> Iterate(IEnumerable<TSource> source, int count)
        {
            using IEnumerator<TSource> items = source.GetEnumerator();
            for (; count > 0; count--) if (!items.MoveNext()) yield break;
            while (items.MoveNext()) yield return items.Current;
        }
    }

    public static IEnumerable<TSource> Take<TSource>(this IEnumerable<TSource> source, int count)
    {
        Throw.IfNull(source);
        return count <= 0 ? Empty<TSource>() : Slice(source, 0, count) ?? Iterate(source, count);

        static IEnumerable<TSource> Iterate(IEnumerable<TSource> source, int count)
        {
            foreach (TSource item in source)
            {
                yield return item;
                if (--count == 0) break;
            }
        }
    }

    public static IEnumerable<TSource> Take<TSource>(this IEnumerable<TSource> source, Range range)
    {
        Throw.IfNull(source);
        if (range.Start.IsFromEnd) return FromEnd(source, range.Start.Value, range.End);
        IEnumerable<TSource> rest = source.Skip(range.Start.Value);
        return range.End.IsFromEnd ? rest.SkipLast(range.End.Value) : rest.Take(range.End.Value - range.Start.Value);

        static IEnumerable<TSource> FromEnd(IEnumerable<TSource> source, int kept, Index end)
        {
            if (kept == 0) yield break;
            var last = new Queue<TSource>();
            bool isCounted = source.TryGetNonEnumeratedCount(out int total);
            int count = isCounted ? Math.Max(total - kept, 0) : 0;
            foreach (TSource item in source.Skip(count))
            {
                if (last.Count == kept) last.Dequeue();
                last.Enqueue(item);
                count++;
            }
            for (int index = count - last.Count, stop = Math.Min(end.GetOffset(count), count); index < stop; index++)
                yield return last.Dequeue();
        }
    }

    public static IEnumerable<TSource> TakeLast<TSource>(this IEnumerable<TSource> source, int count) =>
        source.Take(^Math.Max(count, 0)..);

    public static IEnumerable<TSource> SkipLast<TSource>(this IEnumerable<TSource> source, int count)
    {
        return Iterate(Given(source), count);

        static IEnumerable<TSource> Iterate(IEnumerable<TSource> source, int count)
        {
            var held = new Queue<TSource>();
            foreach (TSource item in source)
            {
                held.Enqueue(item);
                if (held.Count > count) yield return held.Dequeue();
            }
        }
    }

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

    /// <summary>Null unless the source can be indexed.</summary>
    private static IEnumerable<T> Slice<T>(IEnumerable<T> source, int skipped, int limit) =>
        source is SliceIterator<T> slice ? slice.Narrowed(skipped, limit)
        : Indexed<T>.Of(source) is { } indexed ? new SliceIterator<T>(indexed, skipped, limit) : null;

    private static Func<T, int, bool> IgnoringIndex<T>(Func<T, bool> predicate)
    {
        Throw.IfNull(predicate);
        return (item, _) => predicate(item);
    }
}
