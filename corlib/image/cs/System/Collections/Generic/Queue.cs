namespace System.Collections.Generic;

/// <summary>A ring buffer. Sequences.cs.in adds the interfaces and the enumerator.</summary>
[HomeAssembly("System.Collections")]
public partial class Queue<T>
{
    private T[] _items;
    private int _head, _size, _version;

    public Queue() { _items = Array.Empty<T>(); }
    public Queue(IEnumerable<T> collection) { _size = (_items = new List<T>(collection).ToArray()).Length; }

    private int Place(int index) => _head < _items.Length - index ? _head + index : _head - _items.Length + index;
    private T At(int index) => _items[Place(index)];

    public void Enqueue(T item)
    {
        if (_size == _items.Length) Grow(_size + 1);
        _items[Place(_size++)] = item;
        _version++;
    }

    public T Dequeue()
    {
        T item = Peek();
        if (RuntimeHelpers.IsReferenceOrContainsReferences<T>()) _items[_head] = default(T);
        _head = Place(1);
        _size--;
        _version++;
        return item;
    }

    private void Reallocate(int capacity)
    {
        var items = new T[capacity];
        int beforeWrap = Math.Min(_size, _items.Length - _head);
        Array.Copy(_items, _head, items, 0, beforeWrap);
        Array.Copy(_items, 0, items, beforeWrap, _size - beforeWrap);
        _items = items;
        _head = 0;
    }
}
