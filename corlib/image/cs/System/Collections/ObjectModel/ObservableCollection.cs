using System.Collections.Specialized;
using System.ComponentModel;
using Change = System.Collections.Specialized.NotifyCollectionChangedAction;

namespace System.Collections.ObjectModel
{
    [HomeAssembly("System.ObjectModel")]
    public class ObservableCollection<T> : Collection<T>, INotifyCollectionChanged, INotifyPropertyChanged
    {
        public ObservableCollection() { }
        public ObservableCollection(IEnumerable<T> collection) : base(new List<T>(collection)) { }
        public ObservableCollection(List<T> list) : base(new List<T>(list)) { }

        public virtual event NotifyCollectionChangedEventHandler CollectionChanged;
        protected virtual event PropertyChangedEventHandler PropertyChanged;

        event PropertyChangedEventHandler INotifyPropertyChanged.PropertyChanged
        {
            add => PropertyChanged += value;
            remove => PropertyChanged -= value;
        }

        public void Move(int oldIndex, int newIndex) => MoveItem(oldIndex, newIndex);

        protected virtual void OnCollectionChanged(NotifyCollectionChangedEventArgs e) =>
            CollectionChanged?.Invoke(this, e);

        protected virtual void OnPropertyChanged(PropertyChangedEventArgs e) => PropertyChanged?.Invoke(this, e);

        protected override void ClearItems()
        {
            base.ClearItems();
            Announce(new(Change.Reset));
        }

        protected override void InsertItem(int index, T item)
        {
            base.InsertItem(index, item);
            Announce(new(Change.Add, (object)item, index));
        }

        protected override void RemoveItem(int index)
        {
            object removed = this[index];
            base.RemoveItem(index);
            Announce(new(Change.Remove, removed, index));
        }

        protected override void SetItem(int index, T item)
        {
            object old = this[index];
            base.SetItem(index, item);
            Announce(new(Change.Replace, (object)item, old, index));
        }

        protected virtual void MoveItem(int oldIndex, int newIndex)
        {
            T item = this[oldIndex];
            base.RemoveItem(oldIndex);
            base.InsertItem(newIndex, item);
            Announce(new(Change.Move, (object)item, newIndex, oldIndex));
        }

        private void Announce(NotifyCollectionChangedEventArgs change)
        {
            if (change.Action != Change.Replace && change.Action != Change.Move)
                OnPropertyChanged(new PropertyChangedEventArgs("Count"));
            OnPropertyChanged(new PropertyChangedEventArgs("Item[]"));
            OnCollectionChanged(change);
        }
    }
}

namespace System.Collections.Specialized
{
    [HomeAssembly("System.ObjectModel")]
    public enum NotifyCollectionChangedAction { Add, Remove, Replace, Move, Reset }

    [HomeAssembly("System.ObjectModel")]
    public delegate void NotifyCollectionChangedEventHandler(object sender, NotifyCollectionChangedEventArgs e);

    [HomeAssembly("System.ObjectModel")]
    public interface INotifyCollectionChanged
    {
        event NotifyCollectionChangedEventHandler CollectionChanged;
    }

    [HomeAssembly("System.ObjectModel")]
    public class NotifyCollectionChangedEventArgs : EventArgs
    {
        public NotifyCollectionChangedEventArgs(Change action) { Action = action; }
        public NotifyCollectionChangedEventArgs(Change action, object changedItem) : this(action, changedItem, -1) { }

        public NotifyCollectionChangedEventArgs(Change action, object changedItem, int index)
            : this(action, new[] { changedItem }, index) { }

        public NotifyCollectionChangedEventArgs(Change action, object changedItem, int index, int oldIndex)
            : this(action, new[] { changedItem }, index, oldIndex) { }

        public NotifyCollectionChangedEventArgs(Change action, object newItem, object oldItem)
            : this(action, newItem, oldItem, -1) { }

        public NotifyCollectionChangedEventArgs(Change action, object newItem, object oldItem, int index)
            : this(action, new[] { newItem }, new[] { oldItem }, index) { }

        public NotifyCollectionChangedEventArgs(Change action, IList changedItems) : this(action, changedItems, -1) { }

        public NotifyCollectionChangedEventArgs(Change action, IList newItems, IList oldItems)
            : this(action, newItems, oldItems, -1) { }

        public NotifyCollectionChangedEventArgs(Change action, IList changedItems, int index, int oldIndex)
            : this(action, changedItems, changedItems, index)
        {
            OldStartingIndex = oldIndex;
        }

        public NotifyCollectionChangedEventArgs(Change action, IList newItems, IList oldItems, int startingIndex) =>
            (Action, NewItems, OldItems, NewStartingIndex, OldStartingIndex) =
                (action, newItems, oldItems, startingIndex, startingIndex);

        public NotifyCollectionChangedEventArgs(Change action, IList changedItems, int startingIndex) : this(action)
        {
            if (action == Change.Add) (NewItems, NewStartingIndex) = (changedItems, startingIndex);
            if (action == Change.Remove) (OldItems, OldStartingIndex) = (changedItems, startingIndex);
        }

        public Change Action { get; }
        public IList NewItems { get; }
        public IList OldItems { get; }
        public int NewStartingIndex { get; } = -1;
        public int OldStartingIndex { get; } = -1;
    }
}
