namespace System.Collections.Concurrent;

[HomeAssembly("System.Collections.Concurrent")]
public class BlockingCollection<T> : IReadOnlyCollection<T>, ICollection, IDisposable
{
    private readonly object _gate = new object();
    private readonly IProducerConsumerCollection<T> _items;
    private bool _isDisposed;

    public BlockingCollection() : this(new ConcurrentQueue<T>()) { }
    public BlockingCollection(int boundedCapacity) : this(new ConcurrentQueue<T>(), boundedCapacity) { }

    public BlockingCollection(IProducerConsumerCollection<T> collection)
    {
        _items = collection ?? throw new ArgumentNullException("collection");
    }

    public BlockingCollection(IProducerConsumerCollection<T> collection, int boundedCapacity) : this(collection)
    {
        Throw.IfNotPositive(boundedCapacity);
        BoundedCapacity = boundedCapacity;
    }

    public int BoundedCapacity { get; } = -1;
    public int Count => _items.Count;
    public bool IsAddingCompleted { get; private set; }

    public bool IsCompleted
    {
        get
        {
            lock (Gate) return IsAddingCompleted && Count == 0;
        }
    }

    bool ICollection.IsSynchronized => false;
    object ICollection.SyncRoot => throw Snapshots.NoSyncRoot();

    private object Gate => _isDisposed ? throw new ObjectDisposedException(GetType().FullName) : _gate;

    public void Add(T item) => Add(item, default);
    public void Add(T item, CancellationToken cancellationToken) => TryAdd(item, Timeout.Infinite, cancellationToken);
    public bool TryAdd(T item) => TryAdd(item, 0);
    public bool TryAdd(T item, TimeSpan timeout) => TryAdd(item, Timeout.ToMilliseconds(timeout));
    public bool TryAdd(T item, int millisecondsTimeout) => TryAdd(item, millisecondsTimeout, default);
    public T Take() => Take(default);
    public bool TryTake(out T item) => TryTake(out item, 0);
    public bool TryTake(out T item, TimeSpan timeout) => TryTake(out item, Timeout.ToMilliseconds(timeout));
    public bool TryTake(out T item, int millisecondsTimeout) => TryTake(out item, millisecondsTimeout, default);
    public IEnumerable<T> GetConsumingEnumerable() => GetConsumingEnumerable(default);
    public T[] ToArray() => _items.ToArray();
    public void CopyTo(T[] array, int index) => _items.CopyTo(array, index);
    public void Dispose() => Dispose(true);
    protected virtual void Dispose(bool disposing) => _isDisposed = true;

    IEnumerator<T> IEnumerable<T>.GetEnumerator() => _items.GetEnumerator();
    IEnumerator IEnumerable.GetEnumerator() => _items.GetEnumerator();
    void ICollection.CopyTo(Array array, int index) => _items.CopyTo(array, index);

    public bool TryAdd(T item, int millisecondsTimeout, CancellationToken cancellationToken) =>
        new Deadline(millisecondsTimeout).WaitUntil(Gate, () =>
        {
            if (IsAddingCompleted)
                Throw.InvalidOperation("The collection has been marked as complete with regards to additions.");
            if (Count == BoundedCapacity) return false;
            if (!_items.TryAdd(item)) Throw.InvalidOperation("The underlying collection didn't accept the item.");
            Monitor.PulseAll(_gate);
            return true;
        }, cancellationToken);

    public T Take(CancellationToken cancellationToken) => TryTake(out T item, Timeout.Infinite, cancellationToken)
        ? item
        : throw new InvalidOperationException(
        "The collection argument is empty and has been marked as complete with regards to additions.");

    public bool TryTake(out T item, int millisecondsTimeout, CancellationToken cancellationToken)
    {
        var (taken, wasTaken) = (default(T), false);
        new Deadline(millisecondsTimeout).WaitUntil(Gate, () =>
        {
            wasTaken = _items.TryTake(out taken);
            if (wasTaken && BoundedCapacity > 0) Monitor.PulseAll(_gate);
            return wasTaken || IsAddingCompleted;
        }, cancellationToken);
        item = taken;
        return wasTaken;
    }

    public void CompleteAdding()
    {
        lock (Gate)
        {
            IsAddingCompleted = true;
            Monitor.PulseAll(_gate);
        }
    }

    public IEnumerable<T> GetConsumingEnumerable(CancellationToken cancellationToken)
    {
        while (TryTake(out T item, Timeout.Infinite, cancellationToken)) yield return item;
    }
}
