namespace System.Collections.Generic;

/// <summary>A whole tree, or a view of the part of another set's tree that lies between two bounds.</summary>
[HomeAssembly("System.Collections")]
public class SortedSet<T> : ISet<T>, IReadOnlySet<T>, ICollection
{
    private readonly SortedTree<T, Nothing> _tree;
    private readonly bool _isView;
    private readonly T _lower, _upper;

    public SortedSet() : this((IComparer<T>)null) { }
    public SortedSet(IComparer<T> comparer) { _tree = new SortedTree<T, Nothing>(comparer); }
    public SortedSet(IEnumerable<T> collection) : this(collection, null) { }

    public SortedSet(IEnumerable<T> collection, IComparer<T> comparer) : this(comparer)
    {
        UnionWith(collection ?? throw new ArgumentNullException("collection"));
    }

    private SortedSet(SortedTree<T, Nothing> tree, T lower, T upper) =>
        (_tree, _isView, _lower, _upper) = (tree, true, lower, upper);

    public IComparer<T> Comparer => _tree.Comparer;
    public int Count => _isView ? Matching(item => true).Count : _tree.Count;
    public T Min => KeyOf(First);
    public T Max => KeyOf(Last);

    private SortedTree<T, Nothing>.Node First => _isView ? IfCovered(_tree.AtLeast(_lower)) : _tree.Root?.First;
    private SortedTree<T, Nothing>.Node Last => _isView ? IfCovered(_tree.AtMost(_upper)) : _tree.Root?.Last;

    private static T KeyOf(SortedTree<T, Nothing>.Node node) => node == null ? default(T) : node.Key;

    private SortedTree<T, Nothing>.Node IfCovered(SortedTree<T, Nothing>.Node node) =>
        node != null && Covers(node.Key) ? node : null;

    private bool Covers(T item) => !_isView || (_tree.Compare(_lower, item) <= 0 && _tree.Compare(_upper, item) >= 0);

    public virtual SortedSet<T> GetViewBetween(T lowerValue, T upperValue)
    {
        if (_tree.Compare(lowerValue, upperValue) > 0)
            Throw.Argument("Must be less than or equal to upperValue.", "lowerValue");
        if (!Covers(lowerValue) || !Covers(upperValue))
            Throw.OutOfRange(Covers(lowerValue) ? "upperValue" : "lowerValue");
        return new SortedSet<T>(_tree, lowerValue, upperValue);
    }

    public bool Add(T item)
    {
        if (!Covers(item)) Throw.OutOfRange("item");
        _tree.FindOrAdd(item, out bool existed);
        return !existed;
    }

    public virtual bool Contains(T item) => TryGetValue(item, out _);
    public bool Remove(T item) => Covers(item) && _tree.Remove(item);

    public bool TryGetValue(T equalValue, out T actualValue)
    {
        var node = IfCovered(_tree.Find(equalValue));
        actualValue = KeyOf(node);
        return node != null;
    }

    public virtual void Clear()
    {
        if (_isView) RemoveWhere(item => true);
        else _tree.Clear();
    }

    private List<T> Matching(Predicate<T> match)
    {
        Throw.IfNull(match);
        var found = new List<T>();
        foreach (T item in this)
        {
            if (match(item)) found.Add(item);
        }
        return found;
    }

    public int RemoveWhere(Predicate<T> match) => Matching(match).RemoveAll(Remove);
    public void UnionWith(IEnumerable<T> other) => Snapshot(other).ForEach(item => Add(item));
    public void ExceptWith(IEnumerable<T> other) => Snapshot(other).RemoveAll(Remove);

    public void SymmetricExceptWith(IEnumerable<T> other) =>
        Snapshot(AsSet(other)).RemoveAll(item => Remove(item) || Add(item));

    public virtual void IntersectWith(IEnumerable<T> other)
    {
        SortedSet<T> kept = AsSet(other);
        RemoveWhere(item => !kept.Contains(item));
    }

    public bool IsSupersetOf(IEnumerable<T> other) => Snapshot(other).TrueForAll(Contains);
    public bool Overlaps(IEnumerable<T> other) => Snapshot(other).Exists(Contains);
    public bool IsSubsetOf(IEnumerable<T> other) => AsSet(other).IsSupersetOf(this);

    public bool IsProperSubsetOf(IEnumerable<T> other) =>
        AsSet(other) is var set && set.Count > Count && set.IsSupersetOf(this);

    public bool IsProperSupersetOf(IEnumerable<T> other) =>
        AsSet(other) is var set && set.Count < Count && IsSupersetOf(set);

    public bool SetEquals(IEnumerable<T> other) => AsSet(other) is var set && set.Count == Count && IsSupersetOf(set);

    /// <summary>A copy, since the other may be this set or a view of it.</summary>
    private static List<T> Snapshot(IEnumerable<T> other) =>
        new List<T>(other ?? throw new ArgumentNullException("other"));

    private SortedSet<T> AsSet(IEnumerable<T> other) => new SortedSet<T>(Snapshot(other), Comparer);

    public static IEqualityComparer<SortedSet<T>> CreateSetComparer() => CreateSetComparer(null);

    public static IEqualityComparer<SortedSet<T>> CreateSetComparer(IEqualityComparer<T> memberEqualityComparer) =>
        EqualityComparer<SortedSet<T>>.Create(
        (x, y) => x == y || (x != null && y != null && new HashSet<T>(x, memberEqualityComparer).SetEquals(y)), set =>
            set?.Count ?? 0);

    public IEnumerable<T> Reverse()
    {
        for (var cursor = new SortedTree<T, Nothing>.Cursor(_tree, Last, First, backwards: true); cursor.MoveNext();)
            yield return cursor.Current.Key;
    }

    public void CopyTo(T[] array) => CopyTo(array, 0);
    public void CopyTo(T[] array, int index) => Untyped.CopyTo(this, Count, array, index);

    public void CopyTo(T[] array, int index, int count) =>
        Snapshot(this).CopyTo(0, array, index, Math.Min(count, Count));

    public Enumerator GetEnumerator() => new Enumerator(this);
    IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();
    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    bool ICollection<T>.IsReadOnly => false;
    void ICollection<T>.Add(T item) => Add(item);
    bool ICollection.IsSynchronized => false;
    object ICollection.SyncRoot => this;
    void ICollection.CopyTo(Array array, int index) => Untyped.CopyTo(this, Count, array, index);

    public struct Enumerator : IEnumerator<T>
    {
        private SortedTree<T, Nothing>.Cursor _cursor;

        internal Enumerator(SortedSet<T> set) { _cursor = new(set._tree, set.First, set.Last); }

        public T Current => KeyOf(_cursor.Current);
        object IEnumerator.Current => Current;
        public bool MoveNext() => _cursor.MoveNext();
        void IEnumerator.Reset() => _cursor.Reset();
        public void Dispose() { }
    }
}
