namespace System.Collections.Generic;

/// <summary>DictionaryViews.cs.in adds Keys, Values and the generic interfaces.</summary>
[HomeAssembly("System.Collections")]
public partial class SortedDictionary<TKey, TValue>
{
    private readonly SortedTree<TKey, TValue> _tree;

    public SortedDictionary() : this((IComparer<TKey>)null) { }
    public SortedDictionary(IComparer<TKey> comparer) { _tree = new SortedTree<TKey, TValue>(comparer); }
    public SortedDictionary(IDictionary<TKey, TValue> dictionary) : this(dictionary, null) { }

    public SortedDictionary(IDictionary<TKey, TValue> dictionary, IComparer<TKey> comparer) : this(comparer)
    {
        Throw.IfNull(dictionary);
        foreach (KeyValuePair<TKey, TValue> pair in dictionary) Add(pair.Key, pair.Value);
    }

    public int Count => _tree.Count;
    public IComparer<TKey> Comparer => _tree.Comparer;

    public TValue this[TKey key]
    {
        get
        {
            if (!TryGetValue(key, out TValue value)) Throw.KeyNotFound(key);
            return value;
        }
        set => _tree.FindOrAdd(Throw.IfNullKey(key), out _).Value = value;
    }

    public void Add(TKey key, TValue value)
    {
        var node = _tree.FindOrAdd(Throw.IfNullKey(key), out bool existed);
        if (existed) Throw.DuplicateKey(KeyValuePair.Create(key, value));
        node.Value = value;
    }

    public bool TryGetValue(TKey key, out TValue value)
    {
        var node = _tree.Find(Throw.IfNullKey(key));
        value = node == null ? default(TValue) : node.Value;
        return node != null;
    }

    public bool ContainsKey(TKey key) => TryGetValue(key, out _);
    public bool Remove(TKey key) => _tree.Remove(Throw.IfNullKey(key));
    public void Clear() => _tree.Clear();
    public void CopyTo(KeyValuePair<TKey, TValue>[] array, int index) => Untyped.CopyTo(this, Count, array, index);
    public Enumerator GetEnumerator() => new Enumerator(this);

    public partial struct Enumerator : IEnumerator<KeyValuePair<TKey, TValue>>
    {
        private SortedTree<TKey, TValue>.Cursor _cursor;

        internal Enumerator(SortedDictionary<TKey, TValue> dictionary)
        {
            _cursor = new(dictionary._tree, dictionary._tree.Root?.First, null);
        }

        public KeyValuePair<TKey, TValue> Current =>
            _cursor.Current == null ? default : new(_cursor.Current.Key, _cursor.Current.Value);

        object IEnumerator.Current => Current;
        public bool MoveNext() => _cursor.MoveNext();
        void IEnumerator.Reset() => _cursor.Reset();
        public void Dispose() { }
    }
}
