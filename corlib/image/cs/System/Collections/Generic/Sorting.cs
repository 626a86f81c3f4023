namespace System.Collections.Generic;

/// <summary>
/// Sorting and binary search, with the checks and the wrapping of exceptions that all their public forms share.
/// </summary>
internal static class Sorting
{
    internal static void Sort<T>(Span<T> keys, IComparer<T> comparer) => Sort(keys, default(Span<Nothing>), comparer);

    internal static void Sort<T>(Span<T> keys, Comparison<T> comparison) =>
        Sort(keys, default(Span<Nothing>), comparison);

    internal static void Sort<TKey, TItem>(Span<TKey> keys, Span<TItem> items, IComparer<TKey> comparer)
    {
        if (comparer != null && comparer != Comparer<TKey>.Default)
        {
            Run(keys, items, new ComparerOrder<TKey> { Comparer = comparer });
            return;
        }
        int start = typeof(TKey) == typeof(double) || typeof(TKey) == typeof(float) ? MoveNaNsFirst(keys, items) : 0;
        Run(keys[start..], items.IsEmpty ? items : items[start..], default(NaturalOrder<TKey>));
    }

    /// <summary>Returns how many there are. The rest can then be compared with a plain <c>&lt;</c>.</summary>
    private static int MoveNaNsFirst<TKey, TItem>(Span<TKey> keys, Span<TItem> items)
    {
        int count = 0;
        for (int i = 0; i < keys.Length; i++)
        {
            if (!BuiltInNumber.IsFloat(keys[i], out double key) || !double.IsNaN(key)) continue;
            (keys[count], keys[i]) = (keys[i], keys[count]);
            if (!items.IsEmpty) (items[count], items[i]) = (items[i], items[count]);
            count++;
        }
        return count;
    }

    internal static void Sort<TKey, TItem>(Span<TKey> keys, Span<TItem> items, Comparison<TKey> comparison)
    {
        Throw.IfNull(comparison);
        Run(keys, items, new DelegateOrder<TKey> { Comparison = comparison });
    }

    internal static void Run<TKey, TItem, TOrder>(Span<TKey> keys, Span<TItem> items, TOrder order)
        where TOrder : struct, IOrder<TKey>
    {
        try
        {
            IntroSort<TKey, TItem, TOrder>.Sort(keys, items, order, 2 * (BitOperations.Log2((uint)keys.Length) + 1));
        }
        catch (IndexOutOfRangeException)
        {
            Throw.Argument("Unable to sort because the IComparer.Compare() method returns inconsistent results. "
                + "Either a value does not compare "
                + "equal to itself, or one value repeatedly compared to another value yields different results. "
                + "IComparer: '" + order + "'.");
        }
        catch (Exception failure)
        {
            throw ComparisonFailed(failure);
        }
    }

    /// <summary>
    /// Searches a slice that starts at <c>offset</c>. A missing value gives the complement of where it would go.
    /// </summary>
    internal static int Search<T>(ReadOnlySpan<T> items, int offset, T value, IComparer<T> comparer)
    {
        int low = 0, high = items.Length - 1;
        try
        {
            while (low <= high)
            {
                int middle = low + (high - low) / 2;
                int order = Comparer<T>.Order(items[middle], value, comparer);
                if (order == 0) return offset + middle;
                if (order < 0) low = middle + 1;
                else high = middle - 1;
            }
        }
        catch (Exception failure)
        {
            throw ComparisonFailed(failure);
        }
        return ~(offset + low);
    }

    private static Exception ComparisonFailed(Exception failure) =>
        new InvalidOperationException("Failed to compare two elements in the array.", failure);

    private struct NaturalOrder<T> : IOrder<T>
    {
        public bool IsAfter(T x, T y) => typeof(T) == typeof(int) ? (int)(object)x > (int)(object)y
            : typeof(T) == typeof(long) ? (long)(object)x > (long)(object)y
            : typeof(T) == typeof(double) ? (double)(object)x > (double)(object)y : Comparer<T>.Order(x, y) > 0;

        public bool IsBefore(T x, T y) => typeof(T) == typeof(int) ? (int)(object)x < (int)(object)y
            : typeof(T) == typeof(long) ? (long)(object)x < (long)(object)y
            : typeof(T) == typeof(double) ? (double)(object)x < (double)(object)y : Comparer<T>.Order(x, y) < 0;
    }

    private struct ComparerOrder<T> : IOrder<T>
    {
        internal IComparer<T> Comparer;

        public bool IsAfter(T x, T y) => Comparer.Compare(x, y) > 0;
        public bool IsBefore(T x, T y) => Comparer.Compare(x, y) < 0;
        public override string ToString() => Comparer.ToString();
    }

    private struct DelegateOrder<T> : IOrder<T>
    {
        internal Comparison<T> Comparison;

        public bool IsAfter(T x, T y) => Comparison(x, y) > 0;
        public bool IsBefore(T x, T y) => Comparison(x, y) < 0;
        public override string ToString() => Comparison.ToString();
    }
}

/// <summary>Stands for the items of a sort, or the values of a table, that has only keys.</summary>
internal struct Nothing { }

/// <summary>Implemented by structs, so that each sort is compiled with its comparison in line.</summary>
internal interface IOrder<T>
{
    bool IsAfter(T x, T y);
    bool IsBefore(T x, T y);
}

/// <summary>
/// Musser's introsort: quicksort on the median of three, insertion sort up to 16 keys, and heapsort when the recursion
/// gets deep. It is not stable, and programs can see where ties land, so those thresholds are the ones that .NET
/// documents.
/// </summary>
internal static class IntroSort<TKey, TItem, TOrder> where TOrder : struct, IOrder<TKey>
{
    private const int InsertionLimit = 16;

    private static bool HasItems => typeof(TItem) != typeof(Nothing);

    internal static void Sort(Span<TKey> keys, Span<TItem> items, TOrder order, int depthLeft)
    {
        for (; keys.Length > InsertionLimit && depthLeft > 0; depthLeft--)
        {
            int pivot = Partition(keys, items, order);
            Sort(keys.Slice(pivot + 1), HasItems ? items.Slice(pivot + 1, keys.Length - pivot - 1) : items, order,
                depthLeft - 1);
            keys = keys.Slice(0, pivot);
        }
        if (keys.Length > InsertionLimit) HeapSort(keys, items, order);
        else if (keys.Length > 3) InsertionSort(keys, items, order);
        else if (keys.Length == 3) SortThree(keys, items, order, 1, 2);
        else if (keys.Length == 2 && order.IsAfter(keys[0], keys[1])) Swap(keys, items, 0, 1);
    }

    private static void SortThree(Span<TKey> keys, Span<TItem> items, TOrder order, int middle, int last)
    {
        if (order.IsAfter(keys[0], keys[middle])) Swap(keys, items, 0, middle);
        if (order.IsAfter(keys[0], keys[last])) Swap(keys, items, 0, last);
        if (order.IsAfter(keys[middle], keys[last])) Swap(keys, items, middle, last);
    }

    /// <summary>Returns where the pivot ends up. The first and last keys, once ordered, stop the two scans.</summary>
    private static int Partition(Span<TKey> keys, Span<TItem> items, TOrder order)
    {
        int last = keys.Length - 1, parked = last - 1;
        SortThree(keys, items, order, last / 2, last);
        Swap(keys, items, last / 2, parked);
        TKey pivot = keys[parked];
        int up = 0, down = parked;
        while (true)
        {
            do up++; while (order.IsBefore(keys[up], pivot));
            do down--; while (order.IsBefore(pivot, keys[down]));
            if (up >= down) break;
            Swap(keys, items, up, down);
        }
        Swap(keys, items, up, parked);
        return up;
    }

    private static void InsertionSort(Span<TKey> keys, Span<TItem> items, TOrder order)
    {
        for (int next = 1; next < keys.Length; next++)
        {
            TKey key = keys[next];
            TItem item = HasItems ? items[next] : default(TItem);
            int hole = next;
            for (; hole > 0 && order.IsBefore(key, keys[hole - 1]); hole--)
            {
                keys[hole] = keys[hole - 1];
                if (HasItems) items[hole] = items[hole - 1];
            }
            keys[hole] = key;
            if (HasItems) items[hole] = item;
        }
    }

    private static void HeapSort(Span<TKey> keys, Span<TItem> items, TOrder order)
    {
        for (int parent = keys.Length / 2 - 1; parent >= 0; parent--) SiftDown(keys, items, order, parent);
        for (int end = keys.Length - 1; end > 0; end--)
        {
            Swap(keys, items, 0, end);
            SiftDown(keys.Slice(0, end), items, order, 0);
        }
    }

    private static void SiftDown(Span<TKey> heap, Span<TItem> items, TOrder order, int parent)
    {
        for (int child = 2 * parent + 1; child < heap.Length; parent = child, child = 2 * parent + 1)
        {
            if (child + 1 < heap.Length && order.IsBefore(heap[child], heap[child + 1])) child++;
            if (!order.IsBefore(heap[parent], heap[child])) return;
            Swap(heap, items, parent, child);
        }
    }

    [MethodImpl(AggressiveInlining)]
    private static void Swap(Span<TKey> keys, Span<TItem> items, int i, int j)
    {
        TKey key = keys[i];
        keys[i] = keys[j];
        keys[j] = key;
        if (!HasItems) return;
        TItem item = items[i];
        items[i] = items[j];
        items[j] = item;
    }
}
