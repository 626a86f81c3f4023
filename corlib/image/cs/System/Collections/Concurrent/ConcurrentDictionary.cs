using System.Collections.ObjectModel;

namespace System.Collections.Concurrent;

/// <summary>
/// Readers take no lock. A writer, who does lock, only swings links, or stores a value that one write can hold. A
/// larger table is built of new nodes, so a reader that is still in the old one comes to no harm.
/// </summary>
[HomeAssembly("System.Collections.Concurrent")]
public partial class ConcurrentDictionary<TKey, TValue>
    : IDictionary<TKey, TValue>, IReadOnlyDictionary<TKey, TValue> where TKey : notnull
{
    private const int DefaultCapacity = 37;

    private readonly object _gate = new object();
    private readonly IEqualityComparer<TKey> _comparer;
    private volatile Node[] _buckets;
    private volatile int _count;

    public ConcurrentDictionary() : this(1, DefaultCapacity, null) { }
    public ConcurrentDictionary(IEqualityComparer<TKey> comparer) : this(1, DefaultCapacity, comparer) { }
    public ConcurrentDictionary(int concurrencyLevel, int capacity) : this(concurrencyLevel, capacity, null) { }
    public ConcurrentDictionary(IEnumerable<KeyValuePair<TKey, TValue>> collection) : this(1, collection, null) { }

    public ConcurrentDictionary(IEnumerable<KeyValuePair<TKey, TValue>> collection, IEqualityComparer<TKey> comparer)
        : this(1, collection, comparer) { }

    public ConcurrentDictionary(int concurrencyLevel, IEnumerable<KeyValuePair<TKey, TValue>> collection,
        IEqualityComparer<TKey> comparer)
        : this(concurrencyLevel, DefaultCapacity, comparer)
    {
        Throw.IfNull(collection);
        foreach (var (key, value) in collection)
            if (!TryAdd(key, value)) Throw.Argument("The source argument contains duplicate keys.");
    }

    public ConcurrentDictionary(int concurrencyLevel, int capacity, IEqualityComparer<TKey> comparer)
    {
        if (concurrencyLevel is 0 or < -1)
            Throw.OutOfRange("concurrencyLevel",
                "The concurrencyLevel argument must be positive, or -1 to indicate a default level.");
        Throw.IfNegative(capacity);
        _comparer = comparer;
        _buckets = new Node[Primes.AtLeast(capacity)];
    }

    public IEqualityComparer<TKey> Comparer => _comparer ?? EqualityComparer<TKey>.Default;
    public int Count => _count;
    public bool IsEmpty => _count == 0;
    public ICollection<TKey> Keys => new ReadOnlyCollection<TKey>(Array.ConvertAll(ToArray(), pair => pair.Key));

    public ICollection<TValue> Values =>
        new ReadOnlyCollection<TValue>(Array.ConvertAll(ToArray(), pair => pair.Value));

    IEnumerable<TKey> IReadOnlyDictionary<TKey, TValue>.Keys => Keys;
    IEnumerable<TValue> IReadOnlyDictionary<TKey, TValue>.Values => Values;
    bool ICollection<KeyValuePair<TKey, TValue>>.IsReadOnly => false;

    public TValue this[TKey key]
    {
        get
        {
            if (!TryGetValue(key, out TValue value)) Throw.KeyNotFound(key);
            return value;
        }
        set
        {
            lock (_gate) Put(Find(key), key, value);
        }
    }

    public bool ContainsKey(TKey key) => Find(key) != null;
    public bool TryGetValue(TKey key, out TValue value) => ValueOf(Find(key), out value);

    public bool TryAdd(TKey key, TValue value)
    {
        lock (_gate) return Find(key) == null && Put(null, key, value);
    }

    public bool TryUpdate(TKey key, TValue newValue, TValue comparisonValue)
    {
        lock (_gate) return Find(key, comparisonValue) is Node old && Put(old, key, newValue);
    }

    public bool TryRemove(TKey key, out TValue value)
    {
        lock (_gate) return ValueOf(Unlink(Find(key)), out value);
    }

    public bool TryRemove(KeyValuePair<TKey, TValue> item)
    {
        lock (_gate) return Unlink(Find(item.Key, item.Value)) != null;
    }

    public TValue GetOrAdd(TKey key, TValue value)
    {
        lock (_gate) return Find(key) is Node present ? present.Value : this[key] = value;
    }

    public TValue GetOrAdd(TKey key, Func<TKey, TValue> valueFactory)
    {
        Throw.IfNull(valueFactory);
        return Find(key) is Node present ? present.Value : GetOrAdd(key, valueFactory(key));
    }

    public TValue GetOrAdd<TArg>(TKey key, Func<TKey, TArg, TValue> valueFactory, TArg factoryArgument)
        where TArg : allows ref struct
    {
        Throw.IfNull(valueFactory);
        return Find(key) is Node present ? present.Value : GetOrAdd(key, valueFactory(key, factoryArgument));
    }

    public TValue AddOrUpdate(TKey key, TValue addValue, Func<TKey, TValue, TValue> updateValueFactory)
    {
        Throw.IfNull(updateValueFactory);
        return AddOrUpdate(key, static (_, given) => given.addValue,
            static (key, old, given) => given.updateValueFactory(key, old), (addValue, updateValueFactory));
    }

    public TValue AddOrUpdate(TKey key, Func<TKey, TValue> addValueFactory,
        Func<TKey, TValue, TValue> updateValueFactory)
    {
        Throw.IfNull(addValueFactory);
        Throw.IfNull(updateValueFactory);
        return AddOrUpdate(key, static (key, given) => given.addValueFactory(key),
            static (key, old, given) => given.updateValueFactory(key, old), (addValueFactory, updateValueFactory));
    }

    /// <summary>The factories run without the lock, and again if another writer got there first.</summary>
    public TValue AddOrUpdate<TArg>(TKey key, Func<TKey, TArg, TValue> addValueFactory,
        Func<TKey, TValue, TArg, TValue> updateValueFactory, TArg factoryArgument)
        where TArg : allows ref struct
    {
        Throw.IfNull(addValueFactory);
        Throw.IfNull(updateValueFactory);
        while (true)
        {
            bool isPresent = TryGetValue(key, out TValue old);
            TValue value = isPresent ? updateValueFactory(key, old, factoryArgument)
                : addValueFactory(key, factoryArgument);
            if (isPresent ? TryUpdate(key, value, old) : TryAdd(key, value)) return value;
        }
    }

    public void Clear()
    {
        lock (_gate) (_buckets, _count) = (new Node[Primes.AtLeast(DefaultCapacity)], 0);
    }

    public KeyValuePair<TKey, TValue>[] ToArray()
    {
        lock (_gate)
        {
            var pairs = new KeyValuePair<TKey, TValue>[_count];
            int index = 0;
            foreach (KeyValuePair<TKey, TValue> pair in this) pairs[index++] = pair;
            return pairs;
        }
    }

    public IEnumerator<KeyValuePair<TKey, TValue>> GetEnumerator()
    {
        foreach (Node first in _buckets)
            for (Node node = first; node != null; node = node.Next)
                yield return new KeyValuePair<TKey, TValue>(node.Key, node.Value);
    }

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
    bool IDictionary<TKey, TValue>.Remove(TKey key) => TryRemove(key, out _);

    void ICollection<KeyValuePair<TKey, TValue>>.Add(KeyValuePair<TKey, TValue> item) =>
        ((IDictionary<TKey, TValue>)this).Add(item.Key, item.Value);

    bool ICollection<KeyValuePair<TKey, TValue>>.Contains(KeyValuePair<TKey, TValue> item) =>
        Find(item.Key, item.Value) != null;

    bool ICollection<KeyValuePair<TKey, TValue>>.Remove(KeyValuePair<TKey, TValue> item) => TryRemove(item);

    void ICollection<KeyValuePair<TKey, TValue>>.CopyTo(KeyValuePair<TKey, TValue>[] array, int index) =>
        ToArray().CopyTo(array, index);

    void IDictionary<TKey, TValue>.Add(TKey key, TValue value)
    {
        if (!TryAdd(key, value)) Throw.Argument("The key already existed in the dictionary.");
    }

    private static bool ValueOf(Node node, out TValue value)
    {
        value = node == null ? default : node.Value;
        return node != null;
    }

    private uint HashOf(TKey key)
    {
        if (key == null) Throw.Null("key");
        return (uint)(_comparer == null ? key.GetHashCode() : _comparer.GetHashCode(key));
    }

    private Node Find(TKey key)
    {
        uint hash = HashOf(key);
        Node[] buckets = _buckets;
        Node node = Volatile.Read(ref buckets[hash % (uint)buckets.Length]);
        while (node != null && !(node.Hash == hash && EqualityComparer<TKey>.AreEqual(node.Key, key, _comparer)))
            node = node.Next;
        return node;
    }

    private Node Find(TKey key, TValue value) =>
        Find(key) is Node node && EqualityComparer<TValue>.AreEqual(node.Value, value) ? node : null;

    /// <summary>Adds an entry, or replaces the <c>old</c> one. Always true.</summary>
    private bool Put(Node old, TKey key, TValue value)
    {
        if (old != null)
        {
            if (!typeof(TValue).IsValueType || typeof(TValue) == typeof(int) || typeof(TValue) == typeof(long))
                old.Value = value;
            else Relink(old, new Node(old.Key, value, old.Hash) { Next = old.Next });
            return true;
        }
        Push(_buckets, new Node(key, value, HashOf(key)));
        if (++_count > _buckets.Length) Grow();
        return true;
    }

    private Node Unlink(Node node)
    {
        if (node == null) return null;
        Relink(node, node.Next);
        _count--;
        return node;
    }

    private void Relink(Node old, Node replacement)
    {
        ref Node link = ref _buckets[old.Hash % (uint)_buckets.Length];
        while (link != old) link = ref link.Next;
        Volatile.Write(ref link, replacement);
    }

    private static void Push(Node[] buckets, Node node)
    {
        ref Node first = ref buckets[node.Hash % (uint)buckets.Length];
        node.Next = first;
        Volatile.Write(ref first, node);
    }

    private void Grow()
    {
        var larger = new Node[Primes.AtLeast(_buckets.Length * 2)];
        foreach (Node first in _buckets)
            for (Node node = first; node != null; node = node.Next)
                Push(larger, new Node(node.Key, node.Value, node.Hash));
        _buckets = larger;
    }

    private sealed class Node(TKey key, TValue value, uint hash)
    {
        internal readonly TKey Key = key;
        internal TValue Value = value;
        internal readonly uint Hash = hash;
        internal Node Next;
    }
}
