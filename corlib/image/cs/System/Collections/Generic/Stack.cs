namespace System.Collections.Generic;

/// <summary>Sequences.cs.in adds the interfaces and the enumerator.</summary>
[HomeAssembly("System.Collections")]
public partial class Stack<T>
{
    private T[] _items;
    private int _size, _version;

    public Stack() { _items = Array.Empty<T>(); }
    public Stack(IEnumerable<T> collection) { _size = (_items = new List<T>(collection).ToArray()).Length; }

    /// <summary>Counts from the top.</summary>
    private T At(int index) => _items[_size - 1 - index];

    [MethodImpl(AggressiveInlining)]
    public void Push(T item)
    {
        if (_size == _items.Length) Grow(_size + 1);
        _items[_size++] = item;
        _version++;
    }

    public T Pop()
    {
        T item = Peek();
        _size--;
        _version++;
        if (RuntimeHelpers.IsReferenceOrContainsReferences<T>()) _items[_size] = default(T);
        return item;
    }

    private void Reallocate(int capacity) => Array.Resize(ref _items, capacity);
}
