namespace System.Collections.Specialized;

[HomeAssembly("System.Collections.Specialized")]
public class StringCollection : IList
{
    private readonly List<string> _items = new List<string>();

    public int Count => _items.Count;
    public bool IsReadOnly => false;
    public bool IsSynchronized => false;
    public object SyncRoot => _items;
    public string this[int index] { get => _items[index]; set => _items[index] = value; }

    public int Add(string value) => ((IList)_items).Add(value);
    public void AddRange(string[] value) => _items.AddRange(value);
    public void Insert(int index, string value) => _items.Insert(index, value);
    public bool Contains(string value) => _items.Contains(value);
    public int IndexOf(string value) => _items.IndexOf(value);
    public void Remove(string value) => _items.Remove(value);
    public void RemoveAt(int index) => _items.RemoveAt(index);
    public void Clear() => _items.Clear();
    public void CopyTo(string[] array, int index) => _items.CopyTo(array, index);
    public StringEnumerator GetEnumerator() => new StringEnumerator(_items.GetEnumerator());

    bool IList.IsFixedSize => false;
    object IList.this[int index] { get => this[index]; set => this[index] = (string)value; }
    int IList.Add(object value) => Add((string)value);
    void IList.Insert(int index, object value) => Insert(index, (string)value);
    bool IList.Contains(object value) => Contains((string)value);
    int IList.IndexOf(object value) => IndexOf((string)value);
    void IList.Remove(object value) => Remove((string)value);
    void ICollection.CopyTo(Array array, int index) => _items.ToArray().CopyTo(array, index);
    IEnumerator IEnumerable.GetEnumerator() => _items.GetEnumerator();
}

[HomeAssembly("System.Collections.Specialized")]
public class StringEnumerator
{
    private readonly IEnumerator<string> _items;

    internal StringEnumerator(IEnumerator<string> items) { _items = items; }

    public string Current => _items.Current;
    public bool MoveNext() => _items.MoveNext();
    public void Reset() => _items.Reset();
}

/// <summary>A Hashtable whose keys are made lower case.</summary>
[HomeAssembly("System.Collections.Specialized")]
public class StringDictionary : IEnumerable
{
    private readonly Hashtable _table = new();

    public virtual int Count => _table.Count;
    public virtual bool IsSynchronized => false;
    public virtual object SyncRoot => _table;
    public virtual ICollection Keys => _table.Keys;
    public virtual ICollection Values => _table.Values;
    public virtual string this[string key] { get => (string)_table[Lower(key)]; set => _table[Lower(key)] = value; }

    public virtual void Add(string key, string value) => _table.Add(Lower(key), value);
    public virtual void Remove(string key) => _table.Remove(Lower(key));
    public virtual void Clear() => _table.Clear();
    public virtual bool ContainsKey(string key) => _table.ContainsKey(Lower(key));
    public virtual bool ContainsValue(string value) => _table.ContainsValue(value);
    public virtual void CopyTo(Array array, int index) => _table.CopyTo(array, index);
    public virtual IEnumerator GetEnumerator() => _table.GetEnumerator();

    private static string Lower(string key) => Throw.IfNullKey(key).ToLowerInvariant();
}
