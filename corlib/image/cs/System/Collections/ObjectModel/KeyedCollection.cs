namespace System.Collections.ObjectModel;

[HomeAssembly("System.ObjectModel")]
public abstract class KeyedCollection<TKey, TItem> : Collection<TItem>
{
    private readonly Dictionary<TKey, TItem> _byKey;

    protected KeyedCollection() : this(null) { }
    protected KeyedCollection(IEqualityComparer<TKey> comparer) { _byKey = new Dictionary<TKey, TItem>(comparer); }
    protected KeyedCollection(IEqualityComparer<TKey> comparer, int dictionaryCreationThreshold) : this(comparer) { }

    public IEqualityComparer<TKey> Comparer => _byKey.Comparer;
    protected IDictionary<TKey, TItem> Dictionary => _byKey;
    public TItem this[TKey key] => _byKey[key];

    protected abstract TKey GetKeyForItem(TItem item);

    public bool Contains(TKey key) => _byKey.ContainsKey(key);
    public bool TryGetValue(TKey key, out TItem item) => _byKey.TryGetValue(key, out item);
    public bool Remove(TKey key) => TryGetValue(key, out TItem item) && Remove(item);

    protected void ChangeItemKey(TItem item, TKey newKey)
    {
        _byKey.Remove(GetKeyForItem(item));
        _byKey.Add(newKey, item);
    }

    protected override void ClearItems()
    {
        _byKey.Clear();
        base.ClearItems();
    }

    protected override void InsertItem(int index, TItem item)
    {
        _byKey.Add(GetKeyForItem(item), item);
        base.InsertItem(index, item);
    }

    protected override void RemoveItem(int index)
    {
        _byKey.Remove(GetKeyForItem(Items[index]));
        base.RemoveItem(index);
    }

    protected override void SetItem(int index, TItem item)
    {
        ChangeItemKey(Items[index], GetKeyForItem(item));
        base.SetItem(index, _byKey[GetKeyForItem(item)] = item);
    }
}
