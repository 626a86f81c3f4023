namespace System.Linq;

[HomeAssembly("System.Linq")]
public interface IOrderedEnumerable<out TElement> : IEnumerable<TElement>
{
    IOrderedEnumerable<TElement> CreateOrderedEnumerable<TKey>(Func<TElement, TKey> keySelector,
        IComparer<TKey> comparer, bool descending);
}

/// <summary>
/// A stable sort by one key or several. Each key is computed once, into a column; what gets sorted is the row numbers,
/// with ties going to the lower.
/// </summary>
internal abstract class OrderedIterator<T>(IEnumerable<T> source) : IOrderedEnumerable<T>
{
    internal int KnownCount => source.TryGetNonEnumeratedCount(out int count) ? count : -1;

    /// <summary>The columns of this key and the ones before it, followed by <c>later</c>.</summary>
    internal abstract KeyColumn<T> Columns(int rows, KeyColumn<T> later);

    public IOrderedEnumerable<T> CreateOrderedEnumerable<TKey>(Func<T, TKey> keySelector, IComparer<TKey> comparer,
        bool descending) =>
        new OrderedIterator<T, TKey>(source, this, keySelector, comparer, descending);

    public IEnumerator<T> GetEnumerator()
    {
        foreach (T item in Sorted()) yield return item;
    }

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    internal T[] Sorted()
    {
        T[] items = source.ToArray();
        KeyColumn<T> keys = Columns(items.Length, null);
        for (KeyColumn<T> column = keys; column != null; column = column.Next)
            for (int row = 0; row < items.Length; row++) column.Set(row, items[row]);
        var rows = new int[items.Length];
        for (int row = 0; row < rows.Length; row++) rows[row] = row;
        keys.Sort(rows);
        var sorted = new T[items.Length];
        for (int i = 0; i < sorted.Length; i++) sorted[i] = items[rows[i]];
        return sorted;
    }

    /// <summary>
    /// The first or the last element takes one pass, and two rows: the best so far, and its challenger.
    /// </summary>
    internal bool TryExtreme(bool wantsLast, out T best)
    {
        KeyColumn<T> keys = Columns(2, null);
        int bestRow = -1;
        best = default;
        foreach (T item in source)
        {
            int row = bestRow == 0 ? 1 : 0;
            for (KeyColumn<T> column = keys; column != null; column = column.Next) column.Set(row, item);
            if (bestRow < 0 || keys.Compare(row, bestRow) >= 0 == wantsLast) (best, bestRow) = (item, row);
        }
        return bestRow >= 0;
    }
}

internal sealed class OrderedIterator<T, TKey>(IEnumerable<T> source, OrderedIterator<T> earlier,
    Func<T, TKey> keySelector, IComparer<TKey> comparer, bool descending)
    : OrderedIterator<T>(source)
{
    internal override KeyColumn<T> Columns(int rows, KeyColumn<T> later)
    {
        var column = new KeyColumn<T, TKey>(new TKey[rows], keySelector, comparer, descending) { Next = later };
        return earlier == null ? column : earlier.Columns(rows, column);
    }
}

internal abstract class KeyColumn<T>
{
    internal KeyColumn<T> Next;

    internal abstract void Set(int row, T item);
    internal abstract int Compare(int x, int y);
    internal abstract void Sort(Span<int> rows);
}

internal sealed class KeyColumn<T, TKey>(TKey[] keys, Func<T, TKey> keySelector, IComparer<TKey> comparer,
    bool descending) : KeyColumn<T>
{
    internal override void Set(int row, T item) => keys[row] = keySelector(item);

    internal override void Sort(Span<int> rows) =>
        Sorting.Run(rows, default(Span<Nothing>), new RowOrder { Keys = this });

    internal override int Compare(int x, int y)
    {
        int order = Comparer<TKey>.Order(keys[x], keys[y], comparer);
        if (order == 0) return Next == null ? 0 : Next.Compare(x, y);
        return order > 0 != descending ? 1 : -1;
    }

    private struct RowOrder : IOrder<int>
    {
        internal KeyColumn<T, TKey> Keys;

        public bool IsAfter(int x, int y) =>
            x != y && (Keys.Compare(x, y) is var order && order != 0 ? order > 0 : x > y);

        public bool IsBefore(int x, int y) => x != y && !IsAfter(x, y);
    }
}
