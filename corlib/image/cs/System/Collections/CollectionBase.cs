namespace System.Collections;

[HomeAssembly("System.Collections.NonGeneric")]
public abstract class CollectionBase : IList
{
    protected CollectionBase() : this(0) { }
    protected CollectionBase(int capacity) { InnerList = new ArrayList(capacity); }

    protected ArrayList InnerList { get; }
    protected IList List => this;
    public int Count => InnerList.Count;
    public int Capacity { get => InnerList.Capacity; set => InnerList.Capacity = value; }

    public IEnumerator GetEnumerator() => InnerList.GetEnumerator();

    public void Clear()
    {
        OnClear();
        InnerList.Clear();
        OnClearComplete();
    }

    public void RemoveAt(int index)
    {
        object value = InnerList[index];
        OnValidate(value);
        OnRemove(index, value);
        InnerList.RemoveAt(index);
        OnRemoveComplete(index, value);
    }

    protected virtual void OnClear() { }
    protected virtual void OnClearComplete() { }
    protected virtual void OnInsert(int index, object value) { }
    protected virtual void OnInsertComplete(int index, object value) { }
    protected virtual void OnRemove(int index, object value) { }
    protected virtual void OnRemoveComplete(int index, object value) { }
    protected virtual void OnSet(int index, object oldValue, object newValue) { }
    protected virtual void OnSetComplete(int index, object oldValue, object newValue) { }
    protected virtual void OnValidate(object value) => Throw.IfNull(value);

    bool IList.IsFixedSize => false;
    bool IList.IsReadOnly => false;
    bool ICollection.IsSynchronized => false;
    object ICollection.SyncRoot => InnerList;
    void ICollection.CopyTo(Array array, int index) => InnerList.CopyTo(array, index);
    bool IList.Contains(object value) => InnerList.Contains(value);
    int IList.IndexOf(object value) => InnerList.IndexOf(value);

    void IList.Remove(object value) => RemoveAt(InnerList.IndexOf(value) is >= 0 and int index ? index
        : throw new ArgumentException(
        "Cannot remove the specified item because it was not found in the specified Collection."));

    object IList.this[int index]
    {
        get => InnerList[index];
        set
        {
            object old = InnerList[index];
            OnValidate(value);
            OnSet(index, old, value);
            InnerList[index] = value;
            OnSetComplete(index, old, value);
        }
    }

    int IList.Add(object value)
    {
        List.Insert(Count, value);
        return Count - 1;
    }

    void IList.Insert(int index, object value)
    {
        OnValidate(value);
        OnInsert(index, value);
        InnerList.Insert(index, value);
        OnInsertComplete(index, value);
    }
}

[HomeAssembly("System.Collections.NonGeneric")]
public abstract class ReadOnlyCollectionBase : ICollection
{
    protected ReadOnlyCollectionBase() { }

    protected ArrayList InnerList { get; } = new ArrayList();
    public virtual int Count => InnerList.Count;

    public virtual IEnumerator GetEnumerator() => InnerList.GetEnumerator();

    bool ICollection.IsSynchronized => false;
    object ICollection.SyncRoot => InnerList;
    void ICollection.CopyTo(Array array, int index) => InnerList.CopyTo(array, index);
}

[HomeAssembly("System.Collections.NonGeneric")]
public class CaseInsensitiveComparer : IComparer
{
    private readonly StringComparer _strings;

    public CaseInsensitiveComparer() : this(CultureInfo.CurrentCulture) { }
    public CaseInsensitiveComparer(CultureInfo culture) { _strings = StringComparer.Create(culture, true); }

    public static CaseInsensitiveComparer Default => new();
    public static CaseInsensitiveComparer DefaultInvariant => new(CultureInfo.InvariantCulture);

    public int Compare(object a, object b) => _strings.Compare(a, b);
}
