using System.Collections.Specialized;
using System.ComponentModel;
using Change = System.Collections.Specialized.NotifyCollectionChangedAction;

namespace System.Collections.ObjectModel
{
    [HomeAssembly("System.ObjectModel")]
    public class ObservableCollection<T> : Collection<T>, INotifyCollectionChanged, INotifyPropertyChanged
    {
        /// <summary>How many announcements are under way.</summary>
        private int _announcing;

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

        protected virtual void OnCollectionChanged(NotifyCollectionChangedEventArgs e)
        {
            using (BlockReentrancy()) CollectionChanged?.Invoke(this, e);
        }

        protected IDisposable BlockReentrancy()
        {
            _announcing++;
            return new Announcement(this);
        }

        /// <summary>A lone handler may change the collection. With several, the later ones would be misled.</summary>
        protected void CheckReentrancy()
        {
            if (_announcing > 0 && CollectionChanged is { HasSingleTarget: false })
                Throw.InvalidOperation("Cannot change ObservableCollection during a CollectionChanged event.");
        }

        protected virtual void OnPropertyChanged(PropertyChangedEventArgs e) => PropertyChanged?.Invoke(this, e);

        protected override void ClearItems()
        {
            CheckReentrancy();
            base.ClearItems();
            Announce(new(Change.Reset));
        }

        protected override void InsertItem(int index, T item)
        {
            CheckReentrancy();
            base.InsertItem(index, item);
            Announce(new(Change.Add, (object)item, index));
        }

        protected override void RemoveItem(int index)
        {
            CheckReentrancy();
            object removed = this[index];
            base.RemoveItem(index);
            Announce(new(Change.Remove, removed, index));
        }

        protected override void SetItem(int index, T item)
        {
            CheckReentrancy();
            object old = this[index];
            base.SetItem(index, item);
            Announce(new(Change.Replace, (object)item, old, index));
        }

        protected virtual void MoveItem(int oldIndex, int newIndex)
        {
            CheckReentrancy();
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

        private sealed class Announcement(ObservableCollection<T> owner) : IDisposable
        {
            public void Dispose() => owner._announcing--;
        }
    }

    [HomeAssembly("System.ObjectModel")]
    public class ReadOnlyObservableCollection<T> : ReadOnlyCollection<T>, INotifyCollectionChanged,
        INotifyPropertyChanged
    {
        public ReadOnlyObservableCollection(ObservableCollection<T> list) : base(list)
        {
            list.CollectionChanged += (_, args) => OnCollectionChanged(args);
            ((INotifyPropertyChanged)list).PropertyChanged += (_, args) => OnPropertyChanged(args);
        }

        public static new ReadOnlyObservableCollection<T> Empty { get; } = new([]);

        protected virtual event NotifyCollectionChangedEventHandler CollectionChanged;
        protected virtual event PropertyChangedEventHandler PropertyChanged;

        event NotifyCollectionChangedEventHandler INotifyCollectionChanged.CollectionChanged
        {
            add => CollectionChanged += value;
            remove => CollectionChanged -= value;
        }

        event PropertyChangedEventHandler INotifyPropertyChanged.PropertyChanged
        {
            add => PropertyChanged += value;
            remove => PropertyChanged -= value;
        }

        protected virtual void OnCollectionChanged(NotifyCollectionChangedEventArgs args) =>
            CollectionChanged?.Invoke(this, args);

        protected virtual void OnPropertyChanged(PropertyChangedEventArgs args) => PropertyChanged?.Invoke(this, args);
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
