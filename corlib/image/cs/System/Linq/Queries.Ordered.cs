namespace System.Linq;

[HomeAssembly("System.Linq")]
public interface IOrderedEnumerable<out TElement> : IEnumerable<TElement>
{
    IOrderedEnumerable<TElement> CreateOrderedEnumerable<TKey>(Func<TElement, TKey> keySelector,
        IComparer<TKey> comparer, bool descending);
}

public static partial class Enumerable
{
    /// <summary>
    /// A stable sort by one key or several. Each key is computed once, into a column; what gets sorted is the row
    /// numbers, with ties going to the lower.
    /// </summary>
    private abstract class OrderedIterator<T>(IEnumerable<T> source) : Query<T>, IOrderedEnumerable<T>
    {
        /// <summary>Where fewer than one row in so many is wanted, those are picked out before the sort.</summary>
        private const int Few = 16;

        protected IEnumerable<T> Source => source;
        internal override int KnownCount => CountIfKnown(source);

        /// <summary>The columns of this key and the ones before it, followed by <c>later</c>.</summary>
        internal abstract KeyColumn<T> Columns(int rows, KeyColumn<T> later);

        public IOrderedEnumerable<T> CreateOrderedEnumerable<TKey>(Func<T, TKey> keySelector, IComparer<TKey> comparer,
            bool descending) => new OrderedIterator<T, TKey>(source, this, keySelector, comparer, descending);

        public override IEnumerator<T> GetEnumerator()
        {
            foreach (T item in ToArray()) yield return item;
        }

        internal override int CountAll() => source.Count();
        internal override bool Holds(T value) => source.Contains(value);
        internal override List<T> ToList() => List<T>.Owning(ToArray());
        internal override T[] ToArray() => Sorted(0, int.MaxValue);
        internal override bool TryLast(out T found) => TryExtreme(wantsLast: true, out found);

        internal override bool TryAt(int index, out T found) =>
            index == 0 ? TryExtreme(wantsLast: false, out found) : TryElementAt(Sorted(index, 1), 0, out found);

        internal override IEnumerable<T> Slice(int skipped, int limit) =>
            new SkipTakeOrderedIterator<T>(this, skipped, limit);

        internal T[] Sorted(int skipped, int limit)
        {
            T[] items = source.ToArray();
            int count = Kept(items.Length, skipped, limit), end = skipped + count;
            if (count == 0) return Array.Empty<T>();
            KeyColumn<T> keys = Columns(items.Length, null);
            for (KeyColumn<T> column = keys; column != null; column = column.Next) column.Fill(items);
            int[] rows = end < items.Length / Few ? keys.Least(end, items.Length) : Range(0, items.Length).ToArray();
            keys.Sort(rows);
            var sorted = new T[count];
            for (int i = 0; i < sorted.Length; i++) sorted[i] = items[rows[skipped + i]];
            return sorted;
        }

        /// <summary>Takes one pass, and two rows: the best so far, and its challenger.</summary>
        private bool TryExtreme(bool wantsLast, out T best)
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

    private class OrderedIterator<T, TKey>(IEnumerable<T> source, OrderedIterator<T> earlier, Func<T, TKey> keySelector,
        IComparer<TKey> comparer, bool descending) : OrderedIterator<T>(source)
    {
        internal override KeyColumn<T> Columns(int rows, KeyColumn<T> later)
        {
            var column = new KeyColumn<T, TKey>(new TKey[rows], keySelector, comparer, descending) { Next = later };
            return earlier == null ? column : earlier.Columns(rows, column);
        }
    }

    /// <summary>Elements that are their own keys, and have no ties to keep in order, are sorted directly.</summary>
    private sealed class ImplicitlyStableOrderedIterator<T>(IEnumerable<T> source, bool descending)
        : OrderedIterator<T, T>(source, null, Identity<T>.Function, null, descending)
    {
        private readonly bool _descending = descending;

        internal override T[] ToArray()
        {
            T[] items = Source.ToArray();
            Array.Sort(items);
            if (_descending) Array.Reverse(items);
            return items;
        }
    }

    private sealed class SkipTakeOrderedIterator<T>(OrderedIterator<T> source, int skipped, int limit) : Query<T>
    {
        public override IEnumerator<T> GetEnumerator()
        {
            foreach (T item in ToArray()) yield return item;
        }

        internal override int KnownCount => source.KnownCount is >= 0 and int count ? Kept(count, skipped, limit) : -1;
        internal override int CountAll() => Kept(source.CountAll(), skipped, limit);
        internal override List<T> ToList() => List<T>.Owning(ToArray());
        internal override T[] ToArray() => source.Sorted(skipped, limit);
    }
}

/// <summary>One key of every row. A tie is passed on to the next column.</summary>
internal abstract class KeyColumn<T>
{
    internal KeyColumn<T> Next;

    internal abstract void Set(int row, T item);
    internal abstract int Compare(int x, int y);
    internal abstract void Fill(T[] items);
    internal abstract void Sort(Span<int> rows);

    /// <summary>The <c>wanted</c> rows that sort first, found with a heap that has the worst of them on top.</summary>
    internal int[] Least(int wanted, int rows)
    {
        var heap = new PriorityQueue<int, int>(wanted,
            Comparer<int>.Create((x, y) => Compare(y, x) is var order and not 0 ? order : y - x));
        for (int row = 0; row < wanted; row++) heap.Enqueue(row, row);
        for (int row = wanted; row < rows; row++) heap.EnqueueDequeue(row, row);
        return heap.UnorderedItems.Select(entry => entry.Element).ToArray();
    }
}

internal sealed class KeyColumn<T, TKey>(TKey[] keys, Func<T, TKey> keySelector, IComparer<TKey> comparer,
    bool descending) : KeyColumn<T>
{
    internal override void Set(int row, T item) => keys[row] = keySelector(item);

    internal override void Fill(T[] items)
    {
        for (int row = 0; row < items.Length; row++) keys[row] = keySelector(items[row]);
    }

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
