using System.Collections.ObjectModel;

namespace System.Collections.Generic;

[HomeAssembly("System.Collections")]
public partial class List<T> : IList<T>, IReadOnlyList<T>
{
    private const int FirstCapacity = 4;

    private T[] _items;
    private int _size;

    /// <summary>Changes with the contents, so that an enumerator can tell.</summary>
    private int _version;

    public List() { _items = Array.Empty<T>(); }

    public List(int capacity)
    {
        Throw.IfBelowZero(capacity);
        _items = capacity == 0 ? Array.Empty<T>() : new T[capacity];
    }

    public List(IEnumerable<T> collection) : this((collection as ICollection<T>)?.Count ?? 0) { AddRange(collection); }

    public int Count => _size;
    internal int Version => _version;

    public int Capacity
    {
        get => _items.Length;
        set
        {
            if (value < _size) Throw.OutOfRange("value", "capacity was less than the current size.");
            Array.Resize(ref _items, value);
        }
    }

    public T this[int index]
    {
        get
        {
            if ((uint)index >= (uint)_size) Throw.BadIndex();
            return _items[index];
        }
        set
        {
            if ((uint)index >= (uint)_size) Throw.BadIndex();
            _items[index] = value;
            _version++;
        }
    }

    internal Span<T> Items => new Span<T>(ref MemoryMarshal.GetArrayDataReference(_items), _size);

    private Span<T> Part(int index, int count)
    {
        Throw.IfNotWithin(_size, index, count);
        return Items.Slice(index, count);
    }

    [MethodImpl(AggressiveInlining)]
    public void Add(T item)
    {
        if (_size == _items.Length) Grow(_size + 1);
        _items[_size++] = item;
        _version++;
    }

    [MethodImpl(NoInlining)]
    private void Grow(int needed) =>
        Capacity = Math.Max(needed, _items.Length == 0 ? FirstCapacity
            : (int)Math.Min(2L * _items.Length, Array.MaxLength));

    public int EnsureCapacity(int capacity)
    {
        Throw.IfBelowZero(capacity);
        if (capacity > _items.Length) Grow(capacity);
        return _items.Length;
    }

    public void TrimExcess()
    {
        if (_size < (int)(_items.Length * 0.9)) Capacity = _size;
    }

    /// <summary>Sets the count, forgetting any references that fall off the end.</summary>
    internal void Resize(int size)
    {
        if (size > _items.Length) Grow(size);
        if (RuntimeHelpers.IsReferenceOrContainsReferences<T>() && size < _size) Items.Slice(size).Clear();
        _size = size;
        _version++;
    }

    /// <summary>Makes a gap and returns it.</summary>
    internal Span<T> Open(int index, int count)
    {
        int moved = _size - index;
        Resize(checked(_size + count));
        if (moved > 0) Items.Slice(index, moved).CopyTo(Items.Slice(index + count));
        return Items.Slice(index, count);
    }

    public void Insert(int index, T item)
    {
        if ((uint)index > (uint)_size) Throw.OutOfRange("index", "Index must be within the bounds of the List.");
        Open(index, 1)[0] = item;
    }

    public void AddRange(IEnumerable<T> collection) => InsertRange(_size, collection);

    public void InsertRange(int index, IEnumerable<T> collection)
    {
        Throw.IfNull(collection);
        if ((uint)index > (uint)_size) Throw.OutOfRange("index", Throw.IndexMustBeAtMost);
        if (collection == this) collection = ToArray();
        if (collection is ICollection<T> known)
        {
            if (known.Count > 0 && !Open(index, known.Count).IsEmpty) known.CopyTo(_items, index);
        }
        else if (index == _size)
        {
            foreach (T item in collection) Add(item);
        }
        else
        {
            foreach (T item in collection) Insert(index++, item);
        }
    }

    public void Clear() => Resize(0);

    public bool Remove(T item)
    {
        int index = IndexOf(item);
        if (index >= 0) RemoveAt(index);
        return index >= 0;
    }

    public void RemoveAt(int index)
    {
        if ((uint)index >= (uint)_size) Throw.BadIndex();
        if (index < _size - 1) Items.Slice(index + 1).CopyTo(Items.Slice(index));
        _items[--_size] = default(T);
        _version++;
    }

    public void RemoveRange(int index, int count)
    {
        if (Part(index, count).IsEmpty) return;
        Items.Slice(index + count).CopyTo(Items.Slice(index));
        Resize(_size - count);
    }

    public int RemoveAll(Predicate<T> match)
    {
        Throw.IfNull(match);
        int kept = 0;
        for (int i = 0; i < _size; i++)
        {
            if (!match(_items[i])) _items[kept++] = _items[i];
        }
        int removed = _size - kept;
        if (removed > 0) Resize(kept);
        return removed;
    }

    public bool Contains(T item) => IndexOf(item) >= 0;
    public int IndexOf(T item) => Spans.IndexOf<T>(Items, item);
    public int IndexOf(T item, int index) => IndexOf(item, index, _size - index);

    public int IndexOf(T item, int index, int count)
    {
        if (index > _size) Throw.OutOfRange("index", Throw.IndexMustBeAtMost);
        return Spans.IndexOf<T>(Items, item, index, count);
    }

    public int LastIndexOf(T item) => Spans.LastIndexOf<T>(Items, item);

    public int LastIndexOf(T item, int index)
    {
        if (index >= _size) Throw.BadIndex();
        return LastIndexOf(item, index, index + 1);
    }

    public int LastIndexOf(T item, int index, int count)
    {
        if (_size == 0) return -1;
        Throw.IfBelowZero(index);
        Throw.IfBelowZero(count);
        if (index >= _size || count > index + 1)
            Throw.OutOfRange(index >= _size ? "index" : "count", "Larger than collection size.");
        return Spans.LastIndexOf<T>(Items, item, index, count);
    }

    public bool Exists(Predicate<T> match) => FindIndex(match) >= 0;
    public bool TrueForAll(Predicate<T> match) => Spans.TrueForAll<T>(Items, match);
    public T Find(Predicate<T> match) => Spans.AtOrDefault<T>(Items, FindIndex(match));
    public T FindLast(Predicate<T> match) => Spans.AtOrDefault<T>(Items, FindLastIndex(match));
    public List<T> FindAll(Predicate<T> match) => Spans.FindAll<T>(Items, match);
    public int FindIndex(Predicate<T> match) => FindIndex(0, _size, match);
    public int FindIndex(int startIndex, Predicate<T> match) => FindIndex(startIndex, _size - startIndex, match);

    public int FindIndex(int startIndex, int count, Predicate<T> match) =>
        Spans.FindIndex<T>(Items, startIndex, count, match);

    public int FindLastIndex(Predicate<T> match) => FindLastIndex(_size - 1, _size, match);
    public int FindLastIndex(int startIndex, Predicate<T> match) => FindLastIndex(startIndex, startIndex + 1, match);

    public int FindLastIndex(int startIndex, int count, Predicate<T> match)
    {
        if (_size == 0 && startIndex != -1) Throw.OutOfRange("startIndex", Throw.IndexMustBeLess);
        return Spans.FindLastIndex<T>(Items, startIndex, count, match);
    }

    public int BinarySearch(T item) => BinarySearch(item, null);
    public int BinarySearch(T item, IComparer<T> comparer) => BinarySearch(0, _size, item, comparer);

    public int BinarySearch(int index, int count, T item, IComparer<T> comparer) =>
        Sorting.Search<T>(Part(index, count), index, item, comparer);

    public void Sort() => Sort(0, _size, null);
    public void Sort(IComparer<T> comparer) => Sort(0, _size, comparer);
    public void Sort(int index, int count, IComparer<T> comparer) => Sorting.Sort(Changing(index, count), comparer);
    public void Sort(Comparison<T> comparison) => Sorting.Sort(Changing(0, _size), comparison);
    public void Reverse() => Reverse(0, _size);
    public void Reverse(int index, int count) => Changing(index, count).Reverse();

    private Span<T> Changing(int index, int count)
    {
        _version++;
        return Part(index, count);
    }

    public T[] ToArray() => Items.ToArray();
    public List<T> GetRange(int index, int count) => Owning(Part(index, count).ToArray());
    public List<T> Slice(int start, int length) => GetRange(start, length);

    public List<TOutput> ConvertAll<TOutput>(Converter<T, TOutput> converter) =>
        List<TOutput>.Owning(Spans.ConvertAll<T, TOutput>(Items, converter));

    public ReadOnlyCollection<T> AsReadOnly() => new ReadOnlyCollection<T>(this);
    public void CopyTo(T[] array) => CopyTo(array, 0);
    public void CopyTo(T[] array, int arrayIndex) => Array.Copy(_items, 0, array, arrayIndex, _size);

    public void CopyTo(int index, T[] array, int arrayIndex, int count) =>
        Array.Copy(_items, index, array, arrayIndex, Part(index, count).Length);

    internal static List<T> Owning(T[] items) => new List<T> { _items = items, _size = items.Length };

    public void ForEach(Action<T> action)
    {
        Throw.IfNull(action);
        foreach (T item in this) action(item);
    }

    public Enumerator GetEnumerator() => new Enumerator(this);
    IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();
    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    bool ICollection<T>.IsReadOnly => false;

    public struct Enumerator : IEnumerator<T>
    {
        private readonly List<T> _list;
        private readonly int _version;
        private int _next;
        private T _current;

        internal Enumerator(List<T> list)
        {
            _list = list;
            _version = list._version;
        }

        public T Current => _current;
        object IEnumerator.Current => _next > 0 ? _current : throw Untyped.NoCurrent();

        [MethodImpl(AggressiveInlining)]
        public bool MoveNext()
        {
            List<T> list = _list;
            if (_version != list._version) Throw.Modified();
            if ((uint)_next < (uint)list._size)
            {
                _current = list._items[_next++];
                return true;
            }
            _next = -1;
            _current = default(T);
            return false;
        }

        void IEnumerator.Reset() => _next = 0;
        public void Dispose() { }
    }
}
