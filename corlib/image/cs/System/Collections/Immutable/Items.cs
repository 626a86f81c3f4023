namespace System.Collections.Immutable;

/// <summary>What the immutable collections all do with sequences.</summary>
internal static class Items
{
    internal static T[] ToArray<T>(IEnumerable<T> items, [CallerArgumentExpression("items")] string name = null) =>
        new List<T>(items ?? throw new ArgumentNullException(name)).ToArray();

    internal static IEnumerable<TResult> Project<T, TResult>(IEnumerable<T> items, Func<T, TResult> project)
    {
        foreach (T item in items) yield return project(item);
    }

    internal static void CopyTo<T>(IReadOnlyCollection<T> items, T[] array, int arrayIndex)
    {
        Throw.IfNull(array);
        if (arrayIndex < 0 || array.Length - arrayIndex < items.Count) Throw.OutOfRange("arrayIndex");
        foreach (T item in items) array[arrayIndex++] = item;
    }

    /// <summary>Searches <c>count</c> items from <c>start</c>, in steps of 1 or -1.</summary>
    internal static int Search<T>(IReadOnlyList<T> list, int start, int count, int step, Predicate<T> match)
    {
        Throw.IfNull(match);
        if (count == 0) return -1;
        if ((uint)start >= (uint)list.Count) Throw.OutOfRange("index");
        if (count < 0 || (uint)(start + (count - 1) * step) >= (uint)list.Count) Throw.OutOfRange("count");
        for (int i = start; count-- > 0; i += step)
            if (match(list[i])) return i;
        return -1;
    }

    internal static Predicate<T> EqualTo<T>(T item, IEqualityComparer<T> comparer) =>
        other => (comparer ?? EqualityComparer<T>.Default).Equals(other, item);

    internal static void CheckRange(int size, int index, int count)
    {
        if ((uint)index > (uint)size) Throw.OutOfRange("index");
        if ((uint)count > (uint)(size - index)) Throw.OutOfRange("count");
    }

    internal static Exception NoOldValue() => new ArgumentException("Cannot find the old value", "oldValue");

    internal static Exception Empty() =>
        new InvalidOperationException("This operation does not apply to an empty instance.");
}
