namespace System.Collections.Generic;

/// <summary>DictionaryViews.cs.in adds Keys, Values and the generic interfaces.</summary>
[HomeAssembly("System.Collections")]
public partial class Dictionary<TKey, TValue>
{
    private HashTable<TKey, TValue> _table;

    public Dictionary() { }
    public Dictionary(int capacity) : this(capacity, null) { }
    public Dictionary(IEqualityComparer<TKey> comparer) : this(0, comparer) { }

    public Dictionary(int capacity, IEqualityComparer<TKey> comparer)
    {
        _table = new HashTable<TKey, TValue>(capacity, comparer);
    }

    public Dictionary(IDictionary<TKey, TValue> dictionary) : this(dictionary, null) { }
    public Dictionary(IEnumerable<KeyValuePair<TKey, TValue>> collection) : this(collection, null) { }

    public Dictionary(IDictionary<TKey, TValue> dictionary, IEqualityComparer<TKey> comparer)
        : this((IEnumerable<KeyValuePair<TKey, TValue>>)dictionary ?? throw new ArgumentNullException("dictionary"),
        comparer) { }

    public Dictionary(IEnumerable<KeyValuePair<TKey, TValue>> collection, IEqualityComparer<TKey> comparer)
        : this(0, comparer)
    {
        Throw.IfNull(collection);
        if (collection is Dictionary<TKey, TValue> { Count: > 0 } other && other._table.Comparer == _table.Comparer
            && other._table.Used == other.Count && other.Capacity == Primes.AtLeast(other.Count))
        {
            _table = other._table.Copy();
            return;
        }
        EnsureCapacity((collection as ICollection<KeyValuePair<TKey, TValue>>)?.Count ?? 0);
        foreach (KeyValuePair<TKey, TValue> pair in collection) Add(pair.Key, pair.Value);
    }

    public int Count => _table.Count;
    public int Capacity => _table.Capacity;
    public IEqualityComparer<TKey> Comparer => _table.Comparer ?? EqualityComparer<TKey>.Default;

    public TValue this[TKey key]
    {
        get
        {
            int index = Find(key);
            if (index < 0) Throw.KeyNotFound(key);
            return _table.Entries[index].Value;
        }
        set => ValueOrAdded(key, out _) = value;
    }

    private int Find(TKey key)
    {
        if (key == null) Throw.Null("key");
        return _table.Find(key);
    }

    internal ref TValue ValueOrAdded(TKey key, out bool existed)
    {
        if (key == null) Throw.Null("key");
        return ref _table.FindOrAdd(key, out existed).Value;
    }

    internal ref TValue ValueOrNull(TKey key)
    {
        int index = Find(key);
        return ref index < 0 ? ref Unsafe.NullRef<TValue>() : ref _table.Entries[index].Value;
    }

    public bool ContainsKey(TKey key) => Find(key) >= 0;

    public bool TryGetValue(TKey key, out TValue value)
    {
        int index = Find(key);
        value = index < 0 ? default(TValue) : _table.Entries[index].Value;
        return index >= 0;
    }

    public void Add(TKey key, TValue value)
    {
        if (!TryAdd(key, value)) Throw.DuplicateKey(key);
    }

    public bool TryAdd(TKey key, TValue value)
    {
        ref TValue place = ref ValueOrAdded(key, out bool existed);
        if (!existed) place = value;
        return !existed;
    }

    public bool Remove(TKey key) => Remove(key, out _);

    public bool Remove(TKey key, out TValue value)
    {
        if (key == null) Throw.Null("key");
        return _table.Remove(key, out value);
    }

    public void Clear() => _table.Clear();
    public int EnsureCapacity(int capacity) => _table.EnsureCapacity(capacity);
    public void TrimExcess() => _table.Trim(Count);
    public void TrimExcess(int capacity) => _table.Trim(capacity);
    public Enumerator GetEnumerator() => new Enumerator(this);

    public partial struct Enumerator : IEnumerator<KeyValuePair<TKey, TValue>>
    {
        private readonly Dictionary<TKey, TValue> _dictionary;
        private readonly int _version;
        private int _next;
        private KeyValuePair<TKey, TValue> _current;

        internal Enumerator(Dictionary<TKey, TValue> dictionary)
        {
            _dictionary = dictionary;
            _version = dictionary._table.Version;
        }

        public KeyValuePair<TKey, TValue> Current => _current;
        object IEnumerator.Current => _current;

        [MethodImpl(AggressiveInlining)]
        public bool MoveNext()
        {
            ref HashTable<TKey, TValue> table = ref _dictionary._table;
            if (_version != table.Version) Throw.Modified();
            while (_next < table.Used)
            {
                ref HashTable<TKey, TValue>.Entry entry = ref table.Entries[_next++];
                if (entry.Next < 0) continue;
                _current = new KeyValuePair<TKey, TValue>(entry.Key, entry.Value);
                return true;
            }
            _current = default;
            return false;
        }

        void IEnumerator.Reset() => _next = 0;
        public void Dispose() { }
    }
}
