using System.Collections.ObjectModel;

namespace System;

public abstract partial class Array
{
    private static class EmptyArray<T>
    {
        internal static readonly T[] Value = new T[0];
    }

    public static T[] Empty<T>() => EmptyArray<T>.Value;

    public static ReadOnlyCollection<T> AsReadOnly<T>(T[] array) =>
        new ReadOnlyCollection<T>(array ?? throw new ArgumentNullException("array"));

    /// <summary>
    /// A span over the array, without the test that it is exactly a <c>T[]</c>: only what was read from it may be
    /// written to it.
    /// </summary>
    private static Span<T> Items<T>(T[] array)
    {
        Throw.IfNull(array);
        return new Span<T>(ref MemoryMarshal.GetArrayDataReference(array), array.Length);
    }

    private static Span<T> Items<T>(T[] array, int index, int length)
    {
        Throw.IfNotWithin(Items(array).Length, index, length);
        return Items(array).Slice(index, length);
    }

    public static void Resize<T>(ref T[] array, int newSize)
    {
        Throw.IfBelowZero(newSize);
        if (array?.Length == newSize) return;
        var resized = new T[newSize];
        if (array != null)
            Buffer.Move(ref MemoryMarshal.GetArrayDataReference(resized),
                ref MemoryMarshal.GetArrayDataReference(array), Math.Min(newSize, array.Length));
        array = resized;
    }

    public static void Fill<T>(T[] array, T value) => Fill(array, value, 0, Items(array).Length);

    public static void Fill<T>(T[] array, T value, int startIndex, int count)
    {
        Throw.IfNotSearchable(Items(array).Length, startIndex, count);
        // An array of references may really be of a narrower type, which each store must check.
        if (typeof(T).IsValueType) Items(array).Slice(startIndex, count).Fill(value);
        else for (int i = startIndex, end = startIndex + count; i < end; i++) array[i] = value;
    }

    public static TOutput[] ConvertAll<TInput, TOutput>(TInput[] array, Converter<TInput, TOutput> converter) =>
        Spans.ConvertAll<TInput, TOutput>(Items(array), converter);

    public static void ForEach<T>(T[] array, Action<T> action)
    {
        Throw.IfNull(action);
        foreach (T item in Items(array)) action(item);
    }

    public static int IndexOf<T>(T[] array, T value) => Spans.IndexOf<T>(Items(array), value);

    public static int IndexOf<T>(T[] array, T value, int startIndex) =>
        IndexOf(array, value, startIndex, Items(array).Length - startIndex);

    public static int IndexOf<T>(T[] array, T value, int startIndex, int count) =>
        Spans.IndexOf<T>(Items(array), value, startIndex, count);

    public static int LastIndexOf<T>(T[] array, T value) => Spans.LastIndexOf<T>(Items(array), value);

    public static int LastIndexOf<T>(T[] array, T value, int startIndex) =>
        LastIndexOf(array, value, startIndex, Items(array).IsEmpty ? 0 : startIndex + 1);

    public static int LastIndexOf<T>(T[] array, T value, int startIndex, int count) =>
        Spans.LastIndexOf<T>(Items(array), value, startIndex, count);

    public static bool Exists<T>(T[] array, Predicate<T> match) => FindIndex(array, match) >= 0;
    public static bool TrueForAll<T>(T[] array, Predicate<T> match) => Spans.TrueForAll<T>(Items(array), match);
    public static T Find<T>(T[] array, Predicate<T> match) => Spans.AtOrDefault<T>(array, FindIndex(array, match));

    public static T FindLast<T>(T[] array, Predicate<T> match) =>
        Spans.AtOrDefault<T>(array, FindLastIndex(array, match));

    public static T[] FindAll<T>(T[] array, Predicate<T> match) => Spans.FindAll<T>(Items(array), match).ToArray();
    public static int FindIndex<T>(T[] array, Predicate<T> match) => FindIndex(array, 0, match);

    public static int FindIndex<T>(T[] array, int startIndex, Predicate<T> match) =>
        FindIndex(array, startIndex, Items(array).Length - startIndex, match);

    public static int FindIndex<T>(T[] array, int startIndex, int count, Predicate<T> match) =>
        Spans.FindIndex<T>(Items(array), startIndex, count, match);

    public static int FindLastIndex<T>(T[] array, Predicate<T> match) =>
        FindLastIndex(array, Items(array).Length - 1, match);

    public static int FindLastIndex<T>(T[] array, int startIndex, Predicate<T> match) =>
        FindLastIndex(array, startIndex, startIndex + 1, match);

    public static int FindLastIndex<T>(T[] array, int startIndex, int count, Predicate<T> match) =>
        Spans.FindLastIndex<T>(Items(array), startIndex, count, match);

    public static int BinarySearch<T>(T[] array, T value) => BinarySearch(array, value, null);

    public static int BinarySearch<T>(T[] array, T value, IComparer<T> comparer) =>
        BinarySearch(array, 0, Items(array).Length, value, comparer);

    public static int BinarySearch<T>(T[] array, int index, int length, T value) =>
        BinarySearch(array, index, length, value, null);

    public static int BinarySearch<T>(T[] array, int index, int length, T value, IComparer<T> comparer) =>
        Sorting.Search<T>(Items(array, index, length), index, value, comparer);

    public static void Reverse<T>(T[] array) => Items(array).Reverse();
    public static void Reverse<T>(T[] array, int index, int length) => Items(array, index, length).Reverse();

    public static void Sort<T>(T[] array) => Sorting.Sort(Items(array), (IComparer<T>)null);
    public static void Sort<T>(T[] array, IComparer<T> comparer) => Sorting.Sort(Items(array), comparer);
    public static void Sort<T>(T[] array, Comparison<T> comparison) => Sorting.Sort(Items(array), comparison);
    public static void Sort<T>(T[] array, int index, int length) => Sort(array, index, length, null);

    public static void Sort<T>(T[] array, int index, int length, IComparer<T> comparer) =>
        Sorting.Sort(Items(array, index, length), comparer);

    public static void Sort<TKey, TValue>(TKey[] keys, TValue[] items) => Sort(keys, items, null);

    public static void Sort<TKey, TValue>(TKey[] keys, TValue[] items, IComparer<TKey> comparer) =>
        Sort(keys, items, 0, Items(keys).Length, comparer);

    public static void Sort<TKey, TValue>(TKey[] keys, TValue[] items, int index, int length) =>
        Sort(keys, items, index, length, null);

    public static void Sort<TKey, TValue>(TKey[] keys, TValue[] items, int index, int length, IComparer<TKey> comparer)
    {
        if (items == null) Sort(keys, index, length, comparer);
        else Sorting.Sort(Items(keys, index, length), Items(items, index, length), comparer);
    }
}

/// <summary>The VM sends calls of generic interfaces on a <c>T[]</c> here, with the array as <c>this</c>.</summary>
internal sealed class ArrayInterfaces<T> : IList<T>, IReadOnlyList<T>
{
    public int Count => Unsafe.As<T[]>(this).Length;
    public bool IsReadOnly => true;

    public T this[int index]
    {
        get
        {
            T[] array = Unsafe.As<T[]>(this);
            if ((uint)index >= (uint)array.Length) Throw.BadIndex();
            return array[index];
        }
        set
        {
            T[] array = Unsafe.As<T[]>(this);
            if ((uint)index >= (uint)array.Length) Throw.BadIndex();
            array[index] = value;
        }
    }

    public IEnumerator<T> GetEnumerator() => new ArrayEnumerator<T>(Unsafe.As<T[]>(this));
    IEnumerator IEnumerable.GetEnumerator() => Unsafe.As<Array>(this).GetEnumerator();
    public bool Contains(T item) => Array.IndexOf(Unsafe.As<T[]>(this), item) >= 0;
    public int IndexOf(T item) => Array.IndexOf(Unsafe.As<T[]>(this), item);
    public void CopyTo(T[] array, int arrayIndex) => Unsafe.As<Array>(this).CopyTo(array, arrayIndex);
    public void Clear() => throw Throw.ReadOnly();
    public void Add(T item) => throw Throw.FixedSize();
    public void Insert(int index, T item) => throw Throw.FixedSize();
    public bool Remove(T item) => throw Throw.FixedSize();
    public void RemoveAt(int index) => throw Throw.FixedSize();
}

internal sealed class ArrayEnumerator<T> : IEnumerator<T>
{
    private readonly T[] _array;
    private int _index = -1;

    internal ArrayEnumerator(T[] array) { _array = array; }

    public T Current => (uint)_index < (uint)_array.Length ? _array[_index] : throw Throw.NoCurrent(_index);
    object IEnumerator.Current => Current;
    public bool MoveNext() => _index < _array.Length && ++_index < _array.Length;
    public void Reset() => _index = -1;
    public void Dispose() { }
}
