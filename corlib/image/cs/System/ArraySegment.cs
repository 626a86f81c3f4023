namespace System;

public readonly struct ArraySegment<T> : IList<T>, IReadOnlyList<T>
{
    public ArraySegment(T[] array) : this(array, 0, array?.Length ?? 0) { }

    public ArraySegment(T[] array, int offset, int count)
    {
        Throw.IfNull(array);
        Throw.IfNotWithin(array.Length, offset, count);
        Array = array;
        Offset = offset;
        Count = count;
    }

    public static ArraySegment<T> Empty => new ArraySegment<T>(System.Array.Empty<T>());
    public T[] Array { get; }
    public int Offset { get; }
    public int Count { get; }
    public T this[int index] { get => Array[Position(index)]; set => Array[Position(index)] = value; }

    private ReadOnlySpan<T> Items => this;

    private int Position(int index)
    {
        if ((uint)index >= (uint)Count) Throw.BadIndex();
        return Offset + index;
    }

    public ArraySegment<T> Slice(int index) => Slice(index, Count - index);

    public ArraySegment<T> Slice(int index, int count) =>
        new ArraySegment<T>(Array, Offset + index, Items.Slice(index, count).Length);

    public T[] ToArray() => Items.ToArray();
    public void CopyTo(T[] destination) => CopyTo(destination, 0);

    public void CopyTo(T[] destination, int destinationIndex) =>
        System.Array.Copy(Array, Offset, destination, destinationIndex, Count);

    public void CopyTo(ArraySegment<T> destination) => Items.CopyTo(destination);
    public Enumerator GetEnumerator() => new Enumerator(this);
    public bool Equals(ArraySegment<T> obj) => Array == obj.Array && Offset == obj.Offset && Count == obj.Count;
    public override bool Equals(object obj) => obj is ArraySegment<T> other && Equals(other);
    public override int GetHashCode() => HashCode.Combine(Array, Offset, Count);

    public static bool operator ==(ArraySegment<T> a, ArraySegment<T> b) => a.Equals(b);
    public static bool operator !=(ArraySegment<T> a, ArraySegment<T> b) => !a.Equals(b);

    public static implicit operator ArraySegment<T>(T[] array) =>
        array == null ? default(ArraySegment<T>) : new ArraySegment<T>(array);

    bool ICollection<T>.IsReadOnly => true;
    bool ICollection<T>.Contains(T item) => Spans.IndexOf(Items, item) >= 0;
    int IList<T>.IndexOf(T item) => Spans.IndexOf(Items, item);
    void ICollection<T>.Add(T item) => throw new NotSupportedException();
    void ICollection<T>.Clear() => throw new NotSupportedException();
    bool ICollection<T>.Remove(T item) => throw new NotSupportedException();
    void IList<T>.Insert(int index, T item) => throw new NotSupportedException();
    void IList<T>.RemoveAt(int index) => throw new NotSupportedException();
    IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();
    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    public struct Enumerator : IEnumerator<T>
    {
        private readonly ArraySegment<T> _segment;
        private int _index;

        internal Enumerator(ArraySegment<T> segment)
        {
            _segment = segment;
            _index = -1;
        }

        public T Current => (uint)_index < (uint)_segment.Count ? _segment[_index] : throw Throw.NoCurrent(_index);
        object IEnumerator.Current => Current;
        public bool MoveNext() => _index < _segment.Count && ++_index < _segment.Count;
        void IEnumerator.Reset() => _index = -1;
        public void Dispose() { }
    }
}
