namespace System.Linq;

// The operators that take two sequences, or treat one as a set.
public static partial class Enumerable
{
    public static IEnumerable<TSource> Concat<TSource>(this IEnumerable<TSource> first, IEnumerable<TSource> second) =>
        first is Joined<TSource> ? new ConcatNIterator<TSource>(first, Given(second))
            : new Concat2Iterator<TSource>(Given(first), Given(second));

    public static IEnumerable<TSource> Append<TSource>(this IEnumerable<TSource> source, TSource element) =>
        new AppendPrepend1Iterator<TSource>(Given(source), new[] { element });

    public static IEnumerable<TSource> Prepend<TSource>(this IEnumerable<TSource> source, TSource element) =>
        new AppendPrepend1Iterator<TSource>(new[] { element }, Given(source));

    public static IEnumerable<(TFirst First, TSecond Second)> Zip<TFirst, TSecond>(this IEnumerable<TFirst> first,
        IEnumerable<TSecond> second) =>
        first.Zip(second, (a, b) => (a, b));

    public static IEnumerable<(TFirst First, TSecond Second, TThird Third)> Zip<TFirst, TSecond, TThird>(
        this IEnumerable<TFirst> first,
        IEnumerable<TSecond> second, IEnumerable<TThird> third) =>
            first.Zip(second).Zip(Given(third), (pair, c) => (pair.First, pair.Second, c));

    public static IEnumerable<TResult> Zip<TFirst, TSecond, TResult>(this IEnumerable<TFirst> first,
        IEnumerable<TSecond> second, Func<TFirst, TSecond, TResult> resultSelector)
    {
        return Iterate(Given(first), Given(second), Given(resultSelector));

        static IEnumerable<TResult> Iterate(IEnumerable<TFirst> first, IEnumerable<TSecond> second,
            Func<TFirst, TSecond, TResult> combine)
        {
            using IEnumerator<TFirst> left = first.GetEnumerator();
            using IEnumerator<TSecond> right = second.GetEnumerator();
            while (left.MoveNext() && right.MoveNext()) yield return combine(left.Current, right.Current);
        }
    }

    public static bool SequenceEqual<TSource>(this IEnumerable<TSource> first, IEnumerable<TSource> second) =>
        first.SequenceEqual(second, null);

    public static bool SequenceEqual<TSource>(this IEnumerable<TSource> first, IEnumerable<TSource> second,
        IEqualityComparer<TSource> comparer)
    {
        Throw.IfNull(first);
        Throw.IfNull(second);
        if (first is ICollection<TSource> one && second is ICollection<TSource> other && one.Count != other.Count)
            return false;
        using IEnumerator<TSource> left = first.GetEnumerator(), right = second.GetEnumerator();
        while (left.MoveNext())
            if (!right.MoveNext() || !EqualityComparer<TSource>.AreEqual(left.Current, right.Current, comparer))
                return false;
        return !right.MoveNext();
    }

    public static IEnumerable<TSource> Distinct<TSource>(this IEnumerable<TSource> source) => source.Distinct(null);

    public static IEnumerable<TSource> Distinct<TSource>(this IEnumerable<TSource> source,
        IEqualityComparer<TSource> comparer) =>
        new DistinctIterator<TSource>(source.DistinctBy(Identity<TSource>.Function, comparer));

    public static IEnumerable<TSource> DistinctBy<TSource, TKey>(this IEnumerable<TSource> source,
        Func<TSource, TKey> keySelector) => source.DistinctBy(keySelector, null);

    public static IEnumerable<TSource> DistinctBy<TSource, TKey>(this IEnumerable<TSource> source,
        Func<TSource, TKey> keySelector, IEqualityComparer<TKey> comparer) =>
        Given(source).ExceptBy(Empty<TKey>(), keySelector, comparer);

    public static IEnumerable<TSource> Union<TSource>(this IEnumerable<TSource> first, IEnumerable<TSource> second) =>
        first.Union(second, null);

    public static IEnumerable<TSource> Union<TSource>(this IEnumerable<TSource> first, IEnumerable<TSource> second,
        IEqualityComparer<TSource> comparer) =>
        new UnionIterator2<TSource>(first.UnionBy(second, Identity<TSource>.Function, comparer));

    public static IEnumerable<TSource> UnionBy<TSource, TKey>(this IEnumerable<TSource> first,
        IEnumerable<TSource> second, Func<TSource, TKey> keySelector) =>
        first.Concat(second).DistinctBy(keySelector);

    public static IEnumerable<TSource> UnionBy<TSource, TKey>(this IEnumerable<TSource> first,
        IEnumerable<TSource> second, Func<TSource, TKey> keySelector,
        IEqualityComparer<TKey> comparer) => first.Concat(second).DistinctBy(keySelector, comparer);

    public static IEnumerable<TSource> Except<TSource>(this IEnumerable<TSource> first, IEnumerable<TSource> second) =>
        first.Except(second, null);

    public static IEnumerable<TSource> Except<TSource>(this IEnumerable<TSource> first, IEnumerable<TSource> second,
        IEqualityComparer<TSource> comparer) =>
        first.ExceptBy(second, Identity<TSource>.Function, comparer);

    public static IEnumerable<TSource> ExceptBy<TSource, TKey>(this IEnumerable<TSource> first,
        IEnumerable<TKey> second, Func<TSource, TKey> keySelector) =>
        first.ExceptBy(second, keySelector, null);

    public static IEnumerable<TSource> ExceptBy<TSource, TKey>(this IEnumerable<TSource> first,
        IEnumerable<TKey> second, Func<TSource, TKey> keySelector,
        IEqualityComparer<TKey> comparer) =>
            Sift(Given(first), Given(second), Given(keySelector), comparer, keepsShared: false);

    public static IEnumerable<TSource> Intersect<TSource>(this IEnumerable<TSource> first,
        IEnumerable<TSource> second) => first.Intersect(second, null);

    public static IEnumerable<TSource> Intersect<TSource>(this IEnumerable<TSource> first, IEnumerable<TSource> second,
        IEqualityComparer<TSource> comparer) =>
        first.IntersectBy(second, Identity<TSource>.Function, comparer);

    public static IEnumerable<TSource> IntersectBy<TSource, TKey>(this IEnumerable<TSource> first,
        IEnumerable<TKey> second, Func<TSource, TKey> keySelector) =>
        first.IntersectBy(second, keySelector, null);

    public static IEnumerable<TSource> IntersectBy<TSource, TKey>(this IEnumerable<TSource> first,
        IEnumerable<TKey> second, Func<TSource, TKey> keySelector,
        IEqualityComparer<TKey> comparer) =>
            Sift(Given(first), Given(second), Given(keySelector), comparer, keepsShared: true);

    /// <summary>Adding or removing a key works only once, which is what keeps the results distinct.</summary>
    private static IEnumerable<T> Sift<T, TKey>(IEnumerable<T> items, IEnumerable<TKey> keys, Func<T, TKey> keyOf,
        IEqualityComparer<TKey> comparer, bool keepsShared)
    {
        var set = new HashSet<TKey>(keys, comparer);
        foreach (T item in items)
            if (keepsShared ? set.Remove(keyOf(item)) : set.Add(keyOf(item))) yield return item;
    }
}
