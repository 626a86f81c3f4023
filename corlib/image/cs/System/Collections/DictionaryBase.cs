namespace System.Collections;

/// <summary>A Hashtable that tells a subclass of each change, and undoes one that the subclass then rejects.</summary>
[HomeAssembly("System.Collections.NonGeneric")]
public abstract class DictionaryBase : IDictionary
{
    protected DictionaryBase() { }

    protected Hashtable InnerHashtable { get; } = new();
    protected IDictionary Dictionary => this;
    public int Count => InnerHashtable.Count;

    public void CopyTo(Array array, int index) => InnerHashtable.CopyTo(array, index);
    public IDictionaryEnumerator GetEnumerator() => InnerHashtable.GetEnumerator();

    public void Clear()
    {
        OnClear();
        InnerHashtable.Clear();
        OnClearComplete();
    }

    protected virtual object OnGet(object key, object currentValue) => currentValue;
    protected virtual void OnClear() { }
    protected virtual void OnClearComplete() { }
    protected virtual void OnInsert(object key, object value) { }
    protected virtual void OnInsertComplete(object key, object value) { }
    protected virtual void OnRemove(object key, object value) { }
    protected virtual void OnRemoveComplete(object key, object value) { }
    protected virtual void OnSet(object key, object oldValue, object newValue) { }
    protected virtual void OnSetComplete(object key, object oldValue, object newValue) { }
    protected virtual void OnValidate(object key, object value) { }

    bool IDictionary.IsFixedSize => false;
    bool IDictionary.IsReadOnly => false;
    bool ICollection.IsSynchronized => false;
    object ICollection.SyncRoot => InnerHashtable;
    ICollection IDictionary.Keys => InnerHashtable.Keys;
    ICollection IDictionary.Values => InnerHashtable.Values;
    bool IDictionary.Contains(object key) => InnerHashtable.Contains(key);
    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    object IDictionary.this[object key]
    {
        get
        {
            object value = InnerHashtable[key];
            OnGet(key, value);
            return value;
        }
        set
        {
            object old = InnerHashtable[key];
            OnValidate(key, value);
            OnSet(key, old, value);
            Change(key, () => InnerHashtable[key] = value, () => OnSetComplete(key, old, value));
        }
    }

    void IDictionary.Add(object key, object value)
    {
        OnValidate(key, value);
        OnInsert(key, value);
        Change(key, () => InnerHashtable.Add(key, value), () => OnInsertComplete(key, value));
    }

    void IDictionary.Remove(object key)
    {
        if (!InnerHashtable.Contains(key)) return;
        object old = InnerHashtable[key];
        OnValidate(key, old);
        OnRemove(key, old);
        Change(key, () => InnerHashtable.Remove(key), () => OnRemoveComplete(key, old));
    }

    private void Change(object key, Action change, Action announce)
    {
        var (existed, old) = (InnerHashtable.Contains(key), InnerHashtable[key]);
        change();
        try
        {
            announce();
        }
        catch
        {
            if (existed) InnerHashtable[key] = old;
            else InnerHashtable.Remove(key);
            throw;
        }
    }
}
