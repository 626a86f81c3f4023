using System.Collections.ObjectModel;

namespace System.ComponentModel;

[HomeAssembly("System.ComponentModel.TypeConverter")]
public enum ListChangedType
{
    Reset, ItemAdded, ItemDeleted, ItemMoved, ItemChanged,
    PropertyDescriptorAdded, PropertyDescriptorDeleted, PropertyDescriptorChanged,
}

[HomeAssembly("System.ComponentModel.TypeConverter")]
public delegate void ListChangedEventHandler(object sender, ListChangedEventArgs e);

[HomeAssembly("System.ComponentModel.TypeConverter")]
public class ListChangedEventArgs(ListChangedType listChangedType, int newIndex, int oldIndex) : EventArgs
{
    public ListChangedEventArgs(ListChangedType listChangedType, int newIndex) : this(listChangedType, newIndex, -1) { }

    public ListChangedType ListChangedType => listChangedType;
    public int NewIndex => newIndex;
    public int OldIndex => oldIndex;
}

/// <summary>The list and its events, without the sorting, searching and editing that only a grid asks for.</summary>
[HomeAssembly("System.ComponentModel.TypeConverter")]
public class BindingList<T> : Collection<T>
{
    public BindingList() { }

    public BindingList(IList<T> list) : base(list)
    {
        foreach (T item in list) Watch(item);
    }

    public event ListChangedEventHandler ListChanged;

    public bool RaiseListChangedEvents { get; set; } = true;

    public void ResetBindings() => Changed(ListChangedType.Reset, -1);
    public void ResetItem(int position) => Changed(ListChangedType.ItemChanged, position);
    protected virtual void OnListChanged(ListChangedEventArgs e) => ListChanged?.Invoke(this, e);

    protected override void ClearItems()
    {
        foreach (T item in this) Unwatch(item);
        base.ClearItems();
        ResetBindings();
    }

    protected override void InsertItem(int index, T item)
    {
        base.InsertItem(index, item);
        Watch(item);
        Changed(ListChangedType.ItemAdded, index);
    }

    protected override void RemoveItem(int index)
    {
        Unwatch(this[index]);
        base.RemoveItem(index);
        Changed(ListChangedType.ItemDeleted, index);
    }

    protected override void SetItem(int index, T item)
    {
        Unwatch(this[index]);
        base.SetItem(index, item);
        Watch(item);
        ResetItem(index);
    }

    private void Changed(ListChangedType how, int index)
    {
        if (RaiseListChangedEvents) OnListChanged(new(how, index));
    }

    private void Watch(T item)
    {
        if (typeof(T).IsAssignableTo(typeof(INotifyPropertyChanged)))
            (item as INotifyPropertyChanged)?.PropertyChanged += OnItemChanged;
    }

    private void Unwatch(T item) => (item as INotifyPropertyChanged)?.PropertyChanged -= OnItemChanged;

    private void OnItemChanged(object sender, PropertyChangedEventArgs e)
    {
        int index = sender is T item && !string.IsNullOrEmpty(e?.PropertyName) ? IndexOf(item) : -1;
        if (index < 0) ResetBindings();
        else if (RaiseListChangedEvents) OnListChanged(new(ListChangedType.ItemChanged, index, index));
    }
}
