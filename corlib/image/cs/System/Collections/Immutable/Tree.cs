namespace System.Collections.Immutable;

/// <summary>
/// A sequence that never changes: an AVL tree whose nodes know their sizes. An edit copies the path to one node and
/// shares the rest.
/// </summary>
internal sealed class Tree<T>
{
    internal static readonly Tree<T> Empty = new Tree<T>();

    internal readonly Tree<T> Left, Right;
    internal readonly T Item;
    internal readonly int Count, Height;

    private Tree() { }

    private Tree(Tree<T> left, T item, Tree<T> right)
    {
        (Left, Item, Right) = (left, item, right);
        (Count, Height) = (left.Count + 1 + right.Count, Math.Max(left.Height, right.Height) + 1);
    }

    internal static Tree<T> Of(ReadOnlySpan<T> items)
    {
        int middle = items.Length / 2;
        return items.IsEmpty ? Empty : new Tree<T>(Of(items[..middle]), items[middle], Of(items[(middle + 1)..]));
    }

    internal ref readonly T At(int index)
    {
        if ((uint)index >= (uint)Count) Throw.OutOfRange("index");
        Tree<T> node = this;
        while (index != node.Left.Count)
            (node, index) = index < node.Left.Count ? (node.Left, index) : (node.Right, index - node.Left.Count - 1);
        return ref node.Item;
    }

    internal Tree<T> Replace(int index, T item) =>
        index < Left.Count ? new Tree<T>(Left.Replace(index, item), Item, Right)
        : index > Left.Count ? new Tree<T>(Left, Item, Right.Replace(index - Left.Count - 1, item))
        : new Tree<T>(Left, item, Right);

    internal Tree<T> Insert(int index, T item) =>
        Count == 0 ? new Tree<T>(this, item, this)
        : index <= Left.Count ? Join(Left.Insert(index, item), Item, Right)
        : Join(Left, Item, Right.Insert(index - Left.Count - 1, item));

    internal Tree<T> Remove(int index) =>
        index < Left.Count ? Join(Left.Remove(index), Item, Right)
        : index > Left.Count ? Join(Left, Item, Right.Remove(index - Left.Count - 1))
        : Concat(Left, Right);

    internal static Tree<T> Concat(Tree<T> first, Tree<T> second) =>
        second.Count == 0 ? first : Join(first, second.At(0), second.Remove(0));

    internal Tree<T> Take(int count) =>
        count >= Count ? this : count <= Left.Count ? Left.Take(count)
            : Join(Left, Item, Right.Take(count - Left.Count - 1));

    internal Tree<T> Skip(int count) =>
        count == 0 ? this : count > Left.Count ? Right.Skip(count - Left.Count - 1)
            : Join(Left.Skip(count), Item, Right);

    /// <summary>
    /// A balanced tree of <c>left</c>, <c>item</c> and <c>right</c>, however much their heights differ.
    /// </summary>
    private static Tree<T> Join(Tree<T> left, T item, Tree<T> right) =>
        left.Height > right.Height + 1 ? Rotate(left.Left, left.Item, Join(left.Right, item, right))
        : right.Height > left.Height + 1 ? Rotate(Join(left, item, right.Left), right.Item, right.Right)
        : new Tree<T>(left, item, right);

    /// <summary>As <see cref="Join"/>, for heights that differ by at most two.</summary>
    private static Tree<T> Rotate(Tree<T> left, T item, Tree<T> right)
    {
        if (left.Height > right.Height + 1)
        {
            Tree<T> inner = left.Right;
            return left.Left.Height >= inner.Height ? new(left.Left, left.Item, new(inner, item, right))
                : new(new(left.Left, left.Item, inner.Left), inner.Item, new(inner.Right, item, right));
        }
        if (right.Height > left.Height + 1)
        {
            Tree<T> inner = right.Left;
            return right.Right.Height >= inner.Height ? new(new(left, item, inner), right.Item, right.Right)
                : new(new(left, item, inner.Left), inner.Item, new(inner.Right, right.Item, right.Right));
        }
        return new Tree<T>(left, item, right);
    }

    internal T[] ToArray()
    {
        var items = new T[Count];
        CopyTo(items, 0);
        return items;
    }

    private void CopyTo(T[] items, int start)
    {
        if (Count == 0) return;
        Left.CopyTo(items, start);
        items[start + Left.Count] = Item;
        Right.CopyTo(items, start + Left.Count + 1);
    }

    /// <summary>Goes through a tree in order. <c>latest</c>, if given, tells what a builder's tree is now.</summary>
    internal struct Cursor(Tree<T> root, Func<Tree<T>> latest)
    {
        /// <summary>The nodes whose left sides are being gone through.</summary>
        private Tree<T>[] _path;
        private int _depth;
        private Tree<T> _current;

        internal readonly T Current => _current != null ? _current.Item : throw new InvalidOperationException();

        internal void Reset() => (_path, _depth, _current) = (null, 0, null);

        internal bool MoveNext()
        {
            if (latest != null && latest() != root) Throw.Modified();
            Tree<T> next = _path == null ? root : _current?.Right ?? Empty;
            _path ??= new Tree<T>[root.Height];
            for (; next.Count > 0; next = next.Left) _path[_depth++] = next;
            return (_current = _depth > 0 ? _path[--_depth] : null) != null;
        }
    }
}

/// <summary>
/// Keys with values, in a <see cref="Tree{T}"/>. With an <c>order</c> they are sorted by it. Otherwise they are sorted
/// by hash code,
/// as .NET lists its unsorted immutable collections, and then by age.
/// </summary>
internal readonly struct Map<TKey, TValue>(Tree<(int Hash, TKey Key, TValue Value)> entries,
    IEqualityComparer<TKey> equality, IComparer<TKey> order)
{
    internal Map(IEqualityComparer<TKey> equality)
        : this(Tree<(int, TKey, TValue)>.Empty, equality ?? EqualityComparer<TKey>.Default, null) { }

    internal Map(IComparer<TKey> order)
        : this(Tree<(int, TKey, TValue)>.Empty, null, order ?? Comparer<TKey>.Default) { }

    internal Tree<(int Hash, TKey Key, TValue Value)> Entries => entries;
    internal IEqualityComparer<TKey> Equality => equality;
    internal IComparer<TKey> Order => order;
    internal int Count => entries.Count;

    internal Map<TKey, TValue> Cleared => With(Tree<(int, TKey, TValue)>.Empty);
    private Map<TKey, TValue> With(Tree<(int, TKey, TValue)> changed) => new(changed, equality, order);

    /// <summary>The key's position, or else the complement of where it would go.</summary>
    internal int Find(TKey key, out (int Hash, TKey Key, TValue Value) entry)
    {
        entry = (equality == null || key == null ? 0 : equality.GetHashCode(key), key, default);
        return Find(entries, 0, ref entry);
    }

    private int Find(Tree<(int Hash, TKey Key, TValue Value)> node, int start,
        ref (int Hash, TKey Key, TValue Value) entry)
    {
        while (node.Count > 0)
        {
            int side = order?.Compare(entry.Key, node.Item.Key) ?? entry.Hash.CompareTo(node.Item.Hash);
            if (side == 0 && (order != null || equality.Equals(entry.Key, node.Item.Key)))
            {
                entry = node.Item;
                return start + node.Left.Count;
            }
            // Other keys with the same hash code may lie on either side.
            if (side == 0 && Find(node.Left, start, ref entry) is >= 0 and var found) return found;
            (node, start) = side < 0 ? (node.Left, start) : (node.Right, start + node.Left.Count + 1);
        }
        return ~start;
    }

    internal bool Contains(TKey key) => Find(key, out _) >= 0;

    internal Map<TKey, TValue> Add(TKey key, TValue value) =>
        Find(key, out var entry) is < 0 and var place ? With(entries.Insert(~place, (entry.Hash, key, value))) : this;

    internal Map<TKey, TValue> Remove(TKey key) =>
        Find(key, out _) is >= 0 and var place ? With(entries.Remove(place)) : this;

    internal Map<TKey, TValue> Set(TKey key, TValue value)
    {
        int place = Find(key, out var entry);
        return With(place < 0 ? entries.Insert(~place, (entry.Hash, key, value))
            : entries.Replace(place, (entry.Hash, key, value)));
    }
}
