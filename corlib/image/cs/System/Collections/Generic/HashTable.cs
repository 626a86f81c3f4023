namespace System.Collections.Generic;

/// <summary>
/// The table inside Dictionary, HashSet and LINQ's groupings. Entries lie in one array in the order they were added,
/// chained from an array of buckets. A new entry takes the place most lately freed, if there is one: programs see that
/// in the order of enumeration.
/// </summary>
internal struct HashTable<TKey, TValue>
{
    internal struct Entry
    {
        internal uint Hash;

        /// <summary>
        /// One more than the index of the next in the chain, or 0 at its end. In a free entry, the same for the free
        /// list, complemented.
        /// </summary>
        internal int Next;
        internal TKey Key;
        internal TValue Value;
    }

    /// <summary>
    /// Each holds one more than the index of its chain's first entry. There is a prime number of them.
    /// </summary>
    private int[] _buckets;

    /// <summary>
    /// 2^64 over the number of buckets, which turns the remainder into two multiplications (Lemire's method).
    /// </summary>
    private ulong _reciprocal;
    private int _firstFree;

    internal Entry[] Entries;

    /// <summary>Null for the default.</summary>
    internal IEqualityComparer<TKey> Comparer;

    /// <summary>How many entries have ever held something since the last clearing.</summary>
    internal int Used;
    internal int Count;

    /// <summary>Changes when a key is added. Removing one does not disturb an enumerator.</summary>
    internal int Version;

    internal HashTable(int capacity, IEqualityComparer<TKey> comparer)
    {
        if (capacity < 0) Throw.OutOfRange("capacity");
        if (comparer != null && comparer != EqualityComparer<TKey>.Default) Comparer = comparer;
        if (capacity > 0) Rebuild(capacity);
    }

    internal int Capacity => Entries == null ? 0 : Entries.Length;

    [MethodImpl(AggressiveInlining)]
    private uint HashOf(TKey key) =>
        (uint)(key == null ? 0 : Comparer == null ? HashCode.Of(key) : Comparer.GetHashCode(key));

    [MethodImpl(AggressiveInlining)]
    private ref int BucketOf(uint hash) =>
        ref _buckets[(int)((((_reciprocal * hash) >> 32) + 1) * (uint)_buckets.Length >> 32)];

    /// <summary>The index of the key's entry, or -1.</summary>
    internal int Find(TKey key) => _buckets == null ? -1 : Find(key, HashOf(key));

    [MethodImpl(AggressiveInlining)]
    private int Find(TKey key, uint hash)
    {
        Entry[] entries = Entries;
        int index = BucketOf(hash) - 1;
        for (int steps = 0; (uint)index < (uint)entries.Length; steps++)
        {
            ref Entry entry = ref entries[index];
            if (entry.Hash == hash && EqualityComparer<TKey>.AreEqual(entry.Key, key, Comparer)) return index;
            if (steps > entries.Length) ThrowCorrupted();
            index = entry.Next - 1;
        }
        return -1;
    }

    /// <summary>For string keys under the default comparer: the key with these characters, or null.</summary>
    internal string FindText(ReadOnlySpan<char> text)
    {
        uint hash = (uint)string.GetHashCode(text);
        for (int link = Count == 0 ? 0 : BucketOf(hash), steps = 0; link > 0; link = Entries[link - 1].Next)
        {
            ref Entry entry = ref Entries[link - 1];
            if (entry.Hash == hash && entry.Key is string key && text.SequenceEqual(key)) return key;
            if (steps++ > Used) ThrowCorrupted();
        }
        return null;
    }

    /// <summary>The key's entry, which is added with a default value if there was none.</summary>
    internal ref Entry FindOrAdd(TKey key, out bool existed)
    {
        if (_buckets == null) Rebuild(0);
        uint hash = HashOf(key);
        int index = Find(key, hash);
        existed = index >= 0;
        if (existed) return ref Entries[index];

        if (_firstFree == 0 && Used == Entries.Length) Rebuild(2 * Used);
        index = _firstFree == 0 ? Used++ : _firstFree - 1;
        ref Entry entry = ref Entries[index];
        if (_firstFree != 0) _firstFree = ~entry.Next;
        ref int bucket = ref BucketOf(hash);
        entry.Hash = hash;
        entry.Next = bucket;
        entry.Key = key;
        bucket = index + 1;
        Count++;
        Version++;
        return ref entry;
    }

    internal bool Add(TKey key)
    {
        FindOrAdd(key, out bool existed);
        return !existed;
    }

    internal bool Remove(TKey key, out TValue value)
    {
        int index = Find(key);
        value = index < 0 ? default(TValue) : Entries[index].Value;
        if (index >= 0) RemoveAt(index);
        return index >= 0;
    }

    internal void RemoveAt(int index)
    {
        ref Entry entry = ref Entries[index];
        ref int link = ref BucketOf(entry.Hash);
        while (link != index + 1) link = ref Entries[link - 1].Next;
        link = entry.Next;
        entry = default(Entry);
        entry.Next = ~_firstFree;
        _firstFree = index + 1;
        Count--;
    }

    /// <summary>A table with the same entries in the same places, and so the same gaps. No key is hashed.</summary>
    internal readonly HashTable<TKey, TValue> Copy() =>
        this with { _buckets = _buckets.AsSpan().ToArray(), Entries = Entries.AsSpan().ToArray() };

    internal void Clear()
    {
        if (Used == 0) return;
        new Span<int>(_buckets).Clear();
        new Span<Entry>(Entries, 0, Used).Clear();
        Used = Count = _firstFree = 0;
    }

    /// <summary>
    /// The first index from <c>index</c> on whose entry is in use, or <see cref="Used"/> or more if there is none.
    /// </summary>
    internal int NextInUse(int index)
    {
        while (index < Used && Entries[index].Next < 0) index++;
        return index;
    }

    internal int EnsureCapacity(int capacity)
    {
        if (capacity < 0) Throw.OutOfRange("capacity");
        if (capacity > Capacity) Rebuild(capacity);
        return Capacity;
    }

    internal void Trim(int capacity)
    {
        if (capacity < Count) Throw.OutOfRange("capacity");
        if (Primes.AtLeast(capacity) >= Capacity) return;
        int kept = 0;
        for (int i = NextInUse(0); i < Used; i = NextInUse(i + 1)) Entries[kept++] = Entries[i];
        new Span<Entry>(Entries).Slice(kept).Clear();
        Used = kept;
        _firstFree = 0;
        Rebuild(capacity);
    }

    private void Rebuild(int capacity)
    {
        int size = Primes.AtLeast(capacity);
        Array.Resize(ref Entries, size);
        _buckets = new int[size];
        _reciprocal = ulong.MaxValue / (uint)size + 1;
        Version++;
        Entry[] entries = Entries;
        for (int i = 0; i < Used; i++)
        {
            if (entries[i].Next < 0) continue;
            ref int bucket = ref BucketOf(entries[i].Hash);
            entries[i].Next = bucket;
            bucket = i + 1;
        }
    }

    private static void ThrowCorrupted() =>
        Throw.InvalidOperation("Operations that change non-concurrent collections must have exclusive access. "
        + "A concurrent update was performed on this collection and corrupted its state. The collection's state is no "
        + "longer correct.");
}

internal static class Primes
{
    [MethodImpl(InternalCall)] internal static extern int AtLeast(int minimum);
}
