using System.Linq;

namespace System.Collections.Specialized;

/// <summary>Named values in order. A name may be null or repeated, and by default its case does not matter.</summary>
[HomeAssembly("System.Collections.Specialized")]
public abstract class NameObjectCollectionBase : ICollection
{
    private readonly List<Entry> _entries;

    /// <summary>The first entry of each name.</summary>
    private readonly Dictionary<KeyOrNull<string>, Entry> _firsts;

    protected NameObjectCollectionBase() : this(0, null) { }
    protected NameObjectCollectionBase(int capacity) : this(capacity, null) { }
    protected NameObjectCollectionBase(IEqualityComparer equalityComparer) : this(0, equalityComparer) { }

    protected NameObjectCollectionBase(int capacity, IEqualityComparer equalityComparer)
    {
        NameComparer = equalityComparer ?? StringComparer.OrdinalIgnoreCase;
        _entries = new(capacity);
        _firsts = KeyOrNull<string>.NewTable<Entry>(
            EqualityComparer<string>.Create(NameComparer.Equals, NameComparer.GetHashCode));
    }

    internal IEqualityComparer NameComparer { get; }
    protected bool IsReadOnly { get; set; }
    public virtual int Count => _entries.Count;
    public virtual KeysCollection Keys => new(this);
    bool ICollection.IsSynchronized => false;
    object ICollection.SyncRoot => this;

    private List<Entry> Changing => IsReadOnly ? throw Throw.ReadOnly() : _entries;

    public virtual IEnumerator GetEnumerator() => _entries.Select(entry => entry.Name).GetEnumerator();
    void ICollection.CopyTo(Array array, int index) => BaseGetAllKeys().CopyTo(array, index);

    protected object BaseGet(int index) => _entries[index].Value;
    protected object BaseGet(string name) => _firsts.GetValueOrDefault(new(name))?.Value;
    protected string BaseGetKey(int index) => _entries[index].Name;
    protected string[] BaseGetAllKeys() => [.. _entries.Select(entry => entry.Name)];
    protected object[] BaseGetAllValues() => [.. _entries.Select(entry => entry.Value)];
    protected object[] BaseGetAllValues(Type type) => (object[])new ArrayList(BaseGetAllValues()).ToArray(type);
    protected bool BaseHasKeys() => _entries.Exists(entry => entry.Name != null);
    protected void BaseSet(int index, object value) => Changing[index].Value = value;

    protected void BaseAdd(string name, object value)
    {
        Changing.Add(new Entry(name) { Value = value });
        _firsts.TryAdd(new(name), _entries[^1]);
    }

    protected void BaseSet(string name, object value)
    {
        if (!IsReadOnly && _firsts.TryGetValue(new(name), out Entry entry)) entry.Value = value;
        else BaseAdd(name, value);
    }

    protected void BaseRemove(string name)
    {
        Changing.RemoveAll(entry => _firsts.Comparer.Equals(new(entry.Name), new(name)));
        _firsts.Remove(new(name));
    }

    protected void BaseRemoveAt(int index)
    {
        _firsts.Remove(new(Changing[index].Name));
        _entries.RemoveAt(index);
    }

    protected void BaseClear()
    {
        Changing.Clear();
        _firsts.Clear();
    }

    private sealed class Entry(string name)
    {
        internal readonly string Name = name;
        internal object Value;
    }

    public class KeysCollection : ICollection
    {
        private readonly NameObjectCollectionBase _owner;

        internal KeysCollection(NameObjectCollectionBase owner) { _owner = owner; }

        public int Count => _owner.Count;
        public string this[int index] => Get(index);
        bool ICollection.IsSynchronized => false;
        object ICollection.SyncRoot => _owner;

        public virtual string Get(int index) => _owner.BaseGetKey(index);
        public IEnumerator GetEnumerator() => _owner.GetEnumerator();
        void ICollection.CopyTo(Array array, int index) => ((ICollection)_owner).CopyTo(array, index);
    }
}

/// <summary>Each name has a list of values, which reads as one string with commas.</summary>
[HomeAssembly("System.Collections.Specialized")]
public class NameValueCollection : NameObjectCollectionBase
{
    public NameValueCollection() { }
    public NameValueCollection(int capacity) : base(capacity) { }
    public NameValueCollection(IEqualityComparer equalityComparer) : base(equalityComparer) { }
    public NameValueCollection(int capacity, IEqualityComparer equalityComparer) : base(capacity, equalityComparer) { }
    public NameValueCollection(NameValueCollection col) : this(0, col) { }
    public NameValueCollection(int capacity, NameValueCollection col) : base(capacity, col?.NameComparer) { Add(col); }

    public virtual string[] AllKeys => BaseGetAllKeys();
    public string this[int index] => Get(index);
    public string this[string name] { get => Get(name); set => Set(name, value); }

    public virtual void Add(string name, string value)
    {
        var values = (List<string>)BaseGet(name) ?? [];
        BaseSet(name, values);
        if (value != null) values.Add(value);
    }

    public void Add(NameValueCollection c)
    {
        Throw.IfNull(c);
        for (int i = 0, count = c.Count; i < count; i++)
            foreach (string value in c.GetValues(i) ?? [null]) Add(c.GetKey(i), value);
    }

    public virtual void Set(string name, string value) => BaseSet(name, new List<string> { value });
    public virtual string Get(string name) => Joined(GetValues(name));
    public virtual string Get(int index) => Joined(GetValues(index));
    public virtual string[] GetValues(string name) => Listed(BaseGet(name));
    public virtual string[] GetValues(int index) => Listed(BaseGet(index));
    public virtual string GetKey(int index) => BaseGetKey(index);
    public bool HasKeys() => BaseHasKeys();
    public virtual void Remove(string name) => BaseRemove(name);
    public virtual void Clear() => BaseClear();
    public void CopyTo(Array dest, int index) => Enumerable.Range(0, Count).Select(Get).ToArray().CopyTo(dest, index);

    private static string[] Listed(object values) => values is List<string> { Count: > 0 } list ? [.. list] : null;
    private static string Joined(string[] values) => values is null or [null] ? null : string.Join(',', values);
}
