namespace System.Collections.Generic;

/// <summary>
/// The AVL tree inside SortedSet and SortedDictionary. Nodes know their parents, so that walking needs no stack.
/// </summary>
internal sealed class SortedTree<TKey, TValue>
{
    internal sealed class Node
    {
        internal Node Left, Right, Parent;
        internal int Height = 1;
        internal TKey Key;
        internal TValue Value;

        internal Node First => Left == null ? this : Left.First;
        internal Node Last => Right == null ? this : Right.Last;
        internal Node Next => Right != null ? Right.First : AncestorReachedFrom(left: true);
        internal Node Previous => Left != null ? Left.Last : AncestorReachedFrom(left: false);

        private Node AncestorReachedFrom(bool left)
        {
            Node node = this;
            while (node.Parent != null && (node.Parent.Left == node) != left) node = node.Parent;
            return node.Parent;
        }
    }

    /// <summary>Null for the default.</summary>
    private readonly IComparer<TKey> _comparer;

    internal Node Root;
    internal int Count, Version;

    internal SortedTree(IComparer<TKey> comparer) { _comparer = comparer == Comparer<TKey>.Default ? null : comparer; }

    internal IComparer<TKey> Comparer => _comparer ?? Comparer<TKey>.Default;

    internal int Compare(TKey left, TKey right) => Comparer<TKey>.Order(left, right, _comparer);

    /// <summary>
    /// The key's node, with <c>order</c> 0; or else the one that it would hang from, with the side in <c>order</c>.
    /// </summary>
    private Node Descend(TKey key, out int order)
    {
        Node last = null;
        order = 1;
        for (Node node = Root; node != null && order != 0; node = order < 0 ? node.Left : node.Right)
            order = Compare(key, (last = node).Key);
        return last;
    }

    internal Node Find(TKey key) => Descend(key, out int order) is Node node && order == 0 ? node : null;

    internal Node AtLeast(TKey key) =>
        Descend(key, out int order) is Node node ? (order <= 0 ? node : node.Next) : null;

    internal Node AtMost(TKey key) =>
        Descend(key, out int order) is Node node ? (order >= 0 ? node : node.Previous) : null;

    internal Node FindOrAdd(TKey key, out bool existed)
    {
        Node parent = Descend(key, out int order);
        Version++;
        if (existed = order == 0) return parent;
        var node = new Node { Key = key, Parent = parent };
        if (parent == null) Root = node;
        else if (order < 0) parent.Left = node;
        else parent.Right = node;
        Count++;
        Rebalance(parent);
        return node;
    }

    internal bool Remove(TKey key)
    {
        if (Root != null) Version++;
        if (Find(key) is not Node node) return false;
        if (node.Left != null && node.Right != null)
        {
            Node successor = node.Next;
            (node.Key, node.Value) = (successor.Key, successor.Value);
            node = successor;
        }
        Replace(node, node.Left ?? node.Right);
        Count--;
        Rebalance(node.Parent);
        return true;
    }

    internal void Clear() => (Root, Count, Version) = (null, 0, Version + 1);

    private static int HeightOf(Node node) => node == null ? 0 : node.Height;
    private static int Lean(Node node) => HeightOf(node.Right) - HeightOf(node.Left);
    private static void Measure(Node node) => node.Height = 1 + Math.Max(HeightOf(node.Left), HeightOf(node.Right));

    /// <summary>Goes up from a changed node for as long as heights change.</summary>
    private void Rebalance(Node node)
    {
        for (; node != null; node = node.Parent)
        {
            int before = node.Height, lean = Lean(node);
            if (Math.Abs(lean) > 1)
            {
                Node taller = lean > 0 ? node.Right : node.Left;
                // A child that leans the other way first gives its place to its own taller child.
                if (Lean(taller) * lean < 0) Raise(taller = lean > 0 ? taller.Left : taller.Right);
                Raise(node = taller);
            }
            Measure(node);
            if (node.Height == before) return;
        }
    }

    /// <summary>Rotates a node above its parent.</summary>
    private void Raise(Node node)
    {
        Node parent = node.Parent, moved;
        Replace(parent, node);
        if (parent.Left == node) (parent.Left, node.Right) = (moved = node.Right, parent);
        else (parent.Right, node.Left) = (moved = node.Left, parent);
        if (moved != null) moved.Parent = parent;
        parent.Parent = node;
        Measure(parent);
        Measure(node);
    }

    private void Replace(Node old, Node node)
    {
        if (old.Parent == null) Root = node;
        else if (old.Parent.Left == old) old.Parent.Left = node;
        else old.Parent.Right = node;
        if (node != null) node.Parent = old.Parent;
    }

    /// <summary>A walk from one node to another, either of which is null if there is nothing to walk.</summary>
    internal struct Cursor(SortedTree<TKey, TValue> tree, Node first, Node last, bool backwards = false)
    {
        private readonly int _version = tree.Version;
        private bool _hasStarted;

        internal Node Current;

        internal bool MoveNext()
        {
            if (_version != tree.Version) Throw.ModifiedSince();
            Current = !_hasStarted ? first : Current == last || Current == null ? null : backwards ? Current.Previous
                : Current.Next;
            _hasStarted = true;
            return Current != null;
        }

        internal void Reset() => _hasStarted = false;
    }
}
