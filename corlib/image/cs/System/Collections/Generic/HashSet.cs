namespace System.Collections.Generic;

[HomeAssembly("System.Collections")]
public partial class HashSet<T> : ISet<T>, IReadOnlySet<T>
{
    private HashTable<T, Nothing> _table;

    public HashSet() { }
    public HashSet(int capacity) : this(capacity, null) { }
    public HashSet(IEqualityComparer<T> comparer) : this(0, comparer) { }

    public HashSet(int capacity, IEqualityComparer<T> comparer)
    {
        _table = new HashTable<T, Nothing>(capacity, comparer);
    }

    public HashSet(IEnumerable<T> collection) : this(collection, null) { }

    public HashSet(IEnumerable<T> collection, IEqualityComparer<T> comparer)
        : this(0, comparer)
    {
        Throw.IfNull(collection);
        // .NET copies a set that is not too sparse as it stands, so later items go into its gaps.
        if (collection is HashSet<T> { Count: > 0 } set && set._table.Comparer == _table.Comparer
            && set.Capacity <= Primes.AtLeast(2 * (set.Count + 1)))
        {
            _table = set._table.Copy();
            return;
        }
        EnsureCapacity((collection as ICollection<T>)?.Count ?? 0);
        UnionWith(collection);
    }

    public int Count => _table.Count;
    public int Capacity => _table.Capacity;
    public IEqualityComparer<T> Comparer => _table.Comparer ?? EqualityComparer<T>.Default;

    public bool Add(T item) => _table.Add(item);
    public bool Contains(T item) => _table.Find(item) >= 0;
    public bool Remove(T item) => _table.Remove(item, out _);
    public void Clear() => _table.Clear();
    public int EnsureCapacity(int capacity) => _table.EnsureCapacity(capacity);
    public void TrimExcess() => _table.Trim(Count);

    public void TrimExcess(int capacity)
    {
        ArgumentOutOfRangeException.ThrowIfLessThan(capacity, Count);
        _table.Trim(capacity);
    }

    public bool TryGetValue(T equalValue, out T actualValue)
    {
        int index = _table.Find(equalValue);
        actualValue = index < 0 ? default(T) : _table.Entries[index].Key;
        return index >= 0;
    }

    public int RemoveWhere(Predicate<T> match)
    {
        Throw.IfNull(match);
        int before = Count;
        for (int i = _table.NextInUse(0); i < _table.Used; i = _table.NextInUse(i + 1))
        {
            T item = _table.Entries[i].Key;
            if (match(item)) Remove(item);
        }
        return before - Count;
    }

    public void UnionWith(IEnumerable<T> other)
    {
        Throw.IfNull(other);
        foreach (T item in other) Add(item);
    }

    public void ExceptWith(IEnumerable<T> other)
    {
        Throw.IfNull(other);
        if (other == this) Clear();
        if (Count == 0) return;
        foreach (T item in other) Remove(item);
    }

    public void IntersectWith(IEnumerable<T> other)
    {
        HashSet<T> kept = AsSet(other);
        if (kept.Count == 0) Clear();
        RemoveWhere(item => !kept.Contains(item));
    }

    public void SymmetricExceptWith(IEnumerable<T> other)
    {
        HashSet<T> toggled = AsSet(other);
        if (other == this) Clear();
        else if (other == toggled)
        {
            foreach (T item in toggled) _ = Remove(item) || Add(item);
        }
        else
        {
            // From any other sequence, .NET adds before it removes, which shows in the order afterwards.
            toggled.RemoveWhere(Add);
            RemoveWhere(toggled.Contains);
        }
    }

    public bool IsSubsetOf(IEnumerable<T> other) => AsSet(other).IsSupersetOf(this);

    public bool IsProperSubsetOf(IEnumerable<T> other) =>
        AsSet(other) is var set && set.Count > Count && set.IsSupersetOf(this);

    public bool IsProperSupersetOf(IEnumerable<T> other) =>
        AsSet(other) is var set && set.Count < Count && IsSupersetOf(set);

    public bool SetEquals(IEnumerable<T> other) => AsSet(other) is var set && set.Count == Count && IsSupersetOf(set);
    public bool IsSupersetOf(IEnumerable<T> other) => !HasAny(other, contained: false);
    public bool Overlaps(IEnumerable<T> other) => HasAny(other, contained: true);

    private bool HasAny(IEnumerable<T> other, bool contained)
    {
        Throw.IfNull(other);
        foreach (T item in other)
        {
            if (Contains(item) == contained) return true;
        }
        return false;
    }

    /// <summary>The items as a set that compares them as this one does.</summary>
    private HashSet<T> AsSet(IEnumerable<T> other)
    {
        Throw.IfNull(other);
        return other is HashSet<T> set && set.Comparer.Equals(Comparer) ? set : new HashSet<T>(other, _table.Comparer);
    }

    public static IEqualityComparer<HashSet<T>> CreateSetComparer() => EqualityComparer<HashSet<T>>.Create(
        (x, y) => x == y || (x != null && y != null && x.SetEquals(y)),
        set =>
        {
            int hash = 0;
            foreach (T item in set ?? new HashSet<T>()) hash ^= HashCode.Of(item);
            return hash;
        });

    public void CopyTo(T[] array) => CopyTo(array, 0, Count);
    public void CopyTo(T[] array, int arrayIndex) => CopyTo(array, arrayIndex, Count);

    public void CopyTo(T[] array, int arrayIndex, int count)
    {
        Throw.IfNull(array);
        Throw.IfNegative(arrayIndex);
        Throw.IfNegative(count);
        Throw.IfNoRoom(array, 0, (int)Math.Min((long)arrayIndex + count, int.MaxValue));
        for (int i = _table.NextInUse(0); i < _table.Used && count-- > 0; i = _table.NextInUse(i + 1))
            array[arrayIndex++] = _table.Entries[i].Key;
    }

    public Enumerator GetEnumerator() => new Enumerator(this);
    IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();
    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
    bool ICollection<T>.IsReadOnly => false;
    void ICollection<T>.Add(T item) => Add(item);

    public struct Enumerator : IEnumerator<T>
    {
        private readonly HashSet<T> _set;
        private readonly int _version;
        private int _next;
        private T _current;

        internal Enumerator(HashSet<T> set)
        {
            _set = set;
            _version = set._table.Version;
        }

        public T Current => _current;
        object IEnumerator.Current => _current;

        [MethodImpl(AggressiveInlining)]
        public bool MoveNext()
        {
            ref HashTable<T, Nothing> table = ref _set._table;
            if (_version != table.Version) Throw.Modified();
            while (_next < table.Used)
            {
                ref HashTable<T, Nothing>.Entry entry = ref table.Entries[_next++];
                _current = entry.Key;
                if (entry.Next >= 0) return true;
            }
            _current = default;
            return false;
        }

        void IEnumerator.Reset() => _next = 0;
        public void Dispose() { }
    }
}
