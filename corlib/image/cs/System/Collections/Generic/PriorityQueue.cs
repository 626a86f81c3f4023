namespace System.Collections.Generic;

/// <summary>
/// A min-heap in which each node has four children. That number, which .NET documents, decides the order in which ties
/// leave.
/// </summary>
[HomeAssembly("System.Collections")]
public class PriorityQueue<TElement, TPriority>
{
    private const int Arity = 4;

    private readonly IComparer<TPriority> _comparer;
    private (TElement Element, TPriority Priority)[] _heap;
    private int _size, _version;

    public PriorityQueue() : this(0, null) { }
    public PriorityQueue(int initialCapacity) : this(initialCapacity, null) { }
    public PriorityQueue(IComparer<TPriority> comparer) : this(0, comparer) { }
    public PriorityQueue(IEnumerable<(TElement Element, TPriority Priority)> items) : this(items, null) { }

    public PriorityQueue(IEnumerable<(TElement Element, TPriority Priority)> items, IComparer<TPriority> comparer)
        : this(comparer)
    {
        EnqueueRange(items);
    }

    public PriorityQueue(int initialCapacity, IComparer<TPriority> comparer)
    {
        Throw.IfNegative(initialCapacity);
        _heap = new (TElement, TPriority)[initialCapacity];
        _comparer = comparer == Comparer<TPriority>.Default ? null : comparer;
    }

    public int Count => _size;
    public int Capacity => _heap.Length;
    public IComparer<TPriority> Comparer => _comparer ?? Comparer<TPriority>.Default;
    public UnorderedItemsCollection UnorderedItems => new UnorderedItemsCollection(this);

    private bool IsLess(TPriority left, TPriority right) => Comparer<TPriority>.Order(left, right, _comparer) < 0;

    public void Enqueue(TElement element, TPriority priority)
    {
        if (_size == _heap.Length) EnsureCapacity(_size + 1);
        SiftUp((element, priority), _size++);
    }

    public void EnqueueRange(IEnumerable<TElement> elements, TPriority priority)
    {
        Throw.IfNull(elements);
        EnqueueRange(new List<TElement>(elements).ConvertAll(element => (element, priority)));
    }

    /// <summary>Into an empty queue, the items are heaped all at once, from the last parent up.</summary>
    public void EnqueueRange(IEnumerable<(TElement Element, TPriority Priority)> items)
    {
        Throw.IfNull(items);
        var added = new List<(TElement Element, TPriority Priority)>(items);
        if (_size > 0)
        {
            foreach (var (element, priority) in added) Enqueue(element, priority);
            return;
        }
        EnsureCapacity(added.Count);
        added.CopyTo(_heap);
        _size = added.Count;
        for (int parent = (_size - 2) >> 2; parent >= 0; parent--) SiftDown(_heap[parent], parent);
    }

    public TElement Peek()
    {
        if (_size == 0) Throw.InvalidOperation("Queue empty.");
        return _heap[0].Element;
    }

    public TElement Dequeue()
    {
        TElement element = Peek();
        RemoveAt(0);
        return element;
    }

    public bool TryPeek(out TElement element, out TPriority priority)
    {
        (element, priority) = _size > 0 ? _heap[0] : default;
        return _size > 0;
    }

    public bool TryDequeue(out TElement element, out TPriority priority)
    {
        if (!TryPeek(out element, out priority)) return false;
        RemoveAt(0);
        return true;
    }

    public TElement DequeueEnqueue(TElement element, TPriority priority)
    {
        TElement least = Peek();
        SiftDown((element, priority), 0);
        return least;
    }

    public TElement EnqueueDequeue(TElement element, TPriority priority) =>
        _size > 0 && IsLess(_heap[0].Priority, priority) ? DequeueEnqueue(element, priority) : element;

    public bool Remove(TElement element, out TElement removedElement, out TPriority priority,
        IEqualityComparer<TElement> equalityComparer = null)
    {
        int index = Array.FindIndex(_heap, 0, _size, node =>
            EqualityComparer<TElement>.AreEqual(element, node.Element, equalityComparer));
        (removedElement, priority) = index < 0 ? default : _heap[index];
        if (index >= 0) RemoveAt(index);
        return index >= 0;
    }

    /// <summary>Fills the hole with the last node.</summary>
    private void RemoveAt(int index)
    {
        (TElement Element, TPriority Priority) last = _heap[--_size];
        if (index > 0 && index < _size && IsLess(last.Priority, _heap[index].Priority)) SiftUp(last, index);
        else SiftDown(last, index);
        if (RuntimeHelpers.IsReferenceOrContainsReferences<(TElement, TPriority)>()) _heap[_size] = default;
    }

    private void SiftUp((TElement Element, TPriority Priority) node, int hole)
    {
        var heap = _heap;
        for (int parent; hole > 0 && IsLess(node.Priority, heap[parent = (hole - 1) / Arity].Priority); hole = parent)
            heap[hole] = heap[parent];
        heap[hole] = node;
        _version++;
    }

    private void SiftDown((TElement Element, TPriority Priority) node, int hole)
    {
        var heap = _heap;
        for (int first; (first = Arity * hole + 1) < _size;)
        {
            int least = first;
            for (int child = first + 1, end = Math.Min(first + Arity, _size); child < end; child++)
            {
                if (IsLess(heap[child].Priority, heap[least].Priority)) least = child;
            }
            if (!IsLess(heap[least].Priority, node.Priority)) break;
            heap[hole] = heap[least];
            hole = least;
        }
        heap[hole] = node;
        _version++;
    }

    public void Clear()
    {
        Array.Clear(_heap, 0, _size);
        _size = 0;
        _version++;
    }

    public int EnsureCapacity(int capacity)
    {
        Throw.IfNegative(capacity);
        if (capacity > Capacity) Array.Resize(ref _heap, Math.Max(capacity, Math.Max(2 * Capacity, Capacity + 4)));
        return Capacity;
    }

    public void TrimExcess() => Array.Resize(ref _heap, _size < (int)(Capacity * 0.9) ? _size : Capacity);

    public sealed class UnorderedItemsCollection
        : IReadOnlyCollection<(TElement Element, TPriority Priority)>, ICollection
    {
        private readonly PriorityQueue<TElement, TPriority> _queue;

        internal UnorderedItemsCollection(PriorityQueue<TElement, TPriority> queue) { _queue = queue; }

        public int Count => _queue.Count;

        public Enumerator GetEnumerator() => new Enumerator(_queue);
        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        IEnumerator<(TElement Element, TPriority Priority)>
            IEnumerable<(TElement Element, TPriority Priority)>.GetEnumerator() => GetEnumerator();

        bool ICollection.IsSynchronized => false;
        object ICollection.SyncRoot => this;
        void ICollection.CopyTo(Array array, int index) => Untyped.CopyTo(this, Count, array, index);

        public struct Enumerator : IEnumerator<(TElement Element, TPriority Priority)>
        {
            private readonly PriorityQueue<TElement, TPriority> _queue;
            private readonly int _version;
            private int _index;

            internal Enumerator(PriorityQueue<TElement, TPriority> queue) =>
                (_queue, _version, _index) = (queue, queue._version, -1);

            public (TElement Element, TPriority Priority) Current =>
                (uint)_index < (uint)_queue._size ? _queue._heap[_index] : default;

            object IEnumerator.Current => Current;

            public bool MoveNext()
            {
                if (_version != _queue._version) Throw.ModifiedSince();
                return ++_index < _queue._size;
            }

            void IEnumerator.Reset() => _index = -1;
            public void Dispose() { }
        }
    }
}
