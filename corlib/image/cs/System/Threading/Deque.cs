namespace System.Threading;

/// <summary>
/// A queue in a ring that grows, for work, waiters and the concurrent collections. Its user does the locking.
/// </summary>
internal sealed class Deque<T>
{
    private T[] _ring = new T[4];
    private int _head;

    internal int Count { get; private set; }
    internal T First => _ring[_head];
    internal T Last => At(Count - 1);

    internal T[] ToArray() => CopyInto(new T[Count]);

    internal void Add(T item)
    {
        if (Count == _ring.Length)
        {
            _ring = CopyInto(new T[Count * 2]);
            _head = 0;
        }
        At(Count++) = item;
    }

    internal T TakeFirst()
    {
        T item = Vacate(ref At(0));
        _head = (_head + 1) & (_ring.Length - 1);
        Count--;
        return item;
    }

    internal T TakeLast() => Vacate(ref At(--Count));

    private ref T At(int index) => ref _ring[(_head + index) & (_ring.Length - 1)];

    private T[] CopyInto(T[] target)
    {
        for (int i = 0; i < Count; i++) target[i] = At(i);
        return target;
    }

    private static T Vacate(ref T slot)
    {
        T item = slot;
        slot = default;
        return item;
    }
}
